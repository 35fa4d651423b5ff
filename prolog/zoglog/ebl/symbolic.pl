:- module(zoglog_ebl_symbolic,
          [ with_outline/2,             % +Outline, :Goal
            example_runs/3,             % +Definer:Modes, +Inputs, -Runs
            replayed_run/3,             % +Definer:Modes, +Answers, -Run
            all_runs/2,                 % +Definer:Modes, -Runs
            mode_arguments/4            % +Modes, ?Goal, ?Inputs, ?Outputs
          ]).
:- use_module(library(apply), [maplist/2, maplist/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module('../program/builtins', [builtin_class/2, pure_builtin/1, type_classes/2]).
:- use_module('../program/goals', [aggregate_parts/5, called_goal/3, goal_form/3, subgoal/3]).
:- use_module('../program/predicates', [unlinked_clause/2]).
:- use_module(symbols).

/** <module> Running Prolog's search on symbols

The whole search for a first answer is followed, with its dead ends and cuts, on inputs that are
symbols (see symbols.pl). Any input that answers the questions of a path in the same way takes
the same search to the same leaf. So a path is a rule that gives exactly the theory's first answer,
failure or error, whatever the theory does with cut, negation or var/1.

The run gives up at a side effect, before it happens, and at whatever else it cannot follow.
*/

:- meta_predicate with_outline(+, 0).

:- thread_local callee/5.               % Name, Arity, Module, Treatment, Pure

%!  with_outline(+Outline:list, :Goal) is semidet.
%
%   Run Goal once. The other predicates here need Outline to be that of their predicate.

with_outline(Outline, Goal) :-
    retractall(callee(_, _, _, _, _)),
    forall(member(callee(Module:Name/Arity, Treatment, Pure), Outline),
           assertz(callee(Name, Arity, Module, Treatment, Pure))),
    once(Goal).

%!  mode_arguments(+Modes, ?Goal, ?Inputs:list, ?Outputs:list) is det.
%
%   Inputs and Outputs are the arguments of Goal where Modes has `+` and `-`.

mode_arguments(Modes, Goal, Inputs, Outputs) :-
    Modes =.. [Name|Each],
    moded(Each, Arguments, Inputs, Outputs),
    Goal =.. [Name|Arguments].

moded([], [], [], []).
moded([Mode|Modes], [Argument|Arguments], Inputs0, Outputs0) :-
    (   Mode == (+)
    ->  Inputs0-Outputs0 = [Argument|Inputs]-Outputs
    ;   Inputs0-Outputs0 = Inputs-[Argument|Outputs]
    ),
    moded(Modes, Arguments, Inputs, Outputs).

%!  example_runs(+Predicate, +Inputs:list, -Runs:list) is semidet.
%
%   Runs are the paths that the call with the ground Inputs takes. Fails if it cannot be followed
%   to its end.

example_runs(Predicate, Inputs, Runs) :-
    runs(Predicate, example(Inputs), 500 000, Runs).

%!  replayed_run(+Predicate, +Answers:list, -Run) is semidet.
%
%   Run is the path that has exactly these Answers. No goal of the user's is called.

replayed_run(Predicate, Answers, run(Path, Leaf)) :-
    runs(Predicate, answers(Answers, stop), 500 000, [run(Path, Leaf)]),
    pairs_values(Path, Answers),
    \+ memberchk(value(_, _)-0, Path).

%!  all_runs(+Predicate, -Runs:list) is semidet.
%
%   Runs are all the paths that there are. Fails if there are too many, or one cannot be followed.

all_runs(Predicate, Runs) :-
    statistics(inferences, Start),
    Limit is Start + 30 000 000,
    explored([[]], Predicate, 4000-Limit, Runs).

explored([], _, _, []).
explored([Prefix|Pending], Predicate, Room-Limit, [run(Path, Leaf)|Runs]) :-
    Room > 0,
    statistics(inferences, Now),
    Now < Limit,
    runs(Predicate, answers(Prefix, explore), 5000, [run(Path, Leaf)]),
    length(Path, Length),
    Length =< 100,
    length(Prefix, Count),
    length(Given, Count),
    append(Given, New, Path),
    findall(Other,
            ( append(Before, [Question-_|_], New),
              Question \= value(_, _),
              pairs_values(Before, Ones),
              append(Ones, [0], Turn),
              append(Prefix, Turn, Other)
            ),
            Others),
    append(Others, Pending, Later),
    Left is Room - 1,
    explored(Later, Predicate, Left-Limit, Runs).

runs(Module:Modes, Oracle, Fuel, Runs) :-
    mode_arguments(Modes, Goal, Inputs, Outputs),
    functor(Goal, Name, Arity),
    callee(Name, Arity, Module, unfolded(_), _),
    catch(( begin_run(Oracle, Fuel, Inputs),
            (   solve(Goal, Module, _)
            ->  numbervars(Outputs, 1, _, [functor_name('$unbound')]),
                end_path(answer(Outputs))
            ;   end_path(failure)
            )
          ),
          Ball,
          stopped(Ball)),
    ended_runs(Runs).

% An error, or a ball of the theory's own, is left for the theory to throw. A limit is not ours.
stopped(Ball) :-
    (   Ball == zoglog_run(done)
    ->  true
    ;   memberchk(Ball, [inference_limit_exceeded, time_limit_exceeded, time_limit_exceeded(_)])
    ->  throw(Ball)
    ).

		 /*******************************
		 *           CONTROL            *
		 *******************************/

solve(Goal, Module, Cut) :-
    spend,
    (   ( \+ callable(Goal) ; symbol(Goal) )
    ->  give_up
    ;   functor(Goal, Name, Arity, _),
        callee(Name, Arity, Module, Treatment, _)
    ->  solve_call(Treatment, Goal, Module)
    ;   goal_form(Module, Goal, Form),
        form(Form, Goal, Module, Cut)
    ).

opaque(Goal, Module) :-
    prolog_current_choice(Cut),
    solve(Goal, Module, Cut).

form(true, _, _, _).
form(cut, _, _, Cut) :- prolog_cut_to(Cut).
form(and(A, B), _, M, Cut) :- solve(A, M, Cut), solve(B, M, Cut).
form(or(A, B), _, M, Cut) :- ( solve(A, M, Cut) ; solve(B, M, Cut) ).
form(if(If, A, B), _, M, Cut) :- ( opaque(If, M) -> solve(A, M, Cut) ; solve(B, M, Cut) ).
form(soft(If, A, B), _, M, Cut) :-
    generators(Count),
    (   opaque(If, M)
    *-> ( generators(Count) -> true ; give_up ),   % "no more solutions" would look like "none"
        solve(A, M, Cut)
    ;   solve(B, M, Cut)
    ).
form(in(M, Goal), _, _, Cut) :- solve(Goal, M, Cut).
form(not(Goal), Negation, M, _) :-
    (   Negation = tnot(_)
    ->  give_up
    ;   callable(Goal),
        functor(Goal, Name, Arity, _),
        callee(Name, Arity, M, facts, _)
    ->  \+ residual(lookup, M:Goal, [])
    ;   \+ opaque(Goal, M)
    ).
form(call(Closure, Extra), _, M, _) :-
    (   \+ ( strip_module(Closure, _, Plain), symbol(Plain) ),
        called_goal(M, call(Closure, Extra), Context:Goal)
    ->  opaque(Goal, Context)
    ;   give_up
    ).
form(phrase(_, _, _), Goal, M, _) :- postpone(each, M:Goal).
form(catch(_, _, _), Goal, M, _) :- postpone(each, M:Goal).
form(filter(_, _, _), Goal, M, _) :- postpone(each, M:Goal).
form(forall(_, _), Goal, M, _) :- postpone(test, M:Goal, []).
form(collect(_, _, _), Goal, M, _) :-
    aggregate_parts(Goal, Yields, _, Result, Grouping),
    (   Grouping == none,
        functor(Goal, _, 3)
    ->  term_variables(Result, Outputs),
        postpone(test, M:Goal, Outputs)
    ;   Grouping = by(Free),
        atom(Yields)
    ->  term_variables(Free-Result, Outputs),
        postpone(each, M:Goal, Outputs)
    ;   postpone(each, M:Goal)
    ).
form(map(Closure, _, _, _), Goal, M, _) :-
    (   Goal =.. [maplist, _|Lists]
    ->  mapped(Lists, Closure, M)
    ;   postpone(each, M:Goal)
    ).
form(user(_), _, _, _) :- give_up.      % known only at run time, and so not in the outline
form(builtin, Goal, _, _) :-
    Goal \== fail,
    give_up.

mapped(Lists, _, _) :-
    maplist(unify([]), Lists).
mapped(Lists, Closure, Module) :-
    maplist(list_cell, Lists, Heads, Tails),
    form(call(Closure, Heads), _, Module, _),
    mapped(Tails, Closure, Module).

list_cell(List, Head, Tail) :-
    unify(List, [Head|Tail]).

		 /*******************************
		 *            CALLS             *
		 *******************************/

solve_call(unfolded(Calls), Goal, Module) :-
    (   Calls == all
    ->  by_clauses(Goal, Module)
    ;   by_clauses(Goal, Module)
    ->  true
    ).
solve_call(facts, Goal, Module) :-
    term_variables(Goal, Outputs),
    (   Outputs == []
    ->  residual(lookup, Module:Goal, [])
    ;   residual(each, Module:Goal, Outputs)
    ).
solve_call(opaque, Goal, Module) :-
    postpone(each, Module:Goal).
solve_call(builtin, Goal, Module) :-
    (   on_symbols(Goal, Module, Run)
    ->  call(Run)
    ;   function(Goal, Determinism)
    ->  resolved(Goal, Known),
        (   \+ pure_builtin(Module:Known)
        ->  give_up
        ;   \+ symbolic(Known),
            \+ ( ordering(Goal), term_variables(Known, [_, _|_]) )
        ->  call(Module:Known),
            spend
        ;   Goal = (Value is Expression),
            var(Value),
            ground(Expression)
        ->  postpone(value, Module:Goal)
        ;   postpone(Determinism, Module:Goal)
        )
    ;   postpone(each, Module:Goal)
    ).

by_clauses(Goal, Module) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    prolog_current_choice(Cut),
    unlinked_clause(Module:Head, Body),
    unify(Goal, Head),
    solve(Body, Module, Cut).

% The learned rule will call Goal when it is used.
postpone(Kind, Goal) :-
    term_variables(Goal, Outputs),
    postpone(Kind, Goal, Outputs).

postpone(Kind, Module:Goal, Outputs) :-
    (   forall(subgoal(Module, Goal, Part), harmless(Part))
    ->  residual(Kind, Module:Goal, Outputs)
    ;   give_up
    ).

harmless(Module:Goal) :-
    callable(Goal),
    functor(Goal, Name, Arity, _),
    (   callee(Name, Arity, Module, Treatment, Pure)
    ->  Pure == true,
        ( Treatment == builtin -> pure_builtin(Module:Goal) ; true )
    ;   Goal == fail
    ).

% Built-ins whose work on symbols is known.
on_symbols(fail, _, fail).
on_symbols(false, _, fail).
on_symbols(A = B, _, unify(A, B)).
on_symbols(A \= B, _, \+ unify(A, B)).
on_symbols(A == B, _, identical(A, B)).
on_symbols(A \== B, _, \+ identical(A, B)).
on_symbols(Goal, _, has_type(Type, Term)) :-
    compound(Goal),
    compound_name_arguments(Goal, Type, [Term]),
    type_classes(Type, _).
on_symbols(Goal, _, ( Known =.. Parts, unify(Parts, List) )) :-
    Goal = (Term =.. List),
    outer(Term, Known),
    nonvar(Known),
    \+ symbol(Known),
    ( var(List) ; is_list(List), List = [Name|_], ( var(Name) ; atom(Name) ) ).
on_symbols(length(List, Count), _, ( length(Cells, Length), spend )) :-
    spine(List, Cells),
    outer(Count, Length),
    \+ symbol(Length).
on_symbols(length(List, Count), Module, postpone(test, Module:length(List, Count))) :-
    ground(List).
on_symbols(member(X, List), _, element(X, List)).
on_symbols(memberchk(X, List), _, first_element(X, List)).
on_symbols(append(A, B, List), _, appended(A, B, List)).
on_symbols(select(X, List, Rest), _, selected(X, List, Rest)).

spine(List, Cells) :-
    outer(List, Known),
    (   ( var(Known) ; Known == [] )
    ->  Cells = Known
    ;   Known = [_|Tail],
        Cells = [_|Rest],
        spine(Tail, Rest)
    ).

element(X, List) :-
    spend,
    unify(List, [Head|Tail]),
    ( unify(X, Head) ; element(X, Tail) ).

first_element(X, List) :-
    spend,
    (   unify(List, [Head|Tail])
    ->  ( unify(X, Head) -> true ; first_element(X, Tail) )
    ;   \+ unify(List, []),
        give_up                         % a type error
    ).

appended(A, B, List) :-
    spend,
    (   unify(A-B, []-List)
    ;   unify(A-List, [Head|Tail]-[Head|Rest]),
        appended(Tail, B, Rest)
    ).

selected(X, List, Rest) :-
    spend,
    unify(List, [Head|Tail]),
    (   unify(X-Rest, Head-Tail)
    ;   unify(Rest, [Head|Later]),
        selected(X, Tail, Later)
    ).

% Built-ins that depend on their arguments alone, so that those without symbols are run now. Saved
% rules rest on which these are.
function(Goal, test) :-
    (   builtin_class(Goal, Class)
    ->  memberchk(Class, [evaluation, comparison, order])
    ;   functor(Goal, Name, Arity, _),
        memberchk(Name/Arity,
                  [ (=..)/2, succ/2, msort/2, sort/2, atom_length/2, atom_codes/2, atom_chars/2,
                    atom_number/2, copy_term/2, compare/3, functor/3, plus/3
                  ])
    ).
function(between(_, _, _), each).
function(arg(_, _, _), each).
function(atom_concat(_, _, _), each).

% The order of variables is not the same in every run.
ordering(Goal) :-
    (   builtin_class(Goal, order)
    ;   memberchk(Goal, [msort(_, _), sort(_, _), compare(_, _, _)])
    ).
