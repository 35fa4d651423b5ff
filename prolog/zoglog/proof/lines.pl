:- module(zoglog_proof_lines,
          [ shown_as_it_ran/1,          % @Goal
            as_it_is_now/2,             % @Goal, -Kept
            guard_shown/3               % ?Head, ?Guard, @Goal
          ]).
:- use_module(library(apply), [foldl/5]).
:- use_module(library(lists), [append/3]).
:- use_module('../program/builtins', [builtin_class/2]).
:- use_module(wording, [abridged/2]).

/** <module> Which values a line of a proof shows

A goal shows its final values, also those that were bound after it ran, unless that could make the
line false.
*/

%!  shown_as_it_ran(@Goal) is semidet.
%
%   Goal may hold, and be false once more of its variables are bound.

shown_as_it_ran(Goal) :-
    (   builtin_class(Goal, Class)
    ->  ( Class == type -> Goal = var(_) ; memberchk(Class, [identity, order]) )
    ;   compound(Goal),
        compound_name_arity(Goal, Name, _),
        memberchk(Name, [ \+, not, =@=, \=@=, aggregate, aggregate_all, bagof, compare, copy_term,
                          findall, forall, setof, subsumes_term, term_variables
                        ])
    ).

%!  as_it_is_now(@Goal, -Kept) is det.
%
%   Kept will show as Goal does now, whatever is bound later. Takes constant time.

as_it_is_now(Goal, Kept) :-
    abridged(Goal, Short),
    ( ground(Short) -> Kept = Goal ; copy_term_nat(Short, Kept) ).

%!  guard_shown(?Head, ?Guard, @Goal) is semidet.
%
%   Bind Guard, of an earlier clause with Head, to the arguments of the answer Goal. Which of those
%   were outputs is not known, so one that does not match is passed over if Guard does not need it.

guard_shown(Head, Guard, Goal) :-
    Head =.. [_|Patterns],
    Goal =.. [_|Arguments],
    term_variables(Head, Own),
    foldl(input_argument(Guard), Patterns, Arguments, Own, _).

input_argument(Guard, Pattern, Argument, Own0, Own) :-
    (   matched(Pattern, Argument, Own0, Own)
    ->  true
    ;   Own = Own0,
        \+ ( own_in(Pattern, Own, Variable), own_in(Guard, [Variable], _) )
    ).

% Only the head's Own variables, each once, may be bound: the answer must stay as it is.
matched(Pattern, Argument, Own0, Own) :-
    (   var(Pattern),
        append(Before, [Variable|After], Own0),
        Variable == Pattern
    ->  Pattern = Argument,
        append(Before, After, Own)
    ;   compound(Pattern)
    ->  compound(Argument),
        compound_name_arguments(Pattern, Name, Patterns),
        compound_name_arguments(Argument, Name, Arguments),
        foldl(matched, Patterns, Arguments, Own0, Own)
    ;   Pattern == Argument,
        Own = Own0
    ).

own_in(Term, Own, Variable) :-
    append(_, [Variable|_], Own),
    \+ unify_with_occurs_check(Variable, in(Term)).
