:- module(zoglog_proof_requirements,
          [ later_requirements/3,       % @Body, @Failed, -Later
            independent/3,              % @Goals, @Failed, -Independent
            has_several_grounds/2,      % +Module, @Negated
            is_refusal/3,               % +Module, @Conclusion, @Negation
            open_result/3               % @Aggregate, -Open, -Result
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../program/goals', [conjunction/2, conjuncts/2, goal_form/3, has_cut/1]).
:- use_module('../program/predicates', [predicate_kind/2, program_clause/3]).

/** <module> What else a failure may show

The search and the checker must agree on these.
*/

%!  later_requirements(@Body, @Failed, -Later) is semidet.
%
%   Failed is a conjunct of Body, and Later is the conjunction of those after it that can be tried
%   although it failed. What follows a guard and its cut is no requirement.

later_requirements(Body, Failed, Later) :-
    conjuncts(Body, Goals),
    append(_, [Goal|After], Goals),
    Goal == Failed,
    !,
    \+ ( member(Each, After), has_cut(Each) ),
    independent(After, Failed, Independent),
    Independent \== [],
    conjunction(Independent, Later).

%!  independent(@Goals:list, @Failed, -Independent:list) is det.
%
%   Independent are the Goals that need no variable that Failed would have bound, even indirectly.

independent([], _, []).
independent([Goal|Goals], Failed, Independent) :-
    (   share_variables(Goal, Failed)
    ->  independent(Goals, Failed-Goal, Independent)
    ;   Independent = [Goal|Rest],
        independent(Goals, Failed, Rest)
    ).

share_variables(A, B) :-
    term_variables(B, Others),
    Others \== [],
    term_variables(A, Variables),
    member(Variable, Variables),
    member(Other, Others),
    Variable == Other,
    !.

%!  has_several_grounds(+Module, @Negated) is semidet.
%
%   Negated has several rules, and no open argument whose value could say which of them applied.

has_several_grounds(Module, Negated) :-
    ground(Negated),
    has_rules(Module, Negated, Definer),
    predicate_property(Definer:Negated, number_of_rules(Count)),
    Count > 1.

%!  is_refusal(+Module, @Conclusion, @Negation) is semidet.
%
%   Negation, the last condition for Conclusion, denies one list of requirements. Its reason then
%   goes on to the first that is not met.

is_refusal(Module, Conclusion, Negation) :-
    ground(Negation),
    Negation = (\+ Goal),
    has_rules(Module, Conclusion, _),
    has_rules(Module, Goal, Definer),
    predicate_property(Definer:Goal, number_of_clauses(1)),
    functor(Goal, Name, Arity, _),
    functor(Head, Name, Arity),
    \+ \+ ( program_clause(Definer:Head, Body, _), conjuncts(Body, [_, _|_]) ).

has_rules(Module, Goal, Definer) :-
    goal_form(Module, Goal, user(Definer)),
    predicate_kind(Definer:Goal, rules).

%!  open_result(@Aggregate, -Open, -Result) is semidet.
%
%   Aggregate was given its Result, and Open is the same goal with a variable in its place.

open_result(Aggregate, Open, Result) :-
    compound(Aggregate),
    compound_name_arguments(Aggregate, Name, Arguments),
    \+ compound_name_arity(Aggregate, findall, 4),
    once(append(Given, [Result], Arguments)),
    nonvar(Result),
    append(Given, [_], Others),
    compound_name_arguments(Open, Name, Others).
