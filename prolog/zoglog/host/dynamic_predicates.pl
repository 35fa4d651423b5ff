:- module(zoglog_host_dynamic_predicates,
          [ open_predicate/2,           % +Module:Name/Arity, +Stays
            disown/1,                   % +Module:Name/Arity
            dynamic_for_good/1,         % +Module:Name/Arity
            close_predicates/0
          ]).

/** <module> Opening predicates for change

Static code runs faster than dynamic code, so a predicate is dynamic only while it is being
changed, unless the user declared it so or it holds only facts that were told or came from a table.
*/

:- thread_local opened/4.               % Name, Arity, Module, what it stays

%!  open_predicate(+Predicate, +Stays) is det.
%
%   Predicate, a Module:Name/Arity, may be changed until close_predicates/0. If it is new, it then
%   Stays `dynamic` while it has only facts, or else becomes static.

open_predicate(Module:Name/Arity, Stays) :-
    (   opened(Name, Arity, Module, _)
    ->  true
    ;   disown(Module:Name/Arity),
        functor(Head, Name, Arity),
        (   \+ defines(Module:Head)
        ->  assertz(opened(Name, Arity, Module, Stays))
        ;   predicate_property(Module:Head, dynamic)
        ->  assertz(opened(Name, Arity, Module, declared))
        ;   assertz(opened(Name, Arity, Module, static))
        ),
        dynamic(Module:Name/Arity)
    ).

defines(Module:Head) :-
    functor(Head, Name, Arity),
    current_predicate(Module:Name/Arity),
    predicate_property(Module:Head, implementation_module(Module)).

%!  disown(+Predicate) is det.
%
%   The user's definition wins over one from a library, but not over the core of the language.

disown(Module:Name/Arity) :-
    functor(Head, Name, Arity),
    (   predicate_property(system:Head, iso)
    ->  throw(error(zoglog(input, built_in(Name/Arity)), _))
    ;   current_predicate(Module:Name/Arity),
        predicate_property(Module:Head, imported_from(_))
    ->  redefine_system_predicate(Module:Head)
    ;   true
    ).

%!  dynamic_for_good(+Predicate) is det.
%
%   The open Predicate stays defined, though it has no clauses.

dynamic_for_good(Module:Name/Arity) :-
    retractall(opened(Name, Arity, Module, _)),
    assertz(opened(Name, Arity, Module, declared)).

%!  close_predicates is det.
%
%   End the changes of this thread.

close_predicates :-
    forall(retract(opened(Name, Arity, Module, Stays)), close_predicate(Stays, Module:Name/Arity)).

close_predicate(Stays, Module:Name/Arity) :-
    functor(Head, Name, Arity),
    (   Stays == declared
    ->  true
    ;   \+ clause(Module:Head, _)
    ->  (   ( predicate_property(Module:Head, tabled) ; predicate_property(Module:Head, multifile) )
        ->  true
        ;   abolish(Module:Name/Arity)
        )
    ;   Stays == (dynamic),
        predicate_property(Module:Head, number_of_rules(0))
    ->  true
    ;   compile_predicates([Module:Name/Arity])
    ).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, built_in(Indicator))) -->
    [ '~q is built into Prolog, and cannot be redefined. '-[Indicator] ],
    (   { Indicator == (',')/2 }
    ->  [ 'Is there a full stop where a comma should be?' ]
    ;   [ 'Choose another name.' ]
    ).
