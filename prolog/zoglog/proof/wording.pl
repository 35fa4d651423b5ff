:- module(zoglog_proof_wording,
          [ goal_text/3,                % +Module, @Goal, -Text
            argument_text/3,            % +Module, @Term, -Text
            step_goal_text/4,           % +Module, +Id, @Goal, -Text
            shown_text/3,               % +Module, @Shown, -Text
            shown_goal/3,               % +Id, @Goal, -Shown
            left_out/1,                 % @Part
            abridged/2,                 % @Term, -Short
            small/1,                    % @Term
            comparison_sentence/3       % +Module, @Goal, -Text
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module('../program/builtins', [builtin_class/2, comparison/4, pure_builtin/1]).
:- use_module('../program/columns', [named_cells/3]).
:- use_module('../program/decimals', [decimal_text/2, exact_data/2, exact_here/0]).
:- use_module('../program/modules', [as_written/2]).
:- use_module('../program/nesting', [shallow/1]).
:- use_module('../program/notation', [notation_text/4]).
:- autoload(library(terms), [mapsubterms/3]).

/** <module> Goals as text

The text of a goal reads back as the goal, except that in a large one `...` stands for the parts
that are left out. Without that, the proof of a walk down a list would grow with the square of the
list's length.
*/

%!  small(@Term) is semidet.
%
%   Term is shown whole in any step. Takes constant time.

small(Term) :-
    size_abstract_term(60, Term, Cut),
    Cut == Term.

%!  step_goal_text(+Module, +Id, @Goal, -Text:string) is det.
%!  shown_goal(+Id, @Goal, -Shown) is det.
%!  shown_text(+Module, @Shown, -Text:string) is det.
%
%   Step Id of a proof shows Goal as the term Shown, and as Text. The root, whose Id is 0, is not
%   abridged unless it is too deep to write.

step_goal_text(Module, Id, Goal, Text) :-
    shown_goal(Id, Goal, Shown),
    shown_text(Module, Shown, Text).

shown_goal(Id, Goal, Shown) :-
    ( Id == 0, shallow(Goal) -> Shown = Goal ; abridged(Goal, Shown) ).

%!  left_out(@Part) is semidet.
%
%   Part of a goal's text may stand for a term that is not shown: it is `...`, or the type of a
%   handle that cannot be read back, such as `'<stream>'`.

left_out(Part) :-
    atom(Part),
    ( Part == '...' -> true ; sub_atom(Part, 0, _, _, <), sub_atom(Part, _, _, 0, >) ),
    Part \== (<=>).

%!  goal_text(+Module, @Goal, -Text:string) is det.
%
%   Text is Goal, written with the operators of Module. `'$VAR'(Name)` is written as Name.

goal_text(Module, Goal, Text) :-
    step_goal_text(Module, 0, Goal, Text).

%!  argument_text(+Module, @Term, -Text:string) is det.
%
%   Text is Term as the text of a goal would have it for an argument.

argument_text(Module, Term, Text) :-
    (   atom(Term)
    ->  format(string(Text), '~q', [Term])
    ;   integer(Term)
    ->  number_string(Term, Text)
    ;   written(Module, f(Term), Whole),
        sub_string(Whole, 2, _, 1, Text)
    ).

%!  abridged(@Term, -Short) is det.
%
%   Short is Term if that is small, and otherwise its top with `...` for the rest.

abridged(Term, Short) :-
    (   small(Term)
    ->  Short = Term
    ;   pruned(8, Term, Short)
    ).

pruned(Depth, Term, Short) :-
    (   \+ compound(Term)
    ->  Short = Term
    ;   Depth =:= 0
    ->  Short = '...'
    ;   Term = [Head|Tail]
    ->  Next is Depth - 1,
        Inner is Depth // 2,
        pruned(Inner, Head, First),
        pruned(Next, Tail, Rest),
        Short = [First|Rest]
    ;   is_dict(Term)
    ->  Short = '...'
    ;   Next is Depth - 1,
        compound_name_arguments(Term, Name, Arguments),
        maplist(pruned(Next), Arguments, Shorter),
        compound_name_arguments(Short, Name, Shorter)
    ).

shown_text(Module, Goal, Text) :-
    named(Goal, Named),
    (   \+ exact_here,
        flat_text(Named, Module, Flat)
    ->  Text = Flat
    ;   written(Module, Named, Text)
    ).

% Most steps have only atoms, numbers and variables, which need none of the care of written/3.
flat_text(Goal, Module, Text) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, Arguments),
    (   Arguments = [Keys, Values],
        Name == 'by name'
    ->  compound(Keys),
        compound(Values),
        named_cells(Module, Goal, Pairs),
        cells_format(Pairs, Module, Formats, Cells),
        compound_name_arity(Keys, Table, _),
        atomics_to_string(['~q{'|Formats], Format),
        format(string(Text), Format, [Table|Cells])
    ;   Goal = (\+ Negated)
    ->  flat_text(Negated, Module, Inner),
        string_concat("\\+ ", Inner, Text)
    ;   Arguments = [Left, Right],
        builtin_class(Goal, _)
    ->  flat_operand(Left, Parts, [' ', Name, ' '|Rest]),
        flat_operand(Right, Rest, []),
        atomics_to_string(Parts, Text)
    ;   all_flat(Arguments),
        \+ current_op(_, _, Module:Name),
        format(string(Text), '~W',
               [Goal, [quoted(true), numbervars(true), spacing(next_argument), module(Module)]])
    ).

flat_operand(Term) -->
    (   { integer(Term) }
    ->  [Term]
    ;   { compound(Term),
          compound_name_arguments(Term, Name, [Left, Right]),
          integer(Left), Left >= 0,
          integer(Right), Right >= 0,
          memberchk(Name, [+, -, *])
        },
        [Left, Name, Right]
    ).

all_flat([]).
all_flat([Argument|Arguments]) :-
    ( atom(Argument) -> true ; number(Argument) -> true ; is_variable(Argument) ),
    all_flat(Arguments).

is_variable('$VAR'(Name)) :-
    ( integer(Name) -> Name >= 0 ; Name == '_' ).

cells_format([Key-Value|Pairs], Module, [Format|Formats], [Key, Value|Cells]) :-
    (   atom(Value)
    ->  \+ current_op(_, _, Module:Value)
    ;   number(Value)
    ->  true
    ;   is_variable(Value)
    ),
    (   Pairs == []
    ->  Format = '~q: ~q}', Formats = [], Cells = []
    ;   Format = '~q: ~q, ',
        cells_format(Pairs, Module, Formats, Cells)
    ).

written(Module, Goal, Text) :-
    named(Goal, Named),
    written_named(Module, Named, Raw),
    (   ( sub_string(Raw, _, _, _, :) ; sub_string(Raw, _, _, _, ">(") )
    ->  as_written(Named, Renamed),
        mapsubterms(handle_type, Renamed, Shown),
        written_named(Module, Shown, Text)
    ;   Text = Raw
    ).

handle_type(Handle, Name) :-
    blob(Handle, Type),
    \+ atom(Handle),
    Type \== reserved_symbol,
    format(atom(Name), '<~w>', [Type]).

written_named(Module, Named, Text) :-
    (   Named = (_, _)
    ->  comma_parts(Named, Goals),
        maplist(spaced(Module, 999), Goals, Texts),
        atomic_list_concat(Texts, ', ', Joined),
        atom_string(Joined, Text)
    ;   spaced(Module, 1200, Named, Text)
    ).

comma_parts(Term, Parts) :-
    ( Term = (First, Rest) -> Parts = [First|Later], comma_parts(Rest, Later) ; Parts = [Term] ).

named(Term, Named) :-
    (   ground(Term)
    ->  Named = Term
    ;   copy_term_nat(Term, Named),
        numbervars(Named, 0, _, [singletons(true)])
    ).

% SWI-Prolog writes `720>=750` and `\+a`.
spaced(Module, Priority, Goal, Text) :-
    (   compound(Goal),
        compound_name_arguments(Goal, Name, [Left, Right]),
        current_op(700, xfx, Module:Name)
    ->  operand(Module, Left, LeftText),
        operand(Module, Right, RightText),
        atomics_to_string([LeftText, ' ', Name, ' ', RightText], Text)
    ;   Goal = (\+ Negated)
    ->  spaced(Module, 900, Negated, Inner),
        string_concat("\\+ ", Inner, Text)
    ;   plain(Module, Priority, Goal, Text)
    ).

operand(Module, Term, Text) :-
    (   integer(Term)
    ->  Text = Term
    ;   atom(Term),
        current_op(_, _, Module:Term)
    ->  format(string(Text), '(~q)', [Term])
    ;   plain(Module, 699, Term, Text)
    ).

plain(Module, Priority, Term, Text) :-
    notation_text(Module, Term,
                  [ quoted(true), numbervars(true), spacing(next_argument), module(Module),
                    priority(Priority)
                  ],
                  Text).

%!  comparison_sentence(+Module, @Goal, -Text:string) is semidet.
%
%   Text has the values of a comparison's sides, and then the expressions that they came from. They
%   are rounded only if the line is then as true as it was.

comparison_sentence(Module, Goal, Text) :-
    comparison(Goal, Left, Name, Right),
    \+ ( integer(Left), integer(Right) ),
    small(Goal),
    pure_builtin(system:Goal),
    catch(( LeftValue is Left, RightValue is Right ), error(_, _), fail),
    Exact =.. [Name, LeftValue, RightValue],
    mapsubterms(rounded, Exact-Goal, Short),
    (   Short = (Rounded-Written),
        maplist(side_order, [Exact, Rounded, Written], [Order, Order, Order])
    ->  Short = Values-Expressions
    ;   Values-Expressions = Exact-Goal
    ),
    Values \== Goal,
    exact_data(Values-Expressions, Sides-Sums),
    written(Module, Sides, Shown),
    (   Values == Expressions
    ->  Text = Shown
    ;   written(Module, Sums, From),
        format(string(Text), '~w (~w)', [Shown, From])
    ).

side_order(Comparison, Order) :-
    comparison(Comparison, Left, _, Right),
    catch(( Left < Right -> Order = (<) ; Left > Right -> Order = (>) ; Order = (=) ),
          error(_, _),
          fail).

rounded(Float, Rounded) :-
    ( float(Float) -> true ; exact_here, rational(Float), \+ decimal_text(Float, _) ),
    abs(Float) < 1.0e15,
    ( abs(Float) < 1000 -> Format = '~5e' ; Format = '~2f' ),
    format(string(Digits), Format, [Float]),
    number_string(Rounded, Digits).
