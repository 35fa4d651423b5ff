:- module(zoglog_proof_grounds,
          [ grounds//3,                 % +View, +Voice, +Condition
            condition_lines//3,         % +View, +Voice, +Condition
            decisive//3,                % +View, +Voice, +Condition
            is_exception/2,             % +View, +Grounds
            is_spelt/1,                 % +Line
            negated_failure/3,          % +View, +Condition, -Failure
            is_lookup/1                 % +Condition
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, list_to_set/2, member/2, reverse/2]).
:- use_module('../program/builtins', [builtin_class/2, evaluates/2]).
:- use_module(phrases).
:- use_module(quantities, [cell_parts/5, test_parts/5]).
:- use_module(readings).
:- use_module(templates, [negation/2]).

/** <module> What a step that held rests on, without the machinery

The result is a list of `line(Kind, Shown, Source, Parts, Below)`, where Below is the step's
condition or `none`, and of `aside(Lead, Condition)` for a failed step that mattered: a near miss of
an aggregate, or the goal of a negation. The Voice is `worded` if the conclusion has a template. A
helper that has none then gives way to what it rests on. In the `plain` voice it is shown as a goal.
*/

%!  grounds(+View, +Voice, +Condition)// is det.
%!  condition_lines(+View, +Voice, +Condition)// is det.
%
%   The lines for the premises of Condition's step, or for that step itself. A value that a test
%   tells of has no line of its own.

grounds(View, Voice, Condition) -->
    { is_lookup(Condition) -> Wanted = values ; Wanted = all },
    grounds(View, Voice, Wanted, 0, Condition).

condition_lines(View, Voice, Condition) -->
    lines(View, Voice, values, 1, [], Condition).

% Within a calculation only `values` are Wanted, as its tests choose a formula and decide nothing.
grounds(View, Voice, Wanted, Depth, Condition) -->
    { reading(View, Condition, Reading),
      reading_conditions(Reading, Conditions),
      ( Wanted-Voice == values-worded -> Tests = [] ; foldl(tested(View), Conditions, [], Tests) )
    },
    foldl(lines(View, Voice, Wanted, Depth, Tests), Conditions).

tested(View, Condition, Tests, All) :-
    (   is_requirement(View, Condition),
        test_parts(View, Condition, Parts, Shown, Origins),
        Parts \== []
    ->  condition_id(Condition, Id),
        All = [test(Id, Parts, Shown, Origins)|Tests]
    ;   All = Tests
    ).

is_requirement(View, Condition) :-
    condition_place(Condition, required),
    condition_id(Condition, Id),
    view_step(View, Id, step(test, Goal, _, _, _)),
    builtin_class(Goal, Class),
    memberchk(Class, [comparison, order]).

lines(View, Voice, Wanted, Depth, Tests, Condition) -->
    { condition_id(Condition, Id),
      view_step(View, Id, step(Kind, Goal, Cited, Data, Premises)),
      ( accessed(View, Condition, Row) -> Source = Row ; Source = Cited )
    },
    (   { Kind == failed }
    ->  [aside("left out: ", Condition)]
    ;   { memberchk(guard=_, Data) ; Depth > 0, condition_place(Condition, choice) }
    ->  []
    ;   { told_by_test(Tests, Id) }
    ->  []
    ;   { said(View, Id, Parts, Shown) }
    ->  { memberchk(text=_, Data) -> Below = none ; Below = Condition },
        [line(Kind, Shown, Source, Parts, Below)]
    ;   { memberchk(test(Id, Parts, Shown, Origins), Tests) }
    ->  { Origins = [Below|_], Below \== Condition -> true ; Below = none },
        [line(Kind, Shown, none, Parts, Below)]
    ;   { Kind == test }
    ->  (   { Voice == plain, condition_place(Condition, required), telling(Goal) }
        ->  spelt_line(View, Kind, Source, Condition)
        ;   []
        )
    ;   { Kind == aggregate }
    ->  (   { Voice == worded }
        ->  helper(View, Voice, values, Depth, Condition)
        ;   { phrase(cells(View, Kind, Source, Condition), [Line]) }
        ->  [Line]
        ;   spelt_line(View, Kind, Source, Condition)
        )
    ;   { Kind == absent }
    ->  (   { negation(Goal, Negated),
              \+ builtin_class(Negated, _),
              condition_place(Condition, required),
              ( Voice == plain ; Depth-Wanted == 0-all )
            }
        ->  { goal_parts(Negated, Id-[1], Parts), append(Parts, [" does not hold"], Denial) },
            [line(Kind, Goal, none, Denial, Condition)]
        ;   exception(View, Condition)
        )
    ;   { Voice == plain }
    ->  (   { only_calculates(View, Premises) }
        ->  []
        ;   spelt_line(View, Kind, Source, Condition)
        )
    ;   { Premises == [] ; accessed(View, Condition, _) }
    ->  (   { Depth-Wanted == 0-all, \+ is_lookup(Condition) }
        ->  spelt_line(View, Kind, Source, Condition)
        ;   cells(View, Kind, Source, Condition)
        )
    ;   { ( is_lookup(Condition) -> Inner = values ; Inner = Wanted ),
          phrase(helper(View, Voice, Inner, Depth, Condition), Lines)
        },
        (   { \+ memberchk(line(_, _, _, _, _), Lines), Depth-Inner == 0-all }
        ->  spelt_line(View, Kind, Source, Condition)
        ;   foldl(item, Lines)
        )
    ),
    !.

