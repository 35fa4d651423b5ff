:- module(zoglog_forward_fixpoint,
          [ derive_strata/2,            % +Store, +Strata
            stratum_jobs/4,             % +Store, +Stratum, -Starts, -Loops
            saturate/6                  % +Store, +Starts, +Loops, +Deltas, +Into, :Note
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../program/predicates', [predicate_head/3]).
:- use_module(limits, [check_round/3, report/3]).
:- use_module(masks, [add_new/4, entries_size/2]).
:- use_module(plans, [fire/6]).
:- use_module(propagation, [gathered/4]).
:- use_module(relations).
:- use_module(roles, [best_column/3]).
:- use_module(strata, [packed_column/5, rule_read/3]).
:- autoload(extremes, [bettered/4]).
:- set_prolog_flag(optimise, true).

/** <module> Semi-naive evaluation

A recursive stratum runs in rounds. A round fires each rule from the facts that the round before
found, and adds what is new only when all have fired. So the round of a fact is the least depth of
recursion that proves it, which is all that proofs.pl needs to be kept.

Jobs are a list of Relation-Firings, where each firing is job(Rule number, Driver, Source), and
Source is the relation whose delta drives it, or `none`. Deltas are a list of Relation-Entries.
*/

:- meta_predicate saturate(+, +, +, +, +, 3).

%!  derive_strata(+Store, +Strata:list) is det.
%
%   Fill Store with the relations of Strata.

derive_strata(Store, Strata) :-
    trie_insert(Store, facts, 0),
    forall(member(Stratum, Strata), derive_stratum(Store, Stratum)).

derive_stratum(Store, stratum([stored(Predicate)], _)) :-
    !,
    (   trie_lookup(Store, directed, _)
    ->  add_in_place(Store, stored(Predicate))
    ;   add_relation(Store, stored(Predicate), 0),
        relation(Store, stored(Predicate), _, Trie),
        predicate_head(Predicate, Head, Arguments),
        entry_key(0, Arguments, _, Key),
        \+ ( clause(Head, true), ground(Key), trie_insert(Trie, Key, 1), fail ),
        count_relation(Store, stored(Predicate))
    ).
derive_stratum(Store, Stratum) :-
    Stratum = stratum(Members, Numbers),
    findall(Rule, ( member(Number, Numbers), trie_lookup(Store, rule(Number), Rule) ), Rules),
    forall(member(Relation, Members),
           ( packed_column(Store, Members, Rules, Relation, Column),
             add_relation(Store, Relation, Column),
             forall(best_column(Relation, _, _), trie_insert(Store, best(Relation), true)),
             trie_insert(Store, stratum(Relation), Members)
           )),
    stratum_jobs(Store, Stratum, Starts, Loops),
    (   Loops == [],
        Members = [Relation],
        \+ best_column(Relation, _, _)
    ->  relation(Store, Relation, _, Trie),
        forall(member(Number, Numbers), fire(Store, Number, all, [], Trie, [])),
        count_relation(Store, Relation),
        relation_size(Store, Relation, Size),
        tally(Store, facts, Size),
        report(Store, Relation, 1)
    ;   saturate(Store, Starts, Loops, [], relation, keep_round(Store)),
        forall(member(Relation, Members), count_relation(Store, Relation))
    ).

keep_round(Store, Round, Relation, Entries) :-
    trie_insert(Store, round(Relation, Round), Entries),
    entries_size(Entries, Size),
    tally(Store, facts, Size).

tally(Store, Counter, More) :-
    trie_lookup(Store, Counter, Before),
    After is Before + More,
    trie_update(Store, Counter, After).

%!  stratum_jobs(+Store, +Stratum, -Starts:list, -Loops:list) is det.
%
%   Starts fire the rules that read only earlier strata, and Loops fire the others.

stratum_jobs(Store, stratum(Members, Numbers), Starts, Loops) :-
    findall(Kind-(Relation-Job),
            ( member(Number, Numbers),
              trie_lookup(Store, rule(Number), Rule),
              arg(1, Rule, Relation),
              (   rule_read(Rule, Source, Driver),
                  memberchk(Source, Members)
              *-> Kind-Job = loop-job(Number, Driver, Source)
              ;   Kind-Job = start-job(Number, all, none)
              )
            ),
            Found),
    maplist(jobs_of_kind(Found), [start, loop], [Starts, Loops]).

jobs_of_kind(Found, Kind, Jobs) :-
    findall(Job, member(Kind-Job, Found), Pairs),
    group_pairs_by_key(Pairs, Jobs).

%!  saturate(+Store, +Starts:list, +Loops:list, +Deltas:list, +Into, :Note) is det.
%
%   Fire Starts from Deltas, and then Loops until nothing is new. New facts go Into their
%   `relation`, or into the trie that a list of Relation-Trie has for it. Note is called with the
%   round, the relation and its new entries.

saturate(Store, Starts, Loops, Deltas, Into, Note) :-
    rounds(Starts, Deltas, 1, run(Store, Loops, Into, Note)).

rounds(Jobs, Deltas0, Round, Run) :-
    Run = run(Store, Loops, _, _),
    candidates(Jobs, Store, Deltas0, Candidates),
    commit(Candidates, Run, Round, Deltas),
    (   Deltas == []
    ->  true
    ;   Next is Round + 1,
        rounds(Loops, Deltas, Next, Run)
    ).

candidates([], _, _, []).
candidates([Relation-Firings|Jobs], Store, Deltas, Candidates) :-
    fire_all(Firings, Store, Deltas, Trie, Listed),
    (   var(Trie)
    ->  Candidates = Rest
    ;   Candidates = [found(Relation, Trie, Listed)|Rest]
    ),
    candidates(Jobs, Store, Deltas, Rest).

fire_all([], _, _, _, []).
fire_all([job(Number, Driver, Source)|Firings], Store, Deltas, Trie, Listed) :-
    (   ( Source == none -> Entries = [] ; memberchk(Source-Entries, Deltas) )
    ->  ( var(Trie) -> trie_new(Trie) ; true ),
        fire(Store, Number, Driver, Entries, Trie, More),
        append(More, Rest, Listed)
    ;   Listed = Rest
    ),
    fire_all(Firings, Store, Deltas, Trie, Rest).

added(Found, Listed, Trie, Key-New) :-
    (   trie_gen(Found, Key, Mask)
    ;   member(links(Links, Rows), Listed),
        gathered(Links, Rows, Key, Mask)
    ),
    add_new(Trie, Key, Mask, New).

commit([], _, _, []).
commit([found(Relation, Found, Listed)|Candidates], Run, Round, Deltas) :-
    Run = run(Store, _, Into, Note),
    (   Into \== relation
    ->  memberchk(Relation-Trie, Into),
        findall(Entry, added(Found, Listed, Trie, Entry), Entries)
    ;   trie_lookup(Store, best(Relation), _)
    ->  bettered(Store, Relation, Found, Entries)
    ;   relation(Store, Relation, _, Trie),
        findall(Entry, added(Found, Listed, Trie, Entry), Entries),
        change_views(Store, Relation, add, Entries)
    ),
    trie_destroy(Found),
    (   Entries == []
    ->  Deltas = Rest
    ;   once(call(Note, Round, Relation, Entries)),
        check_round(Store, Round, Relation),
        Deltas = [Relation-Entries|Rest]
    ),
    commit(Candidates, Run, Round, Rest).
