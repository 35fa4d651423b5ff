:- module(zoglog_logic_limits,
          [ refuse/2,                   % +Kind, +Message
            max_nesting/1,              % -Depth
            max_file_bytes/1,           % -Bytes
            deeper/2,                   % +Depth0, -Depth
            with_deadline/2,            % +Seconds, :Goal
            on_time/0,
            within_effort/2             % +Inferences, :Goal
          ]).
:- use_module(messages, []).

/** <module> Errors, the limits of size and the clock

The clock is polled, because alarms are not reliable in an embedded engine.
*/

:- meta_predicate
    with_deadline(+, 0),
    within_effort(+, 0).

%!  refuse(+Kind, +Message) is det.
%
%   Throw an error of Kind `input`, `limit` or `verification`, worded in messages.pl.

refuse(Kind, Message) :-
    throw(error(zoglog(Kind, logic(Message)), _)).

%!  max_nesting(-Depth) is det.

max_nesting(1000).

%!  max_file_bytes(-Bytes) is det.
%
%   The parser holds a file as a list of codes, at 24 bytes each, and its tokens beside it.

max_file_bytes(16_000_000).

%!  deeper(+Depth0, -Depth) is det.
%
%   Go one level down, or refuse.

deeper(Depth0, Depth) :-
    Depth is Depth0 + 1,
    max_nesting(Max),
    ( Depth =< Max -> true ; refuse(limit, nesting(Max)) ).

%!  with_deadline(+Seconds, :Goal) is semidet.
%
%   Call Goal once. After Seconds, or at an earlier deadline that is already set, on_time/0
%   throws `zoglog_deadline`.

with_deadline(Seconds, Goal) :-
    get_time(Now),
    ( nb_current('$zoglog deadline', Outer), float(Outer) -> true ; Outer = none ),
    Own is Now + min(Seconds, 1.0e9),
    ( Outer == none -> Deadline = Own ; Deadline is min(Own, Outer) ),
    b_setval('$zoglog deadline', Deadline),
    once(Goal),
    b_setval('$zoglog deadline', Outer).

%!  on_time is det.

on_time :-
    (   nb_current('$zoglog deadline', Deadline),
        float(Deadline),
        get_time(Now),
        Now > Deadline
    ->  throw(zoglog_deadline)
    ;   true
    ).

%!  within_effort(+Inferences, :Goal) is semidet.
%
%   Goal succeeds within so many inferences. Unlike time, they are the same in each run.
%   Goal must not autoload a file, since that could be cut off halfway.

within_effort(Inferences, Goal) :-
    call_with_inference_limit(Goal, Inferences, Result),
    !,
    Result \== inference_limit_exceeded.
