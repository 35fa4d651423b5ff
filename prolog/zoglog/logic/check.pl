:- module(zoglog_logic_check,
          [ check_refutation/2,         % +Proof, +Assumptions
            check_derivation/2          % +Proof, +Assumptions
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/2, maplist/3]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(lists), [append/3, member/2, select/3]).
:- use_module(library(occurs), [sub_term/2, sub_var/2]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).
:- use_module(library(terms), [term_size/2]).
:- use_module(formula, [closure/2, formula_parts/4, map_variables/3]).
:- use_module(limits, [on_time/0, refuse/2]).
:- use_module(terms, [name_variables/1, term_formula/2]).

/** <module> The independent check of a refutation

It reads only the steps' goals, rules and premises, and shares no code with the clausifier or
the prover: it knows no orders, indexes or selection, and unifies with the occurs check.

Each step is entailed by its premises, except those of `definitions` and `skolemisation`. They
give a meaning to symbols that are new: in no assumption, in no step before, and introduced once.
So a model of the assumptions would extend to a model of each step, and `false` has none.

Here a formula has one Prolog variable for each quantifier.
*/

%!  check_refutation(+Proof, +Assumptions) is det.
%!  check_derivation(+Proof, +Assumptions) is det.
%
%   Each step follows, and each leaf is one of Assumptions, which are as in problem.pl.
%   A refutation also ends in `false`.
%
%   @error zoglog(verification, _) names the first step that does not follow.

check_refutation(Proof, Assumptions) :-
    (   Proof = [step(_, _, Root, _, _, _)|_], Root == false
    ->  check_derivation(Proof, Assumptions)
    ;   refuse(verification, no_contradiction)
    ).

check_derivation(Proof, Assumptions) :-
    empty_assoc(Empty),
    foldl(assumed, Assumptions, Empty-Empty, Allowed-Symbols),
    Steps =.. [steps|Proof],
    checked(Steps, Allowed, 0, Empty-Symbols, _).

assumed(input(_, _, Closed, _), Allowed0-Symbols0, Allowed-Symbols) :-
    on_time,
    bound(Closed, [], Formula),
    shape(Formula, Key),
    put_assoc(Key, Allowed0, true, Allowed),
    noted(Formula, Symbols0, Symbols).

% The same for formulas that differ in the names of variables or the brackets of a chain.
shape(Formula, Key) :- flat(Formula, Flat), variant_sha1(Flat, Key).

flat(Formula, Flat) :-
    formula_parts(Formula, Parts, Rebuilt, NewParts),
    maplist(flat, Parts, NewParts),
    ( Rebuilt =.. [Name, List], is_list(List), Name \== atom -> chained(Name, List, Flat)
    ; Flat = Rebuilt ).

chained(Name, Parts, Formula) :-
    foldl(links(Name), Parts, Links, []),
    ( Links = [Only] -> Formula = Only ; Formula =.. [Name, Links] ).

links(Name, Part, Links, Tail) :-
    ( Part =.. [Name, Inner] -> append(Inner, Tail, Links) ; Links = [Part|Tail] ).

bound(atom(A), Scope, atom(B)) :- !, map_variables(in_scope(Scope), A, B).
bound(all('$VAR'(N), F), Scope, all(X, G)) :- !, bound(F, [N-X|Scope], G).
bound(some('$VAR'(N), F), Scope, some(X, G)) :- !, bound(F, [N-X|Scope], G).
bound(F, Scope, G) :- formula_parts(F, Fs, G, Gs), maplist(bound_in(Scope), Fs, Gs).

bound_in(Scope, F, G) :- bound(F, Scope, G).

in_scope(Scope, Name, Variable) :- memberchk(Name-Variable, Scope).

noted(Formula, Symbols0, Symbols) :-
    findall(Name, ( sub_term(Term, Formula), nonvar(Term), functor(Term, Name, _) ), Names),
    sort(Names, Distinct),
    foldl(note, Distinct, Symbols0, Symbols).

note(Name, Symbols0, Symbols) :- put_assoc(Name, Symbols0, true, Symbols).

new_symbol(Term, Symbols0, Symbols) :-
    callable(Term),
    functor(Term, Name, _),
    Name \== (=),
    \+ get_assoc(Name, Symbols0, _),
    note(Name, Symbols0, Symbols).

