:- module(zoglog_toplevel,
          [ toplevel/2                  % +Root, -Nothing
          ]).
:- use_module('../program', [refresh/1]).

/** <module> SWI-Prolog's own top level, in a knowledge base
*/

:- dynamic user:expand_query/4.
:- multifile user:expand_query/4.

%!  toplevel(+Root, -Nothing) is det.
%
%   Read and answer queries in Root, with library(zoglog) loaded, until `halt.` or the end of input.

toplevel(Root, @(none)) :-
    module_property(zoglog_program, file(Sibling)),
    absolute_file_name('../zoglog', Front, [relative_to(Sibling), extensions([pl]), access(read)]),
    use_module(zoglog_prelude:Front),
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
