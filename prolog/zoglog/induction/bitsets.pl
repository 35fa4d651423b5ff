:- module(zoglog_induction_bitsets,
          [ list_bits/2,                % +Ascending, -Bits
            union_bits/2,               % +Sets, -Bits
            layer_folds/3,              % +Width, +Layers, -Folds
            folded_bits/3               % +Folds, +Rows, -Examples
          ]).
:- set_prolog_flag(optimise, true).

/** <module> Sets of examples and of rows, as big integers

Example E is bit E. Where an example has several rows, as a train has a row for each car, its row K
is bit `K * Width + E`. Folding those layers onto the first gives the examples that have some row.
*/

%!  list_bits(+Ascending:list(nonneg), -Bits:nonneg) is det.
%
%   Bits has the bits that are listed. Machine words are filled first, and then joined in pairs.

list_bits([], 0).
list_bits([First|Rest], Bits) :-
    words(Rest, First, 1, Words),
    joined(Words, Bits).

words([], Start, Word, [Start-Word]).
words([Next|Rest], Start, Word, Words) :-
    Shift is Next - Start,
    (   Shift < 55
    ->  Fuller is Word \/ 1 << Shift,
        words(Rest, Start, Fuller, Words)
    ;   Words = [Start-Word|Later],
        words(Rest, Next, 1, Later)
    ).

joined(Words, Bits) :-
    (   Words = [Start-Word]
    ->  Bits is Word << Start
    ;   paired(Words, Fewer),
        joined(Fewer, Bits)
    ).

paired(Words, Fewer) :-
    (   Words = [Start-Low, Next-High|Rest]
    ->  Word is Low \/ High << (Next - Start),
        Fewer = [Start-Word|Later],
        paired(Rest, Later)
    ;   Fewer = Words
    ).

%!  union_bits(+Sets:list(nonneg), -Bits:nonneg) is det.

union_bits(Sets, Bits) :-
    union_bits(Sets, 0, Bits).

union_bits([], Bits, Bits).
union_bits([Set|Sets], Bits0, Bits) :-
    Bits1 is Bits0 \/ Set,
    union_bits(Sets, Bits1, Bits).

%!  layer_folds(+Width, +Layers, -Folds:list) is det.
%!  folded_bits(+Folds:list, +Rows:nonneg, -Examples:nonneg) is det.
%
%   Examples are those that have one of Rows, which lie in Layers layers of Width bits.

layer_folds(Width, Layers, Folds) :-
    (   Layers =< 1
    ->  Folds = []
    ;   Half is (Layers + 1) // 2,
        Shift is Half * Width,
        Mask is (1 << Shift) - 1,
        Folds = [Shift-Mask|Later],
        layer_folds(Width, Half, Later)
    ).

folded_bits([], Bits, Bits).
folded_bits([Shift-Mask|Folds], Rows, Bits) :-
    Half is (Rows /\ Mask) \/ (Rows >> Shift),
    folded_bits(Folds, Half, Bits).
