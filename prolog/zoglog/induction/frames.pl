:- module(zoglog_induction_frames,
          [ new_frame/4,                % +Job, +Picks, +Depth, -Frame
            local/1                     % +Term
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, foldl/6, include/3, maplist/2, maplist/3,
                               partition/4]).
:- use_module(library(lists), [append/3, member/2, nth1/3, nth1/4, same_length/2, sum_list/2]).
:- use_module(library(occurs), [sub_var/2]).
:- use_module(library(ordsets), [ord_intersection/3]).
:- use_module(library(pairs), [pairs_keys/2, pairs_keys_values/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(background, [fits/4]).
:- use_module(bitsets, [layer_folds/3, list_bits/2, union_bits/2]).
:- use_module(clauses, [binding_goal/5]).
:- use_module(limits, [bounded/2, expired/2]).
:- use_module(values).
:- set_prolog_flag(optimise, true).

/** <module> Tables of bindings, and the tests on their rows

A pick is a goal with several answers, such as `has_car(T, C)`. A frame has a row for each example
and each answer to its picks, so the frame with no picks has a row for each example. A goal with at
most one answer in each row adds columns and no rows. Every goal on those columns is run once, and
is from then on a set of rows.

A frame is frame(Picks, Rows, Folds, Tests, Offers). Offers are the picks that could come next.
Literals, picks and variables are written as clauses.pl says.
*/

%!  new_frame(+Job, +Picks:list, +Depth, -Frame) is semidet.
%
%   Frame has the columns that Depth goals in a row can reach. Fails if it would be too large.

new_frame(Job, Picks, Depth, frame(Picks, Rows, Folds, Tests, Offers)) :-
    base_columns(Job, Picks, Base, Rows, Layers),
    layer_folds(Job.count, Layers, Folds),
    Effort is 60 000 + 12 * popcount(Rows),
    ( Picks == [] -> Scope = any ; last_pick(Picks, Scope) ),
    Search = search(Job, Scope, effort(Effort)),
    phrase(rounds(0, Depth, Search, [], Base), Found),
    partition(is_test, Found, Tests, Offers).

is_test(test(_, _, _, _)).

last_pick([Pick|_], Pick).

%!  local(+Term) is semidet.
%
%   Term, a variable or a condition, depends on a pick.

local(Term) :-
    sub_var(pick, Term),
    !.

base_columns(Job, [], Job.head, Rows, 1) :-
    Rows is (1 << Job.count) - 1.
base_columns(Job, [Pick|Picks], Columns, Rows, Layers) :-
    job{examples: Examples, count: Count, head: Heads, predicates: Predicates} :< Job,
    findall(Name-Role,
            (   member(Column, Heads),
                column{name: Name, role: Role} :< Column
            ;   member(Literal, [Pick|Picks]),
                output(Predicates, Literal, Name, Role)
            ),
            Named),
    pairs_keys_values(Named, Names, Roles),
    binding_goal([Pick|Picks], Names, Head, Values, Goal),
    Tuple =.. [row|Values],
    Most is 20 000 + 40 * Count,
    Inferences is 500 * Most,
    bounded(findall(Example-Tuple, limit(Most, ( member(Example-Head, Examples), Goal )), Found),
            Inferences),
    length(Found, Length),
    Length < Most,
    ground(Found),
    sort(Found, Distinct),
    layered(Distinct, -1, 0, Count, Placed),
    keysort(Placed, Answers),
    pairs_keys(Answers, Numbers),
    list_bits(Numbers, Rows),
    Rows =\= 0,
    msb(Rows) < 8 000 000,
    Layers is msb(Rows) // Count + 1,
    foldl(base_column(Answers), Names, Roles, Columns, 1, _).

output(Predicates, Literal, arg(Index, Literal), Role) :-
    Literal = literal(Name, Arguments, _),
    same_arity(Arguments, Places),
    memberchk(predicate(Name, _, Places), Predicates),
    member(place(Index, Role, _, _), Places),
    nth1(Index, Arguments, any),
    Role \== ignored.

same_arity(Arguments, Places) :-
    length(Arguments, Arity),
    length(Places, Arity).

layered([], _, _, _, []).
layered([Example-Tuple|Found], Previous, Last, Count, [Row-Tuple|Placed]) :-
    ( Example =:= Previous -> Row is Last + Count ; Row = Example ),
    layered(Found, Example, Row, Count, Placed).

base_column(Answers, Name, Role, Column, Index, Next) :-
    new_column(Name, Role, 0, Index, Answers, Column),
    Next is Index + 1.

% Each round tries the goals that read a column of the round before. The last adds no columns.
rounds(Round, Depth, Search, Old, New) -->
    { append(Old, New, All),
      Search = search(Job, _, _),
      ( Round < Depth -> Mode = grow(Round) ; Mode = test )
    },
    column_tests(New, Old, Search),
    { phrase(foldl(predicate_items(Search, Mode, Old, New), Job.predicates), Items),
      partition(is_dict, Items, Made, Others)
    },
    Others,
    (   { foldl(if_new, Made, All, Longer),
          append(All, Added, Longer),
          Added \== []
        }
    ->  { Next is Round + 1 },
        rounds(Next, Depth, Search, All, Added)
    ;   []
    ).

if_new(Column, Known, Longer) :-
    column{cells: Cells, defined: Defined} :< Column,
    (   (   Defined \/ Column.gaps =:= 0
        ;   member(Other, Known),
            column{defined: Defined, cells: Same} :< Other,
            Same == Cells,
            ( local(Other.name) ; \+ local(Column.name) ),
            Other.cost =< Column.cost,
            \+ ( Cells = [_-_|_], Other.name = arg(_, Literal), Column.name = arg(_, Literal) )
        )
    ->  Longer = Known
    ;   append(Known, [Column], Longer)
    ).

column_tests([], _, _) --> [].
column_tests([Column|Columns], Old, Search) -->
    { Search = search(Job, _, _), get_dict(count, Job, Count) },
    ( { in_scope(Search, [Column]) } -> value_tests(Count, Column) ; [] ),
    { length(Old, Known), ( Known > 12, exhausted(test, Search) -> Others = [] ; Others = Old ) },
    foldl(paired(Search, Column), Others),
    column_tests(Columns, [Column|Old], Search).

paired(Search, Column, Other) -->
    (   { in_scope(Search, [Column, Other]) }
    ->  pair_tests(Other, Column)
    ;   []
    ).

% A test that reads no pick belongs to the frame with none.
in_scope(search(_, Scope, _), Columns) :-
    (   Scope == any
    ->  true
    ;   member(Column, Columns),
        local(Column.name)
    ->  true
    ).

% The goals that read the head itself are all tried.
exhausted(Mode, search(Job, Scope, effort(Left))) :-
    ( Left < 0, Mode-Scope \== grow(0)-any -> true ; expired(Job.clock, 0.6) ).

spend(search(_, _, Effort), Amount) :-
    arg(1, Effort, Before),
    After is Before - Amount,
    nb_setarg(1, Effort, After).

		 /*******************************
		 *      WHICH GOALS TO TRY      *
		 *******************************/

predicate_items(Search, Mode, Old, New, Predicate) -->
    (   { Predicate = predicate(_, _, Places),
          \+ ( Places = [place(_, _, _, [Only])], number(Only) ),     % a constant does as well
          \+ ( Mode == test, Places = [_, _, _|_] ),
          \+ exhausted(Mode, Search)
        }
    ->  { append(Old, New, All),
          length(Old, Before),
          maplist(fitting(Predicate, All), Places, Choices),
          findall(Inputs, limit(2000, inputs(Places, Choices, Mode, Before, Inputs)), Ways)
        },
        foldl(literal_items(Search, Mode, All, Predicate), Ways)
    ;   []
    ).

% A choice is input(Number, Cost), for the column of that number.
fitting(Predicate, Columns, Place, Choices) :-
    findall(input(Number, Cost),
            ( nth1(Number, Columns, Column),
              get_dict(name, Column, Name),
              \+ ( arg(3, Place, broad), \+ base(Name), arg(3, Predicate, [_, _, _|_]) ),
              ( base(Name) -> Cost = 0 ; Cost = 1 ),
              column_fits(Column, Predicate, Place)
            ),
            Choices).

% A predicate that holds of only a few of many values is easily missed by a sample of them.
column_fits(Column, Predicate, Place) :-
    column{role: Role, sample: Sample, groups: Groups} :< Column,
    (   fits(Role, Sample, Predicate, Place)
    ->  true
    ;   Place = place(_, Wanted, _, Known),
        Wanted \== quantity,
        \+ same_length(Sample, Groups),
        pairs_keys(Groups, Values),
        ord_intersection(Values, Known, Shared),
        fits(Role, Shared, Predicate, Place)
    ).

base(head(_)).
base(arg(_, literal(_, _, pick-_))).

inputs(Places, Choices, Mode, Before, Inputs) :-
    ( Places = [_, _] -> Derived = 2 ; Derived = 1 ),
    chosen(Choices, Derived, 3, [], Inputs),
    once(( member(Number, Inputs), integer(Number), Number > Before )),
    pairs_keys_values(Pairs, Inputs, Places),
    include(is_input, Pairs, Used),
    \+ \+ ( member(_-place(_, _, Reach, _), Used), Reach \== broad ),
    \+ strays(Pairs, Used),
    \+ ( Mode \== test, Used = [_, _|_], Places = [_, _, _|_],
         memberchk(_-place(_, _, unique, [_, _, _, _|_]), Used)
       ).

% The goal would go from a value to any case that has it.
strays([any-place(_, key, _, _)|_], Used) :-
    forall(member(_-place(_, Role, Reach, _), Used), ( Role == amount, Reach \== unique )).

is_input(Number-_) :-
    integer(Number).

chosen([], _, _, _, []).
chosen([Choices|Later], Derived, Room, Used, [Input|Inputs]) :-
    (   Input = any,
        chosen(Later, Derived, Room, Used, Inputs)
    ;   Room > 0,
        member(input(Input, Cost), Choices),
        Cost =< Derived,
        \+ memberchk(Input, Used),
        Fewer is Derived - Cost,
        Less is Room - 1,
        chosen(Later, Fewer, Less, [Input|Used], Inputs)
    ).

		 /*******************************
		 *        RUNNING A GOAL        *
		 *******************************/

literal_items(Search, Mode, All, Predicate, Inputs) -->
    (   { include(integer, Inputs, Numbers),
          maplist(numbered(All), Numbers, Columns),
          foldl(shared_rows, Columns, -1, Defined),
          Defined =\= 0,
          \+ exhausted(Mode, Search),
          Predicate = predicate(Name, Kind, _),
          maplist(argument(All), Inputs, Arguments),
          Literal = literal(Name, Arguments, one),
          maplist(get_dict(cost), Columns, Costs),
          sum_list(Costs, Before),
          kind_cost(Kind, Own),
          Cost is Before + Own,
          Use = use(Predicate, Columns, Defined, Cost)
        },
        (   { Mode \== test, memberchk(any, Arguments) }
        ->  { answers(Search, Use, Literal, Answers) },
            answer_items(Search, Use, Literal, Answers)
        ;   { in_scope(Search, Columns), holding(Search, Use, Literal, Bits) },
            both_ways(Bits, Defined, Cost, holds(Literal))
        )
    ->  []
    ;   []
    ).

numbered(Columns, Number, Column) :-
    nth1(Number, Columns, Column).

shared_rows(Column, Rows0, Rows) :-
    Rows is Rows0 /\ Column.defined.

argument(Columns, Input, Argument) :-
    (   Input == any
    ->  Argument = any
    ;   nth1(Input, Columns, Column),
        column{name: Name, gaps: Gaps} :< Column,
        ( Gaps =:= 0 -> Argument = Name ; Argument = present(Name) )
    ).

kind_cost(Kind, Cost) :-
    (   Kind = invented(Clauses)
    ->  length(Clauses, Count),
        Cost is 10 + Count
    ;   Cost = 10
    ).

% Values has the shape that column_tuples/2 gives.
literal_goal(literal(Module:Name, Arguments, _), Values, Module:Goal) :-
    foldl(goal_argument, Arguments, Terms, Inputs, []),
    Goal =.. [Name|Terms],
    nested(Inputs, Values).

goal_argument(Argument, Term) -->
    ( { Argument == any } -> [] ; [Term] ).

nested([Input|Inputs], Values) :-
    ( Inputs == [] -> Values = Input ; Values = Input+Later, nested(Inputs, Later) ).

% The rows in which Literal has an answer. With few values, it is run once for each.
holding(Search, use(Predicate, Columns, _, _), Literal, Bits) :-
    literal_goal(Literal, Values, Goal),
    maplist(get_dict(parts), Columns, Parts),
    (   ( Parts = [Left], Right = [] ; Parts = [Left, Right] ),
        Left \== many,
        Right \== many
    ->  findall(Tuple-Set, crossed(Parts, Tuple, Set), Tuples),
        run(Search, Predicate, Tuples, Values-Where, \+ \+ Goal, Where, Sets),
        union_bits(Sets, Bits)
    ;   column_tuples(Columns, Tuples),
        run(Search, Predicate, Tuples, Values-Where, \+ \+ Goal, Where, Rows),
        list_bits(Rows, Bits)
    ).

crossed([Parts], Value, Set) :-
    member(Value-Set, Parts).
crossed([Left, Right], X+Y, Set) :-
    member(X-Xs, Left),
    member(Y-Ys, Right),
    Set is Xs /\ Ys,
    Set =\= 0.

answers(Search, use(Predicate, Columns, Defined, _), Literal, Answers) :-
    literal_goal(Literal, Values, Goal),
    Goal = _:Plain,
    column_tuples(Columns, Tuples),
    run(Search, Predicate, Tuples, Values-Row, Goal, Row-Plain, Found),
    length(Found, Count),
    spend(Search, Count),
    Count < 20 000 + 40 * popcount(Defined),
    ( arg(2, Predicate, facts) -> true ; ground(Found) ),
    sort(Found, Answers).

% Fails if a rule raises an error or takes too long, since it would do so in the result too.
run(Search, predicate(_, Kind, _), Tuples, Tuple, Goal, Template, Found) :-
    length(Tuples, Count),
    spend(Search, Count + 10),
    Most is 20 000 + 40 * Count,
    (   Kind == facts
    ->  Inferences is 3 * Most,
        bounded(findall(Template, each(Tuples, Tuple, Goal), Found), Inferences)
    ;   Search = search(Job, _, _),
        get_dict(clock, Job, Clock),
        Inferences is 200 * Most,
        bounded(findall(Template, limit(Most, each_in_time(Clock, Tuples, Tuple, Goal)), Found),
                Inferences)
    ).

each(Tuples, Tuple, \+ \+ Goal) :-
    !,
    member(Tuple, Tuples),
    \+ \+ call(Goal).
each(Tuples, Tuple, Goal) :-
    member(Tuple, Tuples),
    call(Goal).

each_in_time(Clock, Tuples, Tuple, Goal) :-
    member(Tuple, Tuples),
    ( expired(Clock, 0.6) -> throw(expired) ; true ),
    call_with_inference_limit(Goal, 200 000, Outcome),
    ( Outcome == inference_limit_exceeded -> throw(endless) ; true ),
    ( ground(Goal) -> true ; Goal = (\+ _) -> true ; throw(unbound) ).

% What a goal with outputs gives: a test that it has an answer, and either columns or an offer.
answer_items(Search, Use, Literal, Answers) -->
    { Use = use(predicate(_, _, Places), Columns, Defined, Cost),
      Literal = literal(_, Arguments, _),
      findall(Place,
              ( member(Place, Places),
                Place = place(Index, Role, _, _),
                nth1(Index, Arguments, any),
                Role \== ignored
              ),
              Outputs),
      pairs_keys(Answers, Repeated),
      sort(Repeated, Rows)
    },
    (   { in_scope(Search, Columns) }
    ->  { list_bits(Rows, Bits) },
        both_ways(Bits, Defined, Cost, holds(Literal))
    ;   []
    ),
    (   { Rows == Repeated }
    ->  (   { undoes(Literal) }
        ->  []
        ;   { Places = [_, _, _, _|_] -> Price is Cost - 10 ; Price = Cost },
            foldl(output_column(Search, Literal, Price, Answers), Outputs)
        )
    ;   { memberchk(const(_), Arguments) }
    ->  []
    ;   { is_arithmetic(Places) -> Dearer is Cost + 10 ; Dearer = Cost },
        offer(Literal, Columns, Dearer, Answers),
        foldl(split(Search, Use, Literal, Answers), Outputs)
    ).

% A table such as `less(X, Y)` has many answers and says little, so it waits for a later stage.
is_arithmetic(Places) :-
    forall(member(Place, Places), ( Place = place(_, amount, _, [Value|_]), number(Value) )).

% The goal reads what the same predicate has just put in the same place.
undoes(literal(Name, Arguments, _)) :-
    nth1(Index, Arguments, arg(Index, literal(Name, _, _))).

output_column(Search, Literal, Cost, Answers, place(Index, Role, _, _)) -->
    { new_column(arg(Index, Literal), Role, Cost, Index, Answers, Column),
      Literal = literal(_, Arguments, _),
      (   maplist(from_head, Arguments)
      ->  true
      ;   length(Answers, Count),
          spend(Search, Count)
      )
    },
    [ Column ].

from_head(Argument) :-
    memberchk(Argument, [any, head(_), const(_)]).

% A pick starts from some thing, and not from a mere property such as a colour.
offer(Literal, Columns, Cost, Answers) -->
    (   { member(Column, Columns), is_thing(Column) }
    ->  { length(Answers, Count) },
        [ offer(Cost, Count, Literal) ]
    ;   []
    ).

is_thing(Column) :-
    column{name: Name, role: Role, sample: Sample, defined: Defined} :< Column,
    (   ( Name = head(_) ; Role == key ; Role = reference(_) )
    ->  true
    ;   Sample = [First|_],
        length(Sample, Count),
        (   number(First)
        ->  base(Name),
            Count > 48
        ;   ( Count > 12 ; Count * 3 > popcount(Defined) )
        )
    ).

% With a constant in one place, as in `reading(P, glucose, Level)`, a goal may have one answer.
split(Search, Use, literal(Name, Arguments, one), Answers, place(Index, Role, _, _)) -->
    (   { Role \== key,
          findall(Value-Answer,
                  ( member(Answer, Answers), Answer = _-Term, arg(Index, Term, Value),
                    atom(Value)
                  ),
                  Cells),
          cells_groups(Cells, Groups),
          length(Groups, Count),
          length(Cells, Total),
          Count * 3 =< Total,
          Count =< 200
        }
    ->  foldl(constant_items(Search, Use, Name-Arguments, Index), Groups)
    ;   []
    ).

constant_items(Search, Use, Name-Arguments, Index, Value-Answers) -->
    (   { Search = search(Job, _, _), pairs_keys(Answers, Rows), spans(Job.count, Rows) }
    ->  { nth1(Index, Arguments, any, Others),
          nth1(Index, Fixed, const(Value), Others),
          Use = use(Predicate, Columns, Defined, Cost),
          Dearer is Cost + 1
        },
        answer_items(Search, use(Predicate, Columns, Defined, Dearer), literal(Name, Fixed, one),
                     Answers)
    ;   []
    ).
