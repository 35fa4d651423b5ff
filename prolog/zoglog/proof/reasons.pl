:- module(zoglog_proof_reasons,
          [ reason_parts/4,             % +Module, +Proof, -Kind, -Parts
            conclusion/4,               % +View, -Voice, -Parts, -Shown
            main_lines/3,               % +View, +Voice, -Lines
            requirement_parts/2,        % +Requirement, -Parts
            refusal_reason/4,           % +View, +Requirement, -Kind, -Parts
            approval_reason/4           % +View, +Lines, -Kind, -Parts
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [append/3, last/2, member/2, reverse/2]).
:- use_module('../program/analyses', [steadily/2]).
:- use_module('../program/sources', [source_text/2]).
:- use_module(causes, [requirements/4]).
:- use_module(english, [joined_clauses/2, mid_sentence/2]).
:- use_module(grounds, [grounds//3, negated_failure/3]).
:- use_module(phrases).
:- use_module(readings).
:- use_module(requirements, [is_refusal/3]).

/** <module> The reason for a result, in one line

A refusal gives the first requirement that it did not meet (causes.pl), and an approval the grounds
of its top clause (grounds.pl). So the wording depends on which conditions held, and the values only
fill its slots. It is the same whether or not the proof was made with complete(true).
*/

%!  reason_parts(+Module, +Proof:list, -Kind:string, -Parts:list) is det.
%
%   Parts, as in templates.pl, are the reason of Proof. Kind is its gist, without any value.
%   A second line of Kind tells apart the conditions whose gists are alike.

reason_parts(Module, Proof, Kind, Parts) :-
    steadily(Module, reason(Module, Proof, Kind, Parts)).

reason(Module, Proof, Kind, Parts) :-
    proof_view(Module, Proof, View),
    (   Proof = [step(_, failed, _, _, _, _)|_]
    ->  bare_condition(0, Root),
        requirements(View, Root, 1, [First]),
        refusal_reason(View, First, Kind, Parts)
    ;   conclusion(View, Voice, _, _),
        main_lines(View, Voice, Lines),
        approval_reason(View, Lines, Kind, Parts)
    ).

%!  conclusion(+View, -Voice, -Parts:list, -Shown) is det.
%
%   Parts say that the root holds, or that it does not. Voice is as in grounds.pl.

conclusion(View, Voice, Parts, Shown) :-
    view_step(View, 0, step(Kind, Goal, _, _, _)),
    (   ( Kind == failed -> unsaid(View, 0, Parts, Shown) ; said(View, 0, Parts, Shown) )
    ->  Voice = worded
    ;   Voice = plain,
        as_read_back(Goal, Shown),
        goal_parts(Goal, 0-[], Parts)
    ).

%!  main_lines(+View, +Voice, -Lines:list) is det.
%
%   Lines are the grounds of a root that holds, each once.

main_lines(View, Voice, Lines) :-
    bare_condition(0, Root),
    view_step(View, 0, step(_, _, _, Data, _)),
    (   memberchk(text=_, Data)
    ->  Found = []
    ;   phrase(grounds(View, Voice, Root), Worded),
        memberchk(line(_, _, _, _, _), Worded)
    ->  Found = Worded
    ;   phrase(grounds(View, plain, Root), Found)
    ),
    foldl(unrepeated, Found, [], Reversed),
    reverse(Reversed, Lines).

unrepeated(Line, Earlier, All) :-
    (   Line = line(_, Shown, _, _, _),
        member(line(_, Before, _, _, _), Earlier),
        Before =@= Shown
    ->  All = Earlier
    ;   All = [Line|Earlier]
    ).

%!  requirement_parts(+Requirement, -Parts:list) is det.
%!  refusal_reason(+View, +Requirement, -Kind:string, -Parts:list) is det.

requirement_parts(requirement(Lead, Cause, _, _, _), Parts) :-
    (   ( Lead == [] ; Cause == [] )
    ->  append(Lead, Cause, Parts)
    ;   append(Lead, [": "|Cause], Parts)
    ).

refusal_reason(View, Requirement, Kind, Parts) :-
    Requirement = requirement(_, _, _, Source, Grounds),
    requirement_parts(Requirement, Why),
    conclusion(View, Voice, Conclusion, _),
    view_step(View, 0, step(_, _, _, Data, Premises)),
    (   Why == []
    ->  Said = Conclusion
    ;   (   memberchk(text=_, Data)
        ;   \+ ( member(Id, Premises), view_step(View, Id, step(failed, _, _, _, _)) ),
            \+ memberchk(obstacle(_), Grounds)
        )
    ->  Said = Why
    ;   open_ended(Conclusion, Start),
        ( Voice == worded -> Link = " because " ; Link = " fails because " ),
        append(Start, [Link|Why], Said)
    ),
    ( Why == [] -> gist(Said, Kind) ; requirement_kind(Requirement, none, Kind) ),
    cited(Said, Source, Parts).

% The count of candidates is no part of a kind.
requirement_kind(Requirement, Rule, Kind) :-
    Requirement = requirement(_, _, _, _, Grounds),
    requirement_parts(Requirement, Why),
    (   append(Start, [", and all "|_], Why)
    ->  gist(Start, Gist)
    ;   gist(Why, Gist)
    ),
    memberchk(written(Written), Grounds),
    copy_term(Written, Copy),
    numbervars(Copy, 0, _),
    format(string(Kind), '~w~n~q', [Gist, Rule-Copy]).

%!  approval_reason(+View, +Lines:list, -Kind:string, -Parts:list) is det.
%
%   Lines are those of main_lines/3. The reason names up to eight.

approval_reason(View, Lines, Kind, Parts) :-
    conclusion(View, _, Conclusion, _),
    include(is_line, Lines, Main),
    (   Main == []
    ->  Said = Conclusion
    ;   (   length(Named, 8), append(Named, [_|_], Main)
        ->  Link = " because, among other things, "
        ;   Named = Main, Link = " because "
        ),
        maplist(line_clause, Named, Clauses),
        joined_clauses(Clauses, Grounds),
        open_ended(Conclusion, Start),
        append(Start, [Link|Grounds], Said)
    ),
    view_step(View, 0, step(_, _, Source, _, _)),
    (   Link == " because ",
        last(Main, line(absent, _, _, _, Negation)),
        refused_for(View, Negation, Requirement)
    ->  requirement_parts(Requirement, Why),
        append(Said, [", as "|Why], Whole),
        requirement_kind(Requirement, Source, Kind)
    ;   Whole = Said,
        ( Source = _:_ -> cited(Conclusion, Source, Clause) ; Clause = Conclusion ),
        gist(Clause, Kind)
    ),
    cited(Whole, Source, Parts).

refused_for(View, Negation, Requirement) :-
    view_step(View, 0, step(_, Conclusion, _, _, Premises)),
    last(Premises, Id),
    condition_id(Negation, Id),
    view_step(View, Id, step(_, Goal, _, _, _)),
    view_module(View, Module),
    is_refusal(Module, Conclusion, Goal),
    negated_failure(View, Negation, Failure),
    requirements(View, Failure, 1, [Requirement]).

is_line(line(_, _, _, _, _)).

open_ended(Parts, Open) :-
    mid_sentence([" "|Parts], [_|Open]).

cited(Said, Source, Parts) :-
    (   source_text(Source, Text)
    ->  ( Source = _:_ -> Place = Text ; Place = slot("~w", Text, none) ),
        append(Said, [" [", Place, "]"], All)
    ;   All = Said
    ),
    tidied(All, Parts).

gist(Parts, Kind) :-
    maplist(hollow, Parts, Texts),
    atomics_to_string(Texts, Kind).

hollow(Part, Text) :-
    (   Part = slot(Style, Value, _)
    ->  (   Style == goal, callable(Value), Value \= 'by name'(_, _)
        ->  functor(Value, Name, _, _),
            format(string(Text), '~w \u2026', [Name])
        ;   Text = "\u2026"
        )
    ;   Text = Part
    ).
