:- module(zoglog_plans,
          [ fire/6,                     % +Store, +Number, +Driver, +Entries, +Trie, -Listed
            firing/4,                   % +Store, +Number, +Arguments, -Firing
            forget_plans/1              % +Store
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, include/3, partition/4]).
:- use_module(library(lists), [append/3, member/2, nth1/3, nth1/4, select/3]).
:- use_module(library(occurs), [sub_var/2]).
:- use_module('../goals', [conjunction/2]).
:- use_module(limits, []).
:- use_module(masks, [include_mask/3]).
:- use_module(messages, [rule_error/3]).
:- use_module(relations).
:- use_module(rows, []).
:- use_module(variables, [all_bound/2, occurs_in/2, split_variables/4]).

/** <module> Planning a rule's joins, and compiling them

A rule is compiled once for each Driver, which says where its join starts:

  | `all`        | nowhere: it reads all facts |
  | at(Position) | from given entries, for the literal at Position |
  | `head`       | from given entries, for its head |

The next literal is always a filter if one is ready, and otherwise the match that is expected to
give the fewest rows. The variable in the head's packed column is carried: it has a mask of values
for as long as no literal needs them one by one. Its state is `none`, open(Variable) before it has
any, or held(Variable, Block, Mask).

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
        ;   ( Formal = zoglog(_, _) ; Formal = resource_error(_) )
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
    conjunction(Goals, Body),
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
% A rule that only passes sets along the facts of an earlier stratum; see rows.pl.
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
    [ zoglog_rows:entries_rows(Entries, Rows),
      findall(Target-Index, ( arg(Index, Rows, Row-_), Join ), Links),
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
    ->  [zoglog_masks:singleton(Symbols, Value, Block, Mask), include_mask(Trie, Key, Mask)]
    ;   [trie_insert(Trie, Key, 1)]
    ),
    [fail].

runs(Literal) :-
    Literal \= shown(_),
    Literal \= open(_).

shown(Literal) -->
    ( { Literal = shown(Step) } -> [Step] ; [] ).

driver(all, _, Literals, none, Literals).
driver(head, Head, Literals, Head, Literals).
driver(at(Position), _, Literals, First, Rest) :-
    nth1(Position, Literals, First, Rest).

driven(none, _, _, [], Carry, Carry) --> [].
driven(match(Relation, Arguments), in(Store, Symbols, _, _), Entries, Bound, Carry0, Carry) -->
    { relation(Store, Relation, Column, _), entry_key(Column, Arguments, Block, Key) },
    [member(Key-Mask, Entries)],
    (   { Carry0 = open(Variable), carries(Arguments, Variable, Column, Bound) }
    ->  { Carry = held(Variable, Block, Mask) }
    ;   { Bound = Arguments, Carry = Carry0 },
        (   { nth1(Column, Arguments, Value) }
        ->  [zoglog_masks:element(Symbols, Block, Mask, Value)]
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
      ;   findall(Each-Part, ( zoglog_masks:element(Symbols, From, Links, Link), Lookup ), Parts),
          zoglog_masks:united(Parts, Image),
          trie_insert(Images, Set, Image)
      ),
      member(Block-Mask, Image)
    ].

growth(in(Store, _, _, rule(Relation, Arguments, Literals, _, _))) -->
    (   { trie_lookup(Store, stratum(Relation), Members),
          member(match(Read, _), Literals),
          memberchk(Read, Members),
          include(matches, Literals, Matches),
          include(made(Matches), Arguments, Made),
          Made \== []
        }
    ->  [zoglog_limits:check_growth(Store, Relation, Made)]
    ;   []
    ).

matches(match(_, _)).

made(Matches, Argument) :-
    (   var(Argument)
    ->  \+ sub_var(Argument, Matches)
    ;   \+ ground(Argument)
    ).

% Variable is the argument at Column, and is in none of the Others.
carries(Arguments, Variable, Column, Others) :-
    nth1(Column, Arguments, Argument, Others),
    Argument == Variable,
    !,
    \+ sub_var(Variable, Others).

		 /*******************************
		 *           JOINING            *
		 *******************************/

