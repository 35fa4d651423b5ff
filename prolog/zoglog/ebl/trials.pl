:- module(zoglog_ebl_trials,
          [ trying/3,                   % +Root, +Allowances, :Goal
            neighbours/2,               % +Lookups, -Rows
            with_changes/3,             % +Neighbours, +Changes, :Goal
            holds_after/4,              % +Neighbours, +Changes, +Module:Goal, +Limit
            confirmed/4,                % +Neighbours, +Changes, +Module:Goal, +Limit
            changed_row/3               % +Changes, +Definer:Row, -Definer:Now
          ]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3]).
:- use_module(library(lists), [list_to_set/2, member/2, selectchk/3]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(library(wfs), [call_delays/2]).
:- use_module('../program/changes', [note_change/0, refresh/1]).
:- use_module('../program/internals', [in_transaction/0]).
:- use_module('../program/modules', [program_root/2]).
:- use_module('../program/outside', [outside/1]).
:- use_module('../program/sources', [clause_source/2]).
:- use_module('../program/transactions', [changing/2, suppose/3]).

/** <module> The real program, on facts that are changed for a moment

A change is add(Row), remove(Row) or set(Row, Place, Value), where Row is a Definer:Fact as it is
recorded. A search makes hundreds of trials, so each is a bare snapshot inside one supposition.

A row that is asserted comes last, and the order of rows may decide. So its neighbours, the rows
that the same calls find, are asserted again with it.
*/

:- meta_predicate trying(+, +, 0), with_changes(+, +, 0).

%!  trying(+Root, +Allowances:list, :Goal) is semidet.
%
%   As once(Goal), which may make trials of what Allowances allow. An engine of its own spares this
%   one's tables and analyses, but would not see this one's transaction.

trying(Root, Allowances, Goal) :-
    Try = suppose(Root, [], ( maplist(opened, Allowances), Goal )),
    ( in_transaction -> call(Try) ; outside(Try) ).

opened(Allowance) :-
    arg(1, Allowance, Definer:Pattern),
    functor(Pattern, Name, Arity),
    changing(Definer:Name/Arity, dynamic).

%!  neighbours(+Lookups:list, -Rows:list) is det.
%
%   Rows are the facts, in their order, of each of Lookups that has from 2 to 100.

neighbours(Lookups, Rows) :-
    findall(Ref,
            ( member(Lookup, Lookups),
              findall(Each, limit(101, clause(Lookup, true, Each)), Refs),
              length(Refs, Count),
              between(2, 100, Count),
              member(Ref, Refs)
            ),
            Found),
    list_to_set(Found, Distinct),
    maplist(placed_row, Distinct, Placed),
    keysort(Placed, Sorted),
    pairs_values(Sorted, Rows).

placed_row(Ref, Source-(Definer:Row)) :-
    clause_source(Ref, Source),
    clause_property(Ref, predicate(Definer:_)),
    clause(Definer:Row, true, Ref).

%!  with_changes(+Neighbours:list, +Changes:list, :Goal) is semidet.
%
%   As once(Goal), after Changes.

with_changes(Neighbours, Changes, Goal) :-
    snapshot(( edit(Neighbours, Changes), abolish_private_tables, Goal )).

edit(Neighbours, Changes) :-
    findall(Row, member(set(Row, _, _), Changes), Found),
    sort(Found, Altered),
    (   member(Row, Altered), memberchk(Row, Neighbours)
    ->  foldl(rewritten(Changes), Neighbours, Altered, Others)
    ;   Others = Altered
    ),
    foldl(rewritten(Changes), Others, Others, _),
    forall(member(remove(Row), Changes), forall(erased(Row), true)),
    forall(member(add(Row), Changes), assertz(Row)).

% Of two equal rows, only the first is altered.
rewritten(Changes, Row, Altered, Others) :-
    once(erased(Row)),
    (   selectchk(Row, Altered, Others)
    ->  changed_row(Changes, Row, Now)
    ;   Now-Others = Row-Altered
    ),
    assertz(Now).

% Another fact may match Row too, if either has a variable.
erased(Definer:Row) :-
    copy_term(Row, Pattern),
    clause(Definer:Pattern, true, Ref),
    clause(Definer:Own, true, Ref),
    Own =@= Row,
    erase(Ref).

%!  changed_row(+Changes:list, +Row, -Now) is det.
%
%   Row is Now after Changes.

changed_row(Changes, Definer:Row, Definer:Now) :-
    duplicate_term(Row, Copy),
    maplist(set_cell(Definer:Row, Copy), Changes),
    Now = Copy.

set_cell(Row, Now, Change) :-
    ( Change = set(Row, Place, Value) -> setarg(Place, Now, Value) ; true ).

%!  holds_after(+Neighbours:list, +Changes:list, +Goal, +Limit:integer) is semidet.
%!  confirmed(+Neighbours:list, +Changes:list, +Goal, +Limit:integer) is semidet.
%
%   After Changes, the first solution of Goal comes within Limit inferences, and with no error or
%   doubt. confirmed/4 first renews all that rests on the facts, such as learned rules.

holds_after(Neighbours, Changes, Goal, Limit) :-
    \+ \+ with_changes(Neighbours, Changes, holds(Goal, Limit)).

confirmed(Neighbours, Changes, Module:Goal, Limit) :-
    program_root(Module, Root),
    Renewed = ( edit(Neighbours, Changes), note_change, refresh(Root) ),
    \+ \+ suppose(Root, [], ( Renewed, holds(Module:Goal, Limit) )).

holds(Goal, Limit) :-
    catch(call_with_inference_limit(call_delays(Goal, Doubts), Limit, Result), error(_, _), fail),
    Result \== inference_limit_exceeded,
    Doubts == true,
    !.
