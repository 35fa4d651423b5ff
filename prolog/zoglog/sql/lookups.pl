:- module(zoglog_sql_lookups,
          [ given_rows/4,               % :Source, +Count, -Frame, ?Values
            table_rows/4,               % +Module:Goal, @Wanted, +Frame, -Rows
            frame_definition/2,         % +Frame, -Definition
            frame_most/2                % +Frame, -Most
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module(nodes).
:- use_module(numbers, [fixed/1]).
:- use_module(values, [cell_key/4, cell_value/4, unified/4]).

/** <module> Goals that read a table

A goal that gives a table's key reads at most one row, whose cells become nodes of the caller's own
frame. Goals with one key share that row, so a self-join is one scan. A key that a few rows repeat
still counts as one, and those rows are in doubt.

Any other goal opens a frame, which has a row for each row of the caller's frame and each row of
the table that matches it.

Python keeps the tables, and numbers them from 1. Table 0 has the rows that are to be decided. It
answers call(Source, Question, Answer):

  | table(Module, Name, Arity) | `[Table, Rows]` |
  | column(Table, Place)       | `[Kinds, Low, High, Scale]`, as in values.pl |
  | key(Table, Places)         | `[Share, Mean, Most]` |
  | same(Given, Table, Place)  | whether that column is the column Given of table 0, row by row |

Share of the rows have a key that is repeated. A row's key is in Mean rows, and in at Most so many.

The SQL table `t2` has the cells of its third column as `v3`, and their tags as `k3`. `r` numbers
its rows, and `d_1_3` is 0, 1 or 2 in the only, the first or a later row with its key in those
places. If `t0` has the same rows as `t2`, it has their cells too, as `t2_v3`.
*/

:- meta_predicate given_rows(2, +, -, ?).

asked(Question, Answer) :-
    recall(source, Source),
    remembered(Question, Found, call(Source, Question, Found)),
    Answer = Found.

%!  given_rows(:Source, +Count:integer, -Frame, ?Values:list) is det.
%
%   Frame has the Count rows of table 0, whose cells are Values.

given_rows(Source, Count, Frame, Values) :-
    remember(source, Source),
    remember(given, Count),
    frame(0-0, 0, [], Count, Count, Frame, Row),
    foldl(given_cell(Row), Values, 1, _).

given_cell(Row, Value, Place, Next) :-
    cell(0, Row, Place, Value),
    Next is Place + 1.

%!  table_rows(+Goal, @Wanted, +Frame, -Rows) is semidet.
%
%   Goal, a Module:Fact, is called in Frame. Rows is rows(Inner, Holds, Outer-Own), and the
%   variables of Wanted are bound to the rows of the frame Inner where Holds does. Outer is a doubt
%   in Frame, and Own one in Inner. Fails if Inner would be too large.

table_rows(Module:Goal, Wanted, Frame, rows(Inner, Holds, Outer-Own)) :-
    Goal =.. [Name|Arguments],
    functor(Goal, Name, Arity),
    asked(table(Module, Name, Arity), [Table, Count]),
    findall(key(Place, Key, Doubt, Fixed),
            ( nth1(Place, Arguments, Value),
              ground(Value),
              column(Table, Place, Column),
              cell_key(Column, Value, Key, Doubt),
              ( fixed(Value) -> Fixed = true ; Fixed = false )
            ),
            Known),
    include(varies, Known, Varying),
    (   ( member(One, Varying), Keys = [One] ; member(Keys, [Varying, Known]), Keys \== [] ),
        only_row(Table, Keys, Row, Found, Repeated)
    ->  Inner = Frame
    ;   ( Varying == [] -> Keys = Known ; Keys = Varying ),
        matching_rows(Table, Count, Keys, Frame, Inner, Row),
        Found-Repeated = true-false
    ),
    maplist(arg(3), Keys, Doubts),
    any([Repeated|Doubts], Outer),
    term_singletons(Goal-Wanted, Unused),
    foldl(unified_cell(Table, Row, Unused), Arguments, 1-Found-false, _-Holds-Own).

varies(key(_, _, _, false)).

key_parts(Keys, Places, Nodes) :-
    maplist(arg(1), Keys, Places),
    maplist(arg(2), Keys, Nodes).

only_row(Table, Keys, Row, Found, Repeated) :-
    key_parts(Keys, Places, Nodes),
    asked(key(Table, Places), [Share, _, _]),
    Share =< 0.02,
    (   Share =:= 0,
        Places-Nodes = [Place]-[Node],
        own_cell(Node, Table, Place, Same)
    ->  Row-Found-Repeated = Same-true-false
    ;   ( Share =:= 0 -> Marks = none ; atomic_list_concat([d|Places], '_', Marks) ),
        node(found(Table, Places, Marks), Nodes, none, Row),
        node(known, [Row], none, Found),
        (   Share =:= 0
        ->  Repeated = false
        ;   node(cell(Table, Marks), [Row], 0-1, Mark),
            equal(Mark, 1, First),
            and(Found, First, Repeated)
        )
    ).

own_cell(Node, Table, Place, Row) :-
    ( definition(Node, double, [Cell]) -> true ; Cell = Node ),
    definition(Cell, cell(Its, Name), [Row]),
    atom_concat(v, Digits, Name),
    atom_number(Digits, Own),
    (   Its == 0
    ->  asked(same(Own, Table, Place), true),
        cell(0, Row, Own, Value),
        remember(cell(Table, Row, Place), Value)
    ;   Its-Own == Table-Place
    ).

% A frame is filled whether or not the conditions before it hold, so it must not dwarf the job.
matching_rows(Table, Count, Keys, Parent, Frame, Row) :-
    key_parts(Keys, Places, Nodes),
    ( Keys == [] -> Mean-Most = Count-Count ; asked(key(Table, Places), [_, Mean, Most]) ),
    ( recall(frame(Parent), frame(_, Outer, _)) -> true ; Outer = 1 ),
    Size is Outer * Mean,
    recall(given, Given),
    Size =< 40 * Given + 2 * Count + 1_000_000,
    pairs_keys_values(Pairs, Places, Nodes),
    frame(Parent, Table, Pairs, Size, Most, Frame, Row).

frame(Parent, Table, Keys, Size, Most, Depth-Id, Row) :-
    Definition = scan(Parent, Table, Keys),
    remembered(Definition, Id,
               ( ( recall(frames, Last) -> Id is Last + 1 ; Id = 1 ), remember(frames, Id) )),
    Parent = Above-_,
    Depth is Above + 1,
    remember(frame(Depth-Id), frame(Definition, Size, Most)),
    framed_node(scanned(Depth-Id), [], Depth-Id, none, Row).

%!  frame_definition(+Frame, -Definition) is semidet.
%!  frame_most(+Frame, -Most:integer) is det.
%
%   Definition is scan(Parent, Table, Keys), with a Place-Node for each cell that must match. Frame
%   has at Most so many rows for a row of its parent.

frame_definition(Frame, Definition) :-
    recall(frame(Frame), frame(Definition, _, _)).

frame_most(Frame, Most) :-
    recall(frame(Frame), frame(_, _, Most)).

unified_cell(Table, Row, Unused, Argument, Place-Holds0-Doubt0, Next-Holds-Doubt) :-
    Next is Place + 1,
    (   member(Variable, Unused),
        Variable == Argument
    ->  Holds-Doubt = Holds0-Doubt0
    ;   cell(Table, Row, Place, Value),
        unified(Argument, Value, Same, Unsure),
        and(Holds0, Same, Holds),
        and(Holds0, Unsure, Reached),
        or(Doubt0, Reached, Doubt)
    ).

cell(Table, Row, Place, Value) :-
    remembered(cell(Table, Row, Place), Value,
               ( column(Table, Place, Column),
                 maplist(cell_node(Table, Row, Place), [v, k], [Cell, Tag]),
                 cell_value(Column, Cell, Tag, Value)
               )).

cell_node(Table, Row, Place, Letter, Node) :-
    atom_concat(Letter, Place, Name),
    node(cell(Table, Name), [Row], none, Node).

column(Table, Place, column(Kinds, Low, High, Scale)) :-
    asked(column(Table, Place), [Kinds, Low, High, Scale]).
