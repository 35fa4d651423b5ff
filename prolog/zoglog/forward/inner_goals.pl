:- module(zoglog_forward_inner_goals,
          [ goal_relation/3,            % +Definer:Goal, -Relation, -Arguments
            closure_goal//5             % +Goal, +In, @Bound, @Used, -Run
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/effects', [reachable/2]).
:- use_module('../program/goals', [aggregate_parts/5, called_goal/3, goal_form/3, subgoal/3]).
:- use_module('../program/internals', [moded_table/1]).
:- use_module('../program/predicates', [declared_learnable/1, predicate_kind/2]).
:- use_module(messages, [refuse/2]).
:- use_module(relations, [holds/3]).
:- use_module(variables, [all_bound/2, split_variables/4]).

/** <module> Goals inside negations, conditions and aggregates

Such a goal runs as it is written. It calls stored facts as `ask` does, so that their order and
their duplicates count alike both ways. It reads derived facts from the closure, where they have no
order and no duplicates, and is refused if that could change its answer.
*/

%!  goal_relation(+Goal, -Relation, -Arguments:list) is semidet.
%
%   Relation holds the answers of Goal, a Definer:Goal. Fails for a primitive.

goal_relation(Module:Goal, Relation, Arguments) :-
    Goal =.. [Name|Arguments],
    functor(Goal, Name, Arity),
    predicate_kind(Module:Goal, Kind),
    (   Kind == facts,
        \+ moded_table(Module:Goal),
        \+ declared_learnable(Module:Goal)
    ->  Relation = stored(Module:Name/Arity)
    ;   Kind \== primitive,
        functor(Head, Name, Arity),
        (   moded_table(Module:Head)
        ->  refuse_predicate(Module:Head, moded(Name/Arity))
        ;   declared_learnable(Module:Head)
        ->  refuse_predicate(Module:Head, learnable(Name/Arity))
        ;   Relation = derived(Module:Name/Arity)
        )
    ).

refuse_predicate(Head, Reason) :-
    ( clause(Head, _, Ref) -> true ; Ref = none ),
    refuse(clause(Ref, none), Reason).

%!  closure_goal(+Goal, +In, @Bound, @Used, -Run)// is det.
%
%   Run is Goal on the closure. In is in(Store, Module, Clause). The variables of Bound have values
%   before it, and those of Used are read after it. The list has the relations that it reads,
%   `volatile` if it calls code of the user's, and `repeats(Indicator)` for each predicate that may
%   prove a fact twice.

closure_goal(Goal, In, Bound, Used, Run) -->
    { In = in(_, Module, _), goal_form(Module, Goal, Form) },
    form(Form, Goal, In, Bound, Used, Run).

form(true, _, _, _, _, true) --> [].
form(cut, _, in(_, _, Clause), _, _, _) --> { refuse(Clause, cut) }.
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
    { split_variables(If, Bound, _, Unbound),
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
        \+ \+ ( Rest = [], memberchk(derived(_), Reads) )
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
form(phrase(_, _, _), Goal, In, _, _, Goal) --> backward(Goal, In).
form(catch(_, _, _), Goal, In, _, _, Goal) --> backward(Goal, In).
form(map(_, _, _, _), Goal, In, _, _, Goal) --> backward(Goal, In).
form(builtin, Goal, In, _, _, Goal) --> backward(Goal, In).
form(user(Definer), Goal, in(Store, _, _), _, _, Run) -->
    (   { goal_relation(Definer:Goal, Relation, Arguments) }
    ->  [Relation],
        (   { Relation = derived(_:Indicator) }
        ->  { Run = zoglog_forward_relations:holds(Store, Relation, Arguments) },
            ( { predicate_property(Definer:Goal, tabled) } -> [] ; [repeats(Indicator)] )
        ;   { Run = Goal }
        )
    ;   { Run = Goal },
        [volatile]
    ).

backward(Goal, in(_, Module, _)) -->
    (   {   reachable(Module:Goal, [_|_])
        ;   subgoal(Module, Goal, _:Called),
            functor(Called, Name, _),
            memberchk(Name, [clause, current_predicate, predicate_property, nb_getval, b_getval])
        }
    ->  [volatile]
    ;   []
    ).

% Goal Sees the `set` of the solutions of Inner, their `bag`, or also their `order`.
seen(Sees, Goal, Inner, In, Bound, Used, Run) -->
    { phrase(closure_goal(Inner, In, Bound, Used, Run), Found),
      In = in(_, _, Clause),
      (   Sees == order,
          memberchk(derived(_:Indicator), Found)
      ->  refuse(Clause, order(Goal, Indicator))
      ;   Sees == bag,
          memberchk(repeats(Indicator), Found)
      ->  refuse(Clause, repeats(Inner, Indicator))
      ;   findall(Read, ( member(Read, Found), Read \= repeats(_) ), Reads)
      )
    },
    Reads.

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
