:- module(zoglog_forward_planning,
          [ planned/3                   % +Store, +Wanted, -Strata
          ]).
:- use_module(library(apply), [convlist/3, exclude/3, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth1/3, nth1/4]).
:- use_module(library(occurs), [sub_var/2]).
:- use_module('../program/effects', [calls/2, may_loop/1, reachable/2]).
:- use_module('../program/internals', [trie_put/3]).
:- use_module('../program/predicates', [predicate_head/3]).
:- use_module(links, [linked_components/3]).
:- use_module(messages, [refuse/3, stop_if_refused/1, taken_faults/2, refuse_faults/2]).
:- use_module(roles).
:- use_module(rules, [goal_rules/3, predicate_rules/3]).
:- use_module(strata,
              [ book_components/3, book_rule/3, numbered_strata/4, recursive/2, rule_read/3,
                unstratified/4
              ]).
:- autoload(demand, [demanded/5, open_misuse/3, safe/4]).
:- autoload(extremes, [monotone/2]).
:- autoload(helpers, [unfoldable/2]).

/** <module> From what is wanted to strata of rules

Planning is hopeful. It takes each predicate with rules for a relation, and goes through these
passes. When one finds that a predicate must be a helper (roles.pl), it starts again.

  1. The clauses become rules (rules.pl). A predicate with a fault becomes a helper, since the fault
     may go once the call is known. Only the faults of what is wanted are refusals.
  2. If a goal has bound arguments, or a recursion needs them, demand is passed (demand.pl).
  3. The result must be stratified, and a `min` or `max` must improve steadily (extremes.pl).

Wanted is a list of named(Predicate), any(Predicate), which may be left out if it is another's
helper, goal(Definer:Goal), and body(Module:Body), which is to be run on the closure afterwards.
A book is a trie from rules(Relation) to a list of rules.
*/

%!  planned(+Store, +Wanted:list, -Strata:list) is det.
%
%   Strata derive Wanted. Store gets their rules, and `directed` if only what goals need is derived.
%   It has complete(Predicate) for each predicate of which a relation holds all that was wanted.
%
%   @error zoglog(input, _) with every clause that cannot run forward.

planned(Store, Wanted, Strata) :-
    (   ( memberchk(goal(_), Wanted) ; memberchk(body(_), Wanted) )
    ->  trie_insert(Store, directed, true)
    ;   true
    ),
    attempt(Store, Wanted, Strata).

attempt(Store, Wanted, Strata) :-
    trie_new(Book),
    convlist(root(Store, Book, Wanted), Wanted, Repeated),
    sort(Repeated, Roots),
    book_components(translated(Store, Book), Roots, Components),
    (   helpers_found(Store, faulty(Store, Book, Components))
    ->  attempt(Store, Wanted, Strata)
    ;   has_open(Book),
        helpers_found(Store, open_misuse(Book))
    ->  attempt(Store, Wanted, Strata)
    ;   refuse_wanted(Store, Book, Components),
        demand_passed(Store, Wanted, Book, Roots, Components, Final, Ordered),
        (   helpers_found(Store, unsteady(Final, Ordered))
        ->  attempt(Store, Wanted, Strata)
        ;   linked_components(Final, Ordered, Linked),
            numbered_strata(Store, Final, Linked, Strata),
            note_complete(Store, Final, Linked)
        )
    ).

helpers_found(Store, Finder) :-
    findall(Predicate, call(Finder, derived(Predicate)), [First|Others]),
    forall(member(Predicate, [First|Others]), make_helper(Store, Predicate)).

open_misuse(Book, Relation) :-
    trie_new(Safety),
    open_misuse(Book, Safety, Relation).

		 /*******************************
		 *            RULES             *
		 *******************************/

root(Store, Book, Wanted, Each, Relation) :-
    (   ( Each = named(Predicate) ; Each = any(Predicate) )
    ->  predicate_head(Predicate, Head, _),
        (   goal_relation(Store, Head, Own, _),
            \+ ( Own = stored(_), trie_lookup(Store, directed, _) )
        ->  Relation = Own
        ;   \+ serves_another(Wanted, Predicate),
            asked(Store, Book, goal(Head), Relation)
        )
    ;   asked(Store, Book, Each, Relation)
    ).

