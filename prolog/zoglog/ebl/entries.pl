:- module(zoglog_ebl_entries,
          [ wrap_learnable/1,           % +Definer:Head
            original/3,                 % +Definer:Head, +Once, -Goal
            set_entry/2,                % +Definer:Head, +Body
            route_holds/2,              % +Root, +Definer:Head
            drop_routes/2,              % +Root, ?Head
            drop_entries/1              % +Module
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).

/** <module> How calls reach learned code

A predicate has one entry, a dynamic clause that says how to answer it now. It is replaced in one
step, so other threads never see half of a change. A learnable predicate gets there through a
wrapper, and any other through the server's hook for `holds`.
*/

:- dynamic
    wrapped/3,                          % Head, Module, the Goal that runs its clauses
    route/3.                            % Head, Root, Entry

entry(Module:Head, zoglog_entry:Entry) :-
    Head =.. [Name|Arguments],
    atomic_list_concat([Module, Name], :, Qualified),
    Entry =.. [Qualified|Arguments].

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

%!  drop_entries(+Module) is det.
%
%   Free the entries of Module, which is itself being freed.

drop_entries(Module) :-
    retractall(wrapped(_, Module, _)),
    atom_concat(Module, :, Prefix),
    forall(( current_predicate(Name, zoglog_entry:Entry), sub_atom(Name, 0, _, _, Prefix) ),
           retractall(zoglog_entry:Entry)).

:- multifile zoglog_host_server:shortcut/3.

zoglog_host_server:shortcut(Root, Goal, Entry) :-
    nonvar(Goal),
    route(Goal, Root, Entry),
    !.
