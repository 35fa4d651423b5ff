:- module(zoglog_logic_terms,
          [ term_formula/2,             % +Term, -Formula
            formula_term/2,             % +Formula, -Term
            name_variables/1,           % +Term
            checked_term/1,             % +Term
            variable_name/2,            % +Number, -Name
            lettered/2,                 % +Frozen, -Renamed
            thawed/2                    % +Frozen, -Term
          ]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(formula,
              [free_variables_of/2, junction/3, map_variables/3, quantified/4, variables_of/2]).
:- use_module(limits, [deeper/2, refuse/2]).

/** <module> Formulas as Prolog terms

    forall(X, (man(X) -> mortal(X)))        exists([X, Y], (p(X), \+ q(Y) ; X = Y))

Braces keep an atom from being read as a connective: `{and(a, b)}`.
*/

%!  name_variables(+Term) is det.
%
%   Bind the variables of Term to '$VAR'('X'), '$VAR'('Y') and so on.

name_variables(Term) :-
    term_variables(Term, Variables),
    foldl(next_name, Variables, 0, _).

next_name('$VAR'(Name), Number, Next) :-
    variable_name(Number, Name),
    Next is Number + 1.

%!  variable_name(+Number, -Name) is det.

variable_name(Number, Name) :-
    divmod(Number, 6, Round, Index),
    sub_atom('XYZUVW', Index, 1, _, Letter),
    ( Round =:= 0 -> Name = Letter ; atom_concat(Letter, Round, Name) ).

%!  term_formula(+Term, -Formula) is det.
%
%   The variables of Term have been bound by name_variables/1.

term_formula(Term, Formula) :- read_formula(0, Term, Formula).

read_formula(Depth0, Term, Formula) :-
    deeper(Depth0, Depth),
    (   chain(Term, Connective, _)
    ->  operands(Connective, Term, Terms, []),
        maplist(read_formula(Depth), Terms, Parts),
        junction(Connective, Parts, Formula)
    ;   connective(Term, Terms, Formula, Parts)
    ->  maplist(read_formula(Depth), Terms, Parts)
    ;   quantifier(Term, Quantifier, Bound, Body)
    ->  ( is_list(Bound) -> Variables = Bound ; Variables = [Bound] ),
        ( maplist(is_variable, Variables) -> true ; refuse(input, not_variables(Bound)) ),
        foldl(one_deeper, Variables, Depth0, Inner),
        read_formula(Inner, Body, Scope),
        quantified(Quantifier, Variables, Scope, Formula)
    ;   ( Term = {Atom} -> true ; Atom = Term ),
        checked_term(Depth0, Atom),
        (   callable(Atom), Atom \= '$VAR'(_)
        ->  Formula = atom(Atom)
        ;   refuse(input, not_a_formula(Atom))
        )
    ).

is_variable('$VAR'(_)).

one_deeper(_, Depth0, Depth) :- deeper(Depth0, Depth).

operands(Connective, Term) -->
    ( { chain(Term, Connective, Parts) } -> foldl(operands(Connective), Parts) ; [Term] ).

chain(Term, Connective, Parts) :-
    compound(Term),
    compound_name_arguments(Term, Name, Parts),
    Parts = [_, _|_],
    chain_name(Name, Connective),
    !.

chain_name(',', and).  chain_name(&, and).    chain_name(and, and).  chain_name(/\, and).
chain_name(;, or).     chain_name('|', or).   chain_name(or, or).    chain_name(\/, or).

connective(true, [], and([]), []).
connective(false, [], or([]), []).
connective(\+ A, [A], not(F), [F]).
connective(~(A), [A], not(F), [F]).
connective(-(A), [A], not(F), [F]).
connective(not(A), [A], not(F), [F]).
connective(S \= T, [S = T], not(F), [F]).
connective((A -> B), [A, B], imp(F, G), [F, G]).
connective((A => B), [A, B], imp(F, G), [F, G]).
connective(implies(A, B), [A, B], imp(F, G), [F, G]).
connective((B :- A), [A, B], imp(F, G), [F, G]).
connective(iff(A, B), [A, B], iff(F, G), [F, G]).
connective(<=>(A, B), [A, B], iff(F, G), [F, G]).
connective(<->(A, B), [A, B], iff(F, G), [F, G]).
connective(xor(A, B), [A, B], not(iff(F, G)), [F, G]).

quantifier(forall(X, F), all, X, F).
quantifier(all(X, F), all, X, F).
quantifier(exists(X, F), some, X, F).
quantifier(some(X, F), some, X, F).

%!  checked_term(+Term) is det.
%
%   Refuse a term that nests too deep, or that first-order logic has no place for.

checked_term(Term) :- checked_term(0, Term).

checked_term(Depth0, Term) :-
    (   compound(Term), Term \= '$VAR'(_)
    ->  deeper(Depth0, Depth),
        compound_name_arguments(Term, Name, Args),
        ( Args \== [], atom(Name) -> true ; refuse(input, not_a_term(Term)) ),
        maplist(checked_term(Depth), Args)
    ;   true
    ).

%!  formula_term(+Formula, -Term) is det.
%
%   Term has a Prolog variable for each free variable and for each quantifier.

formula_term(Formula, Term) :-
    free_variables_of(Formula, Free),
    fresh_variables(Free, Variables),
    written(Formula, Variables, Term).

written(atom(Atom), Variables, Term) :-
    map_variables(lookup(Variables), Atom, Plain),
    (   ( chain(Atom, _, _) ; connective(Atom, _, _, _) ; quantifier(Atom, _, _, _) ; Atom = {_} )
    ->  Term = {Plain}
    ;   Term = Plain
    ).
written(not(F), Vs, Term) :-
    written(F, Vs, A),
    ( A = (S = T) -> Term = (S \= T) ; Term = (\+ A) ).
written(and(Fs), Vs, Term) :- written_chain(Fs, ',', and, true, Vs, Term).
written(or(Fs), Vs, Term) :- written_chain(Fs, ;, or, false, Vs, Term).
written(imp(F, G), Vs, (A -> B)) :- written(F, Vs, A), written(G, Vs, B).
written(iff(F, G), Vs, iff(A, B)) :- written(F, Vs, A), written(G, Vs, B).
written(all('$VAR'(N), F), Vs0, forall(X, A)) :- put_assoc(N, Vs0, X, Vs), written(F, Vs, A).
written(some('$VAR'(N), F), Vs0, exists(X, A)) :- put_assoc(N, Vs0, X, Vs), written(F, Vs, A).

% A long chain is one wide term, because writing a deep one overflows the C stack.
written_chain(Formulas, Operator, Name, Empty, Variables, Term) :-
    maplist(written_with(Variables), Formulas, Terms),
    length(Terms, Length),
    (   Terms = [First|Rest]
    ->  ( Length > 20 -> Term =.. [Name|Terms] ; nested(Rest, First, Operator, Term) )
    ;   Term = Empty
    ).

written_with(Variables, Formula, Term) :- written(Formula, Variables, Term).

nested([], Last, _, Last).
nested([Next|Rest], First, Operator, Term) :-
    Term =.. [Operator, First, Right],
    nested(Rest, Next, Operator, Right).

%!  lettered(+Frozen, -Renamed) is det.
%
%   Renamed is Frozen with its variables called X, Y, Z and so on.

lettered(Frozen, Renamed) :-
    thawed(Frozen, Renamed),
    name_variables(Renamed).

%!  thawed(+Frozen, -Term) is det.
%
%   Term is Frozen with a fresh Prolog variable for each '$VAR'(Name).

thawed(Frozen, Term) :-
    variables_of(Frozen, Names),
    (   Names == []
    ->  Term = Frozen
    ;   fresh_variables(Names, Variables),
        map_variables(lookup(Variables), Frozen, Term)
    ).

fresh_variables(Names, Variables) :-
    empty_assoc(Empty),
    foldl(fresh_variable, Names, Empty, Variables).

fresh_variable('$VAR'(Name), Variables0, Variables) :- put_assoc(Name, Variables0, _, Variables).

lookup(Variables, Name, Variable) :- get_assoc(Name, Variables, Variable).
