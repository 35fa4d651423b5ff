:- module(zoglog_sql_aggregates,
          [ summary_template/3,         % @Specification, -Mode, -Template
            summary/5                   % +Specification, +Stream, -Holds, -Value, -Doubt
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2]).
:- use_module(lookups, [frame_most/2]).
:- use_module(nodes).
:- use_module(numbers).
:- use_module(streams).
:- use_module(values, [chosen/4]).

/** <module> aggregate_all/3 over a stream

Floats are added one by one, in Prolog's order. Exact numbers may be added in any.
*/

%!  summary_template(@Specification, -Mode, -Template) is semidet.
%
%   summary/5 needs the instances of Template, as a `set` or as a `bag`.

summary_template(Specification, Mode, Template) :-
    nonvar(Specification),
    once(template(Specification, Mode, Template)).

template(count, bag, 1).
template(sum(X), bag, X).
template(max(X), set, X).
template(min(X), set, X).
template(max(X, Witness), set, X-Witness).
template(min(X, Witness), set, X-Witness).

%!  summary(+Specification, +Stream, -Holds, -Value, -Doubt) is semidet.
%
%   Value sums up Stream where Holds does. Fails if SQL cannot tell.

summary(Specification, Stream, Holds, Value, Doubt) :-
    functor(Specification, Name, Arity),
    (   memberchk(Name, [count, sum])
    ->  phrase(continued(Stream, 0-0, number_of), Numbers),
        total(Numbers, Number, Own),
        Holds = true,
        number_value(Number, Value)
    ;   phrase(continued(Stream, 0-0, candidate(Arity)), Numbers),
        extreme(Name, Arity, Numbers, best(Holds, Best-Witness, Own)),
        ( Arity == 1 -> Value = Best ; Value =.. [Name, Best, Witness] )
    ),
    stream_doubt(Numbers, Before),
    or(Before, Own, Doubt).

number_of(Expression, _, Stream) :-
    evaluated(Expression, Found, Unsure),
    applied(+, [Found], Number, Large),
    or(Unsure, Large, Doubt),
    outcome(true, Number, Doubt, Stream).

		 /*******************************
		 *             SUMS             *
		 *******************************/

total(Stream, Number, Doubt) :-
    foldl(added, Stream, number(0, 1, false)-false, Number-Doubt).

added(doubt(_), Sum, Sum).
added(yes(If, Number), Sum0, Sum) :-
    chosen_number(If, Number, number(0, 1, false), Term),
    plus_number(Term-false, Sum0, Sum).
added(each(Frame, Stream), Sum0, Sum) :-
    (   \+ ( solution(Stream, number(_, _, Float)), Float \== false ),
        Sum0 = number(_, _, false)-_
    ->  total(Stream, number(N0, D, false)-Own),
        integer(D),
        in_some_row(Frame, Own, Unsure),
        frame_sum(Frame, N0, N, Large),
        or(Unsure, Large, Doubt),
        plus_number(number(N, D, false)-Doubt, Sum0, Sum)
    ;   Sum0 = number(Start, 1, Float0)-Doubt0,
        items(each(Frame, Stream), items(Items, Size, Some)),
        calculated(abs, [Start], Base),
        calculated(+, [Base, Size], Bound),
        checked(Bound, Within, Large),
        range(Within, _, Most),
        Least is -Most,
        node(added, [Items, Start], Least-Most, N),
        or(Float0, Some, Float),
        or(Doubt0, Large, Doubt),
        Sum = number(N, 1, Float)-Doubt
    ).

total(Stream, Number-Doubt) :-
    total(Stream, Number, Doubt).

plus_number(Term-Unsure, Sum0-Doubt0, Sum-Doubt) :-
    applied(+, [Sum0, Term], Sum, Own),
    any([Doubt0, Unsure, Own], Doubt).

solution(Stream, Term) :-
    member(Entry, Stream),
    ( Entry = each(_, Inner) -> solution(Inner, Term) ; Entry = yes(_, Term) ).

% No partial sum is larger than the sum of the sizes.
frame_sum(Frame, Term, Sum, Doubt) :-
    calculated(abs, [Term], Size),
    summed(Frame, Size, Bound),
    checked(Bound, _, Doubt),
    summed(Frame, Term, Sum).

summed(Frame, Term, Sum) :-
    frame_most(Frame, Count),
    range(Term, Low, High),
    Least is max(-1.0e150, min(0, Low) * Count),
    Most is min(1.0e150, max(0, High) * Count),
    reduced(Frame, sum, [Term], none, Raw),
    node(otherwise, [Raw, 0], Least-Most, Sum).

% items(List, Size, Float): the terms in order, the sum of their sizes, and whether one is a float.
items(doubt(_), items(None, 0, false)) :-
    node(no_items, [], none, None).
items(yes(If, number(N, 1, Own)), items(List, Size, Float)) :-
    case(If, N, 0, Term),
    node(item, [Term], none, List),
    calculated(abs, [Term], Size),
    and(If, Own, Float).
