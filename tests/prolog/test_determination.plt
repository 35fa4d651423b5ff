:- module(test_determination, []).
:- use_module(library(plunit)).
:- use_module('../../prolog/zoglog', [verify/1, why/2]).

:- determines(nationality/2, language/2).

nationality(fernando, brazil).
nationality(maria, brazil).
nationality(anne, belgium).
nationality(piet, belgium).
nationality(luc, belgium).

language(fernando, portuguese).
language(anne, french).
language(piet, dutch).

:- begin_tests(determination).

test(one_example_is_enough, all(Language == [portuguese])) :-
    language(maria, Language).

test(a_stated_value_is_given_once, all(Language == [portuguese])) :-
    language(fernando, Language).

test(the_proof_cites_both, Lines == [5, 13]) :-
    why(test_determination:language(maria, _), Proof),
    verify(test_determination:Proof),
    memberchk(step(_, inference, _, _, _, Ids), Proof),
    findall(Line, ( member(Id, Ids), memberchk(step(Id, _, _, _:Line, _, _), Proof) ), Lines).

test(a_contradiction_is_an_error, error(zoglog(input, contradiction(_, _, _)))) :-
    language(luc, _).

:- end_tests(determination).
