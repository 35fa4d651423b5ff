:- module(zoglog_program_csv_facts,
          [ csv_fact_clauses/5          % +Module, +Name, +File, +Options, -Clauses
          ]).
:- use_module(library(apply), [exclude/3, foldl/5, maplist/2, maplist/3, maplist/4]).
:- use_module(library(csv), [csv_options/2, csv_read_row/3]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [max_member/2, member/2, nth1/3]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module(sources, [forget_rows/2, note_rows/4]).
:- autoload(library(zlib), [gzopen/4]).

/** <module> `:- facts` in plain swipl

Reads a tidy CSV or TSV file, gzipped or not, to the facts that Python's reader gives. The first row
is the header unless it holds a number or header(false) is given. What needs more than that, such
as a spreadsheet, a title row or a decimal comma, is refused.
*/

%!  csv_fact_clauses(+Module, +Name, +File, +Options, -Clauses:list) is det.
%
%   Clauses are the rows of File as facts of Name. Options are columns(Names), header(Boolean),
%   missing(Cells) and text(Names).

csv_fact_clauses(Module, Name, File, Options, [(:- dynamic(Name/Arity))|Facts]) :-
    must_be(atom, Name),
    forall(member(Option, Options),
           (   memberchk(Option, [columns(_), header(_), missing(_), text(_)])
           ->  true
           ;   refuse(File, option(Option))
           )),
    prolog_load_context(directory, Directory),
    absolute_file_name(File, Path, [relative_to(Directory), access(read)]),
    file_base_name(Path, Label),
    read_rows(Path, Label, All),
    split_header(All, Options, Header, Body),
    pairs_keys_values(Body, Numbers, Texts),
    option(columns(Wanted), Options, Header),
    maplist(column(Label, Header, Body, Options), Wanted, Columns),
    foldl(next_row, Texts, Rows, Columns, _),
    length(Wanted, Arity),
    maplist(fact(Name), Rows, Facts),
    forget_rows(Module:Name/_, Path),
    note_rows(Module:Name/Arity, Path, Label, Numbers-Rows).

fact(Name, Row, Fact) :-
    Fact =.. [Name|Row].

next_row(_, Row, Columns, Rests) :-
    maplist(head_tail, Columns, Row, Rests).

head_tail([Head|Tail], Head, Tail).

read_rows(Path, Label, Rows) :-
    downcase_atom(Path, Lower),
    (   file_name_extension(_, Extension, Lower),
        memberchk(Extension, [xlsx, xlsm, xls, ods, parquet, json])
    ->  refuse(Label, format)
    ;   file_name_extension(_, gz, Lower)
    ->  Open = gzopen
    ;   Open = open
    ),
    setup_call_cleanup(call(Open, Path, read, File, [encoding(utf8)]),
                       read_string(File, _, Marked),
                       close(File)),
    split_string(Marked, "", "\uFEFF", [Text]),
    separator(Text, Separator),
    csv_options(Compiled, [separator(Separator), convert(false), strip(true), match_arity(false)]),
    setup_call_cleanup(open_string(Text, In), rows(In, Compiled, Label, Rows), close(In)),
    (   Rows = [_-First|_]
    ->  length(First, Width),
        forall(member(Line-Cells, Rows), ( length(Cells, Width) ; refuse(Label, width(Line)) ))
    ;   refuse(Label, empty)
    ).

separator(Text, Separator) :-
    setup_call_cleanup(open_string(Text, In), read_string(In, "\n", "", _, First), close(In)),
    findall(Count-Code,
            ( member(Code, `,;\t|`),
              char_code(Char, Code),
              atomic_list_concat(Parts, Char, First),
              length(Parts, Count)
            ),
            Counts),
    max_member(Most-Found, Counts),
    ( Most > 1 -> Separator = Found ; Separator = 0', ).

rows(In, Options, Label, Rows) :-
    line_count(In, Line),
    (   csv_read_row(In, Row, Options)
    ->  true
    ;   refuse(Label, width(Line))
    ),
    (   Row == end_of_file
    ->  Rows = []
    ;   Row =.. [_|Cells],
        ( maplist(==(''), Cells) -> Rows = Rest ; Rows = [Line-Cells|Rest] ),
        rows(In, Options, Label, Rest)
    ).

split_header([Line-First|Rest], Options, Header, Body) :-
    (   (   option(header(Given), Options)
        ->  Given == true
        ;   \+ ( member(Cell, First), cell_number(Cell, _) )
        )
    ->  Header = First,
        Body = Rest
    ;   findall(Name, ( nth1(Place, First, _), atom_concat(c, Place, Name) ), Header),
        Body = [Line-First|Rest]
    ).

column(Label, Header, Body, Options, Name, Values) :-
    (   nth1(Place, Header, Name)
    ->  true
    ;   refuse(Label, column(Name))
    ),
    option(missing(Given), Options, []),
    ( is_list(Given) -> Marks = [''|Given] ; Marks = ['', Given] ),
    findall(Line-Cell, ( member(Line-Cells, Body), nth1(Place, Cells, Cell) ), Column),
    exclude(marked([?, 'NA'|Marks]), Column, Present),
    option(text(AsText), Options, []),
    (   memberchk(Name, AsText)
    ->  Type = text
    ;   column_type(Label, Present, Type)
    ),
    maplist(cell_value(Type, Marks), Column, Values).

marked(Marks, _-Cell) :-
    memberchk(Cell, Marks).

column_type(Label, Cells, Type) :-
    findall(Number, ( member(_-Cell, Cells), cell_number(Cell, Number) ), Numbers),
    length(Cells, Count),
    length(Numbers, Numeric),
    (   member(_-Code, Cells),
        atom_codes(Code, [0'0, Digit|_]),
        code_type(Digit, digit),
        cell_number(Code, _)
    ->  Type = text
    ;   Count > 0,
        forall(member(_-Cell, Cells), cell_date(Cell, _))
    ->  Type = date
    ;   Numeric =:= Count,
        Count > 0
    ->  ( maplist(integer, Numbers) -> Type = integer ; Type = float )
    ;   member(Line-Stray, Cells),
        \+ cell_number(Stray, _),
        ( Numeric * 2 > Count ; decimal_comma(Stray) )
    ->  refuse(Label, stray(Line, Stray))
    ;   Type = text
    ).

decimal_comma(Cell) :-
    atomic_list_concat([Whole, Fraction], ',', Cell),
    maplist(cell_number, [Whole, Fraction], _).

cell_value(Type, Marks, _-Cell, Value) :-
    (   ( memberchk(Cell, Marks) ; Type \== text, memberchk(Cell, [?, 'NA']) )
    ->  Value = @(none)
    ;   typed(Type, Cell, Value)
    ).

typed(text, Cell, Cell).
typed(integer, Cell, Value) :- cell_number(Cell, Value).
typed(float, Cell, Value) :- cell_number(Cell, Number), Value is float(Number).
typed(date, Cell, Value) :- cell_date(Cell, Value).

% Prolog would also read 0x1F, 0'a and 1r3 as numbers.
cell_number(Cell, Number) :-
    split_string(Cell, "", "0123456789+-.eE", [""]),
    (   sub_atom(Cell, 0, _, _, '.')
    ->  atom_concat(0, Cell, Text)
    ;   Text = Cell
    ),
    atom_number(Text, Number).

cell_date(Cell, date(Year, Month, Day)) :-
    atom_length(Cell, 10),
    atomic_list_concat([Y, M, D], -, Cell),
    atom_length(Y, 4),
    maplist(cell_number, [Y, M, D], [Year, Month, Day]).

refuse(File, Cause) :-
    throw(error(zoglog(input, table(File, Cause)), _)).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, table(File, Cause))) -->
    [ '~w '-[File] ],
    cause(Cause).

cause(option(Option)) --> [ 'cannot be read with ~q'-[Option] ], use_python.
cause(format) --> [ 'is not CSV or TSV' ], use_python.
cause(empty) --> [ 'is empty' ].
cause(width(Line)) --> [ 'row ~d does not have as many cells as the first'-[Line] ], use_python.
cause(column(Name)) --> [ 'has no column ~q'-[Name] ].
cause(stray(Line, Cell)) --> [ 'row ~d has ~q in a column of numbers'-[Line, Cell] ], use_python.

use_python --> [ '. Plain swipl reads only tidy tables; `zoglog repl` reads them all.' ].
