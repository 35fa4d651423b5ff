:- module(zoglog_host_solving,
          [ solution/2,                 % +Root, +Goal
            first_solution/3            % +Root, +Goal, +Call
          ]).
:- use_module('../program/undefined', [definite/2, first_definite/2, rules_delay/1]).
:- autoload('../explain/why', [certain/1]).

/** <module> The true solutions of a goal from Python

A goal runs as it is, unless its program has tables and names tnot/1. Then `\+` might hide an
undefined answer, and explain/doubts.pl takes a closer look.
*/

:- thread_local may_delay/1.            % Root

%!  solution(+Root, +Goal) is nondet.
%!  first_solution(+Root, +Goal, +Call) is semidet.
%
%   Goal is true. Call is Root:Goal, or a quicker way to its first solution.
%
%   @error zoglog(undefined, _) in the place of failing, if Goal has an undefined solution.

solution(Root, Goal) :-
    (   may_delay(Root)
    ->  certain(Root:Goal)
    ;   definite(Root:Goal, Root:Goal)
    ).

first_solution(Root, Goal, Call) :-
    (   may_delay(Root)
    ->  once(certain(Root:Goal))
    ;   first_definite(Call, Root:Goal)
    ).

:- multifile zoglog_program_hooks:changed/1.

zoglog_program_hooks:changed(Root) :-
    retractall(may_delay(Root)),
    rules_delay(Root),
    assertz(may_delay(Root)).
