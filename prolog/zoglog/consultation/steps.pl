:- module(zoglog_consultation_steps,
          [ with_asked_steps/4,         % +Root, +Used, +Proof0, -Proof
            known_answers/3             % +Root, +Rows, -Known
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [member/2, reverse/2]).
:- use_module('../explain/why', [must_be_defined/2]).
:- use_module('../program/goals', [goal_form/3]).
:- use_module('../program/notation', [read_goal/3]).
:- use_module('../program/sources', [fact_source/2]).
:- use_module('../proof/sentences', [goal_label/4]).
:- use_module('../proof/wording', [goal_text/3]).
:- use_module(asking, [consulted/1, settlement/2, stop_asking/0, with_answers/4]).
:- use_module(questions).

/** <module> Answers in proofs

A step of kind `asked` is an answer, or the negation of an askable goal that an answer denies. The
root's data has `answers`, a [Goal, Answer] for each question. The checker takes those as given,
since negations, aggregates and failures rest on answers that no step shows.
*/

:- multifile
    zoglog_proof_hooks:goal_tree/2,
    zoglog_proof_hooks:goal_failure/3,
    zoglog_proof_hooks:verifying/4.

zoglog_proof_hooks:goal_tree(Module:Goal, Tree) :-
    consulted(Module:Goal),
    (   \+ clause(Module:Goal, true),
        settlement(Module:Goal, answered(_, Answer))
    ->  asked_data(Module, Goal, Answer, Data),
        Tree = node(asked, Goal, none, Data, [])
    ;   fact_source(Module:Goal, Source),
        Tree = node(fact, Goal, Source, [], [])
    ).
zoglog_proof_hooks:goal_tree(Module:Goal, node(asked, Goal, none, Data, [])) :-
    denied(Module:Goal, Data).

asked_data(Module, Goal, Answer, [text=Text, answer=Answer]) :-
    (   Goal = (\+ Negated),
        Answer == @(none)
    ->  goal_label(Module, Negated, '~w', Label),
        format(string(Text), 'it is not known whether ~w, so that is taken as false', [Label])
    ;   goal_label(Module, Goal, '~w', Label),
        string_concat(Label, " (answered)", Text)
    ).

zoglog_proof_hooks:goal_failure(Module:Goal, _, node(failed, Goal, none, Data, [])) :-
    goal_form(Module, Goal, user(Definer)),
    consulted(Definer:Goal),
    settlement(Definer:Goal, How),
    (   How = answered(Question, Answer)
    ->  (   Answer == @(none)
        ->  Format = 'the answer to "~w" is not known~i'
        ;   Format = 'the answer to "~w" is ~w'
        ),
        question_text(Module, Question, Words),
        format(string(Text), Format, [Words, Answer])
    ;   How = open(Question),
        question_text(Module, Question, Words),
        format(string(Text), '"~w" was not asked', [Words])
    ),
    Data = [text=Text, worded= @(true)].

%!  with_asked_steps(+Root, +Used:list, +Proof0:list, -Proof:list) is det.
%
%   Proof is Proof0 with the answers Used in its root. The consultation must still be running.

with_asked_steps(Root, Used, Proof0, [step(Id, Kind, Goal, Source, Data, Premises)|Steps]) :-
    maplist(denial(Root), Proof0, [step(Id, Kind, Goal, Source, Data0, Premises)|Steps]),
    findall([Text, Answer], ( member(Key-Answer, Used), goal_text(Root, Key, Text) ), Rows),
    Data = [answers=Rows|Data0].

denial(Root, Step0, Step) :-
    (   Step0 = step(Id, absent, Goal, none, [], []),
        denied(Root:Goal, Data)
    ->  Step = step(Id, asked, Goal, none, Data, [])
    ;   Step = Step0
    ).

denied(Module:Goal, Data) :-
    goal_form(Module, Goal, not(Negated)),
    goal_form(Module, Negated, user(Definer)),
    consulted(Definer:Negated),
    settlement(Definer:Negated, answered(_, Answer)),
    \+ Definer:Negated,
    asked_data(Module, \+ Negated, Answer, Data).

zoglog_proof_hooks:verifying(Root, Proof, Check,
                             zoglog_consultation_steps:checked(Root, Rows, Both)) :-
    Proof = [step(_, _, _, _, Data, _)|_],
    memberchk(answers=Rows, Data),
    (   is_list(Rows),
        memberchk([_, @(none)], Rows)
    ->  Both = ( must_be_defined(Root, Proof), Check )
    ;   Both = Check
    ).

:- public checked/3.

checked(Root, Rows, Check) :-
    catch(known_answers(Root, Rows, Known),
          error(zoglog(input, Message), _),
          throw(error(zoglog(verification, Message), _))),
    with_answers(Root, Known, _, ( stop_asking, Check )).

%!  known_answers(+Root, +Rows:list, -Known:list) is det.
%
%   Known has a Key-Answer for each [GoalText, Given], or [GoalText, Given, Place], in Rows.

known_answers(Root, Rows, Known) :-
    (   foldl(known_answer(Root), Rows, [], Latest)
    ->  reverse(Latest, Known)
    ;   throw(error(zoglog(input, unreadable_answers), _))
    ).

known_answer(Root, [Text, Given|Where], Earlier, [Key-Answer|Earlier]) :-
    (   atomic(Text),
        catch(read_goal(Root, Text, Goal), error(syntax_error(_), _), fail),
        callable(Goal),
        goal_question(Root, Goal, Question),
        Question = question(Key, Kind, _)
    ->  true
    ;   refuse(Where, not_askable(Text))
    ),
    (   Key \=@= Goal
    ->  goal_text(Root, Key, Open),
        refuse(Where, answer_in_goal(Text, Open))
    ;   \+ question_value(Question, Given, _)
    ->  expected_text(Kind, Expected),
        refuse(Where, bad_answer(Text, Expected, Given))
    ;   question_value(Question, Given, Answer),
        member(Other-Before, Earlier),
        Other =@= Key,
        Before \== Answer
    ->  refuse(Where, two_answers(Text))
    ;   question_value(Question, Given, Answer)
    ).

refuse(Where, Message) :-
    Error = error(zoglog(input, Message), _),
    (   Where = [Place]
    ->  throw(error(zoglog(input, at(Place, Error)), _))
    ;   throw(Error)
    ).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, unreadable_answers)) -->
    [ 'The answers are not a list of goals with their values' ].
prolog:error_message(zoglog(_, not_askable(Text))) -->
    [ 'There is an answer for "~w", which is not an askable goal'-[Text] ].
prolog:error_message(zoglog(_, answer_in_goal(Text, Open))) -->
    [ 'Write ~w as ~w, with its value as the answer'-[Text, Open] ].
prolog:error_message(zoglog(_, two_answers(Text))) -->
    [ '~w has two different answers'-[Text] ].
prolog:error_message(zoglog(_, bad_answer(Text, Expected, Given))) -->
    [ 'The answer to ~w must be ~w, or unknown; not ~q'-[Text, Expected, Given] ].
