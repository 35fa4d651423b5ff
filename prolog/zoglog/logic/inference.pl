:- module(zoglog_logic_inference,
          [ clause_roles/4,             % +Selection, +Frozen, +Literals, -Roles
            add_partner/4,              % +Id, +Roles, -Refs, ?Tail
            conclusion/4,               % +Id, +Roles, -Frozen, -Origin
            clear_partners/0
          ]).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [include/3, maplist/2]).
:- use_module(library(lists), [append/3, max_member/2, member/2, nth1/3, nth1/4]).
:- use_module(order, [greater/2, maximal_literals/2]).

/** <module> The superposition calculus

Ordered resolution and factoring, superposition, equality resolution and equality factoring
(Bachmair and Ganzinger). Only a clause's eligible literals take part: the selected negative
literal if there is one, and else the maximal ones.

Partners are found by calling them in the database, which unifies without the occurs check.
A unifier that fails the check leaves a cyclic term, so testing for one afterwards is the same.
*/

:- thread_local
    resolves/4,                         % Atom, Sign, OtherLiterals, Id
    rewrites/5,                         % Left, Right, OtherLiterals, Guard, Id
    contains/5.                         % Subterm, Hole, LiteralsWithHole, Guard, Id

%!  clear_partners is det.

clear_partners :-
    maplist(retractall, [resolves(_, _, _, _), rewrites(_, _, _, _, _), contains(_, _, _, _, _)]).

%!  clause_roles(+Selection, +Frozen, +Literals, -Roles) is det.
%
%   Selection is `always`; `acyclic`, which avoids the clause's positive predicates; `ordered`,
%   among the maximal literals only; `unless_horn`, which spares a Horn clause with one maximal
%   literal; or `unless_general`, which spares literals whose arguments are all variables.
%
%   Roles are the ways in which the clause can be a premise. A guard is `true`, or
%   above(S, T) where the inference is needless if the unifier makes T at least S.

clause_roles(Selection, Frozen, Literals, Roles) :-
    include(searchable, Frozen, Candidates),
    eligible(Selection, Candidates, Eligible),
    findall(Role,
            ( member(Chosen, Eligible),
              once(nth1(I, Frozen, Chosen)),
              nth1(I, Literals, Literal, Others),
              role(Literal, Chosen, Others, Role)
            ),
            Roles).

searchable(Literal) :- Literal \= pos('$answer'(_)).

eligible(Selection, Literals, Eligible) :-
    (   Literals = [_]
    ->  Eligible = Literals
    ;   \+ memberchk(neg(_), Literals)
    ->  maximal_literals(Literals, Eligible)
    ;   selected(Selection, Literals, Eligible)
    ).

selected(ordered, Literals, Eligible) :-
    maximal_literals(Literals, Maximal),
    ( memberchk(neg(_), Maximal) -> best_negative(Maximal, [], Eligible) ; Eligible = Maximal ).
selected(always, Literals, Eligible) :-
    best_negative(Literals, [], Eligible).
selected(acyclic, Literals, Eligible) :-
    best_negative(Literals, Literals, Eligible).
selected(unless_horn, Literals, Eligible) :-
    (   \+ ( append(_, [pos(_)|Later], Literals), memberchk(pos(_), Later) ),
        maximal_literals(Literals, [Only])
    ->  Eligible = [Only]
    ;   best_negative(Literals, [], Eligible)
    ).
selected(unless_general, Literals, Eligible) :-
    include(specific, Literals, Specific),
    (   Specific == []
    ->  selected(ordered, Literals, Eligible)
    ;   best_negative(Specific, [], Eligible)
    ).

% A literal such as ~p(X) resolves with everything that is known of p.
specific(neg(Atom)) :- ( atom(Atom) -> true ; arg(_, Atom, Arg), Arg \= '$VAR'(_) -> true ).

% The literal that is likely to have the fewest partners. It avoids the predicates that are
% positive in Heads, since such a clause feeds on its own conclusions.
best_negative(Literals, Heads, [neg(Best)]) :-
    findall(s(Fresh, Score)-Atom,
            ( member(neg(Atom), Literals),
              score(Atom, Score),
              functor(Atom, Name, Arity),
              functor(Head, Name, Arity),
              ( memberchk(pos(Head), Heads) -> Fresh = 0 ; Fresh = 1 )
            ),
            Scored),
    max_member(_-Best, Scored).

score(Atom, Score) :-
    symbols(Atom, 0, Symbols, 0, Variables),
    (   Atom = (S = T), ( S = '$VAR'(_) ; T = '$VAR'(_) ) -> Score = 2000
    ;   Variables =:= 0 -> Score is 1000 - Symbols
    ;   Score is 4 * Symbols + Variables
    ).

symbols(Term, Symbols0, Symbols, Variables0, Variables) :-
    (   Term = '$VAR'(_)
    ->  Symbols = Symbols0, Variables is Variables0 + 1
    ;   Term =.. [_|Args],
        Symbols1 is Symbols0 + 1,
        all_symbols(Args, Symbols1, Symbols, Variables0, Variables)
    ).

