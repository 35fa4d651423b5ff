:- module(zoglog_forward_extremes,
          [ monotone/2,                 % +Members, +Rule
            bettered/4                  % +Store, +Relation, +Found, -Entries
          ]).
:- use_module(library(apply), [foldl/4, include/3]).
:- use_module(library(lists), [member/2, nth1/4]).
:- use_module(library(pairs), [pairs_keys/2, pairs_keys_values/3]).
:- use_module('../program/builtins', [comparison/4]).
:- use_module('../program/internals', [trie_put/3]).
:- use_module(relations, [change_relation/4, holds/3]).
:- use_module(roles, [best_column/3]).
:- use_module(rules, [runs/1]).
:- use_module(variables, [split_variables/4]).

/** <module> `min` and `max` through recursion

With `:- table dist(_, _, min)`, a relation keeps one fact for each pair, and a better one takes its
place. Rules have fired from the worse one by then. That does no harm if they are monotone: from a
better value they conclude something at least as good.

A value that may yet be bettered is passing. It is noted as Variable-Best, for `min` or `max`.
*/

%!  monotone(+Members:list, +Rule) is semidet.
%
%   Rule, of the stratum Members, uses passing values only to compute its own, and to set a limit
%   that a better value would meet too.

monotone(Members, rule(Relation, Arguments, Literals, _, _)) :-
    include(runs, Literals, Running),
    foldl(passing(Members), Running, []-[], Passing-_),
    (   best_column(Relation, Column, Best)
    ->  nth1(Column, Arguments, Value, Others),
        ( var(Value) -> moves(Value, Passing, Best) ; steady(Value, Passing) ),
        steady(Others, Passing)
    ;   steady(Arguments, Passing)
    ).

passing(Members, Literal, Passing0-Seen, Passing-[Literal|Seen]) :-
    (   Literal = match(Relation, Arguments),
        memberchk(Relation, Members),
        best_column(Relation, Column, Best)
    ->  nth1(Column, Arguments, Value, Others),
        var(Value),
        split_variables(Value, Others-Seen, [], _),
        steady(Others, Passing0),
        Passing = [Value-Best|Passing0]
    ;   steady(Literal, Passing0)
    ->  Passing = Passing0
    ;   Literal = test(light, _, _-[Value], _:(_ is Expression), _, _)
    ->  once(( member(Best, [min, max]), moves(Expression, Passing0, Best) )),
        Passing = [Value-Best|Passing0]
    ;   Literal = test(light, _, _, _:Goal, _, _),
        comparison(Goal, Left, Operator, Right),
        memberchk(Operator-Best, [(<)-min, (=<)-min, (>)-max, (>=)-max]),
        moves(Left - Right, Passing0, Best),
        Passing = Passing0
    ).

steady(Term, Passing) :-
    pairs_keys(Passing, Variables),
    split_variables(Term, Variables, [], _).

% As the passing values get better, Expression goes only towards Best. A factor that is not a number
% in the rule is taken to be positive: otherwise the answer is a matter of order in `ask` too.
moves(Expression, Passing, Best) :-
    (   steady(Expression, Passing)
    ->  true
    ;   var(Expression)
    ->  once(( member(Variable-Best, Passing), Variable == Expression ))
    ;   Expression = A - B
    ->  opposite(Best, Other),
        moves(A, Passing, Best),
        moves(B, Passing, Other)
    ;   ( Expression = A / B, steady(B, Passing) ; Expression = A * B )
    ->  \+ ( member(Factor, [A, B]), number(Factor), Factor < 0 ),
        moves(A + B, Passing, Best)
    ;   Expression =.. [Name, A, B],
        memberchk(Name, [+, min, max]),
        moves(A, Passing, Best),
        moves(B, Passing, Best)
    ).

opposite(min, max).
opposite(max, min).

%!  bettered(+Store, +Relation, +Found, -Entries:list) is det.
%
%   Entries are those of the trie Found that are better than what Relation had, and now replace it.

bettered(Store, Relation, Found, Entries) :-
    best_column(Relation, Column, Best),
    Relation = derived(_:_/Arity),
    length(New, Arity),
    nth1(Column, New, Value, Others),
    nth1(Column, Old, Before, Others),
    NewKey =.. [k|New],
    OldKey =.. [k|Old],
    memberchk(Best-Order, [min-(<), max-(>)]),
    trie_new(Bests),
    forall(( trie_gen(Found, NewKey),
             ( trie_lookup(Bests, Others, Rival) -> compare(Order, Value, Rival) ; true )
           ),
           trie_put(Bests, Others, Value)),
    findall((NewKey-1)-(OldKey-1),
            ( trie_gen(Bests, Others, Value),
              ( holds(Store, Relation, Old) -> compare(Order, Value, Before) ; true )
            ),
            Pairs),
    trie_destroy(Bests),
    pairs_keys_values(Pairs, Entries, Replaced),
    include(ground, Replaced, Removed),
    change_relation(Store, Relation, remove, Removed),
    change_relation(Store, Relation, add, Entries).
