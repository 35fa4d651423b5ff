:- module(zoglog_induction_learner,
          [ induction/4                 % +Module, +Labelled, +Options, -Report
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/2, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, member/2, nth1/3, nth1/4, numlist/3]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module('../program/predicates', [user_predicate/3]).
:- use_module(background, [background/5]).
:- use_module(bitsets, [list_bits/2]).
:- use_module(clauses, [theory_program/3]).
:- use_module(invention, [invented/4]).
:- use_module(keys, [keyed/5]).
:- use_module(limits, [at_most/3, clock_stopped/1, expired/2, new_clock/2]).
:- use_module(messages, []).
:- use_module(scoring, [scored/5, with_code/3]).
:- use_module(search, [searched/5, state_tests/2]).
:- use_module(values, [cells_groups/2, new_column/6]).
:- autoload(recursion, [recursive_program/3]).

/** <module> Learning rules from examples and background knowledge

Some examples are held out, and a program that is learned from the rest is scored on them. If it
gets any wrong, the search goes on with all of them. So the accuracy is that of the method, on
examples that it had not seen, and the rules still use all the evidence.

Programs over lists and numbers come from recursion.pl, and all others from search.pl. Both work on
a job, a dict with the target's `name` and `label`, the `examples` as Number-Inputs, their `count`,
the columns of the `head`, the `predicates` of the background, and the limits.
*/

%!  induction(+Module, +Labelled:pairs, +Options:list, -Report) is det.
%
%   Labelled has Goal-Truth for each example, where Truth is `true` or `false`. Options are those of
%   induce/4, and of background/5. Report is report(Rules, Wrong, HeldOut, Notes), with Rules and
%   Wrong as from scored/5. HeldOut is Right/Count, or `none`. Notes are messages.

induction(Module, Labelled, Options, Report) :-
    option(timeout(Seconds), Options, inf),
    new_clock(Seconds, Clock),
    option(label(Label), Options, none),
    target(Labelled, Target),
    ( Label \== none, memberchk(_-false, Labelled) -> refuse(labelled_negatives) ; true ),
    foldl(example(Target, Label), Labelled, Examples, 0, _),
    with_code(induction, Code,
              ( new_job(Module-Code, Target, Label, Examples, [clock(Clock)|Options], Job),
                learned(Job, Examples, Options, Report)
              )).

target(Labelled, Name/Arity) :-
    (   memberchk(Goal-true, Labelled)
    ->  ( compound(Goal) -> functor(Goal, Name, Arity) ; refuse(bad_example(Goal)) ),
        (   predicate_property(system:Goal, iso)
        ->  refuse(built_in_target(Name/Arity))
        ;   true
        )
    ;   refuse(no_positives)
    ).

refuse(Fault) :-
    throw(error(zoglog(input, Fault), _)).

example(Name/Arity, Label, Goal-Truth, example(Number, Inputs, Class), Number, Next) :-
    (   ground(Goal),
        compound(Goal)
    ->  ( functor(Goal, Name, Arity) -> true ; refuse(mixed_examples(Name/Arity, Goal)) )
    ;   refuse(bad_example(Goal))
    ),
    Goal =.. [_|Arguments],
    ( Label == none -> Terms-Class = Arguments-Truth ; nth1(Label, Arguments, Class, Terms) ),
    Inputs =.. [inputs|Terms],
    Next is Number + 1.

new_job(Module-Code, Name/Arity, Label, Examples, Options, Job) :-
    findall(Number-Inputs, member(example(Number, Inputs, _), Examples), Numbered),
    length(Numbered, Count),
    Numbered = [_-First|_],
    ( compound(First) -> functor(First, _, Width) ; refuse(no_inputs(Name/Arity)) ),
    numlist(1, Width, Indexes),
    maplist(head_column(Numbered), Indexes, Untyped),
    background(Module, Name/Arity, Options, Found, Unsafe),
    keyed(Count, Untyped, Found, Head, Own),
    invented(Module, Code, Own, Invented),
    append(Own, Invented, Predicates),
    linked(Label, Width, Examples, Linked),
    option(max_rules(Rules), Options, 30),
    option(max_conditions(Conditions), Options, 12),
    option(clock(Clock), Options),
    Job = job{module: Module, code: Code, name: Name, label: Label, examples: Numbered,
              count: Count, head: Head, predicates: Predicates, unsafe: Unsafe, linked: Linked,
              max_rules: Rules, max_conditions: Conditions, clock: Clock}.

head_column(Numbered, Index, Column) :-
    new_column(head(Index), head, 0, Index, Numbered, Column).

linked(Label, Width, Examples, Linked) :-
    findall(Number, member(example(Number, _, false), Examples), Negatives),
    (   ( Label \== none ; Negatives = [_, _, _|_] ; Width =:= 1, Negatives \== [] )
    ->  Linked = false
    ;   ( Width > 1 ; Examples = [example(_, inputs(List), _)|_], is_list(List) )
    ->  Linked = true
    ;   refuse(no_negatives)
    ).

learned(Job, Examples, Options, report(Rules, Wrong, HeldOut, Notes)) :-
    held_out(Examples, Options, Taught, Held),
    program(Job, Taught, start, State0, First),
    (   Held == []
    ->  HeldOut = none,
        Program-State = First-State0
    ;   scored(Job, First, Held, none, Missed),
        length(Held, Count),
        Right is Count - popcount(Missed),
        HeldOut = Right/Count,
        (   ( Missed =:= 0 ; expired(Job.clock, 0.9) )
        ->  Program-State = First-State0
        ;   program(Job, Examples, State0, State, Program)
        )
    ),
    scored(Job, Program, Examples, Rules, Wrong),
    findall(Note,
            ( note(Job, Examples, State, Program, Wrong, Note)
            ; guessing(Held, HeldOut), Note = guessing
            ; option(unlabelled(Left), Options), Left > 0, Note = unlabelled(Left)
            ),
            Notes).

guessing(Held, Right/Count) :-
    Right < Count,
    classes(Held, Groups),
    once(( member(_-Numbers, Groups), length(Numbers, Size), Size >= Right )).

% The same share of each class is held out, in an order that only the seed decides.
held_out(Examples, Options, Taught, Held) :-
    option(holdout(Share), Options, 0.2),
    option(seed(Seed), Options, 0),
    (   length(Examples, Count),
        Count >= 20,
        Share > 0
    ->  classes(Examples, Groups),
        foldl(held_numbers(Seed, Share), Groups, Numbers, []),
        msort(Numbers, Sorted),
        parted(Examples, Sorted, Taught, Held)
    ;   Taught-Held = Examples-[]
    ).

classes(Examples, Groups) :-
    findall(Class-Number, member(example(Number, _, Class), Examples), Cells),
    cells_groups(Cells, Groups).

held_numbers(Seed, Share, _-Numbers, Held, Tail) :-
    findall(Hash-Number, ( member(Number, Numbers), term_hash(Seed-Number, Hash) ), Hashed),
    keysort(Hashed, Shuffled),
    length(Numbers, Count),
    Wanted is floor(Share * Count),
    at_most(Wanted, Shuffled, Chosen),
    pairs_values(Chosen, Own),
    append(Own, Tail, Held).

parted([], _, [], []).
parted([Example|Examples], Numbers, Taught, Held) :-
    (   Numbers = [Number|Later],
        Example = example(Number, _, _)
    ->  Held = [Example|More],
        parted(Examples, Later, Taught, More)
    ;   Taught = [Example|More],
        parted(Examples, Numbers, More, Held)
    ).

program(Job, Examples, State0, State, Program) :-
    (   may_recur(Job),
        recursive_program(Job, Examples, Found),
        length(Found, Count),
        Count =< Job.max_rules
    ->  Program-State = Found-State0
    ;   classes(Examples, Groups),
        findall(Class-Bits, class_bits(Job, Groups, Class, Bits), Classes),
        searched(Job, Classes, State0, State, Theory),
        theory_program(Job, Theory, Program)
    ).

class_bits(_, Groups, Class, Bits) :-
    member(Class-Numbers, Groups),
    list_bits(Numbers, Bits).
class_bits(Job, [true-_], false, 0) :-
    Job.label == none.

% On lists, or on numbers when rules do the arithmetic.
may_recur(Job) :-
    job{label: none, examples: [_-Inputs|_], predicates: Predicates} :< Job,
    (   arg(_, Inputs, List),
        is_list(List)
    ->  true
    ;   forall(arg(_, Inputs, Number), integer(Number)),
        memberchk(predicate(_, checks, [_, _|_]), Predicates),
        \+ memberchk(predicate(_, facts, [_, _|_]), Predicates)
    ).

note(Job, _, _, _, _, timed_out) :-
    clock_stopped(Job.clock).
note(Job, [Example|_], _, _, _, defined(Name/Arity)) :-
    example_goal(Job, Example, Goal),
    user_predicate(Job.module, Goal, Definer),
    predicate_property(Definer:Goal, number_of_clauses(Count)),
    Count > 0,
    functor(Goal, Name, Arity).
note(Job, _, _, _, _, few_negatives) :-
    Job.linked == true.
note(Job, _, _, _, Wrong, left_out(Job.unsafe)) :-
    Wrong =\= 0,
    Job.unsafe \== [].
note(Job, Examples, State, Program, Wrong, Note) :-
    Wrong =\= 0,
    State \== start,
    \+ clock_stopped(Job.clock),
    state_tests(State, Tests),
    (   Tests == []
    ->  Note = no_tests
    ;   once(twins(Examples, Tests, Wrong, One, Other)),
        maplist(example_goal(Job), [One, Other], Goals),
        Note = alike(Goals)
    ;   \+ memberchk(class(_)-_, Program),
        Note = no_rule
    ).

% One is among the first that are wrong, and no test tells it from Other, of another class.
twins(Examples, Tests, Wrong, One, Other) :-
    at_most(2000, Examples, Early),
    partition(is_among(Wrong), Early, Missed, _),
    at_most(10, Missed, Some),
    member(One, Some),
    One = example(Number, _, Class),
    length(Examples, Count),
    All is (1 << Count) - 1,
    foldl(agreeing(Number), Tests, All, Alike),
    popcount(Alike) > 1,
    member(Other, Examples),
    \+ arg(3, Other, Class),
    is_among(Alike, Other),
    \+ ( member(test(Bits, _, _, window(Lower, Upper, _, _)), Tests),
         getbit(Bits, Number) =:= 1,
         ( member(_-Rows, Lower) ; member(_-Rows, Upper) ),
         memberchk(Number, Rows),
         arg(1, Other, Twin),
         \+ memberchk(Twin, Rows)
       ).

is_among(Bits, example(Number, _, _)) :-
    getbit(Bits, Number) =:= 1.

agreeing(Number, test(Bits, _, _, _), Alike0, Alike) :-
    ( getbit(Bits, Number) =:= 1 -> Alike is Alike0 /\ Bits ; Alike is Alike0 /\ \Bits ).

example_goal(Job, example(_, Inputs, Class), Goal) :-
    Inputs =.. [_|Terms],
    ( Job.label == none -> Arguments = Terms ; nth1(Job.label, Arguments, Class, Terms) ),
    Goal =.. [Job.name|Arguments].
