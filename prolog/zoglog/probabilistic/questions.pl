:- module(zoglog_probabilistic_questions,
          [ question/5,                 % +Module, +Goals, +Cases, +Purpose, -Question
            atom_goal/2,                % +Atom, -Goal
            evidence_literal/2          % @Statement, -Literal
          ]).
:- use_module(library(apply), [foldl/5, maplist/2, maplist/3, maplist/4]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [append/2, member/2]).
:- use_module(library(pairs), [pairs_keys/2]).
:- use_module('../program/goals', [subgoal/3]).
:- use_module('../program/predicates', [declared/2, program_clause/3, user_predicate/3]).
:- use_module('../program/sources', [clause_source/2, source_text/2]).
:- use_module(bodies, [is_certain/1, whole_rows/3]).
:- use_module(grounding, [choice_clause/4, goal_instances/3, grounding/2, recorded_rules/2]).
:- use_module(syntax, [head_weight/2, outcome_weights/2, uncertain_body/4]).
:- autoload(library(occurs), [contains_var/2]).
:- set_prolog_flag(optimise, true).

/** <module> A question, ground and numbered for Python

A question is `question(Sent, Asked, Findings, Atoms, Choices, Kinds)`.

  - Atoms and Choices are numbered from 1. A choice is `choice(Heads, Ref)`, as in grounding.pl.
  - Choices of one clause with the same probabilities are of one kind, and Kinds count from 0.
    Each is `kind(Key, Marks, Ref)`, with `fixed`, `given` or `random` for each head.
  - Asked has a list of Instance-Number for each goal, and Findings a list of signed numbers for
    each case.
  - Sent is `[Names, Kinds, Weights, Rules]`: each atom's text, each choice's kind, each kind's
    weights, and rules as `[Head, Choice, Outcome|Body]`, where a certain one has the choice 0.
*/

%!  question(+Module, +Goals, +Cases:list, +Purpose, -Question) is det.
%
%   Goals is a list of Module:Goal, or `own` for the program's query/1. A case is a list of ground
%   Module:Literal, or `own` for its evidence/1,2. Purpose is `asking` or `learning`.

question(Module, Goals, Cases, Purpose, question(Sent, Asked, Findings, Atoms, Choices, Kinds)) :-
    Sent = [Names, KindNumbers, Weights, Rows],
    trie_new(Numbers),
    grounding(Run,
              ( asked_goals(Goals, Run, Module, Listed),
                maplist(goal_instances(Run), Listed, Instances),
                maplist(case_literals(Run, Module), Cases, Literals),
                recorded_rules(Run, Rules),
                rows(Rules, Numbers, Rows, 0-Atoms, Atoms1, 0-Keys, _-[]),
                foldl(foldl(numbered_instance(Numbers)), Instances, Asked, Atoms1, Atoms2),
                foldl(foldl(numbered(Numbers)), Literals, Findings, Atoms2, _-[]),
                choices(Keys, Run, Numbers, Choices, KindNumbers, 0-Raw, _-[])
              )),
    trie_destroy(Numbers),
    maplist(kind(Module, Purpose, Choices), Raw, Kinds, Weights),
    maplist(atom_name(Module), Atoms, Names).

asked_goals(Goals, Run, Module, Listed) :-
    (   Goals == own
    ->  stated(Run, Module, query(_), Queries),
        findall(Module:Goal, member(query(Goal), Queries), Listed)
    ;   Listed = Goals
    ).

% Facts come in their own order.
stated(Run, Module, Goal, Statements) :-
    (   \+ user_predicate(Module, Goal, _)
    ->  Statements = []
    ;   predicate_property(Module:Goal, number_of_rules(0))
    ->  findall(Goal, Module:Goal, Statements)
    ;   Goal \= query(_),
        \+ is_certain(Module:Goal)
    ->  throw(error(zoglog(input, uncertain_evidence), _))
    ;   goal_instances(Run, Module:Goal, Instances),
        pairs_keys(Instances, Statements)
    ).

