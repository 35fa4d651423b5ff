:- module(zoglog_logic_sat,
          [ satisfying/3,               % +Count, +Clauses, -Values
            solutions/5                 % +Count, +Clauses, +Shown, +Most, -Solutions
          ]).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3]).
:- use_module(limits, [on_time/0]).

/** <module> A SAT solver

Conflict-driven clause learning, with two watched literals, first-UIP learning, clause
minimisation, activities, saved phases and restarts. The records point at each other and are
changed in place, off the trail. So none may be copied, and a search that fails is over:

  - lit(Value, Watches, Opposite, Variable), where Value is `t`, `f` or `u`;
  - var(Activity, Level, Reason, Mark, Phase), where Phase is its literal that was last true;
  - clause(Watched1, Watched2, Others, Glue), where Glue is `gone` once it is forgotten;
  - watch(Blocker, Clause), or binary(Other) for a clause of two literals.

A reason is the list of the false literals that forced a value. The trail is a list of true
literals, latest first.
*/

%!  satisfying(+Count, +Clauses, -Values) is semidet.
%
%   Clauses are lists of the integers 1 to Count, or their negatives. Values is a term whose
%   Nth argument is `true` or `false`. Fails if there is no model.

satisfying(Count, Clauses, Values) :-
    solutions(Count, Clauses, Count, 1, [Truths]),
    compound_name_arguments(Values, values, Truths).

%!  solutions(+Count, +Clauses, +Shown, +Most, -Solutions) is det.
%
%   Solutions are the distinct lists of values that the first Shown variables have in the models
%   of Clauses, or the first Most of them.

solutions(Count, Clauses, Shown, Most, Solutions) :-
    length(Positives, Count),
    maplist(new_literal, Positives),
    compound_name_arguments(Table, literals, Positives),
    maplist(arg(4), Positives, Variables),
    length(Front, Shown),
    append(Front, _, Positives),
    (   foldl(add_input(Table), Clauses, Units, [])
    ->  enumerate(Units, Variables, Front, Most, Found)
    ;   Found = []
    ),
    Solutions = Found.

enumerate(Units, Variables, Front, Most, Solutions) :-
    (   foldl(assert_unit, Units, [], Trail),
        propagate(Trail, 0, Trail, _, Conflict),
        Conflict == none,
        restart(run(Variables, 1, [], 2000), 1.0)
    ->  maplist(truth, Front, Truths),
        Solutions = [Truths|More],
        Fewer is Most - 1,
        (   Fewer > 0, blocked(Front, Variables, NewUnits)
        ->  on_time, enumerate(NewUnits, Variables, Front, Fewer, More)
        ;   More = []
        )
    ;   Solutions = []
    ).

% Take back every decision, and rule out the values that Front has now. Fails if they were forced.
blocked(Front, Variables, Units) :-
    foldl(changed, Front, Literals, []),
    foldl(chosen, Variables, Chosen, []),
    unassign(Chosen, []),
    add_clause(Literals, Units, []).

changed(lit(_, _, _, Variable)) -->
    { chosen(Variable, Chosen, []) },
    ( { Chosen = [lit(_, _, False, _)] } -> [False] ; [] ).

chosen(var(_, Level, _, _, Literal)) -->
    (   { Level == 0 } -> []
    ;   { Literal = lit(Value, _, Opposite, _) },
        ( { Value == t } -> [Literal] ; [Opposite] )
    ).

new_literal(Positive) :-
    Positive = lit(u, [], Negative, Variable),
    Negative = lit(u, [], Positive, Variable),
    Variable = var(0.0, 0, [], 0, none),
    nb_linkarg(5, Variable, Negative).

truth(lit(Value, _, _, _), Truth) :- ( Value == t -> Truth = true ; Truth = false ).

add_input(Table, Numbers, Units, Tail) :-
    sort(Numbers, Distinct),
    input_literals(Distinct, Table, Literals),
    add_clause(Literals, Units, Tail).

% Fails on the empty clause.
add_clause(Literals, Units, Tail) :-
    (   Literals = [Unit]
    ->  Units = [Unit|Tail]
    ;   Literals = [A, B|Others],
        Units = Tail,
        attach(Others, A, B, 0, _)
    ).

input_literals([], _, []).
input_literals([Number|Numbers], Table, [Literal|Literals]) :-
    Index is abs(Number),
    arg(Index, Table, Positive),
    ( Number > 0 -> Literal = Positive ; Positive = lit(_, _, Literal, _) ),
    Positive = lit(_, _, _, Variable),
    bump(Variable, 0.001),
    input_literals(Numbers, Table, Literals).

