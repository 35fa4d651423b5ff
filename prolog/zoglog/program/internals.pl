:- module(zoglog_program_internals,
          [ global_variable/1,          % ?Name
            source_module/2,            % -Old, +New
            reading_aside/1,            % :Goal
            message_translation/3,      % -Head, -Lines, -End
            moded_table/1,              % +Module:Goal
            table_extreme/3,            % +Module:Goal, -Position, -Best
            variant/2,                  % @A, @B
            trie_put/3,                 % +Trie, +Key, +Value
            cut_barrier/1,              % -Choice
            in_transaction/0,
            filling_table/0,
            assert_at/3,                % +Module:Clause, +File, +Line
            clause_indexes/2,           % +Module:Name/Arity, -Indexes
            not_multifile/1,            % +Module:Name/Arity
            source_located/4,           % +File, +Line, +Clause, -Term
            wrap_transparent/4,         % +Module:Head, +Name, -Wrapped, +Body
            wrapping/3,                 % -Goal, -Module:Head, -Closure
            start_engine/0,
            loading_predicate/1,        % -Module:Head
            header_reader/1,            % -Module:Head
            without_inference_limit/1,  % :Goal
            resolving_predicate/1,      % -Module:Head
            has_tables/1,               % +Module
            delays/1,                   % -Delays
            abort_ball/1                % -Ball
          ]).
:- use_module(library(lists), [member/2]).

/** <module> What zoglog keeps in SWI-Prolog's engine, and takes from behind its manual

No other file calls a private `'$...'` built-in, or uses a global variable that is not listed here.
*/

%!  global_variable(?Name) is nondet.
%
%   Name is one of zoglog's global variables. Each engine and thread has its own.

global_variable('$zoglog modules').       % program/modules.pl: the user's modules, in plain swipl
global_variable('$zoglog cache').         % program/changes.pl: what cached/4 remembers
global_variable('$zoglog refreshed').     % program/changes.pl: the version that its tables are of
global_variable('$zoglog inside').        % program/changes.pl: whether it is in a transaction
global_variable('$zoglog changes').       % program/changes.pl: how many were made in transactions
global_variable('$zoglog generations').   % program/changes.pl: those of predicates, in one
global_variable('$zoglog ran goal').      % program/changes.pl: whether a transaction ran a goal
global_variable('$zoglog undo').          % program/transactions.pl: what a rollback must call
global_variable('$zoglog libraries').     % program/outside.pl: how many a transaction began with
global_variable('$zoglog tables').        % host/tabling.pl: their size, as last reported
global_variable('$zoglog request').       % host/server.pl: the number of one inside a block
global_variable('$zoglog analyses').      % program/analyses.pl: what analysed/4 remembers
global_variable('$zoglog steady').        % program/steady.pl: what remembered/3 has found
global_variable('$zoglog culprit').       % program/culprits.pl: the rule of the last arithmetic error
global_variable('$zoglog doubts').        % explain/doubts.pl: the doubts of a careful run
global_variable('$zoglog calls').         % explain/why.pl: what Python answered while a goal ran
global_variable('$zoglog batch').         % host/api/batches.pl: a row's answers from models
global_variable('$zoglog spared').        % host/api/spared.pl: the rows that were asked for
global_variable('$zoglog sql').           % sql/nodes.pl: the expressions of a query
global_variable('$zoglog assertion').     % host/unit_tests.pl: the first that a test broke
global_variable('$zoglog edits').         % review/causes.pl: those in force, and those that were met
global_variable('$zoglog run').           % ebl/symbols.pl: the state of a symbolic run
global_variable('$zoglog probe').         % ebl/probing.pl: the state of a probe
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

%!  table_extreme(+Goal, -Position:integer, -Best) is semidet.
%
%   The only mode in the table of Goal, a Definer:Goal, is Best at Position. It is `min` or `max`.

table_extreme(Module:Goal, Position, Best) :-
    moded_table(Module:Goal),
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    Module:'$table_mode'(Head, _, Moded),
    arg(Position, Head, Argument),
    Argument == Moded,
    clause(Module:'$table_update'(Head, _, _, _), '$tabling':Update),
    functor(Update, Best, 3),
    memberchk(Best, [min, max]),
    !.

%!  variant(@A, @B) is semidet.
%
%   As =@=/2 without attributes. On 9.0.4 that crashes on a term that holds one long list twice.

variant(A, B) :-
    copy_term_nat(A, PlainA),
    copy_term_nat(B, PlainB),
    subsumes_term(PlainA, PlainB),
    subsumes_term(PlainB, PlainA).

%!  trie_put(+Trie, +Key, +Value) is det.
%
%   As trie_update/3. On 9.0.4 and 9.2.9, that frees the atoms of a compound Value that
%   replaces another.

trie_put(Trie, Key, Value) :-
    trie_update(Trie, Key, 0),
    trie_update(Trie, Key, Value).

%!  cut_barrier(-Choice) is det.
%
%   Choice is a new choice point for prolog_cut_to/1. The current one may be that of a caller's
%   `*->`, which is gone after the first solution.

cut_barrier(Choice) :-
    ( true ; fail ),
    prolog_current_choice(Choice).

%!  loading_predicate(-Head) is multi.
%
%   Every load of a file or of the libraries' index happens within a call to some such Head.

