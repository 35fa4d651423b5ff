:- module(zoglog_host_api_consultation,
          [ consult_rows/7        % +Root, +Text, +Parameters, +Values, +Answers, +Asker, -Result
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../consultation/questions', [expected_text/2, question_text/3, question_value/3]).
:- use_module('../../consultation/rule_chain', [rule_chain/1, rule_row/2]).
:- use_module('../../consultation/running', [consultation/4]).
:- use_module('../../consultation/steps', [known_answers/3]).
:- use_module('../../proof/steps', [proof_rows/3]).
:- use_module('../../proof/wording', [goal_text/3]).
:- use_module('../queries', [answer_rows/3, text_goal/4, text_query/6]).
:- use_module('../wire', [host_call/4]).
:- autoload('../../consultation/interview', [dialogue/4]).

/** <module> Consultations, as Python asks for them
*/

%!  consult_rows(+Root, +Text, +Parameters, +Values, +Answers:list, +Asker, -Result:list) is det.
%
%   Consult on the goal Text, with Answers as for known_answers/3. Asker is callback(Function) or
%   console(Function). Result is [finished, Names, Bindings, Steps], or else
%   [stopped, QuestionText, Goal, Answers]. If the conclusion is undefined, the text says so, and
%   Goal is @(none).

consult_rows(Root, Text, Parameters, Values, Answers, Asker, Result) :-
    text_query(Root, Text, Parameters, Variables, Names-Outputs, Goal),
    Variables = Values,
    known_answers(Root, Answers, Known),
    (   Asker = console(Function)
    ->  dialogue(Root:Goal, Known, zoglog_host_api_consultation:console(Root, Function), Outcome)
    ;   Asker = callback(Function),
        consultation(Root:Goal, Known, callback(Root, Function), Outcome)
    ),
    (   Outcome = finished(Proof)
    ->  answer_rows(Names-Outputs, [], Bindings),
        proof_rows(Root, Proof, Steps),
        Result = [finished, Names, encoded(Bindings), Steps]
    ;   Outcome = stopped(Why, Pairs),
        (   Why = error(_, _)
        ->  message_to_string(Why, Words),
            Key = @(none)
        ;   question_row(Root, Why, [Words, Key|_])
        ),
        findall([Each, Value], ( member(Asked-Value, Pairs), goal_text(Root, Asked, Each) ), Rows),
        Result = [stopped, Words, Key, Rows]
    ).

question_row(Root, Question, [Words, Goal, Name, Options, Bounds]) :-
    Question = question(Key, Kind, _),
    question_text(Root, Question, Words),
    goal_text(Root, Key, Goal),
    functor(Kind, Name, _),
    ( Kind = menu(Options) -> true ; Options = [] ),
    (   Kind = number(Low, High)
    ->  maplist(bound, [Low, High], Bounds)
    ;   Bounds = [@(none), @(none)]
    ).

bound(Limit, Bound) :-
    ( number(Limit) -> Bound = Limit ; Bound = @(none) ).

callback(Root, Function, Question, _, Reply) :-
    question_row(Root, Question, Row),
    rule_chain(Rules),
    maplist(rule_row, Rules, Chain),
    host_call(Root, Function, [Chain|Row], Returned),
    (   Returned == undo
    ->  Reply = undo
    ;   Returned = [Given],
        question_value(Question, Given, Answer)
    ->  Reply = answer(Answer)
    ;   Returned = [Given],
        Question = question(_, Kind, _),
        Row = [_, Goal|_],
        expected_text(Kind, Expected),
        throw(error(zoglog(input, bad_answer(Goal, Expected, Given)), _))
    ).

:- public console/3.

console(Root, Function, say(Text)) :-
    host_call(Root, Function, [say, Text], _).
console(Root, Function, line(Prompt, Line)) :-
    host_call(Root, Function, [line, Prompt], Typed),
    (   Typed == @(none)
    ->  Line = end_of_file
    ;   atom_string(Typed, Line)
    ).
console(Root, _, goal(Text, Goal)) :-
    text_goal(Root, Text, [], Goal).
