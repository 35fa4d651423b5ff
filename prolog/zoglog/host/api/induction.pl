:- module(zoglog_host_api_induction,
          [ induced/4                   % +Root, +Examples, +Options, -Result
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module(library(pairs), [pairs_keys/2]).
:- use_module('../../induction/learner', [induction/4]).
:- use_module('../../induction/messages', [note_text/2]).
:- use_module('../../induction/writing', [example_texts/3, rule_text/4, theory_text/5]).
:- use_module('../../program/predicates', [user_predicate/3]).
:- use_module('../bases', [sandboxed/1]).
:- use_module('../queries', [text_term/4]).
:- autoload('../sandbox', [check_goal/2]).

/** <module> Learning rules from examples, as Python asks for it
*/

%!  induced(+Root, +Examples, +Options:list, -Result) is det.
%
%   Examples is one of these. Options are those of induce/4.
%
%     | goals(Positive, Negative)           | as texts |
%     | [Text, Variables, Class, Rows]      | see below |
%     | `own`                               | those of the program's pos/1 and neg/1 |
%
%   Each row has a label and then the values of Variables. The label is the value of Class,
%   or is `true` or `false` if Class is `none`. Result is [Text, Goals, Rules, Wrong, HeldOut,
%   Notes, TimedOut], where a rule is [Clause, Covered, Wrong], and a set of Goals is its bits.

induced(Root, Examples, Given, [Text, Texts, Described, Bits, Held, Lines, @(TimedOut)]) :-
    labelled(Examples, Root, Labelled, Names, Given, Options),
    induction(Root, Labelled, [admit(zoglog_host_api_induction:admitted(Root))|Options], Report),
    Report = report(Rules, Wrong, HeldOut, Notes),
    pairs_keys(Labelled, Goals),
    theory_text(Root, Goals, Names, Report, Text),
    example_texts(Root, Goals, Texts),
    findall([Clause, Some, Bad],
            ( member(Rule, Rules),
              Rule = rule(_, Covered, Mistaken),
              rule_text(Root, Names, Rule, Clause),
              maplist(hexadecimal, [Covered, Mistaken], [Some, Bad])
            ),
            Described),
    hexadecimal(Wrong, Bits),
    ( HeldOut = Right/Count -> Held = [Right, Count] ; Held = [0, 0] ),
    maplist(note_text, Notes, Lines),
    ( memberchk(timed_out, Notes) -> TimedOut = true ; TimedOut = false ).

hexadecimal(Bits, Text) :-
    format(string(Text), '~16r', [Bits]).

admitted(Root, Goal) :-
    (   sandboxed(Root)
    ->  catch(check_goal(Root, Goal), error(_, _), fail)
    ;   true
    ).

labelled(goals(Positive, Negative), Root, Labelled, [], Options, Options) :-
    findall(Goal-Truth,
            ( member(Truth-Texts, [true-Positive, false-Negative]),
              member(Text, Texts),
              text_term(Root, Text, Goal, _)
            ),
            Labelled).
labelled(own, Root, Labelled, [], Options, [hidden([pos/1, neg/1])|Options]) :-
    findall(Goal-Truth,
            ( member(Truth-Source, [true-pos(Goal), false-neg(Goal)]),
              user_predicate(Root, Source, _),
              ( sandboxed(Root) -> check_goal(Root, Source) ; true ),
              Root:Source
            ),
            Labelled).
labelled([Text, Variables, Class, Rows], Root, Labelled, Names, Given, Options) :-
    text_term(Root, Text, Goal, Bindings),
    maplist(variable(Bindings), Variables, Values),
    (   Class == none
    ->  Row = [Truth|Values],
        Options = [names(Variables)|Given]
    ;   variable(Bindings, Class, Label),
        Goal =.. [_|Arguments],
        nth1(Index, Arguments, Argument),
        Argument == Label
    ->  Row-Truth = [Label|Values]-true,
        Options = [label(Index), names(Variables)|Given]
    ;   throw(error(zoglog(input, nested_label(Class, Text)), _))
    ),
    Names = Variables,
    findall(Goal-Truth, member(Row, Rows), Labelled).

variable(Bindings, Name, Variable) :-
    memberchk(Name=Variable, Bindings).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, nested_label(Class, Text))) -->
    [ 'The label ~w must be an argument of ~w itself.'-[Class, Text] ].
