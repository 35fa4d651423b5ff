:- module(zoglog_sql_bodies,
          [ rule_parts/4,               % +Store, +Rule, -Cells, -Parts
            known_goal/2,               % +Store, +Module:Goal
            parts_text/3,               % +Items, +Parts, -Text
            doubt_texts/2               % +Parts, -Texts
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, member/2, nth1/3]).
:- use_module('../forward/helpers', [helper_body/2, unfoldable/2]).
:- use_module('../forward/roles', [goal_relation/4, goal_role/3]).
:- use_module('../forward/rules', [runs/1]).
:- use_module('../forward/variables', [split_variables/4]).
:- use_module('../program/builtins', [builtin_class/2]).
:- use_module('../program/goals', [goal_form/3]).
:- use_module(cells).
:- use_module(nodes).
:- use_module(numbers, [evaluated/3, number_value/2]).
:- use_module(tests, [test_condition/3]).
:- use_module(text, [node_text/2]).
:- use_module(values, [chosen/4, unified/4]).

/** <module> A rule of forward chaining as one SELECT

The literals of forward/rules.pl are read in order. Each binds its variables to values (values.pl),
and adds parts to the query. DuckDB chooses the order of the joins.

  | from(Table, Alias) | a table or a subquery to join |
  | where(Condition)   | |
  | doubt(Condition)   | if that holds in a row of the parts before it, SQL cannot be trusted |

table(Relation) is remembered as Name-Columns for each relation that may have facts. All here fails
on what SQL cannot do exactly. Three literals are SQL's own:

  | match(delta(Relation), Arguments) | reads only the newest facts |
  | present(Match)                    | looks for a fact, and joins nothing |
  | fewer(Truth, A, B)                | whether the match A has fewer rows than B is Truth |
*/

%!  rule_parts(+Store, +Rule, -Cells:list, -Parts:list) is semidet.
%
%   Each row of Parts gives a fact with Cells. Cells is `none` if the rule can never fire.

rule_parts(Store, rule(_, Arguments, Literals, _, _), Cells, Parts) :-
    once(phrase(literals(Literals, Store, Arguments, Cells), Parts)).

literals([], _, Arguments, Cells) -->
    { maplist(head_cell, Arguments, Cells) }.
literals([Literal|Literals], Store, Arguments, Cells) -->
    { later(Literals, Arguments, Later), phrase(literal(Literal, Store, Later), Parts) },
    !,
    all_of(Parts),
    (   { memberchk(where(false), Parts) }
    ->  { Cells = none }
    ;   literals(Literals, Store, Arguments, Cells)
    ).

later([], Arguments, Arguments).
later([Literal|Literals], Arguments, Later) :-
    later(Literals, Arguments, Rest),
    ( runs(Literal) -> Later = Literal-Rest ; Later = Rest ).

all_of(Parts, List, Rest) :-
    append(Parts, Rest, List).

head_cell(Value, Cell) :-
    ground(Value),
    value_cell(Value, Cell).

literal(shown(_), _, _) --> [].
literal(open(_), _, _) --> [].
literal(match(Relation, Arguments), _, Later) -->
    (   { \+ ground(Arguments), split_variables(Arguments, Later, [], _) }
    ->  exists(row(Relation, Arguments), Some),
        where(Some)
    ;   row(Relation, Arguments)
    ).
literal(present(match(Relation, Arguments)), _, _) -->
    exists(row(Relation, Arguments), Some),
    where(Some).
literal(fewer(Sense, A, B), _, _) -->
    match_count(A, CountA),
    match_count(B, CountB),
    { less(CountA, CountB, Less), ( Sense == true -> Taken = Less ; not(Less, Taken) ) },
    where(Taken).
literal(lack(Relation, Arguments, Needs), _, _) -->
    { ground(Needs) },
    absent(row(Relation, Arguments)).
literal(test(_, Needs, Found-Gives, Module:Goal, _, _), Store, _) -->
    { ground(Needs) },
    goal(Goal, Store-Module),
    { ground(Found) },
    foldl(unify, Found, Gives).

