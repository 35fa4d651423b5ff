:- module(zoglog_ebl_copies,
          [ copyable/1,                 % +Definer:Head
            copy_predicate/4,           % +Definer:Head, +Copy, :Redirect, +Once
            redirected/4                % :Redirect, +Module, +Body, -New
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../program/builtins', [builtin_class/2]).
:- use_module('../program/generated', [note_original/2, renamed/3]).
:- use_module('../program/goals', [aggregate_parts/5, called_goal/3, conjuncts/2, goal_form/3]).
:- use_module('../program/linking', [linked_clause/3]).
:- use_module('../program/predicates', [declared_learnable/1, predicate_kind/2, unlinked_clause/2]).
:- use_module(operational, [peculiar/1]).

/** <module> Private copies of the user's predicates

The user's clauses stay as they are, for proofs to cite. A copy calls other copies directly, so a
recursive learnable predicate passes through its wrapper once, and not at every level.
*/

:- meta_predicate copy_predicate(+, +, 3, +), redirected(2, +, +, -).

%!  copyable(+Predicate) is semidet.
%
%   A copy of the clauses of Predicate, a Definer:Head, does what it does.

copyable(Predicate) :-
    predicate_kind(Predicate, rules),
    \+ peculiar(Predicate),
    predicate_property(Predicate, number_of_clauses(Count)),
    Count =< 5000.

%!  copy_predicate(+Predicate, +Copy, :Redirect, +Once:boolean) is det.
%
%   Define Copy, a Module:Name, as Predicate, a Definer:Head. Where call(Redirect, Head,
%   Definer:Goal, New) holds, a clause calls New for Goal. If Once, the copy has one solution.

copy_predicate(Module:Any, Code:Name, Redirect, Once) :-
    functor(Any, Original, Arity),
    functor(Head, Original, Arity),
    findall(Head-Body, unlinked_clause(Module:Head, Body), Clauses),
    forall(append(_, [Each-Body|Later], Clauses),
           ( redirected(call(Redirect, Each), Module, Body, New),
             renamed(Each, Name, Renamed),
             (   Once == true,
                 \+ determinate(Module, Body, Later)
             ->  linked_clause(Module, (Renamed :- New, !), Linked)
             ;   linked_clause(Module, (Renamed :- New), Linked)
             ),
             assertz(Code:Linked)
           )),
    compile_predicates([Code:Name/Arity]),
    note_original(Code:Name/Arity, Module:Original/Arity).

% No choice is left when the clause ends, so it needs no cut that would spoil its last call.
determinate(Module, Body, Later) :-
    conjuncts(Body, Goals),
    (   append(_, [Cut|Rest], Goals),
        Cut == !
    ;   Later == [],
        Rest = Goals
    ),
    forall(member(Goal, Rest), one_solution(Module, Goal)),
    !.

one_solution(Module, Goal) :-
    goal_form(Module, Goal, Form),
    (   Form = user(Definer)
    ->  declared_learnable(Definer:Goal)
    ;   Form = if(_, Then, Else)
    ->  determinate(Module, Then, []),
        determinate(Module, Else, [])
    ;   Form == builtin
    ->  ( builtin_class(Goal, _) -> true ; memberchk(Goal, [succ(_, _), fail]) )
    ;   Form = not(_)
    ).

%!  redirected(:Redirect, +Module, +Body, -New) is det.
%
%   New does in any module what Body does in Module, but calls Other for each call to a user's
%   predicate for which call(Redirect, Definer:Goal, Other) holds.

redirected(Redirect, Module, Body, New) :-
    goal_form(Module, Body, Form),
    (   inner(Form, Body, Parts, Shell)
    ->  parts_redirected(Parts, Redirect, Module),
        New = Shell
    ;   Form = in(Inner, Goal)
    ->  redirected(Redirect, Inner, Goal, New)
    ;   Form = user(Definer),
        call(Redirect, Definer:Body, Other)
    ->  New = Other
    ;   collected(Form, Redirect, Module, Collect)
    ->  New = Module:Collect
    ;   Form == builtin,
        builtin_class(Body, _)
    ->  New = Body
    ;   New = Module:Body
    ).

inner(true, _, [], true).
inner(cut, _, [], !).
inner(and(A, B), _, [A-X, B-Y], (X, Y)).
inner(or(A, B), _, [A-X, B-Y], (X ; Y)).
inner(if(A, B, C), _, [A-X, B-Y, C-Z], (X -> Y ; Z)).
inner(soft(A, B, C), _, [A-X, B-Y, C-Z], (X *-> Y ; Z)).
inner(not(A), Goal, [A-X], \+ X) :- Goal \= tnot(_).

% These take a goal or a closure, and do not mind what module it is in.
collected(collect(Inner, zoglog_ebl_copies:New, Goal), Redirect, Module, Goal) :-
    aggregate_parts(Goal, list, _, _, none),
    redirected(Redirect, Module, Inner, New).
collected(map(Closure, Count, Code:New, Goal), Redirect, Module, Goal) :-
    callable(Closure),
    length(Extra, Count),
    called_goal(Module, call(Closure, Extra), Context:Called),
    goal_form(Context, Called, user(Definer)),
    call(Redirect, Definer:Called, Code:Other),
    Other =.. Parts,
    once(( append(Given, Rest, Parts), Rest == Extra )),
    New =.. Given.

parts_redirected([], _, _).
parts_redirected([Part-New|Parts], Redirect, Module) :-
    redirected(Redirect, Module, Part, New),
    parts_redirected(Parts, Redirect, Module).
