:- module(zoglog_logic_text,
          [ formula_text/2,             % +Formula, -Text
            term_text/3,                % +Style, +Term, -Text
            clauses_text/3              % +Format, +Clauses, -Text
          ]).
:- encoding(utf8).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/2, maplist/3]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module(formula).
:- use_module(limits, [refuse/2]).
:- use_module(parser, [capitalised/1, keyword/2, relation/1, term_operator/2, variable_letter/1]).
:- use_module(terms, [lettered/2, variable_name/2]).
:- autoload(portable, [portable_clauses/2]).

/** <module> Formulas and clauses as text: typed, TPTP and DIMACS
*/

%!  formula_text(+Formula, -Text:string) is det.
%!  term_text(+Style, +Term, -Text:string) is det.
%
%   Text is in the typed notation. In the Style `textbook`, but not in `prolog`, a capitalised
%   constant goes without quotes; in a formula it does so under a capitalised symbol.

formula_text(Formula, Text) :- text(formula(Formula, 5), Text).

term_text(prolog, Term, Text) :- text(term(typed, none, 2, Term), Text).
term_text(textbook, Term, Text) :- text(term(typed, 'Capital', 2, Term), Text).

text(Grammar, Text) :-
    call(Grammar, Pieces, []),
    !,
    joined(Pieces, Text).

joined(Pieces, Text) :-
    atomic_list_concat(Pieces, Atom),
    atom_string(Atom, Text).

formula(Formula, Max) -->
    { priority(Formula, Priority) },
    ( { Priority > Max } -> ['('], bare(Formula), [')'] ; bare(Formula) ).

priority(and([_, _|_]), 1) :- !.
priority(or([_, _|_]), 2) :- !.
priority(imp(_, _), 3) :- !.
priority(iff(_, _), 4) :- !.
priority(all(_, _), 5) :- !.
priority(some(_, _), 5) :- !.
priority(_, 0).

bare(atom(A)) --> atom(typed, A).
bare(not(atom(S = T))) --> !, infix(typed, '!=', S, T).
bare(not(atom(A))) --> { A =.. [Name, _, _], relation(Name) }, !, ['~('], atom(typed, A), [')'].
bare(not(not(atom(S = T)))) --> !, ['~('], infix(typed, '!=', S, T), [')'].
bare(not(F)) --> [~], formula(F, 0).
bare(and([])) --> !, [true].
bare(or([])) --> !, [false].
bare(and(Fs)) --> separated(' & ', operand, Fs).
bare(or(Fs)) --> separated(' | ', operand, Fs).
bare(imp(F, G)) --> formula(F, 2), [' -> '], formula(G, 2).
bare(iff(F, G)) --> formula(F, 2), [' <-> '], formula(G, 2).
bare(all('$VAR'(X), F)) --> ['forall ', X, '. '], formula(F, 5).
bare(some('$VAR'(X), F)) --> ['exists ', X, '. '], formula(F, 5).

operand(F) --> formula(F, 0).

separated(Separator, Grammar, [Item|Items]) -->
    call(Grammar, Item),
    ( { Items == [] } -> [] ; [Separator], separated(Separator, Grammar, Items) ).

atom(Dialect, S = T) --> !, infix(Dialect, =, S, T).
atom(typed, Atom) --> { Atom =.. [Name, S, T], relation(Name) }, !, infix(typed, Name, S, T).
atom(Dialect, Atom) --> application(Dialect, Atom).

infix(Dialect, Sign, S, T) -->
    term(Dialect, none, 2, S), [' ', Sign, ' '], term(Dialect, none, 2, T).

