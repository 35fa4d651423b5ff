:- module(zoglog_host_wire,
          [ text_request/2,             % +Text, -Term
            json_text/2,                % +Json, -Text
            result_json/2,              % +Term, -Json
            answer_json/3,              % +Values, +Names, -Json
            constants/2,                % +Values, -Json
            host_call/4,                % +Root, +Name, +Arguments, -Result
            poll_host/1,                % +Engine
            use_transport/1             % :Python
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module('../program/decimals', [decimal_text/2, exact_here/0]).
:- use_module('../program/internals', [abort_ball/1]).
:- set_prolog_flag(optimise, true).
:- use_module('../program/missing', [missing/1]).

/** <module> The wire format between Python and Prolog

One text goes each way, and each side reads with a parser that is written in C.

Python writes a Prolog term without operators, in which "text" is an atom.

Prolog writes JSON, as a term that writeq/1 prints as such. Atoms, strings, most numbers and lists
are themselves. `{"t": Tokens}` is any other term, in postfix so that depth is no limit: a token is
a constant, or `["c", Name, Arity]`, `["l", Length]`, `["d", Length]` after a dict's tag and pairs,
`["v", Name]`, `["r", HexNumerator, HexDenominator]`, `["n", Digits]` for an exact decimal, or
`["f", Text]` for a float that is not finite. `{"d": Pairs}` is a dict, and
`{"e": [Kind, Message, Term]}` an error. A missing cell is `null`.
*/

%!  use_transport(:Python) is det.
%
%   call(Python, +Request:string, -Reply) reaches Python. It fails to stop the request.

:- meta_predicate use_transport(2).
:- dynamic transport/1.

use_transport(Python) :-
    retractall(transport(_)),
    assertz(transport(Python)).

:- multifile zoglog_models_python:connection/1.

zoglog_models_python:connection(zoglog_host_wire:host_call) :-
    transport(_).

:- set_module(zoglog_request:base(system)).
:- set_prolog_flag(zoglog_request:double_quotes, atom).

%!  text_request(+Text:string, -Term) is det.
%
%   Term is what Python wrote.

text_request(Text, Term) :-
    read_term_from_atom(Text, Term, [module(zoglog_request)]).

%!  json_text(+Json, -Text:string) is det.
%
%   Text is Json as Python reads it.

json_text(Json, Text) :-
    (   atom(Json)
    ->  atom_string(Json, Text)
    ;   format(string(Text), '~q', [Json])
    ).

%!  host_call(+Root, +Name:atom, +Arguments:list, -Result) is det.
%
%   Result is what the Python function that the knowledge base Root exposes as Name returns. Its
%   exception passes through Prolog as error(zoglog(python, raised(Id, Text)), _).

host_call(Root, Name, Arguments, Result) :-
    answer_json([Root, Name|Arguments], [], Json),
    json_text(Json, Request),
    transport(Python),
    (   call(Python, Request, Text)
    ->  text_request(Text, Reply)
    ;   stop_request
    ),
    host_reply(Reply, Value),
    Result = Value.

%!  poll_host(+Engine:integer) is det.
%
%   Let Python run its signal handlers, and look at the clock. No term is read or written: this may
%   interrupt write/1, and would then switch off its guard of the C stack.

poll_host(Engine) :-
    atomics_to_string(['["none","poll",', Engine, ']'], Request),
    transport(Python),
    ( call(Python, Request, _) -> true ; stop_request ).

host_reply(returned(Value), Value).
host_reply(raised(Id, Text), _) :-
    throw(error(zoglog(python, raised(Id, Text)), _)).

% Abandon the request that is running, in a way that catch/3 cannot undo. The signal stops each
% recovery goal as it starts, before it can set up another catch/3.
stop_request :-
    request_number(Number),
    stop_request(Number).

stop_request(Number) :-
    (   ( Number == 0 ; request_number(Number) )    % and not the block that it was part of
    ->  thread_self(Self),
        (   is_engine(Self)
        ->  thread_signal(Self, stop_request(Number))
        ;   true
        ),
        abort_ball(Ball),
        throw(Ball)
    ;   true
    ).

request_number(Number) :-
    ( nb_current('$zoglog request', Found), integer(Found) -> Number = Found ; Number = 0 ).

%!  answer_json(+Values:list, +Names:list, -Json) is det.
%
%   Json is the list Values, or the term `answer(Values, Constraints)` if they have any. Unbound
%   variables are called as the `Name=Variable` pairs in Names say.

answer_json(Values, Names, Json) :-
    (   constants(Values, Json)
    ->  true
    ;   named(Values, Names, Named, Constraints),
        (   Constraints == []
        ->  values_json(Named, data, 0, Json)
        ;   value_json(data, 0, answer(Named, Constraints), Json)
        )
    ).

%!  result_json(+Term, -Json) is det.
%
%   Json is the result of a library predicate, in which `json(Pairs)` is a dict, `@(true)` and
%   `@(false)` are Booleans, and `encoded(Json)` is ready to write.

result_json(Term, Json) :-
    named(Term, [], Named, _),
    value_json(result, 0, Named, Json).

named(Term, Names, Named, Constraints) :-
    (   \+ acyclic_term(Term)
    ->  throw(error(zoglog(prolog, cyclic), _))
    ;   ground(Term)
    ->  Named = Term,
        Constraints = []
    ;   copy_term(Term-Names, Named-Copies, Goals),
        maplist(unqualified, Goals, Constraints),
        name_variables(Copies, []),
        term_variables(Named-Constraints, Others),
        number_variables(Others, 1, Copies)
    ).

unqualified(Qualified, Goal) :-
    strip_module(Qualified, _, Goal).

name_variables([], _).
name_variables([Name=Variable|Names], Taken) :-
    (   var(Variable),
        \+ memberchk(Name, Taken)
    ->  Variable = '$variable'(Name),
        name_variables(Names, [Name|Taken])
    ;   name_variables(Names, Taken)
    ).

number_variables([], _, _).
number_variables([Variable|Variables], Number, Names) :-
    atom_concat('_G', Number, Name),
    Next is Number + 1,
    (   memberchk(Name=_, Names)
    ->  number_variables([Variable|Variables], Next, Names)
    ;   Variable = '$variable'(Name),
        number_variables(Variables, Next, Names)
    ).

%!  constants(+Values:list, -Json:list) is semidet.
%
%   As answer_json/3, but fails unless JSON holds each value as it is.

constants([], []).
constants([Value|Values], [Json|Rest]) :-
    (   atom(Value),
        Value \== []
    ->  atom_string(Value, Json)
    ;   constant(Value, Json)
    ),
    constants(Values, Rest).

constant(Value, Json) :-
    (   integer(Value)
    ->  abs(Value) < 1.0e300,
        Json = Value
    ;   string(Value)
    ->  Json = Value
    ;   float(Value)
    ->  abs(Value) =< 1.7976931348623157e308,
        Json = Value
    ;   Value == []
    ->  Json = []
    ;   atom(Value)
    ->  atom_string(Value, Json)
    ;   missing(Value),
        Json = null
    ).

values_json([], _, _, []).
values_json([Value|Values], Mode, Depth, [Json|Rest]) :-
    value_json(Mode, Depth, Value, Json),
    values_json(Values, Mode, Depth, Rest).

value_json(Mode, Depth, Value, Json) :-
    (   constant(Value, Constant)
    ->  Json = Constant
    ;   Deeper is Depth + 1,
        Deeper < 30,
        (   is_list(Value)
        ->  values_json(Value, Mode, Deeper, Json)
        ;   Mode == result,
            special_json(Value, Deeper, Json)
        )
    ->  true
    ;   Json = {"t":Tokens},
        tokens(Value, Tokens, [])
    ).

special_json(@(true), _, true).
special_json(@(false), _, false).
special_json(encoded(Json), _, Json).
special_json(json(Pairs), Depth, Json) :-
    (   Pairs == []
    ->  Json = {}
    ;   Json = {"d":Items},
        maplist(pair_json(Depth), Pairs, Items)
    ).

pair_json(Depth, Key=Value, Json) :-
    values_json([Key, Value], result, Depth, Json).

tokens(Value) -->
    (   { constant(Value, Json) }
    ->  ( { Json == [] } -> [["l", 0]] ; [Json] )
    ;   { Value = '$variable'(Name) }
    ->  { atom_string(Name, Text) },
        [["v", Text]]
    ;   { Value = [_|_] }
    ->  list_tokens(Value, 0)
    ;   { is_dict(Value) }
    ->  { dict_pairs(Value, Tag, Pairs), length(Pairs, Count) },
        all_tokens([Tag]),
        pair_tokens(Pairs),
        [["d", Count]]
    ;   { compound(Value) }
    ->  { compound_name_arguments(Value, Name, Arguments),
          length(Arguments, Arity),
          atom_string(Name, Text)
        },
        all_tokens(Arguments),
        [["c", Text, Arity]]
    ;   { exact_here, \+ integer(Value), decimal_text(Value, Text) }
    ->  [["n", Text]]
    ;   { rational(Value, Numerator, Denominator) }
    ->  { format(string(Top), '~16r', [Numerator]), format(string(Bottom), '~16r', [Denominator]) },
        [["r", Top, Bottom]]
    ;   { float(Value) }
    ->  { Value > 0 -> Text = "inf" ; Value < 0 -> Text = "-inf" ; Text = "nan" },
        [["f", Text]]
    ;   { format(string(Text), '~p', [Value]) },
        [Text]
    ).

all_tokens([]) --> [].
all_tokens([Value|Values]) --> tokens(Value), all_tokens(Values).

pair_tokens([]) --> [].
pair_tokens([Key-Value|Pairs]) --> tokens(Key), tokens(Value), pair_tokens(Pairs).

list_tokens(List, Count) -->
    (   { List = [Head|Tail] }
    ->  tokens(Head),
        { Next is Count + 1 },
        list_tokens(Tail, Next)
    ;   { List == [] }
    ->  [["l", Count]]
    ;   tokens(List),
        { length(Cells, Count), maplist(=(["c", "[|]", 2]), Cells) },
        Cells
    ).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, cyclic)) -->
    [ 'The answer is a cyclic term, which Python cannot hold. ',
      'unify_with_occurs_check/2 avoids making one.'
    ].
prolog:error_message(zoglog(python, raised(_, Text))) -->
    [ 'Python raised ~w'-[Text] ].
