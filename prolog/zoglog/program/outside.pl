:- module(zoglog_program_outside,
          [ outside/1,                  % :Goal
            libraries_loaded/1,         % -Count
            borrow_library_clauses/0,
            return_library_clauses/0
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(internals, [header_reader/1, in_transaction/0, start_engine/0, wrap_transparent/4]).
:- use_module(modules, [module_alias/3]).

/** <module> What must not be part of a transaction

A library belongs to the whole process. Loaded in a transaction, its dynamic clauses would be hidden
from other threads and lost on a rollback, while it counted as loaded. So it is loaded in an engine
of its own. The transaction is too old to see those clauses, and borrows copies until it ends.

A file's header is read there too. On 9.2.9, a transaction would go on taking its closed stream for
the file being loaded, and prolog_load_context/2 would raise.

compile_predicates/1 would hide a transaction's clauses even from itself, so there it does nothing.
*/

:- meta_predicate outside(0).
:- thread_local borrowed/2.             % Clause, Copy

%!  outside(:Goal) is semidet.
%
%   As once/1, but Goal sees what is committed, and what it does is never undone.

outside(Goal) :-
    setup_call_cleanup(engine_create(Goal, ( start_engine, Goal ), Engine),
                       engine_next(Engine, Goal),
                       engine_destroy(Engine)).

%!  libraries_loaded(-Count:integer) is det.
%
%   Count grows when any thread has loaded a module.

libraries_loaded(Count) :-
    get_flag(zoglog_libraries, Count).

:- public load/3.

load(Files, Options, Load) :-
    (   in_transaction,
        subsumes_term(_:_, Files),
        \+ memberchk(stream(_), Options)
    ->  outside(counted(Load)),
        borrow_library_clauses
    ;   counted(Load)
    ).

counted(Load) :-
    statistics(modules, Before),
    call(Load),
    (   statistics(modules, Before)
    ->  true
    ;   flag(zoglog_libraries, Count, Count + 1)
    ).

%!  borrow_library_clauses is det.
%!  return_library_clauses is det.
%
%   Let this transaction see the libraries that were loaded since it began, or since it last asked;
%   and take the copies out again before it commits.

borrow_library_clauses :-
    libraries_loaded(Count),
    (   ( borrowed(count, Count) ; nb_current('$zoglog libraries', Count) )
    ->  true
    ;   outside(findall(Ref-Clause, library_clause(Ref, Clause), All)),
        trie_new(Seen),
        forall(library_clause(Ref, _), ignore(trie_insert(Seen, Ref, seen))),
        forall(( member(Ref-Clause, All), \+ trie_lookup(Seen, Ref, _), \+ borrowed(Ref, _) ),
               ( assertz(Clause, Copy), assertz(borrowed(Ref, Copy)) )),
        assertz(borrowed(count, Count))
    ).

library_clause(Ref, Module:(Head :- Body)) :-
    current_module(Module),
    \+ module_alias(_, _, Module),
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, dynamic),
    \+ predicate_property(Module:Head, imported_from(_)),
    (   module_property(Module, class(library))
    ->  \+ predicate_property(Module:Head, thread_local),
        clause(Module:Head, Body, Ref)
    ;   once(( member(Property, [file(_), multifile]), predicate_property(Module:Head, Property) )),
        clause(Module:Head, Body, Ref),
        clause_property(Ref, source(_))
    ).

return_library_clauses :-
    forall(( retract(borrowed(Ref, Copy)), Ref \== count ),
           ignore(catch(erase(Copy), error(existence_error(_, _), _), true))).

:- initialization(
       (   wrap_transparent(system:load_files(Files, Options), zoglog, Load,
                            ( context_module(Caller),
                              zoglog_program_outside:load(Files, Options, @(Load, Caller))
                            )),
           header_reader(Reader),
           wrap_transparent(Reader, zoglog, Read,
                            (   zoglog_program_internals:in_transaction
                            ->  zoglog_program_outside:outside(Read)
                            ;   Read
                            )),
           wrap_transparent(system:compile_predicates(_), zoglog, Compile,
                            ( zoglog_program_internals:in_transaction -> true ; Compile ))
       )).
