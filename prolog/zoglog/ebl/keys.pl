:- module(zoglog_ebl_keys,
          [ fact_row/3,                 % +Module, @Goal, -Definer:Row
            row_key/3,                  % +Definer:Row, -Key, -Holds
            is_key/2,                   % +Definer:Row, +Places
            common_row/3                % @Row, @Other, -Common
          ]).
:- use_module(library(apply), [maplist/3, maplist/4]).
:- use_module('../program/changes', [cached/4]).
:- use_module('../program/columns', [named_row/3]).
:- use_module('../program/goals', [goal_form/3]).
:- use_module(operational, [operationality/2]).
:- use_module(variables, [known/1]).

/** <module> Which cells tell a table's rows apart

Nobody declares keys, so they are read off the facts as they are now.
*/

%!  fact_row(+Module, @Goal, -Row) is semidet.
%
%   Goal looks up ground facts, and Row is that call as a positional Definer:Goal.

fact_row(Module, Goal, Definer:Row) :-
    ( named_row(Module, Goal, Row) -> true ; Row = Goal ),
    compound(Row),
    goal_form(Module, Row, user(Definer)),
    operationality(Definer:Row, facts).

%!  row_key(+Row, -Key, -Holds) is semidet.
%
%   The known cells of Row, a Definer:Goal, pick out one fact. Key is Goal with only the cells that
%   do so. Holds is `always`, or `mostly` for a column in which up to a tenth of the values repeat.

row_key(Definer:Row, Key, Holds) :-
    functor(Row, Name, Arity),
    functor(Key, Name, Arity),
    (   arg(Place, Row, Cell),
        known(Cell),
        arg(Place, Key, Value),
        uniqueness(Definer:Key, Value, Found),
        Found \== no
    ->  Value = Cell,
        Holds = Found
    ;   Row =.. [_|Cells],
        Key =.. [_|Kept],
        maplist(known_cell, Cells, Kept, Given),
        copy_term_nat(Key-Given, Pattern-Values),
        uniqueness(Definer:Pattern, Values, Holds),
        Holds == always
    ).

%!  is_key(+Row, +Places:list) is semidet.
%
%   No two facts of the predicate of Row, a Definer:Goal, agree at all of Places.

is_key(Definer:Row, Places) :-
    functor(Row, Name, Arity),
    functor(Any, Name, Arity),
    maplist(cell(Any), Places, Values),
    uniqueness(Definer:Any, Values, Uniqueness),
    Uniqueness == always.

cell(Row, Place, Cell) :-
    arg(Place, Row, Cell).

known_cell(Cell, Kept, Given) :-
    ( known(Cell) -> Kept = Cell, Given = Cell ; Given = [] ).

uniqueness(Definer:Pattern, Values, Uniqueness) :-
    cached(Definer, uniqueness(Definer:Pattern, Values), Uniqueness,
           setup_call_cleanup(trie_new(Seen),
                              scanned(Definer:Pattern, Values, Seen, Uniqueness),
                              trie_destroy(Seen))).

scanned(Pattern, Values, Seen, Uniqueness) :-
    Count = repeats(0),
    (   \+ ( clause(Pattern, true),
             \+ trie_insert(Seen, Values),
             arg(1, Count, Before),
             After is Before + 1,
             nb_setarg(1, Count, After),
             After > 100,
             \+ few(After, Seen)
           ),
        Count = repeats(Repeats),
        few(Repeats, Seen)
    ->  ( Repeats =:= 0 -> Uniqueness = always ; Uniqueness = mostly )
    ;   Uniqueness = no
    ).

few(Repeats, Seen) :-
    trie_property(Seen, value_count(Distinct)),
    Repeats * 9 =< Distinct.

%!  common_row(@Row, @Other, -Common) is semidet.
%
%   Two calls of one predicate have the cells of Common in common. Its other cells are free.

common_row(Row, Other, Common) :-
    Row =.. [Name|Cells],
    Other =.. [Name|Others],
    maplist(common_cell, Cells, Others, Commons),
    Common =.. [Name|Commons].

common_cell(A, B, Common) :-
    ( A == B -> Common = A ; true ).
