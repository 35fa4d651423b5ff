:- module(zoglog_ebl_probing,
          [ probe_program/3,            % +Allowances, +Module:Goal, -Program
            probe/4                     % +Program, +Wanted, -Findings, -Lookups
          ]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2, reverse/2]).
:- use_module(library(solution_sequences), [call_nth/2, limit/2]).
:- use_module('../program/changes', [cached/4]).
:- use_module('../program/dates', []).
:- use_module('../program/goals', [called_goal/3]).
:- use_module(probe_code, [goal_code/4, predicate_code/3]).
:- use_module(shadows).

/** <module> Running a goal to see what stands in its way

The goal runs on shadowed cells (shadows.pl), and each test that it makes of them is a finding:

  | test(Left, Operator, Right) | two formulas were compared |
  | equal(Cell, Value)          | Cell does not have this Value |
  | used(Cell)                  | Cell counted, in a way that no formula tells |
  | absent(Row, Guessed)        | it is lacking. Guessed is `true` if later goals completed it |
  | present(Row)                | this fact was read |

Each goal is wanted `true`, or `false` under a negation, or `either` in an aggregate or a condition.
A finding is `decisive` if the outcome is not the one wanted, and `aside` if either may do. Those of
a goal that comes out as wanted are dropped.

A fact that may be added is also assumed. The search then goes on, noting nothing and cutting
nothing, only until its unknown cells are bound.

Findings are only suggestions, which remedies.pl tries on the real program. So where a construct
cannot be followed, a remedy may be missed, but none is wrong.
*/

%!  probe_program(+Allowances:list, +Goal, -Program) is det.
%
%   Program is what probe/4 needs to run Goal, a Module:Body. Any engine can use it.

probe_program(Allowances, Module:Goal, program(Allowances, Codes, Code)) :-
    cached(Module, probe_codes(Allowances), Codes, trie_new(Codes)),
    goal_code(Allowances, Module, Goal, Code).

%!  probe(+Program, +Wanted, -Findings:list, -Lookups:list) is det.
%
%   Findings are the Weight-Finding pairs of a run to the first solution, or of its first 50,000
%   steps. Lookups are the calls that read cells.

probe(Program, Wanted, Findings, Lookups) :-
    Program = program(_, _, Code),
    trie_new(Notes),
    Probe = probe(Program, Notes, [], 50_000, Wanted, none),
    \+ \+ ( b_setval('$zoglog probe', Probe),
            ignore(catch(really(Code, Probe), probe_spent, true))
          ),
    mark(Probe, Latest),
    reverse(Latest, Findings),
    findall(Lookup, trie_gen(Notes, lookup(Lookup)), Lookups),
    trie_destroy(Notes).

% The fields of probe/6. The findings, latest first, and the fuel survive backtracking.
mark(Probe, Findings) :- arg(3, Probe, Findings).
forget_since(Probe, Findings) :- nb_linkarg(3, Probe, Findings).
wanted(Probe, Wanted) :- arg(5, Probe, Wanted).
want(Probe, Wanted) :- setarg(5, Probe, Wanted).
assuming(Probe) :- arg(6, Probe, assumed(_, _, _)).

spend(Probe) :-
    arg(4, Probe, Fuel),
    ( succ(Less, Fuel) -> nb_setarg(4, Probe, Less) ; throw(probe_spent) ).

note(Probe, Outcome, Finding) :-
    ( \+ assuming(Probe), weight(Probe, Outcome, Weight) -> noted(Probe, Weight-Finding) ; true ).

weight(Probe, Outcome, Weight) :-
    wanted(Probe, Wanted),
    (   ( Wanted == either ; Outcome == either )
    ->  Weight = aside
    ;   Outcome \== Wanted,
        Weight = decisive
    ).

noted(Probe, Finding) :-
    mark(Probe, Earlier),
    nb_setarg(3, Probe, [Finding]),
    mark(Probe, Findings),
    nb_linkarg(2, Findings, Earlier).

note_used(Probe, Outcome, Shadowed) :-
    formula(Shadowed, Formula, _),
    formula_cells(Formula, Cells),
    forall(member(Cell, Cells), note(Probe, Outcome, used(Cell))).

:- multifile zoglog_ebl_shadows:compared/4.

zoglog_ebl_shadows:compared(Formula, Other, Kind, Outcome) :-
    b_getval('$zoglog probe', Probe),
    (   Kind == number
    ->  note(Probe, Outcome, test(Formula, =:=, Other))
    ;   Formula \= '$cell'(_, _)
    ->  true
    ;   \+ ground(Other)
    ->  note(Probe, either, used(Formula))
    ;   Outcome == false
    ->  note(Probe, false, equal(Formula, Other))
    ;   note(Probe, true, used(Formula))
    ).

		 /*******************************
		 *           CONTROL            *
		 *******************************/

