:- module(zoglog_program_decimals,
          [ exact_program/1,            % +Module
            exact_base/2,               % +Root, -Exact
            exact_here/0,
            use_exact/1,                % +Exact
            decimal_number/2,           % +Text, -Number
            decimal_text/2,             % +Number, -Text
            exact_data/2,               % @Given, -Data
            exact_values/2,             % @Term0, -Term
            exact_literals/4            % @Term0, ?Positions, :Source, -Term
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(hooks, []).
:- use_module(predicates, [declared/2]).

/** <module> Exact decimals

Under `:- decimals(exact)` a decimal is a rational number, and `/` gives one. So arithmetic needs
nothing new: only reading and writing do. The program declares `decimals(exact)`.

A float can still arise, as from sqrt/1 or a model. It is written with the exponent `e0`, and a
literal that ends so is read as a float, so that a proof reads back as it was.
*/

:- meta_predicate exact_literals(+, ?, 1, -).
:- create_prolog_flag(zoglog_exact_decimals, false, [keep(true)]).

%!  exact_program(+Module) is semidet.
%!  exact_base(+Root, -Exact) is det.
%
%   The program has exact decimals. Exact is `@(true)` or `@(false)`.

exact_program(Module) :-
    declared(Module, decimals(exact)),
    !.

exact_base(Root, Exact) :-
    ( exact_program(Root) -> Exact = @(true) ; Exact = @(false) ).

%!  exact_here is semidet.
%!  use_exact(+Exact:boolean) is det.
%
%   This engine or thread runs a program with exact decimals.

exact_here :-
    current_prolog_flag(zoglog_exact_decimals, true).

use_exact(Exact) :-
    (   current_prolog_flag(zoglog_exact_decimals, Exact)
    ->  true
    ;   set_prolog_flag(zoglog_exact_decimals, Exact),
        set_prolog_flag(prefer_rationals, Exact)
    ).

:- multifile zoglog_program_hooks:changed/1.

zoglog_program_hooks:changed(Root) :-
    ( exact_program(Root) -> use_exact(true) ; use_exact(false) ).

%!  decimal_number(+Text, -Number:rational) is semidet.
%
%   Number is exactly what Text, such as `-12.50` or `1.5e-7`, says.

decimal_number(Text, Number) :-
    split_string(Text, "", "0123456789+-.eE", [""]),
    split_string(Text, "eE", "", [Mantissa|Scale]),
    (   Scale = [Power]
    ->  number_string(Exponent, Power),
        integer(Exponent),
        abs(Exponent) =< 1000
    ;   Scale == [],
        Exponent = 0
    ),
    split_string(Mantissa, ".", "", [Whole|Rest]),
    ( Rest = [Fraction] -> true ; Rest == [], Fraction = "" ),
    string_concat(Whole, Fraction, Joined),
    number_string(Digits, Joined),
    string_length(Fraction, Places),
    Shift is Exponent - Places,
    Number is (Digits * 10 ^ max(0, Shift)) rdiv 10 ^ max(0, -Shift).

%!  decimal_text(+Number:rational, -Text:string) is semidet.
%
%   Text has all the digits of Number. Fails if they have no end.

decimal_text(Number, Text) :-
    rational(Number, _, Denominator),
    Twos is lsb(Denominator),
    Odd is Denominator >> Twos,
    Fives is ceiling(msb(Odd) / 2.321928094887362),
    5 ^ Fives =:= Odd,
    Places is max(Twos, Fives),
    Digits is Number * 10 ^ Places,
    (   abs(Number) >= 1
    ->  format(string(Text), '~*d', [Places, Digits])
    ;   format(string(Text), '~*f', [Places, Number])
    ).

%!  exact_data(@Given, -Data) is det.
%
%   Data is what Python has Given, with exact_values/2 if decimals are exact here.

exact_data(Given, Data) :-
    ( exact_here -> exact_values(Given, Data) ; Data = Given ).

%!  exact_values(@Term0, -Term) is det.
%
%   Term is Term0 with the shortest decimal that reads as each finite float.

exact_values(Term0, Term) :-
    (   compound(Term0)
    ->  (   Term0 = [Head0|Tail0]
        ->  Term = [Head|Tail],
            exact_values(Head0, Head),
            exact_values(Tail0, Tail)
        ;   compound_name_arguments(Term0, Name, Arguments0),
            exact_values(Arguments0, Arguments),
            compound_name_arguments(Term, Name, Arguments)
        )
    ;   float(Term0),
        number_string(Term0, Text),
        decimal_number(Text, Number)
    ->  Term = Number
    ;   Term = Term0
    ).

%!  exact_literals(@Term0, ?Positions, :Source, -Term) is det.
%
%   Term is Term0, which was just read, with exact decimals for its floats. Positions are its
%   subterm_positions in the text that call(Source, Text) gives. Where they do not fit, as after a
%   user's own expansion, this is exact_values/2.

exact_literals(Term0, Positions, Source, Term) :-
    (   nonvar(Positions),
        literals(Positions, Source, Term0, Found)
    ->  Term = Found
    ;   exact_values(Term0, Term)
    ).

literals(From-To, Source, Float, Number) :-
    float(Float),
    call(Source, Text),
    Length is To - From,
    sub_string(Text, From, Length, _, Literal),
    atom_number(Literal, Float),
    (   string_concat(_, "e0", Literal)
    ->  Number = Float
    ;   decimal_number(Literal, Number)
    ).
literals(parentheses_term_position(_, _, Inner), Source, Term0, Term) :-
    exact_literals(Term0, Inner, Source, Term).
literals(brace_term_position(_, _, Inner), Source, {Term0}, {Term}) :-
    exact_literals(Term0, Inner, Source, Term).
literals(term_position(_, _, _, _, Each), Source, Term0, Term) :-
    compound(Term0),
    compound_name_arguments(Term0, Name, Arguments0),
    literals(list_position(_, _, Each, none), Source, Arguments0, Arguments),
    compound_name_arguments(Term, Name, Arguments).
literals(list_position(_, _, Each, Last), Source, List0, List) :-
    (   Each = [First|Rest]
    ->  nonvar(List0),
        List0 = [Head0|Tail0],
        List = [Head|Tail],
        exact_literals(Head0, First, Source, Head),
        literals(list_position(_, _, Rest, Last), Source, Tail0, Tail)
    ;   exact_literals(List0, Last, Source, List)
    ).
literals(dict_position(_, _, _, _, Each), Source, Dict0, Dict) :-
    is_dict(Dict0),
    dict_pairs(Dict0, Tag, Pairs0),
    maplist(literal_pair(Each, Source), Pairs0, Pairs),
    dict_pairs(Dict, Tag, Pairs).

literal_pair(Each, Source, Key-Value0, Key-Value) :-
    member(key_value_position(_, _, _, _, Key, _, Position), Each),
    exact_literals(Value0, Position, Source, Value).
