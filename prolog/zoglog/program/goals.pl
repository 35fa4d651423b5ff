:- module(zoglog_program_goals,
          [ goal_form/3,                % +Module, @Goal, -Form
            called_goal/3,              % +Module, +Form, -Module:Goal
            subgoal/3,                  % +Module, @Body, -Module:Goal
            performed/3,                % +Module, @Body, -Goals
            repeatable/1,               % @Expression
            conjuncts/2,                % @Body, -Goals
            conjunction/2,              % +Goals, -Body
            disjuncts/3,                % +Module, @Goal, -Branches
            sequence/3,                 % +Form, +Module, -Goals
            has_cut/1,                  % @Body
            cut_guard/2,                % @Body, -Guard
            listed/2,                   % @Given, -Items
            aggregate_parts/5           % @Goal, -Yields, -Template, -Result, -Grouping
          ]).
:- use_module(library(lists), [append/3, member/2, select/3]).
:- use_module(columns, [named_row/3]).
:- use_module(modules, [meant_module/3]).
:- use_module(predicates, [user_predicate/3]).

/** <module> The syntax of goals

Prolog's goals have no clean representation: anything that is not a control construct is a call.
goal_form/3 gives each goal one of these forms, so that no interpreter needs a catch-all clause.

  | `true`, `cut`             | `$/0` is a cut too |
  | and(A, B), or(A, B)       | |
  | if(C, T, E), soft(C, T, E) | with `->` and with `*->`; also once/1 and ignore/1 |
  | not(G)                    | also not/1 and tnot/1 |
  | in(Module, G)             | also a goal that names columns, where G is positional |
  | call(Closure, Arguments)  | also a variable; see called_goal/3 |
  | phrase(Body, List, Rest)  | see called_goal/3 |
  | catch(G, Ball, Recovery)  | |
  | filter(G, New, Goal)      | passes on some solutions of G; Goal is the same with New for G |
  | collect(G, New, Goal)     | sums up the solutions of G; Goal as for `filter` |
  | forall(Condition, Action) | |
  | map(Closure, N, New, Goal) | calls Closure with N more arguments on each element of a list |
  | user(Definer)             | a predicate of the user's |
  | `builtin`                 | any other, also one that is not defined |
*/

%!  goal_form(+Module, @Goal, -Form) is det.
%
%   Form is the form of Goal when called in Module.

goal_form(Module, Goal, Form) :-
    (   var(Goal)
    ->  Form = call(Goal, [])
    ;   Goal = Named:Inner,
        atom(Named),
        callable(Inner),
        meant_module(Module, Goal, Own)
    ->  Form = in(Own, Inner)
    ;   control_form(Goal, Found)
    ->  Form = Found
    ;   named_row(Module, Goal, Row)
    ->  Form = in(Module, Row)
    ;   callable(Goal),
        user_predicate(Module, Goal, Definer),
        (   Definer == Module
        ->  true
        ;   \+ predicate_property(Module:Goal, transparent)
        )
    ->  Form = user(Definer)
    ;   meta_form(Goal, Found)
    ->  Form = Found
    ;   Form = builtin
    ).

control_form(true, true).
control_form(!, cut).
control_form($, cut).
control_form((A, B), and(A, B)).
control_form((A ; B), Form) :-
    (   nonvar(A),
        A = (If -> Then)
    ->  Form = if(If, Then, B)
    ;   nonvar(A),
        A = (If *-> Then)
    ->  Form = soft(If, Then, B)
    ;   Form = or(A, B)
    ).
control_form('|'(A, B), Form) :-
    control_form((A ; B), Form).
control_form((If -> Then), if(If, Then, fail)).
control_form((If *-> Then), soft(If, Then, fail)).
control_form(\+ Goal, not(Goal)).
control_form(Module:Goal, Form) :-
    (   atom(Module)
    ->  Form = in(Module, Goal)
    ;   Form = call(Module:Goal, [])
    ).

