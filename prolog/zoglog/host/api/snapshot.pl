:- module(zoglog_host_api_snapshot,
          [ snapshot/2,                 % +Root, -Text
            restore/3                   % +Root, +Text, -Nothing
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(terms), [mapsubterms/3]).
:- use_module('../../program/library', [library_module/2, library_name/2]).
:- use_module('../../program/modules', [module_alias/3, program_module/2]).
:- use_module('../../program/sources', [note_rows/4, noted_rows/4]).
:- use_module('../../proof/hooks', []).
:- use_module('../bases', [add_setting/2, base_library/3, base_module/3, base_setting/2]).
:- use_module('../imports', [module_file/4, note_module_file/4]).
:- use_module('../store',
              [ add_clause/5, add_tabling/2, atomically/1, base_unit/4, begin_unit/3, saved_clause/2
              ]).

/** <module> A whole knowledge base as text

The text is a list of the steps that rebuild the base as it is now. No directive of the user's is
run again. Modules and units get new names and numbers in the copy.
*/

%!  snapshot(+Root, -Text:string) is det.
%
%   Text holds Root's clauses with their sources, and its declarations, operators and imports.

snapshot(Root, Text) :-
    findall(Step, step(Root, Step), Steps),
    format(string(Text), '~k', [Steps]).

step(_, needs(File)) :-                 % for the hooks that give its declarations their meaning
    member(Hook, [ zoglog_program_hooks:primitive(_), zoglog_program_hooks:changed(_),
                   zoglog_proof_hooks:goal_tree(_, _)
                 ]),
    clause(Hook, _, Ref),
    clause_property(Ref, module(Module)),
    library_name(Module, File).
step(Root, module(Name, Module)) :-
    module_alias(Root, Name, Module).
step(Root, unit(Key, Unit)) :-
    base_unit(Root, Key, Unit, _).
step(Root, exports(Path, Module, Exports)) :-
    module_file(Root, Path, Module, Exports).
step(Root, run(Module, Directive)) :-
    base_library(Root, Module, Directive).
step(Root, setting(Goal)) :-
    base_setting(Root, Goal).
step(Root, run(Module, op(Priority, Type, Module:Name))) :-
    program_module(Root, Module),
    current_op(Priority, Type, Module:Name),
    \+ current_op(Priority, Type, system:Name).
step(Root, run(Module, Declaration)) :-
    predicate(Root, Module:Head),
    functor(Head, Name, Arity),
    (   predicate_property(Module:Head, dynamic),
        Declaration = dynamic(Name/Arity)
    ;   predicate_property(Module:Head, meta_predicate(Modes)),
        Declaration = meta_predicate(Modes)
    ).
step(Root, tabling(Unit, Specification)) :-
    base_unit(Root, _, Unit, Tabling),
    member(Specification, Tabling).
step(Root, clauses(Module, Clauses)) :-
    predicate(Root, Module:Head),
    findall(Clause, saved_clause(Module:Head, Clause), Clauses).
step(Root, rows(Module:Indicator, Unit, Label, Rows)) :-
    program_module(Root, Module),
    noted_rows(Module:Indicator, Unit, Label, Rows).
step(Root, run(Module, import(From:Name/Arity))) :-
    program_module(Root, Module),
    current_predicate(Name, Module:Head),
    predicate_property(Module:Head, imported_from(From)),
    From \== Root,
    program_module(Root, From),
    functor(Head, Name, Arity).

predicate(Root, Module:Head) :-
    program_module(Root, Module),
    current_predicate(Name, Module:Head),
    ( Name == '$zoglog' -> true ; \+ sub_atom(Name, 0, _, _, $) ),
    \+ predicate_property(Module:Head, imported_from(_)).

%!  restore(+Root, +Text, -Nothing) is det.
%
%   Make the empty base Root a copy of the one that Text is a snapshot of.

restore(Root, Text, @(none)) :-
    term_string(Steps, Text, [module(system)]),
    trie_new(Names),
    atomically(forall(member(Step, Steps), restored(Step, Root, Names))).

restored(needs(File), _, _) :-
    library_module(File, _).
restored(module(Name, Old), Root, Names) :-
    base_module(Root, Name, Module),
    trie_insert(Names, Old, Module).
restored(unit(Key, Old), Root, Names) :-
    begin_unit(Root, Key, Unit),
    trie_insert(Names, Old, Unit).
restored(exports(Path, Old, Exports), Root, Names) :-
    trie_lookup(Names, Old, Module),
    note_module_file(Root, Path, Module, Exports).
restored(run(Old, Goal0), _, Names) :-
    renamed(Names, Old:Goal0, Module:Goal),
    @(Module:Goal, Module).
restored(setting(Goal), Root, _) :-
    add_setting(Root, Goal).
restored(tabling(Old, Specification0), _, Names) :-
    trie_lookup(Names, Old, Unit),
    renamed(Names, Specification0, Specification),
    add_tabling(Unit, Specification).
restored(clauses(Old, Clauses), _, Names) :-
    trie_lookup(Names, Old, Module),
    maplist(restored_clause(Module, Names), Clauses).
restored(rows(OldModule:Indicator, OldUnit, Label, Rows), _, Names) :-
    trie_lookup(Names, OldModule, Module),
    trie_lookup(Names, OldUnit, Unit),
    note_rows(Module:Indicator, Unit, Label, Rows).

restored_clause(Module, Names, clause(Clause0, Origin, Written0)) :-
    renamed(Names, Written0, Written),
    strip_module(Clause0, _, Plain),
    (   ( Plain = (_ :- _) ; Plain = (_ => _) ; Plain = '$zoglog'(_) )
    ->  renamed(Names, Plain, Clause)
    ;   Clause = Plain
    ),
    (   Origin = Old-Source
    ->  trie_lookup(Names, Old, Unit),
        add_clause(Unit, Module:Clause, Source, Written, static)
    ;   assertz(Module:Clause)
    ).

renamed(Names, Term0, Term) :-
    mapsubterms(new_module(Names), Term0, Term).

new_module(Names, Old:Term0, Module:Term) :-
    atom(Old),
    trie_lookup(Names, Old, Module),
    renamed(Names, Term0, Term).
