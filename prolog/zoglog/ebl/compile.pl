:- module(zoglog_ebl_compile,
          [ compile_entry/6,            % +Code, +Predicate, +Original, +Rules, :Counters, -Body
            tree_result/4               % +Code, +Inputs, +Outputs, -Result
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3, maplist/4]).
:- use_module(library(lists), [append/2, append/3, member/2]).
:- use_module('../program/effects', [calls/2, reachable/2]).
:- use_module('../program/generated', [renamed/3]).
:- use_module('../program/goals', [conjunction/2]).
:- use_module('../program/linking', [linked_clause/3]).
:- use_module('../program/opening', [declared_dynamic/1]).
:- use_module('../program/predicates', [declared_learnable/1]).
:- use_module(copies, [copy_predicate/4, copyable/1]).
:- use_module(counters, []).
:- use_module(rules, [question_goal/2, with_variables/3]).
:- use_module(symbolic, [mode_arguments/4]).
:- use_module(tree, [tree_leaf/2]).

/** <module> From a decision tree to the code that stands in for a predicate

The tree becomes `'$tree'(Inputs..., Outputs..., Result)`. Result is decided(Holds, Hits, Last),
with the counters of the rule that applied. For a miss it fails or Result is `miss`, and the call
falls through to the theory. Nothing that the tree did can be told, as it has no side effects.
*/

:- meta_predicate compile_entry(+, +, +, +, 2, -).

%!  compile_entry(+Code, +Predicate, +Original, +Rules, :Counters, -Body) is det.
%
%   Body does the work of once(Goal), where Original is Head-Goal and Predicate is Definer:Modes.
%   What it needs is defined in the empty module Code. Rules is `none`, or rules(Tree, Reach, Clock)
%   where Reach is `deep` if recursive calls try the rules too. call(Counters, Names, Hits-Last)
%   gives the counters of a rule.

compile_entry(Code, Module:Modes, Head-Original, Rules, Counters, Body) :-
    (   declared_learnable(Module:Head),
        fixed(Module:Head)
    ->  copy_cycle(Code, Module:Head, Cycle),
        Theory = Code:Head
    ;   Theory = (Original -> true)
    ),
    (   Rules = rules(Tree, Reach, Clock)
    ->  compile_tree(Code, Modes, Tree, Counters),
        (   Reach == deep,
            nonvar(Cycle)
        ->  copy_guided(Code, Module:Modes, Cycle, Clock),
            renamed(Head, '$guided', Guided),
            Fallback = Code:Guided
        ;   Fallback = Theory
        ),
        mode_arguments(Modes, Head, Inputs, _),
        ground_check(Inputs, Ground),
        Tick = zoglog_ebl_counters:tick(Clock),
        attempt(Code, Modes, Head, Result, zoglog_ebl_counters:fired(Result, Clock, 1),
                (Tick, Fallback), Attempt),
        Body = ( Ground -> Attempt ; Tick, Theory )
    ;   Body = Theory
    ).

% A rule is for outputs that are unbound, distinct and free of constraints.
attempt(Code, Modes, Head, Result, Fired, Fallback,
        ( ( Try -> true ; Result = miss ), ( Result == miss -> Fallback ; Fired ) )) :-
    mode_arguments(Modes, Head, Inputs, Outputs),
    tree_goal(Inputs, Outputs, Result, Tree),
    phrase(unbound(Outputs), Checks, [Code:Tree]),
    conjunction(Checks, Try).

unbound([]) --> [].
unbound([Output|Outputs]) -->
    [var(Output), \+ attvar(Output)],
    foldl(apart(Output), Outputs),
    unbound(Outputs).

apart(A, B) --> [A \== B].

ground_check(Terms, Check) :-
    maplist(term_check, Terms, Checks),
    conjunction(Checks, Check).

% The rules take `X \== a` for a plain test, so a missing value is left for the theory to refuse.
term_check(Term, ( atomic(Term) -> true ; ground(Term), Term \= @(_) )).

tree_goal(Inputs, Outputs, Result, Goal) :-
    append([['$tree'|Inputs], Outputs, [Result]], Parts),
    Goal =.. Parts.

%!  tree_result(+Code, +Inputs:list, +Outputs:list, -Result) is det.
%
%   Result is what the tree in Code says of a call, without counting it.

tree_result(Code, Inputs, Outputs, Result) :-
    tree_goal(Inputs, Outputs, Found, Goal),
    (   catch(Code:Goal, error(_, _), fail)
    ->  Result = Found
    ;   Result = miss
    ).

		 /*******************************
		 *          THE THEORY          *
		 *******************************/

fixed(Predicate) :-
    copyable(Predicate),
    \+ declared_dynamic(Predicate).

% Cycle has the predicate, and those of its module through which it calls itself.
copy_cycle(Code, Module:Head, Cycle) :-
    functor(Head, Name, Arity),
    reachable(Module:Head, Reached),
    include(candidate(Module), Reached, Candidates),
    callers([Module:Name/Arity], Candidates, Cycle),
    forall(( member(Module:Each/Count, Cycle), functor(Any, Each, Count) ),
           ( ( declared_learnable(Module:Any) -> Once = true ; Once = false ),
             copy_predicate(Module:Any, Code:Each, within(Code, Cycle), Once)
           )).

