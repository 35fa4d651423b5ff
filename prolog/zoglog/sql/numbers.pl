:- module(zoglog_sql_numbers,
          [ as_number/2,                % @Value, -Number
            number_value/2,             % +Number, -Value
            evaluated/3,                % @Expression, -Number, -Doubt
            applied/4,                  % +Function, +Numbers, -Number, -Doubt
            compared/5,                 % +A, +B, -Less, -Same, -Doubt
            whole/2,                    % +Number, -Condition
            chosen_number/4,            % +If, +Then, +Else, -Number
            calculated/3,               % +Operator, +Nodes, -Node
            checked/3,                  % +Node, -Small, -Doubt
            fixed/1                     % @Term
          ]).
:- use_module(library(apply), [maplist/3, maplist/4]).
:- use_module(library(lists), [max_list/2, member/2, min_list/2]).
:- use_module(nodes).
:- use_module('../program/goals', [repeatable/1]).

/** <module> Prolog's arithmetic, in DOUBLEs

A number is number(N, D, Float), three nodes. Its value is N / D, and Float holds in the rows where
Prolog has a float. D is 1 unless Float is `false`; for an exact decimal it is a constant.

A DOUBLE holds each integer below 1e15, and there floor(A / B) is exact. So one operation serves
integers and floats alike. Each result comes with a Doubt, which holds in the rows where Prolog
would raise an error, or would reach 1e15 or -0.0. Those rows go to Prolog.
*/

limit(1_000_000_000_000_000).

%!  fixed(@Term) is semidet.
%
%   No part of Term differs from row to row. Such a part is `'$sql'(What)`; see values.pl.

fixed(Term) :-
    (   compound(Term)
    ->  \+ compound_name_arity(Term, '$sql', 1),
        \+ ( arg(_, Term, Argument), \+ fixed(Argument) )
    ;   true
    ).

%!  as_number(@Value, -Number) is semidet.
%!  number_value(+Number, -Value) is det.
%
%   Value is a number that SQL can hold.

as_number(Value, Number) :-
    limit(Limit),
    (   rational(Value, N, D)
    ->  max(abs(N), D) < Limit,
        Number = number(N, D, false)
    ;   float(Value)
    ->  abs(Value) < Limit,
        Value \== -0.0,
        constant(Value, N),
        Number = number(N, 1, true)
    ;   nonvar(Value),
        Value = '$sql'(Number),
        Number = number(_, _, _)
    ).

number_value(number(N, D, Float), Value) :-
    (   number(N), D == 1, Float == true
    ->  Value is float(N)
    ;   integer(N), integer(D), D > 0, Float == false
    ->  Value is N rdiv D
    ;   Value = '$sql'(number(N, D, Float))
    ).

constant(Number, Node) :-
    ( abs(Number) < 1.0e15, Number =:= round(Number) -> Node is round(Number) ; Node = Number ).

%!  evaluated(@Expression, -Number, -Doubt) is det.
%
%   Number is the value of Expression, which may be infinite. Doubt is `true` if SQL cannot tell.

evaluated(Expression, Number, Doubt) :-
    (   evaluation(Expression, Found, Unsure)
    ->  Number = Found,
        Doubt = Unsure
    ;   Number = number(0, 1, false),
        Doubt = true
    ).

evaluation(Expression, Number, Doubt) :-
    ground(Expression),
    (   fixed(Expression)
    ->  repeatable(Expression),
        catch(Value is Expression, error(_, _), fail),
        (   float(Value), abs(Value) =:= inf
        ->  Number = number(Value, 1, false)    % it is only ever compared
        ;   as_number(Value, Number)
        ),
        Doubt = false
    ;   Expression = '$sql'(either(If, A, B))
    ->  evaluated(A, Then, DoubtA),
        evaluated(B, Else, DoubtB),
        (   DoubtA == true
        ->  Number = Else
        ;   DoubtB == true
        ->  Number = Then
        ;   chosen_number(If, Then, Else, Number)
        ),
        case(If, DoubtA, DoubtB, Doubt)
    ;   Expression = '$sql'(_)
    ->  as_number(Expression, Number),
        Doubt = false
    ;   compound_name_arguments(Expression, Function, Arguments),
        maplist(evaluated, Arguments, Numbers, Doubts),
        applied(Function, Numbers, Number, Own),
        any([Own|Doubts], Doubt)
    ).

