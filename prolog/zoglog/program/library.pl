:- module(zoglog_program_library,
          [ library_module/2,           % +Name, -Module
            library_name/2,             % ?Module, -Name
            own_module/1                % +Module
          ]).

/** <module> zoglog's own modules

Each is named after its path: `proof/checker` is the module zoglog_proof_checker. Those that a
directive or a request from Python names are loaded on first use, which keeps the start quick.
*/

:- dynamic loaded/2.                    % Name, Module

%!  library_module(+Name:atom, -Module) is det.
%
%   Module is loaded from the file Name, such as 'proof/checker'.

library_module(Name, Module) :-
    (   loaded(Name, Found)
    ->  Module = Found
    ;   directory(Directory),
        absolute_file_name(Name, Path, [relative_to(Directory), extensions([pl]), access(read)]),
        sig_atomic(use_module(Path, [])),
        module_property(Module, file(Path)),
        assertz(loaded(Name, Module))
    ).

%!  library_name(?Module, -Name:atom) is nondet.
%
%   Module has been loaded, from the file that library_module/2 calls Name.

library_name(Module, Name) :-
    directory(Directory),
    module_property(Module, file(Path)),
    atom_concat(Directory, Name, Path).

directory(Directory) :-
    module_property(zoglog_program_library, file(Here)),
    atom_concat(Directory, 'program/library.pl', Here),
    !.

%!  own_module(+Module) is semidet.
%
%   Module is one of zoglog's, or holds code that zoglog generated.

own_module(Module) :-
    sub_atom(Module, 0, _, _, zoglog).
