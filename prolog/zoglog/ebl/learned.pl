:- module(zoglog_ebl_learned,
          [ learned_rules/2,            % +Root, -Rules
            call_modes/3,               % +Root, +Definer:Goal, -Modes
            add_example/3,              % +Root, +Goal, -Outcome
            forget_rules/3,             % +Root, +Unused, -Count
            rule_text/3                 % +Root, +Clause, -Text
          ]).
:- use_module(library(apply), [exclude/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../program/changes', [cached/4]).
:- use_module('../program/goals', [goal_form/3]).
:- use_module(conditions, [clause_text/3]).
:- use_module(counters, [clock/2, rule_counters/4]).
:- use_module(operational, [learnable_modes/2]).
:- use_module(outline, [outline/2]).
:- use_module(registry).
:- use_module(rules, [tree_rules/4]).
:- use_module(symbolic, [example_runs/3, mode_arguments/4, with_outline/2]).
:- use_module(tree, [run_name/2, tree_leaf/2]).

/** <module> Listing, adding and forgetting learned rules
*/

%!  learned_rules(+Root, -Rules:list) is det.
%
%   Rules has a rule(Modes, Names, Clause, Hits, Idle) for each rule in use. It has answered Hits
%   calls, and none of the last Idle.

learned_rules(Root, Rules) :-
    findall(rule(Modes, Names, Clause, Hits, Idle),
            ( learned_tree(Root, Modes, Module, Outline, Tree),
              cached(Root, rules(Modes), Clauses, tree_rules(Module:Modes, Outline, Tree, Clauses)),
              member(Names-Clause, Clauses),
              usage(Root, Modes, Names, Hits, Idle)
            ),
            Rules).

usage(Root, Modes, Names, Hits, Idle) :-
    rule_counters(Root, Modes, Names, Uses-Last),
    clock(Root, Clock),
    maplist(get_flag, [Uses, Last, Clock], [Hits, Then, Now]),
    Idle is Now - Then.

%!  rule_text(+Root, +Clause, -Text:string) is det.
%
%   Text is Clause on one line.

rule_text(Root, Clause, Text) :-
    copy_term(Clause, Named),
    numbervars(Named, 0, _, [singletons(true)]),
    clause_text(Root, Named, Text).

%!  call_modes(+Root, +Predicate, -Modes) is semidet.
%
%   Rules for Predicate, a Definer:Goal, serve the calls that have Modes.

call_modes(Root, Module:Goal, Modes) :-
    (   learnable_modes(Module:Goal, Declared)
    ->  Modes = Declared
    ;   functor(Goal, Name, Arity),
        length(Each, Arity),
        maplist(=(+), Each),
        Modes =.. [Name|Each]
    ),
    modes_module(Root, Modes, Module).

%!  add_example(+Root, +Goal, -Outcome) is det.
%
%   Put the rule of the example Goal to use. Outcome is added(Modes, Name) with the name of its
%   path, `unbound` if an input of Goal is, or `unfollowed` if learning cannot follow the call.

add_example(Root, Goal, Outcome) :-
    mend(Root),
    (   goal_form(Root, Goal, user(Module)),
        call_modes(Root, Module:Goal, Modes),
        mode_arguments(Modes, Goal, Inputs, _),
        ground(Inputs)
    ->  outline(Module:Modes, Outline),
        (   with_outline(Outline, example_runs(Module:Modes, Inputs, New))
        ->  learned_runs(Root, Modes, Old),
            append(Old, New, All),
            sort(All, Runs),
            keep_runs(Root, Modes, _, Runs),
            once(( member(Run, New), Run \= run(_, retry(_)) )),
            run_name(Run, Name),
            Outcome = added(Modes, Name)
        ;   Outcome = unfollowed
        )
    ;   Outcome = unbound
    ).

%!  forget_rules(+Root, +Unused:integer, -Count:integer) is det.
%
%   Drop the Count rules that answered none of the last Unused calls.

forget_rules(Root, Unused, Count) :-
    mend(Root),
    findall(Modes-Names,
            ( learned_tree(Root, Modes, _, _, Tree),
              tree_leaf(Tree, leaf(Leaf, Names)),
              Leaf \= retry(_),
              usage(Root, Modes, Names, _, Idle),
              Idle >= Unused
            ),
            Stale),
    length(Stale, Count),
    forall(setof(Name, Names^( member(Modes-Names, Stale), member(Name, Names) ), Dropped),
           ( learned_runs(Root, Modes, Runs),
             exclude(named(Dropped), Runs, Kept),
             keep_runs(Root, Modes, _, Kept)
           )).

named(Names, Run) :-
    run_name(Run, Name),
    memberchk(Name, Names).
