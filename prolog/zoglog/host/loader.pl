:- module(zoglog_host_loader,
          [ load_source/5,              % +Root, +Key, +Path, +Line, +Text
            load_unit/7,                % +Root, +Into, +Key, +Path, +Line, +Text, -Module
            changed_file/2              % +Root, -Path
          ]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module('../program/changes', [note_change/0, refresh/1]).
:- use_module('../program/decimals', [exact_here/0]).
:- use_module('../program/held', [needs_rows/1]).
:- use_module('../program/internals', [source_module/2]).
:- use_module('../program/linking', [linked_clause/3]).
:- use_module('../program/modules', [program_module/2]).
:- use_module('../program/nesting', [must_be_shallow/1]).
:- use_module('../program/none', [check_spelling/2]).
:- use_module('../program/notation', [read_as/5]).
:- use_module('../program/opening', [dynamic_for_good/1, is_open/1]).
:- use_module('../program/outside', [borrow_library_clauses/0]).
:- use_module('../program/predicates', [expands_terms/1, program_predicate/2]).
:- use_module('../program/transactions', [changing/2, on_rollback/1]).
:- use_module(bases,
              [ add_setting/2, base_module/3, remember_globals/1, remember_library/3, requalified/3,
                sandboxed/1
              ]).
:- use_module(displaced, [leave_out_facts/1, table_left_out/2]).
:- use_module(store,
              [ add_clause/5, add_queued/1, begin_unit/3, empty_queue/1, end_unit/1, loaded_unit/2,
                queue_fact/5
              ]).
:- use_module(tabling, [add_tabling/2, specified/3]).
:- use_module(test_blocks, [test_block/6, test_directive/5]).
:- use_module(wire, [host_call/4]).
:- autoload('../program/columns', [table_columns/3]).
:- autoload('../program/header_names', [header_names/4]).
:- autoload(library(error), [must_be/2]).
:- autoload('../program/effects', [effect_free/1]).
:- autoload('../program/exactness', [asks_for_exact/1]).
:- autoload(imports, [import_module_file/3, note_module_file/4]).
:- autoload(sandbox, [check_clause/1, check_directive/2, check_goal/2]).
:- autoload(slips, [slip_advice/4]).
:- autoload(tables, [add_table/4]).

/** <module> Loading Prolog text into a knowledge base

Terms are read, expanded and run as consult/1 does it. The differences are that the first error
stops the load, that clauses go through store.pl, and that local files are loaded into the base and
not into the process. Python reads the files. A load is part of a transaction.
*/

:- dynamic read_file/4.                 % Path of a unit, Root, File that it read, Stamp

%!  changed_file(+Root, -Path) is nondet.
%
%   The file Path, or a table or included file of it, has changed since Root loaded it.

changed_file(Root, Path) :-
    read_file(Path, Root, File, Stamp),
    file_stamp(File, Now),
    Now \== Stamp.

note_file(Root, Paths, File) :-
    (   last(Paths, Path),
        is_absolute_file_name(Path),
        file_stamp(File, Stamp)
    ->  assertz(read_file(Path, Root, File, Stamp))
    ;   true
    ).

file_stamp(File, Time-Size) :-
    exists_file(File),
    time_file(File, Time),
    size_file(File, Size).

%!  load_source(+Root, +Key, +Path, +Line:integer, +Text) is det.
%
%   Load Text, which starts at Line, as the unit Key. Path is absolute for a file, and otherwise a
%   name to cite the text by.

load_source(Root, Key, Path, Line, Text) :-
    load_unit(Root, Root, Key, Path, Line, Text, Module),
    (   Module == Root
    ->  true
    ;   undoing_operators(Root, import_module_file(Root:Path, Root, all))
    ).

%!  load_unit(+Root, +Into, +Key, +Path, +Line:integer, +Text, -Module) is det.
%
%   As load_source/5, but Text goes into the module Into, unless it declares its own Module.

load_unit(Root, Into, Key, Path, Line, Text, Module) :-
    begin_unit(Root, Key, Unit),
    retractall(read_file(Path, Root, _, _)),
    % The last four change: the module, the open conditions, the initialization goals, and the facts
    % that wait to be added, or `none` while a user's expansion might look at them.
    Load = load(Root, Unit, Into, [], [], none),
    catch_up(Load),
    setup_call_cleanup(source_module(Before, Into),
                       keeping_quotes(Path, ( load_text(Load, [Path], Line, Text), finish(Load) )),
                       source_module(_, Before)),
    arg(3, Load, Module).

% A file's double_quotes flag ends with the file.
keeping_quotes(Path, Goal) :-
    (   is_absolute_file_name(Path)
    ->  source_module(Module, Module),
        current_prolog_flag(Module:double_quotes, Quotes),
        call_cleanup(Goal, set_prolog_flag(Module:double_quotes, Quotes))
    ;   call(Goal)
    ).

finish(Load) :-
    Load = load(Root, Unit, Module, Conditions, Goals, _),
    (   Conditions = [_-Place|_]
    ->  located(Place, throw(error(zoglog(input, no_endif), _)))
    ;   true
    ),
    leave_out_facts(Unit),
    end_unit(Unit),
    forall(member(Place-Goal, Goals), located(Place, run(Root, Module, Goal))).

% Paths is the file being read, then those that include it.
load_text(Load, Paths, Line, Text) :-
    Paths = [Path|_],
    arg(1, Load, Root),
    note_file(Root, Paths, Path),
    file_base_name(Path, File),
    Offset is Line - 1,
    closed(Path, Text, Closed),
    (   sub_atom(Text, _, _, _, 'decimals('),
        asks_for_exact(Closed)
    ->  located(File, expand((:- decimals(exact)), none, Load, Paths, File:Line))
    ;   true
    ),
    (   ( sub_atom(Text, _, _, _, ::) ; sub_atom(Text, _, _, _, ' ~ ') )
    ->  Dialect = maybe_problog
    ;   Dialect = prolog
    ),
    setup_call_cleanup(open_string(Closed, In),
                       ( set_stream(In, file_name(Path)),
                         ( peek_string(In, 2, "#!") -> skip(In, 0'\n) ; true ),
                         load_terms(Load, Dialect, source(In, Closed, Paths, File, Offset))
                       ),
                       close(In)).

% Told text may lack its last full stop.
closed(Path, Text, Closed) :-
    (   \+ is_absolute_file_name(Path),
        \+ sub_atom(Text, _, _, 0, ').'),
        \+ sub_atom(Text, _, _, 0, ').\n'),
        setup_call_cleanup(open_string(Text, In), ends_early(In), close(In))
    ->  atom_concat(Text, '\n.', Closed)
    ;   Closed = Text
    ).

ends_early(In) :-
    repeat,
    catch(read_term(In, Term, []), error(syntax_error(What), _), true),
    ( Term == end_of_file ; What == end_of_file ),
    !,
    What == end_of_file.

load_terms(Load, Dialect, Source) :-
    Source = source(In, Text, Paths, File, Offset),
    repeat,
    arg(3, Load, Module),
    (   Dialect == maybe_problog,
        \+ current_op(_, _, Module:(::)),
        unreadable(In, Module)
    ->  located(File, expand((:- syntax(problog)), none, Load, Paths, File:1))
    ;   true
    ),
    ( exact_here -> Options = [subterm_positions(Parts)] ; Options = [] ),
    catch(read_term(In, Read,
                    [module(Module), variable_names(Names), term_position(Position)|Options]),
          error(syntax_error(What), Where),
          syntax_error(Load, Text, File, Offset, What, Where)),
    stream_position_data(line_count, Position, Count),
    Line is Count + Offset,
    located(File:Line, load_read(Read, Parts, Names, Load, Source, Line)),
    Read == end_of_file,
    !.

load_read(Read, Parts, Names, Load, Source, Line) :-
    Source = source(_, Text, Paths, File, _),
    arg(3, Load, Module),
    must_be_shallow(Read),
    read_as(Module, Read, Parts, =(Text), Term),
    (   is_data(Term)
    ->  load_term(Term, Names, Load, Paths, File:Line)
    ;   add_waiting(Load),
        (   noted_tests(Term, Names, Load, Source, Line)
        ->  true
        ;   load_term(Term, Names, Load, Paths, File:Line)
        ),
        catch_up(Load)
    ).

% A fact that has no bearing on how later terms are loaded.
is_data(Term) :-
    compound(Term),
    compound_name_arity(Term, Name, _),
    \+ loaders_name(Name),
    ground(Term).

loaders_name(:-).
loaders_name(?-).
loaders_name(-->).
loaders_name(=>).
loaders_name(?=>).
loaders_name(:).
loaders_name('$zoglog').
loaders_name(term_expansion).
loaders_name(goal_expansion).

add_waiting(Load) :-
    arg(6, Load, Queue),
    ( Queue == none -> true ; add_queued(Queue) ).

catch_up(Load) :-
    add_waiting(Load),
    arg(3, Load, Module),
    ( expands_terms(Module) -> Queue = none ; empty_queue(Queue) ),
    nb_setarg(6, Load, Queue).

unreadable(In, Module) :-
    stream_property(In, position(Start)),
    call_cleanup(\+ read_term(In, _, [module(Module), syntax_errors(quiet)]),
                 set_stream_position(In, Start)).

noted_tests(Term, Names, Load, source(In, Text, Paths, File, Offset), Line) :-
    subsumes_term((:- _), Term),
    Term = (:- Directive),
    \+ skipping(Load),
    arg(3, Load, Module),
    Paths = [Path|_],
    (   test_block(Directive, Module, In-Text, Path, Offset, Block)
    ->  Declarations = [Block]
    ;   test_directive(Directive, Names, Module, Path, Declarations)
    ),
    forall(member(Each, Declarations), expanded('$zoglog'(Each), none, Load, Paths, File:Line)).

syntax_error(Load, Text, File, Offset, What, Where) :-
    \+ skipping(Load),
    ( Where = file(_, Count, Before, At) ; Where = stream(_, Count, Before, At) ),
    !,
    Line is Count + Offset,
    Column is Before + 1,
    slip_advice(Text, At, What, Advice),
    located(File:Line:Column, throw(error(syntax_error(What), advice(Advice)))).

located(Place, Goal) :-
    catch(Goal, Error, throw(error(zoglog(_, at(Place, Error)), _))).

load_term(Term, Names, Load, Paths, Place) :-
    Load = load(Root, _, Module, _, _, _),
    (   var(Term)
    ->  throw(error(zoglog(input, not_a_clause(Term)), _))
    ;   Term = (:- Directive),
        nonvar(Directive),
        conditional(Directive, Load, Place)
    ->  true
    ;   skipping(Load)
    ->  true
    ;   ( Term = (:- Directive) ; Term = (?- Directive) )
    ->  (   sandboxed(Root)
        ->  check_directive(Module, Directive)
        ;   true
        ),
        (   nonvar(Directive),
            Directive = table(_)
        ->  directive(Directive, Load, Paths, Place)
        ;   nonvar(Directive),
            ( Directive = facts(Name, File), Options = [] ; Directive = facts(Name, File, Options) )
        ->  load_table(Load, Paths, Name, File, Options)
        ;   expand((:- Directive), none, Load, Paths, Place)
        )
    ;   Term == end_of_file,
        Paths \= [_]                    % an included file does not end the text
    ->  true
    ;   (   sandboxed(Root)
        ->  check_clause(Term)
        ;   true
        ),
        expand(Term, Names, Load, Paths, Place)
    ).

expand(Term, Names, Load, Paths, Place) :-
    (   ( Names == none ; Names == [] ; Term = (_ --> _) )
    ->  Written = none
    ;   arg(1, Load, Root),
        requalified(Root, Term, Qualified),
        copy_term(Qualified-Names, Written)
    ),
    expand_term(Term, Expanded),
    (   is_list(Expanded)
    ->  forall(member(Each, Expanded), expanded(Each, Written, Load, Paths, Place))
    ;   expanded(Expanded, Written, Load, Paths, Place)
    ).

expanded(Term, Written, Load, Paths, Place) :-
    Load = load(Root, Unit, Module, _, _, Queue),
    Paths = [Path|_],
    ( is_absolute_file_name(Path) -> Stays = static ; Stays = (dynamic) ),
    (   Term == end_of_file
    ->  true
    ;   Term = (:- Directive)
    ->  add_waiting(Load),
        directive(Directive, Load, Paths, Place)
    ;   Queue \== none,
        Written == none,
        is_data(Term)
    ->  check_spelling(Module, Term),
        queue_fact(Queue, Unit, Module:Term, Place, Stays)
    ;   (   ( Term = (_ :- _) ; Term = _:_ )
        ->  requalified(Root, Term, Clause)
        ;   Clause = Term
        ),
        add_waiting(Load),
        check_spelling(Module, Clause),
        linked_clause(Module, Clause, Linked),
        add_clause(Unit, Module:Linked, Place, Written, Stays)
    ).

		 /*******************************
		 *          DIRECTIVES          *
		 *******************************/

% Each open `:- if` is `on`, `off` until a branch is taken, or `done`.
conditional(if(Goal), Load, Place) :-
    (   skipping(Load)
    ->  State = done
    ;   branch_state(Load, Goal, State)
    ),
    arg(4, Load, Conditions),
    nb_setarg(4, Load, [State-Place|Conditions]).
conditional(elif(Goal), Load, _) :-
    open_condition(Load, Before-Place, Outer),
    (   Before == off
    ->  branch_state(Load, Goal, State)
    ;   State = done
    ),
    nb_setarg(4, Load, [State-Place|Outer]).
conditional(else, Load, Place) :-
    conditional(elif(true), Load, Place).
conditional(endif, Load, _) :-
    open_condition(Load, _, Outer),
    nb_setarg(4, Load, Outer).

open_condition(Load, Condition, Outer) :-
    (   arg(4, Load, [Condition|Outer])
    ->  true
    ;   throw(error(zoglog(input, no_if), _))
    ).

branch_state(load(Root, _, Module, _, _, _), Goal, State) :-
    (   succeeds(Root, Module, Goal)
    ->  State = on
    ;   State = off
    ).

skipping(Load) :-
    arg(4, Load, [State-_|_]),
    State \== on.

directive(Directive, Load, Paths, Place) :-
    Load = load(Root, _, Module, _, _, _),
    (   nonvar(Directive),
        special(Directive, Load, Paths, Place)
    ->  true
    ;   requalified(Root, Directive, Goal),
        declares(Goal)
    ->  declare(Goal, Root, Module),
        remember_library(Root, Module, Goal)
    ;   run(Root, Module, Directive)
    ).

declare(Goal, Root, Module) :-
    (   Goal =.. [Kind, Specification],
        memberchk(Kind, [dynamic, discontiguous, multifile])
    ->  forall(( specified(Module:Specification, Definer:Indicator, _),
                 program_module(Root, Definer)
               ),
               ( changing(Definer:Indicator, static),
                 ( Kind == (dynamic) -> dynamic_for_good(Definer:Indicator) ; true )
               )),
        call(Module:Goal)
    ;   undoing_operators(Root, Module:Goal)
    ).

undoing_operators(Root, Goal) :-
    operators(Root, Before),
    call_cleanup(once(Goal),
                 (   operators(Root, After),
                     (   After == Before
                     ->  true
                     ;   on_rollback(restore_operators(Root, Before, After))
                     )
                 )).

operators(Root, Operators) :-
    findall(op(Priority, Type, Name), current_op(Priority, Type, Root:Name), Operators).

restore_operators(Root, Before, After) :-
    forall(( member(op(Priority, Type, Name), After),
             \+ memberchk(op(Priority, Type, Name), Before)
           ),
           op(0, Type, Root:Name)),
    forall(( member(op(Priority, Type, Name), Before),
             \+ memberchk(op(Priority, Type, Name), After)
           ),
           op(Priority, Type, Root:Name)).

% A goal that asserts may have made predicates, which a rollback leaves empty but defined.
abolish_new(Root, Before) :-
    forall(( program_predicate(Root, Module:Head),
             \+ memberchk(Module:Head, Before),
             \+ clause(Module:Head, _),
             functor(Head, Name, Arity),
             \+ is_open(Module:Name/Arity)
           ),
           abolish(Module:Name/Arity)).

declares(Goal) :-
    callable(Goal),
    functor(Goal, Name, _),
    memberchk(Name, [ (dynamic), (discontiguous), (multifile), (meta_predicate), op, style_check,
                      use_module, ensure_loaded, non_terminal
                    ]).

run(Root, Module, Goal) :-
    (   succeeds(Root, Module, Goal)
    ->  remember_globals(Root)
    ;   throw(error(zoglog(prolog, directive_failed(Goal)), _))
    ).

succeeds(Root, Module, Written) :-
    requalified(Root, Written, Goal),
    (   sandboxed(Root)
    ->  check_goal(Module, Goal)
    ;   true
    ),
    borrow_library_clauses,
    needs_rows(Root),
    refresh(Root),
    (   effect_free(Module:Goal)
    ->  call(Module:Goal)
    ;   findall(Predicate, program_predicate(Root, Predicate), Before),
        on_rollback(abolish_new(Root, Before)),
        undoing_operators(Root, Module:Goal),
        note_change
    ).

% Ordinary goals stay together, so that one can backtrack into another.
special((A, B), Load, Paths, Place) :-
    (   for_loader(A)
    ->  directive(A, Load, Paths, Place),
        directive(B, Load, Paths, Place)
    ;   subsumes_term((_, _), B),
        B = (Next, Rest),
        \+ for_loader(Next)
    ->  special(((A, Next), Rest), Load, Paths, Place)
    ;   for_loader(B),
        directive(A, Load, Paths, Place),
        directive(B, Load, Paths, Place)
    ).
special(module(Name, Exports), Load, [Path|_], _) :-
    arg(1, Load, Root),
    base_module(Root, Name, Module),
    nb_setarg(3, Load, Module),
    source_module(_, Module),
    note_module_file(Root, Path, Module, Exports).
special(use_module(library(zoglog)), _, _, _).   % every base has it already
special(table(Specification), load(_, Unit, Module, _, _, _), _, _) :-
    add_tabling(Unit, Module:Specification).
special(encoding(_), _, _, _).                  % the text is decoded already
special(set_prolog_flag(Flag, Value), load(_, _, Module, _, _, _), _, _) :-
    forall(( atom(Flag), current_prolog_flag(Module:Flag, Before) ),
           on_rollback(catch(set_prolog_flag(Module:Flag, Before), error(_, _), true))),
    add_setting(Module, set_prolog_flag(Flag, Value)).
special(initialization(Goal), Load, Paths, Place) :-
    special(initialization(Goal, after_load), Load, Paths, Place).
special(initialization(Goal, When), Load, _, Place) :-
    Load = load(Root, _, Module, _, Earlier, _),
    (   When == now
    ->  run(Root, Module, Goal)
    ;   When == after_load
    ->  append(Earlier, [Place-Goal], Goals),
        nb_setarg(5, Load, Goals)
    ;   true                                    % a script's `main`, or for a saved state
    ).
special(include(File), Load, Paths, _) :-
    local_file(File, Paths, Path),
    (   memberchk(Path, Paths)
    ->  throw(error(zoglog(input, includes_itself(File)), _))
    ;   arg(1, Load, Root),
        host_call(Root, read_source, [Path], Text),
        load_text(Load, [Path|Paths], 1, Text)
    ).
special(Directive, Load, Paths, Place) :-
    loads(Directive, Files, Imports),
    (   is_list(Files)
    ->  forall(member(File, Files), directive(use_module(File), Load, Paths, Place))
    ;   Load = load(Root, _, Module, _, _, _),
        local_file(Files, Paths, Path),
        (   loaded_unit(Root, Path)
        ->  true
        ;   host_call(Root, read_source, [Path], Text),
            load_unit(Root, Module, Path, Path, 1, Text, _)
        ),
        undoing_operators(Root, import_module_file(Root:Path, Module, Imports))
    ).

for_loader(Goal) :-
    callable(Goal),
    (   Goal = (A, B),
        ( for_loader(A) ; for_loader(B) )
    ;   declares(Goal)
    ;   \+ \+ loads(Goal, _, _)
    ;   functor(Goal, Name, _),
        memberchk(Name, [module, (table), encoding, set_prolog_flag, (initialization), include])
    ),
    !.

loads([File|Files], [File|Files], all).
loads(consult(Files), Files, all).
loads(ensure_loaded(Files), Files, all).
loads(use_module(Files), Files, all).
loads(use_module(File, Imports), File, Imports).
loads(reexport(Files), Files, all).

% Fails for library(Name) and its like, which the process shares.
local_file(File, [From|_], Path) :-
    \+ ( compound(File), compound_name_arity(File, _, 1) ),
    directory_of(From, Directory),
    absolute_file_name(File, Path, [relative_to(Directory), file_type(prolog), access(read)]).

directory_of(Path, Directory) :-
    (   is_absolute_file_name(Path)
    ->  file_directory_name(Path, Directory)
    ;   Directory = '.'
    ).

% A table that add_facts replaced gives no rows. It names the columns if its replacement did not.
load_table(Load, Paths, Name, File, Options) :-
    Load = load(_, Unit, Module, _, _, _),
    must_be(atom, Name),
    (   \+ table_left_out(Unit, Module:Name)
    ->  read_table(Load, Paths, Name, File, Options, Table),
        add_table(Unit, Module:Name, declared, Table)
    ;   table_columns(Module, Name, _)
    ->  true
    ;   read_table(Load, Paths, Name, File, Options, table(Label, Names, _, _, _)),
        add_table(Unit, Module:Name, declared, table(Label, Names, false, 1, []))
    ).

read_table(load(Root, _, Module, _, _, _), [From|Outer], Name, File, Options, Table) :-
    directory_of(From, Directory),
    ( exact_here, is_list(Options) -> Reading = [exact(true)|Options] ; Reading = Options ),
    host_call(Root, read_table, [Directory, File, Reading], Read),
    (   Read == []                      % the file does not show its header
    ->  header_names(Module, Name, From, Names),
        host_call(Root, read_table, [Directory, File, [expected(Names)|Reading]], Parts)
    ;   Parts = Read
    ),
    absolute_file_name(File, Path, [relative_to(Directory)]),
    note_file(Root, [From|Outer], Path),
    Table =.. [table|Parts].

:- multifile zoglog_program_hooks:forgetting/1, prolog:error_message//1.

zoglog_program_hooks:forgetting(Root) :-
    retractall(read_file(_, Root, _, _)).

prolog:error_message(zoglog(_, no_endif)) --> [ 'This `:- if` has no `:- endif`' ].
prolog:error_message(zoglog(_, no_if)) --> [ 'There is no `:- if` before this' ].
prolog:error_message(zoglog(_, includes_itself(File))) --> [ '~w includes itself'-[File] ].
prolog:error_message(zoglog(_, directive_failed(Goal))) --> [ 'The directive ~p failed'-[Goal] ].
