:- module(zoglog_proof_lines,
          [ shown_as_it_ran/1,          % @Goal
            as_it_is_now/2,             % @Goal, -Kept
            guard_places/3,             % @Head, @Guard, -Places
            guard_shown/4               % ?Head, ?Guard, @Goal, +Open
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

%!  guard_places(@Head, @Guard, -Places:list(integer)) is det.
%
%   Places are those of the arguments of Head that Guard needs.

guard_places(Head, Guard, Places) :-
    term_variables(Guard, Needed),
    findall(Place, ( compound(Head), arg(Place, Head, Pattern), once(own_in(Pattern, Needed, _)) ),
            Places).

%!  guard_shown(?Head, ?Guard, @Goal, +Open:list(integer)) is semidet.
%
%   Bind Guard, of an earlier clause with Head, to the arguments of the answer Goal, but for those at
%   the places Open, which the call left unbound. Another may have been an output too, so one that
%   does not match is passed over if Guard does not need it.

guard_shown(Head, Guard, Goal, Open) :-
    Head =.. [_|Patterns],
    Goal =.. [_|Arguments],
    term_variables(Head, Own),
    foldl(input_argument(Guard, Open), Patterns, Arguments, 1-Own, _).

input_argument(Guard, Open, Pattern, Argument, Place-Own0, Next-Own) :-
    Next is Place + 1,
    (   memberchk(Place, Open)
    ->  Own = Own0
    ;   matched(Pattern, Argument, Own0, Own)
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
