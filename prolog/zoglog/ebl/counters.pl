:- module(zoglog_ebl_counters,
          [ tick/1,                     % +Clock
            fired/3,                    % +Result, +Clock, +Ticks
            clock/2,                    % +Root, -Clock
            rule_counters/4,            % +Root, +Modes, +Names, -Counters
            keep_counters/3,            % +Root, ?Modes, +Names
            uncounted/2                 % +Root, :Goal
          ]).
:- use_module(library(lists), [member/2]).
:- set_prolog_flag(optimise, true).

/** <module> Counting the uses of learned rules

Counters are flags, which all threads share and which are no part of the program. They take no
lock, so threads that count at the same moment may lose a count.
*/

:- meta_predicate uncounted(+, 0).

:- dynamic counters/4.                  % Name, Root, Modes, Hits-Last

%!  clock(+Root, -Clock:atom) is det.
%!  rule_counters(+Root, +Modes, +Names:list, -Counters) is det.
%
%   The flag Clock counts the calls that tried learned rules. Counters is Hits-Last: flags for the
%   uses of the rule that has the paths Names, and for the time of its last.

clock(Root, Clock) :-
    atom_concat('zoglog clock ', Root, Clock).

rule_counters(Root, Modes, Names, Counters) :-
    (   member(Name, Names),
        counters(Name, Root, Modes, Counters)
    ->  true
    ;   flag(zoglog_rule, Number, Number + 1),
        atom_concat('zoglog hits ', Number, Hits),
        atom_concat('zoglog last ', Number, Last),
        clock(Root, Clock),
        get_flag(Clock, Now),
        set_flag(Last, Now),
        Names = [Name|_],
        Counters = Hits-Last,
        assertz(counters(Name, Root, Modes, Counters))
    ).

%!  uncounted(+Root, :Goal) is semidet.
%
%   Run Goal once. The calls that it makes are not the user's, and leave no mark on the counters.

uncounted(Root, Goal) :-
    clock(Root, Clock),
    get_flag(Clock, Now),
    findall(Hits-Count-Then,
            ( counters(_, Root, _, Hits-Last), get_flag(Hits, Count), get_flag(Last, Then) ),
            Saved),
    call_cleanup(once(Goal),
                 ( set_flag(Clock, Now),
                   forall(counters(_, Root, _, Hits-Last),
                          ( ( memberchk(Hits-Count-Then, Saved) -> true ; Count-Then = 0-Now ),
                            set_flag(Hits, Count),
                            set_flag(Last, Then)
                          ))
                 )).

%!  keep_counters(+Root, ?Modes, +Names:list) is det.
%
%   Drop the counters of the rules for Modes, but for those with a path in Names.

keep_counters(Root, Modes, Names) :-
    forall(( counters(Name, Root, Modes, _), \+ memberchk(Name, Names) ),
           retractall(counters(Name, Root, Modes, _))).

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
