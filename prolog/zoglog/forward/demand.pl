:- module(zoglog_forward_demand,
          [ safe/4,                     % +Book, +Safety, +Relation, +Known
            open_misuse/3,              % +Book, +Safety, -Relation
            demanded/5                  % +Book, +Safety, +Roots, +Whole, -Demanded
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth1/3, nth1/4, reverse/2, selectchk/3]).
:- use_module('../program/internals', [trie_put/3]).
:- use_module(links, [awaits_test/3]).
:- use_module(roles, [best_column/3, own_relation/4, relation_purpose/3]).
:- use_module(rules, [literal_call/3, literal_needs/2, runs/1]).
:- use_module(strata, [book_rule/3]).
:- use_module(variables, [all_bound/2, known_positions/3, occurs_in/2, split_variables/4]).

/** <module> Deriving only what is asked for

A call with values for the arguments at the positions Known puts them into a relation of demands.
Each rule of the callee gets a copy that starts by matching a demand, and that passes demand on to
its own calls. This is the magic-set method, with one relation for each predicate however it is
called: all its facts are true, and it has all that were demanded.

Values are passed in the order that binds most, and not as written. So `can(ann, A, O)` starts from
ann's groups and `can(U, A, doc)` from the document's folders, on the same rules.

Safety is a trie that remembers which calls are safe.
*/

%!  safe(+Book, +Safety, +Relation, +Known:list) is semidet.
%
%   Given its arguments at the positions Known, each answer of Relation is ground. A recursion is
%   hoped to be safe, and if it is not, all that was concluded from such hopes is forgotten.

safe(Book, Safety, Relation, Known) :-
    (   trie_lookup(Safety, Relation-Known, Safe)
    ->  Safe == true
    ;   trie_insert(Safety, Relation-Known, true),
        forall(book_rule(Book, Relation, rule(_, Arguments, Literals, _, _)),
               ( at_positions(Known, Arguments, Given),
                 ordered(Book-Safety, Literals, Given, _, Bound, []),
                 all_bound(Arguments, Bound)
               ))
    ->  true
    ;   findall(Hoped, trie_gen(Safety, Hoped, true), Hopes),
        forall(member(Hoped, Hopes), trie_delete(Safety, Hoped, _)),
        trie_update(Safety, Relation-Known, false),
        fail
    ).

at_positions(Positions, Arguments, Values) :-
    maplist(at_position(Arguments), Positions, Values).

at_position(Arguments, Position, Value) :-
    nth1(Position, Arguments, Value).

%!  open_misuse(+Book, +Safety, -Relation) is nondet.
%
%   Relation must be a helper. It is negated or aggregated without the values that it needs, or it
%   tests a variable that, backward, an open call may have left unbound.

open_misuse(Book, Safety, Relation) :-
    book_rule(Book, Own, rule(_, _, Literals, _, _)),
    append(Before, [Literal|_], Literals),
    literal_needs(Literal, Needs),
    (   literal_call(Literal, Relation, Arguments),
        known_positions(Arguments, Needs, Known),
        \+ safe(Book, Safety, Relation, Known)
    ;   ordered(Book-Safety, Before, [], _, Bound, Stuck),
        \+ all_bound(Needs, Bound),
        (   relation_purpose(Own, _, facts)
        ->  Relation = Own
        ;   member(match(Relation, _), Stuck)
        )
    ).

% ordered(+Plan, +Literals, @Bound0, -Steps, -Bound, -Stuck): Steps has a Literal-Bound for each
% literal that can run, with what is bound before it. A test waits for all that is written before.
ordered(Plan, Literals, Bound0, Steps, Bound, Stuck) :-
    include(runs, Literals, Running),
    steps(Running, Plan, Bound0, Steps, Bound, Stuck).

steps(Literals, Plan, Bound0, Steps, Bound, Stuck) :-
    (   next(Literals, Plan, Bound0, Literal, Rest)
    ->  Steps = [Literal-Bound0|Later],
        gives(Literal, Gives),
        steps(Rest, Plan, Gives-Bound0, Later, Bound, Stuck)
    ;   Steps-Bound-Stuck = []-Bound0-Literals
    ).

gives(match(_, Arguments), Arguments).
gives(lack(_, _, _), []).
gives(test(_, _, _-Gives, _, _, _), Gives).

next([First|Rest], _, _, First, Rest) :-
    First \= match(_, _).
next(Literals, Book-Safety, Bound, Literal, Rest) :-
    findall(Rank-Position, ranked(Literals, Bound, Position, Rank), Ranked),
    keysort(Ranked, Sorted),
    member(_-Position, Sorted),
    nth1(Position, Literals, Literal, Rest),
    Literal = match(Relation, Arguments),
    known_positions(Arguments, Bound, Known),
    safe(Book, Safety, Relation, Known).

