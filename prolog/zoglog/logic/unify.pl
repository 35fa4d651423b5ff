:- module(zoglog_logic_unify,
          [ unification/5               % +Left, +Right, +Tracing, -Outcome, -Steps
          ]).
:- use_module(library(apply), [foldl/5, maplist/3]).
:- use_module(formula, [variables_of/2]).
:- use_module(limits, [max_nesting/1, refuse/2]).
:- use_module(terms, [thawed/2]).

/** <module> Unification, step by step

The rules of Martelli and Montanari, over a list of equations. The substitution is Prolog's own:
a variable is really bound, and until then an attribute holds its name.
*/

%!  unification(+Left, +Right, +Tracing, -Outcome, -Steps) is det.
%
%   Left and Right have '$VAR'(Name) for variables. Outcome is unifier(Bindings), a list of
%   Name=Term in which no Term has a bound variable, or else clash(S, T, Path) or
%   occurs(S, T, Path). Path lists the Symbol-Position pairs that lead there, innermost first.
%   If Tracing is `true`, Steps are Rule(S, T) for `delete`, `decompose` and `bind`.

unification(Left, Right, Tracing, Outcome, Steps) :-
    variables_of(Left-Right, Names),
    thawed(Names-Left-Right, Variables-S-T),
    maplist(label, Variables, Names),
    solve([equation(S, T, [])], Tracing, Failure, Steps),
    (   Failure == none
    ->  frozen(Variables, Values),
        foldl(binding, Names, Values, Bindings, []),
        Outcome = unifier(Bindings)
    ;   Outcome = Failure
    ).

label(Variable, Name) :- put_attr(Variable, zoglog_logic_unify, Name).

binding('$VAR'(Name), Value) --> ( { Value == '$VAR'(Name) } -> [] ; [Name = Value] ).

solve([], _, none, []).
solve([equation(S, T, Path)|Equations], Tracing, Failure, Steps) :-
    rule(S, T, Rule, A, B),
    (   memberchk(Rule, [clash, occurs])
    ->  frozen([A, B], [FrozenA, FrozenB]),
        Failure =.. [Rule, FrozenA, FrozenB, Path],
        Steps = []
    ;   (   Tracing == true
        ->  frozen([A, B], Shown), Step =.. [Rule|Shown], Steps = [Step|Later]
        ;   Steps = Later
        ),
        applied(Rule, A, B, Path, Next, Equations),
        solve(Next, Tracing, Failure, Later)
    ).

rule(S, T, Rule, A, B) :-
    (   S == T -> Rule = delete, A = S, B = T
    ;   nonvar(S), var(T) -> rule(T, S, Rule, A, B)
    ;   A = S, B = T,
        (   var(S)
        ->  ( \+ ( del_attr(S, zoglog_logic_unify), unify_with_occurs_check(S, T) ) -> Rule = occurs
            ; Rule = bind )
        ;   compound(S), compound(T),
            compound_name_arity(S, Name, Arity), compound_name_arity(T, Name, Arity)
        ->  Rule = decompose
        ;   Rule = clash
        )
    ).

applied(delete, _, _, _) --> [].
applied(bind, Variable, Value, _) --> { del_attr(Variable, zoglog_logic_unify), Variable = Value }.
applied(decompose, S, T, Path) -->
    { compound_name_arguments(S, Name, Ss), compound_name_arguments(T, Name, Ts) },
    arguments(Ss, Ts, Name, 1, Path).

arguments([], [], _, _, _) --> [].
arguments([S|Ss], [T|Ts], Name, Position, Path) -->
    [equation(S, T, [Name-Position|Path])],
    { Next is Position + 1 },
    arguments(Ss, Ts, Name, Next, Path).

% Written out, a unifier can be exponentially larger than its terms.
frozen(Terms, Frozen) :-
    max_nesting(Depth),
    Max = 1 000 000,
    ( foldl(frozen(Depth), Terms, Frozen, Max, _) -> true ; refuse(limit, large_unifier(Max)) ).

frozen(Depth, Term, Frozen, Room0, Room) :-
    succ(Room1, Room0),
    (   var(Term)
    ->  get_attr(Term, zoglog_logic_unify, Frozen), Room = Room1
    ;   atomic(Term)
    ->  Frozen = Term, Room = Room1
    ;   succ(Deeper, Depth),
        compound_name_arguments(Term, Name, Args),
        foldl(frozen(Deeper), Args, NewArgs, Room1, Room),
        compound_name_arguments(Frozen, Name, NewArgs)
    ).