meta_form(not(Goal), not(Goal)).
meta_form(tnot(Goal), not(Goal)).
meta_form(once(Goal), if(Goal, true, fail)).
meta_form(ignore(Goal), if(Goal, true, true)).
meta_form(phrase(Body, List), phrase(Body, List, [])).
meta_form(phrase(Body, List, Rest), phrase(Body, List, Rest)).
meta_form(catch(Goal, Ball, Recovery), catch(Goal, Ball, Recovery)).
meta_form(forall(Condition, Action), forall(Condition, Action)).
meta_form($(G), filter(G, New, $(New))).
meta_form(distinct(G), filter(G, New, distinct(G, New))).
meta_form(distinct(Witness, G), filter(G, New, distinct(Witness, New))).
meta_form(limit(Count, G), filter(G, New, limit(Count, New))).
meta_form(offset(Count, G), filter(G, New, offset(Count, New))).
meta_form(order_by(Order, G), filter(G, New, order_by(Order, New))).
meta_form(findall(T, G, L), collect(G, New, findall(T, New, L))).
meta_form(findall(T, G, L, Tail), collect(G, New, findall(T, New, L, Tail))).
meta_form(aggregate_all(T, G, R), collect(G, New, aggregate_all(T, New, R))).
meta_form(aggregate_all(T, D, G0, R), collect(G, New, aggregate_all(T, D, Bound, R))) :-
    quantified(G0, G, New, Bound).
meta_form(bagof(T, G0, L), collect(G, New, bagof(T, Bound, L))) :-
    quantified(G0, G, New, Bound).
meta_form(setof(T, G0, L), collect(G, New, setof(T, Bound, L))) :-
    quantified(G0, G, New, Bound).
meta_form(aggregate(T, G0, R), collect(G, New, aggregate(T, Bound, R))) :-
    quantified(G0, G, New, Bound).
meta_form(aggregate(T, D, G0, R), collect(G, New, aggregate(T, D, Bound, R))) :-
    quantified(G0, G, New, Bound).
meta_form(Goal, Form) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [Closure|Arguments]),
    (   Name == call
    ->  Form = call(Closure, Arguments)
    ;   length(Arguments, Count),
        closure_arity(Name, Count, Extra),
        compound_name_arguments(Mapped, Name, [New|Arguments]),
        Form = map(Closure, Extra, New, Mapped)
    ).

closure_arity(maplist, Count, Count) :- between(1, 6, Count).
closure_arity(foldl, Count, Count) :- between(3, 6, Count).
closure_arity(include, 2, 1).
closure_arity(exclude, 2, 1).
closure_arity(partition, 3, 1).

% Fails on an unbound goal, which may yet turn out to have a quantifier.
quantified(Quantified, Goal, New, Requantified) :-
    nonvar(Quantified),
    (   Quantified = Variables^Inner
    ->  Requantified = Variables^Rest,
        quantified(Inner, Goal, New, Rest)
    ;   Goal = Quantified,
        Requantified = New
    ).

%!  aggregate_parts(@Goal, -Yields, -Template, -Result, -Grouping) is det.
%
%   Goal, whose form is `collect`, binds Result from the instances of Template. It Yields their
%   `list`, their `set`, summary(Spec) of them all, or distinct(Spec). Grouping is `none` if it has
%   at most one solution, and by(Variables) if it has one for each value of those.

aggregate_parts(Goal, Yields, Template, Result, Grouping) :-
    once(parts(Goal, Yields, Template, Result, Grouped)),
    (   Grouped = by(Quantified)
    ->  quantified(Quantified, Inner, _, Quantifiers),
        term_variables(Template-Quantifiers, Local),
        term_variables(Local-Inner, All),
        append(Local, Free, All),
        Grouping = by(Free)
    ;   Grouping = none
    ).

parts(findall(T, _, L), list, T, L, none).
parts(findall(T, _, L, Tail), list, T, L-Tail, none).
parts(aggregate_all(S, _, R), summary(S), S, R, none).
parts(aggregate_all(S, D, _, R), distinct(S), S-D, R, none).
parts(bagof(T, G, L), list, T, L, by(G)).
parts(setof(T, G, L), set, T, L, by(G)).
parts(aggregate(S, G, R), summary(S), S, R, by(G)).
parts(aggregate(S, D, G, R), distinct(S), S-D, R, by(G)).

%!  called_goal(+Module, +Form, -Goal) is semidet.
%
%   Goal, a Module:Goal, is what a `call` or `phrase` Form runs. Fails if that is not yet known.

called_goal(Module, call(Closure, Extra), Context:Goal) :-
    strip_module(Module:Closure, Named, Plain),
    callable(Plain),
    Plain \= _:_,
    (   Extra == []
    ->  Goal = Plain
    ;   Plain =.. Parts,
        append(Parts, Extra, All),
        Goal =.. All
    ),
    ( Named \== Module, meant_module(Module, Named:Goal, Own) -> Context = Own ; Context = Named ).
called_goal(Module, phrase(Body, List, Rest), Module:Goal) :-
    nonvar(Body),
    dcg_translate_rule((phrase --> Body), (phrase(List, Rest) :- Goal)).

