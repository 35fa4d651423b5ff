:- module(zoglog_forward_commands,
          [ derive/1,                   % :Predicates
            derive/2,                   % :Predicates, +Options
            derived/1,                  % :Goal
            why_derived/1,              % :Goal
            why_derived/2,              % :Goal, -Proof
            derivations/1               % :Firings
          ]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(lists), [member/2]).
:- autoload('../program/changes', [refresh/1]).
:- autoload('../proof/steps', [print_proof/2, proof_holds/1]).
:- autoload(closures,
            [ closure_fact/3, closure_store/2, covered/4, current_store/2, goal_in_closure/4,
              latest/2, latest_closure/4, wanted/3
            ]).
:- autoload(messages, [complain/1]).
:- autoload(proofs, [closure_explanation/3, closure_firings/3]).
:- autoload(relations, [holds/3]).

/** <module> Forward chaining

    ?- derive(needs/2), derived(needs(git, D)).
    ?- why_derived(needs(git, libc6)).

The facts that follow from the program are kept apart from it, as its closure. Each module has one,
which derive/1 replaces or brings up to date.
*/

:- meta_predicate
    derive(:), derive(:, +), derived(0), why_derived(0), why_derived(0, -), derivations(:).

%!  derive(:Predicates) is nondet.
%!  derive(:Predicates, +Options:list) is nondet.
%
%   Derive every fact of Predicates and of what they depend on. Predicates is a name, Name/Arity or
%   a list of those; `[]` is the whole program. Given a goal, such as needs(git, D), derive only what
%   it needs and then enumerate its facts; otherwise succeed once. The options are max_rounds(N),
%   max_firings(N) and progress(Goal), which is called with a predicate, its round and the number
%   of facts so far.

derive(Predicates) :-
    derive(Predicates, []).

derive(Qualified, Options0) :-
    strip_module(Qualified, Root, Predicates),
    must_be(nonvar, Predicates),
    (   is_list(Predicates)
    ->  Given = Predicates
    ;   compound(Predicates),
        Predicates \= _/_
    ->  Given = [goal(Predicates)],
        Then = derived(Root:Predicates)
    ;   Given = [Predicates]
    ),
    (   memberchk(progress(Goal), Options0)
    ->  Options = [progress(Root:Goal)|Options0]
    ;   Options = [progress(zoglog_forward_commands:progress)|Options0]
    ),
    refresh(Root),
    wanted(Root, Given, Wanted),
    with_mutex(zoglog_forward, latest_closure(Root, Wanted, Options, _)),
    ( var(Then) -> true ; call(Then) ).

:- public progress/3.

progress(Indicator, Round, Facts) :-
    print_message(informational, format('~D facts; ~q is in round ~D', [Facts, Indicator, Round])).

%!  derived(:Goal) is nondet.
%
%   Goal is a fact of the closure, as it was last derived. Facts come in standard order.

derived(Qualified) :-
    strip_module(Qualified, Root, Goal),
    must_be(callable, Goal),
    with_mutex(zoglog_forward, matching(Root, Goal, Facts)),
    member(Goal, Facts).

matching(Root, Goal, Facts) :-
    functor(Goal, Name, Arity),
    (   latest(Root, Id),
        closure_store(Id, Store),
        goal_in_closure(Store, Root:Goal, _, _)
    ->  (   covered(Store, Root:Goal, Relation, Arguments)
        ->  findall(Goal, holds(Store, Relation, Arguments), Found),
            sort(Found, Facts)
        ;   complain(derived_in_part(Name/Arity))
        )
    ;   complain(not_derived(Name/Arity))
    ).

%!  why_derived(:Goal) is semidet.
%!  why_derived(:Goal, -Proof:list) is det.
%
%   As why/1 and why/2, with a proof of least height from the closure.

why_derived(Goal) :-
    why_derived(Goal, Proof),
    strip_module(Goal, Module, _),
    print_proof(Module, Proof),
    proof_holds(Proof).

why_derived(Qualified, Proof) :-
    strip_module(Qualified, Root, Goal),
    with_mutex(zoglog_forward,
               ( provable(Root, Store), closure_explanation(Store, Root:Goal, Proof) )).

%!  derivations(:Firings:list) is det.
%
%   Firings has a firing(Height, Fact, Source, Bindings) for each derived fact of the closure, in
%   order of height, then of rule, then of fact.

derivations(Qualified) :-
    strip_module(Qualified, Root, Firings),
    with_mutex(zoglog_forward,
               ( provable(Root, Store),
                 findall(Fact, closure_fact(Store, _, Fact), Facts),
                 closure_firings(Store, Facts, Firings)
               )).

provable(Root, Store) :-
    refresh(Root),
    (   latest(Root, Latest)
    ->  current_store(Latest, Store0)
    ;   complain(no_closure)
    ),
    (   trie_lookup(Store0, version, 0)
    ->  Store = Store0
    ;   trie_lookup(Store0, wanted, Wanted),
        trie_lookup(Store0, options, Options),
        latest_closure(Root, Wanted, [provable(true)|Options], Id),
        closure_store(Id, Store)
    ).
