:- module(zoglog_program_analyses,
          [ analysed/4,                 % +Module, +Key, -Value, :Goal
            steadily/2,                 % +Module, :Goal
            rests_on/2,                 % +Module:Goal, +Concern
            forget_analyses/0
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(changes, [cached/4, changed_since/4]).
:- use_module(modules, [program_root/2]).
:- use_module(predicates, [declared/2, predicate_kind/2, user_predicate/3]).
:- use_module(steady, [remembered/3, remembering/2]).
:- use_module(internals, [trie_put/3]).

/** <module> What is worked out from the rules, and outlasts a change of facts

A thread keeps analyses(Root, Version, Declarations, Trie). Beside the values, the trie has a stamp
for each predicate that they rest on. After a change, only the stamps of the predicates that it
touched are compared. If one differs, or changes.pl cannot say what was touched, all is forgotten.
*/

:- meta_predicate analysed(+, +, -, 0), steadily(+, 0).

%!  analysed(+Module, +Key, -Value, :Goal) is semidet.
%!  forget_analyses is det.
%
%   As cached/4, but Value lasts until a rule or a declaration changes, or something that was named
%   to rests_on/2. Goal must name each predicate whose rules it reads.

analysed(Module, Key, Value, Goal) :-
    remembered(analyses(Module), Trie, current_trie(Module, Trie)),
    (   trie_lookup(Trie, Key, Found)
    ->  Value = Found
    ;   once(Goal),
        trie_put(Trie, Key, Value)
    ).

forget_analyses :-
    nb_delete('$zoglog analyses').

%!  steadily(+Module, :Goal) is semidet.
%
%   As once/1 on Goal, which changes no clause, so that remembered/3 can answer from earlier calls.

steadily(Module, Goal) :-
    program_root(Module, Root),
    cached(Root, steady, Trie, trie_new(Trie)),
    remembering(Trie, Goal).

%!  rests_on(+Goal, +Concern) is det.
%
%   The analyses rest on what Goal, a Module:Goal, calls: on its `rules`, or on all its `clauses`.

rests_on(Module:Goal, Concern) :-
    (   nb_current('$zoglog analyses', analyses(_, _, _, Trie)),
        callable(Goal),
        functor(Goal, Name, Arity, _),
        Key = stamp(Name, Arity, Module, Concern),
        \+ trie_lookup(Trie, Key, _)
    ->  stamp(Key, Stamp),
        trie_insert(Trie, Key, Stamp)
    ;   true
    ).

stamp(stamp(Name, Arity, Module, Concern), Stamp) :-
    functor(Head, Name, Arity),
    (   user_predicate(Module, Head, Definer)
    ->  predicate_kind(Definer:Head, Kind),
        ( predicate_property(Definer:Head, dynamic) -> Dynamic = true ; Dynamic = false ),
        findall(Ref,
                ( Kind \== primitive,
                  Kind-Concern \== facts-rules,
                  clause(Definer:Head, Body, Ref),
                  Body-Concern \== true-rules
                ),
                Refs),
        Stamp = defined(Definer, Kind, Dynamic, Refs)
    ;   Stamp = none
    ).

current_trie(Module, Trie) :-
    program_root(Module, Root),
    (   nb_current('$zoglog analyses', Kept),
        Kept = analyses(Root, Before, Declarations, Trie),
        changed_since(Root, Before, Version, Changed),
        (   Version == Before
        ->  true
        ;   Changed \== unknown,
            forall(member(Predicate, Changed), harmless(Predicate, Root, Declarations, Trie)),
            nb_setarg(2, Kept, Version)
        )
    ->  true
    ;   changed_since(Root, none, Version, _),
        declarations(Root, Declarations),
        trie_new(Trie),
        nb_setval('$zoglog analyses', analyses(Root, Version, Declarations, Trie))
    ).

% A predicate that nothing has read may still take the place of a library's, such as include/3.
harmless(Module:Name/Arity, Root, Declarations, Trie) :-
    functor(Head, Name, Arity),
    Key = stamp(Name, Arity, _, _),
    (   Name == '$zoglog'
    ->  declarations(Root, Declarations)
    ;   \+ \+ trie_gen(Trie, Key, _)
    ->  forall(trie_gen(Trie, Key, Stamp), stamp(Key, Stamp))
    ;   predicate_kind(Module:Head, facts),
        \+ predicate_property(system:Head, visible)
    ).

% What is declared of a table comes with its facts, and a rule that it affects is replaced.
declarations(Root, Hash) :-
    findall(Declaration,
            ( declared(Root, Declaration),
              functor(Declaration, Name, _),
              \+ memberchk(Name, [columns, missing_cells])
            ),
            Declarations),
    variant_sha1(Declarations, Hash).