case_literals(Run, Module, Case, Literals) :-
    (   Case == own
    ->  maplist(stated(Run, Module), [evidence(_), evidence(_, _)], Both),
        append(Both, Statements),
        findall(Module:Literal,
                ( member(Statement, Statements), evidence_literal(Statement, Literal) ),
                Given)
    ;   Given = Case
    ),
    maplist(finding(Run), Given, Literals).

%!  evidence_literal(@Statement, -Literal) is semidet.
%
%   Statement, an evidence/1,2, says Literal. Fails if its value is `none`.

evidence_literal(Statement, Literal) :-
    (   subsumes_term(evidence(_), Statement)
    ->  Statement = evidence(Literal)
    ;   subsumes_term(evidence(_, true), Statement)
    ->  arg(1, Statement, Literal)
    ;   subsumes_term(evidence(_, false), Statement)
    ->  arg(1, Statement, Goal),
        Literal = (\+ Goal)
    ;   \+ subsumes_term(evidence(_, none), Statement),
        throw(error(zoglog(input, bad_evidence(Statement)), _))
    ).

finding(Run, Module:Given, Literal) :-
    (   \+ ground(Given)
    ->  copy_term_nat(Given, Shown),
        numbervars(Shown, 0, _, [singletons(true)]),
        throw(error(zoglog(input, unbound_evidence(Shown)), _))
    ;   ( Given = (\+ Goal) ; Given = not(Goal) )
    ->  finding(Run, Module:Goal, Opposite),
        ( Opposite = not(Atom) -> Literal = Atom ; Literal = not(Opposite) )
    ;   Given = (Goal = Value),
        callable(Goal),
        memberchk(Value, [true, false]),
        \+ memberchk(Goal, [true, false])
    ->  evidence_literal(evidence(Goal, Value), Stated),
        finding(Run, Module:Stated, Literal)
    ;   must_be(callable, Given),
        goal_instances(Run, Module:Given, [_-Literal])
    ).

		 /*******************************
		 *          NUMBERING           *
		 *******************************/

% A state is Count-List: how many have a number, and the open end of their list.
rows([], _, [], Atoms, Atoms, Choices, Choices).
rows([rule(Head, Body, Choice)|Rules], Numbers, [[First, Number, Outcome|Rest]|Rows],
     Atoms0, Atoms, Choices0, Choices) :-
    all_numbered([Head|Body], Numbers, [First|Rest], Atoms0, Atoms1),
    (   Choice = Key-Outcome
    ->  numbered(Numbers, Key, Number, Choices0, Choices1)
    ;   Number = 0, Outcome = 0, Choices1 = Choices0
    ),
    rows(Rules, Numbers, Rows, Atoms1, Atoms, Choices1, Choices).

all_numbered([], _, [], State, State).
all_numbered([Literal|Literals], Numbers, [Number|Rest], State0, State) :-
    numbered(Numbers, Literal, Number, State0, State1),
    all_numbered(Literals, Numbers, Rest, State1, State).

numbered(Numbers, Term, Number, State0, State) :-
    (   trie_lookup(Numbers, Term, Number)
    ->  State = State0
    ;   Term = not(Atom)
    ->  numbered(Numbers, Atom, Positive, State0, State),
        Number is -Positive
    ;   State0 = Count-[Term|Later],
        Number is Count + 1,
        State = Number-Later,
        trie_insert(Numbers, Term, Number)
    ).

numbered_instance(Numbers, Instance-Atom, Instance-Number, State0, State) :-
    numbered(Numbers, Atom, Number, State0, State).

choices([], _, _, [], [], Kinds, Kinds).
choices([Key|Keys], Run, Numbers, [choice(Heads, Ref)|Choices], [Kind|Rest], Kinds0, Kinds) :-
    choice_clause(Run, Key, Heads, Ref),
    Key = Clause-_,
    pairs_keys(Heads, Written),
    numbered(Numbers, kind(Clause, Written, Ref), Number, Kinds0, Kinds1),
    Kind is Number - 1,
    choices(Keys, Run, Numbers, Choices, Rest, Kinds1, Kinds).

