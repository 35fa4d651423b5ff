:- module(zoglog_sql_statements,
          [ statements/4                % +Frame, +Nodes, -Statements, -Query
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, include/3, maplist/3, maplist/4,
                               partition/4
                              ]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(lists), [append/3, max_list/2, member/2, nth0/3, nth1/3]).
:- use_module(library(ordsets), [ord_intersection/3, ord_memberchk/2, ord_union/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys/2, pairs_keys_values/3]).
:- use_module(lookups, [frame_definition/2]).
:- use_module(nodes).
:- use_module(text, [node_text/2, node_text/3, operator_text/3]).

/** <module> The statements that compute nodes

Each frame is a temporary table. It has `a2` for its own row if its depth is 2, `a1` and `a0` for
the rows of the frames around it, `r` for the row of the table that it scans, and the nodes that are
still needed.

A node that needs a join comes one wave later than its operands. For each wave, one statement makes
the frame's table anew: it joins, and then computes in layers, so that a shared node is named once.

A step is Wave-Frame. Facts about the nodes are kept with them: step(Node), and for each of its uses
used(Node, Step, User).
*/

%!  statements(+Frame, +Nodes:list, -Statements:list, -Query:string) is det.
%
%   After Statements, Query gives `r` and Nodes for each row of Frame.

statements(Frame, Nodes, [Start|Statements], Query) :-
    maplist(within(Frame), Nodes, Own),
    frame_wave(Frame, _),
    forall(member(Node, Own), ( visit(Node), use(Node, inf-Frame, result) )),
    findall(Step-Node, recall(step(Node), Step), Pairs),
    msort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Steps),
    maplist(step_text(Sorted), Steps, Texts),
    once(append(Earlier, [_-Last], Texts)),
    Start = "CREATE OR REPLACE TEMP TABLE f0 AS SELECT 0 AS a0",
    maplist(creation, Earlier, Statements),
    maplist(column(''), Own, Columns),
    listed([r|Columns], List),
    format(string(Query), 'SELECT ~w FROM (~n~w)', [List, Last]).

creation((_-Id)-Query, Statement) :-
    format(string(Statement), 'CREATE OR REPLACE TEMP TABLE f~d AS~n~w', [Id, Query]).

		 /*******************************
		 *            WAVES             *
		 *******************************/

visit(Node) :-
    (   ( Node \= n(_) ; recall(step(Node), _) )
    ->  true
    ;   definition(Node, Operator, Operands),
        node_frame(Node, Frame),
        visit(Operator, Operands, Node, Frame)
    ).

% The operands of a join are read from tables that earlier waves have made.
visit(Operator, Operands, Node, Frame) :-
    (   Operator = scanned(_)
    ->  frame_definition(Frame, scan(Parent, _, Keys)),
        findall(Key, member(_-Key, Keys), Given),
        joined(Given, Parent, Node, Frame)
    ;   Operator = reduced(Inner, _)
    ->  joined(Operands, Inner, Node, Frame)
    ;   Operator = found(_, _, _)
    ->  joined(Operands, Frame, Node, Frame)
    ;   frame_wave(Frame, Start),
        foldl(ready(Frame), Operands, Start, Wave),
        remember(step(Node), Wave-Frame),
        forall(( Operator \= cell(_, _), nth1(Place, Operands, Operand) ),
               use(Operand, Wave-Frame, Node-Place))
    ).

joined(Operands, From, Node, Frame) :-
    maplist(within(From), Operands, Own),
    frame_wave(From, Start),
    foldl(ready(From), Own, Start, Last),
    Wave is Last + 1,
    remember(step(Node), Wave-Frame),
    remember(operands(Node), Own),
    forall(member(Operand, Own), use(Operand, Wave-Frame, join)).

% Own is a column of the table of Frame, or a constant.
within(Frame, Node, Own) :-
    (   ( Node \= n(_) ; node_frame(Node, Frame) )
    ->  Own = Node
    ;   framed_node(copy(Frame), [Node], Frame, none, Own)
    ).

frame_wave(Frame, Wave) :-
    (   Frame == 0-0
    ->  Wave = 0
    ;   framed_node(scanned(Frame), [], Frame, none, Row),
        visit(Row),
        recall(step(Row), Wave-_)
    ).

ready(Frame, Node, Wave0, Wave) :-
    visit(Node),
    (   recall(step(Node), Made-Own)
    ->  ( Own == Frame -> Wave is max(Wave0, Made) ; Wave is max(Wave0, Made + 1) )
    ;   Wave = Wave0
    ).

use(Node, Step, User) :-
    ( Node = n(_) -> remember(used(Node, Step, User), true) ; true ).

