:- module(zoglog_logic_finite,
          [ finite_model/4,             % +Symbols, +Clauses, +Size, -Model
            true_in/2                   % +Model, +Formula
          ]).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/2, maplist/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [append/3, member/2, nth0/3]).
:- use_module(library(varnumbers), [varnumbers/2]).
:- use_module(limits, [on_time/0]).
:- use_module(sat, [satisfying/3]).

/** <module> Finite models

The clauses are flattened, so that a symbol's arguments are variables, and then grounded over
the elements 0 to Size - 1 and given to the SAT solver (McCune's method).

A model is model(Size, Tables). Tables maps function(Name, Arity) and predicate(Name, Arity) to a
term with one value for each tuple of arguments, in lexical order.
*/

%!  finite_model(+Symbols, +Clauses, +Size, -Model) is semidet.
%
%   Model has Size elements, interprets Symbols, and satisfies the frozen Clauses.

finite_model(Symbols, Clauses, Size, model(Size, Tables)) :-
    foldl(numbered(Size), Symbols, Offsets, 0, Count),
    Count =< 200 000,
    list_to_assoc(Offsets, Numbering),
    findall(Ground,
            (   (   member(Clause, Clauses), instance(Clause, Numbering, Size, Ground)
                ;   function_axiom(Offsets, Size, Ground)
                ),
                on_time
            ),
            Grounded),
    satisfying(Count, Grounded, Values),
    maplist(table(Size, Values), Offsets, Pairs),
    list_to_assoc(Pairs, Tables).

% A function of N arguments is a relation of N + 1.
numbered(Size, Symbol, Symbol-Offset, Offset, Next) :-
    (   Symbol = function(_, Arity)
    ->  Next is Offset + Size ^ (Arity + 1)
    ;   Symbol = predicate(_, Arity), Next is Offset + Size ^ Arity
    ).

instance(Frozen, Numbering, Size, Ground) :-
    varnumbers(Frozen, Literals),
    foldl(flat_literal, Literals, Flat-[], []-_),
    term_variables(Flat, Variables),
    foldl(compiled(Numbering, Size), Flat, Sums-Apart, []-[]),
    Last is Size - 1,
    maplist(between(0, Last), Variables),
    differing(Apart),
    evaluated(Sums, Ground).

differing([]).
differing([X-Y|Pairs]) :- X \== Y, differing(Pairs).

evaluated([], []).
evaluated([Sum|Sums], [Number|Numbers]) :- Number is Sum, evaluated(Sums, Numbers).

% The state is the open list of flat literals, and the terms that already have a variable.
flat_literal(Literal) -->
    { Literal =.. [Sign, Atom] },
    (   { Atom = (S = T) }
    ->  flat_equation(Sign, S, T)
    ;   flat_cell(predicate, Sign, Atom, [])
    ).

flat_equation(pos, S, T) -->
    (   { nonvar(S) } -> flat_term(T, Y), flat_cell(function, pos, S, [Y])
    ;   { nonvar(T) } -> flat_cell(function, pos, T, [S])
    ;   emit(same(S, T))
    ).
flat_equation(neg, S, T) --> flat_term(S, X), flat_term(T, Y), { X = Y }.

flat_cell(Kind, Sign, Term, Value) -->
    { Term =.. [Name|Args], length(Args, Arity), Symbol =.. [Kind, Name, Arity] },
    foldl(flat_term, Args, Variables),
    { append(Variables, Value, Indices) },
    emit(cell(Sign, Symbol, Indices)).

flat_term(Term, X, State0, State) :-
    (   var(Term)
    ->  X = Term, State = State0
    ;   State0 = _-Seen, member(Known-Y, Seen), Known == Term
    ->  X = Y, State = State0
    ;   flat_cell(function, neg, Term, [X], State0, Tail-Seen),
        State = Tail-[Term-X|Seen]
    ).

emit(Literal, [Literal|Tail]-Seen, Tail-Seen).

