:- module(zoglog_sql_streams,
          [ outcome/4,                  % +Holds, +Term, +Doubt, -Stream
            guarded//2,                 % +Stream, +Condition
            continued//3,               % +Stream, +Frame, :Next
            merged/3,                   % +Mode, +Stream0, -Stream
            first_only/2,               % +Stream, -First
            stream_holds/2,             % +Stream, -Condition
            stream_doubt/2,             % +Stream, -Condition
            in_some_row/3,              % +Frame, +Condition, -Some
            in_best_row/5,              % +Frame, +Condition, +Key, +Value0, -Value
            best_node/5,                % +Frame, +Condition, +Key, +Node0, -Node
            reduced/5                   % +Frame, +Function, +Operands, +Range, -Node
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/4, partition/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(lookups, [frame_definition/2]).
:- use_module(nodes).
:- use_module(values, [chosen/4, map_nodes/3, value_nodes/2]).

/** <module> A goal's solutions, for all rows at once

A stream lists what a goal does, in Prolog's order:

  | yes(If, Term)       | it has the solution Term in the rows where If holds |
  | doubt(If)           | where If holds, SQL cannot tell how it goes on, and what follows is void |
  | each(Frame, Stream) | it does Stream for each matching row of a table, in the table's order |

It is always safe to add a doubt, or to move one forward. No two entries share a variable.
*/

:- meta_predicate continued(+, +, 3, ?, ?).

%!  outcome(+Holds, +Term, +Doubt, -Stream) is det.
%
%   Stream has at most one solution.

outcome(Holds, Term, Doubt, Stream) :-
    phrase(guarded([doubt(Doubt), yes(Holds, Term)], true), Stream).

%!  guarded(+Stream, +Condition)// is det.
%
%   Stream, in the rows where Condition holds.

guarded([], _) --> [].
guarded([Entry|Entries], Condition) -->
    guarded_entry(Entry, Condition),
    guarded(Entries, Condition).

guarded_entry(yes(If, Term), Condition) -->
    { and(Condition, If, Both) },
    ( { Both == false } -> [] ; [yes(Both, Term)] ).
guarded_entry(doubt(If), Condition) -->
    { and(Condition, If, Both) },
    ( { Both == false } -> [] ; [doubt(Both)] ).
guarded_entry(each(Frame, Stream), Condition) -->
    { phrase(guarded(Stream, Condition), Inner) },
    each(Frame, Inner).

each(Frame, Stream) -->
    ( { Stream == [] } -> [] ; [each(Frame, Stream)] ).

%!  continued(+Stream, +Frame, :Next)// is det.
%
%   Stream, whose frame is Frame, with the stream of call(Next, Term, Own, Later) in place of each
%   solution Term. Own is the frame of that solution.

continued([], _, _) --> [].
continued([Entry|Entries], Frame, Next) -->
    continued_entry(Entry, Frame, Next),
    continued(Entries, Frame, Next).

continued_entry(yes(If, Term), Frame, Next) -->
    { call(Next, Term, Frame, Later) },
    guarded(Later, If).
continued_entry(doubt(If), _, _) --> [doubt(If)].
continued_entry(each(Frame, Stream), _, Next) -->
    { phrase(continued(Stream, Frame, Next), Inner) },
    each(Frame, Inner).

%!  merged(+Mode, +Stream0, -Stream) is det.
%
%   Stream has one entry for neighbours that never hold together, so that what follows is unfolded
%   once. If Mode is `set` and not `bag`, nobody counts the solutions, and repeats are one too.

merged(Mode, Stream0, Stream) :-
    phrase(inner_merged(Stream0, Mode), Flat),
    phrase(runs(Flat, Mode), Stream).

inner_merged([], _) --> [].
inner_merged([Entry|Entries], Mode) -->
    (   { Entry = each(Frame, Stream0) }
    ->  { merged(Mode, Stream0, Stream) },
        (   { Mode == set, repeats_itself(Frame, Stream) }
        ->  first_in_frame(Frame, Stream)
        ;   each(Frame, Stream)
        )
    ;   [Entry]
    ),
    inner_merged(Entries, Mode).

repeats_itself(Frame, Stream) :-
    partition(is_doubt, Stream, _, Solutions),
    (   Solutions = [yes(_, Term)]
    ->  value_nodes(Term, Nodes),
        \+ ( member(Node, Nodes), node_frame(Node, Frame) )
    ;   Solutions == []
    ).

is_doubt(doubt(_)).

runs([], _) --> [].
runs([Entry|Entries], Mode) -->
    (   { Entry = yes(If, _) }
    ->  run(Entries, Mode, [If], Entry)
    ;   [Entry],
        runs(Entries, Mode)
    ).

% Conditions are those of the entries that the solution was merged from.
run(Entries, Mode, Conditions, yes(If, Term)) -->
    (   { doubts_before(Entries, Doubts, [yes(Also, Other)|Rest]),
          (   Mode == set,
              Term =@= Other
          ->  Either = Term
          ;   forall(member(Condition, Conditions), exclusive(Condition, Also)),
              either(Also, Other, Term, Either)
          )
        }
    ->  { or(If, Also, Some) },
        Doubts,
        run(Rest, Mode, [Also|Conditions], yes(Some, Either))
    ;   [yes(If, Term)],
        runs(Entries, Mode)
    ).

doubts_before(Entries, Doubts, Rest) :-
    (   Entries = [doubt(If)|Later]
    ->  Doubts = [doubt(If)|More],
        doubts_before(Later, More, Rest)
    ;   Doubts-Rest = []-Entries
    ).

% Fails unless the two terms have their variables in the same places.
either(If, Then, Else, Term) :-
    phrase(skeleton(Then, Shape), ThenParts),
    phrase(skeleton(Else, Other), ElseParts),
    Shape =@= Other,
    maplist(chosen(If), ThenParts, ElseParts, Parts),
    phrase(fleshed(Shape, Term), Parts).

skeleton(Term, Shape) -->
    (   { var(Term) }
    ->  { Shape = Term }
    ;   { ground(Term) }
    ->  [Term],
        { Shape = ground }
    ;   { compound_name_arguments(Term, Name, Arguments) },
        foldl(skeleton, Arguments, Shapes),
        { compound_name_arguments(Shape, Name, Shapes) }
    ).

fleshed(Shape, Term) -->
    (   { var(Shape) }
    ->  { Term = Shape }
    ;   { Shape == ground }
    ->  [Term]
    ;   { compound_name_arguments(Shape, Name, Shapes) },
        foldl(fleshed, Shapes, Arguments),
        { compound_name_arguments(Term, Name, Arguments) }
    ).

%!  first_only(+Stream, -First) is det.
%
%   First has the first solution of Stream: one doubt, then solutions of which at most one holds.

first_only(Stream, First) :-
    phrase(flattened(Stream), Flat),
    foldl(unless_found, Flat, first(false, false, []), first(_, Doubt, Solutions)),
    phrase(guarded([doubt(Doubt)], true), First, Solutions).

flattened([]) --> [].
flattened([Entry|Entries]) -->
    ( { Entry = each(Frame, Stream) } -> first_in_frame(Frame, Stream) ; [Entry] ),
    flattened(Entries).

unless_found(doubt(If), first(Found, Doubt0, Solutions), first(Found, Doubt, Solutions)) :-
    not(Found, Open),
    and(Open, If, Reached),
    or(Doubt0, Reached, Doubt).
unless_found(yes(If, Term), first(Found0, Doubt, Solutions0), first(Found, Doubt, Solutions)) :-
    or(Found0, If, Found),
    not(Found0, Open),
    and(Open, If, Reached),
    (   Reached == false
    ->  Solutions = Solutions0
    ;   append(Before, [yes(Earlier, Other)|After], Solutions0),
        either(Earlier, Other, Term, Either)
    ->  ( Solutions0 = [_] -> Some = Found ; or(Earlier, Reached, Some) ),
        append(Before, [yes(Some, Either)|After], Solutions)
    ;   Solutions = [yes(Reached, Term)|Solutions0]
    ).

first_in_frame(Frame, Stream) -->
    { first_only(Stream, First),
      stream_doubt([each(Frame, First)], Doubt),
      stream_holds(First, Holds),
      in_some_row(Frame, Holds, Some),
      findall(yes(If, Term),
              ( member(yes(Own, Inner), First),
                in_best_row(Frame, Holds, 0, Inner, Term),
                ( Own == Holds -> If = true ; best_node(Frame, Holds, 0, Own, If) )
              ),
              Solutions)
    },
    guarded([doubt(Doubt)], true),
    guarded(Solutions, Some).

%!  stream_holds(+Stream, -Condition) is det.
%!  stream_doubt(+Stream, -Condition) is det.
%
%   Condition holds where Stream has a solution, or a doubt.

stream_holds(Stream, Condition) :-
    any_entry(yes(If, _), If, Stream, Condition).

stream_doubt(Stream, Condition) :-
    any_entry(doubt(If), If, Stream, Condition).

any_entry(Pattern, If, Stream, Condition) :-
    findall(Each,
            ( member(Entry, Stream),
              (   Entry = each(Frame, Inner)
              ->  any_entry(Pattern, If, Inner, Own),
                  in_some_row(Frame, Own, Each)
              ;   Entry-Each = Pattern-If
              )
            ),
            Conditions),
    any(Conditions, Condition).

%!  in_some_row(+Frame, +Condition, -Some) is det.
%!  in_best_row(+Frame, +Condition, +Key, +Value0, -Value) is det.
%!  best_node(+Frame, +Condition, +Key, +Node0, -Node) is det.
%!  reduced(+Frame, +Function, +Operands:list, +Range, -Node) is det.
%
%   These sum up the rows of Frame, for each row of its parent. Value is Value0 in the first of the
%   rows where Condition holds and the node Key is least.

in_some_row(Frame, Condition, Some) :-
    (   Condition == false
    ->  Some = false
    ;   reduced(Frame, some, [Condition], none, Raw),
        node(otherwise, [Raw, false], none, Some)
    ).

in_best_row(Frame, Condition, Key, Value0, Value) :-
    map_nodes(best_node(Frame, Condition, Key), Value0, Value).

best_node(Frame, Condition, Key, Node0, Node) :-
    (   node_frame(Node0, Frame)
    ->  range(Node0, Low, High),
        (   number(Key)
        ->  reduced(Frame, first, [Node0, Condition], Low-High, Node)
        ;   reduced(Frame, best, [Node0, Key, Condition], Low-High, Node)
        )
    ;   Node = Node0
    ).

reduced(Frame, Function, Operands, Range, Node) :-
    frame_definition(Frame, scan(Parent, _, _)),
    framed_node(reduced(Frame, Function), Operands, Parent, Range, Node).
