:- module(zoglog_proof_grafts,
          [ is_tree/3,                  % +Check, +Id, +Tree
            alike/2                     % @Fresh, @Claimed
          ]).
:- use_module(library(apply), [exclude/3, maplist/3, partition/4]).
:- use_module(claims, [cited/3, claim/3, note/2, setting/2]).
:- use_module(sentences, [is_wording/1]).
:- use_module(wording, [left_out/1]).
:- autoload(version_1, [same_but_for_percentages/2]).

/** <module> Checking the steps that a hook gives

A model, a consultation or a determination explains its own goals, through hooks.pl. The checker
asks it again and compares the whole tree, so it need know nothing of what the tree says.
*/

%!  is_tree(+Check, +Id, +Tree) is semidet.
%
%   Step Id, with all below it, is Tree. Its own count of `candidates` is left to the caller.

is_tree(Check, Id, node(Kind, Goal, Source, Entries, Children)) :-
    claim(Check, Id, claim(Kind, Shown, _, Cited, Claimed, Said, Premises)),
    alike(Goal, Shown),
    ( Kind == fact -> cited(Check, Id, Source) ; alike(Source, Cited) ),
    partition(is_wording, Entries, Words, Data),
    ( Kind == failed -> exclude(=(candidates=_), Claimed, Own) ; Own = Claimed ),
    alike(json(Data), Own),
    (   Words == []
    ->  true
    ;   (   alike(json(Words), Said)
        ->  true
        ;   setting(Check, version_1),
            same_but_for_percentages(Words, Said)
        ),
        note(Check, worded(Id))
    ),
    maplist(is_tree(Check), Premises, Children).

%!  alike(@Fresh, @Claimed) is semidet.
%
%   The two are equal, but for the last bits of floats, for parts left out, and for what a trip
%   through JSON changes.

alike(Fresh, Claimed) :-
    (   ( Fresh == Claimed ; left_out(Claimed) )
    ->  true
    ;   ( var(Fresh) ; var(Claimed) )
    ->  var(Fresh),
        var(Claimed)
    ;   number(Fresh)
    ->  number(Claimed),
        ( float(Fresh) ; float(Claimed) ),
        abs(Fresh - Claimed) =< 1.0e-9 * max(1.0e-3, abs(Fresh)),
        !
    ;   atomic(Fresh)
    ->  atomic(Claimed),
        \+ number(Claimed),
        atom_string(Fresh, Text),
        atom_string(Claimed, Text)
    ;   Fresh = json(Pairs),
        is_list(Claimed)
    ->  maplist(by_key, [Pairs, Claimed], [Sorted, Others]),
        maplist(alike, Sorted, Others)
    ;   Fresh = @(Flag),
        atom(Claimed)
    ->  Flag == Claimed
    ;   compound(Claimed),
        compound_name_arguments(Fresh, Name, Arguments),
        compound_name_arguments(Claimed, Name, Others),
        maplist(alike, Arguments, Others)
    ).

by_key(Entries, Sorted) :-
    maplist(keyed, Entries, Pairs),
    keysort(Pairs, Sorted).

keyed(Key=Value, Text-Value) :-
    atom_string(Key, Text).