kind(Module, Purpose, Choices, kind(Clause, Written, Ref), kind(Key, Marks, Ref), Weights) :-
    Error = error(zoglog(_, _), _),
    catch(kind_weights(Module, Purpose, Clause-Written, Key, Marks, Weights),
          Error,
          (   Ref \== none
          ->  clause_source(Ref, Source),
              (   weight_row(Ref, Written, Choices, Row)
              ->  Cause = error(zoglog(_, at(Row, Error)), _)
              ;   Cause = Error
              ),
              throw(error(zoglog(_, at(Source, Cause)), _))
          ;   throw(Error)
          )).

% Row is where a table gave the clause Ref the probabilities Written. A missing cell knows its own.
weight_row(Ref, Written, Choices, Row) :-
    \+ ( member(Cell, Written), subsumes_term(@(_), Cell) ),
    once(( member(choice(Heads, Ref), Choices), pairs_keys(Heads, Written) )),
    clause_property(Ref, predicate(Module:Name/Arity)),
    functor(Head, Name, Arity),
    once(program_clause(Module:Head, Stored, Ref)),
    uncertain_body(Stored, _, General, Named),
    whole_rows(Module, Named, Body),
    pairs_keys(General, Weights),
    term_variables(Weights, Variables),
    subgoal(Module, Body, Context:Goal),
    callable(Goal),
    once(( member(Variable, Variables), contains_var(Variable, Goal) )),
    user_predicate(Context, Goal, Definer),
    General = Heads,
    clause(Definer:Goal, true, Fact),
    clause_source(Fact, Source),
    Source = row(_, _),
    source_text(Source, Row).

kind_weights(Module, Purpose, Clause-Written, Key, Marks, Weights) :-
    maplist(head_weight, Written, Found),
    maplist(marked, Found, Marks, Starts),
    copy_term(Clause-Written, Key),
    numbervars(Key, 0, _),
    (   Purpose == asking,
        \+ maplist(==(fixed), Marks),
        declared(Module, learned_weights(Key, Learned))
    ->  Weights = Learned
    ;   Purpose == asking,
        memberchk(random, Marks)
    ->  throw(error(zoglog(input, not_learned), _))
    ;   outcome_weights(Starts, Weights)
    ).

marked(Weight, Mark, Start) :-
    (   Weight = given(Start)
    ->  Mark = given
    ;   Weight == random
    ->  Mark-Start = random-0.0
    ;   Mark-Start = fixed-Weight
    ).

atom_name(Module, Atom, Name) :-
    (   atom_goal(Atom, Goal)
    ->  format(string(Name), '~W', [Goal, [quoted(true), numbervars(true), module(Module)]])
    ;   Name = ""
    ).

%!  atom_goal(+Atom, -Goal) is semidet.
%
%   Atom stands for Goal, whose variables are numbered. Fails for one that the user never wrote.

atom_goal(_:Goal, Goal).
atom_goal(some(Module:Goal), Goal) :-
    Module \== all.

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, uncertain_evidence)) -->
    [ 'A rule for evidence/1,2 may not depend on what is uncertain' ].
prolog:error_message(zoglog(_, bad_evidence(Statement))) -->
    [ '~p is not evidence. Write evidence(Goal, true) or evidence(Goal, false).'-[Statement] ].
prolog:error_message(zoglog(_, unbound_evidence(Goal))) -->
    [ 'The evidence ~W has a variable'-[Goal, [quoted(true), numbervars(true)]] ].
prolog:error_message(zoglog(_, not_learned)) -->
    [ 'This t(_) has no value yet. ',
      'Learn it, with kb.learn_probabilities or `zoglog prob --learn`, from examples that ',
      'bear on it.'
    ].
