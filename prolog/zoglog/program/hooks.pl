:- module(zoglog_program_hooks, []).

/** <module> What the layers above may add to the reading of a program
*/

%!  primitive(+Head) is semidet.
%
%   Head, a Module:Goal, is defined by a declaration or by Python and not by clauses that are worth
%   reading.

%!  pure(+Goal) is semidet.
%
%   Goal, a Module:Goal that is a primitive or a library predicate, may be run again.

%!  stands_for(+Running, -Ref) is semidet.
%
%   The generated clause Running does the work of the user's clause Ref.

%!  permit(+Goal) is nondet.
%
%   Goal, a Module:Goal that was given as data, is about to run. Any clause may raise an error.

%!  changed(+Root) is nondet.
%
%   Clauses of the program may have changed. Every clause runs, in any number of threads, and must
%   itself change nothing if nothing that it depends on has changed.

%!  alone(+Root, +Changed, +Kind) is nondet.
%
%   A transaction is about to commit its changes to the predicates in the list Changed, or to change
%   what it cannot hide, and then Changed is `all`. No other goal may run in Root until it has ended.
%   Kind is `addition` if other transactions can go on after it, and otherwise `removal`.

%!  forgetting(+Root) is nondet.
%
%   The program is about to be freed. Every clause runs, and drops what it keeps for Root.

:- multifile primitive/1, pure/1, stands_for/2, permit/1, changed/1, alone/3, forgetting/1.
