:- module(zoglog_forward_strata,
          [ book_rule/3,                % +Book, ?Relation, -Rule
            book_components/3,          % :Rules, +Roots, -Components
            recursive/2,                % +Book, +Members
            unstratified/4,             % +Book, +Components, -Rule, -Relation
            numbered_strata/4,          % +Store, +Book, +Components, -Strata
            rule_read/3,                % +Rule, -Relation, -How
            made_values/3,              % +Members, +Rule, -Made
            packed_column/5             % +Store, +Members, +Rules, +Relation, -Column
          ]).
:- use_module(library(apply), [foldl/5, include/3]).
:- use_module(library(lists), [append/2, member/2, nth1/3, nth1/4, sum_list/2]).
:- use_module(library(occurs), [sub_var/2]).
:- use_module('../program/graphs', [components/3]).
:- use_module(relations, [relation/4]).
:- use_module(roles, [best_column/3]).
:- use_module(rules, [literal_call/3]).

/** <module> The order in which relations are derived, and how each is laid out

A stratum is stratum(Members, Rules): relations that depend on each other, and the numbers of their
rules. Rule N is kept in the store as rule(N). Until then rules are in a book; see planning.pl.
*/

:- meta_predicate book_components(2, +, -).

%!  book_rule(+Book, ?Relation, -Rule) is nondet.
%
%   Rule is one of Relation's.

book_rule(Book, Relation, Rule) :-
    trie_gen(Book, rules(Relation), Rules),
    member(Rule, Rules).

%!  book_components(:Rules, +Roots:list, -Components:list) is det.
%
%   Components have Roots and all that they read, each after those that it reads. call(Rules,
%   Relation, List) gives the rules of a relation.

book_components(Rules, Roots, Components) :-
    components(relation_reads(Rules), Roots, Components).

relation_reads(Rules, Relation, Reads) :-
    call(Rules, Relation, Own),
    findall(Read, ( member(Rule, Own), rule_read(Rule, Read, _) ), Reads).

%!  recursive(+Book, +Members:list) is semidet.
%
%   The component Members reads itself.

recursive(Book, [Relation|Others]) :-
    (   Others == []
    ->  \+ \+ ( book_rule(Book, Relation, Rule), rule_read(Rule, Relation, _) )
    ;   true
    ).

%!  unstratified(+Book, +Components:list, -Rule, -Relation) is nondet.
%
%   Rule negates or aggregates Relation, which is in its own component.

unstratified(Book, Components, Rule, Relation) :-
    member(Members, Components),
    member(Member, Members),
    book_rule(Book, Member, Rule),
    rule_read(Rule, Relation, How),
    How \= at(_),
    memberchk(Relation, Members).

%!  numbered_strata(+Store, +Book, +Components:list, -Strata:list) is det.
%
%   Strata are Components, whose rules are now in Store.

numbered_strata(Store, Book, Components, Strata) :-
    foldl(stratum(Store, Book), Components, Strata, 0, _).

stratum(Store, Book, Members, stratum(Members, Numbers), Count0, Count) :-
    foldl(numbered_relation(Store, Book), Members, Lists, Count0, Count),
    append(Lists, Numbers).

numbered_relation(Store, Book, Relation, Numbers, Count0, Count) :-
    findall(Rule, book_rule(Book, Relation, Rule), Rules),
    foldl(numbered_rule(Store), Rules, Numbers, Count0, Count),
    trie_insert(Store, rules(Relation), Numbers).

numbered_rule(Store, Rule, Number, Before, Number) :-
    Number is Before + 1,
    trie_insert(Store, rule(Number), Rule).

%!  rule_read(+Rule, -Relation, -How) is nondet.
%
%   Rule reads Relation. How is at(Position) for a literal that matches one of its facts,
%   against(Position) for one that needs a fact to be absent, and `whole` for any other.

rule_read(rule(_, _, Literals, _, _), Relation, How) :-
    nth1(Position, Literals, Literal),
    literal_call(Literal, Relation, _),
    (   Literal = match(_, _)
    ->  How = at(Position)
    ;   Literal = lack(_, _, _)
    ->  How = against(Position)
    ;   How = whole
    ).

%!  made_values(+Members:list, +Rule, -Made:list) is semidet.
%
%   Rule, of the stratum Members, is recursive, and Made are the arguments of its head that may be
%   values which no fact has yet. Fails if there are none.

made_values(Members, rule(_, Arguments, Literals, _, _), Made) :-
    include(matches, Literals, Matches),
    \+ \+ ( member(match(Read, _), Matches), memberchk(Read, Members) ),
    include(made(Matches), Arguments, Made),
    Made \== [].

matches(match(_, _)).

made(Matches, Argument) :-
    (   var(Argument)
    ->  \+ sub_var(Argument, Matches)
    ;   \+ ground(Argument)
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
    (   sort(0, @>=, Scores, [_-Best|_]),
        \+ trie_lookup(Store, directed, _),
        \+ best_column(Relation, _, _)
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
    ;   \+ ( member(test(_, Needs, _, _, _, _), Literals), sub_var(Variable, Needs) ),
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
