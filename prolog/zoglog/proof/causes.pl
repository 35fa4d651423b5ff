:- module(zoglog_proof_causes,
          [ requirements/4              % +View, +Condition, +Most, -Requirements
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [append/3, member/2, reverse/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../program/builtins', [builtin_class/2]).
:- use_module('../program/goals', [goal_form/3]).
:- use_module('../program/predicates', [predicate_kind/2]).
:- use_module(english, [mid_sentence/2]).
:- use_module(grammars, [word_sentence/2]).
:- use_module(obstacles, [deciders/3, obstacle/6]).
:- use_module(phrases).
:- use_module(quantities, [needed_parts/3, row_parts/4, sources/2, test_parts/5]).
:- use_module(readings).
:- use_module(templates, [has_denial/2, negation/2]).

/** <module> The requirements that a failure did not meet

From a failed step, the way down takes the nearest of its clauses, and each condition of that clause
that failed. It ends at a culprit: a test, a missing fact, a negation, or a recursion through a
table. The lowest rule above the culprit is its owner; one that has a template is preferred.

In `requirement(Lead, Cause, Shown, Source, Grounds)`, Lead denies the owner, and Cause tells of the
culprit; either may be empty. Grounds are what a letter may add: the origin(Condition) of a value,
an obstacle(Condition) to a negation, a fact that holds instead(Condition), the asker(Condition)
whose values a missing fact has, and other(Condition) for a clause that was not as near. They also
have the culprit as it was written(Goal), and the goals that Cause has told(Goals) of already.
*/

%!  requirements(+View, +Condition, +Most:integer, -Requirements:list) is det.
%
%   Requirements are the first Most that the failed step of Condition does not meet.

requirements(View, Condition, Most, Requirements) :-
    findall(Requirement,
            limit(Most, unmet(View, Condition, above([], [], none), Requirement)),
            Found),
    (   Found = [First|Later]
    ->  include(assessed, Later, Others),
        foldl(unrepeated, [First|Others], [], Reversed),
        reverse(Reversed, Requirements)
    ;   Requirements = []
    ).

% A later requirement that only lacks a usable value is no failure of its own.
assessed(requirement(_, _, _, _, Grounds)) :-
    \+ memberchk(unusable, Grounds).

unrepeated(Requirement, Earlier, All) :-
    Requirement = requirement(Lead, Cause, _, _, _),
    (   member(requirement(Led, Caused, _, _, _), Earlier),
        maplist(maplist(unplaced), [Lead, Cause, Led, Caused], [A, B, C, D]),
        A-B =@= C-D
    ->  All = Earlier
    ;   All = [Requirement|Earlier]
    ).

unplaced(Part, Plain) :-
    ( Part = slot(_, Value, _) -> Plain = Value ; Plain = Part ).

% Above has the conditions on the way down, lowest first, the other ways and the rule last cited.
unmet(View, Condition, above(Path, Others0, Cited0), Requirement) :-
    condition_id(Condition, Id),
    view_step(View, Id, step(_, Goal, Source, Data, Premises)),
    ( Source = _:_ -> Cited = Source ; Cited = Cited0 ),
    (   \+ ends_here(View, Goal, Data, Path),
        reading(View, Condition, Reading),
        reading_conditions(Reading, Conditions),
        include(has_failed(View), Conditions, [First|Later])
    ->  (   alternatives(View, Goal, Source, First)
        ->  same_call(Condition, First, Next),
            ( Later = [_, _, _, _|_] -> Others = [] ; Others = Later ),
            ( Goal = (_ ; _) -> Below = [Condition|Path] ; Below = Path )
        ;   member(Next, [First|Later]),
            Others = Others0,
            Below = [Condition|Path]
        ),
        unmet(View, Next, above(Below, Others, Cited), Requirement)
    ;   culprit(View, Condition, Premises, Path, Owners, Cause, Own, Grounds0),
        owner(View, Owners, Cause, Own, Lead, Shown),
        findall(other(Other), ( member(Other, Others0), \+ is_cut_off(View, Other) ), More),
        condition_written(Condition, Written),
        append(Grounds0, [written(Written)|More], Grounds),
        Requirement = requirement(Lead, Cause, Shown, Cited, Grounds)
    ).

ends_here(View, Goal, Data, Path) :-
    (   ( memberchk(text=_, Data) ; memberchk(word=_, Data) ; negation(Goal, _) )
    ->  true
    ;   Path \== [],
        view_module(View, Module),
        goal_form(Module, Goal, user(Definer)),
        predicate_kind(Definer:Goal, tabled),
        \+ memberchk(clause=_, Data)
    ).

is_cut_off(View, Way) :-
    condition_id(Way, Id),
    view_outline(View, Id, _, [Premise]),
    view_step(View, Premise, step(_, Goal, _, _, _)),
    Goal == !.

has_failed(View, Condition) :-
    condition_id(Condition, Id),
    view_outline(View, Id, failed, _).

alternatives(View, Goal, Source, First) :-
    view_module(View, Module),
    goal_form(Module, Goal, Form),
    (   Form = or(_, _)
    ->  true
    ;   Form = user(_),
        Source == none,
        condition_id(First, Id),
        view_step(View, Id, step(_, Way, _, Data, _)),
        memberchk(clause=_, Data),
        functor(Goal, Name, Arity, _),
        functor(Way, Name, Arity, _)
    ).

		 /*******************************
		 *           CULPRITS           *
		 *******************************/

% culprit(+View, +Condition, +Premises, +Path, -Owners, -Cause, -Shown, -Grounds) is multi.
culprit(View, Condition, Premises, Path, Owners, Cause, Shown, Grounds) :-
    condition_id(Condition, Id),
    view_step(View, Id, step(_, Goal, _, Data, _)),
    (   memberchk(text=_, Data)
    ->  unsaid(View, Id, [slot(Style, Sentence, none)], Shown),
        mid_sentence([Sentence], [Whole]),
        ( is_opposed(Condition), without_need(Whole, Bare) -> Clause = Bare ; Clause = Whole ),
        Cause = [slot(Style, Clause, none)], Owners = Path, Grounds = []
    ;   memberchk(word=_, Data)
    ->  word_sentence(Data, Text),
        Cause = [slot("~w", Text, none)], Shown = Goal, Owners = Path, Grounds = []
    ;   ( Goal == fail ; Goal == false ),
        Path \== []
    ->  ( deciders(View, Condition, Cause) -> true ; Cause = ["a rule says that it never holds"] ),
        Shown = Goal, Owners = Path, Grounds = []
    ;   negation(Goal, _),
        test_parts(View, Condition, Cause, Shown, _)
    ->  Owners = Path, Grounds = []
    ;   negation(Goal, Negated),
        Premises \== []
    ->  reading(View, Condition, Reading),
        reading_conditions(Reading, Conditions),
        obstacle(View, Negated, Conditions, Cause, Shown, Grounds),
        Owners = Path
    ;   lacks_row(View, Goal, Premises)
    ->  claim_parts(View, Goal, Id-[], " does not hold", Cause),
        ( sole_condition(Condition) -> Owners = Path ; Owners = [] ),
        Shown = Goal,
        asker([Condition|Path], Grounds)
    ;   unsaid(View, Id, Denial, Shown)
    ->  mid_sentence(Denial, Parts),
        with_candidates(Data, Parts, Cause),
        Owners = Path,
        (   instead(View, Condition, Near)
        ->  Grounds = [instead(Near)]
        ;   asker([Condition], Grounds)
        )
    ;   test_parts(View, Condition, Test, Shown, Origins)
    ->  Owners = Path,
        with_deciders(View, Condition, Test, Cause),
        (   builtin_class(Goal, type)
        ->  Grounds = [unusable]
        ;   findall(origin(Origin), member(Origin, Origins), Grounds)
        )
    ;   Premises = [Other],
        ( row_parts(View, Condition, Other, Cause) ; result_parts(View, Condition, Other, Cause) )
    ->  Shown = _, Owners = Path, Grounds = []
    ;   Path = [Accessor, Next|Rest],
        sole_condition(Condition),
        \+ builtin_class(Goal, _),
        \+ ( Premises = [First|_], view_outline(View, First, failed, _) )
    ->  culprit(View, Accessor, [], [Next|Rest], Owners, Cause, Shown, Grounds)
    ;   spelt_out(View, Condition, _, Shown),
        claim_parts(View, Shown, Id-[], " does not hold", Parts),
        with_candidates(Data, Parts, Denial),
        (   builtin_class(Goal, _)
        ->  with_deciders(View, Condition, Denial, Cause)
        ;   Cause = Denial
        ),
        Owners = Path,
        asker([Condition|Path], Grounds)
    ).

% The culprit that is shown is only one of several, so it alone is not the cause.
with_candidates(Data, Denial, Parts) :-
    (   memberchk(candidates=Count, Data)
    ->  append(Denial, [", and all ", slot("~D", Count, none), " candidates fail here"], Parts)
    ;   Parts = Denial
    ).

% A model's step ends with what its condition asked for.
without_need(Sentence, Bare) :-
    aggregate_all(max(At), sub_string(Sentence, At, _, _, ", "), Length),
    sub_string(Sentence, Length, _, 0, End),
    sub_string(End, _, _, _, "needed"),
    !,
    sub_string(Sentence, 0, Length, _, Bare).

with_deciders(View, Condition, Own, Cause) :-
    (   deciders(View, Condition, Why)
    ->  (   Own = ["the ", Noun, _, Asked, ", but ", "", Given, " is needed"]
        ->  append(Why, [", so the ", Noun, " must be ", Given, ", not ", Asked], Cause)
        ;   append(Own, [", as "|Why], Cause)
        )
    ;   Cause = Own
    ).

% Goal looks values up by a key that no row has. The rule that needed them was never decided.
lacks_row(View, Goal, []) :-
    Goal = 'by name'(_, Cells),
    Cells =.. [_|Values],
    include(nonvar, Values, [_]),
    Values = [_, _|_],
    view_module(View, Module),
    \+ has_denial(Module, Goal).

asker(Conditions, Grounds) :-
    (   member(Asker, Conditions),
        sources(Asker, [_|_])
    ->  Grounds = [asker(Asker)]
    ;   Grounds = []
    ).

sole_condition(Condition) :-
    condition_written(Condition, Written),
    nonvar(Written),
    earlier_conditions(Condition, []),
    later_goals(Condition, []).

% A fact about something that the query does not name may be someone else's business.
instead(View, Condition, Near) :-
    reading(View, Condition, Reading),
    reading_conditions(Reading, [Near]),
    condition_id(Near, Id),
    view_step(View, Id, step(fact, Fact, _, Data, _)),
    memberchk(instead=_, Data),
    (   Fact = 'by name'(_, _)
    ->  true
    ;   arg(1, Fact, Key),
        view_step(View, 0, step(_, Query, _, _, _)),
        compound(Query),
        arg(1, Query, Subject),
        Subject == Key
    ).

result_parts(View, Condition, Actual, ["the result is ", slot(figure, Value, Actual-[Last])|End]) :-
    condition_id(Condition, Id),
    view_step(View, Actual, step(aggregate, Found, _, _, _)),
    view_step(View, Id, step(_, Asked, _, _, _)),
    functor(Asked, _, Last),
    arg(Last, Asked, Needed),
    arg(Last, Found, Value),
    needed_parts(Condition, slot(figure, Needed, Id-[Last]), End).

% The last of Path is the failure that is being explained, which is nobody's owner.
owner(View, Path, Cause, Own, Lead, Shown) :-
    ( append(Rules, [Top], Path) -> true ; Rules = [] ),
    (   member(Rule, Rules),
        condition_id(Rule, Id),
        unsaid(View, Id, Denial, Shown),
        \+ ( member(slot(_, Value, _), Denial), var(Value) )
    ->  mid_sentence(Denial, Lead)
    ;   member(Rule, Rules),
        condition_id(Rule, Id),
        view_step(View, Id, step(_, Goal, _:_, _, _))
    ->  condition_id(Top, TopId),
        view_step(View, TopId, step(_, Whole, _, _, _)),
        (   Cause \== [],
            ( unsaid(View, TopId, _, _) ; functor(Goal, Name, _, _), functor(Whole, Name, _, _) )
        ->  Lead = [], Shown = Own
        ;   spelt_out(View, Rule, _, Shown),
            claim_parts(View, Shown, Id-[], " fails", Lead)
        )
    ;   Lead = [], Shown = Own
    ).
