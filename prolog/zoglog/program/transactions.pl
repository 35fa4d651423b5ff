:- module(zoglog_program_transactions,
          [ atomically/2,               % +Root, :Goal
            tentatively/2,              % +Root, :Goal
            suppose/3,                  % +Root, +Changes, :Goal
            changing/2,                 % +Module:Name/Arity, +Stays
            removing/0,
            on_rollback/1,              % :Undo
            restructuring/1             % +Module:Name/Arity
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(changes,
              [committed_version/2, note_change/0, note_commit/3, refresh/1, set_in_transaction/1]
             ).
:- use_module(held, [rows_changing/1]).
:- use_module(hooks, []).
:- use_module(indexes, [add_once/2]).
:- use_module(internals, [in_transaction/0, wrapping/3]).
:- use_module(opening,
              [hold_open/1, let_close/1, open_predicate/3, settle_predicates/0, unborn/1]).
:- use_module(outside, [libraries_loaded/1, outside/1, return_library_clauses/0]).
:- use_module(predicates, [user_predicate/3]).

/** <module> Changes that are seen whole, or not at all

    ?- suppose(user, [remove(savings(ann, _)), add(savings(ann, 9000))], eligible(ann)).

transaction/1 and snapshot/1 hide and undo the clauses of dynamic predicates, ours too, and nothing
else. This module adds the rest: static and new predicates (opening.pl), libraries (outside.pl),
tables, wrappers and operators. A transaction belongs to its engine; a new engine is outside it.

A goal that is not in a transaction would see a commit between two of its calls. So the hook
alone/3 lets the host hold such goals off, for the commit only.
*/

:- meta_predicate atomically(+, 0), tentatively(+, 0), suppose(+, +, 0), on_rollback(0).
:- public erased/1.
:- thread_local removed/0.
:- thread_local changed/3.              % Name, Arity, Module

%!  atomically(+Root, :Goal) is semidet.
%!  tentatively(+Root, :Goal) is semidet.
%
%   As once/1. What Goal changes in the program Root is kept if it succeeds, or never. They nest.

atomically(Root, Goal) :-
    (   in_transaction
    ->  inner(transaction(( Goal, settle_predicates, note_erased )), exit)
    ;   Whole = ( Goal, settle_predicates, commit(Root, Before, Changed) ),
        outer(Root, inner(transaction(Whole), exit)),
        note_commit(Root, Before, Changed)
    ).

tentatively(Root, Goal) :-
    (   in_transaction
    ->  inner(snapshot(Goal), never)
    ;   outer(Root, inner(snapshot(Goal), never))
    ).

outer(Root, Goal) :-
    setup_call_cleanup(( hold_open(Root),
                         libraries_loaded(Count),
                         nb_setval('$zoglog libraries', Count),
                         nb_setval('$zoglog undo', undo(Root, 0, [])),
                         set_in_transaction(true)
                       ),
                       Goal,
                       ( set_in_transaction(false), let_close(Root) )).

inner(Transaction, Kept) :-
    nb_getval('$zoglog undo', undo(_, Mark, _)),
    setup_call_catcher_cleanup(true, Transaction, How,
                               ( ( How == Kept -> true ; lay_ghosts(Mark), undo(Mark) ), note_change )).

% SWI-Prolog forgets that a transaction asserted a clause once an inner one has erased it. So its
% rollback brings the clause back, unseen at first, into the thread's later transactions. Such a
% ghost is a clause that an inner transaction erased, and that is not back after the rollback.
note_erased :-
    transaction_updates(Updates),
    findall(Ref, member(erased(Ref), Updates), Refs),
    ( Refs == [] -> true ; on_rollback(erased(Refs)) ).

erased(_).

lay_ghosts(Mark) :-
    nb_getval('$zoglog undo', undo(_, Count, Undos)),
    Since is Count - Mark,
    findall(Ref,
            ( limit(Since, member(Undo, Undos)),
              Undo = _:erased(Refs),
              member(Ref, Refs),
              \+ catch(visible_clause(Ref), error(existence_error(_, _), _), fail)
            ),
            Ghosts),
    (   Ghosts == []
    ->  true
    ;   outside(forall(member(Ref, Ghosts),
                       ignore(catch(erase(Ref), error(existence_error(_, _), _), true))))
    ).

visible_clause(Ref) :-
    clause(Module:Head, _, Ref),
    clause(Module:Head, _, Found),
    Found == Ref.

commit(Root, Before, Changed) :-
    return_library_clauses,
    findall(Module:Name/Arity, retract(changed(Name, Arity, Module)), Changed),
    ( retract(removed) -> Kind = removal ; Kind = addition ),
    forall(zoglog_program_hooks:alone(Root, Changed, Kind), true),
    committed_version(Root, Before).

%!  suppose(+Root, +Changes:list, :Goal) is semidet.
%
%   As once(Goal), in the program Root as it would be after Changes. Each is add(Clause), or
%   remove(Fact) for all that match. No other thread sees them, and they cost the same however many
%   facts there are. This thread's tables are computed anew, inside and afterwards.

suppose(Root, Changes, Goal) :-
    call_cleanup(tentatively(Root, ( forall(member(Change, Changes), supposed(Change, Root)),
                                     refresh(Root),
                                     Goal
                                   )),
                 refresh(Root)).

supposed(add(Clause), Root) :-
    changing_clause(Root:Clause, Predicate, Opened),
    add_once(Predicate, assertz(Opened)).
supposed(remove(Fact), Root) :-
    changing_clause(Root:Fact, _, Opened),
    forall(retract(Opened), true).

changing_clause(Qualified, Module:Name/Arity, Module:Clause) :-
    strip_module(Qualified, Context, Clause),
    ( Clause = (Head :- _) -> true ; Head = Clause ),
    ( user_predicate(Context, Head, Module) -> true ; Module = Context ),
    functor(Head, Name, Arity),
    changing(Module:Name/Arity, dynamic).

%!  changing(+Predicate, +Stays) is det.
%
%   This transaction is about to change Predicate. Stays is as for open_predicate/3.

changing(Module:Name/Arity, Stays) :-
    rows_changing(Module:Name/Arity),
    note_change,
    (   changed(Name, Arity, Module)
    ->  true
    ;   nb_getval('$zoglog undo', undo(Root, _, _)),
        committed_version(Root, Before),
        open_predicate(Root, Module:Name/Arity, Stays),
        note_commit(Root, Before, [Module:Name/Arity]),     % a new predicate counts at once
        assertz(changed(Name, Arity, Module))
    ).

%!  removing is det.
%
%   This transaction removes a clause. Once that is committed, older transactions cannot be relied
%   on to see it: SWI-Prolog leaves it out of counts, new indexes and clause_property/2.

removing :-
    ( removed -> true ; assertz(removed) ).

%!  on_rollback(:Undo) is det.
%
%   Undo is called if what this transaction has done so far is not kept, after its clauses are gone.

on_rollback(Undo) :-
    nb_getval('$zoglog undo', Stack),
    Stack = undo(_, Count, Earlier),
    nb_setarg(3, Stack, [Undo]),
    arg(3, Stack, Cell),
    nb_linkarg(2, Cell, Earlier),
    More is Count + 1,
    nb_setarg(2, Stack, More).

undo(Mark) :-
    nb_getval('$zoglog undo', Stack),
    (   Stack = undo(_, Count, [Undo|Earlier]),
        Count > Mark
    ->  Fewer is Count - 1,
        nb_setarg(2, Stack, Fewer),
        nb_linkarg(3, Stack, Earlier),
        ignore(Undo),
        undo(Mark)
    ;   true
    ).

%!  restructuring(+Predicate) is det.
%
%   This transaction is about to change how Predicate is run, which cannot be hidden. If others
%   have it, they are held off from now on.

restructuring(Predicate) :-
    (   ( unborn(Predicate) ; \+ current_predicate(Predicate) )
    ->  true
    ;   nb_getval('$zoglog undo', undo(Root, _, _)),
        forall(zoglog_program_hooks:alone(Root, all, removal), true)
    ).

% A wrapper is a dynamic clause that its predicate points to, so no rollback may free it. It
% stays, unless its maker says on_rollback/1 what is to become of it.
:- public wrap/3.

wrap(Module:Head, Closure, Wrap) :-
    (   in_transaction
    ->  functor(Head, Name, Arity),
        restructuring(Module:Name/Arity),
        outside(Wrap)
    ;   call(Wrap)
    ),
    keep_for_ever(Closure).

% untable/1 gives up one reference too many to a closure, and collecting a closure frees memory that
% its predicate still owns.
keep_for_ever(Closure) :-
    recordz(zoglog_closures, kept(Closure, Closure)).

:- initialization(( wrapping(Wrapping, Head, Closure),
                    wrap_predicate(Wrapping, zoglog, Wrap,
                                   zoglog_program_transactions:wrap(Head, Closure, Wrap))
                  )).
