:- module(zoglog_proof_quantities,
          [ test_parts/5,               % +View, +Condition, -Parts, -Shown, -Origins
            cell_parts/5,               % +View, +Condition, @Variable, -Parts, -Shown
            row_parts/4,                % +View, +Id, +Instead, -Parts
            sources/2                   % +Origin, -Conditions
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [append/2, append/3, member/2, nth1/3, reverse/2]).
:- use_module('../program/builtins', [builtin_class/2, pure_builtin/1]).
:- use_module('../program/columns', [named_places/4, table_columns/3]).
:- use_module('../program/missing', [missing/1]).
:- use_module(english, [copula/2, currency_sign/2, mid_sentence/2, name_words/2]).
:- use_module(readings).
:- use_module(templates, [column_style/4, slot_style/3, stated/5, term_path/3]).
:- use_module(values, [value_text/4]).

/** <module> What the numbers in a test stand for

Each side of a test is traced to the condition that gave it its value, its origin. The side is then
told in the words of that condition's template. Failing that, it is named after its column, its
variable or its predicate. A side is side(Words, Style, Value, From, Origin), where Words are

  | sentence(Parts) | a sentence that shows the value |
  | noun(Text)      | a name for it |
  | `given`         | nothing, as the sentence of the clause's head shows it |
  | `none`          | nothing, as it is a constant or has no name |
*/

%!  test_parts(+View, +Condition, -Parts:list, -Shown, -Origins:list) is semidet.
%
%   Condition is a test, and Parts name its quantity and what that has to be. Shown is the test with
%   no more values than Parts have. Origins are the conditions that its values came from.

test_parts(View, Condition, Parts, Shown, Origins) :-
    condition_id(Condition, Id),
    view_step(View, Id, step(Kind, Goal, _, _, _)),
    compound(Goal),
    (   Goal = (Needed is _)
    ->  side(View, Condition, [2], true, side(_, _, Value, From, _)),
        side(View, Condition, [1], false, side(Name, Style, _, _, _)),
        ( Name = noun(_) -> Words = Name ; Words = noun("result") ),
        Subject = side(Words, Style, Value, From, Condition),
        Limit = side(none, Style, Needed, Id-[1], none),
        Relation = (=:=),
        Shown = (Needed =:= Value)
    ;   compound_name_arguments(Goal, Name, [_, _]),
        relation(Name, Converse, _, _)
    ->  ( builtin_class(Goal, comparison) -> Evaluate = true ; Evaluate = false ),
        side(View, Condition, [1], Evaluate, Left),
        side(View, Condition, [2], Evaluate, Right),
        (   Converse \== none, is_limit(Left), \+ is_limit(Right)
        ->  Subject-Relation-Limit = Right-Converse-Left
        ;   Subject-Relation-Limit = Left-Name-Right
        ),
        arg(3, Left, A),
        arg(3, Right, B),
        Shown =.. [Name, A, B]
    ;   compound_name_arguments(Goal, Name, [_]),
        type_noun(Name, Noun)
    ->  side(View, Condition, [1], false, Subject),
        Relation = type(Noun),
        Limit = side(none, "~w", Name, none, none),
        Shown = Goal
    ),
    Subject = side(Said, _, _, _, Origin),
    Said \== none,
    ( Kind == failed -> true ; Said \== noun("value") ),
    compared(View, Kind, Subject, Relation, Limit, Parts),
    arg(5, Limit, Other),
    include(\==(none), [Origin, Other], Origins).

% relation(?Name, ?Converse, ?Before, ?After): the words around a limit.
relation(>=, =<, "at least ", " is needed").
relation(>, <, "more than ", " is needed").
relation(=<, >=, "at most ", " is allowed").
relation(<, >, "less than ", " is needed").
relation(=:=, =:=, "", " is needed").
relation(=\=, =\=, "anything but ", " is needed").
relation(==, ==, "", " is needed").
relation(=, =, "", " is needed").
relation(\==, \==, "anything but ", " is needed").
relation(\=, \=, "anything but ", " is needed").
relation(@<, @>, "one before ", " is needed").
relation(@>, @<, "one after ", " is needed").
relation(@=<, @>=, "one no later than ", " is needed").
relation(@>=, @=<, "one no earlier than ", " is needed").
relation(member, none, "", " is needed").
relation(memberchk, none, "", " is needed").

type_noun(number, "a number").
type_noun(integer, "a whole number").
type_noun(atom, "a word").

is_limit(side(Words, _, _, _, _)) :-
    (   Words = noun(Noun)
    ->  split_string(Noun, " *", "", Names),
        member(Name, Names),
        limit_word(Name),
        !
    ;   Words == none
    ).

limit_word(Word) :-
    memberchk(Word, ["cap", "limit", "max", "maximum", "min", "minimum", "needed", "threshold"]).

compared(View, Kind, Subject, Relation, Limit, Parts) :-
    Subject = side(Words, Own, Value, From, _),
    Limit = side(Bound, Other, Needed, _, _),
    view_module(View, Module),
    ( Own == figure -> Shared = Other ; Shared = Own ),
    (   number(Value), number(Needed), Value =\= Needed,
        value_text(Module, Shared, Value, Text),
        value_text(Module, Shared, Needed, Text)
    ->  exact(Shared, Style),           % rounded, the two would look alike
        ( Words = noun(_) -> Said = Words ; Said = noun("exact figure") ),
        Need = side(none, Style, Needed, _, _),
        arg(4, Limit, Place),
        arg(4, Need, Place)
    ;   Style = Shared, Said = Words, Need = Limit
    ),
    need_parts(Relation, Need, Style, Needs),
    (   Said == given
    ->  ( Bound == given -> Parts = [] ; Parts = Needs )
    ;   subject_parts(Said, slot(Style, Value, From), Has),
        (   Kind == failed
        ->  append(Has, [", but "|Needs], Parts)
        ;   append([Has, [" ("], Needs, [")"]], Parts)
        )
    ).

exact(Style, Exact) :-
    ( Style = money(Sign) -> Exact = signed(Sign) ; Exact = "~w" ).

subject_parts(sentence(Parts), _, Parts).
subject_parts(noun(Noun), Slot, ["the ", Noun, Verb, Slot]) :-
    copula(Noun, Verb).

need_parts(Relation, side(Words, _, Value, From, _), Style, Parts) :-
    (   Relation = type(Noun)
    ->  Parts = [Noun, " is needed"]
    ;   Words = sentence(Sentence),
        \+ memberchk(Relation, [member, memberchk, =\=, \==, \=])
    ->  foldl(restyled(Value, Style), Sentence, Parts, "", _)
    ;   relation(Relation, Converse, Before, After),
        ( Converse == none -> Slot = slot(choices, Value, From) ; Slot = slot(Style, Value, From) ),
        (   Words = noun(Noun),
            Converse \== none,
            \+ limit_word(Noun),
            \+ sub_string(Noun, 0, _, _, "value")
        ->  Parts = [Before, Slot, ", the ", Noun, ",", After]
        ;   Parts = [Before, Slot, After]
        )
    ).

% A limit that its template shows bare is shown as the quantity is.
restyled(Limit, Style, Part, Restyled, Before, Part) :-
    (   Part = slot("~w", Value, From),
        Value == Limit,
        Style = money(_),
        \+ currency_sign(Before, _)
    ->  Restyled = slot(Style, Value, From)
    ;   Restyled = Part
    ).

		 /*******************************
		 *            SIDES             *
		 *******************************/

side(View, Condition, [Place], Evaluate, side(Words, Style, Value, Id-[Place], Origin)) :-
    condition_id(Condition, Id),
    view_step(View, Id, step(_, Goal, _, _, _)),
    arg(Place, Goal, Term),
    (   Evaluate == true, \+ number(Term), \+ missing(Term)
    ->  pure_builtin(system:(_ is Term)),
        catch(Value is Term, error(_, _), fail)
    ;   Value = Term
    ),
    condition_written(Condition, Test),
    (   compound(Test)
    ->  arg(Place, Test, Written),
        (   var(Written),
            head_style(View, Condition, Written, Shown),
            \+ origin(Condition, Written, _),
            Goal \= (_ is _)
        ->  Words = given, Style = Shown,
            ( described(View, Condition, Written, _, _, Found) -> Origin = Found ; Origin = none )
        ;   described(View, Condition, Written, Words, Style, Origin)
        )
    ;   Words = none, Style = figure, Origin = none
    ).

described(View, Condition, Written, Words, Style, Origin) :-
    condition_reading(Condition, Reading),
    (   ground(Written)
    ->  Words = none, Style = figure, Origin = none
    ;   nonvar(Written)
    ->  formula(Condition, Written, Noun),
        Words = noun(Noun),
        term_variables(Written, [First|_]),
        described(View, Condition, First, _, Own, _),
        ( Own = money(_) -> Style = Own ; Style = figure ),
        Origin = Condition
    ;   origin(Condition, Written, Origin)
    ->  from_origin(View, Origin, Written, Words, Own),
        ( Own == figure, head_style(View, Condition, Written, Style) -> true ; Style = Own )
    ;   callers_term(Reading, Written, Caller, Term),
        described(View, Caller, Term, Words, Style, Origin),
        Words \== none,
        Words \== noun("value")
    ->  true
    ;   ( telling_name(Reading, Written, Noun) -> Words = noun(Noun) ; Words = noun("value") ),
        ( head_style(View, Condition, Written, Style) -> true ; Style = figure ),
        Origin = none
    ).

formula(Condition, Expression, Noun) :-
    term_variables(Expression, Variables),
    (   evaluable(Expression),
        maplist(spelt(Condition), Variables, Names)
    ->  copy_term(Variables-Expression, Names-Named),
        format(string(Noun), 'value of ~w', [Named])
    ;   Noun = "value"
    ).

evaluable(Expression) :-
    callable(Expression),
    current_arithmetic_function(Expression).

spelt(Condition, Variable, Noun) :-
    condition_reading(Condition, Reading),
    (   telling_name(Reading, Variable, Noun)
    ->  true
    ;   origin(Condition, Variable, Origin),
        condition_written(Origin, Written),
        term_path(Variable, Written, Path),
        result_noun(Written, Path, Noun)
    ).

telling_name(Reading, Variable, Noun) :-
    variable_name(Reading, Variable, Name),
    atom_length(Name, Length),
    Length >= 3,
    name_words(Name, Noun).

head_style(View, Condition, Variable, Style) :-
    condition_reading(Condition, Reading),
    reading_head(Reading, Head),
    term_path(Variable, Head, Path),
    reading_caller(Reading, Caller),
    condition_id(Caller, Id),
    view_step(View, Id, step(_, Goal, _, _, _)),
    view_module(View, Module),
    stated(Module, Goal, Id, Parts, _),
    slot_style(Parts, Id-Path, Style).

% The first earlier condition that can have bound Variable.
origin(Condition, Variable, Origin) :-
    earlier_conditions(Condition, Latest),
    reverse(Latest, Earlier),
    member(Origin, Earlier),
    condition_written(Origin, Written),
    nonvar(Written),
    Written \= (\+ _),
    (   builtin_class(Written, Class)
    ->  memberchk(Class, [evaluation, unification]),
        arg(1, Written, Result),
        Result == Variable
    ;   occurs_in(Variable, Written)
    ),
    !.

from_origin(View, Origin, Variable, Words, Style) :-
    condition_id(Origin, Id),
    condition_written(Origin, Written),
    view_step(View, Id, step(Kind, Goal, _, Data, _)),
    view_module(View, Module),
    term_path(Variable, Written, Path),
    (   Kind == model,
        memberchk(text=Text, Data)
    ->  text_to_string(Text, String),
        mid_sentence([String], [Clause]),
        Words = sentence([slot("~w", Clause, none)]), Style = figure
    ;   stated(Module, Goal, Id, Parts, _),
        slot_style(Parts, Id-Path, Style)
    ->  mid_sentence(Parts, Clause),
        Words = sentence(Clause)
    ;   column(Module, Written, Path, Noun, Style)
    ->  Words = noun(Noun)
    ;   condition_reading(Origin, Reading),
        (   telling_name(Reading, Variable, Noun)
        ->  true
        ;   result_noun(Written, Path, Name)
        ->  (   Path = [Last], arg(Last, Goal, Value), subsumes_term(date(_, _, _), Value),
                \+ sub_string(Name, _, _, _, "date")
            ->  string_concat(Name, " date", Noun)
            ;   Noun = Name
            )
        ;   Noun = "value"
        ),
        Words = noun(Noun), Style = figure
    ).

column(Module, Row, Path, Noun, Style) :-
    (   Row = 'by name'(Keys, _)
    ->  Path = [2, Number],
        named_places(Module, Keys, Arity, Places),
        nth1(Number, Places, Place),
        arg(Number, Keys, Column),
        functor(Keys, Name, _)
    ;   Path = [Place],
        functor(Row, Name, Arity),
        once(table_columns(Module, Name, Columns)),
        length(Columns, Arity),
        nth1(Place, Columns, Column)
    ),
    name_words(Column, Noun),
    column_style(Module, Name/Arity, Place, Style).

result_noun(Written, [Last], Noun) :-
    \+ builtin_class(Written, _),
    functor(Written, Name, Last),
    Last > 1,
    (   Written = aggregate_all(Summary, Inner, _)
    ->  callable(Summary),
        functor(Summary, Function, _),
        (   Function == count, callable(Inner), Inner \= (_, _), Inner \= 'by name'(_, _)
        ->  functor(Inner, Counted, _),
            name_words(Counted, Words),
            string_concat(Words, " count", Noun)
        ;   name_words(Function, Noun)
        )
    ;   name_words(Name, Noun)
    ).

%!  sources(+Origin, -Conditions:list) is det.
%
%   Conditions gave values to the goal of Origin, also by way of calculations, and come in order.

sources(Origin, Conditions) :-
    earlier_conditions(Origin, Earlier),
    condition_written(Origin, Written),
    foldl(source, Earlier, Written-[], _-Conditions).

source(Condition, Needed-Found, More) :-
    condition_written(Condition, Written),
    (   compound(Written),
        term_variables(Needed, Variables),
        member(Variable, Variables),
        origin(condition(_, _, _, _, [Condition], _), Variable, _),
        \+ origin(Condition, Variable, _),
        \+ ( arg(1, Written, First), First == Variable, \+ builtin_class(Written, _) )
    ->  ( builtin_class(Written, _) -> Wanted = Needed-Written ; Wanted = Needed ),
        More = Wanted-[Condition|Found]
    ;   More = Needed-Found
    ).

%!  cell_parts(+View, +Condition, @Variable, -Parts:list, -Shown) is semidet.
%
%   Parts name the number that Condition gave to Variable. Shown is its goal with no other value.

cell_parts(View, Condition, Variable, Parts, Shown) :-
    from_origin(View, Condition, Variable, noun(Noun), Style),
    Noun \== "value",
    condition_id(Condition, Id),
    condition_written(Condition, Written),
    view_step(View, Id, step(_, Goal, _, _, _)),
    term_path(Variable, Written, Path),
    copy_term(Variable-Written, Value-Goal),
    number(Value),
    copy_term(Variable-Written, Value-Shown),
    subject_parts(noun(Noun), slot(Style, Value, Id-Path), Parts).

%!  row_parts(+View, +Id, +Instead:integer, -Parts:list) is semidet.
%
%   Step Id asks by name for a row that is not there. Parts say how that of step Instead differs.

row_parts(View, Id, Instead, Parts) :-
    view_step(View, Id, step(_, Asked, _, _, _)),
    view_step(View, Instead, step(_, 'by name'(_, Cells), _, _, _)),
    Asked = 'by name'(_, Wanted),
    arg(Number, Wanted, Needed),
    arg(Number, Cells, Value),
    Needed \= Value,
    !,
    view_module(View, Module),
    column(Module, Asked, [2, Number], Noun, Style),
    subject_parts(noun(Noun), slot(Style, Value, Instead-[2, Number]), Has),
    append(Has, [", but ", slot(Style, Needed, Id-[2, Number]), " is needed"], Parts).
