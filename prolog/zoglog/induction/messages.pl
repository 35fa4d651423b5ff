:- module(zoglog_induction_messages,
          [ note_text/2                 % +Note, -Text
          ]).

/** <module> What learning from examples says
*/

%!  note_text(+Note, -Text:string) is semidet.

note_text(Note, Text) :-
    note(Note, Format, Arguments),
    !,
    format(string(Text), Format, Arguments).

note(held_out(Right/Count),
     "Rules that were learned without ~D of the examples were right on ~D of those (~1f%).",
     [Count, Right, Share]) :-
    Share is 100 * Right / Count.
note(guessing, "On the examples held out, always giving the commonest answer does as well.", []).
note(wrong(Missed, Count), "The rules are wrong on ~D of the ~D examples.", [Missed, Count]).
note(defined(Target), "The knowledge base already has ~q. These rules would add to it.", [Target]).
note(unlabelled(Count), "Rows that lack a label or a value for the goal were left out: ~D.",
     [Count]).
note(timed_out, "The time ran out. These are the best rules that were found by then.", []).
note(few_negatives,
     "There are fewer than three negative examples, so these are only the shortest rules that \c
      connect the arguments.", []).
note(left_out(Predicates), "These were not used, since they may have side effects: ~q.",
     [Predicates]).
note(no_tests,
     "Nothing in the knowledge base tells any two examples apart. Do its facts have the examples' \c
      values, spelled in the same way? To learn from a table's columns, load it as facts.", []).
note(alike([One, Other]),
     "The examples ~W and ~W are labelled differently, but no condition tells them apart.",
     [One, Options, Other, Options]) :-
    Options = [quoted(true), spacing(next_argument), max_depth(12)].
note(no_rule, "No rule gets right enough examples to be worth its length.", []).

:- multifile prolog:error_message//1, prolog:message//1.

prolog:message(zoglog_induction(Note)) -->
    { note_text(Note, Text) },
    [ '~w'-[Text] ].

prolog:error_message(zoglog(_, no_positives)) -->
    [ 'There are no positive examples to learn from.' ].
prolog:error_message(zoglog(_, labelled_negatives)) -->
    [ 'With a label, each example states its own class, so there are no negative ones.' ].
prolog:error_message(zoglog(_, no_negatives)) -->
    [ 'There are no negative examples, so "everything" would fit. Give some.' ].
prolog:error_message(zoglog(_, bad_example(Goal))) -->
    { copy_term(Goal, Copy), numbervars(Copy, 0, _) },
    [ 'An example is a goal with arguments and no variables, such as likes(ann, tea); not ~p.'-
      [Copy]
    ].
prolog:error_message(zoglog(_, mixed_examples(Target, Goal))) -->
    [ 'The examples must be of one predicate, but ~q is not of ~q.'-[Goal, Target] ].
prolog:error_message(zoglog(_, built_in_target(Target))) -->
    [ '~q is built into Prolog, so it can have no rules. Choose another name.'-[Target] ].
prolog:error_message(zoglog(_, no_inputs(Target))) -->
    [ '~q has no argument but the label. Add one that says which case it is.'-[Target] ].
prolog:error_message(zoglog(_, no_background(Name))) -->
    [ 'The knowledge base has no ~q, so it can be neither used nor ignored.'-[Name] ].
