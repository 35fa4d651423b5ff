:- module(zoglog_program_columns,
          [ 'by name'/2,                % +Keys, ?Values
            'by name'/3,                % +Keys, ?Values, +Removal
            dict_goal/2,                % +Dict, -Goal
            named_row/3,                % +Module, @Goal, -Row
            shown_row/4,                % +Module, @Goal, +Row, -Shown
            named_places/4,             % +Module, +Keys, -Arity, -Places
            named_cells/3,              % +Module, +Goal, -Pairs
            naming_fault/3,             % +Module, @Goal, -Fault
            table_columns/3,            % +Module, ?Name, -Names
            folded/2,                   % +Name, -Folded
            forget_shapes/0
          ]).
:- use_module(library(apply), [include/3, maplist/3, maplist/4]).
:- use_module(library(lists), [member/2, min_member/2, nth1/3]).
:- use_module(library(pairs), [pairs_keys_values/3, pairs_values/2]).
:- use_module(modules, [module_alias/3]).
:- use_module(predicates, [declared/2]).
:- use_module(steady, [remembered/3]).
:- autoload(spelling, [edit_distance/3]).

/** <module> A table's columns by name

The goal `person{id: P, age: A}` is read as `'by name'(person(age, id), row(A, P))`. It has no
variable for the other columns, so no proof can show them and no aggregate can group by them. It
means the same however the table's columns are ordered. It can be called as it is, but rules and
queries run its row, such as `person(P, _, A)`: see linked.pl.

Each table that has names declares `columns(Name, Names, How)`, where How is `declared` by
`:- facts` or `added` from Python.
*/

:- module_transparent 'by name'/2, 'by name'/3.
:- dynamic
    shape/4,                            % Keys, Module, Values, Row; in plain swipl only
    place/3.                            % Key, Names, Place

%!  'by name'(+Keys, ?Values) is nondet.
%
%   The table that Keys is named after has a row with Values in the columns Keys.

'by name'(Keys, Values) :-
    context_module(Module),
    row_now(Module, Keys, Values, Row),
    call(Module:Row).

%!  'by name'(+Keys, ?Values, +Removal:atom) is nondet.
%
%   Give that row to Removal, which is `retract` or `retractall`.

'by name'(Keys, Values, Removal) :-
    context_module(Module),
    row_now(Module, Keys, Values, Row),
    call(Module:Removal, Row).

row_now(Module, Keys, Values, Row) :-
    (   shape(Keys, Module, General, Found)
    ->  General-Found = Values-Row
    ;   functor(Values, _, Count, _),
        functor(General, row, Count, compound),
        named_row(Module, 'by name'(Keys, General), Found)
    ->  ( module_alias(_, _, Module) -> true ; assertz(shape(Keys, Module, General, Found)) ),
        General-Found = Values-Row
    ;   naming_fault(Module, 'by name'(Keys, Values), Fault),
        throw(error(zoglog(input, Fault), _))
    ).

%!  forget_shapes is det.
%
%   A table is being loaded in plain swipl.

forget_shapes :-
    retractall(shape(_, _, _, _)).

%!  dict_goal(@Dict, -Goal) is semidet.
%
%   Goal is what Dict means where a goal is expected.

dict_goal(Dict, 'by name'(Keys, Values)) :-
    is_dict(Dict, Name),
    atom(Name),
    dict_pairs(Dict, _, Pairs),
    pairs_keys_values(Pairs, Given, Cells),
    compound_name_arguments(Keys, Name, Given),
    compound_name_arguments(Values, row, Cells).

%!  table_columns(+Module, ?Name, -Names:list) is nondet.
%
%   A table with the columns Names gave facts to Name.

table_columns(Module, Name, Names) :-
    declared(Module, columns(Name, Names, _)).

%!  named_row(+Module, @Goal, -Row) is semidet.
%
%   Goal names columns that its table has, and Row is the positional goal.

named_row(Module, Goal, Row) :-
    nonvar(Goal),
    Goal = 'by name'(Keys, Values),
    compound(Values),
    ground(Keys),
    remembered(row(Module, Keys), Found, general_row(Module, Keys, Found)),
    compound_name_arguments(Values, _, Cells),
    Found = Cells-Row.

general_row(Module, Keys, Cells-Row) :-
    named_places(Module, Keys, Arity, Places),
    compound_name_arity(Keys, Name, _),
    functor(Row, Name, Arity),
    maplist(cell(Row), Places, Cells).

cell(Row, Place, Cell) :-
    arg(Place, Row, Cell).

%!  shown_row(+Module, @Goal, +Row, -Shown) is det.
%
%   Shown is Row with only the columns that Goal names, or all of it if Goal is positional.

shown_row(Module, Goal, Row, Shown) :-
    (   Goal = 'by name'(Keys, Values)
    ->  compound_name_arity(Values, Name, Count),
        compound_name_arity(Cells, Name, Count),
        Shown = 'by name'(Keys, Cells),
        named_row(Module, Shown, Row)
    ;   Shown = Row
    ).

%!  named_places(+Module, @Keys, -Arity:integer, -Places:list) is semidet.
%
%   All the tables that Keys is named after have Arity columns, and those of Keys are at Places.

named_places(Module, Keys, Arity, Places) :-
    compound(Keys),
    ground(Keys),
    remembered(places(Module, Keys), Found, found_places(Module, Keys, Found)),
    Found = Arity-Places.

