:- module(zoglog_proof_replay,
          [ replay//5,                  % +Check, +Parent, +Module:Goal, +Clause, +Misses
            clauses_claimed/4,          % +Check, +Id, +Definer:Goal, -Refs
            fact_cited/3                % +Check, +Id, +Definer:Fact
          ]).
:- use_module(library(apply), [include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(occurs), [contains_var/2, occurrences_of_var/3]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module(library(record), [(record)/1, op(_, _, record)]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../program/columns', [named_row/3]).
:- use_module('../program/goals',
              [aggregate_parts/5, called_goal/3, cut_guard/2, goal_form/3, has_cut/1]).
:- use_module('../program/internals', [cut_barrier/1, moded_table/1, variant/2]).
:- use_module('../program/predicates', [declared_learnable/1, predicate_kind/2, program_clause/3]).
:- use_module('../program/sources', [clause_source/2, fact_source/2]).
:- use_module(claims).
:- use_module(grafts, [alike/2, is_tree/3]).
:- use_module(hooks, []).
:- use_module(lines, [guard_places/3, guard_shown/4, shown_as_it_ran/1]).
:- use_module(quiet, [catch_users/3, spread_closure/2]).
:- use_module(running).
:- use_module(solutions, [counts_right/6]).
:- use_module(wording, [small/1]).

/** <module> Replaying the steps of a proof

A goal is run in Prolog's order, so each test sees the bindings that it saw then. The state of the
grammar rules is the list of steps that are still to be used. There are three modes.

  - `guided`: each step says which clause or solution to take, and no other is tried.
  - `watched`: where Prolog commits to a first solution, the others matter too. So all are run,
    with real cuts. A path that leaves the proof goes on in the state `off`, and may still cut.
    This costs what the goal itself does, however deep the commitments nest.
  - `compared`: if that commits to another solution than the proof's, as after a row was added,
    the proof still stands if the two agree on all that the rest of the clause sees. That is not
    enough for one that order_by/2 put first, as the proof then claims that its solution is the best.

In the state `missed`, a failed step has ended the body; see failures.pl.
*/

% Where a goal stands: `step` is its parent, `cut` is what to call for a cut, `clause` has all the
% occurrences of its variables or is `open`, and `misses` checks a failed step or is `none`.
:- record at(check, module, mode, step, clause, misses=none, cut=true).

%!  replay(+Check, +Parent, +Goal, +Clause, +Misses)// is nondet.
%
%   The steps prove Goal, a Module:Body in Clause, for the step Parent. If Misses is not `none`,
%   the last may be a failure of which call(Misses, Module:Goal, Id) holds.

replay(Check, Parent, Module:Goal, Clause, Misses) -->
    { ( setting(Check, forward(_)) -> Mode = compared ; Mode = guided ) },
    scope(Goal, at(Check, Module, Mode, Parent, Clause, Misses, true)).

% scope(+Goal, +At)//: Goal's cuts are its own.
scope(Goal, At, S0, S) :-
    (   at_mode(At, watched)
    ->  cut_barrier(Choice),
        set_cut_of_at(prolog_cut_to(Choice), At, Inside),
        body(Goal, Inside, S0, S)
    ;   through_last_cut(Goal, Guard, Rest)
    ->  exactly(Guard, body(Guard), At, S0, S1),
        body(Rest, At, S1, S)
    ;   body(Goal, At, S0, S)
    ).

through_last_cut(Body, Guard, Rest) :-
    (   nonvar(Body),
        Body = (A, B)
    ->  (   through_last_cut(B, Later, Rest)
        ->  Guard = (A, Later)
        ;   has_cut(A),
            Guard-Rest = A-B
        )
    ;   has_cut(Body),
        Guard-Rest = Body-true
    ).

body(Goal, At, S0, S) :-
    at_module(At, Module),
    (   S0 == missed
    ->  S = missed
    ;   S0 == off,
        \+ has_cut(Goal)
    ->  off(Module:Goal, At, S)
    ;   S0 = [Id],
        at_misses(At, Misses),
        Misses \== none,
        call(Misses, Module:Goal, Id)
    ->  S = missed
    ;   goal_form(Module, Goal, Form),
        form(Form, Goal, At, S0, S)
    ).

off(Goal, At, off) :-
    at_check(At, Check),
    runs(Check, Goal).

form(true, _, _) --> [].
form(cut, _, At) --> { at_cut(At, Cut), call(Cut) }.
form(and(A, B), _, At) --> body(A, At), body(B, At).
form(or(A, B), _, At) --> ( body(A, At) ; body(B, At) ).
form(in(Module, Goal), Written, At) -->
    (   { Written = 'by name'(_, _) },
        next_is(fact, Written, At)
    ->  step(named(Goal), Written, At)
    ;   { set_module_of_at(Module, At, There) },
        body(Goal, There)
    ).
form(if(If, Then, Else), _, At) -->
    (   { at_mode(At, watched) }
    ->  ( scope(If, At) -> body(Then, At) ; known(absent, \+ If, At), body(Else, At) )
    ;   ( otherwise(If, Else, At) ; exactly((If -> true), scope(If), At), body(Then, At) )
    ).
form(soft(If, Then, Else), _, At) -->
    (   { at_mode(At, watched) }
    ->  ( scope(If, At) *-> body(Then, At) ; known(absent, \+ If, At), body(Else, At) )
    ;   ( otherwise(If, Else, At) ; scope(If, At), body(Then, At) )
    ).
form(call(Closure, Extra), Goal, At) --> called(call(Closure, Extra), Goal, At).
form(phrase(Body, List, Rest), Goal, At) --> called(phrase(Body, List, Rest), Goal, At).
form(catch(Try, Ball, Recover), Goal, At) -->
    in_order(Goal, catching(Try, Ball, Recover, Goal), At).
form(filter(Inner, New, Filter), Goal, At) -->
    (   { Goal = order_by(_, _) }
    ->  ordered(Inner, Goal, At)
    ;   { Goal = $(_) }
    ->  scope(Inner, At)
    ;   { at_mode(At, watched) }
    ->  filtered(Inner, New, Filter, At)
    ;   exactly(Goal, scope(Inner), At)
    ).
form(not(_), Goal, At) --> step(leaf(absent), Goal, At).
form(builtin, Goal, At) -->
    { \+ ( at_mode(At, compared), takes_in_order(Goal), overtaken(Goal, At) ) },
    step(leaf(test), Goal, At).
form(forall(If, Then), Goal, At) --> step(collecting(If, Then, none), Goal, At).
form(collect(Inner, _, _), Goal, At) -->
    { aggregate_parts(Goal, _, _, _, Grouping) },
    step(collecting(Inner, true, Grouping), Goal, At).
form(map(Closure, _, New, Mapped), Goal, At) -->
    (   next_is(aggregate, Goal, At)
    ->  in_order(Goal, step(mapping(Closure, New, Mapped), Goal), At)
    ;   step(leaf(test), Goal, At)
    ).
form(user(Definer), Goal, At0) -->
    { set_module_of_at(Definer, At0, At),
      predicate_kind(Definer:Goal, Kind)
    },
    (   { \+ declared_learnable(Definer:Goal) }
    ->  step(user(Kind), Goal, At)
    ;   { at_mode(At, watched) }
    ->  ( step(user(Kind), Goal, At) -> [] )
    ;   exactly(Goal, step(user(Kind), Goal), At)
    ).

otherwise(If, Else, At) -->
    next_is(_, \+ If, At),
    step(leaf(absent), \+ If, At),
    body(Else, At).

next_is(Kind, Goal, At, [Id|Ids], [Id|Ids]) :-
    at_check(At, Check),
    claim(Check, Id, claim(Kind, _, _, _, _, _, _)),
    may_be(Check, Id, Goal).

called(Form, Goal, At0, S0, S) :-
    at_module(At0, Module),
    (   called_goal(Module, Form, Context:Called)
    ->  set_at_fields([module(Context), clause(open)], At0, At),
        scope(Called, At, S0, S)
    ;   off(Module:Goal, At0, S)        % raises the error that the user would get
    ).

catching(Try, Ball, Recover, Goal, At, S0, S) :-
    (   at_mode(At, watched)
    ->  catch_users(scope(Try, At, S0, Tried), Ball, Caught),
        (   Caught == true
        ->  known(test, Goal, At, S0, S1),
            scope(Recover, At, S1, S)
        ;   S = Tried
        )
    ;   next_is(test, Goal, At, S0, _),
        at_module(At, Module),
        at_check(At, Check),
        step(leaf(test, catch_users(( runs(Check, Module:Try), fail ), Ball, _)), Goal, At, S0, S1),
        scope(Recover, At, S1, S)
    ;   scope(Try, At, S0, S)
    ).

		 /*******************************
		 *         COMMITMENTS          *
		 *******************************/

in_order(Goal, Replay, At) -->
    ( { at_mode(At, watched) } -> call(Replay, At) ; exactly(Goal, Replay, At) ).

% exactly(+Goal, :Replay, +At)//: what Replay finds is a solution of Goal, commitments and all.
exactly(Goal, Replay, At, S0, S) :-
    At = at(Check, Module, Mode, Parent, _, _, _),
    (   trusted(Check, Parent, Module:Goal)
    ->  call(Replay, At, S0, S)
    ;   Mode == guided,
        set_mode_of_at(watched, At, Watched),
        or_trusted(Check, Parent, scope(Goal, Watched, S0, S), fail),
        ( S == off -> spend(Check, 1), fail ; true )
    *-> true
    ;   compared(Goal, Replay, At, S0, S)
    ).

compared(Goal, Replay, At, S0, S) :-
    At = at(Check, Module, _, Parent, _, _, _),
    telling_variables(Goal, At, Outer),
    copy_term(Outer-Goal, Real-Copy),
    set_mode_of_at(compared, At, Compared),
    call(Replay, Compared, S0, S),
    (   (   S == missed
        ;   trusted(Check, Parent, Module:Goal)
        ;   or_trusted(Check, Parent,
                       ( limit(1_000_000, runs(Check, Module:Copy)), variant(Real, Outer) ),
                       true)
        )
    ->  true
    ;   blame(Check, Parent, not_first)
    ).

% Two solutions of Goal that agree on these are as good as each other.
telling_variables(Goal, at(_, Module, _, _, Clause, _, _), Telling) :-
    term_variables(Goal, Variables),
    include(telling(Module:Goal, Clause), Variables, Telling).

telling(Module:Goal, Clause, Variable) :-
    (   ( Clause == open ; attvar(Variable) ; cyclic_term(Clause) ; ranks(Module, Goal, Variable) )
    ->  true
    ;   occurrences_of_var(Variable, Goal, Inside),
        \+ occurrences_of_var(Variable, Clause, Inside)
    ).

ranks(Module, Goal, Variable) :-
    goal_form(Module, Goal, Form),
    (   Form = filter(Part, _, _)
    ->  ( Goal = order_by(Order, _), contains_var(Variable, Order) ; ranks(Module, Part, Variable) )
    ;   ( Form = and(Part, _) ; Form = and(_, Part) ; Form = if(Part, _, _) ),
        ranks(Module, Part, Variable)
    ).

filtered(Inner, New, Filter, At, S0, S) :-
    at_module(At, Module),
    New = zoglog_proof_replay:scope(Inner, At, S0, S),
    call(Module:Filter).

% order_by/2 copies its solutions, so the steps are held against each as it comes out.
ordered(Inner, Goal, At, S0, S) :-
    At = at(Check, Module, Mode, Parent, _, Misses, _),
    (   Mode == watched
    ->  telling_variables(Goal, At, Telling),
        copy_term(Telling-Inner, Shown-Copy),
        runs(Check, Module:Goal),
        (   replay(Check, Parent, Module:Copy, open, Misses, S0, S1),
            variant(Shown, Telling)
        ->  Shown = Telling,
            S = S1
        ;   S = off
        )
    ;   overtaken(Goal, At)
    ->  blame(Check, Parent, not_first)
    ;   scope(Inner, At, S0, S)
    ).

% A commitment around Goal now goes to another solution than the proof's.
overtaken(Goal, at(Check, Module, compared, Parent, _, _, _)) :-
    \+ setting(Check, forward(_)),
    \+ trusted(Check, Parent, Module:Goal).

takes_in_order(Goal) :-
    compound(Goal),
    arg(_, Goal, Argument),
    subsumes_term(order_by(_, _), Argument).

		 /*******************************
		 *            STEPS             *
		 *******************************/

% step(:How, +Goal, +At)//: call(How, Goal, Id, At, Fits) runs Goal, and says of each solution
% whether it is that of the next step. Only a watched run has solutions that are not.
step(How, Goal, At, S0, S) :-
    At = at(Check, Module, Mode, Parent, _, _, _),
    (   Mode == watched
    ->  (   S0 = [Id|Rest],
            may_be(Check, Id, Goal)
        ->  call(How, Goal, Id, At, Fits),
            ( Fits == true -> S = Rest ; S = off )
        ;   off(Module:Goal, At, S)
        )
    ;   S0 = [Id|S]
    ->  (   may_be(Check, Id, Goal)
        ->  entered(Check, Id),
            ( call(How, Goal, Id, At, true) *-> true ; blame(Check, Id, untrue) )
        ;   blame(Check, Id, differs)
        )
    ;   blame(Check, Parent, premises)
    ).

% A watched run has already found that Goal holds.
known(Kind, Goal, At, S0, S) :-
    at_check(At, Check),
    (   S0 = [Id|Rest],
        may_be(Check, Id, Goal),
        has_shape(Kind, Goal, Id, At)
    ->  S = Rest
    ;   S = off
    ).

leaf(Shape, Goal, Id, At, Fits) :-
    At = at(Check, Module, _, _, _, _, _),
    (   claim(Check, Id, claim(model, _, _, _, _, _, _))
    ->  Run = as_saved(Check, Id, Module:Goal)
    ;   Run = runs(Check, Module:Goal)
    ),
    leaf(Shape, Run, Goal, Id, At, Fits).

leaf(Shape, Run, Goal, Id, At, Fits) :-
    At = at(Check, Module, Mode, _, _, _, _),
    (   Mode == watched
    ->  call(Run),
        ( may_be(Check, Id, Goal), has_shape(Shape, Goal, Id, At) -> Fits = true ; Fits = false )
    ;   (   trusted(Check, Id, Module:Goal)
        ->  taken(Check, Id, Goal)
        ;   or_trusted(Check, Id, solution(Run, Goal, Id, Check), taken(Check, Id, Goal))
        ),
        has_shape(Shape, Goal, Id, At),
        Fits = true
    ).

solution(Run, Goal, Id, Check) :-
    Search = matched(false),
    limit(10_000_000, Run),
    ( Search = matched(true) -> spend(Check, 1) ; true ),
    (   is_settled(Check, Id, Goal)
    ->  !
    ;   may_be(Check, Id, Goal),
        nb_setarg(1, Search, true)
    ).

% What the step leaves out stays left out, so that the steps that use it are trusted too.
taken(Check, Id, Goal) :-
    ignore(bind_as_claimed(Check, Id, Goal)),
    claim(Check, Id, claim(_, Shown, _, _, _, _, _)),
    copy_term(Shown, Copy),
    filled_in(Copy, Goal).

filled_in(Shown, Term) :-
    (   var(Term)
    ->  ( var(Shown) -> true ; Term = Shown )
    ;   compound(Shown),
        compound(Term)
    ->  compound_name_arguments(Shown, Name, Parts),
        compound_name_arguments(Term, Name, Arguments),
        maplist(filled_in, Parts, Arguments)
    ;   true
    ).

% A model's floats differ in their last bits between machines. The later steps used the saved ones.
as_saved(Check, Id, Module:Goal) :-
    copy_term(Goal, Fresh),
    runs(Check, Module:Fresh),
    claim(Check, Id, claim(_, Shown, Pattern, _, _, _, _)),
    ( ground(Pattern), alike(Fresh, Shown), Goal = Pattern -> true ; Goal = Fresh ).

% has_shape(+Shape, +Goal, +Id, +At): Goal holds, and step Id says no more of it than is so.
has_shape(test, Goal, Id, At) :- primitive_step(test, Goal, Id, At).
has_shape(absent, Goal, Id, At) :-
    At = at(Check, Module, _, _, _, _, _),
    (   plain_step(Check, Id, absent, [], [Failure])
    ->  as_it_ran(Goal, Id, Check),
        goal_form(Module, Goal, not(Inner)),
        (   checked(Check, Id, _)
        ->  true
        ;   opened(Check, Id, Calls),
            copy_term_nat(Inner, Copy),
            refutes(Check, Module:Copy, Failure),
            closed(Check, Id, Calls)
        )
    ;   primitive_step(absent, Goal, Id, At)
    ).
has_shape(fact, Goal, Id, at(Check, Module, _, _, _, _, _)) :-
    claim(Check, Id, claim(fact, _, _, _, [], _, [])),
    shows_in_the_end(Check, Id, Goal),
    deferred(Check, fact_cited(Check, Id, Module:Goal)).
has_shape(answer(Call), Goal, Id, At) :-
    At = at(Check, Module, _, _, _, _, _),
    \+ claim(Check, Id, claim(failed, _, _, _, _, _, _)),
    (   (   checked(Check, Id, _)
        ;   plain_step(Check, Id, aggregate, [], []),
            predicate_property(Module:Goal, tabled)
        ;   member(Start, [Goal, Call]),
            copy_term(Start, Copy),
            ( setting(Check, forward(_)) -> Mode = compared ; Mode = guided ),
            set_mode_of_at(Mode, At, Alone),
            in_full(Check, by_claimed_clause(Copy, Id, Alone))
        ;   claim(Check, Id, claim(fact, _, _, _, [], _, [])),
            trusted(Check, Id, Module:Goal)
        )
    ->  shows_in_the_end(Check, Id, Goal)
    ).
has_shape(collected(General, Group), Goal, Id, At) :-
    at_check(At, Check),
    plain_step(Check, Id, aggregate, [solutions=_], Premises),
    as_it_ran(Goal, Id, Check),
    (   checked(Check, Id, _)
    ->  true
    ;   opened(Check, Id, Calls),
        once(( append(Solutions, LeftOut, Premises), maplist(is_failure(Check), LeftOut) )),
        once(all_shown(Solutions, General, Group, Id, At)),
        maplist(near_miss(General, At), LeftOut),
        closed(Check, Id, Calls)
    ).

is_failure(Check, Id) :-
    claim(Check, Id, claim(failed, _, _, _, _, _, _)).

near_miss(each(_, Inner, _), at(Check, Module, _, _, _, _, _), Id) :-
    copy_term_nat(Inner, Instance),
    bind_as_claimed(Check, Id, Instance),
    refutes(Check, Module:Instance, Id).

% Failures rest on replays in their turn, so the checker says what checks them.
refutes(Check, Goal, Id) :-
    setting(Check, refuting(Refuted)),
    once(call(Refuted, Check, Id, Goal)).

primitive_step(Kind, Goal, Id, at(Check, Module, _, _, _, _, _)) :-
    (   plain_step(Check, Id, Kind, [], [])
    ->  as_it_ran(Goal, Id, Check)
    ;   shows_in_the_end(Check, Id, Goal),
        deferred(Check,
                 (   zoglog_proof_hooks:goal_tree(Module:Goal, Tree),
                     is_tree(Check, Id, Tree)
                 ->  true
                 ;   blame(Check, Id, untrue)
                 ))
    ).

% Version 1, and a closure, show every goal with its final values.
as_it_ran(Goal, Id, Check) :-
    (   \+ shown_as_it_ran(Goal)
    ->  shows_in_the_end(Check, Id, Goal)
    ;   shows(Check, Id, Goal)
    ->  true
    ;   ( setting(Check, version_1) ; setting(Check, forward(_)) )
    ->  ( Goal = var(_) -> shows(Check, Id, var(_)) ; shows_in_the_end(Check, Id, Goal) )
    ).

%!  fact_cited(+Check, +Id, +Fact) is det.
%
%   Note it if Fact, a Definer:Head, is not stated where step Id says.

fact_cited(Check, Id, Module:Shown) :-
    claim(Check, Id, claim(_, _, _, Cited, _, _, _)),
    ( named_row(Module, Shown, Row) -> Fact = Module:Row ; Fact = Module:Shown ),
    (   copy_term_nat(Fact, Plain),
        clause(Plain, true, Ref),
        clause_source(Ref, Cited)
    ->  true
    ;   ( var(Row) -> true ; clause(Fact, true) -> true ),
        fact_source(Fact, Source),
        cited(Check, Id, Source)
    ).

		 /*******************************
		 *          AGGREGATES          *
		 *******************************/

collecting(Inner, Then, Grouping, Goal, Id, At, Fits) :-
    term_variables(Inner, Variables),
    copy_term(each(Variables, Inner, Then), General),
    ( Grouping == none -> Group = _ ; Group = Variables ),
    leaf(collected(General, Group), Goal, Id, At, Fits).

% The premises prove solutions of the aggregate's goal, one after another.
all_shown(Premises, General, Group, Id, at(Check, Module, _, _, _, _, _)) :-
    shown_solutions(Premises, General, Module, Id, Check, Shown),
    General = each(Variables, Inner, _),
    (   trusted(Check, Id, Module:Inner)
    ->  true
    ;   Solution = ( runs(Check, Module:Inner), \+ Variables \= Group ),
        Stepless = solution_steps(General, Module, Id, Check, _, [], []),
        or_trusted(Check, Id, counts_right(Check, Id, Shown, Variables, Solution, Stepless), true)
    ).

shown_solutions([], _, _, _, _, []).
shown_solutions([Id|Ids], General, Module, Parent, Check, [Solution|Solutions]) :-
    in_full(Check, solution_steps(General, Module, Parent, Check, Solution, [Id|Ids], Rest)),
    Rest \== [Id|Ids],
    shown_solutions(Rest, General, Module, Parent, Check, Solutions).

solution_steps(General, Module, Parent, Check, Solution) -->
    { copy_term(General, each(Variables, Inner, Then)) },
    replay(Check, Parent, Module:Inner, open, none),
    { copy_term_nat(Variables, Solution) },
    replay(Check, Parent, Module:Then, open, none).

mapping(Closure, New, Mapped, Goal, Id, At0, Fits) :-
    At0 = at(Check, Module, _, _, _, _, _),
    plain_step(Check, Id, aggregate, [], Premises),
    set_at_fields([step(Id), misses(none)], At0, At),
    State = left(Premises),
    spread_closure(element(Closure, At, State), New),
    opened(Check, Id, Calls),
    call(Module:Mapped),
    (   State = left([]),
        may_be(Check, Id, Goal)
    ->  closed(Check, Id, Calls),
        shows_in_the_end(Check, Id, Goal),
        Fits = true
    ;   Fits = false
    ).

element(Closure, At, State, Arguments) :-
    Goal =.. [call, Closure|Arguments],
    arg(1, State, S0),
    body(Goal, At, S0, S),
    setarg(1, State, S).

		 /*******************************
		 *           CLAUSES            *
		 *******************************/

user(primitive, Goal, Id, At, Fits) :-
    leaf(test, Goal, Id, At, Fits).
user(facts, Goal, Id, At, Fits) :-
    At = at(Check, Definer, Mode, _, _, _, _),
    (   ( Mode == watched ; predicate_property(Definer:Goal, tabled) )
    ->  leaf(fact, Goal, Id, At, Fits)
    ;   leaf(fact, stated(Check, Id, Definer:Goal), Goal, Id, At, Fits)
    ).
user(rules, Goal, Id, At, Fits) :-
    (   at_mode(At, watched),
        at_check(At, Check),
        \+ checked(Check, Id, _)
    ->  by_each_clause(Goal, Id, At, Fits)
    ;   derived(rules, Goal, Id, At, Fits)
    ).
user((tabled), Goal, Id, At, Fits) :-
    derived((tabled), Goal, Id, At, Fits).

% The step shows only the columns that Goal names, of a fact that matches Row.
named(Row, Goal, Id, At, Fits) :-
    At = at(Check, Module, Mode, _, _, _, _),
    (   Mode == watched
    ->  leaf(fact, Goal, Id, At, Fits)
    ;   Stated = ( bind_as_claimed(Check, Id, Goal), clause(Module:Row, true) ),
        leaf(fact, Stated, Goal, Id, At, Fits)
    ).

stated(Check, Id, Definer:Goal) :-
    findall(Ref, ( bind_as_claimed(Check, Id, Goal), clause(Definer:Goal, true, Ref) ), Refs),
    ( Refs == [] -> blame(Check, Id, no_clause) ; member(Ref, Refs) ),
    clause(Definer:Goal, true, Ref).

% A step that is shared, or that a table gave, may have been proved for another call than this. It
% is then checked by itself, and the goal is called to show that this call has the same answer.
derived(Kind, Goal, Id, At, Fits) :-
    At = at(Check, Definer, Mode, _, _, _, _),
    (   Mode \== watched,
        checked(Check, Id, Calls),
        member(Call, Calls),
        Call =@= Definer:Goal
    ->  bind_as_claimed(Check, Id, Goal),
        Fits = true
    ;   Mode \== watched,
        \+ checked(Check, Id, []),
        \+ ( Kind == (tabled), moded_table(Definer:Goal) ),
        put_off(Check, by_claimed_clause(Goal, Id, At), Later),
        (   is_settled(Check, Id, Goal)
        ->  call(Later),
            !
        ;   Kind == (tabled)
        ->  call(Later)
        ;   Later == true
        ->  true
        ;   deferred(Check, Later)
        )
    *-> Fits = true
    ;   ( Kind == (tabled) ; checked(Check, Id, _) ; trusted(Check, Id, Definer:Goal) )
    ->  ( Kind == (tabled) -> copy_term(Goal, Call) ; Call = Goal ),
        leaf(answer(Call), Goal, Id, At, Fits)
    ).

by_claimed_clause(Goal, Id, At) :-
    At = at(Check, Definer, _, _, _, _, _),
    (   small(Goal),
        term_attvars(Goal, [])
    ->  copy_term(Definer:Goal, Call)
    ;   Call = none
    ),
    clauses_claimed(Check, Id, Definer:Goal, Refs),
    member(Ref-Source, Refs),
    ( cut_off(Check, Id, Definer:Goal, Ref) -> blame(Check, Id, cut_off) ; true ),
    program_clause(Definer:Goal, Body, Ref),
    clause_step(Goal-Body, Ref, Id, At, Inside, Premises, Calls),
    scope(Body, Inside, Premises, Left),
    ( Left == [] -> true ; blame(Check, Id, premises) ),
    cited(Check, Id, Source),
    (   Call \== none,
        is_settled(Check, Id, Goal)
    ->  closed(Check, Id, [Call|Calls])
    ;   closed(Check, Id, Calls),
        shows_in_the_end(Check, Id, Goal)
    ).

by_each_clause(Goal, Id, At, Fits) :-
    At = at(Check, Definer, _, _, _, _, _),
    claim(Check, Id, claim(_, _, _, Cited, _, _, _)),
    cut_barrier(Choice),
    program_clause(Definer:Goal, Body, Ref),
    (   may_be(Check, Id, Goal),
        ( Cited == none -> true ; clause_source(Ref, Source), Source == Cited ),
        clause_step(Goal-Body, Ref, Id, At, Clause, Premises, Calls)
    ->  true
    ;   Clause-Premises = At-off
    ),
    set_cut_of_at(prolog_cut_to(Choice), Clause, Inside),
    body(Body, Inside, Premises, Left),
    (   Left == [],
        may_be(Check, Id, Goal)
    ->  closed(Check, Id, Calls),
        shows_in_the_end(Check, Id, Goal),
        Fits = true
    ;   Fits = false
    ).

%!  clauses_claimed(+Check, +Id, +Goal, -Refs:list) is semidet.
%
%   Refs has Ref-Source for the clauses that could give step Id for Goal, a Definer:Goal. Those at
%   the place cited come first.

clauses_claimed(Check, Id, Definer:Goal, Refs) :-
    claim(Check, Id, claim(_, _, _, Cited, _, _, _)),
    findall(Rank-(Ref-Source),
            ( bind_as_claimed(Check, Id, Goal),
              clause(Definer:Goal, _, Ref),
              clause_source(Ref, Source),
              ( Source == Cited -> Rank = 0 ; Rank = 1 )
            ),
            Ranked),
    ( Ranked == [] -> blame(Check, Id, no_clause) ; true ),
    keysort(Ranked, Sorted),
    pairs_values(Sorted, Refs).

% Step Id can be the use of a clause. Premises are those that its body must prove.
clause_step(Goal-Body, Ref, Id, at(Check, Definer, Mode, _, _, _, _),
            at(Check, Definer, Mode, Id, Goal-Body, none, true), Premises, Calls) :-
    claim(Check, Id, claim(Kind, _, _, Cited, [], _, Ids)),
    (   Kind == fact
    ->  Ids == [],
        ( Body == true -> true ; Cited == none )
    ;   Kind == rule,
        \+ ( Ids == [], clause_property(Ref, fact) )
    ),
    opened(Check, Id, Calls),
    guards(Ids, Definer:Goal, Ref, Check, Premises).

% The leading premises that say that the guard of an earlier clause fails.
guards(Ids, Goal, Ref, Check, Premises) :-
    (   Ids = [Id|Rest],
        claim(Check, Id, claim(absent, _, _, none, [guard= @(true)], _, []))
    ->  deferred(Check, ( guard_fails(Goal, Ref, Id, Check) -> true ; blame(Check, Id, untrue) )),
        guards(Rest, Goal, Ref, Check, Premises)
    ;   Premises = Ids
    ).

guard_fails(Definer:Goal, Ref, Id, Check) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    program_clause(Definer:Head, Body, Earlier),
    (   Earlier == Ref
    ->  !,
        fail
    ;   cut_guard(Body, Guard),
        guard_places(Head, Guard, Places),
        some_of(Places, Open),
        guard_shown(Head, Guard, Goal, Open),
        may_be(Check, Id, \+ Guard),
        shows(Check, Id, \+ Guard),
        \+ catch(surely(Check, Id, Definer:Guard), error(_, _), true)
    ).

some_of([], []).
some_of([Item|Items], Some) :-
    ( Some = Rest ; Some = [Item|Rest] ),
    some_of(Items, Rest).
