:- module(zoglog_forward_proofs,
          [ closure_explanation/3,      % +Store, +Module:Goal, -Proof
            closure_firings/3           % +Store, +Facts, -Firings
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists),
              [member/2, min_list/2, nth1/3, nth1/4, reverse/2, same_length/2, select/4]).
:- use_module('../explain/why', [explanation/3]).
:- use_module('../program/effects', [may_loop/1]).
:- use_module('../program/internals', [trie_put/3]).
:- use_module('../program/sources', [clause_source/2, fact_source/2]).
:- use_module('../proof/fingerprint', [with_fingerprint/3]).
:- use_module('../proof/steps', [proof_holds/1, tree_proof/3]).
:- use_module('../proof/wording', [goal_text/3]).
:- use_module(closures, [covered/4, goal_in_closure/4]).
:- use_module(masks, [include_mask/3, place/4]).
:- use_module(messages, [rule_bindings/3]).
:- use_module(plans, [firing/4]).
:- use_module(premises, [clause_tree/4, steps_trees/3]).
:- use_module(relations, [entry_key/4, holds/3, owned_trie/2, relation/4]).
:- use_module(roles, [best_column/3, relation_purpose/3]).
:- autoload('../explain/instrument', [prover/3]).
:- autoload('../explain/least_height', [forget_heights/0, tabled_tree/3]).

/** <module> Proofs of least height, rebuilt on demand

A run keeps no justifications, only the round in which each fact was found. That gives a lower
bound on the fact's height, which is exact unless the stratum rests on proofs of uneven height. The
search looks among the fact's firings for one that meets the bound, and raises the bound if none
does. Of several, it takes the first rule, and then the first premises in standard order.

A fact is fact(Relation, Arguments). The store must not have been updated, which loses the rounds.
*/

%!  closure_explanation(+Store, +Goal, -Proof:list) is det.
%
%   Proof is one of least height for the first fact, in standard order, that matches Goal, a
%   Module:Goal. If there is none, it says why not. Any other goal is explained backward.

closure_explanation(Store, Module:Goal, Proof) :-
    (   goal_in_closure(Store, Module:Goal, Relation, Arguments),
        findall(Arguments, holds(Store, Relation, Arguments), Found),
        copy_term(Goal, Asked),
        sort(Found, [Arguments|_])
    ->  query(Store, Relation, Asked, Goal, Given),
        best_left_open(Relation, Given, Query),
        searching(Store, Search,
                  ( first_fact(Search, fact(Relation, Arguments), Tree),
                    tree_proof(expanded(Search), Tree, [Root|Steps])
                  )),
        with_query(Module:Query, Root, First),
        with_fingerprint(Module:Query, [First|Steps], Proof)
    ;   covered(Store, Module:Goal, _, _)
    ->  why_not(Module:Goal, Proof)
    ;   explanation(Module:Goal, [], Proof)
    ).

% The checker replays a proof from its query, which must not bind what a rule tests while unbound.
query(Store, Relation, Asked, Fact, Query) :-
    (   \+ trie_lookup(Store, tests_unbound, _),
        relation_purpose(Relation, _, facts)
    ->  Query = Asked
    ;   trie_lookup(Store, wanted, Wanted),
        member(goal(_:Query), Wanted),
        subsumes_term(Query, Fact)
    ->  true
    ;   functor(Fact, Name, Arity),
        functor(Query, Name, Arity)
    ).

% A table with `min` or `max` cannot be called with that argument given.
best_left_open(Relation, Given, Query) :-
    (   relation_purpose(Relation, Predicate, _),
        best_column(derived(Predicate), Column, _)
    ->  Given =.. [Name|Arguments],
        nth1(Column, Arguments, _, Others),
        nth1(Column, Open, _, Others),
        Query =.. [Name|Open]
    ;   Query = Given
    ).

% The rule for a goal that was asked is no step, and its one premise takes its place.
first_fact(Search, Fact, Tree) :-
    (   Fact = fact(Relation, _),
        relation_purpose(Relation, _, goal)
    ->  best(Search, Fact, _, firing(_, _, _, [Tree]))
    ;   Tree = ref(Fact)
    ).

% `derived` lets the checker run negations and aggregates forward.
with_query(Module:Query, step(Id, Kind, Goal, Source, Data0, Premises),
           step(Id, Kind, Goal, Source, [derived= @(true)|Data], Premises)) :-
    (   ground(Query)
    ->  Data = Data0
    ;   goal_text(Module, Query, Text),
        Data = [query=Text|Data0]
    ).

% A given argument can slip past a cut, and a table with `min` or `max` refuses one. The goal is then
% explained as the closure has it: solved with that argument open, and compared afterwards.
why_not(Module:Goal, Proof) :-
    (   ( Asked = Goal ; compared_afterwards(Goal, Asked) ),
        catch(backward_proof(Module:Asked, Found), error(Formal, Context),
              ( ill_moded(Goal, Asked, Formal) -> fail ; throw(error(Formal, Context)) )),
        ( Found == none -> true ; \+ proof_holds(Found) )
    ->  true
    ;   Found = none
    ),
    (   Found == none
    ->  with_fingerprint(Module:Goal, [step(0, failed, Goal, none, [derived= @(true)], [])], Proof)
    ;   Proof = Found
    ).

