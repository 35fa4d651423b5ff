:- module(zoglog_forward_plans,
          [ fire/6,                     % +Store, +Number, +Driver, +Entries, +Trie, -Listed
            firing/4,                   % +Store, +Number, +Arguments, -Firing
            forget_plans/1              % +Store
          ]).
:- use_module(library(apply), [foldl/4, include/3]).
:- use_module(library(lists), [member/2, nth1/3, nth1/4, select/3]).
:- use_module(library(occurs), [sub_var/2]).
:- use_module('../program/goals', [conjunction/2]).
:- use_module('../program/linking', [linked_goal/3]).
:- use_module(joins).
:- use_module(limits, []).
:- use_module(masks, [include_mask/3]).
:- use_module(propagation, []).
:- use_module(relations).
:- use_module(roles, [best_column/3]).
:- use_module(rules, [runs/1]).
:- use_module(strata, [made_values/3]).
:- use_module(variables, [all_bound/2, split_variables/4]).

/** <module> Compiling rules, and firing them

A rule is compiled once for each Driver, which says where its join starts:

  | `all`        | nowhere: it reads all facts |
  | at(Position) | from given entries, for the literal at Position |
  | against(Position) | from given entries, for the negated literal at Position |
  | `head`       | from given entries, for its head |

A `bold` plan runs arithmetic as early as it can, even before a goal that was written to guard it.
If that raises an error, a `careful` plan takes over, which keeps each test behind the goals that
are written before it, and knows the rule's bindings when it raises one.
*/

:- dynamic plan/4.                      % Id, Store, Input, Output

%!  fire(+Store, +Number:integer, +Driver, +Entries:list, +Trie, -Listed:list) is det.
%
%   The entries that rule Number concludes are added to Trie. Or else Listed has a links(Links,
%   Rows) for gathered/4, which never happens for the Driver `all`.

fire(Store, Number, Driver, Entries, Trie, Listed) :-
    (   trie_lookup(Store, careful(Number), _)
    ->  run(Store, Number, Driver, careful, Entries, Trie-Listed)
    ;   catch(run(Store, Number, Driver, bold, Entries, Trie-Listed), error(Formal, Context), true),
        (   var(Formal)
        ->  true
        ;   ( Formal = zoglog(_, Cause), Cause \= missing(_, _, _) ; Formal = resource_error(_) )
        ->  throw(error(Formal, Context))
        ;   trie_insert(Store, careful(Number), true),
            fire(Store, Number, Driver, Entries, Trie, Listed)
        )
    ).

run(Store, Number, Driver, Care, Entries, Output) :-
    compiled(Store, Number, Driver, Care, Id),
    (   plan(Id, _, Entries, Output)
    ->  true
    ;   Output = _-[]
    ).

%!  firing(+Store, +Number:integer, +Arguments:list, -Firing) is nondet.
%
%   Rule Number concludes the fact with Arguments. Firing is firing(Ref, Clause, Steps): the
%   instance of its clause, and its premises as rules.pl shows them.

firing(Store, Number, Arguments, Firing) :-
    compiled(Store, Number, proof, careful, Id),
    plan(Id, _, Arguments, Firing).

%!  forget_plans(+Store) is det.
%
%   Free the code that was compiled for Store.

forget_plans(Store) :-
    retractall(plan(_, Store, _, _)).

compiled(Store, Number, Driver, Care, Id) :-
    trie_lookup(Store, plan(Number, Driver, Care), Id),
    !.
compiled(Store, Number, Driver, Care, Id) :-
    trie_lookup(Store, rule(Number), Rule),
    trie_lookup(Store, symbols, Symbols),
    once(phrase(rule(Driver, in(Store, Symbols, Care, Rule), Input, Output), Goals)),
    conjunction(Goals, Planned),
    linked_goal(system, Planned, Body),
    flag(zoglog_plan, Id, Id + 1),
    current_prolog_flag(optimise, Usual),
    setup_call_cleanup(set_prolog_flag(optimise, true),
                       assertz((plan(Id, Store, Input, Output) :- Body)),
                       set_prolog_flag(optimise, Usual)),
    trie_insert(Store, plan(Number, Driver, Care), Id).

rule(proof, In, Arguments, firing(Ref, Clause, Steps)) -->
    !,
    { In = in(_, _, _, rule(_, Arguments, Literals, Ref, Clause)),
      include(runs, Literals, Running),
      foldl(shown, Literals, Steps, [])
    },
    join(Running, In, Clause, Arguments, none, _).
% A rule that only passes sets along the facts of an earlier stratum; see propagation.pl.
rule(at(Position), In, Entries, _-Listed) -->
    { In = in(Store, _, bold, rule(Relation, Arguments, Literals, _, _)),
      nth1(Position, Literals, match(Source, Given), Rest),
      include(runs, Rest, [match(Edges, Ends)]),
      trie_lookup(Store, stratum(Relation), Members),
      \+ memberchk(Edges, Members),
      relation_size(Store, Edges, Size),
      Size =< 2_000_000,
      relation(Store, Relation, Column, _),
      relation(Store, Source, Packed, _),
      nth1(Column, Arguments, Variable),
      var(Variable),
      carries(Arguments, Variable, _, Targets),
      carries(Given, Variable, Packed, Sources),
      \+ sub_var(Variable, Ends),
      all_bound(Sources, Ends),
      entry_key(Column, Arguments, _, Target-_),
      entry_key(Packed, Given, _, Row-_),
      phrase(( literal(match(Edges, Ends), In, Sources, Targets, _), growth(In) ), Goals),
      conjunction(Goals, Join)
    },
    !,
    [ zoglog_forward_propagation:entries_rows(Entries, Rows),
      findall(link(Hash, Target, Index),
              ( arg(Index, Rows, Row-_), Join, term_hash(Target, Hash) ),
              Links),
      Listed = [links(Links, Rows)]
    ].
