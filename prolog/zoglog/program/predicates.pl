:- module(zoglog_program_predicates,
          [ program_module/2,           % +Root, -Module
            program_root/2,             % +Module, -Root
            program_predicate/2,        % +Root, -Module:Head
            program_version/2,          % +Root, -Version
            add_program_module/2,       % +Root, +Module
            forget_program/1,           % +Root
            user_predicate/3,           % +Module, +Goal, -Definer
            predicate_kind/2,           % +Definer:Goal, -Kind
            program_clause/3,           % +Definer:Head, -Body, -Ref
            declared/2,                 % +Module, ?Declaration
            declared_learnable/1,       % +Definer:Goal
            refresh/1,                  % +Root
            cached/4,                   % +Root, +Key, -Value, :Goal
            forget_cached/0
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(sources, [clause_written/3]).
:- autoload(library(occurs), [sub_term/2]).

/** <module> A user's program, as the rest of the library reads it

A program is named by its root module: `user` in plain swipl, and a module of its own for each
knowledge base that Python makes. The module files that it loads belong to it too.
*/

:- meta_predicate cached(+, +, -, 0).

%!  primitive(+Head) is semidet.
%
%   Hook: Head, a Module:Goal, is defined by a declaration or by Python and not by clauses that
%   are worth reading.

%!  forgetting(+Root) is nondet.
%
%   Hook: the program is about to be freed. Every clause runs, and drops what it keeps for Root.

%!  changed(+Root) is nondet.
%
%   Hook: clauses of the program may have changed. Every clause runs, in any number of threads, and
%   must itself change nothing if nothing that it depends on has changed.

:- multifile primitive/1, forgetting/1, changed/1.

:- dynamic member_module/2.             % Root, Module
:- thread_local tables_version/2.       % Root, Version

%!  program_module(+Root, -Module) is nondet.
%
%   Module is part of the program Root.

program_module(Root, Module) :-
    (   member_module(Root, Root)
    ->  member_module(Root, Module)
    ;   member_module(Top, Root)
    ->  member_module(Top, Module)
    ;   consulted_modules(Modules),
        member(Module, Modules)
    ).

% In plain swipl, the program is every module that is not a library's.
consulted_modules(Modules) :-
    statistics(modules, Count),
    (   nb_current('$zoglog modules', Count-Known)
    ->  Modules = Known
    ;   findall(Module,
                ( current_module(Module), \+ member_module(_, Module), users_module(Module) ),
                Modules),
        nb_setval('$zoglog modules', Count-Modules)
    ).

%!  program_root(+Module, -Root) is det.
%
%   Root names the program that Module is part of.

program_root(Module, Root) :-
    ( program_module(Module, user) -> Root = user ; once(program_module(Module, Root)) ).

users_module(Module) :-
    module_property(Module, class(user)),
    \+ sub_atom(Module, 0, _, _, zoglog).

%!  add_program_module(+Root, +Module) is det.
%
%   Make Module part of Root, and of no other program. The first module to add is Root.

add_program_module(Root, Module) :-
    assertz(member_module(Root, Module)).

%!  forget_program(+Root) is det.
%
%   Drop all that the library keeps about Root.

forget_program(Root) :-
    forall(forgetting(Root), true),
    retractall(member_module(Root, _)).

%!  program_predicate(+Root, -Predicate) is nondet.
%
%   Predicate, a Module:Head, is one that the user defined.

program_predicate(Root, Module:Head) :-
    program_module(Root, Module),
    current_predicate(Name, Module:Head),
    \+ sub_atom(Name, 0, _, _, $),
    \+ predicate_property(Module:Head, imported_from(_)).

%!  program_version(+Root, -Version:integer) is det.
%
%   Version changes whenever any thread adds a clause to the program or removes one.

program_version(Root, Version) :-
    (   member_module(Root, Other),
        Other \== Root
    ->  modules_version(Root, Version)
    ;   member_module(Root, Root)
    ->  module_property(Root, last_modified_generation(Version))
    ;   modules_version(Root, Version)
    ).

modules_version(Root, Version) :-
    findall(Generation,
            ( program_module(Root, Module),
              module_property(Module, last_modified_generation(Generation))
            ),
            Generations),
    sort(0, @>=, Generations, [Version|_]).

%!  refresh(+Root) is det.
%
%   If Root has changed since this thread last looked, run changed/1 and abolish the thread's
%   tables.

refresh(Root) :-
    program_version(Root, Version),
    (   tables_version(Root, Version)
    ->  true
    ;   forall(changed(Root), true),
        forall(program_module(Root, Module), abolish_module_tables(Module)),
        retractall(tables_version(Root, _)),
        assertz(tables_version(Root, Version))
    ).

%!  cached(+Root, +Key, -Value, :Goal) is semidet.
%
%   Value is what once(Goal) binds it to. It is remembered under a variant of Key, in this
%   thread, until the program changes.

cached(Root, Key, Value, Goal) :-
    program_version(Root, Version),
    (   nb_current('$zoglog cache', Version-Trie)
    ->  true
    ;   trie_new(Trie),
        nb_setval('$zoglog cache', Version-Trie)
    ),
    (   trie_lookup(Trie, Root-Key, Found)
    ->  Value = Found
    ;   once(Goal),
        trie_update(Trie, Root-Key, Value)
    ).

%!  forget_cached is det.
%
%   Forget what cached/4 remembers in this thread.

forget_cached :-
    nb_delete('$zoglog cache').

%!  user_predicate(+Module, +Goal, -Definer) is semidet.
%
%   Goal, called in Module, runs a predicate that the user defined in the module Definer.

user_predicate(Module, Goal, Definer) :-
    functor(Goal, Name, Arity, _),
    current_predicate(Module:Name/Arity),
    predicate_property(Module:Goal, implementation_module(Definer)),
    users_module(Definer).

%!  predicate_kind(+Predicate, -Kind) is det.
%
%   Kind says how the user's Predicate, a Definer:Goal, is explained: `tabled`, `rules`, `facts`
%   (it has no rule), or `primitive` (its clauses are not looked into).

predicate_kind(Predicate, Kind) :-
    (   (   primitive(Predicate)
        ;   predicate_property(Predicate, foreign)
        ;   predicate_property(Predicate, ssu)
        )
    ->  Kind = primitive
    ;   predicate_property(Predicate, number_of_rules(Rules)),
        Rules > 0
    ->  (   predicate_property(Predicate, tabled)
        ->  Kind = (tabled)
        ;   Kind = rules
        )
    ;   Kind = facts
    ).

%!  program_clause(+Head, -Body, -Ref) is nondet.
%
%   As clause/3 on a Definer:Head, but constraints are as the user wrote them, and not as
%   library(clpfd) compiled them.

program_clause(Module:Head, Body, Ref) :-
    clause(Module:Head, Compiled, Ref),
    (   Compiled \== true,
        current_module(clpfd),
        clause(_, General, Ref),
        sub_term(Inlined, General),
        subsumes_term(clpfd:_, Inlined),
        clause_written(Ref, (Head :- Written), _)
    ->  Body = Written
    ;   Body = Compiled
    ).

%!  declared(+Module, ?Declaration) is nondet.
%
%   The program of Module has Declaration, in one of the forms that declarations.pl lists.

declared(Module, Declaration) :-
    program_module(Module, Declarer),
    current_predicate(Declarer:'$zoglog'/1),
    predicate_property(Declarer:'$zoglog'(_), implementation_module(Declarer)),
    Declarer:'$zoglog'(Declaration).

%!  declared_learnable(+Predicate) is semidet.
%
%   Predicate, a Definer:Goal, is declared `:- learnable`, so a call to it is once/1.

declared_learnable(Module:Goal) :-
    functor(Goal, Name, Arity, _),
    functor(Modes, Name, Arity),
    \+ \+ declared(Module, learnable(Modes)).
