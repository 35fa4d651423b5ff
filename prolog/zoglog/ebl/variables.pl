:- module(zoglog_ebl_variables,
          [ mark/2,                     % +State, ?Term
            free_variables/2,           % @Term, -Free
            loose/1,                    % @Term
            known/1,                    % @Term
            snapshot/2,                 % @Term, -Copy
            alike_but_free/2,           % @A, @B
            shares/2,                   % @A, @B
            general_term/2,             % @Term, -General
            mark_result/1               % ?Aggregate
          ]).
:- use_module(library(apply), [exclude/3, maplist/2, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/goals', [aggregate_parts/5]).
:- use_module('../program/internals', [variant/2]).

/** <module> The variables of a rule that is being made

Unifying now what Prolog would unify later is harmless only for ground terms, so each variable is
in one of three states:

  - `ground` when the rule runs. It may be bound here, which moves a test forward.
  - `loose`: a goal of the body may have bound it, or seen that it is unbound. It is never bound
    here, so a goal that has it stays as it is.
  - free, with no attribute: no goal of the body has met it.
*/

attr_unify_hook(ground, Term) :-
    mark(ground, Term).

%!  mark(+State, ?Term) is det.
%!  free_variables(@Term, -Free:list) is det.
%
%   The Free variables of Term are in State from now on.

mark(State, Term) :-
    free_variables(Term, Variables),
    maplist(put_state(State), Variables).

put_state(State, Variable) :-
    put_attr(Variable, zoglog_ebl_variables, State).

free_variables(Term, Free) :-
    term_variables(Term, Variables),
    exclude(attvar, Variables, Free).

%!  loose(@Term) is semidet.
%!  known(@Term) is semidet.
%
%   Term has a loose variable; and it is ground when the rule runs.

loose(Term) :-
    term_attvars(Term, Variables),
    member(Variable, Variables),
    get_attr(Variable, zoglog_ebl_variables, loose),
    !.

known(Term) :-
    free_variables(Term, []),
    \+ loose(Term).

%!  snapshot(@Term, -Copy) is det.
%
%   Copy is Term as it is now, whatever its free variables are bound to later.

snapshot(Term, Copy) :-
    term_attvars(Term, Marked),
    copy_term_nat(Marked-Term, Marked-Copy).

%!  alike_but_free(@A, @B) is semidet.
%
%   A and B differ only in the names of their free variables.

alike_but_free(A, B) :-
    term_attvars(A-B, Marked),
    copy_term_nat(Marked-A, Left),
    copy_term_nat(Marked-B, Right),
    variant(Left, Right).

%!  shares(@A, @B) is semidet.
%
%   A variable is in both.

shares(A, B) :-
    term_variables(A, Left),
    term_variables(B, Right),
    member(Variable, Left),
    member(Other, Right),
    Variable == Other,
    !.

%!  general_term(@Term, -General) is det.
%
%   General is Term with a `ground` variable for each of its largest ground parts.

general_term(Term, General) :-
    (   ground(Term)
    ->  mark(ground, General)
    ;   var(Term)
    ->  General = Term
    ;   Term =.. [Name|Arguments],
        maplist(general_term, Arguments, Generals),
        General =.. [Name|Generals]
    ).

%!  mark_result(?Aggregate) is det.
%
%   Aggregate has run. A count or a sum is a number, but other results may hold anything.

mark_result(Aggregate) :-
    aggregate_parts(Aggregate, Yields, _, Result, _),
    (   ( Yields == summary(count) ; subsumes_term(summary(sum(_)), Yields) )
    ->  mark(ground, Result)
    ;   mark(loose, Result)
    ).
