:- module(zoglog_program_lint,
          [ program_problems/2,         % +Root, -Problems
            undefined_call/2,           % +Root, -Module:Name/Arity
            nearest_predicate/3         % +Module, +Name/Arity, -Name/Arity
          ]).
:- use_module(library(lists), [member/2, min_member/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(columns, [naming_fault/3]).
:- use_module(goals, [goal_form/3, subgoal/3]).
:- use_module(predicates, [predicate_kind/2, program_clause/3, program_predicate/2]).
:- use_module(sources, [clause_source/2, clause_written/3]).
:- use_module(spelling, [edit_distance/3]).

/** <module> Likely mistakes in a program
*/

%!  program_problems(+Root, -Problems:list) is det.
%
%   Problems has a problem(Source, Kind, Text) for each undefined predicate, singleton variable
%   and left recursion in the program Root, in the order of their sources.

program_problems(Root, Problems) :-
    findall(problem(Source, Kind, Text),
            ( program_predicate(Root, Module:Head),
              predicate_property(Module:Head, number_of_clauses(_)),
              program_clause(Module:Head, Body, Ref),
              problem(Module:Head, Body, Ref, Problem),
              clause_source(Ref, Source),
              functor(Problem, Kind, _),
              message_to_string(zoglog(lint(Problem)), Text)
            ),
            Found),
    sort(Found, Problems).

problem(Module:_, Body, _, undefined(Name/Arity, Module)) :-
    undefined_in(Module, Body, _:Name/Arity).
problem(Module:_, Body, _, undefined(Fault)) :-
    subgoal(Module, Body, Context:Goal),
    naming_fault(Context, Goal, Fault).
problem(_:Head, Body, Ref, singleton(Name)) :-
    \+ ground(Head-Body),
    clause_written(Ref, Clause, Names),
    term_singletons(Clause, Singletons),
    member(Name=Variable, Names),
    \+ sub_atom(Name, 0, _, _, '_'),
    member(Singleton, Singletons),
    Singleton == Variable.
problem(Module:Head, Body, _, left_recursion(Name/Arity)) :-
    Body \== true,
    predicate_kind(Module:Head, rules),
    once(( first_call(Module, Body, First), leads_to(First, Module:Head, []) )),
    functor(Head, Name, Arity).

%!  undefined_call(+Root, -Predicate) is nondet.
%
%   A rule of the program calls Predicate, a Module:Name/Arity that is not defined.

undefined_call(Root, Predicate) :-
    program_predicate(Root, Module:Head),
    predicate_kind(Module:Head, Kind),
    memberchk(Kind, [rules, tabled]),
    program_clause(Module:Head, Body, _),
    undefined_in(Module, Body, Predicate).

undefined_in(Module, Body, Context:Name/Arity) :-
    subgoal(Module, Body, Context:Goal),
    callable(Goal),
    \+ predicate_property(Context:Goal, visible),
    functor(Goal, Name, Arity, _).

% A first goal is called with nothing done since the head was matched.
first_call(Module, Body, First) :-
    goal_form(Module, Body, Form),
    (   Form = user(Definer)
    ->  First = Definer:Body
    ;   ( Form = and(Goal, _) ; Form = or(Goal, _) ; Form = or(_, Goal) ; Form = if(Goal, _, _) ),
        first_call(Module, Goal, First)
    ).

% The call comes round again if it has the head's shape, and no argument has been taken apart.
leads_to(Module:Goal, Module:Head, _) :-
    \+ Goal \= Head,
    \+ ( compound(Head), arg(Position, Head, Whole), compound(Whole),
         arg(Position, Goal, Part), Part \== Whole, sub_term(Sub, Whole), Sub == Part ).
leads_to(Module:Goal, Target, Seen) :-
    functor(Goal, Name, Arity),
    \+ memberchk(Module:Name/Arity, Seen),
    \+ ( Target = Module:Head, functor(Head, Name, Arity) ),
    predicate_kind(Module:Goal, rules),
    program_clause(Module:Goal, Body, _),
    first_call(Module, Body, Next),
    leads_to(Next, Target, [Module:Name/Arity|Seen]).

%!  nearest_predicate(+Module, +Indicator, -Nearest) is semidet.
%
%   Nearest is the predicate of Module's program that Indicator is most likely a slip for.

nearest_predicate(Module, Name/Arity, Nearest) :-
    atom_length(Name, Length),
    findall(Distance-Off-Known/Count,
            ( program_predicate(Module, _:Head),
              functor(Head, Known, Count),
              Known/Count \== Name/Arity,
              edit_distance(Name, Known, Distance),
              Distance =< max(1, Length // 3),
              Distance < Length,
              Off is abs(Count - Arity)
            ),
            Candidates),
    min_member(_-_-Nearest, Candidates).

:- multifile prolog:message//1.

prolog:message(zoglog(lint(undefined(Indicator, Module)))) -->
    [ 'Unknown predicate ~q.'-[Indicator] ],
    (   { nearest_predicate(Module, Indicator, Nearest) }
    ->  [ ' Did you mean ~q?'-[Nearest] ]
    ;   [ ' Define it, or write `:- dynamic ~q.` if it may have no facts.'-[Indicator] ]
    ).
prolog:message(zoglog(lint(undefined(Fault)))) -->
    prolog:error_message(zoglog(input, Fault)).
prolog:message(zoglog(lint(singleton(Name)))) -->
    [ 'The variable ~w appears only once. If that is meant, write _~w.'-[Name, Name] ].
prolog:message(zoglog(lint(left_recursion(Indicator)))) -->
    [ '~q calls itself before it does anything else, and may never stop. '-[Indicator],
      'Add `:- table ~q.`'-[Indicator]
    ].
