:- module(zoglog_host_api_sql,
          [ sql_plan/7,                 % +Root, +Text, +Parameters, +Count, +Reasons, +Job, -Plan
            example_wordings/4,         % +Root, +Outline, +Examples, -Wordings
            filled_slot/4,              % +Root, +Slot, +Rows, -Texts
            facts_state/5,              % +Root, +Module, +Name, +Arity, -State
            fact_edits/5,               % +Root, +Module, +Name, +Arity, -Edits
            fact_columns/5              % +Root, +Module, +Name, +Arity, -Columns
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../program/decimals', [exact_here/0]).
:- use_module('../../program/effects', [reachable/2]).
:- use_module('../../program/goals', [conjunction/2]).
:- use_module('../../program/held', [facts_stamp/2, held_rows/2, holds_rows/1, table_span/5]).
:- use_module('../../program/missing', [missing/1]).
:- use_module('../../program/predicates', [declared/2, predicate_head/3]).
:- use_module('../queries', [text_query/6]).
:- use_module('../wire', [answer_json/3, host_call/4]).
:- autoload(library(solution_sequences), [limit/2, offset/2]).
:- autoload(spared, [sparing/2]).
:- autoload('../../sql/decisions', [decision_plan/6]).
:- autoload('../../sql/wordings', [example_wording/4, slot_texts/4]).

/** <module> What Python needs to decide many rows by SQL
*/

%!  sql_plan(+Root, +Text, +Parameters, +Count, +Reasons:boolean, +Job, -Plan) is det.
%
%   Plan is that of decision_plan/6 for Count rows of values for Parameters. Python's function
%   Job describes the tables.

sql_plan(Root, Text, Parameters, Count, Reasons, Job, Plan) :-
    text_query(Root, Text, Parameters, Values, _-Outputs, Goal),
    decision_plan(described(Root, Job), Count, Root:Goal, Values-Outputs, Reasons, Plan).

described(Root, Job, Question, Answer) :-
    Question =.. Parts,
    host_call(Root, Job, Parts, Answer).

%!  example_wordings(+Root, +Outline, +Examples:list, -Wordings:list) is det.
%!  filled_slot(+Root, +Slot, +Rows:list, -Texts:list) is det.
%
%   As example_wording/4 for each of Examples, and as slot_texts/4.

example_wordings(Root, Outline, Examples, Wordings) :-
    Worded = maplist(example_wording(Root, Outline), Examples, Wordings),
    findall(Goal, ( declared(Root, template(_, _, _, Goal)), reads_held(Root:Goal) ), Lookups),
    (   Lookups == []
    ->  call(Worded)
    ;   conjunction(Lookups, Asked),
        sparing(Root:Asked, Worded)
    ->  true
    ;   findall([], member(_, Examples), Wordings)
    ).

reads_held(Root:Goal) :-
    holds_rows(Root),
    reachable(Root:Goal, Predicates),
    member(Predicate, Predicates),
    held_rows(Predicate, _),
    !.

filled_slot(Root, Slot, Rows, encoded(Texts)) :-
    slot_texts(Root, Slot, Rows, Texts).

%!  facts_state(+Root, +Module, +Name, +Arity, -State) is det.
%
%   State is [Stamp, Count] for a predicate of facts. Stamp is that of facts_stamp/2.

facts_state(_, Module, Name, Arity, [Stamp, Count]) :-
    facts_stamp(Module:Name/Arity, Stamp),
    functor(Head, Name, Arity),
    once((   held_rows(Module:Name/Arity, Count)
         ;   predicate_property(Module:Head, number_of_clauses(Count))
         ;   Count = 0
         )).

%!  fact_edits(+Root, +Module, +Name, +Arity, -Edits:list) is det.
%
%   Edits is [Key, Places, Before, After] if table_span/5 finds what is left of a table among the
%   facts, which has the rows Before and After around it. Otherwise it is `[]`.

fact_edits(_, Module, Name, Arity, Edits) :-
    (   table_span(Module:Name/Arity, Key, From, To, Places)
    ->  predicate_head(Module:Name/Arity, Head, Cells),
        Count is From - 1,
        findall(Row, ( limit(Count, clause(Head, true)), maplist(plain_cell, Cells, Row) ), Before),
        findall(Row, ( offset(To, clause(Head, true)), maplist(plain_cell, Cells, Row) ), After),
        Edits = [Key, Places, Before, After]
    ;   Edits = []
    ).

%!  fact_columns(+Root, +Module, +Name, +Arity, -Columns:list) is det.
%
%   Columns have the cells of the facts. One of which SQL is to know nothing is `[]`.

fact_columns(_, Module, Name, Arity, Columns) :-
    functor(Head, Name, Arity),
    findall(encoded(Json),
            ( between(1, Arity, Place),
              arg(Place, Head, Cell),
              findall(Cell, clause(Module:Head, true), Cells),
              maplist(plain_cell, Cells, Plain),
              answer_json(Plain, [], Json)
            ),
            Columns).

% Python could not tell a string from an atom, or a float from an exact decimal.
plain_cell(Cell, Plain) :-
    (   (   atom(Cell)
        ;   rational(Cell)
        ;   float(Cell), \+ exact_here
        ;   missing(Cell)
        ;   ground(Cell), Cell = date(Year, Month, Day), integer(Year), integer(Month), integer(Day)
        )
    ->  Plain = Cell
    ;   Plain = []
    ).
