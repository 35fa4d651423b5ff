:- module(zoglog_induction_commands,
          [ induce/2,                   % :Positive, +Negative
            induce/3,                   % :Positive, +Negative, -Clauses
            induce/4                    % :Positive, +Negative, -Clauses, +Options
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../program/changes', [refresh/1]).
:- autoload(library(apply), [maplist/3]).
:- autoload(library(error), [must_be/2]).
:- autoload(learner, [induction/4]).
:- autoload(writing, [plain_clause/2, theory_text/5]).

/** <module> Learning rules from examples, at the top level

    ?- induce([grandmother(ann, cy), grandmother(eve, gus)], [grandmother(bob, di), ...], Clauses).
    Clauses = [(grandmother(A, B) :- mother(A, C), parent(C, B))].
*/

:- meta_predicate induce(:, +), induce(:, +, -), induce(:, +, -, +).

%!  induce(:Positive:list, +Negative:list) is det.
%
%   Print the rules that induce/3 finds, each with the examples that it covers and gets wrong.

induce(Qualified, Negative) :-
    reported(Qualified, Negative, [], Module, Goals, Report),
    theory_text(Module, Goals, [], Report, Text),
    format('~s', [Text]).

%!  induce(:Positive:list, +Negative:list, -Clauses:list) is det.
%!  induce(:Positive:list, +Negative:list, -Clauses:list, +Options:list) is det.
%
%   Clauses, over the program's own predicates, prove the ground goals Positive and not Negative, as
%   far as a short program can. They may include `:- table`. A warning tells of examples that they
%   get wrong. Options are:
%
%     | predicates(List)   | the only ones to use, each Name or Name/Arity |
%     | ignore(List)       | predicates and columns not to use |
%     | label(Index)       | this argument of the Positive goals is a class, and Negative is empty |
%     | max_rules(N)       | for each class; 30 |
%     | max_conditions(N)  | in one rule; 12 |
%     | holdout(Share)     | of the examples, to measure the accuracy on; 0.2 |
%     | seed(N)            | chooses those; 0 |
%     | timeout(Seconds)   | give the best so far after this long |

induce(Positive, Negative, Clauses) :-
    induce(Positive, Negative, Clauses, []).

induce(Qualified, Negative, Clauses, Options) :-
    reported(Qualified, Negative, Options, _, Goals, report(Rules, Wrong, _, Notes)),
    length(Goals, Count),
    Missed is popcount(Wrong),
    ( Missed =:= 0 -> Warnings = Notes ; Warnings = [wrong(Missed, Count)|Notes] ),
    forall(member(Note, Warnings), print_message(warning, zoglog_induction(Note))),
    maplist(plain_clause, Rules, Clauses).

reported(Qualified, Negative, Options, Module, Goals, Report) :-
    strip_module(Qualified, Module, Positive),
    must_be(list, Positive),
    must_be(list, Negative),
    refresh(Module),
    append(Positive, Negative, Goals),
    findall(Goal-Truth,
            ( member(Truth-Some, [true-Positive, false-Negative]), member(Goal, Some) ),
            Labelled),
    induction(Module, Labelled, Options, Report).
