:- module(zoglog_review_causes,
          [ with_edits/5,               % +Root, :Qualify, +Listings, -Edits, :Goal
            edit_causes/5               % +Root, +Goal, ?Result, -Old-New, -Causes
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [append/2, append/3, member/2]).
:- use_module(library(ordsets), [ord_subtract/3, ord_union/3]).
:- use_module(library(pairs), [pairs_keys_values/3, pairs_values/2]).
:- use_module('../program/changes', [cached/4, outdate_tables/0, refresh/1]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/hooks', []).
:- use_module('../program/internals', [variant/2]).
:- use_module('../program/linking', [linked_clause/3, linked_goal/3]).
:- use_module('../program/modules', [module_alias/3]).
:- use_module('../program/predicates', [program_predicate/2]).
:- use_module('../program/transactions', [suppose/3]).
:- use_module(edits, [merged_listing/5]).
:- autoload('../proof/quiet', [forget_quiet_tables/0, quietly/2]).

/** <module> Which edits changed a goal's result

The new base is given the old one's clauses too, for the while. Each clause that only one of them
has begins with a switch, so a goal can run with any set of the edits in force at no further cost.

A cause is a set of edits that, made to the old base, gives the new result, and from which none can
be left out. Only the edits whose switches the goal meets can matter, so the search starts from
those, and its cost does not grow with the number of edits.
*/

:- meta_predicate with_edits(+, 2, +, -, 0).
:- public in_force/2.

%!  with_edits(+Root, :Qualify, +Listings:list, -Edits, :Goal) is semidet.
%
%   As once(Goal), while Root has the old base's Listings behind switches. Argument Id of Edits is
%   the edit with that number. call(Qualify, Written, Body) gives a body Root's own modules.

with_edits(Root, Qualify, Listings, Edits, Goal) :-
    findall(merged(Key, Merged, Found),
            ( member(Listing, Listings), merged_listing(Root, Listing, Key, Merged, Found) ),
            All),
    maplist(arg(3), All, Lists),
    append(Lists, Pairs),
    foldl(number_edit, Pairs, 1, _),
    pairs_values(Pairs, Plain),
    compound_name_arguments(Edits, edits, Plain),
    findall(Change, ( member(Merged, All), change(Root, Qualify, Merged, Change) ), Changes),
    suppose(Root, Changes, Goal).

number_edit(Id-_, Id, Next) :-
    Next is Id + 1.

change(Root, Qualify, merged(Name:Functor/Arity, Merged, _), Change) :-
    module_alias(Root, Name, Module),
    (   functor(Head, Functor, Arity),
        Change = remove(Module:(Head :- _))
    ;   member(Item, Merged),
        switched(Item, Head, Written),
        (   Written == true
        ->  Clause = Head
        ;   call(Qualify, Written, Body),
            catch(linked_clause(Module, (Head :- Body), Clause),
                  error(zoglog(_, _), _),       % an old rule may name a column that is gone
                  Clause = (Head :- Body))
        ),
        Change = add(Module:Clause)
    ).

switched(block(Clauses), Head, Body) :-
    member(Head-Body, Clauses).
switched(both(entry(Head, Body, _, _)), Head, Body).
switched(old(Id, entry(Head, Body, _, _)), Head, (zoglog_review_causes:in_force(Id, false), Body)).
switched(new(Id, entry(Head, Body, _, _)), Head, (zoglog_review_causes:in_force(Id, true), Body)).

in_force(Id, Truth) :-
    b_getval('$zoglog edits', switches(Others, Exceptions, Met)),
    trie_update(Met, Id, true),
    ( get_assoc(Id, Exceptions, _) -> Truth \== Others ; Truth == Others ).

:- multifile zoglog_program_hooks:pure/1.

zoglog_program_hooks:pure(zoglog_review_causes:in_force(_, _)).

%!  edit_causes(+Root, +Goal, ?Result, -Outcomes, -Causes:list) is det.
%
%   Outcomes is Old-New, of Goal with no edit in force and with all. Each is `failed`, `error` or
%   held(Result). Causes are lists of the numbers of edits. There is more than one where each would
%   be enough without the others, and none if the outcomes are the same. No side effect happens.

edit_causes(Root, Goal, Result, Old-New, Causes) :-
    (   effect_free(Root:Goal)
    ->  linked_goal(Root, Goal, Run)
    ;   Run = zoglog_review_causes:quiet(Root:Goal)
    ),
    statistics(inferences, Before),
    outcome(trial(Root, Run, Result, none), true, [], New, Met),
    statistics(inferences, After),
    Limit is 100 * (After - Before) + 10_000_000,       % a mixture of two programs may not end
    Trial = trial(Root, Run, Result, Limit),
    outcome(Trial, false, [], Old, _),
    ( variant(Old, New) -> Causes = [] ; causes(3, Trial-New, Met, [], Causes) ).

causes(Most, Trial-New, Met, Blamed, [Cause|Causes]) :-
    length(Met, Count),
    Size is (Count + 1) // 2,
    least(Size, search(Trial, New, 500), Met, Cause),
    ord_union(Blamed, Cause, Undone),
    (   Most > 1,
        outcome(Trial, true, Undone, Outcome, Seen),
        variant(Outcome, New),
        ord_subtract(Seen, Undone, Others),
        Others \== []
    ->  Fewer is Most - 1,
        causes(Fewer, Trial-New, Others, Undone, Causes)
    ;   Causes = []
    ).

% Leave out runs of Size edits, then of half as many, and single ones until none can be.
least(Size, Search, Edits, Least) :-
    without_runs(Edits, Size, Search, [], Kept),
    (   Size =< 1, Kept == Edits
    ->  Least = Kept
    ;   Half is (Size + 1) // 2,
        least(Half, Search, Kept, Least)
    ).

without_runs([], _, _, Kept, Kept) :-
    !.
without_runs(Edits, Size, Search, Before, Kept) :-
    Search = search(Trial, New, Left),
    (   Left =:= 0
    ->  append(Before, Edits, Kept)
    ;   Fewer is Left - 1,
        nb_setarg(3, Search, Fewer),
        ( length(Run, Size), append(Run, Later, Edits) -> true ; Run-Later = Edits-[] ),
        append(Before, Later, Others),
        (   Others \== [],
            outcome(Trial, false, Others, Outcome, _),
            variant(Outcome, New)
        ->  Needed = Before
        ;   append(Before, Run, Needed)
        ),
        without_runs(Later, Size, Search, Needed, Kept)
    ).

% Whether an edit is in force is Others, unless it is among the Exceptions.
outcome(trial(Root, Run, Result, Limit), Others, Exceptions, Outcome, Met) :-
    pairs_keys_values(Pairs, Exceptions, Exceptions),
    list_to_assoc(Pairs, Assoc),
    trie_new(Seen),
    forget_tables(Root),
    findall(Found,
            ( b_setval('$zoglog edits', switches(Others, Assoc, Seen)),
              catch(limited(Limit, Root:Run, Result, Found), _, Found = error)
            ),
            [Outcome]),
    findall(Id, trie_gen(Seen, Id), Ids),
    trie_destroy(Seen),
    sort(Ids, Met).

limited(Limit, Goal, Result, Outcome) :-
    (   ( Limit == none -> Goal ; call_with_inference_limit(Goal, Limit, How) )
    ->  ( How == inference_limit_exceeded -> Outcome = endless ; Outcome = held(Result) )
    ;   Outcome = failed
    ).

forget_tables(Root) :-
    cached(Root, has_tables, Has,
           (   program_predicate(Root, Predicate), predicate_property(Predicate, tabled)
           ->  Has = true
           ;   Has = false
           )),
    ( Has == true -> outdate_tables, refresh(Root) ; true ).

:- public quiet/1.

quiet(Goal) :-
    forget_quiet_tables,
    quietly(skipped, Goal).

skipped(_).
