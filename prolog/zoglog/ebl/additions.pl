:- module(zoglog_ebl_additions,
          [ addition/4,                 % +Definer:Row, +Named, -Changes, -Oddness
            circular/1                  % +Definer:Row
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [member/2, nth1/3, numlist/3]).
:- use_module(library(solution_sequences), [call_nth/2, limit/2]).
:- use_module(keys, [is_key/2]).

/** <module> Which new facts make sense beside the recorded ones

Nobody declares that a person has one age, or is not their own parent. So a new fact must keep to
what the recorded facts of its predicate keep to.
*/

%!  addition(+Row, +Named:list, -Changes:list, -Oddness:number) is semidet.
%
%   Changes make Row, a Definer:Fact, true. They add it, or alter the fact that it would contradict.
%   Named are the constants of the goal. Oddness is 0 if Row has one of them, and at least 1 if it
%   has some other name that is new to its column. Fails if Row makes no sense.

addition(Definer:Row, Named, Changes, Oddness) :-
    Row =.. [_|Cells],
    \+ reflexive(Definer:Row),
    (   rival(Definer:Row, Named, Rival)
    ->  \+ circular(Definer:Row),
        findall(set(Definer:Rival, Place, New),
                ( nth1(Place, Cells, New), \+ arg(Place, Rival, New) ),
                Changes)
    ;   Changes = [add(Definer:Row)]
    ),
    (   misplaced(Definer:Row, Named)
    ->  Oddness = 1
    ;   member(Cell, Cells), memberchk(Cell, Named)
    ->  Oddness = 0
    ;   Oddness = 0.2
    ).

% As parent(don, don).
reflexive(Definer:Row) :-
    two_names(Row, First, Second, Same, Same),
    \+ ( sample(Definer:Row, Other), arg(First, Other, Value), arg(Second, Other, Value) ).

%!  circular(+Row) is semidet.
%
%   Row would close the first circle, as parent(don, ann) does where ann is an ancestor of don. That
%   is dear to find out, so it is asked of a fact to add only once the fact is known to help.

circular(Definer:Row) :-
    two_names(Row, First, Second, A, B),
    A \== B,
    on_circle(Definer:Row, First, Second),
    \+ ( sample(Definer:Row, Other), on_circle(Definer:Other, First, Second) ).

on_circle(Definer:Row, First, Second) :-
    arg(First, Row, Start),
    arg(Second, Row, Next),
    trie_new(Seen),
    limit(200, led_to(Definer:Row, First-Second, Seen, Next, Name)),
    Name == Start,
    !.

led_to(Definer:Row, First-Second, Seen, From, Name) :-
    blank(Definer:Row, Definer:Link),
    arg(First, Link, From),
    arg(Second, Link, To),
    findall(Place, ( arg(Place, Row, _), Place \== First, Place \== Second ), Others),
    maplist(agree(Row, Link), Others),
    clause(Definer:Link, true),
    trie_insert(Seen, To),
    ( Name = To ; led_to(Definer:Row, First-Second, Seen, To, Name) ).

two_names(Row, First, Second, A, B) :-
    Row =.. [_|Cells],
    nth1(First, Cells, A),
    nth1(Second, Cells, B),
    First < Second,
    \+ plain_value(A),
    \+ plain_value(B).

plain_value(Value) :-
    ( number(Value) ; Value = date(_, _, _) ; memberchk(Value, [true, false, yes, no]) ),
    !.

recorded(Fact) :-
    \+ \+ clause(Fact, true).

sample(Table, Row) :-
    blank(Table, Any),
    limit(200, clause(Any, true)),
    Any = _:Row.

blank(Definer:Row, Definer:Any) :-
    functor(Row, Name, Arity),
    functor(Any, Name, Arity).

% Rival has the key of Row. In a small table a column may be unique by chance, so a fact is not
% replaced there merely to put one of the goal's constants in the place of somebody else.
rival(Definer:Row, Named, Rival) :-
    functor(Row, _, Arity),
    Arity > 1,
    (   Key = [1]
    ;   arg(Arity, Row, Last),
        plain_value(Last),
        Leading is Arity - 1,
        numlist(1, Leading, Key)
    ),
    is_key(Definer:Row, Key),
    blank(Definer:Row, Definer:Rival),
    maplist(agree(Row, Rival), Key),
    once(clause(Definer:Rival, true)),
    (   blank(Definer:Row, Any),
        call_nth(clause(Any, true), 10)
    ->  true
    ;   \+ ( arg(Place, Row, New),
             \+ arg(Place, Rival, New),
             \+ plain_value(New),
             memberchk(New, Named)
           )
    ),
    !.

agree(Row, Other, Place) :-
    arg(Place, Row, Cell),
    arg(Place, Other, Cell).

% As a user in the column of groups.
misplaced(Definer:Row, Named) :-
    compound(Row),
    arg(Place, Row, Value),
    \+ memberchk(Value, Named),
    \+ plain_value(Value),
    blank(Definer:Row, Definer:Any),
    arg(Place, Any, Value),
    \+ recorded(Definer:Any),
    !.
