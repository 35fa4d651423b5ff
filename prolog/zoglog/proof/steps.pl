:- module(zoglog_proof_steps,
          [ tree_proof/2,               % +Tree, -Proof
            tree_proof/3,               % :Expand, +Tree, -Proof
            tree_proof/4,               % :Expand, :Finish, +Tree, -Proof
            proof_rows/3,               % +Module, +Proof, -Rows
            saved_letter/3,             % +Module, +Proof, -Letter
            rows_proof/3,               % +Module, +Rows, -Proof
            text_goal/3,                % +Module, +Text, -Goal
            print_proof/2,              % +Module, +Proof
            print_brief/2,              % +Module, +Proof
            proof_holds/1               % +Proof
          ]).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [foldl/5, maplist/3]).
:- use_module(library(lists), [append/3, member/2, selectchk/3]).
:- use_module('../program/analyses', [steadily/2]).
:- use_module('../program/nesting', [must_be_shallow/1]).
:- use_module('../program/notation', [read_as/5]).
:- use_module('../program/sources', [source_json/2]).
:- use_module(sentences, [shown_words/5, step_words/4, without_words/2]).
:- use_module(wording, [shown_goal/3, shown_text/3, small/1]).
:- autoload(letters, [proof_letter/4]).
:- autoload(printer, [print_rows/1]).

/** <module> The one shape of every explanation

A proof is a list of `step(Id, Kind, Goal, Source, Data, Premises)`. Ids count from 0 by position,
and the root comes first. It is flat so that a subproof is stored once however often it is used,
and so that no depth is too great to copy or to write.

  - Kind is `rule`, `fact`, `test`, `absent`, `aggregate`, `asked`, `model`, `inference` or
    `failed`.
  - Source is as in program/sources.pl.
  - Data is a list of Key=Value, with values that JSON can hold. `text` is the step's sentence,
    where a hook gives it and not sentences.pl. The root has a `fingerprint`, and its `query` is the
    text of the goal as it was asked, where the proof bound its variables.
  - Premises is a list of Ids.

Proofs are easiest to build as trees of `node(Kind, Goal, Source, Data, Children)`.
*/

:- meta_predicate tree_proof(2, +, -), tree_proof(2, :, +, -).

%!  tree_proof(+Tree, -Proof:list) is det.
%!  tree_proof(:Expand, +Tree, -Proof:list) is det.
%!  tree_proof(:Expand, :Finish, +Tree, -Proof:list) is det.
%
%   Proof is Tree with equal subtrees stored once. A tree may also be `ref(Key)`, which stands
%   for the tree that call(Expand, Key, Tree) gives. That is called once for each variant of Key,
%   unless a `named(Key, Tree)` came before. A negation or aggregate that ran in Module has the
%   source in(Module), and is replaced by call(Finish, Module, Node, Tree) unless Finish is `none`.

tree_proof(Tree, Proof) :-
    tree_proof(=, Tree, Proof).

tree_proof(Expand, Tree, Proof) :-
    tree_proof(Expand, none, Tree, Proof).

tree_proof(Expand, Finish, Tree, Proof) :-
    trie_new(Known),
    tree_numbered(Tree, Expand/Finish-Known, Last, 0-[], _-Steps),
    trie_destroy(Known),
    counted_from(Steps, Last, Proof).

% Steps are numbered as they are finished, so the root is last.
trees_numbered([], _, [], State, State).
trees_numbered([Tree|Trees], Context, [Id|Ids], State0, State) :-
    tree_numbered(Tree, Context, Id, State0, State1),
    trees_numbered(Trees, Context, Ids, State1, State).

tree_numbered(ref(Key), Context, Id, State0, State) :-
    Context = Expand/_-Known,
    (   trie_lookup(Known, ref(Key), Id)
    ->  State = State0
    ;   copy_term(Key, Fresh),
        once(call(Expand, Fresh, Tree)),
        tree_numbered(Tree, Context, Id, State0, State),
        trie_update(Known, ref(Key), Id)
    ).