item(Item) --> [Item].

told_by_test(Tests, Id) :-
    member(test(Test, Parts, _, Origins), Tests),
    Test \== Id,
    member(Origin, Origins),
    condition_id(Origin, Id),
    (   memberchk(slot(_, _, Id-_), Parts)
    ;   Origins = [First|_], First == Origin
    ),
    !.

telling(Goal) :-
    \+ ( builtin_class(Goal, Class), memberchk(Class, [type, unification, evaluation]) ).

only_calculates(View, [Premise]) :-
    view_step(View, Premise, step(test, _ is _, _, _, _)).

helper(View, Voice, Wanted, Depth, Condition) -->
    (   { Depth < 6 }
    ->  { Deeper is Depth + 1 },
        grounds(View, Voice, Wanted, Deeper, Condition)
    ;   []
    ).

spelt_line(View, Kind, Source, Condition) -->
    { spelt_out(View, Condition, Parts, Shown),
      ( accessed(View, Condition, _) -> Below = none ; Below = Condition )
    },
    [line(Kind, Shown, Source, Parts, Below)].

% Condition's rule only picks some columns from the row at Source.
accessed(View, Condition, Source) :-
    condition_id(Condition, Id),
    view_step(View, Id, step(rule, Goal, _, _, [Premise])),
    view_step(View, Premise, step(fact, Row, Source, _, _)),
    functor(Goal, _, Few, _),
    ( Row = 'by name'(_, _) -> true ; functor(Row, _, Many, _), Many > Few + 1 ).

% The numbers that were read for a calculation.
cells(View, Kind, Source, Condition) -->
    { condition_written(Condition, Written), term_variables(Written, Variables) },
    foldl(cell(View, Kind, Source, Condition), Variables).

cell(View, Kind, Source, Condition, Variable) -->
    (   { later_goals(Condition, Later),
          member(_-Goal, Later),
          evaluates(Goal, Expressions),
          occurs_in(Variable, Expressions),
          cell_parts(View, Condition, Variable, Parts, Shown)
        }
    ->  [line(Kind, Shown, Source, Parts, none)]
    ;   []
    ).

exception(View, Condition) -->
    ( { negated_failure(View, Condition, Failure) } -> [aside("", Failure)] ; [] ).

%!  negated_failure(+View, +Condition, -Failure) is semidet.
%
%   Condition is a negation that held, and Failure is the condition that says why its goal fails.

negated_failure(View, Condition, Failure) :-
    condition_id(Condition, Id),
    view_outline(View, Id, absent, [_]),
    reading(View, Condition, Reading),
    reading_conditions(Reading, [Failure]).

%!  is_spelt(+Line) is semidet.
%
%   Line shows a goal as Prolog text.

is_spelt(line(_, _, _, Parts, _)) :-
    member(slot(Style, _, _), Parts),
    memberchk(Style, [term, goal]),
    !.

