:- module(zoglog_host_store,
          [ begin_unit/3,               % +Root, +Key, -Unit
            end_unit/1,                 % +Unit
            loaded_unit/2,              % +Root, +Key
            supersede/3,                % +Root, +Key, +Others
            add_clause/5,               % +Unit, +Module:Clause, +Source, +Written, +Stays
            empty_queue/1,              % -Queue
            queue_fact/5,               % +Queue, +Unit, +Module:Fact, +Source, +Stays
            add_queued/1,               % +Queue
            add_rows/5,                 % +Unit, +Module:Name/Arity, +Label, +Numbers, +Rows
            assert_rows/4,              % +Rows, +Numbers, +Module:Name/Arity, +File
            count_on/4,                 % +Module:Name/Arity, +Count, +Numbers0, -Numbers
            rows_counted/2,             % ?Module:Name/Arity, ?Count
            remove_clauses/2,           % +Module:Clause, -Count
            erase_clause/1,             % +Ref
            gave/5,                     % ?Name, ?Arity, ?Module, ?Unit, ?Kind
            rewrite_rules/2,            % +Module:Head, :Rewrite
            base_unit/3,                % ?Root, ?Key, ?Unit
            saved_clause/2              % +Module:Head, -Saved
          ]).
:- use_module(library(lists), [append/3, member/2, reverse/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../program/indexes', [add_each_once/4, add_once/2]).
:- use_module('../program/internals', [assert_at/3]).
:- use_module('../program/linked', [unlinked/2]).
:- use_module('../program/modules', [program_module/2]).
:- use_module('../program/opening', [drop_stand_in/1, dynamic_for_good/1, open_for_rows/1]).
:- use_module('../program/outside', [outside/1]).
:- use_module('../program/predicates', [predicate_head/3]).
:- use_module('../program/sources',
              [ clause_origin/3, clause_origin/4, clause_unit/3, forget_origin/1, note_origin/4,
                rows_file/3
              ]).
:- use_module('../program/transactions', [changing/2, removing/0]).
:- use_module(tabling, [drop_tabling/1, untable_dropped/0]).
:- autoload(library(aggregate), [aggregate_all/3]).

/** <module> The clauses of a knowledge base, and the units that they came in

A unit is a file, a named text, a model or a function. Loading it again replaces its clauses where
they stood, and any number of units may add to one predicate. Units have even numbers, in the order
of their first loading. What is added without a name is never replaced, so all that came after one
unit and before the next shares the odd number between them.

All of this runs inside a transaction, which undoes these records together with the clauses.
*/

:- meta_predicate rewrite_rules(+, 2).
:- dynamic
    base_unit/3,                        % Root, Key, Unit; the latest first
    gave/5,                             % Name, Arity, Module, Unit, `clauses` or `rows`
    rows_counted/2.                     % Module:Name/Arity, Count
:- thread_local
    replacing/1,                        % Unit
    layout/3.                           % Unit, Module:Name/Arity, as for neighbours/4

%!  gave(?Name, ?Arity:integer, ?Module, ?Unit:integer, ?Kind) is nondet.
%
%   Unit gave the predicate `clauses`, or `rows`.

%!  base_unit(?Root, ?Key, ?Unit:integer) is nondet.
%!  loaded_unit(+Root, +Key) is semidet.
%
%   Root has Unit under Key.

loaded_unit(Root, Key) :-
    base_unit(Root, Key, _),
    !.

%!  begin_unit(+Root, +Key, -Unit:integer) is det.
%!  end_unit(+Unit) is det.
%
%   Between these, Unit takes the clauses that replace what Root has under Key, unless that is
%   `none`.

begin_unit(Root, Key, Unit) :-
    (   Key == none
    ->  ( base_unit(Root, _, Latest) -> true ; begin_unit(Root, start, Latest) ),
        Unit is Latest + 1
    ;   base_unit(Root, Key, Unit)
    ->  assertz(replacing(Unit)),
        drop_tabling(Unit),
        forall(unit_predicate(Unit, Predicate), vacate(Unit, Predicate)),
        retractall(gave(_, _, _, Unit, _)),
        forget_origins(Unit)
    ;   flag(zoglog_unit, Unit, Unit + 2),
        asserta(base_unit(Root, Key, Unit))
    ).

end_unit(Unit) :-
    (   retract(replacing(Unit))
    ->  forall(unit_predicate(Unit, Predicate), take_place(Unit, Predicate)),
        retractall(layout(Unit, _, _)),
        untable_dropped
    ;   true
    ).

unit_predicate(Unit, Predicate) :-
    findall(Module:Name/Arity, gave(Name, Arity, Module, Unit, _), Found),
    sort(Found, Predicates),
    member(Predicate, Predicates).

forget_origins(Unit) :-
    forall(clause_origin(Ref, Unit, _), forget_origin(Ref)).

predicate_clause(Predicate, Ref) :-
    predicate_head(Predicate, Head, _),
    clause(Head, _, Ref).

		 /*******************************
		 *       KEEPING ITS PLACE      *
		 *******************************/

% Erase the clauses of Unit, and note how many of them stood before each of the others.
vacate(Unit, Predicate) :-
    changing(Predicate, static),
    removing,
    Own = own(0),
    findall(Before-Ref,
            ( predicate_clause(Predicate, Ref),
              arg(1, Own, Before),
              (   clause_unit(Ref, Unit, _)
              ->  erase(Ref),
                  After is Before + 1,
                  nb_setarg(1, Own, After),
                  fail
              ;   true
              )
            ),
            Others),
    (   Own = own(Count),
        Count > 0
    ->  assertz(layout(Unit, Predicate, Count-Others))
    ;   true
    ).

% The new clauses are last. Those that stood after all the old ones must follow them again, and any
% that stood among them, as those of a file that this one loads, go after as many as before.
take_place(Unit, Predicate) :-
    (   layout(Unit, Predicate, _-[])
    ->  true
    ;   findall(Ref, predicate_clause(Predicate, Ref), Present),
        neighbours(Unit, Predicate, Present, Count-Others),
        trie_new(Before),
        forall(member(Place-Ref, Others), trie_insert(Before, Ref, Place)),
        places(Present, Before, Count, 1, Keyed),
        keysort(Keyed, Sorted),
        findall(Ref, member(_-Ref, Sorted), Wanted),
        rearrange(Present, Wanted)
    ).

% Others has Before-Ref for each clause that stood after Before of the unit's Count. Where it had
% none, the order of the units decides.
neighbours(Unit, Predicate, Present, Layout) :-
    (   layout(Unit, Predicate, Layout)
    ->  true
    ;   Later = later(0),
        findall(Before-Ref,
                ( member(Ref, Present),
                  ( clause_unit(Ref, Its, _) -> Its \== Unit ; Its = Unit ),
                  ( Its > Unit -> nb_setarg(1, Later, 1) ; true ),
                  arg(1, Later, Before)
                ),
                Others),
        Layout = 1-Others
    ).

places([], _, _, _, []).
places([Ref|Refs], Before, Count, Own, [Key-Ref|Keyed]) :-
    (   trie_lookup(Before, Ref, Place)
    ->  ( Place == Count -> Key = last ; Key is 2 * Place + 1 ),
        Next = Own
    ;   Key is 2 * Own,
        Next is Own + 1
    ),
    places(Refs, Before, Count, Next, Keyed).

% A clause can only be added first or last, and a row only last. The fewer of them are moved.
rearrange(Present, Wanted) :-
    out_of_order(Wanted, Present, Late),
    reverse(Wanted, Backward),
    reverse(Present, PresentBackward),
    out_of_order(Backward, PresentBackward, Early),
    length(Late, LateCount),
    (   length(Early, EarlyCount),
        EarlyCount < LateCount,
        \+ ( member(Ref, Early), clause_unit(Ref, _, row(_, _)) )
    ->  forall(member(Ref, Early), move(Ref, =, asserta))
    ;   forall(member(Ref, Late), move(Ref, =, assertz))
    ).

% Rest is what is left of Wanted after its longest start that Present has in the same order.
out_of_order([], _, []).
out_of_order([Ref|Wanted], Present, Rest) :-
    (   append(_, [Ref|Later], Present)
    ->  out_of_order(Wanted, Later, Rest)
    ;   Rest = [Ref|Wanted]
    ).

move(Ref, Rewrite, Assert) :-
    clause_property(Ref, predicate(Predicate)),
    predicate_head(Predicate, Module:Head, _),
    rule(Module:Head, Old, Ref),
    ( call(Rewrite, Old, Clause) -> true ; Clause = Old ),
    origin(Ref, Origin, Written),
    ( Origin = _-row(_, _) -> open_for_rows(Predicate) ; true ),
    erase_clause(Ref),
    add_once(Predicate, store(Origin, Assert, Module:Clause, Written)).

%!  supersede(+Root, +Key, +Others) is det.
%
%   The predicates of the unit Key lose the clauses of other units whose keys match Others. So do
%   the declarations that it repeats.

supersede(Root, Key, Others) :-
    base_unit(Root, Key, Unit),
    forall(( unit_predicate(Unit, Module:Name/Arity),
             functor(Head, Name, Arity),
             clause(Module:Head, _, Ref),
             clause_origin(Ref, Older, _),
             Older \== Unit,
             \+ \+ base_unit(Root, Others, Older),
             ( Head = '$zoglog'(Declaration) -> redeclared(Unit, Module, Declaration) ; true )
           ),
           erase_clause(Ref)).

redeclared(Unit, Module, Declaration) :-
    Declaration =.. [Kind, Subject|_],
    clause(Module:'$zoglog'(Newer), true, Ref),
    Newer =.. [Kind, Subject|_],
    clause_origin(Ref, Unit, _),
    !.

%!  erase_clause(+Ref) is det.
%
%   Erase a clause of a predicate that is changing, and forget where it came from.

erase_clause(Ref) :-
    removing,
    forget_origin(Ref),
    erase(Ref).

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
    giving(Unit, Module:Name/Arity, Source, Stays),
    (   ( Clause = (_ => _) ; Clause = ?=>(_, _) )
    ->  outside(drop_stand_in(Module:Name/Arity))       % the two kinds of rule do not mix
    ;   true
    ),
    ( denial(Clause) -> Assert = asserta ; Assert = assertz ),
    add_once(Module:Name/Arity, store(Unit-Source, Assert, Context:Clause, Written)).

%!  empty_queue(-Queue) is det.
%!  queue_fact(+Queue, +Unit, +Fact, +Source, +Stays) is det.
%!  add_queued(+Queue) is det.
%
%   As add_clause/5 for Fact, a Module:Head, but it may wait until add_queued/1. Queue survives
%   backtracking. Adding facts one by one can take time in proportion to those that are there.

empty_queue(queue(0, [])).

queue_fact(Queue, Unit, Module:Fact, Source, Stays) :-
    functor(Fact, Name, Arity, _),
    Predicate = Module:Name/Arity,
    Queue = queue(Count, Earlier),
    ( Earlier = [Predicate-_|_] -> true ; giving(Unit, Predicate, Source, Stays) ),
    nb_setarg(2, Queue, [Predicate-fact(Unit, Source, Fact)]),
    arg(2, Queue, Cell),
    nb_linkarg(2, Cell, Earlier),
    More is Count + 1,
    nb_setarg(1, Queue, More),
    ( More < 20_000 -> true ; add_queued(Queue) ).

add_queued(queue(0, _)) :-
    !.
add_queued(Queue) :-
    arg(2, Queue, Backward),
    nb_setarg(1, Queue, 0),
    nb_setarg(2, Queue, []),
    reverse(Backward, Queued),
    keysort(Queued, Sorted),
    group_pairs_by_key(Sorted, Groups),
    forall(member((Module:Indicator)-Facts, Groups),
           ( length(Facts, Count),
             add_each_once(Module:Indicator, Count, next_facts(Module), Facts)
           )).

next_facts(_, 0, Facts, Facts) :-
    !.
next_facts(Module, Count, [fact(Unit, Source, Fact)|Facts], Rest) :-
    assertz(Module:Fact, Ref),
    note_origin(Ref, Unit, Source, none),
    Fewer is Count - 1,
    next_facts(Module, Fewer, Facts, Rest).

% An uncertain clause with a negative head goes first, so that no plain goal gets past it.
denial((_ :- Body)) :-
    nonvar(Body),
    ( Body = (Choice, _) -> true ; Choice = Body ),
    subsumes_term('by chance'(_, _), Choice),
    arg(2, Choice, Heads),
    memberchk(_-(\+ _), Heads).

giving(Unit, Module:Name/Arity, Source, Stays) :-
    changing(Module:Name/Arity, Stays),
    ( Source = row(_, _) -> Kind = rows, open_for_rows(Module:Name/Arity) ; Kind = clauses ),
    (   gave(Name, Arity, Module, Unit, Kind)
    ->  true
    ;   assertz(gave(Name, Arity, Module, Unit, Kind))
    ).

store(none, Assert, Clause, _) :-
    assert_clause(Assert, Clause, _).
store(Unit-Source, Assert, Clause, Written) :-
    (   Source = row(Label, Number)
    ->  rows_file(Unit, Label, File),
        assert_at(Clause, File, Number)
    ;   assert_clause(Assert, Clause, Ref),
        note_origin(Ref, Unit, Source, Written)
    ).

% assertz/1 knows a guard only in the form that the compiler gives it.
assert_clause(Assert, Module:Clause, Ref) :-
    (   subsumes_term(((_, _) => _), Clause)
    ->  Clause = ((Head, Guard) => Body),
        call(Assert, Module:(?=>(Head, (Guard, !, Body))), Ref)
    ;   call(Assert, Module:Clause, Ref)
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
        changing(Module:Name/Arity, static),
        findall(Ref, predicate_clause(Module:Name/Arity, Ref), Refs),
        forall(member(Ref, Refs), move(Ref, Rewrite, assertz))
    ;   true
    ).

%!  add_rows(+Unit, +Predicate, +Label, +Numbers, +Rows:list) is det.
%
%   Add a fact of Predicate, a Module:Name/Arity, for each list in Rows. They are cited as rows of
%   Label, by the list Numbers or counting from the integer Numbers.

add_rows(Unit, Module:Name/Arity, Label, Numbers, Rows) :-
    giving(Unit, Module:Name/Arity, row(Label, _), dynamic),
    (   Rows == []
    ->  dynamic_for_good(Module:Name/Arity)
    ;   rows_file(Unit, Label, File),
        assert_rows(Rows, Numbers, Module:Name/Arity, File)
    ).

%!  assert_rows(+Rows:list, +Numbers, +Predicate, +File) is det.
%
%   As add_rows/5, for a predicate that is open for rows. File is that of rows_file/3.

assert_rows(Rows, Numbers, Predicate, File) :-
    length(Rows, Count),
    Predicate = Module:Name/_,
    add_each_once(Predicate, Count, next_rows(Module, Name, File), Rows-Numbers).

next_rows(Module, Name, File, Count, Rows-Numbers, Rest) :-
    next_rows(Count, Rows, Numbers, Module, Name, File, Rest).

next_rows(0, Rows, Numbers, _, _, _, Rows-Numbers) :-
    !.
next_rows(Count, [Row|Rows], Numbers, Module, Name, File, Rest) :-
    (   Numbers = [Number|Later]
    ->  true
    ;   Number = Numbers,
        succ(Number, Later)
    ),
    compound_name_arguments(Fact, Name, Row),
    assert_at(Module:Fact, File, Number),
    Fewer is Count - 1,
    next_rows(Fewer, Rows, Later, Module, Name, File, Rest).

%!  count_on(+Predicate, +Count:integer, +Numbers0, -Numbers) is det.
%!  rows_counted(?Predicate, ?Last:integer) is nondet.
%
%   Rows that come from no file are numbered on from the Last that Predicate was given. Numbers0
%   and Numbers are as for add_rows/5, for Count rows.

count_on(Predicate, Count, Numbers0, Numbers) :-
    ( retract(rows_counted(Predicate, Before)) -> true ; Before = 0 ),
    (   Count == 0
    ->  Numbers-Last = Numbers0-Before
    ;   integer(Numbers0)
    ->  Numbers is Before + Numbers0,
        Last is Numbers + Count - 1
    ;   findall(Number, ( member(Each, Numbers0), Number is Before + Each ), Numbers),
        reverse(Numbers, [Last|_])
    ),
    assertz(rows_counted(Predicate, Last)).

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
    changing(Module:Name/Arity, static),
    (   gave(Name, Arity, Module, _, clauses)
    ->  aggregate_all(count,
                      ( clause(Module:Head, Linked, Ref),
                        unlinked(Linked, Read),
                        Read = Body,
                        erase_clause(Ref)
                      ),
                      Count)
    ;   aggregate_all(count, retract(Module:(Head :- Body)), Count),
        ( Count > 0 -> removing ; true )
    ),
    functor(Any, Name, Arity),
    (   clause(Module:Any, _)
    ->  true
    ;   dynamic_for_good(Module:Name/Arity),
        retractall(gave(Name, Arity, Module, _, _)),
        retractall(rows_counted(Module:Name/Arity, _))
    ).

%!  saved_clause(+Head, -Saved) is nondet.
%
%   Saved is clause(Clause, Origin, Written) for each clause of Head, a Module:Goal. Origin is
%   Unit-Source, or `none` for what a goal asserted.

saved_clause(Head, clause(Clause, Origin, Written)) :-
    rule(Head, Clause, Ref),
    origin(Ref, Origin, Written).

origin(Ref, Origin, Written) :-
    (   clause_origin(Ref, Unit, Source, Written)
    ->  Origin = Unit-Source
    ;   Written = none,
        ( clause_unit(Ref, Unit, Source) -> Origin = Unit-Source ; Origin = none )
    ).

:- multifile zoglog_program_hooks:forgetting/1, prolog:error_message//1.

zoglog_program_hooks:forgetting(Root) :-
    forall(program_module(Root, Module), retractall(rows_counted(Module:_, _))),
    forall(( retract(base_unit(Root, _, Named)), ( Unit = Named ; succ(Named, Unit) ) ),
           ( forall(( clause_origin(Ref, Unit, _), \+ clause_property(Ref, erased) ),
                    ( clause_property(Ref, predicate(Predicate)), dynamic(Predicate), erase(Ref) )),
             forget_origins(Unit),
             retractall(gave(_, _, _, Unit, _))
           )).

prolog:error_message(zoglog(_, not_a_clause(Term))) -->
    [ '~p is not a fact or a rule'-[Term] ].
