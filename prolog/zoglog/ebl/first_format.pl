:- module(zoglog_ebl_first_format,
          [ first_outline/2             % +Outline, -First
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/builtins', [evaluates/2]).
:- use_module('../program/effects', [reachable/2]).
:- use_module('../program/goals', [repeatable/1, subgoal/3]).
:- use_module('../program/hooks', []).
:- use_module('../program/predicates',
              [predicate_head/3, predicate_kind/2, program_clause/3, user_predicate/3]).

/** <module> Fingerprints in the files of learned rules that release 0.1.0 wrote

A fingerprint says which predicates are pure, and that release knew only the pure built-ins that are
listed here. The lists are part of its format, and must not change.
*/

%!  first_outline(+Outline:list, -First:list) is det.
%
%   First is Outline as release 0.1.0 saw it.

first_outline(Outline, First) :-
    maplist(first_callee, Outline, First).

first_callee(callee(Predicate, Treatment, _), callee(Predicate, Treatment, Pure)) :-
    predicate_head(Predicate, Head, _),
    (   Treatment \== builtin,
        reachable(Head, Reached),
        member(Each, Reached),
        had_effect(Each)
    ->  Pure = false
    ;   Pure = true
    ).

had_effect(Predicate) :-
    predicate_head(Predicate, Module:Head, _),
    predicate_kind(Module:Head, Kind),
    (   Kind == primitive
    ->  \+ zoglog_program_hooks:pure(Module:Head)
    ;   Kind \== facts,
        program_clause(Module:Head, Body, _),
        subgoal(Module, Body, Context:Goal),
        \+ ( callable(Goal), ( user_predicate(Context, Goal, _) ; was_pure(Context:Goal) ) )
    ).

was_pure(Module:Goal) :-
    functor(Goal, Name, _, _),
    (   evaluates(Goal, Expressions)
    ->  repeatable(Expressions)
    ;   Name == format
    ->  Goal = format(Sink, Format, _),
        compound(Sink),
        atomic(Format),
        \+ sub_atom(Format, _, _, _, @)
    ;   zoglog_program_hooks:pure(Module:Goal)
    ->  true
    ;   predicate_property(Module:Goal, implementation_module(Library)),
        (   pure_library(Library)
        ->  true
        ;   \+ module_property(Library, class(user)),
            pure_names(Names),
            memberchk(Name, Names)
        )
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
