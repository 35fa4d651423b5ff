:- module(zoglog_sql_values,
          [ cell_value/4,               % +Column, +Cell, +Tag, -Value
            cell_key/4,                 % +Column, +Value, -Key, -Doubt
            kind_tag/2,                 % ?Kind, ?Tag
            unified/4,                  % ?A, ?B, -Holds, -Doubt
            ordered/5,                  % +A, +B, -Less, -Same, -Doubt
            chosen/4,                   % +If, +Then, +Else, -Value
            blank/2,                    % @Value, -Condition
            value_nodes/2,              % @Value, -Nodes
            map_nodes/3                 % :Change, @Value0, -Value
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3, maplist/4]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(nodes).
:- use_module(numbers).

/** <module> Terms that differ from row to row

A value is a Prolog term, in which a part that SQL supplies is `'$sql'(What)`:

  | number(N, D, Float) | see numbers.pl |
  | atom(Code)          | Python numbers the atoms |
  | either(If, A, B)    | the ground value A where If holds, and otherwise B |
  | missing(Cell)       | a missing cell |
  | other(Cell)         | a cell of which SQL knows nothing, such as a string or a huge number |

A date is date(Y, M, D) with three such numbers. A variable is unbound in every row or in none.

A table's cell is one number: its value times the column's scale, an atom's code, or a date as
yyyymmdd. Where a column mixes kinds, a tag says which. A column is column(Kinds, Low, High, Scale),
and Low and High bound its numbers as they are stored.
*/

:- meta_predicate map_nodes(2, +, -).

%!  kind_tag(?Kind:atom, ?Tag:integer) is nondet.
%
%   As in pyhost/zoglog/tables/coding.py. An `exact` number is an integer or a decimal.

kind_tag(Kind, Tag) :-
    nth0(Tag, [exact, float, atom, date, missing, other], Kind).

%!  cell_value(+Column, +Cell, +Tag, -Value) is det.
%
%   Value is what the nodes Cell and Tag stand for in Column.

cell_value(Column, Cell, Tag, Value) :-
    Column = column(Kinds, _, _, _),
    findall(Kind, ( kind_tag(Kind, _), memberchk(Kind, Kinds) ), Ordered),
    ( Ordered = [First|Rest] -> true ; First-Rest = other-[] ),
    kind_value(First, Column, Cell, Plain),
    foldl(or_kind(Column, Cell, Tag), Rest, Plain, Value).

or_kind(Column, Cell, Tag, Kind, Else, Value) :-
    kind_tag(Kind, Number),
    equal(Tag, Number, If),
    kind_value(Kind, Column, Cell, Then),
    chosen(If, Then, Else, Value).

kind_value(exact, column(_, Low, High, Scale), Cell, '$sql'(number(N, Scale, false))) :-
    node(double, [Cell], Low-High, N).
kind_value(float, column(_, Low, High, _), Cell, '$sql'(number(N, 1, true))) :-
    node(double, [Cell], Low-High, N).
kind_value(atom, _, Cell, '$sql'(atom(Cell))).
kind_value(date, _, Cell, date(Year, Month, Day)) :-
    node(small, [Cell], 10101-99991231, Packed),
    digits(Packed, 10000, 101-1231, Year, Rest),
    digits(Rest, 100, 1-31, Month, D),
    Day = '$sql'(number(D, 1, false)).
kind_value(missing, _, Cell, '$sql'(missing(Cell))).
kind_value(other, _, Cell, '$sql'(other(Cell))).

digits(Node, Unit, Range, '$sql'(number(High, 1, false)), Low) :-
    calculated(/, [Node, Unit], Quotient),
    calculated(floor, [Quotient], High),
    calculated(*, [High, Unit], Most),
    calculated(-, [Node, Most], Rest),
    node(small, [Rest], Range, Low).

%!  cell_key(+Column, +Value, -Key, -Doubt) is semidet.
%
%   A cell of Column that unifies with the ground Value is stored as Key, or else Doubt holds. Other
%   cells may be stored so too. Fails if Column has cells of which SQL knows nothing.

cell_key(Column, Value, Key, Doubt) :-
    Column = column(Kinds, _, _, Scale),
    \+ memberchk(other, Kinds),
    (   Value = '$sql'(either(If, A, B))
    ->  cell_key(Column, A, KeyA, DoubtA),
        cell_key(Column, B, KeyB, DoubtB),
        case(If, KeyA, KeyB, Key),
        case(If, DoubtA, DoubtB, Doubt)
    ;   code(Value, Code)
    ->  Key-Doubt = Code-false
    ;   as_number(Value, Number)
    ->  ( applied(*, [Number, number(Scale, 1, false)], number(N, D, _), Doubt) -> true ),
        calculated(/, [N, D], Key)
    ;   Value = date(Y, M, D),
        evaluated(Y * 10000 + M * 100 + D, number(Key, 1, _), Doubt)
    ->  true
    ;   Key = -1,
        (   ( Value = '$sql'(missing(_)), \+ memberchk(missing, Kinds) ; atomic(Value) )
        ->  Doubt = false
        ;   Doubt = true
        )
    ).

code(Value, Code) :-
    ( atom(Value), Value \== [] -> Code = symbol(Value) ; Value = '$sql'(atom(Code)) ).

%!  chosen(+If, +Then, +Else, -Value) is det.
%
%   Value is Then where If holds, and otherwise Else. Both are ground.

chosen(If, Then, Else, Value) :-
    (   ( If == true ; Then == Else )
    ->  Value = Then
    ;   If == false
    ->  Value = Else
    ;   as_number(Then, A),
        as_number(Else, B),
        chosen_number(If, A, B, Number)
    ->  number_value(Number, Value)
    ;   \+ ( atom(Then), atom(Else) ),
        code(Then, A),
        code(Else, B)
    ->  case(If, A, B, Code),
        Value = '$sql'(atom(Code))
    ;   alike(Then, Else, Name, As, Bs)
    ->  maplist(chosen(If), As, Bs, Values),
        compound_name_arguments(Value, Name, Values)
    ;   Value = '$sql'(either(If, Then, Else))
    ).

alike(A, B, Name, As, Bs) :-
    compound(A),
    compound(B),
    compound_name_arity(A, Name, Arity),
    compound_name_arity(B, Name, Arity),
    Name \== '$sql',
    \+ is_dict(A),
    compound_name_arguments(A, _, As),
    compound_name_arguments(B, _, Bs).

%!  unified(?A, ?B, -Holds, -Doubt) is semidet.
%
%   A and B unify where Holds does, and their variables are bound as in those rows. Fails if that
%   would make a cyclic term, or bind a variable in only some of them.

unified(A, B, Holds, Doubt) :-
    (   A == B
    ->  Holds-Doubt = true-false
    ;   ( var(A) ; var(B) )
    ->  unify_with_occurs_check(A, B),
        Holds-Doubt = true-false
    ;   alike(A, B, _, As, Bs)
    ->  foldl(unified_argument, As, Bs, true-false, Holds-Doubt)
    ;   member('$sql'(either(If, Then, Else))-Other, [A-B, B-A])
    ->  unified_either(If, Then, Else, Other, Holds, Doubt)
    ;   unified_leaves(A, B, Found, Unsure)
    ->  Holds-Doubt = Found-Unsure
    ;   \+ ( is_dict(A), is_dict(B) ),
        Holds-Doubt = false-false
    ).

unified_argument(A, B, Holds0-Doubt0, Holds-Doubt) :-
    (   Holds0 == false
    ->  Holds-Doubt = false-Doubt0
    ;   unified(A, B, Own, Unsure),
        and(Holds0, Own, Holds),
        and(Holds0, Unsure, Reached),
        or(Doubt0, Reached, Doubt)
    ).

unified_either(If, Then, Else, Other, Holds, Doubt) :-
    term_variables(Other, Variables),
    copy_term(Variables-Other, As-OtherA),
    copy_term(Variables-Other, Bs-OtherB),
    unified(Then, OtherA, HoldsA, DoubtA),
    unified(Else, OtherB, HoldsB, DoubtB),
    (   HoldsA == false
    ->  Variables = Bs
    ;   HoldsB == false
    ->  Variables = As
    ;   ground(As-Bs),
        maplist(chosen(If), As, Bs, Variables)
    ),
    case(If, HoldsA, HoldsB, Holds),
    case(If, DoubtA, DoubtB, Doubt).

unified_leaves(A, B, Holds, Doubt) :-
    (   as_number(A, NumberA),
        as_number(B, NumberB)
    ->  compared(NumberA, NumberB, _, Same, Doubt),
        NumberA = number(_, _, FA),
        NumberB = number(_, _, FB),
        equal(FA, FB, Alike),
        and(Same, Alike, Holds)
    ;   code(A, CodeA),
        code(B, CodeB)
    ->  equal(CodeA, CodeB, Holds),
        Doubt = false
    ;   member('$sql'(What)-Other, [A-B, B-A]),
        \+ ( What = number(_, _, _) ; What = atom(_) ),
        ( What = missing(_) -> ( Other = @(_) ; Other = '$sql'(missing(_)) ) ; true )
    ->  Holds-Doubt = false-true
    ).

%!  ordered(+A, +B, -Less, -Same, -Doubt) is det.
%
%   Less and Same compare two ground values in the standard order of terms.

ordered(A, B, Less, Same, Doubt) :-
    (   A = '$sql'(either(If, Then, Else))
    ->  either_ordered(If, Then-B, Else-B, [Less, Same, Doubt])
    ;   B = '$sql'(either(If, Then, Else))
    ->  either_ordered(If, A-Then, A-Else, [Less, Same, Doubt])
    ;   alike(A, B, _, As, Bs)
    ->  foldl(ordered_argument, As, Bs, [false, true, false], [Less, Same, Doubt])
    ;   ordered_leaves(A, B, Found)
    ->  Found = [Less, Same, Doubt]
    ;   [Less, Same, Doubt] = [false, false, true]
    ).

either_ordered(If, A1-B1, A2-B2, Nodes) :-
    ordered(A1, B1, Less1, Same1, Doubt1),
    ordered(A2, B2, Less2, Same2, Doubt2),
    maplist(case(If), [Less1, Same1, Doubt1], [Less2, Same2, Doubt2], Nodes).

ordered_argument(A, B, [Less0, Same0, Doubt0], [Less, Same, Doubt]) :-
    ordered(A, B, Less1, Same1, Doubt1),
    maplist(and(Same0), [Less1, Same1, Doubt1], [Less2, Same, Doubt2]),
    or(Less0, Less2, Less),
    or(Doubt0, Doubt2, Doubt).

ordered_leaves(A, B, [Less, Same, Doubt]) :-
    (   as_number(A, NumberA),
        as_number(B, NumberB)
    ->  compared(NumberA, NumberB, Below, Equal, Doubt),
        NumberA = number(_, _, FA),
        NumberB = number(_, _, FB),
        not(FB, Exact),
        all([Equal, FA, Exact], FloatFirst),
        or(Below, FloatFirst, Less),
        equal(FA, FB, Alike),
        and(Equal, Alike, Same)
    ;   \+ fixed(A-B),
        code(A, CodeA),
        code(B, CodeB)
    ->  node(rank, [CodeA], none, RankA),
        node(rank, [CodeB], none, RankB),
        less(RankA, RankB, Less),
        equal(CodeA, CodeB, Same),
        Doubt = false
    ;   example(A, ExampleA),
        example(B, ExampleB),
        ( fixed(A-B) ; \+ ( number(ExampleA), number(ExampleB) ), A \== [], B \== [] )
    ->  ( ExampleA @< ExampleB -> Less = true ; Less = false ),
        ( A == B -> Same = true ; Same = false ),
        Doubt = false
    ).

example(Value, Example) :-
    (   Value = '$sql'(What)
    ->  memberchk(What-Example, [number(_, _, _)-0, atom(_)-a])
    ;   \+ is_dict(Value),
        Example = Value
    ).

%!  blank(@Value, -Condition) is det.
%
%   Condition holds where some part of Value may be missing.

blank(Value, Condition) :-
    (   \+ compound(Value)
    ->  Condition = false
    ;   Value = '$sql'(either(If, Then, Else))
    ->  blank(Then, A),
        blank(Else, B),
        case(If, A, B, Condition)
    ;   ( Value = '$sql'(number(_, _, _)) ; Value = '$sql'(atom(_)) )
    ->  Condition = false
    ;   ( Value = '$sql'(_) ; Value = @(_) )
    ->  Condition = true
    ;   compound_name_arguments(Value, _, Arguments),
        maplist(blank, Arguments, Conditions),
        any(Conditions, Condition)
    ).

%!  value_nodes(@Value, -Nodes:list) is semidet.
%!  map_nodes(:Change, @Value0, -Value) is semidet.
%
%   Value is made of Nodes. It has New for each node of Value0, by call(Change, Node, New).

value_nodes(Value, Nodes) :-
    Found = found([]),
    map_nodes(noted(Found), Value, _),
    arg(1, Found, All),
    sort(All, Nodes).

noted(Found, Node, Node) :-
    arg(1, Found, Nodes),
    setarg(1, Found, [Node|Nodes]).

map_nodes(Change, Value0, Value) :-
    (   \+ compound(Value0)
    ->  Value = Value0
    ;   Value0 = '$sql'(either(If0, A0, B0))
    ->  call(Change, If0, If),
        map_nodes(Change, A0-B0, A-B),
        Value = '$sql'(either(If, A, B))
    ;   Value0 = '$sql'(What0)
    ->  What0 =.. [Kind|Nodes0],
        memberchk(Kind, [number, atom, missing, other]),
        maplist(Change, Nodes0, Nodes),
        What =.. [Kind|Nodes],
        Value = '$sql'(What)
    ;   compound_name_arguments(Value0, Name, Arguments0),
        maplist(map_nodes(Change), Arguments0, Arguments),
        compound_name_arguments(Value, Name, Arguments)
    ).
