:- module(zoglog_proof_requirements,
          [ later_requirements/3,       % @Body, @Failed, -Later
            independent/3,              % @Goals, @Failed, -Independent
            open_result/3               % @Aggregate, -Open, -Result
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../program/goals', [conjunction/2, conjuncts/2, has_cut/1]).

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
