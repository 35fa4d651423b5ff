:- module(zoglog_proof_readings,
          [ proof_view/3,               % +Module, +Proof, -View
            view_module/2,              % +View, -Module
            view_step/3,                % +View, +Id, -Step
            view_outline/4,             % +View, +Id, -Kind, -Premises
            reading/3,                  % +View, +Condition, -Reading
            reading_conditions/2,       % +Reading, -Conditions
            reading_head/2,             % +Reading, -Head
            reading_caller/2,           % +Reading, -Condition
            condition_id/2,             % +Condition, -Id
            condition_written/2,        % +Condition, -Written
            condition_reading/2,        % +Condition, -Reading
            condition_place/2,          % +Condition, -Place
            bare_condition/2,           % +Id, -Condition
            earlier_conditions/2,       % +Condition, -Conditions
            later_goals/2,              % +Condition, -Written
            is_opposed/1,               % +Condition
            opposed/2,                  % +Condition, -Opposed
            branch_choice/2,            % +Condition, -Conditions
            cut_guards/2,               % +Condition, -Conditions
            same_call/3,                % +Call, +Way, -Condition
            is_singleton/2,             % +Reading, @Variable
            variable_name/3,            % +Reading, @Variable, -Name
            callers_term/4,             % +Reading, @Variable, -Condition, -Term
            occurs_in/2                 % @Variable, @Term
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2, permutation/2, same_length/2]).
:- use_module('../program/analyses', [analysed/4, rests_on/2]).
:- use_module('../program/goals', [disjuncts/3, goal_form/3]).
:- use_module('../program/notation', [named_goals/3]).
:- use_module('../program/predicates', [program_clause/3, user_predicate/3]).
:- use_module('../program/sources', [clause_source/2, clause_written/3]).
:- use_module(wording, [shown_goal/3]).

/** <module> A proof's steps, read beside the clauses that they came from

A step shows `18000 =< 16000`. Its clause says `Savings =< Limit`, and which earlier conditions gave
those variables their values. A condition is a premise together with its goal as it was written. A
reading is a step's clause: its head, the names of its variables, its conditions, and whether
those count for or against the conclusion.

A view has only what a saved proof has too, so that both give the same letter. It also counts the
readings, and gives no more after 400, however large the proof.
*/

%!  proof_view(+Module, +Proof:list, -View) is det.
%!  view_module(+View, -Module) is det.
%!  view_step(+View, +Id, -Step) is det.
%!  view_outline(+View, +Id, -Kind, -Premises:list) is det.
%
%   Step is step(Kind, Goal, Source, Data, Premises), with Goal as it is shown.

proof_view(Module, Proof, view(Module, Steps, fuel(400))) :-
    Steps =.. [steps|Proof].

view_module(view(Module, _, _), Module).

view_step(view(_, Steps, _), Id, step(Kind, Goal, Source, Data, Premises)) :-
    Position is Id + 1,
    arg(Position, Steps, step(_, Kind, Whole, Source, Data, Premises)),
    shown_goal(Id, Whole, Shown),
    copy_term_nat(Shown, Goal).

view_outline(view(_, Steps, _), Id, Kind, Premises) :-
    Position is Id + 1,
    arg(Position, Steps, step(_, Kind, _, _, _, Premises)).

%!  condition_id(+Condition, -Id) is det.
%!  condition_written(+Condition, -Written) is det.
%!  condition_place(+Condition, -Place) is det.
%!  condition_reading(+Condition, -Reading) is semidet.
%!  bare_condition(+Id, -Condition) is det.
%!  earlier_conditions(+Condition, -Conditions:list) is det.
%!  later_goals(+Condition, -Written:list) is det.
%
%   Written is unbound if the clause is not known. Place is `required`, or `choice` for the test of
%   an if-then-else. Earlier Conditions come latest first. Reading has no conditions of its own.

condition_id(condition(Id, _, _, _, _, _), Id).
condition_written(condition(_, Written, _, _, _, _), Written).
condition_place(condition(_, _, Place, _, _, _), Place).
condition_reading(condition(_, _, _, Clause, _, _), reading(Clause, [])) :- Clause \== none.
earlier_conditions(condition(_, _, _, _, Earlier, _), Earlier).
later_goals(condition(_, _, _, _, _, Later), Later).

bare_condition(Id, condition(Id, _, required, none, [], [])).

%!  is_opposed(+Condition) is semidet.
%!  opposed(+Condition, -Opposed) is det.
%
%   Condition counts against the conclusion when it holds, as under one negation.

is_opposed(condition(_, _, _, clause(_, _, _, against), _, _)).

opposed(Condition, condition(Id, Written, Place, clause(Head, Names, Caller, against), Earlier,
                             Later)) :-
    Condition = condition(Id, Written, Place, clause(Head, Names, Caller, _), Earlier, Later).

