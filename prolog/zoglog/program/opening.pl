:- module(zoglog_program_opening,
          [ open_predicate/3,           % +Root, +Module:Name/Arity, +Stays
            dynamic_for_good/1,         % +Module:Name/Arity
            declared_dynamic/1,         % +Module:Head
            open_for_rows/1,            % +Module:Name/Arity
            declared_multifile/1,       % +Module:Head
            is_open/1,                  % +Module:Name/Arity
            only_stand_in/1,            % +Module:Name/Arity
            drop_stand_in/1,            % +Module:Name/Arity
            unborn/1,                   % +Module:Name/Arity
            settle_predicates/0,
            hold_open/1,                % +Root
            let_close/1                 % +Root
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(internals, [assert_at/3, not_multifile/1]).
:- use_module(modules, [program_root/2]).
:- use_module(outside, [outside/1]).

/** <module> Opening predicates for change

A transaction sees its own generation only of dynamic predicates, and static code runs faster. So a
predicate is made dynamic when it is to be changed, and static again once its program has no
transaction left. It stays dynamic if the user declared it so, or it holds only facts that were told
or came from a table.

A new predicate must not look empty to those who cannot see its clauses yet, since `\+ banned(U)`
would hold. Until it is committed, a clause stands in that gives them what they had before: an error,
or a library's predicate. (A wrapper would not do, as unwrap_predicate/2 corrupts memory.)
*/

:- dynamic
    register/1,                         % Trie, which no transaction undoes
    stays/4.                            % Name, Arity, Module, `static`, `dynamic` or `declared`

% It maps holders(Root) to a count, opened(Predicate, Root) to what the predicate was before,
% rows(Predicate, Root) to `true`, and stand_in(Predicate) to a clause.
:- initialization(( trie_new(Trie), assertz(register(Trie)) ), now).

%!  hold_open(+Root) is det.
%!  let_close(+Root) is det.
%
%   A transaction on Root is about to begin, or has ended.

hold_open(Root) :-
    with_mutex(zoglog_opening, count_holders(Root, 1, _)).

let_close(Root) :-
    register(Trie),
    with_mutex(zoglog_opening,
               (   forall(stays(Name, Arity, Module, _), drop_stand_in(Module:Name/Arity)),
                   count_holders(Root, -1, 0)
               ->  forall(taken(Trie, rows(Each, Root), _), not_multifile(Each)),
                   forall(taken(Trie, opened(Each, Root), Was), close_predicate(Each, Was))
               ;   true
               )).

taken(Trie, Key, Value) :-
    findall(Key-Value, trie_gen(Trie, Key, Value), Pairs),
    member(Key-Value, Pairs),
    ( true ; trie_delete(Trie, Key, _), fail ).

count_holders(Root, Change, Count) :-
    register(Trie),
    ( trie_lookup(Trie, holders(Root), Before) -> true ; Before = 0 ),
    After is Before + Change,
    trie_update(Trie, holders(Root), After),
    Count = After.

%!  open_predicate(+Root, +Predicate, +Stays) is det.
%
%   This transaction may change Predicate, a Module:Name/Arity. If it is new, it then Stays
%   `dynamic` if it has only facts, or else becomes static.

open_predicate(_, Module:'$zoglog'/1, _) :-
    !,
    dynamic(Module:'$zoglog'/1).
open_predicate(Root, Module:Name/Arity, Stays) :-
    sig_atomic(with_mutex(zoglog_opening, opened(Root, Module:Name/Arity, Was))),
    (   Was == undefined,
        \+ stays(Name, Arity, Module, _)
    ->  assertz(stays(Name, Arity, Module, Stays)),
        functor(Head, Name, Arity),
        forall(( stand_in(Module:Name/Arity, Ref), clause(Module:Head, _, Seen), Seen == Ref ),
               ignore(erase(Ref)))      % which an earlier transaction made
    ;   true
    ).

opened(_, Predicate, Was) :-
    was(Predicate, Was),
    !.
opened(Root, Module:Name/Arity, Was) :-
    functor(Head, Name, Arity),
    (   predicate_property(system:Head, iso)
    ->  throw(error(zoglog(input, built_in(Name/Arity)), _))
    ;   current_predicate(Module:Name/Arity),
        predicate_property(Module:Head, implementation_module(Module))
    ->  ( predicate_property(Module:Head, dynamic) -> Was = (dynamic) ; Was = static )
    ;   Was = undefined,
        hide(Module:Head)
    ),
    (   Was == (dynamic)
    ->  true
    ;   dynamic(Module:Name/Arity),
        register(Trie),
        trie_insert(Trie, opened(Module:Name/Arity, Root), Was)
    ).

was(Predicate, Was) :-
    register(Trie),
    with_mutex(zoglog_opening, trie_gen(Trie, opened(Predicate, _), Was)).

% The user's definition wins over one from a library.
hide(Module:Head) :-
    functor(Head, Name, Arity),
    (   predicate_property(Module:Head, implementation_module(Library)),
        Library \== Module
    ->  Before = @(Library:Head, Module)
    ;   Before = throw(error(existence_error(procedure, Module:Name/Arity), Module:Name/Arity))
    ),
    (   current_predicate(Module:Name/Arity),
        predicate_property(Module:Head, imported_from(_))
    ->  redefine_system_predicate(Module:Head)
    ;   true
    ),
    % It is static at first, so that the predicate is never defined and empty.
    outside(( assert_at(Module:(Head :- Before), 'zoglog stand-in', 1),
              clause(Module:Head, _, Ref)
            )),
    register(Trie),
    trie_update(Trie, stand_in(Module:Name/Arity), Ref).

stand_in(Predicate, Ref) :-
    register(Trie),
    with_mutex(zoglog_opening, trie_lookup(Trie, stand_in(Predicate), Ref)).

%!  only_stand_in(+Predicate) is semidet.
%!  drop_stand_in(+Predicate) is det.
%
%   Predicate is new in somebody else's transaction; and, outside any, remove what stands in for it.

only_stand_in(Module:Name/Arity) :-
    was(Module:Name/Arity, undefined),
    \+ stays(Name, Arity, Module, _).

drop_stand_in(Predicate) :-
    register(Trie),
    (   with_mutex(zoglog_opening, trie_delete(Trie, stand_in(Predicate), Ref)),
        \+ clause_property(Ref, erased)
    ->  erase(Ref)
    ;   true
    ).

%!  open_for_rows(+Predicate) is det.
%!  declared_multifile(+Head) is semidet.
%
%   Predicate is multifile until it is closed, as assert_at/3 needs; and that of Head is so anyway.

open_for_rows(Module:Name/Arity) :-
    functor(Head, Name, Arity),
    (   predicate_property(Module:Head, multifile)
    ->  true
    ;   register(Trie),
        program_root(Module, Root),
        with_mutex(zoglog_opening, trie_update(Trie, rows(Module:Name/Arity, Root), true)),
        multifile(Module:Name/Arity)
    ).

declared_multifile(Module:Head) :-
    predicate_property(Module:Head, multifile),
    functor(Head, Name, Arity),
    register(Trie),
    \+ with_mutex(zoglog_opening, trie_gen(Trie, rows(Module:Name/Arity, _), _)).

%!  is_open(+Predicate) is semidet.
%!  unborn(+Predicate) is semidet.
%
%   Predicate will be closed; and only this transaction has it.

is_open(Predicate) :-
    was(Predicate, _).

unborn(Module:Name/Arity) :-
    outside(only_stand_in(Module:Name/Arity)).

%!  dynamic_for_good(+Predicate) is det.
%
%   The open Predicate stays dynamic, and defined though it has no clauses.

dynamic_for_good(Module:Name/Arity) :-
    (   is_open(Module:Name/Arity)
    ->  retractall(stays(Name, Arity, Module, _)),
        assertz(stays(Name, Arity, Module, declared))
    ;   true
    ).

%!  declared_dynamic(+Head) is semidet.
%
%   The predicate of Head, a Module:Goal, is dynamic, and not just because it is open.

declared_dynamic(Context:Head) :-
    predicate_property(Context:Head, dynamic),
    predicate_property(Context:Head, implementation_module(Module)),
    functor(Head, Name, Arity),
    (   is_open(Module:Name/Arity)
    ->  once(( stays(Name, Arity, Module, Stays), Stays \== static ))
    ;   true
    ).

%!  settle_predicates is det.
%
%   A change is complete, so it is known which of its new predicates have only facts.

settle_predicates :-
    forall(retract(stays(Name, Arity, Module, dynamic)),
           (   functor(Head, Name, Arity),
               (   predicate_property(Module:Head, number_of_rules(0))
               ->  assertz(stays(Name, Arity, Module, declared))
               ;   assertz(stays(Name, Arity, Module, static))
               )
           )).

close_predicate(Module:Name/Arity, Was) :-
    functor(Head, Name, Arity),
    findall(Each, stays(Name, Arity, Module, Each), Stays),
    (   memberchk(declared, Stays)
    ->  true
    ;   stand_in(Module:Name/Arity, Ref),
        \+ ( clause(Module:Head, _, Other), Other \== Ref )
    ->  compile_predicates([Module:Name/Arity]),
        abolish(Module:Name/Arity)
    ;   Was-Stays == undefined-[],
        \+ \+ clause(Module:Head, _)
    ->  true                            % a goal has asserted it meanwhile
    ;   \+ \+ clause(Module:Head, _)
    ->  compile_predicates([Module:Name/Arity])
    ;   Was-Stays \== undefined-[],
        member(Property, [tabled, multifile, discontiguous]),
        predicate_property(Module:Head, Property)
    ->  true
    ;   abolish(Module:Name/Arity)
    ),
    drop_stand_in(Module:Name/Arity),
    retractall(stays(Name, Arity, Module, _)).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, built_in(Indicator))) -->
    [ '~q is built into Prolog, and cannot be redefined. '-[Indicator] ],
    (   { Indicator == (',')/2 }
    ->  [ 'Is there a full stop where a comma should be?' ]
    ;   [ 'Choose another name.' ]
    ).
