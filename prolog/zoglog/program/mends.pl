:- module(zoglog_program_mends, []).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module(internals, [loading_predicate/1, without_inference_limit/1]).

/** <module> Two faults of SWI-Prolog, mended for the whole process when this file loads

An inference limit or a signal that fires while a library is loading leaves that library half
loaded for good. So loading is not counted against any limit, and a signal waits until it is over.

aggregate_all/3 keeps a running maximum or minimum in a term that starts as the expression itself.
With no solutions, that expression then matches any given result. The mend runs it on two new
variables. It waits for library(aggregate) to be loaded, which many programs never need.
*/

:- public loading/1, extreme/4.

loading(Goal) :-
    without_inference_limit(sig_atomic(( Goal, zoglog_program_mends:mend_aggregate ))).

mend_aggregate :-
    (   current_predicate(aggregate:aggregate_all/3),
        \+ current_predicate(aggregate:'$wrap$aggregate_all'/3),
        source_file(aggregate:aggregate_all(_, _, _), File),
        \+ source_location(File, _)
    ->  Body = (   compound(Template),
                   ( Template = max(Value) ; Template = min(Value) ),
                   ( nonvar(Result) ; nonvar(Value) )
               ->  context_module(Module),
                   zoglog_program_mends:extreme(Template, Value, Module:Goal, Result)
               ;   Original
               ),
        % On 9.2.9, a body from another module than the predicate's loses the caller's context.
        wrap_predicate(aggregate:aggregate_all(Template, Goal, Result), zoglog, Original,
                       aggregate:Body)
    ;   true
    ).

extreme(Template, Value, Goal, Result) :-
    functor(Template, Name, 1),
    Plain =.. [Name, Each],
    aggregate:aggregate_all(Plain, ( Goal, Each = Value ), Found),
    Result = Found.

:- initialization(( forall(loading_predicate(Head),
                           wrap_predicate(Head, zoglog, Load, zoglog_program_mends:loading(Load))),
                    mend_aggregate
                  )).
