:- module(zoglog_host_api_closure_sql,
          [ closure_input/4,            % +Root, +Given, +Earlier, -Input
            closure_plan/4,             % +Root, +Given, +Job, -Plan
            missing_places/5,           % +Root, +Predicate, +Column, +Rows, -Places
            closure_stamp/3             % +Root, +Predicates, -Stamp
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, nth0/3, sum_list/2]).
:- use_module('../../forward/closures',
              [can_update/4, closure_relation/3, read_predicates/2, with_plan/5]).
:- use_module('../../program/changes', [declarations_stamp/2]).
:- use_module('../../program/effects', [reachable/2]).
:- use_module('../../program/goals', [conjunction/2]).
:- use_module('../../program/held', [facts_stamp/2, held_rows/2, held_table/3, holds_rows/1]).
:- use_module('../../program/missing', [missing/1]).
:- use_module('../../program/predicates', [predicate_head/3]).
:- use_module('../wire', [host_call/4]).
:- use_module(forward, [allowed_wanted/3, wanted_head/2]).
:- autoload('../../sql/nodes', [with_nodes/1]).
:- autoload('../../sql/scripts', [closure_script/5, fits_sql/2]).
:- autoload('../../sql/text', [named_symbols/1]).

/** <module> What Python needs to derive a closure by SQL

None of these needs the rows of a table that Python holds.
*/

%!  closure_input(+Root, +Given:list, +Earlier, -Input:list) is det.
%
%   Input is [Rows, Digest, HasGoal]. Deriving Given from scratch reads Rows clauses. That is 0 if
%   the closure Earlier can be updated, and for a goal once Prolog has all the rows, of which it
%   then reads few. Digest tells which predicates Given stands for now.

closure_input(Root, Given, Earlier, [Rows, Digest, @(HasGoal)]) :-
    allowed_wanted(Root, Given, Wanted),
    variant_sha1(Wanted, Digest),
    ( memberchk(goal(_), Wanted) -> HasGoal = true ; HasGoal = false ),
    (   ( holds_rows(Root) ; HasGoal == false, \+ can_update(Root, Wanted, Earlier, _) )
    ->  maplist(wanted_head, Wanted, Heads),
        conjunction(Heads, Body),
        reachable(Root:Body, Predicates)
    ;   Predicates = []
    ),
    maplist(row_count, Predicates, Counts),
    sum_list(Counts, Rows).

row_count(Predicate, Count) :-
    predicate_head(Predicate, Head, _),
    once((   held_rows(Predicate, Count)
         ;   predicate_property(Head, number_of_clauses(Count))
         ;   Count = 0
         )).

%!  closure_plan(+Root, +Given:list, +Job, -Plan) is det.
%
%   Plan is [Steps, Symbols, Results, Predicates, Stamp], or `@(none)` if SQL cannot derive Given.
%   Steps are those of closure_script/5, and Python's function Job describes the tables for it.
%   Results has [Name, Arity, HasRules, Table, Columns] for each predicate of the closure, with
%   [Kinds, Scale] for a column. Stamp is that of the Predicates that the closure rests on.

closure_plan(Root, Given, Job, Plan) :-
    allowed_wanted(Root, Given, Wanted),
    (   with_plan(Root, Wanted, Store, Strata,
                  ( fits_sql(Store, Strata), with_nodes(plan(Root, Job, Store, Strata, Found)) ))
    ->  Plan = Found
    ;   Plan = @(none)
    ).

plan(Root, Job, Store, Strata, [Steps, Symbols, Results, Predicates, Stamp]) :-
    closure_script(Store, Strata, described(Root, Job), Steps, Tables),
    named_symbols(Symbols),
    findall(Result, result(Store, Tables, Result), Results),
    read_predicates(Store, Read),
    findall([Module, Name, Arity], member(Module:Name/Arity, Read), Predicates),
    closure_stamp(Root, Predicates, Stamp).

described(Root, Job, Module:Name/Arity, Table, Columns) :-
    host_call(Root, Job, [Module, Name, Arity], [Table, Described]),
    maplist(column, Described, Columns).

column([Found, Low, High, Scale], column(Kinds, Low, High, Scale)) :-
    sort(Found, Kinds).

result(Store, Tables, [Name, Arity, @(HasRules), Table, Described]) :-
    closure_relation(Store, _:Name/Arity, Relation),
    ( Relation = derived(_) -> HasRules = true ; HasRules = false ),
    ( memberchk(Relation-Found, Tables) -> Found = Table-Columns ; Table-Columns = @(none)-[] ),
    findall([Kinds, Scale], member(column(Kinds, _, _, Scale), Columns), Described).

%!  missing_places(+Root, +Predicate:list, +Column:integer, +Rows:list, -Places:list) is det.
%
%   Places tell apart the missing cells of Predicate, a [Module, Name, Arity], and are in their order.
%   They are those in Column and in Rows, both counted from 0.

missing_places(Root, [Module, Name, Arity], Column, Rows, Places) :-
    predicate_head(Module:Name/Arity, Head, Cells),
    nth0(Column, Cells, Cell),
    (   held_table(Root, Module:Name/Arity, Get)
    ->  call(Get, blank(Rows, Blanks)),
        Source = member(Cells, Blanks)
    ;   Source = clause(Head, true)
    ),
    findall(Place, ( Source, missing(Cell), ( Cell = @(missing(Place)) -> true ; Place = '' ) ),
            Places).

%!  closure_stamp(+Root, +Predicates:list, -Stamp:atom) is det.
%
%   Stamp changes when a declaration does, or a clause of Predicates, each a [Module, Name, Arity].

closure_stamp(Root, Predicates, Stamp) :-
    declarations_stamp(Root, Declarations),
    findall(Each, ( member([Module, Name, Arity], Predicates), facts_stamp(Module:Name/Arity, Each) ),
            Stamps),
    variant_sha1(Declarations-Stamps, Stamp).