attach([], A, B, _, none) :-
    watch(A, binary(B)),
    watch(B, binary(A)).
attach([Other|Others], A, B, Glue, Clause) :-
    Clause = clause(A, B, [Other|Others], Glue),
    watch(A, watch(B, Clause)),
    watch(B, watch(A, Clause)).

watch(Literal, Watch) :-
    Literal = lit(_, Watches, _, _),
    nb_linkarg(2, Literal, [Watch|Watches]).

assert_unit(Literal, Trail0, Trail) :-
    Literal = lit(Value, _, _, _),
    (   Value == u -> assign(Literal, 0, []), Trail = [Literal|Trail0]
    ;   Value == t, Trail = Trail0
    ).

assign(Literal, Level, Reason) :-
    Literal = lit(_, _, Opposite, Variable),
    nb_linkarg(1, Literal, t),
    nb_linkarg(1, Opposite, f),
    nb_linkarg(2, Variable, Level),
    nb_linkarg(3, Variable, Reason).

% propagate(+New, +Level, +Trail0, -Trail, -Conflict): New are on the trail, and not yet followed.
propagate([], _, Trail, Trail, none).
propagate([Literal|Literals], Level, Trail0, Trail, Conflict) :-
    wave([Literal|Literals], Level, New, Trail0, Trail1, Found),
    (   Found == none
    ->  propagate(New, Level, Trail1, Trail, Conflict)
    ;   Trail = Trail1, Conflict = Found
    ).

wave([], _, [], Trail, Trail, none).
wave([lit(_, _, False, _)|Literals], Level, New, Trail0, Trail, Conflict) :-
    False = lit(_, Watches, _, _),
    visit(Watches, False, Kept, Forced),
    nb_linkarg(2, False, Kept),
    force(Forced, Level, New, More, Trail0, Trail1, Found),
    (   Found == none
    ->  wave(Literals, Level, More, Trail1, Trail, Conflict)
    ;   Trail = Trail1, Conflict = Found
    ).

% Forced are the clauses in which all but the first literal are false.
visit([], _, [], []).
visit([Watch|Watches], False, Kept, Forced) :-
    (   Watch = watch(lit(Value, _, _, _), Clause)
    ->  (   Value == t
        ->  Kept = [Watch|Kept1], Forced = Forced1
        ;   Clause = clause(A, B, Others, Glue),
            ( same_term(A, False) -> Other = B, Slot = 1 ; Other = A, Slot = 2 ),
            Other = lit(OtherValue, _, _, _),
            (   Glue == gone
            ->  Kept = Kept1, Forced = Forced1
            ;   OtherValue == t
            ->  Kept = [watch(Other, Clause)|Kept1], Forced = Forced1
            ;   free_cell(Others, Cell)
            ->  Cell = [Free|_],
                nb_linkarg(1, Cell, False),
                nb_linkarg(Slot, Clause, Free),
                Free = lit(_, Theirs, _, _),
                nb_linkarg(2, Free, [watch(Other, Clause)|Theirs]),
                Kept = Kept1, Forced = Forced1
            ;   Kept = [Watch|Kept1], Forced = [[Other, False|Others]|Forced1]
            )
        )
    ;   Watch = binary(Other),
        Other = lit(Value, _, _, _),
        Kept = [Watch|Kept1],
        ( Value == t -> Forced = Forced1 ; Forced = [[Other, False]|Forced1] )
    ),
    visit(Watches, False, Kept1, Forced1).

free_cell(List, Cell) :-
    List = [lit(Value, _, _, _)|Rest],
    ( Value == f -> free_cell(Rest, Cell) ; Cell = List ).

force([], _, New, New, Trail, Trail, none).
force([[Literal|Reason]|Forced], Level, New, Tail, Trail0, Trail, Conflict) :-
    Literal = lit(Value, _, _, _),
    (   Value == u
    ->  assign(Literal, Level, Reason),
        New = [Literal|More],
        force(Forced, Level, More, Tail, [Literal|Trail0], Trail, Conflict)
    ;   Value == t
    ->  force(Forced, Level, New, Tail, Trail0, Trail, Conflict)
    ;   Trail = Trail0, Conflict = [Literal|Reason]
    ).

