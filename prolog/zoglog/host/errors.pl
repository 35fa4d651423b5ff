:- module(zoglog_host_errors,
          [ error_json/2,               % +Error, -Json
            error_text/3                % +Error, -Kind, -Text
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/culprits', [raising_rule/2, refusing_table/2, rule_words//2]).
:- use_module('../program/generated', [original_predicate/2]).
:- use_module('../program/library', [own_module/1]).
:- use_module('../program/lint', []).
:- use_module('../program/nesting', [shallow/1]).
:- use_module('../proof/wording', [abridged/2, small/1]).
:- use_module(wire, [result_json/2]).
:- autoload('../probabilistic/syntax', [problog_library/1]).

/** <module> Prolog's exceptions, as Python raises them

An error of ours is `error(zoglog(Kind, Message), _)`. Kind chooses Python's class: `input`,
`limit`, `undefined`, `verification`, `prolog`, or `python` for one on its way back to Python.
*/

%!  error_json(+Error, -Json) is det.
%
%   Json is Error on the wire.

error_json(Error, {"e":Json}) :-
    innermost(Error, Cause),
    (   Cause = error(zoglog(python, raised(Id, _)), _)
    ->  Parts = [python, '', Id]
    ;   error_text(Error, Kind, Text),
        (   Cause = error(Formal, _)
        ->  Ball = Formal
        ;   Ball = Cause
        ),
        (   small(Ball),
            acyclic_term(Ball)
        ->  Parts = [Kind, Text, Ball]
        ;   Parts = [Kind, Text, @(none)]
        )
    ),
    result_json(Parts, Json).

innermost(Error, Cause) :-
    (   subsumes_term(error(zoglog(_, at(_, _)), _), Error)
    ->  Error = error(zoglog(_, at(_, Inner)), _),
        innermost(Inner, Cause)
    ;   Cause = Error
    ).

%!  error_text(+Error, -Kind, -Text:string) is det.
%
%   Text says what is wrong. `error(zoglog(_, at(Place, Error)), _)` adds a place to any error.

error_text(error(zoglog(_, at(Place, Error)), _), Kind, Text) :-
    !,
    error_text(Error, Kind, Cause),
    format(string(Text), '~w: ~w', [Place, Cause]).
error_text(Error, Kind, Text) :-
    ( shallow(Error) -> Shown = Error ; abridged(Error, Shown) ),
    error_message(Shown, Kind, Message),
    !,
    message_to_string(Message, Text).

error_message(error(zoglog(Kind, Message), _), Kind, error(zoglog(Kind, Message), _)).
error_message(error(syntax_error(What), Context), input, zoglog(syntax(What, Advice))) :-
    ( subsumes_term(advice(_), Context) -> Context = advice(Advice) ; Advice = [] ).
error_message(error(existence_error(procedure, Qualified), _), prolog,
              zoglog(lint(undefined(Indicator, Module)))) :-
    strip_module(Qualified, Module, Indicator),
    Indicator = _/_.
error_message(error(existence_error(source_sink, library(Name)), _), input,
              error(zoglog(input, problog_only(library(Name))), _)) :-
    problog_library(Name).
error_message(error(resource_error(c_stack), _), limit, zoglog(c_stack)).
error_message(error(resource_error(Resource), Context), limit, Message) :-
    (   is_dict(Context)
    ->  ( looping(Context, Indicator) -> true ; Indicator = none ),
        Megabytes is Context.stack_limit // 1024,
        Message = zoglog(overflow(Indicator, Megabytes))
    ;   Message = error(resource_error(Resource), _)
    ).
error_message(Error, prolog, zoglog(in_rule(Error, Rule))) :-
    raising_rule(Error, Rule).
error_message(Error, prolog, zoglog(moded(Indicator, Value))) :-
    refusing_table(Error, Indicator),
    Error = error(uninstantiation_error(Value), _).
error_message(error(Formal, Context), prolog, error(Formal, Shown)) :-
    (   subsumes_term(context(_:_, _), Context),
        Context = context(Module:Caller, _),
        ( Caller == catch/3 ; own_module(Module) )
    ->  true
    ;   Shown = Context
    ).
error_message(Ball, prolog, zoglog(uncaught(Ball))).

looping(Context, Name/Arity) :-
    member(Key, [non_terminating, cycle, stack]),
    get_dict(Key, Context, Frames),
    member(frame(_, Module:Goal, _), Frames),
    functor(Goal, Running, Count),
    original_predicate(Module:Running/Count, _:Name/Arity).

:- multifile prolog:message//1.

prolog:message(zoglog(overflow(none, Megabytes))) -->
    !,
    [ 'The goal needs more than the ~D MB of stack that it may use.'-[Megabytes] ].
prolog:message(zoglog(overflow(Indicator, Megabytes))) -->
    [ '~q recursed until it had used all ~D MB of stack. '-[Indicator, Megabytes],
      'If it is left-recursive or its data has cycles, add `:- table ~q.`'-[Indicator]
    ].
prolog:message(zoglog(syntax(What, Advice))) -->
    prolog:translate_message(error(syntax_error(What), _)),
    Advice.
prolog:message(zoglog(in_rule(Error, Rule))) -->
    prolog:translate_message(Error),
    [ ',' ], rule_words(in, Rule), [ '.' ],
    (   { Error = error(instantiation_error, _) }
    ->  [ ' A variable has no value yet: check its spelling, and the order of the conditions.' ]
    ;   []
    ).
prolog:message(zoglog(moded(Indicator, Value))) -->
    [ '~q is tabled with a mode such as min or max, so that argument cannot be given (it is ~p). '-
      [Indicator, Value],
      'Put a new variable there, and compare it afterwards, as in `Best = ~p`.'-[Value] ].
prolog:message(zoglog(c_stack)) -->
    [ 'A term is nested too deeply to be read, written or asserted.' ].
prolog:message(zoglog(uncaught(Ball))) -->
    [ 'The goal threw ~W'-[Ball, [quoted(true), max_depth(12)]] ].
