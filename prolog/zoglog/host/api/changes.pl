:- module(zoglog_host_api_changes,
          [ load/6,                     % +Root, +Key, +Path, +Line, +Text, -Nothing
            add_facts/9,                % +Root, +Name, +Replace, +Label, +Names, +Gaps, ...
            retract_all/4,              % +Root, +Text, +Bindings, -Count
            attach/4,                   % +Root, +Name, +Key, -Nothing
            define/7                    % +Root, +Name, +Inputs, +Key, +Generator, +Purity, ...
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../models/functions', [function_clauses/6]).
:- use_module('../../program/columns', [named_row/3, naming_fault/3, table_columns/3]).
:- use_module('../../program/none', [check_spelling/2]).
:- use_module('../../program/opening', [dynamic_for_good/1]).
:- use_module('../../program/predicates', [program_predicate/2, user_predicate/3]).
:- use_module('../../program/tables', [named_table/1]).
:- use_module('../../program/transactions', [changing/2]).
:- use_module('../bases', [sandboxed/1]).
:- use_module('../displaced', [displace/2, left_out_names/1, reinstate/1]).
:- use_module('../loader', [load_source/5]).
:- use_module('../queries', [bind_parameters/3, text_term/4]).
:- use_module('../store',
              [add_clause/5, begin_unit/3, count_on/4, end_unit/1, remove_clauses/2, supersede/3]).
:- use_module('../tables', [add_table/4, forget_tables/1]).
:- autoload('../../probabilistic/syntax', [problog_clauses/2]).
:- autoload('../../program/lint', [undefined_call/2]).
:- autoload('../sandbox', [check_clause/1]).

/** <module> The changes that Python makes to a knowledge base

The server runs each inside atomically/2.
*/

%!  load(+Root, +Key, +Path, +Line:integer, +Text, -LeftOut:list) is det.
%
%   As load_source/5. A notebook's cell, whose Key is cell(Id), also replaces what other
%   cells gave the predicates that it defines. LeftOut is as for left_out_names/1.

load(Root, Key, Path, Line, Text, LeftOut) :-
    load_source(Root, Key, Path, Line, Text),
    left_out_names(LeftOut),
    ( Key = cell(_) -> supersede(Root, Key, cell(_)) ; true ).

%!  add_facts(+Root, +Name, +Replace:boolean, +Label, +Names, +Gaps, +Numbers, +Rows, -Nil) is det.
%
%   Add a table, whose parts are as for table_declarations/5, as facts of Name. One with no columns
%   gives no facts to Name at whatever arity the rules call it.

add_facts(Root, Name, Replace, Label, Names, Gaps, Numbers, Rows, @(none)) :-
    length(Names, Arity),
    (   Arity > 0
    ->  functor(Head, Name, Arity),
        (   user_predicate(Root, Head, Module)
        ->  true
        ;   Module = Root
        ),
        fact_head(Head),
        replace(Replace, Root, Head),
        forall(( table_columns(Module, Name, Columns), length(Columns, Before), Before \== Arity ),
               ( functor(Old, Name, Before), replace(Replace, Root, Old) )),
        ( Replace == true, named_table(Names) -> forget_tables(Module:Name) ; true ),
        (   Label == Name               % the rows are from no file
        ->  ( Rows = held(_, _, Count) -> true ; length(Rows, Count) ),
            count_on(Module:Name/Arity, Count, Numbers, Cited)
        ;   Cited = Numbers
        ),
        begin_unit(Root, none, Unit),
        add_table(Unit, Module:Name, added, table(Label, Names, Gaps, Cited, Rows))
    ;   forall(( program_predicate(Root, _:Head), functor(Head, Name, _) ),
               replace(Replace, Root, Head)),
        forall(undefined_call(Root, Caller:Name/Count),
               ( changing(Caller:Name/Count, dynamic), dynamic_for_good(Caller:Name/Count) ))
    ).

% Cells are data, so they may not make up a rule or name a module.
fact_head(Head) :-
    (   functor(Head, Name, _),
        ( memberchk(Name, [:-, =>, ?=>, :]) ; sub_atom(Name, 0, _, _, $) )
    ->  throw(error(zoglog(input, built_in(Name)), _))
    ;   true
    ).

replace(Replace, Root, Head) :-
    (   Replace == true,
        user_predicate(Root, Head, Module)
    ->  displace(Root, Module:Head),
        remove_clauses(Root:Head, _)
    ;   true
    ).

%!  retract_all(+Root, +Text, +Bindings:list, -Count:integer) is det.
%
%   Remove the Count facts that match Text, or the rules if it is `Head :- Body`.

retract_all(Root, Text, Bindings, Count) :-
    text_term(Root, Text, Read, Names),
    check_spelling(Root, (?- Read)),
    bind_parameters(Text, Names, Bindings),
    (   naming_fault(Root, Read, Fault)
    ->  throw(error(zoglog(input, Fault), _))
    ;   named_row(Root, Read, Row)
    ->  retract_clauses(Root, Row, Count)
    ;   current_op(950, xfx, Root:(::)),
        problog_clauses(Read, Clauses)
    ->  maplist(retract_clauses(Root), Clauses, [Count|_])
    ;   retract_clauses(Root, Read, Count)
    ).

retract_clauses(Root, Qualified, Count) :-
    strip_module(Root:Qualified, Module, Clause),
    (   nonvar(Clause),
        Clause = (Head :- _)
    ->  true
    ;   Head = Clause
    ),
    (   \+ callable(Head)
    ->  throw(error(zoglog(input, not_a_clause(Clause)), _))
    ;   sandboxed(Root)
    ->  check_clause(Qualified)
    ;   true
    ),
    (   user_predicate(Module, Head, Definer)
    ->  remove_clauses(Module:Clause, Count),
        ( is_most_general_term(Clause) -> reinstate(Definer:Clause) ; true )
    ;   functor(Head, Name, Arity),
        throw(error(existence_error(procedure, Module:Name/Arity), _))
    ).

%!  attach(+Root, +Name, +Key:integer, -Nothing) is det.
%
%   The model Name is the one that Python keeps under Key.

attach(Root, Name, Key, @(none)) :-
    replace_unit(Root, model(Name), ['$zoglog'(model(Name, Key))]).

%!  define(+Root, +Name, +Inputs, +Key, +Generator, +Purity, -Nothing) is det.
%
%   Name is the function that Python keeps under Key.

define(Root, Name, Inputs, Key, Generator, Purity, @(none)) :-
    function_clauses(Name, Inputs, Key, Generator, Purity, Clauses),
    replace_unit(Root, function(Name, Inputs), Clauses).

replace_unit(Root, Key, Clauses) :-
    begin_unit(Root, Key, Unit),
    forall(member(Clause, Clauses), add_clause(Unit, Root:Clause, none, none, dynamic)),
    end_unit(Unit).
