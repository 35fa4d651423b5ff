:- module(zoglog_forward_links,
          [ awaits_test/3,              % +Literals, @Bound, +Position
            linked_components/3         % +Book, +Components, -Linked
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, include/3, partition/4]).
:- use_module(library(lists), [append/3, member/2, nth1/3]).
:- use_module('../program/internals', [trie_put/3]).
:- use_module(roles, [own_relation/4, relation_purpose/3]).
:- use_module(rules, [literal_call/3, runs/1]).
:- use_module(strata, [recursive/2]).
:- use_module(variables, [all_bound/2, split_variables/4]).

/** <module> Joins that pass through a built-in

In `site(F, Text), atom_concat(m, Name, Text), def(G, Name)` the built-in leads only one way. To
start from `def` is to try every site for each definition. So such a match waits for its test.

A recursive rule must start from its new facts, wherever they are. It gets a link: a relation of
what the test is given and gives, which can be read from either end.
*/

%!  awaits_test(+Literals:list, @Bound, +Position:integer) is semidet.
%
%   The match at Position should not run until one of the tests among Literals has.

awaits_test(Literals, Bound, Position) :-
    nth1(At, Literals, test(_, Needs, _-Gives, _, _, _)),
    split_variables(Gives, Bound, _, [New|More]),
    nth1(Position, Literals, match(_, Arguments)),
    (   At < Position,
        split_variables(Arguments, New-More, [_|_], _)
    ;   cut_off(Literals, Bound, Arguments, Needs, New-More)
    ),
    !.

% Matches lead from Arguments to what a test Gives, but not to all that it Needs.
cut_off(Literals, Bound, Arguments, Needs, Gives) :-
    include(is_match, Literals, Matches),
    split_variables(Arguments, Bound, _, Start),
    joined(Matches, Bound, Start, Reached),
    split_variables(Gives, Reached, [_|_], _),
    \+ all_bound(Needs, Reached-Bound).

is_match(match(_, _)).

joined(Matches, Bound, Reached0, Reached) :-
    partition(shares(Reached0), Matches, Near, Far),
    (   Near == []
    ->  Reached = Reached0
    ;   split_variables(Near-Reached0, Bound, _, Reached1),
        joined(Far, Bound, Reached1, Reached)
    ).

shares(Variables, Term) :-
    split_variables(Term, Variables, [_|_], _).

%!  linked_components(+Book, +Components:list, -Linked:list) is det.
%
%   Linked are Components with the links that their rules need, which Book now has too.

linked_components(Book, Components, Linked) :-
    foldl(linked_component(Book), Components, Linked, []).

linked_component(Book, Members) -->
    (   { recursive(Book, Members) }
    ->  foldl(linked_relation(Book, Members), Members)
    ;   []
    ),
    [Members].

linked_relation(Book, Members, Relation) -->
    { trie_lookup(Book, rules(Relation), Rules) },
    foldl(linked_rule(Book, Members), Rules, Linked),
    { trie_put(Book, rules(Relation), Linked) }.

linked_rule(Book, Members, Rule, Linked) -->
    (   { Rule = rule(Relation, Arguments, Literals, Ref, Clause),
          append(Before, [Test|After], Literals),
          Test = test(Kind, Needs, _-Gives, _, _, _),
          Kind \== (volatile),
          member(match(Read, Matched), After),
          memberchk(Read, Members),
          cut_off(Literals, [], Matched, Needs, Gives),
          \+ ( member(Literal, Before), literal_call(Literal, Own, _), memberchk(Own, Members) )
        }
    ->  { term_variables(Needs-Gives, Ends),
          length(Ends, Width),
          relation_purpose(Relation, Predicate, _),
          trie_property(Book, value_count(Number)),
          own_relation(Predicate, link(Number), Width, Link),
          include(runs, Before, Running),
          append(Running, [Test], Prefix),
          trie_insert(Book, rules(Link), [rule(Link, Ends, Prefix, Ref, Clause)]),
          Linked = rule(Relation, Arguments, [match(Link, Ends)|Literals], Ref, Clause)
        },
        [[Link]]
    ;   { Linked = Rule }
    ).