match_count(Match, Count) -->
    { copy_term(Match, match(Relation, Arguments)), phrase(row(Relation, Arguments), Parts) },
    subquery('count(*)'-[], Parts, none, Count).

where(Condition) --> ( { Condition == true } -> [] ; [where(Condition)] ).

doubt(Condition) --> ( { Condition == false } -> [] ; [doubt(Condition)] ).

unify(A, B) -->
    (   { ground(A-B), value_cell(A, CellA), value_cell(B, CellB) }
    ->  { same_cell(CellA, CellB, Same) },
        where(Same)
    ;   { unified(A, B, Holds, Doubt) },
        doubt(Doubt),
        where(Holds)
    ).

row(Source, Arguments) -->
    (   { source_table(Source, Name, Columns) }
    ->  { new_alias(Alias), places(Columns, Places) },
        [from(Name, Alias)],
        foldl(argument(Alias), Places, Arguments)
    ;   { term_variables(Arguments, Variables), maplist(=(0), Variables) },
        [where(false)]
    ).

source_table(delta(Relation), Delta, Columns) :-
    !,
    recall(table(Relation), Name-Columns),
    atom_concat(Name, '_new', Delta).
source_table(Relation, Name, Columns) :-
    recall(table(Relation), Name-Columns).

places(Columns, Places) :-
    findall(Place-Column, nth1(Place, Columns, Column), Places).

argument(Alias, Place-Column, Argument) -->
    { stored_cell(Alias, Place, Column, _, Value) },
    unify(Argument, Value).

new_alias(Alias) :-
    ( recall(aliases, Last) -> Number is Last + 1 ; Number = 1 ),
    remember(aliases, Number),
    atom_concat(a, Number, Alias).

		 /*******************************
		 *         INNER GOALS          *
		 *******************************/

%!  known_goal(+Store, +Goal) is semidet.
%
%   Goal, a Module:Body, has only what rule_parts/4 knows, though perhaps not for every column.

known_goal(Store, Module:Goal) :-
    goal_form(Module, Goal, Form),
    (   Form = user(Definer)
    ->  (   goal_relation(Store, Definer:Goal, _, _)
        ->  true
        ;   goal_role(Store, Definer:Goal, helper),
            \+ predicate_property(Definer:Goal, tabled),
            unfoldable(Store, Definer:Goal),
            \+ \+ ( helper_body(Definer:Goal, Body), known_goal(Store, Definer:Body) )
        )
    ;   Form == builtin
    ->  once(( builtin_class(Goal, _) ; memberchk(Goal, [fail, missing(_)]) ))
    ;   Form = in(Context, Inner)
    ->  known_goal(Store, Context:Inner)
    ;   inner_goals(Form, Goal, Inner),
        forall(member(Each, Inner), known_goal(Store, Module:Each))
    ).

inner_goals(true, _, []).
inner_goals(and(A, B), _, [A, B]).
inner_goals(or(A, B), _, [A, B]).
inner_goals(if(If, Then, Else), _, [If, Then, Else]).
inner_goals(not(Goal), _, [Goal]).
inner_goals(forall(If, Then), _, [If, Then]).
inner_goals(collect(_, _, _), Goal, [Inner]) :-
    summary(Goal, _, _, Inner, _).

% A row for each solution of Goal.
goal(Goal, In) -->
    { In = _-Module, goal_form(Module, Goal, Form) },
    form(Form, Goal, In),
    !.

form(true, _, _) --> [].
form(and(A, B), _, In) --> goal(A, In), goal(B, In).
form(in(Module, Goal), _, Store-_) --> goal(Goal, Store-Module).
form(not(Goal), _, In) --> absent(goal(Goal, In)).
form(forall(If, Then), _, In) --> absent(goal((If, \+ Then), In)).
form(user(Definer), Goal, Store-_) -->
    (   { goal_relation(Store, Definer:Goal, Relation, Arguments) }
    ->  row(Relation, Arguments)
    ;   { helper_body(Definer:Goal, Body) },
        goal(Body, Store-Definer)
    ).