loading_predicate(system:'$undefined_procedure'(_, _, _, _)).
loading_predicate(system:'$load_file'(_, _, _)).
loading_predicate('$autoload':'$find_library'(_, _, _, _, _)).
loading_predicate('$autoload':library_info(_, _, _, _, _)).

%!  header_reader(-Head) is det.
%
%   The autoloader calls Head to read the exports of a file that is not loaded yet.

header_reader('$autoload':library_info_from_file(_, _, _)).

%!  without_inference_limit(:Goal) is semidet.
%
%   As once/1, but the call_with_inference_limit/3 around it does not count its inferences.

:- meta_predicate without_inference_limit(0).

without_inference_limit(Goal) :-
    setup_call_cleanup(lift_limit(Left), once(Goal), restore_limit(Left)).

% The engine keeps its limit as the count of inferences at which to stop.
lift_limit(Left) :-
    '$inference_limit'(1_000_000_000_000, Limit),
    ( '$inference_limit_false'(0x7fffffffffffffff) -> true ; true ),
    statistics(inferences, Now),
    ( Limit == 0x7fffffffffffffff -> Left = inf ; Left is max(Limit - Now, 100) ).

restore_limit(Left) :-
    ( Left == inf -> true ; '$inference_limit'(Left, _) ).

%!  resolving_predicate(-Head) is det.
%
%   Head is what makes a file's name absolute, for all that look for a file.

resolving_predicate(system:'$absolute_file_name'(_, _)).

%!  has_tables(+Module) is semidet.
%
%   Some predicate of Module is or was tabled.

has_tables(Module) :-
    current_predicate(Module:'$tabled'/2).

%!  delays(-Delays:list) is det.
%
%   Delays are the undefined tabled goals that the solution so far rests on, in a private form.

delays(Delays) :-
    '$tbl_delay_list'(Delays).

%!  in_transaction is semidet.
%
%   This engine is in one of the transactions of transactions.pl.

in_transaction :-
    nb_current('$zoglog inside', true).

%!  filling_table is semidet.
%
%   This call is part of the evaluation of a tabled goal.

filling_table :-
    '$tbl_scc'(_).

%!  assert_at(+Clause, +File:atom, +Line:integer) is det.
%
%   As assertz/1 of a Module:Clause, but clause_property/2 gives File and Line for it, which takes no
%   memory. A new predicate is static. Any other must be multifile, or it would lose its clauses.

assert_at(Clause, File, Line) :-
    '$record_clause'(Clause, File, File:Line).

%!  clause_indexes(+Predicate, -Indexes:list) is det.
%
%   Indexes has Id-Bytes for each hash index of Predicate, whole or being built. This is
%   predicate_property/2, but faster. It takes time in proportion to each index's first bucket.

clause_indexes(Module:Name/Arity, Indexes) :-
    functor(Head, Name, Arity),
    (   '$get_predicate_attribute'(Module:Head, indexed, Described)
    ->  findall(Index, ( member(Each, Described), clause_index(Each, Index) ), Indexes)
    ;   Indexes = []
    ).

clause_index(Place-hash(Buckets, Speedup, Bytes, _), index(Place, Buckets, Speedup)-Bytes).
clause_index(Dict, Id-Bytes) :-         % as later versions describe one
    is_dict(Dict),
    get_dict(size, Dict, Bytes),
    findall(Value, ( member(Key, [arguments, position, buckets]), get_dict(Key, Dict, Value) ), Id).

%!  not_multifile(+Predicate) is det.
%
%   Undo multifile/1.

not_multifile(Module:Name/Arity) :-
    functor(Head, Name, Arity),
    '$set_predicate_attribute'(Module:Head, multifile, false).

%!  source_located(+File:atom, +Line:integer, +Clause, -Term) is det.
%
%   A term expansion that gives Term has Clause loaded as if it stood at Line of File.

source_located(File, Line, Clause, '$source_location'(File, Line):Clause).

%!  wrap_transparent(+Head, +Name, -Wrapped, +Body) is det.
%
%   As wrap_predicate/4, but Body runs in its caller's context, as a meta-predicate needs. On 9.2.9
%   the library's would give it that of the module that wraps.

wrap_transparent(Head, Name, Wrapped, Body) :-
    '$wrap_predicate'(Head, Name, _, Wrapped, Body).

%!  wrapping(-Goal, -Head, -Closure) is det.
%
%   wrap_predicate/4 and table/1 both call Goal to give the predicate of Head a wrapper.
%   Closure is then the blob that runs its own clauses.

wrapping(system:'$c_wrap_predicate'(Head, _, Closure, _, _), Head, Closure).

%!  start_engine is det.
%
%   A new engine calls this first, since 9.2.9 starts it with a max_integer_size of 0.

start_engine :-
    (   current_prolog_flag(version, Version),
        Version >= 90200
    ->  set_prolog_flag(max_integer_size, infinite)
    ;   true
    ).

%!  abort_ball(-Ball) is det.
%
%   Throwing Ball passes through every catch/3.

abort_ball(Ball) :-
    current_prolog_flag(version, Version),
    ( Version >= 90308 -> Ball = unwind(abort) ; Ball = '$aborted' ).

%!  message_translation(-Head, -Lines, -End) is det.
%
%   Every message and error becomes the difference list Lines-End by a call of Head.

message_translation('$messages':translate_message(_, Lines, End), Lines, End).
