:- module(zoglog_host_displaced,
          [ displace/2,                 % +Root, +Module:Head
            reinstate/1,                % +Module:Head
            table_left_out/2,           % +Unit, +Module:Name
            leave_out_facts/1,          % +Unit
            left_out_names/1            % -Names
          ]).
:- use_module('../program/hooks', []).
:- use_module('../program/sources', [clause_unit/3]).
:- use_module(store, [base_unit/3, erase_clause/1, gave/5]).

/** <module> A file's facts that add_facts has replaced

Loading that file again must not put them back beside their replacement.
*/

:- dynamic displaced/4.                 % Unit, Module, Head, Root
:- thread_local left_out/1.             % Name

%!  displace(+Root, +Head) is det.
%!  reinstate(+Head) is det.
%
%   The files that now give Head, a Module:Goal, some facts may no longer do so; or they may again.

displace(Root, Module:Head) :-
    functor(Head, Name, Arity),
    forall(( gave(Name, Arity, Module, Unit, Kind),
             base_unit(Root, File, Unit),
             atom(File),
             \+ displaced(Unit, Module, Head, Root),
             \+ \+ ( Kind == rows ; unit_fact(Unit, Module:Head, _) )
           ),
           assertz(displaced(Unit, Module, Head, Root))).

reinstate(Module:Head) :-
    retractall(displaced(_, Module, Head, _)).

unit_fact(Unit, Head, Ref) :-
    clause(Head, true, Ref),
    clause_unit(Ref, Unit, _).

%!  table_left_out(+Unit, +Predicate) is semidet.
%!  leave_out_facts(+Unit) is det.
%
%   Unit is being loaded, and may not give Predicate, a Module:Name, a table. Once it is loaded,
%   it loses the other facts that it may not give.

table_left_out(Unit, Module:Name) :-
    displaced(Unit, Module, Head, _),
    functor(Head, Name, _),
    !,
    assertz(left_out(Name)).

leave_out_facts(Unit) :-
    forall(( displaced(Unit, Module, Head, _),
             functor(Head, Name, Arity),
             gave(Name, Arity, Module, Unit, clauses),
             unit_fact(Unit, Module:Head, Ref)
           ),
           ( erase_clause(Ref), assertz(left_out(Name)) )).

%!  left_out_names(-Names:ordset) is det.
%
%   Names are those of the predicates that had facts left out since this was last asked.

left_out_names(Names) :-
    findall(Name, retract(left_out(Name)), Found),
    sort(Found, Names).

:- multifile zoglog_program_hooks:forgetting/1.

zoglog_program_hooks:forgetting(Root) :-
    retractall(displaced(_, _, _, Root)).
