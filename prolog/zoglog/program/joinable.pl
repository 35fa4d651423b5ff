:- module(zoglog_program_joinable,
          [ must_be_joinable/2          % +Module, +Table
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(columns, [folded/2, table_columns/3]).
:- use_module(held, [needs_rows/1]).
:- use_module(modules, [program_root/2]).

/** <module> Codes that are text in one table and numbers in another

A text file's `10001` is a number, wherever it stands. But a frame or a database may store it as
text, and text= makes it so. The two never unify, and a join on them would be empty without a word.

Two columns are taken to hold the same codes if they share one, and either their names are alike or
the text has leading zeros and the numbers have its length. Only each table's first rows are looked
at, until such a pair is suspected.
*/

%!  must_be_joinable(+Module, +Table:atom) is det.
%
%   No column of Table has codes that a column of another table has in the other type.

must_be_joinable(Module, Table) :-
    (   table_columns(Module, Other, _),
        Other \== Table,
        member(Texts-Numbers, [Table-Other, Other-Table]),
        column(Module, Texts, TextColumn, TextCells, Text-TextRow),
        TextCells = [_|_],
        maplist(is_digits, TextCells),
        column(Module, Numbers, NumberColumn, NumberCells, Number-NumberRow),
        ( alike(TextColumn, NumberColumn) -> true ; same_codes(TextCells, NumberCells) ),
        program_root(Module, Root),
        needs_rows(Root),
        (   member(Text, TextCells), spelt(Number, Text), clause(NumberRow, true)
        ;   member(Number, NumberCells), spelt(Number, Text), clause(TextRow, true)
        )
    ->  throw(error(zoglog(input, unjoinable(Texts-TextColumn, Numbers-NumberColumn, Number)), _))
    ;   true
    ).

% Cells are the first atoms and numbers in the column Name. Row has Cell in that column.
column(Module, Table, Name, Cells, Cell-(Module:Row)) :-
    table_columns(Module, Table, Names),
    length(Names, Arity),
    functor(Row, Table, Arity),
    findall(Row, limit(50, clause(Module:Row, true)), Rows),
    nth1(Place, Names, Name),
    arg(Place, Row, Cell),
    findall(Cell, ( member(Row, Rows), atomic(Cell) ), Cells).

is_digits(Cell) :-
    atom(Cell),
    split_string(Cell, "", "0123456789", [""]).

spelt(Number, Text) :-
    (   atom(Text)
    ->  atom_number(Text, Number),
        format(atom(Text), '~d', [Number])
    ;   integer(Number),
        format(atom(Text), '~d', [Number])
    ).

% As zip and home_zip are.
alike(One, Other) :-
    folded(One, A),
    folded(Other, B),
    ( sub_atom(A, _, _, 0, B) ; sub_atom(B, _, _, 0, A) ).

same_codes(Texts, Numbers) :-
    member(Text, Texts),
    sub_atom(Text, 0, _, _, '0'),
    !,
    atom_length(Text, Length),
    Length > 2,
    forall(member(Number, Numbers), atom_length(Number, Length)).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, unjoinable(Texts-TextColumn, Numbers-NumberColumn, Number))) -->
    [ 'The column ~q of ~q has ~d as text, '-[TextColumn, Texts, Number],
      'and the column ~q of ~q has it as a number, so they never match. '-[NumberColumn, Numbers],
      'Read them alike: the first with numeric= (--numeric-column), ',
      'or the second with text= (--text-column).'
    ].
