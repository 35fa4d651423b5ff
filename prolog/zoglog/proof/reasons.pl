:- module(zoglog_proof_reasons,
          [ reason_parts/4,             % +Module, +Proof, -Kind, -Parts
            conclusion/4,               % +View, -Voice, -Parts, -Shown
            main_lines/3,               % +View, +Voice, -Lines
            requirement_parts/2,        % +Requirement, -Parts
            refusal_reason/4,           % +View, +Requirement, -Kind, -Parts
            approval_reason/4           % +View, +Lines, -Kind, -Parts
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [append/2, append/3, member/2, reverse/2]).
:- use_module('../program/analyses', [steadily/2]).
:- use_module('../program/sources', [source_text/2]).
:- use_module(causes, [requirements/4]).
:- use_module(english, [mid_sentence/2]).
:- use_module(grounds, [grounds//3]).
:- use_module(phrases).
:- use_module(readings).

/** <module> The reason for a result, in one line

A refusal gives the first requirement that it did not meet (causes.pl), and an approval the grounds
of its top clause (grounds.pl). So the wording depends on which conditions held, and the values only
fill its slots. It is the same whether or not the proof was made with complete(true).
*/

%!  reason_parts(+Module, +Proof:list, -Kind:string, -Parts:list) is det.
%
%   Parts, as in templates.pl, are the reason of Proof. Kind is its gist, without any value.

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
    Requirement = requirement(Lead, Cause, _, Source, Grounds),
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
    (   Lead \== [], \+ memberchk(obstacle(_), Grounds)
    ->  gist(Lead, Kind)
    ;   Cause \== []
    ->  gist(Cause, Kind)
    ;   gist(Said, Kind)
    ),
    cited(Said, Source, Parts).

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
        maplist(clause_parts, Named, Clauses),
        listed(Clauses, Grounds),
        open_ended(Conclusion, Start),
        append([Start, [Link]|Grounds], Said)
    ),
    view_step(View, 0, step(_, _, Source, _, _)),
    ( Source = _:_ -> cited(Conclusion, Source, Clause) ; Clause = Conclusion ),
    gist(Clause, Kind),
    cited(Said, Source, Parts).

is_line(line(_, _, _, _, _)).

clause_parts(line(_, _, _, Parts, _), Clause) :-
    mid_sentence(Parts, Clause).

listed([First|Others], Joined) :-
    (   Others == []
    ->  Joined = [First]
    ;   ( Others = [_] -> Link = " and " ; Link = ", " ),
        Joined = [First, [Link]|Rest],
        listed(Others, Rest)
    ).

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
