:- module(zoglog_sql_rewriting,
          [ linear_strata/3,            % +Members, +Rules, -Strata
            lighter_ways/2,             % +Rule, -Rules
            reads_any/2                 % +Members, +Rule
          ]).
:- use_module(library(apply), [include/3, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, member/2, permutation/2, select/3]).
:- use_module('../forward/roles', [best_column/3]).
:- use_module('../forward/rules', [runs/1]).
:- use_module('../forward/strata', [rule_read/3]).
:- use_module('../forward/variables', [all_bound/2, split_variables/4]).

/** <module> Rules that give the same facts with smaller joins

DuckDB joins two tables at a time, and makes a row for each proof of a fact. Some common shapes of
rule would make it cubic. Proofs never come from SQL, so it may have other rules than were written.
*/

%!  linear_strata(+Members:list, +Rules:list, -Strata:list) is det.
%
%   Strata, each Members-Rules, derive what this one does. With `p(X, Y) :- p(X, Z), p(Z, Y)`, the
%   other rules of p give its `steps`, and p takes one of those at a time. A longer chain of
%   recursive matches is joined two at a time, so that the repeats of each join are dropped early.

linear_strata(Members, Rules, Strata) :-
    (   select(Rule, Rules, Rest),
        transitive(Rule, Relation)
    ->  Steps = steps(Relation),
        partition(concludes(Relation), Rest, Own, Others),
        maplist(with_head(Steps), Own, Given),
        Linear = [ rule(Relation, [X, Y], [match(Steps, [X, Y])], none, none),
                   rule(Relation, [X, Y], [match(Steps, [X, Z]), match(Relation, [Z, Y])], none, none)
                 | Others
                 ],
        (   include(reads_any(Members), Given, [])
        ->  Strata = [[Steps]-Given|Later],
            linear_strata(Members, Linear, Later)
        ;   append(Given, Linear, All),
            linear_strata([Steps|Members], All, Strata)
        )
    ;   select(Rule, Rules, Rest),
        length(Rules, Number),
        Members = [Named|_],
        paired(Members, Rule, pair(Named, Number), Parts)
    ->  append(Parts, Rest, All),
        linear_strata([pair(Named, Number)|Members], All, Strata)
    ;   Strata = [Members-Rules]
    ).

% The relation Pair has what the rest of the rule needs of its first two matches.
paired(Members, rule(Relation, Arguments, Literals, _, _), Pair, [First, Second]) :-
    \+ best_column(Relation, _, _),
    include(runs, Literals, [A, B, C|Later]),
    forall(member(Each, [A, B, C|Later]), ( Each = match(Read, _), memberchk(Read, Members) )),
    split_variables(A, B, Shared, _),
    \+ all_bound(Shared, Arguments-C-Later),
    split_variables(A-B, Arguments-C-Later, Kept, _),
    First = rule(Pair, Kept, [A, B], none, none),
    Second = rule(Relation, Arguments, [match(Pair, Kept), C|Later], none, none).

transitive(rule(Relation, Arguments, Literals, _, _), Relation) :-
    include(runs, Literals, Running),
    Running = [_, _],
    permutation(Running, Matches),
    Arguments-Matches =@= [X, Y]-[match(Relation, [X, Z]), match(Relation, [Z, Y])].

concludes(Relation, Rule) :-
    arg(1, Rule, Relation).

with_head(Relation, rule(_, Arguments, Literals, Ref, Clause),
          rule(Relation, Arguments, Literals, Ref, Clause)).

%!  reads_any(+Members:list, +Rule) is semidet.
%
%   Rule reads one of the relations Members.

reads_any(Members, Rule) :-
    rule_read(Rule, Relation, _),
    memberchk(Relation, Members),
    !.

%!  lighter_ways(+Rule, -Rules:list) is det.
%
%   Rules give what Rule does. If it starts with a cycle, as `e(X, Y), e(Y, Z), e(X, Z)` is, any one
%   order of joins may make far more rows than it keeps. So each X and Y takes Z from whichever match
%   has fewer, and looks for it in the other.

lighter_ways(Rule, Rules) :-
    Rule = rule(Relation, Arguments, Literals, Ref, Clause),
    include(runs, Literals, Running),
    (   Running = [First, A, B|Later],
        forall(member(Each, [First, A, B]), Each = match(_, _)),
        split_variables(A, First, KnownA, [New|More]),
        split_variables(B, First, KnownB, NewB),
        all_bound(New-More, NewB),
        all_bound(NewB, New-More),
        \+ all_bound(KnownA, KnownB),
        \+ all_bound(KnownB, KnownA)
    ->  findall(rule(Relation, Arguments, [First, fewer(Sense, A, B), Light, present(Heavy)|Later],
                     Ref, Clause),
                member(Sense-Light-Heavy, [true-A-B, false-B-A]),
                Rules)
    ;   Rules = [Rule]
    ).
