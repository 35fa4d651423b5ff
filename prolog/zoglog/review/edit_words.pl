:- module(zoglog_review_edit_words,
          [ edit_words/4                % +Root, +Edits, +Numbers, -Described
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/2, clumped/2, member/2, nth1/3, reverse/2]).
:- use_module('../program/columns', [table_columns/3]).
:- use_module('../program/missing', [missing/1]).
:- use_module('../program/sources', [source_text/2]).
:- use_module('../proof/wording', [goal_text/3]).
:- use_module(listings, [entry_goals/3, entry_text/3]).

/** <module> An edit, in words
*/

%!  edit_words(+Root, +Edits, +Numbers:list, -Described:list) is det.
%
%   Described has [Number, Parts, Clauses] for each of those Numbers among the arguments of Edits.
%   Parts make a sentence, and those in a list of their own vary within its kind. Clauses is the
%   old clause after a minus sign, and the new one after a plus.

edit_words(Root, Edits, Numbers, Described) :-
    busy_tables(Edits, Busy),
    findall([Number, Parts, Clauses],
            ( member(Number, Numbers),
              arg(Number, Edits, Edit),
              phrase(sentence(Edit, Root), Varying),
              (   edited_table(Edit, Table),
                  memberchk(Table, Busy)
              ->  Parts = Varying
              ;   maplist(fixed, Varying, Parts)
              ),
              clauses_text(Edit, Root, Clauses)
            ),
            Described).

% Each edit is a kind of its own, but for those of a table in which many rows were edited.
busy_tables(Edits, Busy) :-
    findall(Table, ( arg(_, Edits, Edit), edited_table(Edit, Table) ), All),
    msort(All, Sorted),
    clumped(Sorted, Counts),
    findall(Table, ( member(Table-Count, Counts), Count > 12 ), Busy).

edited_table(Edit, Name) :-
    arg(1, Edit, entry(Head, _, row(_, _), _)),
    functor(Head, Name, _).

fixed(Part, Text) :-
    ( Part = [Text] -> true ; Text = Part ).

clauses_text(Edit, Root, Text) :-
    signed(Edit, Signed),
    findall(Line,
            ( member(Sign-Entry, Signed),
              entry_text(Root, Entry, Clause),
              atomics_to_string([Sign, ' ', Clause, '.'], Line)
            ),
            Lines),
    atomic_list_concat(Lines, '\n', Text).

signed(added(New), [(+)-New]).
signed(removed(Old), [(-)-Old]).
signed(moved(New), [(-)-New, (+)-New]).
signed(changed(Old, New, _), [(-)-Old, (+)-New]).

sentence(added(New), Root) --> whole(Root, New), [" is added"], cited("", New).
sentence(removed(Old), Root) --> whole(Root, Old), [" is removed"], cited("was ", Old).
sentence(moved(New), Root) --> whole(Root, New), [" is moved"], cited("", New).
sentence(changed(Old, New, Place), Root) -->
    (   changed_cells(Root, Place, Old, New)
    ->  []
    ;   changed_conditions(Root, Old, New)
    ->  []
    ;   whole(Root, Old), [" becomes "], whole(Root, New)
    ),
    cited("", New).

whole(Root, Entry) -->
    { entry_text(Root, Entry, Text) },
    (   { arg(3, Entry, row(_, _)) }
    ->  ["the row ", [Text]]
    ;   { arg(2, Entry, true) }
    ->  [Text]
    ;   ["the rule ", Text]
    ).

cited(Tense, entry(_, _, Source, _)) -->
    (   { Source = row(Table, Row) }
    ->  { number_string(Row, Digits) },
        [" [", Tense, Table, " row ", [Digits], "]"]
    ;   { source_text(Source, Text) }
    ->  [" [", Tense, Text, "]"]
    ;   []
    ).

changed_cells(Root, At, entry(Before, true, _, _), entry(After, true, row(_, _), _)) -->
    { functor(After, Name, Arity),
      Arity > 1,
      arg(At, Before, Subject),
      arg(At, After, Subject),
      once(( table_columns(Root, Name, Columns), length(Columns, Arity) )),
      findall([", ", Column, " goes from ", [From], " to ", [To]],
              ( nth1(Place, Columns, Column),
                arg(Place, Before, Old),
                arg(Place, After, New),
                maplist(cell_text(Root), [Old, New], [From, To]),
                From \== To
              ),
              [Cell|Cells]),
      append([Cell|Cells], Parts),
      cell_text(Root, Subject, Key)
    },
    ["for ", Name, " ", [Key]],
    Parts.

cell_text(Root, Cell, Text) :-
    ( missing(Cell) -> Text = "missing" ; goal_text(Root, Cell, Text) ).

changed_conditions(Root, Old, New) -->
    { entry_goals(Root, Old, [Head|Before]),
      entry_goals(Root, New, [Head|After]),
      Before \== [],
      After \== [],
      without_prefix(Before, After, Rest, Others),
      maplist(reverse, [Rest, Others], [Tail, OtherTail]),
      without_prefix(Tail, OtherTail, Out, In),
      maplist(joined, [Out, In], [Gone, Come])
    },
    ["in the rule for ", Head, ", "],
    (   { Out == [] }
    ->  ["the condition ", Come, " is added"]
    ;   { In == [] }
    ->  ["the condition ", Gone, " is removed"]
    ;   [Gone, " becomes ", Come]
    ).

without_prefix(Ours, Theirs, Rest, Others) :-
    (   Ours = [Same|Later],
        Theirs = [Same|More]
    ->  without_prefix(Later, More, Rest, Others)
    ;   Rest-Others = Ours-Theirs
    ).

joined(Reversed, Text) :-
    reverse(Reversed, Goals),
    atomic_list_concat(Goals, ', ', Text).
