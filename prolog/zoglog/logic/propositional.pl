:- module(zoglog_logic_propositional,
          [ formula_models/4,           % +Formula, +Most, -Atoms, -Models
            truth_table/3               % +Formulas, -Atoms, -Rows
          ]).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [append/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(formula,
              [ clause_formula/2, clause_numbers/3, formula_atoms/2, numbered_atoms/3, taken_names/2
              ]).
:- use_module(limits, [refuse/2]).
:- autoload(cnf, [clausal_form/6]).
:- autoload(sat, [solutions/5]).

/** <module> Models of propositional formulas

With few atoms, every row of the truth table is worked out at once: a column is one integer with
a bit for each row. With more, the SAT solver finds the models.
*/

max_table_atoms(16).

%!  formula_models(+Formula, +Most, -Atoms, -Models) is det.
%
%   Models are the first Most models of Formula, each a list with `true` or `false` for each
%   of Atoms.

formula_models(Formula, Most, Atoms, Models) :-
    formula_atoms(Formula, Atoms),
    length(Atoms, Count),
    (   max_table_atoms(Max), Count =< Max
    ->  columns([Formula], Atoms, [Column]),
        findall(Model, limit(Most, ( set_bit(Column, Row), assignment(Count, Row, Model) )), Models)
    ;   taken_names([Formula], Names),
        clausal_form(8, Formula, _, Clauses, Names, _),
        maplist(clause_formula, Clauses, Disjunctions),
        numbered_atoms(and([Formula|Disjunctions]), WithNames, Numbers),
        length(WithNames, Variables),
        maplist(clause_numbers(Numbers), Clauses, Numbered),
        solutions(Variables, Numbered, Count, Most, Models)
    ).

set_bit(Column, Row) :-
    Column > 0,
    First is lsb(Column),
    Last is msb(Column),
    between(First, Last, Row),
    getbit(Column, Row) =:= 1.

%!  truth_table(+Formulas, -Atoms, -Rows) is det.
%
%   Each row has the values of Atoms and then those of Formulas. The first row is all false.

truth_table(Formulas, Atoms, Rows) :-
    formula_atoms(and(Formulas), Atoms),
    length(Atoms, Count),
    max_table_atoms(Max),
    ( Count =< Max -> true ; refuse(limit, table_atoms(Count, Max)) ),
    columns(Formulas, Atoms, Columns),
    Last is (1 << Count) - 1,
    findall(Values,
            ( between(0, Last, Row),
              assignment(Count, Row, Given),
              maplist(bit(Row), Columns, Derived),
              append(Given, Derived, Values)
            ),
            Rows).

assignment(0, _, []) :- !.
assignment(Count, Row, [Value|Values]) :-
    Next is Count - 1,
    bit(Next, Row, Value),
    assignment(Next, Row, Values).

bit(Index, Integer, Value) :- ( getbit(Integer, Index) =:= 1 -> Value = true ; Value = false ).

columns(Formulas, Atoms, Columns) :-
    length(Atoms, Count),
    Ones is (1 << (1 << Count)) - 1,
    foldl(atom_column(Ones), Atoms, Pairs, Count, _),
    list_to_assoc(Pairs, Given),
    maplist(column(Given-Ones), Formulas, Columns).

% Runs of 2^Next zeros and as many ones.
atom_column(Ones, Atom, Atom-Column, Count, Next) :-
    Next is Count - 1,
    Run is 1 << Next,
    Column is (Ones // ((1 << Run) + 1)) << Run.

column(Table, Formula, Column) :- evaluated(Formula, Table, Column).

evaluated(atom(A), Given-_, Column) :- get_assoc(A, Given, Column).
evaluated(not(F), Given-Ones, Column) :- evaluated(F, Given-Ones, Inner), Column is Inner xor Ones.
evaluated(and(Fs), Given-Ones, Column) :- foldl(both(Given-Ones), Fs, Ones, Column).
evaluated(or(Fs), Table, Column) :- foldl(either(Table), Fs, 0, Column).
evaluated(imp(F, G), Table, Column) :- evaluated(or([not(F), G]), Table, Column).
evaluated(iff(F, G), Table, Column) :-
    evaluated(not(F), Table, A),
    evaluated(G, Table, B),
    Column is A xor B.

both(Table, F, Column0, Column) :- evaluated(F, Table, Own), Column is Column0 /\ Own.
either(Table, F, Column0, Column) :- evaluated(F, Table, Own), Column is Column0 \/ Own.
