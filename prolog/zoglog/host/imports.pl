:- module(zoglog_host_imports,
          [ note_module_file/4,         % +Root, +Path, +Module, +Exports
            import_module_file/3,       % +Root:Path, +Into, +Imports
            module_file/4               % ?Root, ?Path, ?Module, ?Exports
          ]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [member/2]).

/** <module> What a knowledge base's module files export
*/

:- dynamic module_file/4.

%!  note_module_file(+Root, +Path, +Module, +Exports:list) is det.
%!  module_file(?Root, ?Path, ?Module, ?Exports:list) is nondet.
%
%   The file Path is Root's module Module.

note_module_file(Root, Path, Module, Exports) :-
    must_be(list, Exports),
    retractall(module_file(Root, Path, _, _)),
    assertz(module_file(Root, Path, Module, Exports)),
    forall(member(Export, Exports),
           (   Export = op(Priority, Type, Name)
           ->  op(Priority, Type, Module:Name)
           ;   export(Module:Export)
           )).

%!  import_module_file(+File, +Into, +Imports) is det.
%
%   Import from File, a Root:Path, if it is a module file. Imports is `all`, or as for use_module/2.

import_module_file(Root:Path, Into, Imports) :-
    forall(( module_file(Root, Path, Module, Exports),
             member(Export, Exports),
             imported(Imports, Export, As)
           ),
           import_as(As, Export, Module, Into)).

imported(all, _, same).
imported(except(List), Export, As) :-
    (   memberchk(Export as Name, List)
    ->  As = name(Name)
    ;   \+ memberchk(Export, List),
        As = same
    ).
imported([First|Rest], Export, As) :-
    (   memberchk(Export as Name, [First|Rest])
    ->  As = name(Name)
    ;   memberchk(Export, [First|Rest]),
        As = same
    ).

import_as(same, Export, Module, Into) :-
    (   Export = op(Priority, Type, Name)
    ->  op(Priority, Type, Into:Name)
    ;   @(import(Module:Export), Into)
    ).
import_as(name(New), Name/Arity, Module, Into) :-
    length(Arguments, Arity),
    Head =.. [New|Arguments],
    Goal =.. [Name|Arguments],
    retractall(Into:Head),
    assertz(Into:(Head :- Module:Goal)).

:- multifile zoglog_program_hooks:forgetting/1.

zoglog_program_hooks:forgetting(Root) :-
    retractall(module_file(Root, _, _, _)).
