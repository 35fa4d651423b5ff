:- module(zoglog_probabilistic_bodies,
          [ body_code/3,                % +Module, @Body, -Code
            code_now/2,                 % +Module:Goal, -Code
            is_certain/1,               % +Module:Goal
            whole_rows/3                % +Module, @Body, -Rows
          ]).
:- use_module(library(apply), [maplist/3, maplist/4]).
:- use_module(library(lists), [member/2, same_length/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(terms), [mapsubterms/3]).
:- use_module('../program/changes', [cached/4]).
:- use_module('../program/columns', [named_row/3]).
:- use_module('../program/effects', [finite/1, reachable/2]).
:- use_module('../program/goals', [called_goal/3, goal_form/3, has_cut/1, subgoal/3]).
:- use_module('../program/internals', [moded_table/1]).
:- use_module('../program/linking', [linked_goal/3]).
:- use_module('../program/predicates', [predicate_kind/2, program_clause/3, user_predicate/3]).
:- use_module(syntax, [problog_only/1, uncertain_body/4]).

/** <module> Bodies, made ready to ground

As in ProbLog, recursion ends whether or not a predicate is tabled. A body becomes this code, in
which each goal is a Module:Goal.

  | `true`, and(A, B), or(A, B) | |
  | plain(Goal)        | Prolog runs it. It is an error if that meets an uncertain clause |
  | certain(Goal)      | a predicate that is the same in every world, and is tabled here |
  | atom(Goal)         | a predicate whose rules are recorded |
  | refuted(Code)      | the negation of what is certain |
  | absent(Goal)       | any other negation, which is recorded |
  | if(Goal, A, B), soft(Goal, A, B) | on a plain condition |
  | first(Goal, A, B)  | if-then-else on any other |
  | collect(Inner, New, Goal) | Goal sums up, through New, the solutions of Inner in each world |
  | select(Id, Weights, Values, Value, Rest) | ProbLog's select_weighted/5 |
  | later(Goal)        | its code depends on its bindings: see code_now/2 |
*/

%!  body_code(+Module, @Body, -Code) is det.
%
%   Code shares the variables of Body.

body_code(Module, Body, Code) :-
    goal_form(Module, Body, Form),
    (   form_code(Form, Module, Body, Found)
    ->  Code = Found
    ;   plain(Module, Body, Code)
    ).

plain(Module, Goal, plain(Module:Linked)) :-
    linked_goal(Module, Goal, Linked).

form_code(true, _, _, true).
form_code(and(A, B), M, _, and(X, Y)) :- body_code(M, A, X), body_code(M, B, Y).
form_code(or(A, B), M, _, or(X, Y)) :- body_code(M, A, X), body_code(M, B, Y).
form_code(in(M, Goal), _, _, Code) :- body_code(M, Goal, Code).
form_code(if(If, Then, Else), M, Goal, Code) :- branches(if, M, If, Then, Else, Goal, Code).
form_code(soft(If, Then, Else), M, Goal, Code) :- branches(soft, M, If, Then, Else, Goal, Code).
form_code(not(Goal), M, _, Code) :-
    (   is_certain(M:Goal)
    ->  body_code(M, Goal, Inner),
        Code = refuted(Inner)
    ;   Code = absent(M:Goal)
    ).
form_code(forall(If, Then), M, _, Code) :- body_code(M, \+ (If, \+ Then), Code).
form_code(call(_, _), M, Goal, later(M:Goal)).
form_code(phrase(_, _, _), M, Goal, later(M:Goal)).
form_code(map(_, _, _, _), M, Goal, later(M:Goal)) :- \+ is_certain(M:Goal).
form_code(catch(Goal, _, _), M, _, Code) :- \+ is_certain(M:Goal), body_code(M, Goal, Code).
form_code(collect(Inner, New, Goal), M, _, collect(M:Inner, New, M:Goal)) :-
    \+ is_certain(M:Inner).
form_code(user(Definer), _, Goal, Code) :-
    functor(Goal, Name, Arity, _),
    treatment(Definer:Name/Arity, Treatment),
    Code =.. [Treatment, Definer:Goal].
form_code(builtin, M, Goal, Code) :-
    callable(Goal),
    (   problog_code(Goal, M, Found)
    ->  Code = Found
    ;   problog_only(Goal),
        \+ predicate_property(M:Goal, defined)
    ->  functor(Goal, Name, Arity, _),
        Code = plain(system:throw(error(zoglog(input, problog_only(Name/Arity)), _)))
    ).

branches(Kind, Module, If, Then, Else, Goal, Code) :-
    (   is_certain(Module:If)
    ->  plain(Module, If, plain(Condition)),
        maplist(body_code(Module), [Then, Else], Branches),
        Code =.. [Kind, Condition|Branches]
    ;   Code = later(Module:Goal)
    ).

problog_code(select_weighted(Id, Weights, Values, Value, Rest), _,
             select(Id, Weights, Values, Value, Rest)).
problog_code(select_weighted(Id, Pairs, Value, Rest), _,
             and(plain(zoglog_probabilistic_bodies:maplist(tuple, Pairs, Weights, Values)),
                 select(Id, Weights, Values, Value, Rest))).
problog_code(select_uniform(Id, Values, Value, Rest), _,
             and(plain(zoglog_probabilistic_bodies:ones(Values, Weights)),
                 select(Id, Weights, Values, Value, Rest))).
problog_code(subquery(Goal, P), M, Code) :-
    problog_code(subquery(Goal, P, []), M, Code).
problog_code(subquery(Goal, P, Evidence), M, plain(M:prob(Goal, Evidence, P))) :-
    \+ user_predicate(M, prob(_, _, _), _).

:- public tuple/3, ones/2.

tuple((Weight, Value), Weight, Value).

ones(Values, Weights) :-
    findall(1, member(_, Values), Weights).

%!  whole_rows(+Module, @Body, -Rows) is det.
%
%   Rows is Body with a variable for each column that a goal does not name, so that each row of a
%   table is an instance of its own. An aggregate stays as it is, since it would group by them.

whole_rows(Module, Body, Rows) :-
    mapsubterms(whole_row(Module), Body, Rows).

whole_row(Module, Goal, Row) :-
    (   named_row(Module, Goal, Found)
    ->  Row = Found
    ;   compound(Goal),
        goal_form(Module, Goal, Form),
        Form = collect(_, _, _),
        Row = Goal
    ).

%!  code_now(+Goal, -Code) is det.
%
%   Code is that of later(Goal), now that it is about to run.

code_now(Module:Goal, Code) :-
    goal_form(Module, Goal, Form),
    (   called_goal(Module, Form, Context:Called),
        \+ has_cut(Called)
    ->  body_code(Context, Called, Code)
    ;   Form =.. [Kind, If, Then, Else],
        memberchk(Kind, [if, soft])
    ->  (   ( Kind == soft ; ground(If) )
        ->  body_code(Module, ( \+ If, Else ; If, Then ), Code)
        ;   maplist(body_code(Module), [Then, Else], [A, B]),
            Code = first(Module:If, A, B)
        )
    ;   Form = map(_, _, _, _),
        Goal =.. [Name, Closure|Arguments],
        first_element(Name, Closure, Arguments, Body)
    ->  body_code(Module, Body, Code)
    ;   plain(Module, Goal, Code)
    ).

% Body is what a predicate of library(apply) does with a list's first element, and then the rest.
first_element(maplist, Closure, Lists, ( Lists = Ends ; Lists = Longer, Call, Rest )) :-
    same_length(Lists, Longer),
    maplist(list_parts, Longer, Elements, Tails),
    findall([], member(_, Lists), Ends),
    Call =.. [call, Closure|Elements],
    Rest =.. [maplist, Closure|Tails].
first_element(foldl, Closure, [List, V0, V],
              (   List-V = []-V0
              ;   List = [X|Xs], call(Closure, X, V0, V1), foldl(Closure, Xs, V1, V)
              )).
first_element(include, Closure, [List, In], partition(Closure, List, In, _)).
first_element(exclude, Closure, [List, Out], partition(Closure, List, _, Out)).
first_element(partition, Closure, [List, In, Out],
              (   [List, In, Out] = [[], [], []]
              ;   List = [X|Xs],
                  ( call(Closure, X) -> In-Out = [X|Ins]-Outs ; In-Out = Ins-[X|Outs] ),
                  partition(Closure, Xs, Ins, Outs)
              )).

list_parts([Head|Tail], Head, Tail).

		 /*******************************
		 *          PREDICATES          *
		 *******************************/

%!  is_certain(+Goal) is semidet.
%
%   Goal, a Module:Body, can be decided while grounding.

is_certain(Module:Body) :-
    \+ ( subgoal(Module, Body, Context:Goal), recorded_goal(Context, Goal) ).

recorded_goal(Module, Goal) :-
    (   \+ callable(Goal)
    ->  true
    ;   user_predicate(Module, Goal, Definer)
    ->  functor(Goal, Name, Arity, _),
        treatment(Definer:Name/Arity, atom)
    ;   problog_code(Goal, Module, _)
    ).

% The cuts of a predicate need Prolog's own order, so it is left to Prolog.
treatment(Module:Name/Arity, Treatment) :-
    cached(Module, treatment(Module:Name/Arity), Treatment,
           ( functor(Head, Name, Arity),
             predicate_kind(Module:Head, Kind),
             (   (   memberchk(Kind, [facts, primitive])
                 ;   moded_table(Module:Head)
                 ;   clause(Module:Head, Body), has_cut(Body)
                 )
             ->  Treatment = plain
             ;   (   Predicate = Module:Name/Arity
                 ;   reachable(Module:Head, Predicates), member(Predicate, Predicates)
                 ),
                 needs_recording(Predicate)
             ->  Treatment = atom
             ;   ( Kind == (tabled) ; finite(Module:Head) )
             ->  Treatment = plain
             ;   Treatment = certain
             )
           )).

% It is uncertain, or makes a call that might be, or recurses through a negation.
needs_recording(Module:Name/Arity) :-
    functor(Head, Name, Arity),
    cached(Module, needs_recording(Module:Name/Arity), Needs,
           (   predicate_kind(Module:Head, Kind),
               memberchk(Kind, [rules, tabled]),
               (   clause(Module:Head, Stored),
                   uncertain_body(Stored, _, _, _)
               ;   program_clause(Module:Head, Body, _),
                   (   subgoal(Module, Body, Context:Goal),
                       \+ ( callable(Goal), user_predicate(Context, Goal, _) ),
                       recorded_goal(Context, Goal)
                   ;   sub_term(Negation, Body),
                       callable(Negation),
                       goal_form(Module, Negation, Form),
                       ( Form = not(_) ; Form = forall(_, _) ),
                       reachable(Module:Negation, Below),
                       memberchk(Module:Name/Arity, Below)
                   )
               )
           ->  Needs = true
           ;   Needs = false
           )),
    Needs == true.
