:- module(zoglog_host_tables,
          [ add_table/4,                % +Unit, +Module:Name, +How, +Table
            forget_tables/1             % +Module:Name
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/columns', [table_columns/3]).
:- use_module('../program/joinable', [must_be_joinable/2]).
:- use_module('../program/linking', [relinked_clause/4]).
:- use_module('../program/predicates', [declared/2, program_predicate/2]).
:- use_module('../program/tables', [table_declarations/5]).
:- use_module(store, [add_clause/5, add_rows/5, remove_clauses/2, rewrite_rules/2]).

/** <module> Tables that come from Python

Their rows become facts, and the rules that name their columns are linked to them.
*/

%!  add_table(+Unit, +Predicate, +How, +Table) is det.
%
%   Add the rows of Table as facts of Predicate, a Module:Name. How and Table are as for
%   table_declarations/5.

add_table(Unit, Module:Name, How, Table) :-
    table_declarations(Module:Name, How, Table, Rows, Declarations),
    Table = table(Label, Names, _, Numbers, _),
    length(Names, Arity),
    add_rows(Unit, Module:Name/Arity, Label, Numbers, Rows),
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
