:- module(zoglog_ebl_outline,
          [ outline/2,                  % +Definer:Head, -Outline
            outline_fingerprint/2,      % +Outline, -Fingerprint
            outline_commits/2           % +Outline, -Commits
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../program/builtins', [type_classes/2]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/goals', [subgoal/3]).
:- use_module('../program/modules', [as_written/2]).
:- use_module('../program/notation', [positional/4]).
:- use_module('../program/predicates', [declared/2, unlinked_clause/2, user_predicate/3]).
:- use_module(operational, [learnable_modes/2, operationality/2, peculiar/1]).
:- autoload(library(occurs), [sub_term/2]).

/** <module> All that the learned rules of a predicate take for granted

An outline has a `callee(Module:Name/Arity, Treatment, Pure)` for the predicate and for each one
that unfolding it is seen to meet. Treatment is one of:

  | unfolded(Calls) | its clauses are followed; Calls is `all`, or its modes if it is learnable |
  | `facts`         | looked up |
  | `opaque`        | called |
  | `builtin`       | not the user's |

Learning relies on nothing else about the program, so its rules hold for as long as the outline
and the unfolded clauses stay the same.
*/

%!  outline(+Predicate, -Outline:list) is det.
%
%   Outline is that of Predicate, a Definer:Head. It comes first.

outline(Module:Head, Outline) :-
    functor(Head, Name, Arity),
    trie_new(Seen),
    callees([Module:Name/Arity], Seen, Outline).

callees([], _, []).
callees([Callee|Queue], Seen, Outline) :-
    (   trie_insert(Seen, Callee)
    ->  treatment(Callee, Treatment, Pure),
        Outline = [callee(Callee, Treatment, Pure)|Rest],
        findall(Module:Name/Arity,
                ( unfolded_clause([callee(Callee, Treatment, _)], Definer, (_ :- Body)),
                  subgoal(Definer, Body, Module:Goal),
                  callable(Goal),
                  functor(Goal, Name, Arity, _)
                ),
                Next),
        append(Next, Queue, Later),
        callees(Later, Seen, Rest)
    ;   callees(Queue, Seen, Outline)
    ).

treatment(Module:Name/Arity, Treatment, Pure) :-
    functor(Head, Name, Arity),
    (   user_predicate(Module, Head, Definer)
    ->  operationality(Definer:Head, Operationality),
        ( learnable_modes(Definer:Head, Calls) -> true ; Calls = all ),
        (   ( Operationality == unfolded ; Operationality == opaque, names_type(Definer:Head) )
        ->  Treatment = unfolded(Calls)
        ;   Operationality-Calls == facts-all
        ->  Treatment = facts
        ;   Treatment = opaque
        ),
        ( effect_free(Definer:Head) -> Pure = true ; Pure = false )
    ;   memberchk(Name/Arity, [(\=)/2, (\==)/2]),
        declared(Module, missing_cells(_, _, _))
    ->  Treatment-Pure = opaque-true    % a rule must make the test, which refuses a missing cell
    ;   Treatment-Pure = builtin-true
    ).

% An operational predicate such as `unknown(X) :- atom(X)` says much about X at no cost.
names_type(Predicate) :-
    \+ peculiar(Predicate),
    predicate_property(Predicate, number_of_clauses(1)),
    \+ \+ ( clause(Predicate, Body), functor(Body, Type, 1), type_classes(Type, _) ).

unfolded_clause(Outline, Module, (Head :- Body)) :-
    member(callee(Module:Name/Arity, unfolded(_), _), Outline),
    functor(Head, Name, Arity),
    unlinked_clause(Module:Head, Body).

%!  outline_fingerprint(+Outline:list, -Fingerprint:atom) is det.
%
%   Fingerprint is a hash of Outline and its unfolded clauses, in order. It is the same in every
%   knowledge base that has them.

outline_fingerprint(Outline, Fingerprint) :-
    with_output_to(string(Text),
                   forall(member(Callee, Outline), write_callee(Callee))),
    atom_string(Atom, Text),
    variant_sha1(Atom, Fingerprint).

write_callee(Callee) :-
    Callee = callee(_:Indicator, Treatment, Pure),
    write_canonical(callee(Indicator, Treatment, Pure)),
    forall(unfolded_clause([Callee], Module, Named),
           ( positional(Module, Named, Clause, _),
             as_written(Clause, Portable),
             write_canonical(Portable)
           )).

%!  outline_commits(+Outline:list, -Commits:boolean) is det.
%
%   Commits is `false` if no unfolded clause can discard a solution, or rest on a failure.

outline_commits(Outline, Commits) :-
    (   (   member(callee(_, unfolded(Calls), _), Outline),
            Calls \== all
        ;   unfolded_clause(Outline, _, (_ :- Body)),
            sub_term(Part, Body),
            callable(Part),
            functor(Part, Name, _, _),
            memberchk(Name,
                      [!, $, ->, *->, \+, not, once, ignore, memberchk, call, phrase, maplist])
        )
    ->  Commits = true
    ;   Commits = false
    ).
