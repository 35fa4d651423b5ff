:- module(zoglog_host_api_forward,
          [ derive_closure/5,           % +Root, +Given, +Options, +Earlier, -Summary
            allowed_wanted/3,           % +Root, +Given, -Wanted
            wanted_head/2,              % +Wanted, -Module:Head
            on_demand/6,                % +Root, +Name, +Predicates, +Text, +Bindings, -Rows
            problems/3,                 % +Root, +Given, -Rows
            goal_indicator/3,           % +Root, +Text, -Indicator
            provable_closure/4,         % +Root, +Id, +Version, -Provable
            drop_closure/2,             % +Id, -Nothing
            closure_rows/6,             % +Root, +Id, +Version, +Index, +Wish, -Rows
            closure_why/5,              % +Root, +Id, +Text, +Bindings, -Rows
            closure_trace/5             % +Root, +Id, +Text, +Bindings, -Rows
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, nth0/3, selectchk/3]).
:- use_module('../../forward/closures').
:- use_module('../../forward/messages', [complain/1, fault_problem/2]).
:- use_module('../../forward/relations', [relation_size/3]).
:- use_module('../../forward/roles', [goal_role/3]).
:- use_module('../../program/predicates', [predicate_head/3]).
:- use_module('../../program/sources', [source_json/2]).
:- use_module('../bases', [sandboxed/1]).
:- use_module('../queries', [text_goal/4]).
:- use_module('../wire', [host_call/4]).
:- autoload(library(solution_sequences), [limit/2]).
:- autoload('../../forward/proofs', [closure_explanation/3, closure_firings/3]).
:- autoload('../../proof/steps', [proof_rows/3]).
:- autoload('../../proof/wording', [goal_text/3]).
:- autoload('../../sql/scripts', [fits_sql/2]).
:- autoload('../sandbox', [check_goal/2]).
:- autoload(closure_rows, [relation_rows/5]).

/** <module> Closures, as Python asks for them

Python holds the lock of the knowledge base during each of these.
*/

%!  derive_closure(+Root, +Given:list, +Options:list, +Earlier, -Summary:list) is det.
%
%   As closure/5. Given is as for wanted/3, with goal(Text, Bindings) for a goal. Summary is [Id,
%   Version, Predicates], with a [Name, Arity, Count, HasRules] for each predicate. With the option
%   patience(Inferences), it is `@(none)` if those do not suffice for rules that SQL may derive.

derive_closure(Root, Given, Options, Earlier, Summary) :-
    allowed_wanted(Root, Given, Wanted),
    (   selectchk(patience(Inferences), Options, Others)
    ->  All = [around(zoglog_host_api_forward:impatient(Inferences))|Others]
    ;   All = Options
    ),
    Progress = progress(zoglog_host_api_forward:progress(Root)),
    catch(closure(Root, Wanted, [Progress|All], Earlier, Id), zoglog_out_of_patience, true),
    ( var(Id) -> Summary = @(none) ; summary(Id, Summary) ).

:- public impatient/4.

impatient(Inferences, Store, Strata, Derive) :-
    (   fits_sql(Store, Strata)
    ->  call_with_inference_limit(Derive, Inferences, Result),
        ( Result == inference_limit_exceeded -> throw(zoglog_out_of_patience) ; true )
    ;   call(Derive)
    ).

summary(Id, [Id, Version, Predicates]) :-
    closure_store(Id, Store),
    trie_lookup(Store, version, Version),
    findall([Name, Arity, Count, @(HasRules)],
            ( closure_relation(Store, _:Name/Arity, Relation),
              relation_size(Store, Relation, Count),
              ( Relation = derived(_) -> HasRules = true ; HasRules = false )
            ),
            Predicates).

%!  allowed_wanted(+Root, +Given:list, -Wanted:list) is det.
%
%   Wanted is Given as planned/3 takes it. A sandbox has checked it.

allowed_wanted(Root, Given, Wanted) :-
    read_wanted(Root, Given, Wanted),
    forall(( sandboxed(Root), member(Each, Wanted), wanted_head(Each, Module:Head) ),
           check_goal(Module, Head)).

read_wanted(Root, Given, Wanted) :-
    maplist(read_given(Root), Given, Read),
    wanted(Root, Read, Wanted).

read_given(Root, Given, Read) :-
    (   Given = goal(Text, Bindings)
    ->  text_goal(Root, Text, Bindings, Goal),
        Read = goal(Goal)
    ;   Read = Given
    ).

%!  wanted_head(+Wanted, -Head) is det.
%
%   Head, a Module:Goal, asks for what is Wanted.

wanted_head(Wanted, Head) :-
    (   Wanted = goal(Goal)
    ->  Head = Goal
    ;   arg(1, Wanted, Predicate),
        predicate_head(Predicate, Head, _)
    ).

%!  problems(+Root, +Given:list, -Rows:list) is det.
%
%   Rows has a [Source, Kind, Text] for each clause for which derive_closure/5 would refuse Given.

problems(Root, Given, Rows) :-
    read_wanted(Root, Given, Wanted),
    refusals(Root, Wanted, Faults),
    findall([Cited, Kind, Text],
            ( member(Fault, Faults),
              fault_problem(Fault, problem(Source, Kind, Text)),
              source_json(Source, Cited)
            ),
            Rows).

