:- module(zoglog_sql_unfolding,
          [ solutions/5,                % +Module:Goal, @Template, +Frame, +Mode, -Stream
            first_solution/3,           % +Module:Goal, @Template, -Stream
            committed/3,                % @Body, +Otherwise, -Choice
            matching_clauses/2,         % +Definer:Goal, -Clauses
            predicate_routes/1          % -Routes
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth1/4, reverse/2]).
:- use_module(library(occurs), [sub_var/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../program/builtins', [pure_builtin/1]).
:- use_module('../program/goals', [called_goal/3, conjunction/2, conjuncts/2, goal_form/3]).
:- use_module('../program/held', [held_rows/2]).
:- use_module('../program/predicates', [declared_learnable/1, predicate_kind/2, program_clause/3]).
:- use_module(aggregates, [summary/5, summary_template/3]).
:- use_module(equivalents, [equivalent/2, without_lists/3]).
:- use_module(lookups, [table_rows/4]).
:- use_module(nodes).
:- use_module(numbers, [fixed/1]).
:- use_module(streams).
:- use_module(tests, [test_condition/3]).
:- use_module(values, [blank/2, unified/4, value_nodes/2]).

/** <module> Unfolding a goal for all rows at once

The goal is run on values that stand for a whole column, and gives a stream of solutions with the
condition for each. A call is unfolded once, and its solutions are merged before the caller goes on,
so the work grows with the rules and not with the paths through them.

Whatever SQL cannot be trusted with becomes a doubt, in the rows that reach it. So unfolding never
fails, and never guesses.

In is in(Frame, Mode, Above): the frame and the mode of streams.pl, and the predicates that are
being unfolded.
*/

most_clauses(facts, 40).
most_clauses(rules, 500).

%!  solutions(+Goal, @Template, +Frame, +Mode, -Stream) is det.
%!  first_solution(+Goal, @Template, -Stream) is det.
%
%   Stream has Template for the solutions of Goal, a Module:Body that has no side effect.

solutions(Module:Goal, Template, Frame, Mode, Stream) :-
    opaque(Goal, Module, Template, in(Frame, Mode, []), Stream).

first_solution(Module:Goal, Template, Stream) :-
    first(Goal, Module, Template, in(0-0, set, []), Stream).

first(Goal, Module, Template, In, First) :-
    inside(Goal, Module, Template, set, In, Stream),
    first_only(Stream, First).

% What sums up a goal's solutions depends on nothing but the goal, and so may be of an outer frame.
inside(Goal, Module, Template, Mode, in(_, _, Above), Stream) :-
    value_nodes(Goal-Template, Nodes),
    deepest_frame(Nodes, Frame),
    opaque(Goal, Module, Template, in(Frame, Mode, Above), Stream).

opaque(Goal, Module, Template, In, Stream) :-
    committed(Goal, fail, Body),
    stream(Body, Module, Template, In, Stream).

%!  committed(@Body, +Otherwise, -Choice) is det.
%
%   Choice is Body and then Otherwise, with if-then-else for the cuts among the conjuncts of Body.

committed(Body, Otherwise, Choice) :-
    conjuncts(Body, Goals),
    (   append(Before, [Cut|After], Goals),
        Cut == !
    ->  conjunction(Before, If),
        conjunction(After, Rest),
        committed(Rest, fail, Then),
        Choice = (If -> Then ; Otherwise)
    ;   Otherwise == fail
    ->  Choice = Body
    ;   Choice = ((true, Body) ; Otherwise)
    ).

% It binds no variable of Goal.
stream(Goal, Module, Template, In, Stream) :-
    goal_form(Module, Goal, Form),
    (   findall(Found, once(form(Form, Goal, Module, Template, In, Found)), [Found])
    ->  Stream = Found
    ;   note_prolog(In, Form, Goal),
        Stream = [doubt(true)]
    ).

form(true, _, _, Template, _, [yes(true, Template)]).
form(and(_, _), Body, Module, Template, In, Stream) :-
    conjuncts(Body, Written),
    without_lists(Module:Written, Template, Goals),
    term_variables(Goals-Template, Variables),
    conjuncts_stream(Goals, Module, Template, In, Variables, [yes(true, Variables)], Stream).
form(or(A, B), _, Module, Template, In, Stream) :-
    stream(A, Module, Template, In, First),
    stream(B, Module, Template, In, Second),
    append(First, Second, Stream).
form(if(If, Then, Else), _, Module, Template, In, Stream) :-
    shared(If, Then-Template, Variables),
    first(If, Module, Variables, In, First),
    branches(First, Variables, Then, Else, Module, Template, In, Stream).
form(soft(If, Then, Else), _, Module, Template, In, Stream) :-
    stream(( call(If), Then ; \+ If, Else ), Module, Template, In, Stream).
form(not(Goal), _, Module, Template, In, Stream) :-
    first(Goal, Module, [], In, First),
    branches(First, [], fail, true, Module, Template, In, Stream).
form(forall(If, Then), _, Module, Template, In, Stream) :-
    form(not((call(If), \+ Then)), _, Module, Template, In, Stream).
form(in(Module, Goal), _, _, Template, In, Stream) :-
    stream(Goal, Module, Template, In, Stream).
form(call(Closure, Extra), _, Module, Template, In, Stream) :-
    called_goal(Module, call(Closure, Extra), Context:Goal),
    opaque(Goal, Context, Template, In, Stream).
form(catch(Goal, _, _), _, Module, Template, In, Stream) :-     % an error is a doubt already
    opaque(Goal, Module, Template, In, Stream).
form(collect(_, _, _), aggregate_all(Specification, Goal, Result), Module, Template, In, Stream) :-
    summary_template(Specification, Mode, Each),
    inside(Goal, Module, Each, Mode, In, Solutions),
    summary(Specification, Solutions, Found, Value, Unsure),
    unified(Result, Value, Same, Unlike),
    outcome(Same, Template, Unlike, Last),
    phrase(( guarded([doubt(Unsure)], true), guarded(Last, Found) ), Stream).
form(collect(_, _, _), findall(Each, Goal, List), Module, Template, In, Stream) :-
    inside(Goal, Module, Each, bag, In, Solutions),
    maplist(certain, Solutions, Items),
    unified(List, Items, Holds, Doubt),
    outcome(Holds, Template, Doubt, Stream).
form(map(_, _, _, _), Goal, Module, Template, In, Stream) :-
    equivalent(Module:Goal, Body),
    stream(Body, Module, Template, In, Stream).
form(user(Definer), Goal, _, Template, In, Stream) :-
    shared(Goal, Template, Variables),
    In = in(Frame, Mode, _),
    remembered(call(Definer:Goal, Variables, Frame, Mode), Solutions,
               called(Definer:Goal, Variables, In, Solutions)),
    phrase(continued(Solutions, Frame, instance(Variables, Template)), Stream).
form(builtin, Goal, Module, Template, In, Stream) :-
    callable(Goal),
    builtin(Goal, Module, Template, In, Stream).

certain(yes(true, Item), Item).

shared(Goal, Later, Variables) :-
    term_variables(Goal, Own),
    include(occurs_in(Later), Own, Variables).

occurs_in(Term, Variable) :-
    term_variables(Term, Variables),
    sub_var(Variable, Variables),
    !.

instance(Variables, Template, Values, _, [yes(true, Instance)]) :-
    copy_term(Variables-Template, Values-Instance).

% The solutions so far have the values of Variables, which are all that the rest may need.
conjuncts_stream([], _, Template, in(Frame, _, _), Variables, Before, Stream) :-
    phrase(continued(Before, Frame, instance(Variables, Template)), Stream).
conjuncts_stream([Goal|Goals], Module, Template, In, Variables, Before, Stream) :-
    In = in(Frame, Mode, _),
    term_variables(Goals-Template, Needed),
    phrase(continued(Before, Frame, then(Variables, Goal, Module, Needed, In)), Unmerged),
    merged(Mode, Unmerged, After),
    conjuncts_stream(Goals, Module, Template, In, Needed, After, Stream).

then(Variables, Goal0, Module, Template0, in(_, Mode, Above), Values, Frame, Stream) :-
    copy_term(Variables-Goal0-Template0, Values-Goal-Template),
    stream(Goal, Module, Template, in(Frame, Mode, Above), Stream).

branches(First, Variables, Then, Else, Module, Template, In, Stream) :-
    In = in(Frame, _, _),
    stream_holds(First, Found),
    not(Found, Unless),
    ( Unless == false -> Other = [] ; stream(Else, Module, Template, In, Other) ),
    phrase(( continued(First, Frame, then(Variables, Then, Module, Template, In)),
             guarded(Other, Unless)
           ),
           Stream).

		 /*******************************
		 *          PREDICATES          *
		 *******************************/

called(Definer:Goal, Variables, in(Frame, Mode, Above), Stream) :-
    functor(Goal, Name, Arity, _),
    \+ predicate_property(Definer:Goal, det),
    \+ predicate_property(Definer:Goal, tabled),
    \+ too_deep(Goal, Name/Arity, Above),
    (   matching_clauses(Definer:Goal, Clauses)
    ->  reverse(Clauses, Reversed),
        foldl(alternative(Goal), Reversed, fail, Choice),
        ( declared_learnable(Definer:Goal) -> Body = (Choice -> true) ; Body = Choice ),
        note_sql(Definer, Name/Arity),
        stream(Body, Definer, Variables, in(Frame, Mode, [Name/Arity|Above]), Unmerged)
    ;   predicate_kind(Definer:Goal, facts),
        \+ declared_learnable(Definer:Goal),
        table_stream(Definer:Goal, Variables, Frame, Unmerged),
        note_sql(Definer, Name/Arity)
    ),
    merged(Mode, Unmerged, Stream).

% Recursion down a list or on constants may well end. On cells it is followed a few levels.
too_deep(Goal, Indicator, Above) :-
    include(==(Indicator), Above, Same),
    length(Same, Depth),
    Depth >= 4,
    ( Depth >= 60 -> true ; \+ fixed(Goal), \+ ( arg(_, Goal, List), is_list(List) ) ).

%!  matching_clauses(+Goal, -Clauses:list) is semidet.
%
%   Clauses has clause(Head, Body, Ref) for those that may match Goal, a Definer:Goal. Fails if they
%   are many, as in a table, or are not to be looked into.

matching_clauses(Definer:Goal, Clauses) :-
    functor(Goal, Name, Arity, _),
    \+ held_rows(Definer:Name/Arity, _),
    predicate_kind(Definer:Goal, Kind),
    Goal =.. [Name|Arguments],
    maplist(constant_or_any, Arguments, Patterns),
    Head =.. [Name|Patterns],
    Clause = clause(Head, Body, Ref),
    most_clauses(Kind, Most),
    Enough is Most + 1,
    findall(Clause, limit(Enough, program_clause(Definer:Head, Body, Ref)), Clauses),
    \+ length(Clauses, Enough).

constant_or_any(Argument, Pattern) :-
    ( atomic(Argument) -> Pattern = Argument ; true ).

alternative(Goal, clause(Head, Body, _), Later, Choice) :-
    committed((Goal = Head, Body), Later, Choice).

table_stream(Goal, Variables, Frame, Stream) :-
    findall(Found,
            ( table_rows(Goal, Variables, Frame, rows(Inner, Holds, Outer-Own)),
              outcome(Holds, Variables, Own, Rows),
              ( Inner == Frame -> Entries = Rows ; Entries = [each(Inner, Rows)] ),
              phrase(guarded([doubt(Outer)|Entries], true), Found)
            ),
            [Stream|_]).

		 /*******************************
		 *          BUILT-INS           *
		 *******************************/

builtin(Goal, Module, Template, _, Stream) :-
    test_condition(Module:Goal, Holds, Doubt),
    outcome(Holds, Template, Doubt, Stream).
builtin(Goal, Module, Template, In, Stream) :-
    equivalent(Module:Goal, Body),
    stream(Body, Module, Template, In, Stream).
builtin(Goal, Module, Template, _, Stream) :-
    fixed(Goal),
    blank(Goal, false),
    pure_builtin(Module:Goal),
    \+ predicate_property(Module:Goal, transparent),    % which might read a table
    catch(findall(yes(true, Template), limit(201, Module:Goal), Stream), error(_, _), fail),
    \+ length(Stream, 201),
    acyclic_term(Stream),
    term_attvars(Stream, []).
builtin(Goal, Module, Template, In, Stream) :-
    predicate_property(Module:Goal, implementation_module(zoglog_program_dates)),
    findall(Goal-Body, clause(zoglog_program_dates:Goal, Body), [Goal-Body]),
    stream(Body, zoglog_program_dates, Template, In, Stream).
builtin(Goal, Module, Template, In, Stream) :-
    Goal =.. [Name|Arguments],
    nth1(Place, Arguments, Argument, Others),
    subsumes_term('$sql'(either(_, _, _)), Argument),
    Argument = '$sql'(either(If, Then, Else)),
    not(If, Unless),
    findall(Entry,
            ( member(Condition-Value, [If-Then, Unless-Else]),
              nth1(Place, Changed, Value, Others),
              Branch =.. [Name|Changed],
              stream(Branch, Module, Template, In, Own),
              phrase(guarded(Own, Condition), Entries),
              member(Entry, Entries)
            ),
            Stream).

		 /*******************************
		 *            ROUTES            *
		 *******************************/

note_sql(Definer, Indicator) :-
    remember(unfolded(Definer, Indicator), true).

note_prolog(in(_, _, Above), Form, Goal) :-
    ( callable(Goal) -> functor(Goal, Name, Arity, _) ; Name/Arity = call/1 ),
    (   Form = user(Definer)
    ->  obstacle(Definer:Goal, Above, Why),
        remember(left(Name/Arity, Why), true)
    ;   Above = [Caller|_],
        \+ memberchk(Name/Arity, [unsure/0, present/2, must_be/2, throw/1])
    ->  remember(left(Caller, calls(Name/Arity)), true)
    ;   true
    ).

obstacle(Definer:Goal, Above, Why) :-
    functor(Goal, Name, Arity, _),
    predicate_kind(Definer:Goal, Kind),
    (   predicate_property(Definer:Goal, tabled)
    ->  Why = (tabled)
    ;   memberchk(Name/Arity, Above)
    ->  Why = recursive
    ;   Kind \== primitive
    ->  Why = wide
    ;   Why = primitive
    ).

%!  predicate_routes(-Routes:list) is det.
%
%   Routes has Name/Arity-Obstacles for each predicate that was met. Rows go to Prolog if they reach
%   one: calls(Name/Arity), or the predicate's being `tabled`, `recursive`, `wide` or `primitive`.

predicate_routes(Routes) :-
    findall(Each, ( recall(unfolded(_, Each), _) ; recall(left(Each, _), _) ), Found),
    sort(Found, Indicators),
    findall(Indicator-Obstacles,
            ( member(Indicator, Indicators),
              findall(Why, recall(left(Indicator, Why), _), Unsorted),
              sort(Unsorted, Obstacles)
            ),
            Routes).
