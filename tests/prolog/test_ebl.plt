:- use_module('../../prolog/zoglog').
:- use_module('../../prolog/zoglog/ebl/commands').
:- use_module(library(plunit)).

:- learnable(ebl_size(+, -)).
:- dynamic ebl_weight/2.

ebl_size(Thing, Size) :- ebl_weight(Thing, Weight), ebl_band(Weight, Size).

ebl_band(Weight, heavy) :- Weight > 10.
ebl_band(Weight, light) :- Weight > 0.

ebl_weight(anvil, 50).
ebl_weight(pen, 1).

ebl_max(X, Y, X) :- X >= Y, !.
ebl_max(_, Y, Y).

ebl_learn :-
    learn([ebl_size(anvil, _), ebl_size(pen, _)], [keep(all), complete(false)]).

ebl_consult(File, Text) :-
    setup_call_cleanup(open(File, write, Out), write(Out, Text), close(Out)),
    consult(File).

:- begin_tests(ebl).

test(a_cut_becomes_a_guard, Rule =@= (ebl_max(A, B, B) :- \+ A >= B)) :-
    generalize(ebl_max(1, 2, _), Rule).

test(learnable_is_once, all(Size == [heavy])) :-
    ebl_size(anvil, Size).

test(rules_answer_and_count, [Sizes-Hits == [light]-[0, 1], cleanup(forget_unused(0))]) :-
    ebl_learn,
    setup_call_cleanup(assertz(user:ebl_weight(cup, 2), Ref),
                       findall(Size, ebl_size(cup, Size), Sizes),
                       erase(Ref)),
    findall(Count, learned_rule(_, Count), Hits).

test(rules_save_and_load, [After =@= Before, cleanup(forget_unused(0))]) :-
    ebl_learn,
    findall(Rule, learned_rule(Rule, _), Before),
    Before = [_, _],
    tmp_file(learned, File),
    save_learned(File),
    forget_unused(0),
    \+ learned_rule(_, _),
    load_learned(File),
    findall(Rule, learned_rule(Rule, _), After).

test(consulting_again_retires_rules, Answers == [new]) :-
    tmp_file(theory, File),
    Declared = ":- learnable(ebl_tag(+, -)).\nebl_tag(X, Y) :- ebl_name(X, Y).\n",
    string_concat(Declared, "ebl_name(_, old).\n", Old),
    string_concat(Declared, "ebl_name(_, new).\nebl_name(_, old).\n", New),
    ebl_consult(File, Old),
    Goal =.. [ebl_tag, a, Tag],
    learn([user:Goal], [keep(all)]),
    once(learned_rule((ebl_tag(_, old) :- true), _)),
    ebl_consult(File, New),
    findall(Tag, user:Goal, Answers),
    \+ learned_rule(_, _).

:- end_tests(ebl).
