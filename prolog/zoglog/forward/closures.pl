:- module(zoglog_forward_closures,
          [ wanted_relations/3,         % +Root, +Wanted, -Relations
            closure/5,                  % +Root, +Relations, +Options, +Earlier, -Id
            kept_closure/5,             % +Root, +Purpose, +Relations, +Options, -Id
            kept/3,                     % ?Root, ?Purpose, ?Id
            free_closure/1,             % +Id
            closure_store/2,            % +Id, -Store
            current_store/2,            % +Id, -Store
            closure_relation/3,         % +Store, ?Predicate, -Relation
            closure_fact/3,             % +Store, ?Module:Goal, -Fact
            goal_in_closure/4           % +Store, +Module:Goal, -Relation, -Arguments
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/opening', [declared_multifile/1]).
:- use_module('../program/predicates', [predicate_kind/2, program_predicate/2, user_predicate/3]).
:- use_module(fixpoint, [derive_strata/2]).
:- use_module(inner_goals, [goal_relation/3]).
:- use_module(limits, [set_limits/2]).
:- use_module(messages, [complain/1]).
:- use_module(plans, [forget_plans/1]).
:- use_module(relations, [free_store/1, holds/3, new_store/1, relation/4]).
:- use_module(strata, [program_strata/3]).
:- use_module(thresholds, [with_ladders/2]).
:- use_module(watching, [touched_facts/2, unchanged/1, unwatch/1, watch/3]).
:- autoload(updates, [update_strata/4]).

/** <module> The life of a closure

A closure has a number, and belongs to a program. It is updated in place, and each update gives it a
new `version`. A store is `whole` only between runs, so one that an error or an abort left half
done is never read again. Callers see to it that one thread uses a closure at a time.
*/

:- dynamic store/3.                     % Id, Root, Store

%!  kept(?Root, ?Purpose, ?Id:integer) is nondet.
%
%   Id is what kept_closure/5 last gave for Purpose.

:- dynamic kept/3.

%!  wanted_relations(+Root, +Wanted:list, -Relations:list) is det.
%
%   Relations are those of Wanted, each a name or Name/Arity; or of the whole program, for `[]`.

wanted_relations(Root, Wanted, Relations) :-
    findall(Relation, wanted_relation(Root, Wanted, Relation), Found),
    sort(Found, Relations).

wanted_relation(Root, [], Relation) :-
    !,
    program_predicate(Root, Module:Head),
    \+ declared_multifile(Module:Head),
    \+ predicate_kind(Module:Head, primitive),
    \+ systems(Module:Head),
    goal_relation(Module:Head, Relation, _).
wanted_relation(Root, Wanted, Relation) :-
    member(Each, Wanted),
    ( Each = Name/Arity -> true ; Name = Each ),
    (   program_predicate(Root, Module:Head),
        functor(Head, Name, Arity),
        goal_relation(Module:Head, Relation, _)
    *-> true
    ;   complain(no_predicate(Root, Name/Arity))
    ).

% SWI-Prolog defines a few predicates in modules that look like the user's.
systems(Module:Head) :-
    (   Module == prolog
    ->  true
    ;   predicate_property(Module:Head, file(File)),
        current_prolog_flag(home, Home),
        sub_atom(File, 0, _, _, Home)
    ).

%!  closure(+Root, +Relations:list, +Options:list, +Earlier, -Id:integer) is det.
%
%   The closure Id has Relations as they follow from Root now. It is the closure Earlier if that
%   could be updated. With the option keep(Version), the changes since Version are remembered.
%   With provable(true), it is one that has never been updated.

closure(Root, Relations, Options, Earlier, Id) :-
    (   store(Earlier, Root, Store),
        trie_lookup(Store, whole, true),
        trie_lookup(Store, wanted, Relations),
        \+ trie_lookup(Store, volatile, _),
        touched_facts(Store, Touched),
        forall(member(Predicate-_, Touched), relation(Store, stored(Predicate), _, _)),
        (   memberchk(provable(true), Options)
        ->  Touched == [],
            trie_lookup(Store, version, 0)
        ;   true
        )
    ->  Id = Earlier,
        update(Store, Touched, Options)
    ;   flag(zoglog_closure, Id, Id + 1),
        setup_call_catcher_cleanup(( new_store(Store), assertz(store(Id, Root, Store)) ),
                                   once(derive(Store, Root, Relations, Options)),
                                   How,
                                   ( How == exit -> true ; free_closure(Id) ))
    ).

derive(Store, Root, Relations, Options) :-
    set_limits(Store, Options),
    program_strata(Store, Relations, Strata),
    findall(Predicate,
            ( member(stratum(Members, _), Strata),
              member(Member, Members),
              arg(1, Member, Predicate)
            ),
            Repeated),
    sort(Repeated, Predicates),
    watch(Store, Root, Predicates),
    with_ladders(Store, derive_strata(Store, Strata)),
    (   trie_gen(Store, rule(_), rule(_, _, Literals, _, _)),
        memberchk(test(volatile, _, _, _, _), Literals)
    ->  trie_insert(Store, volatile, true)
    ;   true
    ),
    forall(member(Key-Value, [wanted-Relations, strata-Strata, version-0, whole-true]),
           trie_insert(Store, Key, Value)).

update(_, [], _) :-
    !.
update(Store, Touched, Options) :-
    trie_update(Store, whole, false),
    set_limits(Store, Options),
    trie_lookup(Store, watched, Root-Predicates),
    watch(Store, Root, Predicates),
    trie_lookup(Store, strata, Strata),
    update_strata(Store, Strata, Touched, Changes),
    trie_lookup(Store, version, Before),
    Version is Before + 1,
    trie_update(Store, version, Version),
    trie_insert(Store, changes(Version), Changes),
    ( memberchk(keep(Oldest), Options) -> true ; Oldest = Version ),
    forget_changes(Store, Oldest),
    trie_update(Store, whole, true).

forget_changes(Store, Oldest) :-
    findall(Version, ( trie_gen(Store, changes(Version)), Version =< Oldest ), Versions),
    forall(member(Version, Versions), trie_delete(Store, changes(Version), _)).

%!  kept_closure(+Root, +Purpose, +Relations:list, +Options:list, -Id:integer) is det.
%
%   As closure/5. The closure that Root had for Purpose is updated or freed. Call it with the mutex
%   `zoglog_forward` held.

kept_closure(Root, Purpose, Relations, Options, Id) :-
    ( kept(Root, Purpose, Earlier) -> true ; Earlier = none ),
    closure(Root, Relations, Options, Earlier, Id),
    (   Id == Earlier
    ->  true
    ;   sig_atomic(( retractall(kept(Root, Purpose, _)),
                     assertz(kept(Root, Purpose, Id)),
                     free_closure(Earlier)
                   ))
    ).

%!  free_closure(+Id:integer) is det.
%
%   Free the closure Id, if it is still there.

free_closure(Id) :-
    sig_atomic(forall(retract(store(Id, _, Store)),
                      ( unwatch(Store), forget_plans(Store), free_store(Store) ))).

%!  closure_store(+Id:integer, -Store) is det.
%!  current_store(+Id:integer, -Store) is det.
%
%   Store has the closure Id. A current one is also true of the program as it is now.
%
%   @error zoglog(input, outdated)

closure_store(Id, Store) :-
    (   store(Id, _, Store),
        trie_lookup(Store, whole, true)
    ->  true
    ;   complain(outdated)
    ).

current_store(Id, Store) :-
    closure_store(Id, Store),
    (   unchanged(Store)
    ->  true
    ;   complain(outdated)
    ).

%!  closure_relation(+Store, ?Predicate, -Relation) is nondet.
%
%   Relation has all the facts of Predicate, a Module:Name/Arity, in Store.

closure_relation(Store, Predicate, Relation) :-
    trie_lookup(Store, watched, _-Predicates),
    member(Predicate, Predicates),
    (   relation(Store, derived(Predicate), _, _)
    ->  Relation = derived(Predicate)
    ;   Relation = stored(Predicate)
    ).

%!  goal_in_closure(+Store, +Goal, -Relation, -Arguments:list) is semidet.
%
%   Goal, a Module:Goal, asks for facts of Relation in Store.

goal_in_closure(Store, Module:Goal, Relation, Arguments) :-
    callable(Goal),
    user_predicate(Module, Goal, Definer),
    Goal =.. [Name|Arguments],
    length(Arguments, Arity),
    once(closure_relation(Store, Definer:Name/Arity, Relation)).

%!  closure_fact(+Store, ?Goal, -Fact) is nondet.
%
%   Fact, a fact(Relation, Arguments), is one of a predicate with rules that matches Goal. That is
%   a Module:Goal, or unbound.

closure_fact(Store, Goal, fact(Relation, Arguments)) :-
    (   var(Goal)
    ->  closure_relation(Store, _:_/Arity, Relation),
        length(Arguments, Arity)
    ;   goal_in_closure(Store, Goal, Relation, Arguments)
    ->  true
    ;   strip_module(Goal, _, Plain),
        functor(Plain, Name, Arity),
        complain(not_derived(Name/Arity))
    ),
    Relation = derived(_),
    holds(Store, Relation, Arguments).

:- multifile zoglog_program_hooks:forgetting/1.

zoglog_program_hooks:forgetting(Root) :-
    retractall(kept(Root, _, _)),
    forall(store(Id, Root, _), free_closure(Id)).
