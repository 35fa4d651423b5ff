:- module(zoglog_host_janus,
          [ connect_janus/0
          ]).
:- use_module(wire, [use_transport/1]).

/** <module> Reaching Python from plain swipl
*/

%!  connect_janus is semidet.
%
%   Let models be served through library(janus). Fails if this SWI-Prolog has none.

connect_janus :-
    exists_source(library(janus)),
    use_module(library(janus), []),
    module_property(zoglog_host_janus, file(Here)),
    forall(absolute_file_name('../../../pyhost', Checkout,
                              [ relative_to(Here), file_type(directory), access(exist),
                                file_errors(fail)
                              ]),
           janus(py_add_lib_dir(Checkout))),
    use_transport(janus_call).

janus_call(Request, Reply) :-
    janus(py_call('zoglog.hybrid.embedded':answer(Request), Reply, [py_string_as(string)])).

% library(janus) may not be there to check these calls against.
janus(Goal) :-
    Module = janus,
    call(Module:Goal).
