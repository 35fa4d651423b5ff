:- module(zoglog_ebl_entries,
          [ wrap_learnable/1,           % +Definer:Head
            original/3,                 % +Definer:Head, +Once, -Goal
            set_entry/2,                % +Definer:Head, +Body
            route_holds/2,              % +Root, +Definer:Head
            drop_routes/2,              % +Root, ?Head
            shortcut/3                  % +Root, +Goal, -Call
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module('../program/generated', [new_code_module/2, renamed/3]).
:- use_module('../program/internals', [in_transaction/0]).
:- use_module('../program/modules', [program_root/2]).
:- use_module('../program/transactions', [on_rollback/1]).

/** <module> How calls reach learned code

A predicate has one entry, a dynamic clause that says how to answer it now. It is replaced in one
step, so other threads never see half of a change. A learnable predicate gets there through a
wrapper, and any other through shortcut/3, which the server tries for `holds`.
*/

:- dynamic
    wrapped/3,                          % Head, Module, the Goal that runs its clauses
    route/3,                            % Head, Root, Entry
    entry_module/4.                       % Name, Module, Root, Code

entry(Module:Head, Code:Entry) :-
    functor(Head, Name, _),
    with_mutex(zoglog_entries,
               (   entry_module(Name, Module, _, Code)
               ->  true
               ;   program_root(Module, Root),
                   new_code_module(Root, Code),
                   assertz(entry_module(Name, Module, Root, Code))
               )),
    renamed(Head, entry, Entry).

%!  wrap_learnable(+Predicate) is det.
%
%   Calls to Predicate, a Definer:Head with distinct variables, go to its entry. If they did not
%   before, that is once/1 of its clauses.

wrap_learnable(Module:Head) :-
    (   wrapped(Head, Module, _),
        predicate_property(Module:Head, wrapped(Wrappers)),
        memberchk(zoglog, Wrappers)
    ->  true
    ;   entry(Module:Head, Entry),
        set_entry(Module:Head, fail),
        (   in_transaction
        ->  on_rollback(wrap_predicate(Module:Head, zoglog, Plain, Plain))
        ;   true
        ),
        wrap_predicate(Module:Head, zoglog, Clauses, Entry),
        retractall(wrapped(Head, Module, _)),
        assertz(wrapped(Head, Module, Clauses)),
        set_entry(Module:Head, (Clauses -> true))
    ).

%!  original(+Predicate, +Once:boolean, -Goal) is det.
%
%   Goal runs the clauses of Predicate, a Definer:Head, without passing through its entry.

original(Module:Head, Once, Goal) :-
    (   wrapped(Head, Module, Found),
        predicate_property(Module:Head, wrapped(Wrappers)),
        memberchk(zoglog, Wrappers)
    ->  Clauses = Found
    ;   Clauses = Module:Head
    ),
    ( Once == true -> Goal = (Clauses -> true) ; Goal = Clauses ).

%!  set_entry(+Predicate, +Body) is det.
%
%   From now on Body answers Predicate, a Definer:Head.

set_entry(Predicate, Body) :-
    entry(Predicate, Entry),
    findall(Ref, clause(Entry, _, Ref), Old),
    asserta((Entry :- !, Body)),
    forall(member(Ref, Old), ignore(catch(erase(Ref), error(existence_error(_, _), _), true))).

%!  route_holds(+Root, +Predicate) is det.
%!  drop_routes(+Root, ?Head) is det.
%
%   Start or stop sending `holds` on a ground call of Predicate, a Definer:Head, to its entry.

route_holds(Root, Module:Head) :-
    entry(Module:Head, Entry),
    drop_routes(Root, Head),
    assertz(route(Head, Root, Entry)).

drop_routes(Root, Head) :-
    retractall(route(Head, Root, _)).

%!  shortcut(+Root, +Goal, -Call) is semidet.
%
%   Call tells sooner than Goal does whether Goal holds.

shortcut(Root, Goal, Entry) :-
    nonvar(Goal),
    route(Goal, Root, Entry),
    !.

:- multifile zoglog_program_hooks:forgetting/1.

zoglog_program_hooks:forgetting(Root) :-
    drop_routes(Root, _),
    forall(retract(entry_module(_, Module, Root, _)), retractall(wrapped(_, Module, _))).
