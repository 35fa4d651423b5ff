:- module(zoglog_ebl_shadows,
          [ shadowed/4,                 % +Value, +Formula, +Size, -Shadowed
            plain_term/3,               % @Term, -Plain, -Shadowed
            formula/3,                  % @Term, -Formula, -Size
            settled/1,                  % @Term
            formula_cells/2,            % +Formula, -Cells
            formula_in//4               % +Formula, +Cell, ?Value, -Expression
          ]).
:- use_module(library(apply), [foldl/4, foldl/5]).
:- use_module(library(lists), [member/2]).

/** <module> Values that remember which cells they come from

A shadowed value is a variable whose attribute is shadow(Value, Formula, Size). The formula is the
arithmetic that gave Value, with a `'$cell'(Definer:Row, Place)` for each cell that may change. So a
comparison of shadowed values is that condition, regressed to the cells. `'$result'(Module, Closure)`
stands for the last argument of a calculation such as round_to/4.

Unifying a shadowed value is a test too, and the hook compared/4 hears of it.
*/

:- multifile compared/4.                % Formula, Other, Kind (`number` or `term`), Outcome

attr_unify_hook(shadow(Value, Formula, _), Other) :-
    plain_term(Other, Plain, _),
    (   number(Value),
        number(Plain)
    ->  formula(Other, Against, _),
        Kind = number
    ;   Against-Kind = Plain-term
    ),
    ( Value \= Plain -> Outcome = false ; Outcome = true ),
    compared(Formula, Against, Kind, Outcome),
    Value = Plain.

%!  shadowed(+Value, +Formula, +Size:integer, -Shadowed) is det.
%
%   Shadowed stands for Value, which comes from a Formula of Size nodes.

shadowed(Value, Formula, Size, Shadowed) :-
    put_attr(Shadowed, zoglog_ebl_shadows, shadow(Value, Formula, Size)).

%!  plain_term(@Term, -Plain, -Shadowed:list) is det.
%
%   Plain is Term with values for its Shadowed variables. It shares the other variables.

plain_term(Term, Plain, Shadowed) :-
    term_variables(Term, Variables),
    values(Variables, Values, Shadowed),
    ( Shadowed == [] -> Plain = Term ; copy_term_nat(Variables-Term, Values-Plain) ).

values([], [], []).
values([Variable|Variables], [Value|Values], Shadowed) :-
    (   get_attr(Variable, zoglog_ebl_shadows, shadow(Value, _, _))
    ->  Shadowed = [Variable|Rest]
    ;   Value-Shadowed = Variable-Rest
    ),
    values(Variables, Values, Rest).

%!  formula(@Term, -Formula, -Size:integer) is det.
%
%   Formula is Term with the formula of each shadowed variable.

formula(Term, Formula, Size) :-
    term_variables(Term, Variables),
    foldl(variable_formula, Variables, Formulas, 1, Size),
    copy_term_nat(Variables-Term, Formulas-Formula).

variable_formula(Variable, Formula, Size0, Size) :-
    (   get_attr(Variable, zoglog_ebl_shadows, shadow(_, Formula, Own))
    ->  Size is Size0 + Own
    ;   Formula-Size = Variable-Size0
    ).

%!  settled(@Term) is semidet.
%
%   Each variable of Term is a shadowed value.

settled(Term) :-
    term_variables(Term, Variables),
    \+ ( member(Variable, Variables), \+ get_attr(Variable, zoglog_ebl_shadows, _) ).

%!  formula_cells(+Formula, -Cells:ordset) is det.
%
%   Cells are the `'$cell'/2` terms in Formula.

formula_cells(Formula, Cells) :-
    cells(Formula, Found, []),
    sort(Found, Cells).

cells(Formula, Cells, Rest) :-
    (   \+ compound(Formula)
    ->  Cells = Rest
    ;   Formula = '$cell'(_, _)
    ->  Cells = [Formula|Rest]
    ;   compound_name_arguments(Formula, _, Arguments),
        foldl(cells, Arguments, Cells, Rest)
    ).

%!  formula_in(+Formula, +Cell, ?Value, -Expression)// is det.
%
%   Expression is Formula with the variable Value for Cell. All that does not depend on it is worked
%   out. The list has the goals that then bind its other variables.

formula_in(Formula, Cell, Value, Expression) -->
    in(Cell, Value, Formula, Expression).

in(Cell, Value, Formula, Expression) -->
    (   { \+ compound(Formula) }
    ->  { Expression = Formula }
    ;   { Formula == Cell }
    ->  { Expression = Value }
    ;   { Formula = '$cell'(_:Row, Place) }
    ->  { arg(Place, Row, Expression) }
    ;   { Formula = '$result'(Module, Closure) }
    ->  parts_in(Cell, Value, Closure, Call),
        [call(Module:Call, Expression)]
    ;   parts_in(Cell, Value, Formula, Whole),
        { ground(Whole), catch(Number is Whole, error(_, _), fail) -> Expression = Number
        ; Expression = Whole
        }
    ).

parts_in(Cell, Value, Formula, Whole) -->
    { compound_name_arguments(Formula, Name, Arguments) },
    foldl(in(Cell, Value), Arguments, Parts),
    { compound_name_arguments(Whole, Name, Parts) }.
