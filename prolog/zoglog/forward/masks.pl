:- module(zoglog_forward_masks,
          [ new_symbols/3,              % +Numbers, +Values, -Symbols
            value_number/3,             % +Symbols, +Value, -Number
            symbol_count/2,             % +Symbols, -Count
            numbered/3,                 % +Symbols, -Number, -Value
            singleton/4,                % +Symbols, +Value, -Block, -Mask
            place/4,                    % +Symbols, +Value, -Block, -Bit
            block/2,                    % +Symbols, -Block
            element/4,                  % +Symbols, +Block, +Mask, ?Value
            mask_words/3,               % +Block, +Mask, -Words
            masks_union/2,              % +Masks, -Mask
            united/2,                   % +Entries, -United
            include_mask/3,             % +Trie, +Key, +Mask
            change_mask/4,              % +How, +Trie, +Key, +Mask
            change_entries/3,           % +How, +Trie, +Entries
            add_new/4,                  % +Trie, +Key, +Mask, -New
            entries_outside/3,          % +Entries, +Trie, -Outside
            trie_entries/2,             % +Trie, -Entries
            entries_size/2              % +Entries, -Size
          ]).
:- use_module(library(lists), [member/2]).
:- set_prolog_flag(optimise, true).

/** <module> Sets of values as big integers

Values are numbered as they are first met, and the numbers are cut into blocks of 1,024. A mask is
a positive integer with a bit for each of some values of one block, so one arithmetic step unites or
intersects a thousand facts. Without blocks, a set with one late value would cost as much as a set
of all values.

An entry is Key-Mask, and a trie of entries has no mask that is 0.
*/

%!  new_symbols(+Numbers, +Values, -Symbols) is det.
%
%   Symbols numbers values, and keeps them in two empty tries.

new_symbols(Numbers, Values, symbols(Numbers, Values)) :-
    trie_insert(Values, count, 0).

%!  value_number(+Symbols, +Value, -Number:integer) is det.
%!  numbered(+Symbols, -Number:integer, -Value) is nondet.
%
%   Value has Number. value_number/3 gives it one if it is new.

value_number(symbols(Numbers, Values), Value, Number) :-
    (   trie_lookup(Numbers, Value, Found)
    ->  Number = Found
    ;   trie_lookup(Values, count, Number),
        Count is Number + 1,
        trie_update(Values, count, Count),
        trie_insert(Values, Number, Value),
        trie_insert(Numbers, Value, Number)
    ).

numbered(symbols(Numbers, _), Number, Value) :-
    trie_gen(Numbers, Value, Number).

%!  symbol_count(+Symbols, -Count:integer) is det.
%
%   Count values have a number.

symbol_count(symbols(_, Values), Count) :-
    trie_lookup(Values, count, Count).

%!  singleton(+Symbols, +Value, -Block:integer, -Mask:integer) is det.
%
%   Mask has only Value.

singleton(Symbols, Value, Block, Mask) :-
    value_number(Symbols, Value, Number),
    Block is Number >> 10,
    Mask is 1 << (Number /\ 1023).

%!  place(+Symbols, +Value, -Block:integer, -Bit:integer) is semidet.
%
%   Value is Bit of Block. Fails if no mask has it.

place(symbols(Numbers, _), Value, Block, Bit) :-
    trie_lookup(Numbers, Value, Number),
    Block is Number >> 10,
    Bit is Number /\ 1023.

%!  block(+Symbols, -Block:integer) is nondet.
%
%   Block is in use.

block(Symbols, Block) :-
    symbol_count(Symbols, Count),
    Last is (Count - 1) >> 10,
    between(0, Last, Block).

%!  element(+Symbols, +Block:integer, +Mask:integer, ?Value) is nondet.
%
%   Value is in Mask.

element(symbols(_, Values), Block, Mask, Value) :-
    mask_words(Block, Mask, Words),
    member(First-Word, Words),
    bit(Word, First, Number),
    trie_lookup(Values, Number, Value).

%!  mask_words(+Block:integer, +Mask:integer, -Words:list) is det.
%
%   Words has First-Word for each piece of Mask. Word is a small integer, and its bit 0 is the
%   value numbered First.

mask_words(Block, Mask, Words) :-
    Base is Block << 10,
    words(Mask, Base, Words).

