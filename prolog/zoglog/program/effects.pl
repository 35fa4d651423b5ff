:- module(zoglog_program_effects,
          [ effect_free/1,              % +Module:Goal
            pure_builtin/1,             % +Module:Goal
            finite/1,                   % +Module:Goal
            reachable/2,                % +Module:Goal, -Predicates
            calls/2                     % +Definer:Head, -Callees
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(goals, [subgoal/3]).
:- use_module(predicates, [cached/4, predicate_kind/2, program_clause/3, user_predicate/3]).

/** <module> What a goal may do when it runs

A goal that has no side effect may be run again, run ahead, or left out. Built-ins count as pure
only if they are listed here, so what is not known errs on the side of running once.
*/

%!  pure(+Goal) is semidet.
%
%   Hook: Goal, a Module:Goal that is a primitive or a library predicate, may be run again.

:- multifile pure/1.

%!  effect_free(+Goal) is semidet.
%
%   Goal, a Module:Body, cannot have a side effect. Fails if it makes a call that is known only
%   at run time.

effect_free(Module:Body) :-
    forall(subgoal(Module, Body, Goal),
           ( callee(Goal, Callee),
             callee_effect_free(Callee)
           )).

callee_effect_free(pure(_)).
callee_effect_free(user(Module:Indicator)) :-
    cached(Module, effect_free(Module:Indicator), Free,
           (   closure([user(Module:Indicator)], Callees),
               \+ memberchk(effect, Callees)
           ->  Free = true
           ;   Free = false
           )),
    Free == true.

% A callee is user(Definer:Name/Arity), pure(Name/Arity) or `effect`.
callee(Module:Goal, Callee) :-
    (   \+ callable(Goal)
    ->  Callee = effect
    ;   functor(Goal, Name, Arity, _),
        (   user_predicate(Module, Goal, Definer)
        ->  Callee = user(Definer:Name/Arity)
        ;   pure_builtin(Module:Goal)
        ->  Callee = pure(Name/Arity)
        ;   Callee = effect
        )
    ).

%!  reachable(+Goal, -Predicates:list) is det.
%
%   Predicates are the user's predicates, as Definer:Name/Arity, that the Module:Body Goal is
%   seen to call, directly or not.

reachable(Module:Body, Predicates) :-
    findall(Callee, ( subgoal(Module, Body, Goal), callee(Goal, Callee) ), Direct),
    closure(Direct, Callees),
    findall(Predicate, member(user(Predicate), Callees), Predicates).

closure(Direct, Callees) :-
    trie_new(Seen),
    closure(Direct, Seen, Callees).

closure([], _, []).
closure([Callee|Queue], Seen, Callees) :-
    (   trie_insert(Seen, Callee)
    ->  Callees = [Callee|Rest],
        (   Callee = user(Predicate)
        ->  calls(Predicate, Next),
            append(Next, Queue, Later)
        ;   Later = Queue
        ),
        closure(Later, Seen, Rest)
    ;   closure(Queue, Seen, Callees)
    ).

%!  calls(+Predicate, -Callees:ordset) is det.
%
%   Callees are what the clauses of Predicate, a Definer:Name/Arity, call: user(Predicate),
%   pure(Name/Arity), and `effect` for all else.

calls(Module:Name/Arity, Callees) :-
    functor(Head, Name, Arity),
    cached(Module, calls(Module:Name/Arity), Callees,
           ( predicate_kind(Module:Head, Kind),
             findall(Callee, kind_callee(Kind, Module:Head, Callee), Found),
             sort(Found, Callees)
           )).

kind_callee(primitive, Predicate, effect) :-
    \+ pure(Predicate).
kind_callee(tabled, Predicate, Callee) :-
    kind_callee(rules, Predicate, Callee).
kind_callee(rules, Module:Head, Callee) :-
    program_clause(Module:Head, Body, _),
    subgoal(Module, Body, Goal),
    callee(Goal, Callee).

%!  finite(+Goal) is semidet.
%
%   Goal, a Module:Body, has no side effect and looks certain to end: it recurses only through
%   tabled predicates, and calls no generator without end.

finite(Module:Body) :-
    forall(subgoal(Module, Body, Goal), finite_goal(Goal, [])).

finite_goal(Module:Goal, Above) :-
    callee(Module:Goal, Callee),
    (   Callee = user(Predicate)
    ->  \+ memberchk(Predicate, Above),
        cached(Module, finite(Predicate), Finite,
               ( finite_predicate(Predicate, Above) -> Finite = true ; Finite = false )),
        Finite == true
    ;   Callee = pure(_),
        \+ may_not_end(Module:Goal)
    ).

finite_predicate(Module:Name/Arity, Above) :-
    functor(Head, Name, Arity),
    predicate_kind(Module:Head, Kind),
    (   Kind == rules
    ->  forall(( program_clause(Module:Head, Body, _), subgoal(Module, Body, Goal) ),
               finite_goal(Goal, [Module:Name/Arity|Above]))
    ;   Kind \== primitive,
        effect_free(Module:Head)
    ).

may_not_end(_:repeat).
may_not_end(_:length(_, _)).
may_not_end(_:between(_, High, _)) :-
    atom(High).
may_not_end(Module:Goal) :-
    \+ predicate_property(system:Goal, built_in),
    \+ ( Goal = member(_, List), is_list(List), \+ user_predicate(Module, Goal, _) ).

%!  pure_builtin(+Goal) is semidet.
%
%   Goal, a Module:Goal that is not the user's, has no side effect of its own.

pure_builtin(Module:Goal) :-
    functor(Goal, Name, Arity, _),
    (   arithmetic(Name, Arity)
    ->  \+ ( arg(_, Goal, Expression), unrepeatable(Expression) )
    ;   Name == format
    ->  Goal = format(Sink, Format, _),
        compound(Sink),
        atomic(Format),
        \+ sub_atom(Format, _, _, _, @)
    ;   pure(Module:Goal)
    ->  true
    ;   predicate_property(Module:Goal, implementation_module(Library)),
        (   pure_library(Library)
        ->  true
        ;   \+ module_property(Library, class(user)),
            pure_names(Names),
            memberchk(Name, Names)
        ->  true
        )
    ).

arithmetic(is, 2).
arithmetic(<, 2).
arithmetic(>, 2).
arithmetic(=<, 2).
arithmetic(>=, 2).
arithmetic(=:=, 2).
arithmetic(=\=, 2).

unrepeatable(Expression) :-
    callable(Expression),
    (   functor(Expression, Name, _, _),
        memberchk(Name, [random, random_float, cputime, realtime])
    ->  true
    ;   compound(Expression),
        arg(_, Expression, Argument),
        unrepeatable(Argument)
    ).

pure_library(Library) :-
    memberchk(Library,
              [ aggregate, apply, assoc, clpb, clpfd, clpq, clpr, date, dcg_basics,
                dcg_high_order, dicts, dif, error, heaps, lists, nf_q, nf_r, occurs, ordsets,
                pairs, rbtrees, solution_sequences, sort, strings, swi_option, terms, ugraphs,
                varnumbers, when, yall
              ]).

pure_names([ =, \=, ==, \==, @<, @>, @=<, @>=, =@=, \=@=, ?=, =.., compare, fail, false, true,
             unify_with_occurs_check, subsumes_term, unifiable, throw, repeat, otherwise ]).
pure_names([ var, nonvar, atom, number, integer, float, rational, atomic, compound, callable,
             is_list, string, ground, is_dict, blob, attvar, cyclic_term, acyclic_term ]).
pure_names([ functor, arg, compound_name_arity, compound_name_arguments, copy_term, copy_term_nat,
             term_variables, numbervars, term_hash, variant_sha1, term_to_atom, term_string ]).
pure_names([ between, succ, plus, divmod, nth_integer_root_and_remainder, truncate, length,
             memberchk, msort, sort, keysort, freeze, frozen, get_attr, put_attr ]).
pure_names([ atom_codes, atom_chars, atom_length, atom_number, atom_string, atom_concat,
             atom_to_term, atomic_list_concat, atomic_concat, sub_atom, sub_atom_icasechk,
             upcase_atom, downcase_atom, char_code, char_type, code_type, name, number_codes,
             number_chars, number_string, normalize_space ]).
pure_names([ string_concat, string_length, string_chars, string_codes, string_code, sub_string,
             string_to_atom, string_lower, string_upper, split_string, text_to_string,
             text_concat, atomics_to_string, wildcard_match, term_size ]).
pure_names([ get_dict, put_dict, del_dict, dict_pairs, dict_create, :<, >:<, '.',
             date_time_stamp, stamp_date_time ]).
pure_names([ bagof, setof, findnsols, ^, apply, call_cleanup, setup_call_cleanup, undefined,
             call_with_depth_limit, call_with_inference_limit, catch_with_backtrace, clause,
             current_predicate, predicate_property, current_op, nb_getval, b_getval ]).
