:- module(zoglog_host_macros,
          [ confine_macros/0
          ]).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module('../program/internals', [source_module/2]).
:- use_module('../program/modules', [module_alias/3]).
:- use_module(bases, [base_library/3]).

/** <module> Libraries that rewrite everybody's clauses

Once loaded, by any base or by another library, these expand clauses in every module. A base's clauses
would then depend on what other bases had done before it was loaded.
*/

%!  confine_macros is det.
%
%   From now on a base's clauses are expanded only by the libraries that it has loaded itself.

confine_macros :-
    wrap_predicate(system:goal_expansion(Goal, _), zoglog, Short,
                   ( \+ zoglog_host_macros:kept(Goal), Short )),
    wrap_predicate(system:goal_expansion(Goal, _, _, _), zoglog, Long,
                   ( \+ zoglog_host_macros:kept(Goal), Long )),
    wrap_predicate(system:term_expansion(Term, _), zoglog, Clause,
                   ( \+ zoglog_host_macros:kept_clause(Term), Clause )).

:- public kept/1, kept_clause/1.

kept(Goal) :-
    compound(Goal),
    compound_name_arity(Goal, Name, _),
    expands(Name, Library),
    unwanted(Library).

% CHR takes facts such as option/2 and handler/1 for its own declarations, and drops them.
kept_clause(Term) :-
    compound(Term),
    compound_name_arity(Term, Name, Arity),
    taken_by_chr(Name, Arity),
    unwanted(chr).

taken_by_chr(option, 2).
taken_by_chr(handler, 1).
taken_by_chr(rules, 1).
taken_by_chr(constraints, 1).
taken_by_chr(chr_type, 1).
taken_by_chr(<=>, 2).
taken_by_chr(==>, 2).
taken_by_chr(@, 2).
taken_by_chr(pragma, 2).

% apply_macros changes only the speed, and hides the goal from proofs and from forward chaining.
unwanted(Library) :-
    source_module(Module, Module),
    module_alias(Root, _, Module),
    \+ ( Library \== apply_macros,
         base_library(Root, _, Directive),
         arg(1, Directive, library(Library))
       ).

expands(maplist, apply_macros).
expands(forall, apply_macros).
expands(once, apply_macros).
expands(ignore, apply_macros).
expands(phrase, apply_macros).
expands(call_dcg, apply_macros).
expands(>>, yall).
expands(/, yall).
expands(Name, arithmetic) :-
    memberchk(Name, [is, =:=, =\=, <, >, =<, >=]).
