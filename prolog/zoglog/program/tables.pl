:- module(zoglog_program_tables,
          [ table_declarations/5,       % +Module:Name, +How, +Table, -Rows, -Declarations
            consulted_table/5,          % +Module:Name, +Table, -Rows, ?Facts, -Clauses
            named_table/1               % +Names
          ]).
:- use_module(library(lists), [max_list/2, member/2, nth1/3]).
:- use_module(columns, [forget_shapes/0]).
:- use_module(missing, [marked_rows/4]).
:- use_module(none, [refuse_none/2]).
:- use_module(predicates, [declared/2]).

/** <module> What a table adds to a program beside its facts

  | columns(Name, Names, How)         | see columns.pl |
  | missing_cells(Name, Serial, How)  | Serial tells its missing cells from those of Name's others |
*/

%!  table_declarations(+Predicate, +How, +Table, -Rows:list, -Declarations:list) is det.
%
%   Table, a table(Label, Names, Gaps, Numbers, Cells), gives Predicate, a Module:Name, a fact for
%   each of Rows. Gaps is `true` if Cells, which are lists, have `@(none)`. Numbers are the rows'
%   own, or the first of them. How is `declared` by `:- facts`, or `added` from Python.

table_declarations(Module:Name, How, Table, Rows, Declarations) :-
    Table = table(_, Names, Gaps, _, Cells),
    (   named_table(Names),
        \+ ( How == added, declared(Module, columns(Name, Names, added)) )
    ->  Declarations = [columns(Name, Names, How)|Rest]
    ;   Declarations = Rest
    ),
    (   Gaps == true
    ->  ( declared(Module, missing_cells(_, _, _)) -> true ; refuse_none(Module, _) ),
        findall(Earlier, declared(Module, missing_cells(Name, Earlier, _)), Serials),
        max_list([0|Serials], Last),
        Serial is Last + 1,
        marked_rows(Name, Serial, Table, Rows),
        Rest = [missing_cells(Name, Serial, How)]
    ;   Rows = Cells,
        Rest = []
    ).

%!  consulted_table(+Predicate, +Table, -Rows:list, ?Facts:list, -Clauses:list) is det.
%
%   As table_declarations/5 in plain swipl, where Clauses are the declarations and then Facts.

consulted_table(Predicate, table(Label, Names, _, Numbers, Cells), Rows, Facts, Clauses) :-
    ( member(Row, Cells), memberchk(@(none), Row) -> Gaps = true ; Gaps = false ),
    table_declarations(Predicate, declared, table(Label, Names, Gaps, Numbers, Cells), Rows, Found),
    forget_shapes,
    findall('$zoglog'(Declaration), member(Declaration, Found), Clauses, Facts).

%!  named_table(+Names:list) is semidet.
%
%   Names are not just c1, c2 and so on, which a table has when it has no header.

named_table(Names) :-
    nth1(Place, Names, Name),
    \+ atom_concat(c, Place, Name),
    !.
