:- module(zoglog_program_recursion,
          [ left_recursive_clauses/2    % +Root, -Clauses
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(varnumbers), [varnumbers/2]).
:- use_module(builtins, [builtin_class/2]).
:- use_module(goals, [conjuncts/2, cut_guard/2, goal_form/3]).
:- use_module(graphs, [components/3]).
:- use_module(predicates, [predicate_kind/2, program_clause/3, program_predicate/2]).

/** <module> Left recursion

A first call is made with nothing done since the head was matched. The predicates that reach
themselves by first calls are found first. Among those, calls are followed with their arguments, cut
off at a small size, and a clause is left-recursive if it lies on a circle of such calls.
*/

%!  left_recursive_clauses(+Root, -Clauses:list) is det.
%
%   Clauses has a Ref-Name/Arity for each left-recursive clause of an untabled predicate.

left_recursive_clauses(Root, Clauses) :-
    findall(Call, ( program_predicate(Root, Head), general_call(Head, Call) ), Starts),
    components(first_predicates, Starts, Groups),
    findall(Clause, ( member(Group, Groups), circling(Group, Clause) ), Found),
    sort(Found, Clauses).

general_call(Module:Goal, Call) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    frozen_call(Module:Head, Call).

frozen_call(Module:Goal, Module:Call) :-
    size_abstract_term(6, Goal, Small),
    copy_term(Small, Call),
    numbervars(Call, 0, _).

first_predicates(Call, Callees) :-
    findall(Next, step(Call, _, Next), Steps),
    sort(Steps, Distinct),
    findall(Callee, ( member(Next, Distinct), general_call(Next, Callee) ), Callees).

circling(Group, Ref-Name/Arity) :-
    members(Group, Within),
    components(first_calls(Within), Group, Circles),
    member(Circle, Circles),
    members(Circle, Round),
    member(Call, Circle),
    step(Call, Ref, Next),
    trie_lookup(Round, Next, _),
    Call = _:Goal,
    functor(Goal, Name, Arity).

members(Calls, Trie) :-
    trie_new(Trie),
    forall(member(Call, Calls), trie_insert(Trie, Call, true)).

first_calls(Within, Call, Calls) :-
    findall(Next,
            ( step(Call, _, Next), general_call(Next, General), trie_lookup(Within, General, _) ),
            Calls).

% By the clause Ref, Call leads to the first call Next, which takes no argument apart.
step(Module:Call, Ref, Next) :-
    varnumbers(Call, Goal),
    predicate_kind(Module:Goal, rules),
    copy_term(Goal, Asked),
    program_clause(Module:Goal, Body, Ref),
    Body \== true,
    ( \+ \+ commits(Asked, Goal, Body) -> ! ; true ),
    first_call(Module, Body, First),
    \+ takes_apart(Module, Ref),
    frozen_call(First, Next).

first_call(Module, Body, First) :-
    goal_form(Module, Body, Form),
    (   Form = user(Definer)
    ->  First = Definer:Body
    ;   ( Form = and(Goal, _) ; Form = or(Goal, _) ; Form = or(_, Goal) ; Form = if(Goal, _, _) ),
        first_call(Module, Goal, First)
    ).

takes_apart(Module, Ref) :-
    clause(Module:Head, Body, Ref),
    compound(Head),
    forall(first_call(Module, Body, _:Goal),
           ( arg(Position, Head, Whole),
             compound(Whole),
             compound(Goal),
             ( functor(Head, Name, Arity), functor(Goal, Name, Arity) -> At = Position ; true ),
             arg(At, Goal, Part),
             Part \== Whole,
             sub_term(Sub, Whole),
             Sub == Part
           )).

% Every instance of Asked gets as far as the cut of the clause, whose head has made it Goal.
commits(Asked, Goal, Body) :-
    cut_guard(Body, Guard),
    conjuncts(Guard, Tests),
    catch(maplist(surely, Tests), error(_, _), fail),
    subsumes_term(Goal, Asked).

surely(Test) :-
    builtin_class(Test, Class),
    (   ( Test = (_ = _) ; ground(Test) ; Class == type, Test \= var(_) )
    ->  call(Test)
    ).
