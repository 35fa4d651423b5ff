:- module(zoglog_logic_portable,
          [ portable_clauses/2          % +Clauses, -Portable
          ]).
:- use_module(library(apply), [foldl/5, maplist/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2, put_assoc/4]).
:- use_module(library(lists), [append/3]).
:- use_module(formula, [clause_formula/2, formula_symbols/2]).
:- use_module(problem, [unequal_values/2]).

/** <module> Clauses that mean the same to any TPTP prover

In TPTP a name is printable ASCII, and stands for one predicate or function with one arity. A number
has a type of its own, so E refuses p(1) beside p(X). And E 2.6 finds a model of X = "a" beside
p("b"), so it cannot be left to know that strings differ.

So each symbol gets a name of its own: the one that it has, where that is allowed and free. Numbers
and strings become constants such as '1' and '"a"', and clauses say that they are unequal.
*/

%!  portable_clauses(+Clauses, -Portable) is det.
%
%   Portable is satisfiable in TPTP's untyped logic exactly if Clauses are in ours.

portable_clauses(Clauses, Portable) :-
    maplist(clause_formula, Clauses, Formulas),
    formula_symbols(and(Formulas), Symbols),
    unequal_values(Symbols, Equations),
    maplist(denial, Equations, Denials),
    append(Clauses, Denials, All),
    list_to_assoc([(=)-taken], Taken),
    foldl(symbol_name, Symbols, Pairs, Taken, _),
    list_to_assoc(Pairs, Names),
    maplist(maplist(renamed_literal(Names)), All, Portable).

denial(Equation, [neg(Equation)]).

symbol_name(predicate(=, 2), predicate(=, 2)-(=), Taken, Taken) :- !.
symbol_name(Symbol, Symbol-Name, Taken0, Taken) :-
    arg(1, Symbol, Given),
    spelling(Given, Stem),
    once(( variant(Stem, Name), \+ get_assoc(Name, Taken0, _) )),
    put_assoc(Name, Taken0, taken, Taken).

spelling(Given, Stem) :-
    ( string(Given) -> Format = '"~w"' ; Format = '~w' ),
    format(codes(Codes), Format, [Given]),
    maplist(printable, Codes, Pieces),
    atomic_list_concat(Pieces, Stem).

printable(Code, Piece) :-
    (   between(32, 126, Code)
    ->  char_code(Piece, Code)
    ;   format(atom(Piece), '<U+~|~`0t~16R~4+>', [Code])
    ).

variant(Stem, Stem) :- Stem \== ''.
variant(Stem, Name) :- between(2, inf, Number), atomic_list_concat([Stem, '_', Number], Name).

renamed_literal(Names, Literal0, Literal) :-
    Literal0 =.. [Sign, Atom0],
    renamed(Names, predicate, Atom0, Atom),
    Literal =.. [Sign, Atom].

renamed(_, _, '$VAR'(Name), '$VAR'(Name)) :- !.
renamed(Names, Kind, Term0, Term) :-
    Term0 =.. [Given|Arguments0],
    length(Arguments0, Arity),
    Symbol =.. [Kind, Given, Arity],
    get_assoc(Symbol, Names, Name),
    maplist(renamed(Names, function), Arguments0, Arguments),
    Term =.. [Name|Arguments].
