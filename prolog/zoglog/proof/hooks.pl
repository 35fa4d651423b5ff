:- module(zoglog_proof_hooks, []).

/** <module> How a layer above adds a kind of proof step

models/steps.pl is an example. Trees are as in steps.pl. The checker calls the first two hooks
again, and compares.
*/

%!  goal_tree(+Goal, -Tree) is semidet.
%
%   Tree explains Goal, a Module:Goal that is a primitive or a built-in, and that held.

%!  goal_failure(+Goal, +Held:list, -Tree) is semidet.
%
%   Tree explains the failure of Goal, a Module:Goal, after the conditions whose trees are Held.

%!  verifying(+Module, +Proof, +Check, -Call) is semidet.
%
%   Call runs the goal Check in the setting that Proof was made in.

%!  remedies(+Query, -Texts:list) is semidet.
%
%   Each of Texts completes "It would hold with:" for Query, a Module:Body that fails. The checker
%   calls this again, and compares.

:- multifile goal_tree/2, goal_failure/3, remedies/2, verifying/4.
