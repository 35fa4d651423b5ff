:- module(zoglog_ebl_implication,
          [ without_implied/3,          % +Module, +Goals, -Needed
            opposite/2                  % @Comparison, -Opposite
          ]).
:- use_module(library(apply), [convlist/3, exclude/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../program/builtins', [builtin_class/2, comparison/4]).
:- use_module('../program/goals', [goal_form/3, has_cut/1]).
:- use_module('../program/predicates', [declared_learnable/1, program_clause/3]).
:- use_module(conditions, [decided/2]).
:- use_module(keys, [fact_row/3, row_key/3]).
:- use_module(operational, [operationality/2]).
:- use_module(variables, [alike_but_free/2, known/1, loose/1, mark/2, snapshot/2]).

/** <module> Conditions that the others imply

`Age >= 0` follows from `Age >= 18`. It also follows from `\+ lacks(Id, _)`, if lacks/2 would hold
of a negative age. To see that, goals are run on what is given, with the rule's variables standing
for any values. surely/4 finds only solutions that exist whatever those are, and possibly/4 misses
none that could exist. Each decides the other's negations. Neither reads a table, so what they find
stays true when the facts change.

Beside goals that hold, these may be given:

  - only(Key, Row): Row is the one fact that matches Key;
  - count(Key, N): N facts match Key.
*/

%!  without_implied(+Module, +Goals:list, -Needed:list) is det.
%
%   Needed are Goals, which have no side effect, without the tests and negations that the rest
%   imply. A type test guards what follows it, so only earlier goals can stand in for one.

without_implied(Module, Goals, Needed) :-
    convlist(only_row(Module, Goals), Goals, Rows),
    needed(Goals, [], Module, Rows, Needed).

needed([], _, _, _, []).
needed([Goal|Goals], Earlier, Module, Rows, Needed) :-
    ( builtin_class(Goal, type) -> Others = Earlier ; append(Earlier, Goals, Others) ),
    exclude(loose, Others, Firm),
    append(Rows, Firm, Given),
    (   \+ counts_rows(Rows, Goal, Module, Firm),
        within_bounds(implied(Goal, Module, Given))
    ->  needed(Goals, Earlier, Module, Rows, Needed)
    ;   Needed = [Goal|Rest],
        needed(Goals, [Goal|Earlier], Module, Rows, Rest)
    ).

within_bounds(Goal) :-
    \+ \+ ( call_with_inference_limit(once(Goal), 50_000, Result),
            Result \== inference_limit_exceeded
          ).

implied(Goal, Module, Given) :-
    \+ loose(Goal),
    (   Goal = (\+ Inner)
    ->  (   \+ possibly(Inner, Module, 8, Given)
        ;   mark(ground, Inner),
            absurd(Module, [Inner|Given])
        )
    ;   builtin_class(Goal, Class),
        Class \== evaluation,
        ( surely(Goal, Module, 8, Given) ; absurd(Module, [\+ Goal|Given]) )
    ).

absurd(Module, Given) :-
    member(\+ Denied, Given),
    snapshot(Denied, Goal),
    surely(Goal, Module, 8, Given).

% The goals themselves rule out a second row with this key.
only_row(Module, Goals, Goal, only(Key, Row)) :-
    known(Goal),
    fact_row(Module, Goal, Module:Row),
    row_key(Module:Row, Key, _),
    exclude(loose, Goals, Given),
    just_one(Key, Module, Given).

just_one(Key, Module, Given) :-
    (   member(aggregate_all(count, Counted, One), Given),
        One == 1,
        fact_row(Module, Counted, Module:Row),
        alike_but_free(Row, Key)
    ->  true
    ;   mark(ground, Count),
        within_bounds(absurd(Module, [count(Key, Count), Count >= 2|Given]))
    ).

% Without Goal there might be a second row, so it cannot go on the grounds that there is none.
counts_rows(Rows, Goal, Module, Others) :-
    Goal = (\+ _),
    member(only(Key, _), Rows),
    \+ just_one(Key, Module, Others).

% surely(?Goal, +Module, +Depth, +Given) binds only free variables.
surely(Goal, _, _, Given) :-
    nonvar(Goal),
    member(Held, Given),
    (   Held \= (\+ _),
        builtin_class(Goal, _)
    ->  entails(Held, Goal)
    ;   alike_but_free(Held, Goal),
        ( Held = (\+ _) -> true ; Held = Goal )
    ).
surely(Goal, Module, Depth, Given) :-
    goal_form(Module, Goal, Form),
    sure_form(Form, Goal, Module, Depth, Given).

sure_form(true, _, _, _, _).
sure_form(and(A, B), _, Module, Depth, Given) :-
    surely(A, Module, Depth, Given),
    surely(B, Module, Depth, Given).
sure_form(or(A, B), _, Module, Depth, Given) :-
    ( surely(A, Module, Depth, Given) ; surely(B, Module, Depth, Given) ).
sure_form(not(Inner), _, Module, Depth, Given) :-
    \+ possibly(Inner, Module, Depth, Given).
sure_form(in(Module, Inner), _, Module, Depth, Given) :-
    surely(Inner, Module, Depth, Given).
sure_form(collect(Inner, _, _), aggregate_all(Spec, _, Result), Module, _, Given) :-
    Spec == count,
    fact_row(Module, Inner, Module:Row),
    member(count(Key, Count), Given),
    alike_but_free(Key, Row),
    matches(Result, Count).
sure_form(user(Module), Goal, Module, Depth, Given) :-
    (   fact_row(Module, Goal, _)
    ->  member(Held, Given),
        known(Held),
        fact_row(Module, Held, Module:Row),
        mark(ground, Row),              % the columns that Held does not name may hold anything
        matches(Goal, Row)
    ;   plain_clause(Module:Goal, Depth, Head, Body, Deeper),
        matches(Goal, Head),
        surely(Body, Module, Deeper, Given)
    ).
sure_form(builtin, Goal, _, _, _) :-
    (   Goal = (A = B)
    ->  matches(A, B)
    ;   list_member(Goal, Element, List)
    ->  ( Goal = member(_, _) -> true ; known(Element) ),
        member(Each, List),
        matches(Element, Each)
    ;   decided(Goal, true)
    ).

matches(A, B) :-
    term_attvars(A-B, Marked),
    unify_with_occurs_check(A, B),
    term_variables(Marked, Still),
    Still == Marked.

list_member(Goal, Element, List) :-
    ( Goal = member(Element, List) ; Goal = memberchk(Element, List) ),
    is_list(List).

plain_clause(Module:Goal, Depth, Head, Body, Deeper) :-
    plain(Module:Goal, Depth, Head),
    Deeper is Depth - 1,
    program_clause(Module:Head, Body, _).

plain(Module:Goal, Depth, Head) :-
    Depth > 0,
    operationality(Module:Goal, unfolded),
    \+ declared_learnable(Module:Goal),
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    \+ ( program_clause(Module:Head, Body, _), has_cut(Body) ).

% What a goal that is not understood may have bound is unknown from then on.
possibly(Goal, Module, Depth, Given) :-
    \+ ( member(Held, Given), rules_out(Held, Goal) ),
    goal_form(Module, Goal, Form),
    (   Form = and(A, B)
    ->  possibly(A, Module, Depth, Given),
        possibly(B, Module, Depth, Given)
    ;   Form = or(A, B)
    ->  ( possibly(A, Module, Depth, Given) ; possibly(B, Module, Depth, Given) )
    ;   Form = not(Inner)
    ->  \+ surely(Inner, Module, Depth, Given)
    ;   Form = in(Module, Inner)
    ->  possibly(Inner, Module, Depth, Given)
    ;   Form == user(Module),
        member(only(Key, Row), Given),
        \+ \+ ( snapshot(Key, Pattern), matches(Pattern, Goal) )
    ->  Goal = Row
    ;   Form == user(Module),
        plain(Module:Goal, Depth, _)
    ->  plain_clause(Module:Goal, Depth, Goal, Body, Deeper),
        possibly(Body, Module, Deeper, Given)
    ;   Form == builtin,
        Goal = (A = B)
    ->  A = B
    ;   Form == builtin,
        list_member(Goal, Element, List)
    ->  mark(ground, Goal),
        member(Element, List)
    ;   \+ ( Form == builtin, decided(Goal, false) ),
        mark(ground, Goal)
    ).

rules_out(Held, Goal) :-
    (   Held = (\+ Denied)
    ->  ( alike_but_free(Denied, Goal) -> true ; entails(Goal, Denied) )
    ;   opposite(Goal, Opposite),
        entails(Held, Opposite)
    ).

%!  opposite(@Comparison, -Opposite) is semidet.
%
%   Where Opposite holds, Comparison fails.

opposite(Comparison, Opposite) :-
    comparison(Comparison, Left, Operator, Right),
    once(( opposites(Operator, Other) ; opposites(Other, Operator) )),
    Opposite =.. [Other, Left, Right].

opposites(<, >=).
opposites(>, =<).
opposites(=:=, =\=).

entails(Held, Test) :-
    (   Held == Test
    ->  known(Test)
    ;   bound(Held, Value, Side, Limit, Edge),
        bound(Test, Other, Side, Weaker, Allowed),
        Value == Other,
        (   Side * Limit > Side * Weaker
        ;   Limit =:= Weaker,
            ( Edge == open ; Allowed == closed )
        )
    ->  true
    ).

% Value is above Limit if Side is 1, and below it if Side is -1.
bound(Comparison, Value, Side, Limit, Edge) :-
    comparison(Comparison, Left, Operator, Right),
    side(Operator, Sign, Edge),
    (   number(Right)
    ->  Value-Limit-Side = Left-Right-Sign
    ;   number(Left),
        Value-Limit = Right-Left,
        Side is -Sign
    ),
    known(Value),
    abs(Limit) < 1.0e15.

side(>, 1, open).
side(>=, 1, closed).
side(<, -1, open).
side(=<, -1, closed).
