:- module(zoglog_forward_limits,
          [ set_limits/2,               % +Store, +Options
            check_growth/3,             % +Store, +Relation, +Values
            check_sizes/3,              % +Store, +Relation, +Values
            check_round/3,              % +Store, +Round, +Relation
            report/3                    % +Store, +Relation, +Round
          ]).
:- use_module(library(apply), [exclude/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(option), [option/3]).
:- use_module('../program/internals', [trie_put/3]).
:- use_module(roles, [relation_purpose/3]).
:- set_prolog_flag(optimise, true).

/** <module> Long runs, and runs without end

Only a recursive rule that makes new values can run for ever, so only those are limited.
*/

%!  set_limits(+Store, +Options:list) is det.
%
%   Start counting anew, for a run with the options of derive/2.

set_limits(Store, Options) :-
    option(max_rounds(Rounds), Options, 250_000),
    option(max_firings(Firings), Options, 10_000_000),
    option(progress(Progress), Options, none),
    exclude(subsumes_term(around(_)), Options, Kept),
    get_time(Now),
    forall(member(Key-Value, [ max_rounds-Rounds, max_firings-Firings, firings_left-Firings,
                               progress-Progress, reported-Now, options-Kept
                             ]),
           trie_put(Store, Key, Value)).

%!  check_growth(+Store, +Relation, +Values:list) is det.
%!  check_sizes(+Store, +Relation, +Values:list) is det.
%
%   A recursive rule of Relation has made Values. Those that only compete for a `min` or `max` take
%   up no room, and are not counted.
%
%   @error zoglog(limit, _) if they are too many or too large.

check_growth(Store, Relation, Values) :-
    trie_lookup(Store, firings_left, Before),
    (   Before =< 0
    ->  trie_lookup(Store, max_firings, Most),
        endless(Relation, max_firings(Most))
    ;   After is Before - 1,
        trie_update(Store, firings_left, After),
        check_sizes(Store, Relation, Values)
    ).

check_sizes(Store, Relation, Values) :-
    (   member(Value, Values),
        too_large(Value, Limit)
    ->  endless(Relation, Limit)
    ;   trie_update(Store, makes_values(Relation), true)
    ).

too_large(Value, Limit) :-
    (   rational(Value, Numerator, Denominator)
    ->  msb(abs(Numerator) + Denominator) > 33_220,
        Limit = size(10_000, digits)
    ;   compound(Value)
    ->  (   size_abstract_term(1000, Value, Cut),
            Cut \== Value
        ->  Limit = size(1000, 'compound terms or list elements')
        ;   arg(_, Value, Argument),
            \+ compound(Argument),
            too_large(Argument, Limit)
        )
    ;   ( atom(Value) ; string(Value) )
    ->  atom_length(Value, Length),
        Length > 10_000,
        Limit = size(10_000, characters)
    ).

%!  check_round(+Store, +Round:integer, +Relation) is det.
%
%   Relation got new facts in Round.
%
%   @error zoglog(limit, _) if it has been making values for too many rounds.

check_round(Store, Round, Relation) :-
    trie_lookup(Store, max_rounds, Most),
    (   Round > Most,
        trie_lookup(Store, makes_values(Relation), _)
    ->  endless(Relation, max_rounds(Most))
    ;   report(Store, Relation, Round)
    ).

endless(Relation, Limit) :-
    relation_purpose(Relation, _:Indicator, _),
    throw(error(zoglog(limit, endless(Indicator, Limit)), _)).

%!  report(+Store, +Relation, +Round:integer) is det.
%
%   Twice a second at most, call(Progress, Indicator, Round, Facts derived so far).

report(Store, Relation, Round) :-
    get_time(Now),
    trie_lookup(Store, reported, Before),
    (   Now - Before > 0.5,
        trie_lookup(Store, progress, Progress),
        Progress \== none
    ->  trie_update(Store, reported, Now),
        trie_lookup(Store, facts, Facts),
        relation_purpose(Relation, _:Indicator, _),
        call(Progress, Indicator, Round, Facts)
    ;   true
    ).
