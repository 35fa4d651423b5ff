:- module(zoglog_sql_proofs,
          [ proof_goal/3,               % +Module:Goal, -Run, -Step
            traced//4,                  % +Goal, +Module, +Unread, -Run
            step_tree/2,                % +Step, -Tree
            unread_cells/3              % +Head, +Body, -Unread
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3]).
:- use_module(library(lists), [append/3, member/2, reverse/2]).
:- use_module('../program/goals', [called_goal/3, conjuncts/2, cut_guard/2, goal_form/3]).
:- use_module('../program/predicates', [declared_learnable/1, predicate_kind/2]).
:- use_module('../program/sources', [clause_source/2]).
:- use_module('../proof/lines', [guard_shown/4, shown_as_it_ran/1]).
:- use_module('../proof/templates', [goal_templates/4]).
:- use_module(unfolding, [committed/3, matching_clauses/2]).

/** <module> The top of a proof, for all rows at once

A goal is rewritten so that it also binds the steps of its proof, as explain/instrument.pl records
them. Unfolding that gives each shape of proof with its condition. A reason reads only the steps
down to the first that has a template, so the others are not opened, and have `unread` for their
premises.

Streams merge solutions that differ only in their ground parts. Proofs of different shapes must stay
apart, so a step is `Name(_, Goal, Premises)`, whose Name spells its kind, its source and its data.

In is in(Module, Depth, Unread): the levels that may still be opened, and the variables that stand
for cells that no reason shows.
*/

%!  proof_goal(+Goal, -Run, -Step) is det.
%
%   Run has the solutions of Goal, and binds Step to the root of their proof. Both are Module:Body.

proof_goal(Module:Goal, Module:Run, Step) :-
    ( has_template(Module, Goal) -> Depth = 8 ; Depth = 1 ),
    goal_form(Module, Goal, Form),
    functor(Form, Name, _),
    (   Form = user(Definer),
        opened(Definer:Goal, Depth, Run, Step)
    ->  true
    ;   Below is Depth - 1,
        phrase(goal(Goal, in(Module, Below, []), Run), Steps),
        (   ( memberchk(Name, [user, builtin, not, collect, forall, map]) ; Goal = 'by name'(_, _) )
        ->  Steps = [Step]
        ;   step(rule, none, [], Goal, Steps, Step)
        )
    ).

is_worded(Module, Goal) :-
    goal_templates(Module, stated, Goal, Templates),
    member(template(Pattern, _, _, _), Templates),
    subsumes_term(Pattern, Goal),
    !.

has_template(Module, Goal) :-
    goal_templates(Module, stated, Goal, [_|_]).

step(Kind, Source, Data, Goal, Premises, Step) :-
    format(atom(Name), '~k', [Kind-Source-Data]),
    compound_name_arguments(Step, Name, [_, Goal, Premises]).

%!  step_tree(+Step, -Tree) is det.
%
%   Tree is Step as in proof/steps.pl, but for the premises that are `unread`.

step_tree(Step, node(Kind, Goal, Source, Data, Children)) :-
    compound_name_arguments(Step, Name, [_, Goal, Premises]),
    term_to_atom(Kind-Source-Data, Name),
    ( Premises == unread -> Children = unread ; maplist(step_tree, Premises, Children) ).

%!  traced(+Goal, +Module, +Unread:list, -Run)// is det.
%
%   Run has the solutions of Goal, and binds the steps of its conditions, which are not opened.

traced(Goal, Module, Unread, Run) -->
    goal(Goal, in(Module, 0, Unread), Run).

goal(Goal, In, Run) -->
    { arg(1, In, Module), goal_form(Module, Goal, Form) },
    ( form(Form, Goal, In, Found) -> { Run = Found } ; { Run = system:unsure }, [_] ).

form(true, _, _, true) --> [].
form(cut, Goal, _, Goal) --> [].
form(and(A, B), _, In, (RunA, RunB)) --> goal(A, In, RunA), goal(B, In, RunB).
form(or(A, B), _, In, (RunA ; RunB), Steps, Rest) :-
    branch(goal(A, In, Run), Run, RunA, Steps, Rest),
    branch(goal(B, In, Other), Other, RunB, Steps, Rest).
form(if(If, Then, Else), _, In, (RunIf -> RunThen ; RunElse), Steps, Rest) :-
    goal(If, In, RunIf, Held, Later),
    goal(Then, In, Run, Later, Rest),
    RunThen = (Run, Steps = Held),
    kept(\+ If, Kept, Keep),
    branch(( leaf(absent, Kept), goal(Else, In, Other) ), (Keep, Other), RunElse, Steps, Rest).
form(not(_), Goal, _, (Goal, Keep)) -->
    { kept(Goal, Kept, Keep) },
    leaf(absent, Kept).
form(in(Module, Inner), Goal, in(_, Depth, Unread), Module:Run) -->
    (   { Goal = 'by name'(_, _) }
    ->  { goal_form(Module, Inner, user(Definer)),
          predicate_kind(Definer:Inner, facts),
          Run = Goal
        },
        leaf(fact, Goal)
    ;   goal(Inner, in(Module, Depth, Unread), Run)
    ).
