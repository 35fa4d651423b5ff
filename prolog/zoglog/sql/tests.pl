:- module(zoglog_sql_tests,
          [ test_condition/3            % +Module:Goal, -Holds, -Doubt
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(nodes).
:- use_module(numbers).
:- use_module(values).
:- use_module('../program/missing', [missing/1]).

/** <module> Built-ins as conditions on rows
*/

%!  test_condition(+Goal, -Holds, -Doubt) is semidet.
%
%   Goal, a Module:Goal that calls a built-in on values, has one solution where Holds does, and its
%   variables are bound to that. Neither can be trusted where Doubt holds. Fails if SQL cannot tell.

test_condition(Module:Goal, Holds, Doubt) :-
    predicate_property(Module:Goal, implementation_module(Library)),
    memberchk(Library, [system, dif, zoglog_program_missing]),
    once(test(Goal, Holds, Doubt)),
    Doubt \== true.

test(fail, false, false).
test(false, false, false).
test(A = B, Holds, Doubt) :-
    unified(A, B, Holds, Doubt).
test(copy_term(A, B), Holds, Doubt) :-
    copy_term(A, Copy),
    unified(Copy, B, Holds, Doubt).
test(A == B, Holds, Doubt) :-
    (   ground(A-B)
    ->  unified(A, B, Holds, Doubt)
    ;   ( var(A) ; var(B) ; fixed(A-B) )
    ->  truth(A == B, Holds),
        Doubt = false
    ).
test(A \= B, Holds, Doubt) :-
    copy_term(A = B, Copy),
    differs(Copy, Holds, Doubt).
test(A \== B, Holds, Doubt) :-
    differs(A == B, Holds, Doubt).
test(dif(A, B), Holds, Doubt) :-
    ground(A-B),
    differs(A == B, Holds, Doubt).
test(Result is Expression, Holds, Doubt) :-
    (   fixed(Expression),
        evaluated(Expression, _, false)
    ->  Value is Expression,
        Doubts = []
    ;   evaluated(Expression, Found, Unsure),
        applied(+, [Found], Number, Large),
        number_value(Number, Value),
        Doubts = [Unsure, Large]
    ),
    unified(Result, Value, Holds, Unlike),
    any([Unlike|Doubts], Doubt).
test(compare(Order, A, B), Holds, Doubt) :-
    ( var(Order) -> true ; memberchk(Order, [<, =, >]) ),
    relation(standard, A, B, Less, Same, Doubt),
    chosen(Same, =, >, Rest),
    chosen(Less, <, Rest, Found),
    unified(Order, Found, Holds, _).
test(Goal, Holds, Doubt) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [Left, Right]),
    comparison(Name, Order, Left-Right, A-B, Less-Same, Condition, Sense),
    relation(Order, A, B, Less, Same, Doubt),
    ( Sense == true -> Holds = Condition ; not(Condition, Holds) ).
test(Goal, Holds, Doubt) :-
    compound(Goal),
    compound_name_arguments(Goal, Type, [Value]),
    memberchk(Type, [ var, nonvar, ground, number, integer, float, rational, atom, atomic, string,
                      compound, callable, is_list, missing
                    ]),
    typed(Type, Value, Holds, Doubt).

comparison(<,   numeric,  A-B, A-B, Less-_, Less, true).
comparison(>,   numeric,  A-B, B-A, Less-_, Less, true).
comparison(>=,  numeric,  A-B, A-B, Less-_, Less, false).
comparison(=<,  numeric,  A-B, B-A, Less-_, Less, false).
comparison(=:=, numeric,  A-B, A-B, _-Same, Same, true).
comparison(=\=, numeric,  A-B, A-B, _-Same, Same, false).
comparison(@<,  standard, A-B, A-B, Less-_, Less, true).
comparison(@>,  standard, A-B, B-A, Less-_, Less, true).
comparison(@>=, standard, A-B, A-B, Less-_, Less, false).
comparison(@=<, standard, A-B, B-A, Less-_, Less, false).

relation(numeric, A, B, Less, Same, Doubt) :-
    evaluated(A, NumberA, DoubtA),
    evaluated(B, NumberB, DoubtB),
    compared(NumberA, NumberB, Less, Same, Own),
    any([DoubtA, DoubtB, Own], Doubt).
relation(standard, A, B, Less, Same, Doubt) :-
    ground(A-B),
    blank(A-B, Blank),
    ordered(A, B, Less, Same, Own),
    or(Blank, Own, Doubt).

% linking.pl makes it an error to ask whether a missing cell differs.
differs(Test, Holds, Doubt) :-
    blank(Test, Blank),
    test(Test, Same, Own),
    not(Same, Holds),
    or(Blank, Own, Doubt).

typed(Type, Value, Holds, Doubt) :-
    (   nonvar(Value),
        Value = '$sql'(What)
    ->  dynamic_type(What, Type, Holds, Doubt)
    ;   ( memberchk(Type, [is_list, missing]), \+ fixed(Value) -> spine(Value) ; true ),
        truth(call(Type, Value), Holds),
        Doubt = false
    ).

spine(Value) :-
    (   var(Value)
    ->  true
    ;   Value = [_|Tail]
    ->  spine(Tail)
    ;   Value \= '$sql'(_),
        Value \= @(_)
    ).

dynamic_type(either(If, A, B), Type, Holds, Doubt) :-
    typed(Type, A, HoldsA, DoubtA),
    typed(Type, B, HoldsB, DoubtB),
    case(If, HoldsA, HoldsB, Holds),
    case(If, DoubtA, DoubtB, Doubt).
dynamic_type(number(N, D, Float), Type, Holds, false) :-
    (   Type == integer
    ->  whole(number(N, D, Float), Holds)
    ;   maplist(fixed_type(Type), [1.0, 1], [IfFloat, IfExact]),
        case(Float, IfFloat, IfExact, Holds)
    ).
dynamic_type(atom(_), Type, Holds, false) :-
    fixed_type(Type, a, Holds).
dynamic_type(missing(_), Type, Holds, false) :-
    fixed_type(Type, @(missing(somewhere)), Holds).
dynamic_type(other(_), _, false, true).

fixed_type(Type, Example, Holds) :-
    typed(Type, Example, Holds, _).

truth(Goal, Truth) :-
    ( call(Goal) -> Truth = true ; Truth = false ).
