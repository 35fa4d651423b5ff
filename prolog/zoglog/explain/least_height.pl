:- module(zoglog_explain_least_height,
          [ tabled_tree/3,              % +Prover, +Key, -Tree
            forget_heights/0
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(instrument, [clause_proved/3]).
:- use_module(traces, [trace_height/4, trace_trees//3]).

/** <module> Proofs of least height for tabled goals

A table holds answers but not their proofs. Running the clauses of a call once more, with its
tabled subgoals answered from their tables, gives every way to derive each answer in one step.
Calls are expanded breadth first from the goal, and heights are lowered as ways are found. A proof
of height H uses no call more than H layers away, so the search stops there.
*/

:- thread_local
    names/1,                            % Trie from call(Goal) and answer(Goal) to Id
    expanded/2,                         % CallId, the Id-Call pairs that its clauses call
    way/4,                              % WayId, AnswerId, Height, Depth-AnswerId pairs
    way_trace/2,                        % WayId, Trace
    used_by/2,                          % AnswerId, WayId
    best/3.                             % AnswerId, Height, WayId

%!  forget_heights is det.
%
%   Drop what tabled_tree/3 has found in this thread.

forget_heights :-
    forall(member(Head, [names(_), expanded(_, _), way(_, _, _, _), way_trace(_, _),
                         used_by(_, _), best(_, _, _)]),
           retractall(Head)).

%!  tabled_tree(+Prover, +Key, -Tree) is det.
%
%   Tree is a proof of least height for the `tabled(Definer:Answer, Call)` that trace_trees//3
%   left open. Its own open keys are `settled(Definer:Answer, Call)`. An answer that no single
%   clause gives, such as a table's sum, is an `aggregate` step.

tabled_tree(Prover, tabled(Definer:Answer, Call), Tree) :-
    name_of(answer(Definer:Answer), Id),
    (   member(Start, [Answer, Call]),  % the answer is the narrower call, if it can be one
        name_of(call(Definer:Start), StartId),
        trie_new(Visited),
        catch(search([StartId-(Definer:Start)], 1, Id, Prover, Visited), _, fail)
    ->  tabled_tree(Prover, settled(Definer:Answer, Call), Tree)
    ;   Tree = node(aggregate, Answer, none, [], [])
    ).
tabled_tree(Prover, settled(Answer, _), Tree) :-
    name_of(answer(Answer), Id),
    best(Id, _, Way),
    way_trace(Way, Trace),
    trace_trees(Trace, Prover, settled, [Tree], []).

name_of(Key, Id) :-
    (   names(Trie)
    ->  true
    ;   trie_new(Trie),
        assertz(names(Trie))
    ),
    (   trie_lookup(Trie, Key, Id)
    ->  true
    ;   trie_property(Trie, value_count(Id)),
        trie_insert(Trie, Key, Id)
    ).

search(Layer, Depth, Goal, Prover, Visited) :-
    findall(Next,
            ( member(Id-Call, Layer),
              trie_insert(Visited, Id),
              expansion(Id, Call, Prover, Calls),
              member(Next, Calls)
            ),
            Deeper),
    (   best(Goal, Height, _),
        ( Height =< Depth + 1 ; Deeper == [] )
    ->  true
    ;   Deeper \== [],
        Further is Depth + 1,
        search(Deeper, Further, Goal, Prover, Visited)
    ).

expansion(Id, _, _, Calls) :-
    expanded(Id, Calls),
    !.
expansion(Id, Call, Prover, Calls) :-
    findall(Way, found_way(Prover, Call, Way), Unordered),
    keysort(Unordered, Ordered),        % a table's order depends on the process's history
    maplist(new_way, Ordered, Found),
    findall(Each, ( member(_-Called, Found), member(Each, Called) ), Repeated),
    sort(1, @<, Repeated, Calls),
    findall(Way, member(Way-_, Found), Ways),
    lower(Ways),
    assertz(expanded(Id, Calls)).

found_way(Prover, Call, (Call-Premises)-(Height-Trace)) :-
    clause_proved(Prover, Call, Trace),
    trace_height(Trace, Prover, Height, Premises).

new_way((Call-Premises)-(Height-Trace), Way-Called) :-
    name_of(answer(Call), Answer),
    flag(zoglog_way, Way, Way + 1),
    maplist(premise_names(Way), Premises, Needs, Called),
    assertz(way(Way, Answer, Height, Needs)),
    assertz(way_trace(Way, Trace)).

premise_names(Way, premise(Depth, Definer:Answer, Call), Depth-Id, CallId-(Definer:Call)) :-
    name_of(answer(Definer:Answer), Id),
    name_of(call(Definer:Call), CallId),
    assertz(used_by(Id, Way)).

lower([]).
lower([Way|Ways]) :-
    findall(User,
            ( member(Each, [Way|Ways]), lowered(Each, Answer), used_by(Answer, User) ),
            Affected),
    sort(Affected, Next),
    lower(Next).

lowered(Way, Answer) :-
    way(Way, Answer, Own, Needs),
    foldl(premise_height, Needs, Own, Height),
    \+ ( best(Answer, Known, _), Known =< Height ),
    retractall(best(Answer, _, _)),
    assertz(best(Answer, Height, Way)).

premise_height(Depth-Answer, Height0, Height) :-
    best(Answer, Below, _),
    !,
    Height is max(Height0, Depth + Below).
