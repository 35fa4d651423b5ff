:- module(zoglog_sql_text,
          [ node_text/2,                % +Node, -Text
            node_text/3,                % :Named, +Node, -Text
            operator_text/3,            % +Operator, +Operands, -Text
            named_symbols/1             % -Atoms
          ]).
:- use_module(library(apply), [maplist/3, maplist/4]).
:- use_module(library(lists), [nth0/3]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module(nodes, [definition/3, recall/2, remember/2, remembered/3]).

/** <module> A node as SQL text

The text is made of this file's templates, numbers, and names that zoglog chose. An atom is a
parameter, `$s1`, which Python binds to its code. So nothing that a user wrote is ever SQL.
*/

:- meta_predicate node_text(2, +, -).

%!  node_text(+Node, -Text) is det.
%!  node_text(:Named, +Node, -Text) is det.
%
%   Text is the expression for Node. An operand for which call(Named, Operand, Name) holds is
%   written as Name.

node_text(Node, Text) :-
    node_text(unnamed, Node, Text).

unnamed(_, _) :-
    fail.

node_text(Named, Node, Text) :-
    (   definition(Node, Operator, Operands)
    ->  maplist(operand_text(Named), Operands, Texts),
        operator_text(Operator, Texts, Text)
    ;   constant_text(Node, Text)
    ).

operand_text(Named, Node, Text) :-
    ( Node = n(_), call(Named, Node, Name) -> Text = Name ; node_text(Named, Node, Text) ).

constant_text(true, true).
constant_text(false, false).
constant_text(symbol(Atom), Text) :-
    remembered(symbol(Atom), Number, next_symbol(Number)),
    format(string(Text), '$s~d', [Number]).
constant_text(Number, Text) :-
    number(Number),
    (   integer(Number)
    ->  format(string(Text), '~de0', [Number])
    ;   abs(Number) =:= inf
    ->  ( Number > 0 -> Text = "'inf'::DOUBLE" ; Text = "'-inf'::DOUBLE" )
    ;   format(string(Text), '~16e', [Number])
    ).

next_symbol(Number) :-
    ( recall(symbols, Last) -> Number is Last + 1 ; Number = 1 ),
    remember(symbols, Number).

%!  named_symbols(-Atoms:list) is det.
%
%   Atoms are what `$s1`, `$s2` and so on stand for in the texts so far.

named_symbols(Atoms) :-
    findall(Number-Atom, recall(symbol(Atom), Number), Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Atoms).

%!  operator_text(+Operator, +Operands:list, -Text) is det.
%
%   Text applies Operator to the texts Operands.

operator_text(input(Text), [], Text) :-
    !.
operator_text(which, Conditions, Text) :-
    !,
    findall(When,
            ( nth0(Case, Conditions, If), format(string(When), 'WHEN ~w THEN ~d ', [If, Case]) ),
            Whens),
    atomics_to_string(Whens, Cases),
    format(string(Text), '(CASE ~wELSE -1 END)::SMALLINT', [Cases]).
operator_text(tuple, Operands, Text) :-
    !,
    atomic_list_concat([0|Operands], ', ', List),
    format(string(Text), 'row(~w)', [List]).
operator_text(switch(Numbers), [Which|Values], Text) :-
    !,
    maplist(switch_case(Which), Numbers, Values, Whens),
    atomics_to_string(Whens, Cases),
    format(string(Text), 'CASE ~wELSE 0e0 END', [Cases]).
operator_text(Operator, Operands, Text) :-
    template(Operator, Template),
    format(string(Text), Template, Operands).

switch_case(Which, Numbers, Value, Text) :-
    atomic_list_concat([' OR ', Which, ' = '], Or),     % DuckDB would make a join of a long IN
    atomic_list_concat(Numbers, Or, List),
    format(string(Text), 'WHEN ~w = ~w THEN ~w::DOUBLE ', [Which, List, Value]).

template(and, '(~w AND ~w)').
template(or, '(~w OR ~w)').
template(not, '(NOT ~w)').
template(case, 'CASE WHEN ~w THEN ~w ELSE ~w END').
template(<, '(~w < ~w)').
template(=, '(~w = ~w)').
template(+, '(~w + ~w)').
template(-, '(~w - ~w)').
template(*, '(~w * ~w)').
template(/, '(~w / ~w)').
template(unsigned, '(~w + 0e0)').       % the sum of -0.0 and 0.0 is 0.0
template(small, '~w').
template(double, '~w::DOUBLE').
template(known, '(~w IS NOT NULL)').
template(otherwise, 'coalesce(~w, ~w)').
template(abs, 'abs(~w)').
template(sqrt, 'sqrt(abs(~w))').
template(floor, 'floor(~w)').
template(ceiling, 'ceil(~w)').
template(round, 'round(~w)').
template(truncate, 'trunc(~w)').
template(max, 'greatest(~w, ~w)').
template(min, 'least(~w, ~w)').
template(gcd, 'gcd(TRY_CAST(abs(~w) AS BIGINT), TRY_CAST(abs(~w) AS BIGINT))::DOUBLE').
template(rank, '(SELECT rank FROM ranks WHERE code = ~w)').
template(no_items, '[]::DOUBLE[]').
template(item, '[~w]').
template(items, 'list_concat(~w, ~w)').
template(added, 'list_reduce(~w, lambda x, y: x + y, ~w)').
template(copy(_), '~w').
template(over_rows(some), 'bool_or(~w)').
template(over_rows(sum), 'sum(~w)').
template(over_rows(least), 'min(~w) FILTER (~w)').
template(over_rows(first), 'arg_min(~w, r) FILTER (~w)').
template(over_rows(best), 'arg_min(~w, (~w, r)) FILTER (~w)').
template(over_rows(list), 'list(~w ORDER BY r)').
template(over_rows(lists), 'flatten(list(~w ORDER BY r))').
