:- module(zoglog_proof_version_1,
          [ version_1_words/3,          % +Module, +Step, -Words
            same_but_for_percentages/2  % +Words, +Said
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(dcg/basics), [digits//1, number//1]).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [sub_var/2]).
:- use_module(library(terms), [mapsubterms/3]).
:- use_module('../program/builtins', [comparison/4, pure_builtin/1]).
:- use_module('../program/declarations', [template_pieces/2]).
:- use_module('../program/notation', [positional/4]).
:- use_module('../program/predicates', [declared/2]).
:- use_module(wording, [abridged/2, goal_text/3]).

/** <module> The sentences of explanations that were saved in format version 1

Their words are checked against these, which never change, and sentences.pl is free to.
*/

%!  version_1_words(+Module, +Step, -Words:list) is nondet.
%
%   Words are true of Step, which has been checked, and version 1 may have said them.

version_1_words(Module, step(_, _, Goal, _, _, _), [text=Text]) :-
    sentence(Module, Goal, Text).
version_1_words(Module, step(Id, fact, Goal, _, _, _), [text=Text]) :-
    Id > 0,
    label(Module, Goal, "instead: ~w", "instead: ~w", Text).
version_1_words(Module, step(_, failed, Goal, _, Data, _), Words) :-
    (   Goal == !
    ->  Words = [text="not tried, as the cut in an earlier clause rules it out", worded= @(true)]
    ;   memberchk(candidates=Count, Data)
    ->  label(Module, Goal, '"~w"', "~w", Label),
        format(string(Text), "~w does not hold, and all ~D candidates fail here", [Label, Count]),
        Words = [text=Text, worded= @(true)]
    ;   goal_text(Module, Goal, Fact),
        format(string(Text),
               'no rule derives ~w (table its recursive predicates to see which conditions fail)',
               [Fact]),
        Words = [text=Text]
    ).

label(Module, Goal, Worded, Plain, Label) :-
    (   sentence(Module, Goal, Text)
    ->  format(string(Label), Worded, [Text])
    ;   goal_text(Module, Goal, Text),
        format(string(Label), Plain, [Text])
    ).

sentence(Module, Goal, Text) :-
    callable(Goal),
    (   Goal = (\+ Negated)
    ->  sentence(Module, Negated, Positive),
        string_concat("it is not so that ", Positive, Text)
    ;   compared(Module, Goal, Compared)
    ->  Text = Compared
    ;   abridged(Goal, Short),
        positional(Module, Short, Row, Unnamed),
        declared(Module, template(Written, Format, Values)),
        positional(Module, Written, Pattern, _),
        subsumes_term(Pattern, Row),
        Pattern = Row,
        \+ ( member(Column, Unnamed), sub_var(Column, Values) )
    ->  template_pieces(Format, Pieces),
        foldl(piece(Module), Pieces, Texts, Values, []),
        atomics_to_string(Texts, Text)
    ).

% Version 1 could round a comparison into its opposite. Such a line is not accepted.
compared(Module, Goal, Text) :-
    comparison(Goal, Left, Name, Right),
    pure_builtin(system:Goal),
    catch(( A is Left, B is Right ), error(_, _), fail),
    Exact =.. [Name, A, B],
    mapsubterms(rounded, Exact-Goal, Short),
    Short = Rounded-_,
    ( arg(1, Rounded, Same), arg(2, Rounded, Same), A =\= B -> Pair = Exact-Goal ; Pair = Short ),
    Pair = Values-Expressions,
    Values \== Goal,
    ( call(Exact) -> call(Values) ; \+ call(Values) ),
    maplist(goal_text(Module), [Values, Expressions], [Shown, From]),
    ( Values == Expressions -> Text = Shown ; format(string(Text), '~w (~w)', [Shown, From]) ).

rounded(Float, Rounded) :-
    float(Float),
    abs(Float) < 1.0e15,
    ( abs(Float) < 1000 -> Format = '~5e' ; Format = '~2f' ),
    format(string(Digits), Format, [Float]),
    number_string(Rounded, Digits).

piece(_, text(Text), Text, Values, Values).
piece(Module, slot(Directive), Text, [Value|Values], Values) :-
    (   var(Value)
    ->  Text = something
    ;   Value == @(none)
    ->  Text = missing
    ;   compound(Value)
    ->  goal_text(Module, Value, Text)
    ;   (   Directive == "~D", float(Value), abs(Value) < 1.0e15
        ->  Put is round(Value)
        ;   Put = Value
        ),
        catch(format(string(Text), Directive, [Put]), error(_, _), Text = Value)
    ).

%!  same_but_for_percentages(+Words:list, +Said:list) is semidet.
%
%   Said are the Words of a model's step, but its percentages may be rounded otherwise.

same_but_for_percentages([text=Fresh|Flags], [text=Claimed|Flags]) :-
    string_codes(Fresh, Now),
    string_codes(Claimed, Then),
    same_text(Now, Then).

same_text([], []).
same_text([Code|Now], Then) :-
    (   phrase(percentage(Low, High), [Code|Now], Rest),
        phrase(percentage(Least, Most), Then, Later)
    ->  Low =< Most,
        Least =< High,
        same_text(Rest, Later)
    ;   Then = [Code|Later],
        same_text(Now, Later)
    ).

% The range of the values that are written so.
percentage(0, High) --> "under ", number(High), "%", !.
percentage(Low, 100) --> "over ", number(Low), "%", !.
percentage(Low, High) -->
    digits([Digit|Whole]),
    ( ".", digits(Decimals) -> [] ; { Decimals = [] } ),
    "%",
    { atom_codes(Units, [Digit|Whole]),
      format(string(Text), '~w.~s0', [Units, Decimals]),
      number_string(Value, Text),
      length(Decimals, Places),
      Low is Value - 0.5 / 10 ** max(1, Places),
      High is Value + 0.5 / 10 ** max(1, Places)
    }.
