:- module(zoglog_induction_clauses,
          [ binding_goal/5,             % +Picks, +Names, ?Head, -Values, -Goal
            theory_program/3            % +Job, +Theory, -Program
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3, partition/4]).
:- use_module(library(lists), [append/2, append/3, member/2, nth1/4, reverse/2]).
:- use_module(library(occurs), [sub_term/2, sub_var/2]).
:- use_module(library(terms), [mapsubterms/3]).
:- use_module('../program/goals', [conjunction/2]).
:- use_module('../program/predicates', [user_predicate/3]).
:- use_module(background, [fits/4, place_goal/4]).
:- use_module(limits, [bounded/2]).

/** <module> From conditions to clauses

During the search, conditions are ground terms. A variable is named by how it is bound, so that a
condition says by itself which goals it needs.

  | variable  | head(Index), or arg(Index, Literal) |
  | operand   | a variable; present(V) or number(V) if that must be checked first; const(C); `any` |
  | literal   | literal(Module:Name, Operands, Tag), where Tag is `one` or `pick-Number` |
  | condition | holds(Literal), is(O, Value), same(O, O), not(Condition), missing(V), |
  |           | compare(Order, O, Number), order(Order, O, O), |
  |           | some(Picks, Conditions), no(Picks, Conditions) |

A program is a list of Part-Clause. Part is class(Class) for a rule that says which examples have
Class, whose head has the examples' inputs; `answer` for a clause that gives the class; and `helper`
for the rest. Each goal on the background has its module.
*/

%!  binding_goal(+Picks:list, +Names:list, ?Head, -Values:list, -Goal) is det.
%
%   Goal runs Picks, and binds Values to the variables Names. Head has the example's inputs.

binding_goal(Picks, Names, Head, Values, Goal) :-
    findall(Index, member(head(Index), Names), Indexes),
    length(Indexes, Arity),
    functor(Head, inputs, Arity),
    reverse(Picks, InOrder),
    phrase(( foldl(literal(Head-Known), InOrder, _), foldl(operand(Head-Known), Names, Values) ),
           Goals),
    conjunction(Goals, Goal).

% A scope is Head-Known, where Known is an open list of what has been written.
literal(Scope, Literal, Goal) -->
    (   { known(Scope, Literal, Goal) }
    ->  []
    ;   fresh_goal(Scope, Literal, Module:Goal),
        { note(Scope, Literal, Goal) },
        [ Module:Goal ]
    ).

fresh_goal(Scope, literal(Module:Name, Operands, _), Module:Goal) -->
    foldl(operand(Scope), Operands, Terms),
    { Goal =.. [Name|Terms] }.

known(_-Known, Key, Value) :-
    \+ \+ ( closed(Known), memberchk(Key-_, Known) ),
    memberchk(Key-Value, Known).

note(_-Known, Key, Value) :-
    memberchk(Key-Value, Known).

closed(List) :-
    once(length(List, _)).

operand(Head-_, head(Index), Term) -->
    { arg(Index, Head, Term) }.
operand(Scope, arg(Index, Literal), Term) -->
    literal(Scope, Literal, Goal),
    { arg(Index, Goal, Term) }.
operand(Scope, present(Name), Term) -->
    checked(Scope, present(Name), Term, \+ missing(Term)).
operand(Scope, number(Name), Term) -->
    checked(Scope, number(Name), Term, number(Term)).
operand(_, const(Term), Term) --> [].
operand(_, any, _) --> [].

checked(Scope, Operand, Term, Check) -->
    { arg(1, Operand, Name) },
    operand(Scope, Name, Term),
    ( { known(Scope, Operand, _) } -> [] ; { note(Scope, Operand, true) }, [ Check ] ).

condition(Scope, holds(Literal)) -->
    literal(Scope, Literal, _).
condition(Scope, is(Operand, Value)) -->
    { Operand = present(Name) -> true ; Name = Operand },
    operand(Scope, Name, Term),
    ( { Term = Value } -> [] ; [ Term = Value ] ).
condition(Scope, same(Left, Right)) -->
    { maplist(unchecked, [Left, Right], Names) },
    foldl(operand(Scope), Names, [X, Y]),
    ( { X = Y } -> [] ; [ X = Y ] ).
