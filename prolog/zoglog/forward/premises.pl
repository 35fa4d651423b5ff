:- module(zoglog_forward_premises,
          [ steps_trees/3,              % +Store, +Steps, -Trees
            clause_tree/4               % +Ref, +Head, +Trees, -Tree
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../explain/instrument', [proved/3, prover/3]).
:- use_module('../explain/traces', [trace_trees//3]).
:- use_module('../program/goals', [called_goal/3, conjunction/2, conjuncts/2, goal_form/3]).
:- use_module('../program/predicates', [program_clause/3]).
:- use_module('../program/sources', [clause_source/2]).
:- use_module(inner_goals, [closure_goal//5]).
:- use_module(relations, [holds/3, relation/4]).
:- use_module(roles, [goal_relation/4, goal_role/3]).

/** <module> The premises of a firing, as the trees of a proof

They are the trees that backward chaining gives for the same body, with `ref(fact(Relation,
Arguments))` for each fact of the closure.
*/

%!  steps_trees(+Store, +Steps:list, -Trees:list) is semidet.
%
%   Trees show Steps, which are as in rules.pl. Fails if a goal no longer holds.

steps_trees(Store, Steps, Trees) :-
    foldl(step(Store), Steps, Trees, []).

%!  clause_tree(+Ref, +Head, +Trees:list, -Tree) is det.
%
%   Tree proves Head by the clause Ref, from Trees.

clause_tree(Ref, Head, Trees, node(Kind, Head, Source, [], Trees)) :-
    clause_source(Ref, Source),
    ( Trees == [], clause_property(Ref, fact) -> Kind = fact ; Kind = rule ).

step(_, fact(Relation, Arguments)) --> [ref(fact(Relation, Arguments))].
step(_, named(Goal, Row)) --> trace_trees([named(Goal, [fact(Row)])], none, tabled).
step(_, absent(Goal)) --> [node(absent, Goal, none, [], [])].
step(_, guard(Goal)) --> [node(absent, Goal, none, [guard= @(true)], [])].
step(Store, rule(clause(Ref, (Head :- _)), Steps)) -->
    { steps_trees(Store, Steps, Trees), clause_tree(Ref, Head, Trees, Tree) },
    [Tree].
step(_, test(Module:Goal)) -->
    { subsumes_term(var(_), Goal) -> Shown = var(_) ; Shown = Goal },
    trace_trees([test(Module:Shown)], none, tabled).
step(Store, ran(Where, Module:Goal, Open)) -->
    { goal_form(Module, Goal, Form) },
    (   { Form = builtin ; Form = user(Definer), goal_role(Store, Definer:Goal, primitive) }
    ->  { ( Form = user(Context) -> true ; Context = Module ) },
        step(Store, test(Context:Goal))
    ;   { Form = not(_) }
    ->  step(Store, absent(Goal))
    ;   ( { Where == closure } -> goal(Open, Store, Module) ; backward(Open, Store, Module) ),
        { \+ Open \= Goal }
    ->  []
    ).

% goal(+Goal, +Store, +Module)// is nondet: the trees of a solution of Goal on the closure.
goal(Goal, Store, Module) -->
    { goal_form(Module, Goal, Form),
      ( Form = if(_, _, _) -> Used = Goal ; Used = [] ),
      phrase(closure_goal(Goal, in(Store, Module, clause(none, none)), [], Used, Run), Reads),
      findall(derived(Predicate), member(read(derived(Predicate), _), Reads), Relations)
    },
    (   { Relations \== [], forall(member(Each, Relations), relation(Store, Each, _, _)) }
    ->  form(Form, Goal, Module:Run, Store)
    ;   backward(Goal, Store, Module)
    ).

backward(Goal, Store, Module) -->
    { trie_lookup(Store, root, Root),
      prover(Root, pure, Prover),
      proved(Prover, Module:Goal, Trace)
    },
    trace_trees(Trace, Prover, tabled).

form(and(A, B), _, M:_, Store) --> goal(A, Store, M), goal(B, Store, M).
form(or(A, B), _, M:_, Store) --> ( goal(A, Store, M) ; goal(B, Store, M) ).
form(in(M, Goal), _, _, Store) --> goal(Goal, Store, M).
form(call(Closure, Extra), _, M:_, Store) -->
    { called_goal(M, call(Closure, Extra), Context:Goal) },
    goal(Goal, Store, Context).
form(if(If, Then, Else), _, M:_, Store) -->
    (   { solutions(If, Store, M, [If-Trees|_]) }
    ->  all(Trees),
        goal(Then, Store, M)
    ;   goal((\+ If, Else), Store, M)
    ).
form(soft(If, Then, Else), _, M:_, Store) --> goal((If, Then ; \+ If, Else), Store, M).
form(filter(Inner, New, Filter), _, M:_, Store) -->
    { solutions(Inner, Store, M, Solutions),
      New = lists:member(Inner-Trees, Solutions),
      call(M:Filter)
    },
    all(Trees).
form(not(_), Goal, Run, _) -->
    { call(Run) },
    [node(absent, Goal, none, [], [])].
form(forall(If, Then), Goal, Run, Store) --> aggregate((If, Then), Goal, Run, Store).
form(collect(Inner, _, _), Goal, Run, Store) --> aggregate(Inner, Goal, Run, Store).
form(user(Definer), Goal, _, Store) -->
    (   { goal_relation(Store, Definer:Goal, Relation, Arguments) }
    ->  { holds(Store, Relation, Arguments) },
        [ref(fact(Relation, Arguments))]
    ;   { helper_tree(Definer:Goal, Store, Tree) },
        [Tree]
    ).

helper_tree(Module:Goal, Store, Tree) :-
    program_clause(Module:Goal, Body, Ref),
    conjuncts(Body, Goals),
    (   append(Before, [Cut|After], Goals),
        Cut == !
    ->  conjunction(Before, Guard),
        conjunction(After, Rest),
        goal((Guard -> true), Store, Module, Trees, Later),
        !,
        goal(Rest, Store, Module, Later, [])
    ;   goal(Body, Store, Module, Trees, [])
    ),
    clause_tree(Ref, Goal, Trees, Tree).

% As backward, an aggregate shows its first 1,000 solutions.
aggregate(Inner, Goal, Module:Run, Store) -->
    { call(Module:Run),
      solutions(Inner, Store, Module, Solutions),
      length(Solutions, Count),
      findall(Tree, ( limit(1000, member(_-Trees, Solutions)), member(Tree, Trees) ), Children)
    },
    [node(aggregate, Goal, none, [solutions=Count], Children)].

solutions(Goal, Store, Module, Solutions) :-
    findall(Goal-Trees, goal(Goal, Store, Module, Trees, []), Found),
    msort(Found, Solutions).

all([]) --> [].
all([Tree|Trees]) --> [Tree], all(Trees).
