:- module(zoglog_host_run_tests,
          [ run_tests/0,
            run_tests/1                 % +Chosen
          ]).
:- use_module('../program/library', [library_module/2]).

/** <module> run_tests, for a knowledge base

That of library(plunit) would find none of the base's tests, and so would succeed.
*/

:- module_transparent run_tests/0, run_tests/1.

%!  run_tests is semidet.
%!  run_tests(+Chosen) is semidet.
%
%   No test fails. Chosen is a Unit, a Unit:Test or a list of those.

run_tests :-
    context_module(Module),
    passing(Module, all).

run_tests(Chosen) :-
    context_module(Module),
    passing(Module, Chosen).

% The runner needs the loader, which needs the prelude, which has this module.
passing(Module, Chosen) :-
    library_module('host/unit_tests', Runner),
    Runner:tests_pass(Module, Chosen).
