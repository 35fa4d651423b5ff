:- module(zoglog_program_linked,
          [ inner_goals/4,              % @Goal, -Kind, -Pairs, -Shell
            row_context/3,              % ?Keys, ?Places, ?Context
            guard/3,                    % ?Variable, ?Indicator, ?Guard
            calculates/1,               % +Goal
            unlinked/2                  % @Linked, -Body
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).

/** <module> A rule's body as it is stored

A stored body is linked: linking.pl has made it quick to run and safe from missing cells. Whatever
reasons about a rule reads the body without that. A linked body says all that is needed to get it
back, so nothing is kept beside the clause.

  | as read                          | as linked |
  | --- | --- |
  | `'by name'(person(id), row(P))`  | `@(person(_, P, _), Context)`, which is a plain call |
  | the same, passed to another goal | `names(Context), person(_, P, _)` |
  | `setof(P, G, L)`                 | `setof(P, 'other columns'(...)^G, L)` |
  | `X @< Y`, `X \== Y`              | the same, after a guard/3 for each variable |
  | `msort(L, S)`                    | the same, after `sortable(L, msort/2)` |
  | `X > 0`, as the last goal        | `X > 0, true`, so that an error can see the rule's frame |
  | `clause(H, B)`                   | `clause(H, Linked), unlinked(Linked, B)` |
*/

%!  inner_goals(+Goal, -Kind, -Pairs:list, -Shell) is semidet.
%
%   Goal runs other goals. Shell is Goal with New for each Inner-New in Pairs. Kind is `control`
%   if one of them may be a clause's last call. It is `closed` if more variables in them would make
%   no difference, `grouped` if those need a quantifier, and otherwise `open`.

inner_goals((A, B), control, [A-X, B-Y], (X, Y)).
inner_goals((A ; B), control, [A-X, B-Y], (X ; Y)).
inner_goals((A -> B), control, [A-X, B-Y], (X -> Y)).
inner_goals((A *-> B), control, [A-X, B-Y], (X *-> Y)).
inner_goals(M:A, control, [A-X], M:X).
inner_goals(\+ A, closed, [A-X], \+ X).
inner_goals(V^A, closed, [A-X], V^X).
inner_goals(not(A), closed, [A-X], not(X)).
inner_goals(call(A), closed, [A-X], call(X)).
inner_goals(once(A), closed, [A-X], once(X)).
inner_goals(ignore(A), closed, [A-X], ignore(X)).
inner_goals(catch(A, E, B), closed, [A-X, B-Y], catch(X, E, Y)).
inner_goals(forall(A, B), closed, [A-X, B-Y], forall(X, Y)).
inner_goals(findall(T, A, L), closed, [A-X], findall(T, X, L)).
inner_goals(findall(T, A, L, R), closed, [A-X], findall(T, X, L, R)).
inner_goals(aggregate_all(T, A, R), closed, [A-X], aggregate_all(T, X, R)).
inner_goals(aggregate_all(T, D, A, R), closed, [A-X], aggregate_all(T, D, X, R)).
inner_goals(limit(N, A), closed, [A-X], limit(N, X)).
inner_goals(offset(N, A), closed, [A-X], offset(N, X)).
inner_goals(order_by(O, A), closed, [A-X], order_by(O, X)).
inner_goals(distinct(W, A), closed, [A-X], distinct(W, X)).
inner_goals(bagof(T, A, L), grouped, [A-X], bagof(T, X, L)).
inner_goals(setof(T, A, L), grouped, [A-X], setof(T, X, L)).
inner_goals(aggregate(T, A, R), grouped, [A-X], aggregate(T, X, R)).
inner_goals(aggregate(T, D, A, R), grouped, [A-X], aggregate(T, D, X, R)).
inner_goals(distinct(A), open, [A-X], distinct(X)).
inner_goals(foreach(A, B), open, [A-X, B-Y], foreach(X, Y)).
inner_goals(P>>A, open, [A-X], P>>X).
inner_goals(include(A, L, R), open, [A-X], include(X, L, R)).
inner_goals(exclude(A, L, R), open, [A-X], exclude(X, L, R)).
inner_goals(partition(A, L, I, O), open, [A-X], partition(X, L, I, O)).
inner_goals(maplist(A, L), open, [A-X], maplist(X, L)).
inner_goals(maplist(A, L, R), open, [A-X], maplist(X, L, R)).
inner_goals(foldl(A, L, V, W), open, [A-X], foldl(X, L, V, W)).

%!  row_context(+Keys, +Places:list, -Context:atom) is det.
%!  row_context(-Keys, -Places:list, +Context:atom) is semidet.
%
%   A call in the module Context stands for a goal that names Keys, which are at Places.

:- dynamic context/3.

row_context(Keys, Places, Context) :-
    (   context(Context, Keys, Places)
    ->  true
    ;   (   var(Context)
        ->  format(atom(Context), 'zoglog columns ~k', [Keys-Places])
        ;   atom_concat('zoglog columns ', Text, Context),
            term_to_atom(Keys-Places, Text)
        ),
        assertz(context(Context, Keys, Places))
    ).

:- public names/1.

names(_).

%!  guard(?Variable, ?Indicator, ?Guard) is det.
%
%   Guard raises an error if Variable, which Indicator is about to compare, is missing. It makes no
%   call otherwise.

guard(X, Indicator, ( compound(X) -> ( X = @(_) -> Check ; true ) ; true )) :-
    Check = zoglog_program_missing:present(X, Indicator).

%!  calculates(+Goal) is semidet.
%
%   Goal may raise the error that a value is missing.

calculates(Goal) :-
    functor(Goal, Name, _, _),
    calculation(Name).

calculation(is).
calculation(<).
calculation(>).
calculation(=<).
calculation(>=).
calculation(=:=).
calculation(=\=).
calculation(aggregate_all).
calculation(aggregate).
calculation(sum_list).
calculation(max_list).
calculation(min_list).
calculation(between).
calculation(succ).
calculation(plus).
calculation(round_to).
calculation(age_on).
calculation(days_between).
calculation(add_days).
calculation(add_months).
calculation(compare_dates).

%!  unlinked(@Linked, -Body) is det.
%
%   Body is what Linked was made from.

unlinked(Linked, Body) :-
    (   \+ compound(Linked)
    ->  Body = Linked
    ;   undone(Linked, Found)
    ->  Body = Found
    ;   inner_goals(Linked, _, Pairs, Shell)
    ->  maplist(unlinked_pair, Pairs),
        Body = Shell
    ;   Body = Linked
    ).

unlinked_pair(Linked-Body) :-
    unlinked(Linked, Body).

undone(@(Row, Context), 'by name'(Keys, Values)) :-
    atom(Context),
    row_context(Keys, Places, Context),
    maplist(cell(Row), Places, Cells),
    compound_name_arguments(Values, row, Cells).
undone(Others^Linked, Body) :-
    compound(Others),
    compound_name_arity(Others, 'other columns', _),
    unlinked(Linked, Body).
undone((First, Rest), Body) :-
    (   subsumes_term(zoglog_program_linked:names(_), First)
    ->  First = _:names(Context),
        (   Rest = (Row, Later)
        ->  unlinked((@(Row, Context), Later), Body)
        ;   undone(@(Rest, Context), Body)
        )
    ;   added(First)
    ->  unlinked(Rest, Body)
    ;   added(Rest)
    ->  unlinked(First, Body)
    ;   Rest == true
    ->  nonvar(First),
        calculates(First),
        unlinked(First, Body)
    ;   subsumes_term((clause(_, B), zoglog_program_linked:unlinked(B, _)), (First, Rest))
    ->  (First, Rest) = (clause(Head, _), _:unlinked(_, Read)),
        Body = clause(Head, Read)
    ;   subsumes_term((clause(_, B), zoglog_program_linked:unlinked(B, _), _), (First, Rest)),
        Rest = (Second, Later),
        unlinked(((First, Second), Later), Body)
    ).

cell(Row, Place, Cell) :-
    arg(Place, Row, Cell).

added(Goal) :-
    nonvar(Goal),
    (   Goal = (_ ; _)
    ->  guard(_, _, Guard),
        subsumes_term(Guard, Goal)
    ;   subsumes_term(zoglog_program_missing:sortable(_, _), Goal)
    ).

:- multifile sandbox:safe_primitive/1, sandbox:safe_meta/3.

sandbox:safe_primitive(zoglog_program_linked:names(_)).
sandbox:safe_primitive(zoglog_program_linked:unlinked(_, _)).

% Only a transparent predicate could tell that it is called in Context.
sandbox:safe_meta(system: @(Row, Context), Module, [Row]) :-
    atom(Context),
    row_context(_, _, Context),
    callable(Row),
    Row \= _:_,
    \+ predicate_property(Module:Row, transparent).
