:- module(zoglog_models_goals,
          [ probability/4,              % :Net, ?Variable=State, +Evidence, -Probability
            predicts/3,                 % :Model, +Features, ?Prediction
            accepts/2,                  % :Dfa, +Word
            belief/4,                   % :Model, +Observations, ?State, -Probability
            best_decision/4             % :Diagram, +Evidence, ?Decision, -Utility
          ]).
:- autoload(calls, [model_solution/2]).

/** <module> The goals that reach learned models

A model is named by `:- model`, or attached from Python. States match by their text, so `0` and
`'0'` are one state. A finding whose value is missing is unobserved.
*/

:- meta_predicate
    probability(:, ?, +, -),
    predicts(:, +, ?),
    accepts(:, +),
    belief(:, +, ?, -),
    best_decision(:, +, ?, -).

%!  probability(:Net, ?Asked, +Evidence:list, -Probability:float) is nondet.
%
%   Asked, a Variable=State, has Probability given Evidence, a list of the same. An unbound State
%   enumerates. In Evidence, do(Variable=State) sets a variable from outside.

probability(Module:Net, Asked, Evidence, P) :-
    model_solution(Module, probability(Net, Asked, Evidence, P)).

%!  predicts(:Model, +Features:list, ?Prediction) is semidet.
%
%   Model gives Prediction for Features, a list of Name=Value.

predicts(Module:Model, Features, Prediction) :-
    model_solution(Module, predicts(Model, Features, Prediction)).

%!  accepts(:Dfa, +Word) is semidet.
%
%   Dfa accepts Word, a list of symbols or a text.

accepts(Module:Dfa, Word) :-
    model_solution(Module, accepts(Dfa, Word)).

%!  belief(:Model, +Observations:list, ?State, -Probability:float) is nondet.
%
%   After Observations, Model is in State with Probability. For a dynamic network, each
%   observation is a list of Variable=State, and State is a Variable=State.

belief(Module:Model, Observations, State, P) :-
    model_solution(Module, belief(Model, Observations, State, P)).

%!  best_decision(:Diagram, +Evidence:list, ?Decision, -Utility:float) is semidet.
%
%   Decision is the best option of the next open decision, and Utility is its expected utility.
%   Decision may also be given as Name=Option.

best_decision(Module:Diagram, Evidence, Decision, Utility) :-
    model_solution(Module, best_decision(Diagram, Evidence, Decision, Utility)).

:- multifile zoglog_program_hooks:pure/1, sandbox:safe_meta/2.

zoglog_program_hooks:pure(Goal) :-
    predicate_property(Goal, implementation_module(zoglog_models_goals)).

% A goal may name no module, since that could be another knowledge base's.
sandbox:safe_meta(zoglog_models_goals:Goal, []) :-
    predicate_property(zoglog_models_goals:Goal, exported),
    arg(1, Goal, Model),
    atom(Model).
