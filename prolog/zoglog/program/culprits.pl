:- module(zoglog_program_culprits,
          [ frame_rule/2,               % +Frame, -Rule
            raising_rule/2,             % +Error, -Rule
            refusing_table/2,           % +Error, -Indicator
            rule_words//2               % +Preposition, +Rule
          ]).
:- use_module(generated, [original_predicate/2]).
:- use_module(hooks, []).
:- use_module(modules, [users_module/1]).
:- use_module(sources, [clause_source/2, source_text/2]).

/** <module> The rule in which an error arose

An error of arithmetic names only its operator. Its rule is noted as it is raised, apart from the
error, which stays as it is for rules that catch it.
*/

%!  frame_rule(+Frame, -Rule) is det.
%
%   Rule is rule(Name/Arity, Source) for the user's rule that is nearest above Frame, or `none`.

frame_rule(Frame, Rule) :-
    (   prolog_frame_attribute(Frame, clause, Running),
        clause_rule(Running, Found)
    ->  Rule = Found
    ;   prolog_frame_attribute(Frame, parent, Parent)
    ->  frame_rule(Parent, Rule)
    ;   Rule = none
    ).

clause_rule(Running, rule(Indicator, Source)) :-
    clause_property(Running, predicate(Module:Name/Arity)),
    \+ sub_atom(Name, 0, _, _, $),
    original_predicate(Module:Name/Arity, _:Indicator),
    (   users_module(Module)
    ->  clause_source(Running, Source)
    ;   zoglog_program_hooks:stands_for(Running, Ref)
    ->  clause_source(Ref, Source)
    ;   Source = none
    ).

%!  raising_rule(+Error, -Rule) is semidet.
%
%   Error is the last error of arithmetic in this engine, and it arose in the user's Rule.

raising_rule(Error, Rule) :-
    of_arithmetic(Error),
    nb_current('$zoglog culprit', Noted-Rule),
    Noted =@= Error,
    Rule \== none.

of_arithmetic(Error) :-
    subsumes_term(error(_, context(_, _)), Error),
    Error = error(Formal, context(Operator, _)),
    (   subsumes_term(evaluation_error(_), Formal)
    ;   subsumes_term(type_error(evaluable, _/_), Formal)
    ;   Formal == instantiation_error,
        subsumes_term(system:_/2, Operator),
        Operator = system:Name/2,
        memberchk(Name, [is, <, >, =<, >=, =:=, =\=])
    ),
    !.

%!  refusing_table(+Error, -Indicator) is semidet.
%
%   Error arose because the table Indicator was given an argument that has a mode, such as `min`.

refusing_table(Error, Indicator) :-
    nb_current('$zoglog culprit', Noted-table(Indicator)),
    Noted =@= Error.

% The engine tests the modes in a wrapper of the predicate.
wrapping_frame(Frame, Steps, Indicator) :-
    (   prolog_frame_attribute(Frame, predicate_indicator, Qualified),
        strip_module(Qualified, Module, Wrapper/Arity),
        atom_concat('$wrap$', Name, Wrapper)
    ->  original_predicate(Module:Name/Arity, _:Indicator)
    ;   succ(Fewer, Steps),
        prolog_frame_attribute(Frame, parent, Parent),
        wrapping_frame(Parent, Fewer, Indicator)
    ).

note_culprit(Error, Frame) :-
    subsumes_term(error(uninstantiation_error(_), _), Error),
    Error = error(_, Context),
    var(Context),
    wrapping_frame(Frame, 4, Indicator),
    nb_setval('$zoglog culprit', Error-table(Indicator)),
    fail.
note_culprit(Error, Frame) :-
    of_arithmetic(Error),
    frame_rule(Frame, Rule),
    nb_setval('$zoglog culprit', Error-Rule),
    fail.

% SWI-Prolog renamed the hook between 9.0 and 9.2.
:- dynamic user:prolog_exception_hook/4, prolog:prolog_exception_hook/5.
:- multifile user:prolog_exception_hook/4, prolog:prolog_exception_hook/5.

user:prolog_exception_hook(Error, _, Frame, _) :-
    note_culprit(Error, Frame).

prolog:prolog_exception_hook(Error, _, Frame, _, _) :-
    note_culprit(Error, Frame).

%!  rule_words(+Preposition:atom, +Rule)// is det.
%
%   The part of a message that names Rule.

rule_words(_, none) --> [].
rule_words(Preposition, rule(Indicator, Source)) -->
    [ ' ~w the rule for ~q'-[Preposition, Indicator] ],
    ( { source_text(Source, Cited) } -> [ ' at ~w'-[Cited] ] ; [] ).
