% Simplifying arithmetic by rewriting, until no rule applies anywhere in the expression.
%
%   ?- simplify(1*(0+x), R).
%   R = x.

:- learnable(simplify(+, -)).
:- operational([arithmetic_unknown/1]).

simplify(Expression, Expression) :- primitive(Expression), !.
simplify(Expression, Simple) :- step(Expression, Next), !, simplify(Next, Simple).
simplify(Expression, Expression).

primitive(X) :- arithmetic_unknown(X).
primitive(X) :- number(X).

arithmetic_unknown(X) :- atom(X).

% The outermost rewrite comes first, then the leftmost.
step(Expression, Next) :- rewrite(Expression, Next).
step(A+B, C+B) :- step(A, C).
step(A+B, A+C) :- step(B, C).
step(A-B, C-B) :- step(A, C).
step(A-B, A-C) :- step(B, C).
step(A*B, C*B) :- step(A, C).
step(A*B, A*C) :- step(B, C).

rewrite(1*U, U).
rewrite(0+U, U).
rewrite(U*1, U).
rewrite(U+0, U).
rewrite(U-0, U).
rewrite(0*_, 0).
rewrite(_*0, 0).
rewrite(A+B, Sum) :- number(A), number(B), Sum is A + B.
rewrite(A-B, Difference) :- number(A), number(B), Difference is A - B.
rewrite(A*B, Product) :- number(A), number(B), Product is A * B.
