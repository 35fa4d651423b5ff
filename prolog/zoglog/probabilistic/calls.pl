:- module(zoglog_probabilistic_calls,
          [ shared_rules/3              % +Made, :WasCalled, -Rules
          ]).
:- set_prolog_flag(optimise, true).

/** <module> Whether the calls of a predicate may share their atoms

    ok(X) :- \+ cut(X), site(X).

The call `ok(b)` needs `cut(b)` to be false, but `ok(X)` gives `X = b` only if nothing is cut. The
same goes for var/1, \=/2, aggregates and whatever else looks at bindings. Most predicates have one
meaning however they are called, and one atom for each answer keeps their ground program small. So
that is tried first, and is right if all the calls that lead to an atom found the same rules for it.
*/

:- meta_predicate shared_rules(+, 1, -).

%!  shared_rules(+Made:list, :WasCalled, -Rules:list) is det.
%
%   Made has a `made(Atom, Call, Sign, Literals, Choice)` for each rule that a call found, where Call
%   is `ground` or a digest. Rules has each rule once. WasCalled holds of each ground call.
%
%   @throws zoglog_calls_differ(Predicates) if the calls of those found different rules.

shared_rules(Made, WasCalled, Rules) :-
    msort(Made, Sorted),
    atoms_rules(Sorted, WasCalled, Rules, Differing),
    (   Differing == []
    ->  true
    ;   sort(Differing, Predicates),
        throw(zoglog_calls_differ(Predicates))
    ).

atoms_rules([], _, [], []).
atoms_rules([First|Made], WasCalled, Rules, Differing) :-
    First = made(Atom, Call, _, _, _),
    call_rules([First|Made], Atom, Call, Rules, Later, Others),
    (   Call == ground                  % which sorts after any digest, so it is the only call
    ->  Rest = Others,
        Differing = More
    ;   call_rules([First|Made], Atom, Call, Own, [], _),
        agreeing(Others, Atom, Own, Call, Last, Rest),
        % A ground call that found no rule may still be negated, or asked about.
        \+ ( Last \== ground, Atom = Module:_, atom(Module), call(WasCalled, Atom) )
    ->  Differing = More
    ;   Atom = Module:Goal,
        functor(Goal, Name, Arity, _),
        Rest = Others,
        Differing = [Module:Name/Arity|More]
    ),
    atoms_rules(Rest, WasCalled, Later, More).

% The rules that Call found for Atom are at the front of Made, and Rest follows them.
call_rules(Made, Atom, Call, Rules, Tail, Rest) :-
    (   Made = [made(Atom, Call, Sign, Literals, Choice)|Later]
    ->  ( Sign == (+) -> Head = Atom ; Head = not(Atom) ),
        Rules = [rule(Head, Literals, Choice)|More],
        call_rules(Later, Atom, Call, More, Tail, Rest)
    ;   Rules = Tail,
        Rest = Made
    ).

agreeing(Made, Atom, Own, Previous, Last, Rest) :-
    (   Made = [made(Atom, Call, _, _, _)|_]
    ->  call_rules(Made, Atom, Call, Own, [], Others),
        agreeing(Others, Atom, Own, Call, Last, Rest)
    ;   Last = Previous,
        Rest = Made
    ).
