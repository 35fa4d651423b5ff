:- module(zoglog_induction_search,
          [ searched/5,                 % +Job, +Classes, +State0, -State, -Theory
            state_tests/2               % +State, -Tests
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, include/3, maplist/3, partition/4]).
:- use_module(library(lists), [append/2, append/3, member/2, min_list/2, sum_list/2]).
:- use_module(library(occurs), [sub_term/2, sub_var/2]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).
:- use_module(beam, [conjunctions/4]).
:- use_module(bitsets, [union_bits/2]).
:- use_module(covering).
:- use_module(frames, [new_frame/4]).
:- use_module(limits, [at_most/3, expired/2]).
:- use_module(sharpening, [pick_test/4]).

/** <module> The search for a theory, in a language that widens by stages

Stage 1 has the tests within one goal of the head. Each later stage adds frames with one more pick,
and mines them for tests on examples: "some car is short and closed", "no order is late". The search
ends when a theory has no errors and is too short to be chance, or when widening stops helping.

Classes are Class-Bits. A theory is theory(Loss, Parts, Default), where each part is Class-Rules. An
example has the class of the first part that covers it, or else Default.

The state is state(Stage, Tests, Frames, Offers, Theory), or `start`.
*/

%!  searched(+Job, +Classes:pairs, +State0, -State, -Theory) is det.
%
%   Theory is the best that was found for Classes, going on from where an earlier search stopped.

searched(Job, Classes, State0, State, Theory) :-
    (   State0 == start
    ->  widened(Job, state(0, [], [], [], none), State1),
        improved(Job, Classes, State1, State2)
    ;   mined_and_chosen(Job, Classes, first, State0, State2)
    ),
    stages(Job, Classes, State2, State),
    arg(5, State, Theory).

%!  state_tests(+State, -Tests:list) is det.

state_tests(state(_, Tests, _, _, _), Tests).

stages(Job, Classes, State0, State) :-
    State0 = state(Stage, Tests0, Frames0, _, Theory0),
    (   ( Stage < 3 -> true ; Stage =:= 3, poor(Classes, Theory0) ),
        \+ convincing(Classes, Stage, Theory0),
        \+ expired(Job.clock, 0.6)
    ->  widened(Job, State0, State1),
        (   State1 = state(_, Tests1, Frames1, _, _),
            Tests1-Frames1 == Tests0-Frames0
        ->  State2 = State1
        ;   improved(Job, Classes, State1, State2)
        ),
        (   \+ gained(State0, State2),
            flawless(Classes, Theory0)
        ->  State = State2
        ;   stages(Job, Classes, State2, State)
        )
    ;   State = State0
    ).

gained(state(_, _, _, _, theory(Before, _, _)), state(_, _, _, _, theory(After, _, _))) :-
    After < Before - 0.02 * abs(Before) - 0.01.

convincing(Classes, Stage, Theory) :-
    flawless(Classes, Theory),
    Theory = theory(_, Parts, _),
    findall(Cost, ( member(_-Rules, Parts), member(rule(_, Cost, _), Rules) ), Costs),
    sum_list(Costs, Total),
    fewest(Classes, Fewest),
    Total < 10 * max(Stage + 2, Fewest / 4).

% The last stage is dear, and is for a theory that misses much of the rarest class.
poor(Classes, Theory) :-
    errors(Classes, Theory, Errors),
    fewest(Classes, Fewest),
    3 * Errors > Fewest.

fewest(Classes, Fewest) :-
    maplist(class_size, Classes, Counts),
    min_list(Counts, Fewest).

flawless(Classes, Theory) :-
    errors(Classes, Theory, 0).

errors(Classes, theory(_, Parts, _), Errors) :-
    foldl(part_errors, Parts, Classes-0, _-Errors).

part_errors(Class-Rules, Classes-Before, Later-Errors) :-
    sides(Class, Classes, Positive, Negative, Later),
    covered(Rules, Bits),
    Errors is Before + popcount((Bits /\ (Positive \/ Negative)) xor Positive).

