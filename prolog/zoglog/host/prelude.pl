:- module(zoglog_host_prelude, []).
:- set_module(base(system)).
:- use_module('../models/functions', [python_function/3, python_generator/3]).
:- use_module('../models/goals').

/** <module> What every knowledge base inherits

A base that defines a predicate of the same name uses its own.
*/
