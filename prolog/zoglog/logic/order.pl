:- module(zoglog_logic_order,
          [ set_order/2,                % +Kind, +Symbols
            clear_order/0,
            greater/2,                  % +Term1, +Term2
            deciding_arguments/4,       % +Left, +Right, -A, -B
            maximal_literals/2          % +Literals, -Maximal
          ]).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/2]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).

/** <module> The orders on terms and literals that restrict inferences

The Knuth-Bendix order, and the lexicographic path order. Terms are frozen:
ground, with '$VAR'(N) for variables. "Greater" holds only if it holds for every instance, and
where that is in doubt it fails, which costs inferences but never completeness.
*/

:- thread_local
    kind/1,
    size/5,                             % Term, Size0, Size, Variables, Tail: one clause a symbol
    rank/3,                             % Name, Arity, Rank
    level/3.                            % the same for predicates

%!  set_order(+Kind, +Symbols) is det.
%
%   Symbols are Symbol-Occurrences, the least first, where Symbol is function(Name, Arity) or
%   predicate(Name, Arity). Kind is one of:
%
%     - `kbo`, in which every symbol weighs 1;
%     - `weighted`, in which rarer symbols weigh more;
%     - `layered`, as `kbo`, but atoms compare by their predicates before their weights;
%     - `lpo`.

set_order(Kind, Symbols) :-
    assertz(kind(Kind)),
    assertz((size('$VAR'(N), Size0, Size, [N|Tail], Tail) :- Size is Size0 + 1)),
    pairs_keys_values(Symbols, Ascending, Counts),
    sort(0, @>, Counts, Classes),
    findall(Name/Arity-Weight,
            ( member(Symbol-Count, Symbols),
              Symbol =.. [_, Name, Arity],
              ( Kind == weighted, nth1(Weight, Classes, Count) -> true ; Weight = 1 )
            ),
            All),
    sort(1, @<, All, Distinct),
    maplist(compile_size, Distinct),
    foldl(add_rank, Ascending, 0, _).

compile_size(Name/Arity-Weight) :-
    length(Args, Arity),
    Term =.. [Name|Args],
    foldl(size_goal, Args, Goals-Size1-Variables, true-Size-Tail),
    assertz((size(Term, Size0, Size, Variables, Tail) :- Size1 is Size0 + Weight, Goals)).

size_goal(Arg, (size(Arg, Size0, Size, Variables, Tail), Goals)-Size0-Variables, Goals-Size-Tail).

add_rank(Symbol, Rank, Next) :-
    Next is Rank + 1,
    (   Symbol = function(Name, Arity)
    ->  assertz(rank(Name, Arity, Rank))
    ;   Symbol = predicate(Name, Arity),
        assertz(level(Name, Arity, Rank))
    ).

%!  clear_order is det.

clear_order :-
    retractall(kind(_)),
    retractall(size(_, _, _, _, _)),
    retractall(rank(_, _, _)),
    retractall(level(_, _, _)).

%!  greater(+Term1, +Term2) is semidet.

greater(S, T) :-
    (   S = '$VAR'(_) -> fail
    ;   T = '$VAR'(N) -> size(S, 0, _, Variables, []), memberchk(N, Variables)
    ;   kind(lpo) -> lpo(S, T)
    ;   kbo(S, T)
    ).

kbo(S, T) :-
    \+ S = '$VAR'(_),
    heavier(S, T, Order),
    ( Order == (>) -> true ; same_symbol(S, T) -> kbo_arguments(1, S, T) ; precedes(T, S) ).

%!  deciding_arguments(+Left, +Right, -A, -B) is semidet.
%
%   Every instance of Left and Right, which have Prolog variables, has two sides of one size. So
%   they compare as their first different arguments, A and B, do, unless those become equal.

deciding_arguments(Left, Right, A, B) :-
    \+ kind(lpo),
    same_symbol(Left, Right),
    \+ \+ ( numbervars(Left-Right, 0, _), heavier(Left, Right, =), heavier(Right, Left, =) ),
    arg(I, Left, A),
    arg(I, Right, B),
    A \== B,
    !.

% S has each variable at least as often as T, and is larger (>) or of the same size (=).
heavier(S, T, Order) :-
    size(S, 0, SizeS, InS, []),
    size(T, 0, SizeT, InT, []),
    ( SizeS > SizeT -> Order = (>) ; SizeS =:= SizeT, Order = (=) ),
    (   ( InT == [] ; InT == InS )
    ->  true
    ;   msort(InS, SortedS), msort(InT, SortedT), submultiset(SortedT, SortedS)
    ).

