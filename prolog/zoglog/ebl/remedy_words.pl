:- module(zoglog_ebl_remedy_words,
          [ remedy_text/3,              % +Module:Goal, +Changes, -Text
            column_name/3               % +Definer:Row, +Place, -Name
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, nth1/3]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(solution_sequences), [call_nth/2]).
:- use_module('../program/columns', [table_columns/3]).
:- use_module('../program/sources', [fact_source/2]).
:- use_module('../proof/english', [name_words/2]).
:- use_module('../proof/templates', [column_style/4, goal_sentence/3]).
:- use_module('../proof/values', [value_text/4]).
:- use_module('../proof/wording', [goal_text/3]).

/** <module> A remedy in words

The words complete "It would hold with", as in "savings of 10,000 or less".
*/

%!  remedy_text(+Goal, +Changes:list, -Text:string) is det.
%
%   Text tells of Changes, which goal_remedies/4 gave for Goal, a Module:Body.

remedy_text(Goal, Changes, Text) :-
    maplist(change_text(Goal), Changes, Texts),
    once(append(Others, [Last], Texts)),
    atomic_list_concat(Others, ', ', Front),
    ( Others == [] -> Text = Last ; atomics_to_string([Front, ' and ', Last], Text) ).

change_text(Module:Goal, Change, Text) :-
    once(phrase(change(Change, Module, Goal), Pieces)),
    atomics_to_string(Pieces, Text).

change(add(_:Row), Module, _) -->
    (   { goal_sentence(Module, Row, Sentence) }
    ->  [ 'the fact that ', Sentence ]
    ;   { goal_text(Module, Row, Text) },
        [ Text ]
    ).
change(remove(_:Row), Module, _) -->
    (   { goal_sentence(Module, Row, Sentence) }
    ->  [ 'no record that ', Sentence ]
    ;   { goal_text(Module, Row, Text) },
        [ 'no ', Text ]
    ).
change(set(Definer:Row, Place, Value, Onward), Module, Goal) -->
    { functor(Row, Name, Arity),
      arg(Place, Row, Old),
      column_style(Definer, Name/Arity, Place, Style)
    },
    (   {   column_name(Definer:Row, Place, Column)
        ;   Arity =< 2, Place == Arity, Column = Name
        }
    ->  { name_words(Column, Words) },
        [ Words ],
        ( { measure(Value) } -> [ ' of ' ] ; [ ' ' ] ),
        new_value(Module, Style, Old, Value, Onward)
    ;   new_value(Module, Style, Old, Value, Onward),
        [ ' in column ', Place, ' of ', Name ]
    ),
    whose(Module, Goal, Definer:Row, Place).

measure(Value) :-
    ( number(Value) ; Value = date(_, _, _) ),
    !.

new_value(Module, Style, Old, Value, Onward) -->
    (   { measure(Value) }
    ->  value(Module, Style, Value),
        onward(Onward, Value)
    ;   [ '"' ], value(Module, words, Value),
        [ '" instead of "' ], value(Module, words, Old), [ '"' ]
    ).

%!  column_name(+Row, +Place:integer, -Name:atom) is semidet.
%
%   The table of Row, a Definer:Fact, has that Name for the column at Place.

column_name(Definer:Row, Place, Name) :-
    functor(Row, Table, Arity),
    table_columns(Definer, Table, Names),
    length(Names, Arity),
    !,
    nth1(Place, Names, Name).

% A limit that was rounded for show would not be the one that was tried.
value(Module, Style, Value) -->
    {   number(Value),
        ( Style = money(_) -> Parts = 100 ; Style == percent -> Parts = 10_000 ; Parts = 1 ),
        abs(Value * Parts - round(Value * Parts)) > 1.0e-6
    ->  value_text(Module, "~w", Value, Text)
    ;   value_text(Module, Style, Value, Text)
    },
    [ Text ].

onward(0, _) --> [].
onward(-1, Value) --> ( { number(Value) } -> [ ' or less' ] ; [ ' or earlier' ] ).
onward(1, Value) --> ( { number(Value) } -> [ ' or more' ] ; [ ' or later' ] ).

% A row goes by its first cell, which needs no mention if the goal is about it alone.
whose(Module, Goal, Definer:Row, Place) -->
    { functor(Row, Name, Arity), functor(Namesake, Name, Arity), arg(1, Row, Key) },
    (   { arg(1, Namesake, Key), call_nth(clause(Definer:Namesake, true), 2) }
    ->  (   { fact_source(Definer:Row, row(_, Number)) }
        ->  [ ' in row ', Number ]
        ;   { goal_text(Module, Row, Text) },
            [ ' in ', Text ]
        )
    ;   { Place > 1,
          findall(Atom, ( sub_term(Atom, Goal), atom(Atom) ), Atoms),
          \+ sort(Atoms, [Key])
        }
    ->  [ ' for ' ],
        value(Module, words, Key)
    ;   []
    ).