tree_numbered(named(Key, Tree), Context, Id, State0, State) :-
    Context = _-Known,
    tree_numbered(Tree, Context, Id, State0, State),
    trie_update(Known, ref(Key), Id).
tree_numbered(node(Kind, Goal, Place, Own, Below), Context, Id, State0, State) :-
    Context = _/Finish-Known,
    (   Place \= in(_)
    ->  Source = Place, Data = Own, Children = Below
    ;   Finish = _:none
    ->  Source = none, Data = Own, Children = Below
    ;   Place = in(Module),
        call(Finish, Module, node(Kind, Goal, none, Own, Below), node(_, _, Source, Data, Children))
    ),
    trees_numbered(Children, Context, Premises, State0, Next-Steps),
    (   small(Goal),
        term_attvars(Goal, [])
    ->  Key = step(Kind, Source, Data, Goal, Premises)     % what varies most comes last
    ;   Key = none
    ),
    (   trie_lookup(Known, Key, Id)
    ->  State = Next-Steps
    ;   Id = Next,
        (   Key == none
        ->  true
        ;   trie_insert(Known, Key, Id)
        ),
        Later is Next + 1,
        State = Later-[step(Id, Kind, Goal, Source, Data, Premises)|Steps]
    ).

counted_from([], _, []).
counted_from([step(Id0, Kind, Goal, Source, Data, Premises0)|Steps0], Last,
             [step(Id, Kind, Goal, Source, Data, Premises)|Steps]) :-
    Id is Last - Id0,
    differences(Premises0, Last, Premises),
    counted_from(Steps0, Last, Steps).

differences([], _, []).
differences([Id0|Ids0], Last, [Id|Ids]) :-
    Id is Last - Id0,
    differences(Ids0, Last, Ids).

%!  proof_rows(+Module, +Proof:list, -Rows:list) is det.
%
%   Rows are the steps of Proof as text, `[Kind, Goal, Source, Sentence, json(Data), Premises]`,
%   in the operators and templates of Module. A missing source or sentence is `@(none)`. If the
%   root has a fingerprint, its data also get a `letter`: the reason and the rows of the brief.

proof_rows(Module, Proof, Rows) :-
    steadily(Module, lettered_rows(Module, Proof, Rows)).

lettered_rows(Module, Proof, Rows) :-
    step_rows(Module, Proof, Plain),
    (   Plain = [[Kind, Goal, Source, Sentence, json(Data), Premises]|Rest],
        memberchk(fingerprint=_, Data),
        proof_letter(Module, Proof, Reason, Brief)
    ->  Rows = [[Kind, Goal, Source, Sentence, json([letter=[Reason, Brief]|Data]), Premises]|Rest]
    ;   Rows = Plain
    ).

step_rows(Module, Proof, Rows) :-
    Steps =.. [steps|Proof],
    maplist(step_row(Module, Steps), Proof, Rows).

step_row(Module, Steps, Step, [Kind, GoalText, SourceText, Sentence, json(Numbers), Premises]) :-
    Step = step(Id, Kind, Goal, Source, Data, Premises),
    shown_goal(Id, Goal, Shown),
    shown_text(Module, Shown, GoalText),
    source_json(Source, SourceText),
    shown_words(Module, Steps, Step, Shown, Words),
    (   Words = [_|_],
        selectchk(text=Sentence, Words, Flags)
    ->  without_words(Step, step(_, _, _, _, Others, _)),
        append(Flags, Others, Numbers)
    ;   Sentence = @(none),
        Numbers = Data
    ).

%!  saved_letter(+Module, +Proof:list, -Letter:list) is det.
%
%   Letter is what proof_rows/3 gave for a Proof that has been read back from its rows.

saved_letter(Module, Proof, Letter) :-
    steadily(Module, letter_again(Module, Proof, Letter)).

