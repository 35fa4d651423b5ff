:- module(zoglog_ebl_sampling,
          [ sampled_calls/4,            % +Root, +Goals, +Predicates, -Samples
            reached/3,                  % +Root, +Goals, -Predicates
            moded_inputs/3,             % +Modes, +Goal, -Inputs
            least_times/2               % +GoalLists, -Seconds
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3, maplist/4]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/effects', [reachable/2]).
:- use_module('../program/generated', [empty_module/1, renamed/3, scratch_module/2]).
:- use_module('../program/goals', [subgoal/3]).
:- use_module('../program/predicates', [declared_learnable/1]).
:- use_module(copies).
:- use_module(symbolic, [mode_arguments/4]).

/** <module> Watching past queries: the calls that they make, and the time that calls take
*/

:- thread_local sample/3.               % Predicate, `outer` or `inner`, Goal

%!  moded_inputs(+Modes, +Goal, -Inputs:list) is semidet.
%
%   Goal has the ground Inputs, and distinct variables for its outputs.

moded_inputs(Modes, Goal, Inputs) :-
    mode_arguments(Modes, Goal, Inputs, Outputs),
    ground(Inputs),
    term_variables(Outputs, Variables),
    Variables == Outputs.

%!  sampled_calls(+Root, +Goals:list, +Predicates:list, -Samples:list) is det.
%
%   Run each of Goals, which have no side effects, to its first answer. Samples has a
%   calls(Predicate, Count, OuterCount, Outer, Inner) for each Definer:Name/Arity of Predicates.
%   Outer are some of its calls that were not made from within another of them, and Inner some
%   that were. They are spread over the whole run.

sampled_calls(Root, Goals, Predicates, Samples) :-
    scratch_module(watching, Code),
    reached(Root, Goals, Reached),
    include(watchable, Reached, Copied),
    maplist(new_count, Predicates, Counts),
    b_setval('$zoglog counts', Counts),
    b_setval('$zoglog within', []),
    retractall(sample(_, _, _)),
    forall(member(Predicate, Copied), copy_watched(Code, Copied, Predicates, Predicate)),
    forall(member(Goal, Goals),
           ( redirected(to_copy(Code, Copied, _), Root, Goal, Watched),
             ignore(catch(Watched, Ball, passed_over(Ball)))
           )),
    maplist(samples, Counts, Samples),
    empty_module(Code).

%!  reached(+Root, +Goals:list, -Predicates:ordset) is det.
%
%   Predicates, each a Definer:Name/Arity, are the user's that Goals are seen to call.
%
%   @error existence_error if one of Goals calls a predicate that there is not.

reached(Root, Goals, Predicates) :-
    findall(Module:Name/Arity,
            ( member(Goal, Goals),
              subgoal(Root, Goal, Module:Call),
              callable(Call),
              functor(Call, Name, Arity, _)
            ),
            Calls),
    sort(Calls, Distinct),
    findall(Predicate,
            ( member(Module:Name/Arity, Distinct),
              functor(Head, Name, Arity),
              (   predicate_property(Module:Head, defined)
              ->  reachable(Module:Head, Some)
              ;   throw(error(existence_error(procedure, Module:Name/Arity), _))
              ),
              member(Predicate, Some)
            ),
            Found),
    sort(Found, Predicates).

passed_over(Ball) :-
    ( Ball = error(_, _), Ball \= error(zoglog(python, _), _) -> true ; throw(Ball) ).

watchable(Module:Name/Arity) :-
    functor(Head, Name, Arity),
    copyable(Module:Head).

new_count(Predicate, count(Predicate, 0, 0)).

copy_name(Module:Name, Suffix, Copy) :-
    atomic_list_concat([Module, :, Name, Suffix], Copy).

to_copy(Code, Copied, _, Module:Goal, Code:Renamed) :-
    functor(Goal, Name, Arity),
    memberchk(Module:Name/Arity, Copied),
    copy_name(Module:Name, '', Copy),
    renamed(Goal, Copy, Renamed).

copy_watched(Code, Copied, Predicates, Predicate) :-
    Predicate = Module:Name/Arity,
    functor(Head, Name, Arity),
    ( declared_learnable(Module:Head) -> Once = true ; Once = false ),
    copy_name(Module:Name, '', Entry),
    (   memberchk(Predicate, Predicates)
    ->  copy_name(Module:Name, ' clauses', Copy),
        renamed(Head, Entry, Outer),
        renamed(Head, Copy, Inner),
        assertz(Code:(Outer :- zoglog_ebl_sampling:entered(Predicate, Head, Within),
                               Inner,
                               b_setval('$zoglog within', Within)))
    ;   Copy = Entry
    ),
    copy_predicate(Module:Head, Code:Copy, to_copy(Code, Copied), Once).

:- public entered/3.

entered(Predicate, Goal, Within) :-
    b_getval('$zoglog within', Within),
    b_getval('$zoglog counts', Counts),
    Count = count(Predicate, _, _),
    member(Found, Counts),
    subsumes_term(Count, Found),
    !,
    (   memberchk(Predicate, Within)
    ->  Field-Kind = 3-inner
    ;   Field-Kind = 2-outer,
        b_setval('$zoglog within', [Predicate|Within])
    ),
    arg(Field, Found, Before),
    Number is Before + 1,
    nb_setarg(Field, Found, Number),
    (   Number mod (1 + Number // 1000) =:= 0,
        size_abstract_term(2000, Goal, Whole),
        Whole == Goal,
        term_attvars(Goal, [])
    ->  assertz(sample(Predicate, Kind, Goal))
    ;   true
    ).

samples(count(Predicate, Outers, Inners), calls(Predicate, Count, Outers, Outer, Inner)) :-
    Count is Outers + Inners,
    findall(Goal, retract(sample(Predicate, outer, Goal)), Outer),
    findall(Goal, retract(sample(Predicate, inner, Goal)), Inner).

%!  least_times(+GoalLists:list, -Seconds:list) is det.
%
%   Seconds has, for each list of Module:Goal, the CPU time that finding their first answers takes.
%   The lists take turns, and the least of a few runs counts, so that load favours none.

least_times(Lists, Seconds) :-
    maplist(run_time(1), Lists, First),
    foldl(longer, First, 1.0e-6, Longest),
    Repeats is max(1, min(1000, ceiling(0.0005 / Longest))),
    ( Longest > 0.2 -> Rounds = [1] ; Rounds = [1, 2, 3, 4] ),
    foldl(round(Lists, Repeats), Rounds, First, Seconds).

longer(A, B, Longer) :-
    Longer is max(A, B).

round(Lists, Repeats, _, Before, After) :-
    maplist(lesser_time(Repeats), Lists, Before, After).

lesser_time(Repeats, Goals, Before, After) :-
    run_time(Repeats, Goals, Seconds),
    After is min(Before, Seconds).

run_time(Repeats, Goals, Seconds) :-
    statistics(cputime, Start),
    forall(between(1, Repeats, _), run_all(Goals)),
    statistics(cputime, End),
    Seconds is max(1.0e-9, (End - Start) / Repeats).

run_all([]).
run_all([Goal|Goals]) :-
    ( \+ catch(Goal, error(_, _), fail) -> true ; true ),
    run_all(Goals).
