:- module(zoglog_sql_scripts,
          [ fits_sql/2,                 % +Store, +Strata
            closure_script/5            % +Store, +Strata, :Describe, -Steps, -Tables
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/2, maplist/3, maplist/4, partition/4]).
:- use_module(library(lists), [append/2, append/3, member/2, nth1/3, nth1/4, select/3]).
:- use_module(library(occurs), [sub_var/2]).
:- use_module(library(ordsets), [ord_subset/2]).
:- use_module('../forward/roles', [best_column/3, predicate_role/3]).
:- use_module('../forward/rules', [runs/1]).
:- use_module('../forward/strata', [made_values/3]).
:- use_module('../program/predicates', [predicate_head/3]).
:- use_module(bodies).
:- use_module(cells).
:- use_module(nodes, [recall/2, remember/2, remembered/3]).
:- use_module(rewriting).

/** <module> The strata of a closure as a script for DuckDB

Each relation becomes a table. One that reads itself at most once in each rule is a recursive query.
Any other recursion is a loop of statements, each of which starts from the newest facts.

A step of the script is one of:

  | [run, Statement]   | |
  | [pairs, Statement] | makes a table of pairs that Prolog derives more quickly if it is dense |
  | [doubt, Query]     | if it has a row, the script is worthless, and Prolog must derive the facts |
  | [repeat, Updates]  | run each [Find, Add] in turn, until no Find has made a table with a row |
  | [improve, Updates] | the same for a `min` or `max`, which may improve for ever |
*/

:- meta_predicate closure_script(+, +, 3, -, -).

%!  fits_sql(+Store, +Strata:list) is semidet.
%
%   As far as the rules show, closure_script/5 can derive Strata. It leaves to Prolog what is
%   counted by its proofs, and the recursions that make new values, other than the `min` or `max`
%   of a relation that reads only itself.

fits_sql(Store, Strata) :-
    \+ ( trie_gen(Store, backward(Predicate), _), predicate_role(Store, Predicate, derived) ),
    forall(( member(Stratum, Strata), stratum_rule(Store, Stratum, Rule) ),
           ( Stratum = stratum(Members, _),
             without_best(Members, Rule, Keys),
             \+ made_values(Members, Keys, _),
             arg(3, Rule, Literals),
             forall(member(test(_, _, _, Goal, _, _), Literals), known_goal(Store, Goal))
           )).

without_best(Members, rule(Relation, Arguments, Literals, Ref, Clause),
             rule(Relation, Keys, Literals, Ref, Clause)) :-
    (   best_column(Relation, Column, _)
    ->  Members = [_],
        nth1(Column, Arguments, _, Keys)
    ;   Keys = Arguments
    ).

stratum_rule(Store, stratum(_, Numbers), Rule) :-
    member(Number, Numbers),
    trie_lookup(Store, rule(Number), Rule).

%!  closure_script(+Store, +Strata:list, :Describe, -Steps:list, -Tables:list) is semidet.
%
%   Steps derive Strata, and must be written inside with_nodes/1. call(Describe, Predicate, Name,
%   Columns) says in which table its facts are given. Tables has Relation-(Name-Columns) for each
%   relation that may have facts. Fails if SQL cannot be trusted with some rule on these columns.

closure_script(Store, Strata, Describe, Steps, Tables) :-
    foldl(stratum(Store, Describe), Strata, Steps, []),
    findall(Relation-Table, recall(table(Relation), Table), Tables).

stratum(_, Describe, stratum([stored(Predicate)], _)) -->
    !,
    { call(Describe, Predicate, Given, Columns),
      \+ ( member(column(Kinds, _, _, _), Columns), memberchk(other, Kinds) )
    },
    (   { given_query(Predicate, Given, Columns, Query) }
    ->  { table_name(stored(Predicate), Name), remember(table(stored(Predicate)), Name-Columns) },
        create(Name, Query)
    ;   []
    ).
stratum(Store, _, Stratum) -->
    { Stratum = stratum(Members, _),
      findall(Rule, stratum_rule(Store, Stratum, Rule), Rules),
      linear_strata(Members, Rules, Strata)
    },
    foldl(derived(Store), Strata).

derived(Store, Members-Rules) -->
    { partition(reads_any(Members), Rules, Loops, Written),
      maplist(lighter_ways, Written, Ways),
      append(Ways, Starts),
      append(Starts, Loops, All),
      typed(Store, All, Loops, Firings),
      findall(Name, ( member(Member, Members), recall(table(Member), Name-_) ), Names)
    },
    (   { Names == [] }
    ->  foldl(doubts, Firings)
    ;   { Loops == [], \+ keeps_best(Members) }
    ->  { Names = [Name], maplist(firing_query, Firings, Queries), union(Queries, Query) },
        foldl(doubts, Firings),
        create(Name, Query)
    ;   recursion(Store, Members, Starts, Loops),
        foldl(doubts, Firings)
    ).

