:- module(zoglog_sql_misses,
          [ leaf_miss/4,                % +Trees, +Unmet, +Doubt, -Miss
            unknown_miss/1,             % -Miss
            miss_trees/3,               % +Miss, -Trees, -Doubt
            each_tree/3,                % :Change, +Miss0, -Miss
            only_where/3,               % +Condition, +Miss0, -Miss
            doubted/3,                  % +Doubt, +Miss0, -Miss
            clause_tried/3,             % +Miss0, +Doubt, -Miss
            further/4,                  % +Ranks, +Unsure, +Miss0, -Miss
            as_body/4,                  % +Miss0, +Gap, +Unsure, -Miss
            one_of/2,                   % +Misses, -Miss
            or_else/3,                  % +First, +Second, -Miss
            nearest_of/2,               % +Misses, -Miss
            stream_miss/3               % +Stream, :Nearest, -Miss
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, member/2, nth0/3, reverse/2]).
:- use_module(lookups, [frame_most/2]).
:- use_module(nodes).
:- use_module(numbers, [calculated/3]).
:- use_module(streams, [best_node/5, in_best_row/5, in_some_row/3]).

/** <module> Near misses, and which of them is nearest in each row

A miss is miss(Present, Trees, Distance, Doubt, Unsure, Clauses). Where Present holds, one If-Tree
of Trees explains the failure, unless Doubt holds. Distance is that of explain/why_not.pl as a flat
list of nodes, and it cannot be trusted where Unsure holds. That search would try at most so many
Clauses.
*/

:- meta_predicate each_tree(2, +, -), stream_miss(+, 2, -).

%!  leaf_miss(+Trees:list, +Unmet, +Doubt, -Miss) is det.
%!  unknown_miss(-Miss) is det.
%!  miss_trees(+Miss, -Trees:list, -Doubt) is det.
%
%   Make a miss that is not looked into, or one that is left to Prolog; and take the last apart.

leaf_miss(Trees, Unmet, Doubt, miss(true, Trees, [Unmet, 0, 1, 0], Doubt, false, 0)).

unknown_miss(Miss) :-
    leaf_miss([], 1, true, Miss).

miss_trees(miss(Present, Trees, _, Own, _, Clauses), Trees, Doubt) :-
    not(Present, Absent),
    ( Clauses > 300 -> Doubt = true ; or(Own, Absent, Doubt) ).

%!  each_tree(:Change, +Miss0, -Miss) is det.
%
%   Miss is Miss0 with each tree changed by call(Change, Old, New).

each_tree(Change, miss(P, Trees0, D, Doubt, U, C), miss(P, Trees, D, Doubt, U, C)) :-
    findall(If-Tree, ( member(If-Old, Trees0), call(Change, Old, Tree) ), Trees).

%!  only_where(+Condition, +Miss0, -Miss) is det.
%!  doubted(+Doubt, +Miss0, -Miss) is det.
%!  clause_tried(+Miss0, +Doubt, -Miss) is det.
%
%   Miss is Miss0 in fewer rows, or with another doubt, or with that and one more clause tried.

only_where(Condition, miss(Present0, Trees0, D, Doubt0, Unsure0, C),
           miss(Present, Trees, D, Doubt, Unsure, C)) :-
    maplist(and(Condition), [Present0, Doubt0, Unsure0], [Present, Doubt, Unsure]),
    trees_where(Condition, Trees0, Trees).

trees_where(Condition, Trees0, Trees) :-
    findall(Both-Tree,
            ( member(If-Tree, Trees0), and(Condition, If, Both), Both \== false ),
            Trees).

doubted(Also, miss(P, T, D, Doubt0, U, C), miss(P, T, D, Doubt, U, C)) :-
    or(Also, Doubt0, Doubt).

clause_tried(miss(P, T, D, Doubt0, U, Before), Also, miss(P, T, D, Doubt, U, Clauses)) :-
    or(Also, Doubt0, Doubt),
    Clauses is Before + 1.

%!  further(+Ranks:list, +Unsure, +Miss0, -Miss) is det.
%!  as_body(+Miss0, +Gap, +Unsure, -Miss) is det.
%
%   Miss is that of a body whose condition has Miss0. Ranks are its further unmet conditions, its
%   regress, its gap and its round. A branch that is a lone condition counts as a body too.

further([More|Ranks], Also, miss(P, T, Inner, Doubt, Unsure0, C),
        miss(P, T, [Unmet|Rest], Doubt, Unsure, C)) :-
    padded(1, Inner, [Below|_]),
    calculated(+, [Below, More], Unmet),
    append(Ranks, Inner, Rest),
    or(Also, Unsure0, Unsure).

as_body(Miss0, Gap, Also, miss(P, T, Distance, Doubt, Unsure, C)) :-
    arg(3, Miss0, Own),
    further([0, 0, Gap, 0], Also, Miss0, miss(P, T, Wrapped, Doubt, Unsure, C)),
    padded(5, Own, Long),
    nth0(4, Long, Inner),
    equal(Inner, 0, IsLeaf),
    either_distance(IsLeaf, Wrapped, Own, Distance).

