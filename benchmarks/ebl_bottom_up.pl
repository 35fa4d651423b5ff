% The rewrites of kb/arithmetic in one pass from the leaves up, as one would write them for speed.

:- learnable(simplify(+, -)).

simplify(A+B, Simple) :- !, simplify(A, X), simplify(B, Y), sum(X, Y, Simple).
simplify(A-B, Simple) :- !, simplify(A, X), simplify(B, Y), difference(X, Y, Simple).
simplify(A*B, Simple) :- !, simplify(A, X), simplify(B, Y), product(X, Y, Simple).
simplify(Leaf, Leaf).

sum(0, U, U) :- !.
sum(U, 0, U) :- !.
sum(A, B, Sum) :- number(A), number(B), !, Sum is A + B.
sum(A, B, A+B).

difference(U, 0, U) :- !.
difference(A, B, Difference) :- number(A), number(B), !, Difference is A - B.
difference(A, B, A-B).

product(1, U, U) :- !.
product(U, 1, U) :- !.
product(0, _, 0) :- !.
product(_, 0, 0) :- !.
product(A, B, Product) :- number(A), number(B), !, Product is A * B.
product(A, B, A*B).
