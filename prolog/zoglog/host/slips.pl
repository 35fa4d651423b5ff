:- module(zoglog_host_slips,
          [ slip_advice/4               % +Text, +Offset, +What, -Advice
          ]).
:- use_module(library(lists), [append/3, member/2, reverse/2]).

/** <module> The slips of those who come to Prolog from another language

For `Days <= 14`, Prolog's reader says only "Operator expected". The text on either side of the place
that it gives is usually enough to say what to write instead.
*/

%!  slip_advice(+Text, +Offset:integer, +What, -Advice:list) is det.
%
%   Advice has the message lines that follow the syntax error What, which is Offset characters into
%   Text. It is empty unless the error looks like a known slip.

slip_advice(Text, Offset, What, Advice) :-
    (   memberchk(What, [operator_expected, operator_clash]),
        around(Text, Offset, Before, Gap, After),
        slip(What, Before, Gap, After, Slip)
    ->  phrase(( ['. '-[]], advice(Slip) ), Advice)
    ;   Advice = []
    ).

% Gap is the white space at Offset. Before is what precedes it, backwards, and After what follows.
around(Text, Offset, Before, Gap, After) :-
    string_length(Text, Length),
    Middle is min(Offset, Length),
    codes_between(Text, max(0, Middle - 200), Middle, Forwards),
    codes_between(Text, Middle, min(Length, Middle + 200), Following),
    reverse(Forwards, Backwards),
    spaces(Backwards, Earlier, Before),
    spaces(Following, Later, After),
    append(Earlier, Later, Gap).

codes_between(Text, From, To, Codes) :-
    Start is From,
    Count is To - Start,
    sub_string(Text, Start, Count, _, Part),
    string_codes(Part, Codes).

spaces([Code|Codes], [Code|Spaces], Rest) :-
    code_type(Code, space),
    !,
    spaces(Codes, Spaces, Rest).
spaces(Codes, [], Codes).

slip(operator_expected, _, _, After, write(Right, Wrong)) :-
    member(Wrong-Right,
           ["<="-"`=<`", "!="-"`\\==`, or `=\\=` for numbers,", "and "-"a comma", "or "-"`;`"]),
    starts(After, Wrong).
slip(operator_expected, Before, _, _, write("`\\+`", "not")) :-
    append(`ton`, Earlier, Before),
    \+ ( Earlier = [Code|_], code_type(Code, csym) ).
slip(operator_expected, [0'#|_], _, _, comment).
slip(operator_expected, Before, _, After, quotes) :-
    member([Code|_], [Before, After]),
    memberchk(Code, [0x2018, 0x2019, 0x201C, 0x201D]).
slip(operator_expected, [Last|_], Gap, [Next|_], Slip) :-
    (   memberchk(0'\n, Gap)
    ->  Slip = unfinished
    ;   Gap \== [],
        code_type(Last, csym),
        memberchk(Next, `({`)
    ->  Slip = space(Next)
    ).
slip(operator_clash, _, _, After, write("`>=`", "=>")) :-
    string_codes(Rest, After),
    split_string(Rest, "\n", "", [Line|_]),
    sub_string(Line, _, _, _, "=>").

starts(Codes, Prefix) :-
    string_codes(Prefix, First),
    append(First, _, Codes).

advice(write(Right, Wrong)) -->
    { normalize_space(string(Word), Wrong) },
    [ 'Write ~w in place of `~w`'-[Right, Word] ].
advice(comment) --> [ 'A comment starts with %, and not with #'-[] ].
advice(quotes) --> [ 'Write straight quotes in place of curly ones'-[] ].
advice(unfinished) --> [ 'A full stop or a comma may be missing at the end of a line here'-[] ].
advice(space(Bracket)) --> [ 'Write no space between a name and its `~c`'-[Bracket] ].
