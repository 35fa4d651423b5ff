:- module(zoglog_forward_rules,
          [ predicate_rules/3,          % +Store, +Predicate, -Rules
            goal_rules/3,               % +Store, +Wanted, -Relation-Rules
            runs/1,                     % +Literal
            literal_call/3,             % +Literal, -Relation, -Arguments
            literal_needs/2             % +Literal, -Needs
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/2]).
:- use_module(library(lists), [append/3, member/2, select/3]).
:- use_module(library(occurs), [occurrences_of_var/3, sub_var/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../program/builtins', [builtin_class/2, evaluates/2]).
:- use_module('../program/columns', [named_row/3]).
:- use_module('../program/effects', [may_loop/1]).
:- use_module('../program/goals',
              [aggregate_parts/5, called_goal/3, conjunction/2, conjuncts/2, goal_form/3, subgoal/3]).
:- use_module('../program/predicates', [predicate_head/3, program_clause/3, user_predicate/3]).
:- use_module(builtins, [allowed/3, lacking_input/3, likely_inputs/2]).
:- use_module(inner_goals, [closure_goal//5]).
:- use_module(messages, [refuse/3, set_aside/2]).
:- use_module(roles, [goal_relation/4, goal_role/3, open_facts/1, own_relation/4]).
:- use_module(variables, [all_bound/2, occurs_in/2, split_variables/4]).
:- autoload(helpers, [helper_ways/2, unfoldable/2]).

/** <module> Clauses as rules that can run in any order

A clause becomes a rule(Relation, Arguments, Literals, Ref, Head:-Body) for each way through its
disjunctions and the helpers that it unfolds. A literal is one of:

  | match(Relation, Arguments)         | a fact is there |
  | lack(Relation, Arguments, Needs)   | no fact is there |
  | test(Kind, Needs, Found-Gives, Goal, Run, Reads) | any other Goal: given Needs, Run binds Found |
  | shown(Step)                        | nothing to run: the next premise of the proof |
  | open(Variable)                     | nothing to run: a head variable is tested while unbound |

A variable that is unbound where a goal is written is renamed in that goal, so the goal means the
same wherever the planner puts it. A test's Kind is `light` if it may run before the goals that are
written before it, `placed` if not, and `volatile` if it may answer otherwise another time. Reads
has a read(Relation, Arguments) for each call of a relation, which must be complete before it runs.

The ground facts of a predicate that also has rules are a stored relation, which a rule with the Ref
`stated` copies. The rule for a goal that was asked has the Ref `asked`.

What is wrong with a clause is noted by refuse/3, and the rest of it is still read.
*/

%!  predicate_rules(+Store, +Predicate, -Rules:list) is det.
%
%   Rules say what the clauses of Predicate, a Module:Name/Arity, say.

predicate_rules(Store, Predicate, Rules) :-
    findall(Rule, predicate_rule(Store, Predicate, Rule), Rules).

predicate_rule(_, Predicate, rule(derived(Predicate), Arguments, Literals, stated, (Head :- true))) :-
    predicate_head(Predicate, Module:Head, Arguments),
    \+ \+ ( clause(Module:Head, true), ground(Head) ),
    (   open_facts(Predicate)
    ->  Tests = [test(placed, Arguments, []-[], system:ground(Head), ground(Head), [])]
    ;   Tests = []
    ),
    Literals = [match(stored(Predicate), Arguments)|Tests].
predicate_rule(Store, Predicate, rule(derived(Predicate), Arguments, Literals, Ref, (Head :- Body))) :-
    predicate_head(Predicate, Module:General, _),
    clause(Module:General, Stored, Ref),
    \+ ( Stored == true, ground(General) ),
    predicate_head(Predicate, Module:Head, Arguments),
    program_clause(Module:Head, Body, Ref),
    ways(in(Store, Module, clause(Ref, (Head :- Body))), Literals).

%!  goal_rules(+Store, +Wanted, -Rules:pair) is det.
%
%   Rules is Relation-List, and Relation has the answers of goal(Definer:Goal). For body(Module:Body)
%   it is of no use, but reads what Body does.

goal_rules(Store, Wanted, Relation-Rules) :-
    (   Wanted = goal(Module:Head)
    ->  Body = Head
    ;   Wanted = body(Module:Goal),
        Head-Body = true-(\+ Goal)
    ),
    Head =.. [Name|Arguments],
    length(Arguments, Arity),
    own_relation(Module:Name/Arity, goal, Arity, Relation),
    findall(rule(Relation, Arguments, Literals, asked, (Head :- Body)),
            ways(in(Store, Module, clause(asked, (Head :- Body))), Literals),
            Rules).

% Unfolding multiplies the ways, so if they are many it is kept for helpers that need the closure.
ways(In, Literals) :-
    In = in(Store, _, Clause),
    (   set_aside(Store, ( found_ways(In, all, 65, Ways), \+ length(Ways, 65) ))
    ->  true
    ;   found_ways(In, looping, 4097, Ways),
        \+ length(Ways, 4097)
    ->  true
    ;   refuse(Store, Clause, alternatives(4096)),
        Ways = []
    ),
    member(Clause-Literals, Ways).

found_ways(In, Unfolding, Most, Ways) :-
    In = in(Store, _, Clause),
    trie_update(Store, unfolding, Unfolding),
    findall(Clause-Literals, limit(Most, way(In, Literals)), Ways).

way(In, Literals) :-
    In = in(Store, _, Clause),
    Clause = clause(Ref, (Head :- Body)),
    phrase(body(Body, In, [], Bound), Literals),
    (   split_variables(Head, Bound, _, [Unbound|_])
    ->  (   Ref == asked,
            memberchk(shown(rule(Own, _)), Literals)
        ->  refuse(Store, Own, unbound_head(Unbound))
        ;   refuse(Store, Clause, unbound_head(Unbound))
        )
    ;   true
    ).

%!  runs(+Literal) is semidet.
%!  literal_call(+Literal, -Relation, -Arguments:list) is nondet.
%!  literal_needs(+Literal, -Needs) is semidet.
%
%   Literal is something to run. It looks for Arguments in Relation. It is no match, and cannot run
%   until Needs is ground.

runs(Literal) :-
    Literal \= shown(_),
    Literal \= open(_).

literal_call(match(Relation, Arguments), Relation, Arguments).
literal_call(lack(Relation, Arguments, _), Relation, Arguments).
literal_call(test(_, _, _, _, _, Reads), Relation, Arguments) :-
    member(read(Relation, Arguments), Reads).

literal_needs(lack(_, _, Needs), Needs).
literal_needs(test(_, Needs, _, _, _, _), Needs).

% body(+Goal, +In, +Bound0, -Bound)// is nondet. The variables in Bound have values by then.
body(Goal, In, Bound0, Bound) -->
    { In = in(_, Module, _), goal_form(Module, Goal, Form) },
    form(Form, Goal, In, Bound0, Bound).

form(true, _, _, Bound, Bound) --> [].
form(cut, _, in(Store, _, Clause), Bound, Bound) --> { refuse(Store, Clause, cut) }.
form(and(A, B), _, In, Bound0, Bound) -->
    { conjuncts((A, B), Goals) },
    goals(Goals, [], In, Bound0, Bound).
form(in(Module, Goal), Written, in(Store, _, Clause), Bound0, Bound) -->
    (   { Written = 'by name'(_, _),
          goal_form(Module, Goal, user(Definer)),
          goal_relation(Store, Definer:Goal, stored(Table), Arguments)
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
    (   { In = in(Store, Module, _),
          ( named_row(Module, Inner, Row) -> true ; Row = Inner ),
          goal_form(Module, Row, user(Definer)),
          split_variables(Row, Bound, Needs, _),
          copy_term(Needs-Goal-Row, Needs-Shown-Renamed),
          goal_relation(Store, Definer:Renamed, Relation, Arguments)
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
form(call(Closure, Extra), Written, in(Store, Module, Clause), Bound0, Bound) -->
    (   { called_goal(Module, call(Closure, Extra), Context:Goal) }
    ->  body(Goal, in(Store, Context, Clause), Bound0, Bound)
    ;   { refuse(Store, Clause, late_goal), Bound = Written-Bound0 }
    ).
form(phrase(_, _, _), Goal, In, Bound0, Bound) --> called(Goal, In, Bound0, Bound).
form(catch(_, _, _), Goal, In, Bound0, Bound) --> called(Goal, In, Bound0, Bound).
form(map(_, _, _, _), Goal, In, Bound0, Bound) --> called(Goal, In, Bound0, Bound).
form(user(Definer), Goal, In, Bound0, Bound) -->
    { In = in(Store, _, _) },
    (   { goal_relation(Store, Definer:Goal, Relation, Arguments) }
    ->  { Bound = Goal-Bound0 },
        [match(Relation, Arguments), shown(fact(Relation, Arguments))]
    ;   { goal_role(Store, Definer:Goal, primitive) }
    ->  called(Goal, In, Bound0, Bound)
    ;   { unfolds(Store, Definer:Goal) }
    ->  { helper_ways(Definer:Goal, Ways) },
        ( { memberchk(way(_, _, if(_), _), Ways) } -> open(Goal, In, Bound0) ; [] ),
        unfolded(Ways, [], Store, Definer, Bound0, Bound)
    ;   open(Goal, In, Bound0),
        { outputs(Goal, In, Bound0, Outputs) },
        test(placed, Goal, Outputs, In, Bound0, Bound)
    ).
form(builtin, Goal, In, Bound0, Bound) -->
    { In = in(_, Module, clause(_, (Head :- _))) },
    (   { memberchk(Goal, [fail, false]) }
    ->  { fail }
    ;   { Goal = (A = B) }
    ->  { unify_with_occurs_check(A, B), Bound = Bound0 },
        [shown(test(Module:Goal))]
    ;   { evaluates(Goal, Expression) }
    ->  (   { split_variables(Expression, Bound0, _, [Unbound|_]) }
        ->  { no_value(Unbound, Goal, In), Bound = Goal-Bound0 }
        ;   { split_variables(Goal, Bound0, _, Outputs) },
            test(light, Goal, Outputs, In, Bound0, Bound)
        )
    ;   { builtin_class(Goal, _) }
    ->  open(Goal, In, Bound0),
        test(light, Goal, [], In, Bound0, Bound)
    ;   { split_variables(Head, Bound0, _, Open), lacking_input(Goal, Open, Unbound) }
    ->  { no_value(Unbound, Goal, In), Bound = Goal-Bound0 }
    ;   called(Goal, In, Bound0, Bound)
    ).

no_value(Variable, Goal, in(Store, _, Clause)) :-
    (   Clause = clause(_, (Head :- _)),
        sub_var(Variable, Head)
    ->  refuse(Store, Clause, needs_value(Variable, Goal))
    ;   refuse(Store, Clause, no_value(Variable, Goal))
    ).

% Each dif/2 is Waiting until the goals after it have bound its arguments.
goals(Goals, Waiting, In, Bound0, Bound) -->
    { In = in(_, Module, _) },
    (   { select(dif(X, Y), Waiting, Others), all_bound(X-Y, Bound0) }
    ->  [test(light, X-Y, []-[], system:(X \== Y), X \== Y, [])],
        goals(Goals, Others, In, Bound0, Bound)
    ;   { Goals = [Goal|Later] }
    ->  (   { subsumes_term(dif(_, _), Goal), goal_form(Module, Goal, builtin) }
        ->  [shown(test(Module:Goal))],
            goals(Later, [Goal|Waiting], In, Bound0, Bound)
        ;   body(Goal, In, Bound0, Bound1),
            goals(Later, Waiting, In, Bound1, Bound)
        )
    ;   { Waiting = [Dif|_] }
    ->  { split_variables(Dif, Bound0, _, [Unbound|_]),
          no_value(Unbound, Dif, In),
          Bound = Waiting-Bound0
        }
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
    { outputs(Goal, In, Bound0, Outputs), likely_inputs(Goal, Inputs) },
    open(Inputs, In, Bound0),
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
    { split_variables(Goal, Bound, _, Unbound), split_variables(Unbound, Head, Open, _) },
    foldl(opened, Open).

opened(Variable) --> [open(Variable)].

% A helper reads the closure if it could not safely run backward.
reads(in(Store, Module, _), Body, Relation) :-
    subgoal(Module, Body, Context:Goal),
    callable(Goal),
    user_predicate(Context, Goal, Definer),
    (   goal_relation(Store, Definer:Goal, Found, _)
    ->  Relation = Found
    ;   may_loop(Definer:Goal),
        Relation = derived(_)
    ).

test(Usual, Goal, Gives, In, Bound, Gives-Bound) -->
    { In = in(Store, Module, Clause),
      split_variables(Goal, Bound, Needs, _),
      copy_term(Needs-Gives-Goal, Needs-Found-Renamed),
      copy_term(Needs-Goal, Needs-Open),
      (   Usual == light
      ->  allowed(Store, Module:Goal, Clause),
          Kind-Reads-Call = light-[]-Renamed,
          Step = test(Module:Renamed)
      ;   forall(subgoal(Module, Goal, Called), allowed(Store, Called, Clause)),
          phrase(closure_goal(Renamed, In, Needs, Found, Run), Reads),
          ( memberchk(volatile, Reads) -> Kind = (volatile) ; Kind = placed ),
          Call = (Module:Run, zoglog_forward_rules:given(Found)),
          (   memberchk(read(derived(_), _), Reads)
          ->  Step = ran(closure, Module:Renamed, Open)
          ;   Step = ran(backward, Module:Renamed, Open)
          )
      )
    },
    [test(Kind, Needs, Found-Gives, Module:Renamed, Call, Reads), shown(Step)].

:- public given/1.

given(Values) :-
    (   ground(Values)
    ->  true
    ;   throw(error(zoglog(input, left_unbound), _))
    ).

		 /*******************************
		 *          UNFOLDING           *
		 *******************************/

unfolds(Store, Goal) :-
    ( trie_lookup(Store, unfolding, all) -> true ; may_loop(Goal) ),
    unfoldable(Store, Goal).

% A way is taken if none of those Passed, the earlier ones with a cut, gets as far as its cut.
unfolded([Way|Ways], Passed, Store, Module, Bound0, Bound) -->
    { Way = way(Clause, Equations, Commit, Rest), In = in(Store, Module, Clause) },
    (   { phrase(( foldl(passed_over(Store, Module, Bound0), Passed),
                   { maplist(solved, Equations) },
                   (   { Commit = if(Guard) }
                   ->  condition(Guard, In, Bound0, Bound1)
                   ;   { Bound1 = Bound0 }
                   ),
                   body(Rest, In, Bound1, Bound)
                 ),
                 Literals),
          exclude(is_shown, Literals, Running)
        },
        Running,
        [shown(rule(Clause, Literals))]
    ;   { Commit == none -> Later = Passed ; append(Passed, [Way], Later) },
        unfolded(Ways, Later, Store, Module, Bound0, Bound)
    ).

solved(A = B) :-
    unify_with_occurs_check(A, B).

is_shown(shown(_)).

passed_over(Store, Module, Bound, Way) -->
    { split_variables(Way, Bound, Needs, _),
      copy_term(Needs-Way, Needs-way(Clause, Equations, if(Guard), _)),
      exclude(gives_output(Bound), Equations, Conditions),
      conjuncts(Guard, Goals),
      append(Conditions, Goals, All),
      All \== [],
      conjunction(All, Matches),
      phrase(body(\+ Matches, in(Store, Module, Clause), Bound, _), Literals),
      include(runs, Literals, Running),
      Clause = clause(_, (Head :- _)),
      split_variables(Guard, Head, Shared, _)
    },
    Running,
    ( { Conditions == [], all_bound(Shared, Bound) } -> [shown(guard(\+ Guard))] ; [] ).

gives_output(Bound, Argument = Pattern) :-
    var(Argument),
    \+ all_bound(Argument, Bound),
    solved(Argument = Pattern).
