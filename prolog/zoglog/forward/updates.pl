:- module(zoglog_forward_updates,
          [ update_strata/4             % +Store, +Strata, +Touched, -Changes
          ]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module(fixpoint, [saturate/6, stratum_jobs/4]).
:- use_module(masks).
:- use_module(relations).
:- use_module(strata, [rule_read/3]).

/** <module> Bringing a closure up to date

Each stratum that reads a changed relation is repaired by deleting and rederiving: all that followed
from a removed fact goes, what still has a proof comes back, and then the added facts fire. Under a
negation, adding and removing trade places. A stratum that aggregates a changed relation, negates a
conjunction with it, or keeps a `min` or `max`, is derived again. Later strata see only the net
change.

A change is change(Relation, Added, Removed), with lists of entries.
*/

%!  update_strata(+Store, +Strata:list, +Touched:list, -Changes:list) is det.
%
%   Store is what derive_strata/2 would now give. Touched is as from touched_facts/2.

update_strata(Store, Strata, Touched, Changes) :-
    foldl(update_stratum(Store, Touched), Strata, [], Changes).

update_stratum(Store, Touched, stratum([stored(Predicate)], _), Changes0, Changes) :-
    !,
    (   memberchk(Predicate-Facts, Touched)
    ->  Relation = stored(Predicate),
        relation(Store, Relation, _, Trie),
        maplist(differing(Predicate, Facts, Trie), [add, remove], [Added, Removed]),
        change_relation(Store, Relation, add, Added),
        change_relation(Store, Relation, remove, Removed),
        resize(Store, Relation, Added, Removed),
        % Even with no net change, as aggregates see the order and duplicates of stored facts.
        Changes = [change(Relation, Added, Removed)|Changes0]
    ;   Changes = Changes0
    ).
update_stratum(Store, _, Stratum, Changes0, Changes) :-
    Stratum = stratum(Members, Numbers),
    findall(Relation-job(Number, How, Source),
            ( member(Number, Numbers),
              trie_lookup(Store, rule(Number), Rule),
              rule_read(Rule, Source, How),
              memberchk(change(Source, _, _), Changes0),
              arg(1, Rule, Relation)
            ),
            Reads),
    (   Reads == []
    ->  Changes = Changes0
    ;   maplist(with_trie, Members, Gone),
        maplist(with_trie, Members, Come),
        stratum_jobs(Store, Stratum, Starts, Loops),
        (   (   memberchk(_-job(_, whole, _), Reads)
            ;   member(Relation, Members),
                trie_lookup(Store, best(Relation), _)
            )
        ->  maplist(copy_relation(Store), Gone),
            remove_all(Store, Gone, _),
            saturate(Store, Starts, Loops, [], relation, note([])),
            maplist(copy_relation(Store), Come)
        ;   repair(Store, Reads, Loops, Changes0, Gone, Come)
        ),
        foldl(net_change(Store, Come), Gone, Changes0, Changes)
    ).

differing(Module:_, Facts, Trie, How, Entries) :-
    findall(Key-1,
            ( member(Fact, Facts),
              Fact =.. [_|Arguments],
              entry_key(0, Arguments, _, Key),
              (   clause(Module:Fact, true)
              ->  How == add,
                  \+ trie_lookup(Trie, Key, _)
              ;   How == remove,
                  trie_lookup(Trie, Key, _)
              )
            ),
            Entries).

copy_relation(Store, Relation-Trie) :-
    relation(Store, Relation, _, Home),
    trie_entries(Home, Entries),
    change_entries(add, Trie, Entries).

with_trie(Relation, Relation-Trie) :-
    trie_new(Trie).

repair(Store, Reads, Loops, Changes, Gone, Come) :-
    maplist(seed, Reads, Jobs),
    group_pairs_by_key(Jobs, Seeds),
    findall(Source, member(_-job(_, _, Source), Reads), Repeated),
    sort(Repeated, Sources),
    maplist(deltas(Sources, Changes), [2, 3], [Added, Removed]),
    change_all(Store, remove, Added),
    change_all(Store, add, Removed),
    opposed(Removed, Added, Losses),
    saturate(Store, Seeds, Loops, Losses, Gone, note([])),
    change_all(Store, remove, Removed),
    change_all(Store, add, Added),
    remove_all(Store, Gone, Doubted),
    findall(Relation-Own,
            ( member(Relation-_, Doubted),
              trie_lookup(Store, rules(Relation), Numbers),
              findall(job(Number, head, Relation), member(Number, Numbers), Own)
            ),
            Checks),
    saturate(Store, Checks, Loops, Doubted, relation, note(Come)),
    opposed(Added, Removed, Gains),
    saturate(Store, Seeds, Loops, Gains, relation, note(Come)).

seed(Relation-job(Number, How, Read), Relation-job(Number, How, Source)) :-
    ( How = against(_) -> Source = not(Read) ; Source = Read ).

opposed(Plain, Negated, Deltas) :-
    foldl(negated, Negated, Plain, Deltas).

negated(Relation-Entries, Deltas, [not(Relation)-Entries|Deltas]).

deltas(Sources, Changes, Side, Deltas) :-
    findall(Source-Entries,
            ( member(Source, Sources),
              Change = change(Source, _, _),
              memberchk(Change, Changes),
              arg(Side, Change, Entries),
              Entries \== []
            ),
            Deltas).

change_all(Store, How, Deltas) :-
    forall(member(Relation-Entries, Deltas), change_relation(Store, Relation, How, Entries)).

remove_all(Store, Tries, Deltas) :-
    findall(Relation-Entries,
            ( member(Relation-Trie, Tries), trie_entries(Trie, Entries), Entries \== [] ),
            Deltas),
    change_all(Store, remove, Deltas).

note(Tries, _, Relation, Entries) :-
    forall(memberchk(Relation-Trie, Tries), change_entries(add, Trie, Entries)).

net_change(Store, Come, Relation-Old, Changes0, Changes) :-
    memberchk(Relation-New, Come),
    maplist(only_in, [New, Old], [Old, New], [Added, Removed]),
    maplist(trie_destroy, [Old, New]),
    resize(Store, Relation, Added, Removed),
    (   Added-Removed == []-[]
    ->  Changes = Changes0
    ;   Changes = [change(Relation, Added, Removed)|Changes0]
    ).

only_in(Trie, Other, Only) :-
    trie_entries(Trie, Entries),
    entries_outside(Entries, Other, Only).

resize(Store, Relation, Added, Removed) :-
    relation_size(Store, Relation, Before),
    maplist(entries_size, [Added, Removed], [More, Fewer]),
    After is Before + More - Fewer,
    trie_update(Store, size(Relation), After).
