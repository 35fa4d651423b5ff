:- module(zoglog_induction_sharpening,
          [ sharpened/4,                % +Rule0, +Positive, +Negative, -Rule
            pick_test/4                 % +Frame, +Sign, +Tests, -Test
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, sum_list/2]).
:- use_module(bitsets, [folded_bits/3]).
:- use_module(values, [finer_tests/2]).
:- set_prolog_flag(optimise, true).

/** <module> Moving a rule's thresholds to where they do best

The search sees some twenty thresholds for each number. Those that a rule uses are then moved, at a
finer and finer grain, so that a limit of 10,000 in the data comes out as 10,000.
*/

%!  pick_test(+Within, +Sign, +Tests:list, -Test) is det.
%
%   Test holds of the examples that have `some` row that passes Tests, or `no` such row. Within is
%   within(Picks, Cost, Rows, Folds, Examples), for a frame.

pick_test(Within, Sign, Tests, test(Bits, Cost, Condition, picked(Within, Sign, Tests))) :-
    Within = within(Picks, Start, Rows, Folds, Examples),
    foldl(narrowed, Tests, Rows, Passing),
    folded_bits(Folds, Passing, Some),
    maplist(arg(2), Tests, Costs),
    sum_list([Start|Costs], Sum),
    maplist(arg(3), Tests, Conditions),
    (   Sign == some
    ->  Bits-Cost = Some-Sum
    ;   Bits is Examples xor Some,
        Cost is Sum + 3
    ),
    Condition =.. [Sign, Picks, Conditions].

narrowed(test(Own, _, _, _), Bits0, Bits) :-
    Bits is Bits0 /\ Own.

%!  sharpened(+Rule0, +Positive, +Negative, -Rule) is det.
%
%   Rule is Rule0 with thresholds that tell Positive from Negative at least as well.

sharpened(rule(_, Cost, Tests0), Positive, Negative, rule(Bits, Cost, Tests)) :-
    moved(Tests0, [], rule_errors(Positive, Negative), Tests),
    foldl(narrowed, Tests, -1, Bits).

rule_errors(Positive, Negative, Tests, Errors) :-
    foldl(narrowed, Tests, -1, Bits),
    Errors is popcount(Bits /\ Negative) - popcount(Bits /\ Positive).

% call(Judge, Tests, Errors) scores a conjunction.
moved([], Tests, _, Tests).
moved([Test0|Later], Done, Judge, Tests) :-
    append(Done, Later, Others),
    (   Test0 = test(_, _, _, picked(Within, Sign, Inner0))
    ->  moved(Inner0, [], inside(Within, Sign, Others, Judge), Inner),
        pick_test(Within, Sign, Inner, Test)
    ;   Test0 = test(_, _, compare(_, _, _), _)
    ->  ranked(Others, Judge, Test0, Start),
        zoomed(Test0, Others, Judge, Start, _-Test)
    ;   Test = Test0
    ),
    append(Done, [Test], Longer),
    moved(Later, Longer, Judge, Tests).

inside(Within, Sign, Others, Judge, Inner, Errors) :-
    pick_test(Within, Sign, Inner, Test),
    call(Judge, [Test|Others], Errors).

zoomed(Test, Others, Judge, Best0, Best) :-
    (   finer_tests(Test, Finer),
        maplist(ranked(Others, Judge), Finer, Ranked),
        keysort(Ranked, [Rank-Nearer|_])
    ->  ( Best0 = Known-_, Known @=< Rank -> Best1 = Best0 ; Best1 = Rank-Nearer ),
        zoomed(Nearer, Others, Judge, Best1, Best)
    ;   Best = Best0
    ).

% Of two that do as well, the rounder is better.
ranked(Others, Judge, Test, Errors-Digits-Test) :-
    call(Judge, [Test|Others], Errors),
    arg(3, Test, compare(_, _, Cut)),
    ( number(Cut) -> format(string(Text), '~15g', [Cut]) ; Text = "" ),
    split_string(Text, "", "-0.", [Significant]),
    string_length(Significant, Digits).