padded(Length, List, Padded) :-
    length(List, Own),
    findall(0, between(Own, Length, _), Zeros),
    ( Zeros = [_|More] -> append(List, More, Padded) ; Padded = List ).

aligned(A0, B0, A, B) :-
    maplist(length, [A0, B0], [LengthA, LengthB]),
    padded(LengthB, A0, A),
    padded(LengthA, B0, B).

either_distance(If, Then0, Else0, Distance) :-
    aligned(Then0, Else0, Then, Else),
    maplist(case(If), Then, Else, Distance).

nearer(A0, B0, Less) :-
    aligned(A0, B0, A, B),
    maplist(reverse, [A, B], [As, Bs]),
    foldl(nearer_rank, As, Bs, false, Less).

nearer_rank(A, B, Later, Less) :-
    less(A, B, Below),
    equal(A, B, Same),
    and(Same, Later, Tied),
    or(Below, Tied, Less).

%!  one_of(+Misses:list, -Miss) is det.
%!  or_else(+First, +Second, -Miss) is det.
%!  nearest_of(+Misses:list, -Miss) is det.
%
%   Miss is the only one that is present, the first that is, or the first of the nearest.

one_of(Misses, Miss) :-
    foldl(beside, Misses, miss(false, [], [], false, false, 0), Miss).

beside(miss(PB, TB, DB, DoubtB, UB, CB), miss(PA, TA, DA, DoubtA, UA, CA),
       miss(Present, Trees, Distance, Doubt, Unsure, Clauses)) :-
    maplist(or, [PA, DoubtA, UA], [PB, DoubtB, UB], [Present, Doubt, Unsure]),
    append(TA, TB, Trees),
    ( PA == false -> Distance = DB ; either_distance(PB, DB, DA, Distance) ),
    Clauses is max(CA, CB).

or_else(First, Second, Miss) :-
    arg(1, First, Present),
    not(Present, Absent),
    only_where(Absent, Second, Otherwise),
    one_of([First, Otherwise], Miss).

nearest_of(Misses, Miss) :-
    foldl(against, Misses, miss(false, [], [], false, false, 0), Miss).

against(miss(PB, TB0, DB, DoubtB, UB, CB), miss(PA, TA0, DA, DoubtA, UA, CA),
        miss(Present, Trees, Distance, Doubt, Unsure, Clauses)) :-
    and(PA, PB, Both),
    (   Both == false
    ->  TA-TB-Wins = TA0-TB0-PB
    ;   nearer(DB, DA, Nearer),
        not(PA, Alone),
        or(Alone, Nearer, Better),
        and(PB, Better, Wins),
        not(Wins, Loses),
        trees_where(Loses, TA0, TA),
        trees_where(Better, TB0, TB)
    ),
    append(TA, TB, Trees),
    ( PA == false -> Distance = DB ; either_distance(Wins, DB, DA, Distance) ),
    maplist(or, [PA, UA], [PB, UB], [Present, Unsure]),
    and(Both, Unsure, Undecided),
    any([DoubtA, DoubtB, Undecided], Doubt),
    Clauses is CA + CB.

%!  stream_miss(+Stream, :Nearest, -Miss) is det.
%
%   Miss is the nearest of those that call(Nearest, Term, Miss) gives for the solutions of Stream.

stream_miss(Stream, Nearest, Miss) :-
    maplist(entry_miss(Nearest), Stream, Misses),
    nearest_of(Misses, Miss).

entry_miss(Nearest, Entry, Miss) :-
    (   Entry = yes(If, Term)
    ->  call(Nearest, Term, Own),
        only_where(If, Own, Miss)
    ;   Entry = each(Frame, Stream)
    ->  stream_miss(Stream, Nearest, Inner),
        nearest_row(Frame, Inner, Miss)
    ;   Entry = doubt(If),
        Miss = miss(false, [], [], If, false, 0)
    ).

nearest_row(Frame, miss(Own, Trees0, Distance0, Doubt0, Unsure0, Each),
            miss(Present, Trees, Distance, Doubt, false, Clauses)) :-
    node(tuple, Distance0, none, Key),
    or(Doubt0, Unsure0, Unknown),
    maplist(in_some_row(Frame), [Own, Unknown], [Present, Doubt]),
    maplist(best_node(Frame, Own, Key), Distance0, Distance),
    findall(If-Tree,
            ( member(Inner-Old, Trees0),
              ( Inner == Own -> If = true ; best_node(Frame, Own, Key, Inner, If) ),
              in_best_row(Frame, Own, Key, Old, Tree)
            ),
            Best),
    trees_where(Present, Best, Trees),
    frame_most(Frame, Most),
    Clauses is Each * min(Most, 30).
