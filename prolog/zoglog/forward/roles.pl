:- module(zoglog_forward_roles,
          [ predicate_role/3,           % +Store, +Predicate, -Role
            goal_role/3,                % +Store, +Definer:Goal, -Role
            goal_relation/4,            % +Store, +Definer:Goal, -Relation, -Arguments
            make_helper/2,              % +Store, +Predicate
            open_facts/1,               % +Predicate
            best_column/3,              % +Relation, -Column, -Best
            own_relation/4,             % +Predicate, +Purpose, +Width, -Relation
            relation_purpose/3          % +Relation, -Predicate, -Purpose
          ]).
:- use_module('../program/changes', [cached/4, predicate_stamp/3]).
:- use_module('../program/internals', [moded_table/1, table_extreme/3]).
:- use_module('../program/predicates', [declared_learnable/1, predicate_head/3, predicate_kind/2]).

/** <module> What each predicate is to a closure

  | `stored`    | it has only ground facts |
  | `derived`   | its facts are derived, all of them or those in demand |
  | `helper`    | its answers depend on the call, so it is solved where it is called |
  | `primitive` | it has no clauses to look into |

A predicate with rules is `derived` until planning.pl finds that it must be a helper.

A relation is stored(Predicate) or derived(Predicate), where Predicate is Module:Name/Arity. Plans
add relations of their own. Such a one has own(Name/Arity, Purpose) for its name.
*/

%!  predicate_role(+Store, +Predicate, -Role) is det.
%!  goal_role(+Store, +Goal, -Role) is det.
%!  make_helper(+Store, +Predicate) is det.
%
%   Predicate, or that of the Definer:Goal Goal, has Role in Store.

predicate_role(Store, Predicate, Role) :-
    (   trie_lookup(Store, role(Predicate), Found)
    ->  true
    ;   first_role(Predicate, Found),
        trie_insert(Store, role(Predicate), Found)
    ),
    Role = Found.

goal_role(Store, Module:Goal, Role) :-
    functor(Goal, Name, Arity),
    predicate_role(Store, Module:Name/Arity, Role).

make_helper(Store, Predicate) :-
    trie_update(Store, role(Predicate), helper).

first_role(Predicate, Role) :-
    predicate_head(Predicate, Head, _),
    predicate_kind(Head, Kind),
    (   Kind == primitive
    ->  Role = primitive
    ;   declared_learnable(Head)
    ->  Role = helper
    ;   moded_table(Head)
    ->  ( table_extreme(Head, _, _) -> Role = derived ; Role = helper )
    ;   Kind == facts,
        \+ open_facts(Predicate)
    ->  Role = stored
    ;   Role = derived
    ).

%!  open_facts(+Predicate) is semidet.
%
%   A fact of Predicate has a variable.

open_facts(Predicate) :-
    predicate_head(Predicate, Module:Head, _),
    predicate_stamp(Predicate, clauses, Stamp),
    cached(Module, open_facts(Predicate, Stamp), Open,
           ( clause(Module:Head, true), \+ ground(Head) -> Open = true ; Open = false )),
    Open == true.

%!  goal_relation(+Store, +Goal, -Relation, -Arguments:list) is semidet.
%
%   Relation holds the answers of Goal, a Definer:Goal. Fails for a helper or a primitive.

goal_relation(Store, Module:Goal, Relation, Arguments) :-
    Goal =.. [Name|Arguments],
    functor(Goal, Name, Arity),
    predicate_role(Store, Module:Name/Arity, Role),
    memberchk(Role, [stored, derived]),
    Relation =.. [Role, Module:Name/Arity].

%!  best_column(+Relation, -Column:integer, -Best) is semidet.
%
%   Of its facts that differ only at Column, Relation keeps the Best, which is `min` or `max`.

best_column(derived(Module:Name/Arity), Column, Best) :-
    atom(Name),
    functor(Head, Name, Arity),
    table_extreme(Module:Head, Column, Best).

%!  own_relation(+Predicate, +Purpose, +Width:integer, -Relation) is det.
%!  relation_purpose(+Relation, -Predicate, -Purpose) is det.
%
%   Relation, which has Width columns, serves Predicate. Its Purpose is one of:
%
%     - `facts`: it is the predicate's own;
%     - `goal`: it has the answers to the goals that were asked of it;
%     - demand(Positions): it has the values that calls give those arguments;
%     - link(Number): see links.pl.

own_relation(Module:Indicator, Purpose, Width, derived(Module:own(Indicator, Purpose)/Width)).

relation_purpose(Relation, Predicate, Purpose) :-
    arg(1, Relation, Module:Name/Arity),
    (   Name = own(Indicator, Found)
    ->  Predicate-Purpose = (Module:Indicator)-Found
    ;   Predicate-Purpose = (Module:Name/Arity)-facts
    ).
