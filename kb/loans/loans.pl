% Made-up loan applications, and what an officer decided. Nobody wrote the policy down.
%
%     zoglog induce loans.pl --goal "approved(Id)" --each decisions.csv --label approved

:- facts(application, 'applications.csv').
:- facts(debt, 'debts.csv').

affordable(A) :- application{id: A, income: Income, amount: Amount}, Amount =< 5 * Income.

:- template(approved(A), "the loan to ~w is approved", [A]).
:- template(affordable(A), "~w can afford the loan", [A]).
