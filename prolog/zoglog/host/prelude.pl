:- module(zoglog_host_prelude, []).
:- set_module(base(system)).
:- use_module('../models/functions', [python_function/3, python_generator/3]).
:- use_module('../models/goals').
:- use_module('../program/columns', ['by name'/2, 'by name'/3]).
:- use_module('../probabilistic/goals').
:- use_module('../program/dates').
:- use_module('../program/missing', [missing/1]).
:- use_module('../program/rounding').
:- use_module(private_state, except([state_goal/2])).
:- use_module(run_tests).
:- op(1, fx, zoglog_host_prelude:($)).  % swipl declares it in `user`

/** <module> What every knowledge base inherits

A base that defines a predicate of the same name uses its own.
*/