form(builtin, Goal, _-Module) -->
    (   { Goal = (A \== B), ground(Goal), differ(A, B, Holds) }
    ->  []
    ;   { test_condition(Module:Goal, Holds, Doubt) },
        doubt(Doubt)
    ),
    where(Holds).
form(or(A, B), _, In) -->
    { B == fail },
    goal(A, In).
form(or(A, B), Goal, In) -->
    { ground(Goal), \+ recall(counting, true) },
    exists(goal(A, In), First),
    exists(goal(B, In), Second),
    { or(First, Second, Either) },
    where(Either).
form(if(If, Then, Else), Goal, In) -->
    { term_variables(Goal, Variables),
      copy_term(Variables-(If-Then), Taken-(Condition-Consequence)),
      copy_term(Variables-Else, Passed-Alternative),
      condition(Condition, In, Holds, Doubt),
      condition(Consequence, In, ThenHolds, ThenDoubt),
      condition(Alternative, In, ElseHolds, ElseDoubt),
      maplist(branch_value(Holds, ElseHolds), Taken, Passed, Variables),
      case(Holds, ThenDoubt, ElseDoubt, BranchDoubt),
      case(Holds, ThenHolds, ElseHolds, BranchHolds)
    },
    doubt(Doubt),
    doubt(BranchDoubt),
    where(BranchHolds).
form(collect(_, _, _), Goal, In) -->
    { summary(Goal, Template, Witness, Inner, Result),
      copy_term(Template-Witness-Inner, Own-Distinct-Solved),
      counting(phrase(( goal(Solved, In), summarised(Own, Distinct, Summary) ), Parts)),
      inner_doubt(Parts, Doubt)
    },
    doubt(Doubt),
    summary_value(Summary, Parts, Value),
    unify(Result, Value).

differ(A, B, Holds) :-
    maplist(value_cell, [A, B], [CellA, CellB]),
    \+ ( member(cell(column(Kinds, _, _, _), _, _), [CellA, CellB]), memberchk(missing, Kinds) ),
    same_cell(CellA, CellB, Same),
    not(Same, Holds).

absent(Body) -->
    exists(Body, Some),
    { not(Some, None) },
    where(None).

% Some holds where Body has a solution. It binds nothing.
exists(Body, Some) -->
    { copy_term(Body, Copy),
      once(phrase(Copy, Parts)),
      some_row(Parts, Some),
      inner_doubt(Parts, Doubt)
    },
    doubt(Doubt).

% Goal has at most one solution, and binds its variables only if it joins no table.
condition(Goal, In, Holds, Doubt) :-
    copy_term(Goal, Copy),
    phrase(goal(Copy, In), Parts),
    (   memberchk(from(_, _), Parts)
    ->  ground(Goal),
        \+ recall(counting, true)
    ;   Goal = Copy
    ),
    some_row(Parts, Holds),
    inner_doubt(Parts, Doubt).

branch_value(If, ElseHolds, Then, Else, Value) :-
    (   ElseHolds == false
    ->  Value = Then
    ;   ground(Then-Else)
    ->  chosen(If, Then, Else, Value)
    ;   var(Then),
        var(Else)
    ).

some_row(Parts, Some) :-
    findall(Condition, member(where(Condition), Parts), Conditions),
    all(Conditions, All),
    (   All \== false,
        memberchk(from(_, _), Parts)
    ->  parts_text([], Parts, Select),
        format(string(Text), 'EXISTS (~w)', [Select]),
        input(Text, none, Some)
    ;   Some = All
    ).

inner_doubt(Parts, Doubt) :-
    findall(Some, ( doubted(Parts, Doubted), some_row(Doubted, Some) ), Doubts),
    any(Doubts, Doubt).

doubted(Parts, Doubted) :-
    append(Before, [doubt(Condition)|_], Parts),
    append(Before, [where(Condition)], Doubted).

		 /*******************************
		 *          AGGREGATES          *
		 *******************************/

