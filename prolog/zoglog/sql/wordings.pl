:- module(zoglog_sql_wordings,
          [ reason_cases/4,             % +Module, +If, +Tree, -Cases
            example_wording/4,          % +Module, +Outline, +Values, -Wording
            slot_texts/4                % +Module, +Slot, +Rows, -Texts
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3, maplist/4]).
:- use_module(library(lists), [list_to_set/2, member/2, nth0/3]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(terms), [mapsubterms/3]).
:- use_module('../program/builtins', [builtin_class/2, evaluates/2]).
:- use_module('../program/missing', [missing/1]).
:- use_module('../program/notation', [positional/4]).
:- use_module('../proof/reasons', [reason_parts/4]).
:- use_module('../proof/steps', [tree_proof/2]).
:- use_module('../proof/templates', [goal_templates/4, negation/2]).
:- use_module('../proof/values', [value_text/4]).
:- use_module(nodes).
:- use_module(numbers).
:- use_module(unfolding, [first_solution/3]).
:- use_module(values, [chosen/4, kind_tag/2]).

/** <module> Reasons that are worded once, and filled in for each row

The words come from proof/reasons.pl, as for any proof. They depend on the shape of the proof, on
the types of its values, on which of those are equal, and on whether the two sides of a test look
alike when they are rounded. So Python sorts the rows of one shape by these, and has one example of
each sort worded.

An outline is the text of a tree in which `'$leaf'(N)` stands for a value that varies. A leaf is
leaf(Tag, Cell, Denominator), with a tag of values.pl. The constants are leaves too, so that they
are compared with the others, and so is whatever a test or a template works out.
*/

%!  reason_cases(+Module, +If, +Tree, -Cases:list) is det.
%
%   Cases has a Condition-reason(Outline, Leaves, Sides, Doubt) for each shape that Tree has where
%   If holds. Sides has the places in Leaves of the two sides of each test.

reason_cases(Module, If, Tree, Cases) :-
    findall(Own-Reason, ( one_shape(If, Tree, Own, Plain), outline(Module, Plain, Reason) ), Cases).

one_shape(If, Tree, Condition, Plain) :-
    (   value_in(Tree, Value),
        Value = '$sql'(either(Test, Then, Else)),
        \+ leaf(Value, _)
    ->  not(Test, Unless),
        member(Own-Branch, [Test-Then, Unless-Else]),
        and(If, Own, Both),
        Both \== false,
        mapsubterms(replaced(Value, Branch), Tree, Changed),
        one_shape(Both, Changed, Condition, Plain)
    ;   Condition-Plain = If-Tree
    ).

replaced(Old, New, Term, New) :-
    Term == Old.

% Value is an atomic or a varying part of a goal in Tree.
value_in(Tree, Value) :-
    tree_goal(Tree, Goal),
    part(Goal, Value).

tree_goal(Tree, Goal) :-
    tree_node(Tree, node(_, Goal, _, _, _)).

tree_node(Tree, Node) :-
    arg(5, Tree, Children),
    ( Node = Tree ; is_list(Children), member(Child, Children), tree_node(Child, Node) ).

part(Term, Part) :-
    nonvar(Term),
    ( compound(Term), Term \= '$sql'(_) -> arg(_, Term, Each), part(Each, Part) ; Part = Term ).

leaf(Value, leaf(Tag, Cell, Bottom)) :-
    (   Value = '$sql'(either(If, Then, Else))
    ->  leaf(Then, leaf(TagA, CellA, BottomA)),
        leaf(Else, leaf(TagB, CellB, BottomB)),
        maplist(case(If), [TagA, CellA, BottomA], [TagB, CellB, BottomB], [Tag, Cell, Bottom])
    ;   as_number(Value, number(Cell, Bottom, Float))
    ->  case(Float, 1, 0, Tag)
    ;   Bottom = 1,
        (   atom(Value), Value \== []
        ->  Kind-Cell = atom-symbol(Value)
        ;   memberchk(Value-Kind-Cell, [ '$sql'(atom(Code))-atom-Code, '$sql'(missing(_))-missing-0,
                                         '$sql'(other(_))-other-0
                                       ])
        ),
        once(kind_tag(Kind, Tag))
    ).

