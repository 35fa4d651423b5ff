:- module(zoglog_host_tables,
          [ add_table/4,                % +Unit, +Module:Name, +How, +Table
            forget_tables/1             % +Module:Name
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/columns', [table_columns/3]).
:- use_module('../program/decimals', [exact_data/2]).
:- use_module('../program/held', [hold_rows/5, needs_rows/1, queried/1]).
:- use_module('../program/joinable', [must_be_joinable/2]).
:- use_module('../program/linking', [relinked_clause/4]).
:- use_module('../program/missing', [marked_rows/4]).
:- use_module('../program/modules', [program_root/2]).
:- use_module('../program/opening', [declared_dynamic/1]).
:- use_module('../program/predicates', [declared/2, expands_terms/1, program_predicate/2]).
:- use_module('../program/sources', [rows_file/3]).
:- use_module('../program/tables', [table_declarations/5]).
:- use_module(store, [add_clause/5, add_rows/5, assert_rows/4, remove_clauses/2, rewrite_rules/2]).
:- use_module(wire, [host_call/4]).

/** <module> Tables that come from Python

Their rows become facts, and the rules that name their columns are linked to them.
*/

%!  add_table(+Unit, +Predicate, +How, +Table) is det.
%
%   Add the rows of Table as facts of Predicate, a Module:Name. How and Table are as for
%   table_declarations/5, but its rows may be held(Key, First, Count): see held.pl.

add_table(Unit, Module:Name, How, table(Label, Names, Gaps, Numbers, Given)) :-
    ( Given = held(_, Cells, _) -> true ; Cells = Given ),
    Table = table(Label, Names, Gaps, Numbers, Cells),
    table_declarations(Module:Name, How, Table, Rows, Declarations),
    length(Names, Arity),
    add_rows(Unit, Module:Name/Arity, Label, Numbers, Rows),
    ( memberchk(missing_cells(_, Serial, _), Declarations) -> true ; Serial = none ),
    hold_rest(Given, rows(Unit, Module:Name/Arity, Serial, Label, Names, Numbers)),
    ( table_columns(Module, Name, Names) -> Known = true ; Known = false ),
    forall(member(missing_cells(Name, _, added), Declarations),
           undeclare(Module, missing_cells(Name, _, added))),
    forall(member(Declaration, Declarations),
           add_clause(Unit, Module:'$zoglog'(Declaration), none, none, dynamic)),
    (   Known == false,
        memberchk(columns(_, _, _), Declarations)
    ->  must_be_joinable(Module, Name),
        relink(Module, Name)
    ;   true
    ).

% Only a predicate that is just this table can wait, and only if no rule may run while loading.
hold_rest(Given, Rows) :-
    (   Given = held(Key, First, Count)
    ->  arg(2, Rows, Module:Name/Arity),
        functor(Head, Name, Arity),
        program_root(Module, Root),
        length(First, Fetched),
        hold_rows(Root, Module:Name/Arity, Key, Fetched/Count, get_held(Root, Key, Rows)),
        (   \+ queried(Root),
            declared_dynamic(Module:Head),
            predicate_property(Module:Head, number_of_clauses(Fetched)),
            \+ predicate_property(Module:Head, tabled),
            \+ expands_terms(Module)
        ->  true
        ;   needs_rows(Root)
        )
    ;   true
    ).

get_held(Root, Key, Table, assert(From, To)) :-
    Table = rows(Unit, Predicate, _, Label, _, First),
    host_call(Root, held_rows, [Key, From, To], [Given]),
    Number is First + From,
    held_cells(Table, Number, Given, Rows),
    rows_file(Unit, Label, File),
    assert_rows(Rows, Number, Predicate, File).
get_held(Root, Key, Table, like(Cells, Rows)) :-
    host_call(Root, held_like, [Key, Cells], [Places, Given]),
    placed_cells(Table, Places, Given, Rows).
get_held(_, _, Table, blank(Places, Rows)) :-
    arg(5, Table, Names),
    findall(@(none), member(_, Names), Blank),
    findall(Blank, member(_, Places), Given),
    placed_cells(Table, Places, Given, Rows).

placed_cells(Table, Places, Given, Rows) :-
    arg(6, Table, First),
    findall(Number, ( member(Place, Places), Number is First + Place ), Numbers),
    held_cells(Table, Numbers, Given, Rows).

held_cells(rows(_, _:Name/_, Serial, Label, Names, _), Numbers, Given, Rows) :-
    exact_data(Given, Cells),
    (   Serial == none
    ->  Rows = Cells
    ;   marked_rows(Name, Serial, table(Label, Names, true, Numbers, Cells), Rows)
    ).

relink(Root, Table) :-
    forall(( program_predicate(Root, Module:Head),
             predicate_property(Module:Head, number_of_rules(Count)),
             Count > 0
           ),
           rewrite_rules(Module:Head, relinked(Module:Head, Table))).

relinked(Module:Head, Table, Stored, Linked) :-
    catch(relinked_clause(Module, Table, Stored, Linked), error(zoglog(Kind, Fault), _),
          ( functor(Head, Name, Arity),
            format(atom(Place), 'In a rule for ~q', [Name/Arity]),
            throw(error(zoglog(_, at(Place, error(zoglog(Kind, Fault), _))), _))
          )).

%!  forget_tables(+Predicate) is det.
%
%   The tables of Predicate, a Module:Name, no longer say what its columns are.

forget_tables(Module:Name) :-
    undeclare(Module, columns(Name, _, _)).

undeclare(Module, Declaration) :-
    (   \+ \+ declared(Module, Declaration)
    ->  remove_clauses(Module:'$zoglog'(Declaration), _)
    ;   true
    ).
