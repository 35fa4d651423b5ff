:- module(zoglog_logic_formula,
          [ formula_parts/4,            % +Formula, -Parts, -Rebuilt, -NewParts
            formula_atoms/2,            % +Formula, -Atoms
            map_atoms/3,                % :Goal, +Formula0, -Formula
            map_variables/3,            % :Goal, +Term0, -Term
            free_variables_of/2,        % +Formula, -Variables
            variables_of/2,             % +Term, -Variables
            quantified/4,               % +Quantifier, +Variables, +Body, -Formula
            closure/2,                  % +Formula, -Closed
            junction/3,                 % +Connective, +Parts, -Formula
            atoms_symbols/2,            % +Atoms, -Symbols
            formula_symbols/2,          % +Formula, -Symbols
            taken_names/2,              % +Formulas, -Names
            fresh_name/4,               % +Prefix, -Name, +Names0, -Names
            propositional/1,            % +Formula
            literal_formula/2,          % ?Literal, ?Formula
            clause_formula/2,           % +Literals, -Formula
            numbered_atoms/3,           % +Formula, -Atoms, -Numbers
            clause_numbers/3,           % +Numbers, +Literals, -Integers
            complement/2                % ?Literal, ?Opposite
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [list_to_set/2, member/2]).

/** <module> The representation of formulas and clauses

A formula is a ground term, so that a variable keeps the name that its author gave it:

    atom(A)   not(F)   and(Fs)   or(Fs)   imp(F, G)   iff(F, G)   all(X, F)   some(X, F)

`and([])` is truth and `or([])` is falsity. A variable is '$VAR'(Name), and an equation is
the atom `S = T`. The readers refuse those two as names of the user's own symbols.

A clause is a list of the literals pos(A) and neg(A).
*/

:- meta_predicate
    map_atoms(2, +, -),
    map_variables(2, +, -).

%!  formula_parts(+Formula, -Parts, -Rebuilt, -NewParts) is det.
%
%   Rebuilt is Formula with NewParts in place of its immediate subformulas, Parts.

formula_parts(atom(A), [], atom(A), []).
formula_parts(not(F), [F], not(G), [G]).
formula_parts(and(Fs), Fs, and(Gs), Gs).
formula_parts(or(Fs), Fs, or(Gs), Gs).
formula_parts(imp(A, B), [A, B], imp(C, D), [C, D]).
formula_parts(iff(A, B), [A, B], iff(C, D), [C, D]).
formula_parts(all(X, F), [F], all(X, G), [G]).
formula_parts(some(X, F), [F], some(X, G), [G]).

%!  formula_atoms(+Formula, -Atoms) is det.
%
%   Atoms are the distinct atoms of Formula, in order of appearance.

formula_atoms(Formula, Atoms) :-
    atoms(Formula, All, []),
    list_to_set(All, Atoms).

atoms(atom(A)) --> !, [A].
atoms(F) --> { formula_parts(F, Parts, _, _) }, foldl(atoms, Parts).

%!  map_atoms(:Goal, +Formula0, -Formula) is det.
%
%   Replace each atom(A) by atom(B), where call(Goal, A, B).

map_atoms(Goal, atom(A), Formula) :-
    !,
    call(Goal, A, B),
    Formula = atom(B).
map_atoms(Goal, Formula0, Formula) :-
    formula_parts(Formula0, Parts0, Formula, Parts),
    maplist(map_atoms(Goal), Parts0, Parts).

%!  map_variables(:Goal, +Term0, -Term) is det.
%
%   Replace each '$VAR'(Name) by T, where call(Goal, Name, T).

map_variables(Goal, Term0, Term) :-
    (   atomic(Term0)
    ->  Term = Term0
    ;   Term0 = '$VAR'(Name)
    ->  call(Goal, Name, Term)
    ;   compound_name_arguments(Term0, Functor, Args0),
        maplist(map_variables(Goal), Args0, Args),
        compound_name_arguments(Term, Functor, Args)
    ).

%!  free_variables_of(+Formula, -Variables) is det.
%!  variables_of(+Term, -Variables) is det.
%
%   Variables are the distinct (free) '$VAR' terms, in order of appearance.

free_variables_of(Formula, Variables) :-
    free([], Formula, All, []),
    list_to_set(All, Variables).

variables_of(Term, Variables) :-
    unbound([], Term, All, []),
    list_to_set(All, Variables).

free(Bound, atom(A)) --> !, unbound(Bound, A).
free(Bound, all(X, F)) --> !, free([X|Bound], F).
free(Bound, some(X, F)) --> !, free([X|Bound], F).
free(Bound, F) --> { formula_parts(F, Parts, _, _) }, foldl(free(Bound), Parts).

unbound(Bound, Term) -->
    (   { atomic(Term) }
    ->  []
    ;   { Term = '$VAR'(_) }
    ->  ( { memberchk(Term, Bound) } -> [] ; [Term] )
    ;   { compound_name_arguments(Term, _, Args) },
        foldl(unbound(Bound), Args)
    ).

%!  quantified(+Quantifier, +Variables, +Body, -Formula) is det.
%
%   Formula binds each of Variables in Body with Quantifier, `all` or `some`.

quantified(Quantifier, Variables, Body, Formula) :-
    foldl(binder(Quantifier), Variables, Formula, Body).

binder(all, X, all(X, F), F).
binder(some, X, some(X, F), F).

%!  closure(+Formula, -Closed) is det.
%
%   Closed is the universal closure of Formula.

closure(Formula, Closed) :-
    free_variables_of(Formula, Variables),
    quantified(all, Variables, Formula, Closed).

%!  junction(+Connective, +Parts, -Formula) is det.
%
%   Formula joins Parts with `and` or `or`. A part with that connective is spliced in.

junction(Connective, Parts, Formula) :-
    foldl(spliced(Connective), Parts, Flat, []),
    (   Flat = [Only]
    ->  Formula = Only
    ;   Formula =.. [Connective, Flat]
    ).

spliced(and, and(Fs)) --> !, foldl(spliced(and), Fs).
spliced(or, or(Fs)) --> !, foldl(spliced(or), Fs).
spliced(_, F) --> [F].

%!  atoms_symbols(+Atoms, -Symbols) is det.
%
%   Symbols has predicate(Name, Arity) or function(Name, Arity) for each occurrence of one.

atoms_symbols(Atoms, Symbols) :-
    foldl(symbols(predicate), Atoms, Symbols, []).

symbols(_, '$VAR'(_)) --> !.
symbols(Kind, Term) -->
    { Term =.. [Name|Args],
      length(Args, Arity),
      Symbol =.. [Kind, Name, Arity]
    },
    [Symbol],
    foldl(symbols(function), Args).

%!  formula_symbols(+Formula, -Symbols) is det.
%
%   Symbols is the ordered set of the same.

formula_symbols(Formula, Symbols) :-
    atoms(Formula, Atoms, []),
    atoms_symbols(Atoms, Occurrences),
    sort(Occurrences, Symbols).

%!  taken_names(+Formulas, -Names) is det.
%!  fresh_name(+Prefix, -Name, +Names0, -Names) is det.
%
%   Names is a supply of names: Prefix and a number, unlike any symbol or variable in Formulas.

taken_names(Formulas, names(Taken, counts{})) :-
    names(Formulas, Pairs, []),
    sort(Pairs, Distinct),
    dict_pairs(Taken, taken, Distinct).

names(Term) -->
    (   { atom(Term) }
    ->  [Term-true]
    ;   { Term = [Head|Tail] }
    ->  names(Head), names(Tail)
    ;   { compound(Term) }
    ->  { compound_name_arguments(Term, Name, Args) }, names(Name), names(Args)
    ;   []
    ).

fresh_name(Prefix, Name, names(Taken, Counts0), names(Taken, Counts)) :-
    ( get_dict(Prefix, Counts0, First) -> true ; First = 1 ),
    between(First, inf, Count),
    atom_concat(Prefix, Count, Name),
    \+ get_dict(Name, Taken, _),
    !,
    Next is Count + 1,
    put_dict(Prefix, Counts0, Next, Counts).

%!  propositional(+Formula) is semidet.
%
%   Formula has neither variables nor equations, so that its atoms are independent.

propositional(Formula) :-
    formula_atoms(Formula, Atoms),
    \+ memberchk(_ = _, Atoms),
    \+ ( member(Atom, Atoms), unbound([], Atom, [_|_], []) ).

%!  literal_formula(?Literal, ?Formula) is semidet.

literal_formula(pos(A), atom(A)).
literal_formula(neg(A), not(atom(A))).

%!  clause_formula(+Literals, -Formula) is det.

clause_formula(Literals, Formula) :-
    maplist(literal_formula, Literals, Parts),
    junction(or, Parts, Formula).

%!  numbered_atoms(+Formula, -Atoms, -Numbers) is det.
%!  clause_numbers(+Numbers, +Literals, -Integers) is det.
%
%   Numbers maps each of Atoms to its position. A negative literal has the negative number.

numbered_atoms(Formula, Atoms, Numbers) :-
    formula_atoms(Formula, Atoms),
    foldl(numbered, Atoms, Pairs, 1, _),
    list_to_assoc(Pairs, Numbers).

numbered(Atom, Atom-Number, Number, Next) :- Next is Number + 1.

clause_numbers(Numbers, Literals, Integers) :-
    maplist(literal_number(Numbers), Literals, Integers).

literal_number(Numbers, Literal, Integer) :-
    arg(1, Literal, Atom),
    get_assoc(Atom, Numbers, Number),
    ( Literal = pos(_) -> Integer = Number ; Integer is -Number ).

%!  complement(?Literal, ?Opposite) is det.

complement(pos(A), neg(A)).
complement(neg(A), pos(A)).