% A run lasts until the next restart: run(Variables, Number, Learned, MostLearned).
restart(run(Variables0, Number, Learned0, Most0), Step0) :-
    (   Step0 > 1.0e30
    ->  maplist(rescale(Step0), Variables0), Step = 1.0
    ;   Step = Step0
    ),
    sort(1, @>=, Variables0, Variables),
    forget(Learned0, Most0, Learned, Most),
    luby(Number, Factor),
    Conflicts is 100 * min(Factor, 32),
    decide([level(0, [], Variables)], [], Conflicts, Step, run(Variables, Number, Learned, Most)).

rescale(Step, Variable) :-
    arg(1, Variable, Old),
    New is Old / Step,
    nb_linkarg(1, Variable, New).

luby(Number, Factor) :-
    Top is 1 << msb(Number),
    ( Number =:= 2 * Top - 1 -> Factor = Top ; Rest is Number - Top + 1, luby(Rest, Factor) ).

% Drop the half of the learned clauses that span the most levels.
forget(Learned0, Most0, Learned, Most) :-
    length(Learned0, Count),
    (   Count > Most0
    ->  sort(4, @=<, Learned0, Sorted),
        Half is Count // 2,
        length(Learned, Half),
        append(Learned, Worst, Sorted),
        maplist(drop, Worst),
        Most is Most0 + 100
    ;   Learned = Learned0, Most = Most0
    ).

drop(Clause) :- nb_linkarg(4, Clause, gone).

% Levels are level(Number, TrailBefore, Variables), where those before Variables have values.
decide(Levels, Trail, Conflicts, Step, Run) :-
    Levels = [level(Level0, _, Variables0)|_],
    (   first_free(Variables0, Variables)
    ->  Variables = [First|Rest],
        First = var(Activity, _, _, _, _),
        most_active(Rest, 250, Activity, First, var(_, _, _, _, Literal)),
        Level is Level0 + 1,
        assign(Literal, Level, []),
        follow(Literal, [level(Level, Trail, Variables)|Levels], Trail, Conflicts, Step, Run)
    ;   true
    ).

first_free(List, Free) :-
    List = [var(_, _, _, _, lit(Value, _, _, _))|Rest],
    ( Value == u -> Free = List ; first_free(Rest, Free) ).

% The variables are sorted only at a restart, so look a little way past the first.
most_active([], _, _, Best, Best).
most_active([Variable|Variables], Left, Most, Best0, Best) :-
    Variable = var(Activity, _, _, _, lit(Value, _, _, _)),
    Fewer is Left - 1,
    (   Left =< 0
    ->  Best = Best0
    ;   Value == u, Activity > Most
    ->  most_active(Variables, Fewer, Activity, Variable, Best)
    ;   Most < 1.0, Activity < 1.0
    ->  Sooner is Left - 25, most_active(Variables, Sooner, Most, Best0, Best)
    ;   most_active(Variables, Fewer, Most, Best0, Best)
    ).

follow(Literal, Levels, Trail0, Conflicts, Step, Run) :-
    Levels = [level(Level, _, _)|_],
    propagate([Literal], Level, [Literal|Trail0], Trail, Conflict),
    (   Conflict \== none
    ->  Level > 0,
        on_time,
        learn(Conflict, Levels, Trail, Conflicts, Step, Run)
    ;   Conflicts > 0
    ->  decide(Levels, Trail, Conflicts, Step, Run)
    ;   backjump(Levels, 0, Trail, _, _),
        Run = run(Variables, Number, Learned, Most),
        Next is Number + 1,
        restart(run(Variables, Next, Learned, Most), Step)
    ).

learn(Conflict, Levels0, Trail0, Conflicts0, Step0, run(Variables, Number, Learned0, Most)) :-
    Levels0 = [level(Level, _, _)|_],
    mark(Conflict, Level, Step0, 0, Open, [], Earlier0),
    first_cut(Trail0, Level, Step0, Open, Earlier0, Earlier, Literal),
    needed(Earlier, Pairs, Earlier, Marked),
    unmark(Marked),
    sort(1, @>=, Pairs, Sorted),
    (   Sorted = [Target-Second|Rest]
    ->  glue(Rest, Target, 1, Glue, Others),
        attach(Others, Literal, Second, Glue, Clause),
        Reason = [Second|Others]
    ;   Target = 0, Clause = none, Reason = []
    ),
    ( Clause == none -> Learned = Learned0 ; Learned = [Clause|Learned0] ),
    backjump(Levels0, Target, Trail0, Levels, Trail),
    assign(Literal, Target, Reason),
    Conflicts is Conflicts0 - 1,
    Step is Step0 * 1.05,
    follow(Literal, Levels, Trail, Conflicts, Step, run(Variables, Number, Learned, Most)).

