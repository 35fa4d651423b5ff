:- module(zoglog_induction_scoring,
          [ define/2,                   % +Code, +Clauses
            with_code/3,                % +Purpose, -Code, :Goal
            scored/5                    % +Job, +Program, +Examples, -Rules, -Wrong
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [member/2, nth1/4]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module('../program/generated', [empty_module/1, scratch_module/2]).
:- use_module('../program/missing', []).
:- use_module(bitsets, [list_bits/2]).
:- use_module(limits, [bounded/2]).

/** <module> Running a program on the examples

The search works on sets of bits. Every figure that is reported comes from here instead, where the
clauses themselves run, apart from the user's program.
*/

:- meta_predicate with_code(+, -, 0).

%!  with_code(+Purpose:atom, -Code, :Goal) is semidet.
%!  define(+Code, +Clauses:list) is det.
%
%   Code is a module that is empty before and after Goal. Clauses may have `:- table`.

with_code(Purpose, Code, Goal) :-
    setup_call_cleanup(scratch_module(Purpose, Code), once(Goal), cleared(Code)).

cleared(Code) :-
    forall(( current_predicate(Code:Name/2),
             functor(Head, Name, 2),
             predicate_property(Code:Head, tabled)
           ),
           untable(Code:Name/2)),
    empty_module(Code).

define(Code, Clauses) :-
    maplist(define_one(Code), Clauses).

define_one(Code, (:- table(Indicator))) :-
    !,
    dynamic(Code:Indicator),
    table(Code:Indicator).
define_one(Code, Clause) :-
    assertz(Code:Clause).

%!  scored(+Job, +Program:list, +Examples:list, -Rules:list, -Wrong:nonneg) is det.
%
%   Examples are example(Number, Inputs, Class), and Wrong has those to which Program does not give
%   their class. Rules has rule(Clause, Covered, Mistaken) for each clause that speaks of examples,
%   and helper(Clause) for the others. If Rules is `none`, they are not worked out.

scored(Job, Program, Examples, Rules, Wrong) :-
    with_code(scoring, Code, scored(Job, Code, Program, Examples, Rules, Wrong)).

scored(Job, Code, Program, Examples, Rules, Wrong) :-
    job{name: Name, label: Label, head: Columns} :< Job,
    length(Columns, Arity),
    length(Terms, Arity),
    Inputs =.. [inputs|Terms],
    ( Label == none -> Arguments = Terms ; nth1(Label, Arguments, Answer, Terms) ),
    Goal =.. [Name|Arguments],
    functor(Goal, Name, Full),
    dynamic(Code:Name/Full),
    pairs_values(Program, Clauses),
    define(Code, [(missing(Cell) :- zoglog_program_missing:missing(Cell))|Clauses]),
    (   Label == none
    ->  Check = ( Goal -> Class == false ; Class == true )
    ;   Check = ( Goal -> Answer \== Class ; true )
    ),
    selected(Code, Examples, Inputs-Class, Check, true, Wrong),
    (   Rules == none
    ->  true
    ;   findall(Own-Bits, class_bits(Examples, Program, Own, Bits), Classes),
        maplist(rule_scored(Job, Code, Examples, Classes-Wrong), Program, Rules)
    ).

class_bits(Examples, Program, Class, Bits) :-
    setof(Own, Clause^( member(class(Own)-Clause, Program) ; member(answer(Own)-Clause, Program) ),
          Classes),
    member(Class, Classes),
    findall(Number, member(example(Number, _, Class), Examples), Numbers),
    list_bits(Numbers, Bits).

rule_scored(_, _, _, _, helper-Clause, helper(Clause)) :-
    !.
rule_scored(Job, Code, Examples, Classes-Wrong, Part-Clause, rule(Clause, Covered, Mistaken)) :-
    Clause = (Head :- Body),
    Head =.. [_|Arguments],
    (   Part = answer(_),
        Job.label \== none
    ->  nth1(Job.label, Arguments, _, Terms)
    ;   Terms = Arguments
    ),
    Inputs =.. [inputs|Terms],
    selected(Code, Examples, Inputs-_, Body, false, Covered),
    arg(1, Part, Class),
    memberchk(Class-Right, Classes),
    (   Part = class(_)                 % an earlier class may take the example from it
    ->  Mistaken is Covered /\ \Right /\ Wrong
    ;   Mistaken is Covered /\ \Right
    ).

% Bits has the examples for which Goal holds. Where it raises an error or does not end, it is
% taken to be Otherwise.
selected(Code, Examples, Inputs-Class, Goal, Otherwise, Bits) :-
    assertz(Code:('$selected'(Inputs, Class) :- Goal, !), Ref),
    length(Examples, Count),
    Inferences is 1 000 000 + 2000 * Count,
    (   bounded(findall(Number, passes(Examples, Code, Number), Numbers), Inferences)
    ->  true
    ;   findall(Number,
                ( member(Example, Examples),
                  arg(1, Example, Number),
                  (   bounded(findall(Number, passes([Example], Code, Number), Found), 1 000 000)
                  ->  Found \== []
                  ;   Otherwise == true
                  )
                ),
                Numbers)
    ),
    erase(Ref),
    list_bits(Numbers, Bits).

passes(Examples, Code, Number) :-
    member(example(Number, Inputs, Class), Examples),
    Code:'$selected'(Inputs, Class).
