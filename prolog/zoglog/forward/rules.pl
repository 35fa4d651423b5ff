:- module(zoglog_forward_rules,
          [ clause_rules/4              % +Store, +Definer:Head, +Ref, -Rules
          ]).
:- use_module(library(apply), [include/3]).
:- use_module(library(lists), [member/2, select/3]).
:- use_module(library(occurs), [occurrences_of_var/3, sub_var/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../program/builtins', [builtin_class/2, evaluates/2]).
:- use_module('../program/columns', [named_row/3]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/goals',
              [aggregate_parts/5, called_goal/3, conjuncts/2, goal_form/3, subgoal/3]).
:- use_module('../program/predicates', [program_clause/3, user_predicate/3]).
:- use_module(inner_goals, [closure_goal//5, goal_relation/3]).
:- use_module(messages, [refuse/2]).
:- use_module(variables, [all_bound/2, occurs_in/2, split_variables/4]).
:- autoload('../program/undefined', [undefined_error/1]).

/** <module> Clauses as rules that can run in any order

A clause becomes a rule(Relation, Arguments, Literals, Ref, Head:-Body) for each way through its
disjunctions. A literal is one of:

  | match(Relation, Arguments)         | a fact is there |
  | lack(Relation, Arguments, Needs)   | no fact is there |
  | test(Kind, Needs, Found-Gives, Run, Reads) | any other goal: given Needs, Run binds Found |
  | shown(Step)                        | nothing to run: the next premise of the proof |
  | open(Variable)                     | nothing to run: a head variable is tested while unbound |

A variable that is unbound where a goal is written is renamed in that goal, so the goal means the
same wherever the planner puts it. A test's Kind is `light` if it may run before the goals that are
written before it, `placed` if not, and `volatile` if it may answer otherwise another time. Reads
are the relations that must be complete before it runs.
*/

%!  clause_rules(+Store, +Head, +Ref, -Rules:list) is det.
%
%   Rules say what the clause Ref of Head, a Definer:Goal, says.
%
%   @error zoglog(input, _) if it cannot run forward.

clause_rules(Store, Module:Head, Ref, Rules) :-
    findall(Rule, limit(4097, clause_rule(Store, Module:Head, Ref, Rule)), Rules),
    (   length(Rules, 4097)
    ->  refuse(clause(Ref, none), alternatives(4096))
    ;   true
    ).

clause_rule(Store, Module:Head, Ref, rule(Relation, Arguments, Literals, Ref, (Head :- Body))) :-
    program_clause(Module:Head, Body, Ref),
    goal_relation(Module:Head, Relation, Arguments),
    Clause = clause(Ref, (Head :- Body)),
    phrase(body(Body, in(Store, Module, Clause), [], Bound), Literals),
    (   split_variables(Head, Bound, _, [Unbound|_])
    ->  refuse(Clause, unbound_head(Unbound))
    ;   true
    ).

% body(+Goal, +In, +Bound0, -Bound)// is nondet. The variables in Bound have values by then.
body(Goal, In, Bound0, Bound) -->
    { In = in(_, Module, _), goal_form(Module, Goal, Form) },
    form(Form, Goal, In, Bound0, Bound).

form(true, _, _, Bound, Bound) --> [].
form(cut, _, in(_, _, Clause), _, _) --> { refuse(Clause, cut) }.
form(and(A, B), _, In, Bound0, Bound) -->
    { conjuncts((A, B), Goals) },
    goals(Goals, [], In, Bound0, Bound).
form(in(Module, Goal), Written, in(Store, _, Clause), Bound0, Bound) -->
    (   { Written = 'by name'(_, _),
          goal_form(Module, Goal, user(Definer)),
          goal_relation(Definer:Goal, stored(Table), Arguments)
        }
    ->  { Bound = Goal-Bound0 },
        [match(stored(Table), Arguments), shown(named(Written, Definer:Goal))]
    ;   body(Goal, in(Store, Module, Clause), Bound0, Bound)
    ).
form(or(A, B), Goal, In, Bound0, Bound) -->
    (   { all_bound(Goal, Bound0), \+ reads(In, Goal, _) }
    ->  test(placed, Goal, [], In, Bound0, Bound)
    ;   ( body(A, In, Bound0, Bound) ; body(B, In, Bound0, Bound) )
    ).
form(soft(If, Then, Else), _, In, Bound0, Bound) -->
    ( body((If, Then), In, Bound0, Bound) ; body((\+ If, Else), In, Bound0, Bound) ).
form(if(If, Then, Else), Goal, In, Bound0, Bound) -->
    open(If, In, Bound0),
    (   { whole(Goal, In, Bound0, Outputs) }
    ->  test(placed, Goal, Outputs, In, Bound0, Bound)
    ;   (   condition(If, In, Bound0, Bound1),
            body(Then, In, Bound1, Bound)
        ;   body((\+ If, Else), In, Bound0, Bound)
        )
    ).
form(not(Inner), Goal, In, Bound, Bound) -->
    open(Inner, In, Bound),
    (   { In = in(_, Module, _),
          ( named_row(Module, Inner, Row) -> true ; Row = Inner ),
          goal_form(Module, Row, user(Definer)),
          split_variables(Row, Bound, Needs, _),
          copy_term(Needs-Goal-Row, Needs-Shown-Renamed),
          goal_relation(Definer:Renamed, Relation, Arguments)
        }
    ->  [lack(Relation, Arguments, Needs), shown(absent(Shown))]
    ;   test(placed, Goal, [], In, Bound, _)
    ).
form(forall(_, _), Goal, In, Bound, Bound) -->
    open(Goal, In, Bound),
    test(placed, Goal, [], In, Bound, _).
form(collect(Inner, _, _), Goal, In, Bound0, Bound) -->
    { aggregate_parts(Goal, _, _, Results, Groups),
      outputs(Goal, In, Bound0, Outputs0),
      include(occurs_in(Results-Groups), Outputs0, Outputs)
    },
    open(Inner, In, Bound0-Groups),
    test(placed, Goal, Outputs, In, Bound0, Bound).
form(filter(Inner, _, _), Goal, In, Bound0, Bound) -->
    { outputs(Goal, In, Bound0, Outputs) },
    (   { Goal = distinct(_) ; Goal = distinct(Witness, _), all_bound(Outputs, Witness) }
    ->  body(Inner, In, Bound0, Bound)
    ;   test(placed, Goal, Outputs, In, Bound0, Bound)
    ).
form(call(Closure, Extra), _, in(Store, Module, Clause), Bound0, Bound) -->
    (   { called_goal(Module, call(Closure, Extra), Context:Goal) }
    ->  body(Goal, in(Store, Context, Clause), Bound0, Bound)
    ;   { refuse(Clause, late_goal) }
    ).
form(phrase(_, _, _), Goal, In, Bound0, Bound) --> called(Goal, In, Bound0, Bound).
form(catch(_, _, _), Goal, In, Bound0, Bound) --> called(Goal, In, Bound0, Bound).
form(map(_, _, _, _), Goal, In, Bound0, Bound) --> called(Goal, In, Bound0, Bound).
form(user(Definer), Goal, In, Bound0, Bound) -->
    (   { goal_relation(Definer:Goal, Relation, Arguments) }
    ->  { Bound = Goal-Bound0 },
        [match(Relation, Arguments), shown(fact(Relation, Arguments))]
    ;   called(Goal, In, Bound0, Bound)
    ).
form(builtin, Goal, In, Bound0, Bound) -->
    { In = in(_, Module, Clause) },
    (   { memberchk(Goal, [fail, false]) }
    ->  { fail }
    ;   { Goal = (A = B) }
    ->  { unify_with_occurs_check(A, B), Bound = Bound0 },
        [shown(test(Module:Goal))]
    ;   { evaluates(Goal, Expression) }
    ->  (   { split_variables(Expression, Bound0, _, [Unbound|_]) }
        ->  { refuse(Clause, no_value(Unbound, Goal)) }
        ;   { split_variables(Goal, Bound0, _, Outputs) },
            test(light, Goal, Outputs, In, Bound0, Bound)
        )
    ;   { builtin_class(Goal, _) }
    ->  open(Goal, In, Bound0),
        test(light, Goal, [], In, Bound0, Bound)
    ;   called(Goal, In, Bound0, Bound)
    ).

% Each dif/2 is Waiting until the goals after it have bound its arguments.
goals(Goals, Waiting, In, Bound0, Bound) -->
    { In = in(_, Module, Clause) },
    (   { select(dif(X, Y), Waiting, Others), all_bound(X-Y, Bound0) }
    ->  [test(light, X-Y, []-[], X \== Y, [])],
        goals(Goals, Others, In, Bound0, Bound)
    ;   { Goals = [Goal|Later] }
    ->  (   { subsumes_term(dif(_, _), Goal), goal_form(Module, Goal, builtin) }
        ->  [shown(test(Module:Goal))],
            goals(Later, [Goal|Waiting], In, Bound0, Bound)
        ;   body(Goal, In, Bound0, Bound1),
            goals(Later, Waiting, In, Bound1, Bound)
        )
    ;   { Waiting = [Dif|_] }
    ->  { split_variables(Dif, Bound0, _, [Unbound|_]), refuse(Clause, no_value(Unbound, Dif)) }
    ;   { Bound = Bound0 }
    ).

% A conditional runs as one test if it reads nothing derived and each branch binds all its outputs.
whole(Goal, In, Bound, Outputs) :-
    \+ reads(In, Goal, derived(_)),
    outputs(Goal, In, Bound, Outputs),
    In = in(_, Module, _),
    goal_form(Module, Goal, if(If, Then, Else)),
    forall(( member(Branch, [(If, Then), Else]), body(Branch, In, Bound, After, _, []) ),
           all_bound(Outputs, After)).

condition(If, In, Bound0, Bound) -->
    { outputs(If, In, Bound0, Chosen) },
    (   { Chosen == [] }
    ->  body(If, In, Bound0, Bound)
    ;   test(placed, (If -> true), Chosen, In, Bound0, Bound)
    ).

called(Goal, In, Bound0, Bound) -->
    { outputs(Goal, In, Bound0, Outputs) },
    test(placed, Goal, Outputs, In, Bound0, Bound).

% The unbound variables of Goal that the rest of the clause has too.
outputs(Goal, in(_, _, clause(_, Clause)), Bound, Outputs) :-
    split_variables(Goal, Bound, _, Unbound),
    include(used_outside(Goal, Clause), Unbound, Outputs).

used_outside(Goal, Clause, Variable) :-
    occurrences_of_var(Variable, Goal, Inside),
    occurrences_of_var(Variable, Clause, All),
    All > Inside.

open(Goal, in(_, _, clause(_, (Head :- _))), Bound) -->
    (   { split_variables(Goal, Bound, _, Unbound), member(Variable, Unbound),
          sub_var(Variable, Head)
        }
    ->  [open(Variable)]
    ;   []
    ).

reads(in(_, Module, _), Body, Relation) :-
    subgoal(Module, Body, Context:Goal),
    callable(Goal),
    user_predicate(Context, Goal, Definer),
    goal_relation(Definer:Goal, Found, _),
    Relation = Found.

test(Usual, Goal, Gives, In, Bound, Gives-Bound) -->
    { In = in(_, Module, Clause),
      split_variables(Goal, Bound, Needs, _),
      copy_term(Needs-Gives-Goal, Needs-Found-Renamed),
      copy_term(Needs-Goal, Needs-Open),
      (   Usual == light
      ->  allowed(Module:Goal, Clause),
          Kind-Reads-Call = light-[]-Renamed,
          Step = test(Module:Renamed)
      ;   forall(subgoal(Module, Goal, Called), allowed(Called, Clause)),
          phrase(closure_goal(Renamed, In, Needs, Found, Run), Reads),
          ( memberchk(volatile, Reads) -> Kind = (volatile) ; Kind = placed ),
          Call = (Module:Run, zoglog_forward_rules:given(Found)),
          Step = ran(Module:Renamed, Open)
      )
    },
    [test(Kind, Needs, Found-Gives, Call, Reads), shown(Step)].

allowed(Module:Goal, Clause) :-
    (   var(Goal)
    ->  refuse(Clause, late_goal)
    ;   user_predicate(Module, Goal, _)
    ->  true
    ;   functor(Goal, Name, Arity),
        (   \+ predicate_property(Module:Goal, visible)
        ->  refuse(Clause, undefined(Module:Name/Arity))
        ;   Goal == undefined
        ->  undefined_error(cycle(Goal))
        ;   effect_free(Module:Goal)
        ->  true
        ;   refuse(Clause, effect(Name/Arity))
        )
    ).

:- public given/1.

given(Values) :-
    (   ground(Values)
    ->  true
    ;   throw(error(zoglog(input, left_unbound), _))
    ).
