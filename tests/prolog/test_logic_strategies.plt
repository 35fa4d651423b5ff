:- use_module(library(plunit)).
:- use_module('../../prolog/zoglog/logic/prover').
:- use_module('../../prolog/zoglog/logic/problem').

% A refutation and a finite model are both checked, but saturation is not. So no strategy may
% saturate on clauses that another refutes.

random_term(Depth, Variables, Term) :-
    (   Depth > 0, maybe(0.55)
    ->  random_member(Name/Arity, [f/1, f/1, g/1, h/2]),
        length(Args, Arity),
        Lower is Depth - 1,
        maplist(random_term(Lower, Variables), Args),
        Term =.. [Name|Args]
    ;   random_member(Term, [a, b, c|Variables])
    ).

random_literal(Variables, Literal) :-
    random_term(2, Variables, S),
    random_term(1, Variables, T),
    random_member(Literal, [S = T, S = T, S \= T, p(S), \+ p(S), r(S, T), \+ r(S, T)]).

random_clause(Clause) :-
    random_member(Variables, [[], [X], [X, X, Y], [X, X, Y, Y]]),
    random_member(Length, [1, 1, 2, 2, 3]),
    length(Literals, Length),
    maplist(random_literal(Variables), Literals),
    Clause =.. [or, false|Literals].

findings(Clauses, Findings) :-
    read_problem(Clauses, [], Inputs),
    assumptions(Inputs, Assumptions),
    findall(Finding,
            ( zoglog_logic_prover:attempt(_, Attempt),
              zoglog_logic_prover:tried(Attempt, 30000, problem(Assumptions, [], 1), Result),
              compound(Result),
              functor(Result, Finding, _)
            ),
            All),
    sort(All, Findings).

seed_findings(Seed, Findings) :-
    set_random(seed(Seed)),
    random_between(6, 14, Count),
    length(Clauses, Count),
    maplist(random_clause, Clauses),
    findings(Clauses, Findings).

:- begin_tests(logic_strategies).

test(strategies_agree, Kinds == [[refuted], [satisfiable]]) :-
    findall(Found, ( between(1, 80, Seed), seed_findings(Seed, Found), Found \== [] ), All),
    sort(All, Kinds).

test(a_rule_that_is_rewritten_is_not_lost, Findings == [refuted]) :-
    findings([f(g(X)) = X, g(h(Y, Y)) = h(Y, Y), f(h(a, a)) \= h(a, a)], Findings).

test(unification_has_the_occurs_check, Findings == [satisfiable]) :-
    findings([r(X, f(X)), \+ r(Y, Y)], Findings).

:- end_tests(logic_strategies).
