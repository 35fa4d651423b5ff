:- module(zoglog_ebl_regression,
          [ regression//4,              % +Style, +Module:General, +Proof, -Tree
            clause_names//3             % +Ref, +Head, +Body
          ]).
:- use_module(library(apply), [foldl/4, include/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../program/builtins', [builtin_class/2]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/goals',
              [aggregate_parts/5, called_goal/3, conjuncts/2, goal_form/3, has_cut/1]).
:- use_module('../program/predicates', [declared_learnable/1, program_clause/3]).
:- use_module('../program/sources', [clause_source/2, clause_written/3]).
:- use_module(keys, [fact_row/3]).
:- use_module(operational, [operationality/2]).
:- use_module(variables).

/** <module> Regressing a goal through a proof

The general goal is unified with the heads of the clauses that proved the example, and the
operational goals that are left over make the body of a rule. Called with ground terms where the
example had them, the rule has only answers that the theory has.

A goal is regressed for `any` of its solutions, or for the `first` where a cut, a condition or
`:- learnable` discards the others. Then the rule also says that the earlier clauses fail.
*/

%!  regression(+Style, +General, +Proof:list, -Tree)// is semidet.
%
%   The conditions, as tidy_conditions/3 takes them, on which General holds for the reasons that its
%   instance does in Proof. General is a Module:Goal whose variables are marked, and Tree its proof.
%   Among the conditions is a name(Name, Variable) for each variable of the clauses. Style is
%   `deep`; `cautious`, which unfolds no call whose first solution is wanted; or `verbatim`, which
%   unfolds only General.

regression(Style, Module:Goal, Proof, Tree) -->
    { Steps =.. [steps|Proof],
      Context = context(Steps, Style, fuel(2000)),
      Proof = [step(_, Kind, Done, Source, _, Cited)|_]
    },
    (   { goal_form(Module, Goal, user(Definer)) }
    ->  { operationality(Definer:Goal, Operationality),
          memberchk(Operationality, [unfolded, tabled]),
          wanted(Definer:Goal, any, Wanted)
        },
        unfolded(Context, Definer:Goal, Wanted, 0, Tree)
    ;   { Kind-Source == rule-none,
          Style \== verbatim,
          include(premise(Steps), Cited, Premises),
          copy_term_nat(Done, Ran),
          phrase(clause_items(Ran, Goal, Goal, in(Steps, Module, any), Items), Premises),
          Tree = node(rule, Goal, none, [], Trees)
        },
        items(Items, Context, Trees)
    ).

%!  clause_names(+Ref, +Head, +Body)// is det.
%
%   A name(Name, Variable) for each variable that is named in the source of the clause Ref, of which
%   `Head :- Body` is a fresh copy.

clause_names(Ref, Head, Body) -->
    (   { Body \== true,
          clause_written(Ref, Qualified, Names),
          strip_module(Qualified, _, Written),
          (   subsumes_term(Written, (Head :- Body))
          ->  Written = (Head :- Body)
          ;   Written = (Start :- _),
              subsumes_term(Start, Head),
              Start = Head
          )
        }
    ->  foldl(named, Names)
    ;   []
    ).

named(Name = Variable) -->
    [name(Name, Variable)].

wanted(Module:Goal, Outer, Wanted) :-
    (   known(Goal)
    ->  Wanted = any
    ;   declared_learnable(Module:Goal)
    ->  Wanted = first
    ;   Wanted = Outer
    ).

		 /*******************************
		 *           CLAUSES            *
		 *******************************/

unfolded(Context, Module:Goal, Wanted, Id, node(Kind, Goal, Source, [], Trees)) -->
    { Context = context(Steps, Style, Fuel),
      spend(Fuel),
      step(Steps, Id, step(_, Kind, Instance, Source, _, Cited)),
      include(premise(Steps), Cited, Premises),
      functor(Goal, Name, Arity),
      functor(Any, Name, Arity),
      findall(clause(Any, Code, Each), program_clause(Module:Any, Code, Each), Clauses),
      append(Earlier, [clause(Head, Body, Ref)|_], Clauses),
      clause_source(Ref, Source),
      copy_term_nat(Head-Body-Instance, Example-Done-Example),
      (   Style == verbatim
      ->  ( Wanted == first -> Items = [kept(Module, once(Body))] ; Items = [kept(Module, Body)] )
      ;   ( Style == deep ; Wanted == any ),
          phrase(clause_items(Done, Body, Head, in(Steps, Module, Wanted), Items), Premises)
      )
    },
    !,
    clause_names(Ref, Head, Body),
    foldl(guard(Module:Goal, Wanted), Earlier),
    { unify_with_occurs_check(Goal, Head) },
    items(Items, Context, Trees).

spend(Fuel) :-
    arg(1, Fuel, Before),
    Before > 0,
    After is Before - 1,
    nb_setarg(1, Fuel, After).

step(Steps, Id, Step) :-
    Position is Id + 1,
    arg(Position, Steps, Step).

premise(Steps, Id) :-
    step(Steps, Id, step(_, _, _, _, Data, _)),
    \+ memberchk(guard=_, Data).

% An earlier clause must not reach its cut, nor give an answer if the first is wanted.
guard(Module:Goal, Wanted, clause(Head, Body, _)) -->
    { conjuncts(Body, Goals) },
    (   {   append(Before, [Next|_], Goals), has_cut(Next)
        ;   Wanted == first, Before = Goals
        }
    ->  { snapshot(Goal, Call) },
        [unless(Module, Call, Head, Before)]
    ;   []
    ).

% These nonterminals match a clause's body, as the example ran it, with the premises of its step.
% They give the general goals along the branches that were taken.
clause_items(Done, Body, Head, In, Items) -->
    { conjuncts(Body, Goals), conjuncts(Done, Instances) },
    (   { append(Before, [Cut|After], Goals), Cut == !, \+ ( member(G, After), G == ! ) }
    ->  { length(Before, Count),
          length(Ran, Count),
          append(Ran, [_|Rest], Instances),
          In = in(Steps, Module, _),
          Items = [committed(Before, Head-After, Wanted)|Prefix]
        },
        all_items(Ran, Before, top, in(Steps, Module, Wanted), Prefix, Suffix),
        all_items(Rest, After, top, In, Suffix, [])
    ;   all_items(Instances, Goals, top, In, Items, [])
    ).

all_items([], [], _, _, Items, Items) --> [].
all_items([Done|Instances], [Goal|Goals], Level, In, Items, Rest) -->
    (   { Goal == ! }
    ->  { Level == top, In = in(_, _, first), Items = Middle }
    ;   { In = in(_, Module, _), goal_form(Module, Goal, Form), goal_form(Module, Done, Ran) },
        form_items(Form, Ran, Done-Goal, In, Items, Middle)
    ),
    all_items(Instances, Goals, Level, In, Middle, Rest).

body_items(Done, Body, In, Items, Rest) -->
    { conjuncts(Body, Goals), conjuncts(Done, Instances) },
    all_items(Instances, Goals, branch, In, Items, Rest).

form_items(or(A, B), or(RanA, RanB), _, In, Items, Rest) -->
    !,
    (   body_items(RanA, A, In, Items, Rest)
    ;   { \+ has_cut(A), In = in(_, Module, Wanted), Items = [passed(Wanted, Module, A)|Later] },
        body_items(RanB, B, In, Later, Rest)
    ).
form_items(if(If, Then, Else), if(RanIf, RanThen, RanElse), _, In, Items, Rest) -->
    !,
    { In = in(Steps, Module, _) },
    (   { Items = [committed(If, If, Wanted)|Held] },
        body_items(RanIf, If, in(Steps, Module, Wanted), Held, Later),
        body_items(RanThen, Then, In, Later, Rest)
    ;   cited(Steps, \+ RanIf, Id),
        { Items = [goal(any, Module, \+ If, Id)|Later] },
        body_items(RanElse, Else, In, Later, Rest)
    ).
form_items(in(Module, Goal), in(_, Done), _-Written, in(Steps, _, Wanted), Items, Rest) -->
    { Written \= 'by name'(_, _) },
    !,
    body_items(Done, Goal, in(Steps, Module, Wanted), Items, Rest).
form_items(phrase(Body, List, Tail), Ran, _, In, Items, Rest) -->
    { In = in(_, Module, _),
      called_goal(Module, phrase(Body, List, Tail), Module:Goal),
      \+ has_cut(Goal),
      called_goal(Module, Ran, Module:Done)
    },
    body_items(Done, Goal, In, Items, Rest),
    !.
form_items(Form, Ran, Done-Goal, In, [Item|Rest], Rest) -->
    { In = in(Steps, Module, Wanted) },
    (   { Form = call(_, _) ; Form = phrase(_, _, _) }
    ->  { (   called_goal(Module, Ran, Context:Called)
          ->  true
          ;   callable(Done), Context:Called = Module:Done
          ),
          Item = goal(Wanted, Module, call(Goal), none)
        },
        body_items(Called, Called, in(Steps, Context, Wanted), _, _)
    ;   cited(Steps, Done, Id),
        { Item = goal(Wanted, Module, Goal, Id) }
    ).

cited(Steps, Goal, Id) -->
    [Id],
    { step(Steps, Id, step(_, _, Shown, _, _, _)),
      ( subsumes_term(var(_), Shown) -> Goal = var(_) ; copy_term_nat(Shown, Goal) )
    }.

		 /*******************************
		 *            GOALS             *
		 *******************************/

items([], _, []) --> [].
items([Item|Items], Context, Trees) -->
    item(Item, Context, Trees, Rest),
    items(Items, Context, Rest).

% Which solution is committed to matters only if later goals can see its bindings.
item(committed(Goals, Later, Wanted), _, Trees, Trees) -->
    { free_variables(Goals, Bound),
      (   var(Wanted),
          \+ loose(Goals),
          \+ shares(Bound, Later)
      ->  Wanted = any
      ;   Wanted = first
      )
    }.
item(passed(Wanted, Module, Goal), _, Trees, Trees) -->
    (   { Wanted == first }
    ->  { snapshot(Goal, Tried) },
        [goal(Module, \+ Tried)]
    ;   []
    ).
item(kept(Module, Body), _, [node(test, Body, none, [], [])|Trees], Trees) -->
    [goal(Module, Body)].
item(goal(Wanted, Module, Goal, Id), Context, [Tree|Trees], Trees) -->
    { goal_form(Module, Goal, Form) },
    goal(Form, Module:Goal, Wanted, Id, Context, Tree).

goal(user(Definer), _:Goal, Outer, Id, Context, Tree) -->
    { \+ loose(Goal),
      operationality(Definer:Goal, Operationality),
      wanted(Definer:Goal, Outer, Wanted),
      ( Operationality == unfolded ; Operationality-Wanted == (tabled)-any ),
      effect_free(Definer:Goal)
    },
    unfolded(Context, Definer:Goal, Wanted, Id, Tree),
    !.
goal(builtin, _:(A = B), _, _, _, node(test, A = B, none, [], [])) -->
    { \+ loose(A = B), unify_with_occurs_check(A, B) },
    !.
goal(not(Inner), Module:Goal, _, _, _, node(absent, Tried, none, [], [])) -->
    { effect_free(Module:Inner) },
    !,
    { snapshot(Goal, Tried) },
    [goal(Module, Tried)].
goal(Form, Module:Goal, Outer, Id, context(Steps, _, _), node(Kind, Goal, none, [], [])) -->
    { ( step_kind(Steps, Id, Kind) -> true ; Kind = test ),
      (   Form == builtin,
          Goal = (Value is Expression)
      ->  mark(loose, Expression),
          mark(ground, Value),
          Kept = Goal
      ;   Form = collect(Inner, _, _),
          aggregate_parts(Goal, _, Template, _, none)
      ->  mark(loose, Template-Inner),
          mark_result(Goal),
          mark(loose, Goal),
          Kept = Goal
      ;   ( known(Goal) ; Outer == any ; builtin_class(Goal, _) )
      ->  (   fact_row(Module, Goal, Definer:_),
              \+ ( declared_learnable(Definer:Goal), \+ known(Goal) )
          ->  mark(ground, Goal)
          ;   mark(loose, Goal)
          ),
          Kept = Goal
      ;   mark(loose, Goal),
          Kept = once(Goal)
      )
    },
    [goal(Module, Kept)].

step_kind(Steps, Id, Kind) :-
    integer(Id),
    step(Steps, Id, step(_, Kind, _, _, _, _)).