% Open counts the marked literals of this level. Earlier collects those of the levels before.
mark([], _, _, Open, Open, Earlier, Earlier).
mark([Literal|Literals], Level, Step, Open0, Open, Earlier0, Earlier) :-
    Literal = lit(_, _, _, Variable),
    Variable = var(_, Own, _, Mark, _),
    (   Mark == 0, Own > 0
    ->  nb_linkarg(4, Variable, 1),
        bump(Variable, Step),
        (   Own == Level
        ->  Open1 is Open0 + 1, mark(Literals, Level, Step, Open1, Open, Earlier0, Earlier)
        ;   mark(Literals, Level, Step, Open0, Open, [Literal|Earlier0], Earlier)
        )
    ;   mark(Literals, Level, Step, Open0, Open, Earlier0, Earlier)
    ).

bump(Variable, Step) :-
    Variable = var(Old, _, _, _, _),
    New is Old + Step,
    nb_linkarg(1, Variable, New).

first_cut([lit(_, _, Opposite, Variable)|Trail], Level, Step, Open0, Earlier0, Earlier, Cut) :-
    Variable = var(_, _, Reason, Mark, _),
    (   Mark == 0
    ->  first_cut(Trail, Level, Step, Open0, Earlier0, Earlier, Cut)
    ;   nb_linkarg(4, Variable, 0),
        (   Open0 == 1
        ->  Cut = Opposite, Earlier = Earlier0
        ;   Open1 is Open0 - 1,
            bump(Variable, Step),       % again, or ties keep it deciding a circuit's inputs
            mark(Reason, Level, Step, Open1, Open, Earlier0, Earlier1),
            first_cut(Trail, Level, Step, Open, Earlier1, Earlier, Cut)
        )
    ).

% Leave out each literal that the others imply. Mark 1 is implied, and mark 2 is not.
needed([], [], Marked, Marked).
needed([Literal|Literals], Pairs, Marked0, Marked) :-
    Literal = lit(_, _, _, var(_, Level, Reason, _, _)),
    ( Reason == [] -> Mark = 2, Marked1 = Marked0 ; implied(Reason, Mark, Marked0, Marked1) ),
    ( Mark == 1 -> Pairs = More ; Pairs = [Level-Literal|More] ),
    needed(Literals, More, Marked1, Marked).

implied([], 1, Marked, Marked).
implied([Literal|Literals], Result, Marked0, Marked) :-
    Literal = lit(_, _, _, Variable),
    Variable = var(_, Level, Reason, Known, _),
    (   Known \== 0 -> Mark = Known, Marked1 = Marked0
    ;   Level == 0 -> Mark = 1, Marked1 = Marked0
    ;   Reason == [] -> Mark = 2, Marked1 = Marked0
    ;   implied(Reason, Mark, [Literal|Marked0], Marked1),
        nb_linkarg(4, Variable, Mark)
    ),
    ( Mark == 1 -> implied(Literals, Result, Marked1, Marked) ; Result = 2, Marked = Marked1 ).

unmark([]).
unmark([lit(_, _, _, Variable)|Literals]) :- nb_linkarg(4, Variable, 0), unmark(Literals).

glue([], _, Glue, Glue, []).
glue([Level-Literal|Pairs], Last, Glue0, Glue, [Literal|Literals]) :-
    ( Level == Last -> Glue1 = Glue0 ; Glue1 is Glue0 + 1 ),
    glue(Pairs, Level, Glue1, Glue, Literals).

backjump([Top|Below], Target, Trail0, Levels, Trail) :-
    Top = level(Level, Before, _),
    (   Level > Target
    ->  unassign(Trail0, Before),
        backjump(Below, Target, Before, Levels, Trail)
    ;   Levels = [Top|Below], Trail = Trail0
    ).

unassign(Trail, Before) :-
    (   same_term(Trail, Before)
    ->  true
    ;   Trail = [Literal|Rest],
        Literal = lit(_, _, Opposite, Variable),
        nb_linkarg(1, Literal, u),
        nb_linkarg(1, Opposite, u),
        nb_linkarg(5, Variable, Literal),
        unassign(Rest, Before)
    ).
