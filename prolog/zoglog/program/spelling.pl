:- module(zoglog_program_spelling,
          [ edit_distance/3             % +A, +B, -Distance
          ]).
:- use_module(library(apply), [foldl/4, foldl/6, maplist/3]).
:- use_module(library(lists), [last/2, numlist/3]).

/** <module> Which name was meant
*/

%!  edit_distance(+A:atom, +B:atom, -Distance:integer) is det.
%
%   Distance slips of typing turn A into B, whatever their letter case.

edit_distance(A, B, Distance) :-
    maplist(lower_codes, [A, B], [As, Bs]),
    length(Bs, Length),
    numlist(0, Length, First),
    foldl(next_row(Bs), As, First, Last),
    (   As \== Bs,
        msort(As, Letters),
        msort(Bs, Letters)
    ->  Distance = 1                    % letters were swapped
    ;   last(Last, Distance)
    ).

lower_codes(Atom, Codes) :-
    downcase_atom(Atom, Lower),
    atom_codes(Lower, Codes).

next_row(Bs, A, [Corner|Above], [Left|Row]) :-
    Left is Corner + 1,
    foldl(next_cell(A), Bs, Above, Row, Corner-Left, _).

next_cell(A, B, Above, Cell, Corner-Left, Above-Cell) :-
    Cell is min(min(Above, Left) + 1, Corner + abs(sign(A - B))).