sides(Class, Classes, Positive, Negative, Later) :-
    partition(is_class(Class), Classes, [_-Positive], Later),
    pairs_values(Later, Sets),
    union_bits(Sets, Negative).

is_class(Class, Other-_) :-
    Other == Class.

		 /*******************************
		 *           WIDENING           *
		 *******************************/

widened(Job, state(Stage0, Tests0, Frames0, Offers0, Theory),
        state(Stage, Tests, Frames, Offers, Theory)) :-
    Stage is Stage0 + 1,
    (   ( Stage =:= 1 ; Stage =:= 2, may_deepen(Job, Tests0) )
    ->  new_frame(Job, [], Stage, frame(_, _, _, Own, Offered)),
        maplist(longer([], 0), Offered, Fresh)
    ;   Own-Fresh = []-[]
    ),
    append(Offers0, Fresh, Waiting0),
    sort(Waiting0, Waiting),
    partition(is_due(Stage), Waiting, Due, Later),
    Rows is 12 000 + 10 * Job.count,
    at_most(16, Due, Some),
    built(Some, Job, Rows, New, Next),
    append(Later, Next, Offers),
    append(New, Frames0, Frames),
    foldl(single_tests, New, Picked, []),
    append([Tests0, Own, Picked], All),
    useful(Job, All, Tests).

% One table on its own has nothing deeper, and is dear to read again.
may_deepen(Job, Tests) :-
    Tests \== [],
    Job.predicates \= [predicate(_, facts, [_, _, _, _|_])].

% An offer is now wanted(Cost, Rows, Picks), with the newest pick first.
longer(Picks, Before, offer(Own, Rows, literal(Name, Arguments, _)), wanted(Cost, Rows, Longer)) :-
    Cost is Before + Own,
    length(Picks, Count),
    Longer = [literal(Name, Arguments, pick-Count)|Picks].

is_due(Stage, wanted(Cost, _, _)) :-
    Cost < 10 * Stage.

built([], _, _, [], []).
built([wanted(Cost, Rows, Picks)|Wanted], Job, Room, Frames, Offers) :-
    (   Room > 0,
        \+ expired(Job.clock, 0.6),
        new_frame(Job, Picks, 1, frame(_, Bits, Folds, Found, Offered))
    ->  Examples is (1 << Job.count) - 1,
        distinct_tests(Found, Bits, Tests),
        Frames = [within(Picks, Cost, Bits, Folds, Examples)-Tests|Later],
        exclude(out_of_turn(Picks), Offered, InTurn),
        maplist(longer(Picks, Cost), InTurn, Own),
        append(Own, Others, Offers),
        Left is Room - Rows,
        built(Wanted, Job, Left, Later, Others)
    ;   built(Wanted, Job, Room, Frames, Offers)
    ).

% Two picks that do not depend on each other are taken in one order only.
out_of_turn([Last|_], offer(_, _, Literal)) :-
    \+ sub_var(Last, Literal),
    Last = literal(Name, Arguments, _),
    Literal @< literal(Name, Arguments, one).

single_tests(Within-Tests) -->
    (   { arg(1, Within, [_]) }
    ->  foldl(single_test(Within), Tests)
    ;   signed(Within, [])
    ).

single_test(Within, Test) -->
    signed(Within, [Test]).

signed(Within, Tests) -->
    { pick_test(Within, some, Tests, Some),
      pick_test(Within, no, Tests, None)
    },
    [ Some, None ].

% Of the tests that hold in the same rows, the cheapest stays.
distinct_tests(Found, All, Tests) :-
    sort(2, @=<, Found, Cheapest),
    sort(1, @<, Cheapest, Distinct),
    exclude(is_idle(All), Distinct, Kept),
    sort(2, @=<, Kept, Tests).

is_idle(All, test(Bits, _, _, _)) :-
    ( Bits =:= 0 -> true ; Bits =:= All ).

useful(Job, Found, Tests) :-
    (   Job.linked == true
    ->  length(Job.head, Arity),
        include(links(Arity), Found, Linking),
        distinct_tests(Linking, 0, Tests)
    ;   All is (1 << Job.count) - 1,
        distinct_tests(Found, All, Tests)
    ).

