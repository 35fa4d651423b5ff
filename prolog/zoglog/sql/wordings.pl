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
:- use_module('../program/predicates', [declared/2]).
:- use_module('../proof/reasons', [reason_parts/4]).
:- use_module('../proof/steps', [tree_proof/2]).
:- use_module('../proof/values', [value_text/4]).
:- use_module(nodes).
:- use_module(numbers).
:- use_module(values, [kind_tag/2]).

/** <module> Reasons that are worded once, and filled in for each row

The words come from proof/reasons.pl, as for any proof. They depend on the shape of the proof, on
the types of its values, on which of those are equal, and on whether the two sides of a test look
alike when they are rounded. So Python sorts the rows of one shape by these, and has one example of
each sort worded.

An outline is the text of a tree in which `'$leaf'(N)` stands for a value that varies. A leaf is
leaf(Tag, Cell, Denominator), with a tag of values.pl. The constants are leaves too, so that they are
compared with the others.
*/

%!  reason_cases(+Module, +If, +Tree, -Cases:list) is det.
%
%   Cases has a Condition-reason(Outline, Leaves, Sides, Doubt) for each shape that Tree has where If
%   holds. Sides has the places in Leaves of the two sides of each test.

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

tree_goal(node(_, Own, _, _, Children), Goal) :-
    ( Goal = Own ; is_list(Children), member(Child, Children), tree_goal(Child, Goal) ).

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
    findall(Value,
            (   value_in(Tree, Value)
            ;   member(side(_, Value, _), Each)
            ;   pattern_constant(Module, Tree, Value)
            ),
            Found),
    list_to_set(Found, Distinct),
    findall(Value-Leaf, ( member(Value, Distinct), leaf(Value, Leaf) ), Table),
    findall(Leaf, member(_-Leaf, Table), Leaves),
    findall([A, B],
            ( member(side(_, Left, _)-side(_, Right, _), Pairs),
              maplist(place(Table), [Left, Right], [A, B])
            ),
            Sides),
    findall(Unsure, member(side(_, _, Unsure), Each), Doubts),
    any(Doubts, Doubt),
    findall(Term-Value, ( member(side(Term, Value, _), Each), Term \== Value ), Results),
    mapsubterms(abstracted(Table), Tree-Results, Abstract),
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

pattern_constant(Module, Tree, Constant) :-
    declared(Module, template(Written, _, _)),
    ( Written = (\+ Pattern) -> true ; Pattern = Written ),
    part(Pattern, Constant),
    goal_name(Pattern, Name),
    \+ \+ ( tree_goal(Tree, Goal), sub_term(Part, Goal), goal_name(Part, Name) ).

goal_name(Goal, Name) :-
    callable(Goal),
    ( Goal = 'by name'(Keys, _) -> functor(Keys, Name, _, _) ; functor(Goal, Name, _, _) ).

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
    term_string(Abstract-Results, Outline, [module(system), double_quotes(string)]),
    foldl(placed, Values, Cells, 0, _),
    Example =.. [leaves|Cells],
    (   worded(Module, Abstract, Results, Example, [], Found),
        (   sub_term(node(_, _, _, _, Premises), Abstract),
            Premises == unread
        ->  Unread = node(rule, unread, none, [text="unread"], []),
            worded(Module, Abstract, Results, Example, [Unread], Found)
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
worded(Module, Abstract, Results, Example, Unread, [Kind, Texts, Slots]) :-
    opened(Unread, Abstract, Whole),
    filled(Example, Whole, Tree),
    tree_proof(Tree, Proof),
    reason_parts(Module, Proof, Kind, Parts),
    Steps =.. [steps|Proof],
    split(Parts, from(Whole, Steps, Results, Example), "", Texts, Slots).

opened(Unread, node(Kind, Goal, Source, Data, Premises), node(Kind, Goal, Source, Data, Children)) :-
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
slot(slot(Style, Value, Id-Path), from(Tree, Steps, Results, Example), [Text, Places]) :-
    \+ ( string(Style), sub_string(Style, _, 1, 0, Last), sub_string("eEgG", _, _, _, Last) ),
    \+ ( compound(Value), arg(_, Value, Argument), sub_term(Part, Argument), missing(Part) ),
    once(step_goal(Tree, 0, Steps, Id, Goal)),
    foldl(arg, Path, Goal, Written),
    once(( ( Term = Written ; member(Expression-Term, Results), Expression == Written ),
           filled(Example, Term, Shown),
           Shown =@= Value
         ;   fixed_leaves(Written),
             Term = Value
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