outline(Module, Tree, reason(Outline, Leaves, Sides, Doubt)) :-
    findall(Pair, test_sides(Tree, Pair), Pairs),
    findall(Side, ( member(A-B, Pairs), member(Side, [A, B]) ), Each),
    findall(Extra-Unsure, extra(Module, Tree, Extra, Unsure), Found),
    findall(Value, ( member(side(_, Value, _), Each) ; member(Value-_, Found) ), Extras),
    findall(Value, ( value_in(Tree, Value) ; part(Extras, Value) ), Values),
    list_to_set(Values, Distinct),
    findall(Value-Leaf, ( member(Value, Distinct), leaf(Value, Leaf) ), Table),
    findall(Leaf, member(_-Leaf, Table), Leaves),
    findall([A, B],
            ( member(side(_, Left, _)-side(_, Right, _), Pairs),
              maplist(place(Table), [Left, Right], [A, B])
            ),
            Sides),
    findall(Unsure, ( member(side(_, _, Unsure), Each) ; member(_-Unsure, Found) ), Doubts),
    any(Doubts, Doubt),
    mapsubterms(abstracted(Table), Tree-Extras, Abstract),
    format(string(Outline), '~k', [Abstract]).

test_sides(Tree, Left-Right) :-
    tree_goal(Tree, Goal),
    builtin_class(Goal, Class),
    Class \== type,
    ground(Goal),
    Goal =.. [_|Operands],
    maplist(side(Goal), Operands, [Left, Right]).

side(Goal, Term, side(Term, Value, Doubt)) :-
    (   evaluates(Goal, _),
        compound(Term),
        Term \= '$sql'(_),
        evaluated(Term, Found, Unsure),
        Unsure \== true,
        applied(+, [Found], Number, Large)
    ->  number_value(Number, Value),
        or(Unsure, Large, Doubt)
    ;   Value-Doubt = Term-false
    ).

% A value that is in no goal, but that the words may show or depend on.
extra(_, Tree, Count, false) :-
    tree_node(Tree, node(_, _, _, Data, _)),
    memberchk(candidates=Count, Data).
extra(Module, Tree, Extra, Doubt) :-
    tree_goal(Tree, Written),
    ( negation(Written, Goal) -> true ; Goal = Written ),
    member(Sense, [stated, denied]),
    goal_templates(Module, Sense, Goal, Templates),
    member(template(Pattern, Lookup, Parts, _), Templates),
    (   part(Pattern, Extra),
        Doubt = false
    ;   foldl(worked_out, Parts, Lookup-[], Run-Values),
        Run-Values \== true-[],
        positional(Module, Goal, Row, _),
        first_solution(Module:(Row = Pattern, Run), Values, Stream),
        member(Entry, Stream),
        entry_extra(Entry, Extra, Doubt)
    ).

worked_out(Part, Run0-Values0, Run-Values) :-
    (   Part = slot(_, Expression, calculated)
    ->  Run = (Run0, ( ground(Expression) -> Value is Expression ; true )),
        Values = [Value|Values0]
    ;   Part = slot(_, Value, none)
    ->  Run-Values = Run0-[Value|Values0]
    ;   Run-Values = Run0-Values0
    ).

entry_extra(doubt(If), none, If).
entry_extra(yes(If, Values), Extra, Doubt) :-
    member(Value, ['$sql'(number(1, 1, false))|Values]),
    (   \+ ( part(Value, Part), Part = '$sql'(_), \+ leaf(Part, _) )
    ->  mapsubterms(or_zero(If), Value, Extra),
        Doubt = false
    ;   Extra-Doubt = none-If
    ).

or_zero(If, Value, Either) :-
    subsumes_term('$sql'(_), Value),
    chosen(If, Value, 0, Either).

place(Table, Value, Place) :-
    nth0(Place, Table, Own-_),
    Own == Value,
    !.

abstracted(Table, Value, '$leaf'(Place)) :-
    subsumes_term('$sql'(_), Value),
    place(Table, Value, Place).

%!  example_wording(+Module, +Outline, +Values:list, -Wording) is det.
%
%   Wording is [Kind, Texts, Slots] for the rows that are like the one whose leaves are Values, or
%   `[]` if Prolog must word each of them. Texts stand around the slots. A slot is [Text, Places],
%   where Text is for slot_texts/4, and Places are the leaves that it shows.

example_wording(Module, Outline, Values, Wording) :-
    term_string(Abstract-Extras, Outline, [module(system), double_quotes(string)]),
    foldl(placed, Values, Cells, 0, _),
    Example =.. [leaves|Cells],
    (   worded(Module, Abstract, Extras, Example, [], Found),
        (   tree_node(Abstract, node(_, _, _, _, unread))
        ->  Unread = node(rule, unread, none, [text="unread"], []),
            worded(Module, Abstract, Extras, Example, [Unread], Found)
        ;   true
        )
    ->  Wording = Found
    ;   Wording = []
    ).

