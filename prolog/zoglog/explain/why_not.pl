:- module(zoglog_explain_why_not,
          [ failure_tree/4              % +Prover, +Module:Goal, +Effort, -Tree
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/2, append/3, member/2, nth1/4, reverse/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../program/builtins', [comparison/4]).
:- use_module('../program/columns', [shown_row/4]).
:- use_module('../program/goals',
              [called_goal/3, conjuncts/2, disjuncts/3, goal_form/3, sequence/3]).
:- use_module('../program/internals', [variant/2]).
:- use_module('../program/predicates', [predicate_kind/2, program_clause/3]).
:- use_module('../program/sources', [clause_source/2, fact_source/2]).
:- use_module('../proof/hooks', []).
:- use_module('../proof/lines', [as_it_is_now/2]).
:- use_module(instrument, [proved/3]).
:- use_module(traces, [trace_trees//3]).

/** <module> Why a goal fails

Each clause that could have proved the goal is run again, without side effects, to find the
solution of its conditions that gets furthest. That is its miss: the conditions that held, and the
one that then failed, which is explained in turn. Misses are ranked by how many conditions are
unmet, and then by how close a failed comparison came.

The search is bounded, by 300 clauses and by a multiple of the work that the goal itself took.
What lies beyond stays a failed step with no children.
*/

%!  failure_tree(+Prover, +Goal, +Effort:integer, -Tree) is det.
%
%   Tree explains why Goal, a Module:Body, failed after Effort inferences. Its root is Goal.

failure_tree(Prover, Module:Goal, Effort, node(failed, Goal, Source, Data, Children)) :-
    statistics(inferences, Now),
    Deadline is Now + 20 * Effort + 5_000_000,
    copy_term(Goal, Copy),
    failed(search(Prover, Deadline, 300), [], [], Module:Copy,
           node(_, _, Source, Data, Children)).

% failed(+Search, +Above, +Held, +Module:Goal, -Tree)
failed(Search, Above, Held, Module:Goal, Tree) :-
    (   zoglog_proof_hooks:goal_failure(Module:Goal, Held, Found)
    ->  Tree = Found
    ;   goal_form(Module, Goal, Form),
        form_failure(Form, Module:Goal, Search, Above, Found)
    ->  Tree = Found
    ;   Tree = node(failed, Goal, none, [], [])
    ).

form_failure(user(Definer), _:Goal, Search, Above, Tree) :-
    !,
    predicate_kind(Definer:Goal, Kind),
    (   Kind == facts
    ->  near_facts(Definer:Goal, Near),
        Tree = node(failed, Goal, none, [], Near)
    ;   Kind \== primitive,
        \+ ( member(Ancestor, Above), repeats(Kind, Ancestor, Goal) ),
        findall(Goal-Body-Ref, limit(50, program_clause(Definer:Goal, Body, Ref)), Clauses),
        clause_misses(Clauses, Definer, Search, Misses),
        ranked_trees(Misses, Search, [Goal|Above], Trees),
        (   Trees = [node(failed, _, Source, Data, Children)]
        ->  Tree = node(failed, Goal, Source, Data, Children)
        ;   Trees == []
        ->  near_facts(Definer:Goal, Near),
            Tree = node(failed, Goal, none, [], Near)
        ;   Tree = node(failed, Goal, none, [], Trees)
        )
    ).
form_failure(in(Module, Row), _:Goal, _, _, node(failed, Goal, none, [], Near)) :-
    Goal = 'by name'(_, _),
    !,
    goal_form(Module, Row, user(Definer)),
    near_facts(Definer:Row, Rows),
    findall(node(fact, Shown, Source, Data, []),
            ( member(node(fact, Fact, Source, Data, []), Rows),
              shown_row(Module, Goal, Fact, Shown)
            ),
            Near).
form_failure(not(Inner), Module:Goal, Search, _, node(failed, Goal, none, [], Trees)) :-
    !,
    Search = search(Prover, _, _),
    copy_term(Inner, Copy),
    bounded(Search, proved(Prover, Module:Copy, Trace)),
    trace_trees(Trace, Prover, tabled, Trees, []).
form_failure(or(_, _), Module:Goal, Search, Above, node(failed, Goal, none, [], Trees)) :-
    !,
    disjuncts(Module, Goal, Branches),
    maplist(branch_tree(Module, Search, Above), Branches, Trees).
form_failure(forall(If, Then), Module:Goal, Search, Above, node(failed, Goal, none, [], Trees)) :-
    !,
    Search = search(Prover, _, _),
    copy_term(If-Then, Case-Claim),
    bounded(Search, ( proved(Prover, Module:Case, Trace), \+ proved(Prover, Module:Claim, _) )),
    trace_trees(Trace, Prover, tabled, Trees, [Counterexample]),
    failed(Search, Above, [], Module:Claim, Counterexample).
form_failure(map(Closure, 1, _, _), Module:Goal, Search, Above, Tree) :-
    !,
    Goal = maplist(_, List),
    is_list(List),
    member(Element, List),
    called_goal(Module, call(Closure, [Element]), Called),
    Search = search(Prover, _, _),
    bounded(Search, \+ proved(Prover, Called, _)),
    failed(Search, Above, [], Called, Child),
    Tree = node(failed, Goal, none, [], [Child]).
form_failure(Form, Module:Goal, Search, Above, node(failed, Goal, none, [], Trees)) :-
    (   inner_goal(Form, Inner)
    ->  true
    ;   functor(Form, Name, _),
        ( memberchk(Name, [and, if]) -> true ; sequence(Form, Module, _) ),
        Inner = Goal
    ),
    body_miss(Search, Goal, Module:Inner, Miss, _),
    miss_trees(Miss, Search, Above, Trees).

inner_goal(catch(Goal, _, _), Goal).
inner_goal(filter(Goal, _, _), Goal).
inner_goal(collect(Goal, _, _), Goal).

% One tabled goal fails for the reasons that all the others of its recursion do.
repeats(tabled, Ancestor, Goal) :-
    functor(Ancestor, Name, Arity),
    functor(Goal, Name, Arity).
repeats(rules, Ancestor, Goal) :-
    variant(Ancestor, Goal).

branch_tree(Module, Search, Above, Branch, Tree) :-
    failed(Search, Above, [], Module:Branch, Tree).

% The fact that differs from Goal in one argument other than the first, if there is just one.
near_facts(Definer:Goal, Trees) :-
    Goal =.. [Name|Arguments],
    findall(Near,
            limit(2, ( Arguments = [Key|Others],
                       nonvar(Key),
                       nth1(Position, Others, _, Rest),
                       nth1(Position, Changed, _, Rest),
                       Near =.. [Name, Key|Changed],
                       clause(Definer:Near, true)
                     )),
            Found),
    (   Found = [Fact]
    ->  fact_source(Definer:Fact, Source),
        Trees = [node(fact, Fact, Source, [instead= @(true)], [])]
    ;   Trees = []
    ).

		 /*******************************
		 *            MISSES            *
		 *******************************/

clause_misses([], _, _, []).
clause_misses([Head-Body-Ref|Clauses], Definer, Search, Misses) :-
    clause_source(Ref, Source),
    (   body_miss(Search, Head, Definer:Body, Miss, Cut)
    ->  Misses = [Source-Miss|Rest]
    ;   Misses = Rest,
        Cut = false
    ),
    (   Cut == true
    ->  findall(Later-cut_off(Blocked),
                ( member(Blocked-_-Next, Clauses), clause_source(Next, Later) ),
                Rest)
    ;   clause_misses(Clauses, Definer, Search, Rest)
    ).

% A miss is miss(Head, Traces that held in reverse, Failed goal, Remaining goals, Ways that got
% as far). Fails if Body holds after all, as it may when side effects are skipped.
body_miss(Search, Head, Body, miss(Instance, Held, Failed, Remaining, Ways), Cut) :-
    Search = search(Prover, _, Left),
    Left > 0,
    Fewer is Left - 1,
    nb_setarg(3, Search, Fewer),
    Best = best(-1, _, none, 0, false),
    (   bounded(Search, ( attempt(Prover, Head, Body, Best) -> Holds = true ; Holds = false ))
    ->  Holds == false,
        arg(4, Best, Ways)
    ;   Ways = 1                        % the count was cut short, and so is not shown
    ),
    Best = best(_, _, at(Instance, Held, Failed, Remaining), _, Cut).

bounded(search(_, Deadline, _), Goal) :-
    statistics(inferences, Now),
    Limit is (Deadline - Now) // 2,
    Limit > 1000,
    within(Limit, Goal).

within(Limit, Goal) :-
    catch(call_with_inference_limit(once(Goal), Limit, Result), _, fail),
    Result \== inference_limit_exceeded.

attempt(Prover, Head, Body, Best) :-
    prolog_current_choice(Choice),
    advance([Body], [], 0, attempt(Prover, Head, Choice, Best)).

advance([], _, _, _).
advance([Module:Goal|Goals], Held, Count, Attempt) :-
    Attempt = attempt(Prover, _, Choice, Best),
    goal_form(Module, Goal, Form),
    Next is Count + 1,
    (   Form == cut
    ->  prolog_cut_to(Choice),
        nb_setarg(5, Best, true),
        advance(Goals, Held, Count, Attempt)
    ;   Goal \= 'by name'(_, _),
        sequence(Form, Module, Inner)
    *-> append(Inner, Goals, All),
        advance(All, Held, Count, Attempt)
    ;   Form = if(If, Then, Else)
    ->  (   proved(Prover, Module:If, Trace)
        ->  advance([Module:Then|Goals], [Trace|Held], Next, Attempt)
        ;   Else == fail
        ->  missed(Module:If, Goals, Held, Count, Attempt)
        ;   as_it_is_now(\+ If, Negation),
            advance([Module:Else|Goals], [[absent(Module:Negation)]|Held], Next, Attempt)
        )
    ;   proved(Prover, Module:Goal, Trace)
    *-> advance(Goals, [Trace|Held], Next, Attempt)
    ;   missed(Module:Goal, Goals, Held, Count, Attempt)
    ).

missed(Failed, Remaining, Held, Count, attempt(_, Head, _, Best)) :-
    Best = best(Furthest, Nearest, At, Before, _),
    Count >= Furthest,
    gap(Failed, Gap),
    (   Count > Furthest
    ->  Ways = 1
    ;   Ways is Before + 1
    ),
    nb_setarg(4, Best, Ways),
    (   ( Count > Furthest ; Gap < Nearest )
    ->  true
    ;   Gap =:= Nearest,
        earlier(Held, Failed, At)
    ),
    nb_setarg(1, Best, Count),
    nb_setarg(2, Best, Gap),
    nb_setarg(3, Best, at(Head, Held, Failed, Remaining)),
    fail.

% Among equal misses the first found is kept, but a table's order depends on the process's history.
earlier(Held, Failed, at(_, _, Other, _)) :-
    memberchk([tabled(_, _, _)], Held),
    Failed @< Other.

% How far apart the sides of a failed comparison are, from 0 to 1. Any other failure is 1.
gap(_:Goal, Gap) :-
    (   comparison(Goal, Left, Operator, Right),
        Operator \== (=\=),
        catch(Gap is abs(Left - Right) / max(1.0e-300, abs(Left) + abs(Right)), error(_, _), fail)
    ->  true
    ;   Gap = 1.0
    ).

ranked_trees(Misses, Search, Above, Trees) :-
    maplist(ranked(Search), Misses, Ranked),
    sort(1, @=<, Ranked, Sorted),
    pairs_values(Sorted, Nearest),
    maplist(candidate_tree(Search, Above), Nearest, Trees).

ranked(_, Source-cut_off(Head), rank(inf, 0, 0, 0)-(Source-cut_off(Head))) :-
    !.
ranked(search(Prover, _, _), Source-Miss, rank(Unmet, Gap, Progress, Round)-(Source-Miss)) :-
    Miss = miss(Head, Held, Failed, Remaining, _),
    (   Failed = _:Goal,
        repeats(tabled, Head, Goal)
    ->  Round = 1
    ;   Round = 0
    ),
    gap(Failed, Gap),
    length(Held, Count),
    Progress is -Count,
    copy_term(Remaining, Copy),
    foldl(unmet(Prover), Copy, 1, Unmet).

unmet(Prover, Module:Body, Count0, Count) :-
    conjuncts(Body, Goals),
    foldl(unmet_goal(Prover, Module), Goals, Count0, Count).

unmet_goal(Prover, Module, Goal, Count0, Count) :-
    (   within(20_000, proved(Prover, Module:Goal, _))
    ->  Count = Count0
    ;   Count is Count0 + 1
    ).

candidate_tree(Search, Above, Source-Miss, node(failed, Head, Source, [clause= @(true)], Trees)) :-
    (   Miss = cut_off(Head)
    ->  Trees = [node(failed, !, none, [clause= @(true)], [])]
    ;   arg(1, Miss, Head),
        miss_trees(Miss, Search, Above, Trees)
    ).

miss_trees(miss(_, Reversed, Module:Goal, _, Ways), Search, Above, Trees) :-
    Search = search(Prover, _, _),
    reverse(Reversed, Traces),
    append(Traces, Trace),
    trace_trees(Trace, Prover, tabled, Held, []),
    failed(Search, Above, Held, Module:Goal, Tree),
    with_others(Ways, Tree, Last),
    append(Held, [Last], Trees).

with_others(Ways, node(Kind, Goal, Source, Data0, Children),
            node(Kind, Goal, Source, Data, Children)) :-
    ( Ways == 1 -> Data = Data0 ; Data = [candidates=Ways|Data0] ).
