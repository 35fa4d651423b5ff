:- module(zoglog_program_missing,
          [ missing/1,                  % @Value
            present/2,                  % @Value, +Indicator
            sortable/2,                 % @List, +Indicator
            marked_rows/4               % +Name, +Serial, +Table, -Rows
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(culprits, [frame_rule/2, rule_words//2]).
:- use_module(hooks, []).

/** <module> Missing cells

A missing cell is `@(missing(Place))`, where Place is an atom such as `'people.csv row 7, column
savings of person'`. No two cells have one place, so they never match, whatever does the matching.
Arithmetic refuses the atom by itself, and linking.pl guards the comparisons that would not.

`@(none)` is Python's None. It is missing too, but has no place, and so matches itself.
*/

%!  missing(@Value) is semidet.
%
%   Value is a table's missing cell, or `@(none)`.

missing(Value) :-
    nonvar(Value),
    Value = @(What),
    nonvar(What),
    ( What = missing(_) -> true ; What == none ).

%!  present(@Value, +Indicator) is det.
%!  sortable(@List, +Indicator) is det.
%
%   The built-in Indicator may be given Value, or may order the elements or keys of List.
%
%   @error zoglog(prolog, missing(Place, Use, Rule)) if one is missing.

present(Value, Indicator) :-
    (   missing(Value)
    ->  ( Value = @(missing(Place)) -> true ; Place = none ),
        prolog_current_frame(Frame),
        frame_rule(Frame, Rule),
        throw(error(zoglog(prolog, missing(Place, Indicator, Rule)), _))
    ;   true
    ).

sortable(List, Indicator) :-
    (   is_list(List),
        \+ \+ ( memberchk(@(_), List) ; memberchk(@(_)-_, List) )
    ->  forall(( member(Element, List), nonvar(Element), ( Element = Key-_ ; Key = Element ) ),
               present(Key, Indicator))
    ;   true
    ).

%!  marked_rows(+Name, +Serial:integer, +Table, -Rows:list) is det.
%
%   Rows are those of Table, which is as for table_declarations/5, with a missing cell for each
%   `@(none)`. It is the table with missing cells of the predicate Name whose number is Serial.

marked_rows(Name, Serial, table(Label, Names, _, Numbers, Cells), Rows) :-
    ( Serial =:= 1 -> Table = Name ; format(atom(Table), '~w (table ~d)', [Name, Serial]) ),
    marked(Cells, Numbers, table(Label, Names, Table), Rows).

marked([], _, _, []).
marked([Row|Rows], Numbers, Table, [New|Marked]) :-
    (   Numbers = [Number|Later]
    ->  true
    ;   Number = Numbers,
        Later is Number + 1
    ),
    (   \+ memberchk(@(none), Row)
    ->  New = Row
    ;   arg(2, Table, Names),
        marked_cells(Row, Names, Number, Table, New)
    ),
    marked(Rows, Later, Table, Marked).

marked_cells([], _, _, _, []).
marked_cells([Cell|Cells], [Column|Names], Number, Table, [New|Marked]) :-
    (   Cell == @(none)
    ->  Table = table(Label, _, Name),
        atomic_list_concat([Label, ' row ', Number, ', column ', Column, ' of ', Name], Place),
        New = @(missing(Place))
    ;   New = Cell
    ),
    marked_cells(Cells, Names, Number, Table, Marked).

		 /*******************************
		 *            ERRORS            *
		 *******************************/

% The error stays the one that arithmetic raises, for rules that catch it.
in_rule(error(Formal, Context), Frame, error(Formal, zoglog_missing(Place, Rule))) :-
    \+ subsumes_term(zoglog_missing(_, _), Context),
    ground(Formal),
    refused(Formal, Place),
    frame_rule(Frame, Rule).

refused(type_error(evaluable, Place/0), Place) :-
    atom(Place),
    (   Place == none
    ->  true
    ;   sub_atom(Place, _, _, _, ' row '),
        sub_atom(Place, _, _, _, ', column ')
    ).
refused(type_error(integer, @(missing(Place))), Place).

% SWI-Prolog renamed the hook between 9.0 and 9.2.
:- dynamic user:prolog_exception_hook/4, prolog:prolog_exception_hook/5.
:- multifile user:prolog_exception_hook/4, prolog:prolog_exception_hook/5.

user:prolog_exception_hook(error(type_error(Type, Value), Context), Error, Frame, _) :-
    in_rule(error(type_error(Type, Value), Context), Frame, Error).

prolog:prolog_exception_hook(error(type_error(Type, Value), Context), Error, Frame, _, _) :-
    in_rule(error(type_error(Type, Value), Context), Frame, Error).

:- multifile
    prolog:message//1, prolog:error_message//1, sandbox:safe_primitive/1,
    zoglog_program_hooks:pure/1.

zoglog_program_hooks:pure(Module:missing(Value)) :-
    predicate_property(Module:missing(Value), implementation_module(zoglog_program_missing)).

sandbox:safe_primitive(zoglog_program_missing:present(_, _)).
sandbox:safe_primitive(zoglog_program_missing:sortable(_, _)).

prolog:message(error(_, Context)) -->
    { nonvar(Context), Context = zoglog_missing(Place, Rule) },
    prolog:error_message(zoglog(prolog, missing(Place, arithmetic, Rule))).

prolog:error_message(zoglog(_, missing(Place, Use, Rule))) -->
    value(Place), use(Use), rule_words(by, Rule),
    [ '. Fill it in, or test it with missing/1 first.' ].

value(none) --> !, [ 'A missing value, @(none), ' ].
value(Place) --> [ 'The cell at ~w is missing, but '-[Place] ].

use(arithmetic) --> [ 'was used in arithmetic' ].
use(Name/_) --> [ 'was given to ~w'-[Name] ].
