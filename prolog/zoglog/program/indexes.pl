:- module(zoglog_program_indexes,
          [ add_once/2,                 % +Module:Name/Arity, :Add
            add_each_once/4             % +Module:Name/Arity, +Count, :Add, +State
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(internals, [clause_indexes/2, in_transaction/0]).

/** <module> Adding clauses while other threads read

SWI-Prolog builds a clause index when a call first needs it, and again whenever the predicate has
doubled. A clause that another thread adds during the build gets into the index twice, and from then
on calls find it twice. Nothing holds a build off, and nothing drops an index.

So clauses are added in batches, each in an inner transaction. It is kept only if every index grew as
it should. Undoing it waits for the build to end. It is then tried again, and then half of it.
*/

:- meta_predicate add_once(+, 0), add_each_once(+, +, 3, +).

%!  add_once(+Predicate, :Add) is det.
%
%   Add adds one clause to the dynamic Predicate, a Module:Name/Arity. It may be undone and rerun.

add_once(Predicate, Add) :-
    added(Predicate, 1, Add, 10_000).

%!  add_each_once(+Predicate, +Count:integer, :Add, +State) is det.
%
%   As add_once/2 for Count clauses. call(Add, Size, State0, State) adds the next Size of them.
%   Outside a transaction, nobody else may be reading Predicate.

add_each_once(Predicate, Count, Add, State) :-
    (   in_transaction
    ->  batches(Count, 1, Predicate, Add, State)
    ;   call(Add, Count, State, _)
    ).

batches(0, _, _, _, _) :-
    !.
batches(Left, Wanted, Predicate, Add, State0) :-
    Size is min(Left, Wanted),
    (   batch(Size, Predicate, Add, State0, State)
    ->  Fewer is Left - Size,
        More is min(2 * Size, 32_768),
        batches(Fewer, More, Predicate, Add, State)
    ;   Size > 1,
        Half is Size // 2,
        batches(Left, Half, Predicate, Add, State0)
    ).

batch(1, Predicate, Add, State0, State) :-
    !,
    add_once(Predicate, call(Add, 1, State0, State)).
batch(Size, Predicate, Add, State0, State) :-
    % A new build drops the entries of undone clauses. Losing one would hide a double, so undo two.
    snapshot(call(Add, 2, State0, _)),
    added(Predicate, Size, call(Add, Size, State0, State), 2).

added(Predicate, Count, Add, Attempts) :-
    Last = last(none),
    between(1, Attempts, _),
    clause_indexes(Predicate, Before),
    transaction(( Add, clause_indexes(Predicate, After), trusted(Before, After, Count, Last) )),
    !.

% An entry takes three words. Where heads have variables or compound terms, the growth is not known
% beforehand, and is trusted if the last attempt had the same.
trusted(_, [], _, _) :-
    !.
trusted(Before, After, Count, Last) :-
    (   maplist(growth(Before), After, Growths)
    ->  (   ( forall(member(_-Bytes, Growths), Bytes =:= 24 * Count) ; Last = last(Growths) )
        ->  true
        ;   nb_setarg(1, Last, Growths),
            fail
        )
    ;   nb_setarg(1, Last, none),
        fail
    ).

growth(Before, Index-Bytes, Index-Growth) :-
    memberchk(Index-Earlier, Before),
    Growth is Bytes - Earlier.