%!  goal_indicator(+Root, +Text, -Indicator:string) is det.
%
%   Indicator names the predicate of the goal Text.

goal_indicator(Root, Text, Indicator) :-
    read_wanted(Root, [goal(Text, [])], [Wanted]),
    wanted_head(Wanted, _:Head),
    functor(Head, Name, Arity),
    atomics_to_string([Name, /, Arity], Indicator).

:- public progress/4.

progress(Root, Name/Arity, Round, Facts) :-
    host_call(Root, derive_progress, [Name, Arity, Round, Facts], _).

%!  provable_closure(+Root, +Id, +Version, -Provable:integer) is det.
%
%   Provable has the same facts as Version of the closure Id, and the rounds that proofs need.
%
%   @error zoglog(input, outdated)

provable_closure(Root, Id, Version, Provable) :-
    current_store(Id, Store),
    (   \+ trie_lookup(Store, version, Version)
    ->  complain(outdated)
    ;   Version == 0
    ->  Provable = Id
    ;   trie_lookup(Store, wanted, Wanted),
        trie_lookup(Store, options, Options),
        closure(Root, Wanted, Options, none, Provable)
    ).

%!  on_demand(+Root, +Name:atom, +Predicates:list, +Text, +Bindings:list, -Rows) is det.
%
%   Rows are what closure_why/5 or closure_trace/5, as Name says, give for a closure of just what the
%   goal Text needs. They are `@(none)` if that is much, or it is no call with a given argument of one
%   of Predicates, each a [Module, Name, Arity].

on_demand(Root, Name, Predicates, Text, Bindings, Rows) :-
    (   catch(read_wanted(Root, [goal(Text, Bindings)], [goal(Module:Goal)]),
              error(zoglog(input, _), _),
              fail),
        functor(Goal, Predicate, Arity),
        memberchk([Module, Predicate, Arity], Predicates),
        call_with_inference_limit(demanded_rows(Root, Module:Goal, Name, Text, Bindings, Found),
                                  20_000_000, Result),
        Result \== inference_limit_exceeded
    ->  Rows = Found
    ;   Rows = @(none)
    ).

% If giving an argument may change the answers, as it does before a cut, fewer are given.
demanded_rows(Root, Module:Goal, Name, Text, Bindings, Rows) :-
    ( Asked = Goal ; one_given(Goal, Asked) ),
    closure(Root, [goal(Module:Asked)], [], none, Id),
    call_cleanup(once(( \+ depends_on_call(Id, Module:Asked),
                        call(Name, Root, Id, Text, Bindings, Rows)
                      )),
                 free_closure(Id)).

one_given(Goal, Asked) :-
    functor(Goal, Name, Arity),
    functor(Asked, Name, Arity),
    arg(Position, Goal, Given),
    nonvar(Given),
    arg(Position, Asked, Given),
    Asked \=@= Goal.

depends_on_call(Id, Goal) :-
    closure_store(Id, Store),
    trie_lookup(Store, tests_unbound, _),
    goal_role(Store, Goal, helper).

%!  drop_closure(+Id, -Nothing) is det.
%
%   As free_closure/1.

drop_closure(Id, @(none)) :-
    free_closure(Id).

%!  closure_rows(+Root, +Id, +Version, +Index, +Wish, -Rows) is det.
%
%   Rows is relation_rows/5 of the predicate at Index in the summary.

closure_rows(_, Id, Version, Index, Wish, Rows) :-
    closure_store(Id, Store),
    findall(Each, closure_relation(Store, _, Each), Relations),
    nth0(Index, Relations, Relation),
    relation_rows(Store, Version, Relation, Wish, Rows).

%!  closure_why(+Root, +Id, +Text, +Bindings:list, -Rows:list) is det.
%
%   Rows are the steps of closure_explanation/3 for the goal Text.

closure_why(Root, Id, Text, Bindings, Rows) :-
    closure_store(Id, Store),
    text_goal(Root, Text, Bindings, Qualified),
    strip_module(Root:Qualified, Module, Goal),
    closure_explanation(Store, Module:Goal, Proof),
    proof_rows(Root, Proof, Rows).

%!  closure_trace(+Root, +Id, +Text, +Bindings:list, -Rows:list) is det.
%
%   Rows has [Height, Fact, Source, Bindings] for each derived fact that matches the goal Text, or
%   for all if that is `@(none)`.

closure_trace(Root, Id, Text, Given, Rows) :-
    closure_store(Id, Store),
    (   Text == @(none)
    ->  true
    ;   text_goal(Root, Text, Given, Qualified),
        strip_module(Root:Qualified, Module, Plain),
        Goal = Module:Plain
    ),
    findall(Fact, limit(1_000_001, closure_fact(Store, Goal, Fact)), Facts),
    (   length(Facts, 1_000_001)
    ->  complain(long_trace(1_000_000))
    ;   closure_firings(Store, Facts, Firings)
    ),
    findall([Height, FactText, Cited, Pairs],
            ( member(firing(Height, Fact, Source, Bindings), Firings),
              goal_text(Root, Fact, FactText),
              source_json(Source, Cited),
              findall([Name, Value], member(Name=Value, Bindings), Pairs)
            ),
            Rows).
