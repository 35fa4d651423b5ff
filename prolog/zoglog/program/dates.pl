:- module(zoglog_program_dates,
          [ age_on/3,                   % +Born, +Date, -Years
            days_between/3,             % +From, +To, -Days
            add_days/3,                 % +Date, +Days, -Later
            add_months/3,               % +Date, +Months, -Later
            compare_dates/3             % ?Order, +A, +B
          ]).
:- use_module(hooks, []).
:- use_module(missing, [present/2]).
:- autoload(library(error), [must_be/2]).

/** <module> Arithmetic on dates

A date is `date(Year, Month, Day)` in the Gregorian calendar. A table's `datetime/6` counts as its
date. Anything else is an error, so that no date is made up.
*/

%!  age_on(+Born, +Date, -Years:integer) is det.
%
%   Someone who was Born has had Years birthdays by Date. In a year with no 29 February, that
%   birthday is on 1 March.

age_on(Born, Date, Years) :-
    parts(Born, age_on/3, Y0, M0, D0),
    parts(Date, age_on/3, Y, M, D),
    ( M-D @< M0-D0 -> Years is Y - Y0 - 1 ; Years is Y - Y0 ).

%!  days_between(+From, +To, -Days:integer) is det.
%
%   To is Days after From.

days_between(From, To, Days) :-
    day_number(From, days_between/3, First),
    day_number(To, days_between/3, Last),
    Days is Last - First.

%!  compare_dates(?Order, +A, +B) is semidet.
%
%   Order is `<` if A is before B, `=` if they are one day, and otherwise `>`.

compare_dates(Order, A, B) :-
    day_number(A, compare_dates/3, First),
    day_number(B, compare_dates/3, Second),
    compare(Order, First, Second).

%!  add_days(+Date, +Days, -Later) is det.
%
%   Later is Days after Date. Days is an expression for a whole number, which may be negative.

add_days(Date, Days, Later) :-
    day_number(Date, add_days/3, First),
    whole(Days, Count),
    Number is First + Count,
    Guess is Number * 400 div 146097,
    ( year_start(Guess + 1, Next), Next =< Number -> Year is Guess + 1 ; Year = Guess ),
    year_start(Year, Start),
    Month is (5 * (Number - Start) + 2) // 153,
    D is Number - Start - (153 * Month + 2) // 5 + 1,
    M is (Month + 2) mod 12 + 1,
    Y is Year + Month // 10,
    Later = date(Y, M, D).

%!  add_months(+Date, +Months, -Later) is det.
%
%   Later is the same day Months after Date, or that month's last day if it is too short.

add_months(Date, Months, Later) :-
    parts(Date, add_months/3, Y0, M0, D0),
    whole(Months, Count),
    Y is Y0 + (M0 - 1 + Count) div 12,
    M is (M0 - 1 + Count) mod 12 + 1,
    month_length(Y, M, Length),
    D is min(D0, Length),
    Later = date(Y, M, D).

whole(Expression, Count) :-
    Count is Expression,
    must_be(integer, Count).

% Years are counted from March, so that a leap day is the last of its year.
day_number(Date, Caller, Number) :-
    parts(Date, Caller, Y, M, D),
    Month is (M + 9) mod 12,
    year_start(Y - Month // 10, Start),
    Number is Start + (153 * Month + 2) // 5 + D - 1.

year_start(Year, Number) :-
    Y is Year,
    Number is 365 * Y + Y div 4 - Y div 100 + Y div 400.

parts(Date, Caller, Y, M, D) :-
    (   ( Date = date(Y, M, D) ; Date = datetime(Y, M, D, _, _, _) ),
        integer(Y), integer(M), integer(D),
        between(1, 12, M),
        month_length(Y, M, Length),
        between(1, Length, D)
    ->  true
    ;   present(Date, Caller),
        must_be(ground, Date),
        throw(error(zoglog(prolog, not_a_date(Date, Caller)), _))
    ).

month_length(Y, M, Length) :-
    (   M =:= 2,
        Y mod 4 =:= 0,
        ( Y mod 100 =\= 0 ; Y mod 400 =:= 0 )
    ->  Length = 29
    ;   arg(M, days(31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31), Length)
    ).

:- multifile zoglog_program_hooks:pure/1, sandbox:safe_primitive/1, prolog:error_message//1.

zoglog_program_hooks:pure(Goal) :-
    predicate_property(Goal, implementation_module(zoglog_program_dates)).

sandbox:safe_primitive(zoglog_program_dates:age_on(_, _, _)).
sandbox:safe_primitive(zoglog_program_dates:days_between(_, _, _)).
sandbox:safe_primitive(zoglog_program_dates:add_days(_, _, _)).
sandbox:safe_primitive(zoglog_program_dates:add_months(_, _, _)).
sandbox:safe_primitive(zoglog_program_dates:compare_dates(_, _, _)).

prolog:error_message(zoglog(_, not_a_date(Date, Name/_))) -->
    [ '~w needs a day of the calendar, such as date(2024, 2, 29), not ~q'-[Name, Date] ].
