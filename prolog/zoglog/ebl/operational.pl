:- module(zoglog_ebl_operational,
          [ operationality/2,           % +Definer:Goal, -Operationality
            peculiar/1,                 % +Definer:Goal
            learnable_modes/2           % +Definer:Goal, -Modes
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/changes', [cached/4]).
:- use_module('../program/predicates', [declared/2, predicate_kind/2]).

/** <module> Where unfolding stops
*/

%!  operationality(+Predicate, -Operationality) is det.
%
%   Operationality says how learning treats Predicate, a Definer:Goal:
%
%     - `facts`: it has only facts, which a learned rule looks up, so they may change. They are
%       ground, as far as the first thousand show.
%     - `opaque`: a learned rule calls it.
%     - `tabled`: it has tabled rules.
%     - `unfolded`: a learned rule does the work of its clauses.

operationality(Module:Goal, Operationality) :-
    functor(Goal, Name, Arity, _),
    cached(Module, operationality(Module:Name/Arity), Operationality,
           judged(Module, Name/Arity, Operationality)).

judged(Module, Name/Arity, Operationality) :-
    functor(Head, Name, Arity),
    predicate_kind(Module:Head, Kind),
    (   ( Kind == primitive ; peculiar(Module:Head) )
    ->  Operationality = opaque
    ;   declared(Module, operational(Name/Arity))
    ->  (   Kind == facts,
            ground_facts(Module:Head)
        ->  Operationality = facts
        ;   Operationality = opaque
        )
    ;   predicate_property(Module:Head, tabled)
    ->  ( Kind == facts -> Operationality = opaque ; Operationality = (tabled) )
    ;   Kind == facts,
        \+ declared(Module, unfoldable(Name/Arity)),
        ground_facts(Module:Head)
    ->  Operationality = facts
    ;   Operationality = unfolded
    ).

%!  peculiar(+Predicate) is semidet.
%
%   A call to Predicate, a Definer:Goal, may do more than try the clauses that clause/2 shows.

peculiar(Predicate) :-
    (   member(Property, [thread_local, transparent, det, ssu, foreign]),
        predicate_property(Predicate, Property)
    ;   predicate_property(Predicate, wrapped(Wrappers)),
        member(Wrapper, Wrappers),
        \+ memberchk(Wrapper, [zoglog, table])
    ),
    !.

ground_facts(Module:Head) :-
    Seen = seen(0),
    \+ ( clause(Module:Head, true),
         arg(1, Seen, Before),
         Count is Before + 1,
         nb_setarg(1, Seen, Count),
         ( Count > 1000 -> !, fail ; \+ ground(Head) )
       ).

%!  learnable_modes(+Predicate, -Modes) is semidet.
%
%   Predicate, a Definer:Goal, is declared `:- learnable(Modes)`.

learnable_modes(Module:Goal, Modes) :-
    functor(Goal, Name, Arity, _),
    functor(Modes, Name, Arity),
    declared(Module, learnable(Modes)),
    !.
