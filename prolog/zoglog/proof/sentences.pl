:- module(zoglog_proof_sentences,
          [ step_words/4,               % +Module, +Steps, +Step, -Words
            shown_words/5,              % +Module, +Steps, +Step, +Shown, -Words
            is_wording/1,               % @Entry
            without_words/2,            % +Step, -Bare
            goal_label/4                % +Module, @Goal, +Quoting, -Label
          ]).
:- use_module(library(apply), [exclude/3, include/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/builtins', [pure_builtin/1]).
:- use_module(templates, [denied/5, goal_sentence/3, negation/2, parts_text/3, stated/5]).
:- use_module(wording, [goal_text/3, shown_goal/3]).
:- autoload(grammars, [word_sentence/2]).

/** <module> What a step says, in words

This is the one owner of sentences, apart from the steps that a hook gives whole. The words of a
step follow from what the checker checks: the kinds, goals and other data of the proof's steps. So
the checker only compares the words of a saved proof with those given here, and a new sentence
needs no change there. A sentence that needs a new fact needs that fact in the step's data, and a
check of it.
*/

%!  is_wording(@Entry) is semidet.
%
%   Entry of a step's data is one that step_words/4 gives: `text`, the sentence; `denied`, which
%   says that it is in the negative; or `worded`, which says that it tells the cause of a failure.

is_wording(text=_).
is_wording(denied=_).
is_wording(worded=_).

%!  without_words(+Step, -Bare) is det.

without_words(step(Id, Kind, Goal, Source, Data, Premises),
              step(Id, Kind, Goal, Source, Rest, Premises)) :-
    ( Data == [] -> Rest = [] ; exclude(is_wording, Data, Rest) ).

%!  step_words(+Module, +Steps, +Step, -Words:list) is det.
%!  shown_words(+Module, +Steps, +Step, @Shown, -Words:list) is det.
%
%   Words are the entries that word Step, or those that a hook gave it. Step Id of the proof is
%   argument Id+1 of Steps. Shown is its goal as shown_goal/3 gives it.

step_words(Module, Steps, Step, Words) :-
    Step = step(Id, _, Goal, _, _, _),
    shown_goal(Id, Goal, Shown),
    shown_words(Module, Steps, Step, Shown, Words).

shown_words(Module, Steps, step(_, Kind, _, _, Data, Premises), Shown, Words) :-
    (   Data \== [],
        memberchk(text=_, Data)
    ->  include(is_wording, Data, Words)
    ;   words(Kind, Shown, Data, Premises, Module-Steps, Found)
    ->  Words = Found
    ;   Words = []
    ).

words(failed, Goal, _, _, _, [text=Text, worded= @(true)]) :-
    Goal == !,
    Text = "not tried, as the cut in an earlier clause rules it out".
words(failed, Goal, Data, Premises, Module-Steps, [text=Text, worded= @(true)]) :-
    memberchk(candidates=Count, Data),
    Goal \= (\+ _),
    \+ ( member(Id, Premises),
         succ(Id, Position),
         arg(Position, Steps, step(_, failed, _, _, _, _))
       ),
    (   denial(Module, Goal, Denial)
    ->  true
    ;   goal_label(Module, Goal, '~w', Label),
        string_concat(Label, " does not hold", Denial)
    ),
    format(string(Text), "~w, and all ~D candidates fail here", [Denial, Count]).
words(failed, _, Data, _, _, [text=Text, worded= @(true)]) :-
    memberchk(word=_, Data),
    word_sentence(Data, Text).
words(failed, Goal, _, _, Module-_, [text=Text, worded= @(true)]) :-
    Goal = (Given is Expression),
    ground(Goal),
    pure_builtin(system:Goal),
    catch(Actual is Expression, error(_, _), fail),
    maplist(goal_text(Module), [Expression, Actual, Given], Texts),
    format(string(Text), "~w is ~w, not ~w", Texts).
words(failed, Goal, Data, [], Module-_, [text=Text]) :-
    memberchk(derived=_, Data),
    goal_text(Module, Goal, Fact),
    format(string(Text),
           'no rule derives ~w (table its recursive predicates to see which conditions fail)',
           [Fact]).
words(failed, Goal, _, _, Module-_, [text=Text, denied= @(true)]) :-
    denial(Module, Goal, Text).
words(fact, Goal, Data, _, Module-_, [text=Text]) :-
    memberchk(instead=_, Data),
    goal_label(Module, Goal, '~w', Label),
    string_concat("instead: ", Label, Text).
words(_, Goal, _, _, Module-_, [text=Text]) :-
    goal_sentence(Module, Goal, Text).

denial(Module, Goal, Text) :-
    (   negation(Goal, Negated)
    ->  \+ negation(Negated, _),
        stated(Module, Negated, 0, Parts, _)
    ;   denied(Module, Goal, 0, Parts, _)
    ),
    parts_text(Module, Parts, Text).

%!  goal_label(+Module, @Goal, +Quoting, -Label:string) is det.
%
%   Label is the sentence of Goal, put into the format Quoting, or else its text.

goal_label(Module, Goal, Quoting, Label) :-
    (   goal_sentence(Module, Goal, Sentence)
    ->  format(string(Label), Quoting, [Sentence])
    ;   goal_text(Module, Goal, Label)
    ).
