:- module(zoglog_host_api_spared,
          [ spared_answers/6,           % +Root, +Text, +Parameters, +Rows, +Errors, -Result
            sparing/2                   % +Root:Asked, :Goal
          ]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module('../../program/changes', [note_change/0, refresh/1]).
:- use_module('../../program/effects', [calls/2, effect_free/1, reachable/2]).
:- use_module('../../program/goals', [subgoal/3]).
:- use_module('../../program/held', [held_table/3, holds_rows/1]).
:- use_module('../../program/predicates', [predicate_head/3]).
:- use_module('../../program/transactions', [tentatively/2]).
:- use_module('../queries', [text_query/6]).
:- use_module(batches, [first_answers/6]).

/** <module> A few answers from tables that are still held

SQL may leave a handful of rows to Prolog, often for a missing cell. They should not cost a million
facts. So for this one request, each held table is a rule that asks Python for the rows with its
key. A proof would show that rule, so only answers and errors are found in this way.
*/

:- meta_predicate sparing(+, 0).

%!  spared_answers(+Root, +Text, +Parameters, +Rows:list, +Errors, -Result) is det.
%
%   As first_answers/6, but Result is `[]` if it is better to fetch the tables, or if none is held.

spared_answers(Root, Text, Parameters, Rows, Errors, Result) :-
    text_query(Root, Text, Parameters, _, _, Goal),
    (   sparing(Root:Goal, first_answers(Root, Text, Parameters, Rows, Errors, Found))
    ->  Result = Found
    ;   Result = []
    ).

%!  sparing(+Asked, :Goal) is semidet.
%
%   As once(Goal), which runs no more of the user's rules than Asked, a Root:Body. Fails if Root
%   holds no rows, or if they cannot be spared.

sparing(Root:Asked, Goal) :-
    holds_rows(Root),
    effect_free(Root:Asked),
    \+ reads_clauses(Root:Asked),
    trie_new(Known),
    Asking = ( forall(held_table(Root, Table, Get), ask(Table, Get)), note_change, refresh(Root) ),
    setup_call_cleanup(nb_setval('$zoglog spared', Known),
                       tentatively(Root, ( Asking, Goal )),
                       ( nb_delete('$zoglog spared'), refresh(Root) )),
    \+ trie_lookup(Known, given_up, _).

reads_clauses(Module:Body) :-
    (   subgoal(Module, Body, _:Goal),
        functor(Goal, Name, _, _)
    ;   reachable(Module:Body, Predicates),
        member(Predicate, Predicates),
        calls(Predicate, Callees),
        member(pure(Name/_), Callees)
    ),
    memberchk(Name, [clause, nth_clause, predicate_property, rule]).

ask(Table, Get) :-
    predicate_head(Table, Head, Cells),
    retractall(Head),
    Head = Module:Plain,
    assertz(Module:(Plain :- zoglog_host_api_spared:row(Table, Get, Cells))).

:- public row/3.

row(Table, Get, Cells) :-
    nb_getval('$zoglog spared', Known),
    \+ trie_lookup(Known, given_up, _),
    findall([Place, Cell], ( nth1(Place, Cells, Cell), ( atom(Cell) ; integer(Cell) ) ), Key),
    (   trie_lookup(Known, Table-Key, Rows)
    ->  true
    ;   trie_property(Known, value_count(Count)),
        Count < 100_000,
        call(Get, like(Key, Rows))
    ->  trie_insert(Known, Table-Key, Rows)
    ;   trie_insert(Known, given_up, true),
        fail
    ),
    member(Cells, Rows).

:- multifile zoglog_program_hooks:pure/1.

zoglog_program_hooks:pure(zoglog_host_api_spared:row(_, _, _)).
