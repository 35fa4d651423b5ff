:- module(zoglog_host_api_auditing,
          [ row_reasons/6               % +Root, +Text, +Parameters, +Rows, +Errors, -Result
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module('../../explain/why', [explanation/3]).
:- use_module('../../proof/reasons', [reason_parts/4]).
:- use_module('../../proof/values', [value_text/4]).
:- use_module('../queries', [answer_rows/3, text_query/6]).
:- use_module('../tabling', [make_room/0]).
:- autoload('../errors', [error_json/2]).

/** <module> A reason for each of many rows

No proof crosses to Python, and each wording crosses once. A row has only the number of its
wording, and the texts that fill the slots.
*/

%!  row_reasons(+Root, +Text, +Parameters:list, +Rows:list, +Errors, -Result:list) is det.
%
%   Result is [Wordings, Decisions]. A wording is [Kind, Holds, Texts], with the texts around its
%   slots. A decision is an error, or [Number, Answer|Slots], where Number counts the wordings from
%   0. If Errors is `raise`, an error is the last.

row_reasons(Root, Text, Parameters, Rows, Errors, [Wordings, encoded(Decisions)]) :-
    text_query(Root, Text, Parameters, Values, Outputs, Goal),
    trie_new(Numbers),
    findall(Decision,
            ( member(Values, Rows),
              make_room,
              catch(decision(Root, Goal, Outputs, Numbers, Decision),
                    Error,
                    error_json(Error, Decision)),
              ( Errors == raise, nonvar(Error) -> ! ; true )
            ),
            Decisions),
    findall(Number-Wording, trie_gen(Numbers, Wording, Number), Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Wordings).

decision(Root, Goal, Outputs, Numbers, [Number, Answer|Slots]) :-
    explanation(Root:Goal, [suggest(false), fingerprint(false)], Proof),
    (   Proof = [step(_, failed, _, _, _, _)|_]
    ->  Holds = false,
        Answer = null
    ;   Holds = true,
        answer_rows(Outputs, [], Answer)
    ),
    reason_parts(Root, Proof, Kind, Parts),
    split_parts(Parts, Root, "", Texts, Slots),
    numbered(Numbers, [Kind, @(Holds), Texts], Number).

split_parts([], _, Text, [Text], []).
split_parts([Part|Parts], Module, Before, Texts, Slots) :-
    (   Part = slot(Style, Value, _)
    ->  value_text(Module, Style, Value, Shown),
        atom_string(Shown, Slot),
        Texts = [Before|Later],
        Slots = [Slot|Others],
        split_parts(Parts, Module, "", Later, Others)
    ;   string_concat(Before, Part, Text),
        split_parts(Parts, Module, Text, Texts, Slots)
    ).

numbered(Numbers, Wording, Number) :-
    (   trie_lookup(Numbers, Wording, Number)
    ->  true
    ;   trie_property(Numbers, value_count(Number)),
        trie_insert(Numbers, Wording, Number)
    ).
