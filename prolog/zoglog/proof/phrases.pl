:- module(zoglog_proof_phrases,
          [ said/4,                     % +View, +Id, -Parts, -Shown
            unsaid/4,                   % +View, +Id, -Parts, -Shown
            spelt_out/4,                % +View, +Condition, -Parts, -Shown
            goal_parts/3,               % @Goal, +From, -Parts
            as_read_back/2,             % @Goal, -Read
            tidied/2                    % +Parts0, -Parts
          ]).
:- use_module(library(apply), [foldl/4, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, same_length/2]).
:- use_module(library(varnumbers), [varnumbers/2]).
:- use_module(readings).
:- use_module(templates, [denied/5, negation/2, stated/5]).

/** <module> One step, as a letter would put it

Parts are as in templates.pl. Shown is the step's goal with no value that the parts do not show.
*/

%!  said(+View, +Id, -Parts:list, -Shown) is semidet.
%!  unsaid(+View, +Id, -Parts:list, -Shown) is semidet.
%
%   A template, or the hook that made the step, says that its goal holds or that it does not.

said(View, Id, Parts, Shown) :-
    view_step(View, Id, step(_, Goal, _, Data, _)),
    view_module(View, Module),
    (   own_text(Data, Parts)
    ->  Shown = Goal
    ;   negation(Goal, Negated)
    ->  denied(Module, Negated, Id, Inner, Part),
        within_negation(Inner, Parts),
        elided(Negated, Part),
        Shown = (\+ Part)
    ;   stated(Module, Goal, Id, Parts, Shown)
    ).

unsaid(View, Id, Parts, Shown) :-
    view_step(View, Id, step(_, Goal, _, Data, _)),
    view_module(View, Module),
    (   own_text(Data, Parts)
    ->  Shown = Goal
    ;   denied(Module, Goal, Id, Parts, Shown),
        elided(Goal, Shown)
    ).

% Of a goal that fails, a variable in the place of a value would claim too much.
elided(Whole, Shown) :-
    (   var(Shown)
    ->  ( var(Whole) -> true ; Shown = '...' )
    ;   compound(Shown),
        compound(Whole),
        compound_name_arguments(Shown, Name, Parts),
        compound_name_arguments(Whole, Name, Arguments)
    ->  ignore(maplist(elided, Arguments, Parts))
    ;   true
    ).

own_text(Data, [slot("~w", Open, none)]) :-
    memberchk(text=Text, Data),
    text_to_string(Text, String),
    ( string_concat(Open, ".", String) -> true ; Open = String ).

within_negation([], []).
within_negation([Part|Parts], [Moved|Rest]) :-
    (   Part = slot(Style, Value, Id-Path)
    ->  Moved = slot(Style, Value, Id-[1|Path])
    ;   Moved = Part
    ),
    within_negation(Parts, Rest).

%!  spelt_out(+View, +Condition, -Parts:list, -Shown) is det.
%
%   Parts are the goal of Condition as Prolog text, less the cells of a row that its rule ignores.

spelt_out(View, Condition, Parts, Shown) :-
    condition_id(Condition, Id),
    view_step(View, Id, step(Kind, Goal, _, _, _)),
    condition_written(Condition, Written),
    (   Kind == fact,
        compound(Written),
        Written \= 'by name'(_, _)
    ->  condition_reading(Condition, Reading),
        Written =.. [Name|Arguments],
        Goal =.. [Name|Cells],
        maplist(used_cell(Reading), Arguments, Cells, Used),
        Shown =.. [Name|Used]
    ;   Shown = Goal
    ),
    goal_parts(Shown, Id-[], Parts).

used_cell(Reading, Argument, Cell, Used) :-
    ( var(Argument), is_singleton(Reading, Argument) -> true ; Used = Cell ).

%!  goal_parts(@Goal, +From, -Parts:list) is det.
%
%   Parts are the text of Goal, which is at From, with a slot for each argument.

goal_parts(Numbered, Id-Path, Parts) :-
    as_read_back(Numbered, Goal),
    (   compound(Goal),
        term_variables(Goal, Variables),
        term_singletons(Goal, Singletons),
        same_length(Variables, Singletons),
        compound_name_arguments(Goal, Name, [First|Arguments]),
        sub_atom(Name, 0, 1, _, Initial),
        char_type(Initial, lower),
        \+ memberchk(Name, ['by name', is]),
        \+ current_op(_, _, Name)
    ->  format(string(Open), '~q(', [Name]),
        foldl(argument_parts(Id-Path), [First|Arguments], 1-[_|Slots], _-[")"]),
        Parts = [Open|Slots]
    ;   atom(Goal)
    ->  format(string(Text), '~q', [Goal]),
        Parts = [Text]
    ;   Parts = [slot(goal, Goal, Id-Path)]
    ).

%!  as_read_back(@Goal, -Read) is det.
%
%   Read has a variable for each '$VAR'(N) of Goal, as the text of Goal has.

as_read_back(Goal, Read) :-
    catch(varnumbers(Goal, Read), error(_, _), Read = Goal).

argument_parts(Id-Path, Argument, Place-[", ", Slot|Rest], Next-Rest) :-
    append(Path, [Place], Inner),
    Slot = slot(term, Argument, Id-Inner),
    Next is Place + 1.

%!  tidied(+Parts0:list, -Parts:list) is det.
%
%   Parts have no two strings in a row, and show the names that the rules use as words.

tidied([], []).
tidied([Part|Parts], Tidy) :-
    (   string(Part),
        Parts = [Next|Rest],
        string(Next)
    ->  string_concat(Part, Next, Both),
        tidied([Both|Rest], Tidy)
    ;   ( Part = slot("~w", Value, From) -> Shown = slot(words, Value, From) ; Shown = Part ),
        Tidy = [Shown|Later],
        tidied(Parts, Later)
    ).