% No two missing cells are equal.
placed(Value, Cell, Place, Next) :-
    Next is Place + 1,
    ( missing(Value) -> term_to_atom(Place, Name), Cell = @(missing(Name)) ; Cell = Value ).

% The words must be the same with and without something in the place of the unread premises.
worded(Module, Abstract, Extras, Example, Unread, [Kind, Texts, Slots]) :-
    opened(Unread, Abstract, Whole),
    filled(Example, Whole, Tree),
    tree_proof(Tree, Proof),
    reason_parts(Module, Proof, Kind, Parts),
    Steps =.. [steps|Proof],
    split(Parts, from(Whole, Steps, Extras, Example), "", Texts, Slots).

opened(Unread, node(Kind, Goal, Source, Data, Premises),
       node(Kind, Goal, Source, Data, Children)) :-
    ( Premises == unread -> Children = Unread ; maplist(opened(Unread), Premises, Children) ).

filled(Example, Abstract, Term) :-
    (   \+ compound(Abstract)
    ->  Term = Abstract
    ;   Abstract = '$leaf'(Place)
    ->  succ(Place, Position),
        arg(Position, Example, Term)
    ;   compound_name_arguments(Abstract, Name, Arguments),
        maplist(filled(Example), Arguments, Values),
        compound_name_arguments(Term, Name, Values)
    ).

split([], _, Text, [Text], []).
split([Part|Parts], From, Before, Texts, Slots) :-
    (   Part = slot(_, _, _)
    ->  slot(Part, From, Slot),
        Texts-Slots = [Before|Later]-[Slot|Others],
        split(Parts, From, "", Later, Others)
    ;   string_concat(Before, Part, Text),
        split(Parts, From, Text, Texts, Slots)
    ).

% Fails where the text would need more than the leaves: a row's number, or a missing cell's place.
slot(slot(Style, Value, From), from(Tree, Steps, Extras, Example), [Text, Places]) :-
    \+ ( string(Style), sub_string(Style, _, 1, 0, Last), sub_string("eEgG", _, _, _, Last) ),
    \+ ( compound(Value), arg(_, Value, Argument), sub_term(Part, Argument), missing(Part) ),
    once(( (   From = Id-Path,
               once(step_goal(Tree, 0, Steps, Id, Goal)),
               foldl(arg, Path, Goal, Written),
               ( fixed_leaves(Written) -> Term = Value ; Term = Written )
           ;   member(Term, Extras)    % any that is equal here is so in all the rows of this sort
           ),
           filled(Example, Term, Shown),
           Shown =@= Value
         )),
    findall(Place, ( sub_term(Leaf, Term), nonvar(Leaf), Leaf = '$leaf'(Place) ), Found),
    sort(Found, Places),
    mapsubterms(renumbered(Places), Term, Own),
    format(string(Text), '~k', [Style-Own]).

fixed_leaves(Term) :-
    \+ ( sub_term(Leaf, Term), nonvar(Leaf), Leaf = '$leaf'(_) ).

renumbered(Places, Leaf, '$leaf'(New)) :-
    subsumes_term('$leaf'(_), Leaf),
    arg(1, Leaf, Old),
    once(nth0(New, Places, Old)).

step_goal(node(_, Own, _, _, Children), Here, Steps, Id, Goal) :-
    (   Here == Id
    ->  Goal = Own
    ;   succ(Here, Position),
        arg(Position, Steps, step(_, _, _, _, _, Premises)),
        nth0(Place, Children, Child),
        nth0(Place, Premises, Premise),
        step_goal(Child, Premise, Steps, Id, Goal)
    ).

%!  slot_texts(+Module, +Slot, +Rows:list, -Texts:list) is det.
%
%   Texts are those of Slot, for each list in Rows of the values of its leaves.

slot_texts(Module, Slot, Rows, Texts) :-
    term_string(Style-Abstract, Slot, [module(system), double_quotes(string)]),
    maplist(slot_text(Module, Style, Abstract), Rows, Texts).

slot_text(Module, Style, Abstract, Values, Text) :-
    (   Abstract == '$leaf'(0)
    ->  Values = [Value]
    ;   Example =.. [leaves|Values],
        filled(Example, Abstract, Value)
    ),
    value_text(Module, Style, Value, Shown),
    atom_string(Shown, Text).
