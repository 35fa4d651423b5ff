:- module(zoglog_forward_watching,
          [ watch/3,                    % +Store, +Root, +Predicates
            unwatch/1,                  % +Store
            unchanged/1,                % +Store
            touched_facts/2             % +Store, -Touched
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/predicates', [predicate_kind/2, program_module/2]).
:- use_module(fixpoint, [predicate_head/3]).

/** <module> Which facts have changed since a closure was derived

A listener on each predicate notes the facts that come and go. It is trusted only if its notes add
up to the number of clauses there now, and no file with such clauses was loaded again.
*/

:- dynamic touched/4.                   % Store, Predicate, Change in clauses, Fact or `rule`

%!  watch(+Store, +Root, +Predicates:list) is det.
%
%   From now on, note how Predicates, each a Module:Name/Arity, change.

watch(Store, Root, Predicates) :-
    (   trie_lookup(Store, watched, _)
    ->  true
    ;   trie_insert(Store, watched, Root-Predicates),
        forall(member(Predicate, Predicates), prolog_listen(Predicate, note(Store, Predicate)))
    ),
    retractall(touched(Store, _, _, _)),
    trie_update(Store, room, 20_000),
    findall(Predicate-Stamp, ( member(Predicate, Predicates), stamp(Predicate, Stamp) ), Stamps),
    declarations(Root, Declarations),
    trie_update(Store, stamps, Declarations-Stamps).

%!  unwatch(+Store) is det.
%
%   Stop noting changes for Store.

unwatch(Store) :-
    forall(( trie_lookup(Store, watched, _-Predicates), member(Predicate, Predicates) ),
           prolog_unlisten(Predicate, note(Store, Predicate))),
    retractall(touched(Store, _, _, _)).

stamp(Predicate, stamp(Generation, Clauses, Kind-Loads)) :-
    predicate_head(Predicate, Head, _),
    ( predicate_property(Head, last_modified_generation(Generation)) -> true ; Generation = none ),
    ( predicate_property(Head, number_of_clauses(Clauses)) -> true ; Clauses = 0 ),
    ( current_predicate(Predicate) -> predicate_kind(Head, Kind) ; Kind = undefined ),
    findall(Count,
            ( source_file(Head, File), source_file_property(File, load_count(Count)) ),
            Loads).

% Models and `:- learnable` are declarations.
declarations(Root, Generations) :-
    findall(Generation,
            ( program_module(Root, Module),
              current_predicate(Module:'$zoglog'/1),
              predicate_property(Module:'$zoglog'(_), last_modified_generation(Generation))
            ),
            Generations).

note(Store, Predicate, Action, Ref) :-
    (   change(Action, Change),
        is_trie(Store),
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

change(asserta, 1).
change(assertz, 1).
change(retract, -1).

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
    declarations(Root, Declarations),
    \+ trie_lookup(Store, room, 0),
    \+ touched(Store, _, _, rule),
    touched_facts(Stamps, Store, Touched).

touched_facts([], _, []).
touched_facts([Predicate-stamp(Generation0, Clauses0, Same)|Stamps], Store, Touched) :-
    stamp(Predicate, stamp(Generation, Clauses, Now)),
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
