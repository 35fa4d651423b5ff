:- module(zoglog_program_builtins,
          [ builtin_class/2,            % @Goal, ?Class
            comparison/4,               % @Goal, -Left, -Operator, -Right
            evaluates/2,                % @Goal, -Expressions
            type_classes/2,             % ?Type, ?Classes
            may_not_end/1,              % +Module:Goal
            pure_builtin/1              % +Module:Goal
          ]).
:- use_module(hooks, []).
:- use_module(predicates, [user_predicate/3]).

/** <module> What is known of SWI-Prolog's built-ins
*/

%!  builtin_class(@Goal, ?Class) is semidet.
%
%   Goal has at most one solution, and is an `evaluation` (is/2), a `comparison` of numbers, a
%   `unification`, a test of `identity` or of the standard `order`, or a `type` test.

builtin_class(Goal, Class) :-
    compound(Goal),
    compound_name_arity(Goal, Name, Arity),
    (   Arity == 2
    ->  operator(Name, Class)
    ;   Arity == 1,
        ( type_classes(Name, _) -> true ; Name == is_list ),
        Class = type
    ).

operator(is, evaluation).
operator(<, comparison).
operator(>, comparison).
operator(=<, comparison).
operator(>=, comparison).
operator(=:=, comparison).
operator(=\=, comparison).
operator(=, unification).
operator(\=, unification).
operator(==, identity).
operator(\==, identity).
operator(@<, order).
operator(@>, order).
operator(@=<, order).
operator(@>=, order).

%!  comparison(@Goal, -Left, -Operator, -Right) is semidet.
%
%   Goal compares the values of two arithmetic expressions.

comparison(Goal, Left, Operator, Right) :-
    builtin_class(Goal, comparison),
    compound_name_arguments(Goal, Operator, [Left, Right]).

%!  evaluates(@Goal, -Expressions:list) is semidet.
%
%   Goal is arithmetic, and evaluates Expressions.

evaluates(Goal, Expressions) :-
    (   builtin_class(Goal, evaluation)
    ->  Goal = (_ is Expression),
        Expressions = [Expression]
    ;   comparison(Goal, Left, _, Right),
        Expressions = [Left, Right]
    ).

%!  type_classes(?Type, ?Classes:ordset) is nondet.
%
%   The type test Type holds for the ground terms of Classes.

type_classes(ground, [atom, compound, float, fraction, integer, other, string]).
type_classes(nonvar, [atom, compound, float, fraction, integer, other, string]).
type_classes(atomic, [atom, float, fraction, integer, other, string]).
type_classes(number, [float, fraction, integer]).
type_classes(rational, [fraction, integer]).
type_classes(atom, [atom]).
type_classes(compound, [compound]).
type_classes(float, [float]).
type_classes(integer, [integer]).
type_classes(string, [string]).
type_classes(var, []).

%!  may_not_end(+Goal) is nondet.
%
%   Goal, a Module:Goal that is not the user's, may have solutions without end.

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
    functor(Goal, Name, _, _),
    (   evaluates(Goal, Expressions)
    ->  \+ unrepeatable(Expressions)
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
        ->  true
        )
    ).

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
