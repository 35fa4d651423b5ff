:- module(zoglog_proof_fingerprint,
          [ with_fingerprint/3,         % +Module:Query, +Proof0, -Proof
            fingerprint/3               % +Module:Query, +Proof, -Entries
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(sha), [sha_hash/3]).
:- use_module('../program/columns', [named_cells/3, named_row/3]).
:- use_module('../program/analyses', [analysed/4, rests_on/2]).
:- use_module('../program/effects', [reachable/2]).
:- use_module('../program/goals', [subgoal/3]).
:- use_module('../program/modules', [as_written/2]).
:- use_module('../program/predicates', [program_clause/3, user_predicate/3]).
:- use_module(wording, [step_goal_text/4]).

/** <module> What a proof was made from

A fingerprint has three digests. `rules` is of the rules that the query can reach, and `rows` of the
facts that the proof cites; neither depends on comments, layout or places. `places` is of the
proof's citations, so that a clause that has moved since can be told from a citation that was
edited.
*/

%!  with_fingerprint(+Query, +Proof0:list, -Proof:list) is det.
%!  fingerprint(+Query, +Proof:list, -Entries:list) is det.
%
%   Proof, of Query, a Module:Body, has its fingerprint in the data of its root.

with_fingerprint(Query, [Root|Steps], [step(Id, Kind, Goal, Source, Data, Premises)|Steps]) :-
    Root = step(Id, Kind, Goal, Source, Rest, Premises),
    fingerprint(Query, [Root|Steps], Entries),
    Data = [fingerprint=json(Entries)|Rest].

fingerprint(Module:Query, Proof, [rules=Rules, rows=Rows, places=Places]) :-
    findall(Context:Head,
            ( subgoal(Module, Query, Caller:Goal),
              callable(Goal),
              user_predicate(Caller, Goal, Context),
              functor(Goal, Name, Arity, _),
              functor(Head, Name, Arity)
            ),
            Heads),
    analysed(Module, rules_digest(Heads), Rules, rules_digest(Heads, Rules)),
    citations(Proof, Module, Facts, Citations),
    set_digest(Facts, Rows),
    set_digest(Citations, Places).

citations([], _, [], []).
citations([step(Id, Kind, Goal, Source, _, _)|Steps], Module, Facts, Citations) :-
    (   Kind == fact
    ->  (   named_row(Module, Goal, Row)
        ->  functor(Row, Table, _),
            named_cells(Module, Goal, Cells),
            msort(Cells, Sorted),       % whatever the order of the table's columns
            step_goal_text(Module, 0, Table-Sorted, Text)
        ;   step_goal_text(Module, Id, Goal, Text)
        ),
        Facts = [Text|Others],
        Citations = [Source-Text|Rest]
    ;   Facts = Others,
        (   Source \== none,
            callable(Goal)
        ->  functor(Goal, Name, _, _),
            Citations = [Source-Name|Rest]
        ;   Citations = Rest
        )
    ),
    citations(Steps, Module, Others, Rest).

rules_digest(Heads, Digest) :-
    findall(Each, ( member(Head, Heads), reachable(Head, All), member(Each, All) ), Found),
    sort(Found, Predicates),
    findall(Clauses,
            ( member(Module:Name/Arity, Predicates),
              functor(Head, Name, Arity),
              predicate_property(Module:Head, number_of_rules(Rules)),
              Rules > 0,
              rests_on(Module:Head, clauses),
              findall(Head-Body, program_clause(Module:Head, Body, _), Stored),
              as_written(Stored, Clauses),
              numbervars(Clauses, 0, _)
            ),
            Definitions),
    set_digest(Definitions, Digest).

set_digest(Items, Digest) :-
    sort(Items, Set),
    format(string(Text), '~k', [Set]),
    sha_hash(Text, Bytes, [algorithm(sha256)]),
    Bytes = [A, B, C, D, E, F, G, H, I, J, K, L|_],
    High is A << 40 + B << 32 + C << 24 + D << 16 + E << 8 + F,
    Low is G << 40 + H << 32 + I << 24 + J << 16 + K << 8 + L,
    format(atom(Digest), '~`0t~16r~12|~`0t~16r~24|', [High, Low]).     % hash_atom/2 is slow
