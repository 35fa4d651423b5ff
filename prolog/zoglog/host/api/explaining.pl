:- module(zoglog_host_api_explaining,
          [ why_rows/6,                 % +Root, +Text, +Parameters, +Rows, +Options, -Proofs
            answers_why/6,              % +Root, +Text, +Parameters, +Rows, +Options, -Result
            verify_rows/4,              % +Root, +Rows, +Options, -Result
            repeatable_query/3,         % +Root, +Text, -Answer
            problems/2                  % +Root, -Problems
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, selectchk/3]).
:- use_module('../../explain/why', [explanation/3]).
:- use_module('../../program/effects', [effect_free/1]).
:- use_module('../../program/sources', [source_json/2]).
:- use_module('../../proof/steps', [proof_rows/3, rows_proof/3, saved_letter/3, text_goal/3]).
:- use_module('../bases', [requalified/3, sandboxed/1]).
:- use_module('../queries', [answer_rows/3, text_query/6]).
:- use_module('../wire', [result_json/2]).
:- autoload('../../forward/checking', [verify_proof/4]).
:- autoload('../../program/lint', [program_problems/2]).
:- autoload('../errors', [error_json/2]).
:- autoload('../sandbox', [check_goal/2]).

/** <module> Explanations, as Python asks for them
*/

%!  why_rows(+Root, +Text, +Parameters:list, +Rows:list, +Options:list, -Proofs:list) is det.
%
%   Proofs has proof_rows/3 of the goal Text for each row of values, or an error. With the option
%   errors(raise), an error is the last.

why_rows(Root, Text, Parameters, Rows, Options, encoded(Proofs)) :-
    text_query(Root, Text, Parameters, Values, _, Goal),
    trie_new(Known),
    findall(Json,
            ( member(Values, Rows),
              catch(why_json(Root, Goal, [known(Known)|Options], _, Json),
                    Error,
                    ( error_json(Error, Json), Failed = true )),
              ( Failed == true, memberchk(errors(raise), Options) -> ! ; true )
            ),
            Proofs).

why_json(Root, Goal, Options, Kind, Json) :-
    explanation(Root:Goal, [complete(true)|Options], Proof),
    Proof = [step(_, Kind, _, _, _, _)|_],
    proof_rows(Root, Proof, Steps),
    steps_json(Steps, Json).

% As result_json/2, which would look into each part of each step.
steps_json([], []).
steps_json([[Kind, Goal, Source, Text, Data, Premises]|Steps],
           [[Name, Goal, Cited, Sentence, Entries, Premises]|Rest]) :-
    atom_string(Kind, Name),
    text_json(Source, Cited),
    text_json(Text, Sentence),
    ( Data == json([]) -> Entries = {} ; result_json(Data, Entries) ),
    steps_json(Steps, Rest).

text_json(Text, Json) :-
    (   string(Text)
    ->  Json = Text
    ;   Text == @(none)
    ->  Json = null
    ;   result_json(Text, Json)
    ).

%!  answers_why(+Root, +Text, +Parameters:list, +Rows:list, +Options:list, -Result) is det.
%
%   As why_rows/6, with each row's answer. Result is [Names, Pairs]. A pair is the answer or `null`
%   and then the proof, or else an error and `null`.

answers_why(Root, Text, Parameters, Rows, Options, [Names, encoded(Pairs)]) :-
    text_query(Root, Text, Parameters, Values, Names-Outputs, Goal),
    trie_new(Known),
    findall([Answer, Json],
            ( member(Values, Rows),
              catch(( why_json(Root, Goal, [known(Known)|Options], Kind, Json),
                      ( Kind == failed -> Answer = null ; answer_rows(Names-Outputs, [], Answer) )
                    ),
                    Error,
                    ( error_json(Error, Answer), Json = null )),
              ( Json == null, memberchk(errors(raise), Options) -> ! ; true )
            ),
            Pairs).

%!  verify_rows(+Root, +Rows:list, +Options:list, -Result:list) is det.
%
%   As verify_proof/4, on the text of a proof. Result is [Changes, Letter]: sentences, and
%   the letter that the proof has if that is asked for with the option letter(true).

verify_rows(Root, Rows, Options, [Changes, Letter]) :-
    rows_proof(Root, Rows, Read),
    maplist(step_in(Root), Read, Proof),
    (   sandboxed(Root)
    ->  forall(asked(Root, Proof, Goal), check_goal(Root, Goal))
    ;   true
    ),
    verify_proof(Root, Proof, Options, Messages),
    maplist(sentence, Messages, Changes),
    ( memberchk(letter(true), Options) -> saved_letter(Root, Proof, Letter) ; Letter = [] ).

%!  repeatable_query(+Root, +Text, -Answer) is det.
%
%   Answer is @(true) if the goal Text can be run again with no side effect.

repeatable_query(Root, Text, @(Answer)) :-
    text_query(Root, Text, [], _, _, Goal),
    ( effect_free(Root:Goal) -> Answer = true ; Answer = false ).

sentence(Message, Text) :-
    phrase(prolog:error_message(Message), Lines),
    with_output_to(string(Printed), print_message_lines(current_output, '', Lines)),
    split_string(Printed, "", "\n", [Text]).

step_in(Root, step(Id, Kind, Written, Source, Data0, Premises),
        step(Id, Kind, Goal, Source, Data, Premises)) :-
    requalified(Root, Written, Goal),
    (   Id == 0,
        selectchk(query=Text, Data0, Rest),
        text_goal(Root, Text, Asked)
    ->  requalified(Root, Asked, Query),
        format(string(Again), '~k', [Query]),
        Data = [query=Again|Rest]
    ;   Data = Data0
    ).

asked(Root, [step(_, _, Claim, _, Data, _)|_], Goal) :-
    (   memberchk(query=Text, Data)
    ->  text_goal(Root, Text, Goal)
    ;   Goal = Claim
    ).

%!  problems(+Root, -Problems:list) is det.
%
%   Problems has a [Source, Kind, Text] for each of program_problems/2.

problems(Root, Rows) :-
    program_problems(Root, Problems),
    findall([Cited, Kind, Text],
            ( member(problem(Source, Kind, Text), Problems),
              source_json(Source, Cited)
            ),
            Rows).