% A match that shares a bound variable comes before one that has only a constant.
ranked(Literals, Bound, Position, rank(Waits, Apart, Free)) :-
    nth1(Position, Literals, match(_, Arguments)),
    ( awaits_test(Literals, Bound, Position) -> Waits = 1 ; Waits = 0 ),
    exclude(occurs_in(Bound), Arguments, Unbound),
    length(Unbound, Free),
    (   ( Free == 0 ; split_variables(Arguments, Bound, [_|_], _) )
    ->  Apart = 0
    ;   Unbound \== Arguments
    ->  Apart = 1
    ;   Apart = 2
    ).

%!  demanded(+Book, +Safety, +Roots:list, +Whole:list, -Demanded) is det.
%
%   The book Demanded derives all of Roots and as little else as it can. A relation of Whole takes
%   no demand. It has in_part(Relation) for each that does.

demanded(Book, Safety, Roots, Whole, Demanded) :-
    trie_new(Calls),
    foldl(called(demand(Book-Safety, Whole, Calls), []), Roots, Rules, []),
    findall(Relation, ( trie_gen(Calls, Relation-[]), trie_gen(Calls, Relation-[_|_]) ), Both),
    (   Both == []
    ->  trie_new(Demanded),
        forall(member(Rule, Rules), add_rule(Demanded, Rule)),
        forall(trie_gen(Calls, Relation-[_|_]), trie_update(Demanded, in_part(Relation), true))
    ;   append(Both, Whole, More),
        demanded(Book, Safety, Roots, More, Demanded)
    ).

add_rule(Book, Rule) :-
    arg(1, Rule, Relation),
    ( trie_lookup(Book, rules(Relation), Earlier) -> true ; Earlier = [] ),
    append(Earlier, [Rule], Rules),
    trie_put(Book, rules(Relation), Rules).

% The rules that answer a call of Relation with the positions Known, and the calls that they make.
called(Demand, Known, Relation) -->
    (   { Demand = demand(Book-_, _, Calls), trie_insert(Calls, Relation-Known) }
    ->  { findall(Rule, book_rule(Book, Relation, Rule), Rules) },
        foldl(guarded(Demand, Known), Rules)
    ;   []
    ).

guarded(Demand, Known, rule(Relation, Arguments, Literals, Ref, Clause)) -->
    { Demand = demand(Plan, _, _),
      at_positions(Known, Arguments, Given),
      (   Known == []
      ->  Guard = []
      ;   demand_relation(Relation, Known, Demands),
          Guard = [match(Demands, Given)]
      ),
      append(Guard, Literals, Guarded),
      ordered(Plan, Literals, Given, Steps, _, [])
    },
    [rule(Relation, Arguments, Guarded, Ref, Clause)],
    passed(Steps, Guard, Demand, Ref-Clause).

demand_relation(derived(Predicate), Known, Relation) :-
    length(Known, Width),
    own_relation(Predicate, demand(Known), Width, Relation).

% Earlier has the literals before the first of Steps, the latest first.
passed([], _, _, _) --> [].
passed([Literal-Bound|Steps], Earlier, Demand, Ref-Clause) -->
    { ( literal_needs(Literal, Needs) -> Given = Needs ; Given = Bound ),
      binding(Earlier, Binding),
      reverse(Binding, Prefix),
      findall(Known-rule(Relation, Arguments, Prefix, Ref, Clause),
              ( literal_call(Literal, Relation, Arguments),
                Relation = derived(_),
                demand_positions(Demand, Relation, Arguments, Given, Known)
              ),
              Calls)
    },
    foldl(demand_rule(Demand), Calls),
    passed(Steps, [Literal|Earlier], Demand, Ref-Clause).

demand_positions(demand(_, Whole, _), Relation, Arguments, Bound, Known) :-
    known_positions(Arguments, Bound, All),
    (   memberchk(Relation, Whole)
    ->  Known = []
    ;   best_column(Relation, Column, _),
        selectchk(Column, All, Others)
    ->  Known = Others
    ;   Known = All
    ).

% Negations are left out, for the sake of the strata, unless a later test may rely on them.
binding([], []).
binding([Literal|Earlier], Binding) :-
    (   Literal = match(_, _)
    ->  Binding = [Literal|Rest],
        binding(Earlier, Rest)
    ;   ( Literal = lack(_, _, _) ; Literal = test(_, _, _-[], _, _, [_|_]) )
    ->  binding(Earlier, Binding)
    ;   Binding = [Literal|Earlier]
    ).

demand_rule(Demand, Known-rule(Relation, Arguments, Prefix, Ref, Clause)) -->
    (   { Known \== [],
          demand_relation(Relation, Known, Demands),
          at_positions(Known, Arguments, Given),
          \+ ( member(Literal, Prefix), Literal == match(Demands, Given) )
        }
    ->  [rule(Demands, Given, Prefix, Ref, Clause)]
    ;   []
    ),
    called(Demand, Known, Relation).
