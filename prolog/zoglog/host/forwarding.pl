:- module(zoglog_host_forwarding, []).
:- use_module('../program/internals', [source_module/2]).
:- use_module('../program/modules', [meant_module/3, module_alias/3]).

/** <module> Goals that name a module at run time

bases.pl gives a base's own modules to the goals that are written in its rules. A `words:split(X)`
that was data until it ran is looked for in the process's module `words`. So that gets a predicate
which passes each call on to the running base.
*/

:- multifile user:exception/3.

user:exception(undefined_predicate, Indicator, retry) :-
    ( Indicator = Named:Name/Arity -> true ; Indicator = Name/Arity, Named = user ),
    \+ \+ module_alias(_, Named, _),
    functor(Head, Name, Arity),
    meant(Named:Head, _),
    \+ ( Named == user, predicate_property(system:Head, visible) ),
    assertz(Named:(Head :- !, zoglog_host_forwarding:forward(Named:Head))),
    compile_predicates([Named:Name/Arity]).

meant(Goal, Module) :-
    source_module(Running, Running),
    meant_module(Running, Goal, Module).

:- public forward/1.

forward(Named:Goal) :-
    (   meant(Named:Goal, Module)
    ->  call(Module:Goal)
    ;   functor(Goal, Name, Arity),
        throw(error(existence_error(procedure, Named:Name/Arity), _))
    ).
