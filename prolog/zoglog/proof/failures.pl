:- module(zoglog_proof_failures,
          [ refuted/3                   % +Check, +Id, +Module:Goal
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth1/4, select/3]).
:- use_module('../program/columns', [shown_row/4]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/goals', [called_goal/3, disjuncts/3, goal_form/3, sequence/3]).
:- use_module('../program/internals', [cut_barrier/1]).
:- use_module('../program/predicates', [program_clause/3]).
:- use_module(claims).
:- use_module(grafts, [alike/2, is_tree/3]).
:- use_module(hooks, []).
:- use_module(replay, [clauses_claimed/4, fact_cited/3, replay//5]).
:- use_module(requirements, [later_requirements/3, open_result/3]).
:- use_module(running, [cut_off/4, or_trusted/4, runs/2, surely/3, trusted/3]).
:- autoload(grammars, [furthest_word/2]).

/** <module> Checking why a goal fails

A failed goal is called, to see that it has no solution. What lies under it is then held to the
goal's own form. A miss is a body whose first conditions are replayed as any proof is, up to one
that fails with the bindings and constraints that they leave. Any steps after that are a miss of
the later conditions that do not need the one that failed.
*/

%!  refuted(+Check, +Id, +Goal) is semidet.
%
%   Step Id says that Goal, a Module:Body, fails, and all that it says is so.

refuted(Check, Id, Goal) :-
    claim(Check, Id, claim(_, _, _, _, Data, _, _)),
    \+ memberchk(candidates=_, Data),
    refuted(Check, [], Goal, Id).

% Held are the steps of the conditions before Goal.
refuted(Check, Held, Module:Goal, Id) :-
    claim(Check, Id, claim(failed, _, _, _, _, _, _)),
    shows(Check, Id, Goal),
    entered(Check, Id),
    (   trusted(Check, Id, Module:Goal)
    ->  true
    ;   or_trusted(Check, Id, \+ runs(Check, Module:Goal), true)
    ->  true
    ;   blame(Check, Id, holds)
    ),
    opened(Check, Id, Calls),
    copy_term(Goal, Copy),
    (   maplist(held_tree(Check, 4), Held, Trees),
        zoglog_proof_hooks:goal_failure(Module:Goal, Trees, Tree),
        is_tree(Check, Id, Tree)
    ->  true
    ;   goal_form(Module, Copy, Form),
        causes(Form, Module:Copy, Id, Check)
    ->  true
    ;   blame(Check, Id, premises)
    ),
    closed(Check, Id, Calls).

% A hook looks only at the first few levels.
held_tree(Check, Depth, Id, node(Kind, Goal, Source, Data, Children)) :-
    claim(Check, Id, claim(Kind, Shown, _, Source, Data, _, Premises)),
    copy_term(Shown, Goal),
    (   succ(Deeper, Depth)
    ->  maplist(held_tree(Check, Deeper), Premises, Children)
    ;   Children = []
    ).

causes(Form, Module:Goal, Id, Check) :-
    (   plain_step(Check, Id, failed, [candidates=_], Premises)
    ->  ( Premises == [] -> true ; form_causes(Form, Module:Goal, Premises, Id, Check) )
    ;   Form = phrase(_, _, _)
    ->  claim(Check, Id, claim(_, _, _, none, Data, _, Premises)),
        exclude(=(candidates=_), Data, Claimed),
        furthest_word(Module:Goal, Furthest),
        alike(json(Furthest), Claimed),
        form_causes(Form, Module:Goal, Premises, Id, Check)
    ;   Form = user(Definer),           % a sole candidate is merged with its goal
        candidate(Check, Id, Definer:Goal)
    ).

form_causes(user(Definer), _:Goal, Premises, _, Check) :-
    !,
    maplist(user_cause(Check, Definer:Goal), Premises).
form_causes(in(Module, Row), _:Goal, [Id], _, Check) :-
    Goal = 'by name'(_, _),
    claim(Check, Id, claim(fact, _, _, _, _, _, _)),
    !,
    goal_form(Module, Row, user(Definer)),
    entered(Check, Id),
    near_fact(Check, Id, Definer:Row, Goal).
form_causes(not(Inner), Module:_, Premises, Id, Check) :-
    !,
    (   goal_form(Module, Inner, user(_))
    ->  maplist(obstacle(Check, Id, Module:Inner), Premises)
    ;   in_full(Check, replay(Check, Id, Module:Inner, open, none, Premises, []))
    ).
form_causes(collect(_, _, _), Module:Goal, [Actual], Id, Check) :-
    claim(Check, Actual, claim(aggregate, _, _, _, _, _, _)),
    !,
    open_result(Goal, Open, _),
    in_full(Check, replay(Check, Id, Module:Open, open, none, [Actual], [])).
form_causes(phrase(Body, List, Rest), Module:_, Premises, Id, Check) :-
    called_goal(Module, phrase(Body, List, Rest), Called),
    !,
    miss(Check, Id, Called, open, Premises).
form_causes(or(_, _), Module:Goal, Premises, _, Check) :-
    !,
    disjuncts(Module, Goal, Branches),
    foldl(branch(Check, Module), Premises, Branches, []).
form_causes(forall(If, Then), Module:_, Premises, Id, Check) :-
    !,
    append(Case, [Counterexample], Premises),
    in_full(Check, replay(Check, Id, Module:If, open, none, Case, [])),
    refuted(Check, Counterexample, Module:Then).
form_causes(map(Closure, 1, _, _), Module:maplist(_, List), [Premise], _, Check) :-
    !,
    is_list(List),
    member(Element, List),
    called_goal(Module, call(Closure, [Element]), Called),
    refuted(Check, Premise, Called).
form_causes(Form, Module:Goal, Premises, Id, Check) :-
    (   ( Form = catch(Inner, _, _) ; Form = filter(Inner, _, _) ; Form = collect(Inner, _, _) )
    ->  true
    ;   Inner = Goal
    ),
    miss(Check, Id, Module:Inner, open, Premises).

obstacle(Check, Id, Goal, Premise) :-
    copy_term(Goal, Copy),
    in_full(Check, replay(Check, Id, Copy, open, none, [Premise], [])).

branch(Check, Module, Id, Branches, Others) :-
    select(Branch, Branches, Others),
    may_be(Check, Id, Branch),
    refuted(Check, Id, Module:Branch),
    !.

user_cause(Check, Definer:Goal, Id) :-
    copy_term(Goal, Copy),
    entered(Check, Id),
    claim(Check, Id, claim(Kind, _, _, _, Data, _, _)),
    (   (   Kind == fact
        ->  near_fact(Check, Id, Definer:Copy, Copy)
        ;   \+ memberchk(candidates=_, Data),
            opened(Check, Id, Calls),
            candidate(Check, Id, Definer:Copy),
            shows(Check, Id, Copy),
            closed(Check, Id, Calls)
        )
    ->  true
    ;   blame(Check, Id, untrue)
    ).

near_fact(Check, Id, Definer:Goal, Written) :-
    claim(Check, Id, claim(fact, _, _, _, Data, _, [])),
    forall(member(Entry, Data), Entry == (instead= @(true))),
    Goal =.. [Name, Key|Others],
    nth1(Position, Others, _, Rest),
    nth1(Position, Changed, _, Rest),
    Near =.. [Name, Key|Changed],
    clause(Definer:Near, true),
    shown_row(Definer, Written, Near, Shown),
    may_be(Check, Id, Shown),
    shows(Check, Id, Shown),
    fact_cited(Check, Id, Definer:Near).

candidate(Check, Id, Definer:Goal) :-
    claim(Check, Id, claim(failed, _, _, _, Data, _, Premises)),
    forall(member(Entry, Data), memberchk(Entry, [clause= @(true), candidates=_])),
    clauses_claimed(Check, Id, Definer:Goal, Refs),
    member(Ref-Source, Refs),
    (   Premises = [Cut],
        claim(Check, Cut, claim(_, Shown, _, _, _, _, _)),
        Shown == !
    ->  plain_step(Check, Cut, failed, [clause= @(true)], []),
        ( cut_off(Check, Id, Definer:Goal, Ref) -> true ; trusted(Check, Id, Definer:Goal) ),
        clause(Definer:Goal, _, Ref)
    ;   program_clause(Definer:Goal, Body, Ref),
        miss(Check, Id, Definer:Body, Goal-Body, Premises)
    ),
    cited(Check, Id, Source).

miss(Check, Id, Body, Clause, Premises) :-
    once(( append(Held, [Failed|Later], Premises),
           claim(Check, Failed, claim(failed, _, _, _, Data, _, _))
         )),
    append(Held, [Failed], Steps),
    (   memberchk(candidates=Count, Data),
        \+ trusted(Check, Failed, Body)
    ->  ( all_fail_at(Check, Failed, Body, Count) -> true ; blame(Check, Failed, untrue) )
    ;   true
    ),
    Misses = zoglog_proof_failures:missed(Check, Held, later(Id, Body, Later)),
    in_full(Check, ( replay(Check, Id, Body, Clause, Misses, Steps, Left), Left == missed )).

:- public missed/5.

missed(Check, Held, later(Parent, Context:Body, Later), Module:Goal, Id) :-
    (   refuted(Check, Held, Module:Goal, Id)
    ->  true
    ;   goal_form(Module, Goal, Form),
        Form = soft(_, _, _),
        sequence(Form, Module, [Branches]),
        refuted(Check, Held, Branches, Id)
    ),
    (   Later == []
    ->  true
    ;   later_requirements(Body, Goal, Required),
        effect_free(Context:Required),
        copy_term(Required, Copy),
        miss(Check, Parent, Context:Copy, open, Later)
    ).

% Count solutions of Body's first conditions get as far as any does, and step Id is where one ends.
all_fail_at(Check, Id, Body, Count) :-
    Furthest = furthest(-1, 0, false),
    forall(( cut_barrier(Choice), ends([Body], 0, Choice, surely(Check, Id), Depth-Goal) ),
           counted(Furthest, Depth, ( may_be(Check, Id, Goal), shows(Check, Id, Goal) ))),
    Furthest = furthest(_, Found, true),
    Found == Count.

ends([Module:Goal|Goals], Depth, Choice, Run, End) :-
    goal_form(Module, Goal, Form),
    Deeper is Depth + 1,
    (   Form == cut
    ->  prolog_cut_to(Choice),
        ends(Goals, Depth, Choice, Run, End)
    ;   Goal \= 'by name'(_, _),
        Form \= phrase(_, _, _),
        sequence(Form, Module, Inner)
    *-> append(Inner, Goals, All),
        ends(All, Depth, Choice, Run, End)
    ;   Form = if(If, Then, Else)
    ->  (   call(Run, Module:If)
        ->  ends([Module:Then|Goals], Deeper, Choice, Run, End)
        ;   Else == fail
        ->  End = Depth-If
        ;   ends([Module:Else|Goals], Deeper, Choice, Run, End)
        )
    ;   call(Run, Module:Goal)
    *-> ends(Goals, Deeper, Choice, Run, End)
    ;   End = Depth-Goal
    ).

counted(Furthest, Depth, Shown) :-
    Furthest = furthest(Deepest, Before, Seen),
    (   Depth < Deepest
    ->  true
    ;   ( Depth > Deepest -> Count = 1 ; Count is Before + 1 ),
        ( ( Depth-Seen == Deepest-true ; Shown ) -> Found = true ; Found = false ),
        nb_setarg(1, Furthest, Depth),
        nb_setarg(2, Furthest, Count),
        nb_setarg(3, Furthest, Found)
    ).
