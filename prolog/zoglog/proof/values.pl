:- module(zoglog_proof_values,
          [ value_text/4                % +Module, +Style, @Value, -Text
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module('../program/analyses', [analysed/4, rests_on/2]).
:- use_module('../program/missing', [missing/1]).
:- use_module('../program/notation', [number_text/2]).
:- use_module('../program/predicates', [program_clause/3, program_predicate/2]).
:- use_module(english, [name_words/2]).
:- use_module(wording, [argument_text/3, goal_text/3]).

/** <module> A value as a sentence shows it

  | style           | shows |
  | --- | --- |
  | "~w", "~2f" ... | as format/2 does, but a date reads as one |
  | money(Sign)     | `-$1,234.50`, or `$1,234` if it is whole |
  | signed(Sign)    | `$1234.4996`: not rounded |
  | `percent`       | 0.125 as `12.5%` |
  | `date`          | `6 April 2017` |
  | `figure`        | a number to two decimals, or to four digits if it is small |
  | `words`         | as "~w", but a name that the rules use has spaces for its underscores |
  | `term`          | an argument of a goal, as Prolog text |
  | `goal`          | a whole goal, as Prolog text |
  | `choices`       | a list, as `a or b` |

A value that does not suit its style is shown as by "~w".
*/

%!  value_text(+Module, +Style, @Value, -Text) is det.
%
%   Text, which is atomic, is Value in Style.

value_text(Module, Style, Value, Text) :-
    (   Style == term,
        \+ missing(Value)
    ->  argument_text(Module, Value, Text)
    ;   Style == goal
    ->  goal_text(Module, Value, Text)
    ;   Style == choices,
        is_list(Value)
    ->  maplist(value_text(Module, words), Value, Texts),
        atomic_list_concat(Texts, ' or ', Text)
    ;   var(Value)
    ->  Text = "\u2026"
    ;   atom(Value)
    ->  atom_text(Style, Module, Value, Text)
    ;   number(Value),
        catch(number_in(Style, Value, Digits), error(_, _), fail)
    ->  Text = Digits
    ;   number(Value)
    ->  ( number_text(Value, Digits) -> Text = Digits ; Text = Value )
    ;   missing(Value)
    ->  Text = missing
    ;   Style \== "~q",
        date_text(Value, Date)
    ->  Text = Date
    ;   Style == "~s",
        catch(text_to_string(Value, String), error(_, _), fail)
    ->  Text = String
    ;   string(Value),
        Style \== "~q"
    ->  Text = Value
    ;   goal_text(Module, Value, Text)
    ).

atom_text(Style, Module, Atom, Text) :-
    (   Style == "~q"
    ->  format(string(Text), '~q', [Atom])
    ;   ( Style == words ; Style == figure ),
        sub_atom(Atom, _, _, _, '_'),
        analysed(Module, rule_names, Names, rule_names(Module, Names)),
        memberchk(Atom, Names)
    ->  name_words(Atom, Text)
    ;   Text = Atom
    ).

% Any other atom may be an identifier from the data, which must stay as it is.
rule_names(Module, Names) :-
    findall(Atom,
            ( program_predicate(Module, Head),
              predicate_property(Head, number_of_rules(Rules)),
              Rules > 0,
              rests_on(Head, rules),
              program_clause(Head, Body, _),
              Body \== true,
              sub_term(Atom, Head-Body),
              atom(Atom),
              once(sub_atom(Atom, _, _, _, '_')),
              atom_chars(Atom, Characters),
              forall(member(Each, Characters), ( Each == '_' ; char_type(Each, lower) ))
            ),
            Found),
    sort(Found, Names).

number_in(money(Sign), Number, Text) :-
    Cents is round(abs(Number) * 100),
    ( Number < 0, Cents > 0 -> Minus = "-" ; Minus = "" ),
    Whole is Cents // 100,
    (   Cents mod 100 =:= 0
    ->  format(string(Text), '~w~w~D', [Minus, Sign, Whole])
    ;   format(string(Text), '~w~w~2D', [Minus, Sign, Cents])
    ).
number_in(signed(Sign), Number, Text) :-
    ( number_text(Number, Digits) -> true ; Digits = Number ),
    string_concat(Sign, Digits, Text).
number_in(percent, Number, Text) :-
    Hundredfold is Number * 100,
    number_in(figure, Hundredfold, Digits),
    string_concat(Digits, "%", Text).
number_in(figure, Number, Text) :-
    (   Number =:= round(Number)
    ->  Text is round(Number)
    ;   Decimals is max(2, 3 - floor(log10(abs(Number)))),
        format(string(Padded), '~*f', [Decimals, Number]),
        trimmed(Padded, Text)
    ).
number_in(Directive, Number, Text) :-
    string(Directive),
    \+ memberchk(Directive, ["~w", "~q", "~a", "~s"]),
    (   Directive == "~D"
    ->  abs(Number) < 1.0e15,
        Put is round(Number)
    ;   Directive == "~d"
    ->  Number =:= round(Number),
        Put is round(Number)
    ;   Put = Number
    ),
    format(string(Text), Directive, [Put]).

trimmed(Padded, Text) :-
    (   string_concat(Shorter, "0", Padded)
    ->  trimmed(Shorter, Text)
    ;   string_concat(Whole, ".", Padded)
    ->  Text = Whole
    ;   Text = Padded
    ).

date_text(date(Year, Month, Day), Text) :-
    integer(Year), integer(Month), integer(Day),
    nth1(Month, [ 'January', 'February', 'March', 'April', 'May', 'June', 'July', 'August',
                  'September', 'October', 'November', 'December'
                ], Name),
    atomics_to_string([Day, ' ', Name, ' ', Year], Text).
date_text(datetime(Year, Month, Day, Hour, Minute, _), Text) :-
    date_text(date(Year, Month, Day), Date),
    integer(Hour), integer(Minute),
    format(string(Text), '~w at ~d:~|~`0t~d~2+', [Date, Hour, Minute]).
