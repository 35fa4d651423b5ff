:- module(zoglog_sql_equivalents,
          [ equivalent/2,               % +Module:Goal, -Module:Body
            without_lists/3             % +Module:Goals0, @Wanted, -Goals
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3]).
:- use_module(library(lists), [append/3, reverse/2]).
:- use_module(library(occurs), [sub_var/2]).
:- use_module('../program/decimals', [exact_here/0]).
:- use_module('../program/goals', [goal_form/3]).

/** <module> Library predicates in terms of goals that SQL has

The goal `unsure` is nobody's, so the rows that reach it go to Prolog, which raises their error.
*/

%!  equivalent(+Goal, -Body) is semidet.
%
%   Body has the solutions of Goal, which is not the user's. Both are Module:Goal.

equivalent(Module:Goal, Module:Body) :-
    predicate_property(Module:Goal, implementation_module(Library)),
    memberchk(Library, [system, lists, apply, error, backcomp, backward_compatibility,
                        zoglog_program_rounding
                       ]),
    once(same(Goal, Body)).

same(member(X, List), Body) :-
    is_list(List),
    maplist(unification(X), List, Goals),
    disjunction(Goals, Body).
same(memberchk(X, List), (Some -> true)) :-
    same(member(X, List), Some).
same(nth1(Index, List, X), (Whole, Body)) :-
    is_list(List),
    foldl(numbered, List, Pairs, 1, _),
    index_test(Index, Whole),
    same(member(Index-X, Pairs), Body).
same(arg(Index, Term, X), Body) :-
    compound(Term),
    Term \= '$sql'(_),
    compound_name_arguments(Term, _, List),
    same(nth1(Index, List, X), Body).
same(length(List, Length), Length = Count) :-
    is_list(List),
    var(Length),
    length(List, Count).
same(between(Low, High, X), ( Whole -> Low =< X, X =< High ; system:unsure )) :-
    nonvar(X),
    Whole = (integer(Low), integer(High), integer(X)).
same(must_be(integer, X), ( integer(X) -> true ; system:unsure )).
same(Goal, Sum is Expression) :-
    sums(Goal, List, Sum),
    is_list(List),
    foldl(operation(+), List, 0, Expression).
same(max_list([First|Rest], Max), Max is Expression) :-
    Rest = [_|_],
    is_list(Rest),
    foldl(operation(max), Rest, First, Expression).
same(min_list([First|Rest], Min), Min is Expression) :-
    Rest = [_|_],
    is_list(Rest),
    foldl(operation(min), Rest, First, Expression).
same(maplist(Closure, List), Body) :-
    is_list(List),
    foldl(then_call(Closure), List, true, Body).
same(maplist(Closure, List, Results), Body) :-
    is_list(List),
    foldl(then_call(Closure), List, Each, Results = Each, Body).
same(round_to(Expression, Places, Mode, Rounded), ( rational(Value) -> Body ; system:unsure )) :-
    exact_here,
    integer(Places),
    between(0, 9, Places),
    atom(Mode),
    Scale is 10 ^ Places,
    rounding(Mode, Scaled, Whole),
    Body = (Scaled is Value * Scale, Rounded is Whole rdiv Scale),
    Value = Expression,
    nonvar(Value),
    Value = '$sql'(_).
same(round_to(Expression, Places, Mode, Rounded), ( Value is Expression, Goal )) :-
    exact_here,
    compound(Expression),
    Expression \= '$sql'(_),
    Goal = zoglog_program_rounding:round_to(Value, Places, Mode, Rounded).

rounding(half_up, X, round(X)).
rounding(half_down, X, sign(X) * ceiling(abs(X) - 1r2)).
rounding(half_even, X, round(X) - sign(X) * ((1 - abs(sign(abs(X - round(X)) - 1r2))) * Odd)) :-
    Odd = round(X) mod 2.
rounding(up, X, sign(X) * ceiling(abs(X))).
rounding(down, X, truncate(X)).
rounding(ceiling, X, ceiling(X)).
rounding(floor, X, floor(X)).

sums(sum_list(List, Sum), List, Sum).
sums(sumlist(List, Sum), List, Sum).

index_test(Index, Test) :-
    ( var(Index) -> Test = true ; Test = ( integer(Index), Index >= 0 -> true ; system:unsure ) ).

unification(X, Item, X = Item).

numbered(Item, Index-Item, Index, Next) :-
    Next is Index + 1.

operation(Name, Item, Left, Expression) :-
    Expression =.. [Name, Left, Item].

then_call(Closure, X, Before, (Before, call(Closure, X))).

then_call(Closure, X, Y, Before, (Before, call(Closure, X, Y))).

disjunction(Goals, Body) :-
    reverse(Goals, Reversed),
    foldl(or_else, Reversed, fail, Body).

or_else(Goal, Rest, (Goal ; Rest)).

%!  without_lists(+Goals0, @Wanted, -Goals:list) is det.
%
%   Goals do what the conjuncts Goals0, a Module:List, do for Wanted. Where findall/3 makes a list
%   only to have it counted or added up, they aggregate in its place.

without_lists(Module:Goals0, Wanted, Goals) :-
    (   append(Before, [Findall|After], Goals0),
        subsumes_term(findall(_, _, _), Findall),
        goal_form(Module, Findall, collect(_, _, _)),
        Findall = findall(X, Goal, List),
        var(List),
        foldl(aggregated(Module, X, Goal, List), After, Later, Aggregates, Rest),
        Aggregates \== Rest,
        Rest = [],
        \+ sub_var(List, Wanted-Before-X-Goal-Later)
    ->  append(Aggregates, Later, Changed),
        append(Before, Changed, Goals1),
        without_lists(Module:Goals1, Wanted, Goals)
    ;   Goals = Goals0
    ).

aggregated(Module, X, Goal, List, Use, Later) -->
    (   { nonvar(Use),
          list_use(Use, Its, X, Specification, Result, Found, Same),
          Its == List,
          goal_form(Module, Use, builtin)
        }
    ->  [aggregate:aggregate_all(Specification, Module:Goal, Found)],
        { Later = (Same, Result = Found) }
    ;   { Later = Use }
    ).

list_use(length(List, N), List, _, count, N, _, Test) :-
    Test = ( var(N) -> true ; integer(N), N >= 0 -> true ; system:unsure ).
list_use(Use, List, X, sum(X), Sum, _, true) :-
    sums(Use, List, Sum).
