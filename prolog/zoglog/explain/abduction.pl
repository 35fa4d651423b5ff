:- module(zoglog_explain_abduction,
          [ missing_facts/2,            % +Module:Goal, -Facts
            holds_with/2                % +Facts, +Module:Goal
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [is_set/1, member/2, reverse/2]).
:- use_module('../program/analyses', [steadily/2]).
:- use_module('../program/effects', [effect_free/1, reachable/2]).
:- use_module('../program/goals', [called_goal/3, goal_form/3]).
:- use_module('../program/internals', [in_transaction/0]).
:- use_module('../program/modules', [program_root/2]).
:- use_module('../program/outside', [outside/1]).
:- use_module('../program/predicates', [predicate_kind/2, program_clause/3]).
:- use_module('../program/transactions', [suppose/3]).

/** <module> The fewest facts that would make a goal hold

Abduction proposes one, two and then three ground facts of predicates that have no rules. It reads
cuts and negations loosely, so each proposal is then tried for real: the facts are added in a
snapshot, in an engine whose tables are its own.
*/

%!  missing_facts(+Goal, -Facts:list) is semidet.
%
%   Goal, a Module:Body that fails, holds once Facts are added. Fails if a bounded search finds
%   no such facts, or if Goal has side effects, calls Python or is a fact itself.

missing_facts(Module:Goal, Facts) :-
    \+ ( goal_form(Module, Goal, user(Definer)), predicate_kind(Definer:Goal, facts) ),
    effect_free(Module:Goal),
    \+ cannot_be_tried(Module:Goal),
    between(1, 3, Count),
    outcome(Module:Goal, Count, [], Outcome),
    Outcome \== complete,
    !,                                  % after a search that ran out, more might not be the fewest
    Outcome = holds(Proposal),
    maplist(strip, Proposal, Facts).

% The first proposal mostly holds, so the search for three more waits until it has been tried.
outcome(Goal, Count, Tried, Outcome) :-
    ( Tried == [] -> Most = 1 ; Most = 4 ),
    proposals(Goal, Count, Most, Proposals, End),
    (   member(Proposal, Proposals),
        \+ memberchk(Proposal, Tried),
        holds_with(Proposal, Goal)
    ->  Outcome = holds(Proposal)
    ;   Tried == [],
        Proposals \== []
    ->  outcome(Goal, Count, Proposals, Outcome)
    ;   Outcome = End
    ).

strip(_:Fact, Fact).

cannot_be_tried(Goal) :-
    reachable(Goal, Predicates),
    member(Module:Name/Arity, Predicates),
    functor(Head, Name, Arity),
    ( predicate_property(Module:Head, tabled(shared)) ; predicate_kind(Module:Head, primitive) ).

proposals(Module:Goal, Count, Most, Proposals, End) :-
    length(Slots, Count),
    Found = found([]),
    copy_term(Goal, Copy),
    steadily(Module,
             call_with_inference_limit(propose(Module:Copy, Slots, Most, Found), 200_000, Result)),
    ( Result == inference_limit_exceeded -> End = ran_out ; End = complete ),
    arg(1, Found, Latest),
    reverse(Latest, Proposals).

propose(Module:Goal, Slots, Most, Found) :-
    (   member(Depth, [1, 3, 25]),      % the most direct first
        abduced(Goal, Module, Depth-[], []-Slots, Assumed-[]),
        ground(Assumed),
        is_set(Assumed),
        reverse(Assumed, Proposal),
        arg(1, Found, Earlier),
        \+ memberchk(Proposal, Earlier),
        nb_setarg(1, Found, [Proposal|Earlier]),
        length([Proposal|Earlier], Most),
        !
    ;   true
    ).

% abduced(+Goal, +Module, +Depth-Ancestors)// threads Assumed-FreeSlots.
abduced(Goal, Module, Above, State0, State) :-
    goal_form(Module, Goal, Form),
    (   alternatives(Form, Module, Goals)
    ->  member(Context:Inner, Goals),
        abduced(Inner, Context, Above, State0, State)
    ;   Form = and(A, B)
    ->  abduced(A, Module, Above, State0, State1),
        abduced(B, Module, Above, State1, State)
    ;   Form = user(Definer)
    ->  predicate_kind(Definer:Goal, Kind),
        (   assumed(Kind, Definer:Goal, Above, State0, State)
        ;   holds(Definer:Goal),
            State = State0
        )
    ;   holds(Module:Goal),
        State = State0
    ).

alternatives(or(A, B), Module, [Module:A, Module:B]).
alternatives(if(If, Then, Else), Module, [Module:(If, Then), Module:(\+ If, Else)]).
alternatives(soft(If, Then, Else), Module, [Module:(If, Then), Module:(\+ If, Else)]).
alternatives(in(Module, Goal), _, [Module:Goal]).
alternatives(filter(Goal, _, _), Module, [Module:Goal]).
alternatives(call(Closure, Extra), Module, [Goal]) :-
    called_goal(Module, call(Closure, Extra), Goal).

assumed(facts, Fact, _, Assumed-Slots, State) :-
    (   member(Fact, Assumed),
        State = Assumed-Slots
    ;   Slots = [_|Fewer],
        term_variables(Fact, Open),
        length(Open, Unknown),
        Unknown =< 6,                   % the rules would have to invent a whole row
        \+ ( ground(Fact), holds(Fact) ),
        State = [Fact|Assumed]-Fewer
    ).
assumed(tabled, Goal, Above, State0, State) :-
    assumed(rules, Goal, Above, State0, State).
assumed(rules, Definer:Goal, Depth-Above, State0, State) :-
    succ(Deeper, Depth),
    \+ ( member(Ancestor, Above), Ancestor =@= Goal ),
    copy_term_nat(Goal, Call),
    program_clause(Definer:Goal, Body, _),
    abduced(Body, Definer, Deeper-[Call|Above], State0, State),
    State \== State0.

holds(Goal) :-
    catch(Goal, Ball, ( Ball == inference_limit_exceeded, throw(Ball) )).

%!  holds_with(+Facts:list, +Goal) is semidet.
%
%   Goal, a Module:Body, would hold if each Module:Fact of Facts were added. An engine of its own
%   spares this one's tables, but would not see this one's transaction.

holds_with(Facts, Module:Goal) :-
    program_root(Module, Root),
    findall(add(Fact), member(Fact, Facts), Changes),
    Try = suppose(Root, Changes, tried(Module:Goal)),
    \+ \+ ( in_transaction -> call(Try) ; outside(Try) ).

tried(Goal) :-
    call_with_inference_limit(holds(Goal), 5_000_000, Result),
    Result \== inference_limit_exceeded.
