:- module(zoglog_host_tabling,
          [ add_tabling/2,              % +Unit, +Module:Specification
            drop_tabling/1,             % +Unit
            untable_dropped/0,
            unit_tabling/2,             % ?Unit, -Module:Specification
            specified/3,                % +Module:Specification, -Module:Name/Arity, -Part
            report_tables/1,            % +Root
            make_room/0
          ]).
:- use_module('../program/modules', [program_module/2]).
:- use_module('../program/transactions', [changing/2, on_rollback/1, restructuring/1]).
:- use_module(wire, [host_call/4]).

/** <module> Which predicates are tabled, and how much room their tables take

Loading a file again leaves a predicate alone if it is tabled as before, so its readers go on.

Tables are private to an engine, also if declared `shared`: a shared one would carry answers between
those who see different generations. Python adds up what the engines report, and ends the largest.
*/

:- dynamic
    tabling/3,                          % Unit, Module:Name/Arity, Specification
    tabled_as/2.                        % Module:Name/Arity, Specification that is in force
:- thread_local dropped/1.              % Module:Name/Arity

%!  add_tabling(+Unit, +Specification) is det.
%!  unit_tabling(?Unit, -Specification) is nondet.
%
%   Carry out `:- table Specification`, a Module:Specification, until Unit is replaced.

add_tabling(Unit, Module:Specification) :-
    (   specified(Module:Specification, _, _)
    ->  forall(specified(Module:Specification, Predicate, Part),
               ( assertz(tabling(Unit, Predicate, Part)), retable(Predicate, Part) ))
    ;   table(Module:Specification)     % raises the error
    ).

unit_tabling(Unit, Module:Specification) :-
    tabling(Unit, Module:_, Specification).

%!  drop_tabling(+Unit) is det.
%!  untable_dropped is det.
%
%   Unit is being replaced; and what it tabled is so no longer, unless that was declared again.

drop_tabling(Unit) :-
    forall(retract(tabling(Unit, Predicate, _)), assertz(dropped(Predicate))).

untable_dropped :-
    forall(( retract(dropped(Predicate)), \+ tabling(_, Predicate, _) ), retable(Predicate, none)).

retable(Predicate, New) :-
    ( tabled_as(Predicate, Old) -> true ; Old = none ),
    (   Old =@= New
    ->  true
    ;   changing(Predicate, static),
        restructuring(Predicate),
        on_rollback(table_as(Predicate, Old)),
        retractall(tabled_as(Predicate, _)),
        assertz(tabled_as(Predicate, New)),
        table_as(Predicate, New)
    ).

table_as(Module:Indicator, Specification) :-
    untable(Module:Indicator),
    (   Specification == none
    ->  true
    ;   table(Module:Specification)
    ).

%!  specified(+Specification, -Predicate, -Part) is nondet.
%
%   A declaration such as `:- table` or `:- dynamic` of Specification, a Module:Specification,
%   names Predicate. Part specifies that one alone.

specified(Module:Specification, Predicate, Part) :-
    nonvar(Specification),
    (   ( Specification = (A, B) ; Specification = [A|B] )
    ->  ( specified(Module:A, Predicate, Part) ; specified(Module:B, Predicate, Part) )
    ;   Specification = (Inner as Options)
    ->  specified(Module:Inner, Predicate, Plain),
        private(Options, Private),
        Part = (Plain as Private)
    ;   Specification = _:_
    ->  specified(Specification, Predicate, Part)
    ;   (   Specification = Name//Count
        ->  integer(Count),
            Arity is Count + 2
        ;   Specification = Name/Arity
        ->  integer(Arity)
        ;   callable(Specification),
            functor(Specification, Name, Arity)
        ),
        atom(Name),
        Predicate = Module:Name/Arity,
        Part = Specification
    ).

private(Options, Private) :-
    (   Options == shared
    ->  Private = private
    ;   subsumes_term((_, _), Options)
    ->  Options = (A, B),
        private(A, PrivateA),
        private(B, PrivateB),
        Private = (PrivateA, PrivateB)
    ;   Private = Options
    ).

%!  report_tables(+Root) is det.
%
%   Tell Python the size of this engine's tables and their limit, if the size has changed much.

report_tables(Root) :-
    statistics(table_space_used, Used),
    nb_getval('$zoglog tables', Reported),
    (   abs(Used - Reported) < 250_000
    ->  true
    ;   nb_setval('$zoglog tables', Used),
        current_prolog_flag(table_space, Limit),
        host_call(Root, tables, [Used, Limit], _)
    ).

%!  make_room is det.
%
%   Between two goals of one request, drop this engine's tables if they fill half their limit.

make_room :-
    statistics(table_space_used, Used),
    (   Used > 250_000,
        current_prolog_flag(table_space, Limit),
        Used * 2 > Limit
    ->  abolish_private_tables,
        garbage_collect_atoms           % their room is free only once their tries are collected
    ;   true
    ).

:- multifile zoglog_program_hooks:forgetting/1.

zoglog_program_hooks:forgetting(Root) :-
    forall(program_module(Root, Module),
           ( retractall(tabling(_, Module:_, _)),
             forall(retract(tabled_as(Module:Indicator, _)), untable(Module:Indicator))
           )).
