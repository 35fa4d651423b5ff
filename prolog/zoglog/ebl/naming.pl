:- module(zoglog_ebl_naming,
          [ by_definitions/3,           % +Module, +Clause, -Named
            by_columns/3,               % +Module, +Clause, -Named
            variable_names/4            % +Module, +Term, +Suggested, -Names
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../program/columns', [dict_goal/2, named_cells/3, named_row/3, table_columns/3]).
:- use_module('../program/goals', [conjunction/2, conjuncts/2, goal_form/3]).
:- use_module('../program/linked', [inner_goals/4]).
:- use_module('../program/predicates', [program_clause/3, program_predicate/2]).
:- use_module(operational, [operationality/2]).
:- use_module(variables, [shares/2]).

/** <module> A rule in its author's names
*/

%!  by_definitions(+Module, +Clause, -Named) is det.
%
%   Named is Clause with a call, such as `capital(H, C)`, for each aggregate that is the whole
%   definition of a predicate.

by_definitions(Module, (Head :- Body), (Head :- Named)) :-
    conjuncts(Body, Goals),
    defined_goals(Goals, Module, Head, Calls),
    conjunction(Calls, Named).

defined_goals([], _, _, []).
defined_goals([Goal|Goals], Module, Before, [Call|Calls]) :-
    (   goal_form(Module, Goal, collect(_, _, _)),
        definition(Module, Call, Body),
        subsumes_term(Body, Goal),
        term_variables(Call, Arguments),
        term_variables(Arguments-Body, All),
        append(Arguments, Local, All),
        Body = Goal,
        term_variables(Local, Distinct),
        Distinct == Local,
        \+ shares(Local, Before-Goals-Call)
    ->  true
    ;   Call = Goal
    ),
    defined_goals(Goals, Module, Before-Call, Calls).

definition(Module, Head, Body) :-
    program_predicate(Module, Module:Head),
    predicate_property(Module:Head, number_of_clauses(1)),
    operationality(Module:Head, unfolded),
    program_clause(Module:Head, Body, _),
    goal_form(Module, Body, collect(_, _, _)),
    term_variables(Body, Variables),
    term_variables(Body-Head, Same),
    Same == Variables.

%!  by_columns(+Module, +Clause, -Named) is det.
%
%   Named is Clause with each row of a table read by the names of the columns that matter.

by_columns(Module, (Head :- Body), (Head :- Named)) :-
    term_singletons((Head :- Body), Unused),
    named_rows(Module, Unused, Body-Named).

named_rows(Module, Unused, Goal-Named) :-
    (   \+ compound(Goal)
    ->  Named = Goal
    ;   inner_goals(Goal, Kind, Pairs, Shell),
        memberchk(Kind, [control, closed])
    ->  maplist(named_rows(Module, Unused), Pairs),
        Named = Shell
    ;   Goal =.. [Table|Cells],
        table_columns(Module, Table, Columns),
        pairs_keys_values(All, Columns, Cells),
        exclude(unused(Unused), All, [Pair|Pairs]),
        member(Spelling, [snake_case, =]),
        maplist(spelled(Spelling), [Pair|Pairs], Keyed),
        catch(dict_pairs(Dict, Table, Keyed), error(_, _), fail),
        dict_goal(Dict, Found),
        named_row(Module, Found, _)
    ->  Named = Found
    ;   Named = Goal
    ).

unused(Unused, _-Cell) :-
    var(Cell),
    shares(Cell, Unused).

spelled(Spelling, Column-Cell, Key-Cell) :-
    call(Spelling, Column, Key).

snake_case(Column, Key) :-
    downcase_atom(Column, Lower),
    words(Lower, Words),
    atomic_list_concat(Words, '_', Key).

words(Name, Words) :-
    atom_chars(Name, Characters),
    maplist(letter_or_space, Characters, Spaced),
    atom_chars(Text, Spaced),
    atomic_list_concat(Parts, ' ', Text),
    exclude(==(''), Parts, Words).

letter_or_space(Character, Kept) :-
    ( Character \== '_', char_type(Character, alnum) -> Kept = Character ; Kept = ' ' ).

%!  variable_names(+Module, +Term, +Suggested:list, -Names:list) is det.
%
%   Names has a Name=Variable for each variable of Term, a Clause-Other, and no name twice. It is
%   that of a column that the variable is read from, or else the first name(Name, Variable) that is
%   Suggested, or else a letter.

variable_names(Module, Clause-Other, Suggested, Names) :-
    Clause = (_ :- Body),
    phrase(column_names(Module, Body-_), Candidates, Suggested),
    term_singletons(Clause, Unused),
    term_variables(Unused-Clause-Other, All),
    append(Unused, Used, All),
    append(Used, Unused, Variables),
    foldl(suggested_name(Candidates), Variables, Names, [], Taken),
    foldl(lettered, Names, Taken, _).

column_names(Module, Goal-_) -->
    (   { \+ compound(Goal) }
    ->  []
    ;   { Goal = 'by name'(_, _) }
    ->  { named_cells(Module, Goal, Cells) },
        foldl(column_name, Cells)
    ;   { inner_goals(Goal, _, Pairs, _) }
    ->  foldl(column_names(Module), Pairs)
    ;   []
    ).

column_name(Key-Cell) -->
    { words(Key, Words),
      maplist(capitalised, Words, Parts),
      atomic_list_concat(Parts, Name)
    },
    [name(Name, Cell)].

capitalised(Word, Capitalised) :-
    atom_chars(Word, [First|Rest]),
    upcase_atom(First, Upper),
    atomic_list_concat([Upper|Rest], Capitalised).

% A second name of the variable's own reads better than a number.
suggested_name(Candidates, Variable, Name=Variable, Taken, Names) :-
    findall(Each, candidate(Candidates, Variable, Each), Own),
    (   (   member(Name, Own),
            ( Own = [Name|_] -> true ; \+ atom_length(Name, 1) )
        ;   Own = [First|_],
            between(2, inf, Number),
            atom_concat(First, Number, Name)
        ),
        \+ memberchk(Name, Taken)
    ->  Names = [Name|Taken]
    ;   Names = Taken
    ).

candidate(Candidates, Variable, Name) :-
    member(name(Name, Other), Candidates),
    Other == Variable,
    sub_atom(Name, 0, 1, _, First),
    First \== '_',
    char_type(First, prolog_var_start).

lettered(Name=_, Taken, [Name|Taken]) :-
    (   nonvar(Name)
    ->  true
    ;   between(0, inf, Number),
        format(atom(Name), '~W', ['$VAR'(Number), [numbervars(true)]]),
        \+ memberchk(Name, Taken)
    ->  true
    ).