keeps_best([Relation]) :-
    best_column(Relation, _, _).

doubts(firing(_, _, Parts)) -->
    { doubt_texts(Parts, Texts) },
    foldl(step(doubt), Texts).

step(Kind, Text) --> [[Kind, Text]].

% Fails if there are no facts.
given_query(Predicate, Given, Columns, Query) :-
    (   Columns == []
    ->  predicate_head(Predicate, Head, _),
        findall(x, clause(Head, true), Facts),
        length(Facts, Count),
        Count > 0,
        format(string(Query), 'SELECT true AS holds FROM range(~d)', [Count])
    ;   Columns \= [column([], _, _, _)|_],
        table_query(Given, Columns, Query)
    ).

table_query(Name, Columns, Query) :-
    findall(Cell, ( nth1(Place, Columns, Column), stored_cell(Name, Place, Column, Cell, _) ), Cells),
    select_text(Columns, Cells, [from(Name, '')], Query).

table_name(Relation, Name) :-
    remembered(name(Relation), Name,
               ( ( recall(tables, Last) -> Number is Last + 1 ; Number = 1 ),
                 remember(tables, Number),
                 atom_concat(r, Number, Name)
               )).

create(Name, Query) -->
    create(run, Name, Query).

create(Kind, Name, Query) -->
    { format(string(Statement), 'CREATE TABLE ~w AS ~w', [Name, Query]) },
    step(Kind, Statement).

		 /*******************************
		 *           COLUMNS            *
		 *******************************/

% Widen the columns of the heads until they hold all that Rules give. That ends, because a recursive
% rule makes no values but a best one, whose column starts at its widest. A firing is
% firing(Relation, Cells, Parts).
typed(Store, Rules, Loops, Firings) :-
    maplist(firing(Store), Rules, Found),
    foldl(widened, Found, same, Change),
    (   Change == wider,
        Loops \== []
    ->  typed(Store, Rules, Loops, Firings)
    ;   Firings = Found
    ).

firing(Store, Rule, firing(Relation, Cells, Parts)) :-
    copy_term(Rule, Copy),
    arg(1, Rule, Relation),
    rule_parts(Store, Copy, Cells, Parts).

widened(firing(Relation, Cells, _), Change0, Change) :-
    (   Cells == none
    ->  Change = Change0
    ;   maplist(arg(1), Cells, Found),
        with_room(Relation, Found, Own),
        table_name(Relation, Name),
        (   recall(table(Relation), _-Before)
        ->  maplist(wider_column, Before, Own, Columns)
        ;   Before-Columns = none-Own
        ),
        remember(table(Relation), Name-Columns),
        ( Columns == Before -> Change = Change0 ; Change = wider )
    ).

% Fails unless the best values are numbers, whose order SQL knows.
with_room(Relation, Columns, Roomy) :-
    (   best_column(Relation, Place, _)
    ->  nth1(Place, Columns, column(Kinds, _, _, Scale), Keys),
        ord_subset(Kinds, [exact, float]),
        nth1(Place, Roomy, column(Kinds, -1.0e15, 1.0e15, Scale), Keys)
    ;   Roomy = Columns
    ).

		 /*******************************
		 *           QUERIES            *
		 *******************************/

% Queries is empty if the rule can never fire.
firing_query(firing(Relation, Cells, Parts), Queries) :-
    (   Cells == none
    ->  Queries = []
    ;   recall(table(Relation), _-Columns),
        select_text(Columns, Cells, Parts, Query),
        Queries = [Query]
    ).

select_text(Columns, Cells, Parts, Text) :-
    findall(Item,
            ( nth1(Place, Columns, Column),
              nth1(Place, Cells, Cell),
              cell_texts(Column, Place, Cell, Items),
              member(Item, Items)
            ),
            All),
    parts_text(All, Parts, Text).

% Bag has the rows of the lists of Queries, and Set has each of them once.
union(Queries, Set) :-
    all_rows(Queries, Bag),
    format(string(Set), 'SELECT DISTINCT * FROM (~w)', [Bag]).

all_rows(Queries, Bag) :-
    append(Queries, All),
    ( All == [] -> Bag = none ; atomic_list_concat(All, ' UNION ALL ', Bag) ).

rules_rows(Store, Relation, Rules, Bag) :-
    findall(Rule, ( member(Rule, Rules), arg(1, Rule, Relation) ), Own),
    maplist(firing(Store), Own, Firings),
    maplist(firing_query, Firings, Queries),
    all_rows(Queries, Bag).

