:- module(zoglog_forward_watching,
          [ watch/3,                    % +Store, +Root, +Predicates
            unwatch/1,                  % +Store
            unchanged/1,                % +Store
            touched_facts/2             % +Store, -Touched
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/changes',
              [declarations_stamp/2, listen/3, predicate_stamp/3, unlisten/1]).
:- use_module('../program/internals', [trie_put/3]).

/** <module> Which facts have changed since a closure was derived

A listener on each predicate notes the facts that come and go. It is trusted only if its notes add
up to the number of clauses there now, and no file with such clauses was loaded again.
*/

:- dynamic touched/4.                   % Store, Predicate, Change in clauses, Fact or `rule`

%!  watch(+Store, +Root, +Predicates:list) is det.
%
%   From now on, note how Predicates, each a Module:Name/Arity, change.

watch(Store, Root, Predicates) :-
    unwatch(Store),
    trie_put(Store, watched, Root-Predicates),
    trie_update(Store, room, 20_000),
    forall(member(Predicate, Predicates), listen(Store, Predicate, note(Store, Predicate))),
    findall(Predicate-Stamp,
            ( member(Predicate, Predicates), predicate_stamp(Predicate, clauses, Stamp) ),
            Stamps),
    declarations_stamp(Root, Declarations),
    trie_put(Store, stamps, Declarations-Stamps).

%!  unwatch(+Store) is det.
%
%   Stop noting changes for Store.

unwatch(Store) :-
    unlisten(Store),
    retractall(touched(Store, _, _, _)).

note(Store, Predicate, Change, Ref) :-
    (   is_trie(Store),
        trie_lookup(Store, room, Room),
        Room > 0
    ->  Left is Room - 1,
        trie_update(Store, room, Left),
        (   catch(clause(_:Fact, true, Ref), error(_, _), fail),
            ground(Fact)
        ->  assertz(touched(Store, Predicate, Change, fact(Fact)))
        ;   assertz(touched(Store, Predicate, Change, rule))
        )
    ;   true
    ).

%!  unchanged(+Store) is semidet.
%
%   No clause that Store rests on has come or gone.

unchanged(Store) :-
    touched_facts(Store, []).

%!  touched_facts(+Store, -Touched:list) is semidet.
%
%   Touched has Predicate-Facts for each predicate in which those Facts were added or removed.
%   Fails if anything else has changed, or too much.

touched_facts(Store, Touched) :-
    trie_lookup(Store, watched, Root-_),
    trie_lookup(Store, stamps, Declarations-Stamps),
    declarations_stamp(Root, Declarations),
    \+ trie_lookup(Store, room, 0),
    \+ touched(Store, _, _, rule),
    touched_facts(Stamps, Store, Touched).

touched_facts([], _, []).
touched_facts([Predicate-stamp(Same, Generation0, Clauses0)|Stamps], Store, Touched) :-
    predicate_stamp(Predicate, clauses, stamp(Now, Generation, Clauses)),
    Now == Same,
    findall(Fact-Change, touched(Store, Predicate, Change, fact(Fact)), Notes),
    (   Notes == []
    ->  Generation-Clauses == Generation0-Clauses0,
        Touched = Rest
    ;   net_change(Notes, Clauses0, Clauses, Noted),
        sort(Noted, Facts),
        Touched = [Predicate-Facts|Rest]
    ),
    touched_facts(Stamps, Store, Rest).

net_change([], Clauses, Clauses, []).
net_change([Fact-Change|Notes], Before, Clauses, [Fact|Facts]) :-
    After is Before + Change,
    net_change(Notes, After, Clauses, Facts).
