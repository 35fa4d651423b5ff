:- module(zoglog_models_functions,
          [ function_clauses/6,         % +Name, +Inputs, +Key, +Generator, +Purity, -Clauses
            python_function/3,          % :Key, +Arguments, -Result
            python_generator/3          % :Key, +Arguments, -Value
          ]).
:- use_module(library(lists), [append/3, nth1/3]).
:- use_module('../program/changes', [outdate_tables/0]).
:- use_module('../program/decimals', [exact_data/2]).
:- use_module('../program/internals', [filling_table/0, trie_put/3]).
:- use_module('../program/predicates', [declared/2]).
:- use_module(python, [python_call/4]).

/** <module> Python functions as predicates

`'$zoglog'(function(Name/Arity, Key, Purity))` marks each such predicate as a primitive. Purity is
`pure` if the same arguments always give the same result, `effects` if the function must not be run
again, and otherwise `live`. Only what a pure function says is kept in a table after the request.
*/

:- meta_predicate python_function(:, +, -), python_generator(:, +, -).

%!  function_clauses(+Name, +Inputs, +Key, +Generator:boolean, +Purity, -Clauses) is det.
%
%   Clauses define Name/Inputs and Name/Inputs+1 by the function that Python keeps under Key.

function_clauses(Name, Inputs, Key, Generator, Purity, Clauses) :-
    length(Arguments, Inputs),
    append(Arguments, [Result], All),
    Short =.. [Name|Arguments],
    Long =.. [Name|All],
    Arity is Inputs + 1,
    (   Generator == true
    ->  Call = python_generator(Key, Arguments, Result),
        Test = once(Call)
    ;   Call = python_function(Key, Arguments, Result),
        Test = (Call, \+ memberchk(Result, [false, @(none), 0, 0.0, '', []]))
    ),
    Clauses = [ (Long :- Call),
                (Short :- Test),
                '$zoglog'(function(Name/Arity, Key, Purity)),
                '$zoglog'(function(Name/Inputs, Key, Purity))
              ].

%!  python_function(:Key, +Arguments:list, -Result) is semidet.
%
%   Result is what the function returns.

python_function(Root:Key, Arguments, Result) :-
    bound_inputs(Root:Key, Arguments),
    keep_tables_if_pure(Root:Key),
    (   nb_current('$zoglog calls', replay(Calls)),
        trie_lookup(Calls, Key-Arguments, Value)
    ->  true
    ;   python_call(Root, function, [Key, Arguments], Value),
        (   nb_current('$zoglog calls', record(Calls)),
            ground(Arguments)
        ->  trie_put(Calls, Key-Arguments, Value)
        ;   true
        )
    ),
    exact_data(Value, Data),
    Result = Data.

%!  python_generator(:Key, +Arguments:list, -Value) is nondet.
%
%   Value is each one that the generator yields, asked for as it is needed.

python_generator(Root:Key, Arguments, Value) :-
    bound_inputs(Root:Key, Arguments),
    keep_tables_if_pure(Root:Key),
    setup_call_cleanup(python_call(Root, generator, [Key, Arguments], Handle),
                       yielded(Root, Handle, Value),
                       python_call(Root, stop, [Handle], _)).

yielded(Root, Handle, Value) :-
    repeat,
    python_call(Root, next, [Handle], Next),
    (   Next == []
    ->  !,
        fail
    ;   exact_data(Next, [Data]),
        Value = Data
    ).

keep_tables_if_pure(Root:Key) :-
    (   filling_table,
        \+ declared(Root, function(_, Key, pure))
    ->  outdate_tables
    ;   true
    ).

bound_inputs(Root:Key, Arguments) :-
    (   \+ ground(Arguments),
        nth1(Position, Arguments, Argument),
        var(Argument),
        declared(Root, function(Name/_, Key, _))
    ->  throw(error(zoglog(prolog, unbound_input(Name, Position)), _))
    ;   true
    ).

:- multifile zoglog_program_hooks:primitive/1, zoglog_program_hooks:pure/1,
             sandbox:safe_meta/2, prolog:error_message//1.

zoglog_program_hooks:primitive(Module:Head) :-
    functor(Head, Name, Arity),
    declared(Module, function(Name/Arity, _, _)).

zoglog_program_hooks:pure(Module:Head) :-
    functor(Head, Name, Arity),
    declared(Module, function(Name/Arity, _, Purity)),
    Purity \== effects.

sandbox:safe_meta(zoglog_models_functions:Goal, []) :-
    ( Goal = python_function(Key, _, _) ; Goal = python_generator(Key, _, _) ),
    integer(Key).

prolog:error_message(zoglog(_, unbound_input(Name, Position))) -->
    [ 'Argument ~d of the Python predicate ~q is unbound'-[Position, Name] ].
