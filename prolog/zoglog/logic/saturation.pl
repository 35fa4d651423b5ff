:- module(zoglog_logic_saturation,
          [ saturation/4                % +Clauses, +Strategy, +Effort, -Outcome
          ]).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(heaps), [add_to_heap/4, empty_heap/1, get_from_heap/4]).
:- use_module(library(lists), [clumped/2, max_list/2, member/2, same_length/2, selectchk/3]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).
:- use_module(library(terms), [term_size/2]).
:- use_module(library(varnumbers), [varnumbers/2]).
:- use_module(commutative, [clear_laws/0, note_law/1, rearranges/1]).
:- use_module(formula, [atoms_symbols/2]).
:- use_module(inference).
:- use_module(limits, [on_time/0, within_effort/2]).
:- use_module(order, [clear_order/0, set_order/2]).
:- use_module(redundancy).
:- use_module(rewrite).

/** <module> The given-clause loop

Each round takes one passive clause, simplifies it by the active clauses and them by it, makes it
active, and adds all its conclusions to the passive ones. Only active clauses are indexed.

The clauses are in the thread's database, which holds nothing between calls.
*/

:- thread_local
    kept/4,                             % Id, Hash, FrozenLiterals, Origin
    taken/1,                            % Id
    active/2,                           % Id, Refs
    supported/1,                        % Id of a clause that descends from the goal
    answer/1,                           % Id
    incomplete/0.

%!  saturation(+Clauses, +Strategy, +Effort, -Outcome) is det.
%
%   Clauses are clause(Key, Role, Frozen), where Role is `goal` or `axiom`. Strategy is
%   strategy(Order, Precedence, Selection, Weights, Turns), where Turns names the queues to
%   take from in rotation. Effort is a number of inferences. Outcome is:
%
%     - refuted(Id, Ancestors), where Ancestors maps ids to clause(Literals, Origin);
%     - answers(Ids, Ancestors), if some clauses hold nothing but '$answer' literals;
%     - `saturated`, so that Clauses are satisfiable;
%     - `exhausted`, if nothing is left to do but some clause was dropped on a heuristic;
%     - `unfinished`.

saturation(Clauses, Strategy, Effort, Outcome) :-
    setup_call_cleanup(true, once(outcome(Clauses, Strategy, Effort, Outcome)), clear).

outcome(Clauses, Strategy, Effort, Outcome) :-
    catch(( within_effort(Effort, search(Clauses, Strategy)) -> End = done ; End = unfinished ),
          zoglog_refuted(Id),
          End = refuted(Id)),
    findall(Answer, ( answer(Answer), active(Answer, _) ), Answers),
    empty_assoc(Empty),
    (   End = refuted(Id) -> ancestors(Id, Empty, Ancestors), Outcome = refuted(Id, Ancestors)
    ;   Answers \== [] -> foldl(ancestors, Answers, Empty, Ancestors),
        Outcome = answers(Answers, Ancestors)
    ;   End == unfinished -> Outcome = unfinished
    ;   incomplete -> Outcome = exhausted
    ;   Outcome = saturated
    ).

clear :-
    maplist(retractall,
            [kept(_, _, _, _), taken(_), active(_, _), supported(_), answer(_), incomplete]),
    clear_order, clear_rewriting, clear_simplifiers, clear_partners, clear_laws.

search(Clauses, strategy(Order, Precedence, Selection, Weights, Turns)) :-
    current_prolog_flag(optimise, Old),
    setup_call_cleanup(set_prolog_flag(optimise, true),     % for the arithmetic that is asserted
                       once(prepare(Clauses, Order, Precedence, Weights)),
                       set_prolog_flag(optimise, Old)),
    nb_setval('$zoglog last clause', 0),
    findall(entry(Id, Size, Distance, 1),       % the goal needs the axioms as partners
            ( member(clause(Key, Role, Literals), Clauses),
              considered(Literals, input(Key), Role, entry(Id, Size, Distance, _))
            ),
            Entries),
    empty_heap(Empty),
    foldl(enqueued, Entries, queues(1, Empty, Empty, Empty), Queues),
    rounds(Turns, Turns, Selection, Queues).

