:- module(zoglog_sql_decisions,
          [ decision_plan/6             % :Source, +Count, +Module:Goal, +Variables, +Reasons, -Plan
          ]).
:- use_module(library(apply), [foldl/4, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, member/2, nth0/3, nth1/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/undefined', [rules_delay/1]).
:- use_module(lookups, [given_rows/4]).
:- use_module(nodes).
:- use_module(numbers, [fixed/1]).
:- use_module(statements, [statements/4]).
:- use_module(streams, [stream_doubt/2, stream_holds/2]).
:- use_module(text, [named_symbols/1]).
:- use_module(unfolding, [first_solution/3, predicate_routes/1]).
:- use_module(values, [value_nodes/2]).
:- autoload('../proof/requirements', [is_refusal/3]).
:- autoload(proofs, [proof_goal/3, step_tree/2]).
:- autoload(refusals, [refusal_trees/3]).
:- autoload(wordings, [reason_cases/4]).

/** <module> The SQL that decides a goal for each row of a table

The query gives each row's number, its case, and a few numbers. Cases below 1 are for the rows that
Prolog must decide. Each other case says how its answer is put together from those numbers, by a
shape:

  | `["fixed", value(Term)]`    | |
  | `["number", N, D, Float]`   | as in numbers.pl |
  | `["atom", Code]`            | |
  | `["missing"]`               | |
  | `["either", If, Then, Else]` | |
  | `["list", Shape, ...]`, `["term", Name, Shape, ...]` | |

N, D, Float, Code and If are constants, or `[Column]` counted from 0. A case is
`[Holds, Shapes, Reason]`, where Reason is `[Outline, Leaves, Sides]` as in wordings.pl, or `[]`.
*/

:- meta_predicate decision_plan(2, +, +, +, +, -).

%!  decision_plan(:Source, +Count, +Goal, +Variables, +Reasons:boolean, -Plan) is det.
%
%   Plan finds the first solution of Goal, a Module:Body, in each of Count rows. Variables is
%   Given-Outputs, and Source is as in lookups.pl. Plan has the keys `statements`, `query`,
%   `symbols`, `cases` and `routes`, or else `refused` and perhaps `routes`.

decision_plan(Source, Count, Goal, Variables, Reasons, json(Plan)) :-
    (   refusal(Goal, Why)
    ->  Plan = [refused=Why]
    ;   Planned = with_nodes(planned(Source, Count, Goal, Variables, Reasons, Found)),
        call_with_inference_limit(Planned, 20_000_000, Result),
        Result \== inference_limit_exceeded
    ->  Plan = Found
    ;   Plan = [refused="the rules unfold to too much"]
    ).

refusal(Goal, "the goal may have a side effect, or calls what is not defined") :-
    \+ effect_free(Goal).
refusal(Module:_, "an answer may be undefined") :-
    rules_delay(Module).
refusal(_, "a flag changes Prolog's arithmetic") :-
    member(Flag-Usual, [iso-false, float_rounding-to_nearest, float_underflow-ignore]),
    \+ current_prolog_flag(Flag, Usual).

planned(Source, Count, Goal, Given-Outputs, Reasons, [routes=Routes|Plan]) :-
    given_rows(Source, Count, Frame, Given),
    first_solution(Goal, Outputs, First),
    stream_doubt(First, Unsure),
    predicate_routes(Pairs),
    maplist(route_json, Pairs, Routes),
    (   Reasons == true
    ->  phrase(reasoned(Goal, Outputs, First), Cases)
    ;   findall(case(If, true, Answer, none), member(yes(If, Answer), First), Cases, [Last]),
        Last = case(true, false, [], none)
    ),
    foldl(unsendable_case, [case(true, true, Given, none)|Cases], Unsure, Doubt),
    (   ( Doubt == true ; Cases == [] )
    ->  Plan = [refused="every row needs Prolog"]
    ;   cases_query(Frame, Doubt, Cases, Plan)
    ).

% If the proofs or the failures have too many shapes, their rows are in no case.
reasoned(Goal, Outputs, First) -->
    { stream_holds(First, Holds), not(Holds, Fails) },
    within_budget(approvals(Goal, Outputs, Holds)),
    within_budget(refusals(Goal, Fails)).

within_budget(Find, Cases, Rest) :-
    (   call_with_inference_limit(call(Find, Found), 6_000_000, Result),
        Result \== inference_limit_exceeded,
        length(Found, Count),
        Count =< 1000
    ->  append(Found, Rest, Cases)
    ;   Cases = Rest
    ).

approvals(Module:Goal, Outputs, Holds, Cases) :-
    proof_goal(Module:Goal, Run, Root),
    first_solution(Run, Outputs-Root, Stream),
    stream_doubt(Stream, Doubt),
    findall(Case,
            ( member(yes(If, Answer-Step), Stream),
              step_tree(Step, Top),
              with_refusal(Module, If-Top, Tree, Unsure),
              or(Doubt, Unsure, Either),
              tree_case(Module, Holds-Either, true-Answer, Tree, Case)
            ),
            Cases).

% As explain/why.pl has it, a last negation that is a refusal comes with the failure of its goal.
with_refusal(Module, If-Top, Both-Tree, Doubt) :-
    Top = node(Kind, Goal, Source, Data, Premises),
    (   append(Before, [node(absent, Negation, none, [], [])], Premises),
        is_refusal(Module, Goal, Negation)
    ->  Negation = (\+ Refused),
        refusal_trees(Module:Refused, Failures, Doubt),
        member(Own-Failure, Failures),
        and(If, Own, Both),
        ( Failure = node(_, _, _, [], []) -> Below = [] ; Below = [Failure] ),
        append(Before, [node(absent, Negation, none, [], Below)], All),
        Tree = node(Kind, Goal, Source, Data, All)
    ;   Both-Tree-Doubt = If-Top-false
    ).

refusals(Module:Goal, Fails, Cases) :-
    refusal_trees(Module:Goal, Trees, Doubt),
    findall(Case,
            ( member(Tree, Trees), tree_case(Module, Fails-Doubt, false-[], Tree, Case) ),
            Cases).

tree_case(Module, Where-Doubt, Holds-Answer, If-Tree, case(Sure, Holds, Answer, Reason)) :-
    reason_cases(Module, If, Tree, Shapes),
    member(Own-reason(Outline, Leaves, Sides, Unsure), Shapes),
    maplist(not, [Doubt, Unsure], [Known, Certain]),
    all([Where, Known, Own, Certain], Sure),
    Sure \== false,
    Reason = reason(Outline, Leaves, Sides).

unsendable_case(case(If, _, Answer, _), Doubt0, Doubt) :-
    unsendable(Answer, Unknown),
    and(If, Unknown, Own),
    or(Doubt0, Own, Doubt).

% Condition holds where Python could not put Value together.
unsendable(Value, Condition) :-
    (   ( var(Value) ; Value = '$sql'(other(_)) ; is_dict(Value), \+ fixed(Value) )
    ->  Condition = true
    ;   Value = '$sql'(either(If, Then, Else))
    ->  maplist(unsendable, [Then, Else], [A, B]),
        case(If, A, B, Condition)
    ;   compound(Value),
        Value \= '$sql'(_)
    ->  compound_name_arguments(Value, _, Arguments),
        maplist(unsendable, Arguments, Conditions),
        ( Value = [_|_], \+ is_list(Value) -> Condition = true ; any(Conditions, Condition) )
    ;   Condition = false
    ).

route_json(Name/Arity-Obstacles, [Name, Arity, Obstacles]).

cases_query(Frame, Doubt, Cases, [statements=Statements, query=Query, symbols=Atoms, cases=Json]) :-
    ( Doubt == false -> Left = false ; node(otherwise, [Doubt, true], none, Left) ),
    maplist(arg(1), Cases, Conditions),
    node(which, [Left|Conditions], none, Which),
    maplist(case_json, Cases, Json, Lists),
    findall(Column-(Node-Number), ( nth1(Number, Lists, Nodes), nth0(Column, Nodes, Node) ), Cells),
    msort(Cells, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(shared_column(Which), Groups, Columns),
    statements(Frame, [Which|Columns], Statements, Query),
    named_symbols(Atoms).

% The cases share the columns, so that the result is no wider than the widest of them.
shared_column(Which, _-Pairs, Column) :-
    group_pairs_by_key(Pairs, Groups),
    pairs_keys_values(Groups, Nodes, Numbers),
    ( Nodes = [Only] -> Column = Only ; node(switch(Numbers), [Which|Nodes], none, Column) ).

case_json(case(_, Holds, Answer, Reason), [@(Holds), Shapes, Json], Nodes) :-
    value_nodes(Answer, Own),
    findall(n(Id),
            (   member(n(Id), Own)
            ;   Reason = reason(_, All, _), member(Leaf, All), arg(_, Leaf, n(Id))
            ),
            Found),
    sort(Found, Nodes),
    maplist(shape(Nodes), Answer, Shapes),
    (   Reason = reason(Outline, Leaves, Sides)
    ->  maplist(leaf_places(Nodes), Leaves, Places),
        Json = [Outline, Places, Sides]
    ;   Json = []
    ).

leaf_places(Nodes, leaf(Tag, Cell, Bottom), Places) :-
    maplist(place(Nodes), [Tag, Cell, Bottom], Places).

shape(Nodes, Value, Shape) :-
    (   ( var(Value) ; Value = '$sql'(missing(_)) ; Value = '$sql'(other(_)) )
    ->  Shape = [missing]
    ;   fixed(Value)
    ->  Shape = [fixed, value(Value)]
    ;   Value = '$sql'(either(If, Then, Else))
    ->  place(Nodes, If, Place),
        maplist(shape(Nodes), [Then, Else], Shapes),
        Shape = [either, Place|Shapes]
    ;   Value = '$sql'(What)
    ->  What =.. [Kind|Parts],
        maplist(place(Nodes), Parts, Places),
        Shape = [Kind|Places]
    ;   is_list(Value)
    ->  maplist(shape(Nodes), Value, Shapes),
        Shape = [list|Shapes]
    ;   compound_name_arguments(Value, Name, Arguments),
        maplist(shape(Nodes), Arguments, Shapes),
        Shape = [term, Name|Shapes]
    ).

place(Nodes, Node, Place) :-
    (   nth0(Column, Nodes, Node)
    ->  Place = [Column]
    ;   nth0(Place, [false, true], Node)
    ->  true
    ;   Node = symbol(Atom)
    ->  Place = Atom
    ;   Place = Node
    ).