% Premises are checked first. The state is Done-Symbols, and Done maps an id to its formula.
checked(Steps, Allowed, Id, Done0-Symbols0, State) :-
    (   get_assoc(Id, Done0, Known)
    ->  ( Known == open -> refuse(verification, circular_step(Id)) ; State = Done0-Symbols0 )
    ;   on_time,
        Position is Id + 1,
        arg(Position, Steps, step(_, Kind, Goal, _, Data, Ids)),
        put_assoc(Id, Done0, open, Done1),
        foldl(checked(Steps, Allowed), Ids, Done1-Symbols0, Done2-Symbols1),
        maplist(premise(Done2), Ids, Premises),
        ( memberchk(rule=Rule, Data) -> true ; Rule = none ),
        (   catch(goal_formula(Goal, Formula), error(zoglog(input, _), _), fail),
            copy_term(Formula, Claim),
            justified(Kind, Rule, Premises, Claim, Allowed, Symbols1, Symbols2)
        ->  noted(Formula, Symbols2, Symbols),
            put_assoc(Id, Done2, Formula, Done),
            State = Done-Symbols
        ;   refuse(verification, bad_step(Id, Kind, Rule, Goal))
        )
    ).

premise(Done, Id, Formula) :- get_assoc(Id, Done, Stored), copy_term(Stored, Formula).

goal_formula(Goal, Formula) :-
    copy_term(Goal, Named),
    \+ ( sub_term(Sub, Goal), compound(Sub), Sub = '$VAR'(_) ),
    name_variables(Named),
    term_formula(Named, Open),
    closure(Open, Closed),
    bound(Closed, [], Formula).

justified(fact, _, [], Formula, Allowed, Symbols, Symbols) :-
    shape(Formula, Key),
    get_assoc(Key, Allowed, _).
justified(inference, definitions, [Premise], and(Parts), _, Symbols0, Symbols) :-
    !,
    defined(Parts, Premise, Symbols0, Symbols).
justified(inference, skolemisation, [Premise], Formula, _, Symbols0, Symbols) :-
    !,
    skolem_form(Premise, Formula, Symbols0, Symbols).
justified(inference, instantiation, [not(Goal)], Formula, _, Symbols, Symbols) :-
    !,
    ( Formula = and(Parts) -> true ; Parts = [Formula] ),
    forall(member(Part, Parts), ( Part = not(Instance), instance(Goal, Instance) )).
justified(inference, Rule, Premises, Formula, _, Symbols, Symbols) :-
    literals(Formula, Clause, []),
    numbervars(Clause, 0, _),
    (   Rule == clausal_form
    ->  Premises = [Premise], normal(Premise, pos, Normal), covers(Normal, Clause)
    ;   maplist(clause_of, Premises, Clauses),
        inferred(Rule, Clauses, Clause)
    ).

/*******************************
*          CLAUSAL FORM        *
*******************************/

% Instance is Goal with ground terms for its first existential variables.
instance(some(_, Body), Instance) :-
    (   free(Body, Free),
        free(Instance, []),
        \+ \+ ( copy_term(Free-Body, Free-Copy), subsumes_term(Copy, Instance), Copy = Instance,
                ground(Free), Body =@= Instance
              )
    ;   instance(Body, Instance)
    ).

% The last parts define new atoms, each by earlier ones. Unfolded, the rest is the premise.
defined(Parts, Premise, Symbols0, Symbols) :-
    empty_assoc(Empty),
    shape(Premise, Key),
    append(Renamed, Definitions, Parts),
    Definitions = [_|_],
    foldl(definition, Definitions, Empty-Symbols0, Meanings-Symbols),
    unfolded(Meanings, and(Renamed), Unfolded),
    shape(Unfolded, Key).

definition(Formula, Meanings0-Symbols0, Meanings-Symbols) :-
    matrix(Formula, Matrix),
    member(Matrix, [iff(atom(Name), Body), imp(atom(Name), Body), imp(Body, atom(Name))]),
    noted(Body, Symbols0, Symbols1),
    new_symbol(Name, Symbols1, Symbols),
    Name =.. [Functor|Parameters],
    term_variables(Parameters, Distinct),
    Distinct == Parameters,
    free(Body, Free),
    all_among(Free, Parameters),
    !,
    put_assoc(Functor, Meanings0, Name-Body, Meanings).

