% Symbolic differentiation with the chain rule. Sums and products are tidied as they are built.
%
%   ?- derivative(sin(x)^2, x, D).
%   D = 2*sin(x)*cos(x).

:- learnable(derivative(+, +, -)).

derivative(U, X, D) :- atomic(U), !, ( U == X -> D = 1 ; D = 0 ).
derivative(U+V, X, D) :- !, derivative(U, X, DU), derivative(V, X, DV), sum(DU, DV, D).
derivative(U-V, X, D) :- !, derivative(U, X, DU), derivative(V, X, DV), difference(DU, DV, D).
derivative(U*V, X, D) :- !,
    derivative(U, X, DU), derivative(V, X, DV),
    product(DU, V, Left), product(U, DV, Right), sum(Left, Right, D).
derivative(U/V, X, Top/V^2) :- !,
    derivative(U, X, DU), derivative(V, X, DV),
    product(DU, V, Left), product(U, DV, Right), difference(Left, Right, Top).
derivative(F, X, D) :-                  % the chain rule
    outer(F, U, Slope), derivative(U, X, DU), product(Slope, DU, D).

% outer(F, U, Slope): F is a function of U, and Slope is its derivative with respect to U.
outer(U^2, U, 2*U).
outer(U^N, U, N*U^M) :- number(N), N \== 2, M is N - 1.
outer(-U, U, -1).
outer(sin(U), U, cos(U)).
outer(cos(U), U, -sin(U)).
outer(exp(U), U, exp(U)).
outer(log(U), U, 1/U).
outer(sqrt(U), U, 1/(2*sqrt(U))).

sum(0, B, Sum) :- !, Sum = B.
sum(A, 0, Sum) :- !, Sum = A.
sum(A, B, A+B).

difference(A, 0, Difference) :- !, Difference = A.
difference(0, B, Difference) :- !, Difference = -B.
difference(A, B, A-B).

product(0, _, Product) :- !, Product = 0.
product(_, 0, Product) :- !, Product = 0.
product(1, B, Product) :- !, Product = B.
product(A, 1, Product) :- !, Product = A.
product(A, B, A*B).
