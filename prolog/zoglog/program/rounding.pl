:- module(zoglog_program_rounding,
          [ round_to/4                  % +Expression, +Places, +Mode, -Rounded
          ]).
:- use_module(decimals, [exact_here/0, exact_values/2]).
:- use_module(hooks, []).
:- autoload(library(error), [must_be/2]).

/** <module> Rounding to decimal places
*/

%!  round_to(+Expression, +Places:integer, +Mode:atom, -Rounded:number) is det.
%
%   Rounded is the value of Expression to Places after the point. Mode is `half_up`, `half_down`,
%   `half_even`, `up`, `down`, `ceiling` or `floor`, as in Python's decimal: up is away from zero.
%   A float is rounded as it is written, so 2.675 is a tie. It gives a float, unless decimals are
%   exact.

round_to(Expression, Places, Mode, Rounded) :-
    Value is Expression,
    must_be(between(-1000, 1000), Places),
    must_be(oneof([half_up, half_down, half_even, up, down, ceiling, floor]), Mode),
    exact_values(Value, Exact),
    Scale is 10 ^ max(0, Places) rdiv 10 ^ max(0, -Places),
    Scaled is rational(Exact) * Scale,
    whole(Mode, Scaled, Whole),
    (   float(Value),
        \+ exact_here
    ->  Rounded is float(Whole rdiv Scale)
    ;   Rounded is Whole rdiv Scale
    ).

whole(half_up, X, N) :- N is round(X).
whole(half_down, X, N) :- N is sign(X) * ceiling(abs(X) - 1r2).
whole(half_even, X, N) :- ( denominator(X) =:= 2 -> N is 2 * round(X rdiv 2) ; N is round(X) ).
whole(up, X, N) :- N is sign(X) * ceiling(abs(X)).
whole(down, X, N) :- N is truncate(X).
whole(ceiling, X, N) :- N is ceiling(X).
whole(floor, X, N) :- N is floor(X).

:- multifile zoglog_program_hooks:pure/1, sandbox:safe_primitive/1.

zoglog_program_hooks:pure(Module:round_to(E, P, M, R)) :-
    predicate_property(Module:round_to(E, P, M, R), implementation_module(zoglog_program_rounding)).

sandbox:safe_primitive(zoglog_program_rounding:round_to(_, _, _, _)).