candidate(Module, Module:Name/Arity) :-
    functor(Head, Name, Arity),
    fixed(Module:Head).

callers(Known, Candidates, Cycle) :-
    (   member(Caller, Candidates),
        \+ memberchk(Caller, Known),
        calls(Caller, Callees),
        member(Callee, Known),
        memberchk(user(Callee), Callees)
    ->  callers([Caller|Known], Candidates, Cycle)
    ;   Cycle = Known
    ).

within(Code, Cycle, _, Module:Goal, Code:Goal) :-
    functor(Goal, Name, Arity),
    memberchk(Module:Name/Arity, Cycle).

% '$guided' has ground inputs, so its recursive calls on their parts need no check to try the rules.
% Other inputs are checked only if small, lest a long recursion check the same term at every level.
copy_guided(Code, Module:Modes, Cycle, Clock) :-
    mode_arguments(Modes, Head, _, _),
    copy_predicate(Module:Head, Code:'$guided', on_parts(Code, Module:Modes, Cycle), true),
    renamed(Head, '$part', Part),
    renamed(Head, '$guided', Guided),
    attempt(Code, Modes, Head, Result, zoglog_ebl_counters:fired(Result, Clock, 0), Guided, Body),
    define(Code, [(Part :- Body)]),
    renamed(Head, '$other', Other),
    mode_arguments(Modes, Head, Inputs, _),
    Check = ( size_abstract_term(50, Inputs, Small), Small == Inputs, ground(Inputs) ),
    define(Code, [(Other :- ( Check -> Part ; Head ))]).

on_parts(Code, Module:Modes, Cycle, Head, Definer:Goal, New) :-
    (   Definer == Module,
        mode_arguments(Modes, Goal, Inputs, _)
    ->  mode_arguments(Modes, Head, Given, _),
        (   \+ \+ ( numbervars(Given, 0, _), ground(Inputs) )
        ->  renamed(Goal, '$part', Call)
        ;   renamed(Goal, '$other', Call)
        ),
        New = Code:Call
    ;   within(Code, Cycle, Head, Definer:Goal, New)
    ).

define(Code, Clauses) :-
    forall(member(Clause, Clauses), ( linked_clause(Code, Clause, Linked), assertz(Code:Linked) )),
    Clauses = [(Head :- _)|_],
    functor(Head, Name, Arity),
    compile_predicates([Code:Name/Arity]).

		 /*******************************
		 *           THE TREE           *
		 *******************************/

% Code is built with symbols for variables, and each clause gets its own when it is defined.
compile_tree(Code, Modes, Tree, Counters) :-
    mode_arguments(Modes, _, Inputs, Outputs),
    foldl(numbered(=), Inputs, 1, _),
    foldl(numbered(output), Outputs, 1, _),
    Result = '$symbol'(result),
    tree_goal(Inputs, Outputs, Result, Head),
    append([Inputs, Outputs, [Result]], Bound),
    code(Tree, at(Bound, [], 0), unit(Code, Outputs, Counters, count(0)), Body),
    define_closed(Code, [(Head :- Body)]).

numbered(Kind, '$symbol'(Id), N, Next) :-
    ( Kind == (=) -> Id = N ; Id = output(N) ),
    Next is N + 1.

define_closed(Code, Closed) :-
    maplist(open_clause, Closed, Clauses),
    define(Code, Clauses).

open_clause(Closed, Clause) :-
    with_variables(Closed, _, Clause).

% At is at(the symbols that are bound, the open `each` numbers, the branches above in this clause).
code(miss, at(_, Open, _), _, Code) :-
    ( Open == [] -> Code = fail ; Code = ('$symbol'(result) = miss) ).
code(leaf(Leaf, Names), at(_, Open, _), unit(_, Outputs, Counters, _), Code) :-
    (   Leaf = retry(N)
    ->  ( Open = [N|_] -> Code = fail ; Code = (prolog_cut_to('$symbol'(choice(N))), fail) )
    ;   call(Counters, Names, Hits-Last),
        (   Leaf = answer(Answer)
        ->  Values = [decided(true, Hits, Last)|Answer],
            maplist(equation, ['$symbol'(result)|Outputs], Values, Goals),
            conjunction(Goals, Code)
        ;   Code = ('$symbol'(result) = decided(false, Hits, Last))
        )
    ).
code(node(Question, Yes, No), At, Unit, Code) :-
    Node = node(Question, Yes, No),
    At = at(_, _, Depth),
    (   cases(Node, Symbol, Cases, Default),
        Cases = [_, _, _, _|_]
    ->  switch(Symbol, Cases, Default, Node, At, Unit, Code)
    ;   Depth >= 8
    ->  subroutine(Node, At, Unit, [], Code, Inside),
        code(Node, Inside, Unit, Body),
        arg(1, Unit, Module),
        define_closed(Module, [(Code :- Body)])
    ;   branches(Question, Yes, No, At, Unit, Code)
    ).

