:- module(zoglog_explain_why_not,
          [ new_search/4,               % +Prover, +Effort, +Complete, -Search
            search_prover/2,            % +Search, -Prover
            allowance/3,                % +Search, +Most, -Limit
            failure_tree/3,             % +Search, +Module:Goal, -Tree
            side_tree/3                 % +Search, +Module:Goal, -Tree
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/2, append/3, member/2, nth1/4]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module(library(record), [(record)/1, op(_, _, record)]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../program/columns', [named_row/3, shown_row/4]).
:- use_module('../program/goals',
              [called_goal/3, conjuncts/2, disjuncts/3, goal_form/3, has_cut/1, sequence/3]).
:- use_module('../program/internals', [variant/2]).
:- use_module('../program/predicates', [predicate_kind/2, program_clause/3]).
:- use_module('../program/sources', [clause_source/2, fact_source/2]).
:- use_module('../proof/hooks', []).
:- use_module('../proof/requirements',
              [has_several_grounds/2, later_requirements/3, open_result/3]).
:- use_module(instrument, [clause_trace/6, proved/3]).
:- use_module(misses, [furthest_misses/6, gap/2, within/2]).
:- use_module(traces, [trace_trees//3]).
:- autoload('../proof/grammars', [furthest_word/2]).

/** <module> Why a goal fails

Each clause that could have proved the goal is run again, without side effects, to find the
solutions of its conditions that get furthest (misses.pl). The condition that fails in each is
searched in turn, and the nearest miss is kept. The search gives a Distance-Plan, and only the plan
that wins is made into a tree. A plan is one of

  | leaf(Goal)               | a fact, a built-in or a negation |
  | stopped(Goal, Data)      | a goal that is not looked into |
  | cut_off(Head, Source)    | a clause that an earlier cut rules out |
  | ways(Goal, Data, Plans)  | the clauses or branches of Goal, nearest first |
  | after(Goal, Trace, Plan) | a counter-example |
  | body(Source, Data, Miss, Ways, Plan) | Plan is that of the condition that failed in Miss |

Distances are in the standard order of `distance(Words, Unmet, Regress, Gap, Round, Inner)`: the
words that a grammar left unread, the conditions that are unmet, how few held, how close a failed
comparison came, whether the failure is only a recursion, and the distance of the failure.
*/

% `clauses` and `trials` are fuel(Count): for the first miss of each clause, and for its rivals.
% `rivals` says whether the goal competes with `none`, with other `clauses` or other `solutions`.
:- record search(prover, deadline, complete, clauses, trials, width=30, above=[], rivals=none,
                 words=none).

%!  new_search(+Prover, +Effort:integer, +Complete:boolean, -Search) is det.
%!  search_prover(+Search, -Prover) is det.
%!  allowance(+Search, +Most:integer, -Limit:integer) is det.
%
%   Search explains the failures around a goal that took Effort inferences, and may take 20 times as
%   many. Its next part may take Limit. If it is Complete, a clause goes on after a failure.

new_search(Prover, Effort, Complete, Search) :-
    statistics(inferences, Now),
    Deadline is Now + 20 * Effort + 5_000_000,
    make_search([prover(Prover), deadline(Deadline), complete(Complete)], Search).

allowance(Search, Most, Limit) :-
    search_deadline(Search, Deadline),
    statistics(inferences, Now),
    Limit is min(Most, (Deadline - Now) // 2 - 1000).

bounded(Search, Goal) :-
    allowance(Search, 1 << 60, Limit),
    within(Limit, Goal).

%!  failure_tree(+Search, +Goal, -Tree) is det.
%!  side_tree(+Search, +Goal, -Tree) is det.
%
%   Tree explains why Goal, a Module:Body, fails. Its root is Goal. A side tree is for a failure
%   that did not decide the query, and gets a smaller search.

failure_tree(Search0, Goal, Tree) :-
    fuelled(300, 2000, Search0, Search),
    goal_tree(Search, Goal, Tree).

side_tree(Search0, Goal, Tree) :-
    fuelled(30, 30, Search0, Search1),
    set_width_of_search(3, Search1, Search),
    goal_tree(Search, Goal, Tree).

fuelled(Clauses, Trials, Search0, Search) :-
    set_clauses_of_search(fuel(Clauses), Search0, Search1),
    set_trials_of_search(fuel(Trials), Search1, Search).

goal_tree(Search, Module:Goal, node(failed, Goal, Source, Data, Children)) :-
    copy_term(Goal, Copy),
    nearest(Search, Module:Copy, _-Plan),
    plan_tree(Plan, Search, [], node(_, _, Source, Data, Children)).

		 /*******************************
		 *          THE SEARCH          *
		 *******************************/

nearest(Search0, Module:Goal, Found) :-
    goal_form(Module, Goal, Form),
    reading(Form, Goal, Search0, Search),
    (   form_nearest(Form, Module:Goal, Search, Nearest)
    ->  Found = Nearest
    ;   distance(Search, 2, Distance),
        Found = Distance-stopped(Module:Goal, [cut= @(true)])
    ).

% Within a grammar, the last list that a goal is given is what is still to be read.
reading(Form, Goal, Search0, Search) :-
    (   (   Form = phrase(_, Words, _)
        ;   \+ search_words(Search0, none),
            compound(Goal),
            compound_name_arity(Goal, _, Arity),
            Place is Arity - 1,
            arg(Place, Goal, Words)
        ),
        is_list(Words)
    ->  length(Words, Count),
        set_words_of_search(Count, Search0, Search)
    ;   Search = Search0
    ).

distance(Search, Unmet, distance(Words, Unmet, 0, 1.0, 0, 0)) :-
    search_words(Search, Words).

% Fails if the search has run out.
form_nearest(user(Definer), _:Goal, Search, Found) :-
    !,
    predicate_kind(Definer:Goal, Kind),
    search_above(Search, Above),
    (   memberchk(Kind, [facts, primitive])
    ->  leaf(Search, Definer:Goal, Found)
    ;   member(Ancestor, Above),
        repeats(Kind, Ancestor, Goal)
    ->  distance(Search, 1, Distance),
        Found = Distance-stopped(Definer:Goal, [])
    ;   findall(Goal-Body-Ref, limit(51, program_clause(Definer:Goal, Body, Ref)), Clauses),
        set_above_of_search([Goal|Above], Search, Below),
        clauses_nearest(Clauses, Definer:Goal, Below, Found)
    ).
form_nearest(or(_, _), Module:Goal, Search0, Distance-ways(Module:Goal, [], Plans)) :-
    !,
    disjuncts(Module, Goal, Branches),
    among_clauses(Search0, Search),
    findall(Found, ( member(Branch, Branches), branch_nearest(Search, Module:Branch, Found) ), All),
    keysort(All, Sorted),
    Sorted = [Distance-_|_],
    pairs_values(Sorted, Plans).
form_nearest(forall(If, Then), Module:Goal, Search, Distance-after(Goal, Trace, Plan)) :-
    !,
    search_prover(Search, Prover),
    copy_term(If-Then, Case-Claim),
    bounded(Search, ( proved(Prover, Module:Case, Trace), \+ proved(Prover, Module:Claim, _) )),
    nearest(Search, Module:Claim, Distance-Plan).
form_nearest(map(Closure, 1, _, _), Module:Goal, Search, Distance-after(Goal, [], Plan)) :-
    Goal = maplist(_, List),
    is_list(List),
    search_prover(Search, Prover),
    member(Element, List),
    called_goal(Module, call(Closure, [Element]), Called),
    bounded(Search, \+ proved(Prover, Called, _)),
    !,
    nearest(Search, Called, Distance-Plan).
form_nearest(Form, Module:Goal, Search, Found) :-
    (   inner_goal(Form, Module:Goal, Inner),
        \+ ( Form = collect(_, _, _), actual_result(Search, Module:Goal, _) ),
        body_misses(Search, Goal, Inner, Outcome),
        Outcome \== holds
    ->  (   Form = phrase(_, _, _), furthest_word(Module:Goal, Data) -> true ; Data = [] ),
        Outcome = misses(Misses, Ways, _),
        misses_nearest(Misses, Ways, none, Data, Search, Distance-Plan),
        Found = Distance-ways(Module:Goal, [], [Plan])
    ;   leaf(Search, Module:Goal, Found)
    ).

% A lone condition counts as a body, so that branches compare as clauses do.
branch_nearest(Search, Module:Branch, Distance-Plan) :-
    nearest(Search, Module:Branch, Inner-Plan),
    (   Plan = leaf(Goal)
    ->  Inner = distance(Words, Unmet, _, _, _, _),
        gap(Goal, Gap),
        Distance = distance(Words, Unmet, 0, Gap, 0, Inner)
    ;   Distance = Inner
    ).

among_clauses(Search0, Search) :-
    (   search_rivals(Search0, none)
    ->  set_rivals_of_search(clauses, Search0, Search)
    ;   Search = Search0
    ).

actual_result(Search, Module:Aggregate, Trace) :-
    search_prover(Search, Prover),
    copy_term(Aggregate, Copy),
    open_result(Copy, Open, _),
    bounded(Search, proved(Prover, Module:Open, Trace)).

inner_goal(catch(Goal, _, _), Module:_, Module:Goal).
inner_goal(filter(Goal, _, _), Module:_, Module:Goal).
inner_goal(collect(Goal, _, _), Module:_, Module:Goal).
inner_goal(and(_, _), Goal, Goal).
inner_goal(if(_, _, _), Goal, Goal).
inner_goal(phrase(Body, List, Rest), Module:_, Called) :-
    called_goal(Module, phrase(Body, List, Rest), Called),
    \+ has_cut(Called).
inner_goal(Form, Module:Goal, Module:Goal) :-
    Form \= phrase(_, _, _),
    Goal \= 'by name'(_, _),
    once(sequence(Form, Module, _)).

% A row that is like no other is further off than one that differs from another in one place.
leaf(Search, Module:Goal, Distance-leaf(Module:Goal)) :-
    (   search_rivals(Search, solutions),
        table_row(Module:Goal, Definer:Row),
        Row =.. [_, _|Others],
        member(Other, Others),
        nonvar(Other),
        \+ near_fact(Definer:Row, _)
    ->  distance(Search, 1.5, Distance)
    ;   distance(Search, 1, Distance)
    ).

% One tabled goal fails for the reasons that all the others of its recursion do.
repeats(tabled, Ancestor, Goal) :-
    functor(Ancestor, Name, Arity),
    functor(Goal, Name, Arity).
repeats(rules, Ancestor, Goal) :-
    variant(Ancestor, Goal).

clauses_nearest([], Goal, Search, Found) :-
    leaf(Search, Goal, Found).
clauses_nearest([Clause|Clauses], Definer:Goal, Search0,
                Distance-ways(Definer:Goal, Data, Plans)) :-
    clause_misses([Clause|Clauses], Definer, Search0, Outcomes, Data),
    ( Clauses == [] -> Search = Search0 ; among_clauses(Search0, Search) ),
    maplist(clause_nearest(Search), Outcomes, Found),
    keysort(Found, Sorted),
    pairs_values(Sorted, Plans),
    (   Sorted = [Distance-_|_]
    ->  true
    ;   Data == [],
        distance(Search, 1, Distance)
    ).

% All the clauses are run before any is looked into, so that each gets its share of the search.
clause_misses(Clauses, Definer, Search, Outcomes, Data) :-
    clause_misses(Clauses, 50, Definer, Search, Outcomes, Data).

clause_misses([], _, _, _, [], []).
clause_misses([Head-Body-Ref|Clauses], Left, Definer, Search, Outcomes, Data) :-
    clause_source(Ref, Source),
    (   succ(Fewer, Left),
        body_misses(Search, Head, Definer:Body, Outcome)
    ->  (   Outcome = misses(Misses, Ways, Cut)
        ->  Outcomes = [misses(Source, Misses, Ways)|Rest]
        ;   Outcomes-Cut = Rest-false       % as it may when side effects are skipped
        ),
        (   Cut == true
        ->  findall(cut_off(Later, Blocked),
                    ( member(Blocked-_-Next, Clauses), clause_source(Next, Later) ),
                    Rest),
            Data = []
        ;   clause_misses(Clauses, Fewer, Definer, Search, Rest, Data)
        )
    ;   Outcomes-Data = []-[cut= @(true)]
    ).

body_misses(Search, Head, Body, Outcome) :-
    search_clauses(Search, Fuel),
    Fuel = fuel(Left),
    succ(Fewer, Left),
    nb_setarg(1, Fuel, Fewer),
    search_prover(Search, Prover),
    search_width(Search, Width),
    allowance(Search, 1 << 60, Limit),
    furthest_misses(Prover, Head, Body, Width, Limit, Outcome),
    Outcome \= misses([], _, _).

clause_nearest(Search, misses(Source, Misses, Ways), Found) :-
    misses_nearest(Misses, Ways, Source, [clause= @(true)], Search, Found).
clause_nearest(_, cut_off(Source, Head), distance(z, 0, 0, 0, 0, 0)-cut_off(Head, Source)).

misses_nearest([First|Others], Ways, Source, Data, Search0, Distance-Plan) :-
    ( Others == [] -> Search = Search0 ; set_rivals_of_search(solutions, Search0, Search) ),
    miss_nearest(Search, First, Found),
    search_trials(Search, Trials),
    set_clauses_of_search(Trials, Search, Trying),
    foldl(nearer(Trying), Others, Found, Distance-(Miss-Inner)),
    Plan = body(Source, Data, Miss, Ways, Inner).

nearer(Search, Miss, Least-Best, Nearer) :-
    (   \+ search_clauses(Search, fuel(0)),
        miss_nearest(Search, Miss, Distance-Found),
        Distance @< Least
    ->  Nearer = Distance-Found
    ;   Nearer = Least-Best
    ).

miss_nearest(Search, Miss, distance(Words, Unmet, Regress, Gap, Round, Inner)-(Miss-Plan)) :-
    Miss = miss(Head, _, Held, Module:Failed, Remaining),
    nearest(Search, Module:Failed, Inner-Plan),
    Inner = distance(Words, Below, _, _, _, _),
    (   \+ search_rivals(Search, none)
    ->  copy_term(Remaining, Copy),
        foldl(unmet(Search), Copy, Below, Unmet)
    ;   Unmet = Below
    ),
    gap(Module:Failed, Gap),
    length(Held, Count),
    Regress is -Count,
    ( repeats(tabled, Head, Failed) -> Round = 1 ; Round = 0 ).

unmet(Search, Module:Body, Count0, Count) :-
    conjuncts(Body, Goals),
    foldl(unmet_goal(Search, Module), Goals, Count0, Count).

unmet_goal(Search, Module, Goal, Count0, Count) :-
    search_prover(Search, Prover),
    allowance(Search, 20_000, Limit),
    ( within(Limit, proved(Prover, Module:Goal, _)) -> Count = Count0 ; Count is Count0 + 1 ).

		 /*******************************
		 *           THE TREE           *
		 *******************************/

% plan_tree(+Plan, +Search, +Held, -Tree): Held are the trees of the conditions before.
plan_tree(leaf(Module:Goal), Search, Held, Tree) :-
    (   zoglog_proof_hooks:goal_failure(Module:Goal, Held, Found)
    ->  Tree = Found
    ;   goal_form(Module, Goal, Form),
        causes(Form, Module:Goal, Search, Trees)
    ->  Tree = node(failed, Goal, none, [], Trees)
    ;   Tree = node(failed, Goal, none, [], [])
    ).
plan_tree(stopped(_:Goal, Data), _, _, node(failed, Goal, none, Data, [])).
plan_tree(cut_off(Head, Source), _, _,
          node(failed, Head, Source, [clause= @(true)],
               [node(failed, !, none, [clause= @(true)], [])])).
plan_tree(ways(_:Goal, Data, Plans), Search, _, Tree) :-
    maplist(way_tree(Search), Plans, Trees),
    (   Data == [],
        Trees = [node(failed, _, Source, Own, Children)]
    ->  Tree = node(failed, Goal, Source, Own, Children)
    ;   Tree = node(failed, Goal, none, Data, Trees)
    ).
plan_tree(after(Goal, Trace, Plan), Search, _, node(failed, Goal, none, [], Trees)) :-
    search_prover(Search, Prover),
    trace_trees(Trace, Prover, tabled, Trees, [Tree]),
    way_tree(Search, Plan, Tree).
plan_tree(body(Source, Data, Miss, Ways, Plan), Search, _,
          node(failed, Head, Source, Data, Trees)) :-
    arg(1, Miss, Head),
    miss_trees(Miss, Ways, Plan, Search, Trees).

way_tree(Search, Plan, Tree) :-
    plan_tree(Plan, Search, [], Tree).

miss_trees(Miss, Ways, Plan, Search, Trees) :-
    Miss = miss(_, _, Reversed, _:Goal, _),
    search_prover(Search, Prover),
    held_trees(Reversed, Prover, [], Held),
    plan_tree(Plan, Search, Held, node(Kind, _, Source, Own, Children)),
    ( integer(Ways), Ways > 1 -> Data = [candidates=Ways|Own] ; Data = Own ),
    ( Ways \== unknown, later_trees(Miss, Search, Found) -> Later = Found ; Later = [] ),
    append(Held, [node(Kind, Goal, Source, Data, Children)|Later], Trees).

held_trees([], _, Trees, Trees).
held_trees([Trace|Earlier], Prover, Later, Trees) :-
    trace_trees(Trace, Prover, tabled, These, Later),
    held_trees(Earlier, Prover, These, Trees).

% A recursion is not followed past a failed condition, which may be what ends it.
later_trees(miss(Head, Module:Body, _, _:Failed, _), Search, Trees) :-
    search_complete(Search, true),
    later_requirements(Body, Failed, Later),
    conjuncts(Later, Goals),
    \+ ( member(Goal, Goals), repeats(tabled, Head, Goal) ),
    search_prover(Search, Prover),
    search_width(Search, Width),
    allowance(Search, 1_000_000, Limit),
    furthest_misses(Prover, Head, Module:Later, Width, Limit, misses(Misses, Ways, _)),
    Ways \== unknown,
    misses_nearest(Misses, Ways, none, [], Search, _-body(_, _, Miss, _, Plan)),
    miss_trees(Miss, Ways, Plan, Search, Trees).

causes(not(Inner), Module:_, Search, Trees) :-
    !,
    search_prover(Search, Prover),
    copy_term(Inner, Copy),
    Proved = proved(Prover, Module:Copy, Each),
    (   search_complete(Search, true),
        (   has_several_grounds(Module, Inner)
        ->  Different = distinct(Ref, ( Proved, used_clause(Each, Prover, Ref) ))
        ;   \+ ground(Inner),
            goal_form(Module, Inner, user(_)),
            Different = distinct(Copy, Proved)
        ),
        allowance(Search, 100_000, Limit),
        within(Limit, findall(Each, limit(5, Different), Traces))
    ->  append(Traces, Trace)
    ;   bounded(Search, Proved),
        Trace = Each
    ),
    trace_trees(Trace, Prover, tabled, Trees, []).
causes(collect(_, _, _), Module:Goal, Search, Trees) :-
    !,
    actual_result(Search, Module:Goal, Trace),
    search_prover(Search, Prover),
    trace_trees(Trace, Prover, tabled, Trees, []).
causes(_, Module:Goal, _, [node(fact, Shown, Source, [instead= @(true)], [])]) :-
    table_row(Module:Goal, Definer:Row),
    findall(Near, limit(2, near_fact(Definer:Row, Near)), [Fact]),
    fact_source(Definer:Fact, Source),
    shown_row(Module, Goal, Fact, Shown).

used_clause([clause(_, Ref, _)], _, Ref).
used_clause([call(_, Packed)], Prover, Ref) :-
    clause_trace(Prover, Packed, _, Ref, _, _).

table_row(Module:Goal, Definer:Row) :-
    ( named_row(Module, Goal, Named) -> Row = Named ; Row = Goal ),
    goal_form(Module, Row, user(Definer)),
    \+ predicate_kind(Definer:Row, primitive).

% Near is a fact that differs from Goal in one argument other than the first.
near_fact(Definer:Goal, Near) :-
    Goal =.. [Name, Key|Others],
    nonvar(Key),
    nth1(Position, Others, Other, Rest),
    nonvar(Other),
    nth1(Position, Changed, _, Rest),
    Near =.. [Name, Key|Changed],
    clause(Definer:Near, true).
