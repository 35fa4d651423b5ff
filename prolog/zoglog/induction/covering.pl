:- module(zoglog_induction_covering,
          [ first_cover/3,              % +Task, +Rules0, -Cover
            better_cover/3,             % +Task, +Cover0, -Rules
            cover_loss/3,               % +Task, +Rules, -Loss
            covered/2                   % +Rules, -Bits
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [append/3, select/3, sum_list/2]).
:- use_module(library(pairs), [map_list_to_pairs/3]).
:- use_module(beam, [conjunctions/4]).
:- use_module(bitsets, [union_bits/2]).
:- use_module(limits, [expired/2]).
:- use_module(sharpening, [sharpened/4]).
:- set_prolog_flag(optimise, true).

/** <module> Choosing rules that cover the positive examples and not the negative

A task is task(Job, Tests, Positive, Negative), and a rule is as in beam.pl. The rules of least loss
are sought: their goals and their errors, counted alike. Past a few hundred errors each counts for
less, so that a large noisy table does not get a long program. Rules with no error at all are
favoured, since clean data should be explained in full.

Rules are grown one at a time, and all the good ones that were seen on the way make a pool. A local
search then drops rules, and swaps them for others in the pool. A cover is Rules-Pool.
*/

%!  cover_loss(+Task, +Rules:list, -Loss:float) is det.

cover_loss(Task, Rules, Loss) :-
    errors(Task, Rules, Errors),
    size(Rules, Size),
    ( Errors =:= 0 -> Loss is 0.75 * Size - 5 ; loss(noisy, Task, Rules, Loss) ).

loss(noisy, Task, Rules, Loss) :-
    errors(Task, Rules, Errors),
    size(Rules, Size),
    Loss is Size + 500 * log(1 + Errors / 500).
loss(clean, task(_, _, Positive, Negative), Rules, Loss) :-
    covered(Rules, Bits),
    size(Rules, Size),
    Loss is Size / 100 + popcount(Positive /\ \Bits) + 1000 * popcount(Negative /\ Bits).

% The weight of a negative example, and the price of a unit of cost, near Rules.
prices(noisy, Task, Rules, 1, Price) :-
    errors(Task, Rules, Errors),
    Price is (1 + Errors / 500) / 10.
prices(clean, _, _, 1000, 0.015).

errors(task(_, _, Positive, Negative), Rules, Errors) :-
    covered(Rules, Bits),
    Errors is popcount(Positive /\ \Bits) + popcount(Negative /\ Bits).

size(Rules, Size) :-
    maplist(arg(2), Rules, Costs),
    sum_list(Costs, Cost),
    Size is Cost / 10.0.

%!  covered(+Rules:list, -Bits) is det.

covered(Rules, Bits) :-
    maplist(arg(1), Rules, Sets),
    union_bits(Sets, Bits).

%!  first_cover(+Task, +Known:list, -Cover) is det.
%
%   Cover is found quickly, from cautious rules and from those that are Known.

first_cover(Task, Known, Rules-Pool) :-
    grown(3, Task, []-Known, Grown-Pool),
    least(noisy, Task, Grown, Known, Start),
    polished(noisy, Task, Pool, Start, Rules).

%!  better_cover(+Task, +Cover, -Rules:list) is det.

better_cover(Task, Rules0-Pool0, Rules) :-
    sharpened_all(Task, Rules0, Rules1),
    grown(1, Task, Rules1-Pool0, Cover),
    revised(noisy, Task, Cover, Noisy-Pool),
    errors(Task, Noisy, Errors),
    cover_loss(Task, Noisy, NoisyLoss),
    (   between(1, 150, Errors),
        Room is 1.5 * NoisyLoss + 10,
        Task = task(_, _, _, Negative),
        include(is_pure(Negative), Noisy, Pure),
        completed(Task, Room, 3, Pure-Pool, Complete)
    ->  revised(clean, Task, Complete, Clean-_),
        cover_loss(Task, Clean, CleanLoss),
        ( CleanLoss < NoisyLoss -> Rules = Clean ; Rules = Noisy )
    ;   Rules = Noisy
    ).

% Each rule is grown again, on what the others leave.
revised(Mode, Task, Rules0-Pool0, Rules-Pool) :-
    polished(Mode, Task, Pool0, Rules0, Rules1),
    prices(Mode, Task, Rules1, Weight, Price),
    foldl(regrown(Task, Rules1, Weight, Price), Rules1, Pool0, Pool1),
    sort(2, @=<, Pool1, Cheapest),
    sort(1, @<, Cheapest, Pool),
    polished(Mode, Task, Pool, Rules1, Rules2),
    sharpened_all(Task, Rules2, Rules).

regrown(Task, Rules, Weight, Price, Rule, Pool0, Pool) :-
    (   Task = task(Job, _, _, _),
        \+ expired(Job.clock, 1),
        without(Rule, Rules, Others)
    ->  candidates(Task, Others, Weight, Price, Found),
        append(Found, Pool0, Pool)
    ;   Pool = Pool0
    ).

without(Rule, Rules, Others) :-
    select(Same, Rules, Others),
    same_term(Same, Rule),
    !.

sharpened_all(Task, Rules0, Rules) :-
    foldl(sharpened_one(Task), Rules0, Rules0, Rules).

sharpened_one(Task, Rule0, Rules0, Rules) :-
    without(Rule0, Rules0, Others),
    left(Task, Others, Positive, Negative),
    sharpened(Rule0, Positive, Negative, Rule),
    append(Others, [Rule], Rules).

left(task(_, _, Positive0, Negative0), Rules, Positive, Negative) :-
    covered(Rules, Bits),
    Positive is Positive0 /\ \Bits,
    Negative is Negative0 /\ \Bits.

grown(Weight, Task, Rules0-Pool0, Cover) :-
    Task = task(Job, _, _, _),
    left(Task, Rules0, Positive, Negative),
    (   Positive =\= 0,
        has_room(Task, Rules0),
        \+ ( Rules0 \== [], expired(Job.clock, 1) )
    ->  prices(noisy, Task, Rules0, _, Price),
        candidates(Task, Rules0, Weight, Price, Found),
        append(Found, Pool0, Pool),
        (   best(Pool, Positive, Negative, Weight, Price, Rough)
        ->  sharpened(Rough, Positive, Negative, Rule),
            grown(Weight, Task, [Rule|Rules0]-[Rule|Pool], Cover)
        ;   Cover = Rules0-Pool
        )
    ;   Cover = Rules0-Pool0
    ).

% Rules with no errors cover all the positives. It is given up once they have looked like outgrowing
% Room for Patience steps in a row.
completed(Task, Room, Patience, Rules0-Pool0, Cover) :-
    left(Task, Rules0, Positive, Negative),
    (   Positive =:= 0
    ->  Cover = Rules0-Pool0
    ;   has_room(Task, Rules0),
        Task = task(Job, _, _, _),
        \+ expired(Job.clock, 1),
        prices(clean, Task, Rules0, Weight, Price),
        Seeds = [First, Last],
        First is lsb(Positive),
        Last is msb(Positive),
        foldl(seeded(Task, Rules0, Weight, Price), Seeds, Pool0, Pool),
        include(is_pure(Negative), Pool, Pure),
        map_list_to_pairs(yield(Positive), Pure, Ranked),
        sort(1, @>=, Ranked, [Yield-Rough|_]),
        size(Rules0, Size),
        Hope is (Room - Size) * Yield / popcount(Positive),
        Hope > 0.4,
        ( Hope >= 1 -> Left = 3 ; Left is Patience - 1 ),
        Left > 0,
        sharpened(Rough, Positive, Negative, Rule),
        completed(Task, Room, Left, [Rule|Rules0]-Pool, Cover)
    ).

% Where no one test says much, the tests that hold of one example show which go together.
seeded(task(Job, Tests, Positive, Negative), Rules, Weight, Price, Seed, Pool0, Pool) :-
    include(holds_of(Seed), Tests, Some),
    candidates(task(Job, Some, Positive, Negative), Rules, Weight, Price, Found),
    append(Found, Pool0, Pool).

holds_of(Example, test(Bits, _, _, _)) :-
    getbit(Bits, Example) =:= 1.

is_pure(Negative, rule(Bits, _, _)) :-
    Bits /\ Negative =:= 0.

% The positives for each goal.
yield(Positive, rule(Bits, Cost, _), Yield) :-
    Yield is 10.0 * popcount(Bits /\ Positive) / Cost.

has_room(task(Job, _, _, _), Rules) :-
    length(Rules, Count),
    Count < Job.max_rules.

candidates(Task, Rules, Weight, Price, Found) :-
    Task = task(Job, Tests, _, _),
    job{count: Examples, max_conditions: Length, clock: Clock} :< Job,
    left(Task, Rules, Positive, Negative),
    length(Tests, Count),
    ( Weight > 3 -> Widest = 30 ; Widest = 10 ),
    Width is max(2, min(Widest, 2500 * 2000 // ((Count + 1) * (2000 + Examples)))),
    Least is max(1, floor(20 * Price)),
    Cost is 10 * Length + 19,
    All is (1 << Examples) - 1,
    conjunctions(Tests, rule(All, 10, []),
                 aim{positive: Positive, negative: Negative, folds: none, weight: Weight,
                     price: Price, least: Least, width: Width, keep: 4, length: Length, cost: Cost,
                     clock: Clock},
                 Found).

% Rule is worth the most in Pool, and is worth something.
best(Pool, Positive, Negative, Weight, Price, Rule) :-
    foldl(worthier(Positive, Negative, Weight, Price), Pool, 0-none, _-Rule),
    Rule \== none.

worthier(Positive, Negative, Weight, Price, Rule, Worth0-Best0, Best) :-
    Rule = rule(Bits, Cost, _),
    Most is popcount(Bits /\ Positive) - Price * Cost,
    (   Most > Worth0,
        Worth is Most - Weight * popcount(Bits /\ Negative),
        Worth > Worth0
    ->  Best = Worth-Rule
    ;   Best = Worth0-Best0
    ).

polished(Mode, Task, Pool, Rules0, Rules) :-
    loss(Mode, Task, Rules0, Loss0),
    (   Task = task(Job, _, _, _),
        \+ expired(Job.clock, 1.1),
        neighbour(Mode, Task, Pool, Rules0, Rules1),
        loss(Mode, Task, Rules1, Loss1),
        Loss1 < Loss0 - 1.0e-9
    ->  polished(Mode, Task, Pool, Rules1, Rules)
    ;   Rules = Rules0
    ).

neighbour(_, _, _, Rules, Fewer) :-
    select(_, Rules, Fewer).
neighbour(_, _, _, Rules, [rule(Bits, Cost, Fewer)|Others]) :-
    select(rule(_, Before, Tests), Rules, Others),
    select(test(_, Saved, _, _), Tests, Fewer),
    Fewer \== [],
    Cost is Before - Saved,
    foldl(narrowed, Fewer, -1, Bits).
neighbour(Mode, Task, Pool, Rules, Changed) :-
    prices(Mode, Task, Rules, Weight, Price),
    ( has_room(Task, Rules), Others = Rules ; select(_, Rules, Others) ),
    left(Task, Others, Positive, Negative),
    best(Pool, Positive, Negative, Weight, Price, Rule),
    append(Others, [Rule], Longer),
    ( Changed = Longer ; select(_, Others, Fewer), append(Fewer, [Rule], Changed) ).

narrowed(test(Own, _, _, _), Bits0, Bits) :-
    Bits is Bits0 /\ Own.

least(Mode, Task, One, Other, Least) :-
    loss(Mode, Task, One, Loss),
    loss(Mode, Task, Other, OtherLoss),
    ( Loss < OtherLoss -> Least = One ; Least = Other ).
