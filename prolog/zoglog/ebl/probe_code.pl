:- module(zoglog_ebl_probe_code,
          [ goal_code/4,                % +Allowances, +Module, @Goal, -Code
            predicate_code/3            % +Allowances, +Definer:Goal, -Clauses
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../program/builtins', [builtin_class/2, comparison/4]).
:- use_module('../program/effects', [reachable/2]).
:- use_module('../program/goals', [conjunction/2, conjuncts/2, goal_form/3]).
:- use_module('../program/predicates', [predicate_kind/2, program_clause/3]).
:- use_module(variables, [shares/2]).

/** <module> A program in the form that probing.pl runs

Each question about a goal is answered here, once. Code is one of:

  | `true`, `cut`, and(A, B), or(A, B), not(A) | as in Prolog |
  | if(C, T, E), soft(C, T, E)   | |
  | either(A)                    | A, whose failure may help as much as its success |
  | collect(A, Variables, New, Module:Goal) | an aggregate, with New in the place of A's goal |
  | late(Module, Form)           | a call that is known only when it runs |
  | mapped(Module, Closure, New, Goal) | maplist/2 and its like |
  | rules(Definer:Goal, Reads)   | Reads is `true` if it can reach a fact that may change |
  | tabled(Definer:Goal)         | a tabled goal that can |
  | facts(Definer:Goal, Places, Patterns) | the cells at Places may change, and rows like Patterns |
  | direct(Module:Goal)          | a goal that only unifies |
  | plain(Module:Goal)           | a type test |
  | is(Value, Expression), compare(Left, Operator, Right) | arithmetic |
  | calculation(Module:Goal)     | one whose last argument is a function of the others |
  | ordered(Left, Operator, Right, Module:Goal) | a comparison of terms, which may be dates |
  | opaque(Module:Goal)          | any other goal |
*/

%!  predicate_code(+Allowances:list, +Predicate, -Clauses:list) is det.
%
%   Clauses has a Head-Code for each clause of Predicate, a Definer:Goal.

predicate_code(Allowances, Definer:Goal, Clauses) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    findall(Head-Code,
            ( program_clause(Definer:Head, Body, _),
              term_singletons(Head-Body, Unused),
              body_code(in(Allowances, Definer, Unused), Body, Code)
            ),
            Clauses).

% What comes before a cut also keeps the later clauses from being tried.
body_code(In, Body, Code) :-
    conjuncts(Body, Goals),
    (   append(Before, [Cut|After], Goals),
        Cut == !
    ->  maplist(conjunction, [Before, After], Parts),
        maplist(code(In), Parts, [Guard, Rest]),
        Code = and(either(Guard), and(cut, Rest))
    ;   code(In, Body, Code)
    ).

%!  goal_code(+Allowances:list, +Module, @Goal, -Code) is det.
%
%   Code is that of Goal, called in Module.

goal_code(Allowances, Module, Goal, Code) :-
    code(in(Allowances, Module, []), Goal, Code).

code(In, Goal, Code) :-
    arg(2, In, Module),
    goal_form(Module, Goal, Form),
    once(form_code(Form, Module:Goal, In, Code)).

form_code(true, _, _, true).
form_code(cut, _, _, cut).
form_code(and(A, B), _, In, and(X, Y)) :- maplist(code(In), [A, B], [X, Y]).
form_code(or(A, B), _, In, or(X, Y)) :- maplist(code(In), [A, B], [X, Y]).
form_code(if(A, B, C), _, In, if(X, Y, Z)) :- branches(In, [A, B, C], [X, Y, Z]).
form_code(soft(A, B, C), _, In, soft(X, Y, Z)) :- branches(In, [A, B, C], [X, Y, Z]).
form_code(not(A), _, In, not(X)) :- code(In, A, X).
form_code(forall(A, B), _, In, not(and(X, not(Y)))) :- maplist(code(In), [A, B], [X, Y]).
form_code(catch(A, _, _), _, In, X) :- code(In, A, X).
form_code(filter(A, _, _), _, In, X) :- code(In, A, X).
form_code(call(C, Extra), Module:_, _, late(Module, call(C, Extra))).
form_code(phrase(B, List, Rest), Module:_, _, late(Module, phrase(B, List, Rest))).
form_code(map(Closure, _, New, Goal), Module:_, _, mapped(Module, Closure, New, Goal)).
form_code(in(Module, Goal), _:Written, in(Allowances, _, Unused), Code) :-
    term_variables(Written, Named),
    term_variables(Named-Goal, All),
    append(Named, Unnamed, All),
    code(in(Allowances, Module, Unnamed-Unused), Goal, Code).
form_code(collect(A, New, Goal), Module:_, in(Allowances, _, _),
          collect(X, Variables, New, Module:Goal)) :-
    term_variables(A, Variables),
    code(in(Allowances, Module, []), A, X).
form_code(user(Definer), _:Goal, in(Allowances, _, Unused), Code) :-
    predicate_kind(Definer:Goal, Kind),
    user_code(Kind, Definer:Goal, Allowances, Unused, Code).
form_code(builtin, Module:Goal, _, Code) :-
    builtin_code(Goal, Module, Code).

branches(In, [If, Then, Else], [Condition, Y, Z]) :-
    maplist(code(In), [If, Then, Else], [X, Y, Z]),
    ( Else == fail -> Condition = X ; Condition = either(X) ).

user_code(facts, Goal, Allowances, Unused, Code) :-
    Goal = _:Row,
    (   changes(Allowances, Goal)
    ->  findall(Place,
                ( member(cell(Table, Place, _), Allowances),
                  same_predicate(Table, Goal),
                  arg(Place, Row, Cell),
                  \+ ( var(Cell), shares(Cell, Unused) )
                ),
                Found),
        sort(Found, Places),
        findall(Table, ( member(rows(Table), Allowances), same_predicate(Table, Goal) ), Patterns),
        Code = facts(Goal, Places, Patterns)
    ;   predicate_property(Goal, number_of_clauses(Count)),
        Count =< 200
    ->  Code = direct(Goal)
    ;   Code = opaque(Goal)
    ).
user_code(rules, Goal, Allowances, _, rules(Goal, Reads)) :-
    ( reads_changes(Allowances, Goal) -> Reads = true ; Reads = false ).
user_code(tabled, Goal, Allowances, _, tabled(Goal)) :-
    reads_changes(Allowances, Goal).
user_code(_, Goal, _, _, opaque(Goal)).

reads_changes(Allowances, Goal) :-
    reachable(Goal, Predicates),
    member(Definer:Name/Arity, Predicates),
    functor(Head, Name, Arity),
    changes(Allowances, Definer:Head),
    !.

changes(Allowances, Goal) :-
    member(Allowance, Allowances),
    arg(1, Allowance, Table),
    same_predicate(Table, Goal),
    !.

same_predicate(Definer:A, Definer:B) :-
    functor(A, Name, Arity),
    functor(B, Name, Arity).

builtin_code(Value is Expression, _, is(Value, Expression)).
builtin_code(A = B, _, direct(system:(A = B))).
builtin_code(A \= B, _, not(direct(system:(A = B)))).
builtin_code(member(X, List), _, direct(lists:member(X, List))).
builtin_code(memberchk(X, List), _, if(direct(lists:member(X, List)), true, direct(system:fail))).
builtin_code(Goal, Module, Code) :-
    (   comparison(Goal, Left, Operator, Right)
    ->  Code = compare(Left, Operator, Right)
    ;   Goal =.. [Order, Left, Right],
        memberchk(Order-Operator, [(@<)-(<), (@>)-(>), (@=<)-(=<), (@>=)-(>=)])
    ->  Code = ordered(Left, Operator, Right, Module:Goal)
    ;   builtin_class(Goal, type)
    ->  Code = plain(Module:Goal)
    ;   functor(Goal, Name, Arity),
        memberchk(Name/Arity,
                  [round_to/4, age_on/3, days_between/3, add_days/3, add_months/3, succ/2, plus/3])
    ->  Code = calculation(Module:Goal)
    ;   Code = opaque(Module:Goal)
    ).