%!  applied(+Function:atom, +Numbers:list, -Number, -Doubt) is semidet.
%
%   Number is Function of Numbers. Fails if SQL has no exact counterpart.

applied(Function, Numbers, Number, Doubt) :-
    (   memberchk(Function, [max, min])
    ->  Goal = function(Function, Numbers, Number)
    ;   Goal = ( bounded(Numbers, Operands), function(Function, Operands, Number) )
    ),
    once(phrase(Goal, Doubts)),
    any(Doubts, Doubt).

bounded([], []) --> [].
bounded([number(N0, D, Float)|Numbers], [number(N, D, Float)|Rest]) -->
    small(N0, N),
    bounded(Numbers, Rest).

function(+, [A], A) --> [].
function(-, [A], Number) --> function(*, [A, number(-1, 1, false)], Number).
function(Sign, [A, B], number(N, D, Float)) -->
    { memberchk(Sign, [+, -]) },
    aligned(A, B, NA, NB, D, Float),
    result(Sign, [NA, NB], N).
function(*, [A, B], number(N, D, Float)) -->
    { A = number(NA0, DA0, _), B = number(NB0, DB0, _) },
    floats(A, B, Float),
    { cancelled(NA0, DB0, NA, DB), cancelled(NB0, DA0, NB, DA) },
    signed(*, NA, NB, Float, N),
    result(*, [DA, DB], D).
function(/, [A, B], Number) -->
    (   { current_prolog_flag(prefer_rationals, true), arg(3, A, FA), arg(3, B, FB),
          FA \== true, FB \== true
        }
    ->  function(rdiv, [A, B], Number)
    ;   { A = number(NA, 1, FA), B = number(NB, 1, FB) },
        nonzero(NB),
        { or(FA, FB, Given) },
        signed(/, NA, NB, Given, Quotient),
        { integral(Quotient, Divides), not(Divides, Fraction), or(Given, Fraction, Float) },
        { Number = number(Quotient, 1, Float) }
    ).
function(rdiv, [number(NA, DA, FA), number(NB, DB, FB)], Number) -->
    [FA, FB],
    nonzero(NB),
    { less(NB, 0, Negative), calculated(-, [0, DB], Minus), case(Negative, Minus, DB, Top) },
    { calculated(abs, [NB], Bottom) },
    function(*, [number(NA, DA, false), number(Top, Bottom, false)], Number).
