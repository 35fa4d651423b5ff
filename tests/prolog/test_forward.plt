:- module(test_forward, []).
:- use_module(library(plunit)).
:- use_module('../../prolog/zoglog/forward/commands').
:- use_module('../../prolog/zoglog/forward/checking', [verify_proof/4]).
:- use_module('../../prolog/zoglog/program/internals', [trie_put/3]).

% A program of its own for each test, so that no closure is left from another.
program(Clauses, Module) :-
    gensym(forward_program_, Module),
    zoglog_program_modules:add_program_module(Module, user, Module),
    forall(member(Clause, Clauses), assertz(Module:Clause)).

graph(Module) :-
    program([ edge(a, b), edge(b, c), edge(c, a), edge(d, a),
              ( path(X, Y) :- edge(X, Y) ),
              ( path(X, Y) :- path(X, Z), edge(Z, Y) ),
              ( source(X) :- edge(X, _), \+ path(_, X) )
            ],
            Module).

inferences(Goal, Count) :-
    statistics(inferences, Before),
    once(Goal),
    statistics(inferences, After),
    Count is After - Before.

join_work(Head, Body, Count) :-
    findall(Fact,
            ( member(Name, [s1, s2, s3]), between(1, 2000, I), J is I + 1, Fact =.. [Name, I, J] ),
            Facts),
    program([(Head :- Body)|Facts], Module),
    inferences(derive(Module:p), Count).

:- begin_tests(forward).

test(facts_come_in_standard_order, all(Y == [a, b, c])) :-
    graph(Module),
    derive(Module:path/2),
    derived(Module:path(d, Y)).

test(a_goal_enumerates_its_facts, all(X == [d])) :-
    graph(Module),
    derive(Module:source(X)).

test(assert_and_retract_are_followed, Sources == [[d], [e], [d]]) :-
    graph(Module),
    findall(Found,
            ( member(Change, [true, assertz(edge(e, d)), retract(edge(e, d))]),
              once(Module:Change),
              findall(X, derive(Module:source(X)), Found)
            ),
            Sources).

test(proofs_verify_after_an_update) :-
    graph(Module),
    derive(Module:[]),
    assertz(Module:edge(e, d)),
    derive(Module:[]),
    why_derived(Module:source(e), Proof),
    verify_proof(Module, Proof, [], _).

test(firings_are_in_order_of_height, Heights == [2, 3, 4]) :-
    graph(Module),
    derive(Module:path),
    derivations(Module:Firings),
    findall(Height, member(firing(Height, path(d, _), _, _), Firings), Heights).

test(an_effect_is_refused, error(zoglog(input, not_forward([fault(_, _, effect(print/1))])))) :-
    program([n(1), ( p(X) :- n(X), print(X) )], Module),
    derive(Module:p).

test(a_built_in_before_a_join_is_not_quadratic, true(Work < 400_000)) :-
    join_work(p(A, D), (s1(A, B), succ(B, C), s2(C, D)), Work).

test(a_goal_derives_only_what_it_needs, true(Goal * 3 < Whole)) :-
    findall(edge(I, J), ( between(1, 4000, I), J is I // 2 ), Edges),
    program([( path(X, Y) :- edge(X, Y) ), ( path(X, Y) :- edge(X, Z), path(Z, Y) )|Edges], Module),
    inferences(derive(Module:path), Whole),
    derive(Module:path(8, 1)),
    inferences(derive(Module:path(4000, _)), Goal).

test(no_end, error(zoglog(limit, endless(n/1, max_rounds(50))))) :-
    program([n(0), ( n(Y) :- n(X), Y is X + 1 )], Module),
    derive(Module:n, [max_rounds(50)]).

test(the_order_of_goals_does_not_change_the_work, true(Bad < 1.2 * Good)) :-
    join_work(p(A, D), (s1(A, B), s2(B, C), s3(C, D)), _),
    join_work(p(A, D), (s1(A, B), s2(B, C), s3(C, D)), Good),
    join_work(p(A, D), (s1(A, B), s3(C, D), s2(B, C)), Bad).

test(an_update_does_little_of_the_work, true(Update * 50 < Scratch)) :-
    findall(edge(I, J), ( between(1, 20_000, I), J is I // 2 ), Edges),
    program([( path(X, Y) :- edge(X, Y) ), ( path(X, Y) :- edge(X, Z), path(Z, Y) )|Edges], Module),
    inferences(derive(Module:path), Scratch),
    retract(Module:edge(20_000, _)),
    inferences(derive(Module:path), Update),
    \+ derived(Module:path(20_000, _)).

test(a_replaced_value_keeps_its_atoms) :-
    trie_new(Trie),
    forall(( between(1, 3000, Key), member(Prefix, [old, new]), atom_concat(Prefix, Key, Atom) ),
           trie_put(Trie, Key, f(Atom))),
    garbage_collect_atoms,
    forall(between(1, 9000, Number), atom_concat(other, Number, _)),
    forall(trie_gen(Trie, Key, f(Kept)), atom_concat(new, Key, Kept)).

:- end_tests(forward).
