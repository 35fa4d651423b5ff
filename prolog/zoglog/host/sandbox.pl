:- module(zoglog_host_sandbox,
          [ check_goal/2,               % +Module, +Goal
            check_directive/2,          % +Module, +Directive
            check_clause/1,             % +Clause
            new_sandbox/3,              % +Root, +Megabytes, -Nothing
            generation/1,               % -Generation
            preload/1                   % -Nothing
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2, reverse/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(sandbox), [safe_goal/1]).
:- use_module('../program/changes', [cached/4]).
:- use_module('../program/declarations', [declaration/1]).
:- use_module('../program/library', [library_module/2, own_module/1]).
:- use_module('../program/modules', [module_alias/3, program_module/2]).
:- use_module(bases, [add_setting/2, make_base/2, sandboxed/1]).
:- use_module(private_state, [state_goal/2]).
:- use_module(sandbox_rules, [pure_library/1, reserved_head/1]).

/** <module> What a sandboxed knowledge base may load and run

library(sandbox) judges goals, as sandbox_rules.pl amends it.
What the loader does by itself is judged here: it may touch no file and no other module, and may
install nothing that Prolog would later call unasked.
*/

%!  new_sandbox(+Root, +Megabytes:integer, -Nothing) is det.
%
%   Root is a new base, alone in a process that may use so much memory. Its stacks and tables stop
%   short of that, so that an endless recursion is named and costs no restart.

new_sandbox(Root, Megabytes, @(none)) :-
    make_base(true, Root),
    Bytes is (Megabytes << 20) // 4,
    add_setting(Root, set_prolog_flag(stack_limit, Bytes)),
    add_setting(Root, set_prolog_flag(table_space, Bytes)).

%!  generation(-Generation:integer) is det.
%
%   Generation grows when a sandboxed base gains or loses a clause, or makes a symbol.

generation(Generation) :-
    aggregate_all(sum(Each),
                  ( sandboxed(Root),
                    (   program_module(Root, Module),
                        module_property(Module, last_modified_generation(Each))
                    ;   state_goal(Root, _:set_gensym(_, Each))
                    )
                  ),
                  Generation).

%!  preload(-Nothing) is det.
%
%   Load what nearly every sandbox needs, before their processes are forked.

preload(@(none)) :-
    forall(member(File, ['host/api/changes', 'host/errors', 'program/effects']),
           library_module(File, _)).

%!  check_goal(+Module, +Goal) is det.
%
%   @error zoglog(prolog, unsafe(_)) unless Goal is safe in Module as it is now.

check_goal(Module, Goal) :-
    copy_term_nat(Goal, Key),
    cached(Module, safe(Key), Safe, ( judged(Module, Goal), Safe = true )).

% safe_goal/1 lets a bare Other:Goal pass, but not one inside a conjunction.
judged(Module, Goal) :-
    forall(( private_module(Goal, Named), \+ program_module(Module, Named) ), unsafe(Named:_)),
    catch(\+ \+ safe_goal(Module:(true, Goal)), error(Formal, Context), refuse(Formal, Context)).

% safe_goal/1 lets any module's exports be called, and another base's are not to be.
private_module(Term, Module) :-
    sub_term(Part, Term),
    compound(Part),
    Part = Module:_,
    atom(Module),
    ( sub_atom(Module, 0, _, _, kb_) ; own_module(Module) ).

refuse(existence_error(procedure, Qualified), _) :-
    strip_module(Qualified, Module, Goal),
    Goal \= _/_,
    !,
    functor(Goal, Name, Arity),
    throw(error(existence_error(procedure, Module:Name/Arity), _)).
refuse(permission_error(_, _, Deepest), Context) :-
    !,
    (   subsumes_term(sandbox(_, _), Context),
        Context = sandbox(_, Callers),
        reverse([Deepest|Callers], Chain),
        member(Qualified, Chain),
        outside_program(Qualified)
    ->  true
    ;   Qualified = Deepest
    ),
    strip_module(Qualified, _, Goal),
    unsafe(Goal).
refuse(instantiation_error, _) :-
    !,
    throw(error(zoglog(prolog, unsafe_unknown), _)).
refuse(Formal, Context) :-
    throw(error(Formal, Context)).

% The user should hear of the library predicate that they called, and not of its insides.
outside_program(Goal) :-
    predicate_property(Goal, implementation_module(Module)),
    \+ module_alias(_, _, Module),
    \+ ( predicate_property(Goal, meta_predicate(Modes)), arg(_, Modes, Mode), calls(Mode) ).

calls(Mode) :-
    ( integer(Mode) ; Mode == (^) ; Mode == (//) ).

unsafe(Goal) :-
    (   Goal = Module:_
    ->  What = module(Module)
    ;   callable(Goal)
    ->  functor(Goal, Name, Arity),
        What = Name/Arity
    ;   What = Goal
    ),
    throw(error(zoglog(prolog, unsafe(What)), _)).

%!  check_directive(+Module, +Directive) is det.
%
%   Directive is one that the loader may carry out. The goals that it runs are checked as it does.

check_directive(Module, Directive) :-
    (   callable(Directive),
        \+ private_module(Directive, _),
        allowed(Directive, Module)
    ->  true
    ;   unsafe(Directive)
    ).

allowed((A, B), Module) :-
    !,
    check_directive(Module, A),
    check_directive(Module, B).
allowed(Directive, _) :-
    memberchk(Directive, [use_module(_), use_module(_, _), ensure_loaded(_)]),
    !,
    pure_library(Directive).
allowed(set_prolog_flag(Flag, _), _) :-
    !,
    Flag == double_quotes.
allowed(Directive, _) :-
    functor(Directive, Name, _),
    (   memberchk(Name, [(dynamic), (discontiguous), (table), op, module, encoding])
    ;   declaration(Directive),
        \+ memberchk(Name, [facts, model])
    ),
    !,
    \+ ( sub_term(Part, Directive), reaches_out(Name, Part) ).
allowed(initialization(_), _) :-
    !.
allowed(Goal, Module) :-
    \+ declaration(Goal),
    \+ memberchk(Goal, [[_|_], include(_), consult(_), reexport(_), initialization(_, _)]),
    check_goal(Module, Goal).

reaches_out(Directive, Part) :-
    Directive \== template,
    compound(Part),
    ( Part = _:_ ; Part = lattice(_) ; Part = po(_) ).

%!  check_clause(+Clause) is det.
%
%   Clause belongs to the base's own module, and is not a hook.

check_clause(Clause) :-
    (   private_module(Clause, Module)
    ->  unsafe(Module:_)
    ;   ( Clause = (Head :- _) ; Clause = (Head --> _) ; Clause = (Head => _) ; Clause = (Head, _) )
    ->  ( var(Head) -> true ; check_clause(Head) )
    ;   member(Clause, [<-(Head, _), ::(_, Head), ::\+(_, Head), \+ Head, (Head ; Other)])
    ->  forall(( member(Each, [Head, Other]), nonvar(Each) ), check_clause(Each))
    ;   reserved_head(Clause)
    ->  unsafe(Clause)
    ;   true
    ).

:- multifile zoglog_program_hooks:permit/1, prolog:error_message//1.

% A sandbox is alone in its process.
zoglog_program_hooks:permit(Module:Goal) :-
    sandboxed(Root),
    ( program_module(Root, Module) -> check_goal(Module, Goal) ; unsafe(Module:_) ).

prolog:error_message(zoglog(_, unsafe(What))) -->
    [ 'The sandbox does not allow ~q'-[What] ].
prolog:error_message(zoglog(_, unsafe_unknown)) -->
    [ 'The sandbox does not allow a call to a goal that is known only at run time' ].
