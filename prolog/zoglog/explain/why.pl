:- module(zoglog_explain_why,
          [ explanation/3,              % +Module:Goal, +Options, -Proof
            certain/1,                  % +Module:Goal
            must_be_defined/2           % +Module, +Proof
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module('../program/analyses', [steadily/2]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/goals', [goal_form/3]).
:- use_module('../program/internals', [variant/2]).
:- use_module('../program/undefined', [definite/2, first_definite/2, rules_delay/1]).
:- use_module('../proof/fingerprint', [with_fingerprint/3]).
:- use_module('../proof/hooks', []).
:- use_module('../proof/requirements', [is_refusal/3]).
:- use_module('../proof/steps', [tree_proof/4]).
:- use_module('../proof/wording', [goal_text/3]).
:- use_module(instrument, [careful_prover/3, proved/3, prover/3, quiet_prover/2]).
:- use_module(traces, [trace_trees//3]).
:- autoload(abduction, [missing_facts/2]).
:- autoload(doubts, [exposed/1, no_doubt_left/0, start_doubting/0, stop_doubting/0]).
:- autoload(least_height, [forget_heights/0, tabled_tree/3]).
:- autoload(omissions, [new_omissions/3, with_omissions/4]).
:- autoload(why_not, [failure_tree/3, new_search/4]).

/** <module> Why a goal holds, or why it does not

    ?- explanation(user:dies(game), [], Proof).

While the goal runs, models/functions.pl records what Python answers in the global variable
`'$zoglog calls'`, so that explaining a failure does not call it again.
*/

%!  explanation(+Goal, +Options:list, -Proof:list) is det.
%
%   Proof explains the first solution of Goal, a Module:Body, and Goal is bound to it. If there is
%   none, the root of Proof has the kind `failed`. Side effects happen once. With the option
%   suggest(false), a failure does not look for the facts that would make Goal hold. With
%   ran(Module:Hook), Hook is called as soon as Goal's own run is over. With careful(true), doubts
%   are looked for as doubts.pl describes. With complete(true), and if Goal has no side effects,
%   Proof also has the steps of omissions.pl, and the later conditions of a clause that fail too.
%   With fingerprint(false), Proof has no fingerprint. With known(Trie), the omissions are shared
%   with other goals that are given Trie, while the program stays as it is.
%
%   @error zoglog(undefined, _) if Goal is neither true nor false.

explanation(Module:Goal, Options, Proof) :-
    mode(Module:Goal, Mode),
    (   ( memberchk(careful(true), Options) ; rules_delay(Module), exposed(Module:Goal) )
    ->  careful_prover(Module, Mode, Prover),
        start_doubting,
        Run = carefully(Prover, Module:Goal, Trace),
        Stop = stop_doubting,
        Complete = false
    ;   prover(Module, Mode, Prover),
        Run = proved(Prover, Module:Goal, Trace),
        Stop = true,
        ( Mode == pure, memberchk(complete(true), Options) -> Complete = true ; Complete = false )
    ),
    quiet_prover(Prover, Quiet),
    copy_term_nat(Goal, Query),
    statistics(inferences, Before),
    trie_new(Calls),
    b_setval('$zoglog calls', record(Calls)),
    ( first_definite(Run, Module:Goal) -> Holds = true ; Holds = false ),
    statistics(inferences, After),
    Effort is After - Before,
    call(Stop),
    ran(Calls, Options),
    ignore(memberchk(known(Known), Options)),
    Told = told(Holds, Mode, Complete-Known, Quiet-Effort, Module:Goal, Trace, [Root0|Steps]),
    call_cleanup(( Mode == pure -> steadily(Module, Told) ; once(Told) ), tidy),
    b_setval('$zoglog calls', none),
    Root0 = step(Id, Kind, Shown, Source, Data0, Premises),
    root_data(Kind, Module:Query, Shown, Options, Data0, Data),
    Bare = [step(Id, Kind, Shown, Source, Data, Premises)|Steps],
    (   memberchk(fingerprint(false), Options)
    ->  Proof = Bare
    ;   Mode == pure
    ->  steadily(Module, with_fingerprint(Module:Query, Bare, Proof))
    ;   with_fingerprint(Module:Query, Bare, Proof)
    ).

told(Holds, Mode, Complete-Known, Prover-Effort, Goal, Trace, Proof) :-
    (   Holds == true
    ->  ( Mode == pure -> trie_new(Seen), Tabled = shared(Seen) ; Tabled = (tabled) ),
        trace_trees(Trace, Prover, Tabled, Trees, []),
        root_tree(Goal, Trees, Top),
        ( Mode == pure, with_refusal(Top, Prover-Effort, Complete, Tree) -> true ; Tree = Top )
    ;   new_search(Prover, Effort, Complete, Search),
        failure_tree(Search, Goal, Tree)
    ),
    ( Complete == true -> Finish = completed(Prover, Effort, Known, _) ; Finish = none ),
    tree_proof(expanded(Prover), Finish, Tree, Proof).

% The reason reads on into this one negation, so every proof has its failure.
with_refusal(named(Key, Top), Run, Complete, named(Key, Tree)) :-
    with_refusal(Top, Run, Complete, Tree).
with_refusal(node(rule, Goal, Source, Data, Premises), Prover-Effort, Complete,
             node(rule, Goal, Source, Data, All)) :-
    append(Before, [node(absent, Negation, in(Module), [], [])], Premises),
    is_refusal(Module, Goal, Negation),
    Negation = (\+ Refused),
    new_search(Prover, Effort, Complete, Search),
    failure_tree(Search, Module:Refused, Failure),
    Failure \= node(_, _, _, [], []),
    append(Before, [node(absent, Negation, none, [], [Failure])], All).

mode(Goal, Mode) :-
    ( effect_free(Goal) -> Mode = pure ; Mode = live ).

carefully(Prover, Goal, Trace) :-
    (   proved(Prover, Goal, Trace)
    ;   no_doubt_left,
        fail
    ).

%!  certain(+Goal) is nondet.
%
%   As definite/2 on Goal, a Module:Body, but a solution that rests on the failure of an undefined
%   goal, or on an aggregate over one, is undefined too.

certain(Goal) :-
    (   exposed(Goal)
    ->  careful_solution(Goal)
    ;   definite(Goal, Goal)
    ).

careful_solution(Module:Goal) :-
    mode(Module:Goal, Mode),
    careful_prover(Module, Mode, Prover),
    start_doubting,
    definite(carefully(Prover, Module:Goal, _), Module:Goal).

%!  must_be_defined(+Module, +Proof:list) is det.
%
%   The conclusion of Proof is true or false, or has side effects.
%
%   @error zoglog(verification, _) if it is undefined.

must_be_defined(Module, [step(_, _, Claim, _, _, _)|_]) :-
    (   effect_free(Module:Claim)
    ->  catch(\+ \+ ignore(careful_solution(Module:Claim)),
              error(zoglog(undefined, Why), _),
              throw(error(zoglog(verification, Why), _)))
    ;   true
    ).

ran(Calls, Options) :-
    b_setval('$zoglog calls', replay(Calls)),
    forall(member(ran(Hook), Options), Hook).

expanded(Prover, Key, Tree) :-
    tabled_tree(Prover, Key, Tree).

% Most proofs have no negation or aggregate, and need no search.
completed(Prover, Effort, Known, Omissions, Module, Tree0, Tree) :-
    (   var(Omissions)
    ->  new_search(Prover, Effort, true, Search),
        new_omissions(Search, Known, Omissions)
    ;   true
    ),
    with_omissions(Omissions, Module, Tree0, Tree).

tidy :-
    (   current_module(zoglog_explain_least_height)
    ->  forget_heights
    ;   true
    ).

% A conjunction, or any goal that is not a step itself, gets a root with no source.
root_tree(Module:Goal, Trees, Tree) :-
    goal_form(Module, Goal, Form),
    functor(Form, Name, _),
    (   (   memberchk(Name, [user, builtin, not, collect, forall, map])
        ;   Trees = [node(fact, Named, _, _, _)],
            Named == Goal
        )
    ->  Trees = [Tree]
    ;   Tree = node(rule, Goal, none, [], Trees)
    ).

root_data(Kind, Module:Query, Shown, Options, Data0, Data) :-
    (   Kind == failed
    ->  (   memberchk(suggest(false), Options)
        ->  Data = Data0
        ;   zoglog_proof_hooks:remedies(Module:Query, Remedies)
        ->  Data = [remedies=Remedies|Data0]
        ;   missing_facts(Module:Query, Facts)
        ->  findall(Text, ( member(Fact, Facts), goal_text(Module, Fact, Text) ), Texts),
            Data = [missing=Texts|Data0]
        ;   Data = Data0
        )
    ;   acyclic_term(Query),
        sub_term(Part, Query),
        compound(Part),
        compound_name_arity(Part, '$VAR', 1)
    ->  format(string(Text), '~k', [Query]),        % or it would read back as a variable
        Data = [query=Text|Data0]
    ;   variant(Query, Shown)
    ->  Data = Data0
    ;   goal_text(Module, Query, Text),
        Data = [query=Text|Data0]
    ).