items(each(Frame, Stream), items(List, Size, Float)) :-
    items(doubt(_), Empty),
    foldl(more_items, Stream, Empty, items(Inner, Each, Own)),
    (   definition(Inner, item, [Term])
    ->  reduced(Frame, list, [Term], none, Raw)
    ;   reduced(Frame, lists, [Inner], none, Raw)
    ),
    arg(1, Empty, None),
    node(otherwise, [Raw, None], none, List),
    summed(Frame, Each, Size),
    in_some_row(Frame, Own, Float).

more_items(Entry, items(List0, Size0, Float0), items(List, Size, Float)) :-
    items(Entry, items(More, Also, Own)),
    (   definition(List0, no_items, _)
    ->  List = More
    ;   definition(More, no_items, _)
    ->  List = List0
    ;   node(items, [List0, More], none, List)
    ),
    calculated(+, [Size0, Also], Size),
    or(Float0, Own, Float).

		 /*******************************
		 *           EXTREMES           *
		 *******************************/

% With a witness, aggregate_all/3 does not evaluate what it compares.
candidate(Arity, Term, Frame, Stream) :-
    ( Arity == 1 -> Term-none = X-Witness ; Term = X-Witness ),
    ( Arity == 1 -> true ; ground(Term), ( number(X) ; X = '$sql'(_) ) -> true ),
    number_of(X, Frame, Numbers),
    phrase(continued(Numbers, Frame, witnessed(Witness)), Stream0),
    (   Arity == 2,
        X = '$sql'(either(_, _, _))
    ->  test_of_number(X, Doubt),
        phrase(guarded([doubt(Doubt)], true), Stream, Stream0)
    ;   Stream = Stream0
    ).

test_of_number(Value, Doubt) :-
    (   Value = '$sql'(either(If, A, B))
    ->  test_of_number(A, DoubtA),
        test_of_number(B, DoubtB),
        case(If, DoubtA, DoubtB, Doubt)
    ;   ( as_number(Value, _) -> Doubt = false ; Doubt = true )
    ).

witnessed(Witness, Number, _, [yes(true, Value-Witness)]) :-
    number_value(Number, Value).

% best(Holds, Value-Witness, Doubt). The first of equals wins, but max/2 may prefer 1.0 to 1.
extreme(Name, Arity, Stream, Best) :-
    foldl(better(Name, Arity), Stream, best(false, 0-none, false), Best).

better(_, _, doubt(_), Best, Best).
better(Name, Arity, yes(If, New), best(Found0, Old, Doubt0), best(Found, Best, Doubt)) :-
    or(Found0, If, Found),
    (   Found0 == false
    ->  Best-Doubt = New-Doubt0
    ;   Old-New = (A-_)-(B-_),
        evaluated(A, NumberA, DoubtA),
        evaluated(B, NumberB, DoubtB),
        ( Name == max -> Low-High = NumberA-NumberB ; Low-High = NumberB-NumberA ),
        compared(Low, High, Beats, Same, Unsure),
        unlike_tie(Arity, Same, NumberA, NumberB, Tie),
        any([DoubtA, DoubtB, Unsure, Tie], Some),
        all([Found0, If, Some], Own),
        or(Doubt0, Own, Doubt),
        not(Found0, First),
        or(First, Beats, Wins),
        and(If, Wins, Replaces),
        chosen(Replaces, New, Old, Best)
    ).
better(Name, Arity, each(Frame, Stream), Best0, best(Found, Best, Doubt)) :-
    extreme(Name, Arity, Stream, best(Holds, Value-Witness, Inner)),
    as_number(Value, Number),
    Number = number(N, D, _),
    integer(D),
    ( Name == max -> calculated(-, [0, N], Key) ; Key = N ),
    in_some_row(Frame, Holds, Some),
    in_best_row(Frame, Holds, Key, Value-Witness, Chosen),
    tie_in_frame(Arity, Frame, Holds, Key, Number, Tie),
    in_some_row(Frame, Inner, Unsure),
    better(Name, Arity, yes(Some, Chosen), Best0, best(Found, Best, Outer)),
    any([Outer, Unsure, Tie], Doubt).

unlike_tie(1, Same, number(_, _, FloatA), number(_, _, FloatB), Tie) :-
    equal(FloatA, FloatB, Alike),
    not(Alike, Unlike),
    and(Same, Unlike, Tie).
unlike_tie(2, _, _, _, false).

tie_in_frame(Arity, Frame, Holds, Key, number(_, _, Float), Tie) :-
    (   ( Arity == 2 ; Float == true ; Float == false )
    ->  Tie = false
    ;   not(Float, Exact),
        and(Holds, Float, Floats),
        and(Holds, Exact, Integers),
        reduced(Frame, least, [Key, Floats], none, A),
        reduced(Frame, least, [Key, Integers], none, B),
        equal(A, B, Same),
        node(otherwise, [Same, false], none, Tie)
    ).
