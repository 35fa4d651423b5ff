:- module(zoglog_ebl_symbols,
          [ begin_run/3,                % +Oracle, +Fuel, +Inputs
            end_path/1,                 % +Leaf
            ended_runs/1,               % -Runs
            give_up/0,
            spend/0,
            generators/1,               % -Count
            symbol/1,                   % @Term
            outer/2,                    % +Term, -Outer
            resolved/2,                 % +Term, -Resolved
            symbolic/1,                 % @Term
            unify/2,                    % ?A, ?B
            identical/2,                % @A, @B
            has_type/2,                 % +Type, @Term
            residual/3,                 % +Kind, +Module:Goal, +Outputs
            term_class/2                % +Term, -Class
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(ordsets), [ord_intersection/3, ord_subtract/3]).
:- use_module('../program/builtins', [type_classes/2]).
:- set_prolog_flag(optimise, true).

/** <module> Symbols, and the questions that a run asks about them

A symbol, `'$symbol'(N)`, stands for a ground term that is known only when a learned rule is used:
an input, a part of one, or what an operational goal gave. Prolog's own variables stay variables,
and backtracking undoes their bindings. It does not undo what has been found out about symbols, so
no question is asked twice, however often the search comes back to it.

A path is the list of `Question-Answer` that a run asked, where an answer is 1 or 0:

  | same(Symbol, Other)      | Other is a constant or an older symbol |
  | shape(Symbol, Pattern)   | the arguments of Pattern are new symbols |
  | type(Type, Symbol)       | |
  | lookup(Goal)             | a fact is there |
  | value(Symbol, Expression) | Symbol is new; the answer is always 1 |
  | test(Goal, Outputs)      | Goal has at most one solution, and binds the new symbols Outputs |
  | each(N, Goal, Outputs)   | the path's Nth Goal with many solutions; 0 means no more |

It ends in a leaf: answer(Outputs), `failure`, retry(N) if the search wants the next solution of
the Nth `each`, or `miss` if it cannot be followed.

An oracle gives the answers: example(Values) by running each question, and answers(List, Then) from
a list, after which it says 1 if Then is `explore`, and gives up otherwise.
*/

:- thread_local
    equal/2,                            % N, what the symbol is known to be
    answered/3,                         % Hash, Question, Answer
    classes/2,                          % N, the classes that it may belong to; latest first
    value/2,                            % N, its value in the example
    step/1,                             % Question-Answer
    made/1,                             % ClauseRef of one of those; latest first
    ended/1.                            % run(Path, Leaf)

% The state is run(Oracle, Fuel, NextSymbol, Generators, ClausesMade, AnswersUsed, Length).
get(Field, Value) :-
    nb_getval('$zoglog run', State),
    arg(Field, State, Value).

set(Field, Value) :-
    nb_getval('$zoglog run', State),
    nb_setarg(Field, State, Value).

next(Field, Value) :-
    nb_getval('$zoglog run', State),
    arg(Field, State, Before),
    Value is Before + 1,
    nb_setarg(Field, State, Value).

%!  begin_run(+Oracle, +Fuel:integer, -Inputs:list) is det.
%
%   Start afresh. Inputs, a list of variables, become the first symbols.

begin_run(Oracle, Fuel, Inputs) :-
    forall(retract(made(Ref)), erase(Ref)),
    retractall(ended(_)),
    Debt is -Fuel,
    (   Oracle = answers(List, Then)
    ->  Answers =.. [answers|List],
        Source = given(Answers, Then)
    ;   Source = example
    ),
    nb_setval('$zoglog run', run(Source, Debt, 0, 0, 0, 0, 0)),
    maplist(new_symbol, Inputs),
    (   Oracle = example(Values)
    ->  maplist(set_value, Inputs, Values)
    ;   true
    ).

%!  end_path(+Leaf) is det.
%!  ended_runs(-Runs:ordset) is det.
%
%   Runs has a run(Path, Leaf) for each path that has ended. An example may take several, one for
%   each solution of an `each`.

end_path(Leaf) :-
    findall(Step, step(Step), Path),
    assertz(ended(run(Path, Leaf))).

ended_runs(Runs) :-
    findall(Run, retract(ended(Run)), Found),
    sort(Found, Runs).

%!  give_up is det.
%!  spend is det.
%
%   End the run in a `miss`, by throwing zoglog_run(miss): now, or once the fuel is spent.

give_up :-
    throw(zoglog_run(miss)).

spend :-
    next(2, Debt),
    ( Debt < 0 -> true ; give_up ).

%!  generators(-Count:integer) is det.
%
%   The path has asked Count `each` questions.

generators(Count) :-
    get(4, Count).

remember(Fact) :-
    (   Fact = step(_)
    ->  next(7, Length),
        ( Length =< 300 -> assertz(Fact, Ref) ; give_up )        % so long a rule would not recur
    ;   asserta(Fact, Ref)
    ),
    asserta(made(Ref)),
    next(5, _).

new_symbol('$symbol'(N)) :-
    next(3, N).

set_value('$symbol'(N), Value) :-
    (   ground(Value), acyclic_term(Value)
    ->  remember(value(N, Value))
    ;   give_up
    ).

%!  symbol(@Term) is semidet.
%!  symbolic(@Term) is semidet.
%
%   Term is a symbol, or has one in it.

symbol(Term) :-
    compound(Term),
    Term = '$symbol'(_).

symbolic(Term) :-
    compound(Term),
    ( Term = '$symbol'(_) -> true ; arg(_, Term, Argument), symbolic(Argument) -> true ).

%!  outer(+Term, -Outer) is det.
%!  resolved(+Term, -Resolved) is det.
%
%   Replace symbols by what they are known to be: at the top of Term, or throughout.

outer(Term, Outer) :-
    (   compound(Term),
        Term = '$symbol'(N),
        equal(N, Known)
    ->  outer(Known, Outer)
    ;   Outer = Term
    ).

resolved(Term, Resolved) :-
    outer(Term, Outer),
    (   compound(Outer),
        Outer \= '$symbol'(_)
    ->  spend,
        compound_name_arguments(Outer, Name, Arguments),
        maplist(resolved, Arguments, Known),
        compound_name_arguments(Resolved, Name, Known)
    ;   Resolved = Outer
    ).

% Symbols without a value are those that the goal is to bind. Fresh pairs them with variables.
concrete(Fresh, Term, Value) :-
    (   \+ compound(Term)
    ->  Value = Term
    ;   Term = '$symbol'(N)
    ->  ( value(N, Found) -> Value = Found ; memberchk(Term-Value, Fresh) )
    ;   compound_name_arguments(Term, Name, Arguments),
        maplist(concrete(Fresh), Arguments, Values),
        compound_name_arguments(Value, Name, Values)
    ).

		 /*******************************
		 *          QUESTIONS           *
		 *******************************/

% Answer a question that has at most one solution. Goal does so for an example.
ask(Question, Goal, Outputs) :-
    get(1, Source),
    (   Source == example
    ->  concrete(_, Goal-Outputs, Concrete-Values),
        (   call(Concrete)
        ->  Answer = 1,
            maplist(set_value, Outputs, Values)
        ;   Answer = 0
        )
    ;   given_answer(Source, Answer)
    ),
    remember(step(Question-Answer)),
    Answer == 1.

given_answer(given(Answers, Then), Answer) :-
    next(6, Position),
    (   compound(Answers), arg(Position, Answers, Given)
    ->  Answer = Given
    ;   Then == explore
    ->  Answer = 1
    ;   give_up
    ).

recalled(Question, Answer) :-
    term_hash(Question, Hash),
    answered(Hash, Question, Found),
    !,
    Answer = Found.

record(Question, Answer) :-
    term_hash(Question, Hash),
    remember(answered(Hash, Question, Answer)).

same(Symbol, Other) :-
    \+ recalled(same(Symbol, Other), no),
    ( atomic(Other) -> term_class(Other, Class), may_be(Symbol, Class) ; true ),
    (   ask(same(Symbol, Other), Symbol == Other, [])
    ->  Symbol = '$symbol'(N),
        remember(equal(N, Other))
    ;   record(same(Symbol, Other), no),
        fail
    ).

shape(Symbol, Term, Pattern) :-
    ( is_dict(Term) -> give_up ; true ),
    compound_name_arity(Term, Name, Arity),
    \+ recalled(shape(Symbol, Name, Arity), no),
    may_be(Symbol, compound),
    get(3, Last),
    length(Parts, Arity),
    maplist(new_symbol, Parts),
    compound_name_arguments(Pattern, Name, Parts),
    (   ask(shape(Symbol, Pattern), Symbol = Pattern, Parts)
    ->  Symbol = '$symbol'(N),
        remember(equal(N, Pattern))
    ;   set(3, Last),
        record(shape(Symbol, Name, Arity), no),
        fail
    ).

possible_classes('$symbol'(N), Classes) :-
    ( classes(N, Known) -> Classes = Known ; type_classes(ground, Classes) ).

% One question, atom/1, saves the many that would tell an atom from each number and shape.
may_be(Symbol, Class) :-
    ( Class == atom -> true ; \+ has_type(atom, Symbol) ),
    possible_classes(Symbol, Classes),
    memberchk(Class, Classes).

%!  term_class(+Term, -Class) is det.
%
%   Term, which is not a variable, belongs to Class of type_classes/2.

term_class(Term, Class) :-
    (   compound(Term) -> Class = compound
    ;   atom(Term) -> Class = atom
    ;   integer(Term) -> Class = integer
    ;   float(Term) -> Class = float
    ;   rational(Term) -> Class = fraction
    ;   string(Term) -> Class = string
    ;   Class = other
    ).

%!  has_type(+Type, @Term) is semidet.
%
%   Term passes the test Type, one of type_classes/2.

has_type(Type, Term) :-
    outer(Term, Outer),
    (   Type == (atomic),
        has_type(atom, Outer)
    ->  true
    ;   symbol(Outer)
    ->  possible_classes(Outer, Classes),
        type_classes(Type, Wanted),
        ord_intersection(Classes, Wanted, Inside),
        ord_subtract(Classes, Wanted, Outside),
        Inside \== [],
        Outer = '$symbol'(N),
        Test =.. [Type, Outer],
        (   Outside == []
        ->  true
        ;   ask(type(Type, Outer), Test, [])
        ->  remember(classes(N, Inside))
        ;   remember(classes(N, Outside)),
            fail
        )
    ;   call(Type, Outer)
    ).

%!  unify(?A, ?B) is semidet.
%!  identical(@A, @B) is semidet.
%
%   As =/2 and ==/2.

unify(A, B) :-
    \+ clash(A, B),
    matched(bind, A, B).

identical(A, B) :-
    \+ clash(A, B),
    matched(compare, A, B).

% Whatever the symbols are, A and B differ. Looking first saves questions.
clash(A0, B0) :-
    nonvar(A0),
    nonvar(B0),
    outer(A0, A),
    outer(B0, B),
    A \= '$symbol'(_),
    B \= '$symbol'(_),
    (   compound(A)
    ->  (   compound(B),
            compound_name_arity(A, Name, Arity),
            compound_name_arity(B, Name, Arity)
        ->  arg(Position, A, PartA),
            arg(Position, B, PartB),
            clash(PartA, PartB)
        ;   true
        )
    ;   A \== B
    ).

matched(How, A0, B0) :-
    (   A0 == B0
    ->  true
    ;   ( var(A0) ; var(B0) )
    ->  How == bind,
        ( unify_with_occurs_check(A0, B0) -> true ; give_up )
    ;   outer(A0, A),
        outer(B0, B),
        (   A == B
        ->  true
        ;   A = '$symbol'(M)
        ->  ( B = '$symbol'(N), N > M -> same(B, A) ; symbol_matched(How, A, B) )
        ;   B = '$symbol'(_)
        ->  symbol_matched(How, B, A)
        ;   compound(A),
            compound(B),
            spend,
            compound_name_arguments(A, Name, As),
            compound_name_arguments(B, Name, Bs),
            all_matched(As, Bs, How)
        )
    ).

all_matched([], [], _).
all_matched([A|As], [B|Bs], How) :-
    matched(How, A, B),
    all_matched(As, Bs, How).

symbol_matched(How, Symbol, Term) :-
    (   ( atomic(Term) ; Term = '$symbol'(_) )
    ->  same(Symbol, Term)
    ;   shape(Symbol, Term, Pattern),
        matched(How, Pattern, Term)
    ).

%!  residual(+Kind, +Goal, +Outputs:list) is nondet.
%
%   Leave Goal, a Module:Goal without side effects, for the learned rule to run. Kind is `lookup`,
%   `value`, `test` or `each`. The variables Outputs become symbols. Goal must bind no others.

residual(each, Goal, Outputs) :-
    !,
    with_symbols(Goal, Outputs, Question, Symbols),
    next(4, N),
    get(1, Source),
    (   Source == example
    ->  solutions(each(N, Question, Symbols))
    ;   given_answer(Source, Answer),
        remember(step(each(N, Question, Symbols)-Answer)),
        Answer == 1,
        ( true ; end_path(retry(N)), throw(zoglog_run(done)) )
    ),
    Outputs = Symbols.
residual(Kind, Goal, Outputs) :-
    resolved(Goal, Known),
    copy_term(Known-Outputs, Key),
    numbervars(Key, 0, _, [functor_name('$unbound')]),
    (   recalled(Key, Answer)
    ->  true
    ;   with_symbols(Goal, Outputs, Asked, Symbols),
        question(Kind, Asked, Symbols, Question),
        ( ask(Question, Asked, Symbols) -> Answer = Symbols ; Answer = no ),
        record(Key, Answer)
    ),
    Answer \== no,
    Outputs = Answer.

question(lookup, Goal, [], lookup(Goal)).
question(value, _:(Symbol is Expression), [Symbol], value(Symbol, Expression)).
question(test, Goal, Outputs, test(Goal, Outputs)).

with_symbols(Goal, Outputs, Question, Symbols) :-
    copy_term(Goal-Outputs, Question-Symbols),
    term_variables(Question, Variables),
    maplist(new_symbol, Variables).

% Each solution starts a path of its own from here, and so does the lack of another.
solutions(Question) :-
    Question = each(N, Goal, Outputs),
    get(3, Symbols),
    get(5, Made),
    get(7, Length),
    concrete(_, Goal-Outputs, Concrete-Values),
    (   call(Concrete),
        Answer = 1
    ;   Answer = 0
    ),
    spend,
    get(5, Now),
    forall(( between(Made, Now, Count), Count > Made, once(retract(made(Ref))) ), erase(Ref)),
    maplist(set, [3, 4, 5, 7], [Symbols, N, Made, Length]),
    remember(step(Question-Answer)),
    Answer == 1,
    maplist(set_value, Outputs, Values),
    ( true ; end_path(retry(N)), fail ).
