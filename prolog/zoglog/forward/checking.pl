:- module(zoglog_forward_checking,
          [ may_loop/1,                 % +Module:Goal
            verify_proof/4              % +Module, +Proof, +Options, -Changes
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/effects', [calls/2, effect_free/1, reachable/2]).
:- use_module('../program/goals', [aggregate_parts/5, goal_form/3]).
:- autoload('../explain/abduction', [holds_with/2]).
:- autoload('../proof/checker', [check_proof/4]).
:- autoload(closures, [closure_store/2, kept_closure/5]).
:- autoload(inner_goals, [closure_goal//5]).
:- autoload('../explain/doubts', [may_delay/1]).
:- autoload('../explain/why', [must_be_defined/2]).

/** <module> Checking a proof, which may have been derived forward

The proof checker calls negations and aggregates. Over a recursion that is not tabled, that call may
never return, though the rules have a closure. And a sum of floats depends on their order. So where
a proof was derived, such goals run forward again.
*/

%!  verify_proof(+Module, +Proof:list, +Options:list, -Changes:list) is det.
%
%   As check_proof/4, with goals run as they were when Proof was made.

verify_proof(Module, Proof, Options, Changes) :-
    Proof = [step(_, _, _, _, Data, _)|_],
    (   memberchk(derived=_, Data)
    ->  All = [forward(zoglog_forward_checking:forward_solutions(Module))|Options]
    ;   All = Options
    ),
    check_proof(Module, Proof, [supposing(zoglog_forward_checking:holds_with)|All], Changes),
    Proof = [step(_, _, Claim, _, _, _)|_],
    (   \+ memberchk(answers=_, Data),
        may_delay(Module:Claim)
    ->  must_be_defined(Module, Proof)
    ;   true
    ).

:- public forward_solutions/3.

%!  may_loop(+Goal) is semidet.
%
%   Goal, a Module:Body, reaches a recursion that passes through no table.

may_loop(Goal) :-
    reachable(Goal, Predicates),
    trie_new(Done),
    member(Predicate, Predicates),
    loops(Predicate, [], Done),
    !.

loops(Module:Name/Arity, Above, Done) :-
    (   memberchk(Module:Name/Arity, Above)
    ->  true
    ;   trie_insert(Done, Module:Name/Arity),
        functor(Head, Name, Arity),
        \+ predicate_property(Module:Head, tabled),
        calls(Module:Name/Arity, Callees),
        member(user(Callee), Callees),
        loops(Callee, [Module:Name/Arity|Above], Done)
    ).

% Fails unless Goal can run forward, and backward may loop or round a sum otherwise.
forward_solutions(Root, Module:Goal, Solutions) :-
    ( may_loop(Module:Goal) -> true ; sums_floats(Module:Goal) ),
    catch(with_mutex(zoglog_forward, solutions(Root, Module:Goal, Solutions)),
          error(zoglog(Kind, Reason), Context),
          (   Reason \= not_forward(_, _),
              Reason \= endless(_, _),
              throw(error(zoglog(Kind, Reason), Context))
          )).

sums_floats(Module:Goal) :-
    goal_form(Module, Goal, collect(_, _, _)),
    aggregate_parts(Goal, summary(Template), _, _, _),
    subsumes_term(sum(_), Template),
    effect_free(Module:Goal),
    Goal =.. [Name, _, Inner, _],
    \+ \+ ( call(Module:Name, Template, Inner, Sum), float(Sum) ).

solutions(Root, Module:Goal, Solutions) :-
    phrase(closure_goal(Goal, in(Store, Module, clause(none, none)), [], [], Run), Reads),
    \+ memberchk(volatile, Reads),
    findall(derived(Predicate), member(derived(Predicate), Reads), Repeated),
    sort(Repeated, Relations),
    Relations \== [],
    kept_closure(Root, checking(Relations), Relations, [], Id),
    closure_store(Id, Store),
    findall(Module:Goal, Module:Run, Solutions).
