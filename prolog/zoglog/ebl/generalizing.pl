:- module(zoglog_ebl_generalizing,
          [ generalization/2,           % +Module:Goal, -Rule
            general_text/4              % +Module, +Rule, -Text, -Conditions
          ]).
:- use_module(library(apply), [foldl/5, include/3, maplist/2, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, list_to_set/2, member/2]).
:- use_module('../explain/why', [explanation/3]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/goals',
              [called_goal/3, conjunction/2, conjuncts/2, goal_form/3, subgoal/3]).
:- use_module('../program/linking', [linked_goal/3]).
:- use_module('../program/predicates', [user_predicate/3]).
:- use_module('../proof/steps', [proof_holds/1]).
:- use_module(conditions, [clause_lines/4, tidy_conditions/3]).
:- use_module(naming, [by_columns/3, by_definitions/3, variable_names/4]).
:- use_module(operational, [operationality/2]).
:- use_module(refusals, [refusal//3]).
:- use_module(regression, [regression//4]).
:- use_module(simplifying, [simplified/3]).
:- use_module(variables, [general_term/2, mark/2]).

/** <module> One example, as a rule that a person can read

    ?- generalization(user:eligible(ivan), rule(Clause, _, _, _)).
    Clause = (eligible(A) :- application{id: A, sanction: fraud}, !, fail).

The example's goal is made general and regressed, through its proof (regression.pl) or through its
failure (refusals.pl). The conditions that are left are simplified (simplifying.pl) and named
(naming.pl). A rule is given out only if it covers its own example.
*/

%!  generalization(+Goal, -Rule) is det.
%
%   Rule is rule(Clause, Names, Tree, Proof) for Goal, a Module:Body. Proof explains Goal's first
%   solution or its failure, and Tree is the same in general. Names has a Name=Variable for each
%   variable of Clause and Tree. The Clause of a failure ends in `!, fail`.
%
%   @error zoglog(input, _) if there is no rule to unfold.

generalization(Caller:Written, rule(Clause, Names, Tree, Proof)) :-
    example(Caller, Written, Module:Goal),
    copy_term_nat(Goal, Query),
    explanation(Module:Goal, [suggest(false)], Proof),
    (   proof_holds(Proof)
    ->  Outcome = proved(Proof)
    ;   effect_free(Module:Query)
    ->  Outcome = refused
    ;   throw(error(zoglog(input, not_generalizable(Query, effects)), _))
    ),
    (   member(Style, [deep, cautious, verbatim]),
        rule(Outcome, Style, Module:Query, Found)
    ->  copy_term_nat(Found, rule(Positional, Suggested, Tree)),
        by_definitions(Module, Positional, Defined),
        by_columns(Module, Defined, Clause),
        ( Outcome == refused -> refusal_tree(Module, Clause, Tree) ; true ),
        variable_names(Module, Clause-Tree, Suggested, Names)
    ;   throw(error(zoglog(input, not_generalizable(Query, tangled)), _))
    ).

example(Caller, Written, Example) :-
    goal_form(Caller, Written, Form),
    (   (   Form = in(Module, Inner),
            Written = _:_
        ;   called_goal(Caller, Form, Module:Inner),
            goal_form(Module, Inner, user(_))
        )
    ->  example(Module, Inner, Example)
    ;   Form = user(Definer),
        operationality(Definer:Written, Operationality)
    ->  (   memberchk(Operationality, [unfolded, tabled])
        ->  Example = Definer:Written
        ;   throw(error(zoglog(input, not_generalizable(Written, operational)), _))
        )
    ;   ( Form = and(_, _) ; Form = phrase(_, _, _) ; Form = or(_, _) ; Form = if(_, _, _) )
    ->  Example = Caller:Written
    ;   throw(error(zoglog(input, not_generalizable(Written, not_users)), _))
    ).

rule(Outcome, Style, Module:Query, rule((Head :- Body), Names, Tree)) :-
    copy_term(Query, Pattern),
    general_goal(Module, Pattern, General),
    head(Module, General, Head),
    copy_term_nat(Head-General, Example-Instance),
    copy_term(Query, Instance),
    once(phrase(conditions(Outcome, Style, Module:General, Query, Tree), Found)),
    partition(is_name, Found, Names, Conditions),
    tidy_conditions(Module, Conditions, Tidy),
    conjunction(Tidy, Whole),
    (   Outcome-Style \= proved(_)-verbatim,
        effect_free(Module:Whole)
    ->  ( simplified(Module, Tidy, Goals) ; Goals = Tidy ),
        covers(Module, Head, Goals, Example)
    ;   Goals = Tidy
    ),
    ( Outcome == refused -> append(Goals, [!, fail], All) ; All = Goals ),
    conjunction(All, Body).

conditions(proved(Proof), Style, General, _, Tree) -->
    regression(Style, General, Proof, Tree).
conditions(refused, Style, Module:General, Query, node(failed, General, none, [], _)) -->
    { copy_term(Query, Example) },
    refusal(Style, Module:General, Example).

is_name(name(_, _)).

covers(Module, Head, Goals, Example) :-
    conjunction(Goals, Body),
    copy_term_nat(Head-Body, Call-Plain),
    linked_goal(Module, Plain, Linked),
    \+ \+ ( Call = Example, catch(Module:Linked, error(_, _), fail) ).

refusal_tree(Module, (_ :- Body), node(_, _, _, _, Trees)) :-
    conjuncts(Body, All),
    once(append(Goals, [!, fail], All)),
    maplist(condition_tree(Module), Goals, Trees).

condition_tree(Module, Goal, node(Kind, Goal, none, [], [])) :-
    goal_form(Module, Goal, Form),
    functor(Form, Name, _),
    ( memberchk(Name-Kind, [not-absent, user-fact, in-fact, collect-aggregate]) -> true
    ; Kind = test
    ).

		 /*******************************
		 *       THE GENERAL GOAL       *
		 *******************************/

% Where the goals of a conjunction name the same thing, they still do in general.
general_goal(Module, Goal, General) :-
    (   goal_form(Module, Goal, user(_))
    ->  Goal =.. [Name|Arguments],
        maplist(general_term, Arguments, Generals),
        General =.. [Name|Generals]
    ;   general_body(Module, Goal, General, _)
    ).

general_body(Module, Goal, General, Seen) :-
    goal_form(Module, Goal, Form),
    (   nonvar(Goal),
        Goal =.. [Name|Parts],
        memberchk(Name, [',', ;, ->, \+])
    ->  foldl(general_part(Module), Parts, Generals, Seen, _),
        General =.. [Name|Generals]
    ;   (   Form = user(_),
            Goal =.. [Name|Arguments],
            Kept = []
        ;   Form = phrase(_, _, _),
            Goal =.. [Name, Body|Arguments],
            Kept = [Body]
        )
    ->  foldl(general_argument, Arguments, Generals, Seen, _),
        append(Kept, Generals, All),
        General =.. [Name|All]
    ;   General = Goal
    ).

general_part(Module, Goal, General, Seen, Seen) :-
    general_body(Module, Goal, General, Seen).

general_argument(Argument, General, Seen, Seen) :-
    (   atom(Argument)
    ->  memberchk(Argument-General, Seen),
        mark(ground, General)
    ;   general_term(Argument, General)
    ).

% No clause can have a conjunction for its head, so that is named after the goals in it.
head(Module, General, Head) :-
    (   goal_form(Module, General, user(_))
    ->  Head = General
    ;   findall(Name,
                ( subgoal(Module, General, Context:Goal),
                  callable(Goal),
                  user_predicate(Context, Goal, _),
                  functor(Goal, Name, _)
                ),
                Found),
        list_to_set(Found, Names),
        ( Names = [_, _|_] -> Parts = Names ; append(Names, [more], Parts) ),
        atomic_list_concat(Parts, '_and_', Joined),
        term_variables(General, Variables),
        Head =.. [Joined|Variables]
    ).

%!  general_text(+Module, +Rule, -Text:string, -Conditions:list) is det.
%
%   Text is the clause of Rule in its own names, with a line for each of the texts Conditions.

general_text(Module, rule(Clause, Names, _, _), Text, Conditions) :-
    copy_term(Clause-Names, Copy-Copies),
    term_singletons(Copy, Unused),
    maplist(=('$VAR'('_')), Unused),
    include(unnamed, Copies, Used),
    maplist(spelled, Used),
    clause_lines(Module, Copy, Text, Conditions).

unnamed(_=Variable) :-
    var(Variable).

spelled(Name='$VAR'(Name)).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, not_generalizable(Goal, Reason))) -->
    { copy_term_nat(Goal, Shown), numbervars(Shown, 0, _) },
    [ 'Cannot generalize ~W: '-[Shown, [quoted(true), numbervars(true), max_depth(12)]] ],
    reason(Reason).

reason(not_users) -->
    [ 'an example is a call to a predicate of the knowledge base, a conjunction or phrase/2' ].
reason(effects) --> [ 'it fails, and finding out why would repeat its side effects' ].
reason(operational) --> [ 'it is operational, so there is no rule to unfold' ].
reason(tangled) --> [ 'its outcome rests on cuts or side effects that no one rule can state' ].
