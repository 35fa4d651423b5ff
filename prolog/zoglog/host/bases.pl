:- module(zoglog_host_bases,
          [ new_base/2,                 % +Sandbox, -Root
            make_base/2,                % +Sandbox, +Root
            free_base/2,                % +Root, -Nothing
            sandboxed/1,                % ?Root
            base_module/3,              % +Root, +Name, -Module
            requalified/3,              % +Root, +Goal0, -Goal
            remember_globals/1,         % +Root
            remember_library/3,         % +Root, +Module, +Directive
            add_setting/2,              % +Module, +Setting
            base_setting/2,             % ?Root, ?Setting
            base_library/3              % ?Root, ?Module, ?Directive
          ]).
:- use_module(library(apply), [maplist/4]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/modules',
              [ add_program_module/3, forget_program/1, module_alias/3, program_module/2,
                program_root/2
              ]).

/** <module> Knowledge bases

A knowledge base is a root module that inherits from zoglog_host_prelude and `system`, but not from
`user`. A module file gets a module of its own in each base that loads it, and goals that name that
module, or `user`, are rewritten to match. So are those that name a module that no library defines.

SWI-Prolog frees only temporary modules, and no other module's clauses may call those. So a freed
base is emptied instead, and its root is used again.
*/

:- dynamic
    sandbox/1,                          % Root
    base_library/3,                     % Root, Module, the directive that loaded one
    spare/1,                            % Root
    base_setting/2.                     % Root, Goal that each of its engines must run

:- use_module(prelude, []).
:- use_module(private_state, [state_goal/2]).

%!  new_base(+Sandbox:boolean, -Root:atom) is det.
%!  make_base(+Sandbox:boolean, +Root:atom) is det.
%
%   Root is a new, empty knowledge base.

new_base(Sandbox, Root) :-
    (   retract(spare(Root))
    ->  true
    ;   flag(zoglog_base, Number, Number + 1),
        atom_concat(kb_, Number, Root)
    ),
    make_base(Sandbox, Root).

make_base(Sandbox, Root) :-
    set_module(Root:base(zoglog_host_prelude)),
    add_program_module(Root, user, Root),
    (   Sandbox == true
    ->  assertz(sandbox(Root))
    ;   true
    ).

%!  sandboxed(?Root) is nondet.
%
%   Root runs only goals that library(sandbox) holds safe.

sandboxed(Root) :-
    sandbox(Root).

%!  base_module(+Root, +Name:atom, -Module:atom) is det.
%
%   Module is Root's own copy of the module that its files call Name.

base_module(Root, Name, Module) :-
    (   module_alias(Root, Name, Found)
    ->  Module = Found
    ;   atomic_list_concat([Root, Name], '_', Module),
        set_module(Module:base(Root)),
        add_program_module(Root, Name, Module)
    ).

%!  requalified(+Root, +Term0, -Term) is det.
%
%   Term is the goal or clause Term0, with Root's modules for those that it names.

requalified(Root, Term0, Term) :-
    qualified_argument(Root, 0, Term0, Term).

renamed(Root, Term0, Term) :-
    (   compound(Term0),
        names_alias(Root, Term0)
    ->  qualified(Term0, Root, Term)
    ;   Term = Term0
    ).

names_alias(Root, Term) :-
    (   Term = Name:_,
        ( var(Name) ; atom(Name), ( module_alias(Root, Name, _) ; unclaimed(Name) ) )
    ->  true
    ;   arg(_, Term, Argument),
        compound(Argument),
        names_alias(Root, Argument)
    ->  true
    ).

% Neither a library, nor the program that embeds Prolog, has a module of this name.
unclaimed(Name) :-
    \+ current_module(Name),
    \+ sub_atom(Name, 0, _, _, zoglog_).

%!  module_named(+Root, ?Name, -Module) is det.
%
%   Module is what Name means in Root, for a name that is known only at run time.

:- public module_named/3.

module_named(Root, Name, Module) :-
    (   atom(Name),
        ( module_alias(Root, Name, _) ; unclaimed(Name) )
    ->  base_module(Root, Name, Module)
    ;   Module = Name
    ).

% Goal0 uses the module Name, which is a variable, and Goal uses Module instead.
computed_module(Goal0, Name, Module, Goal) :-
    (   Goal0 = Name:Inner
    ->  Goal = Module:Inner
    ;   compound_name_arguments(Goal0, Action, [Qualified|Rest]),
        memberchk(Action, [assert, asserta, assertz, retract, retractall, clause]),
        nonvar(Qualified),
        Qualified = Name:Inner,
        compound_name_arguments(Goal, Action, [Module:Inner|Rest])
    ),
    var(Name).

qualified(Term0, Root, Term) :-
    (   Term0 = Name:Goal0,
        atom(Name)
    ->  renamed(Root, Goal0, Goal),
        ( unclaimed(Name) -> base_module(Root, Name, _) ; true ),
        (   module_alias(Root, Name, Module),
            \+ ( callable(Goal), Name == user, predicate_property(user:Goal, multifile),
                 \+ functor(Goal, term_expansion, _), \+ functor(Goal, goal_expansion, _) )
        ->  Term = Module:Goal
        ;   Term = Name:Goal
        )
    ;   goal_arguments(Term0, Root, Modes)
    ->  Term0 =.. [Name|Arguments0],
        Modes =.. [_|Each],
        maplist(qualified_argument(Root), Each, Arguments0, Arguments),
        Term =.. [Name|Arguments]
    ;   Term = Term0
    ).

