:- module(zoglog_ebl_regression,
          [ generalization/4            % +Module:Goal, -Clause, -Tree, -Proof
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../explain/why', [explanation/3]).
:- use_module('../program/columns', [named_row/3]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/goals',
              [aggregate_parts/5, called_goal/3, conjunction/2, conjuncts/2, goal_form/3]).
:- use_module('../program/predicates', [declared_learnable/1, program_clause/3]).
:- use_module('../program/sources', [clause_source/2]).
:- use_module(conditions, [tidy_conditions/3]).
:- use_module(operational, [operationality/2]).

/** <module> Regressing a goal through a proof

The general goal is unified with the heads of the clauses that proved the example, and the
operational goals that are left over make the body of a rule. Called with ground terms where the
example had them, the rule has only answers that the theory has.

Unifying now what Prolog would unify later is harmless only for ground terms, so each variable is
in one of three states:

  - `ground` when the rule runs. It may be bound here, which moves a test forward.
  - `loose`: a goal of the body may have bound it, or seen that it is unbound. It is never bound
    here, so a goal that has it stays as it is.
  - free, with no attribute: no goal of the body has met it.

A goal is regressed for `any` of its solutions, or for the `first` where a cut, a condition or
`:- learnable` discards the others. Then the rule also says that the earlier clauses fail.
*/

%!  generalization(+Goal, -Clause, -Tree, -Proof:list) is det.
%
%   Proof explains the first solution of Goal, a Module:Goal. Tree is that proof made general, and
%   Clause is the rule that it proves.

generalization(Module:Goal, Clause, Tree, Proof) :-
    (   goal_form(Module, Goal, user(Definer))
    ->  true
    ;   throw(error(zoglog(input, not_generalizable(Goal, not_users)), _))
    ),
    copy_term_nat(Goal, Query),
    explanation(Module:Goal, [suggest(false)], Proof),
    Steps =.. [steps|Proof],
    Proof = [step(_, Kind, _, _, _, _)|_],
    (   Kind == failed
    ->  throw(error(zoglog(input, not_generalizable(Query, fails)), _))
    ;   member(Style, [deep, cautious, verbatim]),
        once(rule(context(Steps, Style, fuel(2000)), Definer, Query, Found)),
        Found = (Head :- Body)-_,
        (   Style \== verbatim,
            effect_free(Definer:Body)
        ->  \+ \+ ( Head = Query, catch(Definer:Body, error(_, _), fail) )
        ;   true
        )
    ->  Found = Clause-Tree
    ;   throw(error(zoglog(input, not_generalizable(Query, operational)), _))
    ).

rule(Context, Module, Query, Rule) :-
    operationality(Module:Query, Operationality),
    memberchk(Operationality, [unfolded, tabled]),
    copy_term(Query, Pattern),
    general_arguments(Pattern, Head),
    wanted(Module:Head, any, Wanted),
    phrase(unfolded(Context, Module:Head, Wanted, 0, Tree), Conditions),
    tidy_conditions(Module, Conditions, Goals),
    conjunction(Goals, Body),
    copy_term_nat((Head :- Body)-Tree, Rule).

general_arguments(Term, General) :-
    Term =.. [Name|Arguments],
    maplist(general, Arguments, Generals),
    General =.. [Name|Generals].

general(Term, General) :-
    (   ground(Term)
    ->  mark(ground, General)
    ;   var(Term)
    ->  General = Term
    ;   general_arguments(Term, General)
    ).

		 /*******************************
		 *          VARIABLES           *
		 *******************************/

attr_unify_hook(ground, Term) :-
    mark(ground, Term).

mark(State, Term) :-
    free_variables(Term, Variables),
    maplist(put_state(State), Variables).

put_state(State, Variable) :-
    put_attr(Variable, zoglog_ebl_regression, State).

free_variables(Term, Free) :-
    term_variables(Term, Variables),
    include(free, Variables, Free).

free(Variable) :-
    \+ attvar(Variable).

loose(Term) :-
    term_attvars(Term, Variables),
    member(Variable, Variables),
    get_attr(Variable, zoglog_ebl_regression, loose),
    !.

known(Term) :-
    free_variables(Term, []),
    \+ loose(Term).

% Copy is Term as it is now, whatever its free variables are bound to later.
snapshot(Term, Copy) :-
    term_attvars(Term, Marked),
    copy_term_nat(Marked-Term, Marked-Copy).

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
    (   {   append(Before, [Next|_], Goals), cuts(Next)
        ;   Wanted == first, Before = Goals
        }
    ->  { snapshot(Goal, Call) },
        [unless(Module, Call, Head, Before)]
    ;   []
    ).

cuts(Goal) :-
    nonvar(Goal),
    (   Goal == !
    ->  true
    ;   ( Goal = (A, B) ; Goal = (A ; B) )
    ->  ( cuts(A) -> true ; cuts(B) )
    ;   ( Goal = (_ -> B) ; Goal = (_ *-> B) ; Goal = _:B )
    ->  cuts(B)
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
    ;   { \+ cuts(A), In = in(_, Module, Wanted), Items = [passed(Wanted, Module, A)|Later] },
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
      term_variables(Later, Seen),
      (   var(Wanted),
          \+ loose(Goals),
          \+ ( member(Variable, Bound), member(Other, Seen), Variable == Other )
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
          Goal = (Value is Expression),
          known(Expression)
      ->  mark(ground, Value),
          Kept = Goal
      ;   (   known(Goal)
          ;   Outer == any
          ;   Form = collect(_, _, _), aggregate_parts(Goal, _, _, _, none)
          )
      ->  (   ( named_row(Module, Goal, Row) -> true ; Row = Goal ),
              goal_form(Module, Row, user(Definer)),
              operationality(Definer:Row, facts),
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

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, not_generalizable(Goal, Reason))) -->
    { copy_term_nat(Goal, Shown), numbervars(Shown, 0, _) },
    [ 'Cannot generalize ~W: '-[Shown, [quoted(true), numbervars(true), max_depth(12)]] ],
    reason(Reason).

reason(not_users) --> [ 'an example is one call to a predicate of the knowledge base' ].
reason(fails) --> [ 'it does not hold, so it has no proof. why shows what fails' ].
reason(operational) --> [ 'it is operational, so there is no rule to unfold' ].
