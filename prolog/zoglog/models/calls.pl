:- module(zoglog_models_calls,
          [ model_solution/2,           % +Module, +Goal
            python_keys/2               % +Root, -Keys
          ]).
:- use_module(library(error), [must_be/2]).
:- use_module('../program/modules', [program_root/2]).
:- use_module('../program/predicates', [declared/2]).
:- use_module(python, [python_call/4]).
:- use_module(requests, [model_request/3]).
:- use_module(steps, []).

/** <module> Calling models, which live in Python

`'$zoglog'(model(Name, Key))` says that Python keeps the model Name under Key.
*/

:- public expand_declaration/3.

expand_declaration(model(Name, Specification), Module, ['$zoglog'(model(Name, Key))]) :-
    must_be(atom, Name),
    (   prolog_load_context(directory, Directory)
    ->  true
    ;   Directory = '.'
    ),
    program_root(Module, Root),
    python_call(Root, load_model, [Directory, Specification], Key).

%!  python_keys(+Root, -Keys:list) is det.
%
%   Keys are those of the models and functions that Root names.

python_keys(Root, Keys) :-
    findall(Key, ( declared(Root, model(_, Key)) ; declared(Root, function(_, Key, _)) ), Keys).

%!  model_solution(+Module, +Goal) is nondet.
%
%   Goal, one of those in goals.pl, is true.

model_solution(Module, Goal) :-
    (   nb_current('$zoglog batch', Batch),
        Batch = batch(Known, _)
    ->  batch_answer(Known, Batch, Module, Goal, Answer)
    ;   model_request(Module, Goal, request(Root, Key, Name, Asked, Inputs)),
        python_call(Root, model, [Key, Name, Asked, Inputs], Answer)
    ),
    solution(Goal, Answer).

% See host/api/batches.pl. A row that needs one more answer notes its request, and gives up.
batch_answer([Answer|Later], Batch, _, _, Answer) :-
    nb_linkarg(1, Batch, Later).
batch_answer([], Batch, Module, Goal, _) :-
    (   arg(2, Batch, none)
    ->  model_request(Module, Goal, Request),
        nb_setarg(2, Batch, Request)
    ;   true
    ),
    throw(zoglog_batch).

solution(probability(_, _=State, _, P), Pairs) :-
    state_number(Pairs, State, P).
solution(predicts(_, _, Prediction), [Value]) :-
    same_state(Prediction, Value).
solution(accepts(_, _), [_]).
solution(belief(_, _, Asked, P), Pairs) :-
    ( nonvar(Asked), Asked = (_=State) -> true ; State = Asked ),
    state_number(Pairs, State, P).
solution(best_decision(_, _, Decision, Utility), [Name, Best, Utility]) :-
    ( nonvar(Decision), Decision = (Named=Option) -> Named = Name ; Option = Decision ),
    same_state(Option, Best).

state_number([State0, Number0|Pairs], State, Number) :-
    (   Pairs == []
    ->  State-Number = State0-Number0
    ;   ( State-Number = State0-Number0 ; state_number(Pairs, State, Number) )
    ).

same_state(State, Value) :-
    (   State = Value
    ->  true
    ;   number(State),
        number(Value)
    ->  State =:= Value
    ;   atomic(State),
        atomic(Value),
        atom_string(State, Text),
        atom_string(Value, Text)
    ).
