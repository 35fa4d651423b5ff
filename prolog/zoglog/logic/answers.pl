:- module(zoglog_logic_answers,
          [ answers/5,                  % +Assumptions, +Limit, +Strategy, +Effort, -Answers
            answer_assumptions/3        % +Assumptions, +Alternatives, -Narrowed
          ]).
:- use_module(library(apply), [include/3, maplist/3, maplist/4]).
:- use_module(library(assoc), [get_assoc/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(check, [check_derivation/2]).
:- use_module(derivation, [derivation_proof/4]).
:- use_module(formula).
:- use_module(preprocess, [prepared/4, without_pure/2]).
:- use_module(saturation, [saturation/4]).
:- use_module(terms, [lettered/2]).

/** <module> Answers to existential conjectures

Green's method: in place of denying "exists X. G", assume that each such X is an answer, and
collect the clauses that speak of nothing else.
*/

%!  answers(+Assumptions, +Limit, +Strategy, +Effort, -Answers) is semidet.
%
%   Answers are those that one search finds, each with a checked derivation. An answer is a list
%   of alternatives, and each of those a list of Name=Term. Definite answers displace the others.

answers(Assumptions, Limit, Strategy, Effort, Answers) :-
    question(Assumptions, Axioms, input(Name, _, _, Source), Variables, Body),
    Tuple =.. [values|Variables],
    quantified(all, Variables, imp(Body, atom('$answer'(Tuple))), Question),
    append(Axioms, [input(Name, question, Question, Source)], Asking),
    prepared(Asking, Limit, Sources, All),
    without_pure(All, Clauses),
    saturation(Clauses, Strategy, Effort, Outcome),
    Outcome = answers(Ids, Ancestors),
    maplist(arg(3), Assumptions, Formulas),
    formula_symbols(and(Formulas), Known),
    findall(Alternatives,
            ( member(Id, Ids),
              get_assoc(Id, Ancestors, clause(Frozen, _)),
              lettered(Frozen, Literals),
              maplist(alternative(Variables, Known), Literals, Alternatives),
              derivation_proof(Id, Ancestors, Sources, Proof),
              check_derivation(Proof, Asking)
            ),
            Found),
    include(definite, Found, Definite),
    ( Definite == [] -> Answers = Found ; Answers = Definite ).

question(Assumptions, Axioms, Denial, Variables, Body) :-
    Denial = input(_, denial, not(Goal), _),
    once(append(Axioms, [Denial], Assumptions)),
    asked(Goal, [], Variables, Body),
    Variables \== [].

asked(Formula, Seen, Variables, Body) :-
    (   Formula = some(X, Inner), \+ memberchk(X, Seen)
    ->  Variables = [X|More], asked(Inner, [X|Seen], More, Body)
    ;   Variables = [], Body = Formula
    ).

definite([_]).

% A value with a Skolem function in it names nothing that the user knows.
alternative(Variables, Known, pos('$answer'(Tuple)), Bindings) :-
    atoms_symbols([Tuple], [_|Symbols]),
    forall(member(Symbol, Symbols), memberchk(Symbol, Known)),
    Tuple =.. [_|Values],
    maplist(binding, Variables, Values, Bindings).

binding('$VAR'(Name), Value, Name = Value).

%!  answer_assumptions(+Assumptions, +Alternatives, -Narrowed) is semidet.
%
%   Narrowed denies only this answer, so that its refutation shows why the answer is right.
%   Fails if the answer has variables.

answer_assumptions(Assumptions, Alternatives, Narrowed) :-
    variables_of(Alternatives, []),
    question(Assumptions, Axioms, Denial, _, Body),
    maplist(denied(Body), Alternatives, Denials),
    junction(and, Denials, Formula),
    append(Axioms, [input(answer, instance(Denial), Formula, none)], Narrowed).

denied(Body, Bindings, not(Instance)) :- instantiated(Bindings, Body, Instance).

instantiated(Bindings, atom(A), atom(B)) :- !, map_variables(value(Bindings), A, B).
instantiated(Bindings0, Formula, Instance) :-
    (   Formula =.. [_, '$VAR'(Name), _]
    ->  Bindings = [Name = '$VAR'(Name)|Bindings0]
    ;   Bindings = Bindings0
    ),
    formula_parts(Formula, Parts, Instance, NewParts),
    maplist(instantiated(Bindings), Parts, NewParts).

value(Bindings, Name, Value) :- memberchk(Name = Value, Bindings).
