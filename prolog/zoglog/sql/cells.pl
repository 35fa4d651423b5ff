:- module(zoglog_sql_cells,
          [ stored_cell/5,              % +Alias, +Place, +Column, -Cell, -Value
            value_cell/2,               % +Value, -Cell
            same_cell/3,                % +A, +B, -Condition
            wider_column/3,             % +A, +B, -Both
            cell_texts/4                % +Column, +Place, +Cell, -Texts
          ]).
:- use_module(library(ordsets), [ord_disjoint/2, ord_union/3]).
:- use_module(nodes).
:- use_module(numbers, [as_number/2, fixed/1]).
:- use_module(text, [node_text/2]).
:- use_module(values, [cell_value/4, kind_tag/2]).

/** <module> Values as the cells of a derived table

A cell is cell(Column, Number, Tag), with two nodes. Column is as in values.pl, and its kinds are an
ordered set. Argument N of a relation is the column `vN` of its table, and `kN` if it mixes kinds.

A value that was read from a table goes back as the cell that it came from. So joins compare small
integers, and DuckDB sees that they are joins. A missing cell's number is the code of its place.
*/

%!  stored_cell(+Alias, +Place:integer, +Column, -Cell, -Value) is det.
%
%   The row Alias has Cell, which stands for Value, as its argument at Place.

stored_cell(Alias, Place, Column, Cell, Value) :-
    Cell = cell(Column, Number, Tag),
    format(string(NumberText), '~w.v~d', [Alias, Place]),
    input(NumberText, none, Number),
    (   Column = column([Kind], _, _, _)
    ->  once(kind_tag(Kind, Tag))
    ;   format(string(TagText), '~w.k~d', [Alias, Place]),
        input(TagText, none, Tag)
    ),
    cell_value(Column, Number, Tag, Value),
    ( fixed(Value) -> true ; remember(cell(Value), Cell) ).

%!  value_cell(+Value, -Cell) is semidet.
%
%   Cell stands for the ground Value. Fails if no column could hold it.

value_cell(Value, Cell) :-
    (   recall(cell(Value), Stored)
    ->  Cell = Stored
    ;   as_number(Value, number(N, Scale, Float))
    ->  integer(Scale),
        1_000_000_000 mod Scale =:= 0,
        range(N, Low, High),
        ( memberchk(Float-Kinds, [false-[exact], true-[float]]) -> true ; Kinds = [exact, float] ),
        once(( kind_tag(exact, IfExact), kind_tag(float, IfFloat) )),
        case(Float, IfFloat, IfExact, Tag),
        Cell = cell(column(Kinds, Low, High, Scale), N, Tag)
    ;   ( atom(Value), Value \== [] -> Code = symbol(Value) ; Value = '$sql'(atom(Code)) )
    ->  once(kind_tag(atom, Tag)),
        Cell = cell(column([atom], 0, 0, 1), Code, Tag)
    ;   Value = '$sql'(either(If, Then, Else)),
        value_cell(Then, cell(ColumnA, NumberA, TagA)),
        value_cell(Else, cell(ColumnB, NumberB, TagB)),
        wider_column(ColumnA, ColumnB, Column),
        case(If, NumberA, NumberB, Number),
        case(If, TagA, TagB, Tag),
        Cell = cell(Column, Number, Tag)
    ).

%!  same_cell(+A, +B, -Condition) is semidet.
%
%   The two cells unify where Condition holds. Fails if their numbers cannot tell.

same_cell(cell(ColumnA, NumberA, TagA), cell(ColumnB, NumberB, TagB), Condition) :-
    arg(1, ColumnA, KindsA),
    arg(1, ColumnB, KindsB),
    (   ord_disjoint(KindsA, KindsB)
    ->  Condition = false
    ;   (   wider_column(ColumnA, ColumnB, _)
        ->  equal(NumberA, NumberB, Numbers)
        ;   rescaled(cell(ColumnA, NumberA, TagA), ColumnB, ScaledA),
            rescaled(cell(ColumnB, NumberB, TagB), ColumnA, ScaledB),
            equal(ScaledA, ScaledB, Numbers)
        ),
        equal(TagA, TagB, Tags),
        and(Numbers, Tags, Condition)
    ).

% Only a column of nothing but exact numbers can take the scale of the Other too.
rescaled(cell(column([exact], Low, High, _), Number, _), Other, Scaled) :-
    arg(4, Other, Scale),
    max(abs(Low), abs(High)) * Scale < 1.0e15,
    node(*, [Number, Scale], none, Scaled).

%!  wider_column(+A, +B, -Both) is semidet.
%
%   The column Both holds the cells of A and B as they are. It is A if B brings nothing new, so
%   that widening ends. Fails if their scales differ.

wider_column(column(KindsA, LowA, HighA, ScaleA), column(KindsB, LowB, HighB, ScaleB),
             column(Kinds, Low, High, Scale)) :-
    ord_union(KindsA, KindsB, Kinds),
    (   \+ has_numbers(KindsB)
    ->  [Low, High, Scale] = [LowA, HighA, ScaleA]
    ;   \+ has_numbers(KindsA)
    ->  [Low, High, Scale] = [LowB, HighB, ScaleB]
    ;   ScaleA == ScaleB,
        Scale = ScaleA,
        Low is min(LowA, LowB),
        High is max(HighA, HighB)
    ).

has_numbers(Kinds) :-
    \+ ord_disjoint(Kinds, [exact, float]).

%!  cell_texts(+Column, +Place:integer, +Cell, -Texts:list) is det.
%
%   Texts are the items of a SELECT that put Cell at Place, in Column.

cell_texts(column(Kinds, Low, High, _), Place, cell(_, Number, Tag), [NumberItem|TagItems]) :-
    (   memberchk(float, Kinds)
    ->  Type = 'DOUBLE'
    ;   max(abs(Low), abs(High)) < 2 ** 31
    ->  Type = 'INTEGER'
    ;   Type = 'BIGINT'
    ),
    node_text(Number, NumberText),
    format(string(NumberItem), '(~w)::~w AS v~d', [NumberText, Type, Place]),
    (   Kinds = [_]
    ->  TagItems = []
    ;   node_text(Tag, TagText),
        format(string(TagItem), '(~w)::TINYINT AS k~d', [TagText, Place]),
        TagItems = [TagItem]
    ).
