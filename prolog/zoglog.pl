:- module(zoglog,
          [ why/1,                      % :Goal
            why/2,                      % :Goal, -Proof
            brief/1,                    % :Goal
            verify/1,                   % :Proof
            verify/2                    % :Proof, +Options
          ]).
:- use_module(library(lists), [member/2]).
:- reexport('zoglog/consultation/interview').
:- reexport('zoglog/ebl/commands').
:- reexport('zoglog/forward/commands').
:- reexport('zoglog/induction/commands').
:- reexport('zoglog/logic').
:- reexport('zoglog/models/goals').
:- reexport('zoglog/program/columns', ['by name'/2, 'by name'/3]).
:- reexport('zoglog/probabilistic/goals').
:- reexport('zoglog/program/dates').
:- reexport('zoglog/program/missing', [missing/1]).
:- reexport('zoglog/program/rounding').
:- use_module('zoglog/explain/why', [explanation/3]).
:- use_module('zoglog/forward/checking', [verify_proof/4]).
:- use_module('zoglog/program/changes', [refresh/1]).
:- use_module('zoglog/program/consulted', []).
:- use_module('zoglog/program/declarations', []).
:- use_module('zoglog/program/library', [own_module/1]).
:- use_module('zoglog/program/mends', []).
:- use_module('zoglog/proof/steps', [print_brief/2, print_proof/2, proof_holds/1]).
:- autoload('zoglog/host/janus', [connect_janus/0]).

/** <module> Rules with a proof for every answer

    ?- use_module(library(zoglog)), consult('kb/zog/zog.pl').
    ?- why(dies(game)).

Load the library before the files that use its directives. A predicate of your own wins over one of
the same name here, which stays within reach as `zoglog:why(user:Goal)`.
*/

:- meta_predicate why(0), why(0, -), brief(0), verify(:), verify(:, +).

%!  why(:Goal) is semidet.
%
%   Print the proof of Goal's first solution. If there is none, print why not, and fail.

why(Goal) :-
    why(Goal, Proof),
    strip_module(Goal, Module, _),
    print_proof(Module, Proof),
    proof_holds(Proof).

%!  why(:Goal, -Proof:list) is det.
%
%   Proof explains Goal's first solution, or why it has none. See proof/steps.pl for its shape.

why(Goal, Proof) :-
    strip_module(Goal, Module, Plain),
    refresh(Module),
    explanation(Module:Plain, [complete(true)], Proof).

%!  brief(:Goal) is semidet.
%
%   As why/1, but print only what decided.

brief(Goal) :-
    why(Goal, Proof),
    strip_module(Goal, Module, _),
    print_brief(Module, Proof),
    proof_holds(Proof).

%!  verify(:Proof) is det.
%!  verify(:Proof, +Options:list) is det.
%
%   Proof follows from the program as it is now. If not, an error names the bad step. A message
%   tells of each clause that has moved. The option trust_effects(true) accepts the steps that rest
%   on a side effect.

verify(Proof) :-
    verify(Proof, []).

verify(Qualified, Options) :-
    strip_module(Qualified, Module, Proof),
    refresh(Module),
    verify_proof(Module, Proof, Options, Changes),
    forall(member(Change, Changes), print_message(informational, error(Change, _))).

:- multifile zoglog_models_python:connect/0, user:message_hook/3.

zoglog_models_python:connect :-
    connect_janus.

user:message_hook(ignored_weak_import(_, From:_), warning, _) :-
    own_module(From).
