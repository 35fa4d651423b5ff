:- module(zoglog_proof_checker,
          [ check_proof/4               % +Module, +Proof, +Options, -Changes
          ]).
:- use_module(library(apply), [convlist/3, maplist/3]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../program/analyses', [steadily/2]).
:- use_module('../program/effects', [reachable/2]).
:- use_module('../program/goals', [goal_form/3]).
:- use_module('../program/internals', [variant/2]).
:- use_module('../program/predicates', [predicate_kind/2]).
:- use_module('../program/sources', [source_text/2]).
:- use_module(claims).
:- use_module(failures, [refuted/3]).
:- use_module(fingerprint, [fingerprint/3]).
:- use_module(grafts, [alike/2]).
:- use_module(hooks, []).
:- use_module(quiet, [forget_quiet_tables/0]).
:- use_module(replay, [replay//5]).
:- use_module(running, [or_trusted/4, runs/2, trusted/3]).
:- use_module(sentences, [step_words/4, without_words/2]).
:- use_module(side_effects, [overwrites/1, query_effects/3]).
:- use_module(steps, [text_goal/3]).
:- use_module(wording, [step_goal_text/4]).
:- autoload(version_1, [version_1_words/3]).

/** <module> The proof checker

It uses nothing of the prover's, and makes no side effect happen. In turn it

  1. replays the steps from the query (replay.pl), or those of a failure (failures.pl);
  2. asks the program itself for the conclusion, and tries the facts that a failure suggests;
  3. compares the words of each step with those that sentences.pl gives;
  4. tells citations that have moved from ones that were edited (fingerprint.pl).

Every goal that it calls comes from the query or from a clause, and never from a step.
*/

%!  check_proof(+Module, +Proof:list, +Options:list, -Changes:list) is det.
%
%   All that Proof shows is true of the program of Module as it is now. Changes has a message for
%   each thing that is no longer as it was when Proof was made. Options are:
%
%     - trust_effects(true): accept the steps that rest on a side effect;
%     - forward(:Solve): call(Solve, Module:Goal, Solutions) stands in for Goal, unless it fails;
%     - supposing(:Try): call(Try, Facts, Module:Goal) holds if Goal would with Facts added.
%
%   @error zoglog(verification, bad_step(Id, Goal, Source, Reason))

check_proof(Module, Proof, Options, Changes) :-
    Check = zoglog_proof_checker:check_steps(Module, Proof, Options, Changes),
    ( zoglog_proof_hooks:verifying(Module, Proof, Check, Call) -> true ; Call = Check ),
    call_cleanup(once(Call), forget_quiet_tables).

:- public check_steps/4.

check_steps(Module, Proof, Options, Changes) :-
    Proof = [step(_, _, _, _, Data, _)|_],
    query(Module, Proof, Query),
    convlist(test_goal, Proof, Tests),
    query_effects(Module:Query, Tests, Effects),
    saved_fingerprint(Data, Saved),
    ( memberchk(rules=_, Saved) -> Version = [] ; Version = [version_1] ),
    append([effects(Effects), refuting(zoglog_proof_failures:refuted)|Version], Options, Settings),
    Attempt = followed(Module:Query, Proof, Check),
    (   Effects == none
    ->  call(Attempt, Settings)
    ;   catch(call(Attempt, Settings), error(zoglog(verification, _), _), fail)
    ->  true
    ;   member(step(Id, test, Goal, _, _, _), Proof),
        overwrites(Goal)
    ->  new_check(Module, Proof, [], Check),
        reject(Check, Id, overwrites)
    ;   call(Attempt, [trusting|Settings]),
        must_be_trusted(Check)
    ),
    steadily(Module, worded_right(Module, Proof, Check)),
    steadily(Module, changes(Module:Query, Proof, Saved, Check, Changes)).

test_goal(step(_, test, Goal, _, _, _), Goal).

query(Module, Proof, Query) :-
    Proof = [step(_, Kind, Claim, _, Data, _)|_],
    (   \+ memberchk(query=_, Data)
    ->  copy_term_nat(Claim, Query)
    ;   Kind \== failed,
        memberchk(query=Text, Data),
        text_goal(Module, Text, Query)
    ->  true
    ;   new_check(Module, Proof, [], Check),
        reject(Check, 0, unreadable)
    ).

saved_fingerprint(Data, Saved) :-
    (   memberchk(fingerprint=Given, Data),
        ( Given = json(Saved) ; Given = Saved ),
        is_list(Saved)
    ->  true
    ;   Saved = []
    ).

must_be_trusted(Check) :-
    (   setting(Check, trust_effects(true))
    ->  true
    ;   notes(Check, Notes),
        findall(Id, member(trusted(Id), Notes), Ids),
        findall(Id, ( member(Id, Ids), plain_step(Check, Id, test, [], []) ), Tests),
        (   ( last(Tests, First) ; last(Ids, First) )
        ->  reject(Check, First, side_effect)
        ;   reject(Check, 0, side_effect)
        )
    ).

		 /*******************************
		 *        THE CONCLUSION        *
		 *******************************/

followed(Module:Query, Proof, Check, Settings) :-
    new_check(Module, Proof, Settings, Check),
    Proof = [step(_, Kind, _, _, Data, _)|_],
    copy_term(Query, Answer),
    (   Kind == failed
    ->  Replay = refuted(Check, 0, Module:Answer)
    ;   Replay = proved(Module:Answer, Check)
    ),
    (   catch(steadily(Module, Replay),
              error(Formal, Context),
              raised(error(Formal, Context), Check))
    ->  true
    ;   give_up(Check)
    ),
    (   Kind \== failed,
        \+ confirmed(Module:Query, Answer, Check)
    ->  reject(Check, 0, untrue)
    ;   member(missing=Texts, Data),
        \+ ( Kind == failed, would_hold(Texts, Module:Query, Check) )
    ->  reject(Check, 0, suggestion)
    ;   member(remedies=Texts, Data),
        \+ ( Kind == failed, zoglog_proof_hooks:remedies(Module:Query, Own), alike(Own, Texts) )
    ->  reject(Check, 0, suggestion)
    ;   true
    ).

% A goal that is not a step itself has a root with no source.
proved(Module:Goal, Check) :-
    (   plain_step(Check, 0, rule, [], Premises),
        \+ goal_form(Module, Goal, user(_))
    ->  opened(Check, 0, _)
    ;   Premises = [0]
    ),
    in_full(Check, replay(Check, 0, Module:Goal, open, none, Premises, [])),
    ( shows(Check, 0, Goal) -> true ; blame(Check, 0, differs) ).

raised(Error, Check) :-
    (   Error = error(Formal, _),
        callable(Formal),
        functor(Formal, Name, _),
        memberchk(Name, [ domain_error, evaluation_error, existence_error, instantiation_error,
                          type_error, uninstantiation_error
                        ])
    ->  reject(Check, 0, raises(Formal))
    ;   throw(Error)
    ).

% A closure's rules may never return when they are run backward, and their replay is enough.
confirmed(Module:Query, Answer, Check) :-
    (   setting(Check, forward(_)),
        setting(Check, effects(none))
    ->  true
    ;   trusted(Check, 0, Module:Query)
    ->  true
    ;   copy_term_nat(Answer, Claimed),
        \+ \+ or_trusted(Check, 0,
                         ( limit(10_000_000, call_delays(runs(Check, Module:Query), Undefined)),
                           Undefined == true,
                           ( variant(Query, Claimed) ; acyclic_term(Query), alike(Query, Claimed) )
                         ),
                         true)
    ).

would_hold(Texts, Module:Query, Check) :-
    setting(Check, effects(none)),
    setting(Check, supposing(Try)),
    is_list(Texts),
    reachable(Module:Query, Predicates),
    maplist(suggested(Module, Predicates), Texts, Facts),
    call(Try, Facts, Module:Query),
    !.

suggested(Module, Predicates, Text, Definer:Fact) :-
    text_goal(Module, Text, Fact),
    callable(Fact),
    ground(Fact),
    functor(Fact, Name, Arity),
    member(Definer:Name/Arity, Predicates),
    predicate_kind(Definer:Fact, facts).

		 /*******************************
		 *       WORDS AND PLACES       *
		 *******************************/

% A step with no words shows its goal, which has been checked.
worded_right(Module, Proof, Check) :-
    maplist(without_words, Proof, Bare),
    Steps =.. [steps|Bare],
    notes(Check, Notes),
    trie_new(Done),
    forall(member(worded(Id), Notes), trie_update(Done, Id, true)),
    forall(( member(Step, Bare), arg(1, Step, Id), \+ trie_lookup(Done, Id, _) ),
           (   claim(Check, Id, claim(_, _, _, _, _, Said, _)),
               (   Said == []
               ;   step_words(Module, Steps, Step, Words),
                   alike(json(Words), Said)
               ;   setting(Check, version_1),
                   version_1_words(Module, Step, Words),
                   alike(json(Words), Said)
               )
           ->  true
           ;   reject(Check, Id, wording)
           )).

changes(Module:Query, Proof, Saved, Check, Changes) :-
    notes(Check, Notes),
    findall(Id-Source, member(moved(Id, Source), Notes), Found),
    sort(1, @<, Found, Moved),
    fingerprint(Module:Query, Proof, Fresh),
    (   Moved = [Id-Source|_],
        \+ memberchk(version=1, Saved),
        \+ ( memberchk(places=Places, Fresh), memberchk(places=Places, Saved) )
    ->  reject(Check, Id, elsewhere(Source))
    ;   true
    ),
    findall(zoglog(verification, changed(Part)),
            ( member(Part, [rules, rows]),
              memberchk(Part=Digest, Saved),
              \+ memberchk(Part=Digest, Fresh)
            ),
            Changes,
            Moves),
    findall(zoglog(verification, moved(Text, Cited, Source)),
            ( member(Id-Source, Moved),
              claim(Check, Id, claim(_, Shown, _, Cited, _, _, _)),
              step_goal_text(Module, Id, Shown, Text)
            ),
            Moves).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, bad_step(Id, Goal, Source, Reason))) -->
    [ 'Step ~d, ~w'-[Id, Goal] ],
    (   { source_text(Source, Cited) }
    ->  [ ' [~w]'-[Cited] ]
    ;   []
    ),
    (   { Reason == side_effect }
    ->  [ ', rests on a side effect, so verify cannot check it. ',
          'With trust_effects it accepts such steps, and checks the rest.'
        ]
    ;   { Reason == overwrites }
    ->  [ ', has the side effect of changing a term that other steps show, ',
          'so verify cannot check the proof.'
        ]
    ;   [ ', does not follow: ' ],
        reason(Reason)
    ).
prolog:error_message(zoglog(_, changed(rules))) -->
    [ 'The rules have changed since the proof was made.' ].
prolog:error_message(zoglog(_, changed(rows))) -->
    [ 'The facts that the proof cites are not those of its fingerprint.' ].
prolog:error_message(zoglog(_, moved(Goal, Cited, Source))) -->
    [ '~w has moved from '-[Goal] ], place(Cited), [ ' to ' ], place(Source), [ '.' ].

place(Source) -->
    ( { source_text(Source, Text) } -> [ '~w'-[Text] ] ; [ 'a clause added at run time' ] ).

reason(no_clause) --> [ 'the knowledge base has no such clause' ].
reason(elsewhere(Source)) --> [ 'its source is ' ], place(Source).
reason(premises) --> [ 'its premises are not those of its clause' ].
reason(untrue) --> [ 'it is not true' ].
reason(holds) --> [ 'it is said to fail, but it holds' ].
reason(differs) --> [ 'the steps around it prove something else' ].
reason(circular) --> [ 'it rests on itself' ].
reason(cut_off) --> [ 'the cut in an earlier clause rules its clause out' ].
reason(not_first) --> [ 'a cut, once/1, limit/2 or a condition in it commits to another solution' ].
reason(wording) --> [ 'its sentence says something else' ].
reason(suggestion) --> [ 'the facts that it suggests are not what would make it hold' ].
reason(unreadable) --> [ 'its query is not a Prolog goal' ].
reason(raises(Formal)) --> [ 'a goal in it raises ~p'-[Formal] ].
