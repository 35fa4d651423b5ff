:- module(zoglog_explain_misses,
          [ furthest_misses/6,          % +Prover, +Head, +Module:Body, +Most, +Limit, -Outcome
            gap/2,                      % +Module:Goal, -Gap
            within/2                    % +Limit, :Goal
          ]).
:- use_module(library(lists), [append/3, max_member/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module(library(record), [(record)/1, op(_, _, record)]).
:- use_module('../program/builtins', [comparison/4]).
:- use_module('../program/goals', [goal_form/3, sequence/3]).
:- use_module('../proof/lines', [as_it_is_now/2]).
:- use_module(instrument, [proved/3]).

/** <module> The ways in which a body gets furthest

A miss is `miss(Head, Body, Held, Failed, Remaining)`. It has the bindings of one solution of the
body's first conditions, whose traces are Held in reverse. Failed, a Module:Goal, is the condition
that came next, and Remaining are those that were never reached.
*/

:- meta_predicate within(+, 0).

% `ways` solutions got past `depth` conditions. The best are in `kept`, each as Rank-Miss, and
% `worst` is the greatest of their ranks once there is no room for more.
:- record furthest(depth= -1, ways=0, kept, worst, cut=false).

%!  furthest_misses(+Prover, +Head, +Body, +Most:integer, +Limit:integer, -Outcome) is det.
%
%   Run Body, a Module:Body, for up to Limit inferences. Outcome is `holds`, or misses(Misses, Ways,
%   Cut). Ways is the number of solutions that got furthest, or `unknown` if the run did not end.
%   Misses has up to Most of them, those with the closest comparison first. Cut is `true` if a cut
%   was reached.

furthest_misses(Prover, Head, Body, Most, Limit, Outcome) :-
    functor(Slots, kept, Most),
    default_furthest(Furthest),
    furthest_kept(Furthest, Slots),
    (   within(Limit, ( attempt(Prover, Head, Body, Furthest) -> Holds = true ; Holds = false ))
    ->  furthest_ways(Furthest, Ways)
    ;   Holds-Ways = false-unknown
    ),
    (   Holds == true
    ->  Outcome = holds
    ;   furthest_ways(Furthest, Found),
        Count is min(Found, Most),
        kept(Count, Slots, [], Kept),
        keysort(Kept, Sorted),
        pairs_values(Sorted, Misses),
        furthest_cut(Furthest, Cut),
        Outcome = misses(Misses, Ways, Cut)
    ).

kept(Place, Slots, Later, Kept) :-
    (   arg(Place, Slots, Ranked)
    ->  Before is Place - 1,
        ( var(Ranked) -> These = Later ; These = [Ranked|Later] ),
        kept(Before, Slots, These, Kept)
    ;   Kept = Later
    ).

%!  within(+Limit:integer, :Goal) is semidet.
%
%   Goal holds, with no error, in up to Limit inferences.

within(Limit, Goal) :-
    Limit > 0,
    catch(call_with_inference_limit(once(Goal), Limit, Result), _, fail),
    Result \== inference_limit_exceeded.

attempt(Prover, Head, Body, Furthest) :-
    prolog_current_choice(Choice),
    advance([Body], [], 0, attempt(Prover, Head-Body, Choice, Furthest)).

advance([], _, _, _).
advance([Module:Goal|Goals], Held, Count, Attempt) :-
    (   nonvar(Goal),
        Goal = (First, Rest)
    ->  advance([Module:First, Module:Rest|Goals], Held, Count, Attempt)
    ;   past(Module, Goal, Goals, Held, Count, Attempt)
    ).

past(Module, Goal, Goals, Held, Count, Attempt) :-
    Attempt = attempt(Prover, _, Choice, Furthest),
    goal_form(Module, Goal, Form),
    Next is Count + 1,
    (   Form == cut
    ->  prolog_cut_to(Choice),
        nb_set_cut_of_furthest(true, Furthest),
        advance(Goals, Held, Count, Attempt)
    ;   Goal \= 'by name'(_, _),
        Form \= phrase(_, _, _),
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

missed(Failed, Remaining, Held, Count, attempt(_, Head-Body, _, Furthest)) :-
    furthest_depth(Furthest, Depth),
    Count >= Depth,
    ( Count > Depth -> Ways = 1 ; furthest_ways(Furthest, Before), Ways is Before + 1 ),
    gap(Failed, Gap),
    % Among equals the first found is best, but a table's order depends on the process's history.
    ( memberchk([tabled(_, _, _)], Held) -> Rank = Gap-Failed ; Rank = Gap-Ways ),
    keep(Rank-miss(Head, Body, Held, Failed, Remaining), Ways, Furthest),
    nb_set_depth_of_furthest(Count, Furthest),
    nb_set_ways_of_furthest(Ways, Furthest),
    fail.

keep(Rank-Miss, Ways, Furthest) :-
    furthest_kept(Furthest, Slots),
    functor(Slots, _, Most),
    (   Ways < Most
    ->  nb_setarg(Ways, Slots, Rank-Miss)
    ;   (   Ways =:= Most
        ->  Place = Most
        ;   furthest_worst(Furthest, Worst-Place),
            Rank @< Worst
        )
    ->  nb_setarg(Place, Slots, Rank-Miss),
        findall(Each-At, arg(At, Slots, Each-_), Ranks),
        max_member(Greatest, Ranks),
        nb_set_worst_of_furthest(Greatest, Furthest)
    ;   true
    ).

%!  gap(+Goal, -Gap:float) is det.
%
%   Gap says how far apart the sides of a failed comparison are, from 0 to 1. Any other Goal has 1.

gap(_:Goal, Gap) :-
    (   comparison(Goal, Left, Operator, Right),
        Operator \== (=\=),
        catch(Gap is float(abs(Left - Right) / max(1.0e-300, abs(Left) + abs(Right))),
              error(_, _),
              fail)
    ->  true
    ;   Gap = 1.0
    ).
