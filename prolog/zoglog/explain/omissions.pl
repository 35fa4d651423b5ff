:- module(zoglog_explain_omissions,
          [ new_omissions/3,            % +Search, ?Known, -Omissions
            with_omissions/4            % +Omissions, +Module, +Tree0, -Tree
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../program/builtins', [builtin_class/2]).
:- use_module('../program/goals', [conjuncts/2, goal_form/3, subgoal/3]).
:- use_module('../program/internals', [variant/2, trie_put/3]).
:- use_module('../program/predicates', [predicate_kind/2, program_clause/3]).
:- use_module('../proof/requirements', [independent/3]).
:- use_module('../proof/wording', [small/1]).
:- use_module(instrument, [proved/3]).
:- use_module(misses, [within/2]).
:- use_module(why_not, [allowance/3, search_prover/2, side_tree/3]).

/** <module> What a proof rests on not being so

A negation that held gets the failure of its goal as its premise. An aggregate gets its near misses
after its solutions: the instances of its goal that meet every condition but one. The first 200 of
these steps are looked into. The others, and those whose search ran out, have `cut` in their data.
*/

%!  new_omissions(+Search, ?Known, -Omissions) is det.
%!  with_omissions(+Omissions, +Module, +Tree0, -Tree) is det.
%
%   Tree is Tree0, a negation or an aggregate that ran in Module, with what it left out. Known is
%   a trie of what earlier searches have found.

new_omissions(Search, Known, omissions(Search, Own-Known, fuel(200))) :-
    trie_new(Own),
    ( var(Known) -> Known = Own ; true ).

with_omissions(Omissions, Module, node(Kind, Goal, _, Data0, Children0),
               node(Kind, Goal, none, Data, Children)) :-
    Omissions = omissions(Search, Known, Fuel),
    (   small(Goal),
        copy_term_nat(Goal, Copy),
        goal_form(Module, Copy, Form),
        ( Form = not(Inner) ; Form = collect(Inner, _, _) ),
        has_conditions(Kind, Module:Inner)
    ->  (   Fuel = fuel(Left),
            succ(Fewer, Left),
            nb_setarg(1, Fuel, Fewer),
            omitted(Kind, Module:Inner, Search, Known, Cut-Trees)
        ->  append(Data0, Cut, Data),
            append(Children0, Trees, Children)
        ;   Data-Children = [cut= @(true)|Data0]-Children0
        )
    ;   Data-Children = Data0-Children0
    ).

% A search that ran short of time may find more for another goal, and is not passed on.
omitted(Kind, Goal, Search, Own-Known, Found) :-
    (   ( trie_lookup(Known, Kind-Goal, Found) ; trie_lookup(Own, Kind-Goal, Found) )
    ->  true
    ;   search_omitted(Kind, Goal, Search, Found),
        ( allowance(Search, 2_000_000, 2_000_000) -> Trie = Known ; Trie = Own ),
        trie_put(Trie, Kind-Goal, Found)
    ).

% A missing fact or a failed test says all that there is to say by itself.
has_conditions(Kind, Module:Goal) :-
    nonvar(Goal),
    (   Goal = (_, _)
    ->  (   Kind == aggregate
        ->  true
        ;   once(( subgoal(Module, Goal, Context:Called), goal_form(Context, Called, user(_)) ))
        )
    ;   once(( subgoal(Module, Goal, Context:Called), has_rules(Context:Called, _) ))
    ).

has_rules(Module:Goal, Definer) :-
    goal_form(Module, Goal, user(Definer)),
    predicate_kind(Definer:Goal, Kind),
    memberchk(Kind, [rules, tabled]).

% A goal may have failed only because of a constraint, which its step does not show.
search_omitted(absent, Goal, Search, []-Trees) :-
    search_prover(Search, Prover),
    allowance(Search, 1 << 60, Limit),
    within(Limit, ( \+ proved(Prover, Goal, _) -> Fails = true ; Fails = false )),
    (   Fails == true,
        side_tree(Search, Goal, Tree),
        Tree \= node(_, _, _, [], [])
    ->  Trees = [Tree]
    ;   Trees = []
    ).
search_omitted(aggregate, Module:Goal, Search, Cut-Trees) :-
    search_prover(Search, Prover),
    allowance(Search, 100_000, Limit),
    Found = found([]),
    (   within(Limit, forall(limit(11, distinct(Goal, near_miss(Prover, Module:Goal))),
                             ( arg(1, Found, Before), nb_setarg(1, Found, [Goal|Before]) ))),
        arg(1, Found, Goals),
        length(Goals, Count),
        Count =< 10
    ->  Cut = []
    ;   Cut = [cut= @(true)],
        arg(1, Found, Goals)
    ),
    maplist(named_copy, Goals, Named),
    keysort(Named, Sorted),
    findall(Tree,
            limit(10, ( member(_-Each, Sorted), side_tree(Search, Module:Each, Tree) )),
            Trees).

named_copy(Goal, Key-Goal) :-
    copy_term_nat(Goal, Key),
    numbervars(Key, 0, _).

near_miss(Prover, Module:Goal) :-
    copy_term(Goal, General),
    (   Goal \= (_, _)
    ->  near_by_clause(Prover, Module:Goal, 0)
    ;   conjuncts(Goal, Goals),
        near(Goals, Prover, Module, 0, first)
    ),
    \+ variant(Goal, General),
    small(Goal),
    term_attvars(Goal, []),
    \+ proved(Prover, Module:Goal, _).

near_by_clause(Prover, Module:Goal, Depth) :-
    Depth < 3,
    has_rules(Module:Goal, Definer),
    program_clause(Definer:Goal, Body, _),
    Body = (_, _),
    conjuncts(Body, Goals),
    near(Goals, Prover, Definer, Depth, first).

% All of Goals hold but one, which is not the first. That one may be within a rule that generates.
near([Goal|Goals], Prover, Module, Depth, Place) :-
    (   (   proved(Prover, Module:Goal, _)
        *-> near(Goals, Prover, Module, Depth, later)
        ;   Place == later,
            ( Depth =:= 0 -> true ; telling(Module:Goal) ),
            rest_holds(Goals, Goal, Prover, Module)
        )
    ;   Place == first,
        Deeper is Depth + 1,
        near_by_clause(Prover, Module:Goal, Deeper),
        rest_holds(Goals, true, Prover, Module)
    ).

% Deeper down, a row or a name that does not match only says what the rule is about.
telling(Module:Goal) :-
    (   goal_form(Module, Goal, not(_))
    ->  true
    ;   builtin_class(Goal, Class)
    ->  memberchk(Class, [comparison, order])
    ;   has_rules(Module:Goal, Definer),
        \+ predicate_property(Definer:Goal, number_of_clauses(1))
    ).

rest_holds(Goals, Failed, Prover, Module) :-
    independent(Goals, Failed, Independent),
    \+ \+ all_hold(Independent, Prover, Module).

all_hold([], _, _).
all_hold([Goal|Goals], Prover, Module) :-
    catch(proved(Prover, Module:Goal, _), error(_, _), true),
    all_hold(Goals, Prover, Module).
