:- module(zoglog_ebl_refusals,
          [ refusal//3                  % +Style, +Module:General, +Example
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/3, maplist/4, maplist/5]).
:- use_module(library(lists), [append/3, reverse/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../explain/why', [explanation/3]).
:- use_module('../program/builtins', [builtin_class/2]).
:- use_module('../program/goals',
              [ aggregate_parts/5, called_goal/3, conjunction/2, conjuncts/2, goal_form/3,
                has_cut/1
              ]).
:- use_module('../program/linked', [calculates/1]).
:- use_module('../program/linking', [linked_goal/3]).
:- use_module('../program/predicates', [program_clause/3]).
:- use_module(implication, [opposite/2]).
:- use_module(keys, [fact_row/3, row_key/3]).
:- use_module(operational, [operationality/2]).
:- use_module(regression, [clause_names//3, regression//4]).
:- use_module(variables).

/** <module> Regressing a goal through its failure

A goal fails if each of its clauses does, and a conjunction fails if any part of it does. So of each
conjunction only the first goal that fails in the example is kept, with the earlier ones that give
it values. Those that have at most one solution become conditions of the rule: a row that is read by
its key, a sum, a total. What cannot be taken apart so is negated as it stands.

The general goals and the example's run side by side, each as goal(Module, General, Example). A walk
is walk(Style, Fuel, Names), with the names of the general goals' variables.
*/

%!  refusal(+Style, +General, +Example)// is semidet.
%
%   The conditions, as regression//4 gives them, on which General has no solution for the reasons
%   that its instance Example has none. General is a Module:Goal with no side effect.

refusal(Style, Module:General, Example) -->
    { ( Style == verbatim -> Fuel = 1 ; Fuel = 200 ),
      Walk = walk(Style, fuel(Fuel), [])
    },
    (   { goal_form(Module, General, user(Definer)) }
    ->  { operationality(Definer:General, Operationality),
          memberchk(Operationality, [unfolded, tabled])
        },
        unfolded(goal(Definer, General, Example), [], Walk)
    ;   { goals(Module, General, Example, [], Goals) },
        refuted(Goals, Walk)
    ).

goals(Module, General, Example, Rest, Goals) :-
    \+ has_cut(General),
    conjuncts(General, Generals),
    conjuncts(Example, Examples),
    maplist(side_by_side(Module), Generals, Examples, First),
    append(First, Rest, Goals).

side_by_side(Module, General, Example, goal(Module, General, Example)).

refuted(Goals, Walk) -->
    { failing_part(Goals, Part),
      Part = [goal(Module, General, Example)|Rest],
      goal_form(Module, General, Form),
      goal_form(Module, Example, Ran)
    },
    (   advanced(Form, Ran, goal(Module, General, Example), Rest, Walk)
    ->  []
    ;   denied(Part, Walk)
    ).

% A branch of the search, which binds no variable of the others.
apart(Goals, Walk, Copies, Inner) -->
    { maplist(side_by_side, Modules, Generals, Examples, Goals),
      copy_term(Examples, Instances),
      maplist(side_by_side, Modules, Fresh, Instances, Copies)
    },
    renamed(Generals, Walk, Fresh, Inner).

renamed(Term, walk(Style, Fuel, Names), Copy, walk(Style, Fuel, Copies)) -->
    { include(names_free(Term), Names, Own),
      snapshot(Term-Own, Copy-Copies)
    },
    foldl(emitted, Copies).

names_free(Term, name(_, Variable)) :-
    free_variables(Variable, Free),
    shares(Free, Term).

emitted(Condition) -->
    [Condition].

denied(Part, Walk) -->
    { Part = [goal(Module, _, _)|_],
      maplist(general_in(Module), Part, Goals),
      conjunction(Goals, Body)
    },
    (   { Body == fail ; Body == false }
    ->  []
    ;   { opposite(Body, Opposite) }
    ->  [goal(Module, Opposite)]
    ;   renamed(Body, Walk, Tried, _),
        [goal(Module, \+ Tried)]
    ).

general_in(Home, goal(Module, General, _), Goal) :-
    ( Module == Home -> Goal = General ; Goal = Module:General ).

		 /*******************************
		 *     THE PART THAT FAILS      *
		 *******************************/

% Fails if Goals hold in the example.
failing_part(Goals, Part) :-
    Furthest = furthest(0),
    catch(\+ reached(Goals, 0, Furthest), error(_, _), fail),
    Furthest = furthest(Count),
    length(Before, Count),
    append(Before, [Failed|_], Goals),
    reverse(Before, Nearest),
    foldl(feeding, Nearest, [Failed], Part).

reached([], _, _).
reached([goal(Module, _, Example)|Goals], Count, Furthest) :-
    ( arg(1, Furthest, Before), Count > Before -> nb_setarg(1, Furthest, Count) ; true ),
    runs(Module:Example),
    Next is Count + 1,
    reached(Goals, Next, Furthest).

runs(Module:Goal) :-
    linked_goal(Module, Goal, Linked),
    call(Module:Linked).

% A type test stays too, or the rule would raise an error where the theory does not.
feeding(Goal, Part, Longer) :-
    Goal = goal(_, General, _),
    maplist(arg(2), Part, Later),
    term_variables(General, Variables),
    ( builtin_class(General, type) -> Links = Variables ; exclude(known, Variables, Links) ),
    ( shares(Links, Later) -> Longer = [Goal|Part] ; Longer = Part ).

		 /*******************************
		 *           ONE GOAL           *
		 *******************************/

% The first goal gives way to its parts, or becomes a condition. Unless it is also the last, it has
% a solution in the example.
advanced(user(Definer), _, goal(_, General, Example), Rest, Walk) -->
    { operationality(Definer:General, unfolded) },
    unfolded(goal(Definer, General, Example), Rest, Walk).
advanced(or(A, B), or(RanA, RanB), goal(Module, _, _), Rest, Walk) -->
    foldl(branch(Module, Rest, Walk), [A-RanA, B-RanB]).
advanced(if(If, Then, Else), if(RanIf, RanThen, RanElse), goal(Module, _, _), Rest, Walk) -->
    (   { holds(Module:RanIf) }
    ->  committed(goal(Module, If, RanIf), Then-RanThen, Rest, Walk)
    ;   branch(Module, [], Walk, If-RanIf),
        branch(Module, Rest, Walk, Else-RanElse)
    ).
advanced(in(Module, General), in(_, Example), goal(_, _:_, _), Rest, Walk) -->
    branch(Module, Rest, Walk, General-Example).
advanced(phrase(Body, List, Tail), Ran, goal(Module, _, _), Rest, Walk) -->
    { called_goal(Module, phrase(Body, List, Tail), _:General),
      called_goal(Module, Ran, _:Example)
    },
    branch(Module, Rest, Walk, General-Example).
advanced(not(General), not(Example), goal(Module, _, _), [], Walk) -->
    renamed(General, Walk, Goal, _),
    held(Module, Goal, Example, Walk).
advanced(Form, _, Goal, [Next|Rest], Walk) -->
    { Goal = goal(Module, _, Example) },
    one_solution(Form, Goal, Walk),
    { once(runs(Module:Example)) },
    refuted([Next|Rest], Walk).

holds(Goal) :-
    \+ \+ runs(Goal).

branch(Module, Rest, Walk, General-Example) -->
    { goals(Module, General, Example, Rest, Goals) },
    apart(Goals, Walk, Copies, Inner),
    refuted(Copies, Inner).

held(Module, Goal, Example, walk(Style, _, _)) -->
    (   { loose(Goal) }
    ->  [goal(Module, \+ \+ Goal)]
    ;   { copy_term(Example, Copy), explanation(Module:Copy, [suggest(false)], Proof) },
        regression(Style, Module:Goal, Proof, _)
    ->  []
    ;   { ( fact_row(Module, Goal, _) -> mark(ground, Goal) ; mark(loose, Goal) ) },
        [goal(Module, Goal)]
    ).

% The condition of an if-then-else, or what comes before a cut, holds.
committed(goal(Module, If, RanIf), Then-RanThen, Rest, Walk) -->
    { ( builtin_class(If, comparison) -> true ; \+ loose(If) ),
      free_variables(If, Bound),
      goals(Module, Then, RanThen, Rest, Goals),
      ( shares(Bound, Goals) -> Conditions = [once(If)] ; conjuncts(If, Conditions) ),
      \+ has_cut(If),
      mark(loose, If),
      once(runs(Module:RanIf))
    },
    foldl(condition(Module), Conditions),
    refuted(Goals, Walk).

condition(Module, Goal) -->
    [goal(Module, Goal)].

% A goal that binds nothing is left out: the rest fail with it or without it.
one_solution(Form, goal(Module, Goal, Example), Walk) -->
    (   { builtin_class(Goal, type) }
    ->  ( { known(Goal) } -> [goal(Module, Goal)] ; [] )
    ;   { Form == builtin, Goal = (A = B) }
    ->  { \+ loose(Goal), unify_with_occurs_check(A, B) }
    ;   { Form == builtin, Goal = (Value is _) }
    ->  { \+ loose(Value), mark(ground, Value) },
        [goal(Module, Goal)]
    ;   { Form = not(_) ; Form = forall(_, _) ; builtin_class(Goal, _) }
    ->  []
    ;   { Form = collect(Inner, _, _) }
    ->  { aggregate_parts(Goal, _, Template, Result, none),
          free_variables(Result, Outputs),
          \+ loose(Result),
          \+ shares(Outputs, Template-Inner),
          mark_result(Goal)
        },
        renamed(Goal, Walk, Kept, _),
        [goal(Module, Kept)]
    ;   { Form == builtin }
    ->  { calculates(Goal), Goal \= between(_, _, _), \+ loose(Goal), mark(ground, Goal) },
        [goal(Module, Goal)]
    ;   { \+ loose(Goal), fact_row(Module, Goal, Definer:Row), row_key(Definer:Row, Key, Holds) },
        { mark(ground, Goal) },
        [goal(Module, Goal)],
        alone(Holds, Definer:Key, Row, Module:Example)
    ).

alone(always, _, _, _) --> [].
alone(mostly, Definer:Key, Row, Module:Example) -->
    { fact_row(Module, Example, _:Instance),
      copy_term_nat(Row-Key, Copy-Picked),
      \+ \+ ( Copy = Instance, findall(x, limit(2, Definer:Picked), [_]) )
    },
    [goal(Definer, aggregate_all(count, Key, 1))].

		 /*******************************
		 *           CLAUSES            *
		 *******************************/

unfolded(goal(Module, General, Example), Rest, Walk) -->
    { Walk = walk(_, Fuel, _),
      Fuel = fuel(Before),
      succ(After, Before),
      nb_setarg(1, Fuel, After),
      functor(General, Name, Arity),
      functor(Any, Name, Arity),
      findall(clause(Any, Body, Ref), program_clause(Module:Any, Body, Ref), Clauses)
    },
    clauses(Clauses, [goal(Module, General, Example)|Rest], Walk).

clauses([], _, _) --> [].
clauses([Clause|Clauses], Goals, Walk) -->
    apart(Goals, Walk, [Call|Rest], Inner),
    clause_refuted(Clause, Call, Rest, Inner, Cut),
    ( { Cut == true } -> [] ; clauses(Clauses, Goals, Walk) ).

clause_refuted(clause(Head, Body, Ref), goal(Module, General, Example), Rest, Walk, Cut) -->
    (   { copy_term(Head-Body, Example-Done) }
    ->  { phrase(clause_names(Ref, Head, Body), Own),
          Walk = walk(Style, Fuel, Outer),
          append(Outer, Own, Names)
        },
        (   { unify_with_occurs_check(General, Head) },
            foldl(emitted, Own),
            body_refuted(Module, Body, Done, Rest, walk(Style, Fuel, Names), Cut)
        ->  []
        ;   { \+ holds(Module:Done), conjuncts(Body, Goals) },
            [unless(Module, General, Head, Goals)]
        )
    ;   [unless(Module, General, Head, [])]
    ).

body_refuted(Module, Body, Done, Rest, Walk, Cut) -->
    (   { around_cut(Body, Count, Guard, After), around_cut(Done, Count, RanGuard, RanAfter) }
    ->  (   { holds(Module:RanGuard) }
        ->  { Cut = true },
            committed(goal(Module, Guard, RanGuard), After-RanAfter, Rest, Walk)
        ;   branch(Module, [], Walk, Guard-RanGuard)
        )
    ;   { goals(Module, Body, Done, Rest, Goals) },
        refuted(Goals, Walk)
    ).

around_cut(Body, Count, Guard, After) :-
    conjuncts(Body, Goals),
    append(Before, [Cut|Later], Goals),
    Cut == !,
    !,
    length(Before, Count),
    conjunction(Before, Guard),
    conjunction(Later, After).
