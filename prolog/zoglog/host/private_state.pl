:- module(zoglog_host_private_state,
          [ flag/3, get_flag/2, set_flag/2, current_flag/1,
            gensym/2, reset_gensym/0, reset_gensym/1,
            recorda/2, recorda/3, recordz/2, recordz/3, recorded/2, recorded/3, current_key/1,
            state_goal/2                % +Root, -Goal
          ]).
:- use_module(library(error), [instantiation_error/1, must_be/2, type_error/2]).
:- use_module('../program/hooks', []).
:- use_module('../program/modules', [program_root/2]).

/** <module> Flags, records and counters that belong to one knowledge base

SWI-Prolog keeps these for the whole process. Every base inherits the predicates here in place of
the built-ins, which they call with the base's name in front of the key.
*/

:- module_transparent
    flag/3, get_flag/2, set_flag/2, current_flag/1, gensym/2, reset_gensym/0, reset_gensym/1,
    recorda/2, recorda/3, recordz/2, recordz/3, recorded/2, recorded/3, current_key/1.

%!  flag(+Key, -Old, +New) is det.
%!  get_flag(+Key, -Value) is det.
%!  set_flag(+Key, +Value) is det.
%!  current_flag(?Key) is nondet.
%
%   As the built-ins.

flag(Key, Old, New) :-
    context_module(Module),
    own_key(Module, flag, Key, Own),
    system:flag(Own, Old, New).

get_flag(Key, Value) :-
    context_module(Module),
    own_key(Module, flag, Key, Own),
    system:get_flag(Own, Value).

set_flag(Key, Value) :-
    context_module(Module),
    own_key(Module, flag, Key, Own),
    system:set_flag(Own, Value).

current_flag(Key) :-
    context_module(Module),
    system:current_flag(Own),
    given_key(Module, flag, Own, Key).

%!  gensym(+Base, -Atom) is det.
%!  reset_gensym is det.
%!  reset_gensym(+Base) is det.
%
%   As in library(gensym).

gensym(Base, Atom) :-
    must_be(atomic, Base),
    context_module(Module),
    own_key(Module, gensym, Base, Own),
    system:flag(Own, Old, Old + 1),
    Number is Old + 1,
    atom_concat(Base, Number, Atom).

reset_gensym :-
    context_module(Module),
    forall(( system:current_flag(Own), given_key(Module, gensym, Own, _) ),
           system:set_flag(Own, 0)).

reset_gensym(Base) :-
    context_module(Module),
    own_key(Module, gensym, Base, Own),
    system:set_flag(Own, 0).

%!  recorda(+Key, +Term) is det.
%!  recorda(+Key, +Term, -Ref) is det.
%!  recordz(+Key, +Term) is det.
%!  recordz(+Key, +Term, -Ref) is det.
%!  recorded(?Key, ?Term) is nondet.
%!  recorded(?Key, ?Term, ?Ref) is nondet.
%!  current_key(?Key) is nondet.
%
%   As the built-ins.

recorda(Key, Term) :-
    recorda(Key, Term, _).

recorda(Key, Term, Ref) :-
    context_module(Module),
    own_key(Module, record, Key, Own),
    system:recorda(Own, Term, Ref).

recordz(Key, Term) :-
    recordz(Key, Term, _).

recordz(Key, Term, Ref) :-
    context_module(Module),
    own_key(Module, record, Key, Own),
    system:recordz(Own, Term, Ref).

recorded(Key, Term) :-
    recorded(Key, Term, _).

recorded(Key, Term, Ref) :-
    context_module(Module),
    (   var(Key)
    ->  system:recorded(Own, Term, Ref),
        given_key(Module, record, Own, Key)
    ;   own_key(Module, record, Key, Own),
        system:recorded(Own, Term, Ref)
    ).

current_key(Key) :-
    context_module(Module),
    system:current_key(Own),
    given_key(Module, record, Own, Key).

% Of a compound key, only the name and arity count.
own_key(Module, Kind, Key, Own) :-
    program_root(Module, Root),
    (   atom(Key)
    ->  atomic_list_concat([Root, Kind, a, Key], ' ', Own)
    ;   var(Key)
    ->  instantiation_error(Key)
    ;   ( compound(Key) ; integer(Key) ; Key == [] ; Kind == gensym )
    ->  (   compound(Key)
        ->  compound_name_arity(Key, Name, Arity),
            compound_name_arity(General, Name, Arity)
        ;   General = Key
        ),
        format(atom(Own), '~w ~w t ~k', [Root, Kind, General])
    ;   type_error(key, Key)
    ).

given_key(Module, Kind, Own, Key) :-
    atom(Own),
    program_root(Module, Root),
    atomic_list_concat([Root, Kind, ''], ' ', Prefix),
    atom_concat(Prefix, Rest, Own),
    (   atom_concat('a ', Atom, Rest)
    ->  Key = Atom
    ;   atom_concat('t ', Text, Rest),
        term_to_atom(Term, Text),
        Key = Term
    ).

%!  state_goal(+Root, -Goal) is nondet.
%
%   Calling each Goal in another base gives it Root's flags, records and counters.

:- public set_gensym/2.

state_goal(Root, set_flag(Key, Value)) :-
    flag_value(Root, flag, Key, Value).
state_goal(Root, zoglog_host_private_state:set_gensym(Key, Value)) :-
    flag_value(Root, gensym, Key, Value).
state_goal(Root, recordz(Key, Term)) :-
    system:current_key(Own),
    given_key(Root, record, Own, Key),
    system:recorded(Own, Term).

flag_value(Root, Kind, Key, Value) :-
    system:current_flag(Own),
    given_key(Root, Kind, Own, Key),
    system:get_flag(Own, Value).

:- module_transparent set_gensym/2.

set_gensym(Base, Count) :-
    context_module(Module),
    own_key(Module, gensym, Base, Own),
    system:set_flag(Own, Count).

:- multifile zoglog_program_hooks:forgetting/1, sandbox:safe_meta/2.

zoglog_program_hooks:forgetting(Root) :-
    forall(( system:current_key(Own),
             given_key(Root, record, Own, _),
             system:recorded(Own, _, Ref)
           ),
           erase(Ref)).

% sandbox_rules.pl then refuses all but gensym/2, by their own names.
sandbox:safe_meta(zoglog_host_private_state:Goal, []) :-
    predicate_property(zoglog_host_private_state:Goal, transparent).