matrix(Formula, Matrix) :- ( Formula = all(_, Body) -> matrix(Body, Matrix) ; Matrix = Formula ).

unfolded(Meanings, atom(Atom), Formula) :-
    !,
    (   functor(Atom, Functor, _), get_assoc(Functor, Meanings, Meaning)
    ->  on_time, copy_term(Meaning, Atom-Body), unfolded(Meanings, Body, Formula)
    ;   Formula = atom(Atom)
    ).
unfolded(Meanings, F, G) :- formula_parts(F, Fs, G, Gs), maplist(unfolded(Meanings), Fs, Gs).

free(Formula, Free) :-
    binders(Formula, Bound, []),
    term_variables(Bound, Distinct),
    term_variables(Distinct-Formula, All),
    append(Distinct, Free, All).

binders(F) -->
    ( { F = all(X, _) ; F = some(X, _) } -> [X] ; [] ),
    { formula_parts(F, Parts, _, _) },
    foldl(binders, Parts).

all_among(Variables, Terms) :- forall(member(X, Variables), ( member(Y, Terms), X == Y )).

% Negation normal form. The two copies of a side of an equivalence get their own bound variables.
normal(atom(A), Sign, Literal) :- Literal =.. [Sign, A].
normal(not(F), Sign, G) :- flip(Sign, Other), normal(F, Other, G).
normal(and(Fs), Sign, G) :- normals(Fs, Sign, Gs), dual(Sign, and, or, Name), G =.. [Name, Gs].
normal(or(Fs), Sign, G) :- normals(Fs, Sign, Gs), dual(Sign, or, and, Name), G =.. [Name, Gs].
normal(all(X, F), Sign, G) :- normal(F, Sign, H), dual(Sign, all, some, Q), G =.. [Q, X, H].
normal(some(X, F), Sign, G) :- normal(F, Sign, H), dual(Sign, some, all, Q), G =.. [Q, X, H].
normal(imp(A, B), Sign, G) :- normal(or([not(A), B]), Sign, G).
normal(iff(A, B), Sign, G) :-
    on_time,
    free(iff(A, B), Free),
    copy_term(Free-A-B, Free-C-D),
    (   Sign == pos
    ->  normal(and([imp(A, B), imp(D, C)]), pos, G)
    ;   normal(and([or([not(A), not(B)]), or([C, D])]), pos, G)
    ).

normals([], _, []).
normals([F|Fs], Sign, [G|Gs]) :- normal(F, Sign, G), normals(Fs, Sign, Gs).

flip(pos, neg).
flip(neg, pos).

dual(pos, Name, _, Name).
dual(neg, _, Name, Name).

% The claim is the premise's normal form with a term for each variable: a variable of its own
% for a universal one, and for an existential one a new function of all that it depends on.
skolem_form(Premise, Claim, Symbols0, Symbols) :-
    normal(Premise, pos, Normal),
    stripped(Normal, Pattern, Choices, []),
    normal(Claim, pos, ClaimNormal),
    stripped(ClaimNormal, Matrix, ClaimChoices, []),
    \+ memberchk(some(_, _), ClaimChoices),
    subsumes_term(Pattern, Matrix),
    Pattern = Matrix,
    foldl(universal, Choices, Universals, []),
    term_variables(Universals, Distinct),
    Distinct == Universals,
    foldl(witness, Choices, Symbols0, Symbols).

stripped(pos(A), pos(A)) --> [].
stripped(neg(A), neg(A)) --> [].
stripped(and(Fs), G) --> foldl(stripped, Fs, Gs), { chained(and, Gs, G) }.
stripped(or(Fs), G) --> foldl(stripped, Fs, Gs), { chained(or, Gs, G) }.
stripped(all(X, F), G) --> [all(X)], stripped(F, G).
stripped(some(X, F), G, Choices, Tail) :-
    stripped(F, G, Inner, []),
    maplist(arg(1), Inner, Bound),
    term_variables([X|Bound], Own),
    term_variables(Own-G, All),
    append(Own, Free, All),
    ( sub_var(X, G) -> Choices = [some(X, Free)|Rest] ; Choices = Rest ),
    append(Inner, Tail, Rest).

