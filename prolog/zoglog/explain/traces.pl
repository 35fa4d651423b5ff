:- module(zoglog_explain_traces,
          [ trace_trees//3,             % +Trace, +Prover, +Tabled
            trace_height/4              % +Trace, +Prover, -Height, -Premises
          ]).
:- use_module(library(apply), [foldl/4, include/3]).
:- use_module(library(lists), [append/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/sources', [clause_source/2, fact_source/2]).
:- use_module('../proof/hooks', []).
:- use_module('../proof/lines', [guard_shown/4]).
:- use_module('../proof/wording', [small/1]).
:- use_module(instrument, [clause_trace/6]).

/** <module> From the trace of a run to the trees of its proof

Traces are described in instrument.pl, and trees in proof/steps.pl.
*/

%!  trace_trees(+Trace:list, +Prover, +Tabled)// is det.
%
%   The trees of the goals in Trace. An answer from a table is left as
%   `ref(Tabled(Definer:Answer, Call))`, for a Tabled of `tabled` or `settled`. `shared(Trie)` is
%   as `tabled`, but a ground goal that comes again refers to its first proof, unread.

trace_trees([], _, _) --> [].
trace_trees([Item|Items], Prover, Tabled) -->
    item(Item, Prover, Tabled),
    trace_trees(Items, Prover, Tabled).

item(call(Definer:Goal, Packed), Prover, Tabled) -->
    (   { Tabled = shared(Seen), small(Goal), ground(Goal) }
    ->  (   { trie_lookup(Seen, Definer:Goal, _) }
        ->  [ref(Definer:Goal)]
        ;   { unpacked(Definer:Goal, Packed, Prover, Tabled, [Tree], []),
              trie_update(Seen, Definer:Goal, true)
            },
            [named(Definer:Goal, Tree)]
        )
    ;   unpacked(Definer:Goal, Packed, Prover, Tabled)
    ).
item(clause(Goal, Ref, Trace), Prover, Tabled) -->
    by_clause(Goal, Ref, Trace, [], Prover, Tabled).
item(fact(Definer:Goal), _, _) -->
    { fact_source(Definer:Goal, Source) },
    [node(fact, Goal, Source, [], [])].
item(named(Goal, Trace), Prover, Tabled) -->
    { trace_trees(Trace, Prover, Tabled, [Tree], []) },
    (   { Tree = node(fact, _, Source, Data, []) }
    ->  [node(fact, Goal, Source, Data, [])]
    ;   [Tree]
    ).
item(test(Module:Goal), _, _) -->
    (   { zoglog_proof_hooks:goal_tree(Module:Goal, Tree) }
    ->  [Tree]
    ;   [node(test, Goal, none, [], [])]
    ).
item(absent(Module:Goal), _, _) -->
    [node(absent, Goal, in(Module), [], [])].
item(tabled(Definer:_, Call, Answer), _, Tabled) -->
    {   Tabled == settled
    ->  Key = settled(Definer:Answer, Call)
    ;   Key = tabled(Definer:Answer, Call)
    },
    [ref(Key)].
item(branch(Taken, First, Second), Prover, Tabled) -->
    { arg(Taken, First-Second, Trace) },
    trace_trees(Trace, Prover, Tabled).
item(late(_, Trace), Prover, Tabled) -->
    trace_trees(Trace, Prover, Tabled).
item(collected(Module:Goal, Inner, Bag), Prover, Tabled) -->
    { bag_trace(Bag, Inner, Count, Trace),
      trace_trees(Trace, Prover, Tabled, Children, [])
    },
    [node(aggregate, Goal, in(Module), [solutions=Count], Children)].
item(mapped(_:Goal, Traces), Prover, Tabled) -->
    { append(Traces, Trace),
      trace_trees(Trace, Prover, Tabled, Children, [])
    },
    [node(aggregate, Goal, none, [], Children)].

unpacked(Definer:Goal, Packed, Prover, Tabled) -->
    { clause_trace(Prover, Packed, Head, Ref, Trace, Guards),
      ( Head = Goal -> true ; true )    % fails only if setarg/3 has since changed an argument
    },
    by_clause(Definer:Goal, Ref, Trace, Guards, Prover, Tabled).

by_clause(Definer:Goal, Ref, Trace, Guards, Prover, Tabled) -->
    { trace_trees(Trace, Prover, Tabled, Premises, []),
      foldl(guard_tree(Definer:Goal), Guards, Children, Premises),
      (   clause_property(Ref, erased)
      ->  Source = none
      ;   clause_source(Ref, Source)
      ),
      (   Children == [],
          ( Source == none ; clause_property(Ref, fact) )
      ->  Kind = fact
      ;   Kind = rule
      )
    },
    [node(Kind, Goal, Source, [], Children)].

% A clause that follows `Head :- Guard, !, ...` rests on Guard having failed. That is tried again,
% as the answer's arguments may not be those of the call.
guard_tree(Definer:Goal, guard(Head, Guard, Open), Trees, Rest) :-
    (   guard_shown(Head, Guard, Goal, Open),
        effect_free(Definer:Guard),
        catch(\+ Definer:Guard, _, fail)
    ->  Trees = [node(absent, \+ Guard, none, [guard= @(true)], [])|Rest]
    ;   Trees = Rest
    ).

bag_trace(bag(Found, Limit, cell(_, Cells), _), Inner, Count, Trace) :-
    cells_list(Cells, Solutions),
    (   Limit == inf
    ->  include(in_group(Inner), Solutions, Group),
        length(Group, Count)
    ;   Group = Solutions,
        Count = Found
    ),
    pairs_values(Group, Traces),
    append(Traces, Trace).

cells_list(end, []).
cells_list(cell(Solution, Cells), [Solution|Solutions]) :-
    cells_list(Cells, Solutions).

in_group(Inner, Solution-_) :-
    \+ Inner \= Solution.

%!  trace_height(+Trace:list, +Prover, -Height:integer, -Premises:list) is det.
%
%   Height is that of Trace's trees without the proofs of tabled goals. Premises has a
%   premise(Depth, Definer:Answer, Call) for each of those, which has Depth steps above it.

trace_height(Trace, Prover, Height, Premises) :-
    heights(Trace, Prover, 0, 0-Premises, Height-[]).

heights(Trace, Prover, Depth, State0, State) :-
    foldl(height(Prover, Depth), Trace, State0, State).

height(Prover, Depth, Item, Height0-Premises0, State) :-
    (   Item = tabled(Definer:_, Call, Answer)
    ->  Premises0 = [premise(Depth, Definer:Answer, Call)|Premises],
        State = Height0-Premises
    ;   item_below(Item, Prover, Steps, Trace),
        Deeper is Depth + Steps,
        Height is max(Height0, Deeper),
        heights(Trace, Prover, Deeper, Height-Premises0, State)
    ).

item_below(call(_, Packed), Prover, 1, Trace) :- clause_trace(Prover, Packed, _, _, Trace, _).
item_below(clause(_, _, Trace), _, 1, Trace).
item_below(fact(_), _, 1, []).
item_below(named(_, Trace), _, 0, Trace).
item_below(test(_), _, 1, []).
item_below(absent(_), _, 1, []).
item_below(branch(Taken, First, Second), _, 0, Trace) :- arg(Taken, First-Second, Trace).
item_below(late(_, Trace), _, 0, Trace).
item_below(collected(_, Inner, Bag), _, 1, Trace) :- bag_trace(Bag, Inner, _, Trace).
item_below(mapped(_, Traces), _, 1, Trace) :- append(Traces, Trace).
