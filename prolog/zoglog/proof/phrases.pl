:- module(zoglog_proof_phrases,
          [ said/4,                     % +View, +Id, -Parts, -Shown
            unsaid/4,                   % +View, +Id, -Parts, -Shown
            spelt_out/4,                % +View, +Condition, -Parts, -Shown
            view_voice/2,               % +View, -Voice
            claim_parts/5,              % +View, @Goal, +From, +Ending, -Parts
            line_clause/2,              % +Line, -Parts
            goal_parts/3,               % @Goal, +From, -Parts
            as_read_back/2,             % @Goal, -Read
            tidied/2                    % +Parts0, -Parts
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3, maplist/4, partition/4]).
:- use_module(library(lists), [append/2, append/3, last/2, member/2, same_length/2]).
:- use_module(library(varnumbers), [varnumbers/2]).
:- use_module('../program/goals', [goal_form/3]).
:- use_module('../program/missing', [missing/1]).
:- use_module(english, [joined_clauses/2, mid_sentence/2, name_sentence/4, name_words/2]).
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

%!  view_voice(+View, -Voice) is det.
%
%   Voice is `worded` if the conclusion has a template, and otherwise `plain`.

view_voice(View, Voice) :-
    view_outline(View, 0, Kind, _),
    (   ( Kind == failed -> unsaid(View, 0, _, _) ; said(View, 0, _, _) )
    ->  Voice = worded
    ;   Voice = plain
    ).

%!  claim_parts(+View, @Goal, +From, +Ending:string, -Parts:list) is det.
%
%   Parts say of Goal, which is at From and has no template, what Ending does: " holds", or that it
%   does not. A row is put in words, and so is any simple goal in a letter that is.

claim_parts(View, Goal, Id-Path, Ending, Parts) :-
    ( Ending == " holds" -> Holds = true ; Holds = false ),
    (   Goal = 'by name'(Keys, Cells),
        append(Path, [2], Inner),
        value_slots(Cells, Id-Inner, Slots),
        include(is_filled, Slots, Filled),
        maplist(cell_words(Keys), Filled, Phrases),
        joined_clauses(Phrases, With)
    ->  functor(Keys, Table, _),
        name_words(Table, Noun),
        (   Holds == true
        ->  Parts = ["the ", Noun, " table has a row with "|With]
        ;   Parts = ["there is no ", Noun, " with "|With]
        )
    ;   view_module(View, Module),
        goal_form(Module, Goal, user(_)),
        value_slots(Goal, Id-Path, Slots),
        view_voice(View, worded)
    ->  functor(Goal, Name, _, _),
        include(is_filled, Slots, Filled),
        (   Filled == Slots,
            name_sentence(Name, Slots, Holds, Sentence)
        ->  Parts = Sentence
        ;   name_words(Name, Words),
            ( Holds == true -> Verb = "\" holds" ; Verb = "\" does not hold" ),
            for_values(View, Filled, For),
            Parts = ["\"", Words, Verb|For]
        )
    ;   goal_parts(Goal, Id-Path, Spelt),
        append(Spelt, [Ending], Parts)
    ).

% Fails if an argument is a structure, or a variable that must equal another.
value_slots(Term, Id-Path, Slots) :-
    Term =.. [_|Values],
    forall(member(Value, Values), ( \+ compound(Value) ; Value = date(_, _, _) ; missing(Value) )),
    include(var, Values, Open),
    term_variables(Open, Distinct),
    same_length(Open, Distinct),
    foldl(value_slot(Id-Path), Values, Slots, 1, _).

value_slot(Id-Path, Value, slot(words, Value, Id-Inner), Place, Next) :-
    append(Path, [Place], Inner),
    Next is Place + 1.

is_filled(slot(_, Value, _)) :-
    nonvar(Value).

cell_words(Keys, Slot, [Noun, " ", Slot]) :-
    Slot = slot(_, _, _-Path),
    last(Path, Place),
    arg(Place, Keys, Column),
    name_words(Column, Noun).

% A value that the conclusion has too tells least, so it goes in brackets after one that is new.
for_values(View, Slots, Parts) :-
    view_step(View, 0, step(_, Root, _, _, _)),
    partition(is_argument(Root), Slots, Known, New),
    (   New = [Only],
        Known = [_, _|_]
    ->  findall([", ", Slot], member(Slot, Known), Pairs),
        append(Pairs, [_|Listed]),
        append([" for ", Only, " ("|Listed], [")"], Parts)
    ;   findall([Slot], member(Slot, Slots), Each),
        ( joined_clauses(Each, Listed) -> Parts = [" for "|Listed] ; Parts = [] )
    ).

is_argument(Goal, slot(_, Value, _)) :-
    compound(Goal),
    arg(_, Goal, Argument),
    Argument == Value,
    !.

%!  line_clause(+Line, -Parts:list) is det.
%
%   Parts are a Line of grounds.pl, in the middle of a sentence.

line_clause(line(_, _, _, Line, _), Parts) :-
    (   Line = [slot(Style, Sentence, none)],
        string(Sentence)
    ->  mid_sentence([Sentence], [Clause]),
        Parts = [slot(Style, Clause, none)]
    ;   mid_sentence(Line, Parts)
    ).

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
