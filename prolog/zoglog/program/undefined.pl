:- module(zoglog_program_undefined,
          [ definite/2,                 % :Run, +Module:Goal
            first_definite/2,           % :Run, +Module:Goal
            undefined_error/1,          % +Why
            rules_delay/1,              % +Root
            body_delays/1               % @Body
          ]).
:- use_module(internals, [delays/1, has_tables/1]).
:- use_module(modules, [as_written/2, program_module/2]).
:- use_module(predicates, [predicate_kind/2, program_predicate/2]).
:- autoload(library(occurs), [sub_term/2]).
:- autoload(analyses, [analysed/4]).

/** <module> Answers that are neither true nor false

With tnot/1 on a cycle, SWI-Prolog gives a solution together with the undefined goals that it rests
on. Such a solution is passed over. If the caller then looks for one more and there is none, that is
the error zoglog(undefined, _), since "no more" would say that it is false.
*/

:- meta_predicate definite(0, +), first_definite(0, +).

%!  definite(:Run, +Goal) is nondet.
%!  first_definite(:Run, +Goal) is semidet.
%
%   Run, which solves the Module:Goal Goal, has a solution that is true.

definite(Run, Goal) :-
    Seen = seen(_),
    delays(Before),
    (   call_cleanup(Run, Last = true),
        unconditional(Before, Goal, Seen),
        ( Last == true, Seen = seen(Nothing), var(Nothing) -> ! ; true )
    ;   refuse(Seen)
    ).

first_definite(Run, Goal) :-
    Seen = seen(_),
    delays(Before),
    (   call(Run),
        ( delays(Before) -> true ; unconditional(Before, Goal, Seen) )
    ->  true
    ;   refuse(Seen)
    ).

unconditional(Before, _:Goal, Seen) :-
    delays(After),
    (   After == Before
    ->  true
    ;   copy_term_nat(Goal, Answer),
        nb_setarg(1, Seen, Answer),
        fail
    ).

refuse(seen(Answer)) :-
    nonvar(Answer),
    undefined_error(cycle(Answer)).

%!  undefined_error(+Why) is det.
%
%   Throw the error. Why is cycle(Goal), or unknown(Question, Open) for the text of a question.
%   Open is `open` if any answer would have done.

undefined_error(Why) :-
    as_written(Why, Written),
    copy_term_nat(Written, Shown),
    numbervars(Shown, 0, _, [singletons(true)]),
    throw(error(zoglog(undefined, Shown), _)).

%!  rules_delay(+Root) is semidet.
%
%   The program Root has tables, and a rule of which body_delays/1 holds.

rules_delay(Root) :-
    once(( program_module(Root, Module), has_tables(Module) )),
    analysed(Root, rules_delay, Delays,
             (   program_predicate(Root, Head),
                 predicate_kind(Head, Kind),
                 memberchk(Kind, [rules, tabled]),
                 clause(Head, Body),
                 Body \== true,
                 body_delays(Body)
             ->  Delays = true
             ;   Delays = false
             )),
    Delays == true.

%!  body_delays(@Body) is semidet.
%
%   Body names a built-in that may leave a solution undefined.

body_delays(Body) :-
    sub_term(Part, Body),
    callable(Part),
    functor(Part, Name, Arity, _),
    memberchk(Name/Arity, [tnot/1, not_exists/1, undefined/0]),
    !.

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, cycle(Goal))) -->
    [ '~W is undefined: neither true nor false. '-[Goal, [quoted(true), numbervars(true)]],
      'It rests on a goal that depends on its own negation'
    ].
prolog:error_message(zoglog(_, unknown(Question, _))) -->
    [ 'The conclusion is undefined: neither true nor false. ',
      'It depends on the answer to "~w", which is not known'-[Question]
    ].
