:- module(zoglog_ebl_registry,
          [ learned_record/2,           % +Root, ?Record
            learned_tree/5,             % +Root, ?Modes, -Definer, -Outline, -Tree
            learned_runs/3,             % +Root, +Modes, -Runs
            modes_module/3,             % +Root, +Modes, -Definer
            record_runs/4,              % +Root, +Record, -Outline, -Outcome
            keep_runs/4,                % +Root, +Modes, +Reach, +Runs
            mend/1                      % +Root
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/changes', [listen/3, predicate_stamp/3, unlisten/1]).
:- use_module('../program/effects', [reachable/2]).
:- use_module('../program/generated', [new_code_module/2]).
:- use_module('../program/modules', [program_module/2, program_root/2]).
:- use_module('../program/opening', [declared_dynamic/1]).
:- use_module('../program/predicates',
              [declared/2, predicate_head/3, program_predicate/2, user_predicate/3]).
:- use_module(compile, [compile_entry/6]).
:- use_module(counters, [clock/2, keep_counters/3, rule_counters/4]).
:- use_module(entries).
:- use_module(operational, [learnable_modes/2]).
:- use_module(outline, [outline/2, outline_fingerprint/2]).
:- use_module(symbolic, [replayed_run/3, with_outline/2]).
:- use_module(tree, [run_name/2, runs_tree/2, tree_leaf/2]).
:- autoload(first_format, [first_outline/2]).

/** <module> The learned rules that are in use

What lasts is a clause `'$zoglog'(learned(Modes, Fingerprint, Reach, Names))` of the program for
each predicate, with the names of its paths (see tree.pl). A name is only a list of answers. The
rule is found again by following them through the theory, so no record, however it was made, can
bring in a rule that the theory does not have. All else is rebuilt from the records by mend/1.

Between two calls of that, a listener sends a predicate back to its clauses as soon as one that it
relies on is added or removed.
*/

:- dynamic
    built/5,                            % Root, Module:Name/Arity, Wanted, Watched, Stamp
    in_use/5,                           % Root, Modes, Definer, Outline, Tree
    known_run/4.                        % Name, Root, Modes-Fingerprint, Run

%!  learned_record(+Root, ?Record) is nondet.
%
%   Record, a learned/4, is one of Root's.

learned_record(Root, Record) :-
    Record = learned(_, _, _, _),
    current_predicate(Root:'$zoglog'/1),
    Root:'$zoglog'(Record).

%!  learned_tree(+Root, ?Modes, -Definer, -Outline:list, -Tree) is nondet.
%!  learned_runs(+Root, +Modes, -Runs:list) is det.
%
%   Tree has the rules that are in use for calls with Modes. It is made from Runs.

learned_tree(Root, Modes, Module, Outline, Tree) :-
    learned_record(Root, learned(Modes, _, _, _)),
    in_use(Root, Modes, Module, Outline, Tree).

learned_runs(Root, Modes, Runs) :-
    findall(Run,
            ( learned_record(Root, learned(Modes, Fingerprint, _, Names)),
              member(Name, Names),
              known_run(Name, Root, Modes-Fingerprint, Run)
            ),
            Runs).

%!  modes_module(+Root, +Modes, -Definer) is semidet.
%
%   Definer has the predicate that Modes names, and rules can serve such calls to it.

modes_module(Root, Modes, Module) :-
    callable(Modes),
    ground(Modes),
    functor(Modes, Name, Arity),
    functor(Head, Name, Arity),
    (   user_predicate(Root, Head, Found)
    ->  Module = Found
    ;   once(program_predicate(Root, Module:Head)),
        learnable_modes(Module:Head, _)
    ),
    once(program_module(Root, Module)),
    (   learnable_modes(Module:Head, Declared)
    ->  Modes == Declared
    ;   Modes =.. [_|Each],
        forall(member(Mode, Each), Mode == (+))
    ).

%!  record_runs(+Root, +Record, -Outline:list, -Outcome) is det.
%
%   Outcome is runs(Runs) with the paths of Record, `stale` if it is of other clauses than Root
%   has, or `invalid` if the theory has no such paths.

record_runs(Root, learned(Modes, Fingerprint, _, Names), Outline, Outcome) :-
    (   modes_module(Root, Modes, Module),
        outline(Module:Modes, Outline),
        (   outline_fingerprint(Outline, Fingerprint)
        ;   first_outline(Outline, First),
            outline_fingerprint(First, Fingerprint)
        )
    ->  (   is_list(Names),
            with_outline(Outline, maplist(named_run(Root, Module:Modes, Fingerprint), Names, Runs))
        ->  Outcome = runs(Runs)
        ;   Outcome = invalid
        )
    ;   Outcome = stale
    ).

named_run(Root, Module:Modes, Fingerprint, Name, Run) :-
    atom(Name),
    (   known_run(Name, Root, Modes-Fingerprint, Run)
    ->  true
    ;   atom_chars(Name, [p|Digits]),
        maplist(digit_answer, Digits, Answers),
        replayed_run(Module:Modes, Answers, Run),
        assertz(known_run(Name, Root, Modes-Fingerprint, Run))
    ).

digit_answer('0', 0).
digit_answer('1', 1).

%!  keep_runs(+Root, +Modes, +Reach, +Runs:list) is det.
%
%   Runs, which are of the program as it is now, replace those in use for Modes. Reach is as for
%   compile_entry/6, or unbound to leave it as it is.

keep_runs(Root, Modes, Reach, Runs) :-
    modes_module(Root, Modes, Module),
    outline(Module:Modes, Outline),
    outline_fingerprint(Outline, Fingerprint),
    runs_tree(Runs, Tree),
    findall(Name, ( tree_leaf(Tree, leaf(_, Some)), member(Name, Some) ), Found),
    sort(Found, Names),
    ( learned_record(Root, learned(Modes, _, Reach, _)) -> true ; ignore(Reach = entry) ),
    exclusively(
        ( retractall(known_run(_, Root, Modes-_, _)),
          forall(( member(Run, Runs), run_name(Run, Each), \+ known_run(Each, Root, Modes-_, _) ),
                 assertz(known_run(Each, Root, Modes-Fingerprint, Run))),
          dynamic(Root:'$zoglog'/1),
          retractall(Root:'$zoglog'(learned(Modes, _, _, _))),
          (   Names == []
          ->  true
          ;   assertz(Root:'$zoglog'(learned(Modes, Fingerprint, Reach, Names)))
          )
        )),
    mend(Root).

exclusively(Goal) :-
    with_mutex(zoglog_ebl_registry, sig_atomic(Goal)).

		 /*******************************
		 *           MENDING            *
		 *******************************/

%!  mend(+Root) is det.
%
%   Bring the code in use up to date with the program, and retire the rules that it has outdated.

mend(Root) :-
    (   ( built(Root, _, _, _, _) ; declared(Root, learnable(_)) ; learned_record(Root, _) )
    ->  exclusively(mend_all(Root))
    ;   true
    ).

mend_all(Root) :-
    forall(( learned_record(Root, learned(Modes, _, _, _)), \+ modes_module(Root, Modes, _) ),
           retire(Root, Modes)),
    findall(Predicate, served(Root, Predicate), Found),
    sort(Found, Predicates),
    forall(( built(Root, Predicate, _, _, _), \+ memberchk(Predicate, Predicates) ),
           release(Root, Predicate)),
    findall(Declaration,
            ( member(Declaration, [learnable(_), operational(_), unfoldable(_)]),
              declared(Root, Declaration)
            ),
            Declarations),
    forall(member(Predicate, Predicates), mend(Root, Declarations, Predicate)).

served(Root, Module:Name/Arity) :-
    (   declared(Root, learnable(Modes)),
        callable(Modes),
        functor(Modes, Name, Arity),
        functor(Head, Name, Arity),
        program_predicate(Root, Module:Head)
    ;   learned_record(Root, learned(Modes, _, _, _)),
        modes_module(Root, Modes, Module),
        functor(Modes, Name, Arity)
    ).

mend(Root, Declarations, Predicate) :-
    (   built(Root, Predicate, Wanted, Watched, Stamp),
        wanted(Root, Declarations, Predicate, Wanted),
        maplist(stamp, Watched, Stamp)
    ->  true
    ;   build(Root, Predicate, Watched),
        wanted(Root, Declarations, Predicate, Wanted),
        maplist(stamp, Watched, Stamp),
        retractall(built(Root, Predicate, _, _, _)),
        assertz(built(Root, Predicate, Wanted, Watched, Stamp))
    ).

wanted(Root, Declarations, Predicate, Hash) :-
    findall(Record, predicate_record(Root, Predicate, Record), Records),
    variant_sha1(Declarations-Records, Hash).

predicate_record(Root, Module:Name/Arity, Record) :-
    functor(Modes, Name, Arity),
    Record = learned(Modes, _, _, _),
    learned_record(Root, Record),
    modes_module(Root, Modes, Module).

% It changes with the predicate, but not with the facts of one that rules only look up.
stamp(facts-Predicate, Stamp) :-
    !,
    predicate_stamp(Predicate, rules, Stamp).
stamp(_-Predicate, Stamp-Dynamic) :-
    predicate_stamp(Predicate, clauses, Stamp),
    predicate_head(Predicate, Head, _),
    findall(true, ( current_predicate(Predicate), declared_dynamic(Head) ), Dynamic).

build(Root, Predicate, Watched) :-
    Predicate = Module:Name/Arity,
    functor(Head, Name, Arity),
    (   learnable_modes(Module:Head, Modes)
    ->  wrap_learnable(Module:Head),
        drop_routes(Root, Head)
    ;   once(predicate_record(Root, Predicate, learned(Modes, _, _, _)))
    ),
    rules(Root, Predicate, Modes, Rules),
    new_code_module(Root, Code),        % another thread may be running the old one
    original(Module:Head, false, Original),
    compile_entry(Code, Module:Modes, Head-Original, Rules, rule_counters(Root, Modes), Body),
    watch(Root, Module:Head, Watched),
    (   learnable_modes(Module:Head, _)
    ->  set_entry(Module:Head, Body)
    ;   Original = Module:Head,
        Rules \== none
    ->  set_entry(Module:Head, Body),
        route_holds(Root, Module:Head)
    ;   release(Root, Predicate)
    ).

rules(Root, Predicate, Modes, Rules) :-
    Predicate = Module:_,
    retractall(in_use(Root, Modes, Module, _, _)),
    (   predicate_record(Root, Predicate, Record)
    ->  (   record_runs(Root, Record, Outline, runs(Runs))
        ->  runs_tree(Runs, Tree),
            assertz(in_use(Root, Modes, Module, Outline, Tree)),
            Record = learned(_, _, Reach, Names),
            keep_counters(Root, Modes, Names),
            clock(Root, Clock),
            Rules = rules(Tree, Reach, Clock)
        ;   retire(Root, Modes),
            Rules = none
        )
    ;   keep_counters(Root, Modes, []),
        Rules = none
    ).

retire(Root, Modes) :-
    dynamic(Root:'$zoglog'/1),
    retractall(Root:'$zoglog'(learned(Modes, _, _, _))),
    retractall(in_use(Root, Modes, _, _, _)),
    retractall(known_run(_, Root, Modes-_, _)),
    keep_counters(Root, Modes, []).

release(Root, Predicate) :-
    Predicate = Module:Name/Arity,
    functor(Head, Name, Arity),
    drop_routes(Root, Head),
    original(Module:Head, false, Original),
    set_entry(Module:Head, Original),
    unlisten(learned(Predicate)),
    retractall(built(Root, Predicate, _, _, _)),
    functor(Modes, Name, Arity),
    retractall(in_use(Root, Modes, Module, _, _)),
    keep_counters(Root, Modes, []).

		 /*******************************
		 *          LISTENING           *
		 *******************************/

watch(Root, Module:Head, Watched) :-
    outline(Module:Head, Outline),
    reachable(Module:Head, Reached),
    findall(Treatment-Callee,
            (   member(callee(Callee, Treatment, _), Outline)
            ;   member(Callee, Reached),
                \+ memberchk(callee(Callee, _, _), Outline),
                Callee = Definer:Name/Arity,
                functor(Any, Name, Arity),
                (   predicate_property(Definer:Any, number_of_rules(0))
                ->  Treatment = facts
                ;   Treatment = opaque
                )
            ),
            Watched),
    functor(Head, Own, Count),
    Dependent = Module:Own/Count,
    unlisten(learned(Dependent)),
    forall(( member(Treatment-Callee, Watched),
             predicate_head(Callee, Context:Call, _),
             user_predicate(Context, Call, Definer),
             Callee = _:Indicator
           ),
           listen(learned(Dependent), Definer:Indicator, heard(Treatment, Root, Dependent))).

heard(Treatment, Root, Dependent, _, Ref) :-
    (   ( Treatment = unfolded(_) ; \+ clause_property(Ref, fact) )
    ->  suspend(Root, Dependent)
    ;   true
    ).

suspend(Root, Predicate) :-
    Predicate = Module:Name/Arity,
    functor(Head, Name, Arity),
    original(Module:Head, true, Original),
    set_entry(Module:Head, Original),
    unlisten(learned(Predicate)),
    retractall(built(Root, Predicate, _, _, _)),
    assertz(built(Root, Predicate, suspended, [], [])).

:- multifile user:message_hook/3, zoglog_program_hooks:changed/1, zoglog_program_hooks:forgetting/1.

% Plain swipl has no requests to mend before, so it is done whenever the user loads a file.
user:message_hook(load_file(done(_, _, _, Module, _, _)), _, _) :-
    program_module(user, Module),
    mend(user),
    fail.

zoglog_program_hooks:changed(Module) :-
    program_root(Module, Root),
    mend(Root).

zoglog_program_hooks:forgetting(Root) :-
    retractall(built(Root, _, _, _, _)),
    retractall(in_use(Root, _, _, _, _)),
    retractall(known_run(_, Root, _, _)),
    keep_counters(Root, _, []).
