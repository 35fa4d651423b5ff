:- module(zoglog_logic_rewrite,
          [ compile_signature/4,        % +Symbols, +GoalSymbols, +Weights, +MaxSize
            clear_rewriting/0,
            clause_weights/3,           % +Literals, -Size, -Distance
            add_rewrite_rule/5,         % +Left, +Right, +Oriented, +Id, -Ref
            rewrites_term/2,            % +Id, +Term
            rewritten/3,                % +Literals0, -Literals, -Trace
            replayed/4                  % +From, +To, +Literals0, -Literals
          ]).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [foldl/5, maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(ordsets), [ord_memberchk/2]).
:- use_module(limits, [on_time/0]).
:- use_module(order, [deciding_arguments/4, greater/2]).

/** <module> Weighing and rewriting frozen clauses

Every new clause is weighed and rewritten, so these two walks are compiled for the problem: one
Prolog clause for each symbol. The terms are ground, so that calling a stored rule is matching.
*/

:- thread_local
    weight/3,                           % Term, Sum0, Sum
    normal/4,                           % Term, NormalForm, Trace, Tail
    normal_atom/4,
    rewrite_rule/2.                     % Left, rule(Right, Test, Id, Builds, NormalForm)

%!  compile_signature(+Symbols, +GoalSymbols, +Weights, +MaxSize) is det.
%
%   The symbols are ordered sets of function(Name, Arity) and predicate(Name, Arity). Weights are
%   the distances of a symbol of the goal, of any other symbol, and of a variable.

compile_signature(Symbols, GoalSymbols, weights(InGoal, Other, Variable), MaxSize) :-
    compile_weight('$VAR'(_), [], 1, Variable, MaxSize),
    assertz(normal('$VAR'(N), '$VAR'(N), Trace, Trace)),
    forall(member(Symbol, Symbols),
           (   Symbol =.. [Kind, Name, Arity],
               skeleton(Name, Arity, Term, Args),
               ( ord_memberchk(Symbol, GoalSymbols) -> Distance = InGoal ; Distance = Other ),
               compile_weight(Term, Args, 2, Distance, MaxSize),
               compile_normal(Kind, Name, Arity)
           )).

skeleton(Name, Arity, Term, Args) :-
    length(Args, Arity),
    Term =.. [Name|Args].

% One sum carries both weights: the size in its low 24 bits, and the distance above them.
compile_weight(Term, Args, Size, Distance, MaxSize) :-
    Own is Distance << 24 + Size,
    (   Args == []
    ->  Body = (Sum is Sum0 + Own, Sum /\ 0xffffff =< MaxSize)
    ;   Body = (Sum1 is Sum0 + Own, Rest),
        weight_goals(Args, Sum1, Sum, Rest)
    ),
    (   \+ \+ clause(weight(Term, _, _), _)
    ->  true
    ;   assertz((weight(Term, Sum0, Sum) :- Body))
    ).

weight_goals([Arg|Args], Sum0, Sum, Goals) :-
    (   Args == []
    ->  Goals = weight(Arg, Sum0, Sum)
    ;   Goals = (weight(Arg, Sum0, Sum1), Rest),
        weight_goals(Args, Sum1, Sum, Rest)
    ).

compile_normal(Kind, Name, Arity) :-
    skeleton(Name, Arity, Term, Args),
    skeleton(Name, Arity, Inner, Normals),
    foldl(normal_goal, Args, Normals, Body-Trace, Last-Rest),
    (   Kind == function
    ->  Last = reduced(Inner, Normal, Rest, Tail),
        assertz((normal(Term, Normal, Trace, Tail) :- Body))
    ;   Last = true,
        assertz((normal_atom(Term, Inner, Trace, Rest) :- Body))
    ).

normal_goal(Arg, Normal, (normal(Arg, Normal, Trace, Tail), Goals)-Trace, Goals-Tail).

:- public reduced/4.

reduced(Term, Normal, Trace, Tail) :-
    (   rewrite_rule(Term, rule(Right, Test, Id, Builds, Result)),
        ( Test == true -> true ; decreases(Test, Term, Right) )
    ->  on_time,
        Trace = [rewrite(Id, Term, Right)|Rest],
        built(Builds, Rest, Tail),
        Normal = Result
    ;   Normal = Term,
        Trace = Tail
    ).

