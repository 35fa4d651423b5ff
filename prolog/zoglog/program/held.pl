:- module(zoglog_program_held,
          [ hold_rows/5,                % +Root, +Module:Name/Arity, +Key, +Counts, :Get
            held_rows/2,                % ?Module:Name/Arity, -Count
            held_table/3,               % +Root, -Module:Name/Arity, -Get
            holds_rows/1,               % +Root
            note_query/1,               % +Root
            queried/1,                  % +Root
            fetch_rows/1,               % +Root
            rows_changing/1,            % +Module:Name/Arity
            needs_rows/1,               % +Root
            table_span/5,               % +Module:Name/Arity, -Key, -From, -To, -Places
            held_keys/2,                % +Root, -Keys
            facts_stamp/2               % +Module:Name/Arity, -Stamp
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(changes, [note_change/0, predicate_stamp/3]).
:- use_module(hooks, []).
:- use_module(internals, [in_transaction/0]).
:- use_module(opening, [hold_open/1, let_close/1, open_for_rows/1]).
:- use_module(predicates, [predicate_head/3]).
:- autoload(library(solution_sequences), [limit/2, offset/2]).

/** <module> Large tables whose rows have not been fetched

A million facts take seconds to assert, and SQL does not need them. So Python holds a large table
under a Key, and its predicate has only the first rows. Nobody may see that. The server fetches the
rest before any request that is not known to do without them, and a change fetches them before it
runs a goal or touches the predicate. A base that has once needed its rows holds no more back, so
that no reader pays for a later change.

Fetching changes nothing that anyone has seen, so it waits for no reader. It goes on where it was
stopped.
*/

:- meta_predicate hold_rows(+, +, +, +, 1).
:- dynamic
    held/5,                             % Root, Module:Name/Arity, Key, Fetched/Count, Get
    ends/4,                             % Module:Name/Arity, Root, Key, First-Last clause
    queried/1,                          % Root
    fetched/4.                          % Module:Name/Arity, Root, Key, Stamp

%!  hold_rows(+Root, +Predicate, +Key:integer, +Counts, :Get) is det.
%!  held_rows(?Predicate, -Count:integer) is nondet.
%!  held_table(+Root, -Predicate, -Get) is nondet.
%!  holds_rows(+Root) is semidet.
%
%   Predicate has only some rows of the table Key, and no other clause. Counts is Fetched/Count.
%   call(Get, assert(From, To)) asserts those from From, counted from 0, and before To.
%   call(Get, like(Key, Rows)) gives at least the rows that have each [Place, Cell] of Key, and
%   fails if they are many. call(Get, blank(Places, Rows)) gives the rows at Places, counted from 0,
%   as they would be if all their cells were missing.

hold_rows(Root, Predicate, Key, Counts, Get) :-
    assertz(held(Root, Predicate, Key, Counts, Get)).

held_rows(Predicate, Count) :-
    held(_, Predicate, _, _/Count, _).

held_table(Root, Predicate, Get) :-
    held(Root, Predicate, _, _, Get).

holds_rows(Root) :-
    \+ \+ held(Root, _, _, _, _).

%!  note_query(+Root) is det.
%!  queried(+Root) is semidet.
%
%   Root has had a request that may read its facts.

note_query(Root) :-
    ( queried(Root) -> true ; assertz(queried(Root)) ).

%!  fetch_rows(+Root) is det.
%
%   Root holds no rows back. In a transaction, they must be of tables that it has added itself.

fetch_rows(Root) :-
    (   in_transaction
    ->  fetch_all(Root),
        note_change
    ;   with_mutex(zoglog_held,
                   setup_call_cleanup(hold_open(Root), fetch_all(Root), let_close(Root)))
    ).

fetch_all(Root) :-
    (   held(Root, Predicate, Key, From/Count, Get)
    ->  To is min(Count, From + 20_000),
        open_for_rows(Predicate),
        Step = ( call(Get, assert(From, To)),
                 retract(held(Root, Predicate, Key, _, _)),
                 ( To < Count -> assertz(held(Root, Predicate, Key, To/Count, Get)) ; true )
               ),
        ( in_transaction -> once(Step) ; transaction(Step) ),
        (   To == Count,
            \+ in_transaction           % whose commit would change the stamp
        ->  predicate_stamp(Predicate, clauses, Stamp),
            assertz(fetched(Predicate, Root, Key, Stamp)),
            predicate_head(Predicate, Head, _),
            nth_clause(Head, 1, First),
            nth_clause(Head, Count, Last),
            retractall(ends(Predicate, _, _, _)),
            assertz(ends(Predicate, Root, Key, First-Last))
        ;   true
        ),
        fetch_all(Root)
    ;   true
    ).

%!  rows_changing(+Predicate) is det.
%!  needs_rows(+Root) is det.
%
%   This transaction is about to change Predicate, or to look at any facts of Root.
%
%   @error zoglog_rows_held if others can see the table. Fetch its rows, and then begin again.

rows_changing(Predicate) :-
    (   (   held(Root, Predicate, _, _, _)
        ;   Predicate = Module:Name/_,
            memberchk(Name, [term_expansion, goal_expansion]),
            held(Root, Module:_, _, _, _)
        )
    ->  needs_rows(Root)
    ;   true
    ),
    retractall(fetched(Predicate, _, _, _)).

needs_rows(Root) :-
    (   holds_rows(Root)
    ->  transaction_updates(Updates),
        forall(clause(held(Root, _, _, _, _), true, Ref),
               ( member(Update, Updates), arg(1, Update, Ref) -> true ; throw(zoglog_rows_held) )),
        fetch_rows(Root)
    ;   true
    ).

%!  table_span(+Predicate, -Key, -From:integer, -To:integer, -Places) is semidet.
%
%   The clauses From to To of Predicate, which has changed, are still rows of the table Key: `all`,
%   or those at Places, counted from 0. A clause is only ever added first or last, so that holds
%   between the table's first row and its last. Fails if either of those has gone.

table_span(Predicate, Key, From, To, Places) :-
    ends(Predicate, _, Key, First-Last),
    predicate_head(Predicate, Head, _),
    maplist(clause_place(Head), [First, Last], [From-Top, To-Bottom]),
    (   To - From =:= Bottom - Top
    ->  Places = all
    ;   findall(Line, ( clause(Head, _, Ref), clause_line(Ref, Line) ), Lines),
        Before is From - 1,
        Count is To - Before,
        findall(Place, ( limit(Count, offset(Before, member(Line, Lines))), Place is Line - Top ),
                Places)
    ).

clause_place(Head, Ref, Position-Line) :-
    \+ clause_property(Ref, erased),
    nth_clause(_, Position, Ref),
    nth_clause(Head, Position, Visible),
    Visible == Ref,
    clause_line(Ref, Line).

clause_line(Ref, Line) :-
    ( clause_property(Ref, line_count(Found)) -> Line = Found ; Line = none ).

%!  held_keys(+Root, -Keys:list) is det.
%!  facts_stamp(+Predicate, -Stamp) is det.
%
%   Stamp is table(Key) while Predicate has just the rows of that table, fetched or not. Otherwise
%   it is that of predicate_stamp/3. Keys are those that a Stamp or table_span/5 may still have.

held_keys(Root, Keys) :-
    findall(Key,
            (   held(Root, _, Key, _, _)
            ;   ends(_, Root, Key, First-_),
                \+ clause_property(First, erased)
            ),
            Keys).

facts_stamp(Predicate, Stamp) :-
    (   held(_, Predicate, Key, _, _)
    ->  Stamp = table(Key)
    ;   predicate_stamp(Predicate, clauses, Now),
        ( fetched(Predicate, _, Key, Now) -> Stamp = table(Key) ; Stamp = Now )
    ).

:- multifile zoglog_program_hooks:forgetting/1.

zoglog_program_hooks:forgetting(Root) :-
    retractall(held(Root, _, _, _, _)),
    retractall(ends(_, Root, _, _)),
    retractall(queried(Root)),
    retractall(fetched(_, Root, _, _)).