% The table that this step makes must have Node.
kept(Wave-Frame, Node) :-
    recall(used(Node, When-Where, _), _),
    (   When > Wave
    ->  true
    ;   When =:= Wave,
        Where \== Frame,
        \+ recall(step(Node), Wave-Frame)
    ),
    !.

		 /*******************************
		 *            LAYERS            *
		 *******************************/

step_text(All, Step-Nodes, Frame-Text) :-
    Step = Wave-Frame,
    partition(is_joined, Nodes, Joined, Computed),
    include(is_named(Step), Computed, Named),
    findall(Node, ( member((Made-Frame)-Node, All), Made =< Wave, kept(Step, Node) ), Kept),
    empty_assoc(None),
    foldl(layered, Named, Layered, None, _),
    findall(Node-Layer,
            (   member(Layer-(_-Reads), Layered), member(Node, Reads)
            ;   member(Node, Kept), Layer = inf
            ),
            Needs),
    sort(0, @>=, Needs, Latest),
    sort(1, @<, Latest, Lives),
    findall(Node, ( member(Node-_, Lives), \+ ord_memberchk(Node, Named) ), Given),
    joins_text(Step, Joined, Given, Base),
    keysort(Layered, Sorted),
    group_pairs_by_key(Sorted, Layers),
    foldl(layer_text(Frame, Lives), Layers, Texts, Given, _),
    chain([Base|Texts], Text).

is_joined(Node) :-
    definition(Node, Operator, _),
    functor(Operator, Name, _),
    memberchk(Name, [scanned, found, cell, reduced]).

is_named(Step, Node) :-
    (   kept(Step, Node)
    ->  true
    ;   findall(User, recall(used(Node, Step, User), _), [_, _|_])
    ).

% Nodes come in the order in which they were made, so each comes after its operands.
layered(Node, Layer-((Node-Text)-Reads), Layers0, Layers) :-
    recall(step(Node), Step),
    Found = reads([]),
    node_text(operand_column(Step, Layers0, Found), Node, Text),
    arg(1, Found, Reads),
    findall(Below, ( member(Read, Reads), get_assoc(Read, Layers0, Below) ), Belows),
    max_list([0|Belows], Highest),
    Layer is Highest + 1,
    put_assoc(Node, Layers0, Layer, Layers).

operand_column(Step, Layers, Found, Node, Name) :-
    ( get_assoc(Node, Layers, _) -> true ; recall(step(Node), Step) -> is_joined(Node) ; true ),
    arg(1, Found, Reads),
    setarg(1, Found, [Node|Reads]),
    column('', Node, Name).

layer_text(Frame, Lives, Layer-Entries, Text, Before, After) :-
    findall(Node, ( member(Node-Last, Lives), Last @> Layer ), Live),
    ord_intersection(Before, Live, Carried),
    maplist(column(''), Carried, Names),
    findall(Node-Item,
            ( member((Node-Expression)-_, Entries), aliased(Expression, Node, Item) ),
            Pairs),
    pairs_keys_values(Pairs, New, Items),
    ord_union(Carried, New, After),
    row_columns('', Frame, Rows),
    append(Rows, Names, Old),
    listed(Old, First),
    atomic_list_concat([First|Items], ',\n    ', List),
    Previous is Layer - 1,
    format(string(Text), 'SELECT ~w~n  FROM s~d', [List, Previous]).

chain(Texts, Text) :-
    once(append(Inner, [Last], Texts)),
    findall(Part,
            ( nth0(Layer, Inner, Query), format(string(Part), 's~d AS (~n  ~w)', [Layer, Query]) ),
            Parts),
    (   Parts == []
    ->  Text = Last
    ;   atomic_list_concat(Parts, ',\n', Tables),
        format(string(Text), 'WITH ~w~n~w', [Tables, Last])
    ).

		 /*******************************
		 *            JOINS             *
		 *******************************/

% The query that brings together the nodes Given. `p` is the frame's table so far, or its parent's.
joins_text(Step, Joined, Given, Text) :-
    Step = _-Frame,
    (   member(Row, Joined),
        definition(Row, scanned(_), _)
    ->  scan_text(Row, Frame, Own, Rows, From)
    ;   Own = Frame,
        Own = _-Id,
        row_columns('p.', Frame, Rows),
        format(string(From), 'f~d p', [Id])
    ),
    maplist(given_item(Step, Own), Given, Items, Sources),
    sort(Sources, Distinct),
    findall(Join, ( member(Source, Distinct), join_text(Source, Joined, Join) ), Joins),
    append(Rows, Items, Columns),
    listed(Columns, List),
    atomic_list_concat([From|Joins], '\n  ', Tables),
    format(string(Text), 'SELECT ~w~n  FROM ~w', [List, Tables]).

