:- module(zoglog_proof_grammars,
          [ furthest_word/2,            % +Module:Goal, -Data
            word_sentence/2             % +Data, -Text
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [nth1/3]).
:- use_module(library(ordsets), [ord_add_element/3]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/goals', [goal_form/3]).
:- use_module(wording, [step_goal_text/4]).

/** <module> How far a grammar got

A parse often fails at an early word, after backtracking from the one that is really wrong. So the
grammar is run on a list whose cells come into being as it asks for them, and the furthest is noted.
*/

%!  furthest_word(+Goal, -Data:list) is semidet.
%
%   Goal, a Module:Goal, is a phrase/2,3 that fails. Data has the number of the furthest `word` that
%   it asked for, the word `found` there unless the input had ended, and some that were `expected`.

furthest_word(Module:Goal, Data) :-
    goal_form(Module, Goal, phrase(Body, Words, Rest)),
    is_list(Words),
    ground(Words),
    effect_free(Module:Goal),
    Furthest = furthest(0, []),
    put_attr(Input, zoglog_proof_grammars, cell(1, Words, Furthest)),
    catch(\+ call_with_inference_limit(phrase(Module:Body, Input, Rest), 5_000_000, _),
          error(_, _),
          fail),
    Furthest = furthest(Number, Wanted),
    Number > 0,
    ( maplist(printable, Words) -> Sort = codes ; Sort = words ),
    maplist(word_text(Module, Sort), Wanted, Expected),
    (   nth1(Number, Words, Word)
    ->  word_text(Module, Sort, Word, Found),
        Data = [word=Number, found=Found, expected=Expected]
    ;   Data = [word=Number, expected=Expected]
    ).

%!  word_sentence(+Data:list, -Text:string) is det.
%
%   Text says what the Data of furthest_word/2 do.

word_sentence(Data, Text) :-
    memberchk(word=Number, Data),
    memberchk(expected=Expected, Data),
    (   memberchk(found=Found, Data)
    ->  format(string(Start), "the grammar gets as far as item ~d, ~w", [Number, Found])
    ;   Start = "the input ends too soon"
    ),
    (   Expected == []
    ->  Text = Start
    ;   atomic_list_concat(Expected, ' or ', Listed),
        format(string(Text), "~w, where it could take ~w", [Start, Listed])
    ).

printable(Code) :-
    integer(Code),
    ( between(32, 0xD7FF, Code) -> true ; memberchk(Code, `\t\n\r`) ).

word_text(Module, Sort, Word, Text) :-
    ( Sort == codes, printable(Word) -> char_code(Shown, Word) ; Shown = Word ),
    step_goal_text(Module, 1, Shown, Text).

attr_unify_hook(cell(Number, Words, Furthest), Wanted) :-
    (   attvar(Wanted)
    ->  ( get_attr(Wanted, zoglog_proof_grammars, cell(Other, _, _)) -> Other == Number ; true )
    ;   Wanted = [Word|Rest]
    ->  reached(Furthest, Number, Word, Words),
        Words = [Word|Later],
        Next is Number + 1,
        put_attr(Cell, zoglog_proof_grammars, cell(Next, Later, Furthest)),
        Rest = Cell
    ;   reached(Furthest, Number, _, Words),
        Wanted = Words
    ).

reached(Furthest, Number, Word, Words) :-
    (   arg(1, Furthest, Before), Number > Before
    ->  nb_setarg(1, Furthest, Number),
        nb_setarg(2, Furthest, [])
    ;   true
    ),
    (   Furthest = furthest(Number, Known),
        ground(Word),
        Words \= [Word|_],
        length(Known, Count),
        Count < 8
    ->  ord_add_element(Known, Word, More),
        nb_setarg(2, Furthest, More)
    ;   true
    ).