backward_proof(Goal, Proof) :-
    (   \+ may_loop(Goal)
    ->  explanation(Goal, [], Proof)
    ;   call_with_inference_limit(explanation(Goal, [], Found), 1_000_000, Result),
        Result \== inference_limit_exceeded
    ->  Proof = Found
    ;   Proof = none
    ).

ill_moded(_, _, uninstantiation_error(_)).
ill_moded(Goal, Asked, instantiation_error) :- Asked \== Goal.

% One argument is left open, the last first, and then all of them are.
compared_afterwards(Goal, (Open, Value = Given)) :-
    Goal =.. [Name|Arguments],
    (   reverse(Arguments, Backwards),
        select(Given, Backwards, Value, Changed),
        nonvar(Given),
        reverse(Changed, Opened)
    ;   Arguments = [_, _|_],
        same_length(Arguments, Opened),
        Value-Given = Opened-Arguments
    ),
    Open =.. [Name|Opened].

searching(Store, search(Store, Known), Goal) :-
    setup_call_cleanup(trie_new(Known), once(Goal), tidy(Known)).

tidy(Known) :-
    trie_destroy(Known),
    ( current_module(zoglog_explain_least_height) -> forget_heights ; true ).

expanded(_, fact(stored(Module:Name/_), Arguments), node(fact, Fact, Source, [], [])) :-
    !,
    Fact =.. [Name|Arguments],
    fact_source(Module:Fact, Source).
expanded(Search, fact(Relation, Arguments), Tree) :-
    !,
    best(Search, fact(Relation, Arguments), _, firing(_, Ref, (Head :- _), Trees)),
    (   Ref == stated
    ->  Relation = derived(Predicate),
        expanded(Search, fact(stored(Predicate), Arguments), Tree)
    ;   clause_tree(Ref, Head, Trees, Tree)
    ).
expanded(search(Store, _), Key, Tree) :-
    trie_lookup(Store, root, Root),
    prover(Root, quiet, Prover),
    tabled_tree(Prover, Key, Tree).

%!  closure_firings(+Store, +Facts:list, -Firings:list) is det.
%
%   Firings has a firing(Height, Fact, Source, Bindings) for each of Facts that a rule derives: the
%   last step of its proof. They are ordered by height, then by the rules' places, then by fact.

closure_firings(Store, Facts, Firings) :-
    searching(Store, Search,
              findall(firing(Height, Source, Head, Bindings),
                      ( member(Fact, Facts),
                        last_step(Search, Fact, Height, Source, Head, Bindings)
                      ),
                      Found)),
    sort(Found, Sorted),
    maplist(fact_first, Sorted, Firings).

last_step(Search, Fact, Height, Source, Head, Bindings) :-
    Fact = fact(derived(_), _),
    best(Search, Fact, Own, firing(_, Ref, Clause, Trees)),
    (   Ref == asked
    ->  (   Trees = [ref(Below)]
        ->  last_step(Search, Below, Height, Source, Head, Bindings)
        ;   Trees = [node(rule, Head, Source, _, _)],
            Height is Own - 1,
            Bindings = []
        )
    ;   Ref \== stated,
        \+ clause_property(Ref, fact),
        Height = Own,
        Clause = (Head :- _),
        clause_source(Ref, Source),
        rule_bindings(Ref, Clause, Bindings)
    ).

fact_first(firing(Height, Source, Fact, Bindings), firing(Height, Fact, Source, Bindings)).

		 /*******************************
		 *          SEARCHING           *
		 *******************************/

best(Search, Fact, Height, Firing) :-
    within(Search, inf, Fact),
    arg(2, Search, Known),
    trie_lookup(Known, bound(Fact), Height),
    trie_lookup(Known, best(Fact), Firing).

% Fact has a proof no higher than Most. If so, its bound is its height.
within(Search, Most, Fact) :-
    bound(Search, Fact, Bound),
    Bound =< Most,
    Search = search(_, Known),
    (   ( Fact \= fact(derived(_), _) ; trie_lookup(Known, best(Fact), _) )
    ->  true
    ;   firings(Search, Fact, Firings),
        attempt(Search, Most, Fact, Bound, Firings)
    ).

attempt(Search, Most, Fact, Bound, Firings) :-
    Search = search(_, Known),
    (   member(Firing, Firings),
        firing_bound(Search, Firing, Least),
        Least =< Bound,
        Firing = firing(_-Premises, _, _, _),
        forall(member(Depth-Premise, Premises),
               ( Room is Bound - Depth, within(Search, Room, Premise) ))
    ->  trie_put(Known, best(Fact), Firing)
    ;   maplist(firing_bound(Search), Firings, Bounds),
        min_list(Bounds, Least),
        Higher is max(Least, Bound + 1),
        trie_update(Known, bound(Fact), Higher),
        Higher =< Most,
        attempt(Search, Most, Fact, Higher, Firings)
    ).

