:- module(zoglog_program_internals,
          [ global_variable/1,          % ?Name
            source_module/2,            % -Old, +New
            reading_aside/1,            % :Goal
            moded_table/1,              % +Module:Goal
            variant/2,                  % @A, @B
            cut_barrier/1,              % -Choice
            abort_ball/1                % -Ball
          ]).

/** <module> What zoglog keeps in SWI-Prolog's engine, and takes from behind its manual

No other file calls a private `'$...'` built-in, or uses a global variable that is not listed here.
*/

%!  global_variable(?Name) is nondet.
%
%   Name is one of zoglog's global variables. Each engine and thread has its own.

global_variable('$zoglog modules').       % program/modules.pl: the user's modules, in plain swipl
global_variable('$zoglog cache').         % program/changes.pl: what cached/4 remembers
global_variable('$zoglog calls').         % explain/why.pl: what Python answered while a goal ran
global_variable('$zoglog batch').         % host/api/batches.pl: a row's answers from models
global_variable('$zoglog run').           % ebl/symbols.pl: the state of a symbolic run
global_variable('$zoglog counts').        % ebl/sampling.pl: the calls of each predicate
global_variable('$zoglog within').        % ebl/sampling.pl: the predicates that are running
global_variable('$zoglog consultation').  % consultation/asking.pl: its answers so far
global_variable('$zoglog deadline').      % logic/limits.pl: when the prover must stop
global_variable('$zoglog last clause').   % logic/saturation.pl: the number of the newest clause

%!  source_module(-Old, ?New) is det.
%
%   Terms were read and expanded in the module Old, and now are in New.

source_module(Old, New) :-
    '$current_source_module'(Old),
    '$set_source_module'(New).

%!  reading_aside(:Goal) is semidet.
%
%   Run Goal once while a term is expanded. If it reads a term, as autoloading may, the loader
%   would otherwise forget its line, and crash.

:- meta_predicate reading_aside(0).

reading_aside(Goal) :-
    setup_call_cleanup('$push_input_context'(expansion), once(Goal), '$pop_input_context').

%!  moded_table(+Goal) is semidet.
%
%   The predicate of Goal, a Definer:Goal, is tabled with modes such as `min`.

moded_table(Module:Goal) :-
    predicate_property(Module:Goal, tabled),
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    Module:'$table_mode'(Head, Variant, _),
    Variant \== Head,
    !.

%!  variant(@A, @B) is semidet.
%
%   As =@=/2 without attributes. On 9.0.4 that crashes on a term that holds one long list twice.

variant(A, B) :-
    copy_term_nat(A, PlainA),
    copy_term_nat(B, PlainB),
    subsumes_term(PlainA, PlainB),
    subsumes_term(PlainB, PlainA).

%!  cut_barrier(-Choice) is det.
%
%   Choice is a new choice point for prolog_cut_to/1. The current one may be that of a caller's
%   `*->`, which is gone after the first solution.

cut_barrier(Choice) :-
    ( true ; fail ),
    prolog_current_choice(Choice).

%!  abort_ball(-Ball) is det.
%
%   Throwing Ball passes through every catch/3.

abort_ball(Ball) :-
    current_prolog_flag(version, Version),
    ( Version >= 90308 -> Ball = unwind(abort) ; Ball = '$aborted' ).
