:- module(zoglog_ebl_tree,
          [ runs_tree/2,                % +Runs, -Tree
            run_name/2,                 % +Run, -Name
            tree_leaf/2,                % +Tree, -Leaf
            complete/1,                 % +Tree
            excludes/2                  % +Question, +Other
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module('../program/builtins', [type_classes/2]).
:- use_module(symbols, [term_class/2]).

/** <module> The paths of a predicate, merged into a decision tree

A tree is node(Question, Yes, No), leaf(Leaf, Names) or `miss`, with the questions and leaves of
symbols.pl. A path is named by its answers, as an atom of 1s and 0s after a `p`. Each leaf that is
an answer or a failure is one learned rule.
*/

%!  run_name(+Run, -Name:atom) is det.
%
%   Name is that of the path of Run.

run_name(run(Path, _), Name) :-
    pairs_values(Path, Answers),
    atomic_list_concat([p|Answers], Name).

%!  runs_tree(+Runs:list, -Tree) is det.
%
%   Tree takes every path of Runs that can lead to a rule. It has no question whose answer makes no
%   difference, so that a rule which subsumes others takes their place.

runs_tree(Runs, Tree) :-
    findall(Path-leaf(Leaf, [Name]),
            ( member(run(Path, Leaf), Runs), run_name(run(Path, Leaf), Name) ),
            Branches),
    grown(Branches, outside, Tree).

grown([], _, miss).
grown([Path-Leaf|Others], Where, Tree) :-
    (   Path = [Question-_|_]
    ->  parted([Path-Leaf|Others], Ones, Zeros),
        ( Question = each(_, _, _) -> Below = inside ; Below = Where ),
        grown(Ones, Below, Yes),
        grown(Zeros, Where, No),
        joined(Question, Yes, No, Where, Tree)
    ;   Tree = Leaf
    ).

parted([], [], []).
parted([[_-Answer|Path]-Leaf|Branches], Ones0, Zeros0) :-
    (   Answer == 1
    ->  Ones0-Zeros0 = [Path-Leaf|Ones]-Zeros
    ;   Ones0-Zeros0 = Ones-[Path-Leaf|Zeros]
    ),
    parted(Branches, Ones, Zeros).

joined(Question, Yes, No, Where, Tree) :-
    (   Where == outside,
        \+ ( tree_leaf(node(Question, Yes, No), leaf(Leaf, _)), Leaf \= retry(_) )
    ->  Tree = miss
    ;   harmless(Question),
        (   merged(Yes, No, Merged)
        ->  true
        ;   Yes == miss
        ->  refuted(No, Question),
            Merged = No
        ;   absorbed(Yes, Question, No, Merged)
        )
    ->  Tree = Merged
    ;   Tree = node(Question, Yes, No)
    ).

% It neither raises an error nor loops, so it may be asked or not.
harmless(same(_, _)).
harmless(shape(_, _)).
harmless(type(_, _)).
harmless(lookup(_)).

merged(miss, miss, miss).
merged(leaf(Leaf, Some), leaf(Leaf, Others), leaf(Leaf, Names)) :-
    append(Some, Others, Names).
merged(node(Question, Yes1, No1), node(Question, Yes2, No2), node(Question, Yes, No)) :-
    merged(Yes1, Yes2, Yes),
    merged(No1, No2, No).

% Where Question holds, Tree comes to the same leaf without being asked.
absorbed(Leaf, Question, Tree, Merged) :-
    Leaf = leaf(_, _),
    (   Tree = node(Asked, Yes, No)
    ->  excludes(Asked, Question),
        absorbed(Leaf, Question, No, Rest),
        Merged = node(Asked, Yes, Rest)
    ;   merged(Tree, Leaf, Merged)
    ).

% Where Question holds, the tree ends in a miss after only harmless questions.
refuted(miss, _).
refuted(node(Asked, Yes, No), Question) :-
    harmless(Asked),
    ( excludes(Asked, Question) -> true ; refuted(Yes, Question) ),
    refuted(No, Question).

%!  excludes(+Question, +Other) is semidet.
%
%   Question and Other are not both true.

excludes(Question, Other) :-
    about(Question, Symbol, Classes, Key),
    about(Other, Symbol, OtherClasses, OtherKey),
    (   Key \= OtherKey
    ->  true
    ;   \+ ( member(Class, Classes), memberchk(Class, OtherClasses) )
    ).

about(same(Symbol, Constant), Symbol, [Class], Constant) :-
    atomic(Constant),
    term_class(Constant, Class).
about(shape(Symbol, Pattern), Symbol, [compound], Name/Arity) :-
    compound_name_arity(Pattern, Name, Arity).
about(type(Type, Symbol), Symbol, Classes, _) :-
    type_classes(Type, Classes).

%!  tree_leaf(+Tree, -Leaf) is nondet.
%
%   Leaf is a leaf(_, _) of Tree.

tree_leaf(leaf(Leaf, Names), leaf(Leaf, Names)).
tree_leaf(node(_, Yes, No), Leaf) :-
    ( tree_leaf(Yes, Leaf) ; tree_leaf(No, Leaf) ).

%!  complete(+Tree) is semidet.
%
%   Tree has a leaf for every call, so that none falls through to the theory.

complete(leaf(_, _)).
complete(node(Question, Yes, No)) :-
    complete(Yes),
    ( Question = value(_, _) -> true ; complete(No) ).
