:- module(zoglog_forward_strata,
          [ program_strata/3,           % +Store, +Relations, -Strata
            rule_read/3,                % +Rule, -Relation, -How
            packed_column/5             % +Store, +Members, +Rules, +Relation, -Column
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth1/3, nth1/4, sum_list/2]).
:- use_module(library(occurs), [sub_var/2]).
:- use_module('../program/graphs', [components/3]).
:- use_module(messages, [refuse/2]).
:- use_module(relations, [relation/4]).
:- use_module(rules, [clause_rules/4]).

/** <module> The order in which relations are derived, and how each is laid out

A stratum is stratum(Members, Rules): relations that depend on each other, and the numbers of their
rules. Rule N is kept in the store as rule(N). The facts of a predicate that also has rules are a
stored relation, which a rule with the Ref `stated` copies.
*/

%!  program_strata(+Store, +Relations:list, -Strata:list) is det.
%
%   Strata have Relations and all that they read, each stratum after those that it reads.
%
%   @error zoglog(input, _) if a clause cannot run forward.

program_strata(Store, Relations, Strata) :-
    trie_insert(Store, rules, 0),
    components(relation_reads(Store), Relations, Components),
    maplist(stratum(Store), Components, Strata),
    forall(member(Stratum, Strata), stratified(Store, Stratum)),
    trie_lookup(Store, rules, Count),
    forall(( between(1, Count, Number), trie_lookup(Store, rule(Number), Rule) ),
           same_when_called(Store, Rule)).

relation_reads(Store, Relation, Reads) :-
    findall(Number-Rule, new_rule(Store, Relation, Number, Rule), Rules),
    findall(Number, member(Number-_, Rules), Numbers),
    trie_insert(Store, rules(Relation), Numbers),
    findall(Read, ( member(_-Rule, Rules), rule_read(Rule, Read, _) ), Reads).

stratum(Store, Members, stratum(Members, All)) :-
    findall(Number,
            ( member(Each, Members), trie_lookup(Store, rules(Each), Own), member(Number, Own) ),
            All).

new_rule(Store, derived(Predicate), Number, Rule) :-
    predicate_rule(Store, Predicate, Rule),
    trie_lookup(Store, rules, Before),
    Number is Before + 1,
    trie_update(Store, rules, Number),
    trie_insert(Store, rule(Number), Rule).

predicate_rule(Store, Module:Name/Arity, Rule) :-
    length(Arguments, Arity),
    Head =.. [Name|Arguments],
    (   \+ \+ clause(Module:Head, true),
        Rule = rule(derived(Module:Name/Arity), Arguments,
                    [match(stored(Module:Name/Arity), Arguments)], stated, (Head :- true))
    ;   clause(Module:Head, Body, Ref),
        Body \== true,
        functor(General, Name, Arity),
        clause_rules(Store, Module:General, Ref, Rules),
        member(Rule, Rules)
    ).

%!  rule_read(+Rule, -Relation, -How) is nondet.
%
%   Rule reads Relation. How is at(Position) for a literal that matches one of its facts,
%   against(Position) for one that needs a fact to be absent, and `whole` for any other.

rule_read(rule(_, _, Literals, _, _), Relation, How) :-
    nth1(Position, Literals, Literal),
    literal_read(Literal, Position, Relation, How).

literal_read(match(Relation, _), Position, Relation, at(Position)).
literal_read(lack(Relation, _, _), Position, Relation, against(Position)).
literal_read(test(_, _, _, _, Reads), _, Relation, whole) :-
    member(Relation, Reads),
    ( Relation = stored(_) ; Relation = derived(_) ).

stratified(Store, stratum(Members, Numbers)) :-
    (   member(Number, Numbers),
        trie_lookup(Store, rule(Number), Rule),
        rule_read(Rule, derived(Module:Read), How),
        How \= at(_),
        memberchk(derived(Module:Read), Members)
    ->  Rule = rule(derived(_:Head), _, _, Ref, _),
        refuse(clause(Ref, none), unstratified(Head, Read))
    ;   true
    ).

% Backward, another rule may call this one with a value for a variable that is unbound forward.
same_when_called(Store, rule(Relation, Arguments, Literals, Ref, Clause)) :-
    (   member(open(Variable), Literals),
        trie_update(Store, tests_unbound, true),
        trie_new(Asked),
        given(Store, Asked, Relation, Arguments, Variable)
    ->  refuse(clause(Ref, Clause), open(Variable))
    ;   true
    ).

% Some call to Relation may bind Variable, which is in the Arguments of a head.
given(Store, Asked, Relation, Arguments, Variable) :-
    nth1(Place, Arguments, Argument),
    sub_var(Variable, Argument),
    trie_insert(Asked, Relation-Place),
    trie_gen(Store, rule(_), Caller),
    rule_read(Caller, Relation, How),
    (   How == whole
    ->  true
    ;   Caller = rule(Above, Head, Literals, _, _),
        arg(1, How, Position),
        Count is Position - 1,
        length(Before, Count),
        append(Before, [Literal|_], Literals),
        arg(2, Literal, Passed),
        nth1(Place, Passed, Value, Others),
        (   ( nonvar(Value) ; sub_var(Value, Before-Others) )
        ->  true
        ;   given(Store, Asked, Above, Head, Value)
        )
    ).

%!  packed_column(+Store, +Members:list, +Rules:list, +Relation, -Column:integer) is det.
%
%   Column is the argument of Relation, one of the stratum Members, that most of its rules can
%   pass on a whole set at a time; or 0 if there is none.

packed_column(Store, Members, Rules, Relation, Column) :-
    arg(1, Relation, _:_/Arity),
    findall(Score-Position,
            ( between(1, Arity, Position),
              findall(Gain,
                      ( member(rule(Relation, Arguments, Literals, _, _), Rules),
                        gain(Store, Members, Position, Arguments, Literals, Gain)
                      ),
                      Gains),
              sum_list(Gains, Score),
              Score > 0
            ),
            Scores),
    (   sort(0, @>=, Scores, [_-Best|_])
    ->  Column = Best
    ;   Column = 0
    ).

gain(Store, Members, Position, Arguments, Literals, Gain) :-
    nth1(Position, Arguments, Variable, Others),
    var(Variable),
    \+ sub_var(Variable, Others),
    findall(Relation-Place,
            ( member(match(Relation, Matched), Literals),
              nth1(Place, Matched, Argument),
              Argument == Variable
            ),
            Sources),
    Sources \== [],
    (   ground(Others)
    ->  Gain = 1
    ;   \+ ( member(test(_, Needs, _, _, _), Literals), sub_var(Variable, Needs) ),
        (   member(Relation-_, Sources),
            memberchk(Relation, Members)
        ->  Gain = 4
        ;   member(match(Relation, _), Literals),
            memberchk(Relation, Members)
        ->  Gain = 1
        ;   forall(member(Relation-Place, Sources), relation(Store, Relation, Place, _))
        ->  Gain = 1
        )
    ).
