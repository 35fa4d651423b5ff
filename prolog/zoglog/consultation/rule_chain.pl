:- module(zoglog_consultation_rule_chain,
          [ rule_chain/1,               % -Rules
            rule_row/2                  % +Rule, -Row
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../explain/instrument', [running_clause/4]).
:- use_module('../program/goals', [conjuncts/2, goal_form/3]).
:- use_module('../program/modules', [users_module/1]).
:- use_module('../program/predicates', [program_clause/3]).
:- use_module('../program/sources', [clause_source/2, clause_written/3, source_json/2]).
:- use_module('../proof/templates', [goal_sentence/3]).
:- use_module('../proof/wording', [step_goal_text/4]).

/** <module> The chain of rules behind a question

It is read from the stack when the question is asked. An argument that the garbage collector has
taken by then, as its rule no longer needs it, is shown as its variable.
*/

%!  rule_chain(-Rules:list) is det.
%
%   Rules are the 50 innermost rules of the user's that are running in this consultation,
%   innermost first, each as rule(Definer:Head, Body, Names, Source).

rule_chain(Rules) :-
    prolog_current_frame(Frame),
    findall(Rule, limit(50, ( ancestor(Frame, Above), frame_rule(Above, Rule) )), Rules).

ancestor(Frame, Ancestor) :-
    prolog_frame_attribute(Frame, parent, Parent),
    \+ prolog_frame_attribute(Parent, predicate_indicator,
                              zoglog_consultation_asking:with_answers/4),
    ( Ancestor = Parent ; ancestor(Parent, Ancestor) ).

frame_rule(Frame, rule(Definer:Head, Body, Names, Source)) :-
    prolog_frame_attribute(Frame, clause, Running),
    running(Frame, Running, Ref, Live),
    clause_property(Ref, predicate(Definer:_)),
    (   clause_written(Ref, (Head :- Body), Names)
    ->  true
    ;   program_clause(Definer:Head, Body, Ref),
        Names = []
    ),
    Head =.. [_|Parameters],
    copy_term_nat(Live, Arguments),
    ignore(maplist(argument, Arguments, Parameters)),
    clause_source(Ref, Source),
    !.

% A rule runs in a prover, or as it is inside a negation.
running(Frame, Running, Ref, Arguments) :-
    clause_property(Running, predicate(Module:Name/_)),
    frame_arguments(Frame, Given),
    (   users_module(Module)
    ->  \+ sub_atom(Name, 0, _, _, $),
        Ref-Arguments = Running-Given
    ;   running_clause(Running, Given, Ref, Arguments)
    ).

frame_arguments(Frame, Arguments) :-
    prolog_frame_attribute(Frame, goal, Qualified),
    strip_module(Qualified, _, Goal),
    Goal =.. [_|Arguments].

argument(Live, Parameter) :-
    (   Live == '<garbage_collected>'
    ->  true
    ;   Parameter = Live
    ).

%!  rule_row(+Rule, -Row:list) is det.
%
%   Row is Rule as text: [Goal, Sentence, Conditions, Source], where Source may be `@(none)`.

rule_row(Rule, [Goal, Sentence, Conditions, Cited]) :-
    copy_term(Rule, rule(Module:Head, Body, Names, Source)),
    maplist(named, Names),
    step_goal_text(Module, 1, Head, Goal),
    words(Module, Head, Sentence),
    conjuncts(Body, Goals),
    maplist(words(Module), Goals, Conditions),
    source_json(Source, Cited).

named(Name=Variable) :-
    ignore(Variable = '$VAR'(Name)).

words(Module, Goal, Text) :-
    (   goal_sentence(Module, Goal, Text)
    ->  true
    ;   goal_form(Module, Goal, or(A, B))
    ->  maplist(words(Module), [A, B], [First, Second]),
        atomics_to_string([First, ", or ", Second], Text)
    ;   step_goal_text(Module, 1, Goal, Text)
    ).
