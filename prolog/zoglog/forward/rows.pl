:- module(zoglog_rows,
          [ entries_rows/2,             % +Entries, -Rows
            gathered/4                  % +Links, +Rows, -Key, -Mask
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module(masks, [united/2]).
:- set_prolog_flag(optimise, true).

/** <module> Passing sets along the edges of a graph

In `needs(P, D) :- depends(P, X), needs(X, D)`, the set of D goes from X to P as it is. On a sparse
graph such a set is spread thin over many blocks. So the join is made once for the whole row of X,
and the masks are united on the stack: a mask that goes into a trie or comes out of one is copied.
*/

%!  entries_rows(+Entries:list, -Rows:compound) is det.
%
%   Rows has an argument Row-Masks for each run of packed Entries with that Row in their key. Masks
%   is a list of Block-Mask.

entries_rows(Entries, Rows) :-
    rows(Entries, List),
    compound_name_arguments(Rows, rows, List).

rows([], []).
rows([Row-Block-Mask|Entries], [Row-[Block-Mask|Masks]|Rows]) :-
    same_row(Entries, Row, Masks, Rest),
    rows(Rest, Rows).

same_row(Entries, Row, Masks, Rest) :-
    (   Entries = [Next-Block-Mask|Later],
        Next == Row
    ->  Masks = [Block-Mask|More],
        same_row(Later, Row, More, Rest)
    ;   Masks = [],
        Rest = Entries
    ).

%!  gathered(+Links:list, +Rows:compound, -Key, -Mask:integer) is nondet.
%
%   Key-Mask is an entry of a row Target, which unites argument Index of Rows for each Target-Index
%   in Links. Backtracking frees one row before the next is made.

gathered(Links, Rows, Target-Block, Mask) :-
    keysort(Links, Sorted),
    group_pairs_by_key(Sorted, Groups),
    member(Target-[Index|Indexes], Groups),
    arg(Index, Rows, _-First),
    (   Indexes == []
    ->  United = First
    ;   sources(Indexes, Rows, First, Masks),
        united(Masks, United)
    ),
    member(Block-Mask, United).

sources([], _, Masks, Masks).
sources([Index|Indexes], Rows, Masks0, Masks) :-
    arg(Index, Rows, _-More),
    append(More, Masks0, Masks1),
    sources(Indexes, Rows, Masks1, Masks).
