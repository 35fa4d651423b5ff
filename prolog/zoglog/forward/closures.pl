:- module(zoglog_forward_closures,
          [ wanted/3,                   % +Root, +Given, -Wanted
            refusals/3,                 % +Root, +Wanted, -Faults
            with_plan/5,                % +Root, +Wanted, -Store, -Strata, :Goal
            read_predicates/2,          % +Store, -Predicates
            can_update/4,               % +Root, +Wanted, +Id, -Touched
            closure/5,                  % +Root, +Wanted, +Options, +Earlier, -Id
            latest_closure/4,           % +Root, +Wanted, +Options, -Id
            latest/2,                   % ?Root, ?Id
            free_closure/1,             % +Id
            closure_store/2,            % +Id, -Store
            current_store/2,            % +Id, -Store
            closure_relation/3,         % +Store, ?Predicate, -Relation
            closure_fact/3,             % +Store, ?Module:Goal, -Fact
            covered/4,                  % +Store, +Module:Goal, -Relation, -Arguments
            goal_in_closure/4           % +Store, +Module:Goal, -Relation, -Arguments
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/goals', [goal_form/3]).
:- use_module('../program/internals', [variant/2]).
:- use_module('../program/opening', [declared_multifile/1]).
:- use_module('../program/predicates',
              [predicate_head/3, predicate_kind/2, program_predicate/2, user_predicate/3]).
:- use_module(fixpoint, [derive_strata/2]).
:- use_module(limits, [set_limits/2]).
:- use_module(messages, [complain/1]).
:- use_module(planning, [planned/3]).
:- use_module(plans, [forget_plans/1]).
:- use_module(relations, [free_store/1, holds/3, new_store/1, relation/4]).
:- use_module(roles, [relation_purpose/3]).
:- use_module(watching, [touched_facts/2, unchanged/1, unwatch/1, watch/3]).
:- autoload(updates, [update_strata/4]).

/** <module> The life of a closure

A closure has a number, and belongs to a program. It is updated in place, and each update gives it a
new `version`. A store is `whole` only between runs, so one that an error or an abort left half
done is never read again. Callers see to it that one thread uses a closure at a time.
*/

:- meta_predicate with_plan(+, +, -, -, 0).
:- dynamic store/3.                     % Id, Root, Store

%!  latest(?Root, ?Id:integer) is nondet.
%
%   Id is what latest_closure/4 last gave.

:- dynamic latest/2.

%!  wanted(+Root, +Given:list, -Wanted:list) is det.
%
%   Wanted is Given as planned/3 takes it. Each of Given is a name, Name/Arity or goal(Goal), and
%   `[]` is the whole program.

wanted(Root, Given, Wanted) :-
    findall(Each, each_wanted(Root, Given, Each), Found),
    sort(Found, Wanted).

each_wanted(Root, [], any(Module:Name/Arity)) :-
    !,
    program_predicate(Root, Module:Head),
    \+ declared_multifile(Module:Head),
    \+ predicate_kind(Module:Head, primitive),
    \+ systems(Module:Head),
    functor(Head, Name, Arity).
each_wanted(Root, Given, Wanted) :-
    member(Each, Given),
    (   Each = goal(Goal)
    ->  wanted_goal(Root, Goal, Wanted)
    ;   ( Each = Name/Arity -> true ; Name = Each ),
        Wanted = named(Module:Name/Arity),
        (   program_predicate(Root, Module:Head),
            functor(Head, Name, Arity),
            \+ predicate_kind(Module:Head, primitive)
        *-> true
        ;   complain(no_predicate(Root, Name/Arity))
        )
    ).

wanted_goal(Context, Goal, Wanted) :-
    goal_form(Context, Goal, Form),
    (   Form = in(Module, Inner)
    ->  wanted_goal(Module, Inner, Wanted)
    ;   Form = user(Module),
        \+ predicate_kind(Module:Goal, primitive)
    ->  Goal =.. [Name|Arguments],
        length(Arguments, Arity),
        (   term_variables(Goal, Variables),
            Variables == Arguments
        ->  Wanted = named(Module:Name/Arity)
        ;   Wanted = goal(Module:Goal)
        )
    ;   Form == builtin,
        callable(Goal)
    ->  functor(Goal, Name, Arity),
        complain(no_predicate(Context, Name/Arity))
    ;   complain(not_a_call(Goal))
    ).

% SWI-Prolog defines a few predicates in modules that look like the user's.
systems(Module:Head) :-
    (   Module == prolog
    ->  true
    ;   predicate_property(Module:Head, file(File)),
        current_prolog_flag(home, Home),
        sub_atom(File, 0, _, _, Home)
    ).

%!  refusals(+Root, +Wanted:list, -Faults:list) is det.
%
%   Faults are those for which closure/5 would refuse Wanted.

refusals(Root, Wanted, Faults) :-
    catch(with_plan(Root, Wanted, _, _, Faults = []),
          error(zoglog(input, not_forward(Faults)), _),
          true).

%!  with_plan(+Root, +Wanted:list, -Store, -Strata:list, :Goal) is semidet.
%
%   Run Goal once, while Store has the rules of the Strata that derive Wanted, and no facts.

with_plan(Root, Wanted, Store, Strata, Goal) :-
    setup_call_cleanup(new_store(Store),
                       ( plan(Store, Root, Wanted, Strata), once(Goal) ),
                       free_store(Store)).

plan(Store, Root, Wanted, Strata) :-
    trie_insert(Store, root, Root),
    trie_insert(Store, wanted, Wanted),
    once(planned(Store, Wanted, Strata)).

%!  closure(+Root, +Wanted:list, +Options:list, +Earlier, -Id:integer) is det.
%
%   The closure Id has what is Wanted as it follows from Root now. It is the closure Earlier if that
%   could be updated. With the option keep(Version), the changes since Version are remembered.
%   With provable(true), it is one that has never been updated. With around(Goal), facts are derived
%   from scratch by call(Goal, Store, Strata, Derive), which calls Derive.

closure(Root, Wanted, Options, Earlier, Id) :-
    (   can_update(Root, Wanted, Earlier, Touched),
        store(Earlier, Root, Store),
        (   memberchk(provable(true), Options)
        ->  Touched == [],
            trie_lookup(Store, version, 0)
        ;   true
        )
    ->  Id = Earlier,
        update(Store, Touched, Options)
    ;   flag(zoglog_closure, Id, Id + 1),
        setup_call_catcher_cleanup(( new_store(Store), assertz(store(Id, Root, Store)) ),
                                   once(derive(Store, Root, Wanted, Options)),
                                   How,
                                   ( How == exit -> true ; free_closure(Id) ))
    ).

%!  can_update(+Root, +Wanted:list, +Id, -Touched:list) is semidet.
%
%   The closure Id has what is Wanted, once it has followed the changes Touched.

can_update(Root, Wanted, Id, Touched) :-
    store(Id, Root, Store),
    trie_lookup(Store, whole, true),
    trie_lookup(Store, wanted, Same),
    variant(Same, Wanted),
    \+ trie_lookup(Store, volatile, _),
    touched_facts(Store, Touched),
    forall(member(Predicate-_, Touched), can_follow(Store, Predicate)).

% An update needs the facts as they were, and all that reads them among the rules.
can_follow(Store, Predicate) :-
    relation(Store, stored(Predicate), _, _),
    \+ trie_lookup(Store, in_place(stored(Predicate)), _),
    \+ trie_lookup(Store, backward(Predicate), _).

derive(Store, Root, Wanted, Options) :-
    set_limits(Store, Options),
    plan(Store, Root, Wanted, Strata),
    read_predicates(Store, Predicates),
    watch(Store, Root, Predicates),
    Derive = zoglog_forward_closures:derive_strata(Store, Strata),
    ( memberchk(around(Around), Options) -> call(Around, Store, Strata, Derive) ; call(Derive) ),
    (   trie_gen(Store, rule(_), rule(_, _, Literals, _, _)),
        memberchk(test(volatile, _, _, _, _, _), Literals)
    ->  trie_insert(Store, volatile, true)
    ;   true
    ),
    forall(member(Key-Value, [strata-Strata, version-0, whole-true]),
           trie_insert(Store, Key, Value)).

%!  read_predicates(+Store, -Predicates:list) is det.
%
%   What Store derives rests on the clauses of Predicates.

read_predicates(Store, Predicates) :-
    findall(Predicate,
            ( ( trie_gen(Store, role(Predicate), _) ; trie_gen(Store, backward(Predicate), _) ),
              predicate_head(Predicate, Head, _),
              \+ predicate_kind(Head, primitive)
            ),
            Repeated),
    sort(Repeated, Predicates).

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

%!  latest_closure(+Root, +Wanted:list, +Options:list, -Id:integer) is det.
%
%   As closure/5. The one that this last gave for Root is updated or freed. Call it with the mutex
%   `zoglog_forward` held.

latest_closure(Root, Wanted, Options, Id) :-
    ( latest(Root, Earlier) -> true ; Earlier = none ),
    closure(Root, Wanted, Options, Earlier, Id),
    (   Id == Earlier
    ->  true
    ;   sig_atomic(( retractall(latest(Root, _)),
                     assertz(latest(Root, Id)),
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
%   Relation has all the facts of Predicate, a Module:Name/Arity, or all that a goal asked for.

closure_relation(Store, Predicate, Relation) :-
    findall(Predicate-Each, trie_gen(Store, complete(Predicate), Each), Found),
    keysort(Found, Sorted),
    member(Predicate-Relation, Sorted).

%!  covered(+Store, +Goal, -Relation, -Arguments:list) is semidet.
%!  goal_in_closure(+Store, +Goal, -Relation, -Arguments:list) is semidet.
%
%   Relation has all the facts that Goal, a Module:Goal, asks for. For goal_in_closure/4 it may have
%   only those that something else needed.

covered(Store, Goal, Relation, Arguments) :-
    goal_predicate(Goal, Predicate, Arguments),
    trie_lookup(Store, complete(Predicate), Relation),
    (   relation_purpose(Relation, _, facts)
    ->  true
    ;   trie_lookup(Store, wanted, Wanted),
        Predicate = Module:_,
        Goal = _:Plain,
        once(( member(Each, Wanted),
               (   Each = goal(General)
               ->  subsumes_term(General, Module:Plain)
               ;   arg(1, Each, Predicate)
               )
             ))
    ).

goal_in_closure(Store, Goal, Relation, Arguments) :-
    goal_predicate(Goal, Predicate, Arguments),
    (   relation(Store, derived(Predicate), _, _)
    ->  Relation = derived(Predicate)
    ;   trie_lookup(Store, complete(Predicate), Relation)
    ).

goal_predicate(Module:Goal, Definer:Name/Arity, Arguments) :-
    callable(Goal),
    user_predicate(Module, Goal, Definer),
    Goal =.. [Name|Arguments],
    length(Arguments, Arity).

%!  closure_fact(+Store, ?Goal, -Fact) is nondet.
%
%   Fact, a fact(Relation, Arguments), is one of a predicate with rules that matches Goal. That is
%   a Module:Goal, or unbound.

closure_fact(Store, Goal, fact(Relation, Arguments)) :-
    (   var(Goal)
    ->  findall(Each, trie_gen(Store, relation(Each), _), Relations),
        member(Relation, Relations),
        relation_purpose(Relation, _:_/Arity, Purpose),
        memberchk(Purpose, [facts, goal]),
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
    retractall(latest(Root, _)),
    forall(store(Id, Root, _), free_closure(Id)).
