:- module(zoglog_logic_derivation,
          [ derivation_proof/4          % +Id, +Ancestors, +Sources, -Proof
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(assoc), [get_assoc/3]).
:- use_module('../proof/steps', [tree_proof/3]).
:- use_module(formula, [clause_formula/2]).
:- use_module(rewrite, [replayed/4]).
:- use_module(terms, [formula_term/2, lettered/2]).
:- use_module(text, [formula_text/2]).

/** <module> From the prover's records to a proof

Each step's goal is a formula as in terms.pl, whose free variables are universal. Its data has
the `rule` that check.pl replays.
*/

%!  derivation_proof(+Id, +Ancestors, +Sources, -Proof) is det.
%
%   Proof derives the clause Id. Ancestors is as in saturation.pl, and Sources as in preprocess.pl.

derivation_proof(Id, Ancestors, Sources, Proof) :-
    tree_proof(expanded(Ancestors, Sources), ref(Id), Proof).

expanded(_, Sources, source(N), Tree) :-
    !,
    arg(N, Sources, source(Input, Steps)),
    source_tree(Input, Steps, Tree).
expanded(_, Sources, from(N, Literals), Tree) :-
    !,
    arg(N, Sources, source(input(_, _, Formula, _), Steps)),
    memberchk(universals-Matrix, Steps),
    (   \+ memberchk(definitions-_, Steps),
        ( has_witnesses(Steps) -> written_as(Matrix, Literals) ; written_as(Formula, Literals) )
    ->  Tree = ref(source(N))
    ;   clause_node(clausal_form, Literals, [ref(source(N))], Tree)
    ).
expanded(Ancestors, _, Id, Tree) :-
    get_assoc(Id, Ancestors, Clause),
    premise_tree(Clause, Tree).

premise_tree(Premise, Tree) :-
    (   Premise = clause(Literals, Origin)
    ->  origin_tree(Origin, Literals, Tree)
    ;   Tree = ref(Premise)
    ).

origin_tree(same(Id), _, ref(Id)).
origin_tree(input(Key), _, Tree) :-
    key_tree(Key, Tree).
origin_tree(by(Rule, Premises), Literals, Tree) :-
    maplist(premise_tree, Premises, Children),
    clause_node(Rule, Literals, Children, Tree).
origin_tree(rewritten(Premise, Trace), _, Tree) :-
    Premise = clause(Literals, _),
    premise_tree(Premise, First),
    foldl(rewrite_node, Trace, Literals-First, _-Tree).

rewrite_node(rewrite(Id, From, To), Literals0-Child, Literals-Tree) :-
    replayed(From, To, Literals0, Literals),
    clause_node(demodulation, Literals, [Child, ref(Id)], Tree).

key_tree(from(N, Literals), ref(from(N, Literals))).
key_tree(solved(Key, Literals), Tree) :-
    key_tree(Key, Child),
    clause_node(equality_resolution, Literals, [Child], Tree).

source_tree(Input, Steps, Tree) :-
    input_tree(Input, Fact),
    (   memberchk(definitions-Defined, Steps)
    ->  inference_node(definitions, Defined, [Fact], Named)
    ;   Named = Fact
    ),
    (   has_witnesses(Steps)
    ->  memberchk(universals-Matrix, Steps),
        inference_node(skolemisation, Matrix, [Named], Tree)
    ;   Tree = Named
    ).

has_witnesses(Steps) :-
    memberchk(standardise-Apart, Steps),
    \+ memberchk(skolemise-Apart, Steps).

% A formula that is the clause already needs no step to say so.
written_as(all(_, Formula), Literals) :- !, written_as(Formula, Literals).
written_as(Formula, Literals) :- clause_formula(Literals, Clause), Clause == Formula.

input_tree(input(_, instance(Denial), Formula, _), Tree) :-
    !,
    input_tree(Denial, Child),
    inference_node(instantiation, Formula, [Child], Tree).
input_tree(input(Name, Role, Formula, Source), Tree) :-
    formula_term(Formula, Goal),
    formula_text(Formula, Text),
    role_words(Role, Rule, Words),
    format(string(Sentence), "~w   (~@)", [Text, format(Words, [Name])]),
    Tree = node(fact, Goal, Source, [text=Sentence, rule=Rule], []).

role_words(axiom, axiom, "premise ~w").
role_words(negated_conjecture, axiom, "premise ~w").
role_words(denial, denial, "the conjecture, denied~i").
role_words(question, question, "the question~i").
role_words(distinct, distinct, "different values~i").

clause_node(Rule, Literals, Children, Tree) :-
    lettered(Literals, Named),
    clause_formula(Named, Formula),
    inference_node(Rule, Formula, Children, Tree).

inference_node(Rule, Formula, Children, node(inference, Goal, none, Data, Children)) :-
    formula_term(Formula, Goal),
    ( Formula == or([]) -> Text = "a contradiction" ; formula_text(Formula, Text) ),
    rule_words(Rule, How),
    format(string(Sentence), "~w   (by ~w)", [Text, How]),
    Data = [text=Sentence, rule=Rule].

rule_words(skolemisation, 'Skolemisation') :- !.
rule_words(definitions, 'naming subformulas') :- !.
rule_words(Rule, Text) :-
    split_string(Rule, "_", "", Words),
    atomic_list_concat(Words, ' ', Text).
