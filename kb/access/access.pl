% A layered access policy. Roles inherit grants, actions imply lesser actions, and kinds of
% document form a hierarchy. A prohibition at any level outweighs every grant.
%
%   ?- allowed(ann, read, q3_payroll).

:- learnable(allowed(+, +, +)).
:- unfoldable([inherits/2, implies/2, within/2, grant/3, prohibition/3]).

allowed(User, Action, Document) :-
    role(User, Role),
    document(Document, Kind),
    granted(Role, Action, Kind),
    \+ prohibited(Role, Action, Kind).

granted(Role, Action, Kind) :-
    acts_as(Role, Holder),
    grant(Holder, Right, Scope),
    covers(Right, Action),
    belongs(Kind, Scope).

prohibited(Role, Action, Kind) :-
    acts_as(Role, Holder),
    prohibition(Holder, Least, Scope),
    covers(Action, Least),
    belongs(Kind, Scope).

acts_as(Role, Role).
acts_as(Role, Senior) :- inherits(Role, Parent), acts_as(Parent, Senior).

covers(Action, Action).
covers(Action, Lesser) :- implies(Action, Next), covers(Next, Lesser).

belongs(Kind, Kind).
belongs(Kind, Scope) :- within(Kind, Parent), belongs(Parent, Scope).

inherits(employee, guest).     inherits(contractor, guest).  inherits(engineer, employee).
inherits(accountant, employee). inherits(auditor, accountant). inherits(lead, engineer).
inherits(controller, accountant). inherits(director, lead).  inherits(director, controller).

implies(delete, write).  implies(write, comment).  implies(comment, read).

within(handbook, public).    within(source, technical).  within(design, technical).
within(invoice, financial).  within(payroll, financial). within(memo, internal).
within(technical, internal). within(financial, internal).

grant(guest, read, public).
grant(contractor, write, source).
grant(employee, comment, public).
grant(employee, comment, internal).
grant(engineer, write, technical).
grant(lead, delete, technical).
grant(accountant, write, financial).
grant(controller, delete, financial).
grant(director, delete, public).
grant(director, delete, memo).

prohibition(auditor, write, financial).
prohibition(employee, delete, payroll).
prohibition(engineer, comment, payroll).

role(ann, accountant).
role(bob, engineer).
role(cy, contractor).
role(dee, director).

document(q3_payroll, payroll).
document(parser, source).
document(welcome, handbook).
