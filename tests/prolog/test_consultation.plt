:- module(test_consultation, []).
:- use_module(library(plunit)).
:- use_module('../../prolog/zoglog', [verify/1]).
:- use_module('../../prolog/zoglog/consultation/running', [consultation/4]).
:- use_module('../../prolog/zoglog/consultation/interview', [interview/1]).

:- askable(fever/1).
:- askable(age/2, number(0, 120)).

fever(al).

at_risk(P) :- fever(P), old(P).
old(P) :- age(P, Years), Years >= 65.

typed(Input, Goal, Output) :-
    stream_property(Before, alias(user_input)),
    setup_call_cleanup(( open_string(Input, In), set_stream(In, alias(user_input)) ),
                       with_output_to(string(Output), Goal),
                       ( set_stream(Before, alias(user_input)), close(In) )).

says(Output, Words) :-
    once(sub_string(Output, _, _, _, Words)).

:- begin_tests(consultation).

test(a_dialogue_ends_with_the_proof) :-
    typed("yes\nwhy\n200\n70\n", interview(at_risk(bo)), Output),
    says(Output, "I am trying to show: old(bo)  [test_consultation.plt:13]"),
    says(Output, "Please answer a number from 0 to 120"),
    says(Output, "age(bo, 70) (answered)").

test(a_stated_fact_is_not_asked, Years == 70) :-
    typed("70\n", interview((at_risk(al), age(al, Years))), _).

test(undo_asks_again, fail) :-
    typed("yes\nundo\nno\n", interview(at_risk(bo)), _).

test(how_uses_the_answers_so_far) :-
    typed("70\nhow old(bo)\ny\n", interview(test_consultation:(old(bo), fever(bo))), Output),
    says(Output, "> old(bo)  [test_consultation.plt:13]").

test(quitting_is_not_false, error(zoglog(input, unfinished))) :-
    typed("", interview(at_risk(bo)), _).

test(answers_end_with_their_consultation) :-
    consultation(test_consultation:at_risk(bo), [fever(bo)-yes, age(bo, _)-70], [_, _, _]>>fail,
                 finished(Proof)),
    verify(test_consultation:Proof),
    \+ fever(bo),
    current_prolog_flag(last_call_optimisation, true).

:- end_tests(consultation).