recursion(Store, Members, Starts, Loops) -->
    { findall(Driven, ( member(Rule, Loops), driven(Members, Rule, Driven) ), Rules) },
    (   { \+ keeps_best(Members), Members = [Relation], length(Loops, Count), length(Rules, Count) }
    ->  { recall(table(Relation), Name-_),
          maplist(rules_rows(Store, Relation), [Starts, Rules], [First, Next]),
          recursive_query(Name, First, Next, Query),
          ( maplist(passes_sets, Loops) -> Kind = pairs ; Kind = run )
        },
        create(Kind, Name, Query)
    ;   { findall(Member, ( member(Member, Members), recall(table(Member), _) ), Live),
          append(Starts, Rules, All),
          maplist(update(Store, All), Live, Firsts),
          maplist(update(Store, Rules), Live, Updates),
          append(Firsts, Statements)
        },
        foldl(empty_tables, Live),
        foldl(step(run), Statements),
        ( { keeps_best(Members) } -> [[improve, Updates]] ; [[repeat, Updates]] )
    ).

% The rule, as it was written, passes the values of one column along the edges of a graph.
passes_sets(rule(Relation, Arguments, Literals, Ref, _)) :-
    Ref \== none,
    include(runs, Literals, Running),
    select(match(Relation, Read), Running, Others),
    (   Arguments-Read = [Passed, A]-[Same, B]
    ;   Arguments-Read = [A, Passed]-[B, Same]
    ),
    var(Passed),
    Passed == Same,
    \+ sub_var(Passed, A-B-Others).

% Driven is Rule, with one of its recursive literals reading only the newest facts.
driven(Members, Rule, rule(Relation, Arguments, Driven, Ref, Clause)) :-
    Rule = rule(Relation, Arguments, Literals, Ref, Clause),
    nth1(Position, Literals, match(Read, Matched), Others),
    memberchk(Read, Members),
    nth1(Position, Driven, match(delta(Read), Matched), Others).

recursive_query(Name, First, Next, Query) :-
    (   Next == none
    ->  union([[First]], Query)
    ;   format(string(Query), 'WITH RECURSIVE ~w_new AS ((~w) UNION (~w)) FROM ~w_new',
               [Name, First, Next, Name])
    ).

empty_tables(Relation) -->
    { recall(table(Relation), Name-Columns),
      maplist(any_cell, Columns, Cells),
      select_text(Columns, Cells, [where(false)], Query),
      atom_concat(Name, '_new', Delta)
    },
    create(Name, Query),
    create(Delta, Query).

any_cell(Column, cell(Column, 0, 0)).

% Each relation's newest facts are replaced once a round, so every rule starts from them just once.
update(Store, Rules, Relation, [Find, Add]) :-
    recall(table(Relation), Name-Columns),
    rules_rows(Store, Relation, Rules, Bag),
    ( Bag == none -> format(string(Rows), 'FROM ~w LIMIT 0', [Name]) ; Rows = Bag ),
    (   best_column(Relation, Place, Best)
    ->  better_rows(Name-Columns, Place-Best, Rows, New, Clear)
    ;   format(string(New), '(~w) EXCEPT FROM ~w', [Rows, Name]),
        Clear = ''
    ),
    format(string(Find), 'CREATE OR REPLACE TABLE ~w_new AS ~w', [Name, New]),
    format(string(Add), '~wINSERT INTO ~w FROM ~w_new', [Clear, Name, Name]).

% New has the best of Rows for each key, if the table has none as good. Clear removes those it had.
better_rows(Name-Columns, Place-Best, Rows, New, Clear) :-
    findall(Key, ( nth1(At, Columns, Column), At \== Place, column_name(At, Column, Key) ), Keys),
    findall(Same, ( member(Key, Keys), format(string(Same), 'o.~w = n.~w', [Key, Key]) ), Sames),
    atomic_list_concat(Keys, ', ', KeyList),
    atomic_list_concat(Sames, ' AND ', SameKey),
    Keys \== [],
    nth1(Place, Columns, Own),
    maplist(rank_text(Place, Own), [o, n], [OldRank, NewRank]),
    memberchk(Best-Order-AsGood, [min-'ASC'-'<=', max-'DESC'-'>=']),
    format(string(New),
           'FROM (SELECT DISTINCT ON (~w) * FROM (~w) n ORDER BY ~w ~w) n \c
            WHERE NOT EXISTS (FROM ~w o WHERE ~w AND ~w ~w ~w)',
           [KeyList, Rows, NewRank, Order, Name, SameKey, OldRank, AsGood, NewRank]),
    format(string(Clear), 'DELETE FROM ~w o USING ~w_new n WHERE ~w; ', [Name, Name, SameKey]).

column_name(Place, column(Kinds, _, _, _), Name) :-
    ( Letter = v ; Kinds \= [_], Letter = k ),
    atom_concat(Letter, Place, Name).

% In the standard order, 1.0 comes before 1, and the tag of a float is the greater.
rank_text(Place, column(Kinds, _, _, _), Alias, Text) :-
    (   Kinds = [_]
    ->  format(string(Text), '~w.v~d', [Alias, Place])
    ;   format(string(Text), 'row(~w.v~d, -~w.k~d)', [Alias, Place, Alias, Place])
    ).
