:- module(zoglog_sql_refusals,
          [ refusal_trees/3             % +Module:Goal, -Trees, -Doubt
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, member/2, nth1/4, select/3]).
:- use_module('../program/builtins', [comparison/4, evaluates/2]).
:- use_module('../program/columns', [named_row/3, shown_row/4]).
:- use_module('../program/goals',
              [conjunction/2, conjuncts/2, disjuncts/3, goal_form/3, has_cut/1, sequence/3]).
:- use_module('../program/predicates', [predicate_kind/2]).
:- use_module('../program/sources', [clause_source/2]).
:- use_module('../proof/requirements', [has_several_grounds/2, open_result/3]).
:- use_module(aggregates, [summary/5]).
:- use_module(misses).
:- use_module(nodes).
:- use_module(numbers, [as_number/2]).
:- use_module(proofs, [proof_goal/3, step_tree/2, traced//4, unread_cells/3]).
:- use_module(streams, [continued//3, stream_doubt/2, stream_holds/2]).
:- use_module(unfolding, [first_solution/3, matching_clauses/2, solutions/5]).
:- use_module(values, [value_nodes/2]).

/** <module> Why a goal fails, for all rows at once

explain/why_not.pl and explain/misses.pl choose the nearest miss of one goal. This makes the same
choice for every row, as conditions, and keeps only the path that a reason reads. A change to their
choice needs the same change here; the tests compare the two on random rules.

A search is search(Ranked, Several, Above). Ranked is `true` if the goal may have rivals, so that
its distance is needed. Several holds where it has a rival solution. Above are its callers.
*/

%!  refusal_trees(+Goal, -Trees:list, -Doubt) is det.
%
%   Where Goal, a Module:Body, fails and Doubt does not hold, one If-Tree of Trees explains it.

refusal_trees(Module:Goal, Trees, Doubt) :-
    nearest(search(false, false, []), Module:Goal, Found),
    each_tree(as_goal(Goal), Found, Miss),
    miss_trees(Miss, Trees, Doubt).

as_goal(Goal, node(Kind, _, Source, Data, Children), node(Kind, Goal, Source, Data, Children)).

nearest(Search, Module:Goal, Miss) :-
    Search = search(Ranked, Several, _),
    goal_form(Module, Goal, Form),
    remembered(nearest(Ranked, Several, Module:Goal), Miss,
               ( form_nearest(Form, Module:Goal, Search, Miss) -> true ; unknown_miss(Miss) )).

form_nearest(user(Definer), _:Goal, Search, Miss) :-
    !,
    (   predicate_kind(Definer:Goal, facts)
    ->  leaf(Search, Definer:Goal, Miss)
    ;   clauses_nearest(Definer:Goal, Search, Miss)
    ).
form_nearest(or(_, _), Module:Goal, search(_, Several, Above), Miss) :-
    !,
    disjuncts(Module, Goal, Branches),
    length(Branches, Count),
    Count =< 4,                         % or the words would depend on the order of them all
    findall(Found,
            ( select(Branch, Branches, Others),
              branch_nearest(search(true, Several, Above), Module, Branch, Own),
              each_tree(among(Goal, Others), Own, Found)
            ),
            Misses),
    nearest_of(Misses, Miss).
form_nearest(forall(If, Then), Module:Goal, Search, Miss) :-
    !,
    phrase(traced(If, Module, [], Run), Steps),
    first_solution(Module:(call(Run), \+ Then), Steps-Then, Stream),
    stream_miss(Stream, counterexample(Search, Module, Goal), Miss).
form_nearest(collect(Inner, _, _), Module:Goal, Search, Miss) :-
    !,
    copy_term(Goal, Copy),
    (   open_result(Copy, Open, _)
    ->  phrase(traced(Open, Module, [], Run), Steps),
        first_solution(Module:Run, Steps, Stream)
    ;   Stream = []
    ),
    stream_miss(Stream, leaf_with(Goal), Actual),
    body_nearest(true, Goal, Module:Inner, none-[], Search, Empty, _),
    or_else(Actual, Empty, Miss).
form_nearest(Form, Module:Goal, Search, Miss) :-
    (   ( Form = not(_) ; Form == builtin ; Goal = 'by name'(_, _) )
    ->  leaf(Search, Module:Goal, Miss)
    ;   ( Form = catch(Inner, _, _) -> true ; Inner = Goal ),
        body_nearest(true, Goal, Module:Inner, none-[], Search, Miss, _)
    ).

under(Goal, Before, Tree, node(failed, Goal, none, [], Children)) :-
    append(Before, [Tree], Children).

among(Goal, Others, Tree, node(failed, Goal, none, [], [Tree|Trees])) :-
    findall(node(failed, Other, none, [], []), member(Other, Others), Trees).

counterexample(Search, Module, Goal, Steps-Claim, Miss) :-
    maplist(step_tree, Steps, Before),
    nearest(Search, Module:Claim, Inner),
    each_tree(under(Goal, Before), Inner, Miss).

branch_nearest(Search, Module, Branch, Miss) :-
    nearest(Search, Module:Branch, Inner),
    gap(Branch, Gap, Unsure),
    as_body(Inner, Gap, Unsure, Miss).

		 /*******************************
		 *            LEAVES            *
		 *******************************/

leaf(search(_, Several, _), Module:Goal, Miss) :-
    goal_form(Module, Goal, Form),
    (   Form = not(Inner)
    ->  (   has_several_grounds(Module, Inner)
        ->  proof_goal(Module:Inner, _:Run, Step),
            Steps = [Step]
        ;   phrase(traced(Inner, Module, [], Run), Steps)
        ),
        first_solution(Module:Run, Steps, Stream),
        stream_miss(Stream, leaf_with(Goal), Miss)
    ;   ( named_row(Module, Goal, Row) -> true ; Row = Goal ),
        goal_form(Module, Row, user(Definer)),
        ( Several \== false ; Row \== Goal )
    ->  predicate_kind(Definer:Row, facts),
        row_leaf(Several, Module, Goal, Definer:Row, Miss)
    ;   leaf_with(Goal, [], Miss)
    ).

leaf_with(Goal, Steps, Miss) :-
    maplist(step_tree, Steps, Children),
    leaf_miss([true-node(failed, Goal, none, [], Children)], 1, false, Miss).

% A row that differs in one place is nearer than none. If it is the only one, the reason names it.
row_leaf(Several, Module, Goal, Definer:Row, Miss) :-
    Row =.. [Name, Key|Others],
    findall(Row-Shown-(Shown = Its, Near),
            ( nonvar(Key),
              nth1(Place, Others, Other, Rest),
              nonvar(Other),
              nth1(Place, Changed, _, Rest),
              Near =.. [Name, Key|Changed],
              ( Row == Goal -> Its = row ; shown_row(Module, Goal, Near, Its) )
            ),
            Ways),
    foldl(near_way(Row, Shown), Ways, fail, Some),
    first_solution(Definer:(aggregate_all(count, Some, 1), Some), Shown, Only),
    first_solution(Definer:Some, [], Any),
    findall(If-node(failed, Goal, none, [], [node(fact, Fact, row('', 0), [instead= @(true)], [])]),
            ( Row \== Goal, member(yes(If, Fact), Only) ),
            Named),
    ( Row == Goal -> Found = false ; stream_holds(Only, Found) ),
    not(Found, Bare),
    stream_holds(Any, Alike),
    not(Alike, Unlike),
    ( member(Given, Others), nonvar(Given) -> and(Several, Unlike, Far) ; Far = false ),
    case(Far, 1.5, 1, Unmet),
    append(Only, Any, Both),
    stream_doubt(Both, Doubt),
    leaf_miss([Bare-node(failed, Goal, none, [], [])|Named], Unmet, Doubt, Miss).

near_way(Row, Shown, Row-Shown-Way, Others, (Way ; Others)).

		 /*******************************
		 *           CLAUSES            *
		 *******************************/

clauses_nearest(Definer:Goal, search(Ranked0, Several, Above), Miss) :-
    functor(Goal, Name, Arity, _),
    \+ memberchk(Name/Arity, Above),
    matching_clauses(Definer:Goal, Clauses),
    length(Clauses, Count),
    Count =< 50,
    ( Count > 1 -> Ranked = true ; Ranked = Ranked0 ),
    Search = search(Ranked, Several, [Name/Arity|Above]),
    foldl(clause_nearest(Definer:Goal, Search), Clauses, Misses, true, _),
    nearest_of(Misses, Nearest),
    foldl(matches(Definer:Goal), Clauses, false-false, Some-Many),
    not(Many, One),
    each_tree(as_goal(Goal), Nearest, Merged),
    each_tree(under(Goal, []), Nearest, Listed),
    maplist(only_where, [One, Many], [Merged, Listed], Ways),
    not(Some, None),
    ( None \== false, leaf(Search, Definer:Goal, Found) -> Leaf = Found ; unknown_miss(Leaf) ),
    only_where(None, Leaf, Unmatched),
    one_of([Unmatched|Ways], Miss).

matches(Definer:Goal, clause(Head, _, _), Some0-Many0, Some-Many) :-
    first_solution(Definer:(Goal = Head), [], Stream),
    stream_holds(Stream, Holds),
    or(Some0, Holds, Some),
    and(Some0, Holds, Another),
    or(Many0, Another, Many).

clause_nearest(Definer:Goal, Search, clause(Head, Body, Ref), Miss, Open0, Open) :-
    clause_source(Ref, Source),
    body_nearest(Goal = Head, Head, Definer:Body, Source-[clause= @(true)], Search, Own, Cut),
    only_where(Open0, Own, Miss),
    not(Cut, Uncut),
    and(Open0, Uncut, Open).

% Miss is that of the solutions of Entry and Body that get furthest. Cut holds where one is cut.
body_nearest(Entry, Head, Module:Body, Origin, Search, Miss, Cut) :-
    Search = search(_, Several, _),
    value_nodes(Entry-Body, Nodes),
    deepest_frame([Several|Nodes], Frame),
    ( Entry == true -> Unread = [] ; unread_cells(Head, Body, Unread) ),
    findall(stop(Count, IsCut, Stream),
            ( stop([Module:Body], Unread, 0-false, Count-IsCut, Goals, Steps, Failed-Remaining),
              conjunction([Entry|Goals], Run),
              solutions(Module:Run, at(Head, Steps, Failed, Remaining), Frame, bag, Stream)
            ),
            Stops),
    maplist(reached, Stops, Reached),
    findall(If, member(reached(_, true, If), Reached), Cuts),
    any(Cuts, Cut),
    foldl(stop_nearest(Reached, Cut, Origin, Search), Stops, Misses, 1, _),
    one_of(Misses, Found),
    findall(Doubt, ( member(stop(_, _, Stream), Stops), stream_doubt(Stream, Doubt) ), Doubts),
    any(Doubts, Unknown),
    clause_tried(Found, Unknown, Miss).

reached(stop(Count, IsCut, Stream), reached(Count, IsCut, If)) :-
    stream_holds(Stream, If).

% A body may stop at Failed, after Count conditions. Goals run those, and then see it fail.
stop([Module:Goal|Later], Unread, Count-IsCut, End, Goals, Steps, Stop) :-
    goal_form(Module, Goal, Form),
    Next is Count + 1,
    (   Form == cut
    ->  Goals = [Goal|Rest],
        stop(Later, Unread, Count-true, End, Rest, Steps, Stop)
    ;   ( Form = soft(_, _, _) ; Form = phrase(_, _, _) ; Form = or(_, _), has_cut(Goal)
        ; Form = call(_, _), \+ sequence(Form, Module, _)
        )
    ->  End-Goals-Steps-Stop = (Count-IsCut)-[system:unsure]-[]-((Module:fail)-[])
    ;   Goal \= 'by name'(_, _),
        sequence(Form, Module, Inner)
    ->  append(Inner, Later, All),
        stop(All, Unread, Count-IsCut, End, Goals, Steps, Stop)
    ;   Form = if(If, Then, Else),
        Else \== fail
    ->  (   phrase(traced(If, Module, Unread, Run), Steps, More),
            Goals = [Module:(Run -> true)|Rest],
            stop([Module:Then|Later], Unread, Next-IsCut, End, Rest, More, Stop)
        ;   phrase(traced(\+ If, Module, Unread, Run), Steps, More),
            Goals = [Module:Run|Rest],
            stop([Module:Else|Later], Unread, Next-IsCut, End, Rest, More, Stop)
        )
    ;   ( Form = if(Tried, Then, _) -> After = [Module:Then|Later] ; Tried-After = Goal-Later ),
        (   End-Goals-Steps-Stop = (Count-IsCut)-[Module:(\+ Tried)]-[]-((Module:Tried)-Later)
        ;   phrase(traced(Tried, Module, Unread, Run), Steps, More),
            ( Form = if(_, _, _) -> Held = (Run -> true) ; Held = Run ),
            Goals = [Module:Held|Rest],
            stop(After, Unread, Next-IsCut, End, Rest, More, Stop)
        )
    ).

% Which solution comes first is not known if two conditions are as far, or if a cut hid some.
stop_nearest(All, Cut, Origin, Search0, stop(Count, IsCut, Stream), Miss, Place, Next) :-
    Next is Place + 1,
    nth1(Place, All, reached(_, _, Here), Others),
    findall(If, ( member(reached(Depth, _, If), Others), Depth > Count ), Deeper),
    findall(If, member(reached(Count, _, If), Others), Level),
    maplist(any, [Deeper, Level], [Passed, Tied]),
    not(Passed, Last),
    and(Here, Last, Furthest),
    (   Furthest == false
    ->  one_of([], Miss)
    ;   ways(Stream, Search0, Search, Ways),
        stream_miss(Stream, solution_nearest(Count, Origin, Search), Nearest),
        less(1, Ways, Several),
        not(Several, Single),
        each_tree(candidates(Ways), Nearest, Counted),
        maplist(only_where, [Single, Several], [Nearest, Counted], Either),
        one_of(Either, Found),
        less(30, Ways, Crowded),
        ( IsCut == true -> Hidden = false ; Hidden = Cut ),
        any([Tied, Hidden, Crowded], Doubt),
        doubted(Doubt, Found, Checked),
        only_where(Furthest, Checked, Miss)
    ).

ways(Stream, search(Ranked0, Several0, Above), search(Ranked, Several, Above), Count) :-
    (   \+ memberchk(each(_, _), Stream),
        \+ ( append(_, [yes(_, _)|Rest], Stream), memberchk(yes(_, _), Rest) )
    ->  Ranked-Several-Count = Ranked0-Several0-1
    ;   phrase(continued(Stream, 0-0, counted), Ones),
        summary(count, Ones, _, Value, _),
        as_number(Value, number(Count, 1, _)),
        less(1, Count, Own),
        or(Several0, Own, Several),
        Ranked = true
    ).

candidates(Ways, node(Kind, Goal, Source, Data, Before), node(Kind, Goal, Source, Data, After)) :-
    once(append(Held, [node(failed, Failed, Cited, Own, Below)], Before)),
    Count = '$sql'(number(Ways, 1, false)),
    append(Held, [node(failed, Failed, Cited, [candidates=Count|Own], Below)], After).

counted(_, _, [yes(true, 1)]).

solution_nearest(Count, Source-Data, Search, at(Head, Steps, Module:Failed, Remaining), Miss) :-
    nearest(Search, Module:Failed, Inner),
    maplist(step_tree, Steps, Held),
    each_tree(after(Head, Source, Data, Held, Failed), Inner, Found),
    (   arg(1, Search, true)
    ->  unmet(Remaining, Unmet, Uncounted),
        gap(Failed, Gap, Unmeasured),
        or(Uncounted, Unmeasured, Unsure),
        Regress is -Count,
        ( functor(Head, Name, Arity), functor(Failed, Name, Arity) -> Round = 1 ; Round = 0 ),
        further([Unmet, Regress, Gap, Round], Unsure, Found, Miss)
    ;   Miss = Found
    ).

after(Head, Source, Data, Held, Failed, Tree, node(failed, Head, Source, Data, Children)) :-
    as_goal(Failed, Tree, Last),
    append(Held, [Last], Children).

% Count of the conditions in Remaining fail too. One that lacks a value to calculate with does.
unmet(Remaining, Count, Unsure) :-
    foldl(tried_body, Remaining, true-0, Run-Sum),
    number_node((Run, Total is Sum), Total, Count, Unsure).

tried_body(Module:Body, Tried0, Tried) :-
    conjuncts(Body, Goals),
    foldl(tried(Module), Goals, Tried0, Tried).

tried(Module, Goal, Run-Sum, (Run, Try)-(Sum + Own)) :-
    Try = ( Ready, Module:call(Goal) -> Own = 0 ; Own = 1 ),
    ( evaluates(Goal, Expressions) -> Ready = ground(Expressions) ; Ready = true ).

gap(Goal, Gap, Unsure) :-
    (   comparison(Goal, Left, Operator, Right),
        Operator \== (=\=)
    ->  Size = abs(Left) + abs(Right),
        Run = ( Size =:= 0 -> Value = 0.0 ; Value is float(abs(Left - Right) / Size) ),
        number_node(Run, Value, Gap, Unsure)
    ;   Gap-Unsure = 1-false
    ).

number_node(Goal, Value, Node, Unsure) :-
    first_solution(system:Goal, Value, Stream),
    stream_doubt(Stream, Unsure),
    ( memberchk(yes(_, Found), Stream) -> as_number(Found, number(Node, 1, _)) ; Node = 0 ).
