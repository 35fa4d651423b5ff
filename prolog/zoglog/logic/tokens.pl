:- module(zoglog_logic_tokens,
          [ tokens/3,                   % +Dialect, +Codes, -Tokens
            syntax_error_at/2           % +Problem, +Rest
          ]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [append/3]).
:- use_module(limits, [on_time/0]).

/** <module> The tokens of typed formulas and of TPTP files

A token is Token-Rest, where Rest is the text from its first character on. That costs nothing
to keep, and its length gives the place of an error.
*/

%!  tokens(+Dialect, +Codes, -Tokens) is det.
%
%   Dialect is `typed` or `tptp`. Each token is name(Atom), quoted(Atom), dollar(Atom),
%   number(N), string(S) or an atom for punctuation. The last one is `end`.

tokens(Dialect, Codes, Tokens) :-
    (   Codes = [C|Cs]
    ->  (   C =< 0'\s
        ->  tokens(Dialect, Cs, Tokens)
        ;   skipped(C, Cs, Rest)
        ->  on_time,
            tokens(Dialect, Rest, Tokens)
        ;   token(C, Dialect, Token, Cs, Rest)
        ->  ( Token == '.' -> on_time ; true ),
            Tokens = [Token-Codes|More],
            tokens(Dialect, Rest, More)
        ;   syntax_error_at(character(C), Codes)
        )
    ;   Tokens = [end-[]]
    ).

%!  syntax_error_at(+Problem, +Rest) is det.
%
%   Throw zoglog_syntax(Problem, N), where the N characters of Rest are left to read.

syntax_error_at(Problem, Rest) :-
    length(Rest, Left),
    throw(zoglog_syntax(Problem, Left)).

skipped(0'%, Cs, Rest) :- line_end(Cs, Rest).
skipped(0'/, [0'*|Cs], Rest) :-
    (   append(_, [0'*, 0'/|Rest], Cs)
    ->  true
    ;   syntax_error_at(unclosed(comment), [0'/, 0'*|Cs])
    ).
skipped(0xA0, Cs, Cs).
skipped(0x2009, Cs, Cs).
skipped(0x202F, Cs, Cs).
skipped(0xFEFF, Cs, Cs).

line_end([], []).
line_end([C|Cs], Rest) :-
    ( ( C == 0'\n ; C == 0'\r ) -> Rest = Cs ; line_end(Cs, Rest) ).

token(C, _, number(N)) -->
    { digit(C) },
    !,
    digits(Ds),
    (   ".", [D], { digit(D) }
    ->  digits(Fraction),
        { append([C|Ds], [0'., D|Fraction], Codes) }
    ;   { Codes = [C|Ds] }
    ),
    { catch(number_codes(N, Codes), error(syntax_error(_), _), fail) }.
token(C, _, name(Name)) --> { letter(C) }, !, word(Cs), { atom_codes(Name, [C|Cs]) }.
token(0'$, _, dollar(Name)) -->
    !,
    ( "$" -> { Codes = [0'$|Cs] } ; { Codes = Cs } ),
    word(Cs),
    { atom_codes(Name, Codes) }.
token(0'', _, quoted(Name)) --> !, quoted(0'', Cs), { atom_codes(Name, Cs) }.
token(0'", _, string(String)) --> !, quoted(0'", Cs), { string_codes(String, Cs) }.
token(C, typed, Token) --> alias(C, Token), !.
token(C, _, Token) --> symbol(C, Token), !.

digit(C) :- C >= 0'0, C =< 0'9.

letter(C) :-
    (   C >= 0'a, C =< 0'z -> true
    ;   C < 0'0 -> fail
    ;   code_type(C, prolog_identifier_continue)
    ).

digits([D|Ds]) --> [D], { digit(D) }, !, digits(Ds).
digits([]) --> [].

word([C|Cs]) --> [C], { letter(C) }, !, word(Cs).
word([]) --> [].

quoted(Quote, Codes, Text, Rest) :-
    (   until(Quote, Codes, Text, Rest)
    ->  true
    ;   syntax_error_at(unclosed(quote), [Quote|Text])
    ).

until(Quote, []) --> [Quote], !.
until(Quote, [C|Cs]) --> ( "\\" -> [C] ; [C], { C \== 0'\n } ), until(Quote, Cs).

% TPTP's punctuation, to which the other spellings are mapped.
symbol(0'(, '(') --> [].
symbol(0'), ')') --> [].
symbol(0'[, '[') --> [].
symbol(0'], ']') --> [].
symbol(0',, ',') --> [].
symbol(0'., '.') --> [].
symbol(0':, :) --> [].
symbol(0'&, &) --> [].
symbol(0'|, '|') --> [].
symbol(0'?, ?) --> [].
symbol(0'!, T) --> ( "=" -> { T = '!=' } ; { T = ! } ).
symbol(0'~, T) --> ( "|" -> { T = '~|' } ; "&" -> { T = ~& } ; { T = ~ } ).
symbol(0'=, T) --> ( ">" -> { T = (=>) } ; { T = (=) } ).
symbol(0'<, T) -->
    ( "=>" -> { T = <=> } ; "~>" -> { T = <~> } ; "=" -> { T = <= } ; { T = (<) } ).
symbol(C, T) --> { memberchk(C, `>+-*/@^{}#`), char_code(T, C) }.

alias(0'-, =>) --> ( ">" ; "->" ).
alias(0'=, =>) --> "=>".
alias(0'=, ≤) --> "<".
alias(0'=, =) --> "=".
alias(0'<, <=>) --> ( "->" ; "-->" ; "==>" ).
alias(0'<, <-) --> ( "-" ; "==" ).
alias(0'>, ≥) --> "=".
alias(0'&, &) --> "&".
alias(0'|, '|') --> "|".
alias(0'/, &) --> "\\".
alias(0'\\, '|') --> "/".
alias(0'\\, ~) --> "+".
alias(0'\\, '!=') --> "=".
alias(C, Token) --> { C > 127, sign(Signs, Token), memberchk(C, Signs) }.

sign(`∀`, ∀).
sign(`∃`, ∃).
sign(`¬∼`, ~).
sign(`∧⋀`, &).
sign(`∨⋁`, '|').
sign(`→⇒⟶⟹⊃`, =>).
sign(`←⇐`, <-).
sign(`↔⇔⟷⟺≡`, <=>).
sign(`⊕⊻`, <~>).
sign(`≠`, '!=').
sign(`≤`, ≤).
sign(`≥`, ≥).
sign(`∈`, ∈).
sign(`⊆`, ⊆).
sign(`⊤`, dollar(true)).
sign(`⊥`, dollar(false)).
