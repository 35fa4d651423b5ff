:- module(zoglog_consultation_interview,
          [ interview/1,                % :Goal
            dialogue/4                  % +Module:Goal, +Known, :Console, -Outcome
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [append/3, member/2, nth1/3]).
:- use_module(library(readutil), [read_line_to_string/2]).
:- use_module('../program/changes', [refresh/1]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/goals', [conjuncts/2, goal_form/3]).
:- use_module('../program/predicates', [predicate_kind/2]).
:- use_module('../proof/steps', [print_proof/2, proof_holds/1]).
:- use_module('../proof/wording', [goal_text/3]).
:- use_module(questions).
:- use_module(rule_chain, [rule_chain/1, rule_row/2]).
:- use_module(running, [consultation/4]).

/** <module> A consultation as a dialogue with a person

The dialogue is the same in plain swipl and in `zoglog interview`. They differ in their console,
which is called with say(Text), line(Prompt, Line) and goal(Text, Goal). Line is a string, or
`end_of_file`.
*/

:- meta_predicate interview(0), dialogue(+, +, 1, -).

%!  interview(:Goal) is semidet.
%
%   Prove Goal by asking the user, and print its proof or why it has none.
%
%   @error zoglog(input, unfinished) if the user quits, as that is not "false".
%   @error zoglog(undefined, _) if the conclusion depends on an answer that is not known.

interview(Goal) :-
    strip_module(Goal, Module, Plain),
    refresh(Module),
    dialogue(Module:Plain, [], terminal(Module), Outcome),
    (   Outcome = finished(Proof)
    ->  print_proof(Module, Proof),
        proof_holds(Proof)
    ;   Outcome = stopped(error(Formal, Context), _)
    ->  throw(error(Formal, Context))
    ;   throw(error(zoglog(input, unfinished), _))
    ).

terminal(_, say(Text)) :-
    writeln(Text).
terminal(_, line(Prompt, Line)) :-
    write(Prompt),
    flush_output,
    setup_call_cleanup(prompt(Old, ''), read_line_to_string(user_input, Line), prompt(_, Old)).
terminal(Module, goal(Text, Goal)) :-
    term_string(Goal, Text, [module(Module)]).

%!  dialogue(+Goal, +Known:list, :Console, -Outcome) is det.
%
%   As consultation/4, with a person at Console to answer.

dialogue(Module:Goal, Known, Console, Outcome) :-
    copy_term_nat(Goal, Query),
    consultation(Module:Goal, Known, put(talk(Module, Query, Console)), Outcome).

put(Talk, Question, Used, Reply) :-
    Talk = talk(Module, _, Console),
    Question = question(_, Kind, _),
    question_text(Module, Question, Text),
    (   numbered_menu(Kind, Options)
    ->  findall(Line,
                ( nth1(Number, Options, Option),
                  option_text(Module, Question, Option, Label),
                  format(string(Line), '~n  ~d. ~w', [Number, Label])
                ),
                Lines),
        append([Text|Lines], ["\n> "], Parts)
    ;   expected_text(Kind, Expected),
        Parts = [Text, " (", Expected, ")\n> "]
    ),
    atomics_to_string(Parts, Prompt),
    repeat,
    once(call(Console, line(Prompt, Typed))),
    (   Typed == end_of_file
    ->  Reply = stop(Question)
    ;   normalize_space(string(Said), Typed),
        heard(Said, Talk, Question, Used, Reply)
    ),
    !.

% A number could not stand both for an option and for the place of one.
numbered_menu(menu(Options), Options) :-
    \+ ( member(Option, Options), atom_string(Option, Text), number_string(_, Text) ).

% Fails, to ask again, unless Said is a reply. An option of the menu wins over a command.
heard(Said, Talk, Question, Used, Reply) :-
    Question = question(_, Kind, _),
    (   command(Said, Command),
        \+ ( Kind = menu(_), question_value(Question, Said, _) )
    ->  obeyed(Command, Talk, Question, Used, Reply)
    ;   (   question_value(Question, Said, Answer)
        ;   numbered_menu(Kind, Options),
            question_value(question(_, number(1, inf), _), Said, Number),
            integer(Number),
            nth1(Number, Options, Answer)
        ;   Kind = menu(Options),
            Talk = talk(Module, _, _),
            member(Answer, Options),
            option_text(Module, Question, Answer, Label),
            atom_string(Label, Said)
        )
    ->  Reply = answer(Answer)
    ;   expected_text(Kind, Expected),
        say(Talk, 'Please answer ~w. Or type unknown, why, how, undo or quit.', [Expected]),
        fail
    ).

command(Said, Command) :-
    string_lower(Said, Lower),
    split_string(Lower, "", "?.", [Word]),
    (   member(Command, [why, how, undo, quit, help]),
        atom_string(Command, Word)
    ->  true
    ;   sub_string(Lower, 0, 4, After, "how "),
        sub_string(Said, 4, After, 0, Text),
        Command = how(Text)
    ).

obeyed(quit, _, Question, _, stop(Question)).
obeyed(undo, Talk, _, Used, undo) :-
    (   Used == []
    ->  say(Talk, 'There is no answer to take back.', []),
        fail
    ;   true
    ).
obeyed(help, Talk, _, _, _) :-
    maplist(say(Talk),
            [ '  unknown    go on without this answer',
              '  why        the rules that need this answer',
              '  how        what those rules have concluded so far, with proofs',
              '  how GOAL   the proof of GOAL, or why it fails',
              '  undo       take back the last answer',
              '  quit       stop without a conclusion'
            ]),
    fail.
obeyed(why, Talk, _, _, _) :-
    rule_chain(Rules),
    forall(nth1(Place, Rules, Rule), say_rule(Talk, Place, Rule)),
    Talk = talk(Module, Query, _),
    goal_text(Module, Query, Text),
    say(Talk, 'The goal is ~w.', [Text]),
    fail.
obeyed(how, Talk, _, Used, _) :-
    rule_chain(Rules),
    findall(Text,
            ( member(rule(Module:_, Body, _, _), Rules),
              conjuncts(Body, Goals),
              conclusion(Goals, Module, Used, Text)
            ),
            Texts),
    (   Texts == []
    ->  say(Talk, 'The rules behind this question have concluded nothing yet.', [])
    ;   forall(member(Text, Texts), say(Talk, '~w', [Text]))
    ),
    fail.
obeyed(how(Typed), Talk, _, Used, _) :-
    Talk = talk(Module, _, Console),
    catch(( call(Console, goal(Typed, Goal)), so_far(Module:Goal, Used, Result) ),
          error(Formal, Context),
          Result = error(Formal, Context)),
    result_text(Result, Module, Text),
    say(Talk, '~w', [Text]),
    fail.

say(Talk, Format, Arguments) :-
    format(string(Text), Format, Arguments),
    say(Talk, Text).

say(talk(_, _, Console), Text) :-
    once(call(Console, say(Text))).

say_rule(Talk, Place, Rule) :-
    rule_row(Rule, [_, Sentence, Conditions, Source]),
    ( Place == 1 -> Lead = 'I am trying to show' ; Lead = 'That is to show' ),
    ( Source == @(none) -> Cited = "" ; format(string(Cited), '  [~w]', [Source]) ),
    atomic_list_concat(Conditions, '\n   and ', Listed),
    say(Talk, '~w: ~w~w~n    if ~w', [Lead, Sentence, Cited, Listed]).

% The proofs of the leading conditions that are settled, and that rules concluded.
conclusion([Goal|Goals], Module, Used, Text) :-
    so_far(Module:Goal, Used, Result),
    (   Result = finished([step(_, Kind, Solved, _, _, _)|_])
    ->  Kind \== failed,
        ignore(Goal = Solved)
    ;   Result == has_effects
    ),
    (   Kind == rule,
        goal_form(Module, Goal, user(Definer)),
        \+ predicate_kind(Definer:Goal, facts),
        result_text(Result, Module, Text)
    ;   conclusion(Goals, Module, Used, Text)
    ).

% The goal that is waiting has unfinished tables, so this needs an engine of its own. No time limit
% reaches into that.
so_far(Goal, Used, Result) :-
    (   effect_free(Goal)
    ->  Run = call_with_inference_limit(consultation(Goal, Used, stop, Outcome), 50_000_000, _),
        setup_call_cleanup(engine_create(Outcome, Run, Engine),
                           engine_next(Engine, Found),
                           engine_destroy(Engine)),
        ( var(Found) -> Result = too_long ; Result = Found )
    ;   Result = has_effects
    ).

stop(Question, _, stop(Question)).

result_text(finished(Proof), Module, Text) :-
    with_output_to(string(Lines), print_proof(Module, Proof)),
    split_string(Lines, "", "\n", [Text]).
result_text(stopped(error(Formal, Context), _), _, Text) :-
    message_to_string(error(Formal, Context), Text).
result_text(stopped(Question, _), Module, Text) :-
    Question = question(_, _, _),
    question_text(Module, Question, Words),
    format(string(Text), 'That is not settled yet. It needs the answer to "~w"', [Words]).
result_text(has_effects, _, "That goal is undefined or may have side effects, so it was not run.").
result_text(too_long, _, "That goal takes too long to run in the middle of an interview.").
result_text(error(Formal, Context), _, Text) :-
    message_to_string(error(Formal, Context), Text).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, unfinished)) -->
    [ 'The interview ended before it reached a conclusion' ].