firing_bound(Search, firing(Height-Premises, _, _, _), Bound) :-
    foldl(premise_bound(Search), Premises, Height, Bound).

premise_bound(Search, Depth-Premise, Bound0, Bound) :-
    bound(Search, Premise, Below),
    Bound is max(Bound0, Depth + Below).

bound(search(Store, Known), Fact, Bound) :-
    (   Fact \= fact(derived(_), _)
    ->  Bound = 1
    ;   trie_lookup(Known, bound(Fact), Found)
    ->  Bound = Found
    ;   Fact = fact(Relation, Arguments),
        floor(Store, Relation, Floor),
        ( waits_for_demand(Store, Relation) -> Round = 1 ; round(Store, Relation, Arguments, Round) ),
        Bound is Floor + Round - 1,
        trie_insert(Known, bound(Fact), Bound)
    ).

% A firing is firing(Height-Premises, Ref, Clause, Trees). Height is that of its tree without the
% proofs of facts, and Premises has Depth-Fact for each of those, with Depth steps above it.
firings(search(Store, _), fact(Relation, Arguments), Firings) :-
    trie_lookup(Store, rules(Relation), Numbers),
    findall(Number-Firing,
            ( member(Number, Numbers), firing(Store, Number, Arguments, Firing) ),
            Found),
    sort(Found, Sorted),
    (   Sorted \== [],
        maplist(measured(Store), Sorted, Firings)
    ->  true
    ;   relation_purpose(Relation, _:Name/_, _),
        Fact =.. [Name|Arguments],
        throw(error(zoglog(input, not_repeatable(Fact)), _))
    ).

measured(Store, _-firing(Ref, Clause, Steps), firing(Height-Premises, Ref, Clause, Trees)) :-
    steps_trees(Store, Steps, Trees),
    foldl(measure(1), Trees, 1-Premises, Height-[]).

measure(Depth, Tree, Height0-Premises0, State) :-
    (   Tree = ref(Fact)
    ->  Premises0 = [Depth-Fact|Premises],
        State = Height0-Premises
    ;   arg(5, Tree, Children),
        Deeper is Depth + 1,
        Height is max(Height0, Deeper),
        foldl(measure(Deeper), Children, Height-Premises0, State)
    ).

% Rounds that pass demand say nothing of a proof's height.
waits_for_demand(Store, Relation) :-
    trie_lookup(Store, stratum(Relation), Members),
    member(Member, Members),
    relation_purpose(Member, _, demand(_)),
    !.

% No fact of Relation's stratum has a proof lower than Floor.
floor(_, stored(_), 1).
floor(Store, derived(Predicate), Floor) :-
    (   trie_lookup(Store, floor(Predicate), Found)
    ->  Floor = Found
    ;   waits_for_demand(Store, derived(Predicate))
    ->  Floor = 1
    ;   trie_lookup(Store, stratum(derived(Predicate)), Members),
        findall(Height,
                ( member(Member, Members),
                  trie_lookup(Store, rules(Member), Numbers),
                  member(Number, Numbers),
                  trie_lookup(Store, rule(Number), rule(_, _, Literals, _, _)),
                  \+ ( member(match(Read, _), Literals), memberchk(Read, Members) ),
                  foldl(literal_floor(Store), Literals, 1, Height)
                ),
                Heights),
        ( min_list(Heights, Floor) -> true ; Floor = 1 ),
        trie_insert(Store, floor(Predicate), Floor)
    ).

literal_floor(Store, Literal, Height0, Height) :-
    (   Literal = shown(fact(Relation, _))
    ->  floor(Store, Relation, Below),
        Height is max(Height0, Below + 1)
    ;   Height = Height0
    ).

round(Store, Relation, Arguments, Round) :-
    relation(Store, Relation, Column, _),
    entry_key(Column, Arguments, Block, Key),
    (   nth1(Column, Arguments, Value)
    ->  trie_lookup(Store, symbols, Symbols),
        place(Symbols, Value, Block, Bit)
    ;   Bit = 0
    ),
    round_index(Store, Relation, Index),
    (   trie_gen(Index, Key-Found, Mask),
        getbit(Mask, Bit) =:= 1
    ->  Round = Found
    ;   Round = 1
    ).

round_index(Store, Relation, Index) :-
    trie_lookup(Store, round_index(Relation), Index),
    !.
round_index(Store, Relation, Index) :-
    owned_trie(Store, Index),
    forall(( trie_gen(Store, round(Relation, Round), Entries),
             Round > 1,
             member(Key-Mask, Entries)
           ),
           include_mask(Index, Key-Round, Mask)),
    trie_insert(Store, round_index(Relation), Index).
