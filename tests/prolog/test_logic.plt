:- use_module(library(plunit)).
:- use_module('../../prolog/zoglog/logic').
:- use_module('../../prolog/zoglog/logic/check').
:- use_module('../../prolog/zoglog/logic/problem').

:- begin_tests(logic).

test(unifier_binds_nothing, Unifier == [X = g(Z), Y = g(Z)]) :-
    unifier(f(X, Y), f(Y, g(Z)), Unifier),
    assertion(maplist(var, [X, Y, Z])).
test(unifier_has_the_occurs_check, fail) :-
    unifier(f(X, Y), f(Y, g(X)), _).
test(unifier_takes_strings_as_constants, Unifier == [X = "p -> q"]) :-
    unifier(X, "p -> q", Unifier).

test(cnf_of_a_term, Clauses =@= [[\+ man(X), mother(sk1(X), X)]]) :-
    cnf(forall(A, (man(A) -> exists(B, mother(B, A)))), Clauses).
test(cnf_of_text, Clauses == [[p, q], [p, \+ r]]) :-
    cnf("p | q & ~r", Clauses).
test(syntax_error, throws(error(zoglog(input, _), _))) :-
    cnf("p & & q", _).
test(cyclic_formula, throws(error(zoglog(input, _), _))) :-
    Formula = (p, Formula),
    cnf(Formula, _).

test(entails) :-
    entails([(p -> q), p], q).
test(does_not_entail, fail) :-
    entails([(p -> q), q], p).
test(models, all(Model == [[p-false, q-true], [p-true, q-false]])) :-
    model_of(xor(p, q), Model).
test(learning, Met == [induction, ebl, vacuous(rbl, already), vacuous(kbil, already)]) :-
    learning_constraints([(a -> b), (b -> c)], (a -> c), a, c, Met).

test(each_answer, set(Who == [ann, bob])) :-
    prove([(mortal(X) :- human(X)), human(ann), human(bob)], mortal(Who), 'Theorem').
test(counter_model, Status-Size == 'CounterSatisfiable'-2) :-
    prove(p(a), p(b), Status, [model(model(Size, _))]).
test(printed, true(sub_string(Text, 0, _, _, "% SZS status Theorem\na contradiction"))) :-
    with_output_to(string(Text), prove([], (p ; \+ p))).
test(proof_verifies) :-
    prove([f(X) = X, p(a)], p(f(a)), _, [proof(Proof)]),
    verify_refutation(Proof, [f(X) = X, p(a)], p(f(a))).

:- end_tests(logic).

% Derive Goal from the one premise by Rule.
step_follows(Premise, Rule, Goal) :-
    read_problem(Premise, [], Inputs),
    catch(check_derivation([ step(0, inference, Goal, none, [rule=Rule], [1]),
                             step(1, fact, Premise, none, [], [])
                           ], Inputs),
          error(zoglog(verification, _), _),
          fail).

sound(forall(X, exists(Y, r(X, Y))), skolemisation, r(Z, s(Z))).
sound((p ; q, r), definitions, ((p ; d), (d -> q, r))).
sound(\+ exists(X, p(X)), instantiation, \+ p(a)).
sound(forall(X, (p(X) ; q(X), r)), clausal_form, (p(Y) ; q(Y))).
sound((p(X, a) ; p(b, X)), factoring, (p(a, a) ; p(b, a))).

unsound(forall(X, exists(Y, r(X, Y))), skolemisation, r(_, s)).
unsound(forall(X, exists(Y, r(X, Y))), skolemisation, r(Z, Z)).
unsound(forall(X, exists(Y, r(X, Y))), clausal_form, r(_, _)).
unsound(exists(X, (p(X), \+ p(a))), skolemisation, (p(a), \+ p(a))).
unsound(exists(X, exists(Y, X \= Y)), skolemisation, s \= s).
unsound(exists(X, forall(Y, r(X, Y))), skolemisation, r(s, s)).
unsound((p ; q, r), definitions, ((p ; d), (d -> q))).
unsound((p ; q), definitions, ((p ; q), iff(d, \+ d))).
unsound((p ; q), definitions, ((p ; q), iff(p, false))).
unsound(p(a), definitions, (p(a), forall(X, iff(d, p(X))))).
unsound(\+ forall(X, p(X)), instantiation, \+ p(a)).
unsound(\+ exists(X, exists(Y, r(X, Y))), instantiation, \+ q(a)).
unsound(\+ exists(X, forall(Y, r(X, Y))), instantiation, \+ forall(Z, r(Z, Z))).
unsound((p ; q), clausal_form, p).
unsound((p(a) ; p(b)), factoring, p(a)).
unsound((X \= f(X) ; q), equality_resolution, q).
unsound(p(a), factoring, p(_)).
unsound(p, wishful_thinking, p).

:- begin_tests(logic_check).

test(accepts, forall(sound(Premise, Rule, Goal))) :-
    step_follows(Premise, Rule, Goal).
test(rejects, [forall(unsound(Premise, Rule, Goal)), fail]) :-
    step_follows(Premise, Rule, Goal).
test(rejects_a_circle, throws(error(zoglog(verification, _), _))) :-
    check_refutation([step(0, inference, false, none, [rule=factoring], [0])], []).

:- end_tests(logic_check).
