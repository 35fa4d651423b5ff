:- module(zoglog_forward_inner_goals,
          [ closure_goal//5             % +Goal, +In, @Bound, @Used, -Run
          ]).
:- use_module(library(apply), [exclude/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/effects', [may_loop/1, reachable/2]).
:- use_module('../program/goals',
              [aggregate_parts/5, called_goal/3, conjuncts/2, goal_form/3, subgoal/3]).
:- use_module('../program/predicates', [predicate_head/3]).
:- use_module(builtins, [reads_program/1]).
:- use_module(messages, [refuse/3]).
:- use_module(relations, [holds/3]).
:- use_module(roles, [goal_relation/4, goal_role/3]).
:- use_module(variables, [all_bound/2, split_variables/4]).
:- autoload(helpers, [backward//3, helper_body/2, left_recursive/3, unfoldable/2]).

/** <module> Goals inside negations, conditions and aggregates

Such a goal runs as it is written. It calls stored facts as `ask` does, so that their order and
their duplicates count alike both ways. It reads derived facts from the closure, where they have no
order and no duplicates. If that could change its answer it runs backward, or else is refused.
*/

%!  closure_goal(+Goal, +In, @Bound, @Used, -Run)// is det.
%
%   Run is Goal on the closure. In is in(Store, Module, Clause). The variables of Bound have values
%   before it, and those of Used are read after it. The list has a read(Relation, Arguments) for
%   each call of a relation, `volatile` if it calls code of the user's, and repeats(Predicate) for
%   each predicate that may prove a fact twice.

closure_goal(Goal, In, Bound, Used, Run) -->
    { In = in(_, Module, _), goal_form(Module, Goal, Form) },
    form(Form, Goal, In, Bound, Used, Run).

form(true, _, _, _, _, true) --> [].
form(cut, _, in(Store, _, Clause), _, _, true) --> { refuse(Store, Clause, cut) }.
form(and(A, B), _, In, Bound, Used, (RunA, RunB)) -->
    closure_goal(A, In, Bound, Used-B, RunA),
    closure_goal(B, In, Bound-A, Used, RunB).
form(or(A, B), _, In, Bound, Used, (RunA ; RunB)) -->
    closure_goal(A, In, Bound, Used, RunA),
    closure_goal(B, In, Bound, Used, RunB).
form(soft(If, Then, Else), _, In, Bound, Used, (RunIf *-> RunThen ; RunElse)) -->
    form(and(If, Then), _, In, Bound, Used, (RunIf, RunThen)),
    closure_goal(Else, In, Bound, Used, RunElse).
form(if(If, Then, Else), Goal, In, Bound, Used, (RunIf -> RunThen ; RunElse)) -->
    { conjuncts(If, Conditions),
      exclude(sets_constant, Conditions, Others),
      split_variables(Others, Bound, _, Unbound),
      ( split_variables(Unbound, Used-Then, [], _) -> Sees = set ; Sees = order )
    },
    seen(Sees, Goal, If, In, Bound, Used-Then, RunIf),
    closure_goal(Then, In, Bound-If, Used, RunThen),
    closure_goal(Else, In, Bound, Used, RunElse).
form(not(Inner), Goal, In, Bound, _, \+ Run) -->
    seen(set, Goal, Inner, In, Bound, [], Run).
form(forall(If, Then), Goal, In, Bound, _, Run) -->
    form(not((If, \+ Then)), Goal, In, Bound, [], Run).
form(in(Module, Goal), Written, in(Store, _, Clause), Bound, Used, Run) -->
    closure_goal(Goal, in(Store, Module, Clause), Bound, Used, Inner),
    { Written = 'by name'(_, _), Inner == Goal -> Run = Written ; Run = Module:Inner }.
form(filter(Inner, Run, Filter), Goal, In, Bound, Used, Filter) -->
    { split_variables(Inner, Used, Needed, _),
      (   ( Goal = distinct(Witness) ; Goal = distinct(Witness, _) ),
          all_bound(Needed, Witness-Bound)
      ->  Sees = set
      ;   Sees = order
      )
    },
    seen(Sees, Goal, Inner, In, Bound, Used, Run).
form(collect(Inner, New, Collect), Goal, In, Bound, Used, Collect, Reads, Rest) :-
    aggregate_parts(Goal, Yields, Template, _, _),
    aggregate_sees(Yields, Sees),
    seen(Sees, Goal, Inner, In, Bound, Used-Template, Run, Reads, Rest),
    (   Sees == bag,
        Template \== count,
        \+ \+ ( Rest = [], memberchk(read(derived(_), _), Reads) )
    ->  In = in(_, Module, _),
        term_variables(Run, Variables),
        New = zoglog_forward_inner_goals:in_order(Variables, Module:Run)
    ;   New = Run
    ).
form(call(Closure, Extra), Goal, In, Bound, Used, Run) -->
    (   { In = in(_, Module, _), called_goal(Module, call(Closure, Extra), Called) }
    ->  closure_goal(Called, In, Bound, Used, Run)
    ;   form(builtin, Goal, In, Bound, Used, Run)
    ).
form(phrase(_, _, _), Goal, In, _, _, Goal) --> opaque(Goal, In).
form(catch(_, _, _), Goal, In, _, _, Goal) --> opaque(Goal, In).
form(map(_, _, _, _), Goal, In, _, _, Goal) --> opaque(Goal, In).
form(builtin, Goal, In, _, _, Goal) --> opaque(Goal, In).
form(user(Definer), Goal, In, Bound, Used, Run) -->
    { In = in(Store, Module, Clause) },
    (   { goal_relation(Store, Definer:Goal, Relation, Arguments) }
    ->  [read(Relation, Arguments)],
        (   { Relation = derived(_) }
        ->  { Run = zoglog_forward_relations:holds(Store, Relation, Arguments) },
            ( { predicate_property(Definer:Goal, tabled) } -> [] ; repeats(Definer:Goal) )
        ;   { Run = Goal }
        )
    ;   { goal_role(Store, Definer:Goal, primitive) }
    ->  { Run = Goal },
        [volatile]
    ;   { may_loop(Definer:Goal), unfoldable(Store, Definer:Goal) }
    ->  { helper_body(Definer:Goal, Body), Run = Definer:Inner },
        closure_goal(Body, in(Store, Definer, Clause), Bound, Used, Inner),
        ( { predicate_property(Definer:Goal, tabled) } -> repeats(Definer:Goal) ; [] )
    ;   backward(Store, Module:Goal, Run)
    ).

sets_constant(Goal) :-
    subsumes_term(_ = _, Goal),
    arg(2, Goal, Value),
    ground(Value).

repeats(Module:Goal) -->
    { functor(Goal, Name, Arity) },
    [repeats(Module:Name/Arity)].

opaque(Goal, in(_, Module, _)) -->
    (   { reachable(Module:Goal, [_|_]) ; subgoal(Module, Goal, Called), reads_program(Called) }
    ->  [volatile]
    ;   []
    ).

% Goal Sees the `set` of the solutions of Inner, their `bag`, or also their `order`.
seen(Sees, Goal, Inner, In, Bound, Used, Run) -->
    { phrase(closure_goal(Inner, In, Bound, Used, Forward), Found),
      exclude(is_repeats, Found, Reads),
      In = in(Store, Module, Clause)
    },
    (   { unseen(Sees, Goal, Store, Found, Reason) }
    ->  (   { same_each_time(Sees, Module:Inner) }
        ->  backward(Store, Module:Inner, Run)
        ;   { refuse(Store, Clause, Reason), Run = Forward },
            Reads
        )
    ;   { Run = Forward },
        Reads
    ).

is_repeats(repeats(_)).

% Backward, a left recursion is never counted to the end, so a count can only mean its facts. A sum
% over it would lose the equal amounts that come by different routes.
unseen(order, Goal, _, Found, order(Goal, Indicator)) :-
    memberchk(read(derived(_:Indicator), _), Found).
unseen(bag, Goal, Store, Found, repeats(Indicator)) :-
    member(repeats(Module:Indicator), Found),
    \+ ( aggregate_parts(Goal, summary(count), _, _, _), left_recursive(Store, Module:Indicator, _) ).

same_each_time(Sees, Goal) :-
    \+ may_loop(Goal),
    \+ ( Sees == order,
         reachable(Goal, Predicates),
         member(Predicate, Predicates),
         predicate_head(Predicate, Head, _),
         predicate_property(Head, tabled)
       ).

aggregate_sees(list, order).
aggregate_sees(set, set).
aggregate_sees(distinct(_), set).
aggregate_sees(summary(Template), Sees) :- template_sees(Template, Sees).

template_sees(Template, Sees) :-
    (   var(Template)
    ->  Sees = order
    ;   memberchk(Template, [count, sum(_)])
    ->  Sees = bag
    ;   memberchk(Template, [max(_), min(_), set(_)])
    ->  Sees = set
    ;   compound(Template),
        \+ memberchk(Template, [bag(_), max(_, _), min(_, _)]),
        forall(arg(_, Template, Part), \+ template_sees(Part, order))
    ->  Sees = bag
    ;   Sees = order
    ).

:- public in_order/2.

% A sum of floats depends on their order, and must be the same on every run.
in_order(Variables, Goal) :-
    findall(Variables, Goal, Solutions),
    msort(Solutions, Sorted),
    member(Variables, Sorted).
