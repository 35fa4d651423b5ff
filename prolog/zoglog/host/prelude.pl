:- module(zoglog_prelude, []).
:- set_module(base(system)).

/** <module> What every knowledge base inherits

A base that defines a predicate of the same name uses its own.
*/
