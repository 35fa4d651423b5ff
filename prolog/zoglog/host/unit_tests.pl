:- module(zoglog_host_unit_tests,
          [ unit_results/5,             % +Root, +Chosen, +Explain, -Results, -Tables
            tests_pass/2                % +Module, +Chosen
          ]).
:- use_module(library(apply), [exclude/3, include/3, maplist/3]).
:- use_module(library(debug), []).
:- use_module(library(lists), [append/2, member/2, nth1/3]).
:- use_module('../explain/why', [explanation/3]).
:- use_module('../program/changes', [refresh/1]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/goals', [listed/2]).
:- use_module('../program/linking', [linked_goal/3]).
:- use_module('../program/modules', [module_alias/3, program_root/2]).
:- use_module('../program/predicates', [declared/2, program_clause/3]).
:- use_module('../program/sources', [clause_source/2, source_text/2]).
:- use_module('../program/transactions', [suppose/3]).
:- use_module('../proof/steps', [proof_holds/1, proof_rows/3]).
:- use_module('../proof/wording', [goal_text/3]).
:- use_module(bases, [base_module/3, requalified/3, sandboxed/1]).
:- use_module(errors, [error_text/3]).
:- use_module(loader, [load_unit/7]).
:- use_module(solving, [first_solution/3]).
:- autoload(sandbox, [check_goal/2]).

/** <module> Running the plunit blocks of a knowledge base

Each block is loaded into a module of its own, inside a transaction that is undone afterwards.
library(plunit) cannot do that, since it finds tests only in what consult/1 loads. The options mean
what they do there, and one that is not known here fails its test.

A result is result(Name, Source, Verdict). A verdict is `passed`, skipped(Text) or
failed(Text, Rows), where Rows are proof_rows/3 of an explanation, or `[]`.
*/

%!  unit_results(+Root, +Chosen, +Explain:boolean, -Results:list, -Tables:list) is det.
%
%   Results are those of the Chosen tests: `all`, or a list of Unit and Unit:Test. Tables has a
%   [Goal, Path] for each `:- test_cases`.

unit_results(Root, Chosen, Explain, Results, Tables) :-
    Block = tests(_, _, _, _, _, _),
    findall(Block, declared(Root, Block), Blocks),
    Run = ( findall(Found,
                    ( nth1(Number, Blocks, Block),
                      block_results(Block, Number, Root-Chosen-Explain, Found)
                    ),
                    Lists),
            findall([Goal, Path], declared(Root, test_cases(Goal, Path)), Tables)
          ),
    current_output(Before),
    setup_call_cleanup(set_output(user_error), suppose(Root, [], Run), set_output(Before)),
    append(Lists, Results).

%!  tests_pass(+Module, +Chosen) is semidet.
%
%   None of the Chosen tests of Module's program fails. Those that do are printed.

tests_pass(Module, Chosen) :-
    program_root(Module, Root),
    ( Chosen == all -> Units = all ; listed(Chosen, Units) ),
    unit_results(Root, Units, false, Results, Tables),
    (   Units \== all, Results == []
    ->  throw(error(existence_error(unit_test, Chosen), _))
    ;   Units == all, Tables \== []
    ->  throw(error(zoglog(input, tables_not_run), _))
    ;   true
    ),
    include(has_failed, Results, Failures),
    forall(( member(result(Name, Source, failed(Text, _)), Failures), source_text(Source, Cited) ),
           format(user_error, 'FAILED ~w [~w]: ~w~n', [Name, Cited, Text])),
    Failures == [].

has_failed(result(_, _, failed(_, _))).

block_results(tests(Unit, Given, Parent, Path, Line, Text), Number, Root-Chosen-Explain, Results) :-
    \+ \+ is_chosen(Chosen, Unit:_),
    atom_concat(plunit_, Number, Name),
    base_module(Root, Name, Module),
    module_alias(Root, Parent, Base),
    set_module(Module:base(Base)),
    file_base_name(Path, File),
    catch(( options(Given, Options),
            load_unit(Root, Module, tests(Number), Path, Line, Text, _),
            refresh(Root),
            prepared(Module, Options, all_results(Module, Unit, Chosen, Explain), Found)
          ),
          Error,
          raised(Error, Found)),
    ( is_list(Found) -> Results = Found ; Results = [result(Unit, File:Line, Found)] ).

is_chosen(Chosen, Unit:Test) :-
    ( Chosen == all ; memberchk(Unit, Chosen) ; memberchk(Unit:Test, Chosen) ),
    !.

all_results(Module, Unit, Chosen, Explain, Results) :-
    findall(Source-test(Name, Options, Body),
            ( unit_test(Module, Source, Name, Options, Body), is_chosen(Chosen, Unit:Name) ),
            Unordered),
    keysort(Unordered, Tests),
    findall(result(Text, Source, Verdict),
            ( member(Source-test(Name, Options, Body), Tests),
              catch(case_verdict(run(Module, Explain), Options, Body, Case, Verdict),
                    Error,
                    ( Case = "", raised(Error, Verdict) )),
              format(string(Text), '~w:~w~w', [Unit, Name, Case])
            ),
            Results).

unit_test(Module, Source, Name, Options, Body) :-
    member(Head-Options, [test(Name)-[], test(Name, Options)-Options]),
    current_predicate(test, Module:Head),
    predicate_property(Module:Head, implementation_module(Module)),
    program_clause(Module:Head, Body, Ref),
    clause_source(Ref, Source).

% A test with forall/1 has a case for each solution.
case_verdict(Run, Given, Body, Case, Verdict) :-
    arg(1, Run, Module),
    options(Given, Options),
    (   memberchk(forall(Generator), Options),
        \+ memberchk(blocked(_), Options)
    ->  term_variables(Generator, Variables),
        runnable(Module, Generator, Call),
        findall(Variables, Call, Instances),
        member(Variables, Instances),
        goal_text(Module, Variables, Values),
        string_concat(" ", Values, Case)
    ;   Case = ""
    ),
    catch(prepared(Module, Options, judged(Run, Options, Body), Found), Error, raised(Error, Found)),
    (   memberchk(fixme(Reason), Options)
    ->  format(string(Text), 'fixme: ~w', [Reason]),
        Verdict = skipped(Text)
    ;   Verdict = Found
    ).

raised(Error, failed(Text, [])) :-
    error_text(Error, _, Message),
    string_concat("error: ", Message, Text).

		 /*******************************
		 *           OPTIONS            *
		 *******************************/

options(Given, Options) :-
    ( is_list(Given) -> Listed = Given ; Listed = [Given] ),
    maplist(known_option, Listed, Options).

known_option(Given, Option) :-
    (   nonvar(Given),
        plain_option(Given, Known)
    ->  Option = Known
    ;   throw(error(zoglog(input, test_option(Given)), _))
    ).

plain_option(A == B, true(A == B)).
plain_option(A = B, true(A = B)).
plain_option(A =:= B, true(A =:= B)).
plain_option(A =@= B, true(A =@= B)).
plain_option(true, true(true)).
plain_option(false, fail).
plain_option(error(Formal), throws(error(Formal, _))).
plain_option(error(Formal, Context), throws(error(Formal, Context))).
plain_option(exception(Ball), throws(Ball)).
plain_option(Option, Option) :-
    memberchk(Option, [ true(_), fail, throws(_), all(_), set(_), nondet, blocked(_), fixme(_),
                        condition(_), setup(_), cleanup(_), forall(_), timeout(_)
                      ]).

% Outcome is what call(Run, Outcome) gives between the setup and the cleanup, or else a verdict.
prepared(Module, Options, Run, Outcome) :-
    (   memberchk(blocked(Reason), Options)
    ->  format(string(Text), 'blocked: ~w', [Reason]),
        Outcome = skipped(Text)
    ;   option_holds(Module, condition(_), Options)
    ->  (   option_holds(Module, setup(_), Options)
        ->  call_cleanup(once(call(Run, Outcome)), option_holds(Module, cleanup(_), Options))
        ;   Outcome = failed("its setup fails", [])
        )
    ;   Outcome = skipped("its condition does not hold")
    ).

option_holds(Module, Option, Options) :-
    ( memberchk(Option, Options) -> arg(1, Option, Goal), holds(Module, Goal) ; true ).

holds(Module, Goal) :-
    runnable(Module, Goal, Call),
    program_root(Module, Root),
    first_solution(Root, Module:Goal, Call).

runnable(Module, Written, Module:Linked) :-
    program_root(Module, Root),
    requalified(Root, Written, Goal),
    ( sandboxed(Root) -> check_goal(Module, Goal) ; true ),
    linked_goal(Module, Goal, Linked).

		 /*******************************
		 *           VERDICTS           *
		 *******************************/

judged(Run, Options, Body, Verdict) :-
    get_time(Start),
    setup_call_cleanup(nb_setval('$zoglog assertion', watched),
                       ( verdict(Run, Options, Body, Found), nb_getval('$zoglog assertion', Noted) ),
                       nb_setval('$zoglog assertion', none)),
    get_time(End),
    (   Noted = broken(Qualified)
    ->  strip_module(Qualified, _, Goal),
        failure(Run, 'the assertion ~w does not hold'-[Goal], goal(Goal), Verdict)
    ;   memberchk(timeout(Seconds), Options),
        Seconds > 0,
        End - Start > Seconds
    ->  Verdict = failed("it took longer than its timeout", [])
    ;   Verdict = Found
    ).

:- multifile prolog:assertion_failed/2.

prolog:assertion_failed(_, Goal) :-
    nb_current('$zoglog assertion', State),
    ( State == watched -> nb_setval('$zoglog assertion', broken(Goal)) ; State = broken(_) ).

verdict(Run, Options, Body, Verdict) :-
    (   member(Option, Options),
        Option =.. [Kind, Comparison],
        memberchk(Kind, [all, set])
    ->  solutions_verdict(Run, Kind, Comparison, Body, Verdict)
    ;   copy_term(Body, Asked),
        (   memberchk(throws(Expected), Options)
        ->  catch(first(Run, Body, Outcome, Proof), Ball, Outcome = threw(Ball)),
            Expectation = throws(Expected)
        ;   first(Run, Body, Outcome, Proof),
            ( memberchk(fail, Options) -> Expectation = fails ; Expectation = holds(Options) )
        ),
        (   complaint(Expectation, Outcome, Run, Complaint)
        ->  ( var(Proof) -> Basis = goal(Asked) ; Basis = proof(Proof) ),
            failure(Run, Complaint, Basis, Verdict)
        ;   Verdict = passed
        )
    ).

% Side effects must happen once, so a body that has them is explained as it runs.
first(run(Module, Explain), Body, Outcome, Proof) :-
    (   Explain == true,
        \+ effect_free(Module:Body)
    ->  runnable(Module, Body, _),
        explanation(Module:Body, [suggest(false)], Proof),
        ( proof_holds(Proof) -> Outcome = held ; Outcome = failed )
    ;   holds(Module, Body)
    ->  Outcome = held
    ;   Outcome = failed
    ).

complaint(holds(_), failed, _, 'it should hold, but fails'-[]).
complaint(holds(Options), held, run(Module, _), Complaint) :-
    member(true(Condition), Options),
    \+ holds(Module, Condition),
    (   Condition =.. [Operator, Found, Expected],
        memberchk(Operator, [==, =, =:=, =@=])
    ->  Complaint = 'the answer should be ~w, but is ~w'-[Expected, Found]
    ;   Complaint = 'the answer should make ~w hold'-[Condition]
    ).
complaint(fails, held, _, 'it should fail, but holds'-[]).
complaint(throws(Expected), held, _, 'it should throw ~w, but holds'-[Expected]).
complaint(throws(Expected), failed, _, 'it should throw ~w, but fails'-[Expected]).
complaint(throws(Expected), threw(Ball), _, 'it should throw ~w, but throws ~w'-[Expected, Ball]) :-
    \+ subsumes_term(Expected, Ball).

% What is explained is the first solution that is missing, or else the first that is too many.
solutions_verdict(Run, Kind, Comparison, Body, Verdict) :-
    arg(1, Run, Module),
    Comparison =.. [Operator, Template, Listed],
    runnable(Module, Body, Call),
    findall(Template, Call, Solutions),
    (   Kind == set
    ->  maplist(sort, [Solutions, Listed], [Found, Expected])
    ;   Found-Expected = Solutions-Listed
    ),
    (   (   Operator == (=:=)
        ->  maplist(=:=, Found, Expected)
        ;   Test =.. [Operator, Found, Expected],
            holds(Module, Test)
        )
    ->  Verdict = passed
    ;   (   member(Some-Others, [Expected-Found, Found-Expected]),
            exclude(among(Others), Some, [Template|_])
        ->  Basis = goal(Body)
        ;   Basis = none
        ),
        failure(Run, 'the solutions should be ~w, but are ~w'-[Expected, Found], Basis, Verdict)
    ).

among(Values, Value) :-
    \+ \+ memberchk(Value, Values).

% Basis is proof(Proof), goal(Goal) to explain now, or `none`.
failure(run(Module, Explain), Format-Terms, Basis, failed(Text, Rows)) :-
    maplist(goal_text(Module), Terms, Texts),
    format(string(Text), Format, Texts),
    (   (   Basis = proof(Proof)
        ->  true
        ;   Explain == true,
            Basis = goal(Goal),
            effect_free(Module:Goal),
            catch(explanation(Module:Goal, [suggest(false)], Proof), _, fail)
        )
    ->  proof_rows(Module, Proof, Rows)
    ;   Rows = []
    ).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, test_option(Option))) -->
    [ '~p is not an option of a test that zoglog knows'-[Option] ].
prolog:error_message(zoglog(_, tables_not_run)) -->
    [ 'run_tests cannot run the tables of `:- test_cases`. Use `zoglog test`, or kb.test().' ].
