:- module(zoglog_host_api_toplevel,
          [ toplevel/2                  % +Root, -Nothing
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../../program/changes', [refresh/1]).
:- use_module('../../program/library', [library_module/2]).

/** <module> SWI-Prolog's own top level, in a knowledge base
*/

:- dynamic user:expand_query/4.
:- multifile user:expand_query/4.

%!  toplevel(+Root, -Nothing) is det.
%
%   Read and answer queries in Root, with library(zoglog) loaded, until `halt.` or the end of input.

toplevel(Root, @(none)) :-
    library_module('../zoglog', Library),
    module_property(Library, file(Front)),
    use_module(zoglog_host_prelude:Front),
    library_module('host/reloading', Reloading),
    module_property(Reloading, file(File)),
    forall(member(Head, [consult(_), [_|_]]), redefine_system_predicate(zoglog_host_prelude:Head)),
    use_module(zoglog_host_prelude:File),
    refresh(Root),
    on_signal(int, _, debug),
    (   stream_property(user_input, tty(true)),
        exists_source(library(editline))
    ->  set_prolog_flag(tty_control, true),
        use_module(library(editline), [el_wrap/0]),
        call(editline:el_wrap)
    ;   true
    ),
    set_prolog_flag(toplevel_prompt, '~d~l~! ?- '),
    set_prolog_flag(verbose, normal),
    module(Root),
    setup_call_cleanup(asserta(user:expand_query(halt, end_of_file, Names, Names), Ref),
                       prolog,
                       erase(Ref)).