function(Division, [A, B], number(N, 1, false)) -->
    { memberchk(Division-Rounding, [(//)-truncate, (div)-floor]) },
    integer(A, NA),
    integer(B, NB),
    nonzero(NB),
    result(/, [NA, NB], Quotient),
    { rounded(Rounding, Quotient, N) }.
function(Remainder, [A, B], number(N, 1, false)) -->
    { memberchk(Remainder-Division, [(rem)-(//), (mod)-(div)]) },
    function(Division, [A, B], Times),
    function(*, [Times, B], Most),
    function(-, [A, Most], number(Left, D, _)),
    result(/, [Left, D], N).
function(Extreme, [A, B], number(N, D, Float)) -->
    { memberchk(Extreme, [max, min]) },
    aligned(A, B, NA, NB, D, Some),
    { calculated(Extreme, [NA, NB], N),
      ( Some == false -> Float = false ; extreme_float(Extreme, NA-A, NB-B, Float) )
    }.
function(abs, [number(N0, D, Float)], number(N, D, Float)) -->
    { calculated(abs, [N0], N) }.
function(sign, [number(N0, _, Float)], number(N, 1, Float)) -->
    { less(N0, 0, Negative), less(0, N0, Positive), case(Positive, 1, 0, Rest) },
    { case(Negative, -1, Rest, N) }.
function(integer, [A], Number) --> function(round, [A], Number).
function(Rounding, [number(N0, D, Float)], number(N, 1, false)) -->
    { memberchk(Rounding, [round, floor, ceiling, truncate]) },
    (   { D-Float == 1-false }
    ->  { N = N0 }
    ;   result(/, [N0, D], Quotient),
        { rounded(Rounding, Quotient, N) }
    ).
function(float, [number(N0, D, _)], number(N, 1, true)) --> result(/, [N0, D], N).
function(sqrt, [A], number(N, 1, true)) -->
    function(float, [A], number(N0, _, _)),
    { less(N0, 0, Negative) },
    [Negative],
    result(sqrt, [N0], N).
function(denominator, [number(N0, D, Float)], number(N, 1, false)) -->
    [Float],
    { calculated(gcd, [N0, D], Common) },
    result(/, [D, Common], N).
function(Power, [A, number(Exponent, 1, false)], Number) -->
    { memberchk(Power, [^, **]), integer(Exponent), between(1, 6, Exponent), arg(3, A, Float) },
    [Float],                            % pow() need not round as repeated products do
    (   { Exponent =:= 1 }
    ->  { Number = A }
    ;   { Less is Exponent - 1 },
        function(Power, [A, number(Less, 1, false)], Lower),
        function(*, [Lower, A], Number)
    ).

% Which of 1 and 1.0 is the greater differs between versions of SWI-Prolog, so this one is asked.
extreme_float(Extreme, NA-number(_, _, FA), NB-number(_, _, FB), Float) :-
    ( Extreme == max -> less(NB, NA, First) ; less(NA, NB, First) ),
    equal(NA, NB, Tie),
    maplist(gives_float(Extreme), [1.0-1, 1-1.0], [Left, Right]),
    case(FB, true, Left, IfFloat),
    and(FB, Right, IfInteger),
    case(FA, IfFloat, IfInteger, Tied),
    case(Tie, Tied, FB, Otherwise),
    ( FA == FB -> Float = FA ; case(First, FA, Otherwise, Float) ).

gives_float(Extreme, A-B, Float) :-
    Expression =.. [Extreme, A, B],
    Value is Expression,
    ( float(Value) -> Float = true ; Float = false ).

cancelled(N0, D0, N, D) :-
    (   integer(N0), integer(D0), D0 > 1
    ->  N is N0 // gcd(N0, D0),
        D is D0 // gcd(N0, D0)
    ;   N-D = N0-D0
    ).

% A float beside a fraction is left to Prolog.
floats(number(_, DA, FA), number(_, DB, FB), Float) -->
    ( { DA-DB == 1-1 } -> { or(FA, FB, Float) } ; [FA, FB], { Float = false } ).

% NA / D and NB / D are A and B.
aligned(A, B, NA, NB, D, Float) -->
    floats(A, B, Float),
    { A = number(NA0, DA, _), B = number(NB0, DB, _) },
    { DA == DB -> TimesA-TimesB = 1-1 ; cancelled(DB, DA, TimesA, TimesB) },
    scaled(NA0, TimesA, NA),
    scaled(NB0, TimesB, NB),
    result(*, [DA, TimesA], D).

scaled(N0, Times, N) -->
    ( { Times == 1 ; float(N0), abs(N0) =:= inf } -> { N = N0 } ; result(*, [N0, Times], N) ).

% A product or a quotient may be -0.0, which an integer is not, and a float should not be.
signed(Operator, A, B, Float, N) -->
    result(Operator, [A, B], Raw),
    { less(A, 0, MinusA), less(B, 0, MinusB), or(MinusA, MinusB, Minus) },
    (   { Minus == false ; B == 1 }
    ->  { N = Raw }
    ;   { calculated(unsigned, [Raw], N), equal(N, 0, Zero), all([Float, Zero, Minus], Doubt) },
        [Doubt]
    ).

rounded(Rounding, Node, Rounded) :-
    calculated(Rounding, [Node], Raw),
    ( range(Node, Low, _), Low >= 0 -> Rounded = Raw ; calculated(unsigned, [Raw], Rounded) ).

nonzero(Node) -->
    { equal(Node, 0, Zero), Zero \== true },
    [Zero].

integer(Number, N) -->
    { whole(Number, Whole), not(Whole, Doubt), Number = number(N0, D, _) },
    [Doubt],
    result(/, [N0, D], N).

result(Operator, Operands, Node) -->
    { calculated(Operator, Operands, Raw) },
    small(Raw, Node).

small(Raw, Node) -->
    { checked(Raw, Node, Doubt) },
    [Doubt].

%!  checked(+Node, -Small, -Doubt) is det.
%
%   Small is Node, which is below the limit unless Doubt holds.

checked(Node, Small, Doubt) :-
    limit(Limit),
    range(Node, Low, High),
    (   max(-Low, High) < Limit
    ->  Small-Doubt = Node-false
    ;   ( Low >= Limit ; High =< -Limit )
    ->  Small-Doubt = 1-true
    ;   Least is max(Low, 0.125 - Limit),
        Most is min(High, Limit - 0.125),
        node(small, [Node], Least-Most, Small),
        calculated(abs, [Node], Size),
        less(Size, Limit, Within),
        not(Within, Doubt)
    ).

%!  whole(+Number, -Condition) is det.
%
%   Condition holds where Number is an integer.

whole(number(N, D, Float), Condition) :-
    (   D == 1
    ->  not(Float, Condition)
    ;   calculated(/, [N, D], Quotient),
        integral(Quotient, Condition)
    ).

integral(Node, Condition) :-
    calculated(floor, [Node], Floor),
    equal(Node, Floor, Condition).

%!  compared(+A, +B, -Less, -Same, -Doubt) is det.
%
%   Less and Same compare the values of two numbers.

compared(A, B, Less, Same, Doubt) :-
    phrase(aligned(A, B, NA, NB, _, _), Doubts),
    less(NA, NB, Less),
    equal(NA, NB, Same),
    any(Doubts, Doubt).

%!  chosen_number(+If, +Then, +Else, -Number) is semidet.
%
%   Number is Then where If holds, and otherwise Else. Fails for a float and a fraction.

chosen_number(If, Then, Else, number(N, D, Float)) :-
    Then = number(NA0, DA, FA),
    Else = number(NB0, DB, FB),
    ( DA-DB == 1-1 -> true ; FA-FB == false-false ),
    (   integer(DA),                    % or it might be nonsense in the other's rows
        integer(DB),
        phrase(aligned(Then, Else, NA, NB, D, _), Doubts),
        any(Doubts, false)
    ->  true
    ;   NA-NB = NA0-NB0,
        case(If, DA, DB, D)
    ),
    case(If, NA, NB, N),
    case(If, FA, FB, Float).

%!  calculated(+Operator, +Nodes:list, -Node) is det.
%
%   Node applies an arithmetic Operator of text.pl, with no check.

calculated(Operator, Operands, Node) :-
    (   unchanged(Operator, Operands, Found)
    ->  Node = Found
    ;   \+ ( member(Operand, Operands), \+ number(Operand) ),
        catch(constant_result(Operator, Operands, Value), error(_, _), fail)
    ->  constant(Value, Node)
    ;   maplist(range, Operands, Lows, Highs),
        ( bounds(Operator, Lows, Highs, Bounds) -> true ; Bounds = [-1.0e150, 1.0e150] ),
        min_list(Bounds, Least),
        max_list(Bounds, Most),
        Low is max(-1.0e150, min(Least, 1.0e150)),
        High is max(-1.0e150, min(Most, 1.0e150)),
        node(Operator, Operands, Low-High, Node)
    ).

unchanged(+, [A, 0], A).
unchanged(+, [0, A], A).
unchanged(-, [A, 0], A).
unchanged(*, [A, 1], A).
unchanged(*, [1, A], A).
unchanged(/, [A, 1], A).
unchanged(abs, [A], A) :- range(A, Low, _), Low >= 0.
unchanged(Extreme, Operands, Kept) :-
    memberchk(Extreme-Kept, [max-B, min-A]),
    ( Operands = [A, B] ; Operands = [B, A] ),
    range(A, _, High),
    range(B, Low, _),
    High =< Low.

constant_result(unsigned, [A], A) :- !.
constant_result(gcd, [A, B], Value) :- !, Value is gcd(A, B).
constant_result(Operator, Operands, Value) :-
    findall(float(Operand), member(Operand, Operands), Floats),
    Expression =.. [Operator|Floats],
    Value is Expression.

bounds(abs, [Low], [High], [0, Most]) :- !, Most is max(-Low, High).
bounds(sqrt, [Low], [High], [0, Most]) :- !, Most is sqrt(max(-Low, High)).
bounds(gcd, [_, _], [_, High], [1, Most]) :- !, Most is max(1, High).
bounds(Operator, Lows, Highs, Bounds) :-
    ( Operator == (/) -> Lows = [_, Low], Highs = [_, High], max(Low, -High) > 1.0e-100 ; true ),
    findall(Bound, ( corner(Lows, Highs, Corner), constant_result(Operator, Corner, Bound) ),
            Bounds).

corner([], [], []).
corner([Low|Lows], [High|Highs], [Each|Corner]) :-
    member(Each, [Low, High]),
    corner(Lows, Highs, Corner).
