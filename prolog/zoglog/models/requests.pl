:- module(zoglog_models_requests,
          [ model_goal/1,               % +Module:Goal
            model_request/3             % +Module, +Goal, -Request
          ]).
:- use_module(library(lists), [last/2]).
:- use_module('../program/changes', [cached/4]).
:- use_module('../program/decimals', [exact_here/0]).
:- use_module('../program/missing', [missing/1]).
:- use_module('../program/modules', [program_root/2]).
:- use_module('../program/predicates', [declared/2, user_predicate/3]).
:- autoload(library(terms), [mapsubterms/3]).

/** <module> What a goal asks of a model

A goal becomes a `request(Root, Key, Goal's name, Asked, Inputs)`, which `zoglog.hybrid` answers.
*/

%!  model_goal(+Goal) is semidet.
%
%   Goal, a Module:Goal, calls a model.

model_goal(Module:Goal) :-
    compound(Goal),
    compound_name_arity(Goal, Name, Arity),
    memberchk(Name/Arity, [probability/4, predicts/3, accepts/2, belief/4, best_decision/4]),
    \+ user_predicate(Module, Goal, _).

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
    (   question(Goal, Names, Values),
        ground(Names-Values)
    ->  (   exact_here
        ->  mapsubterms(as_float, Names-Values, Asked-Inputs)
        ;   Asked-Inputs = Names-Values
        )
    ;   throw(error(zoglog(input, bad_model_goal(Goal)), _))
    ).

% Models compute in floats.
as_float(Fraction, Float) :-
    rational(Fraction),
    \+ integer(Fraction),
    Float is float(Fraction).

model_key(Module, Model, Root-Key) :-
    findall(Each, declared(Module, model(Model, Each)), Keys),
    last(Keys, Key),
    program_root(Module, Root).

question(probability(_, Variable=State, Evidence, _), [Variable, Given|Names], Values) :-
    given(State, Given),
    is_list(Evidence),
    split_findings(Evidence, Names, Values).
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
    ( var(State) -> Given = @(none) ; \+ missing(State), Given = State ).

names_values(Pairs, Names, Values) :-
    is_list(Pairs),
    split_pairs(Pairs, Names, Values).

split_pairs([], [], []).
split_pairs([Name=Value|Pairs], [Name|Names], [Value|Values]) :-
    split_pairs(Pairs, Names, Values).

split_findings([], [], []).
split_findings([Finding|Findings], [Name|Names], [Value|Values]) :-
    (   Finding = (Name=Value)
    ->  true
    ;   Finding = do(Variable=Value),
        Name = do(Variable)
    ),
    split_findings(Findings, Names, Values).

:- multifile prolog:error_message//1.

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
