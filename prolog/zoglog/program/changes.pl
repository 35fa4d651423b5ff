:- module(zoglog_program_changes,
          [ refresh/1,                  % +Root
            outdate_tables/0,
            set_in_transaction/1,       % +Boolean
            note_change/0,
            cached/4,                   % +Root, +Key, -Value, :Goal
            forget_cached/0,
            changed_since/4,            % +Root, +Before, -Version, -Predicates
            committed_version/2,        % +Root, -Version
            note_commit/3,              % +Root, +Before, +Predicates
            touch/2,                    % +Root, -Nothing
            predicate_stamp/3,          % +Module:Name/Arity, +Concern, -Stamp
            declarations_stamp/2,       % +Root, -Stamp
            listen/3,                   % +Listener, +Module:Name/Arity, :Goal
            unlisten/1                  % +Listener
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(hooks, []).
:- use_module(internals, [filling_table/0, in_transaction/0, trie_put/3]).
:- use_module(modules, [module_alias/3, program_module/2]).
:- use_module(predicates, [expands_terms/1, predicate_head/3, predicate_kind/2, user_predicate/3]).

/** <module> Has the program changed?

There are four grains, and nothing else asks SWI-Prolog this question.

  - What is cheap to work out again depends on the whole program: cached/4, and tables.
  - What is read from the rules asks which predicates have changed: see analyses.pl.
  - What is dear keeps the stamps of the predicates that it rests on, and compares them.
  - What must know of each clause as it comes or goes listens.

A change that is not among the clauses, such as a model that was fitted again, is made one by
touch/2.
*/

:- meta_predicate cached(+, +, -, 0), listen(+, +, 2).

:- dynamic
    committed/4,                        % Version before, Version after, Root, Predicates
    listener/3,                         % Module:Name/Arity, Listener, Goal
    tapped/1.                           % Module:Name/Arity

% Version changes whenever any thread adds a clause to the program or removes one.
program_version(Root, Version) :-
    (   in_transaction
    ->  nb_getval('$zoglog changes', Count),
        Version = inside(Count)
    ;   committed_version(Root, Version)
    ).

%!  committed_version(+Root, -Version:integer) is det.
%
%   Version is that of Root without what an open transaction has changed.

committed_version(Root, Version) :-
    (   module_alias(Root, user, Root),
        \+ ( module_alias(Root, Name, _), Name \== user )
    ->  module_property(Root, last_modified_generation(Version))
    ;   findall(Generation,
                ( program_module(Root, Module),
                  module_property(Module, last_modified_generation(Generation))
                ),
                Generations),
        sort(0, @>=, Generations, [Version|_])
    ).

%!  set_in_transaction(+Inside:boolean) is det.
%!  note_change is det.
%
%   This engine enters or leaves its outermost transaction. In one, a module's generation stands
%   still, so changes are counted as they are noted.

set_in_transaction(Inside) :-
    nb_setval('$zoglog inside', Inside),
    ( Inside == true -> nb_setval('$zoglog ran goal', false) ; true ),
    nb_delete('$zoglog refreshed'),      % a directive may have set this engine's flags
    note_change.

note_change :-
    ( nb_current('$zoglog changes', Count) -> Next is Count + 1 ; Next = 0 ),
    nb_setval('$zoglog changes', Next).

% A goal's own assertz/1 is noted by nobody.
note_unnoted(Root) :-
    findall(Generation,
            ( program_module(Root, Module),
              current_predicate(Module:Name/Arity),
              functor(Head, Name, Arity),
              predicate_property(Module:Head, dynamic),
              predicate_property(Module:Head, last_modified_generation(Generation))
            ),
            Generations),
    (   nb_current('$zoglog generations', Generations)
    ->  true
    ;   nb_setval('$zoglog generations', Generations),
        note_change
    ).

%!  refresh(+Root) is det.
%
%   If Root has changed since this thread last looked, run the hook changed/1 and abolish the
%   thread's tables.

refresh(Root) :-
    ( in_transaction -> note_goal, note_unnoted(Root) ; true ),
    program_version(Root, Version),
    (   nb_current('$zoglog refreshed', refreshed(Root, Version, Tables))
    ->  ( Tables == current -> true ; renew_tables(Root, Version) )
    ;   forall(zoglog_program_hooks:changed(Root), true),
        renew_tables(Root, Version)
    ).

% abolish_module_tables/1 would leave a trie that costs as much to walk as when it was full.
renew_tables(Root, Version) :-
    (   filling_table
    ->  true
    ;   abolish_private_tables,
        (   module_alias(_, _, Root)
        ->  true
        ;   forall(program_module(Root, Module), abolish_module_tables(Module))     % shared ones
        ),
        nb_setval('$zoglog refreshed', refreshed(Root, Version, current))
    ).

%!  outdate_tables is det.
%
%   This thread's tables rest on something that may change unseen, so refresh/1 must abolish them.

outdate_tables :-
    (   nb_current('$zoglog refreshed', Refreshed)
    ->  nb_setarg(3, Refreshed, outdated)
    ;   true
    ).

%!  cached(+Root, +Key, -Value, :Goal) is semidet.
%!  forget_cached is det.
%
%   Value is what once(Goal) binds it to. It is remembered under a variant of Key, in this
%   thread, until the program changes or forget_cached/0 is called.

cached(Root, Key, Value, Goal) :-
    program_version(Root, Version),
    (   nb_current('$zoglog cache', Version-Trie)
    ->  true
    ;   trie_new(Trie),
        nb_setval('$zoglog cache', Version-Trie)
    ),
    (   trie_lookup(Trie, Root-Key, Found)
    ->  Value = Found
    ;   once(Goal),
        trie_put(Trie, Root-Key, Value)
    ).

forget_cached :-
    nb_delete('$zoglog cache').

%!  changed_since(+Root, +Before, -Version, -Predicates) is det.
%
%   Root is now at Version. Predicates are those that have changed since the version Before, as
%   Module:Name/Arity, or `unknown` if some change was not one of the latest noted commits.

changed_since(Root, Before, Version, Predicates) :-
    program_version(Root, Version),
    (   commits(Before, Version, Root, Found)
    ->  sort(Found, Predicates)
    ;   Predicates = unknown
    ).

commits(Version, Version, _, []) :-
    !.
commits(Before, Version, Root, Predicates) :-
    committed(Before, After, Root, Changed),
    !,
    append(Changed, Later, Predicates),
    commits(After, Version, Root, Later).

%!  note_commit(+Root, +Before, +Predicates:list) is det.
%
%   Since the version Before, one transaction has changed Predicates. That may not be all if it ran
%   a goal of the user's, which refresh/1 notes, or if the user expands terms.

note_goal :-
    nb_setval('$zoglog ran goal', true).

note_commit(Root, Before, Predicates) :-
    committed_version(Root, After),
    (   After > Before,
        \+ nb_current('$zoglog ran goal', true),
        \+ expands_terms(Root)
    ->  assertz(committed(Before, After, Root, Predicates)),
        flag(zoglog_commits, Count, Count + 1),
        ( Count >= 1000, retract(committed(_, _, _, _)) -> true ; true )
    ;   true
    ).

%!  touch(+Root, -Nothing) is det.
%
%   Count Root and its declarations as changed.

touch(Root, @(none)) :-
    dynamic(Root:'$zoglog'/1),
    retractall(Root:'$zoglog'(touched)),
    assertz(Root:'$zoglog'(touched)).

%!  predicate_stamp(+Predicate, +Concern, -Stamp) is det.
%
%   Stamp is stamp(Definition, Generation, Count) for Predicate, a Module:Name/Arity. Definition
%   changes when it gains or loses a rule or a wrapper, or another predicate takes its name. If
%   Concern is `clauses` and not `rules`, it also changes when its file is loaded again, and the
%   other two follow each clause.

predicate_stamp(Predicate, Concern, stamp(Definition, Generation, Count)) :-
    predicate_head(Predicate, Module:Head, _),
    (   user_predicate(Module, Head, Definer)
    ->  Definition = [Definer|Traits],
        findall(Trait, trait(Concern, Definer:Head, Trait), Traits)
    ;   Definition = []
    ),
    (   Definition-Concern = [Definer|_]-clauses,
        predicate_property(Definer:Head, last_modified_generation(Generation)),
        predicate_property(Definer:Head, number_of_clauses(Count))
    ->  true
    ;   Generation-Count = 0-0
    ).

trait(_, Head, Kind) :-
    predicate_kind(Head, Kind).
trait(_, Head, Property) :-
    member(Property, [number_of_rules(_), wrapped(_)]),
    predicate_property(Head, Property).
trait(clauses, Head, loads(Count)) :-
    Head = Module:_,
    \+ module_alias(_, _, Module),
    source_file(Head, File),
    source_file_property(File, load_count(Count)).

%!  declarations_stamp(+Root, -Stamp) is det.
%
%   Stamp changes with any of Root's declarations, which include its models.

declarations_stamp(Root, Stamps) :-
    findall(Stamp,
            ( program_module(Root, Module),
              predicate_stamp(Module:'$zoglog'/1, clauses, Stamp),
              Stamp \= stamp([], _, _)
            ),
            Stamps).

%!  listen(+Listener, +Predicate, :Goal) is det.
%!  unlisten(?Listener) is det.
%
%   Until unlisten/1, call(Goal, Change, Ref) is called in the thread that adds (Change is 1) or
%   removes (-1) the clause Ref of Predicate, a Definer:Name/Arity. Listener is any term.

listen(Listener, Predicate, Goal) :-
    assertz(listener(Predicate, Listener, Goal)),
    with_mutex(zoglog_changes,
               (   tapped(Predicate)
               ->  true
               ;   prolog_listen(Predicate, heard(Predicate)),
                   assertz(tapped(Predicate))
               )).

unlisten(Listener) :-
    retractall(listener(_, Listener, _)).

heard(Predicate, Action, Ref) :-
    forall(( change(Action, Change), listener(Predicate, _, Goal) ), call(Goal, Change, Ref)).

change(asserta, 1).
change(assertz, 1).
change(retract, -1).

:- multifile zoglog_program_hooks:forgetting/1.

zoglog_program_hooks:forgetting(Root) :-
    forall(( program_module(Root, Module), Predicate = Module:_, retract(tapped(Predicate)) ),
           ( prolog_unlisten(Predicate, heard(Predicate)), retractall(listener(Predicate, _, _)) )).
