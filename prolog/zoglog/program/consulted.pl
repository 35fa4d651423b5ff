:- module(zoglog_program_consulted, []).
:- use_module(decimals, [exact_here/0]).
:- use_module(internals, [reading_aside/1, source_module/2]).
:- use_module(linking, [linked_clause/4, linked_goal/3]).
:- use_module(modules, [module_alias/3, users_module/1]).
:- use_module(none, [check_spelling/2]).
:- use_module(notation, [read_as/5]).
:- autoload(exactness, [asks_for_exact/1]).
:- autoload(library(readutil), [read_file_to_string/3]).

/** <module> Named columns, decimals and missing cells in plain swipl

These hooks do for consult/1 and the top level what the host's loader and queries do for Python.

A consulted rule cannot be linked again. So it is linked only to a table that comes before it in its
own file, with which it is always loaded.
*/

:- thread_local text/2.                 % Path, Text: of the file whose literals were last needed

consulting(Module, Path) :-
    prolog_load_context(file, Path),
    prolog_load_context(module, Module),
    ( users_module(Module) -> true ; module_property(Module, class(test)) ),
    \+ module_alias(_, _, Module).

file_text(Path, Text) :-
    (   text(Path, Found)
    ->  Text = Found
    ;   exists_file(Path),
        prolog_load_context(stream, Stream),
        stream_property(Stream, encoding(Encoding)),
        read_file_to_string(Path, Text, [encoding(Encoding)]),
        retractall(text(_, _)),
        assertz(text(Path, Text))
    ).

in_this_file(Module, Name) :-
    atom(Name),
    prolog_load_context(source, Source),
    current_predicate(Module:'$zoglog'/1),
    clause(Module:'$zoglog'(columns(Name, _, _)), true, Ref),
    clause_property(Ref, source(Source)),
    !.

% The first decimal in a file may come before its directive.
exact_from_now(Term, Path) :-
    \+ exact_here,
    \+ looked_ahead(Path),
    has_float_or_table(Term),
    assertz(looked_ahead(Path)),
    file_text(Path, Text),
    sub_string(Text, _, _, _, "decimals("),
    !,
    asks_for_exact(Text).

:- thread_local looked_ahead/1.

has_float_or_table(Term) :-
    (   compound(Term)
    ->  (   Term = (:- Directive),
            callable(Directive),
            functor(Directive, facts, _, _)
        ->  true
        ;   arg(_, Term, Argument),
            has_float_or_table(Argument)
        ->  true
        )
    ;   float(Term)
    ).

expansion(Term, Positions, Module, Path, Expanded) :-
    (   reading_aside(exact_from_now(Term, Path))
    ->  expand_term((:- decimals(exact)), Declaration),
        compile_aux_clauses(Declaration)
    ;   true
    ),
    reading_aside(read_as(Module, Term, Positions, file_text(Path), Read)),
    check_spelling(Module, Read),
    linked_clause(Module, in_this_file(Module), Read, Linked),
    Linked \== Term,
    ( system:term_expansion(Linked, Further) -> Expanded = Further ; Expanded = Linked ).

:- multifile system:term_expansion/4, user:expand_query/4.
:- dynamic system:term_expansion/4, user:expand_query/4.

user:expand_query(Query, Linked, Names, Names) :-
    source_module(Module, Module),
    read_as(Module, Query, _, =(""), Read),
    check_spelling(Module, (?- Read)),
    linked_goal(Module, Read, Linked),
    Linked \== Query.

system:term_expansion(Term, Positions, Expanded, _) :-
    (   Term == begin_of_file
    ->  retractall(text(_, _)),
        retractall(looked_ahead(_)),
        fail
    ;   consulting(Module, Path),
        expansion(Term, Positions, Module, Path, Expanded)
    ).
