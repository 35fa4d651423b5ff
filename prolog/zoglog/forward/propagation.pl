:- module(zoglog_forward_propagation,
          [ entries_rows/2,             % +Entries, -Rows
            gathered/4                  % +Links, +Rows, -Key, -Mask
          ]).
:- use_module(library(lists), [append/3, member/2]).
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
%   Key-Mask is an entry of a row Target, which unites argument Index of Rows for each link(Hash,
%   Target, Index) in Links. Hashes sort far faster than atoms, and a clash only splits a row.
%   Backtracking frees one row before the next is made.

gathered(Links, Rows, Key, Mask) :-
    sort(1, @=<, Links, Sorted),
    targets(Sorted, Rows, Key, Mask).

targets([link(_, Target, Index)|Links], Rows, Key, Mask) :-
    (   arg(Index, Rows, _-First),
        sources(Links, Target, Rows, First, Masks),
        ( same_term(Masks, First) -> United = Masks ; united(Masks, United) ),
        Key = Target-Block,
        member(Block-Mask, United)
    ;   after(Links, Target, Rest),
        targets(Rest, Rows, Key, Mask)
    ).

sources(Links, Target, Rows, Masks0, Masks) :-
    (   Links = [link(_, Target, Index)|Later]
    ->  arg(Index, Rows, _-More),
        append(More, Masks0, Masks1),
        sources(Later, Target, Rows, Masks1, Masks)
    ;   Masks = Masks0
    ).

after(Links, Target, Rest) :-
    (   Links = [link(_, Target, _)|Later]
    ->  after(Later, Target, Rest)
    ;   Rest = Links
    ).