%!  is_exception(+View, +Grounds:list) is semidet.
%
%   The requirement with these Grounds is a negation that a rule or a fact defeated.

is_exception(View, Grounds) :-
    memberchk(obstacle(Obstacle), Grounds),
    condition_id(Obstacle, Id),
    \+ view_step(View, Id, step(test, _, _, _, _)).

%!  is_lookup(+Condition) is semidet.
%
%   Condition finds a value for the conditions after it, rather than being a requirement.

is_lookup(Condition) :-
    condition_written(Condition, Written),
    compound(Written),
    earlier_conditions(Condition, Earlier),
    later_goals(Condition, Later),
    condition_reading(Condition, Reading),
    reading_head(Reading, Head),
    Written =.. [_, _|Others],
    term_variables(Others, Variables),
    member(Variable, Variables),
    \+ ( member(Before, Earlier), condition_written(Before, Goal), occurs_in(Variable, Goal) ),
    (   occurs_in(Variable, Head)
    ->  functor(Head, _, Last),
        Last > 1,
        arg(Last, Head, Result),
        occurs_in(Variable, Result)
    ;   occurs_in(Variable, Later)
    ),
    !.

%!  decisive(+View, +Voice, +Condition)// is det.
%
%   The tests, models, answers and asides at any depth under Condition. The tests within a
%   calculation or an aggregate decide nothing themselves, and are left out.

decisive(View, Voice, Condition) -->
    decisive(View, Voice, 0, Condition).

decisive(View, Voice, Depth, Condition) -->
    (   { condition_id(Condition, Id),
          ( is_lookup(Condition) ; view_step(View, Id, step(aggregate, _, _, _, _)) )
        }
    ->  { near_misses([Id], View, 5, [], Misses), reverse(Misses, InOrder) },
        foldl(left_out, InOrder)
    ;   { Depth < 6 }
    ->  { reading(View, Condition, Reading),
          reading_conditions(Reading, Conditions),
          Deeper is Depth + 1
        },
        foldl(decided(View, Voice, Deeper), Conditions)
    ;   []
    ).

left_out(Id) -->
    { bare_condition(Id, Condition) },
    [aside("left out: ", Condition)].

% Those within so many Levels of the steps Ids, as far as the first 100 of each level show.
near_misses(Ids, View, Levels, Found, Misses) :-
    (   Ids \== [],
        succ(Fewer, Levels)
    ->  foldl(step_misses(View), Ids, Found-Below, More-[]),
        list_to_set(Below, Distinct),
        ( length(Next, 100), append(Next, _, Distinct) -> true ; Next = Distinct ),
        near_misses(Next, View, Fewer, More, Misses)
    ;   Misses = Found
    ).

step_misses(View, Id, Found-Below, More-Rest) :-
    view_outline(View, Id, Kind, Premises),
    (   Kind == failed
    ->  More = [Id|Found], Below = Rest
    ;   More = Found,
        ( memberchk(Kind, [rule, aggregate]) -> append(Premises, Rest, Below) ; Below = Rest )
    ).

decided(View, Voice, Depth, Condition) -->
    { condition_id(Condition, Id),
      view_step(View, Id, step(Kind, _, Source, Data, Premises))
    },
    (   { memberchk(text=_, Data) }
    ->  (   { Kind == model, is_lookup(Condition) }
        ->  []
        ;   { said(View, Id, Parts, Shown) },
            [line(Kind, Shown, Source, Parts, none)]
        )
    ;   { is_requirement(View, Condition) }
    ->  (   { test_parts(View, Condition, Parts, Shown, _), ( is_opposed(Condition) ; is_full(Parts) ) }
        ->  [line(test, Shown, none, Parts, none)]
        ;   { condition_reading(Condition, Reading),
              reading_caller(Reading, Caller),
              condition_id(Caller, Rule),
              Depth > 1,
              said(View, Rule, Parts, Shown)
            }
        ->  [line(rule, Shown, none, Parts, none)]
        ;   []
        )
    ;   { Premises == [] }
    ->  []
    ;   { Kind == absent }
    ->  exception(View, Condition)
    ;   decisive(View, Voice, Depth, Condition)
    ).

% Parts name the quantity, and not only its limit.
is_full(Parts) :-
    memberchk(" (", Parts).
