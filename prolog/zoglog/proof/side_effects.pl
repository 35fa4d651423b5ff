:- module(zoglog_proof_side_effects,
          [ output_goal/1,              % +Module:Goal
            overwrites/1,               % @Goal
            query_effects/3,            % +Module:Query, +Goals, -Effects
            harmless/2,                 % +Effects, +Module:Goal
            rests_on_effect/2           % +Effects, +Module:Goal
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/builtins', [pure_builtin/1]).
:- use_module('../program/effects', [effect_free/1, reachable/2]).
:- use_module('../program/goals', [subgoal/3]).
:- use_module('../program/predicates', [predicate_kind/2, program_clause/3, user_predicate/3]).

/** <module> Which side effects an answer rests on

Most effects in rules are harmless to a proof: they print, or log to a predicate that the query
never reads. They succeed once and bind nothing, so the answer is the same without them. An answer
rests on any other effect, and on each predicate that the query both changes and reads.
*/

%!  output_goal(+Goal) is semidet.
%
%   Goal, a Module:Goal that is not the user's, only writes to the current output.

output_goal(_:Goal) :-
    functor(Goal, Name, Arity, _),
    (   Name == format
    ->  Arity < 3,
        arg(1, Goal, Format),
        catch(text_to_string(Format, Text), error(_, _), fail),
        \+ sub_string(Text, _, _, _, "~@")
    ;   memberchk(Name/Arity, [ nl/0, portray_clause/1, print/1, put_char/1, tab/1, write/1,
                                write_canonical/1, write_term/2, writeln/1, writeq/1
                              ])
    ).

%!  overwrites(@Goal) is semidet.
%
%   Goal changes a term in place, so that the steps before it no longer show what they saw.

overwrites(Goal) :-
    compound(Goal),
    compound_name_arity(Goal, Name, 3),
    memberchk(Name, [b_set_dict, nb_linkarg, nb_set_dict, nb_setarg, setarg]).

%!  query_effects(+Query, +Goals:list, -Effects) is det.
%
%   Effects sums up what Query, a Module:Body, may read and change. Goals are any others that it
%   is known to have called, as one that is made at run time cannot be foreseen.

query_effects(Module:Query, Goals, Effects) :-
    (   effect_free(Module:Query)
    ->  Effects = none
    ;   reachable(Module:Query, Reached),
        findall(Call, leaf_call(Module:Query, Reached, Call), Calls),
        ( member(_:Call, Calls), reads_anything(Call) -> Reads = all ; Reads = Reached ),
        findall(Changed,
                ( ( member(Call, Calls) ; member(Goal, Goals), Call = Module:Goal ),
                  changes(Call, Changed)
                ),
                Changes),
        Effects = effects(Reads, Changes)
    ).

% The calls of Body, and of the predicates that it Reached, that lead into no further clauses.
leaf_call(Module:Body, Reached, Context:Goal) :-
    (   subgoal(Module, Body, Context:Goal)
    ;   member(Definer:Name/Arity, Reached),
        functor(Head, Name, Arity),
        predicate_property(Definer:Head, number_of_rules(Rules)),
        Rules > 0,
        \+ primitive(Definer:Head),
        program_clause(Definer:Head, Inner, _),
        subgoal(Definer, Inner, Context:Goal)
    ),
    \+ ( callable(Goal), user_predicate(Context, Goal, Owner), \+ primitive(Owner:Goal) ).

primitive(Predicate) :-
    predicate_kind(Predicate, primitive),
    \+ predicate_property(Predicate, ssu).

reads_anything(Goal) :-
    (   callable(Goal)
    ->  functor(Goal, Name, _, _),
        memberchk(Name, [clause, current_predicate, predicate_property, rule])
    ;   true
    ).

% Predicate is left unbound if it is known only at run time.
changes(Module:Goal, Predicate) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [Qualified|_]),
    memberchk(Name, [assert, asserta, assertz, retract, retractall]),
    strip_module(Module:Qualified, Context, Clause),
    ( subsumes_term((_ :- _), Clause) -> arg(1, Clause, Head) ; Head = Clause ),
    (   callable(Head),
        Head \= _:_
    ->  functor(Head, Changed, Arity, _),
        ( user_predicate(Context, Head, Definer) -> true ; Definer = Context ),
        Predicate = Definer:Changed/Arity
    ;   true
    ).

%!  harmless(+Effects, +Goal) is semidet.
%
%   The query of Effects has the same answers without Goal, a Module:Goal that is not the user's.

harmless(Effects, Module:Goal) :-
    functor(Goal, Name, Arity, _),
    (   memberchk(Name/Arity, [assert/1, asserta/1, assertz/1, retractall/1])
    ->  Effects = effects(Reads, _),
        Reads \== all,
        changes(Module:Goal, Changed),
        nonvar(Changed),
        \+ memberchk(Changed, Reads)
    ;   Name/Arity == format/3
    ->  \+ ( arg(1, Goal, Sink), compound(Sink) )
    ;   memberchk(Name, [ ansi_format, debug, flush_output, format, garbage_collect, listing, nl,
                          portray_clause, print, print_message, put_char, sleep, tab, write,
                          write_canonical, write_term, writeln, writeq
                        ])
    ).

%!  rests_on_effect(+Effects, +Goal) is semidet.
%
%   Goal, a Module:Body within the query of Effects, is seen to reach an effect that is not
%   harmless, or a predicate that the query changes.

rests_on_effect(Effects, Body) :-
    Effects = effects(_, Changes),
    reachable(Body, Reached),
    (   member(Definer:Name/Arity, Reached),
        \+ \+ memberchk(Definer:Name/Arity, Changes),
        functor(Head, Name, Arity),
        predicate_property(Definer:Head, dynamic)
    ;   leaf_call(Body, Reached, Module:Goal),
        callable(Goal),
        (   user_predicate(Module, Goal, _)
        ->  \+ effect_free(Module:Goal)
        ;   \+ pure_builtin(Module:Goal),
            \+ harmless(Effects, Module:Goal)
        )
    ),
    !.