equation(A, B, A = B).

branches(each(N, Goal, Outputs), Yes, No, At, Unit, ( Solutions, Checked ; Else )) :-
    !,
    At = at(Bound, Open, Depth),
    Deeper is Depth + 1,
    Choice = '$symbol'(choice(N)),
    append(Outputs, Bound, Known),
    checked_code(Outputs, Yes, at([Choice|Known], [N|Open], Deeper), Unit, Checked),
    (   tree_leaf(Yes, leaf(retry(N), _)),
        has_each(Yes)
    ->  Solutions = (Goal, prolog_current_choice(Choice))
    ;   Solutions = Goal
    ),
    code(No, at(Bound, Open, Deeper), Unit, Else).
branches(Question, Yes, No, At, Unit, Code) :-
    At = at(Bound, Open, Depth),
    question_goal(Question, Goal),
    new_symbols(Question, New, Unchecked),
    append(New, Bound, Known),
    (   ( Question = value(_, _) ; No == miss, Open == [] )
    ->  checked_code(Unchecked, Yes, at(Known, Open, Depth), Unit, Then),
        (   Question = lookup(_)
        ->  Code = (Goal -> Then)
        ;   Code = (Goal, Then)
        )
    ;   Deeper is Depth + 1,
        checked_code(Unchecked, Yes, at(Known, Open, Deeper), Unit, Then),
        code(No, at(Bound, Open, Deeper), Unit, Else),
        Code = (Goal -> Then ; Else)
    ).

has_each(node(Question, Yes, No)) :-
    ( Question = each(_, _, _) ; has_each(Yes) ; has_each(No) ),
    !.

new_symbols(Question, New, Unchecked) :-
    (   Question = shape(_, Pattern)
    ->  compound_name_arguments(Pattern, _, New),
        Unchecked = []
    ;   Question = value(Symbol, _)
    ->  New-Unchecked = [Symbol]-[]
    ;   Question = test(_, Outputs)
    ->  New-Unchecked = Outputs-Outputs
    ;   New-Unchecked = []-[]
    ).

% Symbols stand for ground terms, and a goal may leave its outputs partly unbound.
checked_code(Outputs, Tree, At, Unit, Code) :-
    code(Tree, At, Unit, Then),
    (   Outputs == []
    ->  Code = Then
    ;   ground_check(Outputs, Ground),
        code(miss, At, Unit, Miss),
        Code = (Ground -> Then ; Miss)
    ).

% A run of questions about the functor of one symbol becomes a predicate that is indexed on it.
cases(Tree, Symbol, Cases, Default) :-
    (   Tree = node(Question, Yes, No),
        (   Question = shape(Symbol, Key)
        ;   Question = same(Symbol, Key),
            atomic(Key)
        )
    ->  Cases = [Key-Yes|Later],
        cases(No, Symbol, Later, Default)
    ;   Cases-Default = []-Tree
    ).

switch(Symbol, Cases, Default, Node, At, Unit, Call) :-
    subroutine(Node, At, Unit, [Symbol], Call, Inside),
    maplist(case_clause(Call, Inside, Unit), Cases, Clauses),
    code(Default, Inside, Unit, Otherwise),
    ( Otherwise == fail -> All = Clauses ; append(Clauses, [(Call :- Otherwise)], All) ),
    arg(1, Unit, Module),
    define_closed(Module, All).

case_clause(Call, at(Bound, Open, Depth), Unit, Key-Tree, (Head :- !, Body)) :-
    Call =.. [Name, _|Arguments],
    Head =.. [Name, Key|Arguments],
    ( compound(Key) -> compound_name_arguments(Key, _, Parts) ; Parts = [] ),
    append(Parts, Bound, Known),
    code(Tree, at(Known, Open, Depth), Unit, Body).

% Call passes First, and the bound symbols that Tree needs.
subroutine(Tree, at(Bound, Open, _), Unit, First, Call, at(Passed, Open, 0)) :-
    findall(Symbol, used(Tree, Symbol), Found),
    sort(Found, Used),
    include(needed(Used), Bound, Passed),
    arg(4, Unit, Counter),
    arg(1, Counter, Count),
    Next is Count + 1,
    nb_setarg(1, Counter, Next),
    atom_concat('$branch ', Next, Name),
    append(First, Passed, Arguments),
    Call =.. [Name|Arguments].

needed(Used, Symbol) :-
    Symbol = '$symbol'(Id),
    ( Id == result ; Id = output(_) ; memberchk(Symbol, Used) ),
    !.

used(leaf(Leaf, _), Symbol) :-
    (   Leaf = retry(N)
    ->  Symbol = '$symbol'(choice(N))
    ;   symbol_in(Leaf, Symbol)
    ).
used(node(Question, Yes, No), Symbol) :-
    ( symbol_in(Question, Symbol) ; used(Yes, Symbol) ; used(No, Symbol) ).

symbol_in(Term, Symbol) :-
    compound(Term),
    (   Term = '$symbol'(_)
    ->  Symbol = Term
    ;   arg(_, Term, Argument),
        symbol_in(Argument, Symbol)
    ).
