:- module(zoglog_forward_thresholds,
          [ with_ladders/2,             % +Store, :Goal
            threshold/3,                % @Comparison, @Variable, -Threshold
            ladder/5,                   % +Store, +Trie-Key, @Variable, +Threshold, -Ladder
            passing/3                   % +Ladder, +Threshold, -Mask
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2]).
:- set_prolog_flag(optimise, true).

/** <module> Many thresholds on one column

Rules such as `income(P, I), I < 40000` tend to come by the dozen. A ladder has the column's
integers in order, each with the union of the masks up to it, so a threshold is a binary search.
It is built when a column is scanned for the second time, and lasts for one run from scratch.
*/

:- meta_predicate with_ladders(+, 0).

%!  with_ladders(+Store, :Goal) is semidet.
%
%   Run Goal, during which the stored relations of Store do not change.

with_ladders(Store, Goal) :-
    setup_call_cleanup(( trie_new(Rungs), trie_insert(Store, ladders, Rungs) ),
                       once(Goal),
                       ( trie_delete(Store, ladders, _), trie_destroy(Rungs) )).

%!  threshold(@Comparison, @Variable, -Threshold) is semidet.
%
%   For an integer Variable, Comparison is `Sign * Variable =< Most`. Threshold is Sign-Most.

threshold(Comparison, Variable, Sign-Most) :-
    Comparison =.. [Operator, Left, Right],
    memberchk(Operator-Direction-Margin, [(<)-1-1, (=<)-1-0, (>)-(-1)-1, (>=)-(-1)-0]),
    (   Left == Variable
    ->  Sign-Limit = Direction-Right
    ;   Right == Variable,
        Sign is -Direction,
        Limit = Left
    ),
    integer(Limit),
    Most is Sign * Limit - Margin.

%!  ladder(+Store, +Entries, @Variable, +Threshold, -Ladder) is semidet.
%
%   Ladder has the masks that match Entries, a Trie-Key, by the value of Variable. Fails if a scan
%   must do instead.

ladder(Store, Trie-Key, Variable, Sign-_, ladder(Rungs, Id, Count)) :-
    trie_lookup(Store, ladders, Rungs),
    Name = column(Trie, Key, Sign),
    (   trie_lookup(Rungs, Name, State)
    ->  (   State = built(Id, Count)
        ->  true
        ;   findall(Variable-Mask, trie_gen(Trie, Key, Mask), Pairs),
            forall(member(Value-_, Pairs), integer(Value)),
            ( Sign > 0 -> sort(1, @=<, Pairs, Sorted) ; sort(1, @>=, Pairs, Sorted) ),
            trie_property(Rungs, value_count(Id)),
            foldl(rung(Rungs, Id, Sign), Sorted, 0-0, Count-_),
            trie_update(Rungs, Name, built(Id, Count))
        )
    ;   trie_insert(Rungs, Name, scanned),
        fail
    ).

rung(Rungs, Id, Sign, Value-Mask, Before-Below, Count-Union) :-
    Count is Before + 1,
    Union is Below \/ Mask,
    Height is Sign * Value,
    trie_insert(Rungs, Id-Count, Height-Union).

%!  passing(+Ladder, +Threshold, -Mask:integer) is semidet.
%
%   Mask unites the masks that pass Threshold. Fails if none does.

passing(ladder(Rungs, Id, Count), _-Most, Mask) :-
    climb(Rungs, Id, Most, 0, Count, Top),
    trie_lookup(Rungs, Id-Top, _-Mask).

climb(Rungs, Id, Most, Low, High, Top) :-
    (   Low == High
    ->  Top = Low
    ;   Middle is (Low + High + 1) >> 1,
        trie_lookup(Rungs, Id-Middle, Height-_),
        (   Height =< Most
        ->  climb(Rungs, Id, Most, Middle, High, Top)
        ;   Lower is Middle - 1,
            climb(Rungs, Id, Most, Low, Lower, Top)
        )
    ).
