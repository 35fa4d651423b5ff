:- module(zoglog_logic_prover,
          [ verdict/3,                  % +Inputs, +Options, -Verdict
            verdict_status/3            % +Inputs, +Verdict, -Status
          ]).
:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(library(lists), [selectchk/3]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(answers, [answer_assumptions/3, answers/5]).
:- use_module(check, [check_refutation/2]).
:- use_module(derivation, [derivation_proof/4]).
:- use_module(finite, [finite_model/4, true_in/2]).
:- use_module(formula, [clause_formula/2, formula_symbols/2]).
:- use_module(limits, [refuse/2, with_deadline/2, within_effort/2]).
:- use_module(preprocess, [prepared/4, relevant/3, without_pure/2]).
:- use_module(problem, [assumptions/2]).
:- use_module(saturation, [saturation/4]).

/** <module> The prover's schedule

Several strategies and the model finder take turns, each with a number of inferences that grows
from round to round. The clock only ends the search, so that a result is the same in every run.
No proof is returned before check.pl accepts it, and no model before the formulas are true in it.
*/

%!  verdict(+Inputs, +Options, -Verdict) is det.
%
%   Verdict is refuted(Proof, Answers), satisfiable(Model), `timeout` or `gave_up`. Model is
%   `none` if saturation shows that there is one but no small one was found. Answers has a list
%   of alternatives for each answer, and each alternative is a list of Name=Term. Proof
%   is then that of the first answer. Options are timeout(Seconds) and answers(Boolean).

verdict(Inputs, Options, Verdict) :-
    option(timeout(Seconds), Options, 10),
    Best = best(timeout),
    Search is 0.97 * Seconds,           % the rest is for erasing the clauses
    catch(with_deadline(Search, improve(Inputs, Options, Best)), zoglog_deadline, true),
    arg(1, Best, Verdict).

% The extras, answers and a model to show, may run out of time without losing the status.
improve(Inputs, Options, Best) :-
    assumptions(Inputs, Assumptions),
    statistics(inferences, Start),
    schedule(Assumptions, Attempts),
    rounds(Attempts, 70 000, problem(Assumptions, [], 1), Verdict, Winner),
    nb_setarg(1, Best, Verdict),
    statistics(inferences, End),
    (   Verdict = refuted(Proof, []),
        \+ option(answers(false), Options),
        Effort is 300 000 + min(End - Start, 3 000 000),
        Winner = search(Limit, _, Strategy),
        answers(Assumptions, Limit, Strategy, Effort, Answers)
    ->  nb_setarg(1, Best, refuted(Proof, Answers)),
        (   Answers = [First|_],
            answer_assumptions(Assumptions, First, Narrowed),
            tried(Winner, Effort, problem(Narrowed, [], 1), Result),
            Result = refuted(Specific, _)
        ->  nb_setarg(1, Best, refuted(Specific, Answers))
        ;   true
        )
    ;   Verdict == satisfiable(none),
        tried(models, 1 000 000, problem(Assumptions, [], 1), Found),
        Found = satisfiable(_)
    ->  nb_setarg(1, Best, Found)
    ;   true
    ).

%!  verdict_status(+Inputs, +Verdict, -Status) is det.
%
%   Status is the word of the SZS ontology.

verdict_status(Inputs, Verdict, Status) :-
    ( memberchk(input(_, conjecture, _, _), Inputs) -> Asked = true ; Asked = false ),
    once(status(Verdict, Asked, Status)).

status(refuted(_, _), true, 'Theorem').
status(refuted(_, _), false, 'Unsatisfiable').
status(satisfiable(_), true, 'CounterSatisfiable').
status(satisfiable(_), false, 'Satisfiable').
status(timeout, _, 'Timeout').
status(gave_up, _, 'GaveUp').

% Among many axioms, most are beside the point.
schedule(Assumptions, Attempts) :-
    findall(Share-Attempt, attempt(Share, Attempt), All),
    length(Assumptions, Count),
    (   Count > 300
    ->  Near = _-search(_, near(_), _),
        selectchk(Near, All, Others),
        Attempts = [Near|Others]
    ;   Attempts = All
    ).

% attempt(Share, Attempt). A search is search(NamingLimit, Axioms, Strategy).
attempt(2, search(8, all, strategy(weighted, rare, unless_general, weights(2, 10, 10), Turns))) :-
    turns(directed, Turns).
attempt(1, models).
attempt(2, search(24, all, strategy(kbo, rare, acyclic, weights(3, 10, 6), Turns))) :-
    turns(mixed, Turns).
attempt(2, search(2, all, strategy(weighted, rare, unless_horn, weights(3, 10, 6), Turns))) :-
    turns(light, Turns).
attempt(1, search(2, all, strategy(layered, rare, ordered, weights(3, 10, 6), Turns))) :-
    turns(mixed, Turns).
attempt(1, search(8, all, strategy(lpo, arity, always, weights(3, 10, 6), Turns))) :-
    turns(light, Turns).
attempt(1, search(8, near(2), strategy(kbo, common, always, weights(2, 10, 10), Turns))) :-
    turns(directed, Turns).

turns(directed, [goal, support, goal, goal, support, goal, size, goal, support, age]).
turns(mixed, [goal, size, support, goal, size, age]).
turns(light, [size, size, goal, size, size, goal, size, size, age]).

rounds(Attempts, Effort, Problem, Verdict, Winner) :-
    round(Attempts, Effort, Problem, Left, Found),
    (   Found = Verdict-Winner
    ->  true
    ;   Left \== [], Effort < 400 000 000
    ->  More is 8 * Effort,
        rounds(Left, More, Problem, Verdict, Winner)
    ;   Verdict = gave_up
    ).

round([], _, _, [], none).
round([Share-Attempt|Attempts], Effort, Problem, Left, Found) :-
    Own is Effort * Share,
    tried(Attempt, Own, Problem, Result),
    (   Result == unfinished
    ->  Left = [Share-Attempt|Rest], round(Attempts, Effort, Problem, Rest, Found)
    ;   Result == exhausted
    ->  round(Attempts, Effort, Problem, Left, Found)
    ;   Found = Result-Attempt
    ).

tried(Attempt, Effort, Problem, Result) :-
    catch(result(Attempt, Effort, Problem, Result),
          error(resource_error(_), _),
          Result = exhausted).

result(search(Limit, Axioms, Strategy), Effort0, Problem, Result) :-
    clauses(Problem, Limit, Sources, All),
    relevant(Axioms, All, Near),
    without_pure(Near, Clauses),
    length(Clauses, Count),
    Effort is Effort0 + 1000 * Count,
    saturation(Clauses, Strategy, Effort, Outcome),
    (   Outcome = refuted(Id, Ancestors)
    ->  derivation_proof(Id, Ancestors, Sources, Proof),
        Problem = problem(Assumptions, _, _),
        maplist(stated, Assumptions, Stated),
        check_refutation(Proof, Stated),
        Result = refuted(Proof, [])
    ;   Outcome == saturated
    ->  ( Near == All -> Result = satisfiable(none) ; Result = exhausted )
    ;   Result = Outcome
    ).
result(models, Effort0, Problem, Result) :-
    clauses(Problem, 8, _, Tagged),
    maplist(arg(3), Tagged, Clauses),
    Problem = problem(Assumptions, _, _),
    maplist(arg(3), Assumptions, Formulas),
    maplist(clause_formula, Clauses, Disjunctions),
    formula_symbols(and([and(Formulas)|Disjunctions]), WithEquality),
    exclude(==(predicate(=, 2)), WithEquality, Symbols),
    length(Clauses, Count),
    Effort is Effort0 + 500 * Count,
    (   within_effort(Effort, smallest_model(Symbols, Clauses, Problem, Model))
    ->  (   Model == none -> Result = exhausted
        ;   true_in(Model, and(Formulas)) -> Result = satisfiable(Model)
        ;   refuse(verification, false_model)
        )
    ;   Result = unfinished
    ).

stated(Input, Stated) :- ( Input = input(_, instance(Stated), _, _) -> true ; Stated = Input ).

% The problem remembers its clauses, and the least size that has not been ruled out.
clauses(Problem, Limit, Sources, Clauses) :-
    Problem = problem(Assumptions, Known, _),
    (   memberchk(Limit-(Sources-Clauses), Known)
    ->  true
    ;   prepared(Assumptions, Limit, Sources, Clauses),
        setarg(2, Problem, [Limit-(Sources-Clauses)|Known])
    ).

smallest_model(Symbols, Clauses, Problem, Model) :-
    arg(3, Problem, Size),
    (   Size > 40
    ->  Model = none
    ;   finite_model(Symbols, Clauses, Size, Found)
    ->  Model = Found
    ;   Next is Size + 1,
        nb_setarg(3, Problem, Next),
        smallest_model(Symbols, Clauses, Problem, Model)
    ).
