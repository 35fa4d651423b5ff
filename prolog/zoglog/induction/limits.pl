:- module(zoglog_induction_limits,
          [ new_clock/2,                % +Seconds, -Clock
            expired/2,                  % +Clock, +Share
            clock_stopped/1,            % +Clock
            bounded/2,                  % :Goal, +Inferences
            at_most/3                   % +Count, +List, -Prefix
          ]).

/** <module> What keeps a search for rules finite

Work is limited by counts, so that each run gives the same rules. The clock only cuts a run short.
It raises nothing: each loop that sees it expired ends with what it has.
*/

:- meta_predicate bounded(0, +).

%!  new_clock(+Seconds:number, -Clock) is det.
%!  expired(+Clock, +Share:number) is semidet.
%!  clock_stopped(+Clock) is semidet.
%
%   More than Share of the Seconds have passed. A clock has stopped if it ever said so.

new_clock(Seconds, clock(Start, Seconds, _Stopped)) :-
    get_time(Start).

expired(Clock, Share) :-
    Clock = clock(Start, Seconds, _),
    get_time(Now),
    (Now - Start) / Share > Seconds,
    nb_setarg(3, Clock, true).

clock_stopped(clock(_, _, Stopped)) :-
    Stopped == true.

%!  bounded(:Goal, +Inferences:integer) is semidet.
%
%   Goal, which runs the user's predicates in ways that they may not be meant for, succeeds within
%   Inferences and raises no error.

bounded(Goal, Inferences) :-
    catch(call_with_inference_limit(Goal, Inferences, Outcome), Ball, passed_on(Ball)),
    !,
    Outcome \== inference_limit_exceeded.

passed_on(Ball) :-
    interrupt(Ball),
    throw(Ball).

interrupt(time_limit_exceeded).
interrupt(time_limit_exceeded(_)).
interrupt(unwind(_)).

%!  at_most(+Count, +List, -Prefix) is det.

at_most(Count, List, Prefix) :-
    (   Count > 0,
        List = [First|Rest]
    ->  Prefix = [First|Later],
        Left is Count - 1,
        at_most(Left, Rest, Later)
    ;   Prefix = []
    ).
