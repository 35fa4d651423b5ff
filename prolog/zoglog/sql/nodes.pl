:- module(zoglog_sql_nodes,
          [ with_nodes/1,               % :Goal
            remembered/3,               % +Key, -Value, :Goal
            remember/2,                 % +Key, +Value
            recall/2,                   % ?Key, ?Value
            node/4,                     % +Operator, +Operands, +Range, -Node
            framed_node/5,              % +Operator, +Operands, +Frame, +Range, -Node
            input/3,                    % +Text, +Range, -Node
            definition/3,               % +Node, -Operator, -Operands
            node_frame/2,               % +Node, -Frame
            deepest_frame/2,            % +Nodes, -Frame
            range/3,                    % +Node, -Low, -High
            and/3,                      % +A, +B, -Both
            or/3,                       % +A, +B, -Either
            not/2,                      % +A, -Opposite
            all/2,                      % +Conditions, -All
            any/2,                      % +Conditions, -Any
            exclusive/2,                % +A, +B
            case/4,                     % +If, +Then, +Else, -Node
            less/3,                     % +A, +B, -Condition
            equal/3                     % +A, +B, -Condition
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/internals', [trie_put/3]).

/** <module> SQL's expressions, each made once

A node is `true`, `false`, a number, symbol(Atom), or n(Id) for an operator with its operands. Equal
expressions are one node, so a rule that is unfolded twice costs nothing the second time.

Every number is a DOUBLE, and has a range Low-High that settles many comparisons before any row is
read. No operator raises an error. A node may be NULL or nonsense in a row where the conditions that
lead to it do not hold, and `false AND NULL` then keeps it from mattering.

A node has one value for each row of its frame. A frame is Depth-Id, and `0-0` has one row.
*/

:- meta_predicate with_nodes(0), remembered(+, -, 0).

%!  with_nodes(:Goal) is semidet.
%
%   Run Goal once. The nodes that it makes mean nothing afterwards.

with_nodes(Goal) :-
    trie_new(Trie),
    b_setval('$zoglog sql', nodes(Trie, 0)),
    once(Goal).

%!  remembered(+Key, -Value, :Goal) is semidet.
%!  remember(+Key, +Value) is det.
%!  recall(?Key, ?Value) is nondet.
%
%   Value is kept under Key as long as the nodes are. Goal finds it the first time.

remembered(Key, Value, Goal) :-
    b_getval('$zoglog sql', nodes(Trie, _)),
    (   trie_lookup(Trie, Key, Found)
    ->  Value = Found
    ;   copy_term(Key, Kept),
        once(Goal),
        trie_put(Trie, Kept, Value)
    ).

remember(Key, Value) :-
    b_getval('$zoglog sql', nodes(Trie, _)),
    trie_put(Trie, Key, Value).

recall(Key, Value) :-
    b_getval('$zoglog sql', nodes(Trie, _)),
    ( ground(Key) -> trie_lookup(Trie, Key, Found) ; trie_gen(Trie, Key, Found) ),
    Value = Found.

%!  node(+Operator, +Operands:list, +Range, -Node) is det.
%!  framed_node(+Operator, +Operands:list, +Frame, +Range, -Node) is det.
%!  input(+Text, +Range, -Node) is det.
%
%   Node applies Operator, which text.pl can write. An input is Text, such as a column's name.

node(Operator, Operands, Range, Node) :-
    deepest_frame(Operands, Frame),
    framed_node(Operator, Operands, Frame, Range, Node).

framed_node(Operator, Operands, Frame, Range, n(Id)) :-
    b_getval('$zoglog sql', Store),
    Store = nodes(Trie, Count),
    (   trie_lookup(Trie, made(Operator, Operands), Found)
    ->  Id = Found
    ;   Id is Count + 1,
        nb_setarg(2, Store, Id),
        trie_insert(Trie, n(Id), node(Operator, Operands, Frame, Range)),
        trie_insert(Trie, made(Operator, Operands), Id)
    ).

input(Text, Range, Node) :-
    node(input(Text), [], Range, Node).

%!  definition(+Node, -Operator, -Operands:list) is semidet.
%!  node_frame(+Node, -Frame) is det.
%!  deepest_frame(+Nodes:list, -Frame) is det.
%!  range(+Node, -Low:number, -High:number) is det.
%
%   A constant has no definition. A range that reaches 1e150 may go on for ever.

definition(n(Id), Operator, Operands) :-
    recall(n(Id), node(Operator, Operands, _, _)).

node_frame(Node, Frame) :-
    ( Node = n(_) -> recall(Node, node(_, _, Frame, _)) ; Frame = 0-0 ).

deepest_frame(Nodes, Frame) :-
    foldl(deeper, Nodes, 0-0, Frame).

deeper(Node, Frame0, Frame) :-
    node_frame(Node, Own),
    ( Own @> Frame0 -> Frame = Own ; Frame = Frame0 ).

range(Node, Low, High) :-
    (   number(Node)
    ->  Low is max(-1.0e150, min(Node, 1.0e150)),
        High = Low
    ;   Node = n(_),
        recall(Node, node(_, _, _, Least-Most))
    ->  Low = Least,
        High = Most
    ;   Low = -1.0e150,
        High = 1.0e150
    ).

		 /*******************************
		 *          CONDITIONS          *
		 *******************************/

%!  and(+A, +B, -Both) is det.
%!  or(+A, +B, -Either) is det.
%!  not(+A, -Opposite) is det.
%!  all(+Conditions:list, -All) is det.
%!  any(+Conditions:list, -Any) is det.

and(A, B, Both) :-
    junction(and, true, false, A, B, Both).

or(A, B, Either) :-
    junction(or, false, true, A, B, Either).

junction(Operator, Neutral, Decisive, A, B, Node) :-
    (   ( A == Decisive ; B == Decisive )
    ->  Node = Decisive
    ;   A == Neutral
    ->  Node = B
    ;   B == Neutral
    ->  Node = A
    ;   remembered(junction(Operator, A, B), Node, joined(Operator, Neutral, A, B, Node))
    ).

joined(Operator, Neutral, A, B, Node) :-
    (   member(Known-Other, [A-B, B-A]),
        follows(Known, Neutral, Other, Truth)
    ->  ( Truth == Neutral -> Node = Known ; Node = Truth )
    ;   node(Operator, [A, B], none, Node)
    ).

not(A, Opposite) :-
    (   opposite(A, Found)
    ->  Opposite = Found
    ;   definition(A, not, [Found])
    ->  Opposite = Found
    ;   node(not, [A], none, Opposite)
    ).

opposite(true, false).
opposite(false, true).

all(Conditions, All) :-
    foldl(after(and), Conditions, true, All).

any(Conditions, Any) :-
    foldl(after(or), Conditions, false, Any).

after(Operator, B, A, Node) :-
    call(Operator, A, B, Node).

%!  exclusive(+A, +B) is semidet.
%
%   It is evident that A and B never both hold.

exclusive(A, B) :-
    and(A, B, Both),
    Both == false.

% Where Known has the truth value Given, Node has Truth.
follows(Known, Given, Node, Truth) :-
    phrase(facts(Known, Given), Facts),
    truth(Node, Facts, 5, Truth).

facts(Node, Truth) -->
    { definition(Node, Operator, Operands) },
    [fact(Node, Operator, Operands, Truth)],
    (   { Operator == not, Operands = [A], opposite(Truth, Other) }
    ->  facts(A, Other)
    ;   { neutral(Operator, Truth), Operands = [A, B] }
    ->  facts(A, Truth),
        facts(B, Truth)
    ;   []
    ).

neutral(and, true).
neutral(or, false).

truth(Node, Facts, Depth, Truth) :-
    (   memberchk(fact(Node, _, _, Found), Facts)
    ->  Truth = Found
    ;   Depth > 0,
        Deeper is Depth - 1,
        definition(Node, Operator, Operands),
        operator_truth(Operator, Operands, Facts, Deeper, Truth)
    ->  true
    ).

operator_truth(not, [A], Facts, Depth, Truth) :-
    truth(A, Facts, Depth, Other),
    opposite(Other, Truth).
operator_truth(=, [A, Constant], Facts, _, false) :-
    Constant \= n(_),
    member(fact(_, =, [A, Other], true), Facts),
    Other \= n(_).
operator_truth(<, [A, B], Facts, _, Truth) :-
    (   number(B),
        member(fact(_, <, [A, Limit], Truth), Facts),
        number(Limit),
        ( Truth == true -> Limit =< B ; Limit >= B )
    ;   number(A),
        member(fact(_, <, [Limit, B], Truth), Facts),
        number(Limit),
        ( Truth == true -> Limit >= A ; Limit =< A )
    ).
operator_truth(Operator, [A, B], Facts, Depth, Truth) :-
    neutral(Operator, Neutral),
    (   truth(A, Facts, Depth, First)
    ->  ( First == Neutral -> truth(B, Facts, Depth, Truth) ; Truth = First )
    ;   truth(B, Facts, Depth, Truth),
        Truth \== Neutral
    ).

%!  case(+If, +Then, +Else, -Node) is det.
%
%   Node is Then where If holds, and otherwise Else.

case(If, Then, Else, Node) :-
    (   ( If == true ; Then == Else )
    ->  Node = Then
    ;   If == false
    ->  Node = Else
    ;   Else == false
    ->  and(If, Then, Node)
    ;   Then == true
    ->  or(If, Else, Node)
    ;   ( Then == false ; Else == true ; definition(If, not, _) )
    ->  not(If, Unless),
        case(Unless, Else, Then, Node)
    ;   range(Then, Low1, High1),
        range(Else, Low2, High2),
        Low is min(Low1, Low2),
        High is max(High1, High2),
        node(case, [If, Then, Else], Low-High, Node)
    ).

%!  less(+A, +B, -Condition) is det.
%!  equal(+A, +B, -Condition) is det.
%
%   Condition compares two numbers. equal/3 also takes two atoms' codes, or two conditions.

less(A, B, Condition) :-
    range(A, LowA, HighA),
    range(B, LowB, HighB),
    (   HighA < LowB
    ->  Condition = true
    ;   ( A == B ; LowA >= HighB )
    ->  Condition = false
    ;   node(<, [A, B], none, Condition)
    ).

equal(A, B, Condition) :-
    msort([A, B], Sorted),
    (   Sorted = [First, n(Id)], First \= n(_)
    ->  same(n(Id), First, Condition)
    ;   Sorted = [First, Second],
        same(First, Second, Condition)
    ).

% If one of them is a constant, then B is.
same(A, B, Condition) :-
    (   A == B
    ->  Condition = true
    ;   A \= n(_)
    ->  ( number(A), number(B), A =:= B -> Condition = true ; Condition = false )
    ;   B == true
    ->  Condition = A
    ;   B == false
    ->  not(A, Condition)
    ;   range(A, LowA, HighA),
        range(B, LowB, HighB),
        ( HighA < LowB ; HighB < LowA )
    ->  Condition = false
    ;   node(=, [A, B], none, Condition)
    ).
