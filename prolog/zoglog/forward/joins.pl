:- module(zoglog_forward_joins,
          [ join//6,                    % +Literals, +In, @Wanted, @Bound, +Carry0, -Carry
            literal//5,                 % +Literal, +In, @Bound, @Later, -Gives
            masks//7,                   % +In, +Relation, +Arguments, +Column, @Bound, ?Block, ?Mask
            carries/4                   % +Arguments, @Variable, ?Column, -Others
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, partition/4]).
:- use_module(library(lists), [append/3, member/2, nth1/3, nth1/4, select/3]).
:- use_module(library(occurs), [sub_var/2]).
:- use_module('../program/goals', [conjunction/2]).
:- use_module(links, [awaits_test/3]).
:- use_module(messages, [rule_error/3]).
:- use_module(relations).
:- use_module(variables, [all_bound/2, known_positions/3, occurs_in/2, split_variables/4]).

/** <module> The order of a rule's literals, and the goals that run them

The next literal is always a filter if one is ready, and otherwise the match that is expected to
give the fewest rows. The variable in the head's packed column is carried: it has a mask of values
for as long as no literal needs them one by one. Its state is `none`, open(Variable) before it has
any, or held(Variable, Block, Mask).

In is in(Store, Symbols, Care, Rule), where Care is as in plans.pl.
*/

%!  carries(+Arguments:list, @Variable, ?Column:integer, -Others:list) is semidet.
%
%   Variable is the argument at Column, and is in none of the Others.

carries(Arguments, Variable, Column, Others) :-
    nth1(Column, Arguments, Argument, Others),
    Argument == Variable,
    !,
    \+ sub_var(Variable, Others).

%!  join(+Literals:list, +In, @Wanted, @Bound, +Carry0, -Carry)// is det.
%
%   The goals that run Literals, once Bound has values. Wanted is read after them.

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
        [zoglog_forward_masks:element(Symbols, Block, Mask, Variable)],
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
set_filter(Literals, Rest, In, _, Bound, Held0, Held) -->
    { Held0 = held(Variable, Block, _),
      carrier(Literals, Variable, Literal, Others, Rest),
      all_bound(Others, Bound),
      mask_lookup(In, Literal, Variable, Bound, Block, Found, Lookup)
    },
    narrow(Literal, Lookup, Found, In, Block, Held0, Held).
% Before anything else is bound, `age(P, A), A > 17` is worth turning into one mask a block.
set_filter(Literals, Rest, In, Wanted, Bound, Carry, Held) -->
    { ground(Bound),
      ( Carry = open(Variable) ; Carry = held(Variable, Block, _) ),
      carrier(Literals, Variable, Literal, Locals, Others),
      can_narrow(Literal, Carry),
      partition(local_test(Locals), Others, Tests, Rest),
      split_variables(Locals, Wanted-Rest, [], _),
      mask_lookup(In, Literal, Variable, [], Block, Each, Lookup),
      passing_union(In, Lookup, Tests, Locals, Each, Found, Union)
    },
    narrow(Literal, Union, Found, In, Block, Carry, Held).

% Literal has Variable as one argument, and not in the Others.
carrier(Literals, Variable, Literal, Others, Rest) :-
    select(Literal, Literals, Rest),
    looks_up(Literal, _, Arguments),
    carries(Arguments, Variable, _, Others).

looks_up(match(Relation, Arguments), Relation, Arguments).
looks_up(lack(Relation, Arguments, _), Relation, Arguments).

can_narrow(match(_, _), _).
can_narrow(lack(_, _, Needs), held(Variable, _, _)) :-
    all_bound(Needs, Variable).

% Lookup finds a Mask of the values that Literal has for Variable in Block.
mask_lookup(In, Literal, Variable, Bound, Block, Mask, Lookup) :-
    looks_up(Literal, Relation, Arguments),
    carries(Arguments, Variable, Column, _),
    phrase(masks(In, Relation, Arguments, Column, Variable-Bound, Block, Mask), [Lookup]).

% Union unites in Found Each mask of Lookup whose Locals pass Tests.
passing_union(In, Lookup, Tests, Locals, Each, Found, Union) :-
    phrase(join(Tests, In, [], Locals, none, _), Goals),
    conjunction([Lookup|Goals], Passing),
    Union = (findall(Each, Passing, Masks), zoglog_forward_masks:masks_union(Masks, Found)).

% Goal gives the mask Found, to which a match narrows the set, and which a lack takes from it.
narrow(match(_, _), Goal, Found, in(_, Symbols, _, _), Block,
       open(Variable), held(Variable, Block, Found)) -->
    [zoglog_forward_masks:block(Symbols, Block), Goal].
narrow(match(_, _), Goal, Found, _, Block,
       held(Variable, Block, Mask0), held(Variable, Block, Mask)) -->
    [Goal, Mask is Mask0 /\ Found, Mask \== 0].
narrow(lack(_, _, _), Goal, Found, _, Block,
       held(Variable, Block, Mask0), held(Variable, Block, Mask)) -->
    [( Goal -> Mask is Mask0 /\ \Found, Mask \== 0 ; Mask = Mask0 )].

local_test(Locals, test(light, Needs, []-_, _, _, _)) :-
    \+ ground(Needs),
    all_bound(Needs, Locals).

%!  masks(+In, +Relation, +Arguments:list, +Column:integer, @Bound, ?Block, ?Mask)// is det.
%
%   The goal that finds each Block and Mask of the values at Column in Relation.

masks(in(Store, _, _, _), Relation, Arguments, Column, Bound, Block, Mask) -->
    { known_positions(Arguments, Bound, Known),
      view(Store, Relation, Column, Known, Arguments-Block, Trie, Key)
    },
    (   { all_bound(Arguments, Bound) }
    ->  [trie_lookup(Trie, Key, Mask)]
    ;   [trie_gen(Trie, Key, Mask)]
    ).

%!  literal(+Literal, +In, @Bound, @Later, -Gives)// is det.
%
%   The goals that run Literal a row at a time, and bind Gives. Later is read after them.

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
literal(Test, In, _, _, Gives) -->
    { Test = test(Kind, _, Found-Gives, _, Goal, _),
      In = in(Store, _, Care, rule(_, _, Literals, Own, Instance))
    },
    (   { Kind-Care == light-bold }
    ->  [Goal]
    ;   { written_in(Test, Literals, clause(Own, Instance), clause(Ref, Clause)),
          term_variables(Clause, Variables),
          Values =.. [values|Variables],
          flag(zoglog_plan, Id, Id + 1),
          trie_insert(Store, place(Id), place(Ref, Values, Clause))
        },
        [catch(Goal, Error, zoglog_forward_joins:failed(Error, Store, Id, Values))]
    ),
    foldl(unified, Found, Gives).

unified(Found, Given) --> [Given = Found].

written_in(Test, Literals, Outer, Clause) :-
    (   member(shown(rule(Helper, Inner)), Literals),
        member(Literal, Inner),
        Literal == Test
    ->  written_in(Test, Inner, Helper, Clause)
    ;   Clause = Outer
    ).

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
    findall(Position, nth1(Position, Literals, match(_, _)), Matches),
    exclude(awaits_test(Literals, Bound), Matches, Free),
    ( Free == [] -> Positions = Matches ; Positions = Free ),
    (   Positions = [Best]
    ->  true
    ;   findall(Rows-Position,
                ( member(Position, Positions),
                  nth1(Position, Literals, match(Relation, Arguments)),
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
ready(test(Kind, Needs, _, _, _, _), Before, Care, Bound) :-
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
