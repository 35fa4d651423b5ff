:- module(zoglog_host_api_ebl,
          [ generalized/4,              % +Root, +Text, +Bindings, -Rule
            added/5,                    % +Root, +Text, +Bindings, +Held, -Outcome
            listed/2,                   % +Root, -Rules
            learnt/4,                   % +Root, +Queries, +Options, -Report
            profiled/3,                 % +Root, +Queries, -Profile
            loaded/4                    % +Root, +File, +Text, -Outcome
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module('../../proof/steps', [proof_rows/3, tree_proof/2]).
:- use_module('../../proof/wording', [goal_text/3]).
:- use_module('../queries', [text_goal/4, text_query/6]).
:- autoload('../../ebl/counters', [uncounted/2]).
:- autoload('../../ebl/generalizing', [general_text/4, generalization/2]).
:- autoload('../../ebl/learned', [add_example/3, learned_rules/2, rule_text/3]).
:- autoload('../../ebl/profile', [query_profile/4]).
:- autoload('../../ebl/registry', [mend/1]).
:- autoload('../../ebl/saving', [load_learned/5]).
:- autoload('../../ebl/utility', [learn_rules/4]).
:- autoload('../../program/effects', [effect_free/1]).

/** <module> Learning, as Python asks for it

Queries are a list of [Text, Parameters, Rows]. A rule's key is the text of its modes and the name
of one of its paths.
*/

%!  generalized(+Root, +Text, +Bindings:list, -Rule:list) is det.
%
%   Rule is [Clause, Conditions, the clause as rule_text/3 has it, the rows of the general proof,
%   those of the example's].

generalized(Root, Text, Bindings, [ClauseText, Conditions, Line, GeneralRows, Rows]) :-
    text_goal(Root, Text, Bindings, Goal),
    generalization(Root:Goal, Rule),
    Rule = rule(Clause, Names, Tree, Proof),
    proof_rows(Root, Proof, Rows),
    general_text(Root, Rule, ClauseText, Conditions),
    rule_text(Root, Clause, Line),
    maplist(spelled, Names),
    tree_proof(Tree, General),
    proof_rows(Root, General, GeneralRows).

spelled(Name='$VAR'(Name)).

%!  added(+Root, +Text, +Bindings:list, +Held:boolean, -Outcome) is det.
%
%   As add_example/3 on the goal Text, with its answer if it needs that to be ground. Outcome is
%   the rule's key, `unbound`, `unfollowed`, or `changed` if whether it holds is no longer Held.

added(Root, Text, Bindings, Held, Outcome) :-
    text_goal(Root, Text, Bindings, Goal),
    (   \+ effect_free(Root:Goal)
    ->  add_example(Root, Goal, Found)
    ;   copy_term(Goal, Answer),
        uncounted(Root, Root:Answer)
    ->  ( Held == true -> add_example(Root, Answer, Found) ; Found = changed )
    ;   ( Held == false -> add_example(Root, Goal, Found) ; Found = changed )
    ),
    ( Found = added(Modes, Name) -> key(Modes, Name, Outcome) ; Outcome = Found ).

key(Modes, Name, [Text, Name]) :-
    format(string(Text), '~W', [Modes, [quoted(true), ignore_ops(true), spacing(next_argument)]]).

%!  listed(+Root, -Rules:list) is det.
%
%   Rules has a [Modes, Names, Clause, Hits, Idle] for each rule in use.

listed(Root, Rows) :-
    mend(Root),
    learned_rules(Root, Rules),
    findall([ModesText, Names, Text, Hits, Idle],
            ( member(rule(Modes, Names, Clause, Hits, Idle), Rules),
              key(Modes, _, [ModesText, _]),
              rule_text(Root, Clause, Text)
            ),
            Rows).

goals(Root, Queries, Goals) :-
    findall(Goal,
            ( member([Text, Parameters, Rows], Queries),
              text_query(Root, Text, Parameters, Values, _, Goal),
              member(Values, Rows)
            ),
            Goals).

%!  learnt(+Root, +Queries:list, +Options:list, -Report:list) is det.
%
%   Report is that of learn_rules/4, in lists and text.

learnt(Root, Queries, Options, [Trained, Tested, Speedup, Predicates]) :-
    goals(Root, Queries, Goals),
    learn_rules(Root, Goals, Options, report(Trained, Tested, Measured, Outcomes)),
    number_or_none(Measured, Speedup),
    findall([ModesText, Verdict, Rows],
            ( member(outcome(Modes, Verdict, Rules), Outcomes),
              key(Modes, _, [ModesText, _]),
              findall([Text, Hits, Saved],
                      ( member(rule(_, Clause, Hits, Gain), Rules),
                        rule_text(Root, Clause, Text),
                        number_or_none(Gain, Saved)
                      ),
                      Rows)
            ),
            Predicates).

number_or_none(Value, Json) :-
    ( number(Value) -> Json = Value ; Json = @(none) ).

%!  profiled(+Root, +Queries:list, -Profile:list) is det.
%
%   Profile is [Count, Seconds, Entries] from query_profile/4, in lists and text.

profiled(Root, Queries, [Count, Seconds, Rows]) :-
    goals(Root, Queries, Goals),
    length(Goals, Count),
    uncounted(Root, query_profile(Root, Goals, Seconds, Entries)),
    findall([Text, Calls, Time, Kind, ModesText],
            ( member(entry(Indicator, Calls, Time, Advice), Entries),
              goal_text(Root, Indicator, Text),
              (   Advice = declare(Modes)
              ->  Kind = declare,
                  key(Modes, _, [ModesText, _])
              ;   Kind-ModesText = Advice-(@(none))
              )
            ),
            Rows).

%!  loaded(+Root, +File, +Text, -Outcome:list) is det.
%
%   Outcome is [Count, Stale] from load_learned/5.

loaded(Root, File, Text, [Count, Texts]) :-
    load_learned(Root, File, Text, Count, Stale),
    findall(Each, ( member(Indicator, Stale), goal_text(Root, Indicator, Each) ), Texts).