% A solution that assumes nothing.
really(Code, Probe) :-
    prolog_current_choice(Cut),
    run(Code, Cut, Probe),
    going_on(Probe),
    \+ assuming(Probe).

% An assumed fact that is now known is a finding, and the end of its branch.
going_on(Probe) :-
    (   arg(6, Probe, assumed(Row, Weight, Steps))
    ->  (   settled(Row)
        ->  plain_term(Row, Plain, _),
            noted(Probe, Weight-absent(Plain, true)),
            fail
        ;   succ(Fewer, Steps),
            setarg(6, Probe, assumed(Row, Weight, Fewer))
        )
    ;   true
    ).

run(true, _, _).
run(cut, Cut, Probe) :-
    ( assuming(Probe) -> true ; prolog_cut_to(Cut) ).
run(and(A, B), Cut, Probe) :-
    run(A, Cut, Probe),
    going_on(Probe),
    run(B, Cut, Probe).
run(or(A, B), Cut, Probe) :-
    ( run(A, Cut, Probe) ; run(B, Cut, Probe) ).
run(if(If, Then, Else), Cut, Probe) :-
    prolog_current_choice(Before),
    (   prolog_current_choice(Inner),
        run(If, Inner, Probe),
        run(and(cut, true), Before, Probe),
        run(Then, Cut, Probe)
    ;   run(Else, Cut, Probe)
    ).
run(soft(If, Then, Else), Cut, Probe) :-
    (   assuming(Probe)
    ->  run(or(and(If, Then), Else), Cut, Probe)
    ;   really(If, Probe)
    *-> run(Then, Cut, Probe)
    ;   run(Else, Cut, Probe)
    ).
run(either(Code), Cut, Probe) :-
    wanted(Probe, Wanted),
    want(Probe, either),
    run(Code, Cut, Probe),
    want(Probe, Wanted).
run(not(Code), _, Probe) :-
    (   assuming(Probe)
    ->  true
    ;   wanted(Probe, Wanted),
        memberchk(Wanted-Opposite, [true-false, false-true, either-either]),
        \+ ( want(Probe, Opposite), decided(Code, Probe) )
    ).
run(collect(Code, Variables, New, Goal), _, Probe) :-
    \+ assuming(Probe),
    collected(Goal, really(either(Code), Probe), Variables, New, Probe).
run(late(Module, Form), _, Probe) :-
    plain_closure(Form, Called),
    called_goal(Module, Called, Context:Goal),
    Probe = probe(program(Allowances, _, _), _, _, _, _, _),
    goal_code(Allowances, Context, Goal, Code),
    prolog_current_choice(Cut),
    run(Code, Cut, Probe).
run(mapped(Module, Closure, New, Goal), _, _) :-
    New = zoglog_ebl_probing:mapping(Module, Closure),
    call(Module:Goal).
run(rules(Goal, Reads), _, Probe) :-
    (   Reads == false,
        plain_term(Goal, _, [])
    ->  safely(Goal, Probe)
    ;   called(unfolded(Goal), Goal, Probe)
    ).
run(tabled(Goal), _, Probe) :-
    called(table(Goal), Goal, Probe).
run(unfolded(Definer:Goal), _, Probe) :-
    spend(Probe),
    clauses(Probe, Definer:Goal, Clauses),
    prolog_current_choice(Cut),
    member(Goal-Code, Clauses),
    going_on(Probe),
    run(Code, Cut, Probe).
run(table(Goal), _, Probe) :-
    plain_term(Goal, Plain, Shadowed),
    note_used(Probe, either, Shadowed),
    (   wanted(Probe, true)
    ->  ( safely(Plain, Probe) ; looked_into(Plain, Probe) )
    ;   ( looked_into(Plain, Probe) ; safely(Plain, Probe) )
    ).
run(facts(Goal, Places, Patterns), _, Probe) :-
    (   row(Goal, Places, Probe, Row),
        ( member(Pattern, Patterns), subsumes_term(Pattern, Row) -> note(Probe, true, present(Row))
        ; true
        )
    ;   assumed(Goal, Patterns, Probe)
    ).
run(direct(Goal), _, Probe) :-
    safely(Goal, Probe).
run(plain(Goal), _, _) :-
    plain_term(Goal, Plain, _),
    call(Plain).
run(is(Value, Expression), _, Probe) :-
    plain_term(Expression, Plain, _),
    catch(Number is Plain, error(_, _), fail),
    result(Number, Expression, Probe, Value).
