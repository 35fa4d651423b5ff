:- module(zoglog_counters,
          [ tick/1,                     % +Clock
            fired/3                     % +Result, +Clock, +Ticks
          ]).
:- set_prolog_flag(optimise, true).

/** <module> Counting the uses of learned rules

Counters are flags, which all threads share and which are no part of the program. They take no
lock, so threads that count at the same moment may lose a count.
*/

%!  tick(+Clock:atom) is det.
%
%   Count a query.

tick(Clock) :-
    get_flag(Clock, Before),
    Now is Before + 1,
    set_flag(Clock, Now).

%!  fired(+Result, +Clock:atom, +Ticks:integer) is semidet.
%
%   Count Ticks queries, and a use of the rule that gave Result. True if the call holds.

fired(decided(Holds, Hits, Last), Clock, Ticks) :-
    get_flag(Clock, Before),
    Now is Before + Ticks,
    set_flag(Clock, Now),
    set_flag(Last, Now),
    get_flag(Hits, Count),
    More is Count + 1,
    set_flag(Hits, More),
    Holds == true.
