:- module(zoglog_review_edits,
          [ merged_listing/5            % +Root, +Listing, -Key, -Merged, -Edits
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, include/3, maplist/3, partition/4]).
:- use_module(library(assoc), [get_assoc/3, ord_list_to_assoc/2]).
:- use_module(library(lists), [append/3, is_set/1, member/2, nth1/3, selectchk/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, map_list_to_pairs/3, pairs_values/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../program/columns', [folded/2, table_columns/3]).
:- use_module('../program/goals', [conjuncts/2]).
:- use_module('../program/missing', [missing/1]).
:- use_module('../program/modules', [module_alias/3]).
:- use_module('../program/predicates', [predicate_kind/2]).
:- use_module(listings, [predicate_entries/4]).

/** <module> How the clauses of two knowledge bases differ

An edit is added(New), removed(Old), moved(New) or changed(Old, New, Place), where Old and New are
entries as in listings.pl, and Place is the argument that tells facts apart. A clause that was
rewritten has to be one edit: taking the old one out would, by itself, seem to explain every new
refusal.
*/

		 /*******************************
		 *           MERGING            *
		 *******************************/

%!  merged_listing(+Root, +Listing, -Key, -Merged:list, -Edits:list) is nondet.
%
%   Listing is from the old base, and Root is the new. Merged has the entries of both for the
%   predicate Key, in an order that suits both: both(Entry), old(Id, Entry), new(Id, Entry),
%   or block(Clauses) for a run of Head-Body that both have. Edits has an Id-Edit for each Id,
%   which is left unbound.
%
%   A predicate that Root lacks is all `both`, since only an edited clause can have stopped calling
%   it. A table whose columns have changed is compared in its new layout.

merged_listing(Root, listing(Name:Functor/Arity, Columns, Entries), Key, Merged, Edits) :-
    module_alias(Root, Name, Module),
    (   \+ own_predicate(Module, Functor/Arity, _),
        Key = Name:Functor/Arity,
        findall(both(Entry), member(Entry, Entries), Merged),
        Edits = []
    ;   (   Columns \== [],
            once(table_columns(Module, Functor, Layout)),
            Layout \== Columns,
            relaid(Module, Columns, Layout, Entries, Old)
        ->  length(Layout, Width)
        ;   Old-Width = Entries-Arity
        ),
        own_predicate(Module, Functor/Width, Head),
        \+ predicate_kind(Module:Head, primitive),
        Key = Name:Functor/Width,
        findall(Digest, member(same(Digest), Old), Known),
        predicate_entries(Module:Head, Known, New, Blocks),
        aligned(Old, New, Aligned),
        opened(Aligned, Blocks, Merged),
        ( Old-New = [_]-[_] -> Least = 0 ; Least = 1 ),
        key_place(Old, Place),
        edits(Merged, Place, Least, Edits)
    ).

own_predicate(Module, Functor/Arity, Head) :-
    current_predicate(Module:Functor/Arity),
    functor(Head, Functor, Arity),
    predicate_property(Module:Head, implementation_module(Module)).

% The first argument that tells the first thousand clauses apart, or else the very first.
key_place(Entries, Place) :-
    findall(Head, limit(1000, member(entry(Head, _, _, _), Entries)), Heads),
    (   Heads = [First|_],
        compound(First),
        arg(Found, First, _),
        maplist(arg(Found), Heads, Cells),
        is_set(Cells)
    ->  Place = Found
    ;   Place = 1
    ).

% A column that the old table lacks is filled in from the new row with the same key.
relaid(Module, Columns, Layout, Entries, Relaid) :-
    maplist(folded, Columns, Before),
    maplist(folded, Layout, After),
    length(Columns, Arity),
    length(Cells, Arity),
    maplist(column_cell(Before, Cells), After, Moved),
    key_place(Entries, Place),
    findall(entry(Row, true, Source, none),
            ( member(entry(Head, true, Source, _), Entries),
              Head =.. [Functor|Cells],
              Row =.. [Functor|Moved],
              ( ground(Row) -> true ; nth1(Place, Cells, Key), filled(Module, Key, Row) )
            ),
            Relaid).

column_cell(Columns, Cells, Column, Cell) :-
    ( nth1(Place, Columns, Column) -> nth1(Place, Cells, Cell) ; true ).

filled(Module, Key, Row) :-
    functor(Row, Functor, Arity),
    functor(Like, Functor, Arity),
    (   arg(Place, Row, Cell),
        Cell == Key,
        arg(Place, Like, Key),
        clause(Module:Like, true)
    ->  Row =.. [_|Cells],
        Like =.. [_|Others],
        maplist(if_unbound, Cells, Others)
    ;   true
    ).

if_unbound(Cell, Other) :-
    ( var(Cell) -> Cell = Other ; true ).

% Each clause gets the place of its twin in the other list, or 0.
aligned(Old, New, Merged) :-
    maplist(numbered, [Old, New], [Olds-OldPlaces, News-NewPlaces]),
    maplist(with_twin(NewPlaces), Olds, Left),
    maplist(with_twin(OldPlaces), News, Right),
    merge(Left, Right, Merged).

numbered(Entries, Numbered-Places) :-
    trie_new(Places),
    foldl(placed(Places), Entries, Numbered, 1, _).

placed(Places, Entry, at(Place, Digest-Copy, Entry), Place, Next) :-
    entry_digest(Entry, Digest),
    ( trie_lookup(Places, Digest, Earlier) -> Copy is Earlier + 1 ; Copy = 1 ),
    trie_update(Places, Digest, Copy),
    trie_insert(Places, Digest-Copy, Place),
    Next is Place + 1.

entry_digest(same(Digest), Digest).
entry_digest(entry(Head, Body, _, _), Digest) :-
    variant_sha1(Head-Body, Digest).

with_twin(Places, at(Place, Identity, Entry), at(Place, Twin, Entry)) :-
    ( trie_lookup(Places, Identity, Found) -> Twin = Found ; Twin = 0 ).

% Of two clauses that are out of order, the one whose twin is further off has moved.
merge([], Right, Merged) :-
    !,
    findall(new(_, Entry), member(at(_, _, Entry), Right), Merged).
merge([at(_, _, Entry)|Left], [], [old(_, Entry)|Merged]) :-
    !,
    merge(Left, [], Merged).
merge([Old|Left], [New|Right], [Item|Merged]) :-
    Old = at(Here, OldTwin, Before),
    New = at(There, NewTwin, After),
    (   OldTwin =:= There
    ->  Item = both(After),
        merge(Left, Right, Merged)
    ;   ( OldTwin < There ; NewTwin > Here, OldTwin - There >= NewTwin - Here )
    ->  Item = old(_, Before),
        merge(Left, [New|Right], Merged)
    ;   Item = new(_, After),
        merge([Old|Left], Right, Merged)
    ).

% A block that has moved, or has gained or lost a copy, is so many edits.
opened(Aligned, Blocks, Merged) :-
    sort(1, @<, Blocks, Distinct),
    ord_list_to_assoc(Distinct, Assoc),
    foldl(opened_item(Assoc), Aligned, Merged, []).

opened_item(Blocks, Item, Merged, Rest) :-
    (   Item = both(same(Digest))
    ->  get_assoc(Digest, Blocks, Clauses),
        Merged = [block(Clauses)|Rest]
    ;   Item =.. [Side, _, same(Digest)]
    ->  get_assoc(Digest, Blocks, Clauses),
        findall(Each,
                ( member(Head-Body, Clauses), Each =.. [Side, _, entry(Head, Body, none, none)] ),
                Merged, Rest)
    ;   Merged = [Item|Rest]
    ).

		 /*******************************
		 *           PAIRING            *
		 *******************************/

% Old and new clauses are paired if they are the same, then if they have one key, and then if
% they are alike at all.
edits(Merged, Place, Least, Edits) :-
    include(is_edited, Merged, Items),
    foldl(pass(Place), [digest-0, key(Place)-0, any-Least], Items-Edits, Alone-Rest),
    maplist(lone_edit, Alone, Rest).

is_edited(old(_, _)).
is_edited(new(_, _)).

lone_edit(old(Id, Entry), Id-removed(Entry)).
lone_edit(new(Id, Entry), Id-added(Entry)).

pass(Place, By-Least, Items-Edits, Alone-Rest) :-
    map_list_to_pairs(bucket(By), Items, Keyed),
    keysort(Keyed, Sorted),
    group_pairs_by_key(Sorted, Buckets),
    foldl(bucket_edits(Place, Least), Buckets, Alone-Edits, []-Rest).

bucket(By, Item, Bucket) :-
    arg(2, Item, Entry),
    (   By == digest
    ->  entry_digest(Entry, Bucket)
    ;   By == any
    ->  Bucket = any
    ;   Entry = entry(Head, true, _, _),
        compound(Head),
        arg(2, Head, _),
        By = key(Place),
        arg(Place, Head, Key),
        ground(Key)
    ->  Bucket = key(Key)
    ;   Bucket = none
    ).

bucket_edits(Place, Least, Bucket-Items, Alone-Edits, Others-Rest) :-
    partition(is_old, Items, Olds, News),
    length(Olds, Some),
    length(News, More),
    (   Bucket \== none,
        Some * More =< 2500
    ->  findall(Score-(I-J),
                ( nth1(I, Olds, old(_, Old)),
                  nth1(J, News, new(_, New)),
                  likeness(Old, New, Score),
                  Score >= Least
                ),
                Scored),
        sort(1, @>=, Scored, Best),
        pairs_values(Best, Pairs)
    ;   Pairs = []
    ),
    paired(Pairs, Olds-News-Place, Taken, Edits, Rest),
    include(untaken(Taken), Items, Left),
    append(Left, Others, Alone).

is_old(old(_, _)).

untaken(Taken, Item) :-
    arg(1, Item, Id),
    \+ ( member(Other, Taken), Other == Id ).

paired([], _, [], Edits, Edits).
paired([I-J|Pairs], Olds-News-Place, [Id|Taken], [Id-Edit|Edits], Rest) :-
    nth1(I, Olds, old(Id, Old)),
    nth1(J, News, new(Id, New)),
    (   entry_digest(Old, Digest),
        entry_digest(New, Digest)
    ->  Edit = moved(New)
    ;   Edit = changed(Old, New, Place)
    ),
    findall(K-L, ( member(K-L, Pairs), K \== I, L \== J ), Later),
    paired(Later, Olds-News-Place, Taken, Edits, Rest).

% For facts, how many more than half their arguments they share. For rules, how many goals.
likeness(entry(OldHead, OldBody, _, _), entry(NewHead, NewBody, _, _), Score) :-
    (   OldBody-NewBody == true-true
    ->  OldHead =.. [_|Before],
        NewHead =.. [_|After],
        foldl(same_cell, Before, After, 0, Shared),
        length(Before, Arity),
        Score is max(0, 2 * Shared - Arity + 1) * sign(Shared)
    ;   conjuncts(OldBody, Before),
        conjuncts(NewBody, After),
        maplist(variant_sha1, [OldHead|Before], Ours),
        maplist(variant_sha1, [NewHead|After], Theirs),
        foldl(shared_goal, Ours, Theirs-0, _-Score)
    ).

same_cell(Before, After, Count0, Count) :-
    (   ( Before =@= After ; missing(Before), missing(After) )
    ->  Count is Count0 + 1
    ;   Count = Count0
    ).

shared_goal(Digest, Others-Count0, Rest-Count) :-
    ( selectchk(Digest, Others, Rest) -> Count is Count0 + 1 ; Rest-Count = Others-Count0 ).
