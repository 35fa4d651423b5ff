:- module(zoglog_host_reloading,
          [ consult/1,                  % :Files
            '[|]'/2,                    % :File, +Files
            make/0
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/changes', [refresh/1]).
:- use_module('../program/modules', [program_root/2]).
:- use_module('../program/transactions', [atomically/2]).
:- use_module(loader, [changed_file/2, load_source/5]).
:- use_module(wire, [host_call/4]).

/** <module> consult/1 and make/0 for the top level of a knowledge base

SWI-Prolog's own know nothing of the files that loader.pl has read.
*/

:- redefine_system_predicate(consult(_)).
:- redefine_system_predicate([_|_]).
:- meta_predicate consult(:), '[|]'(:, +).
:- module_transparent make/0.
:- public make/1.

%!  consult(:Files) is det.
%!  '[|]'(:File, +Files) is det.
%
%   Load a file, or a list of them, into the base, in place of what each held before.

consult(Module:Files) :-
    program_root(Module, Root),
    (   is_list(Files)
    ->  forall(member(File, Files), consult(Module:File))
    ;   ( Files == user ; compound(Files), compound_name_arity(Files, _, 1) )
    ->  system:consult(Module:Files)
    ;   absolute_file_name(Files, Path, [file_type(prolog), access(read)]),
        reload(Root, [Path])
    ).

'[|]'(Module:File, Files) :-
    consult(Module:[File|Files]).

%!  make is det.
%
%   Load again each file that has changed, or whose tables or included files have.

make :-
    context_module(Module),
    zoglog_host_reloading:make(Module).

make(Module) :-
    program_root(Module, Root),
    findall(Path, changed_file(Root, Path), Found),
    sort(Found, Paths),
    reload(Root, Paths).

reload(Root, Paths) :-
    atomically(Root,
               forall(member(Path, Paths),
                      ( host_call(Root, read_source, [Path], Text),
                        load_source(Root, Path, Path, 1, Text)
                      ))),
    refresh(Root).
