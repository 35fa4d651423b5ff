:- module(zoglog_logic_redundancy,
          [ simplified/4,               % +Literals0, +Origin0, -Literals, -Origin
            contracted/4,               % +Literals0, +Origin0, -Literals, -Origin
            add_simplifier/5,           % +Id, +Frozen, +Literals, -Refs, ?Tail
            affected/4,                 % +Frozen, +Literals, -Id, -Effect
            subsumption/3,              % +Literals, +Frozen, -Effect
            clear_simplifiers/0
          ]).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [foldl/4, maplist/2]).
:- use_module(library(lists), [member/2, nth1/4, select/3, selectchk/3]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).
:- use_module(library(terms), [term_size/2]).
:- use_module(library(varnumbers), [varnumbers/2]).
:- use_module(formula, [complement/2, map_variables/3]).
:- use_module(limits, [on_time/0, within_effort/2]).
:- use_module(order, [greater/2]).
:- use_module(rewrite, [add_rewrite_rule/5, rewritten/3]).

/** <module> Simplification and subsumption

Prolog's own clause index is the term index. Calling a stored pattern with a frozen term finds
its generalisations, and calling stored frozen terms with a pattern finds its instances.

An origin says how a clause came about: input(Key), same(Id), by(Rule, Premises) or
rewritten(Premise, Trace). A premise is the id of a kept clause, or clause(Literals, Origin).
*/

:- thread_local
    unit/3,                             % Atom, Sign, Id
    unit_equation/4,                    % Left, Right, Sign, Id
    subsumer/6,                         % Atom, Sign, Mask, Length, OtherLiterals, Id
    has_literal/5,                      % FrozenAtom, Sign, Mask, Length, Id
    has_term/2.                         % FrozenTerm, Id

%!  clear_simplifiers is det.

clear_simplifiers :-
    maplist(retractall,
            [ unit(_, _, _), unit_equation(_, _, _, _), subsumer(_, _, _, _, _, _),
              has_literal(_, _, _, _, _), has_term(_, _)
            ]).

%!  simplified(+Literals0, +Origin0, -Literals, -Origin) is semidet.
%
%   The cheap simplifications of a frozen clause: rewriting, and the unit clauses. Literals are
%   sorted. Fails if the clause is redundant.

simplified(Literals0, Origin0, Literals, Origin) :-
    (   rewritten(Literals0, Literals1, Trace)
    ->  Origin1 = rewritten(clause(Literals0, Origin0), Trace)
    ;   Literals1 = Literals0, Origin1 = Origin0
    ),
    undecided(Literals1, Open, Cuts),
    sort(Open, Literals),
    \+ tautology(Literals),
    ( Cuts == [] -> Origin = Origin1 ; cut_origin(Cuts, Literals1, Origin1, Origin) ).

undecided([], [], []).
undecided([Literal|Literals], Open, Cuts) :-
    signed(Literal, Sign, Atom),
    (   Atom = (S = S)
    ->  Sign == neg,
        Cuts = [Literal-reflexivity|Cuts1], Open = Open1
    ;   ( Atom = (S = T) -> unit_equation(S, T, UnitSign, Id) ; unit(Atom, UnitSign, Id) )
    ->  UnitSign \== Sign,
        Cuts = [Literal-Id|Cuts1], Open = Open1
    ;   Atom = (S = T), S @< T
    ->  signed(Turned, Sign, T = S), Open = [Turned|Open1], Cuts = Cuts1
    ;   Open = [Literal|Open1], Cuts = Cuts1
    ),
    undecided(Literals, Open1, Cuts1).

signed(Literal, Sign, Atom) :-
    ( Literal = pos(Atom), Sign = pos -> true ; Literal = neg(Atom), Sign = neg ).

% Negative literals sort first.
tautology([neg(Atom)|Literals]) :-
    ( memberchk(pos(Atom), Literals) -> true ; tautology(Literals) ).

cut_origin([], _, Origin, Origin).
cut_origin([Literal-Reason|Cuts], Literals0, Origin0, Origin) :-
    selectchk(Literal, Literals0, Literals),
    (   Reason == reflexivity
    ->  Origin1 = by(equality_resolution, [clause(Literals0, Origin0)])
    ;   Origin1 = by(resolution, [clause(Literals0, Origin0), Reason])
    ),
    cut_origin(Cuts, Literals, Origin1, Origin).

