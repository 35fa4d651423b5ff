:- module(zoglog_ebl_scales,
          [ column_scale/4,             % +Definer:Row, +Place, +Range, -Scale
            cell_scale/3,               % +Column, +Value, -Scale
            position/3,                 % +Scale, +Value, -Position
            value_at/3,                 % +Scale, +Position, -Value
            scale_end/3,                % +Scale, ?Direction, -Position
            on_scale/2,                 % +Scale, +Value
            other_value/3,              % +Scale, +Value, -Other
            distance/4,                 % +Scale, +Old, +New, -Distance
            turning_point/4             % :Turned, +From, +To, -Position
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/2, maplist/3]).
:- use_module(library(lists),
              [list_to_set/2, max_list/2, member/2, min_list/2, sum_list/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../program/changes', [cached/4]).
:- use_module('../program/dates', [add_days/3, days_between/3]).
:- use_module('../program/decimals', [exact_program/1]).
:- use_module('../program/missing', [missing/1]).

/** <module> The values that a column can take

A column's scale is read from its first 2,000 rows. It is one of:

  - choice(Values, Open), where Open is `true` if a value that the rules name will do too;
  - line(Unit, Low, High, Typical). Its values have whole positions, from Low to High. Unit is
    `days`, `whole`, or decimal(Parts, Type) for a `float` or `exact` number of Parts to one.
    Typical is a usual size, by which changes to different columns are compared.
*/

:- meta_predicate turning_point(1, +, +, -).

%!  column_scale(+Table, +Place:integer, +Range, -Scale) is det.
%
%   Scale is that of the column Place of Table, a Definer:Row, within Range.

column_scale(Definer:Row, Place, Range, Scale) :-
    functor(Row, Name, Arity),
    functor(Any, Name, Arity),
    arg(Place, Any, Cell),
    cached(Definer, scale(Definer:Name/Arity, Place, Range), Scale,
           ( findall(Cell, limit(2000, clause(Definer:Any, true)), Cells),
             exclude(missing, Cells, Values),
             scale(Range, Definer, Values, Scale)
           )).

scale(Range, Module, Values, Scale) :-
    (   is_list(Range)
    ->  Scale = choice(Range, false)
    ;   ( Range = between(From, To) -> All = [From, To|Values] ; All = Values ),
        unit(All, Module, Unit)
    ->  maplist(position(line(Unit, _, _, _)), All, Positions),
        extent(Unit, Positions, Lowest, Highest, Typical),
        ( Range == any -> Low-High = Lowest-Highest ; Positions = [Low, High|_] ),
        Scale = line(Unit, Low, High, Typical)
    ;   Range == any
    ->  list_to_set(Values, Distinct),
        findall(Value, limit(20, member(Value, Distinct)), Common),
        Scale = choice(Common, true)
    ;   throw(error(zoglog(input, bad_range(Range)), _))
    ).

% Money is often saved without its last zero, so fractions have at least two decimals.
unit(Values, Module, Unit) :-
    Values \== [],
    (   maplist(finite, Values)
    ->  foldl(parts, Values, 1, Parts),
        ( exact_program(Module) -> Type = exact ; Type = float ),
        ( Parts =:= 1 -> Unit = whole ; Finer is max(100, Parts), Unit = decimal(Finer, Type) )
    ;   forall(member(Value, Values),
               ( Value = date(_, _, _), catch(days_between(Value, Value, _), error(_, _), fail) )),
        Unit = days
    ).

finite(Value) :-
    number(Value),
    abs(Value) < inf.

parts(Value, Parts0, Parts) :-
    (   Parts0 < 1_000_000,
        abs(Value * Parts0 - round(Value * Parts0)) > 1.0e-6
    ->  Finer is Parts0 * 10,
        parts(Value, Finer, Parts)
    ;   Parts = Parts0
    ).

extent(Unit, Positions, Low, High, Typical) :-
    min_list(Positions, Least),
    max_list(Positions, Most),
    (   Unit == days
    ->  Low is Least - 36525,
        High is Most + 36525,
        Typical = 3652
    ;   High is 1000 * max(1000, max(Most, -Least)),
        ( Least < 0 -> Low is -High ; Low = 0 ),
        findall(Size, ( member(Each, Positions), Each =\= 0, Size is abs(Each) ), Sizes),
        length(Sizes, Count),
        sum_list(Sizes, Sum),
        Typical is max(1, Sum // max(1, Count))
    ).

%!  cell_scale(+Column, +Value, -Scale) is semidet.
%
%   Scale is that of a cell with Value in a column whose scale is Column. Fails if Value is missing,
%   or is not of the column's sort.

cell_scale(choice(Values, Open), Value, choice(Values, Open)) :-
    \+ missing(Value).
cell_scale(line(Unit, Low, High, Typical), Value, line(Own, Low, High, Typical)) :-
    (   Unit == days
    ->  subsumes_term(date(_, _, _), Value),
        Own = days
    ;   finite(Value),
        ( Unit-Own = whole-float, float(Value) -> true ; Own = Unit )
    ).

%!  position(+Scale, +Value, -Position:integer) is det.
%!  value_at(+Scale, +Position:integer, -Value) is det.
%
%   Value is at Position on a line, or nearest to it.

position(line(Unit, _, _, _), Value, Position) :-
    (   Unit == days
    ->  days_between(date(2000, 1, 1), Value, Position)
    ;   Unit = decimal(Parts, _)
    ->  Position is round(Value * Parts)
    ;   Position is round(Value)
    ).

value_at(line(Unit, _, _, _), Position, Value) :-
    unit_value(Unit, Position, Value).

unit_value(whole, Position, Position).
unit_value(float, Position, Value) :-
    Value is float(Position).
unit_value(days, Position, Date) :-
    add_days(date(2000, 1, 1), Position, Date).
unit_value(decimal(Parts, Type), Position, Value) :-
    (   ( Type == exact ; Position mod Parts =:= 0 )
    ->  Value is Position rdiv Parts
    ;   Value is Position / float(Parts)
    ).

%!  scale_end(+Scale, ?Direction:integer, -Position:integer) is nondet.
%
%   A line ends at Position, in the Direction -1 or 1.

scale_end(line(_, Low, _, _), -1, Low).
scale_end(line(_, _, High, _), 1, High).

%!  on_scale(+Scale, +Value) is semidet.
%
%   A cell may take Value.

on_scale(choice(Values, Open), Value) :-
    ( Open == true -> \+ missing(Value) ; memberchk(Value, Values) ).
on_scale(line(Unit, Low, High, Typical), Value) :-
    cell_scale(line(Unit, Low, High, Typical), Value, Scale),
    position(Scale, Value, Position),
    between(Low, High, Position).

%!  other_value(+Scale, +Value, -Other) is nondet.
%
%   Other is worth trying in place of Value, when nothing tells which value is needed.

other_value(choice(Values, _), _, Other) :-
    member(Other, Values).
other_value(line(Unit, Low, High, Typical), Value, Other) :-
    Scale = line(Unit, Low, High, Typical),
    position(Scale, Value, From),
    findall(Position,
            ( member(Share, [0, 0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 4, 10, 100]),
              member(Direction, [-1, 1]),
              Step is max(1, round(Share * max(Typical, 10))),
              Position is max(Low, min(High, From + Direction * Step))
            ),
            Positions),
    list_to_set(Positions, Distinct),
    member(Position, Distinct),
    value_at(Scale, Position, Other).

%!  distance(+Scale, +Old, +New, -Distance:float) is det.
%
%   Distance is 1 for another choice, and for a change by the typical size of the column.

distance(choice(_, _), _, _, 1.0).
distance(line(Unit, _, _, Typical), Old, New, Distance) :-
    maplist(position(line(Unit, _, _, _)), [Old, New], [From, To]),
    Distance is abs(To - From) / float(Typical).

%!  turning_point(:Turned, +From:integer, +To:integer, -Position:integer) is det.
%
%   Turned holds of Position, but not of its neighbour on the side of From. It is known to hold of
%   To, and not of From.

turning_point(Turned, From, To, Position) :-
    (   abs(To - From) =< 1
    ->  Position = To
    ;   Middle is (From + To) div 2,
        (   call(Turned, Middle)
        ->  turning_point(Turned, From, Middle, Position)
        ;   turning_point(Turned, Middle, To, Position)
        )
    ).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, bad_range(Range))) -->
    [ 'The range ~p needs numbers or dates, and so does its column'-[Range] ].
