:- module(zoglog_proof_quantities,
          [ test_parts/5,               % +View, +Condition, -Parts, -Shown, -Origins
            cell_parts/5,               % +View, +Condition, @Variable, -Parts, -Shown
            row_parts/4,                % +View, +Condition, +Instead, -Parts
            needed_parts/3,             % +Condition, +Slot, -Parts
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
  | span(Parts)     | how a date was worked out: "1 month after 3 May 2024" |
  | `given`         | nothing, as the sentence of the clause's head shows it |
  | `none`          | nothing, as it is a constant or has no name |
*/

%!  test_parts(+View, +Condition, -Parts:list, -Shown, -Origins:list) is semidet.
%
%   Condition is a test, and Parts name its quantity and what that has to be. Shown is the test with
%   no more values than Parts have. Origins are the conditions that its values came from. A test that
%   is negated, or counts against the conclusion, is no requirement: Parts only say how things are.

test_parts(View, Condition, Parts, Stated, Origins) :-
    condition_id(Condition, Id),
    view_step(View, Id, step(Kind, Whole, _, _, _)),
    unnegated(Whole, Goal, Path),
    compound(Goal),
    (   Goal = (Needed is _)
    ->  side(View, Condition, [2], true, side(_, _, Value, From, _)),
        side(View, Condition, [1], false, side(Name, Style, _, _, _)),
        ( Name = noun(_) -> Words = Name ; Words = noun("result") ),
        Subject = side(Words, Style, Value, From, Condition),
        append(Path, [1], Left),
        Limit = side(none, Style, Needed, Id-Left, none),
        Relation = (=:=),
        Shown = (Needed =:= Value)
    ;   compound_name_arguments(Goal, Name, [_, _]),
        relation(Name, Converse, _, _)
    ->  ( builtin_class(Goal, comparison) -> Evaluate = true ; Evaluate = false ),
        side(View, Condition, [1], Evaluate, Left),
        side(View, Condition, [2], Evaluate, Right),
        (   Converse \== none, is_limit(Left), \+ is_limit(Right)
        ->  Subject-Relation-Limit = Right-Converse-Left
        ;   Left = side(none, Style, Value, From, none), arg(1, Right, span(_))
        ->  Subject-Relation-Limit = side(noun("date"), Style, Value, From, none)-Name-Right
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
    ( Kind == failed -> Met = false ; Met = true ),
    (   Path \== []
    ->  ( Met == true -> Tone = so(false) ; Tone = so(true) ),
        Stated = (\+ Shown)
    ;   ( is_opposed(Condition) -> Tone = so(Met) ; Tone = required(Met) ),
        Stated = Shown
    ),
    Tone-Said \== required(true)-noun("value"),
    compared(View, Tone, Subject, Relation, Limit, Parts),
    arg(5, Limit, Other),
    include(\==(none), [Origin, Other], Origins).

unnegated(Whole, Goal, Path) :-
    ( nonvar(Whole), Whole = (\+ Goal) -> Path = [1] ; Goal-Path = Whole-[] ).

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
relation(@<, @>, "it must be before ", "").
relation(@>, @<, "it must be after ", "").
relation(@=<, @>=, "it must be no later than ", "").
relation(@>=, @=<, "it must be no earlier than ", "").
relation(member, none, "", " is needed").
relation(memberchk, none, "", " is needed").

% state(?Name, ?Met, ?Unmet): how a quantity stands to the other side, if the test holds or fails.
state(>=, "at least ", "less than ").
state(>, "more than ", "no more than ").
state(=<, "no more than ", "more than ").
state(<, "less than ", "at least ").
state(@<, "before ", "no earlier than ").
state(@>, "after ", "no later than ").
state(@=<, "no later than ", "after ").
state(@>=, "no earlier than ", "before ").

is_inequality(Relation) :-
    memberchk(Relation, [=\=, \==, \=]).

type_noun(missing, "a missing cell").
type_noun(number, "a number").
type_noun(integer, "a whole number").
type_noun(atom, "a word").

is_limit(side(Words, _, _, _, _)) :-
    (   Words = noun(Noun)
    ->  split_string(Noun, " *", "", Names),
        member(Name, Names),
        limit_word(Name),
        !
    ;   ( Words == none ; Words = span(_) )
    ).

limit_word(Word) :-
    memberchk(Word, [ "cap", "cutoff", "deadline", "due", "limit", "max", "maximum", "min", "minimum",
                      "needed", "threshold"
                    ]).

compared(View, Tone, Subject, Relation, Limit, Parts) :-
    Subject = side(Words, Own, Value, From, _),
    Limit = side(Bound, Other, Needed, _, _),
    view_module(View, Module),
    ( Own == figure -> Shared = Other ; Shared = Own ),
    (   number(Value), number(Needed), Value =\= Needed,
        (   value_text(Module, Shared, Value, Text),
            value_text(Module, Shared, Needed, Text)
        ;   Shared == percent,          % a model's sentence has three digits
            Words = sentence([slot(_, _, none)]),
            format(string(Text), '~2e', [Value]),
            format(string(Text), '~2e', [Needed])
        )
    ->  exact(Shared, Style),           % rounded, the two would look alike
        ( Words = noun(_) -> Said = Words ; Said = noun("exact figure") ),
        Need = side(none, Style, Needed, _, _),
        arg(4, Limit, Place),
        arg(4, Need, Place)
    ;   Style = Shared, Said = Words, Need = Limit
    ),
    subject_parts(Said, slot(Style, Value, From), Has),
    (   Tone = so(Met)
    ->  state_parts(Relation, Met, Need, Style, State),
        append(Has, State, Parts)
    ;   need_parts(Relation, Need, Style, Needs),
        (   Said == given,
            \+ relation(Relation, _, _, "")
        ->  ( Bound == given -> Parts = [] ; Parts = Needs )
        ;   Tone == required(true)
        ->  append([Has, [" ("], Needs, [")"]], Parts)
        ;   is_inequality(Relation),
            Bound == none
        ->  append(Has, [", which is not allowed"], Parts)
        ;   append(Has, [", but "|Needs], Parts)
        )
    ).

state_parts(Relation, Met, side(Words, _, Value, From, _), Style, Parts) :-
    (   Relation = type(Noun)
    ->  (   Noun == "a missing cell", Met == true
        ->  Parts = []
        ;   ( Met == true -> Parts = [", which is ", Noun] ; Parts = [", which is not ", Noun] )
        )
    ;   state(Relation, Held, Failed)
    ->  ( Met == true -> State = Held ; State = Failed ),
        (   Words = sentence(Sentence)
        ->  foldl(restyled(Value, Style), Sentence, Limit, "", _),
            ( Met == true -> Link = ", and " ; Link = ", but " ),
            Parts = [Link|Limit]
        ;   apposition(Words, Value, Name),
            Parts = [", which is ", State, slot(Style, Value, From)|Name]
        )
    ;   ( is_inequality(Relation) -> Met == false ; Met == true )
    ->  Parts = []
    ;   ( relation(Relation, none, _, _) -> Shown = choices ; Shown = Style ),
        Parts = [", not ", slot(Shown, Value, From)]
    ).

apposition(Words, Value, Parts) :-
    (   Words = span(Span)
    ->  Parts = [", "|Span]
    ;   Words = noun(Noun),
        \+ limit_word(Noun),
        \+ sub_string(Noun, 0, _, _, "value")
    ->  ( is_date(Value) -> date_noun(Noun, Name) ; Name = Noun ),
        Parts = [", the ", Name]
    ;   Parts = []
    ).

exact(Style, Exact) :-
    ( Style = money(Sign) -> Exact = signed(Sign) ; Exact = "~w" ).

subject_parts(sentence(Parts), _, Parts).
subject_parts(span(Span), Slot, Parts) :-
    append(["the date "|Span], [" is ", Slot], Parts).
subject_parts(given, Slot, Parts) :-
    subject_parts(noun("value"), Slot, Parts).
subject_parts(noun(Name), Slot, ["the ", Noun, Verb, Slot]) :-
    arg(2, Slot, Value),
    ( is_date(Value) -> date_noun(Name, Noun) ; Noun = Name ),
    copula(Noun, Verb).

date_noun(Name, Noun) :-
    (   memberchk(Name, ["value", "today", "now"])
    ->  Noun = "date"
    ;   member(Word, ["date", "day", "deadline", "time"]),
        sub_string(Name, _, _, _, Word)
    ->  Noun = Name
    ;   string_concat(Name, " date", Noun)
    ).

is_date(Value) :-
    ( subsumes_term(date(_, _, _), Value) ; subsumes_term(datetime(_, _, _, _, _, _), Value) ),
    !.

need_parts(Relation, side(Words, _, Value, From, _), Style, Parts) :-
    (   Relation = type(Noun)
    ->  Parts = [Noun, " is needed"]
    ;   Words = sentence(Sentence),
        \+ memberchk(Relation, [member, memberchk, =\=, \==, \=])
    ->  foldl(restyled(Value, Style), Sentence, Parts, "", _)
    ;   relation(Relation, Converse, Before, After),
        ( Converse == none -> Slot = slot(choices, Value, From) ; Slot = slot(Style, Value, From) ),
        ( Converse == none -> Name = [] ; apposition(Words, Value, Name) ),
        ( ( Name == [] ; After == "" ) -> End = [After] ; End = [",", After] ),
        append([Before, Slot|Name], End, Parts)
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

side(View, Condition, [Place], Evaluate, side(Words, Style, Value, Id-Path, Origin)) :-
    condition_id(Condition, Id),
    view_step(View, Id, step(_, Whole, _, _, _)),
    unnegated(Whole, Goal, Above),
    append(Above, [Place], Path),
    arg(Place, Goal, Term),
    (   Evaluate == true, \+ number(Term), \+ missing(Term)
    ->  pure_builtin(system:(_ is Term)),
        catch(Value is Term, error(_, _), fail)
    ;   Value = Term
    ),
    condition_written(Condition, Given),
    unnegated(Given, Test, _),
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
    ->  formula(View, Condition, Written, Noun),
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

formula(View, Condition, Expression, Noun) :-
    term_variables(Expression, Variables),
    (   evaluable(Expression),
        maplist(spelt(View, Condition), Variables, Names)
    ->  copy_term(Variables-Expression, Names-Named),
        format(string(Noun), 'value of ~w', [Named])
    ;   Noun = "value"
    ).

evaluable(Expression) :-
    callable(Expression),
    current_arithmetic_function(Expression).

spelt(View, Condition, Variable, Noun) :-
    condition_reading(Condition, Reading),
    (   telling_name(Reading, Variable, Noun)
    ->  true
    ;   origin(Condition, Variable, Origin),
        condition_written(Origin, Written),
        term_path(Variable, Written, Path),
        view_module(View, Module),
        once(( column(Module, Written, Path, Noun, _) ; result_noun(Written, Path, Noun) ))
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
        Words = sentence([slot("~w", Clause, none)]),
        ( functor(Goal, Name, _), memberchk(Name, [prob, probability]) -> Style = percent
        ; Style = figure
        )
    ;   stated(Module, Goal, Id, Parts, _),
        slot_style(Parts, Id-Path, Style)
    ->  mid_sentence(Parts, Clause),
        Words = sentence(Clause)
    ;   Path == [3],
        span(Goal, Id, Span)
    ->  Words = span(Span), Style = figure
    ;   column(Module, Written, Path, Noun, Style)
    ->  Words = noun(Noun)
    ;   condition_reading(Origin, Reading),
        once(( telling_name(Reading, Variable, Noun) ; result_noun(Written, Path, Noun)
             ; Noun = "value"
             )),
        Words = noun(Noun), Style = figure
    ).

span(Goal, Id, [slot(figure, Size, none), Unit, Side, slot(figure, Start, Id-[1])]) :-
    memberchk(Goal-Name, [add_days(Start, Sum, _)-" day", add_months(Start, Sum, _)-" month"]),
    is_date(Start),
    pure_builtin(system:(_ is Sum)),
    catch(Count is Sum, error(_, _), fail),
    Size is abs(Count),
    ( Size =:= 1 -> Unit = Name ; string_concat(Name, "s", Unit) ),
    ( Count < 0 -> Side = " before " ; Side = " after " ).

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
    ;   library_noun(Name/Last, Known)
    ->  Noun = Known
    ;   member(Verb, [calculate_, compute_, find_, get_, '']),
        atom_concat(Verb, Rest, Name)
    ->  name_words(Rest, Noun)
    ).

library_noun(age_on/3, "age").
library_noun(atom_length/2, "length").
library_noun(days_between/3, "number of days").
library_noun(max_list/2, "maximum").
library_noun(min_list/2, "minimum").
library_noun(round_to/4, "rounded figure").
library_noun(string_length/2, "length").
library_noun(sum_list/2, "sum").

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

%!  needed_parts(+Condition, +Slot, -Parts:list) is det.
%
%   Parts follow a value that is not the one in Slot, which Condition asks for.

needed_parts(Condition, Slot, Parts) :-
    ( is_opposed(Condition) -> Parts = [", not ", Slot] ; Parts = [", but ", Slot, " is needed"] ).

%!  row_parts(+View, +Condition, +Instead:integer, -Parts:list) is semidet.
%
%   Condition asks by name for a row that is not there. Parts say how that of step Instead differs.

row_parts(View, Condition, Instead, Parts) :-
    condition_id(Condition, Id),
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
    needed_parts(Condition, slot(Style, Needed, Id-[2, Number]), End),
    append(Has, End, Parts).