%!  contracted(+Literals0, +Origin0, -Literals, -Origin) is semidet.
%
%   All the simplifications, which only the given clause is worth. Fails if it is redundant.

contracted(Literals0, Origin0, Literals, Origin) :-
    simplified(Literals0, Origin0, Literals1, Origin1),
    Before = clause(Literals1, Origin1),
    (   select(neg('$VAR'(X) = '$VAR'(Y)), Literals1, Rest)
    ->  map_variables(merged(X, Y), Rest, Merged),
        contracted(Merged, by(equality_resolution, [Before]), Literals, Origin)
    ;   Literals1 = [_, _|_],
        subsumed(Literals1, Id, Effect)
    ->  Effect = cut(Literal),
        selectchk(Literal, Literals1, Rest),
        contracted(Rest, by(resolution, [Before, Id]), Literals, Origin)
    ;   condensed(Literals1, Rest)
    ->  contracted(Rest, by(factoring, [Before]), Literals, Origin)
    ;   Literals = Literals1, Origin = Origin1
    ).

% An instance of the clause does without one of its literals.
condensed(Frozen, Rest) :-
    Frozen = [_, _|_],
    varnumbers(Frozen, Literals),
    \+ ground(Literals),
    within_effort(3000,
                  ( nth1(I, Literals, Literal, Others),
                    nth1(I, Frozen, _, Rest),
                    maplist(among(Rest), [Literal|Others])
                  )).

among(Frozen, Pattern) :- matching(Pattern, Frozen, _, _).

merged(X, Y, Name, '$VAR'(New)) :- ( Name == X -> New = Y ; New = Name ).

subsumed(Frozen, Id, Effect) :-
    clause_mask(Frozen, Mask),
    Absent is \ Mask,
    length(Frozen, Length),
    select(Literal, Frozen, Others),
    signed(Literal, Sign, Stated),
    either_way(Stated, Atom),
    subsumer(Atom, KeySign, Needs, Needed, Patterns, Id),
    Needed =< Length,
    Missing is Needs /\ Absent,
    Missing /\ ((Missing - 1) \/ 0x3fffffff) =:= 0,
    (   KeySign == Sign
    ->  bounded_match(Needed, Patterns, Others, none, Effect)
    ;   bounded_match(Needed, Patterns, Others, cut(Literal), Effect)
    ).

either_way(Atom, Atom).
either_way(S = T, T = S).

%!  subsumption(+Literals, +Frozen, -Effect) is semidet.
%
%   An instance of Literals is part of Frozen (Effect is `none`), or would be if one literal had
%   the other sign. Resolution then removes that literal, and Effect is cut(Literal).

subsumption(Literals, Frozen, Effect) :-
    length(Literals, Length),
    largest_first(Literals, Patterns),
    bounded_match(Length, Patterns, Frozen, none, Effect).

% Matching long clauses can take exponential time, and to miss a match is harmless.
bounded_match(Length, Patterns, Frozen, Effect0, Effect) :-
    (   Length < 6
    ->  match(Patterns, Frozen, Effect0, Effect), !
    ;   on_time,
        Effort is 2000 + 4 * Length * Length,
        within_effort(Effort, match(Patterns, Frozen, Effect0, Effect))
    ).

match([], _, Effect, Effect).
match([Pattern|Patterns], Frozen, Effect0, Effect) :-
    (   matching(Pattern, Frozen, _, Rest),
        match(Patterns, Rest, Effect0, Effect)
    ;   Effect0 == none,
        complement(Pattern, Opposite),
        matching(Opposite, Frozen, Literal, Rest),
        match(Patterns, Rest, cut(Literal), Effect)
    ).

matching(Pattern, Frozen, Literal, Rest) :-
    (   Literal = Pattern
    ;   turned(Pattern, Literal)
    ),
    select(Literal, Frozen, Rest).

turned(pos(S = T), pos(T = S)).
turned(neg(S = T), neg(T = S)).

% A bit for each function in the low 30, and for each predicate with its sign above them. A
% clause subsumes only those that have all its bits, and cuts only those that lack at most one,
% a high one.
clause_mask(Literals, Mask) :- foldl(literal_mask, Literals, 0, Mask).

literal_mask(Literal, Mask0, Mask) :-
    signed(Literal, Sign, Atom),
    Atom =.. [Name|Args],
    term_hash(Sign-Name, Hash),
    Mask1 is Mask0 \/ 1 << (30 + Hash mod 26),
    terms_mask(Args, Mask1, Mask).

