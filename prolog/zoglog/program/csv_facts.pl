:- module(zoglog_program_csv_facts,
          [ csv_fact_clauses/5          % +Module, +Name, +File, +Options, -Clauses
          ]).
:- use_module(library(apply), [exclude/3, foldl/5, include/3, maplist/2, maplist/3]).
:- use_module(library(csv), [csv_options/2, csv_read_row/3]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [append/3, member/2, nth1/3]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(library(pairs), [pairs_keys_values/3, pairs_values/2]).
:- use_module(csv_cells, [cell_kind/2, column_values/4, first_row/4, folded_name/2]).
:- use_module(internals, [source_located/4]).
:- use_module(sources, [rows_file/3]).
:- use_module(tables, [consulted_table/5]).
:- autoload(header_names, [has_header_name/2, header_names/4]).
:- autoload(library(zlib), [gzopen/4]).

/** <module> `:- facts` in plain swipl

Reads a tidy CSV or TSV file in UTF-8, gzipped or not, to the facts that Python's reader gives. What
needs more than that, such as a spreadsheet, a title row or a decimal comma, is refused.
*/

%!  csv_fact_clauses(+Module, +Name, +File, +Options, -Clauses:list) is det.
%
%   Clauses are the rows of File as facts of Name. Options are columns(Names), header(Boolean),
%   missing(Cells) and text(Names).

csv_fact_clauses(Module, Name, File, Options, [(:- dynamic(Name/Arity))|Clauses]) :-
    must_be(atom, Name),
    forall(member(Option, Options),
           (   memberchk(Option, [columns(_), header(_), missing(_), text(_)])
           ->  true
           ;   refuse(File, option(Option))
           )),
    prolog_load_context(directory, Directory),
    absolute_file_name(File, Path, [relative_to(Directory), access(read)]),
    file_base_name(Path, Label),
    read_rows(Path, Label, Separator, All),
    check_layout(Label, All),
    split_header(Module:Name, Label, All, Options, Header, Body),
    pairs_keys_values(Body, Numbers, Texts),
    Table = table(Label, Separator, Header, Body),
    places(Table, columns, Options, Wanted),
    places(Table, text, Options, AsText),
    listed(missing, Options, Given),
    findall(Mark, ( member(Each, [''|Given]), format(atom(Mark), '~w', [Each]) ), Missing),
    maplist(column(Table, Missing, AsText), Wanted, Columns),
    foldl(next_row, Texts, Cells, Columns, _),
    findall(Column, ( member(Place, Wanted), nth1(Place, Header, Column) ), Names),
    length(Wanted, Arity),
    consulted_table(Module:Name, table(Label, Names, _, Numbers, Cells), Rows, Facts, Clauses),
    rows_file(0, Label, Cited),
    maplist(fact(Name, Cited), Numbers, Rows, Facts).

fact(Name, Cited, Number, Row, Located) :-
    Fact =.. [Name|Row],
    source_located(Cited, Number, Fact, Located).

next_row(_, Row, Columns, Rests) :-
    maplist(head_tail, Columns, Row, Rests).

head_tail([Head|Tail], Head, Tail).

read_rows(Path, Label, Separator, Rows) :-
    downcase_atom(Path, Lower),
    ( file_name_extension(Inner, gz, Lower) -> Open = gzopen ; Inner = Lower, Open = open ),
    file_name_extension(_, Extension, Inner),
    (   memberchk(Extension, [csv, tsv, txt, tab, dat, data, ''])
    ->  true
    ;   refuse(Label, format)
    ),
    setup_call_cleanup(call(Open, Path, read, File, [type(binary)]),
                       read_string(File, _, Bytes),
                       close(File)),
    ( plain_text(Bytes, Text) -> true ; refuse(Label, encoding) ),
    ( separator(Text, Extension, Separator) -> true ; refuse(Label, separator) ),
    csv_options(Compiled, [separator(Separator), convert(false), match_arity(false)]),
    setup_call_cleanup(open_string(Text, In), rows(In, Compiled, Label, Rows), close(In)).

% Prolog decodes any bytes, so only the way back shows that they were UTF-8.
plain_text(Bytes, Text) :-
    string_codes(Bytes, Marked),
    ( Marked = [0xEF, 0xBB, 0xBF|Codes] -> true ; Codes = Marked ),
    \+ memberchk(0, Codes),
    string_bytes(Decoded, Codes, utf8),
    string_bytes(Decoded, Again, utf8),
    Again == Codes,
    atomic_list_concat(Lines, '\r\n', Decoded),
    atomic_list_concat(Lines, '\n', Text),
    split_string(Text, "\r\u00a0\ufeff", "", [_]).

separator(Text, Extension, Separator) :-
    setup_call_cleanup(open_string(Text, In), read_string(In, "\n", "", _, First), close(In)),
    \+ sub_string(First, _, _, _, "sep="),
    \+ split_string(First, "", ",;\t|\s", [""]),
    (   include(occurs_in(First), `,;\t|`, [Only])
    ->  Separator = Only
    ;   ( memberchk(Extension, [csv, tsv]) -> Others = `,;\t|` ; Others = `,;\t|\s` ),
        include(occurs_in(Text), Others, []),
        Separator = 0',
    ).

occurs_in(Text, Code) :-
    char_code(Char, Code),
    once(sub_string(Text, _, _, _, Char)).

rows(In, Options, Label, Rows) :-
    line_count(In, Line),
    (   csv_read_row(In, Row, Options)
    ->  true
    ;   refuse(Label, untidy(Line))
    ),
    (   Row == end_of_file
    ->  Rows = []
    ;   Row =.. [_|Fields],
        ( maplist(stripped, Fields, Cells) -> true ; refuse(Label, untidy(Line)) ),
        ( maplist(==(''), Cells) -> Rows = Rest ; Rows = [Line-Cells|Rest] ),
        rows(In, Options, Label, Rest)
    ).

% A quote after a space opens a quoted cell for Python, and not for library(csv).
stripped(Field, Cell) :-
    split_string(Field, "",
                 "\s\t\n\v\f\x1c\\x1d\\x1e\\x1f\\x85\\u1680\u2000\u2001\u2002\u2003\u2004\u2005\c
                  \u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000",
                 [Text]),
    atom_string(Cell, Text),
    ( Cell == Field -> true ; \+ sub_atom(Cell, 0, _, _, '"') ).

% Python would take a sparse or detached first row for a title, and leave out rows of totals.
check_layout(Label, Rows) :-
    ( Rows = [Top-First|Rest] -> true ; refuse(Label, empty) ),
    length(First, Width),
    forall(member(Line-Cells, Rows), ( length(Cells, Width) -> true ; refuse(Label, width(Line)) )),
    (   ( memberchk('', First) ; detached(Top-First, Rest) )
    ->  refuse(Label, untidy(Top))
    ;   append(_, [Line-Cells|Below], Rest),
        may_be_total(Cells, Below)
    ->  refuse(Label, untidy(Line))
    ;   true
    ).

may_be_total(Cells, Below) :-
    exclude(==(''), Cells, [Cell|Others]),
    downcase_atom(Cell, Lower),
    (   Below = [_, _, _, _|_]
    ->  sub_atom(Lower, _, _, _, tota),
        Names = []
    ;   Names = ["sum", "summe", "gesamt"]
    ),
    split_string(Lower, " :", "", Words),
    member(Word, Words),
    memberchk(Word, [ "total", "totals", "totale", "totaal", "subtotal", "subtotals", "sub-total",
                      "sub-totals"
                    | Names
                    ]),
    member(Other, Others),
    split_string(Other, "0123456789", "", [_, _|_]),
    !.

detached(Above-[Cell|_], [Line-Cells|Rows]) :-
    (   ( Line > Above + 1 ; sub_atom(Cell, 0, _, _, #) )
    ->  true
    ;   memberchk('', Cells),
        Line < 32,
        detached(Line-Cells, Rows)
    ).

split_header(Table, Label, [Line-First|Rest], Options, Header, Body) :-
    (   role(Table, First, Rest, Options, Role)
    ->  true
    ;   refuse(Label, header(Line))
    ),
    (   Role == header
    ->  ( First = [_, _|_], memberchk(Again-First, Rest) -> refuse(Label, untidy(Again)) ; true ),
        Header = First,
        Body = Rest
    ;   findall(Name, ( nth1(Place, First, _), atom_concat(c, Place, Name) ), Header),
        Body = [Line-First|Rest]
    ).

role(Table, First, Rest, Options, Role) :-
    (   option(header(Given), Options)
    ->  memberchk(Given-Role, [true-header, false-data])
    ;   member(Key, [columns, text]),
        listed(Key, Options, Names),
        member(Name, Names),
        atom(Name),
        \+ memberchk(Name, [true, false]),
        member(Cell, First),
        maplist(folded_name, [Name, Cell], [Same, Same])
    ->  Role = header
    ;   length(Sample, 999),
        ( append(Sample, _, Rest) -> Top = Sample ; Top = Rest ),
        findall(Filled,
                ( nth1(Place, First, _), cells(Top, Place, Cells), exclude(==(''), Cells, Filled) ),
                Below),
        first_row(First, Below, used_in_rules(Table, First), Role)
    ).

used_in_rules(Module:Table, Cells) :-
    prolog_load_context(file, File),
    header_names(Module, Table, File, Names),
    has_header_name(Cells, Names).

cells(Rows, Place, Cells) :-
    pairs_values(Rows, Lists),
    maplist(nth1(Place), Lists, Cells).

listed(Key, Options, List) :-
    Option =.. [Key, Given],
    option(Option, Options, []),
    ( is_list(Given) -> List = Given ; List = [Given] ).

% Places are those of the columns that the option Key names.
places(table(Label, _, Header, _), Key, Options, Places) :-
    listed(Key, Options, Names),
    (   ( Key-Names == columns-[] ; Key-Names == text-[true] )
    ->  findall(Place, nth1(Place, Header, _), Places)
    ;   Key-Names == text-[false]
    ->  Places = []
    ;   maplist(place(Label, Header), Names, Places)
    ).

place(Label, Header, Name, Place) :-
    (   nth1(Place, Header, Name)
    ->  true
    ;   findall(At, ( nth1(At, Header, Each), maplist(folded_name, [Name, Each], [Same, Same]) ),
                [Only])
    ->  Place = Only
    ;   refuse(Label, column(Name))
    ).

column(table(Label, Separator, _, Body), Missing, AsText, Place, Values) :-
    cells(Body, Place, Cells),
    ( memberchk(Place, AsText) -> IsText = true ; IsText = false ),
    column_values(Cells, Missing, IsText, Outcome),
    (   (   Outcome = doubtful(Cell)
        ;   IsText == false,
            may_group_digits(Separator, Body, Cells, Cell)
        )
    ->  once(( member(Line-Row, Body), nth1(Place, Row, Cell) )),
        refuse(Label, cell(Line, Cell))
    ;   Outcome = values(Values)
    ).

% The point of Cell may be no decimal mark: others in the file are commas, or it may be a thousand.
may_group_digits(Separator, Body, Cells, Cell) :-
    include(is_decimal, Cells, [Cell|Pointed]),
    (   Separator == 0';,
        forall(member(Each, [Cell|Pointed]), sub_atom(Each, _, 1, 3, '.'))
    ;   member(_-Row, Body),
        member(Other, Row),
        once(sub_atom(Other, _, _, _, ',')),
        split_string(Other, "", "0123456789-+.,eE ", [""])
    ),
    !.

is_decimal(Cell) :-
    once(sub_atom(Cell, _, _, _, '.')),
    cell_kind(Cell, number(_)).

refuse(File, Cause) :-
    throw(error(zoglog(input, table(File, Cause)), _)).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, table(File, Cause))) -->
    [ '~w '-[File] ],
    cause(Cause).

cause(option(Option)) --> [ 'cannot be read with ~q'-[Option] ], use_python.
cause(format) --> [ 'is not CSV or TSV' ], use_python.
cause(encoding) --> [ 'is not plain UTF-8 text' ], use_python.
cause(separator) --> [ 'does not show its separator on its first line' ], use_python.
cause(empty) --> [ 'is empty' ].
cause(width(Line)) --> [ 'row ~d does not have as many cells as the first'-[Line] ], use_python.
cause(untidy(Line)) -->
    [ 'row ~d may be a title, a total or badly quoted, or repeat the header'-[Line] ],
    use_python.
cause(header(Line)) -->
    [ 'row ~d may be the header or the first row of data. '-[Line],
      'Say which, with the option header(true) or header(false)'
    ].
cause(column(Name)) --> [ 'has no column ~q'-[Name] ].
cause(cell(Line, Cell)) -->
    [ 'row ~d has ~q, which can be read in two ways or is unlike its column. '-[Line, Cell],
      'The option text([Column]) keeps a column as text'
    ],
    use_python.

use_python --> [ '. Plain swipl reads only tidy tables; `zoglog repl` reads them all.' ].
