:- module(zoglog_review_coverage,
          [ unused_clauses/4            % +Root, :Goal, -Count, -Unused
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../program/goals', [conjunction/2, conjuncts/2]).
:- use_module('../program/opening', [declared_dynamic/1]).
:- use_module('../program/predicates', [predicate_kind/2, program_predicate/2]).
:- use_module('../program/sources', [clause_origin/3]).
:- use_module('../program/transactions', [suppose/3]).

/** <module> The clauses that a goal never uses

A clause is used when all its conditions hold, wherever that happens: under a negation, in an
aggregate, or on a branch that then fails. No proof shows all of those, so the goal is run on a
program in which each clause ends by leaving a mark. One that ends in `fail` leaves it just before.

The rows of tables and the facts of dynamic predicates are data, and are not counted.
*/

:- meta_predicate unused_clauses(+, 0, -, -).
:- public used/2.

%!  unused_clauses(+Root, :Goal, -Count:integer, -Unused:list) is semidet.
%
%   Root has Count clauses, and once(Goal) uses all but those whose references are Unused.

unused_clauses(Root, Goal, Count, Unused) :-
    findall(Predicate, ( program_predicate(Root, Predicate), has_counted(Predicate) ), Predicates),
    trie_new(Marks),
    findall(Ref, ( member(Predicate, Predicates), counted(Predicate, Ref) ), Refs),
    foldl(marking(Marks), Predicates, Changes, []),
    suppose(Root, Changes, Goal),
    length(Refs, Count),
    findall(Ref, ( member(Ref, Refs), \+ trie_lookup(Marks, Ref, _) ), Unused).

has_counted(Predicate) :-
    \+ predicate_kind(Predicate, primitive),
    \+ \+ counted(Predicate, _).

counted(Predicate, Ref) :-
    clause(Predicate, Body, Ref),
    is_counted(Predicate, Body, Ref).

is_counted(Predicate, Body, Ref) :-
    clause_origin(Ref, _, _),
    \+ ( Body == true, declared_dynamic(Predicate) ).

marking(Marks, Module:Head, [remove(Module:(Head :- _))|Changes], Rest) :-
    findall(add(Module:(Head :- Marked)),
            ( clause(Module:Head, Body, Ref),
              (   is_counted(Module:Head, Body, Ref)
              ->  marked(Body, zoglog_review_coverage:used(Marks, Ref), Marked)
              ;   Marked = Body
              )
            ),
            Changes, Rest).

marked(Body, Mark, Marked) :-
    conjuncts(Body, Goals),
    (   append(Before, [Last], Goals),
        ( Last == fail ; Last == false )
    ->  append(Before, [Mark, Last], All)
    ;   append(Goals, [Mark], All)
    ),
    conjunction(All, Marked).

used(Marks, Ref) :-
    trie_update(Marks, Ref, true).

:- multifile sandbox:safe_primitive/1.

sandbox:safe_primitive(zoglog_review_coverage:used(_, _)).
