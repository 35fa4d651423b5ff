:- module(zoglog_host_api_testing,
          [ test_results/2,             % +Root, -Result
            test_coverage/3             % +Root, +Tables, -Result
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../program/sources', [clause_source/2, source_json/2]).
:- use_module('../unit_tests', [unit_results/5]).
:- autoload('../../review/coverage', [unused_clauses/4]).
:- autoload('../../review/listings', [clause_entry/2, entry_text/3]).
:- autoload(batches, [first_answers/6]).

/** <module> Tests, as Python asks for them
*/

%!  test_results(+Root, -Result:list) is det.
%
%   Result is [Tests, Tables], as unit_results/5 gives them. A test is
%   [Name, Source, Status, Text, Steps].

test_results(Root, [Tests, Tables]) :-
    unit_results(Root, all, true, Results, Tables),
    maplist(result_row, Results, Tests).

result_row(result(Name, Source, Verdict), [Name, Cited|Rest]) :-
    source_json(Source, Cited),
    verdict_row(Verdict, Rest).

verdict_row(passed, [passed, "", []]).
verdict_row(skipped(Text), [skipped, Text, []]).
verdict_row(failed(Text, Steps), [failed, Text, Steps]).

%!  test_coverage(+Root, +Tables:list, -Result:list) is det.
%
%   Result is [Count, Unused] of Root's tests and of Tables, which are [Goal, Parameters, Rows].
%   Unused has a [Source, Text] for each clause, in the order of the files.

test_coverage(Root, Tables, [Count, Unused]) :-
    unused_clauses(Root,
                   ( unit_results(Root, all, false, _, _),
                     forall(member([Goal, Parameters, Rows], Tables),
                            first_answers(Root, Goal, Parameters, Rows, return, _))
                   ),
                   Count, Refs),
    findall(Source-Ref, ( member(Ref, Refs), clause_source(Ref, Source) ), Unordered),
    sort(1, @=<, Unordered, Ordered),
    findall([Cited, Text],
            ( member(Source-Ref, Ordered),
              source_json(Source, Cited),
              clause_entry(Ref, Entry),
              entry_text(Root, Entry, Text)
            ),
            Unused).
