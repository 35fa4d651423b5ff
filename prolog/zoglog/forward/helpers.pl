:- module(zoglog_forward_helpers,
          [ unfoldable/2,               % +Store, +Definer:Goal
            helper_ways/2,              % +Definer:Goal, -Ways
            helper_body/2,              % +Definer:Goal, -Body
            backward//3,                % +Store, +Module:Goal, -Run
            left_recursive/3            % +Store, +Predicate, -Ref
          ]).
:- use_module(library(apply), [convlist/3, foldl/4, foldl/6]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(occurs), [sub_var/2]).
:- use_module('../program/effects', [reachable/2]).
:- use_module('../program/goals', [conjunction/2, conjuncts/2, has_cut/1, subgoal/3]).
:- use_module('../program/internals', [moded_table/1]).
:- use_module('../program/predicates',
              [ declared_learnable/1, predicate_head/3, predicate_kind/2, program_clause/3,
                user_predicate/3
              ]).
:- use_module('../program/recursion', [left_recursive_clauses/2]).
:- use_module('../program/undefined', [body_delays/1, definite/2]).
:- use_module(builtins, [allowed/3, reads_program/1]).
:- use_module(messages, [refuse/3]).
:- use_module(roles, [predicate_role/3]).

/** <module> Predicates that are solved where they are called

`adult(Age) :- Age >= 18` has no facts of its own, and the answers of a predicate with a cut depend
on how it is called. A small helper is unfolded: its clauses take the place of the call, so that
they are planned with the caller's goals and read the closure. Any other runs backward, as in `ask`.
*/

%!  unfoldable(+Store, +Goal) is semidet.
%
%   The predicate of Goal, a Definer:Goal, is small with the helpers that it calls, is not recursive
%   through them, and has only first-match cuts.

unfoldable(Store, Module:Goal) :-
    functor(Goal, Name, Arity),
    fits(Store, [], Module:Name/Arity, 32, _).

% Each clause, and each call of a helper that is unfolded in turn, takes up room.
fits(Store, Above, Predicate, Room0, Room) :-
    \+ memberchk(Predicate, Above),
    predicate_head(Predicate, Module:Head, _),
    \+ declared_learnable(Module:Head),
    \+ moded_table(Module:Head),
    predicate_property(Module:Head, number_of_clauses(Count)),
    Room1 is Room0 - Count,
    Room1 >= 0,
    findall(Body, program_clause(Module:Head, Body, _), Bodies),
    forall(member(Body, Bodies), first_match(Body, _, _)),
    findall(Definer:Name/Arity,
            ( member(Body, Bodies),
              subgoal(Module, Body, Context:Goal),
              callable(Goal),
              user_predicate(Context, Goal, Definer),
              functor(Goal, Name, Arity),
              predicate_role(Store, Definer:Name/Arity, helper)
            ),
            Helpers),
    foldl(fits(Store, [Predicate|Above]), Helpers, Room1, Room).

% Body is `Guard, !, Rest`, with no other cut, or has none.
first_match(Body, Commit, Rest) :-
    (   has_cut(Body)
    ->  conjuncts(Body, Goals),
        once(( append(Before, [Cut|After], Goals), Cut == ! )),
        conjunction(Before, Guard),
        conjunction(After, Rest),
        \+ has_cut((Guard, Rest)),
        Commit = if(Guard)
    ;   Commit-Rest = none-Body
    ).

%!  helper_ways(+Goal, -Ways:list) is det.
%
%   Ways has a way(clause(Ref, Head:-Body), Equations, Commit, Rest) for each clause that may match
%   Goal, a Definer:Goal that is unfoldable. Goal is Head once each `Argument = Pattern` of Equations
%   holds. Commit is if(Guard) if the clause cuts after Guard, or `none`.

helper_ways(Module:Goal, Ways) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    findall(clause(Ref, (Head :- Body)), program_clause(Module:Head, Body, Ref), Clauses),
    convlist(way(Goal), Clauses, Ways).

way(Goal, Clause, way(Clause, Equations, Commit, Rest)) :-
    Clause = clause(_, (Head :- Body)),
    \+ Goal \= Head,
    first_match(Body, Commit, Rest),
    Goal =.. [_|Arguments],
    Head =.. [_|Patterns],
    foldl(equation(Goal), Arguments, Patterns, Equations, []).

equation(Goal, Argument, Pattern) -->
    (   { Pattern == Argument ; var(Pattern), \+ sub_var(Pattern, Goal) }
    ->  { Pattern = Argument }
    ;   [Argument = Pattern]
    ).

%!  helper_body(+Goal, -Body) is det.
%
%   Body has the solutions of Goal, a Definer:Goal that is unfoldable, and no cut.

helper_body(Goal, Body) :-
    helper_ways(Goal, Ways),
    ways_body(Ways, Body).

ways_body([], fail).
ways_body([way(_, Equations, Commit, Rest)|Ways], (First ; Others)) :-
    (   Commit = if(Guard)
    ->  append(Equations, [Guard], Goals),
        First = (If -> Rest)
    ;   Goals = Equations,
        First = (If, Rest)
    ),
    conjunction(Goals, If),
    ways_body(Ways, Others).

%!  backward(+Store, +Goal, -Run)// is det.
%
%   Run is Goal, a Module:Body, as `ask` runs it. The list has `volatile` if it may answer otherwise
%   another time. The predicates that it reaches are noted in Store as backward(Predicate).

backward(Store, Module:Goal, Run) -->
    { reachable(Module:Goal, Predicates),
      findall(Trait, ( member(Each, Predicates), trait(Store, Each, Trait) ), Traits),
      (   memberchk(delays, Traits)
      ->  Run = zoglog_program_undefined:definite(Module:Goal, Module:Goal)
      ;   Run = Goal
      )
    },
    ( { memberchk(volatile, Traits) } -> [volatile] ; [] ).

trait(Store, Predicate, Trait) :-
    (   trie_lookup(Store, backward(Predicate), Traits)
    ->  true
    ;   findall(Each, checked_trait(Store, Predicate, Each), Found),
        sort(Found, Traits),
        trie_insert(Store, backward(Predicate), Traits)
    ),
    member(Trait, Traits).

checked_trait(Store, Predicate, Trait) :-
    predicate_head(Predicate, Module:Head, _),
    predicate_kind(Module:Head, Kind),
    (   Kind == primitive
    ->  Trait = (volatile)
    ;   Kind \== facts,
        Predicate = _:Indicator,
        forall(left_recursive(Store, Predicate, Ref),
               refuse(Store, clause(Ref, none), left_recursive(Indicator))),
        program_clause(Module:Head, Body, Ref),
        (   subgoal(Module, Body, Goal),
            allowed(Store, Goal, clause(Ref, (Head :- Body))),
            reads_program(Goal),
            Trait = (volatile)
        ;   body_delays(Body),
            Trait = delays
        )
    ).

%!  left_recursive(+Store, +Predicate, -Ref) is nondet.
%
%   Backward, the clause Ref of Predicate calls itself without end.

left_recursive(Store, Module:Indicator, Ref) :-
    (   trie_lookup(Store, left_recursive, Clauses)
    ->  true
    ;   trie_lookup(Store, root, Root),
        left_recursive_clauses(Root, Clauses),
        trie_insert(Store, left_recursive, Clauses)
    ),
    member(Ref-Indicator, Clauses),
    clause_property(Ref, predicate(Module:_)).
