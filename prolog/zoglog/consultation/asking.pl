:- module(zoglog_consultation_asking,
          [ with_answers/4,             % +Root, +Known, :Ask, :Goal
            used_answers/1,             % -Used
            stop_asking/0,
            consulted/1,                % +Definer:Goal
            settlement/2                % +Definer:Goal, -How
          ]).
:- use_module(library(lists), [member/2, reverse/2]).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module('../explain/doubts', [doubt/1]).
:- use_module('../program/analyses', [forget_analyses/0]).
:- use_module('../program/changes', [forget_cached/0]).
:- use_module('../program/effects', [reachable/2]).
:- use_module('../program/internals', [trie_put/3]).
:- use_module('../program/missing', [missing/1]).
:- use_module('../program/modules', [program_module/2]).
:- use_module('../program/predicates', [program_predicate/2, user_predicate/3]).
:- use_module('../proof/wording', [goal_text/3]).
:- use_module(questions, [goal_question/3, last_argument/4, question_text/3]).

/** <module> Running a goal with the answers of one consultation

An askable predicate is an ordinary dynamic one, so forward chaining and the rest see only its
stated facts. The first consultation wraps it. The wrapper looks for a global variable, which only
the engine or thread that is consulting has, so an answer is never a clause of the program.

That variable holds `state(Root, Predicates, Known, Used, Ask, Ball)`. Known is a trie of answers.
Used has those that the run needed, latest first. Ask is `closed` once nothing more may be asked.
Ball keeps what Ask threw, as a rule may catch it.
*/

:- meta_predicate with_answers(+, +, 3, 0).

%!  with_answers(+Root, +Known:list, :Ask, :Goal) is semidet.
%
%   Run Goal once, with the Key-Answer pairs in Known. Any other question that it needs goes to
%   call(Ask, Question, UsedSoFar, Answer).

with_answers(Root, Known, Ask, Goal) :-
    findall(Predicate, askable_predicate(Root, Predicate), Found),
    sort(Found, Predicates),
    dependent_tables(Root, Predicates, Tables),
    with_mutex(zoglog_consultation_asking, forall(member(Predicate, Predicates), wrap(Predicate))),
    trie_new(Trie),
    forall(member(Key-Answer, Known), trie_put(Trie, Key, unused(Answer))),
    (   nb_current('$zoglog consultation', Outer)
    ->  true
    ;   Outer = none
    ),
    current_prolog_flag(last_call_optimisation, Optimised),
    setup_call_cleanup(switch(state(Root, Predicates, Trie, [], Ask, none), false, Tables),
                       once(Goal),
                       switch(Outer, Optimised, Tables)).

%!  used_answers(-Used:list) is det.
%
%   Used are the Key-Answer pairs that the running consultation has needed, in order.

used_answers(Used) :-
    state(state(_, _, _, Latest, _, _)),
    reverse(Latest, Used).

% What was tabled, cached or compiled on one side does not hold on the other. Last calls keep their
% frames, as those are the chain of rules behind a question.
switch(State, Optimised, Tables) :-
    nb_setval('$zoglog consultation', State),
    set_prolog_flag(last_call_optimisation, Optimised),
    forall(member(Table, Tables), abolish_table_subgoals(Table)),
    forget_cached,
    forget_analyses.

state(State) :-
    nb_current('$zoglog consultation', State),
    State \== none.

askable_predicate(Root, Definer:Name/Arity) :-
    program_module(Root, Module),
    user_predicate(Module, '$zoglog'(_), Module),
    Module:'$zoglog'(askable(Head, _, _)),
    functor(Head, Name, Arity),
    user_predicate(Module, Head, Definer),
    (   predicate_property(Definer:Head, number_of_rules(Rules)),
        Rules > 0
    ->  throw(error(zoglog(input, askable_has_rules(Name/Arity)), _))
    ;   true
    ).

% Any table may reach an askable through a call that is known only at run time.
dependent_tables(Root, Predicates, Tables) :-
    findall(Module:Head,
            ( Predicates \== [],
              program_predicate(Root, Module:Head),
              predicate_property(Module:Head, tabled),
              (   predicate_property(Module:Head, tabled(shared))
              ->  reachable(Module:Head, Reached),
                  member(Predicate, Predicates),
                  memberchk(Predicate, Reached),
                  functor(Head, Name, Arity),
                  throw(error(zoglog(input, shared_answers(Name/Arity)), _))
              ;   true
              )
            ),
            Tables).

wrap(Module:Name/Arity) :-
    functor(Head, Name, Arity),
    (   predicate_property(Module:Head, wrapped(Wrappers)),
        memberchk(zoglog_askable, Wrappers)
    ->  true
    ;   wrap_predicate(Module:Head, zoglog_askable, Stated,
                       zoglog_consultation_asking:askable(Module:Head, Stated))
    ).

