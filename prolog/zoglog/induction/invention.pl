:- module(zoglog_induction_invention,
          [ invented/4                  % +Module, +Code, +Predicates, -Invented
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../program/predicates', [user_predicate/3]).
:- use_module(background, [described/4, fits/4, place_goal/4]).
:- use_module(scoring, [define/2]).

/** <module> New predicates: unions and chains of relations

A link is two places of a predicate that hold the same kind of thing, as in `mother(A, B)`. Two
links of one kind have a union, and links that follow one another have a chain, which is recursive
and tabled. Rules may use them as they use the user's own, and so recur over facts.
*/

%!  invented(+Module, +Code, +Predicates:list, -Invented:list) is det.
%
%   Invented are predicates, as in background.pl, which are now defined in the module Code.

invented(Module, Code, Predicates, Invented) :-
    findall(Link, limit(6, link(Predicates, Link)), Links),
    findall([One, Other], limit(3, alike(Links, One, Other)), Unions),
    findall(Name-Clauses,
            (   member(Union, Unions),
                definition(Module, Union, union, Name, Clauses)
            ;   ( member(Link, Links), Union = [Link] ; member(Union, Unions) ),
                once(leads_on(Union)),
                definition(Module, Union, chain, Name, Clauses)
            ),
            Definitions),
    maplist(defined(Code), Definitions, Invented).

% A link is link(Name, From, To, Goal).
link(Predicates, link(Name, From, To, Goal)) :-
    member(Predicate, Predicates),
    Predicate = predicate(_:Table, Kind, Places),
    append(_, [Start|Later], Places),
    member(End, Later),
    Start = place(_, StartRole, Reach, _),
    End = place(Index, Role, _, Sample),
    Reach \== broad,
    StartRole \== ignored,
    Role \== ignored,
    place_goal(Predicate, Start, From, Goal),
    Goal = _:Plain,
    arg(Index, Plain, To),
    Kind == facts,
    StartRole \== amount,
    (   Places = [_, _]
    ->  Name = Table
    ;   ( Reach == unique ; Role = reference(_) ),
        atomic_list_concat([Table, Index], '_', Name)
    ),
    once(fits(Role, Sample, Predicate, Start)),
    \+ ( memberchk(Role, [plain, amount]), Sample = [Number|_], number(Number),
         Reach == unique, arg(3, End, unique)
       ),
    once(leads_on([link(Name, From, To, Goal)])).

alike(Links, One, Other) :-
    append(_, [One|Later], Links),
    member(Other, Later),
    \+ \+ ( step([One], _, Shared), ( step([Other], _, Shared) ; step([Other], Shared, _) ) ).

step(Links, From, To) :-
    member(Link, Links),
    copy_term(Link, link(_, From, To, Goal)),
    call(Goal).

% Two steps lead somewhere that one does not.
leads_on(Links) :-
    \+ \+ ( limit(2000, ( step(Links, From, Between), step(Links, Between, To) )),
            To \== From,
            \+ step(Links, From, To)
          ).

definition(Module, Links, Shape, Name, Clauses) :-
    maplist(arg(1), Links, Names),
    atomic_list_concat(Names, '_or_', Union),
    ( Shape == chain -> atom_concat(Union, '_chain', Wanted) ; Wanted = Union ),
    unused(Module, Wanted, Name),
    findall(Clause, defining(Shape, Links, Name, Clause), Clauses).

unused(Module, Wanted, Name) :-
    functor(Head, Wanted, 2),
    (   user_predicate(Module, Head, _)
    ->  atom_concat(Wanted, '_new', Next),
        unused(Module, Next, Name)
    ;   Name = Wanted
    ).

defining(chain, _, Name, (:- table(Name/2))).
defining(_, Links, Name, (Head :- Goal)) :-
    member(link(_, From, To, Goal), Links),
    Head =.. [Name, From, To].
defining(chain, Links, Name, (Head :- Goal, Rest)) :-
    member(link(_, From, Between, Goal), Links),
    Head =.. [Name, From, To],
    Rest =.. [Name, Between, To].

defined(Code, Name-Clauses, Predicate) :-
    define(Code, Clauses),
    described(Code:Name/2, invented(Clauses), [], Predicate).
