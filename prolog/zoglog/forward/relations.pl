:- module(zoglog_forward_relations,
          [ new_store/1,                % -Store
            free_store/1,               % +Store
            owned_trie/2,               % +Store, -Trie
            add_relation/3,             % +Store, +Relation, +Column
            add_in_place/2,             % +Store, +Relation
            relation/4,                 % +Store, +Relation, -Column, -Trie
            relation_size/3,            % +Store, +Relation, -Size
            count_relation/2,           % +Store, +Relation
            distinct_values/4,          % +Store, +Relation, +Position, -Count
            entry_key/4,                % +Column, +Arguments, ?Block, -Key
            view/7,                     % +Store, +Relation, +Column, +Known, +Cells, -Trie, -Key
            reader/5,                   % +Store, +Relation, +Arguments, +Known, -Goal
            holds/3,                    % +Store, +Relation, ?Arguments
            change_views/4,             % +Store, +Relation, +How, +Entries
            change_relation/4           % +Store, +Relation, +How, +Entries
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, clumped/2, last/2, member/2, nth1/3, nth1/4, subtract/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../program/internals', [trie_put/3]).
:- use_module('../program/predicates', [predicate_head/3]).
:- use_module(masks).
:- set_prolog_flag(optimise, true).

/** <module> The facts of a closure

A store is a trie that maps names to all that one closure owns. roles.pl says what relations are called.

A relation is a trie of entries, Key-Mask. It may pack one column: then Key is Row-Block, with the
other arguments in Row, and Mask has a bit for each value of that block (see masks.pl). With 0 for
its packed column, Key has all the arguments and Mask is 1.

A trie is quick only on a bound prefix of its keys. So a relation gets a view, a copy with another
order or another packed column, for each way in which it is read.
*/

:- dynamic access/4.                    % Trie of the relation, Known, Arguments, Store

%!  new_store(-Store) is det.
%!  free_store(+Store) is det.
%
%   Make an empty store, or free one with all that it owns.

new_store(Store) :-
    trie_new(Store),
    owned_trie(Store, Numbers),
    owned_trie(Store, Values),
    new_symbols(Numbers, Values, Symbols),
    trie_insert(Store, symbols, Symbols).

free_store(Store) :-
    forall(clause(access(_, _, _, Store), _, Ref), erase(Ref)),
    forall(trie_gen(Store, owns(Trie), _), trie_destroy(Trie)),
    trie_destroy(Store).

%!  owned_trie(+Store, -Trie) is det.
%
%   Trie is new, and is freed with Store.

owned_trie(Store, Trie) :-
    trie_new(Trie),
    trie_insert(Store, owns(Trie), true).

%!  add_relation(+Store, +Relation, +Column:integer) is det.
%!  relation(+Store, +Relation, -Column:integer, -Trie) is semidet.
%
%   Relation packs Column, and has its entries in Trie.

add_relation(Store, Relation, Column) :-
    owned_trie(Store, Trie),
    trie_insert(Store, relation(Relation), Column-Trie),
    trie_insert(Store, views(Relation), []).

relation(Store, Relation, Column, Trie) :-
    trie_lookup(Store, relation(Relation), Column-Trie).

%!  add_in_place(+Store, +Relation) is det.
%
%   The stored Relation is read from its clauses, which costs nothing for the rows that a goal does
%   not need. Its trie has only the first of them, for distinct_values/4.

add_in_place(Store, stored(Predicate)) :-
    add_relation(Store, stored(Predicate), 0),
    relation(Store, stored(Predicate), _, Trie),
    predicate_head(Predicate, Head, Arguments),
    entry_key(0, Arguments, _, Key),
    forall(limit(2000, clause(Head, true)), ignore(trie_insert(Trie, Key, 1))),
    ( predicate_property(Head, number_of_clauses(Size)) -> true ; Size = 0 ),
    trie_insert(Store, size(stored(Predicate)), Size),
    trie_insert(Store, in_place(stored(Predicate)), true).

%!  count_relation(+Store, +Relation) is det.
%!  relation_size(+Store, +Relation, -Size:integer) is semidet.
%
%   Note that Relation is complete. Only then does it have a Size, in facts.

count_relation(Store, Relation) :-
    relation(Store, Relation, Column, Trie),
    (   Column == 0
    ->  trie_property(Trie, value_count(Size))
    ;   Sum = sum(0),
        (   trie_gen(Trie, _, Mask),
            arg(1, Sum, Before),
            After is Before + popcount(Mask),
            nb_setarg(1, Sum, After),
            fail
        ;   arg(1, Sum, Size)
        )
    ),
    trie_update(Store, size(Relation), Size).

relation_size(Store, Relation, Size) :-
    trie_lookup(Store, size(Relation), Size).

%!  distinct_values(+Store, +Relation, +Position:integer, -Count:number) is det.
%
%   Count is about how many values an argument of Relation had when this was first asked. It is
%   judged from the first 2,000 entries, which a trie gives in groups by their first cell.

distinct_values(Store, Relation, Position, Count) :-
    trie_lookup(Store, distinct(Relation, Position), Count),
    !.
distinct_values(Store, Relation, Position, Count) :-
    relation(Store, Relation, Column, Trie),
    template(Relation, Arguments),
    entry_key(Column, Arguments, Block, Key),
    ( Position == Column -> Cell = Block ; nth1(Position, Arguments, Cell) ),
    once(findnsols(2000, Cell-Mask, trie_gen(Trie, Key, Mask), Sample)),
    united(Sample, Distinct),
    length(Sample, Taken),
    length(Distinct, Seen),
    (   trie_lookup(Store, in_place(Relation), _)
    ->  relation_size(Store, Relation, Entries)
    ;   trie_property(Trie, value_count(Entries))
    ),
    (   Position == Column
    ->  entries_size(Distinct, Count)
    ;   ( Seen * 4 > Taken ; term_variables(Key, [First|_]), First == Cell )
    ->  Count is Seen * Entries / max(1.0, Taken)
    ;   Count = Seen
    ),
    trie_update(Store, distinct(Relation, Position), Count).

template(Relation, Arguments) :-
    arg(1, Relation, _:_/Arity),
    length(Arguments, Arity).

%!  entry_key(+Column:integer, +Arguments:list, ?Block, -Key) is det.
%
%   Key is that of the entry for Arguments, in a relation that packs Column.

entry_key(0, Arguments, _, Key) :-
    !,
    Key =.. [k|Arguments].
entry_key(Column, Arguments, Block, Row-Block) :-
    nth1(Column, Arguments, _, Others),
    Row =.. [k|Others].

%!  view(+Store, +Relation, +Column, +Known:list, +Arguments-Block, -Trie, -Key) is det.
%
%   Trie has Relation's facts, packed on Column, and is quick when the arguments at the positions
%   Known are bound. Key looks for Arguments in it, with Block standing for the packed one.

view(Store, Relation, Column, Known, Arguments-Block, Trie, Key) :-
    findall(Position, ( nth1(Position, Arguments, _), Position =\= Column ), Plain),
    (   Column == 0
    ->  Natural = Plain
    ;   append(Plain, [Column], Natural)
    ),
    subtract(Natural, Known, Free),
    subtract(Natural, Free, Bound),
    append(Bound, Free, Order),
    ordered_key(Order, Column, Arguments, Block, Key),
    relation(Store, Relation, Packed, Home),
    trie_lookup(Store, views(Relation), Views),
    (   Column-Order == Packed-Natural
    ->  Trie = Home
    ;   memberchk(view(Column, Order, Found, _), Views)
    ->  Trie = Found
    ;   recoding(Store, Relation, Packed, Column, Order, Recoding),
        owned_trie(Store, Trie),
        Recoding = recoding(From, Step, To),
        number_commonest_first(Step, Home, From),
        \+ ( trie_gen(Home, From, Mask0),
             recoded(Step, Mask0, Mask),
             include_mask(Trie, To, Mask),
             fail
           ),
        trie_put(Store, views(Relation), [view(Column, Order, Trie, Recoding)|Views])
    ).

ordered_key(Order, Column, Arguments, Block, Key) :-
    (   append(Before, [Column], Order)
    ->  Key = Row-Block
    ;   Before-Key = Order-Row
    ),
    maplist(cell(Column, Arguments, Block), Before, Cells),
    Row =.. [k|Cells].

cell(Column, Arguments, Block, Position, Cell) :-
    (   Position == Column
    ->  Cell = Block
    ;   nth1(Position, Arguments, Cell)
    ).

recoding(Store, Relation, Packed, Column, Order, recoding(From, Step, To)) :-
    trie_lookup(Store, symbols, Symbols),
    template(Relation, Arguments),
    entry_key(Packed, Arguments, Old, From),
    ordered_key(Order, Column, Arguments, New, To),
    (   Packed == Column
    ->  Old = New,
        Step = same
    ;   nth1(Column, Arguments, Value),
        (   nth1(Packed, Arguments, Unpacked)
        ->  Step = repack(Symbols, Old, Unpacked, Value, New)
        ;   Step = pack(Symbols, Value, New)
        )
    ).

% Masks are fewer and fuller if common values share a few blocks, and if what a node of a graph
% leads to is numbered next to it.
number_commonest_first(Step, Trie, Key) :-
    (   Step = pack(Symbols, Value, _)
    ->  findall(Value, ( trie_gen(Trie, Key), \+ place(Symbols, Value, _, _) ), Values),
        msort(Values, Sorted),
        clumped(Sorted, Counted),
        sort(2, @>=, Counted, Ranked),
        (   Key = k(_, Target),
            Target == Value
        ->  forall(member(Each-_, Ranked), number_onward(Symbols, Trie, Each))
        ;   forall(member(Each-_, Ranked), value_number(Symbols, Each, _))
        )
    ;   true
    ).

number_onward(Symbols, Edges, Node) :-
    (   place(Symbols, Node, _, _)
    ->  true
    ;   value_number(Symbols, Node, _),
        findall(Next, trie_gen(Edges, k(Node, Next)), Onward),
        maplist(number_onward(Symbols, Edges), Onward)
    ).

recoded(same, Mask, Mask).
recoded(pack(Symbols, Value, Block), _, Mask) :-
    singleton(Symbols, Value, Block, Mask).
recoded(repack(Symbols, Old, Unpacked, Value, Block), Mask0, Mask) :-
    element(Symbols, Old, Mask0, Unpacked),
    singleton(Symbols, Value, Block, Mask).

%!  reader(+Store, +Relation, +Arguments:list, +Known:list, -Goal) is det.
%
%   Goal finds the facts of Relation that match Arguments, once those at Known are ground.

reader(Store, stored(Predicate), Arguments, _, clause(Head, true)) :-
    trie_lookup(Store, in_place(stored(Predicate)), _),
    !,
    predicate_head(Predicate, Head, Arguments).
reader(Store, Relation, Arguments, Known, Goal) :-
    relation(Store, Relation, Packed, _),
    trie_lookup(Store, symbols, Symbols),
    findall(Position, ( nth1(Position, Arguments, _), \+ memberchk(Position, Known) ), Free),
    (   memberchk(Packed, Known),
        last(Free, Other)
    ->  Column = Other
    ;   Column = Packed
    ),
    view(Store, Relation, Column, Known, Arguments-Block, Trie, Key),
    (   nth1(Column, Arguments, Value)
    ->  (   Free == []
        ->  Goal = ( zoglog_forward_masks:place(Symbols, Value, Block, Bit),
                     trie_lookup(Trie, Key, Mask),
                     getbit(Mask, Bit) =:= 1
                   )
        ;   Goal = ( trie_gen(Trie, Key, Mask),
                     zoglog_forward_masks:element(Symbols, Block, Mask, Value)
                   )
        )
    ;   Free == []
    ->  Goal = trie_lookup(Trie, Key, _)
    ;   Goal = trie_gen(Trie, Key)
    ).

%!  holds(+Store, +Relation, ?Arguments:list) is nondet.
%
%   Relation has a fact with Arguments. The order of solutions is arbitrary.

holds(Store, Relation, Arguments) :-
    relation(Store, Relation, _, Trie),
    ground_positions(Arguments, 1, Known),
    (   trie_lookup(Store, access(Trie, Known), _)
    ->  true
    ;   template(Relation, General),
        reader(Store, Relation, General, Known, Goal),
        sig_atomic(( assertz((access(Trie, Known, General, Store) :- Goal)),
                     trie_insert(Store, access(Trie, Known), true)
                   ))
    ),
    access(Trie, Known, Arguments, _).

ground_positions([], _, []).
ground_positions([Argument|Arguments], Position, Known) :-
    (   ground(Argument)
    ->  Known = [Position|Later]
    ;   Known = Later
    ),
    Next is Position + 1,
    ground_positions(Arguments, Next, Later).

%!  change_views(+Store, +Relation, +How, +Entries:list) is det.
%!  change_relation(+Store, +Relation, +How, +Entries:list) is det.
%
%   As How is `add` or `remove`, do so with Entries in the views of Relation, or in all of it.

change_views(Store, Relation, How, Entries) :-
    trie_lookup(Store, views(Relation), Views),
    \+ ( member(view(_, _, Trie, recoding(From, Step, To)), Views),
         member(From-Mask0, Entries),
         recoded(Step, Mask0, Mask),
         change_mask(How, Trie, To, Mask),
         fail
       ).

change_relation(Store, Relation, How, Entries) :-
    relation(Store, Relation, _, Trie),
    change_entries(How, Trie, Entries),
    change_views(Store, Relation, How, Entries).
