:- module(zoglog_forward_checking,
          [ verify_proof/4              % +Module, +Proof, +Options, -Changes
          ]).
:- use_module(library(lists), [append/3, member/2, nth1/4]).
:- use_module('../program/effects', [effect_free/1, may_loop/1, reachable/2]).
:- use_module('../program/goals', [aggregate_parts/5, conjunction/2, conjuncts/2, goal_form/3]).
:- use_module('../program/internals', [moded_table/1, table_extreme/3]).
:- use_module('../program/predicates', [predicate_head/3]).
:- autoload('../explain/abduction', [holds_with/2]).
:- autoload('../proof/checker', [check_proof/4]).
:- autoload(closures, [closure/5, closure_store/2, free_closure/1]).
:- autoload(inner_goals, [closure_goal//5]).
:- autoload('../explain/doubts', [may_delay/1]).
:- autoload('../explain/why', [must_be_defined/2]).

/** <module> Checking a proof, which may have been derived forward

The proof checker calls negations and aggregates. Over a recursion that is not tabled, that call may
never return, though the rules have a closure. And a sum of floats depends on their order. A table with
`min` or `max` raises an error if it is given that argument. So where a proof was derived, such
goals run forward again.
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

% Fails unless Goal can run forward, and backward may loop, raise or round a sum otherwise.
forward_solutions(_, Module:Goal, Solutions) :-
    goal_form(Module, Goal, user(Definer)),
    table_extreme(Definer:Goal, Position, _),
    Goal =.. [Name|Arguments],
    nth1(Position, Arguments, Given, Others),
    nonvar(Given),
    nth1(Position, Opened, Best, Others),
    Open =.. [Name|Opened],
    \+ may_loop(Definer:Open),
    effect_free(Definer:Open),
    \+ gives_best(Definer:Open),
    !,
    findall(Module:Goal, ( Definer:Open, Best = Given ), Solutions).
forward_solutions(Root, Module:Goal, Solutions) :-
    once(( may_loop(Module:Goal) ; gives_best(Module:Goal) ; sums_floats(Module:Goal) )),
    catch(solutions(Root, Module:Goal, Solutions),
          error(zoglog(Kind, Reason), Context),
          (   Reason \= not_forward(_),
              Reason \= endless(_, _),
              throw(error(zoglog(Kind, Reason), Context))
          )).

% Goal calls a table with `min` or `max` with that argument given, which only a closure can answer.
gives_best(Goal) :-
    reachable(Goal, Predicates),
    once(( member(Predicate, Predicates), predicate_head(Predicate, Head, _), moded_table(Head) )),
    effect_free(Goal),
    catch(( call(Goal), fail ), error(uninstantiation_error(_), _), true).

sums_floats(Module:Goal) :-
    goal_form(Module, Goal, collect(_, _, _)),
    aggregate_parts(Goal, summary(Template), _, _, _),
    subsumes_term(sum(_), Template),
    effect_free(Module:Goal),
    Goal =.. [Name, _, Inner, _],
    \+ \+ ( call(Module:Name, Template, Inner, Sum), float(Sum) ).

solutions(Root, Module:Goal, Solutions) :-
    conjuncts(Goal, Goals),
    (   append(Before, [Cut], Goals),
        Cut == !
    ->  conjunction(Before, Guard),
        Body = (Guard -> true)
    ;   Body = Goal
    ),
    closure(Root, [body(Module:Body)], [], none, Id),
    call_cleanup(once(solutions(Id, Module:Body, Module:Goal, Solutions)), free_closure(Id)).

solutions(Id, Module:Body, Goal, Solutions) :-
    closure_store(Id, Store),
    phrase(closure_goal(Body, in(Store, Module, clause(none, none)), [], [], Run), Reads),
    \+ memberchk(volatile, Reads),
    findall(Goal, Module:Run, Solutions).
