:- module(zoglog_logic_naming,
          [ definitions/5,              % +Limit, +Formula, -Defined, +Names0, -Names
            clause_count/2              % +Formula, -Count
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(formula, [free_variables_of/2, fresh_name/4, quantified/4]).
:- use_module(limits, [on_time/0]).

/** <module> Names for subformulas, which keep the clausal form small

Distribution multiplies the numbers of clauses of a disjunction's parts. Where the product would
pass a limit, a part is replaced by a new atom, which is defined in the directions that its
polarity needs (Plaisted and Greenbaum). The clauses then grow linearly with the formula.

A part is sized(Formula, P, N): it gives P clauses, and its negation gives N.
*/

%!  definitions(+Limit, +Formula, -Defined, +Names0, -Names) is det.
%
%   Defined is Formula if it needs no names, and else and([Renamed|Definitions]). Each
%   definition uses only the names that are defined before it.

definitions(Limit, Formula, Defined, Names0, Names) :-
    sized(Limit, 1, Formula, sized(Renamed, _, _), Names0-Definitions, Names-[]),
    ( Definitions == [] -> Defined = Formula ; Defined = and([Renamed|Definitions]) ).

%!  clause_count(+Formula, -Count) is det.
%
%   Plain distribution gives Count clauses, tautologies included. It stops counting at 10^15.

clause_count(Formula, Count) :-
    sized(inf, 1, Formula, sized(_, Count, _), _, _).

sized(Limit, Polarity, Formula, Sized) --> size(Formula, Limit, Polarity, Sized).

size(atom(A), _, _, sized(atom(A), 1, 1)) --> [].
size(and([]), _, _, sized(and([]), 1, 1)) --> !.
size(or([]), _, _, sized(or([]), 1, 1)) --> !.
size(not(F), Limit, Polarity, sized(not(G), N, P)) -->
    { Opposite is -Polarity },
    size(F, Limit, Opposite, sized(G, P, N)).
size(all(X, F), Limit, Polarity, sized(all(X, G), P, N)) -->
    size(F, Limit, Polarity, sized(G, P, N)).
size(some(X, F), Limit, Polarity, sized(some(X, G), P, N)) -->
    size(F, Limit, Polarity, sized(G, P, N)).
size(or(Fs), Limit, Polarity, sized(or(Gs), P, N)) -->
    disjuncts(Fs, Limit, Polarity, Gs, 1, P, 0, N).
size(and(Fs), Limit, Polarity, sized(and(Gs), P, N)) -->
    { maplist(negation, Fs, Negated), Opposite is -Polarity },
    disjuncts(Negated, Limit, Opposite, Renamed, 1, N, 0, P),
    { maplist(negation, Gs, Renamed) }.
size(imp(A, B), Limit, Polarity, sized(imp(C, D), P, N)) -->
    disjuncts([not(A), B], Limit, Polarity, [not(C), D], 1, P, 0, N).
size(iff(A, B), Limit, Polarity, sized(iff(C, D), P, N)) -->
    size(A, Limit, 0, Left0),
    size(B, Limit, 0, Right0),
    sides(Left0, Right0, Limit, Polarity, sized(iff(C, D), P, N)).

negation(F, not(F)).

disjuncts([], _, _, [], P, P, N, N) --> [].
disjuncts([F|Fs], Limit, Polarity, [G|Gs], P0, P, N0, N) -->
    size(F, Limit, Polarity, Part),
    { Part = sized(_, Count, _) },
    (   { Polarity >= 0, Count > 1, ( P0 > 1 ; Fs \== [] ; N0 > 0 ), P0 * Count > Limit }
    ->  named(Polarity, Part, sized(G, PartP, PartN))
    ;   { Part = sized(G, PartP, PartN) }
    ),
    { P1 is min(P0 * PartP, 10**15), N1 is N0 + PartN },
    disjuncts(Fs, Limit, Polarity, Gs, P1, P, N1, N).

sides(Left, Right, Limit, Polarity, Sized) -->
    { Left = sized(A, PA, NA),
      Right = sized(B, PB, NB),
      P is min(NA * PB + PA * NB, 10**15),
      N is min(PA * PB + NA * NB, 10**15),
      ( Polarity > 0 -> Count = P ; Polarity < 0 -> Count = N ; Count is max(P, N) )
    },
    (   { Count =< Limit ; max(PA + NA, PB + NB) =< 2 }
    ->  { Sized = sized(iff(A, B), P, N) }
    ;   { PA + NA >= PB + NB }
    ->  named(0, Left, Name), sides(Name, Right, Limit, Polarity, Sized)
    ;   named(0, Right, Name), sides(Left, Name, Limit, Polarity, Sized)
    ).

% A negation stays outside the name, so that the caller finds the shape that it passed.
named(Polarity, sized(not(F), N, P), sized(not(Name), 1, 1)) -->
    !,
    { Opposite is -Polarity },
    named(Opposite, sized(F, P, N), sized(Name, _, _)).
named(Polarity, sized(F, _, _), sized(atom(Atom), 1, 1), Names0-[Definition|Tail], Names-Tail) :-
    on_time,
    free_variables_of(F, Variables),
    fresh_name(def, Name, Names0, Names),
    Atom =.. [Name|Variables],
    direction(Polarity, atom(Atom), F, Body),
    quantified(all, Variables, Body, Definition).

direction(1, Name, F, imp(Name, F)).
direction(-1, Name, F, imp(F, Name)).
direction(0, Name, F, iff(Name, F)).