%!  branch_choice(+Condition, -Conditions:list) is semidet.
%!  cut_guards(+Condition, -Conditions:list) is semidet.
%
%   Conditions chose the branch of an if-then-else that Condition is in, or came before a cut that
%   it follows. The latest is first.

branch_choice(Condition, [Choice|Others]) :-
    earlier_conditions(Condition, Earlier),
    once(( append(_, [Choice|Before], Earlier), is_choice(Choice) )),
    condition_written(Choice, Written),
    goals_between(Choice, Condition, Between),
    \+ memberchk(choice-_, Between),
    \+ ( Written = (\+ If), member(_-End, Between), End == If ),
    once(( append(Others, Rest, Before),
           \+ ( Rest = [Next|_], is_choice(Next), goals_between(Next, Choice, Goals),
                forall(member(Place-_, Goals), Place == choice)
              )
         )).

cut_guards(Condition, [Guard|Before]) :-
    earlier_conditions(Condition, Earlier),
    append(_, [Guard|Before], Earlier),
    goals_between(Guard, Condition, Between),
    member(_-Cut, Between),
    Cut == !,
    !.

is_choice(condition(_, Written, choice, _, _, _)) :-
    nonvar(Written).

% Goals follow Earlier in their clause, up to and with Condition.
goals_between(Earlier, Condition, Goals) :-
    later_goals(Earlier, All),
    later_goals(Condition, Later),
    same_length(Later, End),
    once(append(Goals, End, All)).

%!  reading(+View, +Condition, -Reading) is det.
%!  reading_conditions(+Reading, -Conditions:list) is det.
%!  reading_head(+Reading, -Head) is det.
%!  reading_caller(+Reading, -Condition) is det.
%
%   Reading is that of the step of Condition. It has at most 60 conditions.

reading(View, Caller, reading(Clause, Conditions)) :-
    View = view(Module, _, Fuel),
    condition_id(Caller, Id),
    view_step(View, Id, step(_, Goal, Source, _, Premises)),
    (   arg(1, Fuel, Left), succ(Fewer, Left)
    ->  nb_setarg(1, Fuel, Fewer),
        ( length(Ids, 60), append(Ids, _, Premises) -> true ; Ids = Premises )
    ;   Ids = []
    ),
    maplist(premise(View), Ids, Shown),
    sense(Caller, Module:Goal, Sense),
    (   Source \== none,
        member(Cited, [Source, any]),
        written_clauses(Module, Goal, Cited, Clauses),
        member(written(Head, Leaves, Names), Clauses),
        copy_term(Head-Leaves, Goal-Instances),
        Clause = clause(Head, Names, Caller, Sense),
        aligned(Shown, Leaves, Instances, Clause, [], Conditions)
    ->  true
    ;   Source == none,                 % a part of the caller's clause, such as a disjunction
        Caller = condition(_, Call, Place, Own, Earlier, _),
        ( var(Call) -> copy_term(Goal, Part) ; Part = Call ),
        ( Own == none -> Names-Above = []-Caller ; Own = clause(Head, Names, Above, _) ),
        Clause = clause(Head, Names, Above, Sense),
        (   ( Part = forall(If, Then) ; Part = (\+ Both), nonvar(Both), Both = (If, Then) )
        ->  Written = (If, Then)
        ;   Written = Part
        ),
        ( Written = (_ ; _) -> disjuncts(Module, Written, Parts) ; Written = (_, _), Parts = [] ),
        (   Parts == []
        ->  ( phrase(leaves(Written, Module, Place), Leaves) ; Leaves = [Place-Written] )
        ;   maplist(placed(Place), Parts, Branches),
            phrase(leaves(Written, Module, Place), Inner),
            length(Branches, Count),
            ( Count =< 4, permutation(Branches, Leaves) ; Leaves = Inner )
        ),
        copy_term(Leaves, Instances),
        aligned(Shown, Leaves, Instances, Clause, Earlier, Conditions)
    ->  true
    ;   Clause = clause(_, [], Caller, Sense),
        aligned(Shown, any, any, Clause, [], Conditions)
    ).

sense(Caller, Module:Goal, Sense) :-
    ( is_opposed(Caller) -> Same-Other = against-for ; Same-Other = for-against ),
    ( goal_form(Module, Goal, not(_)) -> Sense = Other ; Sense = Same ).

reading_conditions(reading(_, Conditions), Conditions).
reading_head(reading(clause(Head, _, _, _), _), Head).
reading_caller(reading(clause(_, _, Caller, _), _), Caller).

placed(Place, Goal, Place-Goal).

premise(View, Id, Id-Goal) :-
    view_step(View, Id, step(_, Shown, _, Data, _)),
    ( memberchk(guard=_, Data) -> Goal = guard ; Goal = goal(Shown) ).