serves_another(Wanted, Predicate) :-
    memberchk(any(Predicate), Wanted),
    member(any(Other), Wanted),
    Other \== Predicate,
    calls(Other, Callees),
    memberchk(user(Predicate), Callees),
    !.

asked(Store, Book, Wanted, Relation) :-
    goal_rules(Store, Wanted, Relation-Rules),
    taken_faults(Store, Faults),
    refuse_later(Book, Faults),
    ( trie_lookup(Book, rules(Relation), Earlier) -> true ; Earlier = [] ),
    append(Earlier, Rules, All),
    trie_put(Book, rules(Relation), All),
    (   Wanted = goal(Module:Goal),
        Goal =.. [Name|Arguments],
        term_variables(Goal, Variables),
        Variables == Arguments,
        length(Arguments, Arity),
        trie_lookup(Store, unbound(Module:Name/Arity), Unbound)
    ->  refuse_later(Book, Unbound)     % which a helper that runs backward would meet only then
    ;   true
    ).

refuse_later(Book, Faults) :-
    forall(member(Fault, Faults), trie_update(Book, refused(Fault), true)).

translated(Store, Book, Relation, Rules) :-
    (   trie_lookup(Book, rules(Relation), Rules)
    ->  true
    ;   Relation = derived(Predicate)
    ->  predicate_rules(Store, Predicate, Rules),
        trie_insert(Book, rules(Relation), Rules),
        taken_faults(Store, Faults),
        ( Faults == [] -> true ; trie_insert(Book, faults(Relation), Faults) )
    ;   Rules = []
    ).

		 /*******************************
		 *           HELPERS            *
		 *******************************/

faulty(Store, Book, Components, Relation) :-
    trie_gen(Book, faults(Relation), Faults),
    Relation = derived(Predicate),
    \+ stays_open(Store, Book, Components, Relation, Faults),
    \+ aggregates_itself(Book, Components, Relation, Faults),
    exclude(unbound_input, Faults, Others),
    (   Others == []
    ->  trie_put(Store, unbound(Predicate), Faults)
    ;   true
    ).
faulty(Store, Book, _, Relation) :-
    book_rule(Book, Relation, rule(_, Arguments, Literals, _, _)),
    member(open(Variable), Literals),
    trie_update(Store, tests_unbound, true),
    trie_new(Asked),
    once(given(Book, Asked, Relation, Arguments, Variable)).

unbound_input(fault(_, _, Reason)) :-
    ( Reason = unbound_head(_) ; Reason = needs_value(_, _) ),
    !.

% No call mends an aggregate through its own recursion, and as a helper it might never end.
aggregates_itself(Book, Components, Relation, Faults) :-
    forall(member(fault(_, _, Reason), Faults), ( Reason = repeats(_) ; Reason = order(_, _) )),
    \+ \+ unstratified(Book, Components, rule(Relation, _, _, _, _), _).

% Rules that only leave a head variable to the caller, as `ancestor(O, O)` does, can take demand.
stays_open(Store, Book, Components, Relation, Faults) :-
    forall(member(fault(_, _, Reason), Faults), Reason = unbound_head(_)),
    \+ best_column(Relation, _, _),
    \+ ( book_rule(Book, Relation, rule(_, Arguments, _, _, _)),
         member(Argument, Arguments),
         compound(Argument),
         \+ ground(Argument)
       ),
    (   member(Members, Components),
        memberchk(Relation, Members),
        recursive(Book, Members)
    ->  true
    ;   Relation = derived(Predicate),
        predicate_head(Predicate, Head, _),
        \+ unfoldable(Store, Head)
    ).

has_open(Book) :-
    \+ \+ trie_gen(Book, faults(_), _).

% Some call to Relation may bind Variable, which is in the Arguments of a head.
given(Book, Asked, Relation, Arguments, Variable) :-
    nth1(Place, Arguments, Argument),
    sub_var(Variable, Argument),
    trie_insert(Asked, Relation-Place),
    book_rule(Book, Above, Caller),
    rule_read(Caller, Relation, How),
    (   How == whole
    ->  true
    ;   Caller = rule(_, Head, Literals, _, _),
        arg(1, How, Position),
        Count is Position - 1,
        length(Before, Count),
        append(Before, [Literal|_], Literals),
        arg(2, Literal, Passed),
        nth1(Place, Passed, Value, Others),
        exclude(only_shown, Before, Binding),
        (   ( nonvar(Value) ; sub_var(Value, Binding-Others) )
        ->  true
        ;   given(Book, Asked, Above, Head, Value)
        )
    ).

