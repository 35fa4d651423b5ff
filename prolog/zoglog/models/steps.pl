:- module(zoglog_models_steps, []).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, selectchk/3]).
:- use_module('../program/builtins', [comparison/4]).
:- use_module(python, [python_call/4]).
:- use_module(requests, [model_goal/1, model_request/3]).
:- autoload('../proof/steps', [rows_proof/3]).

/** <module> Proofs that continue inside a model

A model's own explanation is grafted under the goal that called it. The checker asks the model
again, and compares the two.
*/

:- multifile
    zoglog_proof_hooks:goal_tree/2,
    zoglog_proof_hooks:goal_failure/3.

zoglog_proof_hooks:goal_tree(Goal, Tree) :-
    model_goal(Goal),
    model_tree(Goal, Tree).

model_tree(Module:Goal, node(model, Goal, Source, Data, Children)) :-
    model_request(Module, Goal, request(Root, Key, Name, Asked, Inputs)),
    python_call(Root, model_steps, [Key, Name, Asked, Inputs], Rows),
    rows_proof(system, Rows, Proof),
    Steps =.. [steps|Proof],
    step_tree(Steps, 0, node(_, _, Source, Data, Children)).

step_tree(Steps, Id, node(Kind, Goal, Source, Data, Children)) :-
    Position is Id + 1,
    arg(Position, Steps, step(_, Kind, Goal, Source, Data, Premises)),
    maplist(step_tree(Steps), Premises, Children).

		 /*******************************
		 *           FAILURES           *
		 *******************************/

zoglog_proof_hooks:goal_failure(Module:Goal, _, node(failed, Goal, Source, Data, Children)) :-
    model_goal(Module:Goal),
    model_tree(Module:Goal, node(_, _, Source, Found, Children)),
    selectchk(text=Sentence, Found, Numbers),
    (   needed(Goal, Value)
    ->  split_string(Sentence, "", ".", [Said]),
        format(string(Text), "~w, but ~w was needed", [Said, Value])
    ;   Text = Sentence
    ),
    Data = [text=Text, worded= @(true)|Numbers].
zoglog_proof_hooks:goal_failure(_:Goal, Held, node(failed, Goal, none, Data, [])) :-
    comparison(Goal, Left, Name, Right),
    (   bound(Name, Words, _), Value = Left, Limit = Right
    ;   bound(Name, _, Words), Value = Right, Limit = Left
    ),
    float(Value),
    model_below(3, Held, Model),
    quantity(Model, Subject, Quantity, Result),
    Result == Value,
    catch(Needed is Limit, error(_, _), fail),
    !,
    figures(Value, Needed, Has, Needs),
    format(string(Text), "~w: ~w ~w, needed ~w~w", [Subject, Quantity, Has, Words, Needs]),
    Data = [text=Text, worded= @(true)].

needed(predicts(_, _, Value), Value) :- nonvar(Value).
needed(best_decision(_, _, Value, _), Value) :- nonvar(Value).

% How the limit reads when the model's number is on the left, and when it is on the right.
bound(>=, "", "at most ").
bound(>, "", "under ").
bound(=<, "at most ", "").
bound(<, "under ", "").

model_below(Depth, Trees, Goal) :-
    member(node(Kind, Found, _, _, Children), Trees),
    (   Kind == model
    ->  Goal = Found
    ;   succ(Deeper, Depth),
        model_below(Deeper, Children, Goal)
    ).

quantity(probability(_, Variable=State, _, P), Subject, probability, P) :-
    format(string(Subject), "~w = ~w", [Variable, State]).
quantity(belief(_, _, State, P), State, probability, P).
quantity(predicts(Model, _, Y), Model, estimate, Y).
quantity(best_decision(_, _, Decision, U), Decision, 'expected utility', U).

% Two decimals, or as many as tell the numbers apart.
figures(A, B, TextA, TextB) :-
    ( max(abs(A), abs(B)) >= 100 -> Least = 0 ; Least = 2 ),
    between(Least, 17, Digits),
    format(string(TextA), "~*f", [Digits, A]),
    format(string(TextB), "~*f", [Digits, B]),
    (   ( TextA \== TextB ; A =:= B ),
        number_string(Shown, TextB),
        abs(Shown - B) =< abs(B) / 100
    ;   Digits = 17
    ),
    !.
