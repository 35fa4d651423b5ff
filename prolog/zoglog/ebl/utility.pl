:- module(zoglog_ebl_utility,
          [ learn_rules/4               % +Root, +Goals, +Options, -Report
          ]).
:- use_module(library(apply), [foldl/5, include/3, maplist/3, partition/4]).
:- use_module(library(lists), [append/2, append/3, list_to_set/2, member/2, nth1/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_values/2]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/generated', [renamed/3, scratch_module/2]).
:- use_module('../program/goals', [goal_form/3]).
:- use_module('../program/predicates', [declared_learnable/1]).
:- use_module(compile, [compile_entry/6, tree_result/4]).
:- use_module(copies, [copyable/1]).
:- use_module(counters, [uncounted/2]).
:- use_module(entries, [original/3, shortcut/3]).
:- use_module(learned, [call_modes/3, learned_rules/2]).
:- use_module(outline, [outline/2]).
:- use_module(registry).
:- use_module(sampling).
:- use_module(symbolic).
:- use_module(tree).

/** <module> Learning from past queries, and keeping the rules that pay

A third of the queries is held out. Rules come from the calls that the others make, and are judged
by the CPU time of the calls that these make: first each rule against the theory on the calls that
it answers, and then all together, since a rule costs a little in every call that it misses.
*/

%!  learn_rules(+Root, +Goals:list, +Options:list, -Report) is det.
%
%   Learn from Goals, and put the rules that pay to use. With the option keep(all), every rule is
%   kept and nothing is timed. With complete(false), only the paths of examples become rules.
%
%   Report is report(Trained, HeldOut, Speedup, Outcomes), with an outcome(Modes, Verdict, Rules)
%   for each predicate. Speedup is `none` if it was not measured. Verdict is `complete`, `partial`,
%   `unpaid`, `untested` or `unfollowed`. A new rule is rule(Name, Clause, Hits, Gain): it answered
%   Hits held-out calls, and saved Gain seconds on them.

learn_rules(Root, Goals, Options, Report) :-
    mend(Root),
    uncounted(Root, learned_report(Root, Goals, Options, Report)).

learned_report(Root, Goals, Options, report(Trained, Tested, Speedup, Outcomes)) :-
    (   memberchk(keep(all), Options)
    ->  Training-Testing = Goals-[]
    ;   held_out(Goals, Training, Testing)
    ),
    length(Training, Trained),
    length(Testing, Tested),
    targets(Root, Goals, Targets),
    calls(Root, Training, Targets, Examples),
    calls(Root, Testing, Targets, Tests),
    include(repeatable(Root), Testing, Timed),
    query_time(Root, Timed, Before),
    findall(Outcome,
            ( nth1(Index, Targets, Target),
              nth1(Index, Examples, Example),
              nth1(Index, Tests, Test),
              learn_target(Root, Target, Example, Test, Options, Outcome)
            ),
            Outcomes),
    (   Timed \== [],
        memberchk(outcome(_, _, [_|_]), Outcomes)
    ->  query_time(Root, Timed, After),
        Speedup is Before / After
    ;   Speedup = none
    ).

% By a hash of the position, so that no period in the queries keeps one kind on one side.
held_out(Goals, Training, Testing) :-
    foldl(shuffle_key, Goals, Keyed, 0, Count),
    keysort(Keyed, Sorted),
    pairs_values(Sorted, Shuffled),
    Share is (Count + 1) // 3,
    length(Testing, Share),
    append(Testing, Training, Shuffled).

shuffle_key(Goal, Key-Goal, Position, Next) :-
    variant_sha1(Position, Key),
    Next is Position + 1.

repeatable(Root, Goal) :-
    effect_free(Root:Goal).

query_time(Root, Goals, Seconds) :-
    findall(Call,
            ( member(Goal, Goals),
              ( shortcut(Root, Goal, Call) -> true ; Call = Root:Goal )
            ),
            Calls),
    least_times([Calls], [Seconds]).

		 /*******************************
		 *           EXAMPLES           *
		 *******************************/

% The learnable predicates that Goals reach, and those of the ground goals, as Definer:Modes.
targets(Root, Goals, Targets) :-
    reached(Root, Goals, Reached),
    findall(Module:Modes,
            (   member(Module:Name/Arity, Reached),
                functor(Head, Name, Arity),
                call_modes(Root, Module:Head, Modes),
                declared_learnable(Module:Head)
            ;   member(Goal, Goals),
                ground(Goal),
                goal_form(Root, Goal, user(Module)),
                call_modes(Root, Module:Goal, Modes)
            ),
            Found),
    sort(Found, Targets).

% Calls has an Outer-Inner for each target: the inputs of calls that Goals make.
calls(Root, Goals, Targets, Calls) :-
    partition(repeatable(Root), Goals, Pure, Impure),
    findall(Module:Name/Arity,
            ( member(Module:Modes, Targets),
              declared_learnable(Module:Modes),
              copyable(Module:Modes),
              functor(Modes, Name, Arity)
            ),
            Watched),
    ( Watched == [] -> Samples = [] ; sampled_calls(Root, Pure, Watched, Samples) ),
    maplist(target_calls(Goals, Impure, Samples), Targets, Calls).

target_calls(Goals, Impure, Samples, Module:Modes, Outer-Inner) :-
    functor(Modes, Name, Arity),
    (   memberchk(calls(Module:Name/Arity, _, _, Sampled, Nested), Samples)
    ->  append(Sampled, Impure, Direct)
    ;   Direct-Nested = Goals-[]
    ),
    findall(Inputs, ( member(Goal, Direct), moded_inputs(Modes, Goal, Inputs) ), Outer),
    findall(Inputs, ( member(Goal, Nested), moded_inputs(Modes, Goal, Inputs) ), Inner).

		 /*******************************
		 *            RULES             *
		 *******************************/

learn_target(Root, Target, Outer-Inner, Tests, Options, outcome(Modes, Verdict, Rules)) :-
    Target = Module:Modes,
    outline(Target, Outline),
    learned_runs(Root, Modes, Old),
    append(Outer, Inner, Calls),
    list_to_set(Calls, Examples),
    with_outline(Outline,
                 ( completion(Target, Options, Complete),
                   ( Complete == [] -> traced(Examples, Target, Old, Runs) ; Runs = Complete ),
                   testable(Module:Modes, Tests, Tested)
                 )),
    (   Runs == []
    ->  Choice = unfollowed
    ;   memberchk(keep(all), Options)
    ->  ( Inner == [] -> Reach = entry ; Reach = deep ),
        Choice = keep(Reach, Runs, [])
    ;   Tested = []-_
    ->  Choice = untested
    ;   judged(Target, Old, Runs, Tested, Choice)
    ),
    (   Choice = keep(Kept, Chosen, Gains)
    ->  keep_runs(Root, Modes, Kept, Chosen),
        learned_tree(Root, Modes, _, _, Tree),
        ( complete(Tree) -> Verdict = complete ; Verdict = partial ),
        new_rules(Root, Modes, Old, Gains, Rules)
    ;   Verdict-Rules = Choice-[]
    ).

completion(Target, Options, Runs) :-
    (   \+ memberchk(complete(false), Options),
        all_runs(Target, All)
    ->  Runs = All
    ;   Runs = []
    ).

% Following an example is slow, so those that the rules so far answer are set aside, in rounds.
traced(Examples, Target, Old, Runs) :-
    statistics(inferences, Start),
    Limit is Start + 40 000 000,
    traced(Examples, Target, 8, Limit, Old, Runs).

traced(Examples, Target, Size, Limit, Known, Runs) :-
    answering(Target, Known, Code),
    include(missed(Code, Target), Examples, Missed),
    length(Known, Count),
    (   ( Missed == [] ; Count >= 2000 ; statistics(inferences, Now), Now > Limit )
    ->  Runs = Known
    ;   front(Size, Missed, Batch, Rest),
        findall(Run,
                ( member(Inputs, Batch),
                  statistics(inferences, Spent),
                  Spent =< Limit,
                  example_runs(Target, Inputs, Some),
                  member(Run, Some)
                ),
                New,
                Known),
        sort(New, More),
        Larger is min(500, Size * 3 // 2),
        traced(Rest, Target, Larger, Limit, More, Runs)
    ).

front(Size, List, Front, Rest) :-
    length(Some, Size),
    ( append(Some, Others, List) -> Front-Rest = Some-Others ; Front-Rest = List-[] ).

% The tree in Code names the rule that answers a call.
answering(Target, Runs, Code) :-
    scratch_module(answering, Code),
    runs_tree(Runs, Tree),
    entry(Code, Target, rules(Tree, entry, none), by_names, _).

by_names(Names, Names-none).

answered(Code, _:Modes, Inputs, Names) :-
    mode_arguments(Modes, _, Inputs, Outputs),
    tree_result(Code, Inputs, Outputs, Result),
    Result = decided(_, Names, _).

missed(Code, Target, Inputs) :-
    \+ answered(Code, Target, Inputs, _).

entry(Code, Module:Modes, Rules, Counters, (Entry :- Body)) :-
    functor(Modes, Name, Arity),
    functor(Head, Name, Arity),
    original(Module:Head, false, Original),
    compile_entry(Code, Module:Modes, Head-Original, Rules, Counters, Body),
    renamed(Head, '$entry', Entry).

% Timing runs a call many times, so it must have no side effect.
testable(Target, Outer0-Inner0, Outer-Inner) :-
    (   effect_free(Target)
    ->  Outer-Inner = Outer0-Inner0
    ;   front(200, Outer0, Some, _),
        include(followed(Target), Some, Outer),
        Inner = []
    ).

followed(Target, Inputs) :-
    example_runs(Target, Inputs, _).

new_rules(Root, Modes, Old, Gains, Rules) :-
    maplist(run_name, Old, Earlier),
    learned_rules(Root, All),
    findall(rule(Name, Clause, Hits, Gain),
            ( member(rule(Modes, Names, Clause, _, _), All),
              Names = [Name|_],
              \+ memberchk(Name, Earlier),
              (   member(Each, Names), memberchk(gain([Each|_], Hits, Gain), Gains)
              ->  true
              ;   Hits-Gain = 0-none
              )
            ),
            Rules).

		 /*******************************
		 *           JUDGING            *
		 *******************************/

judged(Target, Old, Runs, Outer-Inner, Choice) :-
    answering(Target, Runs, Code),
    hits(Code, Target, Outer, Direct),
    append(Outer, Inner, Calls),
    hits(Code, Target, Calls, Hits),
    trial(theory, Target, [], entry, Theory),
    trial(all, Target, Runs, entry, All),
    maplist(gain(Target, Theory, All), Hits, Gains),
    findall(Names, ( member(gain(Names, _, Gain), Gains), Gain > 0 ), Paying),
    findall(Names, ( member(Names, Paying), memberchk(Names-_, Direct) ), Whole),
    runs_tree(Runs, Tree),
    findall(Reach-Kept,
            (   complete(Tree)
            ->  Reach-Kept = entry-Runs
            ;   ( Reach-Chosen = entry-Whole ; Inner \== [], Reach-Chosen = deep-Paying ),
                Chosen \== [],
                chosen_runs(Chosen, Old, Runs, Kept)
            ),
            Candidates),
    trial(old, Target, Old, entry, Present),
    findall(Trial,
            ( member(Reach-Kept, Candidates), trial(Reach, Target, Kept, Reach, Trial) ),
            Trials),
    maplist(trial_calls(Target, Outer), [Present|Trials], Lists),
    least_times(Lists, [Now|Times]),
    findall(Time-Candidate, ( nth1(N, Times, Time), nth1(N, Candidates, Candidate) ), Pairs),
    (   keysort(Pairs, [Best-(Reach-Kept)|_]),
        Now > 1.1 * Best
    ->  Choice = keep(Reach, Kept, Gains)
    ;   Choice = unpaid
    ).

hits(Code, Target, Calls, Hits) :-
    findall(Names-Inputs, ( member(Inputs, Calls), answered(Code, Target, Inputs, Names) ), Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Hits).

gain(Target, Theory, Learned, Names-Calls, gain(Names, Hits, Gain)) :-
    length(Calls, Hits),
    front(10, Calls, Some, _),
    length(Some, Count),
    maplist(trial_calls(Target, Some), [Theory, Learned], Lists),
    least_times(Lists, [Slow, Fast]),
    Gain is (Slow - Fast) * Hits / Count.

chosen_runs(Chosen, Old, Runs, Kept) :-
    append(Chosen, Names),
    include(wanted(Names), Runs, Wanted),
    append(Old, Wanted, All),
    sort(All, Kept).

wanted(Names, Run) :-
    ( Run = run(_, retry(_)) -> true ; run_name(Run, Name), memberchk(Name, Names) ).

% Code has the entry that Runs would make, which counts as the real one does.
trial(Purpose, Target, Runs, Reach, Code) :-
    scratch_module(Purpose, Code),
    (   Runs == []
    ->  Rules = none
    ;   runs_tree(Runs, Tree),
        Rules = rules(Tree, Reach, 'zoglog trial')
    ),
    entry(Code, Target, Rules, for_trial, Clause),
    assertz(Code:Clause).

for_trial(_, 'zoglog trial'-'zoglog trial').

trial_calls(_:Modes, Calls, Code, Goals) :-
    findall(Code:Entry,
            ( member(Inputs, Calls),
              mode_arguments(Modes, Goal, Inputs, _),
              renamed(Goal, '$entry', Entry)
            ),
            Goals).
