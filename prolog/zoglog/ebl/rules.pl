:- module(zoglog_ebl_rules,
          [ tree_rules/4,               % +Definer:Modes, +Outline, +Tree, -Rules
            question_goal/2,            % +Question, -Goal
            with_variables/3            % +Term, ?Symbols, -Open
          ]).
:- use_module(library(apply), [exclude/3, foldl/5, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../program/goals', [conjunction/2]).
:- use_module(conditions, [tidy_conditions/3]).
:- use_module(outline, [outline_commits/2]).
:- use_module(symbolic, [mode_arguments/4]).
:- use_module(symbols, [symbolic/1]).
:- use_module(tree, [complete/1, excludes/2, tree_leaf/2]).

/** <module> The leaves of a decision tree, as clauses for people to read
*/

%!  tree_rules(+Predicate, +Outline:list, +Tree, -Rules:list) is det.
%
%   Rules has a Names-Clause for each leaf of Tree that is a rule of Predicate, a Definer:Modes.
%   The clause of a failure ends in `!, fail`.

tree_rules(Module:Modes, Outline, Tree, Rules) :-
    outline_commits(Outline, Commits),
    findall(Names-Clause,
            ( branch(Tree, Steps, leaf(Leaf, Names)),
              Leaf \= retry(_),
              ( Commits-Leaf == false-answer([]) -> Wanted = any ; Wanted = first ),
              leaf_clause(Module:Modes, Wanted, Steps, Leaf, Clause)
            ),
            Rules).

branch(leaf(Leaf, Names), [], leaf(Leaf, Names)).
branch(node(Question, Yes, No), [Step|Steps], Leaf) :-
    (   ( indifferent(Question, Yes) -> Step = yes(Question, any) ; Step = yes(Question, Yes) ),
        branch(Yes, Steps, Leaf)
    ;   Step = no(Question, Yes),
        branch(No, Steps, Leaf)
    ).

% Whichever solution is taken, the outcome is the same.
indifferent(each(N, _, _), Yes) :-
    complete(Yes),
    setof(Leaf, Names^tree_leaf(Yes, leaf(Leaf, Names)), Leaves),
    exclude(retries_from(N), Leaves, [Only]),
    Only \= retry(_),
    \+ symbolic(Only).

retries_from(N, retry(Inner)) :-
    Inner >= N.

leaf_clause(Module:Modes, Wanted, Steps, Leaf, Clause) :-
    mode_arguments(Modes, Head, Inputs, Outputs),
    foldl(input_symbol, Inputs, Symbols0, 1, _),
    phrase(conditions(Steps, Steps, Wanted, Module, Symbols0, Symbols), Conditions),
    tidy_conditions(Module, Conditions, Goals),
    (   Leaf = answer(Answer)
    ->  extended(Answer, Symbols, _, Outputs),
        All = Goals
    ;   append(Goals, [!, fail], All)
    ),
    conjunction(All, Body),
    copy_term_nat((Head :- Body), Clause).

input_symbol(Variable, '$symbol'(N)-Variable, N, Next) :-
    Next is N + 1.

conditions([], _, _, _, Symbols, Symbols) --> [].
conditions([Step|Steps], All, Wanted, Module, Symbols0, Symbols) -->
    condition(Step, All, Wanted, Module, Symbols0, Symbols1),
    conditions(Steps, All, Wanted, Module, Symbols1, Symbols).

% A test of structure moves into the head, unless that would steer an earlier goal to another of
% its solutions. The outputs of such goals have an attribute.
condition(yes(Question, Yes), _, Needed, Module, Symbols0, Symbols) -->
    { ( Yes == any -> Wanted = any ; Wanted = Needed ),
      solution_goal(Question, Yes, Wanted, Module, Closed),
      extended(Closed, Symbols0, Symbols, Goal)
    },
    (   { Goal = (A = B), term_attvars(Goal, []), unify_with_occurs_check(A, B) }
    ->  []
    ;   {   ( Question = test(_, Outputs) ; Question = each(_, _, Outputs), Wanted == first )
        ->  extended(Outputs, Symbols, _, Variables),
            maplist(pinned, Variables)
        ;   true
        },
        [goal(Module, Goal)]
    ).
condition(no(Question, Yes), All, Wanted, Module, Symbols, Symbols) -->
    (   {   member(yes(Other, _), All), excludes(Other, Question)
        ;   Wanted == any, Question = each(_, _, _)
        }
    ->  []
    ;   { taken_goal(Question, Yes, Module, Closed),
          extended(Closed, Symbols, _, Goal),
          ( Goal = (A = B) -> Negated = (A \= B) ; Negated = (\+ Goal) )
        },
        [goal(Module, Negated)]
    ).

pinned(Variable) :-
    put_attr(Variable, zoglog_ebl_rules, pinned).

attr_unify_hook(pinned, _).

solution_goal(Question, Yes, Wanted, Module, Goal) :-
    (   Question = each(_, _, [_|_]),
        Wanted == first
    ->  taken_goal(Question, Yes, Module, Taken),
        Goal = once(Taken)
    ;   plain_goal(Question, Module, Goal)
    ).

% Goal has a solution that the tree Yes does not send back for another.
taken_goal(Question, Yes, Module, Goal) :-
    plain_goal(Question, Module, Plain),
    (   Question = each(N, _, _)
    ->  stays(Yes, N, Module, Stays),
        both(Plain, Stays, Goal)
    ;   Goal = Plain
    ).

stays(Tree, N, Module, Goal) :-
    (   \+ tree_leaf(Tree, leaf(retry(N), _))
    ->  Goal = true
    ;   Tree = node(Question, Yes, No)
    ->  taken_goal(Question, Yes, Module, If),
        stays(Yes, N, Module, Then),
        stays(No, N, Module, Else),
        chosen(Question, If, Then, Else, Goal)
    ;   Goal = fail
    ).

chosen(Question, If, Then, Else, Goal) :-
    (   Then == fail
    ->  both(\+ If, Else, Goal)
    ;   Else == fail,
        ( Question \= each(_, _, _) ; Then == true )
    ->  both(If, Then, Goal)
    ;   Goal = (If -> Then ; Else)
    ).

both(A, B, Goal) :-
    ( B == true -> Goal = A ; B == fail -> Goal = fail ; Goal = (A, B) ).

plain_goal(Question, Module, Plain) :-
    question_goal(Question, Goal),
    (   Goal = Module:Local
    ->  Plain = Local
    ;   Goal = (A == B)
    ->  Plain = (A = B)
    ;   Plain = Goal
    ).

extended(Term, Symbols0, Symbols, Open) :-
    append(Symbols0, _, Symbols),
    with_variables(Term, Symbols, Open),
    once(length(Symbols, _)).

%!  question_goal(+Question, -Goal) is det.
%
%   Goal asks Question, once its symbols are variables.

question_goal(same(Symbol, Other), Symbol == Other).
question_goal(shape(Symbol, Pattern), Symbol = Pattern).
question_goal(type(Type, Symbol), Goal) :- Goal =.. [Type, Symbol].
question_goal(lookup(Goal), Goal).
question_goal(value(Symbol, Expression), Symbol is Expression).
question_goal(test(Goal, _), Goal).
question_goal(each(_, Goal, _), Goal).

%!  with_variables(+Term, ?Symbols:list, -Open) is det.
%
%   Open is Term with a variable for each symbol, and for each `'$unbound'(N)` of an answer.
%   Symbols is a partial list of Symbol-Variable, to which new ones are added.

with_variables(Term, Symbols, Open) :-
    (   \+ compound(Term)
    ->  Open = Term
    ;   ( Term = '$symbol'(_) ; Term = '$unbound'(_) )
    ->  memberchk(Term-Found, Symbols),
        Open = Found
    ;   compound_name_arguments(Term, Name, Arguments),
        maplist(opened(Symbols), Arguments, Opens),
        compound_name_arguments(Open, Name, Opens)
    ).

opened(Symbols, Term, Open) :-
    with_variables(Term, Symbols, Open).
