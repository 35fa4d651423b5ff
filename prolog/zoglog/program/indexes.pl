:- module(zoglog_program_indexes,
          [ add_once/2,                 % +Module:Name/Arity, :Add
            add_each_once/4             % +Module:Name/Arity, +Count, :Add, +State
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(internals, [clause_indexes/2, in_transaction/0]).

/** <module> Adding clauses while other threads read

SWI-Prolog builds a clause index when a call first needs it, and again whenever the predicate has
doubled. A clause that another thread adds during the build gets into the index twice, and from then
on calls find it twice. Nothing holds a build off, and nothing drops an index.

So clauses are added in batches, each in an inner transaction. It is kept only if every index grew by
one entry for each clause. Undoing it waits for the build to end, and a smaller batch is then tried.
*/

:- meta_predicate add_once(+, 0), add_each_once(+, +, 3, +).

%!  add_once(+Predicate, :Add) is det.
%
%   Add adds one clause to the dynamic Predicate, a Module:Name/Arity. It may be undone and rerun.

add_once(Predicate, Add) :-
    (   attempt(Predicate, 1, Add)
    ->  true
    ;   repeat,
        attempt(Predicate, any, Add)    % a variable in the head is an entry of every bucket
    ->  true
    ).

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
    Batch = call(Add, Size, State0, State),
    (   ( Size == 1 -> add_once(Predicate, Batch) ; attempt(Predicate, Size, Batch) )
    ->  Fewer is Left - Size,
        More is min(2 * Size, 32_768),
        batches(Fewer, More, Predicate, Add, State)
    ;   Half is Size // 2,
        batches(Left, Half, Predicate, Add, State0)
    ).

attempt(Predicate, Count, Add) :-
    clause_indexes(Predicate, Before),
    transaction(( Add, clause_indexes(Predicate, After), grown(After, Before, Count) )).

grown(After, Before, Count) :-
    forall(member(index(Id, Reach, Entries), After),
           ( memberchk(index(Id, Reach, Earlier), Before),
             Growth is Entries - Earlier,
             fits(Count, Reach, Growth)
           )).

fits(any, _, _) :- !.
fits(Count, every_clause, Count) :- !.
fits(Count, some_clauses, Growth) :-
    Count > 1,                          % its size hides a build, so the first batch waits for one
    between(0, Count, Growth).