all_symbols([], Symbols, Symbols, Variables, Variables).
all_symbols([Term|Terms], Symbols0, Symbols, Variables0, Variables) :-
    symbols(Term, Symbols0, Symbols1, Variables0, Variables1),
    all_symbols(Terms, Symbols1, Symbols, Variables1, Variables).

role(Literal, Frozen, Others, Role) :-
    Literal =.. [Sign, Atom],
    (   Atom = (S = T)
    ->  arg(1, Frozen, A = B),
        (   Sign == neg, Role = unequal(S, T, Others)
        ;   larger_side(A, B, S, T, Left, Right, Guard),
            (   Sign == pos, Role = equal(Left, Right, Others, Guard)
            ;   position(Left, Sub, Hole, New),
                Changed =.. [Sign, New = Right],
                Role = within(Sub, Hole, [Changed|Others], Guard)
            )
        )
    ;   (   Role = atom(Atom, Sign, Others)
        ;   inner_position(Atom, Sub, Hole, New),
            Changed =.. [Sign, New],
            Role = within(Sub, Hole, [Changed|Others], true)
        )
    ).

larger_side(A, B, S, T, Left, Right, Guard) :-
    (   greater(A, B) -> Left = S, Right = T, Guard = true
    ;   greater(B, A) -> Left = T, Right = S, Guard = true
    ;   ( Left = S, Right = T ; Left = T, Right = S ),
        Guard = above(Left, Right)
    ).

% New is Term with Hole in place of Sub, which is not a variable.
position(Term, Sub, Hole, New) :-
    nonvar(Term),
    ( Sub = Term, New = Hole ; inner_position(Term, Sub, Hole, New) ).

inner_position(Term, Sub, Hole, New) :-
    compound(Term),
    compound_name_arguments(Term, Name, Args),
    argument_position(Args, Sub, Hole, NewArgs),
    compound_name_arguments(New, Name, NewArgs).

argument_position([Arg|Args], Sub, Hole, [New|Args]) :- position(Arg, Sub, Hole, New).
argument_position([Arg|Args], Sub, Hole, [Arg|News]) :- argument_position(Args, Sub, Hole, News).

%!  add_partner(+Id, +Roles, -Refs, ?Tail) is det.
%
%   Let later clauses find this one. Erasing Refs undoes this.

add_partner(Id, Roles, Refs, Tail) :-
    findall(Ref, ( member(Role, Roles), entry(Role, Id, Entry), assertz(Entry, Ref) ), Refs, Tail).

entry(atom(Atom, Sign, Others), Id, resolves(Atom, Sign, Others, Id)).
entry(equal(Left, Right, Others, Guard), Id, rewrites(Left, Right, Others, Guard, Id)).
entry(within(Sub, Hole, Literals, Guard), Id, contains(Sub, Hole, Literals, Guard, Id)).

%!  conclusion(+Id, +Roles, -Frozen, -Origin) is nondet.
%
%   Frozen follows from the clause Id, alone or with one partner.

conclusion(Id, Roles, Literals, Origin) :-
    member(Role, Roles),
    inference(Role, Id, Unified, Literals, Guards, Origin),
    acyclic_term(Unified),
    numbervars(Literals-Guards, 0, _),
    guarded(Guards).

guarded([]).
guarded([Guard|Guards]) :-
    ( Guard = above(S, T) -> S \== T, \+ greater(T, S) ; true ),
    guarded(Guards).

inference(atom(Atom, Sign, Others), Id, Atom, Literals, [], by(resolution, [Id, Partner])) :-
    opposite(Sign, Opposite),
    resolves(Atom, Opposite, More, Partner),
    append(Others, More, Literals).
inference(atom(Atom, pos, Others), Id, Atom, Others, [], by(factoring, [Id])) :-
    member(pos(Atom), Others).
inference(unequal(S, S, Others), Id, S, Others, [], by(equality_resolution, [Id])).
inference(equal(Left, Right, Others, Guard), Id, Left, Literals, [Guard, Theirs],
          by(superposition, [Partner, Id])) :-
    contains(Left, Right, Changed, Theirs, Partner),
    append(Changed, Others, Literals).
inference(equal(Left, Right, Others, Guard), Id, Left, [neg(Right = T)|Others], [Guard],
          by(equality_factoring, [Id])) :-
    ( member(pos(Left = T), Others) ; member(pos(T = Left), Others) ).
inference(within(Sub, Hole, Changed, Guard), Id, Sub, Literals, [Guard, Theirs],
          by(superposition, [Id, Partner])) :-
    rewrites(Sub, Hole, Others, Theirs, Partner),
    Partner \== Id,
    append(Changed, Others, Literals).

opposite(pos, neg).
opposite(neg, pos).
