:- module(zoglog_induction_recursion,
          [ recursive_program/3         % +Job, +Examples, -Program
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, include/3, maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/2, append/3, member/2, nth1/3, same_length/2, sum_list/2]).
:- use_module(library(occurs), [sub_var/2]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../program/goals', [conjunction/2]).
:- use_module(limits, [at_most/3, bounded/2, expired/2]).
:- use_module(scoring, [with_code/3]).

/** <module> Programs that recur on a list or a number

The examples do not say what the recursive calls return, so whole programs are tried, shortest
first. The last argument is taken to be the one result, which says far more than a few negative
examples do; or else one of several results; or else there is none. A program has a base clause,
and then no recursive clause, one, or two that a guard and its opposite choose between:

    f(In, Out) :- Guard, Out is made from In.
    f(In, Out) :- Guard, Less is smaller than In, f(Less, Rest), Out is made from Rest and In.

The pieces are expressions: in(Index), `rest`, const(Value), apply(Operation, Expressions) for the
last argument of a predicate, and as guards `true`, test(Operation, Expressions) and not(Guard). Of
those that behave alike on a sample of calls only the first is kept, so the pieces stay few.
*/

%!  recursive_program(+Job, +Examples:list, -Program:list) is semidet.
%
%   Program, as in clauses.pl, is right on each example(Number, Inputs, Class).

recursive_program(Job, Examples, Program) :-
    member(Result-Answers, [last-one, last-any, none-any]),
    maplist(call_of(Result), Examples, Calls),
    \+ ( Answers == one, has_two_results(Calls) ),
    with_code(recursion, Code, program(Job, Code, Answers, Calls, Found)),
    !,
    program_clauses(Job.name, Result, Calls, Found, Program).

has_two_results(Calls) :-
    setof(Out, member(call(true, _In, Out), Calls), [_, _|_]).

% A call is call(Class, Inputs, Output).
call_of(Result, example(_, Inputs, Class), call(Class, In, Out)) :-
    Inputs =.. [_|Arguments],
    (   Result == last
    ->  Given = [_|_],
        once(append(Given, [Out], Arguments))
    ;   Given-Out = Arguments-true
    ),
    In =.. [in|Given].

program(Job, Code, Answers, Calls0, Program) :-
    map_list_to_pairs(call_size, Calls0, Sized),
    keysort(Sized, Sorted),
    pairs_values(Sorted, Calls),
    findall(In-Out, member(call(true, In, Out), Calls), Positives),
    findall(In-Out, member(call(false, In, Out), Calls), Negatives),
    pieces(Job, Code, Positives, Pieces),
    limit(150 000, candidate(Pieces, Program)),
    (   expired(Job.clock, 0.5)
    ->  !,
        fail
    ;   Program = program(Base, Less, Steps),
        maplist(numbers_of, [Base|Steps], [Stop|Go]),
        arg(1, Less, Descent),
        Run = run(Code, Stop, Descent, Go),
        forall(member(In-Out, Positives), bounded(solved(Run, In, Out), 30 000)),
        forall(member(In-Out, Negatives), bounded(\+ solved(Run, In, Out), 30 000)),
        forall(( Answers == one, member(In-Out, Positives) ),
               bounded(\+ ( solved(Run, In, Other), Other \== Out ), 30 000))
    ).

call_size(call(_, In, _), Size) :-
    term_size(In, Size).

numbers_of(piece(Guard, _, _, _)-piece(Value, _, _, _), Guard-Value).

solved(run(Code, Guard-Value, _, _), In, Out) :-
    once(Code:piece(Guard, In, _, _)),
    Code:piece(Value, In, _, Out).
solved(Run, In, Out) :-
    Run = run(Code, _, Descent, Steps),
    member(Guard-Value, Steps),
    once(Code:piece(Guard, In, _, _)),
    Code:piece(Descent, In, _, Less),
    solved(Run, Less, Rest),
    Code:piece(Value, In, Rest, Out).

candidate(pieces(Bases, _, _, _), program(Base, piece(0, [], 0, []), [])) :-
    member(Base, Bases).
candidate(pieces(Bases, Descents, Guards, Values), program(Base, Less, Steps)) :-
    Guards = [Always|Tests],
    (   member(Value, Values),
        Steps = [Always-Value]
    ;   member(Guard, Tests),
        at_most(3, Values, Simple),
        member(Value, Simple),
        Steps = [Guard-Value]
    ;   member(Guard, Tests),
        opposite(Guard, Tests, Opposite),
        at_most(2, Values, Simplest),
        member(Other, Simplest),
        at_most(8, Values, Simple),
        member(Value, Simple),
        Value \== Other,
        Steps = [Guard-Value, Opposite-Other]
    ),
    member(Less, Descents),
    at_most(120, Bases, Short),
    member(Base, Short).

opposite(piece(_, Guard, _, Behaviour), Guards, Opposite) :-
    member(Opposite, Guards),
    Opposite = piece(_, Other, _, Contrary),
    ( Other == not(Guard) ; Guard == not(Other) ; maplist(contrary, Behaviour, Contrary) ),
    !.

contrary(One, Other) :-
    ( One == undefined -> Other == undefined ; Other \== undefined, One \== Other ).

		 /*******************************
		 *            PIECES            *
		 *******************************/

% A piece is piece(Number, Expression, Size, Behaviour), and the clause Code:piece(Number, ...).
% Its behaviour has its values in each state of the sample, or `undefined`.
pieces(Job, Code, Positives, pieces(Bases, Descents, Guards, Values)) :-
    sample(Positives, States),
    Positives = [First-Output|_],
    functor(First, _, Arity),
    findall(Operation, operation(Job.predicates, Operation), Operations),
    Shop = shop(Code, States, Operations, count(0)),
    findall(in(Index), between(1, Arity, Index), Names),
    kept(Shop, Names, [], Inputs),
    applied(Shop, Inputs, Inputs, Near),
    applied(Shop, Near, Near, Far),
    kept(Shop, [const([]), const(0), const(1), const(Output)], [], Constants),
    guards(Shop, Near, Far, Guards),
    append(Constants, Far, Ends),
    include(is_like(Positives), Ends, Results),
    findall(Size-(Guard-Result),
            ( member(Guard, Guards),
              \+ arg(2, Guard, not(_)),
              member(Result, Results),
              once(( arg(4, Guard, Holds), arg(4, Result, Has), nth1(State, Holds, [true]),
                     nth1(State, Has, [_|_])
                   )),
              pair_size(Guard, Result, Size)
            ),
            Sized),
    keysort(Sized, Sorted),
    pairs_values(Sorted, Bases),
    findall(Less, descent(Inputs, Near, Less), Lesser),
    maplist(compiled(Shop), Lesser, Descents),
    steps(Shop, Positives, Far, Values).

pair_size(piece(_, Guard, _, _), piece(_, Value, _, _), Size) :-
    expression_size([Guard, Value], Size).

% The shortest examples, and the calls that a walk down their lists and numbers would make.
sample(Positives, States) :-
    at_most(8, Positives, Some),
    findall(In-Out,
            ( member(Start-Out, Some),
              findall(Next, limit(200, shortened(Start, Next)), [_|Walk]),
              length(Walk, Length),
              ( In = Start ; nth1(Place, Walk, In), ( Place =< 2 ; Place > Length - 3 ) )
            ),
            Found),
    sort(Found, States).

shortened(In, In).
shortened(In, Less) :-
    In =.. [in|Terms],
    maplist(shorter, Terms, Shorter),
    Shorter \== Terms,
    Next =.. [in|Shorter],
    shortened(Next, Less).

shorter(Term, Less) :-
    ( Term = [_|Less] -> true ; integer(Term), Term > 0 -> Less is Term - 1 ; Less = Term ).

operation(_, Operation) :-
    member(Operation, [first/2, rest/2, cons/3]).
operation(Predicates, (Module:Name)/Arity) :-
    member(predicate(Module:Name, _, Places), Predicates),
    length(Places, Arity),
    Arity =< 3.

% Pieces are Known, and the new ones that one more predicate makes of one of From.
applied(Shop, From, Known, Pieces) :-
    arg(3, Shop, Operations),
    findall(apply(Operation/2, [Expression]),
            ( member(piece(_, Expression, _, _), From), member(Operation/2, Operations) ),
            Expressions),
    kept(Shop, Expressions, Known, Pieces).

guards(Shop, Near, Far, Guards) :-
    arg(3, Shop, Operations),
    findall(Guard, guard(Operations, Near, Far, Guard), Found),
    map_list_to_pairs(expression_size, Found, Sized),
    keysort(Sized, Sorted),
    pairs_values(Sorted, Expressions),
    kept(Shop, [true|Expressions], [], Positive),
    findall(not(Test), ( member(piece(_, Test, Size, _), Positive), between(1, 2, Size) ), Denials),
    kept(Shop, Denials, Positive, Guards).

guard(Operations, Near, Far, test(Operation, Arguments)) :-
    (   member(piece(_, One, _, _), Near),
        (   member(Constant, [[], 0, 1]),
            Operation-Arguments = (=)/2-[One, const(Constant)]
        ;   member(Operation, Operations),
            Operation = _/1,
            Arguments = [One]
        )
    ;   member(piece(_, One, _, Values), Near),
        member(piece(_, Other, Size, Others), Far),
        One \== Other,
        ( Size =< 1 -> true ; Other = apply(first/2, [apply(rest/2, _)]) ),
        \+ ( member(Several, [Values, Others]), memberchk([_, _|_], Several) ),
        ( Operation = (=)/2 ; member(Operation, Operations), Operation = (_:_)/2 ),
        ( Arguments = [One, Other] ; Size > 1, Arguments = [Other, One] )
    ).

descent(Inputs, Near, inputs(Expressions)) :-
    maplist(no_larger(Near), Inputs, Expressions),
    memberchk(apply(_, _), Expressions).

no_larger(Near, piece(_, Input, _, Before), Expression) :-
    (   member(piece(_, Expression, _, After), Near),
        Expression = apply(_, [Input]),
        maplist(smaller, After, Before)
    ;   Expression = Input
    ).

smaller(After, [Before]) :-
    (   After = [Less]
    ->  (   number(Before)
        ->  number(Less),
            Less < Before
        ;   is_list(Less),
            term_size(Less, Size),
            term_size(Before, Larger),
            Size < Larger
        )
    ;   After \= [_|_]
    ).

steps(Shop, Positives, Far, Values) :-
    arg(3, Shop, Operations),
    findall(Size-apply(Operation, Arguments),
            ( member(Operation, Operations),
              (   Operation = _/2,
                  Size-Arguments = 0-[rest]
              ;   Operation = _/3,
                  member(piece(_, Part, Size, _), Far),
                  member(Arguments, [[Part, rest], [rest, Part]])
              )
            ),
            Found),
    keysort(Found, Sorted),
    pairs_values(Sorted, Expressions),
    kept(Shop, [rest|Expressions], [], All),
    include(is_like(Positives), All, Alike),
    map_list_to_pairs(is_part_first, Alike, Ranked),
    keysort(Ranked, Best),
    pairs_values(Best, Values).

% A step most often takes in the first item of a list.
is_part_first(piece(_, Expression, Size, _), Rank) :-
    ( sub_var(first/2, Expression) -> Rank is Size - 1 ; Rank = Size ).

% The piece's values have a shape that the examples' results have.
is_like(Positives, piece(_, _, _, Behaviour)) :-
    findall(Shape, ( member(_-Out, Positives), shape(Out, Shape) ), Found),
    sort([empty|Found], Shapes),
    forall(( member(Values, Behaviour), is_list(Values), member(Value, Values) ),
           ( shape(Value, Shape),
             memberchk(Shape, Shapes),
             ( Value == [] -> has_list(Found) ; true )
           )).

has_list(Shapes) :-
    ( memberchk(list(_), Shapes) -> true ; memberchk(empty, Shapes) ).

shape(Term, Shape) :-
    (   Term == []
    ->  Shape = empty
    ;   Term = [First|_]
    ->  ( is_list(Term), \+ ( member(Item, Term), is_list(Item), \+ is_list(First) )
        ->  ( is_list(First) -> Shape = list(lists) ; Shape = list(items) )
        ;   Shape = ragged
        )
    ;   Shape = item
    ).

kept(Shop, Expressions, Known, Pieces) :-
    foldl(keep(Shop), Expressions, Known, Pieces).

keep(Shop, Expression, Known, Pieces) :-
    Shop = shop(Code, States, _, _),
    (   compiled(Shop, Expression, piece(Number, _, Size, _)),
        ( sub_var(first/2, Expression) -> Reads = item ; Reads = other ),
        bounded(maplist(behaviour(Code, Number, Reads), States, Behaviour), 100 000),
        memberchk([_|_], Behaviour),
        \+ memberchk(piece(_, _, _, Behaviour), Known)
    ->  append(Known, [piece(Number, Expression, Size, Behaviour)], Pieces)
    ;   Pieces = Known
    ).

behaviour(Code, Number, Reads, In-Rest, Values) :-
    findall(Value,
            ( limit(4, Code:piece(Number, In, Rest, Value)),
              ( ground(Value) -> true ; throw(open) )
            ),
            Found),
    sort(Found, Sorted),
    (   Sorted == [],
        Reads == item,
        arg(_, In, [])
    ->  Values = undefined
    ;   Values = Sorted
    ).

compiled(shop(Code, [Sample-_|_], _, Count), Expression, piece(Number, Expression, Size, [])) :-
    arg(1, Count, Last),
    Number is Last + 1,
    nb_setarg(1, Count, Number),
    functor(Sample, in, Arity),
    functor(In, in, Arity),
    once(phrase(value(Expression, scope(In, Rest, _), Value), Goals)),
    acyclic_term(Goals-In),
    conjunction(Goals, Body),
    assertz(Code:(piece(Number, In, Rest, Value) :- Body)),
    expression_size(Expression, Size).

expression_size(Expression, Size) :-
    findall(Part, part(Expression, Part), Parts),
    sort(Parts, Distinct),
    length(Distinct, Size).

part(Expression, Part) :-
    (   is_list(Expression)
    ->  member(Each, Expression),
        part(Each, Part)
    ;   Expression = not(Inner)
    ->  part(Inner, Part)
    ;   ( Expression = apply(_, Arguments) ; Expression = test(_, Arguments) ),
        ( Part = Expression ; part(Arguments, Part) )
    ).

		 /*******************************
		 *           CLAUSES            *
		 *******************************/

% The goals that give an expression its value. Lists are taken apart and built by unification.
value(in(Index), scope(In, _, _), Value) --> { arg(Index, In, Value) }.
value(rest, scope(_, Rest, _), Rest) --> [].
value(const(Value), _, Value) --> [].
value(true, _, true) --> [].
value(inputs(Expressions), Scope, In) -->
    values(Expressions, Scope, Terms),
    { In =.. [in|Terms] }.
value(apply(Operation, Expressions), Scope, Value) -->
    { arg(3, Scope, Known), memberchk(apply(Operation, Expressions)-Slot, Known) },
    (   { nonvar(Slot) }
    ->  { Slot = done(Value) }
    ;   { Slot = done(Value) },
        values(Expressions, Scope, Terms),
        { append(Terms, [Value], Arguments) },
        goal(Operation, Arguments)
    ).
value(test(Operation, Expressions), Scope, true) -->
    values(Expressions, Scope, Terms),
    goal(Operation, Terms).
value(not(test(Operation, Expressions)), Scope, true) -->
    values(Expressions, Scope, Terms),
    (   { Operation == (=)/2 }
    ->  { Terms = [X, Y] },
        [ X \== Y ]
    ;   { phrase(goal(Operation, Terms), [Goal]) },
        [ \+ Goal ]
    ).

values([], _, []) --> [].
values([Expression|Expressions], Scope, [Term|Terms]) -->
    value(Expression, Scope, Term),
    values(Expressions, Scope, Terms).

goal(first/2, [[Item|_], Item]) --> [].
goal(rest/2, [[_|Items], Items]) --> [].
goal(cons/3, [Item, Items, [Item|Items]]) --> [].
goal((=)/2, [X, Y]) --> { unify_with_occurs_check(X, Y) }.
goal((Module:Name)/_, Arguments) -->
    { Goal =.. [Name|Arguments] },
    [ Module:Goal ].

program_clauses(Name, Result, [call(_, Sample, _)|_], program(Base, piece(_, Less, _, _), Steps),
                Program) :-
    functor(Sample, in, Arity),
    findall(class(true)-(Head :- Body),
            ( (   Base = piece(_, Guard, _, _)-piece(_, Value, _, _),
                  Recursion = []
              ;   member(piece(_, Guard, _, _)-piece(_, Value, _, _), Steps),
                  Recursion = recursion(Less, Scope, Name-Result)
              ),
              functor(In, in, Arity),
              Scope = scope(In, _, _),
              once(phrase(( value(Guard, Scope, _), Recursion, value(Value, Scope, Out) ), Goals)),
              call_goal(Name-Result, In, Out, Head),
              conjunction(Goals, Body)
            ),
            Program).

recursion(Less, Scope, Target) -->
    value(Less, Scope, In),
    { arg(2, Scope, Rest), call_goal(Target, In, Rest, Goal) },
    [ Goal ].

call_goal(Name-Result, In, Out, Goal) :-
    In =.. [_|Inputs],
    ( Result == last -> append(Inputs, [Out], Arguments) ; Arguments-Out = Inputs-true ),
    Goal =.. [Name|Arguments].