term(_, _, _, '$VAR'(Name)) --> !, { integer(Name) -> variable_name(Name, X) ; X = Name }, [X].
term(_, _, _, Number) --> { number(Number) }, !, [Number].
term(_, _, _, String) --> { string(String) }, !, quoted('"', String).
term(typed, _, _, []) --> !, ['[]'].
term(typed, Parent, _, [Head|Tail]) --> !, ['['], elements(Parent, Head, Tail), [']'].
term(typed, Parent, Max, Term) -->
    { Term =.. [Name, S, T], term_operator(Name, Priority) },
    !,
    { Tighter is Priority - 1 },
    ( { Priority > Max } -> ['('] ; [] ),
    term(typed, Parent, Tighter, S), [' ', Name, ' '], term(typed, Parent, Tighter, T),
    ( { Priority > Max } -> [')'] ; [] ).
term(typed, Parent, _, Constant) -->
    { variable_letter(Constant) ; capitalised(Constant), \+ capitalised(Parent) },
    !,
    quoted('\'', Constant).
term(Dialect, _, _, Term) --> application(Dialect, Term).

elements(Parent, Head, Tail) -->
    term(typed, Parent, 2, Head),
    (   { Tail == [] } -> []
    ;   { Tail = [Next|Rest] } -> [', '], elements(Parent, Next, Rest)
    ;   ['|'], term(typed, Parent, 2, Tail)
    ).

application(Dialect, Term) -->
    { Term =.. [Name|Args] },
    ( { plain(Dialect, Name) } -> [Name] ; quoted('\'', Name) ),
    (   { Args == [] }
    ->  []
    ;   ['('], separated(', ', term(Dialect, Name, 2), Args), [')']
    ).

plain(Dialect, Name) :-
    atom(Name),
    atom_codes(Name, [First|Codes]),
    (   Dialect == typed
    ->  \+ keyword(Name, _), word_code(First), \+ code_type(First, digit), First \== 0'_
    ;   between(0'a, 0'z, First), maplist(>(128), Codes)
    ),
    maplist(word_code, Codes).

word_code(Code) :- code_type(Code, prolog_identifier_continue).

quoted(Quote, Name) -->
    { format(atom(Atom), "~w", [Name]), atom_chars(Atom, Chars) },
    [Quote], foldl(escaped(Quote), Chars), [Quote].

escaped(Quote, Char) --> ( { Char == Quote ; Char == (\) } -> [\, Char] ; [Char] ).

%!  clauses_text(+Format, +Clauses, -Text:string) is det.
%
%   Format is `tptp` or `dimacs`. Each line of Text ends in a newline.

clauses_text(tptp, Clauses, Text) :-
    portable_clauses(Clauses, Portable),
    foldl(tptp_line, Portable, Lines, 1, _),
    joined(Lines, Text).
clauses_text(dimacs, Clauses, Text) :-
    maplist(clause_formula, Clauses, Formulas),
    ( propositional(and(Formulas)) -> true ; refuse(input, not_propositional('DIMACS')) ),
    numbered_atoms(and(Formulas), Atoms, Numbers),
    length(Atoms, AtomCount),
    length(Clauses, ClauseCount),
    maplist(clause_numbers(Numbers), Clauses, Rows),
    with_output_to(string(Text),
                   ( forall(nth1(N, Atoms, Atom), dimacs_comment(N, Atom)),
                     format("p cnf ~d ~d~n", [AtomCount, ClauseCount]),
                     maplist(dimacs_row, Rows)
                   )).

dimacs_comment(Number, Atom) :-
    formula_text(atom(Atom), Text),
    normalize_space(string(Line), Text),
    format("c ~d ~w~n", [Number, Line]).

dimacs_row(Numbers) :-
    forall(member(Number, Numbers), format("~d ", [Number])),
    format("0~n").

tptp_line(Clause, Line, Number, Next) :-
    Next is Number + 1,
    lettered(Clause, Literals),
    ( Literals == [] -> Body = "$false" ; text(separated(' | ', tptp_literal, Literals), Body) ),
    format(string(Line), "cnf(c~d, axiom, ~w).~n", [Number, Body]).

tptp_literal(pos(A)) --> atom(tptp, A).
tptp_literal(neg(S = T)) --> !, infix(tptp, '!=', S, T).
tptp_literal(neg(A)) --> [~], atom(tptp, A).
