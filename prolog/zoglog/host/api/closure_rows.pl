:- module(zoglog_host_api_closure_rows,
          [ relation_rows/5             % +Store, +Version, +Relation, +Wish, -Rows
          ]).
:- use_module(library(lists), [append/2, nth1/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../../forward/masks').
:- use_module('../../forward/relations', [entry_key/4, relation/4, relation_size/3]).
:- use_module('../wire', [answer_json/3]).
:- set_prolog_flag(optimise, true).

/** <module> A relation's facts, on their way to Python
*/

%!  relation_rows(+Store, +Version:integer, +Relation, +Wish:list, -Rows:list) is det.
%
%   Rows are the facts that Relation had at Version. Wish is [Most, Known]. They come in one of two
%   forms, of which the second is for more than Most packed facts, or a million others.
%
%     - [Cells]: the arguments of one fact after another, with the facts in standard order.
%     - [Symbols, Column, Texts]. Symbols is [Values, Numbers]: all values that have a number, in
%       standard order; or `[]` if there are still just Known of them. Each of Texts is integers
%       between blanks, in groups: the numbers of the arguments that are not packed, and then,
%       unless Column is 0, a First and Word of mask_words/3.

relation_rows(Store, Version, Relation, [Most, Known], Rows) :-
    relation(Store, Relation, Column, Now),
    relation_size(Store, Relation, Size),
    ( ( Size > 1_000_000 ; Column > 0, Size > Most ) -> Form = words(Known) ; Form = cells ),
    trie_lookup(Store, symbols, Symbols),
    arg(1, Relation, _:_/Arity),
    length(Arguments, Arity),
    entry_key(Column, Arguments, Block, Key),
    Reading = reading(Trie, Key, Block, Column, Arguments, Symbols),
    (   trie_lookup(Store, version, Version)
    ->  Trie = Now,
        rows(Form, Reading, Rows)
    ;   setup_call_cleanup(trie_new(Trie),
                           ( forall(trie_gen(Now, Each, Mask), trie_insert(Trie, Each, Mask)),
                             undo(Store, Version, Relation, Trie),
                             rows(Form, Reading, Rows)
                           ),
                           trie_destroy(Trie))
    ).

undo(Store, Version, Relation, Trie) :-
    trie_lookup(Store, version, Latest),
    Count is Latest - Version,
    forall(( between(1, Count, Back),
             Undone is Latest + 1 - Back,
             trie_lookup(Store, changes(Undone), Changes),
             memberchk(change(Relation, Added, Removed), Changes)
           ),
           ( change_entries(remove, Trie, Added), change_entries(add, Trie, Removed) )).

rows(cells, reading(Trie, Key, Block, Column, Arguments, Symbols), [encoded(Json)]) :-
    (   nth1(Column, Arguments, Value)
    ->  Goal = ( trie_gen(Trie, Key, Mask), element(Symbols, Block, Mask, Value) )
    ;   Goal = trie_gen(Trie, Key)
    ),
    findall(Arguments, Goal, Found),
    sort(Found, Rows),
    append(Rows, Cells),
    answer_json(Cells, [], Json).
rows(words(Known), reading(Trie, Key, _, Column, _, Symbols), [Table, Column, encoded(Texts)]) :-
    findall(Text,
            ( findnsols(2000, Key-Mask, trie_gen(Trie, Key, Mask), Entries),
              groups(Entries, Column, Symbols, Integers, []),
              atomics_to_string(Integers, Text)
            ),
            Texts),
    (   symbol_count(Symbols, Known)
    ->  Table = []
    ;   findall(Value-Number, numbered(Symbols, Number, Value), Found),
        keysort(Found, Sorted),
        pairs_keys_values(Sorted, Values, Numbers),
        answer_json(Values, [], Json),
        Table = [encoded(Json), encoded(Numbers)]
    ).

% A group for each word of each entry.
groups([], _, _) --> [].
groups([Key-Mask|Entries], Column, Symbols) -->
    (   { Column == 0 }
    ->  { Key =.. [_|Cells] },
        numbers(Cells, Symbols)
    ;   { Key = Row-Block,
          Row =.. [_|Cells],
          numbers(Cells, Symbols, Numbers, []),
          mask_words(Block, Mask, Words)
        },
        words(Words, Numbers)
    ),
    groups(Entries, Column, Symbols).

numbers([], _) --> [].
numbers([Value|Values], Symbols) -->
    { value_number(Symbols, Value, Number) },
    [Number, ' '],
    numbers(Values, Symbols).

words([], _) --> [].
words([First-Word|Words], Numbers) -->
    all(Numbers),
    [First, ' ', Word, ' '],
    words(Words, Numbers).

all([]) --> [].
all([Item|Items]) --> [Item], all(Items).
