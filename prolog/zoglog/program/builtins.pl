:- module(zoglog_program_builtins,
          [ builtin_class/2,            % @Goal, ?Class
            comparison/4,               % @Goal, -Left, -Operator, -Right
            evaluates/2,                % @Goal, -Expressions
            type_classes/2,             % ?Type, ?Classes
            may_not_end/1,              % +Module:Goal
            pure_builtin/1              % +Module:Goal
          ]).
:- use_module(goals, [repeatable/1]).
:- use_module(hooks, []).
:- use_module(predicates, [user_predicate/3]).
:- autoload(purity, [pure_call/1]).

/** <module> What is known of SWI-Prolog's built-ins
*/

%!  builtin_class(@Goal, ?Class) is semidet.
%
%   Goal has at most one solution, and is an `evaluation` (is/2), a `comparison` of numbers, a
%   `unification`, a test of `identity` or of the standard `order`, or a `type` test.

builtin_class(Goal, Class) :-
    compound(Goal),
    compound_name_arity(Goal, Name, Arity),
    (   Arity == 2
    ->  operator(Name, Class)
    ;   Arity == 1,
        ( type_classes(Name, _) -> true ; Name == is_list ),
        Class = type
    ).

operator(is, evaluation).
operator(<, comparison).
operator(>, comparison).
operator(=<, comparison).
operator(>=, comparison).
operator(=:=, comparison).
operator(=\=, comparison).
operator(=, unification).
operator(\=, unification).
operator(==, identity).
operator(\==, identity).
operator(@<, order).
operator(@>, order).
operator(@=<, order).
operator(@>=, order).

%!  comparison(@Goal, -Left, -Operator, -Right) is semidet.
%
%   Goal compares the values of two arithmetic expressions.

comparison(Goal, Left, Operator, Right) :-
    builtin_class(Goal, comparison),
    compound_name_arguments(Goal, Operator, [Left, Right]).

%!  evaluates(@Goal, -Expressions:list) is semidet.
%
%   Goal is arithmetic, and evaluates Expressions.

evaluates(Goal, Expressions) :-
    (   builtin_class(Goal, evaluation)
    ->  Goal = (_ is Expression),
        Expressions = [Expression]
    ;   comparison(Goal, Left, _, Right),
        Expressions = [Left, Right]
    ).

%!  type_classes(?Type, ?Classes:ordset) is nondet.
%
%   The type test Type holds for the ground terms of Classes.

type_classes(ground, [atom, compound, float, fraction, integer, other, string]).
type_classes(nonvar, [atom, compound, float, fraction, integer, other, string]).
type_classes(atomic, [atom, float, fraction, integer, other, string]).
type_classes(number, [float, fraction, integer]).
type_classes(rational, [fraction, integer]).
type_classes(atom, [atom]).
type_classes(compound, [compound]).
type_classes(float, [float]).
type_classes(integer, [integer]).
type_classes(string, [string]).
type_classes(var, []).

%!  may_not_end(+Goal) is nondet.
%
%   Goal, a Module:Goal that is not the user's, may have solutions without end.

may_not_end(_:repeat).
may_not_end(_:length(_, _)).
may_not_end(_:between(_, High, _)) :-
    atom(High).
may_not_end(Module:Goal) :-
    \+ predicate_property(system:Goal, built_in),
    \+ ( Goal = member(_, List), is_list(List), \+ user_predicate(Module, Goal, _) ).

%!  pure_builtin(+Goal) is semidet.
%
%   Goal, a Module:Goal that is not the user's, has no side effect of its own.

pure_builtin(Module:Goal) :-
    (   plainly_pure(Goal)
    ->  true
    ;   zoglog_program_hooks:pure(Module:Goal)
    ->  true
    ;   pure_call(Module:Goal)
    ).

% Most rules use nothing else, and so need not load purity.pl.
plainly_pure(Goal) :-
    (   evaluates(Goal, Expressions)
    ->  repeatable(Expressions)
    ;   builtin_class(Goal, _)
    ->  true
    ;   Goal == fail
    ).
