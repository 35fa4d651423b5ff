:- module(zoglog_forward_builtins,
          [ allowed/3,                  % +Store, +Module:Goal, +Clause
            reads_program/1,            % +Module:Goal
            lacking_input/3,            % @Goal, @Unbound, -Variable
            likely_inputs/2             % @Goal, -Arguments
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/predicates', [user_predicate/3]).
:- use_module(messages, [refuse/3]).
:- use_module(variables, [split_variables/4]).
:- autoload('../program/undefined', [undefined_error/1]).

/** <module> Which built-ins a rule may call forward, and what they must be given
*/

%!  allowed(+Store, +Goal, +Clause) is det.
%
%   Refuse Clause unless Goal, a Module:Goal that it calls, is the user's or has no side effect.

allowed(Store, Module:Goal, Clause) :-
    (   var(Goal)
    ->  refuse(Store, Clause, late_goal)
    ;   user_predicate(Module, Goal, _)
    ->  true
    ;   functor(Goal, Name, Arity),
        (   \+ predicate_property(Module:Goal, visible)
        ->  refuse(Store, Clause, undefined(Module:Name/Arity))
        ;   Goal == undefined
        ->  undefined_error(cycle(Goal))
        ;   effect_free(Module:Goal)
        ->  true
        ;   refuse(Store, Clause, effect(Name/Arity))
        )
    ).

%!  reads_program(+Goal) is semidet.
%
%   Goal, a Module:Goal, looks at something that no closure watches.

reads_program(_:Goal) :-
    callable(Goal),
    functor(Goal, Name, _),
    memberchk(Name, [clause, current_predicate, predicate_property, nb_getval, b_getval]).

%!  lacking_input(@Goal, @Unbound, -Variable) is semidet.
%
%   The built-in Goal cannot run, or does not end, without a value for Variable or another of the
%   variables of Unbound.

lacking_input(Goal, Unbound, Variable) :-
    functor(Goal, Name, Arity),
    inputs(Name, Arity, Modes),
    maplist(lacking(Goal, Unbound), Modes, [Variable|_]).

lacking(Goal, Unbound, Positions, Variable) :-
    member(Position, Positions),
    arg(Position, Goal, Argument),
    split_variables(Argument, Unbound, [Variable|_], _),
    !.

% One of these sets of arguments must have values.
inputs(append, 3, [[1, 2], [3]]).
inputs(atom_chars, 2, [[1], [2]]).
inputs(atom_codes, 2, [[1], [2]]).
inputs(atom_concat, 3, [[1, 2], [3]]).
inputs(atom_length, 2, [[1]]).
inputs(atom_number, 2, [[1], [2]]).
inputs(atom_string, 2, [[1], [2]]).
inputs(atomic_list_concat, 2, [[1]]).
inputs(atomic_list_concat, 3, [[1, 2], [3, 2]]).
inputs(between, 3, [[1, 2]]).
inputs(downcase_atom, 2, [[1]]).
inputs(format, 3, [[2, 3]]).
inputs(length, 2, [[1]]).
inputs(member, 2, [[2]]).
inputs(memberchk, 2, [[2]]).
inputs(nth0, 3, [[2]]).
inputs(nth1, 3, [[2]]).
inputs(plus, 3, [[1, 2], [1, 3], [2, 3]]).
inputs(select, 3, [[2]]).
inputs(split_string, 4, [[1, 2, 3]]).
inputs(string_concat, 3, [[1, 2], [3]]).
inputs(string_length, 2, [[1]]).
inputs(sub_atom, 5, [[1]]).
inputs(sub_string, 5, [[1]]).
inputs(succ, 2, [[1], [2]]).
inputs(upcase_atom, 2, [[1]]).

%!  likely_inputs(@Goal, -Arguments:list) is det.
%
%   Of a built-in or a Python predicate that lacking_input/3 does not know, all arguments but the
%   last may be inputs, or the only one.

likely_inputs(Goal, Arguments) :-
    functor(Goal, Name, Arity, _),
    (   ( Arity == 0 ; inputs(Name, Arity, _) )
    ->  Arguments = []
    ;   Goal =.. [_|All],
        ( Arity == 1 -> Arguments = All ; once(append(Arguments, [_], All)) )
    ).