condition(Scope, not(Condition)) -->
    negation(Condition, Scope).
condition(Scope, missing(Name)) -->
    operand(Scope, Name, Term),
    [ missing(Term) ].
condition(Scope, compare(Order, Operand, Number)) -->
    condition(Scope, order(Order, Operand, const(Number))).
condition(Scope, order(Order, Left, Right)) -->
    foldl(operand(Scope), [Left, Right], Terms),
    { Goal =.. [Order|Terms] },
    [ Goal ].
condition(Head-_, some(Picks, Conditions)) -->
    picked(Head-_, Picks, Conditions).
condition(Head-_, no(Picks, Conditions)) -->
    { functor(Head, Name, Arity),
      functor(Inner, Name, Arity),
      phrase(picked(Inner-_, Picks, Conditions), Goals),
      Head =.. [_|Outside],
      Inner =.. [_|Inside],
      foldl(tied(Outside), Inside, Outside, Ties, Goals),
      conjunction(Ties, Goal)
    },
    [ \+ Goal ].

unchecked(Operand, Name) :-
    ( Operand = present(Name) -> true ; Name = Operand ).

% What a negation requires of the head's arguments must not bind them outside it.
tied(Outside, Inner, Outer) -->
    ( { var(Inner), \+ sub_var(Inner, Outside) } -> { Inner = Outer } ; [ Outer = Inner ] ).

picked(Scope, Picks, Conditions) -->
    { reverse(Picks, InOrder), reverse(Conditions, Listed) },
    foldl(literal(Scope), InOrder, _),
    foldl(condition(Scope), Listed).

negation(holds(Literal), Scope) -->
    fresh_goal(Scope, Literal, Goal),
    [ \+ Goal ].
negation(is(Operand, Value), Scope) -->
    negation(same(Operand, const(Value)), Scope).
negation(same(Left, Right), Scope) -->
    foldl(operand(Scope), [Left, Right], [X, Y]),
    [ X \== Y ].

		 /*******************************
		 *           PROGRAMS           *
		 *******************************/

%!  theory_program(+Job, +Theory, -Program:list) is det.
%
%   Program is Theory, as in search.pl, in clauses. It needs no cuts, and gives each example one
%   class.

theory_program(Job0, theory(_, Parts, Default), Program) :-
    maplist(guard(Job0.predicates), Job0.head, Guards),
    Job = Job0.put(guards, Guards),
    (   Job.label == none,
        Parts = [true-Rules]
    ->  maplist(rule_clause(Job, Job.name, true), Rules, Own)
    ;   phrase(decision_list(Parts, Default, Job, []), Own)
    ),
    with_inventions(Job, Own, Program).

decision_list([], Default, Job, Earlier) -->
    answer(Job, Default, [], Earlier).
decision_list([Class-Rules|Parts], Default, Job, Earlier) -->
    (   { Rules == [] }
    ->  decision_list(Parts, Default, Job, Earlier)
    ;   { helper_name(Job, Class, Earlier, Name),
          maplist(rule_clause(Job, Name, Class), Rules, Clauses),
          append(Earlier, [Name], Longer)
        },
        ( { Job.label == none } -> [] ; answer(Job, Class, [Name], Earlier) ),
        decision_list(Parts, Default, Job, Longer),
        Clauses
    ).

answer(Job, Class, Holding, Failing) -->
    { length(Job.head, Arity),
      length(Inputs, Arity),
      maplist(applied(Inputs), Holding, Goals),
      maplist(denied(Inputs), Failing, Denials),
      ( Goals == [] -> guarded(Denials, Job, Inputs, Body) ; append(Goals, Denials, Body) ),
      ( Job.label == none -> Arguments = Inputs ; nth1(Job.label, Arguments, Class, Inputs) ),
      Head =.. [Job.name|Arguments],
      conjunction(Body, Conjunction)
    },
    [ answer(Class)-(Head :- Conjunction) ].

applied(Inputs, Name, Goal) :-
    Goal =.. [Name|Inputs].

denied(Inputs, Name, \+ Goal) :-
    applied(Inputs, Name, Goal).

