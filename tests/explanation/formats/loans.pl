:- template(score(P, S), "~w scores ~D", [P, S]).
:- dynamic banned/1, resident/1.
score(ann, 780.5).
score(bob, 720).
approved(P) :- score(P, S), S * 1.1 >= 850, \+ banned(P).
approved(P) :- score(P, 0).
approved(P) :- resident(P), score(_, S), S > 0.
perfect :- score(_, S), S > 900.
rate(P, low) :- score(P, _), !, banned(P).
rate(_, high).
filled(X, Ps) :- ( nonvar(X) -> true ; X = 1 ), findall(P, approved(P), Ps).
