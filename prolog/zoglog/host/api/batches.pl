:- module(zoglog_host_api_batches,
          [ first_answers/6,            % +Root, +Text, +Parameters, +Rows, +Errors, -Result
            has_no_effect/3,            % +Root, +Text, -Truth
            some_answers/5              % +Root, +Text, +Parameters, +Rows, -Lists
          ]).
:- use_module(library(apply), [maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3]).
:- use_module('../../ebl/entries', [shortcut/3]).
:- use_module('../../program/linking', [linked_goal/3]).
:- use_module('../../program/predicates', [declared/2]).
:- use_module('../queries', [answer_rows/3, text_query/6]).
:- use_module('../tabling', [make_room/0]).
:- use_module('../solving', [first_solution/3]).
:- use_module('../wire', [host_call/4]).
:- autoload(library(solution_sequences), [limit/2]).
:- autoload('../../program/effects', [effect_free/1, reachable/2]).
:- autoload('../errors', [error_json/2]).

/** <module> One goal for each of many rows

A model answers a thousand calls at once for little more than one. So where a goal has no side
effects, each row runs until it first needs a model; the models answer all those rows together; and
the rows run again from the start, with the answers so far given back in order.
*/

%!  first_answers(+Root, +Text, +Parameters, +Rows:list, +Errors, -Result) is det.
%
%   Result is [Names, Answers], with the first answer, `null` or an error for each row of values.
%   If Errors is `raise`, the rows after an error may be left out.

first_answers(Root, Text, Parameters, Rows, Errors, [Names, encoded(Answers)]) :-
    text_query(Root, Text, Parameters, Values, Names-Outputs, Goal),
    linked_goal(Root, Goal, Linked),
    Query = query(Values, Root:Linked, Names-Outputs),
    (   Rows = [_, _|_],
        batchable(Root:Goal)
    ->  maplist(pending, Rows, Answers, Pending),
        rounds(8, Query, Pending)
    ;   findall(Answer,
                ( member(Values, Rows),
                  first_answer(Query, Answer),
                  ( Errors == raise, Answer = {"e":_} -> ! ; true )
                ),
                Answers)
    ).

first_answer(query(_, Goal, Outputs), Answer) :-
    make_room,
    catch(solved(Goal, Outputs, Answer), Error, failure(Error, Answer)).

solved(Root:Goal, Outputs, Answer) :-
    ( shortcut(Root, Goal, Call) -> true ; Call = Root:Goal ),
    (   first_solution(Root, Goal, Call)
    ->  answer_rows(Outputs, [], Answer)
    ;   Answer = null
    ).

failure(Error, Answer) :-
    (   Error == zoglog_batch
    ->  Answer = null
    ;   error_json(Error, Answer)
    ).

%!  has_no_effect(+Root, +Text, -Truth) is det.
%
%   Truth says whether the goal Text may be run again unasked.

has_no_effect(Root, Text, @(Truth)) :-
    text_query(Root, Text, [], _, _, Goal),
    ( effect_free(Root:Goal) -> Truth = true ; Truth = false ).

%!  some_answers(+Root, +Text, +Parameters, +Rows:list, -Lists:list) is det.
%
%   Lists has for each row its first answers, as far as they come cheaply and with no side effect.
%   A value that is not atomic is given as `[]`.

some_answers(Root, Text, Parameters, Rows, Lists) :-
    text_query(Root, Text, Parameters, Values, _-Outputs, Goal),
    findall(Answers, ( member(Values, Rows), cheap_answers(Root:Goal, Outputs, Answers) ), Lists).

cheap_answers(Goal, Outputs, Answers) :-
    effect_free(Goal),
    Some = findall(Atomic, ( limit(500, Goal), maplist(if_atomic, Outputs, Atomic) ), Answers),
    catch(call_with_inference_limit(Some, 50_000, Result), error(_, _), fail),
    Result \== inference_limit_exceeded,
    !.
cheap_answers(_, _, []).

if_atomic(Value, Atomic) :-
    ( ( atom(Value) ; integer(Value) ) -> Atomic = Value ; Atomic = [] ).

% A table would keep some of a model's answers, and so disturb their order. A Python function
% would be called again in each round.
batchable(Root:Goal) :-
    declared(Root, model(_, _)),
    !,
    effect_free(Root:Goal),
    reachable(Root:Goal, Predicates),
    \+ ( member(Module:Name/Arity, Predicates),
         functor(Head, Name, Arity),
         ( predicate_property(Module:Head, tabled) ; declared(Module, function(Name/Arity, _, _)) )
       ).

pending(Values, Answer, row(Values, [], Answer)).

rounds(_, _, []) :-
    !.
rounds(0, Query, Rows) :-
    !,
    maplist(alone(Query), Rows).
rounds(Left, Query, Rows) :-
    findall(Outcome,
            ( member(row(Values, Known, _), Rows), attempt(Query, Values, Known, Outcome) ),
            Outcomes),
    waiting(Outcomes, Rows, Waiting),
    keysort(Waiting, Sorted),
    group_pairs_by_key(Sorted, Groups),
    answered(Groups, Query, Next),
    Fewer is Left - 1,
    rounds(Fewer, Query, Next).

alone(Query, row(Values, _, Answer)) :-
    findall(Found, ( arg(1, Query, Values), first_answer(Query, Found) ), [Answer]).

attempt(Query, Values, Known, Outcome) :-
    arg(1, Query, Values),
    Batch = batch(Known, none),
    b_setval('$zoglog batch', Batch),
    first_answer(Query, Answer),
    arg(2, Batch, Request),
    ( Request == none -> Outcome = done(Answer) ; Outcome = Request ).

waiting([], [], []).
waiting([Outcome|Outcomes], [Row|Rows], Waiting) :-
    (   Outcome = request(Root, Key, Name, Asked, Inputs)
    ->  Waiting = [call(Root, Key, Name, Asked)-(Inputs-Row)|Rest]
    ;   Outcome = done(Answer),
        arg(3, Row, Answer),
        Waiting = Rest
    ),
    waiting(Outcomes, Rows, Rest).

% If a batch raises an error, each of its rows is run alone to find whose error it is.
answered([], _, []).
answered([call(Root, Key, Name, Asked)-Pairs|Groups], Query, Next) :-
    pairs_keys_values(Pairs, Inputs, Rows),
    (   catch(host_call(Root, model_batch, [Key, Name, Asked, Inputs], Answers), error(_, _), fail)
    ->  informed(Rows, Answers, Next, Rest)
    ;   maplist(alone(Query), Rows),
        Next = Rest
    ),
    answered(Groups, Query, Rest).

informed([], [], Rest, Rest).
informed([row(Values, Before, Result)|Rows], [Answer|Answers], [row(Values, Known, Result)|Next],
         Rest) :-
    append(Before, [Answer], Known),
    informed(Rows, Answers, Next, Rest).