%!  subgoal(+Module, @Body, -Goal) is nondet.
%
%   Goal, a Module:Goal, is a call that Body may make, also through a meta-predicate. Its Goal is
%   unbound for a call that is known only at run time.

subgoal(Module, Body, Goal) :-
    goal_form(Module, Body, Form),
    form_subgoal(Form, Module, Body, Goal).

form_subgoal(and(A, B), M, _, G) :- ( subgoal(M, A, G) ; subgoal(M, B, G) ).
form_subgoal(or(A, B), M, _, G) :- subgoal(M, (A, B), G).
form_subgoal(if(A, B, C), M, _, G) :- subgoal(M, (A, B, C), G).
form_subgoal(soft(A, B, C), M, _, G) :- subgoal(M, (A, B, C), G).
form_subgoal(not(A), M, _, G) :- subgoal(M, A, G).
form_subgoal(in(M, A), _, _, G) :- subgoal(M, A, G).
form_subgoal(catch(A, _, B), M, _, G) :- subgoal(M, (A, B), G).
form_subgoal(cut, M, $, M:($)).
form_subgoal(filter(A, _, _), M, Goal, G) :- ( Goal = $(_), G = M:Goal ; subgoal(M, A, G) ).
form_subgoal(collect(A, _, _), M, _, G) :- subgoal(M, A, G).
form_subgoal(forall(A, B), M, _, G) :- subgoal(M, (A, B), G).
form_subgoal(call(C, Extra), M, _, G) :- called_subgoal(M, call(C, Extra), G).
form_subgoal(phrase(B, _, _), M, _, G) :- called_subgoal(M, phrase(B, _, _), G).
form_subgoal(map(C, N, _, _), M, _, G) :- argument_subgoal(N, M, C, G).
form_subgoal(user(Definer), _, Goal, Definer:Goal).
form_subgoal(builtin, M, Goal, G) :-
    (   G = M:Goal
    ;   compound(Goal),
        (   compound_name_arguments(Goal, >>, [Parameters, Lambda|Actual])
        ->  lambda_extra(Parameters, Actual, Extra),
            argument_subgoal(Extra, M, Lambda, G)
        ;   predicate_property(M:Goal, meta_predicate(Modes)),
            arg(Position, Modes, Mode),
            arg(Position, Goal, Argument),
            argument_subgoal(Mode, M, Argument, G)
        )
    ).

lambda_extra(Parameters, Actual, Extra) :-
    (   nonvar(Parameters),
        ( Parameters = _/Formal -> true ; Formal = Parameters ),
        is_list(Formal)
    ->  length(Formal, Bound),
        length(Actual, Given),
        Extra is max(0, Given - Bound)
    ;   Extra = 0
    ).

argument_subgoal(Count, M, Closure, G) :-
    integer(Count),
    length(Extra, Count),
    called_subgoal(M, call(Closure, Extra), G).
argument_subgoal(^, M, Quantified, G) :-
    (   quantified(Quantified, Goal, _, _)
    ->  subgoal(M, Goal, G)
    ;   G = M:_
    ).
