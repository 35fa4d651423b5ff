:- module(zoglog_host_api_remedies,
          [ remedy_rows/6               % +Root, +Text, +Bindings, +Changeable, +Limit, -Rows
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module('../../ebl/allowances', [changeable/3]).
:- use_module('../../ebl/remedies', [goal_remedies/4]).
:- use_module('../../ebl/remedy_words', [column_name/3, remedy_text/3]).
:- use_module('../../program/sources', [fact_source/2, source_json/2]).
:- use_module('../queries', [text_goal/4, text_term/4]).

/** <module> Remedies, as Python asks for them
*/

%!  remedy_rows(+Root, +Text, +Bindings:list, +Changeable:list, +Limit:integer, -Rows:list) is det.
%
%   Rows has [Words, Changes] for each remedy of the goal Text. A change is [Name, Source, Column,
%   Old, New, Fact]. Changeable has changeable(Facts, Columns) terms, in which Facts is text.

remedy_rows(Root, Text, Bindings, Changeable, Limit, Rows) :-
    text_goal(Root, Text, Bindings, Goal),
    maplist(declaration(Root), Changeable, Declarations),
    goal_remedies(Root:Goal, Declarations, Limit, Remedies),
    maplist(remedy_row(Root:Goal), Remedies, Rows).

declaration(Root, changeable(Text, Columns), Declaration) :-
    ( current_predicate(Root:Text/_) -> Facts = Text ; text_term(Root, Text, Facts, _) ),
    changeable(Facts, Columns, Declaration).

remedy_row(Goal, Changes, [Words, Rows]) :-
    remedy_text(Goal, Changes, Words),
    maplist(change_row, Changes, Rows).

change_row(Change, [Name, Cited, Column, Old, New, Fact]) :-
    arg(1, Change, Definer:Fact),
    functor(Fact, Name, _),
    fact_source(Definer:Fact, Source),
    source_json(Source, Cited),
    cells(Change, Column, Old, New).

cells(add(_:Fact), @(none), @(none), Fact).
cells(remove(_:Fact), @(none), Fact, @(none)).
cells(set(Definer:Fact, Place, New, _), Column, Old, New) :-
    ( column_name(Definer:Fact, Place, Name) -> Column = Name ; Column = Place ),
    arg(Place, Fact, Old).
