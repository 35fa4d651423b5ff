:- module(zoglog_ebl_host,
          [ generalized/4               % +Root, +Text, +Bindings, -Rule
          ]).
:- use_module('../host/queries', [text_goal/4]).
:- use_module('../proof', [proof_rows/3, tree_proof/2]).
:- use_module(conditions, [clause_text/3]).
:- use_module(regression, [generalization/4]).

generalized(Root, Text, Bindings, [ClauseText, GeneralRows, Rows]) :-
    text_goal(Root, Text, Bindings, Goal),
    generalization(Root:Goal, Clause, Tree, Proof),
    proof_rows(Root, Proof, Rows),
    numbervars(Clause-Tree, 0, _, [singletons(true)]),
    clause_text(Root, Clause, ClauseText),
    tree_proof(Tree, General),
    proof_rows(Root, General, GeneralRows).
