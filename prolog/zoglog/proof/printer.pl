:- module(zoglog_proof_printer,
          [ print_rows/1                % +Rows
          ]).
:- use_module(library(lists), [append/3, member/2]).

/** <module> Proofs as text, for plain swipl

The lines are those that Python prints for a proof of up to 200 lines and 30 levels. What lies
past either limit is left out.
*/

%!  print_rows(+Rows:list) is det.
%
%   Print the result of proof_rows/3 on the current output.

print_rows(Rows) :-
    Steps =.. [steps|Rows],
    trie_new(Printed),
    print_step(0, "", "", 0, printing(Steps, Printed, 0)),
    Rows = [[_, _, _, _, json(Data), _]|_],
    forall(member(missing=Facts, Data),
           ( atomic_list_concat(Facts, ', ', Listed),
             format("It would hold with: ~w~n", [Listed])
           )),
    forall(( member(remedies=Texts, Data), member(Text, Texts) ),
           format("It would hold with: ~w~n", [Text])).

print_step(Id, Lead, Guide, Depth, State) :-
    State = printing(Steps, Printed, Before),
    Lines is Before + 1,
    nb_setarg(3, State, Lines),
    Position is Id + 1,
    arg(Position, Steps, [Kind, Goal, Source, Sentence, json(Data), Premises]),
    (   Lines > 200
    ->  ( Lines =:= 201 -> format("~w\u2026~n", [Lead]) ; true )
    ;   ( Kind == failed -> Mark = "\u2717 " ; Mark = "" ),
        ( Sentence == @(none) -> Label = Goal ; Label = Sentence ),
        with_missing(Label, Shown),
        format("~w~w~w", [Lead, Mark, Shown]),
        ( Source == @(none) -> true ; format("  [~w]", [Source]) ),
        ( memberchk(cut=_, Data) -> format("  (search cut short)") ; true ),
        (   Premises == []
        ->  nl
        ;   trie_lookup(Printed, Id, _)
        ->  format("  (see above)~n")
        ;   Depth >= 30
        ->  format("  (steps left out)~n")
        ;   nl,
            trie_insert(Printed, Id, true),
            Deeper is Depth + 1,
            unrestated(Kind-Sentence, Premises, Steps, Below),
            print_premises(Below, Guide, Deeper, State)
        )
    ).

% Under a negation, the failure of its goal is passed over if it has the very same words.
unrestated(Kind-Sentence, Premises, Steps, Below) :-
    (   Kind-Premises = absent-[Id],
        Sentence \== @(none),
        succ(Id, Position),
        arg(Position, Steps, [_, _, _, Sentence, _, [First|Others]])
    ->  Below = [First|Others]
    ;   Below = Premises
    ).

with_missing(Label, Shown) :-
    string_codes(Label, Codes),
    phrase(shown(Kept), Codes),
    string_codes(Shown, Kept).

shown(Codes) -->
    (   ( "@(none)" ; "@(missing('", place, "'))" )
    ->  { append(`missing`, Rest, Codes) },
        shown(Rest)
    ;   [Code]
    ->  { Codes = [Code|Rest] },
        shown(Rest)
    ;   { Codes = [] }
    ).

place --> [] ; ( "\\" -> [_] ; [_] ), place.

print_premises([], _, _, _).
print_premises([Id|Ids], Guide, Depth, State) :-
    (   Ids == []
    ->  Branch = "\u2514\u2500 ", Below = "   "
    ;   Branch = "\u251C\u2500 ", Below = "\u2502  "
    ),
    string_concat(Guide, Branch, Lead),
    string_concat(Guide, Below, Inner),
    print_step(Id, Lead, Inner, Depth, State),
    print_premises(Ids, Guide, Depth, State).
