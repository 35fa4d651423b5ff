:- module(zoglog_host_api_snapshot,
          [ snapshot/2,                 % +Root, -Text
            restore/3                   % +Root, +Text, -Nothing
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [member/2, reverse/2]).
:- use_module(library(terms), [mapsubterms/3]).
:- use_module('../../program/library', [library_module/2, library_name/2]).
:- use_module('../../program/modules', [module_alias/3, program_module/2]).
:- use_module('../../program/opening', [declared_dynamic/1, dynamic_for_good/1, only_stand_in/1]).
:- use_module('../../program/transactions', [changing/2]).
:- use_module('../../proof/hooks', []).
:- use_module('../bases', [add_setting/2, base_library/3, base_module/3, base_setting/2]).
:- use_module('../imports', [module_file/4, note_module_file/4]).
:- use_module('../private_state', [state_goal/2]).
:- use_module('../store',
              [ add_clause/5, base_unit/3, begin_unit/3, count_on/4, rows_counted/2, saved_clause/2
              ]).
:- use_module('../tabling', [add_tabling/2, unit_tabling/2]).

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
                   zoglog_proof_hooks:goal_tree(_, _), zoglog_proof_hooks:remedies(_, _)
                 ]),
    clause(Hook, _, Ref),
    clause_property(Ref, module(Module)),
    library_name(Module, File).
step(Root, module(Name, Module)) :-
    module_alias(Root, Name, Module).
step(Root, unit(Key, Unit)) :-
    findall(Key-Unit, base_unit(Root, Key, Unit), Latest),
    reverse(Latest, Units),
    member(Key-Unit, Units).
step(Root, exports(Path, Module, Exports)) :-
    module_file(Root, Path, Module, Exports).
step(Root, run(Module, Directive)) :-
    base_library(Root, Module, Directive).
step(Root, run(Root, Goal)) :-
    state_goal(Root, Goal).
step(Root, setting(Goal)) :-
    base_setting(Root, Goal).
step(Root, run(Module, op(Priority, Type, Module:Name))) :-
    program_module(Root, Module),
    current_op(Priority, Type, Module:Name),
    \+ current_op(Priority, Type, system:Name).
step(Root, Declaration) :-
    predicate(Root, Module:Head),
    functor(Head, Name, Arity),
    (   declared_dynamic(Module:Head),
        Declaration = dynamic(Module:Name/Arity)
    ;   predicate_property(Module:Head, meta_predicate(Modes)),
        Declaration = run(Module, meta_predicate(Modes))
    ).
step(Root, tabling(Unit, Module:Specification)) :-
    program_module(Root, Module),
    unit_tabling(Unit, Module:Specification).
step(Root, clauses(Module, Clauses)) :-
    predicate(Root, Module:Head),
    findall(Clause, saved_clause(Module:Head, Clause), Clauses).
step(Root, counted(Module:Indicator, Count)) :-
    program_module(Root, Module),
    rows_counted(Module:Indicator, Count).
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
    \+ predicate_property(Module:Head, imported_from(_)),
    functor(Head, Name, Arity),
    \+ only_stand_in(Module:Name/Arity).

%!  restore(+Root, +Text, -Nothing) is det.
%
%   Make the empty base Root a copy of the one that Text is a snapshot of, in a transaction.

restore(Root, Text, @(none)) :-
    term_string(Steps, Text, [module(system)]),
    trie_new(Names),
    forall(member(Step, Steps), restored(Step, Root, Names)).

restored(needs(File), _, _) :-
    library_module(File, _).
restored(module(Name, Old), Root, Names) :-
    base_module(Root, Name, Module),
    trie_insert(Names, Old, Module).
restored(unit(Key, Old), Root, Names) :-
    begin_unit(Root, Key, Unit),
    trie_insert(Names, Old, Unit),
    succ(Old, OldUnnamed),
    succ(Unit, Unnamed),
    trie_insert(Names, OldUnnamed, Unnamed).
restored(dynamic(Old), _, Names) :-
    renamed(Names, Old, Predicate),
    changing(Predicate, dynamic),
    dynamic_for_good(Predicate).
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
restored(counted(Old, Count), _, Names) :-
    renamed(Names, Old, Predicate),
    count_on(Predicate, Count, 1, _).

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
