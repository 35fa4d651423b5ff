:- module(zoglog_induction_beam,
          [ conjunctions/4              % +Tests, +Start, +Aim, -Found
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3]).
:- use_module(bitsets, [folded_bits/3]).
:- use_module(limits, [expired/2]).
:- set_prolog_flag(optimise, true).

/** <module> Beam search for conjunctions of tests

It finds both a rule's conditions, whose bits are examples, and what one pick must satisfy, whose
bits are the rows of a frame. A conjunction is rule(Bits, Cost, Tests). The beam holds those with
the most information gain. Their worth is what they are chosen by in the end: the positives that
they cover, less the weighted negatives and the price of their cost.

An aim is a dict:

  | positive, negative | the examples to cover, and not to |
  | folds              | from rows to examples; `none` if the bits are examples |
  | weight, price      | of a negative example, and of a unit of cost |
  | least              | the fewest positives that are of use |
  | width, keep        | how many to extend at each length, and how many to give back |
  | length, cost       | the most tests, and their greatest cost |
  | clock              | |
*/

%!  conjunctions(+Tests:list, +Start, +Aim:dict, -Found:list) is det.
%
%   Found are good ways to extend the conjunction Start with Tests.

conjunctions(Tests, Start, Aim, Found) :-
    aim{positive: Positive, negative: Negative, weight: Weight, length: Length} :< Aim,
    Caution is min(Weight, 3),
    Prior is (popcount(Positive) + 0.5) / (popcount(Positive) + Caution * popcount(Negative) + 1),
    Ahead is popcount(Negative) + 1,
    levels([node(Start, Ahead, Tests)], Length, 0-0, Caution-Prior, Aim, Found).

levels(Nodes, Left, Best0-Idle0, Caution-Prior, Aim, Found) :-
    aim{folds: Folds, least: Fewest, weight: Weight, price: Price, cost: Most, clock: Clock} :< Aim,
    (   Left > 0,
        Idle0 < 2,
        \+ ( Best0 > 0, expired(Clock, 1) ),
        ( Folds == none -> Least is max(Fewest, floor(Best0 / 2)) ; Least = Fewest ),
        Base is log(Prior),
        children(Nodes, Aim, measure(Least, Most, Weight, Price, Caution, Prior, Base), Children),
        sort(2, @>=, Children, ByWorth),
        ByWorth = [child(_, Worth, _, _, _, _)|_]
    ->  (   Worth > Best0
        ->  Best-Idle = Worth-0
        ;   Best = Best0,
            ( Folds == none, Best > 0 -> Idle is Idle0 + 1 ; Idle = 0 )
        ),
        sort(1, @>=, Children, ByGain),
        ( Folds == none -> Bar = Best ; Bar = 0 ),
        distinct_nodes(ByGain, Aim.width, open(Bar, Price), [], Beam),
        ( Folds == none -> Ranked = ByWorth ; Ranked = ByGain ),
        distinct_nodes(Ranked, Aim.keep, seen(Folds), [], Kept),
        maplist(arg(1), Kept, Rules),
        append(Rules, Later, Found),
        Shorter is Left - 1,
        levels(Beam, Shorter, Best-Idle, Caution-Prior, Aim, Later)
    ;   Found = []
    ).

% A child is child(Gain, Worth, Positives, Negatives, Parent, Test). Its parent is Rule-Useful,
% where Useful are the tests that still make a difference.
children([], _, _, []).
children([node(Rule, Negatives, Tests)|Nodes], Aim, Measure, Children) :-
    aim{positive: Positive, negative: Negative, folds: Folds} :< Aim,
    Rule = rule(Bits, Cost, _),
    (   Folds == none
    ->  Good is Bits /\ Positive,
        Bad is Bits /\ Negative,
        Counter = examples(Good, Bad, Negatives)
    ;   Counter = rows(Bits, Folds, Positive, Negative)
    ),
    extended(Tests, Counter, Cost, Measure, Rule-Useful, Useful, Children, Later),
    children(Nodes, Aim, Measure, Later).

extended([], _, _, _, _, [], Children, Children).
extended([Test|Tests], Counter, Before, Measure, Parent, Useful, Children, Tail) :-
    Test = test(Bits, Own, _, _),
    Measure = measure(Least, Most, Weight, Price, Caution, Prior, Base),
    Cost is Before + Own,
    (   Cost =< Most,
        (   Counter = examples(Good, Bad, Negatives)
        ->  P is popcount(Good /\ Bits),
            P >= Least,
            N is popcount(Bad /\ Bits),
            N < Negatives
        ;   folded_counts(Counter, Bits, Least, P, N)
        )
    ->  Gain is P * (log((P + Prior) / (P + Caution * N + 1)) - Base) - Price * Cost,
        Worth is P - Weight * N - Price * Cost,
        Children = [child(Gain, Worth, P, N, Parent, Test)|Later],
        Useful = [Test|More],
        extended(Tests, Counter, Before, Measure, Parent, More, Later, Tail)
    ;   extended(Tests, Counter, Before, Measure, Parent, Useful, Children, Tail)
    ).

folded_counts(rows(Rows, Folds, Positive, Negative), Bits, Least, P, N) :-
    Fewer is Rows /\ Bits,
    Fewer =\= Rows,
    folded_bits(Folds, Fewer, Examples),
    P is popcount(Positive /\ Examples),
    P >= Least,
    N is popcount(Negative /\ Examples).

distinct_nodes(Children, Room, Filter, Seen, Nodes) :-
    (   Room > 0,
        Children = [child(_, _, P, N, rule(Bits0, Cost0, Tests)-Useful, Test)|Rest]
    ->  Test = test(Own, Extra, _, _),
        Cost is Cost0 + Extra,
        (   promising(Filter, P, N, Cost),
            Bits is Bits0 /\ Own,
            likeness(Filter, Bits, Key),
            \+ memberchk(P-N-Key, Seen)
        ->  Nodes = [node(rule(Bits, Cost, [Test|Tests]), N, Useful)|Later],
            Less is Room - 1,
            distinct_nodes(Rest, Less, Filter, [P-N-Key|Seen], Later)
        ;   distinct_nodes(Rest, Room, Filter, Seen, Nodes)
        )
    ;   Nodes = []
    ).

promising(seen(_), _, _, _).
promising(open(Bar, Price), P, N, Cost) :-
    N > 0,
    P - Price * (Cost + 10) > Bar.

likeness(open(_, _), Bits, Bits).
likeness(seen(Folds), Bits, Key) :-
    ( Folds == none -> Key = Bits ; folded_bits(Folds, Bits, Key) ).