terms_mask([], Mask, Mask).
terms_mask([Term|Terms], Mask0, Mask) :-
    (   Term = '$VAR'(_)
    ->  Mask2 = Mask0
    ;   Term =.. [Name|Args],
        term_hash(Name, Hash),
        Mask1 is Mask0 \/ 1 << (Hash mod 30),
        terms_mask(Args, Mask1, Mask2)
    ),
    terms_mask(Terms, Mask2, Mask).

%!  add_simplifier(+Id, +Frozen, +Literals, -Refs, ?Tail) is det.
%
%   Let an active clause simplify others, and be found by those that simplify it. Literals is
%   Frozen with Prolog variables. Erasing Refs undoes this.

add_simplifier(Id, Frozen, Literals, Refs, Tail) :-
    clause_mask(Frozen, Mask),
    length(Frozen, Length),
    findall(Ref, index_entry(Id, Frozen, Literals, Mask, Length, Ref), Refs, Tail).

index_entry(Id, Frozen, [Literal], _, _, Ref) :-
    signed(Literal, Sign, Atom),
    (   Atom = (_ = _)
    ->  \+ rewrite_direction(Frozen, [Literal], _, _, true),      % rewriting does the same
        either_way(Atom, S = T),
        assertz(unit_equation(S, T, Sign, Id), Ref)
    ;   assertz(unit(Atom, Sign, Id), Ref)
    ).
index_entry(Id, Frozen, Literals, _, _, Ref) :-
    rewrite_direction(Frozen, Literals, Left, Right, Oriented),
    add_rewrite_rule(Left, Right, Oriented, Id, Ref).
index_entry(Id, _, Literals, Mask, Length, Ref) :-
    Length > 1,
    largest_first(Literals, [Key|Others]),
    signed(Key, Sign, Atom),
    assertz(subsumer(Atom, Sign, Mask, Length, Others, Id), Ref).
index_entry(Id, Frozen, _, Mask, Length, Ref) :-
    member(Literal, Frozen),
    signed(Literal, Sign, Atom),
    assertz(has_literal(Atom, Sign, Mask, Length, Id), Ref).
index_entry(Id, Frozen, _, _, _, Ref) :-
    findall(Term, ( member(Literal, Frozen), arg(1, Literal, Atom), inside(Atom, Term) ), All),
    sort(All, Terms),
    member(Term, Terms),
    assertz(has_term(Term, Id), Ref).

inside(Term, Sub) :-
    compound(Term),
    arg(_, Term, Arg),
    Arg \= '$VAR'(_),
    ( Sub = Arg ; inside(Arg, Sub) ).

rewrite_direction([pos(A = B)], [pos(S = T)], Left, Right, Oriented) :-
    (   greater(A, B) -> Left = S, Right = T, Oriented = true
    ;   greater(B, A) -> Left = T, Right = S, Oriented = true
    ;   Oriented = false,
        ( Left = S, Right = T ; (S = T) \=@= (T = S), Left = T, Right = S ),
        nonvar(Left),
        term_variables(Left, Variables),
        term_variables(Left-Right, Variables1),
        Variables == Variables1
    ).

% The most specific literals prune a match soonest.
largest_first(Literals, Sorted) :-
    map_list_to_pairs(specificity, Literals, Pairs),
    sort(1, @>=, Pairs, Ordered),
    pairs_values(Ordered, Sorted).

specificity(Literal, Size) :-
    term_size(Literal, Cells),
    ( arg(1, Literal, _ = _) -> Size is Cells - 2 ; Size = Cells ).

%!  affected(+Frozen, +Literals, -Id, -Effect) is nondet.
%
%   The new clause may simplify the active clause Id. Effect is rewrite(Subterm), or `match`
%   for subsumption/3. Candidates may repeat.

affected(Frozen, Literals, Id, rewrite(Left)) :-
    rewrite_direction(Frozen, Literals, Left, _, _),
    has_term(Left, Id).
affected(Frozen, Literals, Id, match) :-
    clause_mask(Frozen, Needs),
    length(Frozen, Needed),
    largest_first(Literals, [Key|_]),
    arg(1, Key, Stated),
    either_way(Stated, Atom),
    has_literal(Atom, _, Mask, Length, Id),
    Needed =< Length,
    Missing is Needs /\ \ Mask,
    Missing /\ ((Missing - 1) \/ 0x3fffffff) =:= 0.
