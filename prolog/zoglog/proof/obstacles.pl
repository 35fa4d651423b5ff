:- module(zoglog_proof_obstacles,
          [ obstacle/6,                 % +View, +Negation, +Conditions, -Cause, -Shown, -Grounds
            deciders/3                  % +View, +Condition, -Parts
          ]).
:- use_module(library(apply), [convlist/3, exclude/3, include/3, maplist/3]).
:- use_module(library(lists), [append/3, last/2, member/2, reverse/2]).
:- use_module('../program/builtins', [builtin_class/2]).
:- use_module('../program/goals', [goal_form/3]).
:- use_module(english, [joined_clauses/2, mid_sentence/2]).
:- use_module(grounds, [grounds//3, is_lookup/1, is_spelt/1]).
:- use_module(phrases).
:- use_module(quantities, [test_parts/5]).
:- use_module(readings).
:- use_module(requirements, [has_several_grounds/2]).
:- use_module(templates, [negation/2]).

/** <module> What held, and so made a goal fail

That is a solution of a negated goal, the guard before a cut, or the condition of an if-then-else.
None of these is a requirement, so none is said to be needed.
*/

%!  obstacle(+View, +Negated, +Conditions:list, -Cause:list, -Shown, -Grounds:list) is multi.
%
%   Cause tells of one of the Conditions that prove Negated. Where its name does not say which of
%   its rules applied, Cause does. Grounds are as in causes.pl.

obstacle(View, Negated, Conditions, Cause, \+ Shown, [obstacle(Obstacle), told(Told)]) :-
    view_module(View, Module),
    (   goal_form(Module, Negated, user(_))
    ->  member(Obstacle, Conditions)
    ;   last(Conditions, Obstacle)
    ),
    held_parts(View, Obstacle, Parts, Shown),
    (   has_several_grounds(Module, Negated),
        ground_lines(View, Obstacle, Lines)
    ->  findall(Goal, member(line(_, Goal, _, _, _), Lines), Told),
        maplist(line_clause, Lines, Clauses),
        joined_clauses(Clauses, Why),
        append(Parts, [", as "|Why], Cause)
    ;   Cause-Told = Parts-[]
    ).

% Up to three, and only those that are in words if any is.
ground_lines(View, Condition, Lines) :-
    view_voice(View, Voice),
    phrase(grounds(View, Voice, Condition), Found),
    include(subsumes_term(line(_, _, _, _, _)), Found, [First|Others]),
    ( exclude(is_spelt, [First|Others], [Own|More]) -> All = [Own|More] ; All = [First|Others] ),
    ( length(Lines, 3), append(Lines, _, All) -> true ; Lines = All ).

held_parts(View, Condition, Parts, Shown) :-
    condition_id(Condition, Id),
    view_step(View, Id, step(_, Goal, _, _, _)),
    (   said(View, Id, Said, Shown)
    ->  mid_sentence(Said, Parts)
    ;   test_parts(View, Condition, Parts, Shown, _)
    ->  true
    ;   negation(Goal, Negated)
    ->  Shown = Goal,
        claim_parts(View, Negated, Id-[1], " does not hold", Parts)
    ;   spelt_out(View, Condition, _, Shown),
        claim_parts(View, Shown, Id-[], " holds", Parts)
    ).

%!  deciders(+View, +Condition, -Parts:list) is semidet.
%
%   Parts tell of the conditions that committed the clause to Condition, which then failed.

deciders(View, Condition, Parts) :-
    condition_id(Condition, Id),
    view_step(View, Id, step(_, Goal, _, _, _)),
    (   branch_choice(Condition, Latest)
    ->  true
    ;   ( Goal = (_ = _) ; Goal = (_ is _) )
    ->  cut_guards(Condition, Latest)
    ;   ( Goal == fail ; Goal == false ),
        earlier_conditions(Condition, Latest)
    ),
    reverse(Latest, Conditions),
    include(decides(View), Conditions, Telling),
    ( Telling == [] -> Latest = [Last|_], Chosen = [Last] ; Chosen = Telling ),
    convlist(decider(View), Chosen, Clauses),
    joined_clauses(Clauses, Parts).

decides(View, Condition) :-
    condition_id(Condition, Id),
    view_step(View, Id, step(_, Goal, _, Data, _)),
    \+ memberchk(guard=_, Data),
    \+ is_lookup(Condition),
    \+ ( builtin_class(Goal, Class), memberchk(Class, [type, evaluation]) ).

decider(View, Condition, Parts) :-
    opposed(Condition, Opposed),
    held_parts(View, Opposed, Parts, _).
