:- module(zoglog_proof_solutions,
          [ counts_right/6              % +Check, +Id, +Shown, ?Variables, :Solution, :Stepless
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [distinct/2]).
:- use_module(claims, [claim/3, setting/2]).

/** <module> Checking the solutions that an aggregate shows
*/

:- meta_predicate counts_right(+, +, +, ?, 0, 0).

%!  counts_right(+Check, +Id, +Shown:list, ?Variables, :Solution, :Stepless) is semidet.
%
%   Step Id counts the solutions of Solution rightly. Shown has the Variables of each no more often
%   than it comes, and leaves out none of the first 1,000, unless Stepless says that a solution may
%   have no step to show. A closure holds a solution once, however many proofs it has.

counts_right(Check, Id, Shown, Variables, Solution, Stepless) :-
    trie_new(Unmatched),
    forall(member(Each, Shown), added(Unmatched, Each, 1)),
    Counter = count(0),
    forall(Solution,
           ( arg(1, Counter, Before),
             After is Before + 1,
             nb_setarg(1, Counter, After),
             copy_term_nat(Variables, Each),
             ( trie_lookup(Unmatched, Each, _) -> added(Unmatched, Each, -1) ; true )
           )),
    Counter = count(Count),
    claim(Check, Id, claim(_, _, _, _, Data, _, _)),
    length(Shown, Proved),
    (   setting(Check, forward(_))
    ->  findall(Variables, distinct(Variables, Solution), Distinct),
        length(Distinct, Least),
        aggregate_all(count, ( member(Each, Distinct), trie_lookup(Unmatched, Each, _) ), Matched),
        trie_property(Unmatched, value_count(Matched)),
        ( Proved >= 1000 -> true ; Matched =:= Least ),
        forall(member(solutions=Claimed, Data),
               ( memberchk(Claimed, [Least, Count]) ; Claimed == Proved, Proved < 1000 ))
    ;   forall(member(solutions=Claimed, Data), Claimed == Count),
        \+ ( trie_gen(Unmatched, _, Left), Left > 0 ),
        ( Proved >= min(Count, 1000) -> true ; call(Stepless) )
    ).

added(Trie, Key, Change) :-
    ( trie_lookup(Trie, Key, Before) -> true ; Before = 0 ),
    After is Before + Change,
    trie_update(Trie, Key, After).
