:- module(zoglog_explain_doubts,
          [ start_doubting/0,
            stop_doubting/0,
            doubting/0,
            doubt/1,                    % +Why
            no_doubt_left/0,
            exposed/1,                  % +Module:Goal
            may_delay/1,                % +Module:Goal
            careful_goal/4,             % +Form, +Module:Goal, +Cut-Run0, -Run
            careful_scope/5             % @Body, +Cut, -InnerCut, ?Run0, -Run
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../program/analyses', [analysed/4]).
:- use_module('../program/effects', [reachable/2]).
:- use_module('../program/goals', [conjuncts/2, goal_form/3, has_cut/1, subgoal/3]).
:- use_module('../program/internals', [delays/1]).
:- use_module('../program/predicates',
              [declared_learnable/1, predicate_head/3, predicate_kind/2, program_clause/3]).
:- use_module('../program/undefined', [body_delays/1, undefined_error/1]).

/** <module> Proving only what is certain

A goal that is neither true nor false fails, and leaves a doubt. That is an unknown answer in a
consultation, or an undefined answer of a table. Negation, conditions, cuts and aggregates all take
failure for falsehood. So a careful prover wraps each of them: if a doubt arose inside, it fails
too, and the doubt becomes decisive. What it proves is then true whichever way the doubts go. If it
runs out of solutions with a decisive doubt left, the goal is undefined.

The global variable holds doubts(Level, Ground, Tables, Last). Level is level(Count, Latest,
Decisive), and a mark is a Level to compare with or go back to. Ground says whether the call that is
being entered is ground. Tables is `stale` if one was filled in doubt, as reading it would raise
none. Last is Number-Why for the last doubt of all, since an aggregate counts every proof.
*/

%!  start_doubting is det.
%!  stop_doubting is det.
%!  doubting is semidet.
%
%   From the start to the stop, provers are careful. Backtracking undoes both.

start_doubting :-
    duplicate_term(doubts(level(0, none, none), false, fresh, 0-none), State),
    b_setval('$zoglog doubts', State).

stop_doubting :-
    b_setval('$zoglog doubts', none).

doubting :-
    state(_).

state(State) :-
    nb_current('$zoglog doubts', State),
    State \== none.

%!  doubt(+Why) is det.
%
%   A goal is about to fail although it is not false. Why is as for undefined_error/1.

doubt(Why) :-
    (   state(State)
    ->  arg(1, State, level(Count, _, Decisive0)),
        Next is Count + 1,
        ( Why = cycle(_) -> Decisive = Why ; Decisive = Decisive0 ),
        nb_setarg(1, State, level(Next, Why, Decisive)),
        arg(4, State, Earlier-_),
        Number is Earlier + 1,
        nb_setarg(4, State, Number-Why)
    ;   true
    ).

%!  no_doubt_left is det.
%
%   The careful run that has just failed did so for good.
%
%   @error zoglog(undefined, _) if not.

no_doubt_left :-
    (   state(doubts(level(_, _, Decisive), _, _, _)),
        Decisive \== none
    ->  undefined_error(Decisive)
    ;   true
    ).

		 /*******************************
		 *           READING            *
		 *******************************/

%!  may_delay(+Goal) is semidet.
%!  exposed(+Goal) is semidet.
%
%   Goal, a Module:Body, may meet an undefined answer. If it is exposed, it may also negate, cut or
%   aggregate one outside any table.

may_delay(Goal) :-
    goal_traits(Goal, Traits),
    memberchk(true-_, Traits).

exposed(Goal) :-
    goal_traits(Goal, Traits),
    memberchk(true-_, Traits),
    memberchk(_-rules, Traits).

goal_traits(Module:Body, Traits) :-
    findall(Delays-Closes,
            (   body_traits(Module:Body, rules, Delays, Closes)
            ;   subgoal(Module, Body, Context:Goal),
                nonvar(Goal),
                goal_form(Context, Goal, user(Definer)),
                predicate_traits(Definer:Goal, traits(Delays, Closes, _))
            ),
            Traits).

% The last two are `rules` and `tabled` if a predicate of that kind takes failure for falsehood.
predicate_traits(Definer:Goal, traits(Delays, InRules, InTables)) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    analysed(Definer, traits(Definer:Name/Arity), traits(Delays, InRules, InTables),
             ( reachable(Definer:Head, Reached),
               findall(D-C, ( member(Each, Reached), clause_traits(Each, D, C) ), Found),
               ( memberchk(true-_, Found) -> Delays = true ; Delays = false ),
               ( memberchk(_-rules, Found) -> InRules = rules ; InRules = none ),
               ( memberchk(_-(tabled), Found) -> InTables = (tabled) ; InTables = none )
             )).

clause_traits(Predicate, Delays, Closes) :-
    predicate_head(Predicate, Module:Head, _),
    predicate_kind(Module:Head, Kind),
    (   predicate_property(Module:Head, ssu)
    ->  Delays-Closes = false-(tabled)
    ;   memberchk(Kind, [rules, tabled]),
        program_clause(Module:Head, Body, _),
        Body \== true,
        body_traits(Module:Body, Kind, Delays, Closes)
    ).

body_traits(Module:Body, Kind, Delays, Closes) :-
    ( body_delays(Body) -> Delays = true ; Delays = false ),
    ( monotone(Module, Body) -> Closes = none ; Closes = Kind ).

% More facts can only give Goal more solutions, if that is so of the predicates that it calls.
monotone(Module, Goal) :-
    goal_form(Module, Goal, Form),
    (   ( Form = and(A, B) ; Form = or(A, B) )
    ->  monotone(Module, A),
        monotone(Module, B)
    ;   Form = in(Context, Inner)
    ->  monotone(Context, Inner)
    ;   Form = user(_)
    ->  true
    ;   \+ has_cut(Goal),
        \+ ( subgoal(Module, Goal, Context:Called),
             ( var(Called) ; goal_form(Context, Called, user(_)) )
           )
    ).

		 /*******************************
		 *          COMPILING           *
		 *******************************/

%!  careful_goal(+Form, +Goal, +Plain, -Run) is det.
%
%   Run is the careful code for Goal, a Module:Goal of that Form. Plain is Cut-Run0: what a prover
%   runs for a cut, and for Goal. For a negation, Run0 runs the goal that is negated.

careful_goal(Form, Module:Goal, Cut-Run0, Run) :-
    (   wrapped(Form, Module:Goal, Cut, Run0, zoglog_explain_doubts, Wrapped)
    ->  Run = Wrapped
    ;   Run = Run0
    ).

wrapped(not(Inner), Module:_, _, Run, D, (D:mark(M), ( Run -> D:back_to(M), fail ; Check ))) :-
    (   goal_form(Module, Inner, user(Definer)),
        predicate_kind(Definer:Inner, primitive),
        \+ predicate_property(Definer:Inner, ssu)
    ->  Check = D:settled_or_unanswered(M)
    ;   Check = D:settled(M)
    ).
wrapped(if(_, _, Otherwise), _, _, (If -> Then ; Else), D,
        (D:mark(M), ( If -> D:settled(M), Then ; Check, Else ))) :-
    ( Otherwise == fail -> Check = true ; Check = D:settled(M) ).
wrapped(soft(_, _, _), _, _, (If *-> Then ; Else), D,
        (D:mark(M), ( If *-> Then ; D:settled(M), Else ))).
wrapped(or(A, _), _:Goal, Cut, (First ; Second), D, Run) :-
    (   has_cut(A)
    ->  Run = (D:mark(M), ( First ; ( D:settled(M) -> true ; Cut, fail ), Second ))
    ;   Run = (D:enter(Goal, M), ( First ; Second ), D:back_to(M))
    ).
wrapped(user(Definer), _:Goal, _, Run0, D, (D:enter(Goal, M), Run, D:back_to(M))) :-
    predicate_kind(Definer:Goal, Kind),
    (   Kind == (tabled)
    ->  Tabled = (D:before_table(Mark, Delays),
                  ( Run0 ; D:after_table(Mark), fail ),
                  D:after_table(Mark), D:undelayed(Delays, Goal)),
        (   predicate_traits(Definer:Goal, traits(_, none, none))
        ->  Run = Tabled
        ;   sealed(Tabled, D, unknown, Run)
        )
    ;   ( predicate_property(Definer:Goal, ssu) ; declared_learnable(Definer:Goal) )
    ->  native(Run0, Goal, D, Run)
    ;   Run = Run0
    ).
wrapped(builtin, Module:Goal, _, Run0, D, Run) :-
    ( body_delays(Goal) ; \+ monotone(Module, Goal) ),
    native(Run0, Goal, D, Run).
wrapped(map(_, _, _, _), _:Goal, _, Run0, D, Run) :-
    native(Run0, Goal, D, Run).
wrapped(forall(_, _), _, _, Run0, D, Run) :-
    sealed(Run0, D, any, Run).
wrapped(Form, _, _, Run, D, (D:last_doubt(L), ( Run, D:none_since(L) ; D:none_since(L), fail ))) :-
    ( Form = collect(_, _, _) ; Form = filter(_, _, _) ).

native(Run0, Goal, D, Run) :-
    sealed((D:before_table(Mark, Delays), ( Run0 ; D:after_table(Mark), fail ),
            D:after_table(Mark), D:undelayed(Delays, Goal)),
           D, any, Run).

% Neither a solution nor the failure of Run counts after a doubt. A table sees to its own cycles.
sealed(Run, D, Which, (D:mark(M), ( Run, D:settled(Which, M) ; D:settled(Which, M), fail ))).

%!  careful_scope(+Body, +Cut, -InnerCut, ?Run0, -Run) is det.
%
%   Run is the careful code for Body, which Cut commits to, if Run0 is that with
%   InnerCut for each cut. A guard that is in doubt rules out the later clauses, unless the call is
%   ground and the cut comes last, when it only saves them work.

careful_scope(Body, Cut, InnerCut, Run0, Run) :-
    (   has_cut(Body)
    ->  D = zoglog_explain_doubts,
        conjuncts(Body, Goals),
        (   append(Guard, [Last], Goals),
            Last == !,
            \+ ( member(Goal, Guard), has_cut(Goal) )
        ->  Start = D:mark_unless_ground(M)
        ;   Start = D:mark(M)
        ),
        InnerCut = (Cut, D:settled(M)),
        Run = (Start, ( Run0 ; \+ D:settled(M), Cut, fail ))
    ;   InnerCut-Run = Cut-Run0
    ).

		 /*******************************
		 *           RUNNING            *
		 *******************************/

:- public mark/1, mark_unless_ground/1, enter/2, back_to/1, settled/1, settled/2.
:- public settled_or_unanswered/1, last_doubt/1, none_since/1.
:- public before_table/2, after_table/1, undelayed/2.

mark(Mark) :-
    ( state(doubts(Level, _, _, _)) -> Mark = Level ; Mark = none ).

mark_unless_ground(Mark) :-
    ( state(doubts(Level, false, _, _)) -> Mark = Level ; Mark = none ).

% Once a ground goal is proved, the doubts about its other proofs do not matter.
enter(Goal, Mark) :-
    (   state(State)
    ->  ( ground(Goal) -> Ground = true, arg(1, State, Mark) ; Ground-Mark = false-none ),
        setarg(2, State, Ground)
    ;   Mark = none
    ).

back_to(Mark) :-
    (   doubted(Mark, State)
    ->  nb_setarg(1, State, Mark)
    ;   true
    ).

doubted(level(Before, _, _), State) :-
    state(State),
    arg(1, State, level(Count, _, _)),
    Count > Before.

settled(Mark) :-
    settled(any, Mark).

settled(Which, Mark) :-
    (   doubted(Mark, State),
        arg(1, State, level(Count, Latest, _)),
        ( Which == any ; Latest = unknown(_, _) )
    ->  nb_setarg(1, State, level(Count, Latest, Latest)),
        fail
    ;   true
    ).

% Any answer makes `\+ age(_)` fail, so all that it can mean is "the age is not known".
settled_or_unanswered(Mark) :-
    (   state(doubts(level(_, unknown(_, open), _), _, _, _))
    ->  back_to(Mark)
    ;   settled(Mark)
    ).

last_doubt(Number) :-
    ( state(doubts(_, _, _, Found-_)) -> Number = Found ; Number = 0 ).

none_since(Before) :-
    (   state(doubts(Mark, _, _, Number-Why)),
        Number > Before
    ->  doubt(Why),
        settled(Mark)
    ;   true
    ).

before_table(Mark, Delays) :-
    mark(Mark),
    delays(Delays),
    (   state(State),
        arg(3, State, stale)
    ->  abolish_private_tables,
        nb_setarg(3, State, fresh)
    ;   true
    ).

after_table(Mark) :-
    (   doubted(Mark, State),
        arg(1, State, level(_, unknown(_, _), _))
    ->  nb_setarg(3, State, stale)
    ;   true
    ).

undelayed(Before, Goal) :-
    delays(After),
    (   After == Before
    ->  true
    ;   doubt(cycle(Goal)),
        fail
    ).
