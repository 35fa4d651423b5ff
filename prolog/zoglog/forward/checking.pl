:- module(zoglog_forward_checking,
          [ may_loop/1,                 % +Module:Goal
            forward_solutions/3         % +Root, +Module:Goal, -Solutions
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/effects', [calls/2, effect_free/1, reachable/2]).
:- autoload(closures, [closure_store/2, kept_closure/5]).
:- autoload(inner_goals, [closure_goal//5]).

/** <module> Calling a goal that only forward chaining can finish

The proof checker calls negations and aggregates. Over a recursion that is not tabled, that call may
never return, though the rules have a closure. And a sum of floats depends on their order.
*/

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

%!  forward_solutions(+Root, +Goal, -Solutions:list) is semidet.
%
%   Solutions are the instances of Goal, a Module:Body, that hold in the closure of Root.
%   Fails unless Goal can run forward, and backward may loop or round a sum otherwise.

forward_solutions(Root, Module:Goal, Solutions) :-
    ( may_loop(Module:Goal) -> true ; sums_floats(Module:Goal) ),
    catch(with_mutex(zoglog_forward, solutions(Root, Module:Goal, Solutions)),
          error(zoglog(Kind, Reason), Context),
          (   Reason \= not_forward(_, _),
              Reason \= endless(_, _),
              throw(error(zoglog(Kind, Reason), Context))
          )).

sums_floats(Module:Goal) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [Template, Inner, _]),
    memberchk(Name, [aggregate, aggregate_all]),
    subsumes_term(sum(_), Template),
    effect_free(Module:Goal),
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
