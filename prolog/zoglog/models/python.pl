:- module(zoglog_models_python,
          [ python_call/4               % +Root, +Name, +Arguments, -Result
          ]).

/** <module> Calling Python, by whatever way the host has to reach it
*/

%!  python_call(+Root, +Name:atom, +Arguments:list, -Result) is det.
%
%   Result is what the Python function that the program Root exposes as Name returns.
%
%   @error zoglog(input, no_python)

python_call(Root, Name, Arguments, Result) :-
    (   ( connection(Call) ; connect, connection(Call) )
    ->  call(Call, Root, Name, Arguments, Result)
    ;   throw(error(zoglog(input, no_python), _))
    ).

%!  connection(-Call) is semidet.
%!  connect is semidet.
%
%   Hooks: the closure Call does the work of python_call/4, and `connect` tries to make one.

:- multifile connection/1, connect/0, prolog:error_message//1.

prolog:error_message(zoglog(_, no_python)) -->
    [ 'Models need Python. Use `zoglog repl`, or an SWI-Prolog that has library(janus).' ].
