:- module(zoglog_host_iterators,
          [ outlook/6                   % +Root, +Text, +Parameters, +Started, +Changed, -Outlook
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/effects', [effect_free/1, finite/1]).
:- use_module('../program/goals', [subgoal/3]).
:- use_module('../program/predicates', [predicate_kind/2, program_clause/3, user_predicate/3]).
:- use_module(queries, [text_query/6]).

/** <module> What a change means for a goal that is suspended between two answers
*/

%!  outlook(+Root, +Text, +Parameters, +Started:boolean, +Changed, -Outlook) is det.
%
%   The predicates in the list Changed, or `all`, are about to change. Outlook is `untouched` if the
%   goal Text cannot tell. Otherwise it is `effects` if its answers may not be computed ahead, and
%   else `finite` or `endless`, as finite/1 says.

outlook(Root, Text, Parameters, Started, Changed, Outlook) :-
    text_query(Root, Text, Parameters, _, _, Goal),
    (   is_list(Changed),
        \+ memberchk(_:'$zoglog'/1, Changed),
        still_to_call(Started, Root, Goal, Rest),
        trie_new(Seen),
        \+ may_read(Root:Rest, Changed, Seen)
    ->  Outlook = untouched
    ;   finite(Root:Goal)
    ->  Outlook = finite
    ;   effect_free(Root:Goal)
    ->  Outlook = endless
    ;   Outlook = effects
    ).

% A call to facts goes on with those that it started with.
still_to_call(Started, Root, Goal, Rest) :-
    (   Started == true,
        callable(Goal),
        ( Goal = (First, Later) -> true ; First-Later = Goal-true ),
        callable(First),
        user_predicate(Root, First, Definer),
        predicate_kind(Definer:First, facts)
    ->  Rest = Later
    ;   Rest = Goal
    ).

may_read(Context:Body, Changed, Seen) :-
    subgoal(Context, Body, Module:Goal),
    (   \+ callable(Goal)
    ->  true
    ;   functor(Goal, Name, Arity),
        (   user_predicate(Module, Goal, Definer)
        ->  trie_insert(Seen, Definer:Name/Arity),
            functor(Head, Name, Arity),
            (   memberchk(Definer:Name/Arity, Changed)
            ->  true
            ;   \+ predicate_kind(Definer:Head, facts),
                program_clause(Definer:Head, Inner, _),
                may_read(Definer:Inner, Changed, Seen)
            )
        ;   member(Name, [clause, rule, retract, nth_clause, current_predicate, predicate_property])
        )
    ),
    !.