kbo_arguments(I, S, T) :-
    arg(I, S, A),
    arg(I, T, B),
    ( A == B -> J is I + 1, kbo_arguments(J, S, T) ; kbo(A, B) ).

submultiset([], _).
submultiset([X|Xs], [Y|Ys]) :-
    ( X == Y -> submultiset(Xs, Ys) ; X @> Y, submultiset([X|Xs], Ys) ).

same_symbol(S, T) :-
    compound(S),
    compound(T),
    compound_name_arity(S, Name, Arity),
    compound_name_arity(T, Name, Arity).

precedes(S, T) :-
    functor(S, NameS, ArityS), rank(NameS, ArityS, RankS),
    functor(T, NameT, ArityT), rank(NameT, ArityT, RankT),
    !,
    RankS < RankT.

lpo(S, T) :-
    \+ S = '$VAR'(_),
    (   T = '$VAR'(N)
    ->  size(S, 0, _, Variables, []), memberchk(N, Variables)
    ;   S =.. [_|Ss],
        T =.. [_|Ts],
        (   same_symbol(S, T)
        ->  lpo_arguments(Ss, Ts, S, T)
        ;   precedes(T, S)
        ->  above_all(Ts, S)
        ;   some_reaches(Ss, T)
        )
    ).

lpo_arguments([A|As], [B|Bs], S, T) :-
    (   A == B -> lpo_arguments(As, Bs, S, T)
    ;   lpo(A, B) -> above_all(Bs, S)
    ;   some_reaches(As, T)
    ).

above_all([], _).
above_all([T|Ts], S) :- lpo(S, T), above_all(Ts, S).

some_reaches([S|Ss], T) :-
    ( ( S == T ; lpo(S, T) ) -> true ; some_reaches(Ss, T) ).

%!  maximal_literals(+Literals, -Maximal) is det.
%
%   No literal is greater than one of Maximal. Where atoms compare by their predicates first,
%   equality is the least of them.

maximal_literals(Literals, Maximal) :-
    foldl(keep_maximal, Literals, [], Maximal).

keep_maximal(Literal, Maximal0, Maximal) :-
    (   member(Other, Maximal0), dominates(Other, Literal)
    ->  Maximal = Maximal0
    ;   exclude(dominates(Literal), Maximal0, Rest),
        Maximal = [Literal|Rest]
    ).

dominates(Literal1, Literal2) :-
    arg(1, Literal1, A),
    arg(1, Literal2, B),
    kind(Kind),
    (   A = (S = T), B = (U = V)
    ->  (   ( above(S, U, V) ; above(T, U, V) )
        ->  true
        ;   Literal2 = pos(_),
            ( shared_side(S, T, U, V) ; shared_side(T, S, U, V) )
        ->  true
        )
    ;   A = (S = T)
    ->  by_weight(Kind), ( heavier(S, B, >) -> true ; heavier(T, B, >) )
    ;   B = (U = V)
    ->  ( by_weight(Kind) -> heavier(A, U, _), heavier(A, V, _) ; true )
    ;   greater_atom(Kind, A, B)
    ).

by_weight(kbo).
by_weight(weighted).

above(S, U, V) :- greater(S, U), greater(S, V).

shared_side(S, T, U, V) :- ( S == U, greater(T, V) ; S == V, greater(T, U) ).

greater_atom(Kind, A, B) :-
    (   same_symbol(A, B)
    ->  (   Kind == lpo
        ->  A =.. [_|As], B =.. [_|Bs], lpo_lexical(As, Bs)
        ;   kbo(A, B)
        )
    ;   by_weight(Kind)
    ->  heavier(A, B, Order),
        ( Order == (>) -> true ; higher(A, B) )
    ;   higher(A, B)
    ).

lpo_lexical([A|As], [B|Bs]) :- ( A == B -> lpo_lexical(As, Bs) ; lpo(A, B) ).

higher(A, B) :-
    functor(A, NameA, ArityA), level(NameA, ArityA, LevelA),
    functor(B, NameB, ArityB), level(NameB, ArityB, LevelB),
    !,
    LevelA > LevelB.
