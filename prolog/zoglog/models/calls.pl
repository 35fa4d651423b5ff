:- module(zoglog_models_calls,
          [ model_solution/2,           % +Module, +Goal
            model_request/3,            % +Module, +Goal, -Request
            python_keys/2               % +Root, -Keys
          ]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [last/2]).
:- use_module('../host/wire', [host_call/4, use_transport/1]).
:- use_module('../program/predicates', [cached/4, declared/2, program_root/2]).
:- use_module(steps, []).

/** <module> Calling models, which live in Python

`'$zoglog'(model(Name, Key))` says that Python keeps the model Name under Key. A goal becomes a
`request(Root, Key, Goal's name, Asked, Inputs)`; see `zoglog.hybrid.adapters` for the rest.

In plain swipl, Python is reached through library(janus).
*/

:- public expand_declaration/3, janus_call/2.

expand_declaration(model(Name, Specification), Module, ['$zoglog'(model(Name, Key))]) :-
    must_be(atom, Name),
    (   prolog_load_context(directory, Directory)
    ->  true
    ;   Directory = '.'
    ),
    reach_python,
    program_root(Module, Root),
    host_call(Root, load_model, [Directory, Specification], Key).

reach_python :-
    (   zoglog_host_wire:transport(_)
    ->  true
    ;   exists_source(library(janus))
    ->  use_module(library(janus), []),
        module_property(zoglog_models_calls, file(Here)),
        forall(absolute_file_name('../../../pyhost', Checkout,
                                  [relative_to(Here), file_type(directory), access(exist),
                                   file_errors(fail)]),
               janus(py_add_lib_dir(Checkout))),
        use_transport(janus_call)
    ;   throw(error(zoglog(input, no_python), _))
    ).

janus_call(Request, Reply) :-
    janus(py_call('zoglog.hybrid.embedded':answer(Request), Reply, [py_string_as(string)])).

% library(janus) may not be there to check these calls against.
janus(Goal) :-
    Module = janus,
    call(Module:Goal).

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
        host_call(Root, model, [Key, Name, Asked, Inputs], Answer)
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

%!  model_request(+Module, +Goal, -Request) is det.
%
%   Request is what Python must answer for Goal.

model_request(Module, Goal, request(Root, Key, Name, Asked, Inputs)) :-
    arg(1, Goal, Model),
    functor(Goal, Name, _),
    (   atom(Model),
        cached(Module, model(Model), Root-Key, model_key(Module, Model, Root-Key))
    ->  true
    ;   findall(Known, declared(Module, model(Known, _)), Models),
        throw(error(zoglog(input, no_model(Model, Models)), _))
    ),
    (   question(Goal, Asked, Inputs),
        ground(Asked-Inputs)
    ->  true
    ;   throw(error(zoglog(input, bad_model_goal(Goal)), _))
    ).

model_key(Module, Model, Root-Key) :-
    findall(Each, declared(Module, model(Model, Each)), Keys),
    last(Keys, Key),
    program_root(Module, Root).

question(probability(_, Variable=State, Evidence, _), [Variable, Given|Names], Values) :-
    given(State, Given),
    names_values(Evidence, Names, Values).
question(predicts(_, Features, _), Names, Values) :-
    names_values(Features, Names, Values).
question(accepts(_, Word), [], Word).
question(belief(_, Observations, Asked, _), Parts, Observations) :-
    is_list(Observations),
    (   nonvar(Asked),
        Asked = (Variable=State)
    ->  Parts = [Variable, Given]
    ;   State = Asked,
        Parts = [Given]
    ),
    given(State, Given).
question(best_decision(_, Evidence, _, _), Names, Values) :-
    names_values(Evidence, Names, Values).

given(State, Given) :-
    ( var(State) -> Given = @(none) ; State \== @(none), Given = State ).

names_values(Pairs, Names, Values) :-
    is_list(Pairs),
    split_pairs(Pairs, Names, Values).

split_pairs([], [], []).
split_pairs([Name=Value|Pairs], [Name|Names], [Value|Values]) :-
    split_pairs(Pairs, Names, Values).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, no_python)) -->
    [ 'Models need Python. Use `zoglog repl`, or an SWI-Prolog that has library(janus).' ].
prolog:error_message(zoglog(_, no_model(Name, Known))) -->
    [ 'There is no model ~p. '-[Name] ],
    (   { Known == [] }
    ->  [ 'Declare it with `:- model`, or attach it from Python.' ]
    ;   { atomic_list_concat(Known, ', ', Listed) },
        [ 'The models are: ~w.'-[Listed] ]
    ).
prolog:error_message(zoglog(_, bad_model_goal(Goal))) -->
    { copy_term_nat(Goal, Shown), numbervars(Shown, 0, _, [singletons(true)]) },
    [ '~W has an input that is unbound, or is not a list of Name=Value. '-
      [Shown, [quoted(true), numbervars(true), max_depth(12), spacing(next_argument)]],
      'Only the state and the result may be unbound.'
    ].