run(compare(Left, Operator, Right), _, Probe) :-
    plain_term(Left-Right, A-B, Shadowed),
    (   assuming(Probe),
        \+ ground(A-B)
    ->  true
    ;   catch(( call(Operator, A, B) -> Outcome = true ; Outcome = false ), error(_, _), fail),
        (   Shadowed == []
        ->  true
        ;   formula(test(Left, Operator, Right), Test, _),
            note(Probe, Outcome, Test)
        ),
        Outcome == true
    ).
run(calculation(Module:Goal), _, Probe) :-
    (   Goal =.. Whole,
        append(Given, [Value], Whole),
        Closure =.. Given,
        plain_term(Closure, Plain, [_|_]),
        ground(Plain),
        catch(call(Module:Plain, Result), error(_, _), fail)
    ->  result(Result, '$result'(Module, Closure), Probe, Value)
    ;   run(opaque(Module:Goal), _, Probe)
    ).
run(ordered(Left, Operator, Right, Goal), _, Probe) :-
    (   plain_term(Left-Right, Plain, [_|_]),
        ground(Plain),
        Plain = date(_, _, _)-date(_, _, _)
    ->  run(calculation(zoglog_program_dates:days_between(Right, Left, Days)), _, Probe),
        run(compare(Days, Operator, 0), _, Probe)
    ;   run(opaque(Goal), _, Probe)
    ).
run(opaque(Goal), _, Probe) :-
    plain_term(Goal, Plain, Shadowed),
    (   Shadowed == []
    ->  safely(Plain, Probe)
    ;   Goal = _:Call,
        Call =.. [Name, Numbers, Value],
        memberchk(Name-Operator, [sum_list-(+), sumlist-(+), max_list-max, min_list-min]),
        combined(Operator, Numbers, Expression)
    ->  run(is(Value, Expression), _, Probe)
    ;   \+ ground(Plain)
    ->  note_used(Probe, either, Shadowed),
        safely(Plain, Probe)
    ;   ( safely(Plain, Probe) -> Outcome = true ; Outcome = false ),
        note_used(Probe, Outcome, Shadowed),
        forall(hint(Goal, Cell, Value), note(Probe, Outcome, equal(Cell, Value))),
        Outcome == true
    ).

% A call that binds nothing has one outcome.
called(Code, Goal, Probe) :-
    (   \+ assuming(Probe),
        \+ wanted(Probe, either),
        settled(Goal)
    ->  decided(Code, Probe)
    ;   run(Code, _, Probe)
    ).

decided(Code, Probe) :-
    mark(Probe, Mark),
    ( \+ really(Code, Probe) -> Outcome = false ; Outcome = true ),
    ( wanted(Probe, Outcome) -> forget_since(Probe, Mark) ; true ),
    Outcome == true.

clauses(probe(program(Allowances, Codes, _), _, _, _, _, _), Definer:Goal, Clauses) :-
    functor(Goal, Name, Arity),
    (   trie_lookup(Codes, Definer:Name/Arity, Clauses)
    ->  true
    ;   predicate_code(Allowances, Definer:Goal, Clauses),
        trie_insert(Codes, Definer:Name/Arity, Clauses)
    ).

% With an unknown cell in it, a call may have no end of solutions.
safely(Goal, Probe) :-
    (   assuming(Probe)
    ->  Some = findall(Goal, limit(30, Goal), Solutions),
        catch(call_with_inference_limit(Some, 100_000, Result), error(_, _), fail),
        Result \== inference_limit_exceeded,
        member(Goal, Solutions)
    ;   catch(Goal, error(_, _), fail)
    ),
    spend(Probe).

plain_closure(call(Closure, Extra), call(Plain, Extra)) :-
    ( var(Closure) -> plain_term(Closure, Plain, _) ; Plain = Closure ).
plain_closure(phrase(Body, List, Rest), phrase(Body, List, Rest)).

:- public mapping/3, mapping/4, mapping/5, mapping/6.

mapping(M, C, A) :- mapped(M, C, [A]).
mapping(M, C, A, B) :- mapped(M, C, [A, B]).
mapping(M, C, A, B, D) :- mapped(M, C, [A, B, D]).
mapping(M, C, A, B, D, E) :- mapped(M, C, [A, B, D, E]).

mapped(Module, Closure, Arguments) :-
    b_getval('$zoglog probe', Probe),
    spend(Probe),
    really(either(late(Module, call(Closure, Arguments))), Probe).

		 /*******************************
		 *       FACTS AND TABLES       *
		 *******************************/

