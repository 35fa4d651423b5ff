:- module(zoglog_proof_checker,
          [ check_proof/3               % +Module, +Proof, :Run
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(library(terms), [mapsubterms/3]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/goals', [called_goal/3, cut_guard/2, goal_form/3]).
:- use_module('../program/predicates', [predicate_kind/2, program_clause/3]).
:- use_module('../program/sources', [clause_source/2, source_text/2]).
:- use_module(hooks, []).
:- use_module(wording, [goal_sentence/3, goal_text/3, small/1]).

/** <module> The proof checker

A proof is replayed from its query, in the order in which Prolog ran it, so that each test sees the
bindings that it saw then. The checker does not search: each step names its clause. What a step
claims is only compared with what the replay finds, and a proof never makes a side effect happen.

Negations, aggregates and the guards of earlier clauses have no proof to check, so those are called.
*/

:- meta_predicate check_proof(+, +, 1).

%!  check_proof(+Module, +Proof:list, :Run) is det.
%
%   Proof follows from the program of Module as it is now. Of a failure it is checked that the goal
%   fails, as does each condition said to, and that the facts cited are there. call(Run, Goal)
%   gives the solutions of a Module:Goal without its side effects.
%
%   @error zoglog(verification, bad_step(Id, Goal, Source, Reason))

check_proof(Module, Proof, Run) :-
    Check = zoglog_proof_checker:check_steps(Module, Proof, Run),
    (   zoglog_proof_hooks:verifying(Module, Proof, Check, Call)
    ->  call(Call)
    ;   call(Check)
    ).

check_steps(Module, Proof, Run) :-
    copy_term_nat(Proof, [Root|Rest]),
    Steps =.. [steps, Root|Rest],
    functor(Steps, _, Count),
    functor(Marks, marks, Count),
    Check = check(Module, Steps, Marks, [], Run),
    (   Root = step(_, failed, _, _, Data, _)
    ->  require(\+ memberchk(query=_, Data), differs, Root, Check),
        forall(member(Step, [Root|Rest]), failure_step(Step, Check))
    ;   replay(Root, Check),
        forall(member(Step, [Root|Rest]), worded_right(Step, Check))
    ).

replay(Root, Check) :-
    Check = check(Module, _, _, _, _),
    Root = step(_, Kind, Claim, Source, Data, Premises),
    (   memberchk(query=Text, Data)
    ->  require(catch(term_string(Query, Text, [module(Module)]), _, fail),
                unreadable, Root, Check)
    ;   copy_term(Claim, Query)
    ),
    (   Kind-Source == rule-none,
        \+ goal_form(Module, Query, user(_))
    ->  Ids = Premises
    ;   Ids = [0]
    ),
    require(body(Query, Module, Check, Ids, []), premises, Root, Check),
    arg(4, Check, Replayed),
    maplist(as_claimed(Check), Replayed),
    copy_term_nat(Query, Answer),
    require(Answer =@= Claim, differs, Root, Check).

as_claimed(Check, Goal-Claim-Step) :-
    require(\+ Goal \= Claim, differs, Step, Check).

require(Condition, Reason, Step, Check) :-
    (   call(Condition)
    ->  true
    ;   reject(Reason, Step, Check)
    ).

reject(Reason, step(Id, _, Goal, Source, _, _), check(Module, _, _, _, _)) :-
    goal_text(Module, Goal, Text),
    throw(error(zoglog(verification, bad_step(Id, Text, Source, Reason)), _)).

% body(+Goal, +Module, +Check)// consumes the ids of the steps that prove Goal.
body(Goal, Module, Check) -->
    { goal_form(Module, Goal, Form) },
    form(Form, Goal, Module, Check).

form(true, _, _, _) --> [].
form(cut, _, _, _) --> [].
form(and(A, B), _, M, Check) --> body(A, M, Check), body(B, M, Check).
form(or(A, B), _, M, Check) --> ( body(A, M, Check) ; body(B, M, Check) ).
form(if(If, Then, Else), _, M, Check) -->
    ( body((If, Then), M, Check) ; body((\+ If, Else), M, Check) ).
form(soft(If, Then, Else), Goal, M, Check) --> form(if(If, Then, Else), Goal, M, Check).
form(in(M, Goal), _, _, Check) --> body(Goal, M, Check).
form(filter(Goal, _, _), _, M, Check) --> body(Goal, M, Check).
form(call(Closure, Extra), _, M, Check) -->
    { called_goal(M, call(Closure, Extra), Context:Goal) },
    body(Goal, Context, Check).
form(phrase(Body, List, Rest), _, M, Check) -->
    { called_goal(M, phrase(Body, List, Rest), Context:Goal) },
    body(Goal, Context, Check).
form(catch(Try, Ball, Recover), Goal, M, Check) -->
    ( body(Try, M, Check) ; step(caught(Try, Ball), M:Goal, Check), body(Recover, M, Check) ).
form(not(Inner), Goal, M, Check) --> step(not(Inner), M:Goal, Check).
form(collect(Inner, _, _), Goal, M, Check) --> step(collect(Inner), M:Goal, Check).
form(forall(If, Then), Goal, M, Check) --> step(collect((If, Then)), M:Goal, Check).
form(map(Closure, Count, _, _), Goal, M, Check) --> step(map(Closure, Count), M:Goal, Check).
form(builtin, Goal, M, Check) --> step(builtin, M:Goal, Check).
form(user(Definer), Goal, _, Check) --> step(user, Definer:Goal, Check).

step(Form, Module:Goal, Check, [Id|Ids], Ids) :-
    Check = check(_, Steps, Marks, Replayed, _),
    step_claim(Id, Steps, Step, Claim),
    \+ Goal \= Claim,
    Position is Id + 1,
    arg(Position, Marks, Mark),
    (   Mark == open
    ->  reject(circular, Step, Check)
    ;   Mark == done(Module),
        ground(Claim)
    ->  Goal = Claim
    ;   setarg(Position, Marks, open),
        setarg(4, Check, [Goal-Claim-Step|Replayed]),
        arg(2, Step, Kind),
        (   memberchk(Kind, [asked, model, inference])
        ->  require(zoglog_proof_hooks:step_holds(Module:Goal, Step, Steps), untrue, Step, Check)
        ;   checked(Form, Kind, Module:Goal, Claim, Step, Check)
        ->  true
        ;   reject(untrue, Step, Check)
        ),
        setarg(Position, Marks, done(Module))
    ).

step_claim(Id, Steps, Step, Claim) :-
    Position is Id + 1,
    arg(Position, Steps, Step),
    arg(3, Step, Shown),
    (   small(Shown)
    ->  copy_term(Shown, Copy),
        mapsubterms(left_out, Copy, Claim)
    ;   Step = step(0, _, _, _, _, _)
    ->  Claim = Shown
    ;   sub_term_within(9, Shown, '...')
    ->  mapsubterms(left_out, Shown, Claim)
    ;   Claim = Shown
    ).

left_out(Term, _) :-
    Term == '...'.

sub_term_within(Depth, Term, Sought) :-
    (   Term == Sought
    ->  true
    ;   compound(Term),
        succ(Deeper, Depth),
        arg(_, Term, Argument),
        sub_term_within(Deeper, Argument, Sought)
    ).

checked(not(Inner), absent, Module:_, _, step(_, _, _, _, _, []), Check) :-
    \+ runs(Module:Inner, Check).
checked(caught(Try, Ball), test, Module:_, _, step(_, _, _, _, _, []), _) :-
    (   effect_free(Module:Try)
    ->  catch(( Module:Try, fail ), Ball, true)
    ;   true
    ).
checked(builtin, test, Goal, Claim, step(_, _, _, _, _, []), Check) :-
    predicate_property(Goal, visible),
    gives(Goal, Claim, Check).
checked(collect(Inner), aggregate, Module:Goal, Claim, step(_, _, _, _, _, Ids), Check) :-
    copy_term(Inner, General),
    gives(Module:Goal, Claim, Check),
    solutions(Ids, Module:General, Check).
checked(map(_, _), test, Goal, Claim, Step, Check) :-
    checked(builtin, test, Goal, Claim, Step, Check).
checked(map(Closure, Count), aggregate, Module:Goal, Claim, step(_, _, _, _, _, Ids), Check) :-
    gives(Module:Goal, Claim, Check),
    maplist(element(Module, Closure, Count, Check), Ids).
checked(user, test, Goal, Claim, Step, Check) :-
    predicate_kind(Goal, primitive),
    checked(builtin, test, Goal, Claim, Step, Check).
checked(user, aggregate, Goal, Claim, step(_, _, _, _, _, []), _) :-
    predicate_kind(Goal, tabled),
    effect_free(Goal),
    matches(Goal, Goal, Claim).
checked(user, fact, Goal, Claim, Step, Check) :-
    arg(6, Step, []),
    checked(user, rule, Goal, Claim, Step, Check).
checked(user, rule, Definer:Goal, Claim, Step, Check) :-
    Step = step(_, _, _, Source, _, Ids),
    findall(Ref, ( Goal = Claim, clause(Definer:Goal, _, Ref), clause_source(Ref, Source) ), Refs),
    require(Refs \== [], no_clause, Step, Check),
    (   member(Ref, Refs),
        require(\+ cut_off(Definer:Goal, Ref), cut_off, Step, Check),
        guards(Ids, Definer:Goal, Check, Premises),
        program_clause(Definer:Goal, Body, Ref),
        body(Body, Definer, Check, Premises, [])
    ->  true
    ;   reject(premises, Step, Check)
    ).

% What a goal with side effects gave is taken on trust.
gives(Module:Goal, Claim, Check) :-
    (   goal_form(Module, Goal, Form),
        memberchk(Form, [builtin, user(_)]),
        \+ effect_free(Module:Goal)
    ->  Goal = Claim
    ;   matches(runs(Module:Goal, Check), Module:Goal, Claim)
    ).

matches(Run, _:Goal, Claim) :-
    limit(10_000_000, Run),
    \+ Goal \= Claim,
    !.

runs(Goal, Check) :-
    arg(5, Check, Run),
    catch(call(Run, Goal), error(Formal, Context), unusable(Formal, Context)).

unusable(Formal, Context) :-
    (   memberchk(Formal, [instantiation_error, uninstantiation_error(_), type_error(_, _)])
    ->  throw(error(zoglog(verification, unusable), _))
    ;   throw(error(Formal, Context))
    ).

solutions([], _, _).
solutions([Id|Ids], Module:General, Check) :-
    copy_term(General, Goal),
    body(Goal, Module, Check, [Id|Ids], Rest),
    Rest \== [Id|Ids],
    solutions(Rest, Module:General, Check).

% An element whose goal is abridged cannot be replayed; the list as a whole has been.
element(Module, Closure, Count, Check, Id) :-
    arg(2, Check, Steps),
    step_claim(Id, Steps, step(_, _, Shown, _, _, _), Claim),
    (   Shown =@= Claim
    ->  length(Extra, Count),
        copy_term(Closure, Fresh),
        called_goal(Module, call(Fresh, Extra), Context:Claim),
        once(body(Claim, Context, Check, [Id], []))
    ;   true
    ).

cut_off(Definer:Goal, Ref) :-
    \+ predicate_kind(Definer:Goal, facts),
    program_clause(Definer:Goal, Body, Earlier),
    (   Earlier == Ref
    ->  !,
        fail
    ;   cut_guard(Body, Guard),
        effect_free(Definer:Guard),
        call(Definer:Guard)
    ).

% The leading premises that say that the guard of another clause fails.
guards(Ids, Definer:Goal, Check, Premises) :-
    (   Ids = [Id|Rest],
        arg(2, Check, Steps),
        step_claim(Id, Steps, Step, Claim),
        Step = step(_, absent, Shown, _, Data, []),
        memberchk(guard=_, Data)
    ->  functor(Goal, Name, Arity),
        functor(Head, Name, Arity),
        require(( program_clause(Definer:Head, Body, _),
                  cut_guard(Body, Guard),
                  Claim = (\+ Guard),
                  ( Shown =@= Claim -> \+ runs(Definer:Guard, Check) ; true )
                ),
                untrue, Step, Check),
        guards(Rest, Definer:Goal, Check, Premises)
    ;   Premises = Ids
    ).

worded_right(Step, Check) :-
    (   Step = step(_, Kind, Goal, _, Data, _),
        memberchk(Kind, [rule, fact, test, absent]),
        memberchk(text=Text, Data),
        arg(1, Check, Module),
        goal_sentence(Module, Goal, Expected),
        \+ sub_term_within(9, Goal, '...')
    ->  require(Text == Expected, wording, Step, Check)
    ;   true
    ).

failure_step(Step, Check) :-
    Check = check(Module, Steps, _, _, _),
    Step = step(Id, Kind, Shown, _, Data, _),
    step_claim(Id, Steps, _, Claim),
    (   ( Shown \=@= Claim ; \+ predicate_property(Module:Claim, visible) ),
        Id > 0
    ->  true
    ;   Kind == failed,
        ( Id == 0 ; \+ memberchk(clause=_, Data), effect_free(Module:Claim) )
    ->  require(\+ runs(Module:Claim, Check), holds, Step, Check)
    ;   Kind == fact,
        goal_form(Module, Claim, user(Definer))
    ->  require(clause(Definer:Claim, true), no_clause, Step, Check)
    ;   true
    ).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, bad_step(Id, Goal, Source, Reason))) -->
    [ 'Step ~d, ~w'-[Id, Goal] ],
    (   { source_text(Source, Cited) }
    ->  [ ' [~w]'-[Cited] ]
    ;   []
    ),
    [ ', does not follow: ' ],
    reason(Reason).
prolog:error_message(zoglog(_, unusable)) -->
    [ 'The proof does not follow: a goal in it has arguments that it cannot take' ].

reason(no_clause) --> [ 'the knowledge base has no such clause there' ].
reason(premises) --> [ 'its premises are not those of its clause' ].
reason(untrue) --> [ 'it is not true' ].
reason(holds) --> [ 'it is said to fail, but it holds' ].
reason(differs) --> [ 'the steps around it prove something else' ].
reason(circular) --> [ 'it rests on itself' ].
reason(cut_off) --> [ 'the cut in an earlier clause rules its clause out' ].
reason(wording) --> [ 'its sentence says something else' ].
reason(unreadable) --> [ 'its query is not a Prolog goal' ].
