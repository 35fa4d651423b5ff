:- module(zoglog_proof_running,
          [ runs/2,                     % +Check, +Module:Goal
            surely/3,                   % +Check, +Id, +Module:Goal
            trusted/3,                  % +Check, +Id, +Module:Goal
            or_trusted/4,               % +Check, +Id, :Goal, :Instead
            cut_off/4                   % +Check, +Id, +Definer:Goal, +Ref
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module('../program/analyses', [analysed/4, rests_on/2]).
:- use_module('../program/goals', [goal_form/3, has_cut/1]).
:- use_module('../program/predicates', [program_clause/3]).
:- use_module(claims, [note/2, setting/2]).
:- use_module(quiet, [quietly/2]).
:- use_module(side_effects, [harmless/2, rests_on_effect/2]).
:- use_module(wording, [abridged/2, left_out/1]).

/** <module> The goals that a check calls

Tests, negations, aggregates and the guards of earlier clauses have no proof to replay, so they are
called, without their side effects. A check with the setting `trusting` takes those that rest on a
side effect as they are claimed.
*/

:- meta_predicate or_trusted(+, +, 0, 0).

%!  runs(+Check, +Goal) is nondet.
%
%   Goal, a Module:Body, is true.
%
%   @error zoglog(verification, effect) on reaching a side effect that is not harmless.

runs(Check, Goal) :-
    (   setting(Check, forward(Forward)),
        call(Forward, Goal, Solutions)
    ->  member(Goal, Solutions)
    ;   setting(Check, effects(Effects)),
        (   Effects == none
        ->  call(Goal)
        ;   quietly(skipped(Effects), Goal)
        )
    ).

skipped(Effects, Goal) :-
    ( harmless(Effects, Goal) -> true ; throw(error(zoglog(verification, effect), _)) ).

%!  trusted(+Check, +Id, +Goal) is semidet.
%
%   Step Id is not held to Goal, a Module:Body that rests on a side effect, or on the part of an
%   effect's result that the proof leaves out.

trusted(Check, Id, Goal) :-
    setting(Check, trusting),
    setting(Check, effects(Effects)),
    (   rests_on_effect(Effects, Goal)
    ->  true
    ;   size_abstract_term(60, Goal, Top),
        sub_term(Part, Top),
        left_out(Part)
    ->  true
    ),
    note(Check, trusted(Id)).

%!  or_trusted(+Check, +Id, :Goal, :Instead) is nondet.
%
%   Call Goal. If a trusting check meets a side effect in it, call Instead.

or_trusted(Check, Id, Goal, Instead) :-
    (   setting(Check, trusting)
    ->  catch(Goal, error(zoglog(verification, effect), _), ( note(Check, trusted(Id)), Instead ))
    ;   call(Goal)
    ).

%!  surely(+Check, +Id, +Goal) is nondet.
%
%   As runs/2, but fails where step Id must be trusted about Goal.

surely(Check, Id, Goal) :-
    \+ trusted(Check, Id, Goal),
    or_trusted(Check, Id, runs(Check, Goal), fail).

%!  cut_off(+Check, +Id, +Goal, +Ref) is semidet.
%
%   A call of Goal, a Definer:Goal, reaches a cut in a clause before Ref.

cut_off(Check, Id, Definer:Goal, Ref) :-
    functor(Goal, Name, Arity, _),
    functor(Head, Name, Arity),
    analysed(Definer, has_cut(Definer:Name/Arity), Cuts,
             ( rests_on(Definer:Head, rules),
               ( clause(Definer:Head, Any), has_cut(Any) -> Cuts = true ; Cuts = false )
             )),
    Cuts == true,
    \+ \+ ( program_clause(Definer:Goal, Body, Earlier),
            (   Earlier == Ref
            ->  !,
                fail
            ;   reaches_cut(Body, Definer, surely(Check, Id))
            )
          ).

reaches_cut(Body, Module, Run) :-
    has_cut(Body),
    goal_form(Module, Body, Form),
    form_reaches_cut(Form, Module, Run).

form_reaches_cut(cut, _, _).
form_reaches_cut(in(M, Goal), _, Run) :- reaches_cut(Goal, M, Run).
form_reaches_cut(or(A, B), M, Run) :- ( reaches_cut(A, M, Run) ; reaches_cut(B, M, Run) ).
form_reaches_cut(and(A, B), M, Run) :-
    ( reaches_cut(A, M, Run) ; has_cut(B), call(Run, M:A), reaches_cut(B, M, Run) ).
form_reaches_cut(if(If, Then, Else), M, Run) :-
    form_reaches_cut(soft((If -> true), Then, Else), M, Run).
form_reaches_cut(soft(If, Then, Else), M, Run) :-
    (   has_cut(Then),
        call(Run, M:If),
        reaches_cut(Then, M, Run)
    ;   has_cut(Else),
        call(Run, M:(\+ If)),
        reaches_cut(Else, M, Run)
    ).
