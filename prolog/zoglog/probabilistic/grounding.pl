:- module(zoglog_probabilistic_grounding,
          [ grounding/2,                % -Run, :Goal
            goal_instances/3,           % +Run, +Module:Goal, -Instances
            recorded_rules/2,           % +Run, -Rules
            choice_clause/4             % +Run, +Choice, -Heads, -Ref
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth0/4, reverse/2, sum_list/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module('../program/hooks', []).
:- use_module('../program/predicates', [program_clause/3]).
:- use_module('../program/sources', [clause_source/2]).
:- use_module(bodies, [body_code/3, code_now/2, whole_rows/3]).
:- use_module(calls, [shared_rules/3]).
:- use_module(syntax, [uncertain_body/4]).
:- autoload(library(occurs), [sub_term/2]).
:- autoload(library(varnumbers), [varnumbers/2]).
:- set_prolog_flag(optimise, true).

/** <module> Finding the ground rules that bear on a question

Goals run with tabling, as if every uncertain head held, and so did every negation that is not
certain. As a body ends, `rule(Head, Literals, Choice)` is recorded, with the call that it answers.

  - An atom is a Module:Goal, or some(Module:Body) for any solution of a body. Its variables are
    numbered, so it is ground. An aggregate makes up atoms of the form some(all:Key).
  - Where a goal's answer depends on how it was called (see calls.pl), the atom is
    answer(Call):Goal. Call is a digest of the call, which had variables.
  - A literal is an atom or not(Atom).
  - Choice is `none`, or `Clause-Values-Outcome`. Each set of Values for a clause's variables is a
    choice of its own, which all its heads share. Clause is a digest of the clause as written.

A Run is `run(Rules, Notes)`, two tries. Among the notes is a queue of negated goals, which are
ground last so that no table ever needs another to be complete.
*/

:- meta_predicate grounding(-, 0).

most_nodes(8_000_000).                  % in the trie of rules: about 600 MB

%!  grounding(-Run, :Goal) is semidet.
%
%   Call Goal once, with a new Run. It starts again if recorded_rules/2 finds predicates whose calls
%   cannot share their atoms.

grounding(Run, Goal) :-
    grounding([], Run, Goal).

grounding(Apart, Run, Goal) :-
    catch(attempt(Apart, Run, Goal),
          zoglog_calls_differ(More),
          ( append(Apart, More, All), grounding(All, Run, Goal) )).

attempt(Apart, Run, Goal) :-
    Run = run(Rules, Notes),
    Tries = [Rules, Notes],
    setup_call_cleanup(maplist(trie_new, Tries),
                       catch(( trie_insert(Notes, apart, Apart), once(Goal) ),
                             error(zoglog(Kind, uncertain(Head)), _),
                             throw(error(zoglog(Kind, committed(Head)), _))),
                       ( abolish_table_subgoals(solved(Run, _, _, _)),
                         maplist(trie_destroy, Tries)
                       )).

%!  goal_instances(+Run, +Goal, -Instances:list) is det.
%
%   Instances has an Instance-Atom for each solution that Goal, a Module:Body, may have, in standard
%   order. A ground goal always has one.

goal_instances(Run, Module:Goal, Instances) :-
    forall(zoglog_program_hooks:permit(Module:Goal), true),
    (   ground(Goal)
    ->  ground_goal(Run, Module:Goal, Atom),
        Instances = [Goal-Atom]
    ;   body_code(Module, Goal, Code),
        call_key(Module:Goal, Call),
        findall(Key-(Goal-Atom),
                ( run(Code, Run, [], Literals),
                  frozen_copy(Goal, Key),
                  (   Code = atom(_)
                  ->  Literals = [Atom]
                  ;   Atom = answer(Call):Key,
                      record(Run, Atom, Literals, none)
                  )
                ),
                Found),
        sort(1, @<, Found, Sorted),
        pairs_values(Sorted, Instances)
    ).

ground_goal(Run, Goal, Atom) :-
    goal_atom(Run, Goal, Atom, Code),
    ground_code(Run, Atom, Code).

goal_atom(run(_, Notes), Module:Goal, Atom, Code) :-
    (   ground(Goal),
        callable(Goal),
        functor(Goal, Name, Arity, _),
        trie_lookup(Notes, recorded(Module:Name/Arity), Definer)
    ->  Atom = Definer:Goal,
        Code = atom(Atom)
    ;   body_code(Module, Goal, Code),
        (   ground(Goal),
            Code = atom(Definer:Goal)
        ->  Atom = Definer:Goal,
            functor(Goal, Name, Arity, _),
            trie_update(Notes, recorded(Module:Name/Arity), Definer)
        ;   frozen_copy(some(Module:Goal), Atom)
        )
    ).

ground_code(Run, Atom, Code) :-
    forall(run(Code, Run, [], Literals),
           ( Atom = some(_) -> record(Run, Atom, Literals, none) ; true )).

%!  recorded_rules(+Run, -Rules:list) is det.
%
%   Rules are all that the goals so far need. They are sorted, since the order of a table is not
%   the same from one process to the next.

recorded_rules(Run, Rules) :-
    ground_negated(Run, 0),
    arg(1, Run, Recorded),
    findall(Made, ( Made = made(_, _, _, _, _), trie_gen(Recorded, Made) ), Found),
    shared_rules(Found, was_called(Run), Rules).

was_called(Run, Goal) :-
    current_table(solved(Run, atom, Goal, _), _).

ground_negated(Run, Place) :-
    arg(2, Run, Notes),
    (   trie_lookup(Notes, queued(Place), Atom-Code)
    ->  ground_code(Run, Atom, Code),
        Next is Place + 1,
        ground_negated(Run, Next)
    ;   true
    ).

% Count is how often this was called with Key before.
counted(Notes, Key, Count) :-
    ( trie_lookup(Notes, Key, Last) -> Count is Last + 1 ; Count = 0 ),
    trie_update(Notes, Key, Count).

%!  choice_clause(+Run, +Choice, -Heads:list, -Ref) is det.
%
%   Choice, a Clause-Values, is among the Probability-Head pairs Heads. Ref is its clause, or
%   `none`.

choice_clause(run(_, Notes), Clause-Values, Heads, Ref) :-
    (   Clause == select
    ->  Heads-Ref = Values-none
    ;   trie_lookup(Notes, heads(Clause), heads(Variables, Heads, Ref)),
        ( Values = partly(Frozen) -> varnumbers(Frozen, Variables) ; Variables = Values )
    ).

		 /*******************************
		 *           RUNNING            *
		 *******************************/

% The last argument keeps a ground goal's table from being complete at its first answer.
:- table solved/4.

solved(Run, Treatment, Goal, done) :-
    call_key(Goal, Call),
    owner(Run, Goal, Owner),
    by_clause(Run, Run, Goal, Literals, Choice, Sign),
    answer_atom(Owner, Goal, Atom),
    (   Treatment == certain
    ->  note(Run, answer(Atom))
    ;   record(Run, Atom, Call, Sign, Literals, Choice)
    ).

call_key(Goal, Call) :-
    (   ground(Goal)
    ->  Call = ground
    ;   copy_term_nat(Goal, Plain),
        variant_sha1(Plain, Call)
    ).

% Owner stands before the colon in the atoms that answer this call.
owner(run(_, Notes), Module:Goal, Owner) :-
    (   \+ ground(Goal),
        trie_lookup(Notes, apart, Apart),
        functor(Goal, Name, Arity, _),
        memberchk(Module:Name/Arity, Apart)
    ->  call_key(Module:Goal, Call),
        Owner = answer(Call)
    ;   Owner = Module
    ).

answer_atom(Owner, _:Goal, Owner:Frozen) :-
    frozen_copy(Goal, Frozen).

by_clause(Run, Mode, Goal, Literals, Choice, Sign) :-
    clause(Goal, _, Ref),
    clause_code(Run, Goal, Ref, Code, Made),
    run(Code, Mode, [], Literals),
    (   Made = choice(Clause, Values, Outcome, Heads, Sign)
    ->  Choice = Clause-Key-Outcome,
        (   ground(Values)
        ->  Key = Values
        ;   ground(Heads)
        ->  frozen_copy(partly(Values), Key)
        ;   clause_source(Ref, Source),
            frozen_copy(Heads, Shown),
            throw(error(zoglog(input, at(Source, error(zoglog(input, unbound_head(Shown)), _))), _))
        )
    ;   Choice = none,
        Sign = (+)
    ).

clause_code(run(_, Notes), Module:Goal, Ref, Code, Choice) :-
    (   trie_lookup(Notes, Ref, Found)
    ->  true
    ;   functor(Goal, Name, Arity, _),
        functor(Head, Name, Arity),
        once(program_clause(Module:Head, Stored, Ref)),
        (   uncertain_body(Stored, Outcome, Heads, Written)
        ->  whole_rows(Module, Written, Body),
            clause_choice(Notes, Ref, Outcome, Heads, Body, Made)
        ;   Body-Made = Stored-none
        ),
        body_code(Module, Body, Translated),
        Found = code(Head, Translated, Made),
        trie_insert(Notes, Ref, Found)
    ),
    Found = code(Goal, Code, Choice).

% Clauses that are written alike are met in their order, and are told apart by it.
clause_choice(Notes, Ref, Outcome, Heads, Body, choice(Clause, Values, Outcome, Atoms, Sign)) :-
    term_variables(Heads-Body, Variables),
    Values =.. [v|Variables],
    variant_sha1(Heads-Body, Digest),
    counted(Notes, copies(Digest, Outcome), Copy),
    atom_concat(Digest, Copy, Clause),
    (   trie_lookup(Notes, heads(Clause), _)
    ->  true
    ;   trie_insert(Notes, heads(Clause), heads(Values, Heads, Ref))
    ),
    pairs_values(Heads, Atoms),
    ( nth0(Outcome, Atoms, \+ _, _) -> Sign = (-) ; Sign = (+) ).

% run(+Code, +Mode, +Literals0, -Literals): the latest literal is first. Mode is the Run, except
% inside an aggregate. There it is `proofs(Run, Callers)`, which gives each proof in Prolog's order,
% or if that would not end sorted(Run), which gives each answer once in standard order.
run(true, _, Literals, Literals).
run(and(A, B), Run, Literals0, Literals) :-
    run(A, Run, Literals0, Literals1),
    run(B, Run, Literals1, Literals).
run(or(A, B), Run, Literals0, Literals) :-
    ( run(A, Run, Literals0, Literals) ; run(B, Run, Literals0, Literals) ).
run(plain(Goal), _, Literals, Literals) :-
    call(Goal).
run(certain(Goal), Mode, Literals0, Literals) :-
    answer(Mode, certain, Goal, Literals0, Literals).
run(atom(Goal), Mode, Literals0, Literals) :-
    answer(Mode, atom, Goal, Literals0, Literals).
run(refuted(Code), Mode, Literals, Literals) :-
    bare(Mode, Run),
    \+ run(Code, Run, [], _).
run(absent(Goal), Mode, Literals, [not(Atom)|Literals]) :-
    bare(Mode, Run),
    goal_atom(Run, Goal, Atom, Code),
    arg(2, Run, Notes),
    (   trie_insert(Notes, negated(Atom), true)
    ->  counted(Notes, queue, Place),
        trie_insert(Notes, queued(Place), Atom-Code)
    ;   true
    ).
run(if(If, Then, Else), Run, Literals0, Literals) :-
    ( call(If) -> run(Then, Run, Literals0, Literals) ; run(Else, Run, Literals0, Literals) ).
run(soft(If, Then, Else), Run, Literals0, Literals) :-
    ( call(If) *-> run(Then, Run, Literals0, Literals) ; run(Else, Run, Literals0, Literals) ).
run(later(Goal), Run, Literals0, Literals) :-
    code_now(Goal, Code),
    run(Code, Run, Literals0, Literals).
run(collect(Inner, New, Goal), Mode, Literals0, Literals) :-
    bare(Mode, Run),
    solutions(Run, Inner, Variables, Solutions),
    New = lists:member(Variables, Chosen),
    in_some_world(Solutions, Run, all, Chosen, Literals0, Literals),
    call(Goal).
run(first(If, Then, Else), Mode, Literals0, Literals) :-
    bare(Mode, Run),
    solutions(Run, If, Variables, Solutions),
    in_some_world(Solutions, Run, first, Chosen, Literals0, Literals1),
    ( Chosen = [Variables] -> Branch = Then ; Branch = Else ),
    run(Branch, Mode, Literals1, Literals).
run(select(Id, Weights, Values, Value, Rest), Mode, Literals, [Atom|Literals]) :-
    bare(Mode, Run),
    sum_list(Weights, Total),
    Total > 0,
    findall(Weight/Total-selected(Id, Place, Each),
            ( nth0(Place, Values, Each, _), nth0(Place, Weights, Weight, _) ),
            Found),
    frozen_copy(Found, Heads),
    nth0(Outcome, Values, Value, Rest),
    nth0(Outcome, Heads, _-Head, _),
    Atom = selection(Heads, Outcome):Head,
    record(Run, Atom, [], select-Heads-Outcome).

bare(Mode, Run) :-
    ( Mode = run(_, _) -> Run = Mode ; arg(1, Mode, Run) ).

answer(run(Rules, Notes), Treatment, Goal, Literals0, Literals) :-
    owner(run(Rules, Notes), Goal, Owner),
    solved(run(Rules, Notes), Treatment, Goal, _),
    (   Treatment == atom
    ->  answer_atom(Owner, Goal, Atom),
        Literals = [Atom|Literals0]
    ;   Literals = Literals0
    ).
answer(sorted(Run), Treatment, Goal, Literals0, Literals) :-
    findall(Goal-Own, answer(Run, Treatment, Goal, [], Own), Found),
    msort(Found, Answers),
    member(Goal-Own, Answers),
    append(Own, Literals0, Literals).
answer(proofs(Run, Callers), _, Goal, Literals0, Literals) :-
    frozen_copy(Goal, Call),
    variant_sha1(Call, Digest),
    (   ( memberchk(Digest, Callers) ; predicate_property(Goal, tabled) )
    ->  throw(zoglog_needs_tables)
    ;   by_clause(Run, proofs(Run, [Digest|Callers]), Goal, Own, Choice, Sign)
    ),
    (   Sign == (-)
    ->  throw(zoglog_needs_tables)
    ;   Choice == none
    ->  append(Own, Literals0, Literals)
    ;   Literals = [some(all:Choice-Own)|Literals0],
        record(Run, some(all:Choice-Own), Own, Choice)
    ).

solutions(Run, Module:Goal, Variables, Solutions) :-
    body_code(Module, Goal, Code),
    term_variables(Goal, Variables),
    catch(findall(Variables-Own, run(Code, proofs(Run, []), [], Own), Solutions),
          zoglog_needs_tables,
          findall(Variables-Own, run(Code, sorted(Run), [], Own), Solutions)).

% Chosen are `all` the solutions, or the `first`, that hold in the worlds where Literals do.
in_some_world([], _, _, [], Literals, Literals).
in_some_world([Solution-Own|Solutions], Run, Which, Chosen, Literals0, Literals) :-
    (   always(Own, Run)
    ->  Chosen-Literals1 = [Solution|Later]-Literals0
    ;   Atom = some(all:Own),
        record(Run, Atom, Own, none),
        (   Chosen-Literals1 = [Solution|Later]-[Atom|Literals0]
        ;   Chosen-Literals1 = Later-[not(Atom)|Literals0]
        )
    ),
    (   Which == first,
        Chosen \== Later
    ->  Later-Literals = []-Literals1
    ;   in_some_world(Solutions, Run, Which, Later, Literals1, Literals)
    ).

always([], _).
always([Atom|Atoms], Run) :-
    arg(1, Run, Rules),
    trie_lookup(Rules, always(Atom), _),
    always(Atoms, Run).

record(Run, Head, Reversed, Choice) :-
    record(Run, Head, ground, +, Reversed, Choice).

record(Run, Head, Call, Sign, Reversed, Choice) :-
    reverse(Reversed, Literals),
    note(Run, made(Head, Call, Sign, Literals, Choice)),
    (   Choice == none,
        always(Literals, Run)
    ->  note(Run, always(Head))
    ;   true
    ).

note(run(Rules, _), Term) :-
    (   trie_insert(Rules, Term),
        trie_property(Rules, node_count(Count)),
        most_nodes(Most),
        Count > Most
    ->  arg(1, Term, Atom),
        throw(error(zoglog(limit, endless(Atom)), _))
    ;   true
    ).

frozen_copy(Term, Frozen) :-
    (   ground(Term)
    ->  Frozen = Term
    ;   copy_term_nat(Term, Frozen),
        numbervars(Frozen, 0, _)
    ).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, committed(Head))) -->
    shown(Head),
    [ ' is uncertain, but is called where Prolog must know whether it holds: by a predicate ',
      'that has a cut, or by a built-in such as limit/2. Use if-then-else or \\+ instead.'
    ].
prolog:error_message(zoglog(_, unbound_head(Heads))) -->
    { member(Head, Heads), sub_term('$VAR'(_), Head), ! },
    [ 'The uncertain head ' ],
    shown(Head),
    [ ' still has a variable when its body has run. Bind it in the body, or before the call.' ].
prolog:error_message(zoglog(_, endless(Atom))) -->
    { ( Atom = some(_:Goal) ; Atom = _:Goal ; Goal = Atom ), ! },
    [ 'The question has too many ground rules, and perhaps no end of them. The last was for ' ],
    shown(Goal),
    [ '. Bound its recursion, or ask about fewer facts.' ].

shown(Term) -->
    [ '~W'-[Term, [quoted(true), numbervars(true), max_depth(12), spacing(next_argument)]] ].
