:- module(zoglog_logic,
          [ unifier/3,                  % @Term1, @Term2, -Unifier
            cnf/2,                      % +Formula, -Clauses
            cnf/3,                      % +Formula, -Clauses, +Options
            entails/2,                  % +Premises, +Conclusion
            model_of/2,                 % +Formula, -Model
            learning_constraints/5,     % +Background, +Hypothesis, +Description, +Class, -Names
            prove/2,                    % +Premises, +Conjecture
            prove/3,                    % +Premises, ?Conjecture, -Status
            prove/4,                    % +Premises, ?Conjecture, -Status, +Options
            verify_refutation/3         % +Proof, +Premises, +Conjecture
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(library(option), [option/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- autoload('logic/check', [check_refutation/2]).
:- autoload('logic/cnf', [formulas_clausal_form/4]).
:- autoload('logic/entailment', [constraints/6, entailment/3]).
:- autoload('logic/formula', [map_variables/3, propositional/1]).
:- autoload('logic/limits', [refuse/2, with_deadline/2]).
:- autoload('logic/problem', [assumptions/2, read_formulas/2, read_problem/3, read_terms/2]).
:- autoload('logic/propositional', [formula_models/4]).
:- autoload('logic/prover', [verdict/3, verdict_status/3]).
:- autoload('logic/terms', [name_variables/1, thawed/2]).
:- autoload('logic/unify', [unification/5]).
:- autoload('proof/steps', [print_proof/2]).

/** <module> First-order logic

Unification, clausal form, entailment and a prover. Wherever a formula is wanted, give a term,
a string in the typed notation, file(Path) for a TPTP file, or a list of these.

```
?- prove([forall(X, (man(X) -> mortal(X))), man(socrates)], mortal(Who), Status).
Who = socrates, Status = 'Theorem'.

?- cnf("forall x. exists y. loves(x, y) | ~person(x)", Clauses).
Clauses = [[loves(_A, sk1(_A)), \+person(_A)]].
```
*/

%!  unifier(@Term1, @Term2, -Unifier:list) is semidet.
%
%   Unifier is the most general unifier, with the occurs check, as a list of Variable=Value in
%   which no Value has one of the Variables. The terms are not bound.

unifier(Term1, Term2, Unifier) :-
    read_terms([term(Term1), term(Term2)], [Left, Right]),
    unification(Left, Right, false, Outcome, _),
    Outcome = unifier(Bindings),
    variable_names(Term1-Term2, Names),
    maplist(equation(Names), Bindings, Unifier).

% Reading names the variables in the order in which they appear.
variable_names(Term, Names) :-
    term_variables(Term, Variables),
    copy_term_nat(Variables, Named),
    name_variables(Named),
    pairs_keys_values(Names, Named, Variables).

equation(Names, Name = Value, Equation) :-
    map_variables(named(Names), '$VAR'(Name) = Value, Equation).

named(Names, Name, Variable) :- memberchk('$VAR'(Name)-Variable, Names).

%!  cnf(+Formula, -Clauses:list(list)) is det.
%!  cnf(+Formula, -Clauses:list(list), +Options) is det.
%
%   Clauses is the clausal form of Formula. A literal is an atom, or `\+ Atom`. The option
%   definitional(Boolean) forces or forbids names for subformulas.

cnf(Formula, Clauses) :- cnf(Formula, Clauses, []).

cnf(Formula, Clauses, Options) :-
    option(definitional(Definitional), Options, auto),
    must_be(oneof([auto, true, false]), Definitional),
    read_formulas([Formula], Formulas),
    formulas_clausal_form(Formulas, Definitional, _, Frozen),
    maplist(thawed, Frozen, Signed),
    maplist(maplist(literal_term), Signed, Clauses).

literal_term(pos(Atom), Atom).
literal_term(neg(Atom), \+ Atom).

%!  entails(+Premises, +Conclusion) is semidet.
%
%   Conclusion is true in every model of Premises. Free variables are universal.
%
%   @error zoglog(limit, _) if that is not decided within a minute.

entails(Premises, Conclusion) :-
    read_formulas([Premises, Conclusion], [Given, Goal]),
    within_a_minute(entailment(Given, Goal, Outcome)),
    Outcome == yes.

within_a_minute(Goal) :-
    catch(with_deadline(60, Goal), zoglog_deadline, refuse(limit, time(60))).

%!  model_of(+Formula, -Model:list) is nondet.
%
%   Model has Atom-true or Atom-false for each atom of the propositional Formula.

model_of(Formula, Model) :-
    read_formulas([Formula], [Read]),
    ( propositional(Read) -> true ; refuse(input, not_propositional('model_of/2')) ),
    later_model(Read, 0, 1, Model).

later_model(Formula, Given, Most, Model) :-
    formula_models(Formula, Most, Atoms, Models),
    (   nth0(Index, Models, Values), Index >= Given,
        pairs_keys_values(Model, Atoms, Values)
    ;   length(Models, Most),
        More is 16 * Most,
        later_model(Formula, Most, More, Model)
    ).

%!  learning_constraints(+Background, +Hypothesis, +Description, +Classification, -Met) is det.
%
%   Met lists those of `induction`, `ebl`, `rbl` and `kbil` that hold. One that holds for nothing
%   is vacuous(Name, Why), where Why is `inconsistent` or `already`.

learning_constraints(Background, Hypothesis, Description, Classification, Met) :-
    read_formulas([Background, Hypothesis, Description, Classification], [B, H, D, C]),
    within_a_minute(constraints(B, H, D, C, Constraints, _)),
    findall(Item,
            ( member(constraint(Name, yes, Why), Constraints),
              ( Why == no -> Item = Name ; Item = vacuous(Name, Why) )
            ),
            Met).

%!  prove(+Premises, ?Conjecture) is nondet.
%
%   Print the SZS status and any refutation, and succeed for each answer if there is one.
%
%   @error zoglog(limit, _) if the status is `Timeout` or `GaveUp`.

prove(Premises, Conjecture) :-
    outcome(Premises, Conjecture, [], Status, Verdict),
    format("% SZS status ~w~n", [Status]),
    (   Verdict = refuted(Proof, _)
    ->  print_proof(zoglog_logic, Proof),
        answered(Verdict, Conjecture, Premises)
    ;   Verdict \= satisfiable(_),
        refuse(limit, undecided(Status))
    ).

%!  prove(+Premises, ?Conjecture, -Status) is nondet.
%!  prove(+Premises, ?Conjecture, -Status, +Options) is nondet.
%
%   Status is 'Theorem', 'CounterSatisfiable', 'Timeout' or 'GaveUp'. Conjecture `[]` is none:
%   unless a file has its own, Status is then 'Unsatisfiable' or 'Satisfiable'. The variables of
%   a Conjecture that is a query are bound to each answer in turn. Options are:
%
%     - timeout(+Seconds), 10 by default;
%     - proof(-Proof): the refutation as in proof/steps.pl, or `none`;
%     - model(-Model): a finite model as in logic/finite.pl, or `none`;
%     - answers(-Answers): for each answer its alternatives, each a list of Name=Value.

prove(Premises, Conjecture, Status) :- prove(Premises, Conjecture, Status, []).

prove(Premises, Conjecture, Status, Options) :-
    outcome(Premises, Conjecture, Options, Found, Verdict),
    Status = Found,
    ( Verdict = refuted(Proof, Answers) -> true ; Proof = none, Answers = [] ),
    ( Verdict = satisfiable(Model) -> true ; Model = none ),
    thawed(Answers, Values),
    maplist(reported(Options), [proof(_)-Proof, model(_)-Model, answers(_)-Values]),
    answered(Verdict, Conjecture, Premises).

reported(Options, Option-Value) :-
    ( memberchk(Option, Options) -> arg(1, Option, Value) ; true ).

outcome(Premises, Conjecture, Options, Status, Verdict) :-
    option(timeout(Seconds), Options, 10),
    must_be(between(0.0, inf), Seconds),
    catch(with_deadline(Seconds,
                        ( read_problem(Premises, Conjecture, Inputs),
                          verdict(Inputs, [timeout(Seconds)], Verdict)
                        )),
          zoglog_deadline,
          ( Inputs = [], Verdict = timeout )),
    verdict_status(Inputs, Verdict, Status).

answered(Verdict, Conjecture, Premises) :-
    (   Verdict = refuted(_, Answers), memberchk([_], Answers), \+ ground(Conjecture)
    ->  variable_names(Premises-Conjecture, Names),
        member([Frozen], Answers),
        thawed(Frozen, Bindings),
        maplist(bind(Names), Bindings)
    ;   true
    ).

bind(Names, Name = Value) :- ignore(named(Names, Name, Value)).

%!  verify_refutation(+Proof, +Premises, +Conjecture) is det.
%
%   Replay each step of Proof, without the prover.
%
%   @error zoglog(verification, _) names the first step that does not follow.

verify_refutation(Proof, Premises, Conjecture) :-
    read_problem(Premises, Conjecture, Inputs),
    assumptions(Inputs, Assumptions),
    check_refutation(Proof, Assumptions).