compiled(_, _, same(X, Y), Sums-[X-Y|Apart], Sums-Apart) :- !.
compiled(Numbering, Size, cell(Sign, Symbol, Indices), [Sum|Sums]-Apart, Sums-Apart) :-
    get_assoc(Symbol, Numbering, Offset),
    First is Offset + 1,
    foldl(digit(Size), Indices, 0, Index),
    ( Sign == pos -> Sum = First + Index ; Sum = -(First + Index) ).

digit(Size, Digit, Index0, Index) :-
    ( Index0 == 0 -> Index = Digit ; Index = Index0 * Size + Digit ).

% Each function has exactly one value. Elements are interchangeable, so the Nth constant may be
% taken to be among the first N.
function_axiom(Offsets, Size, Clause) :-
    member(function(_, Arity)-Offset, Offsets),
    Cells is Size ^ Arity,
    between(1, Cells, Cell),
    Last is Offset + Cell * Size,
    First is Last - Size + 1,
    (   findall(Number, between(First, Last, Number), Clause)
    ;   between(First, Last, A), Next is A + 1, between(Next, Last, B),
        NotA is -A, NotB is -B, Clause = [NotA, NotB]
    ).
function_axiom(Offsets, Size, Clause) :-
    findall(Offset, member(function(_, 0)-Offset, Offsets), Constants),
    nth0(N, Constants, Offset),
    N < Size - 1,
    First is Offset + 1,
    Last is First + N,
    findall(Number, between(First, Last, Number), Clause).

table(Size, Values, Symbol-Offset, Symbol-Table) :-
    arg(2, Symbol, Arity),
    Cells is Size ^ Arity,
    findall(Value,
            ( between(1, Cells, Cell), cell_value(Symbol, Size, Offset, Cell, Values, Value) ),
            Entries),
    Table =.. [table|Entries].

cell_value(predicate(_, _), _, Offset, Cell, Values, Value) :-
    Number is Offset + Cell,
    arg(Number, Values, Value).
cell_value(function(_, _), Size, Offset, Cell, Values, Value) :-
    between(1, Size, Nth),
    Number is Offset + (Cell - 1) * Size + Nth,
    arg(Number, Values, true),
    !,
    Value is Nth - 1.

%!  true_in(+Model, +Formula) is semidet.
%
%   The closed Formula is true in Model, by the definition of truth and nothing else.

true_in(Model, Formula) :- holds(Formula, Model, []).

holds(atom(Atom), Model, Bound) :-
    (   Atom = (S = T)
    ->  value(Model, Bound, S, Value), value(Model, Bound, T, Other), Value == Other
    ;   looked_up(predicate, Atom, Model, Bound, Truth), Truth == true
    ).
holds(not(F), Model, Bound) :- \+ holds(F, Model, Bound).
holds(and(Fs), Model, Bound) :- forall(member(F, Fs), holds(F, Model, Bound)).
holds(or(Fs), Model, Bound) :- member(F, Fs), holds(F, Model, Bound), !.
holds(imp(F, G), Model, Bound) :- ( holds(F, Model, Bound) -> holds(G, Model, Bound) ; true ).
holds(iff(F, G), Model, Bound) :-
    ( holds(F, Model, Bound) -> holds(G, Model, Bound) ; \+ holds(G, Model, Bound) ).
holds(all(X, F), Model, Bound) :- \+ holds(some(X, not(F)), Model, Bound).
holds(some('$VAR'(Name), F), Model, Bound) :-
    on_time,
    Model = model(Size, _),
    Last is Size - 1,
    between(0, Last, Element),
    holds(F, Model, [Name-Element|Bound]),
    !.

value(Model, Bound, Term, Value) :-
    (   Term = '$VAR'(Name)
    ->  memberchk(Name-Value, Bound)
    ;   looked_up(function, Term, Model, Bound, Value)
    ).

looked_up(Kind, Term, Model, Bound, Value) :-
    Model = model(Size, Tables),
    Term =.. [Name|Args],
    length(Args, Arity),
    Symbol =.. [Kind, Name, Arity],
    get_assoc(Symbol, Tables, Table),
    maplist(value(Model, Bound), Args, Elements),
    foldl(digit(Size), Elements, 0, Index),
    Cell is Index + 1,
    arg(Cell, Table, Value).
