:- module(zoglog_program_effects,
          [ effect_free/1,              % +Module:Goal
            finite/1,                   % +Module:Goal
            may_loop/1,                 % +Module:Goal
            reachable/2,                % +Module:Goal, -Predicates
            calls/2                     % +Definer:Head, -Callees
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(analyses, [analysed/4, rests_on/2]).
:- use_module(builtins, [may_not_end/1, pure_builtin/1]).
:- use_module(goals, [performed/3, subgoal/3]).
:- use_module(graphs, [components/3]).
:- use_module(hooks, []).
:- use_module(predicates, [predicate_kind/2, program_clause/3, user_predicate/3]).

/** <module> What a goal may do when it runs

A goal that has no side effect may be run again, run ahead, or left out. What is not known to
be pure errs on the side of running once.
*/

%!  effect_free(+Goal) is semidet.
%
%   Goal, a Module:Body, cannot have a side effect. Fails if it makes a call that is known only
%   at run time.

effect_free(Module:Body) :-
    performed(Module, Body, Goals),
    forall(member(Goal, Goals), ( callee(Goal, Callee), callee_effect_free(Callee) )).

callee_effect_free(pure(_)).
callee_effect_free(user(Module:Indicator)) :-
    (   known_free(Module:Indicator, Free)
    ->  true
    ;   components(unjudged, [Module:Indicator], Components),
        forall(member(Component, Components), judge(Component)),
        known_free(Module:Indicator, Free)
    ),
    Free == true.

known_free(Module:Indicator, Free) :-
    analysed(Module, effect_free(Module:Indicator), Free, fail).

unjudged(Predicate, Predicates) :-
    calls(Predicate, Callees),
    findall(Callee, ( member(user(Callee), Callees), \+ known_free(Callee, _) ), Predicates).

% All that these predicates call, but for one another, has been judged.
judge(Predicates) :-
    (   member(Predicate, Predicates),
        calls(Predicate, Callees),
        member(Callee, Callees),
        ( Callee == effect ; Callee = user(Other), known_free(Other, Known), Known == false )
    ->  Free = false
    ;   Free = true
    ),
    forall(member(Module:Indicator, Predicates),
           analysed(Module, effect_free(Module:Indicator), Free, true)).

% A callee is user(Definer:Name/Arity), pure(Name/Arity) or `effect`.
callee(Module:Goal, Callee) :-
    (   \+ callable(Goal)
    ->  Callee = effect
    ;   functor(Goal, Name, Arity, _),
        (   user_predicate(Module, Goal, Definer)
        ->  Callee = user(Definer:Name/Arity)
        ;   pure_builtin(Module:Goal)
        ->  Callee = pure(Name/Arity)
        ;   rests_on(Module:Goal, rules),       % it may be defined later
            Callee = effect
        )
    ).

%!  reachable(+Goal, -Predicates:list) is det.
%
%   Predicates are the user's predicates, as Definer:Name/Arity, that the Module:Body Goal is
%   seen to call, directly or not.

reachable(Module:Body, Predicates) :-
    findall(Callee, ( subgoal(Module, Body, Goal), callee(Goal, Callee) ), Direct),
    closure(Direct, Callees),
    findall(Predicate, member(user(Predicate), Callees), Predicates).

closure(Direct, Callees) :-
    trie_new(Seen),
    closure(Direct, Seen, Callees).

closure([], _, []).
closure([Callee|Queue], Seen, Callees) :-
    (   trie_insert(Seen, Callee)
    ->  Callees = [Callee|Rest],
        (   Callee = user(Predicate)
        ->  calls(Predicate, Next),
            append(Next, Queue, Later)
        ;   Later = Queue
        ),
        closure(Later, Seen, Rest)
    ;   closure(Queue, Seen, Callees)
    ).

%!  calls(+Predicate, -Callees:ordset) is det.
%
%   Callees are what the clauses of Predicate, a Definer:Name/Arity, call: user(Predicate),
%   pure(Name/Arity), and `effect` for all else.

calls(Module:Name/Arity, Callees) :-
    functor(Head, Name, Arity),
    analysed(Module, calls(Module:Name/Arity), Callees,
             ( rests_on(Module:Head, rules),
               predicate_kind(Module:Head, Kind),
               findall(Callee, kind_callee(Kind, Module:Head, Callee), Found),
               sort(Found, Callees)
             )).

kind_callee(primitive, Predicate, effect) :-
    \+ zoglog_program_hooks:pure(Predicate).
kind_callee(tabled, Predicate, Callee) :-
    kind_callee(rules, Predicate, Callee).
kind_callee(rules, Module:Head, Callee) :-
    program_clause(Module:Head, Body, _),
    Body \== true,
    performed(Module, Body, Goals),
    member(Goal, Goals),
    callee(Goal, Callee).

%!  may_loop(+Goal) is semidet.
%
%   Goal, a Module:Body, reaches a recursion that passes through no table.

may_loop(Goal) :-
    reachable(Goal, Predicates),
    trie_new(Done),
    member(Predicate, Predicates),
    loops(Predicate, [], Done),
    !.

loops(Module:Name/Arity, Above, Done) :-
    (   memberchk(Module:Name/Arity, Above)
    ->  true
    ;   trie_insert(Done, Module:Name/Arity),
        functor(Head, Name, Arity),
        \+ predicate_property(Module:Head, tabled),
        calls(Module:Name/Arity, Callees),
        member(user(Callee), Callees),
        loops(Callee, [Module:Name/Arity|Above], Done)
    ).

%!  finite(+Goal) is semidet.
%
%   Goal, a Module:Body, has no side effect and looks certain to end: it recurses only through
%   tabled predicates, and calls no generator without end.

finite(Module:Body) :-
    forall(subgoal(Module, Body, Goal), finite_goal(Goal, [])).

finite_goal(Module:Goal, Above) :-
    callee(Module:Goal, Callee),
    (   Callee = user(Predicate)
    ->  \+ memberchk(Predicate, Above),
        analysed(Module, finite(Predicate), Finite,
                 ( finite_predicate(Predicate, Above) -> Finite = true ; Finite = false )),
        Finite == true
    ;   Callee = pure(_),
        \+ may_not_end(Module:Goal)
    ).

finite_predicate(Module:Name/Arity, Above) :-
    functor(Head, Name, Arity),
    rests_on(Module:Head, rules),
    predicate_kind(Module:Head, Kind),
    (   Kind == rules
    ->  forall(( program_clause(Module:Head, Body, _), subgoal(Module, Body, Goal) ),
               finite_goal(Goal, [Module:Name/Arity|Above]))
    ;   Kind \== primitive,
        effect_free(Module:Head)
    ).