form(call(Closure, Extra), _, in(Module, Depth, Unread), Context:call(Run)) -->
    { called_goal(Module, call(Closure, Extra), Context:Goal) },
    goal(Goal, in(Context, Depth, Unread), Run).
form(catch(Goal, _, _), _, In, call(Run)) --> goal(Goal, In, Run).
form(collect(_, _, _), Goal, _, Run) --> summed_up(Goal, Run).
form(forall(_, _), Goal, _, Run) --> summed_up(Goal, Run).
form(map(_, _, _, _), Goal, _, Run) --> summed_up(Goal, Run).
form(builtin, Goal, _, (Goal, Keep)) -->
    { kept(Goal, Kept, Keep) },
    leaf(test, Kept).
form(user(Definer), Goal, in(Module, Depth, Unread), Run) -->
    { predicate_kind(Definer:Goal, Kind) },
    (   { Kind == facts }
    ->  { ( has_template(Module, Goal) -> Run = Goal ; unread(Unread, Goal, Run) ) },
        leaf(fact, Goal)
    ;   { Kind == rules },
        (   { Depth > 0, \+ is_worded(Module, Goal) }
        ->  { opened(Definer:Goal, Depth, Run, Step) }
        ;   { has_fact(Definer:Goal) }
        ->  { opened(Definer:Goal, 1, Run, Step) }
        ;   { Run = Goal, step(rule, row('', 0), [], Goal, unread, Step) }
        ),
        [Step]
    ).

branch(Body, Run, (Run, Steps = Own), Steps, Rest) :-
    phrase(Body, Own, Rest).

leaf(Kind, Goal) -->
    { ( Kind == fact -> Source = row('', 0) ; Source = none ),
      step(Kind, Source, [], Goal, [], Step)
    },
    [Step].

summed_up(Goal, (Goal, Keep)) -->
    { kept(Goal, Kept, Keep), step(aggregate, none, [], Kept, unread, Step) },
    [Step].

kept(Goal, Kept, Keep) :-
    ( shown_as_it_ran(Goal) -> Keep = system:copy_term(Goal, Kept) ; Kept-Keep = Goal-true ).

%!  unread_cells(+Head, +Body, -Unread:list) is det.
%
%   Unread are the variables that the clause has only once.

unread_cells(Head, Body, Unread) :-
    term_singletons(Head-Body, Unread).

unread(Unread, Goal, Run) :-
    Goal =.. [Name|Arguments],
    maplist(read_or_not(Unread), Arguments, Cells),
    Run =.. [Name|Cells].

read_or_not(Unread, Argument, Cell) :-
    ( member(Variable, Unread), Variable == Argument -> true ; Cell = Argument ).

has_fact(Head) :-
    predicate_property(Head, number_of_clauses(Clauses)),
    \+ predicate_property(Head, number_of_rules(Clauses)).

opened(Definer:Goal, Depth, Definer:call(Run), Step) :-
    functor(Goal, Name, Arity),
    functor(General, Name, Arity),
    matching_clauses(Definer:General, Clauses),
    Below is Depth - 1,
    foldl(clause_goal(Definer:Goal, Below, Step), Clauses, Bodies, [], _),
    reverse(Bodies, Reversed),
    foldl(committed, Reversed, fail, Choice),
    ( declared_learnable(Definer:Goal) -> Run = (Choice -> true) ; Run = Choice ).

clause_goal(Definer:Goal, Depth, Root, clause(Head, Body, Ref),
            (Goal = Head, Run, Checks, Root = Step), Guards, Later) :-
    ( cut_guard(Body, Guard), Guard \== true -> Later = [Head-Guard|Guards] ; Later = Guards ),
    unread_cells(Head, Body, Unread),
    phrase(goal(Body, in(Definer, Depth, Unread), Run), Premises),
    clause_source(Ref, Source),
    ( clause_property(Ref, fact) -> Kind = fact ; Kind = rule ),
    step(Kind, Source, [], Goal, Premises, Plain),
    conjuncts(Body, Goals),
    (   Guards \== [],
        \+ ( append(_, [A|Rest], Goals), A \== !, member(B, Rest), B \== ! )
    ->  step(absent, none, [guard= @(true)], \+ guard, [], Guarded),
        step(rule, Source, [], Goal, [Guarded|Premises], Other),
        foldl(or_failed(Head), Guards, fail, Failed),
        Checks = ( ground(Head) -> ( Failed -> Step = Other ; Step = Plain ) ; system:unsure )
    ;   Checks-Step = true-Plain
    ).

% A step for a guard that failed has no words. But with it, a clause is no bare fact or accessor.
or_failed(Goal, Earlier, Otherwise, (Failed ; Otherwise)) :-
    copy_term(Earlier, Head-Guard),
    Head =.. [_|Patterns],
    (   term_singletons(Patterns, Once),
        forall(member(Pattern, Patterns), ( ground(Pattern) ; var(Pattern) )),
        term_variables(Patterns, All),
        length(All, Count),
        length(Once, Count),
        guard_shown(Head, Guard, Goal, [])
    ->  Failed = (\+ Guard)
    ;   Failed = system:unsure
    ).
