:- module(zoglog_host_store,
          [ atomically/1,               % :Change
            begin_unit/3,               % +Root, +Key, -Unit
            loaded_unit/2,              % +Root, +Key
            supersede/3,                % +Root, +Key, +Others
            add_clause/5,               % +Unit, +Module:Clause, +Source, +Written, +Stays
            add_rows/5,                 % +Unit, +Module:Name/Arity, +Label, +Numbers, +Rows
            add_tabling/2,              % +Unit, +Module:Specification
            remove_clauses/2,           % +Module:Clause, -Count
            rewrite_rules/2,            % +Module:Head, :Rewrite
            before_directive/2,         % +Root, +Risk
            base_unit/4,                % +Root, -Key, -Unit, -Tabling
            saved_clause/2              % +Module:Head, -Saved
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/linked', [unlinked/2]).
:- use_module('../program/modules', [program_module/2]).
:- use_module('../program/predicates', [predicate_head/3, program_predicate/2]).
:- use_module('../program/sources',
              [ clause_origin/3, clause_origin/4, forget_origin/1, forget_rows/2, has_rows/2,
                note_origin/4, note_rows/4, noted_rows/4
              ]).
:- use_module(dynamic_predicates,
              [close_predicates/0, disown/1, dynamic_for_good/1, open_predicate/2]).

/** <module> Changing a knowledge base, all or nothing

Clauses come in units: a file, a piece of told text, a table. Loading a unit again replaces its
clauses, and any number of units may add to one predicate.

transaction/1 would also undo the loading of libraries, so a change keeps its own journal.
*/

:- meta_predicate atomically(0), rewrite_rules(+, 2).

:- dynamic
    unit/3,                             % Root, Key, Unit
    tabling/3.                          % Unit, Module:Specification, the predicates it tables
:- thread_local
    journal/1,                          % Goal that undoes a step, latest first
    saved/1,                            % Module:Name/Arity, or `state`
    begun/1.                            % Unit

%!  atomically(:Change) is det.
%
%   Run Change once. If it raises an exception, clauses and operators are as before.

atomically(Change) :-
    setup_call_catcher_cleanup(true, once(Change), How, finish(How)).

finish(How) :-
    (   How == exit
    ->  true
    ;   findall(Undo, retract(journal(Undo)), Undos),
        forall(member(restore(Predicate, Clauses, Tables), Undos),
               restore(Predicate, Clauses, Tables)),
        forall(retract(begun(Unit)), remove_unit(Unit)),
        forall(( member(Undo, Undos), Undo \= restore(_, _, _) ), Undo)
    ),
    close_predicates,
    retractall(journal(_)),
    retractall(saved(_)),
    retractall(begun(_)).

%!  begin_unit(+Root, +Key, -Unit:integer) is det.
%
%   Unit is new, and replaces the one that Root has under Key, unless Key is `none`.

begin_unit(Root, Key, Unit) :-
    flag(zoglog_unit, Unit, Unit + 1),
    sig_atomic(( forall(( Key \== none, retract(unit(Root, Key, Old)) ), replace(Root, Key, Old)),
                 assertz(unit(Root, Key, Unit)),
                 asserta(begun(Unit))
               )).

replace(Root, Key, Old) :-
    asserta(journal(assertz(unit(Root, Key, Old)))),
    forall(unit_predicate(Old, Predicate), save(Predicate)),
    forall(tabling(Old, Specification, _), asserta(journal(add_tabling(Old, Specification)))),
    remove_unit(Old).

%!  loaded_unit(+Root, +Key) is semidet.
%
%   Root has a unit under Key.

loaded_unit(Root, Key) :-
    unit(Root, Key, _),
    !.

%!  base_unit(+Root, -Key, -Unit:integer, -Tabling:list) is nondet.
%
%   Root has Unit under Key. Tabling has the Module:Specification of each of its `:- table`.

base_unit(Root, Key, Unit, Tabling) :-
    unit(Root, Key, Unit),
    findall(Specification, tabling(Unit, Specification, _), Tabling).

%!  supersede(+Root, +Key, +Others) is det.
%
%   The predicates of the unit Key lose the clauses of other units whose keys match Others. So do
%   the declarations that it repeats.

supersede(Root, Key, Others) :-
    unit(Root, Key, Unit),
    forall(( unit_predicate(Unit, Module:Name/Arity),
             functor(Head, Name, Arity),
             clause(Module:Head, _, Ref),
             clause_origin(Ref, Older, _),
             Older \== Unit,
             \+ \+ unit(Root, Others, Older),
             ( Head = '$zoglog'(Declaration) -> redeclared(Unit, Module, Declaration) ; true )
           ),
           ( open_predicate(Module:Name/Arity, static), erase_clause(Ref) )).

redeclared(Unit, Module, Declaration) :-
    Declaration =.. [Kind, Subject|_],
    clause(Module:'$zoglog'(Newer), true, Ref),
    Newer =.. [Kind, Subject|_],
    clause_origin(Ref, Unit, _),
    !.

unit_predicate(Unit, Predicate) :-
    findall(Each,
            (   clause_origin(Ref, Unit, _),
                \+ clause_property(Ref, erased),
                clause_property(Ref, predicate(Each))
            ;   has_rows(Each, Unit)
            ),
            Found),
    sort(Found, Predicates),
    member(Predicate, Predicates).

remove_unit(Unit) :-
    forall(unit_predicate(Unit, Predicate), open_predicate(Predicate, keep)),
    forall(retract(tabling(Unit, _, Tabled)), forall(member(Each, Tabled), untable(Each))),
    forall(clause_origin(Ref, Unit, _), erase_clause(Ref)),
    forall(noted_rows(Predicate, Unit, _, _-Rows), remove_rows(Predicate, Rows)),
    forget_rows(_, Unit),
    retractall(unit(_, _, Unit)).

erase_clause(Ref) :-
    forget_origin(Ref),
    (   clause_property(Ref, erased)
    ->  true
    ;   erase(Ref)
    ).

remove_rows(Predicate, Rows) :-
    trie_new(Left),
    forall(member(Row, Rows), count(Left, Row, 1)),
    predicate_head(Predicate, Module:Head, Cells),
    forall(( clause(Module:Head, true, Ref),
             \+ clause_origin(Ref, _, _),
             count(Left, Cells, -1)
           ),
           erase(Ref)).

count(Trie, Key, Change) :-
    (   trie_lookup(Trie, Key, Before)
    ->  true
    ;   Before = 0
    ),
    After is Before + Change,
    After >= 0,
    trie_update(Trie, Key, After).

		 /*******************************
		 *            ADDING            *
		 *******************************/

%!  add_clause(+Unit, +Clause, +Source, +Written, +Stays) is det.
%
%   Add Clause, a Module:Clause. Written is Clause-Names as the user wrote it, or `none`. A new
%   predicate Stays `static`, or `dynamic` while it has only facts.

add_clause(Unit, Qualified, Source, Written, Stays) :-
    strip_module(Qualified, Context, Clause),
    clause_head(Clause, Qualifiable),
    strip_module(Context:Qualifiable, Module, Head),
    (   callable(Head)
    ->  functor(Head, Name, Arity, _)
    ;   throw(error(zoglog(input, not_a_clause(Clause)), _))
    ),
    open_predicate(Module:Name/Arity, Stays),
    sig_atomic(store(Context:Clause, Unit, Source, Written)).

store(Clause, Unit, Source, Written) :-
    assert_clause(Clause, Ref),
    note_origin(Ref, Unit, Source, Written).

% assertz/1 knows a guard only in the form that the compiler gives it.
assert_clause(Module:Clause, Ref) :-
    (   subsumes_term(((_, _) => _), Clause)
    ->  Clause = ((Head, Guard) => Body),
        assertz(Module:(?=>(Head, (Guard, !, Body))), Ref)
    ;   assertz(Module:Clause, Ref)
    ).

clause_head(Clause, Head) :-
    (   var(Clause)
    ->  Head = Clause
    ;   ( Clause = (Found :- _) ; Clause = ((Found, _) => _), nonvar(Found) ; Clause = (Found => _)
        ; Clause = ?=>(Found, _) )
    ->  Head = Found
    ;   Head = Clause
    ).

%!  rewrite_rules(+Head, :Rewrite) is det.
%
%   Each clause of Head, a Module:Goal, for which call(Rewrite, Clause, New) holds becomes New.

rewrite_rules(Module:Head, Rewrite) :-
    (   \+ \+ ( rule(Module:Head, Clause), call(Rewrite, Clause, _) )
    ->  functor(Head, Name, Arity),
        save(Module:Name/Arity),
        findall(clause(New, Origin, Written),
                ( saved_clause(Module:Head, clause(Old, Origin, Written)),
                  ( call(Rewrite, Old, New) -> true ; New = Old )
                ),
                Clauses),
        restore(Module:Name/Arity, Clauses, [])
    ;   true
    ).

%!  add_rows(+Unit, +Predicate, +Label, +Numbers, +Rows:list) is det.
%
%   Add a fact of Predicate, a Module:Name/Arity, for each list in Rows. They are cited as rows of
%   Label, by the list Numbers or counting from the integer Numbers.

add_rows(Unit, Module:Name/Arity, Label, Numbers, Rows) :-
    open_predicate(Module:Name/Arity, dynamic),
    (   Rows == []
    ->  dynamic_for_good(Module:Name/Arity)
    ;   sig_atomic(( note_rows(Module:Name/Arity, Unit, Label, Numbers-Rows),
                     assert_rows(Rows, Module, Name)
                   ))
    ).

assert_rows([], _, _).
assert_rows([Row|Rows], Module, Name) :-
    compound_name_arguments(Fact, Name, Row),
    assertz(Module:Fact),
    assert_rows(Rows, Module, Name).

%!  add_tabling(+Unit, +Specification) is det.
%
%   Carry out `:- table Specification`, a Module:Specification, until Unit is replaced.

add_tabling(Unit, Module:Specification) :-
    findall(Module:Indicator, specified(Specification, Indicator), Predicates),
    forall(member(Predicate, Predicates), disown(Predicate)),
    table(Module:Specification),
    assertz(tabling(Unit, Module:Specification, Predicates)).

specified(Specification, Indicator) :-
    nonvar(Specification),
    (   ( Specification = (A, B) ; Specification = [A|B] )
    ->  ( specified(A, Indicator) ; specified(B, Indicator) )
    ;   ( Specification = (Inner as _) ; Specification = _:Inner )
    ->  specified(Inner, Indicator)
    ;   Specification = Name//Count
    ->  Arity is Count + 2,
        Indicator = Name/Arity
    ;   Specification = _/_
    ->  Indicator = Specification
    ;   compound(Specification),
        compound_name_arity(Specification, Name, Arity),
        Indicator = Name/Arity
    ).

%!  remove_clauses(+Clause, -Count:integer) is det.
%
%   Remove the Count clauses that unify with Clause, a Module:Fact or Module:(Head :- Body).

remove_clauses(Qualified, Count) :-
    strip_module(Qualified, Context, Clause),
    (   Clause = (Head :- Body)
    ->  true
    ;   Head-Body = Clause-true
    ),
    predicate_property(Context:Head, implementation_module(Module)),
    functor(Head, Name, Arity),
    findall(Ref, ( clause(Module:Head, Linked, Ref), unlinked(Linked, Read), Read = Body ), Refs),
    length(Refs, Count),
    open_predicate(Module:Name/Arity, keep),
    sig_atomic(forall(member(Ref, Refs), erase_clause(Ref))),
    functor(Any, Name, Arity),
    (   clause(Module:Any, _)
    ->  true
    ;   dynamic_for_good(Module:Name/Arity),
        forget_rows(Module:Name/Arity, _)
    ).

		 /*******************************
		 *           UNDOING            *
		 *******************************/

%!  before_directive(+Root, +Risk) is det.
%
%   Get ready to run a directive, which may declare predicates and operators and, if Risk is
%   `any`, may also change dynamic predicates.

before_directive(Root, Risk) :-
    close_predicates,
    (   saved(state)
    ->  true
    ;   findall(Predicate, program_predicate(Root, Predicate), Predicates),
        findall(op(Priority, Type, Name), current_op(Priority, Type, Root:Name), Operators),
        assertz(saved(state)),
        assertz(journal(restore_state(Root, Predicates, Operators)))
    ),
    forall(( Risk == any,
             program_predicate(Root, Module:Head),
             predicate_property(Module:Head, dynamic),
             functor(Head, Name, Arity)
           ),
           save(Module:Name/Arity)).

save(Module:Name/Arity) :-
    (   saved(Module:Name/Arity)
    ->  true
    ;   functor(Head, Name, Arity),
        findall(Saved, saved_clause(Module:Head, Saved), Clauses),
        findall(table(Unit, Label, Rows), noted_rows(Module:Name/Arity, Unit, Label, Rows), Tables),
        assertz(saved(Module:Name/Arity)),
        asserta(journal(restore(Module:Name/Arity, Clauses, Tables)))
    ).

%!  saved_clause(+Head, -Saved) is nondet.
%
%   Saved is clause(Clause, Origin, Written) for each clause of Head, a Module:Goal. Origin is
%   Unit-Source, or `none` for a row and for what a goal asserted.

saved_clause(Head, clause(Clause, Origin, Written)) :-
    rule(Head, Clause, Ref),
    (   clause_origin(Ref, Unit, Source, Written)
    ->  Origin = Unit-Source
    ;   Origin-Written = none-none
    ).

restore(Module:Name/Arity, Clauses, Tables) :-
    open_predicate(Module:Name/Arity, static),
    functor(Head, Name, Arity),
    forall(rule(Module:Head, _, Ref), erase_clause(Ref)),
    forall(member(clause(Clause, Origin, Written), Clauses),
           (   Origin = Unit-Source
           ->  store(Module:Clause, Unit, Source, Written)
           ;   assert_clause(Module:Clause, _)
           )),
    forall(( member(table(Unit, Label, Rows), Tables), \+ has_rows(Module:Name/Arity, Unit) ),
           note_rows(Module:Name/Arity, Unit, Label, Rows)).

restore_state(Root, Predicates, Operators) :-
    close_predicates,
    forall(( program_predicate(Root, Module:Head),
             \+ memberchk(Module:Head, Predicates),
             \+ ( clause(Module:Head, _, Ref), clause_origin(Ref, _, _) ),
             functor(Head, Name, Arity)
           ),
           abolish(Module:Name/Arity)),
    forall(( current_op(Priority, Type, Root:Name),
             \+ memberchk(op(Priority, Type, Name), Operators)
           ),
           op(0, Type, Root:Name)),
    forall(( member(op(Priority, Type, Name), Operators),
             \+ current_op(Priority, Type, Root:Name)
           ),
           op(Priority, Type, Root:Name)).

:- multifile zoglog_program_hooks:forgetting/1, prolog:error_message//1.

zoglog_program_hooks:forgetting(Root) :-
    forall(program_module(Root, Module), forget_rows(Module:_, _)),
    forall(unit(Root, _, Unit), remove_unit(Unit)),
    close_predicates.

prolog:error_message(zoglog(_, not_a_clause(Term))) -->
    [ '~p is not a fact or a rule'-[Term] ].
