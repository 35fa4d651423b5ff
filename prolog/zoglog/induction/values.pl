:- module(zoglog_induction_values,
          [ new_column/6,               % +Name, +Role, +Cost, +Index, +Answers, -Column
            value_tests//2,             % +Count, +Column
            spans/2,                    % +Count, +Rows
            pair_tests//2,              % +Column, +Column
            both_ways//4,               % +Bits, +Defined, +Cost, +Condition
            finer_tests/2,              % +Test, -Tests
            column_tuples/2,            % +Columns, -Tuples
            cells_groups/2              % +Cells, -Groups
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/2, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(library(ordsets), [ord_intersect/2]).
:- use_module(library(pairs), [pairs_keys/2, pairs_values/2]).
:- use_module('../program/missing', [missing/1]).
:- use_module(bitsets, [list_bits/2, union_bits/2]).
:- use_module(limits, [at_most/3]).
:- set_prolog_flag(optimise, true).

/** <module> The values of a variable, and the tests that they suggest

A column holds a variable's value in each row where it has one. It is a dict:

  | name    | the variable, as in clauses.pl |
  | role    | as in background.pl |
  | cost    | of the goals that bind it |
  | cells   | Value-Row, by row |
  | groups  | Value-Rows, by value |
  | parts   | Value-Bits, or `many` |
  | sample  | some of its values, in order |
  | defined | the rows that have a value |
  | gaps    | the rows whose cell is missing |

A test is test(Bits, Cost, Condition, Source). A goal costs 10, and what is easier to fit by chance
costs a little more. The Source of a threshold is the window of values in which it may be moved.
*/

%!  new_column(+Name, +Role, +Cost, +Index, +Answers:list, -Column) is det.
%
%   Column has argument Index of each Row-Term in Answers.

new_column(Name, Role, Cost, Index, Answers, Column) :-
    cells(Answers, Index, Cells, Missing),
    list_bits(Missing, Gaps),
    cells_groups(Cells, Groups),
    length(Groups, Count),
    (   Count =< 48
    ->  maplist(part, Groups, Parts),
        pairs_values(Parts, Sets),
        union_bits(Sets, Defined)
    ;   Parts = many,
        pairs_values(Cells, Rows),
        list_bits(Rows, Defined)
    ),
    Stride is Count // 150,
    spread(Groups, 0, Stride, Sample),
    Column = column{name: Name, role: Role, cost: Cost, cells: Cells, groups: Groups, parts: Parts,
                    sample: Sample, defined: Defined, gaps: Gaps}.

cells([], _, [], []).
cells([Row-Term|Answers], Index, Cells, Gaps) :-
    arg(Index, Term, Value),
    (   compound(Value),
        missing(Value)
    ->  Gaps = [Row|Later],
        cells(Answers, Index, Cells, Later)
    ;   Cells = [Value-Row|Later],
        cells(Answers, Index, Later, Gaps)
    ).

%!  cells_groups(+Cells:pairs, -Groups:pairs) is det.

cells_groups(Cells, Groups) :-
    keysort(Cells, Sorted),
    (   Sorted = [Value-Row|Rest]
    ->  Groups = [Value-[Row|Rows]|Later],
        groups(Rest, Value, Rows, Later)
    ;   Groups = []
    ).

groups([], _, [], []).
groups([Next-Row|Cells], Value, Rows, Groups) :-
    (   Next == Value
    ->  Rows = [Row|More],
        groups(Cells, Value, More, Groups)
    ;   Rows = [],
        Groups = [Next-[Row|More]|Later],
        groups(Cells, Next, More, Later)
    ).

part(Value-Rows, Value-Bits) :-
    list_bits(Rows, Bits).

spread([], _, _, []).
spread([Value-_|Groups], Wait, Stride, Sample) :-
    (   Wait =:= 0
    ->  Sample = [Value|Later],
        spread(Groups, Stride, Stride, Later)
    ;   Left is Wait - 1,
        spread(Groups, Left, Stride, Sample)
    ).

%!  column_tuples(+Columns:list, -Tuples:list) is det.
%
%   Tuples has Values-Row for each row in which all of Columns have a value. Values is the value
%   itself for one column, and `First+Rest` for more.

column_tuples([Column|Columns], Tuples) :-
    get_dict(cells, Column, Cells),
    (   Columns == []
    ->  Tuples = Cells
    ;   column_tuples(Columns, Later),
        joined(Cells, Later, Tuples)
    ).

joined(Left, Right, Tuples) :-
    (   Left = [Value-Row|Lefts],
        Right = [Values-Other|Rights]
    ->  (   Row =:= Other
        ->  Tuples = [Value+Values-Row|Later],
            joined(Lefts, Rights, Later)
        ;   Row < Other
        ->  joined(Lefts, Right, Tuples)
        ;   joined(Left, Rights, Tuples)
        )
    ;   Tuples = []
    ).

%!  both_ways(+Bits, +Defined, +Cost, +Condition)// is det.
%
%   The test of Condition, and its negation among the rows Defined.

both_ways(Bits, Defined, Cost, Condition) -->
    (   { Bits =:= 0 }
    ->  []
    ;   [ test(Bits, Cost, Condition, none) ],
        (   { Bits =:= Defined }
        ->  []
        ;   { Others is Defined xor Bits, Dearer is Cost + 1 },
            [ test(Others, Dearer, not(Condition), none) ]
        )
    ).

%!  value_tests(+Count, +Column)// is det.
%
%   The tests of one variable against constants and thresholds. There are Count examples.

value_tests(Count, Column) -->
    { column{name: Name, cost: Before, gaps: Gaps, defined: Defined} :< Column,
      Cost is Before + 10,
      constants(Count, Column, Parts),
      length(Column.sample, Values),
      surcharge(Name, Values, Extra),
      Price is Cost + Extra,
      ( Gaps =:= 0 -> Operand = Name ; Operand = present(Name) )
    },
    ( { Gaps =:= 0 } -> [] ; [ test(Gaps, Cost, missing(Name), none) ] ),
    { ( Name = arg(_, literal(_, Own, one)), Own \= [_, _, _, _|_] -> Saved = 8 ; Saved = 0 ) },
    foldl(constant_test(Operand, Defined, Price-Saved), Parts),
    threshold_tests(Column).

% Among many constants some fit by chance, and a predicate of the user's says more than a name.
surcharge(Name, Values, Extra) :-
    (   Name = head(_)
    ->  ( Values > 12 -> Extra = 8 ; Extra = 1 )
    ;   ( Values > 48 -> Extra = 8 ; Extra = 0 )
    ).

% A constant that stands for one example would only remember it.
constants(Examples, Column, Constants) :-
    column{role: Role, parts: Parts, groups: Groups, defined: Defined, sample: Sample} :< Column,
    length(Sample, Count),
    (   Role == key
    ->  Constants = []
    ;   Parts \== many,
        ( Count =< 12 ; \+ measures(Column) )
    ->  foldl(shared_part(Examples, Count), Groups, Parts, Constants, [])
    ;   Least is max(3, popcount(Defined) // 300),
        findall(Part,
                ( member(Value-Rows, Groups),
                  \+ ( number(Value), measures(Column) ),
                  length(Rows, Length),
                  Length >= Least,
                  spans(Examples, Rows),
                  part(Value-Rows, Part)
                ),
                Frequent),
        at_most(300, Frequent, Constants)
    ).

shared_part(Examples, Values, _-Rows, Part) -->
    ( { spans(Examples, Rows) ; Values * 3 =< Examples * 2, Values =< 6 } -> [Part] ; [] ).

%!  spans(+Count, +Rows:list) is semidet.
%
%   Rows belong to more than one of the Count examples.

spans(Count, [First|Rows]) :-
    member(Row, Rows),
    (Row - First) mod Count =\= 0,
    !.

% Some cost is Saved where the constant is written into the goal that binds the variable.
constant_test(Operand, Defined, Cost-Saved, Value-Bits) -->
    { ( number(Value) -> Price is Cost + 1 ; Price = Cost ),
      phrase(both_ways(Bits, Defined, Price, is(Operand, Value)), [test(_, _, Is, none)|Denial]),
      Cheaper is Price - Saved
    },
    [ test(Bits, Cheaper, Is, none) ],
    Denial.

measures(Column) :-
    column{role: Role, sample: [First, Second|_]} :< Column,
    number(First),
    number(Second),
    memberchk(Role, [plain, amount, either, quantity]).

		 /*******************************
		 *          THRESHOLDS          *
		 *******************************/

threshold_tests(Column) -->
    (   { measures(Column) }
    ->  { column{groups: Groups, cost: Before, defined: Defined} :< Column,
          number_groups(Groups, Numbers, Others),
          groups_bits(Others, Words),
          All is Defined xor Words,
          Cost is Before + 13,
          number_operand(Column, Operand)
        },
        ladder(Numbers, 0, scale(Operand, All, Cost))
    ;   { column{sample: [date(_, _, _)|_], groups: Groups, cost: Before} :< Column,
          last(Groups, date(_, _, _)-_)
        }
    ->  { Cost is Before + 13, present_operand(Column, Operand) },
        ladder(Groups, 0, scale(Operand, Column.defined, Cost))
    ;   []
    ).

number_groups(Groups, Numbers, Others) :-
    (   Groups = [Group|Rest],
        Group = Value-_,
        number(Value)
    ->  ( abs(Value) < inf -> Numbers = [Group|Later] ; Numbers = Later ),
        number_groups(Rest, Later, Others)
    ;   Numbers = [],
        Others = Groups
    ).

number_operand(Column, Operand) :-
    column{name: Name, gaps: Gaps, groups: Groups} :< Column,
    last(Groups, Last-_),
    ( Gaps =:= 0, number(Last) -> Operand = Name ; Operand = number(Name) ).

groups_bits(Groups, Bits) :-
    group_rows(Groups, Rows),
    msort(Rows, Sorted),
    list_bits(Sorted, Bits).

group_rows([], []).
group_rows([_-Rows|Groups], All) :-
    append(Rows, Later, All),
    group_rows(Groups, Later).

% The cuts lie evenly by rows and by values at once, so a long thin tail gets its share.
ladder(Groups, Below, Scale) -->
    { length(Groups, Values),
      rows_count(Groups, 0, Rows),
      ( Values =< 20 -> Step = 0 ; Step is Values * Rows // 8 ),
      chunks(Groups, Values-Rows, Step, Chunks)
    },
    rungs(Chunks, Below, Scale).

rows_count([], Count, Count).
rows_count([_-Rows|Groups], Count0, Count) :-
    length(Rows, Length),
    Count1 is Count0 + Length,
    rows_count(Groups, Count1, Count).

chunks([], _, _, []).
chunks([Group|Groups], Totals, Step, [[Group|Chunk]|Chunks]) :-
    chunk(Groups, Group, Totals, Step, Chunk, Rest),
    chunks(Rest, Totals, Step, Chunks).

chunk(Groups, _-Taken, Values-Rows, Room, Chunk, Rest) :-
    length(Taken, Length),
    Left is Room - Length * Values - Rows,
    (   Left > 0,
        Groups = [Group|Later]
    ->  Chunk = [Group|More],
        chunk(Later, Group, Values-Rows, Left, More, Rest)
    ;   Chunk = [],
        Rest = Groups
    ).

rungs(Chunks, Below, Scale) -->
    (   { Chunks = [Lower, Upper|Rest] }
    ->  { Scale = scale(Operand, All, Cost),
          groups_bits(Lower, Bits),
          Under is Below \/ Bits,
          Over is All xor Under,
          last(Lower, Low-_),
          Upper = [High-_|_],
          Window = window(Lower, Upper, Below, Scale)
        },
        (   { bounds(Low, High, AtMost-Most, AtLeast-Least) }
        ->  [ test(Under, Cost, compare(AtMost, Operand, Most), Window),
              test(Over, Cost, compare(AtLeast, Operand, Least), Window)
            ]
        ;   []
        ),
        rungs([Upper|Rest], Under, Scale)
    ;   []
    ).

% Dates are in the standard order of terms.
bounds(Low, High, AtMost, AtLeast) :-
    (   number(Low)
    ->  Low < High,
        roundest(Low, High, Most),
        Down is -High,
        Up is -Low,
        roundest(Down, Up, Negated),
        Least is 0 - Negated,
        AtMost-AtLeast = ((=<)-Most)-((>=)-Least)
    ;   AtMost-AtLeast = ((@=<)-Low)-((@>=)-High)
    ).

% Low =< Cut < High, and no such number has fewer digits.
roundest(Low, High, Cut) :-
    Top is ceiling(log10(max(abs(Low), abs(High)))),
    (   between(0, 17, Finer),
        Power is Top - Finer,
        Unit is 10 ^ max(Power, 0) rdiv 10 ^ max(-Power, 0),
        Exact is ceiling(rationalize(Low) rdiv Unit) * Unit,
        (   \+ integer(Exact),
            ( float(Low) ; float(High) )
        ->  Cut is float(Exact)
        ;   Cut = Exact
        ),
        Cut >= Low,
        Cut < High
    ->  true
    ;   Cut = Low
    ).

%!  finer_tests(+Test, -Tests:list) is semidet.
%
%   Test is a threshold, and Tests are thresholds near it, at a finer grain.

finer_tests(test(_, _, compare(Order, _, _), window(Lower, Upper, Below, Scale)), Tests) :-
    append(Lower, Upper, Groups),
    Groups = [_, _, _|_],
    phrase(ladder(Groups, Below, Scale), Both),
    partition(has_order(Order), Both, Tests, _).

has_order(Order, test(_, _, compare(Order, _, _), _)).

		 /*******************************
		 *        TWO VARIABLES         *
		 *******************************/

%!  pair_tests(+Column, +Other)// is det.
%
%   The tests that two variables are the same, and that one is less.

pair_tests(A, B) -->
    { Defined is A.defined /\ B.defined,
      Cost is A.cost + B.cost + 10
    },
    (   { Defined =\= 0, may_equal(A, B) }
    ->  { related(==, A, B, Same),
          maplist(present_operand, [A, B], [Left, Right])
        },
        both_ways(Same, Defined, Cost, same(Left, Right))
    ;   []
    ),
    (   { Defined =\= 0, may_compare(A, B) }
    ->  { Dearer is Cost + 3 },
        less_tests(A, B, Dearer),
        less_tests(B, A, Dearer)
    ;   []
    ).

present_operand(Column, Operand) :-
    column{name: Name, gaps: Gaps} :< Column,
    ( Gaps =:= 0 -> Operand = Name ; Operand = present(Name) ).

% Two columns of one wide row that share a word, such as `yes`, are seldom about one thing.
may_equal(A, B) :-
    \+ ( A.name = arg(_, Literal), B.name = arg(_, Literal), arg(2, Literal, [_, _, _, _|_]),
         A.parts \== many, length(A.sample, Count), Count < 13
       ),
    \+ ( A.role == quantity, B.role == quantity, A.parts == many, measures(A) ),
    \+ ( A.role == key, measures(B) ; B.role == key, measures(A) ),
    (   A.parts == many,
        B.parts == many
    ->  pairs_keys(A.groups, Left),
        pairs_keys(B.groups, Right),
        ord_intersect(Left, Right)
    ;   ord_intersect(A.sample, B.sample)
    ).

% Each has its middle value inside the range of the other.
may_compare(A, B) :-
    maplist(measures, [A, B]),
    middle_within(A.sample, B.sample),
    middle_within(B.sample, A.sample).

middle_within(Values, [Low|Others]) :-
    length(Values, Count),
    Half is (Count + 1) // 2,
    at_most(Half, Values, Lower),
    last(Lower, Middle),
    last(Others, High),
    Low @=< Middle,
    Middle @=< High.

less_tests(A, B, Cost) -->
    { related(less, A, B, Less),
      related(no_less, A, B, Rest),
      maplist(number_operand, [A, B], [Left, Right])
    },
    [ test(Less, Cost, order(<, Left, Right), none),
      test(Rest, Cost, order(>=, Left, Right), none)
    ].

less(X, Y) :- number(X), number(Y), X < Y.
no_less(X, Y) :- number(X), number(Y), X >= Y.

related(Relation, A, B, Bits) :-
    column{parts: Left} :< A,
    column{parts: Right} :< B,
    (   Left \== many,
        Right \== many
    ->  findall(Both,
                ( member(X-Xs, Left), member(Y-Ys, Right), call(Relation, X, Y), Both is Xs /\ Ys ),
                Sets),
        union_bits(Sets, Bits)
    ;   column_tuples([A, B], Tuples),
        findall(Row, ( member(X+Y-Row, Tuples), call(Relation, X, Y) ), Rows),
        list_bits(Rows, Bits)
    ).
