:- module(zoglog_ebl_simplifying,
          [ simplified/3                % +Module, +Goals, -Fewer
          ]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3]).
:- use_module(library(lists), [member/2, reverse/2]).
:- use_module('../program/builtins', [builtin_class/2, evaluates/2, pure_builtin/1]).
:- use_module(conditions, [decided/2]).
:- use_module(implication, [without_implied/3]).
:- use_module(keys, [common_row/3, fact_row/3, row_key/3]).
:- use_module(variables, [alike_but_free/2, known/1, mark/2]).

/** <module> A rule's conditions, as few as say the same

Merging two goals unifies them, which can only make the rule hold of less. So it is sound whatever
the facts become, and while a key tells the rows apart it loses nothing.
*/

%!  simplified(+Module, +Goals:list, -Fewer:list) is det.
%
%   Fewer hold only where Goals do. These have no side effect, and their variables are marked as
%   variables.pl says. Some become bound.

simplified(Module, Goals, Fewer) :-
    merged(Module, Goals, Merged),
    without_implied(Module, Merged, Fewer).

% One merge may bind what an earlier goal needed for another.
merged(Module, Goals, Merged) :-
    foldl(added(Module), Goals, [], Reversed),
    reverse(Reversed, Fewer),
    ( Fewer == Goals -> Merged = Goals ; merged(Module, Fewer, Merged) ).

added(Module, Written, Earlier, Goals) :-
    plain_goal(Module, Written, Goal),
    ( needless(Goal, Module, Earlier) -> Goals = Earlier ; Goals = [Goal|Earlier] ).

plain_goal(Module, Written, Goal) :-
    (   known(Written),
        fact_row(Module, Written, Module:Row)
    ->  mark(ground, Row),
        Goal = Row
    ;   evaluates(Written, _)
    ->  Written =.. [Name, Left0, Right0],
        ( Name == (is) -> Left = Left0 ; folded(Left0, Left) ),
        folded(Right0, Right),
        Goal =.. [Name, Left, Right]
    ;   Goal = Written
    ).

folded(Expression, Folded) :-
    (   compound(Expression)
    ->  compound_name_arguments(Expression, Name, Arguments),
        maplist(folded, Arguments, Values),
        compound_name_arguments(Simpler, Name, Values),
        (   maplist(number, Values),
            pure_builtin(system:(_ is Simpler)),
            catch(Folded is Simpler, error(_, _), fail)
        ->  true
        ;   Simpler = Folded - Zero,
            Zero == 0
        ->  true
        ;   Folded = Simpler
        )
    ;   Folded = Expression
    ).

needless(Value is Number, _, _) :-
    number(Number),
    known(Value),
    Value = Number.
needless(Goal, _, _) :-
    builtin_class(Goal, _),
    decided(Goal, true).
needless(Goal, _, Earlier) :-
    function(Goal, Call, Result),
    member(Before, Earlier),
    function(Before, Same, Found),
    alike_but_free(Call, Same),
    Result = Found.
needless(Goal, _, Earlier) :-
    known(Goal),
    member(Before, Earlier),
    Before == Goal.
needless(Row, Module, Earlier) :-
    known(Row),
    fact_row(Module, Row, _),
    member(Before, Earlier),
    common_row(Row, Before, Common),
    known(Before),
    row_key(Module:Common, _, _),
    unify_with_occurs_check(Row, Before).

function(Goal, Call, Result) :-
    (   Goal = (Result is Call)
    ;   Goal = aggregate_all(Spec, Inner, Result),
        Call = Spec^Inner
    ),
    known(Result).
