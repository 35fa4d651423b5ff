:- module(zoglog_probabilistic_syntax,
          [ problog_clauses/2,          % @Term, -Clauses
            uncertain_body/4,           % @Stored, -Outcome, -Heads, -Body
            head_weight/2,              % @Written, -Weight
            outcome_weights/2,          % +Probabilities, -Weights
            problog_only/1,             % @Goal
            problog_library/1           % @Name
          ]).
:- use_module(library(apply), [foldl/5, maplist/3]).
:- use_module(library(lists), [append/3, sum_list/2]).
:- use_module(library(pairs), [pairs_keys/2]).
:- autoload('../program/notation', [named_goals/3]).

/** <module> ProbLog's syntax

`:- syntax(problog)` adds its operators to a module. Python's loader does that by itself, when a
text that has `::` cannot be read without them.

An uncertain clause is stored as one ordinary clause for each head, so it is indexed, cited,
replaced and undone like any other:

    0.2::a ; 0.3::b :- c.       a :- 'by chance'(0, [0.2-a, 0.3-b]), c.
                                b :- 'by chance'(1, [0.2-a, 0.3-b]), c.

A negative head, `\+ a`, is kept among the clauses of `a`.
*/

:- public expand_declaration/3.

expand_declaration(syntax(problog), Module, Directives) :-
    findall((:- op(Priority, Type, Name)),
            ( operator(Priority, Type, Name), \+ current_op(_, Type, Module:Name) ),
            Directives).

operator(950, xfx, ::).
operator(950, xfx, ::\+).
operator(950, fx, ?::).
operator(1200, xfx, <-).
operator(900, fy, not).
operator(699, xfx, ~).                  % only so that it can be refused by name
operator(699, xfx, ~=).

%!  problog_clauses(@Term, -Clauses:list) is semidet.
%
%   Term is a clause that only ProbLog has, and is stored as Clauses.

problog_clauses(Term, Clauses) :-
    compound(Term),
    (   Term = <-(Written, Unread)
    ->  prolog_load_context(module, Module),
        named_goals(Module, Unread, Body),
        ( problog_clauses((Written :- Body), Clauses) -> true ; Clauses = [(Written :- Body)] )
    ;   Term = (Written :- Body)
    ->  head_clauses(Written, Body, Clauses)
    ;   head_clauses(Term, true, Clauses)
    ).

head_clauses(Written, _, _) :-
    subsumes_term(~(_, _), Written),
    prolog_load_context(module, Module),
    operator(Priority, Type, ~),
    current_op(Priority, Type, Module:(~)),
    refuse(problog_only('distributions (`~`)')).
head_clauses(Written, Body, Clauses) :-
    compound(Written),
    compound_name_arity(Written, Name, _),
    memberchk(Name, [::, ::\+, ?::, ;, \+]),
    heads(Written, Heads, []),
    pairs_keys(Heads, Probabilities),
    maplist(known_now, Probabilities, Known),
    outcome_weights(Known, _),
    foldl(head_clause(Heads, Body), Heads, Clauses, 0, _).

head_clause(Heads, Body, _-Literal, (Head :- Stored), Outcome, Next) :-
    Next is Outcome + 1,
    ( Literal = (\+ Head) -> true ; Head = Literal ),
    (   Body == true
    ->  Stored = 'by chance'(Outcome, Heads)
    ;   Stored = ('by chance'(Outcome, Heads), Body)
    ).

heads(Written) -->
    (   { var(Written) }
    ->  { refuse(no_probability(Written)) }
    ;   { Written = (A ; B) }
    ->  heads(A),
        heads(B)
    ;   { Written = ?::(_) }
    ->  { refuse(problog_only('decision (`?::`)')) }
    ;   {   Written = ::(P, Head)
        ;   Written = ::\+(P, Atom), Head = (\+ Atom)
        ;   Written = (\+ _), P-Head = 1-Written
        }
    ->  { must_be_head(Head) },
        [P-Head]
    ;   { refuse(no_probability(Written)) }
    ).

must_be_head(Head) :-
    (   nonvar(Head),
        ( Head = (\+ Atom) -> true ; Atom = Head ),
        callable(Atom),
        Atom \= _:_
    ->  true
    ;   refuse(not_a_head(Head))
    ).

