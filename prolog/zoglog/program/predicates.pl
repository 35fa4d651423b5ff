:- module(zoglog_program_predicates,
          [ program_predicate/2,        % +Root, -Module:Head
            user_predicate/3,           % +Module, +Goal, -Definer
            expands_terms/1,            % +Module
            predicate_kind/2,           % +Definer:Goal, -Kind
            program_clause/3,           % +Definer:Head, -Body, -Ref
            unlinked_clause/2,          % +Definer:Head, -Body
            declared/2,                 % +Module, ?Declaration
            declared_learnable/1,       % +Definer:Goal
            predicate_head/3            % +Module:Name/Arity, -Module:Head, -Arguments
          ]).
:- use_module(hooks, []).
:- use_module(linked, [unlinked/2]).
:- use_module(modules, [program_module/2, users_module/1]).
:- use_module(sources, [clause_written/3]).
:- use_module(steady, [remembered/3]).
:- autoload(library(occurs), [sub_term/2]).

/** <module> The predicates of a user's program
*/

%!  program_predicate(+Root, -Predicate) is nondet.
%
%   Predicate, a Module:Head, is one that the user defined.

program_predicate(Root, Module:Head) :-
    program_module(Root, Module),
    current_predicate(Name, Module:Head),
    \+ sub_atom(Name, 0, _, _, $),
    \+ predicate_property(Module:Head, imported_from(_)).

%!  user_predicate(+Module, +Goal, -Definer) is semidet.
%
%   Goal, called in Module, runs a predicate that the user defined in the module Definer.

user_predicate(Module, Goal, Definer) :-
    functor(Goal, Name, Arity, _),
    remembered(definer(Module, Name, Arity), Found, definer(Module:Name/Arity, Goal, Found)),
    Found = user(Definer).

definer(Module:Indicator, Goal, Found) :-
    current_predicate(Module:Indicator),
    predicate_property(Module:Goal, implementation_module(Definer)),
    ( users_module(Definer) -> Found = user(Definer) ; Found = library ).

%!  expands_terms(+Module) is semidet.
%
%   A user's own code may run while terms are loaded into Module.

expands_terms(Module) :-
    ( Name = term_expansion ; Name = goal_expansion ),
    ( Arity = 2 ; Arity = 4 ),
    functor(Hook, Name, Arity),
    user_predicate(Module, Hook, _),
    !.

%!  predicate_kind(+Predicate, -Kind) is det.
%
%   Kind says how the user's Predicate, a Definer:Goal, is explained: `tabled`, `rules`, `facts`
%   (it has no rule), or `primitive` (its clauses are not looked into).

predicate_kind(Definer:Goal, Kind) :-
    functor(Goal, Name, Arity, _),
    remembered(kind(Definer, Name, Arity), Found, found_kind(Definer:Goal, Found)),
    Kind = Found.

found_kind(Predicate, Kind) :-
    (   (   zoglog_program_hooks:primitive(Predicate)
        ;   predicate_property(Predicate, foreign)
        ;   predicate_property(Predicate, ssu)
        ;   chr_constraint(Predicate)
        )
    ->  Kind = primitive
    ;   predicate_property(Predicate, number_of_rules(Rules)),
        Rules > 0
    ->  (   predicate_property(Predicate, tabled)
        ->  Kind = (tabled)
        ;   Kind = rules
        )
    ;   Kind = facts
    ).

% The clauses of a CHR constraint are the compiler's.
chr_constraint(Module:Goal) :-
    current_predicate(Module:'$enumerate_constraints'/2),
    functor(Goal, Name, _, _),
    \+ \+ clause(Module:'$enumerate_constraints'(Name, _), _).

%!  program_clause(+Head, -Body, -Ref) is nondet.
%
%   As clause/3 on a Definer:Head, but Body is not linked, and constraints are as the user wrote
%   them and not as library(clpfd) compiled them.

program_clause(Module:Head, Body, Ref) :-
    clause(Module:Head, Compiled, Ref),
    ( current_prolog_flag(occurs_check, true) -> acyclic_term(Head) ; true ),   % clause/3 does not
    (   Compiled == true
    ->  Body = true
    ;   remembered(rule(Ref), Rule, read_rule(Module, Ref, Rule)),
        Rule = (Head :- Body)
    ).

% The rule is read without the call's arguments, which may be large.
read_rule(Module, Ref, (Head :- Body)) :-
    clause(Module:Own, Linked, Ref),
    (   current_module(clpfd),
        sub_term(Inlined, Linked),
        subsumes_term(clpfd:_, Inlined),
        clause_written(Ref, (Own :- Written), _)
    ->  Body = Written
    ;   unlinked(Linked, Body)
    ),
    Head = Own.

%!  unlinked_clause(+Head, -Body) is nondet.
%
%   As clause/2 on a Definer:Head, but Body is not linked.

unlinked_clause(Head, Body) :-
    clause(Head, Linked),
    unlinked(Linked, Body).

%!  predicate_head(+Predicate, -Head, -Arguments:list) is det.
%
%   Head is the most general Module:Goal of Predicate, a Module:Name/Arity.

predicate_head(Module:Name/Arity, Module:Head, Arguments) :-
    length(Arguments, Arity),
    Head =.. [Name|Arguments].

%!  declared(+Module, ?Declaration) is nondet.
%
%   The program of Module has Declaration, in one of the forms that declarations.pl lists.

declared(Module, Declaration) :-
    program_module(Module, Declarer),
    current_predicate(Declarer:'$zoglog'/1),
    predicate_property(Declarer:'$zoglog'(_), implementation_module(Declarer)),
    Declarer:'$zoglog'(Declaration).

%!  declared_learnable(+Predicate) is semidet.
%
%   Predicate, a Definer:Goal, is declared `:- learnable`, so a call to it is once/1.

declared_learnable(Module:Goal) :-
    functor(Goal, Name, Arity, _),
    functor(Modes, Name, Arity),
    remembered(learnable(Module, Name, Arity), Found,
               ( \+ declared(Module, learnable(Modes)) -> Found = false ; Found = true )),
    Found == true.