universal(all(X)) --> [X].
universal(some(_, _)) --> [].

witness(all(_), Symbols, Symbols).
witness(some(Witness, Free), Symbols0, Symbols) :-
    new_symbol(Witness, Symbols0, Symbols),
    Witness =.. [_|Arguments],
    maplist(var, Arguments),
    term_variables(Free, Needed),
    all_among(Needed, Arguments),
    all_among(Arguments, Needed).

% Wherever the formula is true, so is the clause.
covers(pos(A), Clause) :- among(Clause, pos(A)).
covers(neg(A), Clause) :- among(Clause, neg(A)).
covers(and(Fs), Clause) :- on_time, member(F, Fs), covers(F, Clause).
covers(or(Fs), Clause) :- maplist(covering(Clause), Fs).
covers(all(_, F), Clause) :- covers(F, Clause).

covering(Clause, Formula) :-
    ( ground(Formula) -> once(covers(Formula, Clause)) ; covers(Formula, Clause) ).

/*******************************
*          INFERENCES          *
*******************************/

clause_of(Formula, Clause) :-
    literals(Formula, Literals, []),
    foldl(once_only, Literals, [], Clause).

once_only(Literal, Clause0, Clause) :-
    (   either_way(Literal, Same), member(Other, Clause0), Other == Same
    ->  Clause = Clause0
    ;   Clause = [Literal|Clause0]
    ).

literals(all(_, F)) --> literals(F).
literals(or(Fs)) --> foldl(literals, Fs).
literals(atom(A)) --> [pos(A)].
literals(not(atom(A))) --> [neg(A)].

% The claim is frozen, and has each literal of some conclusion of the rule.
inferred(Rule, Premises, Claim) :-
    conclusion(Rule, Premises, Conclusion),
    on_time,
    map_list_to_pairs(generality, Conclusion, Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Literals),
    forall(member(Literal, Literals), among(Claim, Literal)),
    maplist(among(Claim), Literals).

generality(Literal, Key) :- term_size(Literal, Size), Key is -Size.

among(Clause, Literal) :-
    either_way(Literal, Same),
    ( ground(Same) -> memberchk(Same, Clause) ; on_time, member(Same, Clause) ).

either_way(Literal, Literal).
either_way(pos(S = T), pos(T = S)) :- S \== T.
either_way(neg(S = T), neg(T = S)) :- S \== T.

conclusion(resolution, [First, Second], Conclusion) :-
    select(Literal, First, Rest1),
    Literal =.. [Sign, Atom],
    flip(Sign, Opposite),
    select(Stated, Second, Rest2),
    either_way(Stated, Other),
    Other =.. [Opposite, OtherAtom],
    unify_with_occurs_check(Atom, OtherAtom),
    append(Rest1, Rest2, Conclusion).
conclusion(factoring, [Clause], Clause).
conclusion(equality_resolution, [Clause], Rest) :-
    select(neg(S = T), Clause, Rest),
    unify_with_occurs_check(S, T).
conclusion(equality_factoring, [Clause], [neg(T = V)|Rest]) :-
    select(First, Clause, Rest),
    either_way(First, pos(S = T)),
    member(Second, Rest),
    either_way(Second, pos(U = V)),
    unify_with_occurs_check(S, U).
conclusion(superposition, [Into, From], [Changed|Rest]) :-
    select(Equation, From, Rest2),
    either_way(Equation, pos(Left = Right)),
    select(Literal, Into, Rest1),
    Literal =.. [Sign, Atom],
    replaced_argument(Left, Right, Atom, New),
    Changed =.. [Sign, New],
    append(Rest1, Rest2, Rest).
conclusion(demodulation, [Into, [Equation]], Conclusion) :-
    conclusion(superposition, [Into, [Equation]], Conclusion).

replaced_argument(Left, Right, Term, New) :-
    compound(Term),
    Term =.. [Name|Args],
    append(Before, [Arg|After], Args),
    (   unify_with_occurs_check(Arg, Left), Other = Right
    ;   replaced_argument(Left, Right, Arg, Other)
    ),
    append(Before, [Other|After], NewArgs),
    New =.. [Name|NewArgs].