found_places(Module, Keys, Arity-Places) :-
    compound_name_arguments(Keys, Name, Given),
    findall(Names, table_columns(Module, Name, Names), [First|Others]),
    layout(Given, First, Arity, Places),
    forall(member(Other, Others), layout(Given, Other, Arity, Places)).

layout(Keys, Names, Arity, Places) :-
    length(Names, Arity),
    maplist(column_place(Names), Keys, Places).

% As `--each` matches them: the very name, or else the only one that is alike.
column_place(Names, Key, Place) :-
    (   nth1(Found, Names, Key)
    ->  true
    ;   place(Key, Names, Found)
    ->  true
    ;   alike(Names, Key, [Name]),
        once(nth1(Found, Names, Name)),
        assertz(place(Key, Names, Found))
    ),
    Place = Found.

alike(Names, Key, Alike) :-
    atomic(Key),
    folded(Key, Folded),
    include(folded_to(Folded), Names, Alike).

folded_to(Folded, Name) :-
    folded(Name, Folded).

%!  folded(+Name, -Folded:atom) is det.
%
%   Folded is Name in lower case, with only its letters and digits.

folded(Name, Folded) :-
    downcase_atom(Name, Lower),
    atom_chars(Lower, Characters),
    include(significant, Characters, Kept),
    atomic_list_concat(Kept, Folded).

significant(Character) :-
    Character \== '_',
    char_type(Character, prolog_identifier_continue).

%!  named_cells(+Module, +Goal, -Pairs:list) is det.
%
%   Pairs has a Key-Value for each column that Goal names, in the table's order.

named_cells(Module, 'by name'(Keys, Values), Pairs) :-
    compound_name_arguments(Values, _, Cells),
    (   ground(Keys)
    ->  remembered(cells(Module, Keys), Found, general_cells(Module, Keys, Found))
    ;   general_cells(Module, Keys, Found)
    ),
    Found = Cells-Pairs.

general_cells(Module, Keys, Cells-Pairs) :-
    compound_name_arguments(Keys, _, Given),
    pairs_keys_values(Named, Given, Cells),
    (   named_places(Module, Keys, _, Places)
    ->  pairs_keys_values(Placed, Places, Named),
        keysort(Placed, Sorted),
        pairs_values(Sorted, Pairs)
    ;   Pairs = Named
    ).

%!  naming_fault(+Module, @Goal, -Fault) is semidet.
%
%   Goal names columns, and Fault is the message that says why it cannot run.

naming_fault(Module, Goal, Fault) :-
    subsumes_term('by name'(_, _), Goal),
    arg(1, Goal, Keys),
    compound(Keys),
    \+ named_places(Module, Keys, _, _),
    compound_name_arguments(Keys, Name, Given),
    findall(Names, table_columns(Module, Name, Names), Found),
    sort(Found, Layouts),
    (   Layouts == []
    ->  findall(Known, table_columns(Module, Known, _), Tables),
        Fault = no_table(Name, Tables)
    ;   Layouts = [Names],
        member(Key, Given),
        \+ column_place(Names, Key, _)
    ->  (   alike(Names, Key, [A, B|_])
        ->  Fault = alike_columns(Name, Key, A, B)
        ;   Fault = no_column(Name, Key, Names)
        )
    ;   Fault = unlike_tables(Name, Layouts)
    ).

:- multifile prolog:error_message//1, sandbox:safe_meta/3.

sandbox:safe_meta(zoglog_program_columns:'by name'(Keys, Values), Module, [Module:Row]) :-
    ground(Keys),
    compound(Values),
    row_now(Module, Keys, Values, Row).
sandbox:safe_meta(zoglog_program_columns:'by name'(Keys, Values, Removal), Module, [Module:Goal]) :-
    ground(Keys-Removal),
    compound(Values),
    row_now(Module, Keys, Values, Row),
    Goal =.. [Removal, Row].

prolog:error_message(zoglog(_, no_table(Name, Tables))) -->
    [ 'There is no table ~q with named columns.'-[Name] ],
    nearest(Name, Tables),
    [ ' Load it with `:- facts` or add_facts; header= names the columns of rows that have none.' ].
prolog:error_message(zoglog(_, no_column(Name, Key, Names))) -->
    { atomic_list_concat(Names, ', ', Listed) },
    [ 'The table ~q has no column ~q.'-[Name, Key] ],
    nearest(Key, Names),
    [ ' Its columns are: ~w.'-[Listed] ].
prolog:error_message(zoglog(_, alike_columns(Name, Key, A, B))) -->
    [ 'In the table ~q, ~q could be ~q or ~q. Spell it as the header does.'-[Name, Key, A, B] ].
prolog:error_message(zoglog(_, unlike_tables(Name, [A, B|_]))) -->
    [ 'The facts of ~q come from tables with different columns: ~w and ~w. '-[Name, A, B],
      'Put them in one order with columns=, or use replace=True.'
    ].

% A name that is part of another, as `earnings` is of `annual_earnings`, is near it.
nearest(Name, Names) -->
    (   { folded(Name, Folded),
          atom_length(Folded, Length),
          findall(Distance-Known,
                  ( member(Known, Names),
                    folded(Known, Other),
                    edit_distance(Folded, Other, Distance),
                    ( Distance =< max(1, Length // 2) ; sub_atom(Other, _, _, _, Folded) )
                  ),
                  Candidates),
          min_member(_-Nearest, Candidates)
        }
    ->  [ ' Did you mean ~q?'-[Nearest] ]
    ;   []
    ).
