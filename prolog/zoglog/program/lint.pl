:- module(zoglog_program_lint,
          [ program_problems/2,         % +Root, -Problems
            undefined_call/2,           % +Root, -Module:Name/Arity
            nearest_predicate/3         % +Module, +Name/Arity, -Name/Arity
          ]).
:- use_module(library(lists), [member/2, min_member/2, nth1/3]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module(columns, [naming_fault/3]).
:- use_module(goals, [subgoal/3]).
:- use_module(predicates, [predicate_kind/2, program_clause/3, program_predicate/2]).
:- use_module(sources, [clause_source/2, clause_written/3]).
:- use_module(spelling, [edit_distance/3]).
:- autoload(recursion, [left_recursive_clauses/2]).

/** <module> Likely mistakes in a program
*/

%!  program_problems(+Root, -Problems:list) is det.
%
%   Problems has a problem(Source, Kind, Text) for each undefined predicate, singleton variable
%   and left recursion in the program Root, in the order of their sources.

program_problems(Root, Problems) :-
    findall(Problem-Ref, clause_problem(Root, Ref, Problem), Found),
    keysort(Found, Sorted),
    group_pairs_by_key(Sorted, Groups),
    length(Groups, Count),
    findall(problem(Source, Kind, Text),
            ( nth1(Place, Groups, Problem-Refs),
              functor(Problem, Kind, _),
              Later is Count - Place,
              problem_text(Later, Problem, Text),
              member(Ref, Refs),
              clause_source(Ref, Source)
            ),
            Cited),
    sort(Cited, Problems).

% A suggestion reads every name in the program, so only the last problems, in the standard order,
% get one. Those of undefined predicates come last.
problem_text(Later, Problem, Text) :-
    (   Problem = undefined(Indicator, _),
        Later >= 20
    ->  message_to_string(zoglog(lint(unknown(Indicator))), Text)
    ;   message_to_string(zoglog(lint(Problem)), Text)
    ).

clause_problem(Root, Ref, Problem) :-
    program_predicate(Root, Module:Head),
    predicate_property(Module:Head, number_of_clauses(_)),
    program_clause(Module:Head, Body, Ref),
    problem(Module:Head, Body, Ref, Problem).
clause_problem(Root, Ref, left_recursion(Indicator)) :-
    left_recursive_clauses(Root, Clauses),
    member(Ref-Indicator, Clauses).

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
    (   { nearest_predicate(Module, Indicator, Nearest) }
    ->  [ 'Unknown predicate ~q. Did you mean ~q?'-[Indicator, Nearest] ]
    ;   prolog:message(zoglog(lint(unknown(Indicator))))
    ).
prolog:message(zoglog(lint(unknown(Indicator)))) -->
    [ 'Unknown predicate ~q. '-[Indicator],
      'Define it, or write `:- dynamic ~q.` if it may have no facts.'-[Indicator]
    ].
prolog:message(zoglog(lint(undefined(Fault)))) -->
    prolog:error_message(zoglog(input, Fault)).
prolog:message(zoglog(lint(singleton(Name)))) -->
    [ 'The variable ~w appears only once. If that is meant, write _~w.'-[Name, Name] ].
prolog:message(zoglog(lint(left_recursion(Indicator)))) -->
    [ '~q calls itself before it does anything else, and may never stop. '-[Indicator],
      'Add `:- table ~q.`'-[Indicator]
    ].
