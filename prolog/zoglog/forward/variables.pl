:- module(zoglog_forward_variables,
          [ all_bound/2,                % @Term, @Bound
            occurs_in/2,                % @Bound, @Variable
            split_variables/4           % @Term, @Bound, -Known, -Unknown
          ]).
:- use_module(library(apply), [partition/4]).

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
