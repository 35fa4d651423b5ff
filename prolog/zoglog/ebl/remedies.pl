:- module(zoglog_ebl_remedies,
          [ goal_remedies/4             % +Module:Goal, +Declarations, +Limit, -Remedies
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, partition/4]).
:- use_module(library(lists),
              [append/3, list_to_set/2, member/2, reverse/2, selectchk/3, selectchk/4]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(pairs), [pairs_keys/2, pairs_values/2]).
:- use_module(library(record), [(record)/1, op(_, _, record)]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../explain/why', [certain/1]).
:- use_module('../program/changes', [cached/4]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/linking', [linked_goal/3]).
:- use_module('../program/modules', [program_root/2]).
:- use_module(additions, [addition/4, circular/1]).
:- use_module(allowances, [allowances/3]).
:- use_module(counters, [uncounted/2]).
:- use_module(moves, [allowed_scale/4, cell_move/4, scaled_allowances/2]).
:- use_module(probing, [probe/4, probe_program/3]).
:- use_module(scales, [distance/4, position/3, scale_end/3, turning_point/4, value_at/3]).
:- use_module(shadows, [formula_cells/2]).
:- use_module(trials).

/** <module> The smallest changes to facts that make a goal hold

  1. A probe runs the goal, and regresses the tests that stop it to the cells (probing.pl).
  2. Each test is solved for each of its cells (moves.pl), and each lacking fact is judged
     (additions.pl). That gives attempts.
  3. An attempt is tried on the real program (trials.pl). If it fails, it is probed in turn, which
     corrects its numbers or adds a change. Attempts with fewer changes come first.
  4. One that holds loses the changes that it can do without, and its numbers move back as far as
     they can.

An attempt is attempt(Count, Size, Changes, Corrections), and sorts by its first two. It may be
corrected that many more times. The search is bounded by counts, so it always ends the same way.
*/

:- record search(goal, inferences, allowed, program, named, limit,
                 neighbours, thorough, seen, fuel).

%!  goal_remedies(+Goal, +Declarations:list, +Limit:integer, -Remedies:list) is det.
%
%   Remedies are at most Limit lists of changes that make Goal, a Module:Body, hold. The smallest is
%   first, and there are none if Goal holds already. Declarations are as for allowances/3. A change
%   is add(Row), remove(Row) or set(Row, Place, Value, Onward). Onward is -1 or 1 if the values
%   below or above Value do too, and otherwise 0.
%
%   @error zoglog(input, _) if Goal may have a side effect.

goal_remedies(Module:Goal, Declarations, Limit, Remedies) :-
    (   effect_free(Module:Goal)
    ->  true
    ;   throw(error(zoglog(input, no_trials), _))
    ),
    allowances(Module:Goal, Declarations, Allowances),
    linked_goal(Module, Goal, Linked),
    (   \+ certain(Module:Linked),
        Allowances \== []
    ->  scaled_allowances(Allowances, Scaled),
        probe_program(Allowances, Module:Goal, Program),
        findall(Atom, ( sub_term(Atom, Goal), atomic(Atom) ), Named),
        make_search([goal(Module:Linked), allowed(Scaled), program(Program), named(Named),
                     limit(Limit)], Search),
        program_root(Module, Root),
        Searching = trying(Root, Allowances, remedies(Search, Found)),
        findall(Found, uncounted(Root, Searching), [Remedies])
    ;   Remedies = []
    ).

remedies(Search, Remedies) :-
    search_goal(Search, Goal),
    statistics(inferences, Before),
    \+ \+ ignore(Goal),
    statistics(inferences, After),
    Inferences is 1_000_000 + 20 * (After - Before),
    search_inferences(Search, Inferences),
    search_program(Search, Program),
    probe(Program, true, Findings, Lookups),
    neighbours(Lookups, Neighbours),
    search_neighbours(Search, Neighbours),
    (   member(Thorough, [false, true]),
        search_thorough(Search, Thorough),
        search_fuel(Search, fuel(80, 1500)),
        trie_new(Seen),
        search_seen(Search, Seen),
        attempts(Search, attempt(0, 0, [], 0), Findings, Attempts),
        levels(Attempts, Search, Found),
        Found \== []
    ->  reverse(Found, Ordered),
        smallest_first(Ordered, Sorted),
        search_limit(Search, Limit),
        findall(Remedy, limit(Limit, offered(Search, Sorted, Remedy)), Remedies)
    ;   Remedies = []
    ).

offered(Search, Found, Remedy) :-
    distinct(Changes, member(attempt(_, _, Changes, _), Found)),
    \+ ( member(attempt(_, _, Fewer, _), Found),
         covers(Fewer, Changes),
         \+ covers(Changes, Fewer)
       ),
    search_neighbours(Search, Neighbours),
    search_goal(Search, Goal),
    search_inferences(Search, Inferences),
    confirmed(Neighbours, Changes, Goal, Inferences),
    with_onward(Search, Changes, Remedy).

holds(Search, Changes) :-
    search_neighbours(Search, Neighbours),
    search_goal(Search, Goal),
    search_inferences(Search, Inferences),
    holds_after(Neighbours, Changes, Goal, Inferences).

findings(Search, Changes, Wanted, Findings) :-
    search_neighbours(Search, Neighbours),
    search_program(Search, Program),
    with_changes(Neighbours, Changes, probe(Program, Wanted, Findings, _)).

spend(Search, What) :-
    search_fuel(Search, Fuel),
    ( What == probe -> Place = 1 ; Place = 2 ),
    arg(Place, Fuel, Before),
    succ(After, Before),
    nb_setarg(Place, Fuel, After).

		 /*******************************
		 *          THE SEARCH          *
		 *******************************/

levels([], _, []).
levels([First|Others], Search, Found) :-
    smallest_first([First|Others], Sorted),
    Sorted = [attempt(Count, _, _, _)|_],
    partition(within(Count), Sorted, Level, Waiting),
    tried(Level, Search, [], Held, Failed),
    (   Held == [],
        Count < 6
    ->  findall(Attempt, limit(12, member(failed(Attempt), Failed)), Best),
        findall(Next,
                (   member(longer(Next), Failed)
                ;   member(Attempt, Best), probed(Search, Attempt, Longer), member(Next, Longer)
                ),
                New, Waiting),
        levels(New, Search, Found)
    ;   Found = Held
    ).

% Of equal sizes, the one that was found first stays first.
smallest_first(Attempts, Sorted) :-
    sort(2, @=<, Attempts, BySize),
    sort(1, @=<, BySize, Sorted).

within(Count, attempt(Own, _, _, _)) :-
    Own =< Count.

tried([], _, Held, Held, []).
tried([Attempt|Attempts], Search, Held0, Held, Failed) :-
    Attempt = attempt(Count, _, Changes, Corrections),
    search_seen(Search, Seen),
    (   \+ ( trie_insert(Seen, Changes), wanted(Search, Attempt, Held0), spend(Search, trial) )
    ->  tried(Attempts, Search, Held0, Held, Failed)
    ;   holds(Search, Changes)
    ->  tightened(Search, Attempt, Tight),
        Tight = attempt(_, _, Needed, _),
        ( member(add(Row), Needed), circular(Row) -> Held1 = Held0 ; Held1 = [Tight|Held0] ),
        tried(Attempts, Search, Held1, Held, Failed)
    ;   Corrections > 0,
        probed(Search, Attempt, Next)
    ->  partition(within(Count), Next, Corrected, Longer),
        findall(longer(Each), member(Each, Longer), Failed, Rest),
        append(Corrected, Attempts, Queue),
        tried(Queue, Search, Held0, Held, Rest)
    ;   Failed = [failed(Attempt)|Rest],
        tried(Attempts, Search, Held0, Held, Rest)
    ).

% The size of a change to a number is not known until it has been tightened.
wanted(Search, attempt(_, Size, Changes, _), Held) :-
    \+ ( member(attempt(_, _, Fewer, _), Held), covers(Fewer, Changes) ),
    (   memberchk(set(_, _, _), Changes)
    ->  true
    ;   length(Held, Count),
        search_limit(Search, Limit),
        Count < Limit,
        ( Held == [] -> true ; length(Changes, Length), Size < Length + 1 )
    ).

% Each of Fewer is among Changes, or is a number that moves the same way there.
covers(Fewer, Changes) :-
    forall(member(Change, Fewer),
           (   memberchk(Change, Changes)
           ->  true
           ;   Change = set(Row, Place, Value),
               memberchk(set(Row, Place, Other), Changes),
               ( number(Value) ; Value = date(_, _, _) ),
               Row = _:Fact,
               arg(Place, Fact, Old),
               compare(Order, Old, Value),
               compare(Order, Old, Other)
           )).

probed(Search, Attempt, Attempts) :-
    spend(Search, probe),
    Attempt = attempt(_, _, Changes, _),
    findings(Search, Changes, true, Findings),
    attempts(Search, Attempt, Findings, Attempts).

		 /*******************************
		 *           ATTEMPTS           *
		 *******************************/

% A test that is aside, such as a tax band's, is passed over at first if its cell has a better one.
attempts(Search, Attempt, Findings, Attempts) :-
    list_to_set(Findings, Distinct),
    findall(Cell-Next, limit(1000, attempt(Search, Attempt, Distinct, decisive, [], Cell, Next)),
            Decisive),
    ( search_thorough(Search, true) -> Served = [] ; pairs_keys(Decisive, Served) ),
    findall(Next, limit(500, attempt(Search, Attempt, Distinct, aside, Served, _, Next)), Aside),
    pairs_values(Decisive, First),
    append(First, Aside, Attempts).

attempt(Search, attempt(_, Size0, Changes0, Left), Findings, Weight, Served, Cell,
        attempt(Count, Size, Changes, Corrections)) :-
    member(Weight-Finding, Findings),
    (   row_changes(Finding, Search, New, Oddness)
    ->  \+ ( member(Change, New), arg(1, Change, Row),
             member(Earlier, Changes0), arg(1, Earlier, Row)
           ),
        Cell-Kept-Corrections = none-Changes0-0
    ;   formula_cells(Finding, Cells),
        member(Cell, Cells),
        \+ memberchk(Cell, Served),
        move(Search, Changes0, Cell, Finding, Move, set(Row, Place, Value)),
        (   selectchk(set(Row, Place, _), Changes0, Kept)
        ->  Move = solved(_),
            succ(Corrections, Left)
        ;   Kept = Changes0,
            ( Move = solved(_) -> Corrections = 6 ; Corrections = 0 )
        ),
        New-Oddness = [set(Row, Place, Value)]-0
    ),
    append(New, Kept, Unsorted),
    sort(Unsorted, Changes),
    length(Changes, Count),
    resized(Search, Changes0-Size0, Changes, Resized),
    Size is Resized + Oddness.

row_changes(present(Row), _, [remove(Row)], 0) :-
    ground(Row).
row_changes(absent(Row, Guessed), Search, Changes, Oddness) :-
    search_named(Search, Named),
    Row = Definer:_,
    cached(Definer, addition(Row, Named), Changes-Odd, addition(Row, Named, Changes, Odd)),
    ( Guessed == true -> Oddness is Odd + 0.1 ; Oddness = Odd ).

% Cell is of the facts as Changes leave them, and the change that is given is of the recorded ones.
move(Search, Changes, Cell, Finding, Move, set(Row, Place, Value)) :-
    Cell = '$cell'(Now, Place),
    ground(Now),
    \+ memberchk(add(Now), Changes),
    ( member(set(Row, _, _), Changes), changed_row(Changes, Row, Now) -> true ; Row = Now ),
    scale(Search, Row, Place, Scale, Old),
    cell_move(Scale, Cell, Finding, Move),
    arg(1, Move, Value),
    Value \== Old.

scale(Search, Definer:Row, Place, Scale, Old) :-
    search_allowed(Search, Allowed),
    allowed_scale(Allowed, Definer:Row, Place, Scale),
    arg(Place, Row, Old).

resized(Search, Before-Size0, After, Size) :-
    foldl(added_size(Search, -1), Before, Size0, Oddness),
    foldl(added_size(Search, 1), After, Oddness, Size).

added_size(Search, Sign, Change, Size0, Size) :-
    (   Change = set(Row, Place, Value),
        scale(Search, Row, Place, Scale, Old)
    ->  distance(Scale, Old, Value, Own)
    ;   Own = 1.0
    ),
    Size is Size0 + Sign * Own.

		 /*******************************
		 *     AN ATTEMPT THAT HOLDS    *
		 *******************************/

tightened(Search, attempt(_, Size0, Changes0, _), attempt(Count, Size, Changes, 0)) :-
    tightest(Search, 4, Changes0, Changes),
    length(Changes, Count),
    resized(Search, Changes0-Size0, Changes, Size).

% One change that gives way may let another do so.
tightest(Search, Rounds, Changes0, Changes) :-
    foldl(tighter(Search), Changes0, Changes0, Changes1),
    (   Changes1 \== Changes0,
        Changes1 = [_, _|_],
        succ(Fewer, Rounds)
    ->  tightest(Search, Fewer, Changes1, Changes)
    ;   Changes = Changes1
    ).

tighter(Search, Change, Changes0, Changes) :-
    selectchk(Change, Changes0, Others),
    (   Others \== [],
        holds(Search, Others)
    ->  Changes = Others
    ;   on_line(Search, Change, Scale, From, To),
        Holds = holds_at(Search, Change, Others, Scale),
        Back is To - sign(To - From),
        Back =\= From,
        call(Holds, Back)
    ->  turning_point(Holds, From, Back, Position),
        moved_to(Change, Scale, Position, Tight),
        selectchk(Change, Changes0, Tight, Changes)
    ;   Changes = Changes0
    ).

on_line(Search, set(Row, Place, Value), Scale, From, To) :-
    scale(Search, Row, Place, Scale, Old),
    scale_end(Scale, -1, Low),
    scale_end(Scale, 1, High),
    position(Scale, Old, Position),
    From is max(Low - 1, min(High + 1, Position)),
    position(Scale, Value, To).

moved_to(set(Row, Place, _), Scale, Position, set(Row, Place, Value)) :-
    value_at(Scale, Position, Value).

holds_at(Search, Change, Others, Scale, Position) :-
    moved_to(Change, Scale, Position, Moved),
    holds(Search, [Moved|Others]).

% "Or less" is said only if the goal also holds wherever a test of the cell turns, and at the end.
with_onward(Search, Changes, Remedy) :-
    (   member(Change, Changes), on_line(Search, Change, _, _, _)
    ->  findings(Search, Changes, either, Found),
        pairs_values(Found, All),
        sort(All, Findings)
    ;   Findings = []
    ),
    foldl(onward(Search, Changes, Findings), Changes, Remedy, Changes, _).

% Farthest has each of the earlier changes at the end that was promised for it.
onward(Search, Changes, Findings, Change, Told, Farthest0, Farthest) :-
    (   Change = set(Row, Place, Value)
    ->  Told = set(Row, Place, Value, Onward),
        (   on_line(Search, Change, Scale, From, To),
            Direction is sign(To - From),
            scale_end(Scale, Direction, End),
            End =\= To,
            moved_to(Change, Scale, End, Last),
            selectchk(Change, Farthest0, Last, Farthest),
            holds(Search, Farthest),
            selectchk(Change, Changes, Others),
            forall(distinct(Point, beyond(Changes, Findings, Change, Scale, Direction, Point)),
                   holds_at(Search, Change, Others, Scale, Point))
        ->  Onward = Direction
        ;   Onward-Farthest = 0-Farthest0
        )
    ;   Told-Farthest = Change-Farthest0
    ).

beyond(Changes, Findings, set(Row, Place, Value), Scale, Direction, Position) :-
    changed_row(Changes, Row, Now),
    Cell = '$cell'(Now, Place),
    position(Scale, Value, To),
    (   scale_end(Scale, Direction, Position)
    ;   member(Finding, Findings),
        formula_cells(Finding, Cells),
        memberchk(Cell, Cells),
        cell_move(Scale, Cell, Finding, Move),
        arg(1, Move, Other),
        position(Scale, Other, Position),
        sign(Position - To) =:= Direction
    ).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, no_trials)) -->
    [ 'Remedies are found by running the goal many times, and this one may have a side effect. ',
      'If it calls a Python predicate that has none, declare that pure.'
    ].
