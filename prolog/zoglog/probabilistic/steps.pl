:- module(zoglog_probabilistic_steps,
          [ probability_of/3            % +Module:Goal, +Evidence, -Probability
          ]).
:- use_module(library(apply), [foldl/5, maplist/3]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [append/2, member/2, nth0/3, nth1/3]).
:- use_module(library(pairs), [pairs_keys_values/3, pairs_values/2]).
:- use_module('../models/python', [python_call/4]).
:- use_module('../program/modules', [program_root/2]).
:- use_module('../program/predicates', [user_predicate/3]).
:- use_module('../program/sources', [clause_source/2]).
:- use_module(questions, [atom_goal/2, question/5]).
:- autoload(library(varnumbers), [varnumbers/2]).
:- autoload('../proof/templates', [goal_sentence/3]).
:- autoload('../proof/wording', [goal_text/3]).

/** <module> prob/2,3, and its step in a proof

Under the step are the likeliest proofs of the goal, and the uncertain facts whose truth would move
its probability most. The checker works all of it out again, and compares.
*/

%!  probability_of(+Goal, +Evidence, -Probability:float) is nondet.
%
%   As prob/3. Evidence is `own` or given(Module:List).

probability_of(Qualified, Evidence, Probability) :-
    asked(probabilities, Qualified, Evidence, _:Goal, Question, Probabilities),
    arg(2, Question, [Instances]),
    pairs_keys_values(Instances, Goals, _),
    pairs_keys_values(Answers, Goals, Probabilities),
    member(Goal-Probability, Answers).

asked(Wanted, Qualified, Evidence, Module:Goal, Question, Answer) :-
    strip_module(Qualified, Module, Goal),
    must_be(callable, Goal),
    (   Evidence = given(Given)
    ->  strip_module(Given, Context, Literals),
        must_be(list, Literals),
        findall(Context:Literal, member(Literal, Literals), Case)
    ;   Case = own
    ),
    question(Module, [Module:Goal], [Case], asking, Question),
    Question = question(Sent, [Instances], [Findings], _, _, _),
    pairs_values(Instances, Numbers),
    program_root(Module, Root),
    python_call(Root, probabilistic, [Wanted, Sent, Numbers, Findings], Answer).

:- multifile zoglog_proof_hooks:goal_tree/2, zoglog_proof_hooks:goal_failure/3.

zoglog_proof_hooks:goal_tree(Module:Step, node(model, Step, none, Data, Children)) :-
    reasons(Module:Step, Data, Children),
    % The answer of a goal with variables may have another probability than the ground goal has.
    functor(Step, _, Arity),
    arg(Arity, Step, Found),
    memberchk(probability=Probability, Data),
    \+ ( number(Found), abs(Found - Probability) > 1.0e-9 ).

zoglog_proof_hooks:goal_failure(Module:Step, _, node(failed, Step, none, Data, Children)) :-
    reasons(Module:Step, [text=Said|Numbers], Children),
    functor(Step, _, Arity),
    arg(Arity, Step, Needed),
    format(string(Text), "~w, but ~w was needed", [Said, Needed]),
    Data = [text=Text|Numbers].

reasons(Module:Step, Data, Children) :-
    (   Step = prob(Asked, _)
    ->  Evidence = own
    ;   Step = prob(Asked, Given, _),
        Evidence = given(Module:Given)
    ),
    \+ user_predicate(Module, Step, _),
    ground(Asked),
    asked(reasons, Module:Asked, Evidence, _:Goal, Question, [[P, Percent], Proofs, Influences]),
    Question = question(_, _, [Findings], Atoms, Choices, _),
    In = in(Module, Goal, Atoms, Choices),
    words(Module, Goal, Subject),
    given_words(Findings, In, Condition),
    format(string(Text), "the probability of ~w is ~w~w", [Subject, Percent, Condition]),
    Data = [text=Text, worded= @(true), probability=P],
    foldl(proof_tree(In), Proofs, ProofTrees, 1, _),
    maplist(influence_tree(In), Influences, Lines),
    (   Lines == []
    ->  Moving = []
    ;   Moving = [node(model, influences(Goal), none,
                       [text="what would move it most", worded= @(true)], Lines)]
    ),
    append([ProofTrees, Moving], Children).

given_words(Findings, In, Words) :-
    length(Findings, Count),
    (   Count =:= 0
    ->  Words = ""
    ;   Count > 4
    ->  format(string(Words), ", given ~D findings", [Count])
    ;   maplist(literal(In), Findings, Literals),
        arg(1, In, Module),
        maplist(words(Module), Literals, Texts),
        atomic_list_concat(Texts, ' and ', Joined),
        string_concat(", given ", Joined, Words)
    ).

literal(in(_, _, Atoms, _), Number, Literal) :-
    Position is abs(Number),
    nth1(Position, Atoms, Atom),
    atom_goal(Atom, Frozen),
    varnumbers(Frozen, Goal),
    ( Number < 0 -> Literal = (\+ Goal) ; Literal = Goal ).

proof_tree(In, [[P, Percent], Conditions], node(model, proof(Goal, Rank), none, Data, Children),
           Rank, Next) :-
    Next is Rank + 1,
    arg(2, In, Goal),
    nth1(Rank, ["the likeliest proof", "the second likeliest", "the third likeliest"], Which),
    (   Conditions == []
    ->  format(string(Text), "~w needs nothing uncertain", [Which])
    ;   format(string(Text), "~w has a prior probability of ~w", [Which, Percent])
    ),
    Data = [text=Text, worded= @(true), probability=P],
    maplist(condition_tree(In), Conditions, Children).

condition_tree(In, [Choice, Outcome, [P, Percent]], node(model, Goal, Source, Data, [])) :-
    arg(1, In, Module),
    (   Choice =:= 0
    ->  Negative is -Outcome,
        literal(In, Negative, Goal),
        Source = none,
        words(Module, Goal, '~w', Text),
        Data = [text=Text, worded= @(true)]
    ;   outcome(In, Choice, Outcome, Goal, Source),
        words(Module, Goal, '~w', Subject),
        format(string(Text), "~w, with a chance of ~w", [Subject, Percent]),
        Data = [text=Text, worded= @(true), probability=P]
    ).

influence_tree(In, [Choice, Outcome, [So, IfSo], [Not, IfNot]],
               node(model, Goal, Source, Data, [])) :-
    outcome(In, Choice, Outcome, Goal, Source),
    arg(1, In, Module),
    words(Module, Goal, '~w', Subject),
    format(string(Text), "~w: ~w if so, ~w if not", [Subject, IfSo, IfNot]),
    Data = [text=Text, worded= @(true), if_true=So, if_false=Not].

outcome(in(_, _, _, Choices), Choice, Outcome, Goal, Source) :-
    nth1(Choice, Choices, choice(Heads, Ref)),
    nth0(Outcome, Heads, _-Goal),
    ( Ref == none -> Source = none ; clause_source(Ref, Source) ).

words(Module, Goal, Words) :-
    words(Module, Goal, '"~w"', Words).

words(Module, Goal, Quoted, Words) :-
    (   goal_sentence(Module, Goal, Sentence)
    ->  format(string(Words), Quoted, [Sentence])
    ;   goal_text(Module, Goal, Words)
    ).
