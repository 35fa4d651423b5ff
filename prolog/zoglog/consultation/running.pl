:- module(zoglog_consultation_running,
          [ expand_declaration/3,       % +Directive, +Module, -Terms
            consultation/4              % +Module:Goal, +Known, :Ask, -Outcome
          ]).
:- use_module(library(apply), [exclude/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../explain/why', [explanation/3]).
:- use_module('../program/goals', [listed/2]).
:- use_module(asking, [stop_asking/0, used_answers/1, with_answers/4]).
:- use_module(questions, [askable_clause/3]).
:- use_module(steps, [with_asked_steps/4]).

/** <module> Consultations: backward chaining that asks for what it lacks

    :- askable(fever/1).
    :- askable(rash/2, menu([none, spots, blisters])).
    :- askable(age(P, _), [number(0, 120), question("How old is ~w?", [P])]).

The goal runs once, and waits at each question. Only `undo` starts it again.
*/

:- meta_predicate consultation(+, +, 3, -).

%!  expand_declaration(+Directive, +Module, -Terms:list) is det.
%
%   Terms are what Directive stands for in Module.

expand_declaration(askable(Given), Module, Terms) :-
    expand_declaration(askable(Given, []), Module, Terms).
expand_declaration(askable(Given, Option), _, Terms) :-
    listed(Given, Specifications),
    ( is_list(Option) -> Options = Option ; Options = [Option] ),
    findall(Term,
            ( member(Specification, Specifications),
              askable_clause(Specification, Options, Askable),
              arg(1, Askable, Pattern),
              functor(Pattern, Name, Arity),
              member(Term, [(:- dynamic(Name/Arity)), '$zoglog'(Askable)])
            ),
            Terms).

%!  consultation(+Goal, +Known:list, :Ask, -Outcome) is det.
%
%   Run Goal, a Module:Body, with the Key-Answer pairs in Known. Any other question that it needs
%   goes to call(Ask, Question, AnswersSoFar, Reply). Reply is answer(Answer), stop(Why), or `undo`
%   to take back the last answer.
%
%   Outcome is finished(Proof), which binds Goal to its first solution, or stopped(Why, Answers).
%   Why is also the error that says that Goal is undefined.

consultation(Module:Goal, Known, Ask, Outcome) :-
    catch(with_answers(Module, Known, replied(Ask), explained(Module:Goal, Proof)),
          '$zoglog reply'(Reply, Used),
          true),
    (   var(Reply)
    ->  Outcome = finished(Proof)
    ;   exclude(among(Used), Known, Unused),
        (   Reply = stop(Why)
        ->  append(Used, Unused, All),
            Outcome = stopped(Why, All)
        ;   ( append(Kept, [_], Used) -> true ; Kept = [] ),
            append(Kept, Unused, Fewer),
            consultation(Module:Goal, Fewer, Ask, Outcome)
        )
    ).

among(Pairs, Key-_) :-
    member(Other-_, Pairs),
    Other =@= Key.

explained(Module:Goal, Proof) :-
    Options = [suggest(false), careful(true), ran(zoglog_consultation_asking:stop_asking)],
    catch(explanation(Module:Goal, Options, Plain), error(zoglog(undefined, Why), _), true),
    used_answers(Used),
    (   var(Why)
    ->  with_asked_steps(Module, Used, Plain, Proof)
    ;   stop_asking,
        throw('$zoglog reply'(stop(error(zoglog(undefined, Why), _)), Used))
    ).

replied(Ask, Question, Used, Answer) :-
    call(Ask, Question, Used, Reply),
    (   Reply = answer(Answer)
    ->  true
    ;   throw('$zoglog reply'(Reply, Used))
    ).
