:- module(zoglog_review_listings,
          [ predicate_digests/2,        % +Root, -Pairs
            predicate_listing/4,        % +Root, +Key, +Known, -Listing
            predicate_entries/4,        % +Module:Head, +Known, -Entries, -Blocks
            clause_entry/2,             % +Ref, -Entry
            entry_text/3,               % +Module, +Entry, -Text
            entry_goals/3               % +Module, +Entry, -Texts
          ]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3]).
:- use_module(library(assoc), [get_assoc/3, ord_list_to_assoc/2]).
:- use_module(library(pairs), [pairs_keys/2, pairs_keys_values/3]).
:- use_module('../program/columns', [table_columns/3]).
:- use_module('../program/goals', [conjuncts/2]).
:- use_module('../program/modules', [as_written/2, module_alias/3]).
:- use_module('../program/predicates',
              [predicate_kind/2, program_clause/3, program_predicate/2]).
:- use_module('../program/sources', [clause_source/2, clause_written/3]).
:- use_module('../proof/wording', [goal_text/3]).

/** <module> A knowledge base's clauses, in a form that another base can compare with its own

A predicate's key is Name:Functor/Arity, where Name is what the user's files call its module. An
entry is entry(Head, Body, Source, Written), and means the same in any base. Written is the clause
with '$VAR'(Name) for its variables, or `none`. A listing is listing(Key, Columns, Entries).

A predicate's clauses are cut into blocks of some hundreds. Each cut depends only on the fact before
it, so an edit to a large table changes one block and leaves the rest as they were. A block that
the other base has too is listed as same(Digest), in place of its entries.
*/

%!  predicate_digests(+Root, -Pairs:list) is det.
%
%   Pairs has a Key-Digests for each predicate of Root that is made of clauses. Digests are those
%   of its blocks. The keys are in order, so that causes are named alike in every run.

predicate_digests(Root, Pairs) :-
    findall((Name:Functor/Arity)-Digests,
            ( program_predicate(Root, Module:Head),
              \+ predicate_kind(Module:Head, primitive),
              module_alias(Root, Name, Module),
              functor(Head, Functor, Arity),
              blocks(Module:Head, Blocks),
              pairs_keys(Blocks, Digests)
            ),
            Unordered),
    keysort(Unordered, Pairs).

% Each block is a Digest-Clauses, and each clause a Head-Body.
blocks(Module:Head, Blocks) :-
    columns(Module:Head, Columns),
    findall(Head-Body, portable_clause(Module:Head, Body, _), Clauses),
    cut(Clauses, Columns, Blocks).

cut([], _, []).
cut([Clause|Clauses], Columns, [Digest-Block|Blocks]) :-
    block([Clause|Clauses], Block, Rest),
    variant_sha1(Columns-Block, Digest),
    cut(Rest, Columns, Blocks).

block([], [], []).
block([Clause|Clauses], [Clause|Block], Rest) :-
    term_hash(Clause, Hash),
    (   nonvar(Hash),
        Hash /\ 255 =:= 0
    ->  Block = [],
        Rest = Clauses
    ;   block(Clauses, Block, Rest)
    ).

columns(Module:Head, Columns) :-
    functor(Head, Name, Arity),
    ( table_columns(Module, Name, Names), length(Names, Arity) -> Columns = Names ; Columns = [] ).

portable_clause(Predicate, Body, Ref) :-
    program_clause(Predicate, Own, Ref),
    ( Own == true -> Body = true ; as_written(Own, Body) ).

%!  predicate_listing(+Root, +Key, +Known:list, -Listing) is det.
%!  predicate_entries(+Predicate, +Known:list, -Entries:list, -Blocks:list) is det.
%
%   Entries are the clauses of Predicate, a Module:Head, but for the blocks whose digests are Known.
%   Blocks has a Digest-Clauses for each block, where a clause is a Head-Body.

predicate_listing(Root, Key, Known, listing(Key, Columns, Entries)) :-
    Key = Name:Functor/Arity,
    module_alias(Root, Name, Module),
    functor(Head, Functor, Arity),
    columns(Module:Head, Columns),
    predicate_entries(Module:Head, Known, Entries, _).

predicate_entries(Predicate, Known, Entries, Blocks) :-
    sort(Known, Sorted),
    pairs_keys_values(Pairs, Sorted, Sorted),
    ord_list_to_assoc(Pairs, Set),
    blocks(Predicate, Blocks),
    findall(Ref, program_clause(Predicate, _, Ref), Refs),
    foldl(block_entries(Set), Blocks, Refs-Entries, []-[]).

block_entries(Known, Digest-Clauses, Refs-Entries, Later-Rest) :-
    (   get_assoc(Digest, Known, _)
    ->  Entries = [same(Digest)|Rest],
        foldl(skipped, Clauses, Refs, Later)
    ;   foldl(listed, Clauses, Refs-Entries, Later-Rest)
    ).

skipped(_, [_|Refs], Refs).

listed(Clause, [Ref|Refs]-[Entry|Entries], Refs-Entries) :-
    cited_entry(Clause, Ref, Entry).

%!  clause_entry(+Ref, -Entry) is det.
%
%   Entry is that of the clause Ref.

clause_entry(Ref, Entry) :-
    clause(Module:Head, _, Ref),
    portable_clause(Module:Head, Body, Ref),
    cited_entry(Head-Body, Ref, Entry).

cited_entry(Head-Body, Ref, entry(Head, Body, Source, Written)) :-
    clause_source(Ref, Source),
    (   Source = _:_,
        clause_written(Ref, Written, Names)
    ->  maplist(named, Names)
    ;   Written = none
    ).

named(Name='$VAR'(Name)).

%!  entry_goals(+Module, +Entry, -Texts:list) is det.
%!  entry_text(+Module, +Entry, -Text:string) is det.
%
%   Texts are the head and then the conditions of Entry, and Text is the clause on one line.

entry_goals(Module, entry(Head, Body, _, Written), Texts) :-
    ( Written == none -> Clause = (Head :- Body) ; Clause = Written ),
    copy_term(Clause, Named),
    numbervars(Named, 0, _, [singletons(true)]),
    ( Named = (First :- Rest) -> conjuncts(Rest, Goals) ; First-Goals = Named-[] ),
    maplist(goal_text(Module), [First|Goals], Texts).

entry_text(Module, Entry, Text) :-
    entry_goals(Module, Entry, [Head|Goals]),
    (   Goals == []
    ->  Text = Head
    ;   atomic_list_concat(Goals, ', ', Body),
        atomics_to_string([Head, ' :- ', Body], Text)
    ).