rule(Driver, In, Entries, Trie-_) -->
    { In = in(Store, Symbols, Care, rule(Relation, Arguments, Literals, _, _)),
      relation(Store, Relation, Column, _),
      (   Care == bold,
          nth1(Column, Arguments, Variable),
          var(Variable),
          carries(Arguments, Variable, _, _)
      ->  Carry0 = open(Variable)
      ;   Carry0 = none
      ),
      driver(Driver, match(Relation, Arguments), Literals, First, Rest),
      include(runs, Rest, Running),
      entry_key(Column, Arguments, Block, Key)
    },
    (   imaged(First, Running, Left, In, Entries, Bound, Carry0, Carry1)
    ->  []
    ;   driven(First, In, Entries, Bound, Carry0, Carry1),
        { Left = Running }
    ),
    join(Left, In, Arguments, Bound, Carry1, Carry),
    growth(In),
    (   { Carry = held(_, Block, Mask) }
    ->  [include_mask(Trie, Key, Mask)]
    ;   { nth1(Column, Arguments, Value) }
    ->  [zoglog_forward_masks:singleton(Symbols, Value, Block, Mask), include_mask(Trie, Key, Mask)]
    ;   [trie_insert(Trie, Key, 1)]
    ),
    [fail].

shown(Literal) -->
    (   { Literal = shown(rule(Clause, Literals)) }
    ->  { foldl(shown, Literals, Steps, []) },
        [rule(Clause, Steps)]
    ;   { Literal = shown(Step) }
    ->  [Step]
    ;   []
    ).

driver(all, _, Literals, none, Literals).
driver(head, Head, Literals, Head, Literals).
driver(at(Position), _, Literals, First, Rest) :-
    nth1(Position, Literals, First, Rest).
driver(against(Position), _, Literals, match(Relation, Copy), Literals) :-
    nth1(Position, Literals, lack(Relation, Arguments, Needs)),
    copy_term(Needs-Arguments, Needs-Copy).

driven(none, _, _, [], Carry, Carry) --> [].
driven(match(Relation, Arguments), in(Store, Symbols, _, _), Entries, Bound, Carry0, Carry) -->
    { relation(Store, Relation, Column, _), entry_key(Column, Arguments, Block, Key) },
    [member(Key-Mask, Entries)],
    (   { Carry0 = open(Variable), carries(Arguments, Variable, Column, Bound) }
    ->  { Carry = held(Variable, Block, Mask) }
    ;   { Bound = Arguments, Carry = Carry0 },
        (   { nth1(Column, Arguments, Value) }
        ->  [zoglog_forward_masks:element(Symbols, Block, Mask, Value)]
        ;   []
        )
    ).

% In `same(A, B), parent(Y, B)`, a set of B leads to a set of Y. Equal sets are common, so each is
% followed once.
imaged(match(Relation, Arguments), Literals, Rest, In, Entries, Bound,
       open(Variable), held(Variable, Block, Mask)) -->
    { In = in(Store, Symbols, _, rule(_, Wanted, _, _, _)),
      relation(Store, Relation, Column, _),
      nth1(Column, Arguments, Link),
      var(Link),
      carries(Arguments, Link, _, Bound),
      \+ sub_var(Variable, Arguments),
      select(match(Linked, Linking), Literals, Rest),
      carries(Linking, Variable, Place, Others),
      sub_var(Link, Others),
      all_bound(Others, Arguments),
      \+ sub_var(Link, Wanted-Rest),
      split_variables(Others, Bound, Given, _),
      entry_key(Column, Arguments, From, Key),
      phrase(masks(In, Linked, Linking, Place, Arguments, Each, Part), [Lookup]),
      Set = set(Given, From, Links)
    },
    [ trie_new(Images),
      member(Key-Links, Entries),
      (   trie_lookup(Images, Set, Image)
      ->  true
      ;   findall(Each-Part,
                  ( zoglog_forward_masks:element(Symbols, From, Links, Link), Lookup ),
                  Parts),
          zoglog_forward_masks:united(Parts, Image),
          trie_insert(Images, Set, Image)
      ),
      member(Block-Mask, Image)
    ].

growth(in(Store, _, _, Rule)) -->
    (   { arg(1, Rule, Relation),
          trie_lookup(Store, stratum(Relation), Members),
          made_values(Members, Rule, Made)
        }
    ->  (   { best_column(Relation, _, _) }
        ->  [zoglog_forward_limits:check_sizes(Store, Relation, Made)]
        ;   [zoglog_forward_limits:check_growth(Store, Relation, Made)]
        )
    ;   []
    ).
