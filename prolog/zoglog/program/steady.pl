:- module(zoglog_program_steady,
          [ remembering/2,              % +Trie, :Goal
            remembered/3                % +Key, -Value, :Goal
          ]).
:- use_module(internals, [trie_put/3]).

/** <module> Stretches of work during which the program does not change

Wording a proof asks the same few questions of the program at every step. To see that an answer is
still current costs more than the step does, so within such a stretch each is asked once. See
steadily/2 in analyses.pl.
*/

:- meta_predicate remembering(+, 0), remembered(+, -, 0).

%!  remembering(+Trie, :Goal) is semidet.
%
%   As once/1 on Goal, which changes no clause. Trie has what is known of the program as it is.

remembering(Trie, Goal) :-
    ( nb_current('$zoglog steady', Outer) -> true ; Outer = none ),
    b_setval('$zoglog steady', steady(Trie)),
    once(Goal),
    b_setval('$zoglog steady', Outer).

%!  remembered(+Key, -Value, :Goal) is semidet.
%
%   Goal gives Value. Within remembering/2 it need succeed only once for each Key.

remembered(Key, Value, Goal) :-
    (   nb_current('$zoglog steady', steady(Trie))
    ->  (   trie_lookup(Trie, Key, Found)
        ->  Value = Found
        ;   once(Goal),
            trie_put(Trie, Key, Value)
        )
    ;   once(Goal)
    ).