% join(+Literals, +In, @Wanted, @Bound, +Carry0, -Carry)//. Wanted is read after the join.
join(Literals, In, Wanted, Bound, open(Variable), Carry) -->
    { sub_var(Variable, Bound) },
    !,
    join(Literals, In, Wanted, Bound, none, Carry).
join([], _, _, _, Carry, Carry) -->
    !.
join(Literals, In, Wanted, Bound, Carry0, Carry) -->
    set_filter(Literals, Rest, In, Wanted, Bound, Carry0, Carry1),
    !,
    join(Rest, In, Wanted, Bound, Carry1, Carry).
join(Literals, In, Wanted, Bound, Carry0, Carry) -->
    { ( Carry0 = held(Variable, _, _) -> Known = Variable-Bound ; Known = Bound ),
      next_literal(Literals, In, Known, Literal, Rest)
    },
    (   { Carry0 = held(Variable, Block, Mask), sub_var(Variable, Literal) }
    ->  { In = in(_, Symbols, _, _) },
        [zoglog_masks:element(Symbols, Block, Mask, Variable)],
        join(Literals, In, Wanted, Known, none, Carry)
    ;   { Carry0 = open(Variable),
          Literal = match(Relation, Arguments),
          carries(Arguments, Variable, Column, Others)
        }
    ->  masks(In, Relation, Arguments, Column, Bound, Block, Mask),
        join(Rest, In, Wanted, Others-Bound, held(Variable, Block, Mask), Carry)
    ;   literal(Literal, In, Bound, Wanted-Rest, Gives),
        join(Rest, In, Wanted, Gives-Bound, Carry0, Carry)
    ).

% A literal that only narrows the carried set.
set_filter(Literals, Rest, In, _, Bound, held(Variable, Block, Mask0), held(Variable, Block, Mask)) -->
    { select(Literal, Literals, Rest),
      ( Literal = match(Relation, Arguments) ; Literal = lack(Relation, Arguments, _) ),
      carries(Arguments, Variable, Column, Others),
      all_bound(Others, Bound),
      phrase(masks(In, Relation, Arguments, Column, Variable-Bound, Block, Found), [Lookup])
    },
    (   { Literal = match(_, _) }
    ->  [Lookup, Mask is Mask0 /\ Found, Mask \== 0]
    ;   [( Lookup -> Mask is Mask0 /\ \Found, Mask \== 0 ; Mask = Mask0 )]
    ).
% Before anything else is bound, `age(P, A), A > 17` is worth turning into one mask a block.
set_filter(Literals, Rest, In, Wanted, Bound, Carry, held(Variable, Block, Mask)) -->
    { ground(Bound),
      ( Carry = open(Variable) ; Carry = held(Variable, _, _) ),
      select(Literal, Literals, Others),
      ( Literal = match(Relation, Arguments) ; Literal = lack(Relation, Arguments, _) ),
      carries(Arguments, Variable, Column, Locals),
      partition(local_test(Locals), Others, Tests, Rest),
      (   Literal = lack(_, _, Needs)
      ->  Carry = held(_, _, _),
          all_bound(Needs, Variable)
      ;   true
      ),
      split_variables(Locals, Wanted-Rest, [], _),
      phrase(( masks(In, Relation, Arguments, Column, Variable, Block, Each),
               join(Tests, In, [], Locals, none, _)
             ),
             Goals),
      conjunction(Goals, Goal),
      Union = (findall(Each, Goal, Masks), zoglog_masks:masks_union(Masks, Found))
    },
    (   { Carry = held(_, Block, Mask0) }
    ->  (   { Literal = match(_, _) }
        ->  [Union, Mask is Mask0 /\ Found, Mask \== 0]
        ;   [( Union -> Mask is Mask0 /\ \Found, Mask \== 0 ; Mask = Mask0 )]
        )
    ;   { In = in(_, Symbols, _, _), Mask = Found },
        [zoglog_masks:block(Symbols, Block), Union]
    ).

local_test(Locals, test(light, Needs, []-_, _, _)) :-
    \+ ground(Needs),
    all_bound(Needs, Locals).

