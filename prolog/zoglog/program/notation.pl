:- module(zoglog_program_notation,
          [ read_as/5,                  % +Module, @Term0, ?Positions, :Source, -Term
            read_goal/3,                % +Module, +Text, -Goal
            named_goals/3,              % +Module, @Term0, -Term
            notation_text/4,            % +Module, @Term, +Options, -Text
            number_text/2,              % @Number, -Text
            positional/4                % +Module, @Term, -Positional, -Others
          ]).
:- use_module(library(apply), [foldl/4, maplist/2]).
:- use_module(library(lists), [append/3]).
:- use_module(columns, [dict_goal/2, named_cells/3, named_row/3]).
:- use_module(decimals, [decimal_text/2, exact_here/0, exact_literals/4, exact_values/2]).
:- use_module(internals, [source_module/2]).
:- use_module(linked, [inner_goals/4]).
:- autoload(library(terms), [mapsubterms/3]).

/** <module> Reading and writing named columns and exact decimals

Whatever reads a user's clause or goal, or writes one for the user, passes it through here.
*/

:- meta_predicate read_as(+, +, ?, 1, -).

%!  read_as(+Module, @Term0, ?Positions, :Source, -Term) is det.
%
%   Term is what the clause, directive or goal Term0 means in Module. Positions and Source are as
%   for exact_literals/4.

read_as(Module, Term0, Positions, Source, Term) :-
    (   exact_here
    ->  exact_literals(Term0, Positions, Source, Exact)
    ;   Exact = Term0
    ),
    named_goals(Module, Exact, Term).

%!  read_goal(+Module, +Text, -Goal) is det.
%
%   Goal is what zoglog wrote as Text.

read_goal(Module, Text, Goal) :-
    term_string(Read, Text,
                [module(Module), double_quotes(string), subterm_positions(Positions)]),
    read_as(Module, Read, Positions, =(Text), Goal).

%!  named_goals(+Module, @Term0, -Term) is det.
%
%   Term is the clause, directive or goal Term0 with dict_goal/2 of each dict that it calls.

named_goals(Module, Term0, Term) :-
    (   \+ compound(Term0)
    ->  Term = Term0
    ;   dict_goal(Term0, Goal)
    ->  Term = Goal
    ;   ( Term0 = retract(Dict) ; Term0 = retractall(Dict) ),
        dict_goal(Dict, 'by name'(Keys, Values))
    ->  functor(Term0, Removal, _),
        Term = 'by name'(Keys, Values, Removal)
    ;   ( inner_goals(Term0, _, Pairs, Shell) ; bodies(Term0, Module, Pairs, Shell) )
    ->  maplist(named_pair(Module), Pairs),
        Term = Shell
    ;   Term = Term0
    ).

named_pair(Module, Term0-Term) :-
    named_goals(Module, Term0, Term).

bodies((H :- A), _, [A-X], (H :- X)).
bodies((H --> A), _, [A-X], (H --> X)).
bodies((H => A), _, [H-G, A-X], (G => X)).
bodies((:- A), _, [A-X], (:- X)).
bodies((?- A), _, [A-X], (?- X)).
bodies({A}, _, [A-X], {X}).
bodies('|'(A, B), _, [A-X, B-Y], '|'(X, Y)).
bodies(Goal, Module, Pairs, Shell) :-
    once(( arg(_, Goal, Argument), compound(Argument) )),
    compound_name_arguments(Goal, Name, Arguments),
    length(Arguments, Arity),
    atom(Name),
    once(( default_module(Module, Definer), current_predicate(Definer:Name/Arity) )),
    predicate_property(Module:Goal, meta_predicate(Head)),
    Head =.. [_|Modes],
    goal_arguments(Modes, Arguments, New, Pairs),
    compound_name_arguments(Shell, Name, New).

goal_arguments([], [], [], []).
goal_arguments([Mode|Modes], [Argument|Arguments], [New|Rest], Pairs) :-
    (   ( integer(Mode) ; Mode == (^) )
    ->  Pairs = [Argument-New|Later]
    ;   New-Pairs = Argument-Later
    ),
    goal_arguments(Modes, Arguments, Rest, Later).