letter_again(Module, Proof, Letter) :-
    maplist(without_words, Proof, Bare),
    Steps =.. [steps|Bare],
    maplist(as_made(Module, Steps), Proof, Bare, Made),
    ( proof_letter(Module, Made, Reason, Brief) -> Letter = [Reason, Brief] ; Letter = [] ).

% Only the words that a hook gave were there.
as_made(Module, Steps, Saved, Bare, Made) :-
    arg(5, Saved, Data),
    (   memberchk(text=Text, Data),
        \+ ( step_words(Module, Steps, Bare, Words), memberchk(text=Text, Words) )
    ->  Made = Saved
    ;   Made = Bare
    ).

%!  rows_proof(+Module, +Rows:list, -Proof:list) is det.
%
%   Proof is what Rows state. Each `...` in a goal stays that atom. Data is a list of Key=Value.
%
%   @error zoglog(verification, _) if a goal is not Prolog text.

rows_proof(Module, Rows, Proof) :-
    foldl(row_step(Module), Rows, Proof, 0, _).

row_step(Module, [Kind, GoalText, SourceText, Sentence, Numbers, Premises],
         step(Id, Kind, Goal, Source, Data, Premises), Id, Next) :-
    Next is Id + 1,
    (   text_goal(Module, GoalText, Goal)
    ->  true
    ;   throw(error(zoglog(verification, unreadable_step(GoalText)), _))
    ),
    must_be_shallow(Goal),
    text_source(SourceText, Source),
    (   Sentence == @(none)
    ->  Data = Numbers
    ;   atom_string(Sentence, String),
        Data = [text=String|Numbers]
    ).

%!  text_goal(+Module, +Text, -Goal) is semidet.
%
%   Text is Goal and says nothing else: no comment, no second term, no variable with a telling name.

text_goal(Module, Text, Goal) :-
    atomic(Text),
    string_concat(Text, "\n.", Clause),
    setup_call_cleanup(
        open_string(Clause, In),
        catch(( read_term(In, Read, [ module(Module), double_quotes(string), variable_names(Names),
                                      comments(Comments), quasi_quotations(Quotations),
                                      subterm_positions(Positions)
                                    ]),
                at_end_of_stream(In)
              ),
              error(syntax_error(_), _),
              fail),
        close(In)),
    Comments-Quotations == []-[],
    read_as(Module, Read, Positions, =(Text), Goal),
    \+ ( member(Name=_, Names),
         \+ ( sub_atom(Name, 1, _, 0, Rest), ( Rest == '' ; atom_number(Rest, _) ) )
       ).

text_source(Text, Source) :-
    (   Text == @(none)
    ->  Source = none
    ;   ( Separator = :, Source = Name:Number ; Separator = ' row ', Source = row(Name, Number) ),
        sub_atom(Text, Before, _, After, Separator),
        sub_atom(Text, _, After, 0, Digits),
        atom_number(Digits, Number),
        integer(Number)
    ->  sub_atom(Text, 0, Before, _, Name)
    ;   Source = Text:0
    ).

%!  print_proof(+Module, +Proof:list) is det.
%
%   Print Proof as a tree on the current output.

print_proof(Module, Proof) :-
    step_rows(Module, Proof, Rows),
    print_rows(Rows).

%!  print_brief(+Module, +Proof:list) is det.
%
%   Print only what decided Proof.

print_brief(Module, Proof) :-
    proof_letter(Module, Proof, _, [[Kind, Goal, Source, Text, _, Premises]|Rows]),
    Proof = [step(_, _, _, _, Data, _)|_],
    print_rows([[Kind, Goal, Source, Text, json(Data), Premises]|Rows]).

%!  proof_holds(+Proof:list) is semidet.
%
%   Proof is of a goal that holds.

proof_holds([step(_, Kind, _, _, _, _)|_]) :-
    Kind \== failed.

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, unreadable_step(Text))) -->
    [ 'The step ~w is not a Prolog goal'-[Text] ].