masks(in(Store, _, _, _), Relation, Arguments, Column, Bound, Block, Mask) -->
    { known_positions(Arguments, Bound, Known),
      view(Store, Relation, Column, Known, Arguments-Block, Trie, Key)
    },
    (   { all_bound(Arguments, Bound) }
    ->  [trie_lookup(Trie, Key, Mask)]
    ;   [trie_gen(Trie, Key, Mask)]
    ).

known_positions(Arguments, Bound, Known) :-
    findall(Position, ( nth1(Position, Arguments, Argument), all_bound(Argument, Bound) ), Known).

literal(match(Relation, Arguments), In, Bound, Later, Arguments) -->
    { read_goal(In, Relation, Arguments, Bound, Goal),
      split_variables(Arguments, Bound, _, New)
    },
    (   { split_variables(New, Later, [], _) }
    ->  [( Goal -> true )]
    ;   [Goal]
    ).
literal(lack(Relation, Arguments, _), In, Bound, _, []) -->
    { read_goal(In, Relation, Arguments, Bound, Goal) },
    [\+ Goal].
literal(test(Kind, _, Found-Gives, Goal, _), In, _, _, Gives) -->
    { In = in(Store, _, Care, Rule), Rule = rule(_, _, _, Ref, Clause) },
    (   { Kind-Care == light-bold }
    ->  [Goal]
    ;   { term_variables(Clause, Variables),
          Values =.. [values|Variables],
          flag(zoglog_plan, Id, Id + 1),
          trie_insert(Store, place(Id), place(Ref, Values, Clause))
        },
        [catch(Goal, Error, failed(Error, Store, Id, Values))]
    ),
    foldl(unified, Found, Gives).

unified(Found, Given) --> [Given = Found].

read_goal(in(Store, _, _, _), Relation, Arguments, Bound, Goal) :-
    known_positions(Arguments, Bound, Known),
    reader(Store, Relation, Arguments, Known, Goal).

:- public failed/4.

failed(Error, Store, Id, Values) :-
    trie_lookup(Store, place(Id), place(Ref, Values, Clause)),
    rule_error(Error, Ref, Clause).

		 /*******************************
		 *           CHOOSING           *
		 *******************************/

next_literal(Literals, in(_, _, Care, _), Bound, Literal, Rest) :-
    append(Before, [Literal|After], Literals),
    ready(Literal, Before, Care, Bound),
    !,
    append(Before, After, Rest).
next_literal(Literals, in(Store, _, _, rule(Head, _, _, _, _)), Bound, Literal, Rest) :-
    trie_lookup(Store, stratum(Head), Members),
    findall(Position, nth1(Position, Literals, match(_, _)), Positions),
    (   Positions = [Best]
    ->  true
    ;   findall(Rows-Position,
                ( nth1(Position, Literals, match(Relation, Arguments)),
                  expected_rows(Store, Members, Relation, Arguments, Bound, Rows)
                ),
                Costs),
        keysort(Costs, [_-Best|_])
    ),
    nth1(Best, Literals, Literal, Rest).

ready(match(_, Arguments), _, _, Bound) :-
    all_bound(Arguments, Bound).
ready(lack(_, _, Needs), _, _, Bound) :-
    all_bound(Needs, Bound).
ready(test(Kind, Needs, _, _, _), Before, Care, Bound) :-
    all_bound(Needs, Bound),
    ( Before == [] ; Kind-Care == light-bold ).

% A relation of the rule's own stratum is taken to be large, and dearer to read across its masks.
expected_rows(Store, Members, Relation, Arguments, Bound, Rows) :-
    known_positions(Arguments, Bound, Known),
    (   \+ memberchk(Relation, Members)
    ->  relation_size(Store, Relation, Size),
        foldl(narrowed(Store, Relation), Known, Size, Expected),
        Rows is float(Expected)
    ;   Known == []
    ->  Rows = 1.0e12
    ;   exclude(occurs_in(Bound), Arguments, Free),
        length(Free, Count),
        relation(Store, Relation, Column, _),
        ( memberchk(Column, Known) -> Rows is 100.0 * Count ; Rows is 30.0 * Count )
    ).

narrowed(Store, Relation, Position, Rows0, Rows) :-
    distinct_values(Store, Relation, Position, Count),
    Rows is Rows0 / max(1, Count).