% With hardly any negative examples, almost anything fits. So a test must then join all of the
% head's arguments, by relations that hold.
links(Arity, test(_, _, Condition, _)) :-
    ( Condition = some(_, Conditions) -> true ; Conditions = [Condition] ),
    member(Link, Conditions),
    forall(between(1, Arity, Index), sub_var(head(Index), Link)),
    \+ ( sub_term(Part, Condition), memberchk(Part, [not(_), no(_, _), order(_, _, _)]) ),
    !.

		 /*******************************
		 *           CHOOSING           *
		 *******************************/

improved(Job, Classes, State0, State) :-
    mined_and_chosen(Job, Classes, first, State0, State1),
    again(2, Job, Classes, State1, State).

% What a theory gets wrong shows what to look for next.
again(Times, Job, Classes, State0, State) :-
    (   Times > 0,
        State0 = state(Stage, _, [_|_], _, Theory),
        Stage > 1,
        \+ convincing(Classes, Stage, Theory),
        \+ expired(Job.clock, 0.9)
    ->  mined_and_chosen(Job, Classes, later, State0, State1),
        ( gained(State0, State1) -> Fewer is Times - 1 ; Fewer = 0 ),
        again(Fewer, Job, Classes, State1, State)
    ;   State = State0
    ).

mined_and_chosen(Job, Classes, Turn, state(Stage, Tests0, Frames, Offers, Known),
                 state(Stage, Tests, Frames, Offers, Theory)) :-
    findall(Aim, aim(Turn, Classes, Known, Aim), Found),
    sort(Found, Aims),
    length(Frames, Count),
    Effort is 5000 // max(Count, 3),
    foldl(mined_frame(Job, Effort, Aims), Frames, Mined, []),
    append(Tests0, Mined, All),
    useful(Job, All, Tests),
    orders(Job, Classes, Orders),
    maplist(drafted(Job, Tests, Classes, Known), Orders, Drafts),
    keysort(Drafts, [Least-_|_]),
    include(is_close(Job, Least), Drafts, Close),
    maplist(finished(Job, Tests, Classes), Close, Finished),
    rescored(Job, Classes, Known, Old),
    append(Old, Finished, Theories),
    sort(1, @=<, Theories, [Theory|_]).

% A draft may still overtake the best, the more so if the examples are few.
is_close(Job, Least, Loss-_) :-
    Loss =< Least + 1000 / (100 + Job.count) + 0.5.

rescored(_, _, none, []).
rescored(Job, Classes, theory(_, Parts, Default), [theory(Loss, Parts, Default)]) :-
    overhead(Job, Default, Overhead),
    foldl(part_loss(Job), Parts, Classes-Overhead, _-Loss).

part_loss(Job, Class-Rules, Classes-Loss0, Left-Loss) :-
    sides(Class, Classes, Positive, Negative, Later),
    cover_loss(task(Job, [], Positive, Negative), Rules, Own),
    Loss is Loss0 + Own,
    covered(Rules, Bits),
    maplist(uncovered(Bits), Later, Left).

aim(first, Classes, _, Positive-Negative) :-
    member(Class-_, Classes),
    sides(Class, Classes, Positive, Negative, _).
aim(later, Classes, theory(_, Parts, _), Aim) :-
    member(Class-Rules, Parts),
    sides(Class, Classes, Positive, Negative, _),
    (   Rules = [Best, _|_],
        ( Some = [Best] ; append(Some, [_], Rules) ; Some = Rules )
    ;   Rules = [_],
        Some = Rules
    ),
    covered(Some, Bits),
    Missed is Positive /\ \Bits,
    Wrong is Negative /\ Bits,
    Right is Positive /\ Bits,
    (   Aim = Missed-Negative
    ;   Some == Rules,
        popcount(Wrong) > 1,
        ( Aim = Right-Wrong ; Aim = Wrong-Right )
    ).