known_now(Written, Weight) :-
    ( ground(Written), head_weight(Written, Found), number(Found) -> Weight = Found ; Weight = 0 ).

%!  uncertain_body(@Stored, -Outcome:integer, -Heads:list, -Body) is semidet.
%
%   Stored is the body of an uncertain clause, for the head numbered Outcome from 0 among Heads.

uncertain_body(Stored, Outcome, Heads, Body) :-
    ( Stored = (Choice, Body) -> true ; Choice-Body = Stored-true ),
    nonvar(Choice),
    Choice = 'by chance'(Outcome, Heads).

%!  head_weight(@Written, -Weight) is det.
%
%   Written stands before `::`. Weight is a float from 0 to 1, or else Written is to be learned:
%   given(Float) starts there, and `random` anywhere.

head_weight(Written, Weight) :-
    (   compound(Written),
        compound_name_arguments(Written, t, [Start|_])
    ->  ( var(Start) -> Weight = random ; value(Start, Value), Weight = given(Value) )
    ;   value(Written, Weight)
    ).

value(Written, Value) :-
    (   catch(Number is float(Written), error(_, _), fail)
    ->  (   Number >= -1.0e-9,
            Number =< 1 + 1.0e-9
        ->  Value is max(0.0, min(1.0, Number))
        ;   refuse(out_of_range(Number))
        )
    ;   refuse(not_a_probability(Written))
    ).

%!  outcome_weights(+Probabilities:list, -Weights:list) is det.
%
%   Weights are those of the heads, and then that of no head. Rounding alone leaves nothing over.

outcome_weights(Probabilities, Weights) :-
    sum_list(Probabilities, Sum),
    (   Sum > 1 + 1.0e-6
    ->  refuse(sum_above_one(Sum))
    ;   ( Sum >= 1 ; Sum > 1 - 1.0e-14, Probabilities = [_, _|_] )
    ->  maplist(share(Sum), Probabilities, Shares),
        append(Shares, [0.0], Weights)
    ;   Rest is 1.0 - Sum,
        append(Probabilities, [Rest], Weights)
    ).

share(Sum, Probability, Share) :-
    Share is float(Probability / Sum).

%!  problog_only(@Goal) is semidet.
%
%   Goal is a built-in or library predicate of ProbLog's that zoglog lacks.

problog_only(Goal) :-
    functor(Goal, Name, _, _),
    memberchk(Name, [ all, all_or_none, call_in_scope, call_nc, cmd_args, create_scope, cut,
                      dbreference, debugprint, error, find_scope, groupby, make_list, nocache,
                      possible, primitive, sample_uniform1, simple, subquery, subquery_in_scope,
                      try_call, unzip, writenl, zip, ~=
                    ]).

%!  problog_library(@Name) is semidet.
%
%   ProbLog has library(Name), and SWI-Prolog does not.

problog_library(Name) :-
    atom(Name),
    memberchk(Name, [assert, collect, control, cut, db, nlp4plp, scope, string]).

refuse(Message) :-
    throw(error(zoglog(input, Message), _)).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, no_probability(Head))) -->
    [ 'Each head of a disjunction needs a probability, as in 0.5::~p'-[Head] ].
prolog:error_message(zoglog(_, not_a_head(Head))) -->
    [ '~p cannot be the head of an uncertain clause'-[Head] ].
prolog:error_message(zoglog(_, not_a_probability(Written))) -->
    (   { \+ ground(Written) }
    ->  [ 'The probability is still unbound when the body has run' ]
    ;   { Written = @(missing(Cell)) }
    ->  [ 'The probability is missing: ~w'-[Cell] ]
    ;   [ 'The probability ~p is not a number'-[Written] ]
    ).
prolog:error_message(zoglog(_, out_of_range(Number))) -->
    [ 'The probability ~15g is not between 0 and 1'-[Number] ].
prolog:error_message(zoglog(_, sum_above_one(Sum))) -->
    [ 'The probabilities of this disjunction sum to ~12g, which is above 1'-[Sum] ].
prolog:error_message(zoglog(_, problog_only(What))) -->
    [ 'zoglog does not have ProbLog\'s ~w'-[What] ].
