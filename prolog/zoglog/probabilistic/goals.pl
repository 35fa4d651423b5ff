:- module(zoglog_probabilistic_goals,
          [ prob/2,                     % :Goal, -Probability
            prob/3,                     % :Goal, :Evidence, -Probability
            'by chance'/2               % +Outcome, +Heads
          ]).
:- use_module('../program/modules', [users_module/1]).
:- autoload(library(apply), [maplist/2]).
:- autoload(library(lists), [nth0/3]).
:- autoload(steps, [probability_of/3]).
:- autoload(syntax, [problog_clauses/2]).

/** <module> Uncertain facts and rules

    0.3::stress(P) :- person(P).
    at_risk(P) :- prob(smokes(P), [asthma(P)], Pr), Pr > 0.5.

This is all that a program without them loads. syntax.pl says how such a clause is stored.
grounding.pl finds the rules that bear on a question, and Python weighs them.
*/

:- meta_predicate prob(0, -), prob(0, :, -).

%!  prob(:Goal, -Probability:float) is nondet.
%!  prob(:Goal, :Evidence:list, -Probability:float) is nondet.
%
%   Goal has Probability given Evidence, which by default is the program's evidence/1,2. It is a
%   list of ground goals, as `a`, `\+ a`, `a=true` or `a=false`. A goal with variables enumerates
%   the instances that may hold.

prob(Goal, Probability) :-
    probability_of(Goal, own, Probability).

prob(Goal, Evidence, Probability) :-
    probability_of(Goal, given(Evidence), Probability).

%!  'by chance'(+Outcome:integer, +Heads:list) is det.
%
%   The first goal of an uncertain clause. It raises an error, since only prob/2 may go past it.
%   A user's catch/3 that takes any error does not take this one, or it would decide the fact.

'by chance'(Outcome, Heads) :-
    nth0(Outcome, Heads, _-Head),
    copy_term_nat(Head, Shown),
    numbervars(Shown, 0, _, [singletons(true)]),
    prolog_current_frame(Frame),
    disarm_catches(Frame),
    throw(error(zoglog(input, uncertain(Shown)), _)).

% throw/1 looks for a catcher before it undoes any binding: see its entry in SWI-Prolog's manual.
disarm_catches(Frame) :-
    (   prolog_frame_attribute(Frame, parent, Parent)
    ->  (   prolog_frame_attribute(Parent, predicate_indicator, system:Name/3),
            memberchk(Name, [catch, catch_with_backtrace]),
            prolog_frame_attribute(Parent, argument(3), Module:_),
            ( users_module(Module) ; \+ module_property(Module, file(_)) ),  % a rule, or its copy
            Module \== system,          % call_with_inference_limit/3 must get to lift its limit
            prolog_frame_attribute(Parent, argument(2), Catcher),
            subsumes_term(Catcher, error(_, _))
        ->  term_variables(Catcher, Variables),
            maplist(=(disarmed), Variables)
        ;   true
        ),
        disarm_catches(Parent)
    ;   true
    ).

% Refuse `0.5:a` and `a:0.5`. This stands above the expansions, which call it at once.
one_colon(Head) :-
    compound(Head),
    Head = Left:Right,
    ( number(Left) -> Meant = Left-Right ; number(Right), Meant = Right-Left ),
    prolog_load_context(module, Module),
    users_module(Module),
    numbervars(Meant, 0, _, [singletons(true)]),
    throw(error(zoglog(input, one_colon(Meant)), _)).

:- multifile
    prolog:error_message//1,
    sandbox:safe_meta/2,
    sandbox:safe_primitive/1,
    system:term_expansion/2,
    zoglog_program_hooks:pure/1.

system:term_expansion(Term, Clauses) :-
    prolog_load_context(module, Module),
    current_op(950, xfx, Module:(::)),
    users_module(Module),
    problog_clauses(Term, Clauses).
system:term_expansion(P:Head, _) :- one_colon(P:Head).
system:term_expansion((First ; _), _) :- one_colon(First).
system:term_expansion((Heads :- _), _) :-
    compound(Heads),
    ( Heads = (First ; _) -> one_colon(First) ; one_colon(Heads) ).

zoglog_program_hooks:pure(Module:Goal) :-
    ( Goal = prob(_, _) ; Goal = prob(_, _, _) ; Goal = 'by chance'(_, _) ),
    predicate_property(Module:Goal, implementation_module(zoglog_probabilistic_goals)).

% What these call is judged as it is ground: see permit/1 in program/hooks.pl.
sandbox:safe_meta(zoglog_probabilistic_goals:prob(_, _), []).
sandbox:safe_meta(zoglog_probabilistic_goals:prob(_, _, _), []).
sandbox:safe_primitive(zoglog_probabilistic_goals:'by chance'(_, _)).

prolog:error_message(zoglog(_, one_colon(Probability-Head))) -->
    [ 'A probability goes before its head, with two colons: ~w::~W'-
      [Probability, Head, [quoted(true), numbervars(true)]]
    ].
prolog:error_message(zoglog(_, uncertain(Head))) -->
    [ '~W is uncertain, so it is neither true nor false. '-
      [Head, [quoted(true), numbervars(true), max_depth(12), spacing(next_argument)]],
      'Ask for a probability, with prob/2, kb.probabilities or `zoglog prob`.'
    ].
