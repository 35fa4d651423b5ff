:- module(zoglog_logic_preprocess,
          [ prepared/4,                 % +Assumptions, +Limit, -Sources, -Clauses
            without_pure/2,             % +Clauses0, -Clauses
            relevant/3                  % +Axioms, +Clauses0, -Clauses
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, maplist/3, partition/4]).
:- use_module(library(assoc), [get_assoc/3, ord_list_to_assoc/2]).
:- use_module(library(lists), [append/3, clumped/2, member/2, min_list/2, select/3]).
:- use_module(cnf, [clausal_form/6]).
:- use_module(formula, [atoms_symbols/2, taken_names/2]).
:- use_module(limits, [on_time/0]).
:- use_module(terms, [thawed/2]).

/** <module> The clauses that a search starts from

The clausal form of the assumptions, less the clauses that cannot or probably will not matter.
*/

%!  prepared(+Assumptions, +Limit, -Sources, -Clauses) is det.
%
%   Clauses are clause(Key, Role, Frozen) for saturation.pl. The Nth argument of Sources is
%   source(Input, Steps) for the Nth assumption. Key is from(N, Literals), or solved(Key, Literals)
%   where a literal X \= T has been solved.

prepared(Assumptions, Limit, Sources, Clauses) :-
    maplist(arg(3), Assumptions, Formulas),
    taken_names(Formulas, Names),
    foldl(source(Limit), Assumptions, List, s(1, Names, Clauses), s(_, _, [])),
    compound_name_arguments(Sources, sources, List).

source(Limit, Input, source(Input, Steps), s(N, Names0, Clauses), s(Next, Names, Tail)) :-
    Input = input(_, Kind, Formula, _),
    ( memberchk(Kind, [axiom, distinct]) -> Role = axiom ; Role = goal ),
    clausal_form(Limit, Formula, Steps, Own, Names0, Names),
    foldl(start_clause(N, Role), Own, Clauses, Tail),
    Next is N + 1.

start_clause(N, Role, Named) -->
    { thawed(Named, Literals), solved(6, Literals, from(N, Named), Key, Frozen) },
    [clause(Key, Role, Frozen)].

% Only a few literals are solved, since each may double the size of the clause.
solved(Steps, Literals0, Key0, Key, Frozen) :-
    (   succ(Fewer, Steps),
        select(neg(S = T), Literals0, Literals),
        ( var(S) ; var(T) ),
        unify_with_occurs_check(S, T)
    ->  copy_term(Literals, Step),
        numbervars(Step, 0, _),
        solved(Fewer, Literals, solved(Key0, Step), Key, Frozen)
    ;   numbervars(Literals0, 0, _),
        Key = Key0, Frozen = Literals0
    ).

%!  without_pure(+Clauses0, -Clauses) is det.
%
%   Leave out the clauses with a predicate that occurs with one sign only: it can be made true.

without_pure(Clauses0, Clauses) :- without_pure(20, Clauses0, Clauses).

without_pure(Passes, Clauses0, Clauses) :-
    on_time,
    findall(Key-true, ( member(Clause, Clauses0), signed_predicate(Clause, Key) ), Keys),
    sort(Keys, Distinct),
    ord_list_to_assoc(Distinct, Present),
    partition(pure(Present), Clauses0, Pure, Rest),
    (   Pure \== [], succ(Fewer, Passes)
    ->  without_pure(Fewer, Rest, Clauses)
    ;   Clauses = Rest
    ).

signed_predicate(clause(_, _, Literals), key(Name, Arity, Sign)) :-
    member(Literal, Literals),
    Literal =.. [Sign, Atom],
    Atom \= (_ = _),
    Atom \= '$answer'(_),
    functor(Atom, Name, Arity).

pure(Present, Clause) :-
    signed_predicate(Clause, key(Name, Arity, Sign)),
    ( Sign == pos -> Opposite = neg ; Opposite = pos ),
    \+ get_assoc(key(Name, Arity, Opposite), Present, _),
    !.

%!  relevant(+Axioms, +Clauses0, -Clauses) is det.
%
%   Axioms is `all`, or near(Depth) for the clauses within Depth steps of the goal. A symbol
%   leads to the clauses in which it is among the rarest (the SInE of Hoder and Voronkov).

relevant(all, Clauses, Clauses).
relevant(near(Depth), Clauses0, Clauses) :-
    length(Clauses0, Count),
    maplist(with_symbols, Clauses0, Pairs),
    partition(goal_clause, Pairs, Goals, Axioms),
    (   Count > 100, Goals \== []
    ->  findall(Symbol, ( member(_-Symbols, Pairs), member(Symbol, Symbols) ), All),
        msort(All, Sorted),
        clumped(Sorted, Counts),
        ord_list_to_assoc(Counts, Frequency),
        reached(Depth, Frequency, Goals, Axioms, Reached),
        maplist(arg(1), Reached, Clauses)
    ;   Clauses = Clauses0
    ).

with_symbols(Clause, Clause-Symbols) :-
    on_time,
    Clause = clause(_, _, Literals),
    maplist(arg(1), Literals, Atoms),
    atoms_symbols(Atoms, All),
    exclude(==(predicate(=, 2)), All, Proper),
    sort(Proper, Symbols).

goal_clause(clause(_, goal, _)-_).

reached(0, _, Reached, _, Reached) :- !.
reached(Depth, Frequency, Reached0, Others, Reached) :-
    findall(Symbol-true, ( member(_-Symbols, Reached0), member(Symbol, Symbols) ), All),
    sort(All, Distinct),
    ord_list_to_assoc(Distinct, Known),
    partition(triggered(Frequency, Known), Others, New, Rest),
    append(Reached0, New, Reached1),
    Less is Depth - 1,
    reached(Less, Frequency, Reached1, Rest, Reached).

triggered(_, _, _-[]) :- !.
triggered(Frequency, Known, _-Symbols) :-
    maplist(frequency(Frequency), Symbols, Counts),
    min_list(Counts, Least),
    member(Symbol, Symbols),
    get_assoc(Symbol, Known, _),
    frequency(Frequency, Symbol, Count),
    Count =< 2 * Least,
    !.

frequency(Frequency, Symbol, Count) :- get_assoc(Symbol, Frequency, Count).