%!  positional(+Module, @Term, -Positional, -Others:list) is det.
%
%   Positional is Term with a row for each goal that names columns. Others are the variables that
%   stand for the columns that were not named.

positional(Module, Term, Positional, Others) :-
    mapsubterms(named_row(Module), Term, Positional),
    term_variables(Term, Named),
    term_variables(Named-Positional, All),
    append(Named, Others, All).

%!  notation_text(+Module, @Term, +Options:list, -Text:string) is det.
%
%   Text is Term as the user would write it. Options are those of write_term/2.

notation_text(Module, Term, Options, Text) :-
    (   \+ exact_here,
        Term \= 'by name'(_, _),
        format(string(Plain), '~W', [Term, Options]),
        \+ sub_string(Plain, _, _, _, "'by name'(")
    ->  Text = Plain
    ;   ( exact_here -> mapsubterms(literal, Term, Shown) ; Shown = Term ),
        Portray = portray_goal(zoglog_program_notation:portrayed(Module)),
        format(string(Text), '~W', [Shown, [Portray|Options]])
    ).

% A sign is written as an operator, which keeps it apart from the token before it.
literal(Number, Literal) :-
    fraction(Number),
    Size is abs(Number),
    digits(Size, Text),
    ( Number < 0 -> Literal = -'$digits'(Text) ; Literal = '$digits'(Text) ).
literal(-Number, -'$digits'(Text)) :-
    fraction(Number),
    Number > 0,
    digits(Number, Digits),
    atomics_to_string(['(', Digits, ')'], Text).

fraction(Number) :-
    (   float(Number)
    ->  float_class(Number, Class),
        \+ memberchk(Class, [nan, infinite])
    ;   rational(Number),
        \+ integer(Number)
    ).

digits(Number, Text) :-
    (   float(Number)
    ->  exact_values(Number, Exact),
        decimal_text(Exact, Digits),
        ( integer(Exact) -> Ending = ".0e0" ; Ending = "e0" ),
        string_concat(Digits, Ending, Text)
    ;   decimal_text(Number, Text)
    ).

:- public portrayed/3.

portrayed(_, '$digits'(Text), _) :-
    string(Text),
    write(Text).
portrayed(Module, 'by name'(Keys, Values), _) :-
    compound(Keys),
    compound(Values),
    named_cells(Module, 'by name'(Keys, Values), Pairs),
    compound_name_arity(Keys, Name, _),
    format('~q{', [Name]),
    foldl(write_cell(Module), Pairs, '', _),
    write('}').
portrayed(Module, 'by name'(Keys, Values, Removal), Options) :-
    format('~q(', [Removal]),
    portrayed(Module, 'by name'(Keys, Values), Options),
    write(')').

write_cell(Module, Key-Value, Before, ', ') :-
    format('~w~q: ~W',
           [ Before, Key, Value,
             [ quoted(true), numbervars(true), spacing(next_argument), module(Module),
               priority(599), portray_goal(zoglog_program_notation:portrayed(Module))
             ]
           ]).

%!  number_text(@Number, -Text:string) is semidet.
%
%   Number is an exact fraction, and a sentence shows it as Text.

number_text(Number, Text) :-
    rational(Number),
    \+ integer(Number),
    exact_here,
    (   decimal_text(Number, Digits)
    ->  Text = Digits
    ;   Cut is truncate(Number * 10^6) rdiv 10^6,
        format(string(Text), '~6f\u2026', [Cut])
    ).

% For the top level, and for messages.
:- multifile user:portray/1.
:- dynamic user:portray/1.

user:portray(Number) :-
    rational(Number),
    \+ integer(Number),
    exact_here,
    decimal_text(Number, Text),
    write(Text).

user:portray('by name'(Keys, Values)) :-
    source_module(Module, Module),
    notation_text(Module, 'by name'(Keys, Values), [], Text),
    write(Text).
