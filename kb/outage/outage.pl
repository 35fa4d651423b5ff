% Which sites lose their connection tonight? Cables fail by themselves, and in a storm.

:- facts(cable, 'cables.csv').

0.1::weather(stormy) ; 0.9::weather(calm).

Risk::cut(A, B) :- cable{from: A, to: B, risk: Risk}.
0.4::cut(A, B) :- cable{from: A, to: B, laid: overhead}, weather(stormy).

works(A, B) :- cable{from: A, to: B}, \+ cut(A, B).
works(A, B) :- cable{from: B, to: A}, \+ cut(B, A).

online(exchange).
online(Site) :- works(Site, Next), online(Next).

offline(Site) :- site(Site), \+ online(Site).

site(Site) :- member(Site, [clinic, farm, mill, school]).

% An ordinary rule, which decides by a probability.
send_engineer(Site, Reports) :- site(Site), prob(offline(Site), Reports, P), P > 0.25.

query(offline(_)).

:- template(cut(A, B), "the cable from ~w to ~w is cut", [A, B]).
:- template(offline(Site), "the ~w is offline", [Site]).
:- template(weather(Weather), "the weather is ~w", [Weather]).
