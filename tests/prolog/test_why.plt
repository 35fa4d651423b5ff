:- module(test_why, []).
:- use_module('../../prolog/zoglog').
:- use_module(library(plunit)).

% zoglog takes any module whose class is `user` for part of the program.
:- dynamic edge/2.
:- table path/2.

edge(a, b).
edge(b, c).
edge(c, a).

path(X, Y) :- path(X, Z), edge(Z, Y).
path(X, Y) :- edge(X, Y).

:- template(edge(X, Y), "~w leads to ~w", [X, Y]).

kinds(Proof, Kinds) :-
    findall(Kind, member(step(_, Kind, _, _, _, _), Proof), Found),
    msort(Found, Kinds).

:- begin_tests(why).

test(binds_the_goal, Y == b) :-
    why(test_why:edge(a, Y), _).

test(least_height, Kinds == [fact, fact, rule, rule]) :-
    why(test_why:path(a, c), Proof),
    verify(test_why:Proof),
    kinds(Proof, Kinds).

test(prints_sentences_with_sources, Text == "a leads to b  [test_why.plt:9]\n") :-
    with_output_to(string(Text), why(test_why:edge(a, b))).

test(fails_with_the_goal, fail) :-
    with_output_to(string(_), why(test_why:path(a, z))).

test(no_stale_table, [cleanup(retract(test_why:edge(c, z))), Kind == rule]) :-
    why(test_why:path(a, z), [step(_, failed, _, _, _, _)|_]),
    assertz(test_why:edge(c, z)),
    why(test_why:path(a, z), [step(_, Kind, _, _, _, _)|_]).

test(rejects_another_goal, error(zoglog(verification, _))) :-
    why(test_why:edge(a, b), [step(Id, Kind, _, Source, Data, Premises)]),
    verify(test_why:[step(Id, Kind, edge(a, c), Source, Data, Premises)]).

:- end_tests(why).
