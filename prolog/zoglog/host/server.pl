:- module(zoglog_host_server,
          [ exchange/3,                 % +Engine, +Request, -Reply
            start/1                     % :Python
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module('../ebl/entries', [shortcut/3]).
:- use_module('../program/changes', [refresh/1]).
:- use_module('../program/decimals', [exact_data/2]).
:- use_module('../program/declarations', []).
:- use_module('../program/held', [fetch_rows/1, holds_rows/1, note_query/1, queried/1]).
:- use_module('../program/internals',
              [ in_transaction/0, resolving_predicate/1, source_module/2, start_engine/0,
                wrap_transparent/4
              ]).
:- use_module('../program/library', [library_module/2]).
:- use_module('../program/outside', [borrow_library_clauses/0]).
:- use_module('../program/transactions', [atomically/2, tentatively/2]).
:- use_module('../program/mends', []).
:- use_module(forwarding, []).
:- use_module(macros, [confine_macros/0]).
:- use_module(queries, [answer_rows/3, answers/5, prepare/5, prepared_goal/4]).
:- use_module(tabling, [make_room/0, report_tables/1]).
:- use_module(solving, [first_solution/3, solution/2]).
:- use_module(wire).
:- autoload(library(aggregate), [aggregate_all/3]).
:- autoload(library(occurs), [sub_term/2]).
:- autoload(errors, [error_json/2]).

/** <module> Serving Python's requests

Each knowledge base has a pool of engines, and a request runs in one that is free. An engine keeps
its tables and global variables from one request to the next, whichever thread makes it, and stays
suspended inside a goal while Python iterates over its answers.

No engine can yield inside a transaction. So the one that serves a `with` block of Python's waits in
a call to Python instead, from which the block's requests come, each on top of the last.
*/

:- meta_predicate start(2).

%!  exchange(+Engine:integer, +Request:string, -Reply:string) is semidet.
%
%   Reply is that of the engine numbered Engine, or of the calling thread if that is 0. It fails or
%   raises an exception only if the request was stopped, which ends the engine. A negative number
%   is that of a request to the block that this engine is waiting in, which outlives it.

exchange(0, Text, Reply) :-
    !,
    reply(none, Text, Reply).
exchange(Id, Text, Reply) :-
    engine(Id, Engine),
    !,
    engine_post(Engine, Text, Reply).
exchange(Number, Text, Reply) :-
    Number < 0,
    b_setval('$zoglog request', Number),
    source_module(Root, Root),
    borrow_library_clauses,
    make_room,
    reply(Root, Text, Reply).

% Engines are kept as records. Facts would be hidden by, and from, a request's transaction.
engine(Id, Engine) :-
    recorded(Id, zoglog_engine(Engine)).

forget_engine(Id, Engine) :-
    recorded(Id, zoglog_engine(Engine), Record),
    erase(Record).

serve(Root) :-
    start_engine,
    nb_setval('$zoglog tables', 0),
    (   Root == none
    ->  true
    ;   source_module(_, Root),
        module(Root)                    % for the operators of op/3, read/1 and term_to_atom/2
    ),
    repeat,
    engine_fetch(Text),
    reply(Root, Text, Reply),
    ( Root == none -> true ; report_tables(Root) ),
    engine_yield(Reply),
    fail.

reply(Root, Text, Reply) :-
    catch(respond(Root, Text, Json), Error, error_json(Error, Json)),
    json_text(Json, Reply).

% A new engine's first request comes on a small stack, and outside the gate that keeps readers from
% changes. So it must not look at the base.
respond(_, "note_stack", Size) :-
    !,
    statistics(c_stack, Size).
respond(Root, Text, Json) :-
    text_request(Text, Given),
    (   Root == none
    ->  true
    ;   ready(Root, Given)
    ),
    exact_data(Given, Request),
    (   request(Request, Root, [], Found)
    ->  Json = Found
    ;   throw(error(zoglog(prolog, request_failed(Request)), _))
    ),
    flush_output(user_output).

ready(Root, Request) :-
    (   ( queried(Root), \+ holds_rows(Root) ; needs_no_rows(Request) )
    ->  true
    ;   note_query(Root),
        ( holds_rows(Root) -> fetch_untimed(Root) ; true )
    ),
    refresh(Root).

% These requests read no fact of a table, or else know of held.pl.
needs_no_rows(note_stack).
needs_no_rows(change(call('host/api/changes', _, _))).
needs_no_rows(call(File, Name, _)) :-
    memberchk(File:Name,
              [ 'host/api/batches':has_no_effect, 'host/api/closure_sql':_,
                'host/api/forward':goal_indicator, 'host/api/spared':_, 'host/api/sql':_,
                'host/queries':variable_names,
                'models/calls':python_keys, 'program/decimals':exact_base,
                'program/header_names':header_names, 'program/held':held_keys,
                'program/none':refuse_none
              ]).

% Loading a table is no part of the request that happens to come first.
fetch_untimed(Root) :-
    host_call(Root, clock, [stop], _),
    call_cleanup(fetch_rows(Root), host_call(Root, clock, [start], _)).

request(holds(Id, Values), Root, _, Json) :-
    prepared_goal(Id, Values, _, Goal),
    ( shortcut(Root, Goal, Call) -> true ; Call = Root:Goal ),
    (   first_solution(Root, Goal, Call)
    ->  Json = true
    ;   Json = false
    ).
request(once(Id, Values), Root, Names, Json) :-
    prepared_goal(Id, Values, Outputs, Goal),
    (   first_solution(Root, Goal, Root:Goal)
    ->  answer_rows(Outputs, Names, Json)
    ;   Json = null
    ).
request(count(Id, Values), Root, _, Count) :-
    prepared_goal(Id, Values, _, Goal),
    aggregate_all(count, solution(Root, Goal), Count).
request(ask(Id, Values), Root, Names, Json) :-
    answers(Root, Id, Values-Names, suspend(Root), Outcome),
    (   Outcome = done(Json)
    ->  true
    ;   Outcome = left(leave)
    ->  Json = null
    ;   Outcome = left(Request),
        ready(Root, Request),
        request(Request, Root, [], Json)
    ).
request(change(Request), Root, _, Json) :-
    catch(atomically(Root, request(Request, Root, [], Json)), Error, true),
    (   var(Error)
    ->  true
    ;   holds_rows(Root),
        sub_term(Part, Error),
        Part == zoglog_rows_held
    ->  fetch_untimed(Root),
        refresh(Root),
        request(change(Request), Root, [], Json)
    ;   throw(Error)
    ).
request(transaction, Root, _, null) :-
    ignore(atomically(Root, suspend(Root, null, commit))).
request(suppose, Root, _, null) :-
    tentatively(Root, suspend(Root, null, _)).
request(prepare(Id, Text, Parameters), Root, _, Json) :-
    prepare(Root, Id, Text, Parameters, Outputs),
    result_json(Outputs, Json).
request(named(Names, Request), Root, _, Json) :-
    request(Request, Root, Names, Json).
request(call(File, Name, Arguments), _, _, Json) :-
    library_module(File, Module),
    Closure =.. [Name|Arguments],
    call(Module:Closure, Result),
    result_json(Result, Json).
request(open(Id, Root), _, _, null) :-
    engine_create(_, serve(Root), Engine),
    recordz(Id, zoglog_engine(Engine)).
request(close(Id), _, _, null) :-
    forall(forget_engine(Id, Engine), catch(engine_destroy(Engine), error(_, _), true)).
request(abandon, _, _, null) :-         % after a fork, which has ended the threads that ran them
    findall(Id, engine(Id, _), Ids),
    forall(( member(Id, Ids), forget_engine(Id, Engine) ), recordz(zoglog_abandoned, Engine)).
request(signal(Id), _, _, null) :-
    forall(engine(Id, Engine), catch(thread_signal(Engine, poll_host(Id)), error(_, _), true)).
request(before_fork, _, _, null) :-
    set_prolog_gc_thread(false).
request(flush, _, _, null) :-
    forall(stream_property(Stream, output), catch(flush_output(Stream), error(_, _), true)).

% Reply to Python in the middle of a request, and take its next.
suspend(Root, Batch, Request) :-
    json_text(Batch, Reply),
    flush_output(user_output),
    (   in_transaction
    ->  host_call(Root, suspend, [Reply], Text)
    ;   report_tables(Root),
        engine_yield(Reply),
        engine_fetch(Text)
    ),
    text_request(Text, Next),
    exact_data(Next, Read),
    Request = Read.

%!  start(:Python) is det.
%
%   Get ready to serve. Python is as for use_transport/1.

start(Python) :-
    use_transport(Python),
    wrap_predicate(system:halt(_), zoglog, _, throw(error(zoglog(prolog, halt), _))),
    wrap_predicate(system:thread_exit(_), zoglog, Exit, zoglog_host_server:leave(Exit)),
    confine_macros,
    wrap_predicate(system:sleep(Time), zoglog, Sleep, zoglog_host_server:doze(Time, Sleep)),
    forall(member(Create, [engine_create(_, _, _), engine_create(_, _, _, _)]),
           ( predicate_property(Create, implementation_module(Module)),
             wrap_transparent(Module:Create, zoglog, Created,
                              ( Created, zoglog_host_wire:host_call(none, new_engine, [], _) ))
           )),
    resolving_predicate(Resolving),
    wrap_predicate(Resolving, zoglog, Resolve, ( zoglog_host_server:follow_python, Resolve )),
    set_stream(user_output, encoding(utf8)),
    set_stream(user_error, encoding(utf8)).

% SWI-Prolog remembers its working directory, which Python may have left since.
follow_python :-
    (   working_directory(Known, Known),
        \+ same_file(Known, '.')
    ->  host_call(none, directory, [], Directory),
        working_directory(_, Directory)
    ;   true
    ).

% An engine runs in one of Python's threads.
leave(Exit) :-
    (   thread_self(Self),
        is_engine(Self)
    ->  throw(error(zoglog(prolog, thread_exit), _))
    ;   call(Exit)
    ).

% Without the operating system's signals, nothing wakes a sleeping engine.
doze(Time, Sleep) :-
    (   number(Time),
        Time > 0.05
    ->  sleep(0.05),
        Left is Time - 0.05,
        sleep(Left)
    ;   call(Sleep)
    ).

:- multifile zoglog_program_hooks:alone/3, prolog:error_message//1.

zoglog_program_hooks:alone(Root, Changed, Kind) :-
    host_call(Root, alone, [Changed, Kind], _).

prolog:error_message(zoglog(_, halt)) -->
    [ 'The program called halt, which would end Python too. Remove that call.' ].
prolog:error_message(zoglog(_, thread_exit)) -->
    [ 'The program called thread_exit/1, which would end Python''s thread. Remove that call.' ].
prolog:error_message(zoglog(_, request_failed(Request))) -->
    [ 'zoglog could not carry out ~W'-[Request, [quoted(true), max_depth(8)]] ].