words(Mask, Base, [First-Word|Words]) :-
    Low is lsb(Mask),
    First is Base + Low,
    (   msb(Mask) - Low < 56
    ->  Word is Mask >> Low,
        Words = []
    ;   Word is (Mask >> Low) /\ 0xFFFFFFFFFFFFFF,
        Rest is Mask >> (Low + 56),
        Later is First + 56,
        words(Rest, Later, Words)
    ).

bit(Word, First, Number) :-
    (   Number is First + lsb(Word)
    ;   Rest is Word /\ (Word - 1),
        Rest > 0,
        bit(Rest, First, Number)
    ).

%!  masks_union(+Masks:list, -Mask:integer) is semidet.
%
%   Mask is the union of one or more Masks.

masks_union([First|Masks], Mask) :-
    masks_union(Masks, First, Mask).

masks_union([], Mask, Mask).
masks_union([Next|Masks], Before, Mask) :-
    After is Before \/ Next,
    masks_union(Masks, After, Mask).

%!  united(+Entries:list, -United:list) is det.
%
%   United has the facts of Entries, with one entry for each key.

united(Entries, United) :-
    keysort(Entries, Sorted),
    unite(Sorted, United).

unite([], []).
unite([Key-Mask|Entries], United) :-
    unite(Entries, Key, Mask, United).

unite([], Key, Mask, [Key-Mask]).
unite([Next-More|Entries], Key, Mask, United) :-
    (   Next == Key
    ->  Both is Mask \/ More,
        unite(Entries, Key, Both, United)
    ;   United = [Key-Mask|Rest],
        unite(Entries, Next, More, Rest)
    ).

%!  include_mask(+Trie, +Key, +Mask:integer) is det.
%!  change_mask(+How, +Trie, +Key, +Mask:integer) is det.
%!  change_entries(+How, +Trie, +Entries:list) is det.
%
%   Put facts into Trie, or take them out. How is `add` or `remove`.

include_mask(Trie, Key, Mask) :-
    (   trie_lookup(Trie, Key, Old)
    ->  New is Old \/ Mask,
        (   New == Old
        ->  true
        ;   trie_update(Trie, Key, New)
        )
    ;   trie_insert(Trie, Key, Mask)
    ).

change_mask(add, Trie, Key, Mask) :-
    include_mask(Trie, Key, Mask).
change_mask(remove, Trie, Key, Mask) :-
    (   trie_lookup(Trie, Key, Old)
    ->  New is Old /\ \Mask,
        (   New == 0
        ->  trie_delete(Trie, Key, _)
        ;   trie_update(Trie, Key, New)
        )
    ;   true
    ).

change_entries(How, Trie, Entries) :-
    \+ ( member(Key-Mask, Entries), change_mask(How, Trie, Key, Mask), fail ).

%!  add_new(+Trie, +Key, +Mask:integer, -New:integer) is semidet.
%
%   New has the facts of Mask that Trie lacked, and now has. Fails if there are none.

add_new(Trie, Key, Mask, New) :-
    (   trie_lookup(Trie, Key, Old)
    ->  All is Old \/ Mask,
        All \== Old,
        New is All xor Old,
        trie_update(Trie, Key, All)
    ;   New = Mask,
        trie_insert(Trie, Key, Mask)
    ).

%!  entries_outside(+Entries:list, +Trie, -Outside:list) is det.
%
%   Outside has the facts of Entries that are not in Trie.

entries_outside([], _, []).
entries_outside([Key-Mask|Entries], Trie, Outside) :-
    (   trie_lookup(Trie, Key, Present)
    ->  Left is Mask /\ \Present
    ;   Left = Mask
    ),
    (   Left == 0
    ->  Outside = Rest
    ;   Outside = [Key-Left|Rest]
    ),
    entries_outside(Entries, Trie, Rest).

%!  trie_entries(+Trie, -Entries:list) is det.
%
%   Entries are all those in Trie.

trie_entries(Trie, Entries) :-
    findall(Key-Mask, trie_gen(Trie, Key, Mask), Entries).

%!  entries_size(+Entries:list, -Size:integer) is det.
%
%   Entries stand for Size facts.

entries_size(Entries, Size) :-
    entries_size(Entries, 0, Size).

entries_size([], Size, Size).
entries_size([_-Mask|Entries], Before, Size) :-
    After is Before + popcount(Mask),
    entries_size(Entries, After, Size).
