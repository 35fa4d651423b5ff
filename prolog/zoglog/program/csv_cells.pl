:- module(zoglog_program_csv_cells,
          [ cell_kind/2,                % +Cell, -Kind
            column_values/4,            % +Cells, +Missing, +AsText, -Outcome
            first_row/4,                % +First, +Below, :IsExpected, -Role
            folded_name/2               % +Name, -Folded
          ]).
:- use_module(library(apply), [exclude/3, include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, clumped/2, last/2, member/2, nth1/3, sum_list/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module(decimals, [decimal_number/2, exact_here/0]).

/** <module> What the cells of a tidy table mean

This is the part of Python's `zoglog.tables` that needs no judgement. Whatever Python might read in
another way is `doubtful` here, and the table is then refused. A seeded test holds the two together.

A cell is an atom without outer spaces. Its kind is number(Number), date(Y, M, D), `code` (such as
007), `word`, `gap` (such as NA, which is missing among numbers and dates), or `doubtful`.
*/

%!  cell_kind(+Cell:atom, -Kind) is det.

cell_kind(Cell, Kind) :-
    atom_codes(Cell, Codes),
    (   memberchk(Cell, [?, 'NA', na, 'NaN', nan, 'NaT', '<NA>'])
    ->  Kind = gap
    ;   \+ may_be_typed(Codes)
    ->  Kind = word
    ;   phrase(typed(Found), Codes)
    ->  Kind = Found
    ;   is_word(Cell)
    ->  Kind = word
    ;   Kind = doubtful
    ).

may_be_typed([First|Codes]) :-
    (   memberchk(First, `0123456789-+.,$'\u2212\u20ac\u00a3\u00a5\u20b9`)
    ->  true
    ;   Codes = [Second, Third|Rest],
        atom_codes(Start, [First, Second, Third]),
        downcase_atom(Start, Lower),
        (   Lower == inf
        ->  ( Rest == [] ; Rest = `inity` ; Rest = [Next|_], \+ code_type(Next, graph) )
        ;   month(Lower),
            append(_, [0'\s, Digit|_], Rest),
            code_type(Digit, digit)
        )
    ),
    !.

typed(code) --> "0", digits([_|_]).
typed(date(Year, Month, Day)) -->
    integer(4, Year), "-", integer(2, Month), "-", integer(2, Day),
    {   Year > 0,
        date_time_stamp(date(Year, Month, Day, 0, 0, 0, 0, -, -), Stamp),
        stamp_date_time(Stamp, date(Year, Month, Day, _, _, _, _, _, _), 0)
    }.
typed(number(Number)) -->
    ( "-" -> { Sign = `-` } ; { Sign = [] } ),
    digits([First|Rest]),
    { \+ ( First == 0'0, Rest \== [] ), length(Rest, Count), Count < 400 },
    ( "." -> digits(Fraction), { Fraction \== [] } ; { Fraction = [] } ),
    { append(Sign, [First|Rest], Whole), digits_number(Whole, Fraction, Number) }.

% A whole number is an integer, however it is spelt.
digits_number(Whole, Fraction, Number) :-
    (   maplist(==(0'0), Fraction)
    ->  number_codes(Number, Whole)
    ;   exact_here
    ->  format(string(Text), '~s.~s', [Whole, Fraction]),
        decimal_number(Text, Number)
    ;   append(Whole, [0'.|Fraction], Codes),
        catch(number_codes(Number, Codes), error(syntax_error(_), _), fail),
        Number =\= float_integer_part(Number)
    ).

integer(Length, Integer) -->
    digits(Digits),
    { length(Digits, Length), number_codes(Integer, Digits) }.

digits([Digit|Digits]) --> [Digit], { between(0'0, 0'9, Digit) }, !, digits(Digits).
digits([]) --> [].

% It starts as a number might, but is none and no date: 7zip, 10:30, 1.2.3, or a dash.
is_word(Cell) :-
    downcase_atom(Cell, Lower),
    Marks = "0123456789-+.,/: $'\u2212\u2019\u202f\u2009\u20ac\u00a3\u00a5\u20b9",
    split_string(Lower, Marks, "", Runs),
    (   member(Run, Runs),
        \+ memberchk(Run, ["", "e", "t", "z", "am", "pm", "st", "nd", "rd", "th", "utc", "gmt",
                           "inf", "infinity"]),
        \+ ( month(Month), sub_atom(Run, _, _, _, Month) )
    ;   sub_atom(Cell, 0, _, _, '''')
    ;   member(Only, ["0123456789:", "-+.,$"]),
        split_string(Lower, "", Only, [""]),
        \+ split_string(Lower, "", "0123456789", [""])
    ;   split_string(Lower, "", "0123456789.", [""]),
        split_string(Lower, ".", "", [Major, _, Third|Rest]),
        last([Third|Rest], Last),
        forall(member(Part, [Major, Last]), ( string_length(Part, Length), between(1, 2, Length) ))
    ),
    !.

% Python takes off the apostrophe with which it keeps text from being a formula.
is_guarded(Cell) :-
    atom_concat('''', Rest, Cell),
    (   sub_atom(Rest, 0, 1, _, '\t')
    ;   sub_atom(Rest, 0, 1, After, Sign), After > 0, memberchk(Sign, [-, +, =, @])
    ;   is_guarded(Rest)
    ),
    !.

month(Month) :-
    member(Month, [jan, feb, mar, apr, may, jun, jul, aug, sep, oct, nov, dec]).

%!  column_values(+Cells:list, +Missing:list, +AsText:boolean, -Outcome) is det.
%
%   Outcome is values(Values), or doubtful(Cell) if more than this module knows would decide them.
%   Missing has the cells that mean missing.

column_values(Cells, Missing, AsText, Outcome) :-
    msort(Cells, Sorted),
    clumped(Sorted, Counted),
    findall(Kind-(Cell-Count),
            ( member(Cell-Count, Counted),
              \+ memberchk(Cell, Missing),
              ( AsText == true -> Kind = word ; cell_kind(Cell, Kind) )
            ),
            Kinds),
    (   doubtful(Kinds, Cell)
    ->  Outcome = doubtful(Cell)
    ;   (   \+ ( member(Kind-_, Kinds), memberchk(Kind, [word, code]) ),
            typed_member(_, Kinds)
        ->  Gap = @(none)
        ;   Gap = text
        ),
        trie_new(Trie),
        forall(member(Kind-(Cell-_), Kinds),
               ( kind_value(Kind, Cell, Gap, Missing, Value), trie_insert(Trie, Cell, Value) )),
        maplist(looked_up(Trie), Cells, Values),
        Outcome = values(Values)
    ).

looked_up(Trie, Cell, Value) :-
    ( trie_lookup(Trie, Cell, Found) -> Value = Found ; Value = @(none) ).

kind_value(word, Cell, _, _, Text) :-
    ( is_guarded(Cell) -> sub_atom(Cell, 1, _, 0, Text) ; Text = Cell ).
kind_value(code, Cell, _, _, Cell).
kind_value(gap, Cell, Gap, _, Value) :-
    ( Gap == text -> Value = Cell ; Value = Gap ).
kind_value(date(Y, M, D), _, _, _, date(Y, M, D)).
kind_value(number(Number), _, _, Missing, Value) :-
    ( member(Mark, Missing), cell_kind(Mark, number(Number)) -> Value = @(none) ; Value = Number ).

typed_member(Cell, Kinds) :-
    member(Kind-(Cell-_), Kinds),
    compound(Kind).

doubtful(Kinds, Cell) :-
    memberchk(doubtful-(Cell-_), Kinds).
doubtful(Kinds, Cell) :-                % 1.10 beside 1.1
    findall(Number-Each, ( member(number(Number)-(Each-_), Kinds), \+ integer(Number) ), Floats),
    msort(Floats, Sorted),
    append(_, [Same-_, Same-Cell|_], Sorted).
doubtful(Kinds, Cell) :-                % a stray, unless words prevail or all are codes of digits
    once(typed_member(_, Kinds)),
    findall(Each-Count, ( member(Kind-(Each-Count), Kinds), compound(Kind) ), Typed),
    findall(Each-Count, ( member(Kind-(Each-Count), Kinds), memberchk(Kind, [word, code]) ), Words),
    (   Words = [Cell-_|_]
    ->  \+ prevail(Words, Typed),
        \+ forall(member(Kind-(Each-_), Kinds),
                  ( Kind == code ; Kind = number(_), \+ sub_atom(Each, _, _, _, '.') ))
    ;   memberchk(number(_)-_, Kinds),
        memberchk(date(_, _, _)-(Cell-_), Kinds)
    ).

prevail(Many, Few) :-
    maplist(length, [Many, Few], [Distinct, Fewer]),
    Distinct > Fewer,
    maplist(pairs_values, [Many, Few], Counts),
    maplist(sum_list, Counts, [Rows, FewerRows]),
    Rows > FewerRows.

%!  first_row(+First:list, +Below:list, :IsExpected, -Role) is semidet.
%
%   Role is `header` or `data`, where that is evident. Below has the cells under each cell of First
%   that are not empty, in the first thousand rows. IsExpected holds if rules use First's names.

:- meta_predicate first_row(+, +, 0, -).

first_row(First, Below, IsExpected, Role) :-
    maplist(cell_type, First, Types),
    maplist(column_type, Below, ColumnTypes),
    (   maplist(==(word), Types)
    ->  (   nth1(Place, ColumnTypes, Type),
            memberchk(Type, [value, truth]),
            \+ recurs(First, Below, Place),
            ( Type == value ; nth1(Place, Below, Truths), has_yes(Truths) )
        ;   \+ recurs(First, Below, _),
            \+ ( member(Cell, First), has_digit(Cell) ),
            \+ forall(member(Cell, First), ( member(Cells, Below), memberchk(Cell, Cells) )),
            ( is_named(First, Below) ; IsExpected )
        ),
        Role = header
    ;   Types == ColumnTypes,
        memberchk(value, Types),
        \+ memberchk(other, Types),
        \+ ( member(Cell, First), key_name(Cell) ),
        \+ may_number_columns(First),
        Role = data
    ),
    !.

has_yes(Cells) :-
    between(1, 20, Place),
    nth1(Place, Cells, Cell),
    downcase_atom(Cell, Lower),
    memberchk(Lower, [yes, true, false]).

recurs(First, Below, Place) :-
    nth1(Place, First, Cell),
    nth1(Place, Below, Cells),
    memberchk(Cell, Cells).

cell_type(Cell, Type) :-
    cell_kind(Cell, Kind),
    downcase_atom(Cell, Lower),
    (   ( compound(Kind) ; Kind == code )
    ->  Type = value
    ;   memberchk(Lower, [yes, no, true, false])
    ->  Type = truth
    ;   Kind == word,
        \+ sub_atom(Cell, _, _, _, @),
        \+ sub_atom(Cell, _, _, 0, '%'),
        \+ memberchk(Lower, [monday, tuesday, wednesday, thursday, friday, saturday, sunday]),
        \+ memberchk(Lower, ['', 'n/a', '#n/a', null, none, unknown, missing, tbd, -, --])
    ->  Type = word
    ;   Type = other
    ).

% Empty cells are not in Cells, so these may reach further down than Python looks.
column_type(Cells, Type) :-
    findall(Each,
            ( between(1, 20, Place),
              nth1(Place, Cells, Cell),
              \+ cell_kind(Cell, gap),
              cell_type(Cell, Each)
            ),
            Types),
    ( sort(Types, [Only]), Cells = [Top|_], cell_type(Top, Only) -> Type = Only ; Type = other ).

% As in "land, 2022, 2023" or "0, 1, 2".
may_number_columns(First) :-
    findall(N, ( member(Cell, First), cell_type(Cell, value), atom_number(Cell, N) ), All),
    (   All = [0, 1, 2|_]
    ;   All = [_, _|_], forall(member(Year, All), ( Year >= 1900, Year < 2100 ))
    ),
    !.

is_named(First, Below) :-
    (   nth1(Place, First, Cell),
        key_name(Cell),
        nth1(Place, Below, Cells),
        \+ ( nth1(Top, Cells, Next), Top =< 2, ( key_name(Next) ; usual_name(Next) ) )
    ->  true
    ;   Below = [_, _|_],
        maplist(are_codes, Below)
    ->  true
    ;   include(usual_name, First, Usual),
        include(has_pattern, Below, Apart),
        append(Usual, Apart, [_, _|More]),
        ( Usual \== [] ; More \== [] )
    ).

has_pattern(Cells) :-
    (   are_codes(Cells)
    ->  true
    ;   Cells = [_, _, _, _, _, _|_],
        msort(Cells, Sorted),
        clumped(Sorted, Counted),
        \+ memberchk(_-1, Counted)
    ).

are_codes(Cells) :-
    Cells = [_, _|_],
    maplist(has_digit, Cells).

has_digit(Cell) :-
    split_string(Cell, "0123456789", "", [_, _|_]).

key_name(Cell) :-
    folded_name(Cell, Words),
    last(Words, Last),
    memberchk(Last, ["id", "name"]),
    forall(( member(Word, Words), sub_atom(Word, _, 1, _, Char) ), char_type(Char, alnum)).

usual_name(Cell) :-
    folded_name(Cell, [Word]),
    atom_string(Name, Word),
    memberchk(Name, [ key, value, word, label, class, type, kind, category, source, target, from,
                      to, parent, child, subject, predicate, relation, object, node, package,
                      dependency, term, tag, state, status, event, symbol, code, user, role, group,
                      city, country, date
                    ]).

%!  folded_name(+Name, -Words:list(string)) is det.
%
%   Words are those of Name in lower case, whether spaces or underscores part them.

folded_name(Name, Words) :-
    string_lower(Name, Lower),
    split_string(Lower, " _\t\n", "", Parts),
    exclude(==(""), Parts, Words).
