:- module(zoglog_program_graphs,
          [ components/3                % :Successors, +Starts, -Components
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2]).

/** <module> The strongly connected components of a graph, by Tarjan's algorithm
*/

:- meta_predicate components(2, +, -).

%!  components(:Successors, +Starts:list, -Components:list(list)) is det.
%
%   Components group the nodes that Starts reach by whether they reach one another. Each comes
%   after those that it leads to. call(Successors, Node, Nodes) is called once for each node, which
%   is a ground term.

components(Successors, Starts, Components) :-
    trie_new(Marks),
    foldl(visit(Successors, Marks), Starts, s(0, [], Components, 0), s(_, _, [], _)).

% The state is s(Next index, Stack, Components to come, Least index reached).
visit(Successors, Marks, Node, s(Index, Stack0, Found0, Low0), s(Next, Stack, Found, Low)) :-
    (   trie_lookup(Marks, Node, Mark)
    ->  s(Next, Stack, Found) = s(Index, Stack0, Found0),
        ( Mark == done -> Low = Low0 ; Low is min(Low0, Mark) )
    ;   trie_insert(Marks, Node, Index),
        once(call(Successors, Node, Nodes)),
        Later is Index + 1,
        foldl(visit(Successors, Marks), Nodes, s(Later, [Node|Stack0], Found0, Index),
              s(Next, Stack1, Found1, Reached)),
        Low is min(Low0, Reached),
        (   Reached < Index
        ->  Stack-Found = Stack1-Found1
        ;   once(append(Others, [Node|Stack], Stack1)),
            forall(member(Member, [Node|Others]), trie_update(Marks, Member, done)),
            Found1 = [[Node|Others]|Found]
        )
    ).