mined_frame(Job, Effort, Aims, Within-Tests) -->
    { partition(is_plain, Tests, Plain, Others),
      ( Others == [] -> Lists = [Plain] ; Lists = [Plain, Tests] )
    },
    foldl(mined_with(Job, Effort, Aims, Within), Lists).

% The user's own predicates get a wider beam, where thresholds cannot crowd them out.
is_plain(test(_, _, Condition, _)) :-
    (   Condition = is(_, Value)
    ->  \+ number(Value)
    ;   memberchk(Condition, [holds(_), same(_, _)])
    ).

mined_with(Job, Effort, Aims, Within, Tests) -->
    foldl(mined(Job, Effort, Within, Tests), Aims).

mined(Job, Effort, Within, Tests, Positive-Negative) -->
    (   { Positive =\= 0, \+ expired(Job.clock, 0.8) }
    ->  { Within = within(_, Start, Rows, Folds, _),
          length(Tests, Count),
          Width is max(2, min(40, Effort * 20 000 // ((Count + 1) * (20 000 + msb(Rows))))),
          Least is max(1, popcount(Positive) // 8),
          Cost is 10 * Job.max_conditions + 9,
          conjunctions(Tests, rule(Rows, Start, []),
                       aim{positive: Positive, negative: Negative, folds: Folds, weight: 1,
                           price: 0.03, least: Least, width: Width, keep: 8, length: 3, cost: Cost,
                           clock: Job.clock},
                       Found),
          maplist(arg(3), Found, Conjunctions)
        },
        foldl(signed(Within), Conjunctions)
    ;   []
    ).

% The rarest class comes first, and the commonest needs no rules. Of two, either may be the
% simpler to describe: a decision is often "yes, unless".
orders(Job, Classes, Orders) :-
    map_list_to_pairs(class_size, Classes, Sized),
    keysort(Sized, Sorted),
    findall(Class, member(_-(Class-_), Sorted), Order),
    (   Job.linked == true
    ->  Orders = [[true, false]]
    ;   Order = [One, Other]
    ->  Orders = [Order, [Other, One]]
    ;   Orders = [Order]
    ).

class_size(_-Bits, Size) :-
    Size is popcount(Bits).

drafted(Job, Tests, Classes, Known, Order, Loss-draft(Covers, Default)) :-
    append(Described, [Default], Order),
    !,
    overhead(Job, Default, Overhead),
    foldl(part_drafted(Job, Tests, Known), Described, Covers, Classes-Overhead, _-Loss).

overhead(Job, Default, Overhead) :-
    ( Job.label == none, Default == true -> Overhead = 4 ; Overhead = 0 ).

part_drafted(Job, Tests, Known, Class, Class-Cover, Classes-Loss0, Later-Loss) :-
    sides(Class, Classes, Positive, Negative, Later),
    Task = task(Job, Tests, Positive, Negative),
    ( Known = theory(_, Parts, _), memberchk(Class-Old, Parts) -> true ; Old = [] ),
    first_cover(Task, Old, Cover),
    Cover = Rules-_,
    cover_loss(Task, Rules, Own),
    Loss is Loss0 + Own.

finished(Job, Tests, Classes, _-draft(Covers, Default), theory(Loss, Parts, Default)) :-
    overhead(Job, Default, Overhead),
    foldl(part_finished(Job, Tests), Covers, Parts, Classes-Overhead, _-Loss).

part_finished(Job, Tests, Class-Cover, Class-Rules, Classes-Loss0, Next) :-
    sides(Class, Classes, Positive, Negative, _),
    better_cover(task(Job, Tests, Positive, Negative), Cover, Found),
    map_list_to_pairs(reach(Positive), Found, Ranked),
    sort(1, @>=, Ranked, Sorted),
    pairs_values(Sorted, Rules),
    part_loss(Job, Class-Rules, Classes-Loss0, Next).

reach(Positive, rule(Bits, _, _), Count) :-
    Count is popcount(Bits /\ Positive).

uncovered(Covered, Class-Bits, Class-Left) :-
    Left is Bits /\ \Covered.
