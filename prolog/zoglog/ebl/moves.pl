:- module(zoglog_ebl_moves,
          [ scaled_allowances/2,        % +Allowances, -Scaled
            allowed_scale/4,            % +Scaled, +Definer:Row, +Place, -Scale
            cell_move/4                 % +Scale, +Cell, +Finding, -Move
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(scales).
:- use_module(shadows, [formula_in//4]).

/** <module> The values of a cell that would turn a test

A test is a pair of formulas, so it is solved without running the program. The answer is exact as
long as the program takes the same branches. If it does not, the next probe gives a better one.
*/

%!  scaled_allowances(+Allowances:list, -Scaled:list) is det.
%
%   Scaled are Allowances with a scale in the place of each range.

scaled_allowances(Allowances, Scaled) :-
    maplist(scaled, Allowances, Scaled).

scaled(rows(Table), rows(Table)).
scaled(cell(Table, Place, Range), cell(Table, Place, Scale)) :-
    column_scale(Table, Place, Range, Scale).

%!  allowed_scale(+Scaled:list, +Row, +Place:integer, -Scale) is semidet.
%
%   The cell at Place of Row, a Definer:Fact, may move along Scale.

allowed_scale(Scaled, Definer:Row, Place, Scale) :-
    member(cell(Pattern, Place, Column), Scaled),
    subsumes_term(Pattern, Definer:Row),
    !,
    arg(Place, Row, Value),
    cell_scale(Column, Value, Scale).

%!  cell_move(+Scale, +Cell, +Finding, -Move) is nondet.
%
%   Move is solved(Value) if a formula says that Cell should have Value, or else guessed(Value).

cell_move(Scale, _, equal(_, Value), guessed(Value)) :-
    on_scale(Scale, Value).
cell_move(Scale, '$cell'(_:Row, Place), used(_), guessed(Other)) :-
    arg(Place, Row, Value),
    other_value(Scale, Value, Other).
cell_move(Scale, Cell, test(Left, Operator, Right), Move) :-
    Cell = '$cell'(_:Row, Place),
    (   Scale = line(_, _, _, _)
    ->  phrase(( formula_in(Left, Cell, Variable, A), formula_in(Right, Cell, Variable, B) ), Goals),
        arg(Place, Row, Value),
        solution(sides(Scale, Variable, Goals, A - B), Operator, Value, Position),
        value_at(Scale, Position, Other),
        Move = solved(Other)
    ;   cell_move(Scale, Cell, used(Cell), Move)
    ).

% If no value turns the test, the end of the scale may help another cell to do so.
solution(Sides, Operator, Value, Position) :-
    Sides = sides(Scale, _, _, _),
    position(Scale, Value, Here),
    scale_end(Scale, -1, Low),
    scale_end(Scale, 1, High),
    From is max(Low - 1, min(High + 1, Here)),
    gap(Sides, Here, Gap),
    outcome(Operator, Gap, Before),
    scale_end(Scale, Direction, End),
    (End - From) * Direction > 0,
    Turned = turned(Sides, Operator, Before, Gap),
    (   passed(Turned, From, Direction, End, Near, Far)
    ->  turning_point(Turned, Near, Far, Position)
    ;   gap(Sides, End, Last),
        abs(Last) < abs(Gap),
        Position = End
    ).

gap(sides(Scale, Variable, Goals, Difference), Position, Gap) :-
    value_at(Scale, Position, Value),
    Result = gap(_),
    \+ \+ ( Variable = Value,
            catch(( maplist(call, Goals), Found is Difference ), error(_, _), fail),
            nb_setarg(1, Result, Found)
          ),
    Result = gap(Gap).

outcome(Operator, Gap, Outcome) :-
    ( call(Operator, Gap, 0) -> Outcome = true ; Outcome = false ).

% A step may jump over the one value that makes two sides equal.
turned(Sides, Operator, Before, Start, Position) :-
    gap(Sides, Position, Gap),
    ( outcome(Operator, Gap, Before) -> sign(Gap) * sign(Start) < 0 ; true ).

passed(Turned, From, Step, End, Near, Far) :-
    ( abs(Step) < abs(End - From) -> Next is From + Step ; Next = End ),
    (   call(Turned, Next)
    ->  Near-Far = From-Next
    ;   Next =\= End,
        Longer is Step * 3,
        passed(Turned, Next, Longer, End, Near, Far)
    ).
