:- module(zoglog_proof_templates,
          [ goal_sentence/3,            % +Module, @Goal, -Text
            negation/2,                 % @Goal, -Negated
            stated/5,                   % +Module, @Goal, ?Id, -Parts, -Shown
            denied/5,                   % +Module, @Goal, ?Id, -Parts, -Shown
            has_denial/2,               % +Module, @Goal
            goal_templates/4,           % +Module, +Sense, @Goal, -Templates
            parts_text/3,               % +Module, +Parts, -Text
            format_text/4,              % +Module, +Format, +Values, -Text
            slot_style/3,               % +Parts, +From, -Style
            column_style/4,             % +Module, +Name/Arity, +Place, -Style
            term_path/3                 % @Part, @Term, -Path
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth1/3]).
:- use_module(library(occurs), [sub_var/2]).
:- use_module('../program/analyses', [analysed/4, rests_on/2]).
:- use_module('../program/builtins', [pure_builtin/1]).
:- use_module('../program/columns', [named_places/4, named_row/3, shown_row/4]).
:- use_module('../program/declarations', [template_pieces/2]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/hooks', []).
:- use_module('../program/linked', [inner_goals/4]).
:- use_module('../program/notation', [positional/4]).
:- use_module('../program/predicates', [declared/2, program_clause/3, user_predicate/3]).
:- use_module('../program/steady', [remembered/3]).
:- use_module(english, [currency_sign/2, negated/2, without_blanks/2]).
:- use_module(values, [value_text/4]).
:- use_module(wording, [abridged/2, comparison_sentence/3, goal_text/3]).

/** <module> Goals in the words of their templates

A sentence is a list of parts. A part is a string, or `slot(Style, Value, From)` with a style of
values.pl. From is Id-Path if Value is the subterm at Path, a list of argument numbers, of the goal
of step Id. It is `none` for a value that was calculated or looked up.

A template is kept as `template(Pattern, Lookup, Parts, Shown)`, whose slots hold expressions and
paths. Shown is Pattern without the arguments that the sentence does not show.
*/

%!  goal_sentence(+Module, @Goal, -Text:string) is semidet.
%
%   Text is Goal, which may be a negation, in the words of a template. A comparison that has none
%   shows the values of its sides.

goal_sentence(Module, Goal, Text) :-
    nonvar(Goal),
    (   negating(Goal, Negated)
    ->  (   denied(Module, Negated, 0, Parts, _)
        ->  parts_text(Module, Parts, Text)
        ;   comparison_sentence(Module, Negated, Positive),
            string_concat("it is not so that ", Positive, Text)
        )
    ;   filled(Module, stated, Goal, 0, Parts, _)
    ->  parts_text(Module, Parts, Text)
    ;   comparison_sentence(Module, Goal, Text)
    ).

%!  negation(@Goal, -Negated) is semidet.

negation(Goal, Negated) :-
    nonvar(Goal),
    negating(Goal, Negated).

negating(\+ Goal, Goal).
negating(not(Goal), Goal).
negating(tnot(Goal), Goal).

%!  stated(+Module, @Goal, ?Id, -Parts:list, -Shown) is semidet.
%!  denied(+Module, @Goal, ?Id, -Parts:list, -Shown) is semidet.
%
%   Parts say that Goal, of step Id, holds or does not. Shown is as much of Goal as they show.

stated(Module, Goal, Id, Parts, Shown) :-
    filled(Module, stated, Goal, Id, Parts, Shown).

denied(Module, Goal, Id, Parts, Shown) :-
    (   filled(Module, denied, Goal, Id, Own, Shown)
    ->  without_blanks(Own, Parts)
    ;   stated(Module, Goal, Id, Positive, Shown),
        hollow(Positive, Key),
        analysed(Module, negated(Key), General, general_denial(Key, General)),
        General = Positive-Parts
    ).

%!  has_denial(+Module, @Goal) is semidet.
%
%   A template words the negative case of Goal.

has_denial(Module, Goal) :-
    \+ \+ filled(Module, denied, Goal, 0, _, _).

% The negation of a sentence depends only on which of its slots are blank.
hollow([], []).
hollow([Part|Parts], [Hollow|Rest]) :-
    (   Part = slot(Style, Value, _)
    ->  ( var(Value) -> Hollow = slot(Style, _, _) ; Hollow = slot(Style, filled(_), _) )
    ;   Hollow = Part
    ),
    hollow(Parts, Rest).

general_denial(Key, Positive-Parts) :-
    negated(Key, Negated),
    maplist(opened, Key, Positive),
    maplist(opened, Negated, Parts).

opened(Part, Open) :-
    (   subsumes_term(slot(_, filled(_), _), Part)
    ->  Part = slot(Style, filled(Value), From),
        Open = slot(Style, Value, From)
    ;   Open = Part
    ).

filled(Module, Sense, Goal, Id, Parts, Shown) :-
    goal_templates(Module, Sense, Goal, Templates),
    Templates \== [],
    ( Goal = 'by name'(Keys, _) -> true ; true ),
    abridged(Goal, Short),
    (   ( nonvar(Keys) ; inner_goals(Goal, _, _, _) )
    ->  positional(Module, Short, Positional, Others)
    ;   Positional-Others = Short-[]
    ),
    member(template(Pattern, Lookup, Slots, Kept), Templates),
    subsumes_term(Pattern, Positional),
    ( ( Lookup == true ; always_free(Module:Lookup) ) -> Free = true ; Free = unknown ),
    Pattern = Positional,
    \+ ( member(Other, Others), sub_var(Other, Slots-Lookup) ),     % a column that was not named
    looked_up(Lookup, Free, Module, Slots, Found),
    !,
    (   nonvar(Keys),
        named_places(Module, Keys, _, Places)
    ->  shown_row(Module, Short, Kept, Shown)
    ;   Places-Shown = none-Kept
    ),
    parts_filled(Found, Id, Places, Parts).

always_free(Goal) :-
    remembered(effect_free(Goal), Free, ( effect_free(Goal) -> Free = true ; Free = false )),
    Free == true.

looked_up(Lookup, Free, Module, Slots, Found) :-
    (   Lookup == true
    ->  Found = Slots
    ;   forall(zoglog_program_hooks:permit(Module:Lookup), true),
        (   ( Free == true ; effect_free(Module:Lookup) )
        ->  findall(Slots, once(Module:Lookup), [Found])
        ;   goal_text(Module, Lookup, Text),
            throw(error(zoglog(input, impure_template(Text)), _))
        )
    ).

parts_filled([], _, _, []).
parts_filled([Part|Parts], Id, Places, [Filled|Rest]) :-
    (   Part = slot(Style, Given, Path)
    ->  Filled = slot(Style, Value, From),
        (   Path == calculated
        ->  From = none,
            calculated(Given, Value)
        ;   Value = Given,
            (   Path == none
            ->  From = none
            ;   Path = [Place|Inner],
                Places \== none,
                nth1(Column, Places, Place)
            ->  From = Id-[2, Column|Inner]
            ;   From = Id-Path
            )
        )
    ;   Filled = Part
    ),
    parts_filled(Parts, Id, Places, Rest).

calculated(Expression, Value) :-
    (   \+ ground(Expression)
    ->  true
    ;   pure_builtin(system:(_ is Expression)),
        catch(Number is Expression, error(_, _), fail)
    ->  Value = Number
    ;   Value = Expression
    ).

%!  parts_text(+Module, +Parts:list, -Text:string) is det.

parts_text(Module, Parts, Text) :-
    part_texts(Parts, Module, Texts),
    atomics_to_string(Texts, Text).

part_texts([], _, []).
part_texts([Part|Parts], Module, [Text|Texts]) :-
    ( Part = slot(Style, Value, _) -> value_text(Module, Style, Value, Text) ; Text = Part ),
    part_texts(Parts, Module, Texts).

%!  format_text(+Module, +Format:string, +Values:list, -Text:string) is det.
%
%   Text is the template Format, filled with Values.

format_text(Module, Format, Values, Text) :-
    template_pieces(Format, Pieces),
    foldl(piece_part, Pieces, Values-Parts, []-[]),
    parts_text(Module, Parts, Text).

piece_part(text(Text), Values-Parts, Values-Rest) :-
    ( Text == "" -> Parts = Rest ; Parts = [Text|Rest] ).
piece_part(slot(Directive), [Value|Values]-[slot(Directive, Value, _)|Parts], Values-Parts).

		 /*******************************
		 *         DECLARATIONS         *
		 *******************************/

%!  goal_templates(+Module, +Sense, @Goal, -Templates:list) is semidet.
%
%   Templates are those for any goal of Goal's name, when it is `stated` or `denied`.

goal_templates(Module, Sense, Goal, Templates) :-
    callable(Goal),
    ( Goal = 'by name'(Keys, _) -> functor(Keys, Name, _, _) ; functor(Goal, Name, _, _) ),
    remembered(templates(Module, Sense, Name), Templates,
               analysed(Module, templates(Sense, Name), Templates,
                        findall(Each, template(Module, Sense, Name, Each), Templates))).

template(Module, Sense, Name, template(Pattern, Lookup, Parts, Shown)) :-
    declared(Module, Declaration),
    (   Declaration = template(Written, Format, Arguments)
    ->  Lookup = true
    ;   Declaration = template(Written, Format, Arguments, Lookup)
    ),
    ( negation(Written, Negated) -> Sense-Goal = denied-Negated ; Goal-Sense = Written-stated ),
    ( named_row(Module, Goal, Row) -> functor(Row, Name, _, _) ; functor(Goal, Name, _, _) ),
    positional(Module, Goal, Pattern, _),
    template_pieces(Format, Pieces),
    foldl(piece_part, Pieces, Arguments-Plain, []-[]),
    maplist(styled(Pattern), Plain, Parts),
    term_variables(Arguments, Variables),
    copy_term(Variables-Pattern, Variables-Shown).

styled(Pattern, Part, Styled) :-
    (   Part = slot(Directive, Argument, _)
    ->  Styled = slot(Style, Value, Path),
        (   nonvar(Argument), style(Argument, Style, Value)
        ->  true
        ;   Style-Value = Directive-Argument
        ),
        (   var(Value), term_path(Value, Pattern, Found)
        ->  Path = Found
        ;   compound(Value), current_arithmetic_function(Value)
        ->  Path = calculated
        ;   Path = none
        )
    ;   Styled = Part
    ).

style(money(Amount), money(""), Amount).
style(money(Amount, Sign), money(Sign), Amount).
style(percent(Share), percent, Share).
style(date(Date), date, Date).

%!  term_path(@Part, @Term, -Path:list) is semidet.
%
%   The first occurrence of Part in Term is at Path.

term_path(Part, Term, Path) :-
    (   Part == Term
    ->  Path = []
    ;   compound(Term),
        arg(Place, Term, Argument),
        term_path(Part, Argument, Inner)
    ->  Path = [Place|Inner]
    ).

%!  slot_style(+Parts:list, +From, -Style) is semidet.
%
%   Parts show the value at From, and Style suits another value of its sort.

slot_style(Parts, From, Style) :-
    append(_, [Before, slot(Own, _, Found)|_], [""|Parts]),
    Found == From,
    !,
    (   currency_sign(Before, Sign)
    ->  Style = money(Sign)
    ;   string(Own)
    ->  Style = figure
    ;   Style = Own
    ).

%!  column_style(+Module, +Table, +Place:integer, -Style) is det.
%
%   Style suits the column Place of Table, a Name/Arity. It is that of a template for the table or
%   for a rule that only reads it, or else `figure`.

column_style(Module, Table, Place, Style) :-
    analysed(Module, column_style(Table, Place), Style, styled_column(Module, Table, Place, Style)).

styled_column(Module, Name/Arity, Place, Style) :-
    functor(Row, Name, Arity),
    arg(Place, Row, Cell),
    (   template(Module, stated, _, template(Pattern, _, Parts, _)),
        (   Pattern = Row
        ;   rests_on(Module:Pattern, rules),
            user_predicate(Module, Pattern, _),
            predicate_property(Module:Pattern, number_of_clauses(1)),
            program_clause(Module:Pattern, Body, _),
            ( named_row(Module, Body, Read) -> Read = Row ; Body = Row )
        ),
        member(slot(_, Value, Path), Parts),
        Value == Cell,
        slot_style(Parts, Path, Found),
        Found \== figure
    ->  Style = Found
    ;   Style = figure
    ).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, impure_template(Text))) -->
    [ 'A template cannot call ~w, which is undefined or may have a side effect'-[Text] ].
