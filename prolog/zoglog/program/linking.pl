:- module(zoglog_program_linking,
          [ linked_clause/3,            % +Module, @Clause, -Linked
            linked_clause/4,            % +Module, :Settled, @Clause, -Linked
            linked_goal/3,              % +Module, @Goal, -Linked
            relinked_clause/4           % +Module, +Table, @Stored, -Linked
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/2]).
:- use_module(library(lists), [append/3]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(columns, [named_places/4, named_row/3, naming_fault/3]).
:- use_module(linked, [calculates/1, guard/3, inner_goals/4, row_context/3, unlinked/2]).
:- use_module(missing, [missing/1]).

/** <module> Making rules and queries ready to run

linked.pl says what they become. A goal whose table has not come yet is left as it is, and finds its
columns each time it is called.
*/

:- meta_predicate linked_clause(+, 1, +, -).

%!  linked_clause(+Module, @Clause, -Linked) is det.
%!  linked_clause(+Module, :Settled, @Clause, -Linked) is det.
%
%   Linked does what Clause does. Only tables for which call(Settled, Name) holds are linked to.
%
%   @error zoglog(input, _) if Clause names a column that its table does not have.

linked_clause(Module, Clause, Linked) :-
    linked_clause(Module, atom, Clause, Linked).

linked_clause(Module, Settled, Clause, Linked) :-
    (   nonvar(Clause),
        clause_body(Clause, Body, Linked, New)
    ->  link(in(Module, Settled, last), Body, New)
    ;   Linked = Clause
    ).

clause_body((Head :- Body), Body, (Head :- New), New).
clause_body((Head => Body), Body, (Head => New), New).
clause_body(Module:Clause, Body, Module:Linked, New) :-
    nonvar(Clause),
    clause_body(Clause, Body, Linked, New).

%!  linked_goal(+Module, @Goal, -Linked) is det.
%
%   As linked_clause/3, for a goal that is not a whole body.

linked_goal(Module, Goal, Linked) :-
    link(in(Module, atom, inner), Goal, Linked).

%!  relinked_clause(+Module, +Table:atom, @Stored, -Linked) is semidet.
%
%   The rule Stored names columns of Table, and must now be Linked.

relinked_clause(Module, Table, Stored, Linked) :-
    clause_body(Stored, Before, Clause, Body),
    unlinked(Before, Body),
    once(( sub_term(Goal, Body),
           subsumes_term('by name'(_, _), Goal),
           arg(1, Goal, Keys),
           functor(Keys, Table, _, _)
         )),
    linked_clause(Module, Clause, Linked),
    Linked \=@= Stored.

% In is in(Module, Settled, Position), where Position is `last` or `inner` in a compiled body, and
% `called` in a goal that is passed to another.
link(In, Goal, Linked) :-
    (   \+ compound(Goal)
    ->  Linked = Goal
    ;   special(Goal, In, Found)
    ->  Linked = Found
    ;   (   inner_goals(Goal, Kind, Pairs, Shell)
        ->  inner(Kind, In, Pairs)
        ;   Shell = Goal
        ),
        (   arg(3, In, last),
            calculates(Goal)
        ->  Linked = (Shell, true)
        ;   Linked = Shell
        )
    ).

inner(control, In, [First-NewFirst, Last-NewLast]) :-
    not_last(In, Inner),
    link(Inner, First, NewFirst),
    link(In, Last, NewLast).
inner(closed, in(Module, Settled, _), Pairs) :-
    maplist(link_pair(in(Module, Settled, called)), Pairs).
inner(open, in(Module, _, _), Pairs) :-
    maplist(link_pair(in(Module, var, called)), Pairs).
inner(grouped, In, [Goal-Quantified]) :-
    inner(closed, In, [Goal-Linked]),
    term_variables(Goal, Named),
    term_variables(Named-Linked, All),
    append(Named, Added, All),
    (   Added == []
    ->  Quantified = Linked
    ;   Others =.. ['other columns'|Added],
        Quantified = Others^Linked
    ).

not_last(in(Module, Settled, Position), in(Module, Settled, Inner)) :-
    ( Position == last -> Inner = inner ; Inner = Position ).

link_pair(In, Goal-Linked) :-
    link(In, Goal, Linked).

special((A ; B), In, (X ; Y)) :-
    link(In, A, X),
    link(In, B, Y).
special(\+ Goal, In, \+ Linked) :-
    not_last(In, Inner),
    link(Inner, Goal, Linked).
special(Module:Goal, in(_, Settled, Position), Module:Linked) :-
    (   atom(Module)
    ->  link(in(Module, Settled, Position), Goal, Linked)
    ;   Linked = Goal
    ).
special('by name'(Keys, Values), in(Module, Settled, Position), Linked) :-
    (   named_row(Module, 'by name'(Keys, Values), Row)
    ->  functor(Row, Name, _),
        call(Settled, Name),
        named_places(Module, Keys, _, Places),
        row_context(Keys, Places, Context),
        (   Position == called          % while a table is filled, call(@(_, _)) never returns
        ->  Linked = (zoglog_program_linked:names(Context), Row)
        ;   Linked = @(Row, Context)
        )
    ;   naming_fault(Module, 'by name'(Keys, Values), Fault),
        Fault \= no_table(_, _),
        throw(error(zoglog(input, Fault), _))
    ).
special(order_by(Order, Goal), In, order_by(Order, Guarded)) :-
    inner(closed, In, [Goal-Linked]),
    term_variables(Order, Variables),
    foldl(then_guarded, Variables, Linked, Guarded).
special(clause(Head, Body), _, Linked) :-
    Body \== true,
    Linked = (clause(Head, Stored), zoglog_program_linked:unlinked(Stored, Body)).
special(Goal, _, Linked) :-
    compound_name_arity(Goal, Name, Arity),
    (   compared(Goal, Variables)
    ->  foldl(guarded(Name/Arity), Variables, Goal, Linked)
    ;   sorted(Goal, List),
        Linked = (zoglog_program_missing:sortable(List, Name/Arity), Goal)
    ).

guarded(Indicator, Operand, Goal, Guarded) :-
    (   ( var(Operand) ; missing(Operand) )
    ->  guard(Operand, Indicator, Guard),
        Guarded = (Guard, Goal)
    ;   Guarded = Goal
    ).

then_guarded(Variable, Goal, (Goal, Guard)) :-
    guard(Variable, order_by/2, Guard).

% The goals that would hold of a missing cell by accident.
compared(A @< B, Variables) :- operands(A, B, Variables).
compared(A @> B, Variables) :- operands(A, B, Variables).
compared(A @=< B, Variables) :- operands(A, B, Variables).
compared(A @>= B, Variables) :- operands(A, B, Variables).
compared(compare(_, A, B), Variables) :- operands(A, B, Variables).
compared(A \= B, [A, B]).
compared(A \== B, [A, B]).
compared(dif(A, B), [A, B]).

operands(A, B, Operands) :-
    term_variables(A-B, Variables),
    include(missing, [A, B], Written),
    append(Written, Variables, Operands).

sorted(msort(List, _), List).
sorted(sort(_, _, List, _), List).
sorted(keysort(List, _), List).
sorted(max_member(_, List), List).
sorted(min_member(_, List), List).