only_shown(shown(_)).
only_shown(open(_)).

% A `min` or `max` whose recursion may depend on a value that is later bettered.
unsteady(Book, Components, Relation) :-
    member(Members, Components),
    member(Relation, Members),
    best_column(Relation, _, _),
    \+ forall(( member(Member, Members), book_rule(Book, Member, Rule) ), monotone(Members, Rule)).
% A relation that demand has made depend on its own negation.
unsteady(Book, Components, Relation) :-
    unstratified(Book, Components, _, Relation).

		 /*******************************
		 *           REFUSALS           *
		 *******************************/

refuse_wanted(Store, Book, Components) :-
    findall(Fault, trie_gen(Book, refused(Fault), _), Faults),
    refuse_faults(Store, Faults),
    forall(unstratified(Book, Components, rule(derived(_:Head), _, _, Ref, _), derived(_:Read)),
           refuse(Store, clause(Ref, none), unstratified(Head, Read))).

% Fails if Root needs values that nothing gives it.
runs_alone(Store, Wanted, Book, Safety, Root) :-
    (   safe(Book, Safety, Root, [])
    ->  true
    ;   Root = derived(Predicate),
        serves_another(Wanted, Predicate)
    ->  fail
    ;   book_components(book_rules(Book), [Root], Components),
        forall(( member(Members, Components),
                 member(Member, Members),
                 trie_lookup(Book, faults(Member), Faults)
               ),
               refuse_faults(Store, Faults)),
        fail
    ).

book_rules(Book, Relation, Rules) :-
    findall(Rule, book_rule(Book, Relation, Rule), Rules).

		 /*******************************
		 *            DEMAND            *
		 *******************************/

demand_passed(Store, Wanted, Book, Roots, Components, Final, Ordered) :-
    (   ( trie_lookup(Store, directed, _) ; has_open(Book) )
    ->  trie_new(Safety),
        findall(Root, ( member(Root, Roots), runs_alone(Store, Wanted, Book, Safety, Root) ), Safe),
        stop_if_refused(Store),
        (   trie_lookup(Store, directed, _)
        ->  Whole = []
        ;   whole_ones(Book, Safety, Components, Whole)
        ),
        stratified_demand(Book, Safety, Safe, Whole, Final, Ordered)
    ;   stop_if_refused(Store),
        Final-Ordered = Book-Components
    ).

whole_ones(Book, Safety, Components, Whole) :-
    findall(Relation,
            ( member(Members, Components),
              member(Relation, Members),
              safe(Book, Safety, Relation, [])
            ),
            Whole).

% Demand may make a negated relation depend on what negates it. It is then better run backward, as
% a helper. If that might never end, it is derived whole.
stratified_demand(Book, Safety, Roots, Whole, Final, Ordered) :-
    demanded(Book, Safety, Roots, Whole, Demanded),
    book_components(book_rules(Demanded), Roots, Components),
    (   unstratified(Demanded, Components, _, derived(Predicate)),
        predicate_head(Predicate, Head, _),
        may_loop(Head),
        reachable(Head, Predicates),
        maplist(derived, Predicates, Relations),
        whole_ones(Book, Safety, [Relations], Found),
        member(New, Found),
        \+ memberchk(New, Whole)
    ->  append(Found, Whole, More),
        stratified_demand(Book, Safety, Roots, More, Final, Ordered)
    ;   Final-Ordered = Demanded-Components
    ).

derived(Predicate, derived(Predicate)).

note_complete(Store, Book, Components) :-
    forall(( member(Members, Components),
             member(Relation, Members),
             relation_purpose(Relation, Predicate, facts),
             \+ trie_lookup(Book, in_part(Relation), _),
             \+ ( Relation = stored(_), trie_lookup(Store, directed, _) ),
             predicate_role(Store, Predicate, Role),
             functor(Relation, Role, _)
           ),
           trie_put(Store, complete(Predicate), Relation)),
    forall(( member([Relation], Components),
             relation_purpose(Relation, Predicate, goal),
             \+ ( trie_lookup(Store, wanted, Wanted), memberchk(named(Predicate), Wanted),
                  trie_lookup(Store, complete(Predicate), _)
                )
           ),
           trie_put(Store, complete(Predicate), Relation)).