prepare(Clauses, Order, Precedence, Weights) :-
    clause_symbols(Clauses, _, Occurrences),
    clumped(Occurrences, Counts),
    map_list_to_pairs(precedence(Precedence), Counts, Keyed),
    keysort(Keyed, Sorted),
    pairs_values(Sorted, Ranked),
    set_order(Order, Ranked),
    clause_symbols(Clauses, goal, InGoal),
    sort(InGoal, GoalSymbols),
    sort(Occurrences, Symbols),
    maplist(term_size, Clauses, Sizes),
    max_list([400|Sizes], Largest),
    MaxSize is 3 * Largest,
    compile_signature(Symbols, GoalSymbols, Weights, MaxSize).

clause_symbols(Clauses, Role, Symbols) :-
    findall(Atom,
            ( member(clause(_, Role, Literals), Clauses), member(L, Literals), arg(1, L, Atom) ),
            Atoms),
    atoms_symbols(Atoms, Unsorted),
    msort(Unsorted, Symbols).

% The symbol with the greater key is the greater, and so the sooner eliminated.
precedence(rare, Symbol-Count, key(Proper, Rarity, Arity)) :-
    arg(2, Symbol, Arity),
    Proper is sign(Arity),
    Rarity is -Count.
precedence(arity, Symbol-Count, key(Arity, Rarity)) :-
    arg(2, Symbol, Arity),
    Rarity is -Count.
precedence(common, Symbol-Count, key(Proper, Count)) :-
    arg(2, Symbol, Arity),
    Proper is sign(Arity).

rounds([], Turns, Selection, Queues) :-
    rounds(Turns, Turns, Selection, Queues).
rounds([Turn|Later], Turns, Selection, Queues0) :-
    (   dequeued(Turn, Queues0, Id, Queues1)
    ->  on_time,
        assertz(taken(Id)),
        findall(Entry, given(Id, Selection, Entry), Entries),
        foldl(enqueued, Entries, Queues1, Queues),
        rounds(Later, Turns, Selection, Queues)
    ;   true
    ).

% Every passive clause is in every queue, so that an empty one means saturation.
enqueued(entry(Id, Size, Distance, Support), queues(Oldest, A0, B0, C0), queues(Oldest, A, B, C)) :-
    BySize is Size << 28 + Id,
    ByDistance is Distance << 28 + Id,
    BySupport is (Distance + 100 000 * (1 - Support)) << 28 + Id,
    add_to_heap(A0, BySize, Id, A),
    add_to_heap(B0, ByDistance, Id, B),
    add_to_heap(C0, BySupport, Id, C).

dequeued(age, queues(Oldest, A, B, C), Id, queues(Id, A, B, C)) :-
    nb_getval('$zoglog last clause', Last),
    between(Oldest, Last, Id),
    \+ taken(Id),
    !.
dequeued(size, queues(O, A0, B, C), Id, queues(O, A, B, C)) :- lightest(A0, Id, A).
dequeued(goal, queues(O, A, B0, C), Id, queues(O, A, B, C)) :- lightest(B0, Id, B).
dequeued(support, queues(O, A, B, C0), Id, queues(O, A, B, C)) :- lightest(C0, Id, C).

lightest(Heap0, Id, Heap) :-
    get_from_heap(Heap0, _, First, Heap1),
    ( taken(First) -> lightest(Heap1, Id, Heap) ; Id = First, Heap = Heap1 ).