decreases(whole, Term, Right) :- greater(Term, Right).
decreases(first(A, B), Term, Right) :- ( A == B -> greater(Term, Right) ; greater(A, B) ).

built([], Trace, Trace).
built([Term-Normal|Builds], Trace, Tail) :-
    reduced(Term, Normal, Trace, Rest),
    built(Builds, Rest, Tail).

%!  clear_rewriting is det.

clear_rewriting :-
    maplist(retractall,
            [weight(_, _, _), normal(_, _, _, _), normal_atom(_, _, _, _), rewrite_rule(_, _)]).

%!  clause_weights(+Literals, -Size, -Distance) is semidet.
%
%   Size counts 2 for a symbol and 1 for a variable. Distance makes the symbols of the goal
%   cheaper than others. Fails, early, on a clause that is larger than the limit.

clause_weights(Literals, Size, Distance) :-
    literals_weight(Literals, 0, Sum),
    Size is Sum /\ 0xffffff,
    Distance is Sum >> 24.

literals_weight([], Sum, Sum).
literals_weight([Literal|Literals], Sum0, Sum) :-
    arg(1, Literal, Atom),
    weight(Atom, Sum0, Sum1),
    literals_weight(Literals, Sum1, Sum).

%!  add_rewrite_rule(+Left, +Right, +Oriented, +Id, -Ref) is det.
%
%   A rule that is not Oriented applies only to the instances that it makes smaller.

add_rewrite_rule(Left, Right, Oriented, Id, Ref) :-
    (   Oriented == true -> Test = true
    ;   deciding_arguments(Left, Right, A, B) -> Test = first(A, B)
    ;   Test = whole
    ),
    builds(Right, Normal, Builds, []),
    assertz(rewrite_rule(Left, rule(Right, Test, Id, Builds, Normal)), Ref).

% The values of a rule's variables are in normal form, so only the rest of its right side is not.
builds(Term, Normal) -->
    (   { var(Term) }
    ->  { Normal = Term }
    ;   { Term =.. [Name|Args] },
        foldl(builds, Args, Normals),
        { Inner =.. [Name|Normals] },
        [Inner-Normal]
    ).

%!  rewrites_term(+Id, +Term) is semidet.
%
%   A rule of the clause Id applies to the whole of the frozen Term.

rewrites_term(Id, Term) :-
    rewrite_rule(Term, rule(Right, Test, Id, _, _)),
    ( Test == true -> true ; decreases(Test, Term, Right) ),
    !.

%!  rewritten(+Literals0, -Literals, -Trace) is semidet.
%
%   Literals is the normal form of Literals0, innermost and leftmost first. Trace has a
%   rewrite(Id, From, To) for each step. Fails if there is none.

rewritten(Literals0, Literals, Trace) :-
    rewrite_rule(_, _),
    !,
    normal_literals(Literals0, Literals, Trace),
    Trace \== [].

normal_literals([], [], []).
normal_literals([Literal0|Literals0], [Literal|Literals], Trace) :-
    normal_literal(Literal0, Literal, Trace, Tail),
    normal_literals(Literals0, Literals, Tail).

normal_literal(pos(A), pos(B), Trace, Tail) :- normal_atom(A, B, Trace, Tail).
normal_literal(neg(A), neg(B), Trace, Tail) :- normal_atom(A, B, Trace, Tail).

%!  replayed(+From, +To, +Literals0, -Literals) is semidet.
%
%   Take one step of a trace again: replace the leftmost From.

replayed(From, To, [Literal0|Literals0], [Literal|Literals]) :-
    Literal0 =.. [Sign, Atom0],
    (   replaced_inside(From, To, Atom0, Atom)
    ->  Literal =.. [Sign, Atom], Literals = Literals0
    ;   Literal = Literal0, replayed(From, To, Literals0, Literals)
    ).

replaced_inside(From, To, Term0, Term) :-
    Term0 \= '$VAR'(_),
    Term0 =.. [Name|Args0],
    replaced(Args0, From, To, Args),
    Term =.. [Name|Args].

replaced([Arg0|Args0], From, To, [Arg|Args]) :-
    (   Arg0 == From -> Arg = To, Args = Args0
    ;   replaced_inside(From, To, Arg0, Arg) -> Args = Args0
    ;   Arg = Arg0, replaced(Args0, From, To, Args)
    ).
