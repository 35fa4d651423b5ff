:- module(zoglog_ebl_profile,
          [ query_profile/4             % +Root, +Goals, -Seconds, -Entries
          ]).
:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/predicates', [declared_learnable/1]).
:- use_module(copies, [copyable/1]).
:- use_module(sampling).

/** <module> Where past queries spend their time

Calls are counted in a copy of the rules. A predicate's time is then measured on the real rules,
from a sample of its outermost calls, so that counting does not distort it.
*/

%!  query_profile(+Root, +Goals:list, -Seconds:float, -Entries:list) is det.
%
%   The first answers of Goals take Seconds. Entries has, slowest first, an entry(Name/Arity, Calls,
%   Seconds, Advice) for each predicate with rules that they call, with the time of what it calls.
%   Advice is `declared`, declare(Modes), `several` if a call had answers that once/1 would lose,
%   or `partial` if its arguments fit no modes.

query_profile(Root, Goals, Seconds, Entries) :-
    reached(Root, Goals, Reached),
    forall(( member(Goal, Goals), \+ effect_free(Root:Goal) ),
           throw(error(zoglog(input, not_profiled(Goal)), _))),
    include(has_rules, Reached, Predicates),
    sampled_calls(Root, Goals, Predicates, Samples),
    findall(Root:Goal, member(Goal, Goals), Queries),
    least_times([Queries], [Seconds]),
    findall(Entry, ( member(Sample, Samples), entry(Sample, Seconds, Entry) ), Found),
    sort(3, @>=, Found, Entries).

has_rules(Module:Name/Arity) :-
    functor(Head, Name, Arity),
    copyable(Module:Head).

entry(calls(Module:Name/Arity, Count, Outers, Outer, _), Total,
      entry(Name/Arity, Count, Seconds, Advice)) :-
    length(Outer, Sampled),
    Sampled > 0,
    findall(Module:Goal, member(Goal, Outer), Calls),
    least_times([Calls], [Time]),
    Seconds is min(Total, Time * Outers / Sampled),
    advice(Module, Outer, Advice).

advice(Module, Calls, Advice) :-
    Calls = [First|_],
    First =.. [Name|Arguments],
    maplist(mode, Arguments, Each),
    Modes =.. [Name|Each],
    (   declared_learnable(Module:First)
    ->  Advice = declared
    ;   member(Call, Calls),
        \+ moded_inputs(Modes, Call, _)
    ->  Advice = partial
    ;   limit(50, member(Call, Calls)),
        \+ ground(Call),
        other_answer(Module:Call)
    ->  Advice = several
    ;   Advice = declare(Modes)
    ).

mode(Argument, Mode) :-
    ( var(Argument) -> Mode = (-) ; Mode = (+) ).

% Also true if the search for one goes on too long to tell.
other_answer(Goal) :-
    catch(( copy_term(Goal, First),
            once(First),
            call_with_inference_limit(( Goal, Goal \=@= First ), 2 000 000, _)
          ),
          error(_, _),
          fail),
    !.

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, not_profiled(Goal))) -->
    { copy_term_nat(Goal, Shown), numbervars(Shown, 0, _) },
    [ 'A profile runs each query several times, but ~W may have side effects'-
      [Shown, [quoted(true), numbervars(true), max_depth(12)]],
      ', or calls a goal that is undefined or known only at run time'
    ].
