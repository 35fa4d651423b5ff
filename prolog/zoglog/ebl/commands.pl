:- module(zoglog_ebl_commands,
          [ generalize/2,               % :Goal, -Rule
            remedies/2,                 % :Goal, -Remedies
            remedies/3,                 % :Goal, +Options, -Remedies
            learn/1,                    % :Goals
            learn/2,                    % :Goals, +Options
            learned_rule/2,             % :Rule, -Hits
            forget_unused/1,            % :Calls
            save_learned/1,             % :File
            load_learned/1              % :File
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/changes', [refresh/1]).
:- use_module('../program/modules', [program_root/2]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(readutil), [read_file_to_string/3]).
:- autoload(allowances, [changeable/3]).
:- autoload(generalizing, [generalization/2]).
:- autoload(learned, [forget_rules/3, learned_rules/2, rule_text/3]).
:- autoload(registry, [mend/1]).
:- autoload(remedies, [goal_remedies/4]).
:- autoload(remedy_words, [remedy_text/3]).
:- autoload(saving, [learned_text/2, load_learned/5]).
:- autoload(utility, [learn_rules/4]).

/** <module> Explanation-based learning

    ?- generalize(simplify(1*(0+x), R), Rule).
    Rule = (simplify(1*(0+A), A) :- arithmetic_unknown(A)).

    ?- learn([simplify(1*(0+x), _), simplify(1*(0+y), _), ...]).

generalize/2 makes a rule for people to read (ebl/generalizing.pl). The rules that are put to use
must give the theory's very first answer, so they come from following its whole search
(ebl/symbolic.pl). Those merge into a decision tree (ebl/tree.pl), which is compiled
(ebl/compile.pl), timed (ebl/utility.pl) and kept up to date (ebl/registry.pl). In plain swipl they
serve the predicates that are declared `:- learnable`.
*/

:- meta_predicate
    generalize(0, -), remedies(0, -), remedies(0, +, -),
    learn(:), learn(:, +), learned_rule(:, -), forget_unused(:),
    save_learned(:), load_learned(:).

%!  generalize(:Goal, -Rule) is det.
%
%   Rule is the clause that the proof of Goal's first solution shows to be true. If Goal fails, Rule
%   has the conditions on which it does, and ends in `!, fail`.
%
%   @error zoglog(input, _) if Goal is operational.

generalize(Goal, Rule) :-
    strip_module(Goal, Module, Plain),
    refresh(Module),
    generalization(Module:Plain, rule(Clause, _, _, _)),
    ( Clause = (Head :- true) -> Rule = Head ; Rule = Clause ).

%!  remedies(:Goal, -Remedies:list) is det.
%!  remedies(:Goal, +Options:list, -Remedies:list) is det.
%
%   Remedies has a remedy(Text, Changes) for each of the smallest ways to make Goal hold. A change
%   is add(Fact), remove(Fact) or set(Fact, Place, Value). The option limit(N) says how many are
%   wanted. Any changeable(Facts, Columns) or changeable(Facts) replace the program's own.

remedies(Goal, Remedies) :-
    remedies(Goal, [], Remedies).

remedies(Goal, Options, Remedies) :-
    strip_module(Goal, Module, Plain),
    must_be(list, Options),
    ( memberchk(limit(Limit), Options) -> must_be(positive_integer, Limit) ; Limit = 10 ),
    findall(Declaration,
            (   (   member(changeable(Facts, Columns), Options)
                ;   member(changeable(Facts), Options), Columns = []
                ),
                changeable(Facts, Columns, Declaration)
            ),
            Declarations),
    refresh(Module),
    goal_remedies(Module:Plain, Declarations, Limit, Found),
    findall(remedy(Text, Changes),
            ( member(Remedy, Found),
              remedy_text(Module:Plain, Remedy, Text),
              findall(Change, ( member(Each, Remedy), plain_change(Each, Change) ), Changes)
            ),
            Remedies).

plain_change(add(_:Fact), add(Fact)).
plain_change(remove(_:Fact), remove(Fact)).
plain_change(set(_:Fact, Place, Value, _), set(Fact, Place, Value)).

%!  learn(:Goals:list) is det.
%!  learn(:Goals:list, +Options:list) is det.
%
%   Learn from the past queries Goals, put the rules that pay to use, and print them. Options are
%   keep(all), to keep every rule untimed, and complete(false), to learn only from Goals.

learn(Goals) :-
    learn(Goals, []).

learn(Qualified, Options) :-
    rooted(Qualified, Root, Module:Given),
    ( is_list(Given) -> Goals = Given ; Goals = [Given] ),
    must_be(list(callable), Goals),
    must_be(list(oneof([keep(all), keep(paying), complete(true), complete(false)])), Options),
    findall(Query,
            ( member(Goal, Goals), ( Module == Root -> Query = Goal ; Query = Module:Goal ) ),
            Queries),
    learn_rules(Root, Queries, Options, Report),
    print_message(informational, zoglog_learned(Module, Report)).

rooted(Qualified, Root, Module:Plain) :-
    strip_module(Qualified, Module, Plain),
    program_root(Module, Root),
    mend(Root).

%!  learned_rule(:Rule, -Hits:integer) is nondet.
%
%   Rule, a `Head :- Body`, is in use and has answered Hits calls.

learned_rule(Qualified, Hits) :-
    rooted(Qualified, Root, _:Rule),
    learned_rules(Root, Rules),
    member(rule(_, _, Rule, Hits, _), Rules).

%!  forget_unused(:Calls:nonneg) is det.
%
%   Drop the rules that answered none of the last Calls calls to predicates with learned rules.

forget_unused(Qualified) :-
    rooted(Qualified, Root, _:Calls),
    must_be(nonneg, Calls),
    forget_rules(Root, Calls, _).

%!  save_learned(:File) is det.
%!  load_learned(:File) is det.
%
%   Write the rules in use to File, or add those in it. Rules that were learned from other clauses
%   are left out, with a warning.

save_learned(Qualified) :-
    rooted(Qualified, Root, _:File),
    learned_text(Root, Text),
    atom_concat(File, '.part', Scratch),
    setup_call_cleanup(open(Scratch, write, Out, [encoding(utf8)]), write(Out, Text), close(Out)),
    rename_file(Scratch, File).

load_learned(Qualified) :-
    rooted(Qualified, Root, _:File),
    read_file_to_string(File, Text, [encoding(utf8)]),
    load_learned(Root, File, Text, _, Stale),
    forall(member(Indicator, Stale), print_message(warning, zoglog_stale(File, Indicator))).

:- multifile prolog:message//1.

prolog:message(zoglog_stale(File, Indicator)) -->
    [ '~w: the rules of ~q were learned from other clauses, and are left out'-[File, Indicator] ].
prolog:message(zoglog_learned(Module, report(_, Tested, Speedup, Outcomes))) -->
    { findall(Rule, ( member(outcome(_, _, Rules), Outcomes), member(Rule, Rules) ), Kept),
      length(Kept, Count)
    },
    (   { Kept == [] }
    ->  [ 'No new rule paid, so nothing has changed.' ]
    ;   [ 'Rules kept: ~D.'-[Count] ],
        (   { number(Speedup) }
        ->  [ ' ~D held-out queries run ~1fx as fast.'-[Tested, Speedup] ]
        ;   []
        ),
        rule_lines(Kept, Module)
    ).

rule_lines([], _) --> [].
rule_lines([rule(_, Clause, Hits, Gain)|Rules], Module) -->
    { rule_text(Module, Clause, Text) },
    (   { number(Gain), Microseconds is Gain * 1.0e6 }
    ->  [ nl, '~s  % ~D hits, ~1f microseconds saved'-[Text, Hits, Microseconds] ]
    ;   [ nl, '~s'-[Text] ]
    ),
    rule_lines(Rules, Module).