aligned([], _, _, _, _, []).
aligned([Id-Shown|Premises], Leaves, Instances, Clause, Earlier, [Condition|Conditions]) :-
    Condition = condition(Id, Written, Place, Clause, Earlier, Later),
    (   Shown == guard
    ->  Place = choice, Later = [], Rest = Leaves, Others = Instances
    ;   Leaves == any
    ->  Place = required, Later = [], Rest = any, Others = any
    ;   Shown = goal(Goal),
        matching(Leaves, Instances, Goal, Place-Written, Rest, Others),
        Later = Rest
    ),
    aligned(Premises, Rest, Others, Clause, [Condition|Earlier], Conditions),
    !.

matching([Leaf|Leaves], [_-Instance|Instances], Goal, Found, Rest, Others) :-
    (   unify_with_occurs_check(Instance, Goal)
    ->  Found = Leaf, Rest = Leaves, Others = Instances
    ;   matching(Leaves, Instances, Goal, Found, Rest, Others)
    ).

% A clause that has moved since the proof was made is among those of `any` source.
written_clauses(Module, Goal, Cited, Clauses) :-
    callable(Goal),
    functor(Goal, Name, Arity, _),
    analysed(Module, written_clauses(Name/Arity, Cited), Clauses,
             findall(Clause, written_clause(Module, Name/Arity, Cited, Clause), Clauses)).

written_clause(Module, Name/Arity, Cited, written(Head, Leaves, Names)) :-
    functor(Head, Name, Arity),
    rests_on(Module:Head, rules),
    user_predicate(Module, Head, Definer),
    predicate_property(Definer:Head, number_of_rules(Rules)),
    Rules > 0,
    program_clause(Definer:Head, Body, Ref),
    Body \== true,
    ( Cited == any -> true ; clause_source(Ref, Source), Source == Cited ),
    phrase(leaves(Body, Definer, required), Leaves),
    (   clause_written(Ref, Text, Given),
        Text = (_ :- _),
        named_goals(Definer, Text, Written),
        term_variables(Written, Named),
        term_variables(Head-Body, Variables),
        same_length(Named, Variables)
    ->  Named = Variables
    ;   Given = []
    ),
    term_singletons(Head-Body, Singletons),
    maplist(anonymous, Singletons, Anonymous),
    append(Anonymous, Given, Names).

anonymous(Variable, '_'=Variable).

% The goals that can be premises, in order, each as Place-Goal.
leaves(Goal, Module, Place) -->
    { goal_form(Module, Goal, Form) },
    (   { Form = and(A, B) }
    ->  leaves(A, Module, Place), leaves(B, Module, Place)
    ;   { Form = or(A, B) }
    ->  leaves(A, Module, Place), leaves(B, Module, Place), [Place-Goal]
    ;   { ( Form = if(If, Then, Else) ; Form = soft(If, Then, Else) ) }
    ->  { Else == fail -> Test = Place ; Test = choice },
        leaves(If, Module, Test), leaves(Then, Module, Place),
        [choice-(\+ If)], leaves(Else, Module, Place), [Place-If]
    ;   { Form = call(_, _) }
    ->  [Place-_]
    ;   [Place-Goal]
    ).

%!  same_call(+Call, +Way, -Condition) is det.
%
%   Way is one of the clauses or branches that the condition Call tried. Condition is its step, in
%   the place of Call.

same_call(condition(_, Call, Place, Clause, Earlier, Later), Way,
          condition(Id, Written, Place, Clause, Earlier, Later)) :-
    condition_id(Way, Id),
    ( nonvar(Call), Call = (_ ; _) -> condition_written(Way, Written) ; Written = Call ).

%!  is_singleton(+Reading, @Variable) is semidet.

is_singleton(reading(clause(_, Names, _, _), _), Variable) :-
    member(Name=Named, Names),
    Named == Variable,
    Name == '_',
    !.

%!  variable_name(+Reading, @Variable, -Name:atom) is semidet.

variable_name(reading(clause(_, Names, _, _), _), Variable, Name) :-
    member(Name=Named, Names),
    Named == Variable,
    Name \== '_',
    !.

%!  callers_term(+Reading, @Variable, -Condition, -Term) is semidet.
%
%   Variable is an argument of the head, for which the calling Condition has Term.

callers_term(reading(clause(Head, _, Caller, _), _), Variable, Caller, Term) :-
    condition_written(Caller, Call),
    compound(Head),
    compound(Call),
    arg(Place, Head, Argument),
    Argument == Variable,
    !,
    arg(Place, Call, Term).

%!  occurs_in(@Variable, @Term) is semidet.

occurs_in(Variable, Term) :-
    term_variables(Term, Variables),
    member(Each, Variables),
    Each == Variable,
    !.
