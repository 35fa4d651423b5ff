:- module(zoglog_program_modules,
          [ program_module/2,           % +Root, -Module
            program_root/2,             % +Module, -Root
            users_module/1,             % +Module
            module_alias/3,             % ?Root, ?Name, ?Module
            add_program_module/3,       % +Root, +Name, +Module
            meant_module/3,             % +Context, +Name:Goal, -Module
            as_written/2,               % +Term0, -Term
            forget_program/1            % +Root
          ]).
:- use_module(hooks, []).
:- use_module(library, [own_module/1]).
:- autoload(library(lists), [member/2]).
:- autoload(library(terms), [mapsubterms/3]).

/** <module> The modules that make up a program

A program is named by its root module: `user` in plain swipl, and a module of its own for each
knowledge base that Python makes. The module files that it loads belong to it too.
*/

%!  module_alias(?Root, ?Name, ?Module) is nondet.
%
%   Module is the knowledge base Root's own copy of the module that its files call Name.

:- dynamic module_alias/3.

%!  program_module(+Root, -Module) is nondet.
%
%   Module is part of the program Root.

program_module(Root, Module) :-
    (   module_alias(Top, _, Root)
    ->  module_alias(Top, _, Module)
    ;   consulted_modules(Modules),
        member(Module, Modules)
    ).

% In plain swipl, the program is every module that is not a library's.
consulted_modules(Modules) :-
    statistics(modules, Count),
    (   nb_current('$zoglog modules', Count-Known)
    ->  Modules = Known
    ;   findall(Module,
                ( current_module(Module), \+ module_alias(_, _, Module), users_module(Module) ),
                Modules),
        nb_setval('$zoglog modules', Count-Modules)
    ).

%!  program_root(+Module, -Root) is det.
%
%   Root names the program that Module is part of.

program_root(Module, Root) :-
    ( module_alias(Top, _, Module) -> Root = Top ; Root = user ).

%!  users_module(+Module) is semidet.
%
%   Module is neither a library's nor zoglog's.

users_module(Module) :-
    module_property(Module, class(user)),
    \+ own_module(Module).

%!  add_program_module(+Root, +Name, +Module) is det.
%
%   Make Module part of Root, and of no other program. The first to add is Root, by the Name `user`.

add_program_module(Root, Name, Module) :-
    assertz(module_alias(Root, Name, Module)).

%!  meant_module(+Context, +Goal, -Module) is semidet.
%
%   Goal is a Name:Goal in a knowledge base that has the module Context. Module is the base's own
%   copy of Name, and has the goal's predicate.

meant_module(Context, Name:Goal, Module) :-
    module_alias(Root, _, Context),
    module_alias(Root, Name, Module),
    functor(Goal, Predicate, Arity, _),
    current_predicate(Module:Predicate/Arity),
    !.

%!  as_written(+Term0, -Term) is det.
%
%   Term is Term0 with each module called as the user's files call it.

as_written(Term0, Term) :-
    mapsubterms(written_module, Term0, Term).

written_module(Module:Goal0, Name:Goal) :-
    atom(Module),
    module_alias(_, Name, Module),
    as_written(Goal0, Goal).

%!  forget_program(+Root) is det.
%
%   Drop all that the library keeps about Root.

forget_program(Root) :-
    forall(zoglog_program_hooks:forgetting(Root), true),
    retractall(module_alias(Root, _, _)).