% Goal gives Result for Template over all solutions of Inner, or over the values of a Witness.
summary(aggregate_all(Template, Goal, Result), Template, Witness, Inner, Result) :-
    nonvar(Template),
    (   Template == count,
        subsumes_term(distinct(_, _), Goal)
    ->  Goal = distinct(Values, Inner),
        term_variables(Values, Witness)
    ;   memberchk(Template, [count, sum(_), max(_), min(_)]),
        Witness-Inner = all-Goal
    ).

% While solutions are counted, a goal that may have two cannot be taken for a condition.
counting(Goal) :-
    ( recall(counting, Before) -> true ; Before = false ),
    setup_call_cleanup(remember(counting, true), once(Goal), remember(counting, Before)).

summarised(count, Witness, count(Text)) -->
    (   { Witness == all }
    ->  { Text = * }
    ;   { maplist(head_cell, Witness, Cells),
          findall(Each,
                  ( member(cell(_, Number, Tag), Cells),
                    member(Node, [Number, Tag]),
                    node_text(Node, Each)
                  ),
                  Texts),
          atomic_list_concat([0|Texts], ', ', List),
          format(string(Text), 'DISTINCT row(~w)', [List])
        }
    ).
summarised(Template, all, of(Function, Text, Number)) -->
    { Template =.. [Function, Expression],
      evaluated(Expression, Number, Doubt),
      Number = number(N, D, Float),
      number(D),
      ( Float == false ; Float == true, Function \== sum ),     % the order of floats would matter
      Doubt \== true,
      node_text(N, Text)
    },
    doubt(Doubt).

summary_value(count(Text), Parts, Value) -->
    subquery('count(~w)'-[Text], Parts, 0-1.0e14, Count),
    { number_value(number(Count, 1, false), Value) }.
summary_value(of(sum, Text, number(_, D, _)), Parts, Value) -->
    subquery('CASE WHEN sum(abs(~w)) >= 1e14 THEN NULL ELSE coalesce(sum(~w), 0) END'-[Text, Text],
             Parts, -1.0e14-1.0e14, Sum),
    { node(known, [Sum], none, Exact),
      not(Exact, Doubt),
      number_value(number(Sum, D, false), Value)
    },
    doubt(Doubt).
summary_value(of(Function, Text, number(N, D, Float)), Parts, Value) -->
    { memberchk(Function, [max, min]), range(N, Low, High) },
    subquery('~w(~w)'-[Function, Text], Parts, Low-High, Best),
    { node(known, [Best], none, Some), number_value(number(Best, D, Float), Value) },
    where(Some).

subquery(Format-Arguments, Parts, Range, Node) -->
    { format(string(Summary), Format, Arguments),
      format(string(Item), '(~w)::DOUBLE AS v', [Summary]),
      parts_text([Item], Parts, Select),
      format(string(Table), 'LATERAL (~w)', [Select]),
      new_alias(Alias),
      atom_concat(Alias, '.v', Text),
      input(Text, Range, Node)
    },
    [from(Table, Alias)].

		 /*******************************
		 *             TEXT             *
		 *******************************/

%!  parts_text(+Items:list, +Parts:list, -Text:string) is det.
%!  doubt_texts(+Parts:list, -Texts:list) is det.
%
%   Text selects the texts Items from the rows of Parts. Each of Texts selects the rows in doubt.

parts_text(Items, Parts, Text) :-
    findall(From, ( member(from(Table, Alias), Parts), atomics_to_string([Table, ' ', Alias], From) ),
            Tables),
    findall(Where, ( member(where(Condition), Parts), node_text(Condition, Where) ), Conditions),
    ( Items == [] -> Selected = ['true AS holds'] ; Selected = Items ),
    maplist(clause_text, ['SELECT '-', ', ' FROM '-', ', ' WHERE '-' AND '],
            [Selected, Tables, Conditions], Clauses),
    atomics_to_string(Clauses, Text).

clause_text(Keyword-Separator, Items, Text) :-
    (   Items == []
    ->  Text = ''
    ;   atomic_list_concat(Items, Separator, List),
        atom_concat(Keyword, List, Text)
    ).

doubt_texts(Parts, Texts) :-
    findall(Text, ( doubted(Parts, Doubted), parts_text([], Doubted, Text) ), Texts).