goal_arguments((_ :- _), _, ((:) :- 0)).
goal_arguments(_^_, _, (?)^0).
goal_arguments(_/_, _, (:)/(?)).
goal_arguments(Goal, Root, Modes) :-
    predicate_property(Root:Goal, meta_predicate(Modes)).

qualified_argument(Root, Mode, Argument0, Argument) :-
    (   Mode == 0,
        compound(Argument0),
        computed_module(Argument0, Name, Module, Goal),
        \+ sandbox(Root)
    ->  Argument = ( zoglog_host_bases:module_named(Root, Name, Module), Goal )
    ;   ( integer(Mode) ; memberchk(Mode, [:, ^, //]) )
    ->  renamed(Root, Argument0, Argument)
    ;   Argument = Argument0
    ).

%!  add_setting(+Module, +Setting) is det.
%!  remember_globals(+Root) is det.
%!  base_setting(?Root, ?Setting) is nondet.
%
%   Flags and global variables belong to an engine, so each of Root's engines gets the values that
%   its directives set. Setting is set_prolog_flag(Flag, Value) or default(Variable, Value).

add_setting(Module, Setting) :-
    program_root(Module, Root),
    Setting =.. [Kind, Name, Value],
    (   Kind == set_prolog_flag
    ->  set_prolog_flag(Module:Name, Value)
    ;   true
    ),
    Earlier =.. [Kind, Name, _],
    retractall(base_setting(Root, Earlier)),
    assertz(base_setting(Root, Setting)).

remember_globals(Root) :-
    forall(( nb_current(Name, Value), \+ sub_atom(Name, 0, _, _, $) ),
           add_setting(Root, default(Name, Value))).

%!  remember_library(+Root, +Module, +Directive) is det.
%!  base_library(?Root, ?Module, ?Directive) is nondet.
%
%   If Directive loads a library, a copy of Root must run it too.

remember_library(Root, Module, Directive) :-
    (   functor(Directive, Name, _),
        memberchk(Name, [use_module, ensure_loaded]),
        \+ base_library(Root, Module, Directive)
    ->  assertz(base_library(Root, Module, Directive))
    ;   true
    ).

default(Name, Value) :-
    (   nb_current(Name, _)
    ->  true
    ;   nb_setval(Name, Value)
    ).

:- multifile zoglog_program_hooks:changed/1.

zoglog_program_hooks:changed(Root) :-
    forall(( base_setting(Root, Goal), \+ ( Goal = set_prolog_flag(Flag, _), module_flag(Flag) ) ),
           Goal).

module_flag(Flag) :-
    member(Flag, [ double_quotes, back_quotes, character_escapes, unknown, var_prefix,
                   rational_syntax
                 ]).

%!  free_base(+Root, -Nothing) is det.
%
%   Free what Root holds. Its engines, and so its private tables, are gone already.

free_base(Root, @(none)) :-
    findall(Module, program_module(Root, Module), Modules),
    ( state_goal(Root, _) -> Stateless = false ; Stateless = true ),    % flags cannot be removed
    forget_program(Root),
    (   Modules-Stateless == [Root]-true,
        \+ lasting_trace(Root)
    ->  Reusable = true
    ;   Reusable = false
    ),
    forall(member(Module, Modules), empty(Module)),
    retractall(sandbox(Root)),
    retractall(base_setting(Root, _)),
    retractall(base_library(Root, _, _)),
    garbage_collect_clauses,
    (   Reusable == true
    ->  assertz(spare(Root))
    ;   true
    ).

lasting_trace(Root) :-
    (   module_flag(Flag),
        current_prolog_flag(Root:Flag, Value),
        \+ current_prolog_flag(zoglog_host_prelude:Flag, Value)
    ;   own_predicate(Root, Head),
        member(Property, [transparent, thread_local, wrapped(_), tabled, ssu, exported, det]),
        predicate_property(Root:Head, Property)
    ).

own_predicate(Module, Head) :-
    current_predicate(_, Module:Head),
    \+ predicate_property(Module:Head, imported_from(_)).

empty(Module) :-
    abolish_module_tables(Module),
    forall(( own_predicate(Module, Head), \+ predicate_property(Module:Head, thread_local) ),
           ( functor(Head, Name, Arity),
             dynamic(Module:Name/Arity),
             retractall(Module:Head)
           )),
    forall(( current_predicate(Module:Name/Arity),
             functor(Head, Name, Arity),
             \+ predicate_property(Module:Head, system),
             \+ predicate_property(Module:Head, thread_local)
           ),
           abolish(Module:Name/Arity)),
    forall(( current_op(_, Type, Module:Name), \+ current_op(_, Type, zoglog_host_prelude:Name) ),
           op(0, Type, Module:Name)),
    forall(( current_op(Priority, Type, zoglog_host_prelude:Name),
             \+ current_op(Priority, Type, Module:Name)
           ),
           op(Priority, Type, Module:Name)).