%!  stop_asking is det.
%
%   From now on a question without an answer fails. Throws again what Ask threw.

stop_asking :-
    state(State),
    nb_setarg(5, State, closed),
    rethrow(State).

rethrow(State) :-
    (   arg(6, State, thrown(Ball))
    ->  throw(Ball)
    ;   true
    ).

%!  consulted(+Goal) is semidet.
%
%   A consultation is running, and may ask about the predicate of Goal, a Definer:Goal.

consulted(Module:Goal) :-
    state(state(_, Predicates, _, _, _, _)),
    functor(Goal, Name, Arity, _),
    memberchk(Module:Name/Arity, Predicates).

%!  settlement(+Goal, -How) is det.
%
%   How says what decides Goal, a consulted Definer:Goal: `stated`, answered(Question, Answer) or
%   open(Question). A missing cell is not a stated value.

settlement(Module:Goal, How) :-
    (   goal_question(Module, Goal, Question),
        Question = question(Key, Kind, _),
        \+ stated(Kind, Module:Key)
    ->  state(state(_, _, Trie, _, _, _)),
        (   answer(Trie, Key, Answer)
        ->  How = answered(Question, Answer)
        ;   Kind == yes_no,
            last_argument(Key, _, Open, _),
            answer(Trie, Open, Answer),
            Answer \== @(none)
        ->  How = answered(question(Open, value, none), Answer)
        ;   How = open(Question)
        )
    ;   How = stated
    ).

stated(Kind, Module:Key) :-
    clause(Module:Key, true),
    ( Kind == yes_no ; \+ ( last_argument(Key, Value, _, _), missing(Value) ) ).

answer(Trie, Key, Answer) :-
    trie_lookup(Trie, Key, Entry),
    arg(1, Entry, Answer).

:- public askable/2.

askable(Goal, Stated) :-
    (   consulted(Goal)
    ->  settlement(Goal, How),
        settled(How, Goal, Stated)
    ;   call(Stated)
    ).

settled(stated, _, Stated) :-
    call(Stated).
settled(answered(Question, Answer), Module:Goal, Stated) :-
    Question = question(Key, Kind, _),
    use(Key, Answer),
    (   Answer == @(none)
    ->  question_text(Module, Question, Words),
        (   memberchk(Kind, [number(_, _), menu(_)]),
            last_argument(Goal, Last, _, _),
            var(Last),
            \+ attvar(Last)
        ->  doubt(unknown(Words, open))
        ;   doubt(unknown(Words, given))
        ),
        call(Stated)
    ;   Kind == yes_no
    ->  Answer == yes
    ;   last_argument(Key, _, Fact, Answer),
        Goal = Fact
    ).
settled(open(Question), Goal, Stated) :-
    state(State),
    State = state(Root, _, Trie, _, Ask, _),
    (   Ask == closed
    ->  call(Stated)
    ;   rethrow(State),
        Question = question(Key, Kind, _),
        used_answers(Used),
        catch(( must_be_askable(Kind, Root, Key), once(call(Ask, Question, Used, Answer)) ),
              Ball,
              ( nb_setarg(6, State, thrown(Ball)), throw(Ball) )),
        trie_put(Trie, Key, unused(Answer)),
        settled(answered(Question, Answer), Goal, Stated)
    ).

use(Key, Answer) :-
    state(State),
    State = state(_, _, Trie, Latest, _, _),
    (   trie_lookup(Trie, Key, unused(_))
    ->  trie_put(Trie, Key, used(Answer)),
        nb_setarg(4, State, [Key-Answer|Latest])
    ;   true
    ).

must_be_askable(Kind, Root, Key) :-
    (   ( Kind == yes_no -> Given = Key ; last_argument(Key, _, Given, answer) ),
        ground(Given)
    ->  true
    ;   goal_text(Root, Key, Text),
        throw(error(zoglog(input, unbound_question(Text)), _))
    ).

:- multifile zoglog_program_hooks:primitive/1, zoglog_program_hooks:pure/1, prolog:error_message//1.

zoglog_program_hooks:primitive(Goal) :-
    consulted(Goal).

zoglog_program_hooks:pure(Goal) :-
    consulted(Goal).

prolog:error_message(zoglog(_, askable_has_rules(Indicator))) -->
    [ '~q is askable, so it may have facts but no rules. '-[Indicator],
      'Give the question a predicate of its own, and call that from a rule.'
    ].
prolog:error_message(zoglog(_, shared_answers(Indicator))) -->
    [ '~q depends on a question, and its table is shared, '-[Indicator],
      'so one person''s answers would reach another. Remove `as shared`.'
    ].
prolog:error_message(zoglog(_, unbound_question(Text))) -->
    [ 'Cannot ask ~w, as only its last argument may be unbound. '-[Text],
      'Put a goal that binds the others before it.'
    ].
