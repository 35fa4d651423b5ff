:- module(zoglog_host_api_logic,
          [ unify/4,                    % +Left, +Right, +Tracing, -Result
            to_cnf/3,                   % +Source, +Definitional, -Result
            cnf_text/4,                 % +Source, +Definitional, +Format, -Text
            models/3,                   % +Source, +Most, -Result
            tabulate/2,                 % +Sources, -Result
            entails/4,                  % +Premises, +Conclusion, +Seconds, -Result
            learning/3,                 % +Sources, +Seconds, -Result
            prove/4,                    % +Premises, +Conjecture, +Seconds, -Result
            check/4                     % +Rows, +Premises, +Conjecture, -Result
          ]).
:- use_module(library(apply), [maplist/3, maplist/4]).
:- use_module(library(assoc), [get_assoc/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../../logic/formula').
:- use_module('../../logic/limits', [refuse/2, with_deadline/2]).
:- use_module('../../logic/parser', [capitalised/1]).
:- use_module('../../logic/problem').
:- use_module('../../logic/text', [clauses_text/3, formula_text/2, term_text/3]).
:- autoload('../../logic/check', [check_refutation/2]).
:- autoload('../../logic/cnf', [formulas_clausal_form/4]).
:- autoload('../../logic/entailment', [constraints/6, entailment/3]).
:- autoload('../../logic/propositional', [formula_models/4, truth_table/3]).
:- autoload('../../logic/prover', [verdict/3, verdict_status/3]).
:- autoload('../../logic/unify', [unification/5]).
:- autoload('../../proof/steps', [proof_rows/3, rows_proof/3]).
:- autoload('../../proof/wording', [goal_text/3]).

/** <module> What the Python package zoglog.logic calls

A source is text(Atom), tptp(Atom, Path), term(Term) with '$VAR'(Name) for its variables, or a
list of sources. A result is `@(none)` where the time ran out.
*/

source(text(Atom), Text) :- atom_string(Atom, Text).
source(tptp(Atom, Path), tptp(Text, Path)) :- atom_string(Atom, Text).
source(term(Term), term(Term)).
source([], []).
source([First|Rest], Sources) :- maplist(source, [First|Rest], Sources).

problem(Premises, Conjecture, Inputs) :-
    source([Premises, Conjecture], [Given, Goal]),
    read_problem(Given, Goal, Inputs).

formulas(Sources, Formulas) :-
    source(Sources, Given),
    read_formulas(Given, Formulas).

timed(Seconds, Goal, Result) :-
    catch(with_deadline(Seconds, Goal), zoglog_deadline, Result = @(none)).

boolean(Value, @(Value)).

atom_text(Atom, Text) :- formula_text(atom(Atom), Text).

%!  unify(+Left, +Right, +Tracing, -Result) is det.

unify(Left, Right, Tracing, json([bindings=Pairs, reason=Reason, steps=Lines])) :-
    source([Left, Right], Sources),
    read_terms(Sources, [S, T]),
    unification(S, T, Tracing, Outcome, Steps),
    variables_of(S-T, Variables),
    ( member('$VAR'(Name), Variables), capitalised(Name) -> Style = prolog ; Style = textbook ),
    maplist(step_text(Style), Steps, Lines),
    outcome_text(Outcome, Style, Reason),
    (   Outcome = unifier(Bindings)
    ->  findall([Variable, Value], member(Variable = Value, Bindings), Pairs)
    ;   Pairs = @(none)
    ).

step_text(Style, Step, Text) :-
    Step =.. [Rule|Terms],
    maplist(term_text(Style), Terms, [S, T]),
    format(string(Text), "~w: ~w = ~w", [Rule, S, T]).

outcome_text(unifier(Bindings), Style, Text) :-
    !,
    findall(Shown,
            ( member(Name = Value, Bindings),
              term_text(Style, Value, ValueText),
              format(string(Shown), "~w = ~w", [Name, ValueText])
            ),
            Parts),
    atomic_list_concat(Parts, ', ', Joined),
    format(string(Text), "{~w}", [Joined]).
outcome_text(Failure, Style, Text) :-
    Failure =.. [Rule, S, T, Path],
    maplist(term_text(Style), [S, T], Terms),
    findall(Place,
            ( limit(3, member(Name-Position, Path)), place(Name, Position, Place) ),
            Places),
    atomic_list_concat(Places, Where),
    ( Rule == clash -> Verb = 'clashes with' ; Verb = 'occurs in' ),
    Terms = [First, Second],
    format(string(Text), "~w ~w ~w~w", [First, Verb, Second, Where]).

place('[|]', Position, Place) :-
    !,
    Position == 1,
    Place = ', in a list'.
place(Name, Position, Place) :-
    format(string(Place), ", in argument ~d of ~w", [Position, Name]).

%!  to_cnf(+Source, +Definitional, -Result) is det.
%!  cnf_text(+Source, +Definitional, +Format, -Text) is det.

to_cnf(Source, Definitional, json([steps=Shown, clauses=Rows])) :-
    clauses(Source, Definitional, Steps, Clauses),
    findall([Pass, Text], ( member(Pass-Formula, Steps), formula_text(Formula, Text) ), Shown),
    maplist(maplist(literal_text), Clauses, Rows).

cnf_text(Source, Definitional, Format, Text) :-
    clauses(Source, Definitional, _, Clauses),
    clauses_text(Format, Clauses, Text).

clauses(Source, Definitional, Steps, Clauses) :-
    problem(Source, [], Inputs),
    assumptions(Inputs, Assumptions),
    findall(F, ( member(input(_, Role, F, _), Assumptions), Role \== distinct ), Formulas),
    formulas_clausal_form(Formulas, Definitional, Steps, Clauses).

literal_text(Literal, Text) :-
    literal_formula(Literal, Formula),
    formula_text(Formula, Text).

%!  models(+Source, +Most, -Result) is det.
%!  tabulate(+Sources, -Result) is det.
%
%   A row is a string of the digits 0 and 1.

models(Source, Most, json([atoms=Names, rows=Rows])) :-
    propositional_formulas([Source], models, [Formula]),
    formula_models(Formula, Most, Atoms, Models),
    maplist(atom_text, Atoms, Names),
    maplist(digits, Models, Rows).

tabulate(Sources, json([atoms=Names, formulas=Texts, rows=Rows])) :-
    propositional_formulas(Sources, 'A truth table', Formulas),
    truth_table(Formulas, Atoms, Values),
    maplist(atom_text, Atoms, Names),
    maplist(formula_text, Formulas, Texts),
    maplist(digits, Values, Rows).

propositional_formulas(Sources, What, Formulas) :-
    formulas(Sources, Formulas),
    ( propositional(and(Formulas)) -> true ; refuse(input, not_propositional(What)) ).

digits(Values, Digits) :- maplist(digit, Values, Codes), string_codes(Digits, Codes).

digit(false, 0'0).
digit(true, 0'1).

%!  entails(+Premises, +Conclusion, +Seconds, -Result) is det.
%!  learning(+Sources, +Seconds, -Result) is det.

entails(Premises, Conclusion, Seconds, Result) :-
    formulas([Premises, Conclusion], [Given, Goal]),
    timed(Seconds,
          ( entailment(Given, Goal, Outcome), outcome_json(Outcome, [Given, Goal], Result) ),
          Result).

learning(Sources, Seconds, Result) :-
    formulas(Sources, Formulas),
    Formulas = [B, H, D, C],
    timed(Seconds,
          ( constraints(B, H, D, C, Constraints, Consistent),
            maplist(constraint_json(Formulas), Constraints, Items),
            Result = json([consistent= @(Consistent), constraints=Items])
          ),
          Result).

constraint_json(Formulas, constraint(Name, Outcome, Vacuous), [Name, Json, Vacuous]) :-
    outcome_json(Outcome, Formulas, Json).

outcome_json(yes, _, json([holds= @(true), model= @(none)])).
outcome_json(no(Model), Formulas, json([holds= @(false), model=Json])) :-
    model_json(Model, Formulas, Json).

% Skolem functions and defined atoms are left out.
model_json(none, _, @(none)).
model_json(assignment(Pairs), _, json([assignment=Rows])) :-
    findall([Text, @(Value)], ( member(Atom-Value, Pairs), atom_text(Atom, Text) ), Rows).
model_json(model(Size, Tables), Formulas, json([size=Size, tables=Rows])) :-
    formula_symbols(and(Formulas), Symbols),
    findall([Kind, Text, Arity, Values],
            ( member(Symbol, Symbols),
              get_assoc(Symbol, Tables, Table),
              Symbol =.. [Kind, Name, Arity],
              format(string(Text), "~w", [Name]),
              Table =.. [_|Cells],
              ( Kind == predicate -> maplist(boolean, Cells, Values) ; Values = Cells )
            ),
            Rows).

%!  prove(+Premises, +Conjecture, +Seconds, -Result) is det.

prove(Premises, Conjecture, Seconds, Result) :-
    timed(Seconds,
          ( problem(Premises, Conjecture, Inputs), verdict(Inputs, [timeout(Seconds)], Verdict) ),
          Late),
    (   Late == @(none)
    ->  Result = Late
    ;   verdict_status(Inputs, Verdict, Status),
        evidence(Verdict, Inputs, Evidence),
        Result = json([status=Status|Evidence])
    ).

evidence(refuted(Proof, Answers), _, [proof=Rows, answers=Shown]) :-
    proof_rows(zoglog_host_api_logic, Proof, Abridged),
    maplist(whole_row, Proof, Abridged, Rows),
    maplist(maplist(maplist(binding_pair)), Answers, Shown).
evidence(satisfiable(Model), Inputs, [model=Json]) :-
    maplist(arg(3), Inputs, Formulas),
    model_json(Model, Formulas, Json).
evidence(timeout, _, []).
evidence(gave_up, _, []).

% A saved refutation is checked from its goals alone, so none may be abridged.
whole_row(step(_, _, Goal, _, _, _), [Kind, _|Rest], [Kind, Text|Rest]) :-
    goal_text(zoglog_host_api_logic, Goal, Text).

binding_pair(Name = Value, [Name, Value]).

%!  check(+Rows, +Premises, +Conjecture, -Result) is det.

check(Rows, Premises, Conjecture, @(true)) :-
    problem(Premises, Conjecture, Inputs),
    assumptions(Inputs, Assumptions),
    rows_proof(zoglog_host_api_logic, Rows, Proof),
    check_refutation(Proof, Assumptions).
