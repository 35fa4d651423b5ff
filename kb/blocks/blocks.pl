% Shortest plans in the blocks world, by iterative deepening. A state is a list of on(Block, Place).
%
%   ?- plan([on(a, floor), on(b, floor), on(c, a)], [on(a, b), on(b, c)], Plan).
%   Plan = [move(c, floor), move(b, c), move(a, b)].

:- learnable(plan(+, +, -)).

% No shortest plan moves a block more than twice.
plan(State, Goals, Plan) :-
    length(State, Blocks),
    Longest is 2 * Blocks,
    deepening(0, Longest, State, Goals, Plan).

deepening(Moves, _, State, Goals, Plan) :-
    reaches(Moves, State, Goals, none, Plan).
deepening(Moves, Longest, State, Goals, Plan) :-
    Moves < Longest,
    More is Moves + 1,
    deepening(More, Longest, State, Goals, Plan).

% Each goal that is not met needs a move of its own, and no block moves twice running.
reaches(Moves, State, Goals, Last, Plan) :-
    unmet(Goals, State, 0, Unmet),
    (   Unmet =:= 0
    ->  Plan = []
    ;   Unmet =< Moves,
        Left is Moves - 1,
        move(State, Block, Place, Next),
        Last \== moved(Block),
        Plan = [move(Block, Place)|Later],
        reaches(Left, Next, Goals, moved(Block), Later)
    ).

unmet([], _, Count, Count).
unmet([Goal|Goals], State, Count0, Count) :-
    ( memberchk(Goal, State) -> Count1 = Count0 ; Count1 is Count0 + 1 ),
    unmet(Goals, State, Count1, Count).

move(State, Block, Place, [on(Block, Place)|Others]) :-
    select(on(Block, From), State, Others),
    clear(Block, Others),
    (   From \== floor,
        Place = floor
    ;   member(on(Place, _), Others),
        clear(Place, State)
    ).

clear(Block, State) :-
    \+ memberchk(on(_, Block), State).
