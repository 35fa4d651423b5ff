:- module(zoglog_logic_cnf,
          [ clausal_form/6,             % +Limit, +Formula, -Steps, -Clauses, +Names0, -Names
            formulas_clausal_form/4,    % +Formulas, +Definitional, -Steps, -Clauses
            tidy_clause/2               % +Literals, -Clause
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(lists), [list_to_set/2, member/2]).
:- use_module(library(ordsets), [ord_disjoint/2]).
:- use_module(formula).
:- use_module(limits, [on_time/0, refuse/2]).
:- use_module(naming, [clause_count/2, definitions/5]).

/** <module> Clausal form, as the textbook's passes

Each pass takes a formula to a formula. The prover, the SAT solver and `zoglog cnf` all use them.
*/

%!  formulas_clausal_form(+Formulas, +Definitional, -Steps, -Clauses) is det.
%
%   The clausal form of the conjunction of the closed Formulas. Definitional is `true`, `false`,
%   or `auto`, which names subformulas only where distribution would explode.

formulas_clausal_form(Formulas, Definitional, [input-Formula|Steps], Clauses) :-
    junction(and, Formulas, Formula),
    naming_limit(Definitional, Formula, Limit),
    taken_names(Formulas, Names),
    clausal_form(Limit, Formula, Steps, Clauses, Names, _).

naming_limit(true, _, 1).
naming_limit(false, Formula, inf) :-
    clause_count(Formula, Count),
    ( Count =< 100 000 -> true ; refuse(limit, clauses(100 000)) ).
naming_limit(auto, Formula, Limit) :-
    ( Formula = and(Parts) -> true ; Parts = [Formula] ),
    (   member(Part, Parts), clause_count(Part, Count), Count > 256
    ->  Limit = 4
    ;   Limit = inf
    ).

%!  clausal_form(+Limit, +Formula, -Steps, -Clauses, +Names0, -Names) is det.
%
%   Clauses are satisfiable exactly if the closed Formula is. Steps has Pass-Result for each
%   pass before distribution. Limit is as in naming.pl, and Names supplies the new symbols.

clausal_form(Limit, Formula, Steps, Clauses, Names0, Names) :-
    on_time,
    definitions(Limit, Formula, Defined, Names0, Names1),
    without_implications(1, Defined, Plain),
    negations_inside(Plain, Normal),
    standardised(Normal, Apart, Names1),
    skolemised([], Apart, Universal, Names1, Names),
    without_universals(Universal, Matrix),
    findall(Clause, ( distributed(Matrix, Literals, []), tidy_clause(Literals, Clause) ), All),
    list_to_set(All, Clauses),
    Passes = [ implications-Plain, negations-Normal, standardise-Apart,
               skolemise-Universal, universals-Matrix ],
    ( Defined == Formula -> Steps = Passes ; Steps = [definitions-Defined|Passes] ).

% An equivalence under a negation is written so that negating it gives clauses at once.
without_implications(Polarity, Formula, Plain) :- plain(Formula, Polarity, Plain).

plain(imp(A, B), Polarity, Plain) :-
    !,
    plain(or([not(A), B]), Polarity, Plain).
plain(iff(A, B), Polarity, Plain) :-
    !,
    (   Polarity > 0
    ->  plain(and([imp(A, B), imp(B, A)]), Polarity, Plain)
    ;   plain(or([and([A, B]), and([not(A), not(B)])]), Polarity, Plain)
    ).
plain(not(F), Polarity, not(G)) :-
    !,
    Opposite is -Polarity,
    plain(F, Opposite, G).
plain(Formula, Polarity, Plain) :-
    formula_parts(Formula, Parts, Plain, NewParts),
    maplist(without_implications(Polarity), Parts, NewParts).

negations_inside(atom(A), atom(A)).
negations_inside(not(F), G) :- negated(F, G).
negations_inside(and(Fs), G) :- maplist(negations_inside, Fs, Gs), junction(and, Gs, G).
negations_inside(or(Fs), G) :- maplist(negations_inside, Fs, Gs), junction(or, Gs, G).
negations_inside(all(X, F), all(X, G)) :- negations_inside(F, G).
negations_inside(some(X, F), some(X, G)) :- negations_inside(F, G).

negated(atom(A), not(atom(A))).
negated(not(F), G) :- negations_inside(F, G).
negated(and(Fs), G) :- maplist(negated, Fs, Gs), junction(or, Gs, G).
negated(or(Fs), G) :- maplist(negated, Fs, Gs), junction(and, Gs, G).
negated(all(X, F), some(X, G)) :- negated(F, G).
negated(some(X, F), all(X, G)) :- negated(F, G).

% The first quantifier keeps its variable's name, and later ones get x1, x2 and so on.
standardised(Formula, Apart, Names) :-
    empty_assoc(Used),
    apart([], Formula, Apart, Used-Names, _).

apart(Renaming, atom(A), atom(B)) --> !, { substituted(Renaming, A, B) }.
apart(Renaming, Formula, Apart) -->
    { Formula =.. [Quantifier, '$VAR'(Old), Body] },
    !,
    unused(Old, New),
    apart([Old-'$VAR'(New)|Renaming], Body, Scope),
    { Apart =.. [Quantifier, '$VAR'(New), Scope] }.
apart(Renaming, Formula, Apart) -->
    { formula_parts(Formula, Parts, Apart, NewParts) },
    foldl(apart(Renaming), Parts, NewParts).

unused(Old, New, Used0-Names0, Used-Names) :-
    (   get_assoc(Old, Used0, _)
    ->  fresh_name(Old, Next, Names0, Names1),
        (   get_assoc(Next, Used0, _)
        ->  unused(Old, New, Used0-Names1, Used-Names)
        ;   unused(Next, New, Used0-Names1, Used-Names)
        )
    ;   New = Old,
        Names = Names0,
        put_assoc(Old, Used0, true, Used)
    ).

substituted([], Term, Term) :- !.
substituted(Substitution, Term0, Term) :- map_variables(value(Substitution), Term0, Term).

value(Substitution, Name, Value) :-
    ( memberchk(Name-Found, Substitution) -> Value = Found ; Value = '$VAR'(Name) ).

% A witness depends only on the universal variables that occur in its formula.
skolemised(Witnesses, atom(A), atom(B)) --> !, { substituted(Witnesses, A, B) }.
skolemised(Witnesses, some('$VAR'(X), Body), Universal) -->
    !,
    { on_time,
      free_variables_of(some('$VAR'(X), Body), Free),
      substituted(Witnesses, Free, Values),
      variables_of(Values, Arguments)
    },
    fresh_name(sk, Name),
    { Witness =.. [Name|Arguments] },
    skolemised([X-Witness|Witnesses], Body, Universal).
skolemised(Witnesses, Formula, Universal) -->
    { formula_parts(Formula, Parts, Universal, NewParts) },
    foldl(skolemised(Witnesses), Parts, NewParts).

without_universals(atom(A), atom(A)).
without_universals(not(F), not(F)).
without_universals(all(_, F), G) :- without_universals(F, G).
without_universals(and(Fs), G) :- maplist(without_universals, Fs, Gs), junction(and, Gs, G).
without_universals(or(Fs), G) :- maplist(without_universals, Fs, Gs), junction(or, Gs, G).

% Each solution is one clause.
distributed(atom(A)) --> [pos(A)].
distributed(not(atom(A))) --> [neg(A)].
distributed(and(Fs)) --> { member(F, Fs) }, distributed(F).
distributed(or(Fs)) --> foldl(distributed, Fs).

%!  tidy_clause(+Literals, -Clause) is semidet.
%
%   Clause is Literals without repeats. Fails if it has both a literal and its complement.

tidy_clause(Literals, Clause) :-
    sort(Literals, Sorted),
    maplist(complement, Sorted, Complements),
    sort(Complements, Opposites),
    ord_disjoint(Sorted, Opposites),
    length(Sorted, Length),
    ( length(Literals, Length) -> Clause = Literals ; list_to_set(Literals, Clause) ).
