:- module(zoglog_explain_instrument,
          [ prover/3,                   % +Root, +Mode, -Prover
            careful_prover/3,           % +Root, +Mode, -Prover
            quiet_prover/2,             % +Prover, -Quiet
            proved/3,                   % +Prover, +Module:Goal, -Trace
            clause_proved/3,            % +Prover, +Definer:Goal, -Trace
            clause_trace/6,             % +Prover, +Packed, -Head, -Ref, -Trace, -Guards
            running_clause/4            % +Running, +Given, -Ref, -Arguments
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, member/2, reverse/2]).
:- use_module('../program/analyses', [analysed/4, rests_on/2]).
:- use_module('../program/builtins', [builtin_class/2, comparison/4]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/generated', [note_original/2, original_predicate/2, scratch_module/2]).
:- use_module('../program/goals', [aggregate_parts/5, called_goal/3, cut_guard/2, goal_form/3]).
:- use_module('../program/internals', [cut_barrier/1]).
:- use_module('../program/linking', [linked_clause/3, linked_goal/3]).
:- use_module('../program/opening', [declared_dynamic/1]).
:- use_module('../program/predicates', [declared_learnable/1, predicate_kind/2, program_clause/3]).
:- use_module('../proof/lines', [guard_places/3, shown_as_it_ran/1]).
:- autoload('../proof/quiet', [quietly/2]).
:- autoload(doubts, [careful_goal/4, careful_scope/5]).

/** <module> Running a goal and recording how it was proved

Each predicate with rules is compiled again with one more argument, in which a clause packs its
own name, the records of its subgoals, and those of its variables that unification alone could not
recover. The goal thus runs once, at nearly its usual speed, with cut and all as they were.

A trace is a list of:

  | call(Definer:Goal, Packed)       | a compiled clause; see clause_trace/6 |
  | clause(Definer:Goal, Ref, Trace) | a clause that was interpreted |
  | fact(Definer:Goal)               | |
  | named(Goal, Trace)               | Goal names columns, and Trace is that of its row |
  | test(Module:Goal)                | a built-in or a primitive |
  | absent(Module:Goal)              | Goal is the negation that held |
  | tabled(Definer:Goal, Call, Answer) | Call and Answer are Goal before and after it ran |
  | branch(Taken, Trace1, Trace2)    | Taken is 1 or 2 |
  | late(Goal, Trace)                | Goal was known only at run time, or Trace has a copy of it |
  | collected(Module:Goal, Inner, Bag) | Bag is bag(Count, Limit, Cells, _), of Inner's solutions |
  | mapped(Module:Goal, Traces)      | |

A prover's mode is `pure` for a goal without side effects, `live` to run them, and `quiet` to skip
them when a goal is run a second time. The compiled code belongs to one thread.
*/

%!  prover(+Root, +Mode, -Prover) is det.
%!  careful_prover(+Root, +Mode, -Prover) is det.
%
%   Prover proves goals of the program Root as it is now. It outdates this thread's earlier ones.
%   doubts.pl says what a careful one does.

prover(Root, Mode, prover(Code, Mode)) :-
    analysed(Root, prover, Code, code_module(proving, Code)).

careful_prover(Root, Mode, prover(Code, Mode)) :-
    analysed(Root, careful_prover, Code, ( code_module(doubting, Code), assertz(Code:careful) )).

code_module(Purpose, Code) :-
    scratch_module(Purpose, Code),
    dynamic([Code:careful/0, Code:compiled/4, Code:template/5, Code:has_entry/3, Code:entry/4]),
    set_flag(Code, 0).

%!  quiet_prover(+Prover, -Quiet) is det.
%
%   Quiet is like Prover, but skips side effects.

quiet_prover(prover(Code, Mode), prover(Code, Quiet)) :-
    (   Mode == pure
    ->  Quiet = pure
    ;   Quiet = quiet
    ).

%!  proved(+Prover, +Goal, -Trace:list) is nondet.
%
%   Goal, a Module:Body, is true, and Trace says how. The solutions are those of call/1.

proved(Prover, Module:Goal, Trace) :-
    Prover = prover(Code, Mode),
    (   nonvar(Goal),
        Code:has_entry(Goal, Module, Mode)
    ->  Code:entry(Goal, Module, Mode, Trace)
    ;   goal_form(Module, Goal, Form),
        (   runs_alike(Form, Goal, Mode)
        ->  sig_atomic(add_entry(Prover, Module, Goal)),
            Code:entry(Goal, Module, Mode, Trace)
        ;   Form = in(_, Row),
            Goal = 'by name'(_, _),
            \+ Code:careful
        ->  Trace = [named(Goal, Inner)],
            proved(Prover, Module:Row, Inner)
        ;   ( Form = call(_, _) ; Form = phrase(_, _, _) )
        ->  late(Prover, Module, Form, Goal, Trace)
        ;   sig_atomic(scope(Goal, in(Prover, Module, !), Run, Trace, [])),
            linked_goal(Code, Run, Linked),
            call(Code:Linked)
        )
    ).

% One piece of code serves all the goals of this name.
runs_alike(user(_), _, _).
runs_alike(builtin, Goal, Mode) :-
    (   builtin_class(Goal, _)
    ->  Mode \== quiet
    ;   Mode == pure,
        ( Goal = member(_, _) ; Goal = memberchk(_, _) )
    ).

add_entry(Prover, Module, Goal) :-
    Prover = prover(Code, Mode),
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    body(Head, in(Prover, Module, !), Run, Trace, []),
    linked_goal(Code, Run, Linked),
    assertz(Code:(entry(Head, Module, Mode, Trace) :- Linked)),
    assertz(Code:has_entry(Head, Module, Mode)).

%!  clause_proved(+Prover, +Goal, -Trace:list) is nondet.
%
%   As proved/3 for a Definer:Goal, but by one of its own clauses even if it is tabled.

clause_proved(Prover, Goal, [Item]) :-
    sig_atomic(by_clauses(Prover, Goal, Run, Item)),
    Prover = prover(Code, _),
    call(Code:Run).

%!  clause_trace(+Prover, +Packed, -Head, -Ref, -Trace:list, -Guards:list) is det.
%
%   Packed records that the clause Ref proved Head, by Trace. Guards has guard(Head, Guard, Open)
%   for each of the nearest earlier clauses that would have cut this one off. Open are the places of
%   the arguments that a guard needs and the call left unbound.

clause_trace(prover(Code, _), Packed, Head, Ref, Trace, Guards) :-
    (   Packed = called(Marks, Inner)
    ->  findall(Place, ( member(Place-Mark, Marks), Mark == open ), Open)
    ;   Inner-Open = Packed-[]
    ),
    Code:template(Inner, Head, Ref, Trace, Earlier),
    !,
    maplist(guard(Open), Earlier, Guards).

guard(Open, Head-Guard, guard(Head, Guard, Open)).

%!  running_clause(+Running, +Given:list, -Ref, -Arguments:list) is semidet.
%
%   A frame that runs the clause Running on Given is a prover's, and is running the user's clause
%   Ref on Arguments.

running_clause(Running, Given, Ref, Arguments) :-
    clause_property(Running, predicate(Code:Name/Arity)),
    (   Code:Name == zoglog_explain_instrument:interpreted
    ->  Given = [_, _:Goal, Ref, _],
        blob(Ref, clause),
        Goal =.. [_|Arguments]
    ;   original_predicate(Code:Name/Arity, _:_/Fewer),
        succ(Fewer, Arity),
        clause(Code:Compiled, _, Running),
        arg(Arity, Compiled, Packed),
        clause_trace(prover(Code, _), Packed, _, Ref, _, _),
        append(Arguments, [_], Given)
    ).

:- multifile zoglog_program_hooks:stands_for/2.

zoglog_program_hooks:stands_for(Running, Ref) :-
    clause_property(Running, predicate(Code:_/Arity)),
    current_predicate(Code:template/5),
    clause(Code:Compiled, _, Running),
    arg(Arity, Compiled, Packed),
    clause_trace(prover(Code, _), Packed, _, Ref, _, _).

		 /*******************************
		 *          COMPILING           *
		 *******************************/

% body(+Goal, +In, -Run)// gives the trace. In is in(Prover, Module, what to run for a cut).
body(Goal, In, Run) -->
    { In = in(prover(Code, _), Module, Cut),
      goal_form(Module, Goal, Form),
      ( ( Form = user(_) ; Form == builtin ) -> rests_on(Module:Goal, rules) ; true )
    },
    form(Form, Goal, In, Plain),
    {   \+ Code:careful
    ->  Run = Plain
    ;   Form = not(Inner)
    ->  opaque(Inner, In, Negated, _, []),
        careful_goal(Form, Module:Goal, Cut-Negated, Careful),
        Plain = (_, Keep),
        Run = (Careful, Keep)
    ;   careful_goal(Form, Module:Goal, Cut-Plain, Run)
    }.

% Goal is all that its cuts commit to.
scope(Goal, in(Prover, Module, Cut), Run) -->
    {   Prover = prover(Code, _),
        Code:careful
    ->  careful_scope(Goal, Cut, Inner, Plain, Run)
    ;   Inner-Plain = Cut-Run
    },
    body(Goal, in(Prover, Module, Inner), Plain).

opaque(Goal, in(Prover, Module, _), Run) -->
    scope(Goal, in(Prover, Module, !), Run).

form(true, _, _, true) --> [].
form(cut, Goal, in(_, _, Cut), Run) --> { Cut == ! -> Run = Goal ; Run = Cut }.
form(and(A, B), _, In, (RunA, RunB)) --> body(A, In, RunA), body(B, In, RunB).
form(in(Module, Goal), Written, in(Prover, _, Cut), Run) -->
    (   { Written = 'by name'(_, _) }
    ->  { body(Goal, in(Prover, Module, Cut), Run, Trace, []) },
        [named(Written, Trace)]
    ;   body(Goal, in(Prover, Module, Cut), Run)
    ).
form(or(A, B), _, In, (Taken = 1, RunA ; Taken = 2, RunB)) -->
    { body(A, In, RunA, TraceA, []), body(B, In, RunB, TraceB, []) },
    [branch(Taken, TraceA, TraceB)].
form(if(If, Then, Else), _, In, (RunIf -> RunThen ; RunElse)) -->
    conditional(If, Then, Else, In, RunIf, RunThen, RunElse).
form(soft(If, Then, Else), _, In, (RunIf *-> RunThen ; RunElse)) -->
    conditional(If, Then, Else, In, RunIf, RunThen, RunElse).
form(not(Inner), Goal, In, (Run, Keep)) -->
    { In = in(prover(_, Mode), Module, _),
      (   Mode == quiet,
          \+ effect_free(Module:Inner)
      ->  opaque(Inner, In, RunInner, _, []),
          Run = (\+ RunInner)
      ;   Run = Module:Goal
      ),
      kept(Goal, Kept, Keep)
    },
    [absent(Module:Kept)].
form(call(Closure, Extra), Goal, In, Run) --> called(call(Closure, Extra), Goal, In, Run).
form(phrase(Body, List, Rest), Goal, In, Run) --> called(phrase(Body, List, Rest), Goal, In, Run).
form(catch(Try, Ball, Recover), Goal, In,
     catch((RunTry, Taken = 1), Ball, (Taken = 2, RunRecover))) -->
    { In = in(_, Module, _),
      opaque(Try, In, RunTry, Tried, []),
      opaque(Recover, In, RunRecover, Recovered, [])
    },
    [branch(Taken, Tried, [test(Module:Goal)|Recovered])].
form(filter(Inner, Code:Run, Filter), _, In, Module:Filter) -->
    { In = in(prover(Code, _), Module, _) },
    opaque(Inner, In, Run).
form(collect(Inner, New, Collect), Goal, In,
     (zoglog_explain_instrument:new_bag(Limit, Bag), Module:Collect,
      copy_term_nat(Goal-Inner, Kept-Group))) -->
    { In = in(prover(Code, _), Module, _),
      opaque(Inner, In, Run, Trace, []),
      Noted = Code:(Run, zoglog_explain_instrument:note(Bag, Inner-Trace)),
      (   aggregate_parts(Goal, _, _, _, none)
      ->  New = Noted,
          Limit = 1000
      ;   added_variables(Inner, Noted, Added),
          New = Added^Noted,
          Limit = inf           % the solutions that count are not known until they are grouped
      )
    },
    [late(Goal, [collected(Module:Kept, Group, Bag)])].
form(forall(If, Then), Goal, In,
     ( zoglog_explain_instrument:new_bag(1000, Bag),
       \+ (RunIf, \+ (RunThen, zoglog_explain_instrument:note(Bag, (If, Then)-Trace))),
       Keep
     )) -->
    { In = in(_, Module, _),
      opaque(If, In, RunIf, Trace, Rest),
      opaque(Then, In, RunThen, Rest, []),
      kept(Goal, Kept, Keep)
    },
    [collected(Module:Kept, (If, Then), Bag)].
form(map(_, _, _, _), Goal, in(Prover, Module, _),
     zoglog_explain_instrument:mapped(Prover, Module:Goal, Trace)) -->
    [late(Goal, Trace)].
form(builtin, Goal, in(Prover, Module, _), (Run, Keep)) -->
    { native(Prover, Module:Goal, Run),
      kept(Goal, Kept, Keep)
    },
    ( { Keep == true } -> [test(Module:Goal)] ; [late(Goal, [test(Module:Kept)])] ).
form(user(Definer), Goal, in(Prover, _, _), Run) -->
    { predicate_kind(Definer:Goal, Kind),
      user_call(Kind, Prover, Definer:Goal, Call, Item),
      (   declared_learnable(Definer:Goal)
      ->  Run = (Call -> true)
      ;   Run = Call
      )
    },
    [Item].

conditional(If, Then, Else, In, RunIf, (Taken = 1, RunThen), (Taken = 2, Keep, RunElse)) -->
    { In = in(_, Module, _),
      opaque(If, In, RunIf, Held, Rest),
      body(Then, In, RunThen, Rest, []),
      body(Else, In, RunElse, Otherwise, []),
      kept(\+ If, Kept, Keep)
    },
    [branch(Taken, Held, [absent(Module:Kept)|Otherwise])].

% Once Goal has held, Keep makes Kept the goal that the proof shows.
kept(Goal, Kept, Keep) :-
    (   shown_as_it_ran(Goal),
        \+ ground(Goal),
        \+ ( Goal = (\+ Test), comparison(Test, _, _, _) )
    ->  term_variables(Goal, Variables),
        foldl(also_atomic, Variables, true, Atomic),
        Keep = ( Atomic -> Kept = Goal ; zoglog_proof_lines:as_it_is_now(Goal, Kept) )
    ;   Kept-Keep = Goal-true
    ).

also_atomic(Variable, Tests, (atomic(Variable), Tests)).

called(Form, Goal, in(Prover, Module, _),
       zoglog_explain_instrument:late(Prover, Module, Form, Goal, Trace)) -->
    [late(Goal, Trace)].

added_variables(Before, After, Added) :-
    term_variables(Before, Old),
    term_variables(Old-After, All),
    append(Old, Added, All).

native(prover(_, Mode), Goal, Run) :-
    (   Mode == quiet,
        \+ effect_free(Goal)
    ->  Run = zoglog_explain_instrument:without_effects(Goal)
    ;   Run = Goal
    ).

user_call(primitive, Prover, Goal, Run, test(Goal)) :-
    native(Prover, Goal, Run).
user_call(tabled, _, Definer:Goal,
          (copy_term(Goal, Call), Definer:Goal, copy_term(Goal, Answer)),
          tabled(Definer:Goal, Call, Answer)).
user_call(rules, Prover, Goal, Run, Item) :-
    by_clauses(Prover, Goal, Run, Item).
user_call(facts, Prover, Goal, Run, Item) :-
    (   may_change(Prover, Goal),
        \+ predicate_property(Goal, tabled)
    ->  by_clauses(Prover, Goal, Run, Item)
    ;   Run = Goal,
        Item = fact(Goal)
    ).

may_change(prover(_, Mode), Goal) :-
    Mode \== pure,
    declared_dynamic(Goal).

% A large table with a few rules is not worth copying.
by_clauses(Prover, Definer:Goal, Run, Item) :-
    (   (   may_change(Prover, Definer:Goal)
        ;   predicate_property(Definer:Goal, number_of_clauses(Count)),
            predicate_property(Definer:Goal, number_of_rules(Rules)),
            Count - Rules > 1000
        )
    ->  Run = zoglog_explain_instrument:interpreted(Prover, Definer:Goal, Ref, Trace),
        Item = clause(Definer:Goal, Ref, Trace)
    ;   compiled_name(Prover, Definer:Goal, Name-Guarded),
        extended(Name, Goal, Packed, Call),
        marked(Guarded, Goal, Marks, Call, Run),
        Item = call(Definer:Goal, Record),
        ( Marks == [] -> Record = Packed ; Record = called(Marks, Packed) )
    ).

% Run marks each argument at these places that is unbound, and then makes the Call.
marked([], _, [], Call, Call).
marked([Place|Places], Goal, Marks, Call, Run) :-
    arg(Place, Goal, Argument),
    (   var(Argument)
    ->  Marks = [Place-Mark|Others],
        Run = (( var(Argument) -> Mark = open ; true ), Rest)
    ;   Marks-Run = Others-Rest
    ),
    marked(Places, Goal, Others, Call, Rest).

guarded_places(Clauses, Places) :-
    findall(Place,
            ( append(_, [clause(Head, Body, _), _|_], Clauses),
              cut_guard(Body, Guard),
              guard_places(Head, Guard, Own),
              member(Place, Own)
            ),
            Found),
    sort(Found, Places).

extended(Name, Goal, Packed, Extended) :-
    Goal =.. [_|Arguments],
    append(Arguments, [Packed], All),
    Extended =.. [Name|All].

compiled_name(Prover, Definer:Goal, Compiled-Guarded) :-
    Prover = prover(Code, Mode),
    functor(Goal, Name, Arity),
    (   Code:compiled(Name, Definer:Arity, Mode, Compiled-Guarded)
    ->  true
    ;   next_name(Code, 'predicate ', Compiled),
        rests_on(Definer:Goal, clauses),
        Longer is Arity + 1,
        note_original(Code:Compiled/Longer, Definer:Name/Arity),
        functor(Head, Name, Arity),
        findall(clause(Head, Body, Ref), program_clause(Definer:Head, Body, Ref), Clauses),
        guarded_places(Clauses, Guarded),
        assertz(Code:compiled(Name, Definer:Arity, Mode, Compiled-Guarded)),
        dynamic(Code:Compiled/Longer),
        compile_clauses(Clauses, in(Prover, Definer, !), Compiled, []),
        (   Clauses == []
        ->  true
        ;   compile_predicates([Code:Compiled/Longer])
        )
    ).

% Names are used again after each change, as SWI-Prolog never frees a functor.
next_name(Code, Prefix, Name) :-
    flag(Code, Count, Count + 1),
    atom_concat(Prefix, Count, Name).

compile_clauses([], _, _, _).
compile_clauses([clause(Head, Body, Ref)|Clauses], In, Name, Guards) :-
    In = in(prover(Code, _), _, _),
    scope(Body, In, Run, Trace, []),
    phrase(recorded(Trace), Recorded),
    term_variables(Recorded, Variables),
    next_name(Code, clause_, Tag),
    Packed =.. [Tag|Variables],
    extended(Name, Head, Packed, Extended),
    assertz(Code:template(Packed, Head, Ref, Trace, Guards)),
    linked_clause(Code, (Extended :- Run), Linked),
    assertz(Code:Linked),
    (   cut_guard(Body, Guard),
        Guard \== true
    ->  length(Guards, Count),
        (   Count < 20
        ->  Kept = Guards
        ;   Guards = [_|Kept]
        ),
        append(Kept, [Head-Guard], Later)
    ;   Later = Guards
    ),
    compile_clauses(Clauses, In, Name, Later).

% The arguments of a call to a rule follow from the heads of the clauses that were used.
recorded([]) --> [].
recorded([Item|Items]) -->
    (   { Item = call(_, Packed) }
    ->  [Packed]
    ;   { Item = branch(Taken, First, Second) }
    ->  [Taken], recorded(First), recorded(Second)
    ;   [Item]
    ),
    recorded(Items).

		 /*******************************
		 *           RUNNING            *
		 *******************************/

:- public interpreted/4, late/5, without_effects/1, new_bag/2, note/2, mapped/3.
:- public element/5, element/6, element/7, element/8, element/9, element/10.

interpreted(Prover, Definer:Goal, Ref, Trace) :-
    cut_barrier(Choice),
    program_clause(Definer:Goal, Body, Ref),
    (   Body == true
    ->  Trace = []
    ;   sig_atomic(scope(Body, in(Prover, Definer, prolog_cut_to(Choice)), Run, Trace, [])),
        Prover = prover(Code, _),
        linked_goal(Code, Run, Linked),
        call(Code:Linked)
    ).

late(Prover, Module, Form, Goal, Trace) :-
    (   called_goal(Module, Form, Called)
    ->  proved(Prover, Called, Trace)
    ;   Trace = [],
        call(Module:Goal)               % raises the error that the user would get
    ).

without_effects(Goal) :-
    quietly(skipped, Goal).

skipped(_).

new_bag(Limit, bag(0, Limit, Cells, Cells)) :-
    Cells = cell(first, end).

note(Bag, Solution) :-
    Bag = bag(Before, Limit, _, Last),
    Count is Before + 1,
    nb_setarg(1, Bag, Count),
    (   Before < Limit
    ->  nb_setarg(2, Last, cell(Solution, end)),
        arg(2, Last, Cell),
        nb_linkarg(4, Bag, Cell)
    ;   true
    ).

mapped(Prover, Module:Goal, [Item]) :-
    goal_form(Module, Goal, map(Closure, Count, New, Mapped)),
    length(Extra, Count),
    (   called_goal(Module, call(Closure, Extra), Context:Called),
        goal_form(Context, Called, user(_))
    ->  Done = done([]),
        New = zoglog_explain_instrument:element(Prover, Module, Closure, Done),
        call(Module:Mapped),
        arg(1, Done, Reversed),
        reverse(Reversed, Traces),
        Item = mapped(Module:Goal, Traces)
    ;   native(Prover, Module:Goal, Run),
        call(Run),
        Item = test(Module:Goal)
    ).

element(P, M, C, S, A) :- applied(P, M, C, S, [A]).
element(P, M, C, S, A, B) :- applied(P, M, C, S, [A, B]).
element(P, M, C, S, A, B, D) :- applied(P, M, C, S, [A, B, D]).
element(P, M, C, S, A, B, D, E) :- applied(P, M, C, S, [A, B, D, E]).
element(P, M, C, S, A, B, D, E, F) :- applied(P, M, C, S, [A, B, D, E, F]).
element(P, M, C, S, A, B, D, E, F, G) :- applied(P, M, C, S, [A, B, D, E, F, G]).

applied(Prover, Module, Closure, Done, Arguments) :-
    called_goal(Module, call(Closure, Arguments), Goal),
    proved(Prover, Goal, Trace),
    arg(1, Done, Traces),
    setarg(1, Done, [Trace|Traces]).
