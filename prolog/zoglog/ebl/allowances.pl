:- module(zoglog_ebl_allowances,
          [ changeable/3,               % +Facts, +Columns, -Declaration
            allowances/3                % +Module:Goal, +Declarations, -Allowances
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/columns',
              [dict_goal/2, named_places/4, named_row/3, naming_fault/3, table_columns/3]).
:- use_module('../program/effects', [reachable/2]).
:- use_module('../program/modules', [program_module/2]).
:- use_module('../program/predicates', [declared/2, predicate_kind/2, user_predicate/3]).
:- use_module(operational, [operationality/2]).
:- use_module(keys, [is_key/2]).

/** <module> What a remedy may change

A declaration is changeable(Facts, Columns), where Columns is `[]` for whole facts. It is looked
into only when it is needed, as the table may come later. It then gives allowances:

  - rows(Definer:Pattern): a fact that matches Pattern may be added or removed;
  - cell(Definer:Pattern, Place, Range): that cell of such a fact may take another value. Range is
    `any`, between(Low, High) or a list.
*/

%!  changeable(+Facts, +Columns, -Declaration) is det.
%
%   Declaration says that those Columns of Facts may change.
%
%   @error zoglog(input, _) if they have not the right form.

changeable(Written, Columns, changeable(Facts, Columns)) :-
    ( dict_goal(Written, Facts) -> true ; Facts = Written ),
    (   callable(Facts),
        Facts \= _:_,
        is_list(Columns),
        forall(member(Column, Columns), column_range(Column, _, _))
    ->  true
    ;   throw(error(zoglog(input, bad_changeable(Facts, Columns)), _))
    ).

column_range(Column, Name, Range) :-
    ground(Column),
    (   Column = (Name = Range)
    ->  ( Range = between(Low, High) -> Low @=< High ; is_list(Range) )
    ;   Name-Range = Column-any
    ),
    atomic(Name).

%!  allowances(+Goal, +Declarations:list, -Allowances:list) is det.
%
%   Allowances are those of Declarations, or else of the program's own, for the facts that Goal, a
%   Module:Body, may read. If there are neither, all those facts may change.
%
%   @error zoglog(input, _) if a declaration names no facts, or a column that they lack.

allowances(Module:Goal, Given, Allowances) :-
    reachable(Module:Goal, Predicates),
    (   Given \== []
    ->  Declarations = Given
    ;   findall(changeable(F, C), declared(Module, changeable(F, C)), Declarations)
    ),
    findall(Allowance,
            (   (   Declarations == []
                ->  member(Definer:Name/Arity, Predicates),
                    functor(Pattern, Name, Arity),
                    operationality(Definer:Pattern, facts),
                    Columns = []
                ;   member(changeable(Facts, Columns), Declarations),
                    facts_pattern(Module, Facts, Definer:Pattern),
                    functor(Pattern, Name, Arity)
                ),
                maplist(column_place(Module, Pattern), Columns, Places),
                memberchk(Definer:Name/Arity, Predicates),
                allowance(Definer:Pattern, Places, Allowance)
            ),
            Allowances).

facts_pattern(Module, Facts, Found) :-
    (   pattern(Module, Facts, Pattern),
        user_predicate(Module, Pattern, Definer)
    *-> (   predicate_kind(Definer:Pattern, facts)
        ->  Found = Definer:Pattern
        ;   throw(error(zoglog(input, unchangeable(Facts, rules)), _))
        )
    ;   naming_fault(Module, Facts, Fault)
    ->  throw(error(zoglog(input, Fault), _))
    ;   throw(error(zoglog(input, unchangeable(Facts, unknown)), _))
    ).

pattern(Module, Facts, Pattern) :-
    (   named_row(Module, Facts, Row)
    ->  Pattern = Row
    ;   Facts = Name/Arity, atom(Name), integer(Arity)
    ->  Arity >= 0,
        functor(Pattern, Name, Arity)
    ;   compound(Facts)
    ->  Facts \= 'by name'(_, _),
        Pattern = Facts
    ;   once(table_columns(Module, Facts, Names))
    ->  length(Names, Arity),
        functor(Pattern, Facts, Arity)
    ;   setof(Arity, Each^( program_module(Module, Each), current_predicate(Each:Facts/Arity) ),
              Arities),
        member(Arity, Arities),
        functor(Pattern, Facts, Arity)
    ).

column_place(Module, Pattern, Column, Place-Range) :-
    column_range(Column, Key, Range),
    functor(Pattern, Name, Arity),
    Keys =.. [Name, Key],
    (   integer(Key)
    ->  (   between(1, Arity, Key)
        ->  Place = Key
        ;   throw(error(zoglog(input, unchangeable(Name/Arity, place(Key))), _))
        )
    ;   named_places(Module, Keys, Arity, [Place])
    ->  true
    ;   table_columns(Module, Name, _),
        naming_fault(Module, 'by name'(Keys, row(_)), Fault)
    ->  throw(error(zoglog(input, Fault), _))
    ;   throw(error(zoglog(input, unchangeable(Name/Arity, place(Key))), _))
    ).

% To change every cell of a row is to have another row. A number beside a key, as in age(ann, 17),
% is changed in place, since no search could guess the fact to add.
allowance(Definer:Pattern, Places, Allowance) :-
    functor(Pattern, Name, Arity),
    (   (   Places == []
        ;   Arity > 1, forall(between(1, Arity, Place), memberchk(Place-any, Places))
        )
    ->  (   Allowance = rows(Definer:Pattern)
        ;   functor(First, Name, Arity),
            once(clause(Definer:First, true)),
            between(2, Arity, Place),
            arg(Place, First, Cell),
            number(Cell),
            is_key(Definer:First, [1]),
            Allowance = cell(Definer:Pattern, Place, any)
        )
    ;   member(Place-Range, Places),
        Allowance = cell(Definer:Pattern, Place, Range)
    ).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, bad_changeable(Facts, Columns))) -->
    [ 'changeable takes facts and a list of their columns, such as ',
      'changeable(person, [savings, hours = between(0, 60)]), and not ~p and ~p'-[Facts, Columns]
    ].
prolog:error_message(zoglog(_, unchangeable(Facts, Reason))) -->
    { copy_term(Facts, Shown), numbervars(Shown, 0, _, [singletons(true)]) },
    [ 'A remedy cannot change ~W: '-[Shown, [quoted(true), numbervars(true)]] ],
    reason(Reason).

reason(rules) --> [ 'it has rules. Name the facts that they read' ].
reason(unknown) --> [ 'there are no such facts. Load them, or declare them `:- dynamic`' ].
reason(place(Key)) -->
    [ 'it has no column ~q. A column without a name goes by its number, from 1'-[Key] ].
