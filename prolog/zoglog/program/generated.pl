:- module(zoglog_program_generated,
          [ new_code_module/2,          % +Root, -Code
            scratch_module/2,           % +Purpose, -Code
            empty_module/1,             % +Code
            note_original/2,            % +Code:Name/Arity, +Definer:Name/Arity
            original_predicate/2,       % +Module:Name/Arity, -Definer:Name/Arity
            renamed/3                   % +Goal, +Name, -Renamed
          ]).
:- use_module(internals, [in_transaction/0]).
:- use_module(modules, [users_module/1]).

/** <module> Code that zoglog generates

It lives in modules that are named, emptied and freed here. One belongs either to a program, or to
a thread. A generated predicate that stands in for one of the user's says so, and errors and
consultations then speak of the original.
*/

:- dynamic
    code/2,                             % Root, Code
    original/4.                         % Name, Arity, Code, Definer:Name/Arity

%!  new_code_module(+Root, -Code) is det.
%
%   Code is a new module, which is emptied when the program Root is freed.

new_code_module(Root, Code) :-
    flag(zoglog_code, Number, Number + 1),
    named([code, Number], Code),
    assertz(code(Root, Code)).

%!  scratch_module(+Purpose:atom, -Code) is det.
%
%   Code is empty, and is this thread's own module for Purpose.

scratch_module(Purpose, Code) :-
    thread_self(Thread),
    thread_property(Thread, id(Id)),
    ( in_transaction -> named([Purpose, Id, inside], Code) ; named([Purpose, Id], Code) ),
    empty_module(Code).

named(Parts, Code) :-
    atomic_list_concat([zoglog|Parts], ' ', Code),
    set_module(Code:base(system)).

%!  empty_module(+Code) is det.
%
%   Free what is in Code, which no thread may be running.

empty_module(Code) :-
    retractall(original(_, _, Code, _)),
    forall(( current_predicate(Code:Name/Arity),
             functor(Head, Name, Arity),
             predicate_property(Code:Head, implementation_module(Code))
           ),
           (   in_transaction,          % which would go on seeing abolished clauses
               predicate_property(Code:Head, dynamic)
           ->  retractall(Code:Head)
           ;   abolish(Code:Name/Arity)
           )).

%!  note_original(+Generated, +Original) is det.
%!  original_predicate(+Running, -Original) is semidet.
%
%   The predicate Generated stands in for the user's Original. Running is Original itself, or stands
%   in for it. Each is a Module:Name/Arity.

note_original(Code:Name/Arity, Original) :-
    assertz(original(Name, Arity, Code, Original)).

original_predicate(Module:Name/Arity, Original) :-
    (   original(Name, Arity, Module, Found)
    ->  Original = Found
    ;   users_module(Module),
        Original = Module:Name/Arity
    ).

%!  renamed(+Goal, +Name:atom, -Renamed) is det.
%
%   Renamed has the arguments of Goal.

renamed(Goal, Name, Renamed) :-
    Goal =.. [_|Arguments],
    Renamed =.. [Name|Arguments].

:- multifile zoglog_program_hooks:forgetting/1.

zoglog_program_hooks:forgetting(Root) :-
    forall(retract(code(Root, Code)), empty_module(Code)).
