:- module(zoglog_forward_variables,
          [ all_bound/2,                % @Term, @Bound
            known_positions/3,          % @Arguments, @Bound, -Known
            occurs_in/2,                % @Bound, @Variable
            split_variables/4           % @Term, @Bound, -Known, -Unknown
          ]).
:- use_module(library(apply), [partition/4]).
:- use_module(library(lists), [nth1/3]).

/** <module> Which variables have values at a place in a rule

Bound is any term, and stands for the set of its variables.
*/

%!  all_bound(@Term, @Bound) is semidet.
%!  occurs_in(@Bound, @Term) is semidet.
%
%   Every variable of Term is in Bound.

all_bound(Term, Bound) :-
    \+ \+ ( numbervars(Bound, 0, _), ground(Term) ).

occurs_in(Bound, Term) :-
    all_bound(Term, Bound).

%!  split_variables(@Term, @Bound, -Known:list, -Unknown:list) is det.
%
%   Of the variables of Term, Known are in Bound and Unknown are not.

split_variables(Term, Bound, Known, Unknown) :-
    term_variables(Term, Variables),
    partition(occurs_in(Bound), Variables, Known, Unknown).

%!  known_positions(@Arguments:list, @Bound, -Known:list) is det.
%
%   Known are the positions of the Arguments that have all their variables in Bound.

known_positions(Arguments, Bound, Known) :-
    findall(Position, ( nth1(Position, Arguments, Argument), all_bound(Argument, Bound) ), Known).
