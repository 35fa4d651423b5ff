:- module(zoglog_logic_entailment,
          [ entailment/3,               % +Premises, +Conclusion, -Outcome
            constraints/6               % +B, +H, +D, +C, -Constraints, -Consistent
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module(formula, [propositional/1]).
:- use_module(limits, [refuse/2]).
:- use_module(propositional, [formula_models/4]).
:- autoload(prover, [verdict/3]).

/** <module> Entailment, and the entailment constraints of learning

All formulas here are closed. Call these within with_deadline/2.
*/

%!  entailment(+Premises, +Conclusion, -Outcome) is det.
%
%   Outcome is `yes` or no(CounterModel). That is assignment(Pairs) for propositional formulas,
%   and else a model as in prover.pl.

entailment(Premises, Conclusion, Outcome) :-
    Denial = and([Premises, not(Conclusion)]),
    (   propositional(Denial)
    ->  formula_models(Denial, 1, Atoms, Models),
        (   Models = [Values]
        ->  pairs_keys_values(Pairs, Atoms, Values), Outcome = no(assignment(Pairs))
        ;   Outcome = yes
        )
    ;   Inputs = [input(1, axiom, Premises, none), input(2, conjecture, Conclusion, none)],
        verdict(Inputs, [timeout(1.0e9), answers(false)], Verdict),
        decided(Verdict, Outcome)
    ).

decided(refuted(_, _), yes).
decided(satisfiable(Model), no(Model)).
decided(timeout, _) :- throw(zoglog_deadline).
decided(gave_up, _) :- refuse(limit, undecided('GaveUp')).

%!  constraints(+Background, +Hypothesis, +Description, +Classification, -Cs, -Consistent) is det.
%
%   Cs has constraint(Name, Outcome, Vacuous) for `induction`, `ebl`, `rbl` and `kbil`. Vacuous is
%   `no`, or why the constraint holds for nothing: its premises are `inconsistent`, or the
%   background has `already` entailed the hypothesis. Consistent says whether the background is.

constraints(B, H, D, C, Constraints, Consistent) :-
    ( entailment(B, or([]), Absurd), Absurd == yes -> Consistent = false ; Consistent = true ),
    entailment(B, H, Known),
    maplist(constraint(Known),
            [induction-([H, D]-C), ebl-([B]-H), rbl-([B, D, C]-H), kbil-([B, H, D]-C)],
            Constraints).

constraint(Known, Name-(Premises-Conclusion), constraint(Name, Outcome, Vacuous)) :-
    ( Name == ebl -> Outcome = Known ; entailment(and(Premises), Conclusion, Outcome) ),
    (   Outcome \== yes -> Vacuous = no
    ;   entailment(and(Premises), or([]), Absurd), Absurd == yes -> Vacuous = inconsistent
    ;   Known == yes, memberchk(Name, [rbl, kbil]) -> Vacuous = already
    ;   Vacuous = no
    ).