% The table has the real solutions, so its clauses are run only for findings and assumptions.
looked_into(Goal, Probe) :-
    Probe = probe(_, Notes, _, _, Wanted, _),
    ( assuming(Probe) -> Mode = assuming ; Mode = Wanted ),
    copy_term_nat(inside(Goal, Mode), Key),
    \+ trie_lookup(Notes, Key, _),
    trie_insert(Notes, Key, true),
    run(unfolded(Goal), _, Probe),
    plain_term(Goal, _, Shadowed),
    note_used(Probe, either, Shadowed),
    assuming(Probe).

% A row that differs from the call only in cells that may change is looked at too.
row(Definer:Goal, Places, Probe, Definer:Row) :-
    Goal =.. [Name|Arguments],
    parted(Arguments, 1, Places, Keys, Changing),
    plain_term(Keys, Given, Shadowed),
    ( Shadowed == [] -> true ; note_used(Probe, either, Shadowed) ),
    Row =.. [Name|Given],
    (   Places == []
    ->  safely(Definer:Row, Probe)
    ;   Probe = probe(_, Notes, _, _, _, _),
        copy_term_nat(lookup(Definer:Row), Lookup),
        ignore(trie_insert(Notes, Lookup, true)),
        (   member(_-Cell, Changing),
            nonvar(Cell),
            \+ \+ call_nth(Definer:Row, 100)
        ->  plain_term(Goal, Row, _)    % too many
        ;   true
        ),
        safely(Definer:Row, Probe),
        maplist(cell_read(Definer:Row), Changing)
    ).

parted([], _, _, [], []).
parted([Argument|Arguments], Place, Places, [Key|Keys], Changing) :-
    ( memberchk(Place, Places) -> Changing = [Place-Argument|Rest] ; Key-Changing = Argument-Rest ),
    Next is Place + 1,
    parted(Arguments, Next, Places, Keys, Rest).

cell_read(Definer:Row, Place-Argument) :-
    arg(Place, Row, Value),
    shadowed(Value, '$cell'(Definer:Row, Place), 1, Shadowed),
    Shadowed = Argument.

% Once one fact is assumed, others are passed over. A later probe finds them.
assumed(Goal, Patterns, Probe) :-
    Patterns \== [],
    plain_term(Goal, Row, _),
    \+ ( ground(Row), call(Row) ),
    member(Pattern, Patterns),
    copy_term(Pattern, Row),
    (   assuming(Probe)
    ->  true
    ;   weight(Probe, false, Weight),
        (   ground(Row)
        ->  noted(Probe, Weight-absent(Row, false)),
            fail
        ;   setarg(6, Probe, assumed(Row, Weight, 20))
        )
    ).

		 /*******************************
		 *            VALUES            *
		 *******************************/

result(Number, Expression, Probe, Value) :-
    formula(Expression, Formula, Size),
    (   Size =:= 1
    ->  Value = Number
    ;   Size > 1000
    ->  note_used(Probe, either, Expression),
        Value = Number
    ;   shadowed(Number, Formula, Size, Shadowed),
        Value = Shadowed
    ).

collected(_:findall(Template, _, List), Solving, _, _, _) :-
    !,
    findall(Template, Solving, List).
collected(_:aggregate_all(Spec, _, Value), Solving, _, _, Probe) :-
    nonvar(Spec),
    memberchk(Spec-Operator, [sum(Term)-(+), max(Term)-max, min(Term)-min]),
    findall(Term, Solving, Terms),
    combined(Operator, Terms, Expression),
    plain_term(Expression, Plain, _),
    catch(Number is Plain, error(_, _), fail),
    !,
    result(Number, Expression, Probe, Value).
collected(Module:Goal, Solving, Variables, New, Probe) :-
    findall(Variables, Solving, Solutions),
    New = lists:member(Variables, Solutions),
    plain_term(Goal, Plain, Shadowed),
    note_used(Probe, either, Shadowed),
    safely(Module:Plain, Probe).

combined(Operator, Terms, Expression) :-
    is_list(Terms),
    ( Operator == (+) -> First-Rest = 0-Terms ; Terms = [First|Rest] ),
    foldl(applied(Operator), Rest, First, Expression).

applied(Operator, Right, Left, Expression) :-
    Expression =.. [Operator, Left, Right].

% A test of a cell against a value, such as `Status == citizen`, suggests that value.
hint(_:Goal, Cell, Value) :-
    formula(Goal, Test, _),
    arg(_, Test, Cell),
    Cell = '$cell'(_, _),
    arg(_, Test, Value),
    formula_cells(Value, []).
