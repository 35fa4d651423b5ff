:- module(zoglog_proof_quiet,
          [ quietly/2,                  % :OnEffect, +Module:Goal
            forget_quiet_tables/0,
            catch_users/3,              % :Goal, ?Ball, -Caught
            spread_closure/2            % :Closure, -Spread
          ]).
:- use_module(library(apply), [maplist/4]).
:- use_module('../program/builtins', [pure_builtin/1]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/goals', [called_goal/3, goal_form/3]).
:- use_module('../program/internals', [cut_barrier/1, moded_table/1]).
:- use_module('../program/predicates',
              [declared_learnable/1, predicate_kind/2, program_clause/3, user_predicate/3]).
:- use_module(side_effects, [output_goal/1]).

/** <module> Running a goal without its side effects

What is seen to be free of effects runs as it is. The rest is interpreted until it is, or until an
effect is really reached. Output that with_output_to/2 captures is no effect.
*/

:- meta_predicate quietly(1, +), catch_users(0, ?, -), spread_closure(1, -).

%!  quietly(:OnEffect, +Goal) is nondet.
%
%   As call/1 on Goal, a Module:Body, but call(OnEffect, Module:Effect) runs in place of each
%   side effect.

quietly(OnEffect, Module:Goal) :-
    (   effect_free(Module:Goal)
    ->  call(Module:Goal)
    ;   cut_barrier(Choice),
        solve(Goal, Module, Choice, OnEffect)
    ).

solve(Goal, Module, Choice, On) :-
    goal_form(Module, Goal, Form),
    (   control(Form)
    ->  control(Form, Module, Choice, On)
    ;   effect_free(Module:Goal)
    ->  call(Module:Goal)
    ;   ( Form = call(_, _) ; Form = phrase(_, _, _) )
    ->  ( called_goal(Module, Form, Called) -> quietly(On, Called) ; call(Module:Goal) )
    ;   Form = catch(Try, Ball, Recover)
    ->  catch_users(quietly(On, Module:Try), Ball, Caught),
        ( Caught == true -> quietly(On, Module:Recover) ; true )
    ;   Form = not(Inner)
    ->  \+ quietly(On, Module:Inner)
    ;   Form = forall(If, Then)
    ->  forall(quietly(On, Module:If), quietly(On, Module:Then))
    ;   ( Form = collect(Inner, New, Outer) ; Form = filter(Inner, New, Outer) )
    ->  New = zoglog_proof_quiet:quietly(On, Module:Inner),
        call(Module:Outer)
    ;   user_predicate(Module, Goal, Definer)
    ->  with_arguments(qualified(Module), Module:Goal, Called),
        (   declared_learnable(Definer:Goal)
        ->  once(user_goal(On, Definer:Called))
        ;   user_goal(On, Definer:Called)
        )
    ;   library_goal(On, Module:Goal)
    ).

control(Form) :-
    functor(Form, Name, _),
    memberchk(Name, [true, cut, and, or, if, soft, in]).

control(true, _, _, _).
control(cut, _, Choice, _) :- prolog_cut_to(Choice).
control(and(A, B), M, Choice, On) :- solve(A, M, Choice, On), solve(B, M, Choice, On).
control(or(A, B), M, Choice, On) :- ( solve(A, M, Choice, On) ; solve(B, M, Choice, On) ).
control(in(M, Goal), _, Choice, On) :- solve(Goal, M, Choice, On).
control(if(If, Then, Else), M, Choice, On) :-
    ( quietly(On, M:If) -> solve(Then, M, Choice, On) ; solve(Else, M, Choice, On) ).
control(soft(If, Then, Else), M, Choice, On) :-
    ( quietly(On, M:If) *-> solve(Then, M, Choice, On) ; solve(Else, M, Choice, On) ).

user_goal(On, Goal) :-
    (   moded_table(Goal)
    ->  call(On, Goal)
    ;   predicate_property(Goal, tabled)
    ->  tabled_goal(On, Goal)
    ;   predicate_property(Goal, ssu)
    ->  by_matching_rule(On, Goal)
    ;   predicate_kind(Goal, primitive)
    ->  call(On, Goal)
    ;   by_clause(On, Goal)
    ).

:- table tabled_goal/2.

tabled_goal(On, Goal) :-
    by_clause(On, Goal).

%!  forget_quiet_tables is det.
%
%   Drop the tables that quietly/2 keeps in place of the program's.

forget_quiet_tables :-
    abolish_table_subgoals(tabled_goal(_, _)).

by_clause(On, Definer:Goal) :-
    cut_barrier(Choice),
    program_clause(Definer:Goal, Body, _),
    solve(Body, Definer, Choice, On).

by_matching_rule(On, Definer:Goal) :-
    (   rule(Definer:Goal, (Left => Body)),
        ( Left = (Qualified, Guard) -> true ; Left-Guard = Qualified-true ),
        strip_module(Qualified, _, Head),
        subsumes_term(Head, Goal),
        Head = Goal,
        quietly(On, Definer:Guard)
    ->  quietly(On, Definer:Body)
    ;   throw(error(existence_error(matching_rule, Definer:Goal), _))
    ).

library_goal(On, Module:Goal) :-
    (   Goal = with_output_to(Sink, Inner)
    ->  with_output_to(Sink, quietly(captured(On), Module:Inner))
    ;   \+ predicate_property(Module:Goal, defined)
    ->  call(Module:Goal)               % raises the error that the user would get
    ;   \+ pure_builtin(Module:Goal)
    ->  call(On, Module:Goal)
    ;   Goal =.. [>>, Parameters, Lambda|Actual]
    ->  quiet_argument(On, Module, 0, Lambda, Quiet),
        Called =.. [>>, Parameters, Quiet|Actual],
        call(Module:Called)
    ;   with_arguments(quiet_argument(On, Module), Module:Goal, Called),
        Called \== Goal
    ->  call(Module:Called)
    ;   call(On, Module:Goal)
    ).

captured(On, Goal) :-
    ( output_goal(Goal) -> call(Goal) ; call(On, Goal) ).

% Called has call(Map, Mode, Argument, Mapped) for each argument of a meta-predicate.
with_arguments(Map, Module:Goal, Called) :-
    (   predicate_property(Module:Goal, meta_predicate(Declared))
    ->  Goal =.. [Name|Arguments],
        Declared =.. [_|Modes],
        maplist(Map, Modes, Arguments, Mapped),
        Called =.. [Name|Mapped]
    ;   Called = Goal
    ).

qualified(Module, Mode, Argument, Qualified) :-
    (   ( integer(Mode) ; memberchk(Mode, [:, ^, //]) )
    ->  strip_module(Module:Argument, Context, Plain),
        Qualified = Context:Plain
    ;   Qualified = Argument
    ).

quiet_argument(On, Module, Mode, Argument, Quiet) :-
    (   Mode == (//)
    ->  spread_closure(applied(On, Module, phrase(Argument)), Quiet)
    ;   ( integer(Mode) ; Mode == (^) )
    ->  spread_closure(applied(On, Module, Argument), Quiet)
    ;   Quiet = Argument
    ).

applied(On, Module, Closure, Arguments) :-
    Goal =.. [call, Closure|Arguments],
    quietly(On, Module:Goal).

%!  catch_users(:Goal, ?Ball, -Caught:boolean) is nondet.
%
%   As catch/3, but the checker's own exceptions pass, as does the end of an inference limit.

catch_users(Goal, Ball, Caught) :-
    catch(Goal, Thrown, true),
    (   var(Thrown)
    ->  Caught = false
    ;   \+ subsumes_term(error(zoglog(verification, _), _), Thrown),
        Thrown \== inference_limit_exceeded,
        Thrown = Ball
    ->  Caught = true
    ;   throw(Thrown)
    ).

%!  spread_closure(:Closure, -Spread) is det.
%
%   Spread, called with up to seven more arguments, calls Closure with the list of them.

spread_closure(Closure, zoglog_proof_quiet:spread(Closure)).

:- public spread/1, spread/2, spread/3, spread/4, spread/5, spread/6, spread/7, spread/8.

spread(K) :- call(K, []).
spread(K, A) :- call(K, [A]).
spread(K, A, B) :- call(K, [A, B]).
spread(K, A, B, C) :- call(K, [A, B, C]).
spread(K, A, B, C, D) :- call(K, [A, B, C, D]).
spread(K, A, B, C, D, E) :- call(K, [A, B, C, D, E]).
spread(K, A, B, C, D, E, F) :- call(K, [A, B, C, D, E, F]).
spread(K, A, B, C, D, E, F, G) :- call(K, [A, B, C, D, E, F, G]).