argument_subgoal(//, M, Body, G) :-
    called_subgoal(M, phrase(Body, _, _), G).

called_subgoal(M, Form, G) :-
    (   called_goal(M, Form, Context:Called)
    ->  subgoal(Context, Called, G)
    ;   G = M:_
    ).

%!  performed(+Module, @Body, -Goals:list) is det.
%
%   Goals are copies of the subgoals that decide whether Body has a side effect. They include what
%   apply/2 calls, and leave out the writing that with_output_to/2 turns into a term.

performed(Module, Body, Goals) :-
    findall(Goal, applied_subgoal(Module, Body, Goal), All),
    findall(Written,
            ( member(Context:Goal, All),
              subsumes_term(with_output_to(_, _), Goal),
              Goal = with_output_to(_, Inner),
              subgoal(Context, Inner, Written),
              writes(Written)
            ),
            Captured),
    without(Captured, All, Goals).

applied_subgoal(Module, Body, Goal) :-
    subgoal(Module, Body, Found),
    (   subsumes_term(_:apply(_, _), Found),
        Found = Context:apply(Closure, Arguments)
    ->  (   is_list(Arguments)
        ->  Call =.. [call, Closure|Arguments],
            applied_subgoal(Context, Call, Goal)
        ;   Goal = Context:_
        )
    ;   Goal = Found
    ).

writes(_:Goal) :-
    callable(Goal),
    functor(Goal, Name, Arity, _),
    (   Name == format
    ->  Arity < 3,
        arg(1, Goal, Format),
        atomic(Format),
        \+ sub_atom(Format, _, _, _, '~@')
    ;   memberchk(Name/Arity, [ nl/0, print/1, put_char/1, tab/1, write/1, write_canonical/1,
                                write_term/2, writeln/1, writeq/1
                              ])
    ).

without([], Goals, Goals).
without([Goal|Others], Goals0, Goals) :-
    ( select(Same, Goals0, Goals1), Same =@= Goal -> true ; Goals1 = Goals0 ),
    without(Others, Goals1, Goals).

%!  repeatable(@Expression) is semidet.
%
%   The arithmetic in Expression reads no clock and draws no random number.

repeatable(Expression) :-
    (   callable(Expression)
    ->  functor(Expression, Name, _, _),
        \+ memberchk(Name, [random, random_float, cputime, realtime]),
        forall(( compound(Expression), arg(_, Expression, Argument) ), repeatable(Argument))
    ;   true
    ).

%!  conjuncts(@Body, -Goals:list) is det.
%
%   Goals are the goals of the conjunction Body, without `true`.

conjuncts(Body, Goals) :-
    conjuncts(Body, Goals, []).

conjuncts(Body, Goals, Rest) :-
    (   Body == true
    ->  Goals = Rest
    ;   nonvar(Body),
        Body = (A, B)
    ->  conjuncts(A, Goals, Middle),
        conjuncts(B, Middle, Rest)
    ;   Goals = [Body|Rest]
    ).

%!  listed(@Given, -Items:list) is det.
%
%   Items are what a directive is Given, as a list or as a conjunction.

listed(Given, Items) :-
    ( is_list(Given) -> Items = Given ; conjuncts(Given, Items) ).

%!  conjunction(+Goals:list, -Body) is det.
%
%   Body is the conjunction of Goals.

conjunction([], true).
conjunction([Goal|Goals], Body) :-
    (   Goals == []
    ->  Body = Goal
    ;   Body = (Goal, Rest),
        conjunction(Goals, Rest)
    ).

%!  disjuncts(+Module, @Goal, -Branches:list) is det.
%
%   Branches are the alternatives of Goal. An if-then-else is one.

disjuncts(Module, Goal, Branches) :-
    (   goal_form(Module, Goal, or(A, B))
    ->  disjuncts(Module, A, First),
        disjuncts(Module, B, Rest),
        append(First, Rest, Branches)
    ;   Branches = [Goal]
    ).

%!  sequence(+Form, +Module, -Goals:list) is nondet.
%
%   A goal of Form, called in Module, only calls each Module:Goal of Goals in turn, and their cuts
%   are its own. A disjunction is taken apart only if it has a cut.

sequence(true, _, []).
sequence(and(A, B), Module, [Module:A, Module:B]).
sequence(in(Module, Goal), _, [Module:Goal]).
sequence(soft(If, Then, Else), Module, [Module:(Condition, Then ; \+ If, Else)]) :-
    ( has_cut(If) -> Condition = call(If) ; Condition = If ).
sequence(or(A, B), Module, [Module:Branch]) :-
    has_cut((A ; B)),
    ( Branch = A ; Branch = B ).
sequence(call(Closure, Extra), Module, [Goal]) :-
    called_goal(Module, call(Closure, Extra), Goal),
    \+ has_cut(Goal).
sequence(phrase(Body, List, Rest), Module, [Goal]) :-
    called_goal(Module, phrase(Body, List, Rest), Goal),
    \+ has_cut(Goal).

%!  has_cut(@Body) is semidet.
%
%   Body has a cut that would cut its clause.

has_cut(Body) :-
    nonvar(Body),
    (   ( Body == ! ; Body == ($) )
    ->  true
    ;   ( Body = (A, B) ; Body = (A ; B) ; Body = '|'(A, B) )
    ->  ( has_cut(A) -> true ; has_cut(B) )
    ;   ( Body = (_ -> Inner) ; Body = (_ *-> Inner) ; Body = _:Inner )
    ->  has_cut(Inner)
    ).

%!  cut_guard(@Body, -Guard) is semidet.
%
%   Body has a cut among its conjuncts, and Guard is what comes before the first.

cut_guard(Body, Guard) :-
    conjuncts(Body, Goals),
    append(Before, [Cut|_], Goals),
    ( Cut == ! ; Cut == ($) ),
    !,
    conjunction(Before, Guard).
