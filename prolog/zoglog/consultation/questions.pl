:- module(zoglog_consultation_questions,
          [ askable_clause/3,           % +Specification, +Options, -Askable
            goal_question/3,            % +Module, @Goal, -Question
            question_text/3,            % +Module, +Question, -Text
            option_text/4,              % +Module, +Question, +Option, -Text
            question_value/3,           % +Question, +Given, -Value
            expected_text/2,            % +Kind, -Text
            last_argument/4             % +Goal, -Last, -Other, -New
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [append/3, member/2, same_length/2]).
:- use_module('../program/declarations', [template_pieces/2]).
:- use_module('../program/missing', [missing/1]).
:- use_module('../program/predicates', [declared/2]).
:- use_module('../proof/templates', [format_text/4, goal_sentence/3, parts_text/3, stated/5]).
:- use_module('../proof/wording', [goal_text/3]).

/** <module> Questions, their words, and the answers that they take

A question is `question(Key, Kind, Wording)`. Key is a goal, and no two questions have variants of
one Key. For the kind `yes_no` it is ground. For menu(Options), number(Low, High) and `value`, its
last argument is unbound, and stands for the answer. Wording is `none` or Format-Arguments.

An answer is `yes` or `no`, the value of that last argument, or `@(none)` if it is not known.
*/

%!  askable_clause(+Specification, +Options:list, -Askable) is det.
%
%   Askable is askable(Pattern, Kind, Wording), for a Name/Arity or a goal with these Options.

askable_clause(Specification, Options, askable(Pattern, Kind, Wording)) :-
    (   Specification = Name/Arity
    ->  (   atom(Name), integer(Arity), Arity >= 0
        ->  functor(Pattern, Name, Arity)
        ;   refuse(bad_askable(Specification))
        )
    ;   callable(Specification),
        Specification \= _:_
    ->  Pattern = Specification
    ;   refuse(bad_askable(Specification))
    ),
    maplist(askable_option(Kind, Wording), Options),
    ignore(Kind = yes_no),
    ignore(Wording = none),
    (   ( Kind == yes_no ; last_argument(Pattern, Last, _, _), var(Last) )
    ->  true
    ;   refuse(no_place_for_answer(Specification))
    ).

askable_option(Kind, Wording, Option) :-
    (   nonvar(Option),
        ( kind_option(Option, Kind) ; wording_option(Option, Wording) )
    ->  true
    ;   refuse(bad_askable_option(Option))
    ).

kind_option(number, number(-inf, inf)).
kind_option(number(Low, High), number(Low, High)) :-
    ( number(Low) ; Low == -inf ),
    ( number(High) ; High == inf ),
    Low =< High.
kind_option(menu(Options), menu(Options)) :-
    is_list(Options),
    Options \== [],
    maplist(atomic, Options).

wording_option(question(Format), Wording) :-
    wording_option(question(Format, []), Wording).
wording_option(question(Format, Arguments), Text-Arguments) :-
    ( atom(Format) ; string(Format) ),
    is_list(Arguments),
    atom_string(Format, Text),
    template_pieces(Text, Pieces),
    findall(Slot, member(slot(Slot), Pieces), Slots),
    length(Slots, Count),
    length(Arguments, Count).

refuse(Message) :-
    throw(error(zoglog(input, Message), _)).

%!  last_argument(+Goal, -Last, -Other, -New) is semidet.
%
%   Other is Goal with New in the place of its Last argument.

last_argument(Goal, Last, Other, New) :-
    Goal =.. [Name|Arguments],
    once(append(Leading, [Last], Arguments)),
    append(Leading, [New], Others),
    Other =.. [Name|Others].

%!  goal_question(+Module, @Goal, -Question) is semidet.
%
%   Question settles Goal, by the first declaration that covers it. Its key has too many unbound
%   arguments to be asked if Goal has.

goal_question(Module, Goal, question(Key, Kind, Wording)) :-
    copy_term_nat(Goal, Copy),
    functor(Copy, Name, Arity),
    functor(Pattern, Name, Arity),
    declared(Module, askable(Pattern, Declared, Wording)),
    (   Declared \== yes_no
    ->  Kind = Declared,
        last_argument(Copy, _, Key, _)
    ;   last_argument(Copy, Last, _, _),
        var(Last)
    ->  Kind = value,
        Key = Copy
    ;   Kind = yes_no,
        Key = Copy
    ),
    subsumes_term(Pattern, Key),
    !,
    Pattern = Key.

%!  question_text(+Module, +Question, -Text:string) is det.
%
%   Text is Question in its own words, else in those of its template, else as a goal.

question_text(Module, question(Key, Kind, Wording), Text) :-
    (   Wording = Format-Arguments
    ->  format_text(Module, Format, Arguments, Text)
    ;   Kind == yes_no
    ->  (   goal_sentence(Module, Key, Sentence)
        ->  true
        ;   goal_text(Module, Key, Sentence)
        ),
        format(string(Text), 'Is it true that ~w?', [Sentence])
    ;   last_argument(Key, _, Blank, what),
        goal_sentence(Module, Blank, Sentence)
    ->  string_concat(Sentence, "?", Text)
    ;   last_argument(Key, _, Named, '$VAR'('X')),
        goal_text(Module, Named, Goal),
        format(string(Text), 'What is X in ~w?', [Goal])
    ).

%!  option_text(+Module, +Question, +Option, -Text) is det.
%
%   Text is Option as a menu shows it: in the words of a template that is just for that answer, or
%   else with spaces for its underscores.

option_text(Module, question(Key, _, _), Option, Text) :-
    last_argument(Key, _, Answered, Option),
    (   stated(Module, Answered, 0, Parts, _),
        last_argument(Key, _, Open, _),
        \+ ( stated(Module, Open, 0, General, _), same_length(General, Parts), General = Parts )
    ->  parts_text(Module, Parts, Text)
    ;   atom(Option)
    ->  atomic_list_concat(Words, '_', Option),
        atomic_list_concat(Words, ' ', Text)
    ;   Text = Option
    ).

%!  question_value(+Question, +Given, -Value) is semidet.
%
%   Value is the answer that Given stands for, as a program returns it or a person types it.

question_value(question(_, Kind, _), Given, Value) :-
    (   missing(Given)
    ->  Value = @(none)
    ;   atomic(Given),
        folded(Given, Word),
        (   Kind \== value,
            kind_value(Kind, Given, Word, Found)
        ->  Value = Found
        ;   memberchk(Word, [unknown, ?])
        ->  Value = @(none)
        ;   Kind == value,
            Word \== '',
            (   word_number(Given, Word, Number)
            ->  Value = Number
            ;   atom_string(Value, Given)
            )
        )
    ).

folded(Given, Word) :-
    atom_string(Given, Text),
    split_string(Text, " _\t", " _\t", Parts),
    atomic_list_concat(Parts, ' ', Spaced),
    downcase_atom(Spaced, Word).

kind_value(yes_no, _, Word, Value) :-
    truth(Word, Value).
kind_value(number(Low, High), Given, Word, Number) :-
    word_number(Given, Word, Number),
    Low =< Number,
    Number =< High.
kind_value(menu(Options), Given, Word, Option) :-
    (   member(Option, Options),
        atom_string(Given, Text),
        atom_string(Option, Text)
    ;   word_number(Given, Word, Number),
        member(Option, Options),
        number(Option),
        Option =:= Number
    ;   findall(Each, ( member(Each, Options), folded(Each, Word) ), [Option])
    ;   truth(Word, Option),
        memberchk(Option, Options)
    ).

truth(Word, yes) :- memberchk(Word, [yes, y, true]).
truth(Word, no) :- memberchk(Word, [no, n, false]).

% Prolog's own syntax would read 0'a and 0x10. A comma before three digits may group thousands.
word_number(Given, Word, Number) :-
    (   number(Given)
    ->  Number = Given
    ;   atom_codes(Word, Codes),
        phrase(numeral(Plain), Codes),
        catch(number_codes(Number, Plain), error(syntax_error(_), _), fail)
    ),
    abs(Number) < inf,
    !.

numeral(Codes) -->
    ( "-" -> { Codes = [0'-|Unsigned] } ; ( "+" -> [] ; [] ), { Codes = Unsigned } ),
    (   digits(Unsigned, Rest)
    ->  ( fraction(Rest) ; { Rest = [] } )
    ;   { Unsigned = [0'0|Rest] },
        fraction(Rest)
    ).

fraction([0'.|Codes]) -->
    (   "."
    ->  digits(Codes, Rest),
        ( "e", numeral(Power), { Rest = [0'e|Power] } ; { Rest = [] } )
    ;   ",",
        digits(Codes, []),
        { Codes \= [_, _, _] }
    ).

digits([Code|Codes], Rest) -->
    [Code],
    { between(0'0, 0'9, Code) },
    ( digits(Codes, Rest) -> [] ; { Codes = Rest } ).

%!  expected_text(+Kind, -Text:string) is det.
%
%   Text names the answers that a question of Kind takes.

expected_text(yes_no, "yes or no").
expected_text(value, "a word or a number").
expected_text(menu(Options), Text) :-
    atomic_list_concat(Options, ', ', Listed),
    string_concat("one of ", Listed, Text).
expected_text(number(Low, High), Text) :-
    (   number(Low), number(High)
    ->  format(string(Text), 'a number from ~w to ~w', [Low, High])
    ;   number(Low)
    ->  format(string(Text), 'a number, ~w or more', [Low])
    ;   number(High)
    ->  format(string(Text), 'a number, ~w or less', [High])
    ;   Text = "a number"
    ).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, bad_askable(Specification))) -->
    [ 'askable takes a predicate such as fever/1, or a goal, and not ~p'-[Specification] ].
prolog:error_message(zoglog(_, no_place_for_answer(Specification))) -->
    [ '~p needs a last argument that is free to hold the answer'-[Specification] ].
prolog:error_message(zoglog(_, bad_askable_option(Option))) -->
    [ 'askable cannot use ~p. '-[Option],
      'It takes one of menu([a, b]), number and number(Low, High), ',
      'and one of question("Text?") and question("Text ~~w?", [Argument])'-[]
    ].