helper_name(Job, Class, Taken, Name) :-
    (   Job.label == none
    ->  atom_concat(not_, Job.name, Wanted)
    ;   format(atom(Wanted), '~w_~w', [Job.name, Class])
    ),
    length(Job.head, Arity),
    between(1, inf, Number),
    ( Number =:= 1 -> Name = Wanted ; atomic_list_concat([Wanted, Number], '_', Name) ),
    functor(Head, Name, Arity),
    \+ user_predicate(Job.module, Head, _),
    \+ memberchk(Name, Taken),
    !.

rule_clause(Job, Name, Class, rule(_, _, Tests), class(Class)-(Head :- Body)) :-
    length(Job.head, Arity),
    functor(Head, Name, Arity),
    maplist(arg(3), Tests, Newest),
    reverse(Newest, Conditions),
    partition(is_negative, Conditions, Negative, Positive),
    append(Positive, Negative, InOrder),
    once(phrase(foldl(condition(Head-_), InOrder), Goals)),
    Head =.. [_|Inputs],
    guarded(Goals, Job, Inputs, Guarded),
    conjunction(Guarded, Body).

is_negative(not(_)).
is_negative(no(_, _)).

% A rule can list its answers, and run forward, only if facts bind its head's variables before any
% test reads them. A guard is Value-Goal, which holds of every example's value, or `none`.
guard(Predicates, Column, Guard) :-
    column{role: Role, sample: Sample, groups: Groups} :< Column,
    (   member(Kind-Reach, [facts-unique, rules-_, facts-_]),
        member(Predicate, Predicates),
        Predicate = predicate(_, Kind, Places),
        member(Place, Places),
        arg(3, Place, Reach),
        fits(Role, Sample, Predicate, Place),
        place_goal(Predicate, Place, Value, Goal),
        length(Groups, Count),
        Inferences is 100 000 + 1000 * Count,
        bounded(\+ ( member(Value-_, Groups), \+ Goal ), Inferences)
    ->  Guard = Value-Goal
    ;   Guard = none
    ).

guarded(Goals, Job, Inputs, Guarded) :-
    foldl(guard_input(Job.predicates), Inputs, Job.guards, Goals, Guarded).

guard_input(Predicates, Input, Guard, Goals, Guarded) :-
    (   var(Input),
        Guard \== none,
        \+ ( once(( member(First, Goals), sub_var(Input, First) )), binds(Predicates, First) )
    ->  copy_term(Guard, Input-Goal),
        Guarded = [Goal|Goals]
    ;   Guarded = Goals
    ).

binds(Predicates, Module:Goal) :-
    functor(Goal, Name, Arity),
    length(Places, Arity),
    memberchk(predicate(Module:Name, Kind, Places), Predicates),
    Kind \== checks.

% A target that is only another name for an invented predicate takes its clauses.
with_inventions(Job, Own, Program) :-
    job{predicates: Predicates, code: Code, name: Target} :< Job,
    findall(Name-Clauses,
            ( member(predicate(_:Name, invented(Clauses), _), Predicates),
              functor(Goal, Name, 2),
              once(( sub_term(Part, Own), subsumes_term(Code:Goal, Part) ))
            ),
            Used),
    (   Own = [class(true)-(Head :- Code:Body)],
        Head =.. [_, X, Y],
        Body =.. [Invented, From, To],
        X-Y == From-To,
        Used = [Invented-Defining]
    ->  mapsubterms(renamed(Invented, Target), Defining, Renamed),
        maplist(as_part(class(true)), Renamed, Program)
    ;   findall(helper-Clause, ( member(_-Clauses, Used), member(Clause, Clauses) ), Helpers),
        mapsubterms(unqualified(Code), Own, Plain),
        append([Plain, Helpers], Program)
    ).

renamed(Old, New, Term, Renamed) :-
    nonvar(Term),
    (   Term == Old/2
    ->  Renamed = New/2
    ;   Term =.. [Old, X, Y],
        Renamed =.. [New, X, Y]
    ).

as_part(Part, Clause, Owner-Clause) :-
    ( Clause = (:- _) -> Owner = helper ; Owner = Part ).

unqualified(Code, Term, Goal) :-
    subsumes_term(Code:_, Term),
    Term = _:Goal.
