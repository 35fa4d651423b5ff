:- module(zoglog_ebl_conditions,
          [ tidy_conditions/3,          % +Module, +Conditions, -Goals
            decided/2,                  % @Test, ?Truth
            clause_text/3,              % +Module, +Clause, -Text
            clause_lines/4              % +Module, +Clause, -Text, -Conditions
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../program/builtins', [builtin_class/2, comparison/4, type_classes/2]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/goals', [conjunction/2, conjuncts/2, goal_form/3]).
:- use_module('../program/predicates', [predicate_kind/2, program_clause/3]).
:- use_module('../proof/wording', [goal_text/3]).
:- use_module(variables, [loose/1]).

/** <module> The body of a learned rule, without what goes without saying
*/

%!  tidy_conditions(+Module, +Conditions:list, -Goals:list) is det.
%
%   Goals, to be run in Module, are Conditions without those that are repeated or always hold. A
%   condition is goal(Module, Goal), or unless(Module, Call, Head, Goals) for a clause that must
%   not get through Goals. Variables that are bound when the rule runs have an attribute.

tidy_conditions(Module, Conditions, Goals) :-
    foldl(tidied(Module), Conditions, []-Goals, _-[]).

tidied(Home, Condition, Seen0-Goals0, Seen-Goals) :-
    (   condition_goal(Condition, Module, Goal),
        \+ certain(Module, Goal),
        \+ ( member(Earlier, Seen0), Earlier == Module:Goal )
    ->  ( Module == Home -> Goals0 = [Goal|Goals] ; Goals0 = [Module:Goal|Goals] ),
        (   \+ effect_free(Module:Goal)
        ->  Seen = []
        ;   \+ loose(Goal)
        ->  Seen = [Module:Goal|Seen0]
        ;   Seen = Seen0
        )
    ;   Seen-Goals0 = Seen0-Goals
    ).

condition_goal(goal(Module, Goal), Module, Goal).
condition_goal(unless(Module, Call, Head, Body), Module, Goal) :-
    term_attvars(Call, Known),
    copy_term_nat(Known-Call, Patterns-Copy),
    \+ Copy \= Head,
    (   unify_with_occurs_check(Copy, Head)
    ->  foldl(equation, Known, Patterns, Goals, Body)
    ;   Goals = [Call = Head|Body]
    ),
    (   Goals = [Only],
        subsumes_term(_ = _, Only)
    ->  Only = (Left = Right),
        Goal = (Left \= Right)
    ;   conjunction(Goals, Reached),
        Goal = (\+ Reached)
    ).

equation(Variable, Pattern, Goals, Rest) :-
    (   var(Pattern),
        \+ attvar(Pattern)
    ->  Pattern = Variable,
        Goals = Rest
    ;   Goals = [Variable = Pattern|Rest]
    ).

certain(Module, Goal) :-
    nonvar(Goal),
    (   Goal = (\+ Inner)
    ->  copy_term_nat(Inner, Plain),
        impossible(3, Module, Plain)
    ;   decided(Goal, true)
    ).

% Body fails at its first goal, whatever its variables are bound to.
impossible(Depth, Module, Body) :-
    conjuncts(Body, [Goal|_]),
    goal_form(Module, Goal, Form),
    (   Form = user(Definer)
    ->  Depth > 0,
        Deeper is Depth - 1,
        (   predicate_kind(Definer:Goal, rules)
        ->  forall(program_clause(Definer:Goal, Inner, _), impossible(Deeper, Definer, Inner))
        ;   predicate_kind(Definer:Goal, facts),
            \+ clause(Definer:Goal, true),
            functor(Goal, Name, Arity),
            functor(Any, Name, Arity),
            once(clause(Definer:Any, true)),
            \+ ground(Any)
        )
    ;   Form == builtin,
        decided(Goal, false)
    ).

%!  decided(@Test, ?Truth:boolean) is semidet.
%
%   The built-in Test has that Truth, whatever its variables are bound to.

decided(Goal, Truth) :-
    Goal =.. [Name|Arguments],
    (   Arguments = [Term],
        type_classes(Name, _)
    ->  ( Name == ground -> ground(Term) ; nonvar(Term) )
    ;   Arguments = [A, B],
        ( builtin_class(Goal, unification) ; builtin_class(Goal, identity) )
    ->  copy_term_nat(A-B, Left-Right),
        ( Left == Right ; Left \= Right )
    ;   comparison(Goal, A, _, B),
        number(A),
        number(B)
    ),
    !,
    copy_term_nat(Goal, Plain),
    ( call(Plain) -> Truth = true ; Truth = false ).

%!  clause_text(+Module, +Clause, -Text:string) is det.
%
%   Text is Clause, whose variables are numbered, in the operators of Module.

clause_text(Module, (Head :- Body), Text) :-
    conjuncts(Body, Goals),
    goal_text(Module, Head, Start),
    maplist(conjunct_text(Module), Goals, Texts),
    atomic_list_concat(Texts, ', ', Conditions),
    ( Goals == [] -> Open = Start ; atomics_to_string([Start, " :- ", Conditions], Open) ),
    stopped(Open, Text).

%!  clause_lines(+Module, +Clause, -Text:string, -Conditions:list) is det.
%
%   As clause_text/3, with a line for each of the Conditions. A refusal's `!, fail` is not one.

clause_lines(Module, (Head :- Body), Text, Conditions) :-
    conjuncts(Body, All),
    ( append(Goals, [!, fail], All) -> Ending = ["!, fail"] ; Goals-Ending = All-[] ),
    goal_text(Module, Head, Start),
    maplist(conjunct_text(Module), Goals, Conditions),
    append(Conditions, Ending, Lines),
    atomic_list_concat(Lines, ',\n    ', Joined),
    ( Lines == [] -> Open = Start ; atomics_to_string([Start, " :-\n    ", Joined], Open) ),
    stopped(Open, Text).

stopped(Open, Text) :-
    sub_atom(Open, _, 1, 0, Last),
    ( char_type(Last, prolog_symbol) -> Stop = " ." ; Stop = "." ),
    string_concat(Open, Stop, Text).

conjunct_text(Module, Goal, Text) :-
    (   Goal = (\+ Inner),
        \+ bare(Module, Inner)
    ->  goal_text(Module, Inner, Plain),
        format(string(Text), "\\+ (~w)", [Plain])
    ;   goal_text(Module, Goal, Plain),
        ( bare(Module, Goal) -> Text = Plain ; format(string(Text), "(~w)", [Plain]) )
    ).

bare(Module, Goal) :-
    \+ ( functor(Goal, Name, _), current_op(Priority, _, Module:Name), Priority > 900 ).