scan_text(Row, Depth-Id, Parent, Columns, From) :-
    frame_definition(Depth-Id, scan(Parent, Table, Keys)),
    Parent = _-Above,
    Row = n(Alias),
    pairs_keys(Keys, Places),
    matches(Row, Places, Tests),
    ( Tests == [] -> On = true ; atomic_list_concat(Tests, ' AND ', On) ),
    format(string(From), 'f~d p JOIN t~d j~d ON ~w', [Above, Table, Alias, On]),
    row_columns('p.', Parent, Outer),
    exclude(==('p.r'), Outer, Numbers),
    format(atom(Number), 'j~d.r', [Alias]),
    ( Depth == 1 -> Serial = Number ; Serial = 'row_number() OVER ()' ),
    format(atom(Own), '~w AS a~d', [Serial, Depth]),
    append(Numbers, [Own, Number], Columns).

matches(n(Alias), Places, Tests) :-
    recall(operands(n(Alias)), Operands),
    findall(Test,
            ( nth1(At, Places, Place),
              nth1(At, Operands, Operand),
              column('p.', Operand, Key),
              format(string(Test), 'j~d.v~d = ~w', [Alias, Place, Key])
            ),
            Tests).

given_item(Step, Own, Node, Item, Source) :-
    recall(step(Node), Made),
    definition(Node, Operator, Operands),
    (   Made == Step
    ->  joined_cell(Operator, Operands, Node, Cell, Source),
        aliased(Cell, Node, Item)
    ;   Made = _-Own
    ->  column('p.', Node, Item),
        Source = none
    ;   Made = _-Outer,
        Outer = Depth-_,
        format(atom(Prefix), 'u~d.', [Depth]),
        column(Prefix, Node, Item),
        Source = outer(Outer)
    ).

joined_cell(cell(Table, Name), [n(Alias)], _, Cell, row(n(Alias))) :-
    (   Table \== 0,
        definition(n(Alias), scanned(Frame), _),
        frame_definition(Frame, scan(_, 0, _))
    ->  format(string(Cell), 'j~d.t~d_~w', [Alias, Table, Name])
    ;   format(string(Cell), 'j~d.~w', [Alias, Name])
    ).
joined_cell(found(_, _, _), _, n(Alias), Cell, row(n(Alias))) :-
    format(string(Cell), 'j~d.r', [Alias]).
joined_cell(reduced(Depth-Id, _), _, Node, Cell, inner(Depth-Id)) :-
    format(atom(Prefix), 'g~d.', [Id]),
    column(Prefix, Node, Cell).

join_text(outer(Depth-Id), _, Text) :-
    format(string(Text), 'JOIN f~d u~d ON u~d.a~d = p.a~d', [Id, Depth, Depth, Depth, Depth]).
join_text(row(n(Alias)), _, Text) :-
    definition(n(Alias), found(Table, Places, Marks), _),
    matches(n(Alias), Places, Tests),
    atomic_list_concat(Tests, ' AND ', On),
    (   Marks == none
    ->  format(string(Rows), 't~d', [Table])
    ;   format(string(Rows), '(FROM t~d WHERE ~w < 2)', [Table, Marks])
    ),
    format(string(Text), 'LEFT JOIN ~w j~d ON ~w', [Rows, Alias, On]).
join_text(inner(Depth-Id), Joined, Text) :-
    findall(Item,
            ( member(Node, Joined),
              definition(Node, reduced(Depth-Id, Function), _),
              recall(operands(Node), Operands),
              maplist(column(''), Operands, Names),
              operator_text(over_rows(Function), Names, Aggregate),
              aliased(Aggregate, Node, Item)
            ),
            Items),
    listed(Items, List),
    Above is Depth - 1,
    format(string(Text), 'LEFT JOIN (SELECT a~d, ~w FROM f~d GROUP BY ALL) g~d ON g~d.a~d = p.a~d',
           [Above, List, Id, Id, Id, Above, Above]).

row_columns(Prefix, Depth-_, Columns) :-
    findall(Column,
            (   between(0, Depth, Each), atomic_list_concat([Prefix, a, Each], Column)
            ;   Depth > 0, atom_concat(Prefix, r, Column)
            ),
            Columns).

column(Prefix, Node, Text) :-
    ( Node = n(Id) -> atomic_list_concat([Prefix, n, Id], Text) ; node_text(Node, Text) ).

aliased(Expression, n(Id), Item) :-
    format(string(Item), '~w AS n~d', [Expression, Id]).

listed(Items, Text) :-
    atomic_list_concat(Items, ', ', Text).