% Each solution is a new passive clause.
given(Passive, Selection, Entry) :-
    once(kept(Passive, _, Stored, _)),
    contracted(Stored, same(Passive), Frozen, Origin),
    ( rearranges(Frozen) -> give_up_completeness ; true ),
    (   Origin == same(Passive)
    ->  Id = Passive
    ;   role(Passive, Passive, Role),
        keep(Frozen, Origin, Role, Id),
        assertz(taken(Id))
    ),
    note_law(Frozen),
    varnumbers(Frozen, Literals),
    findall(Other-Effect, affected(Frozen, Literals, Other, Effect), Candidates),
    add_simplifier(Id, Frozen, Literals, Refs, Tail),
    sort(Candidates, Distinct),
    findall(Simpler, displaced(Distinct, Id, Literals, Simpler), Displaced),
    clause_roles(Selection, Frozen, Literals, Roles),
    add_partner(Id, Roles, Tail, []),
    assertz(active(Id, Refs)),
    ( forall(member(L, Frozen), L = pos('$answer'(_))) -> assertz(answer(Id)) ; true ),
    (   member(derived(New, From, Other), Displaced)
    ;   conclusion(Id, Roles, New, From),
        ( From = by(_, [A, B]) -> Other is A + B - Id ; Other = Id )
    ),
    role(Id, Other, NewRole),
    considered(New, From, NewRole, Entry).

role(Id1, Id2, Role) :-
    ( ( supported(Id1) ; supported(Id2) ) -> Role = goal ; Role = axiom ).

% Retire the active clauses that clause Id simplifies. Each solution is what is left of one.
displaced(Candidates, Id, Literals, derived(New, Origin, Other)) :-
    member(Other-Test, Candidates),
    active(Other, _),
    once(kept(Other, _, Old, _)),
    (   Test = rewrite(Subterm)
    ->  rewrites_term(Id, Subterm),
        retire(Other),                  % first, or it would rewrite itself away
        New = Old,
        Origin = same(Other)
    ;   subsumption(Literals, Old, Effect),
        retire(Other),
        Effect = cut(Literal),
        selectchk(Literal, Old, New),
        Origin = by(resolution, [Other, Id])
    ).

retire(Id) :-
    once(retract(active(Id, Refs))),
    maplist(erase, Refs).

considered(Literals0, Origin0, Role, entry(Id, Size, Distance, Support)) :-
    on_time,
    weighed(Literals0, Size0, Distance0),
    simplified(Literals0, Origin0, Literals, Origin),
    ( rearranges(Literals) -> give_up_completeness ; true ),
    term_hash(Literals, Hash),
    \+ ( kept(_, Hash, Known, _), Known == Literals ),
    (   same_term(Origin, Origin0), same_length(Literals, Literals0)
    ->  Size = Size0, Distance = Distance0
    ;   weighed(Literals, Size, Distance)
    ),
    keep(Literals, Origin, Role, Id),
    ( Role == goal -> Support = 1 ; Support = 0 ).

weighed(Literals, Size, Distance) :-
    ( clause_weights(Literals, Size, Distance) -> true ; give_up_completeness ).

% Fails, so that the clause is dropped.
give_up_completeness :- \+ incomplete, assertz(incomplete), fail.

keep(Literals, Origin, Role, Id) :-
    nb_getval('$zoglog last clause', Last),
    Id is Last + 1,
    nb_setval('$zoglog last clause', Id),
    term_hash(Literals, Hash),
    assertz(kept(Id, Hash, Literals, Origin)),
    ( Role == goal -> assertz(supported(Id)) ; true ),
    ( Literals == [] -> throw(zoglog_refuted(Id)) ; true ).

ancestors(Premise, Known0, Known) :-
    (   Premise = clause(_, Origin)
    ->  origin_ancestors(Origin, Known0, Known)
    ;   get_assoc(Premise, Known0, _)
    ->  Known = Known0
    ;   once(kept(Premise, _, Literals, Origin)),
        put_assoc(Premise, Known0, clause(Literals, Origin), Known1),
        origin_ancestors(Origin, Known1, Known)
    ).

origin_ancestors(input(_), Known, Known).
origin_ancestors(same(Id), Known0, Known) :- ancestors(Id, Known0, Known).
origin_ancestors(by(_, Premises), Known0, Known) :- foldl(ancestors, Premises, Known0, Known).
origin_ancestors(rewritten(Premise, Trace), Known0, Known) :-
    maplist(arg(1), Trace, Rules),
    foldl(ancestors, [Premise|Rules], Known0, Known).
