:- module(zoglog_host_queries,
          [ text_goal/4,                % +Root, +Text, +Bindings, -Goal
            text_term/4,                % +Root, +Text, -Term, -Names
            text_query/6,               % +Root, +Text, +Parameters, -Values, -Outputs, -Goal
            bind_parameters/3,          % +Text, +Names, +Bindings
            variable_names/3,           % +Root, +Text, -Names
            prepare/5,                  % +Root, +Id, +Text, +Parameters, -Outputs
            prepared_goal/4,            % +Id, +Values, -Outputs, -Goal
            answer_rows/3,              % +Outputs, +Names, -Json
            answers/5                   % +Root, +Id, +Given, :Suspend, -Outcome
          ]).
:- use_module(library(apply), [exclude/3, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3]).
:- use_module('../program/linked', [unlinked/2]).
:- use_module('../program/linking', [linked_goal/3]).
:- use_module('../program/nesting', [must_be_shallow/1]).
:- use_module('../program/none', [check_spelling/2]).
:- use_module('../program/notation', [read_as/5]).
:- use_module(bases, [requalified/3, sandboxed/1]).
:- use_module(solving, [solution/2]).
:- use_module(wire, [answer_json/3, constants/2]).
:- autoload(library(occurs), [sub_term/2]).
:- autoload('../program/effects', [effect_free/1, finite/1]).
:- autoload(errors, [error_json/2]).
:- autoload(sandbox, [check_goal/2]).
:- autoload(slips, [slip_advice/4]).

/** <module> Goals that come from Python

A goal is text, and its parameters are values that are unified with its variables after it has been
read. An engine keeps the goals that it has read, by number.
*/

:- meta_predicate answers(+, +, +, 2, -).

:- thread_local prepared/5.             % Id, Values, Outputs, Goal, check(Root) or none
:- thread_local names_columns/4.        % Id, Values, Outputs, Goal before it was linked

%!  text_term(+Root, +Text, -Term, -Names:list) is det.
%
%   Term is the one term in Text, with or without a full stop, in the syntax of Root.

text_term(Root, Text, Term, Names) :-
    atomics_to_string([Text, "\n."], Closed),
    Options = [module(Root), variable_names(Names), subterm_positions(Positions)],
    setup_call_cleanup(open_string(Closed, In),
                       ( catch(read_term(In, Read, Options),
                               error(syntax_error(What), stream(_, _, _, Offset)),
                               throw(error(zoglog(input, goal_syntax(Text, What, Offset)), _))),
                         read_string(In, _, Rest)
                       ),
                       close(In)),
    (   split_string(Rest, "", " \t\r\n.", [""])
    ->  must_be_shallow(Read),
        read_as(Root, Read, Positions, =(Text), Meant),
        requalified(Root, Meant, Term)
    ;   throw(error(zoglog(input, several_goals(Text)), _))
    ).

%!  text_query(+Root, +Text, +Parameters:list, -Values:list, -Outputs, -Goal) is det.
%
%   Goal is read from Text. Values are its variables named in Parameters. Outputs is
%   Names-Variables for the rest, but for those that start with `_`. In a sandbox, Goal is safe
%   whatever Values are.

text_query(Root, Text, Parameters, Values, Names-Variables, Goal) :-
    text_term(Root, Text, Term, Bindings),
    (   Term = (?- Inner),
        nonvar(Inner)
    ->  Query = Inner
    ;   Query = Term
    ),
    check_spelling(Root, (?- Query)),
    maplist(parameter(Text, Bindings), Parameters, Values),
    exclude(hidden(Parameters), Bindings, Shown),
    maplist(binding, Shown, Names, Variables),
    (   sub_atom(Text, _, _, _, '.'),
        sub_term(Part, Query),
        compound(Part),
        compound_name_arity(Part, '.', 2)
    ->  expand_goal(Query, Goal)        % a dict's Dict.key
    ;   Goal = Query
    ),
    (   sandboxed(Root)
    ->  check_goal(Root, Goal)
    ;   true
    ).

%!  bind_parameters(+Text, +Names:list, +Bindings:list) is det.
%
%   Bind the variables Names of Text as the `Name=Value` pairs say.

bind_parameters(Text, Names, Bindings) :-
    maplist(binding, Bindings, Parameters, Values),
    maplist(parameter(Text, Names), Parameters, Values).

parameter(Text, Bindings, Name, Value) :-
    (   memberchk(Name=Variable, Bindings)
    ->  Value = Variable
    ;   throw(error(zoglog(input, no_variable(Text, Name)), _))
    ).

hidden(Parameters, Name=_) :-
    ( memberchk(Name, Parameters) ; sub_atom(Name, 0, _, _, '_') ),
    !.

binding(Name=Variable, Name, Variable).

%!  text_goal(+Root, +Text, +Bindings:list, -Goal) is det.
%
%   Goal is read from Text, with its variables bound as the `Name=Value` pairs say.

text_goal(Root, Text, Bindings, Goal) :-
    maplist(binding, Bindings, Parameters, Values),
    text_query(Root, Text, Parameters, Variables, _, Goal),
    Variables = Values.

%!  variable_names(+Root, +Text, -Names:list) is det.
%
%   Names are those of the variables in the goal Text.

variable_names(Root, Text, Names) :-
    text_term(Root, Text, _, Bindings),
    maplist(binding, Bindings, Names, _).

%!  prepare(+Root, +Id:integer, +Text, +Parameters:list, -Outputs:list) is det.
%
%   Keep the goal Text as Id. Outputs are the names in its answers. Id 0 forgets all others.

prepare(Root, Id, Text, Parameters, Names) :-
    ( Id == 0 -> true ; Old = Id ),
    retractall(prepared(Old, _, _, _, _)),
    retractall(names_columns(Old, _, _, _)),
    text_query(Root, Text, Parameters, Values, Names-Variables, Goal),
    keep(Root, Id, Values, Names-Variables, Goal).

keep(Root, Id, Values, Outputs, Goal) :-
    (   sandboxed(Root)
    ->  Check = check(Root)
    ;   Check = none
    ),
    linked_goal(Root, Goal, Linked),
    assertz(prepared(Id, Values, Outputs, Linked, Check)),
    forall(once(( sub_term(Part, Goal), subsumes_term('by name'(_, _), Part) )),
           assertz(names_columns(Id, Values, Outputs, Goal))).

:- multifile zoglog_program_hooks:changed/1.

% A table's columns may have moved. A goal that no longer fits says so when it is called.
zoglog_program_hooks:changed(Root) :-
    forall(( names_columns(Id, Values, Outputs, Goal), retract(prepared(Id, _, _, _, Check)) ),
           ( catch(linked_goal(Root, Goal, Linked), error(zoglog(_, _), _), Linked = Goal),
             assertz(prepared(Id, Values, Outputs, Linked, Check))
           )).

%!  prepared_goal(+Id:integer, +Values:list, -Outputs, -Goal) is det.
%
%   Goal is the one kept as Id, with Values for its parameters.

prepared_goal(Id, Values, Outputs, Goal) :-
    prepared(Id, Values, Outputs, Goal, Check),
    !,
    (   Check == none
    ->  true
    ;   still_safe(Id)
    ).

still_safe(Id) :-
    forall(prepared(Id, _, _, Linked, check(Root)),
           ( unlinked(Linked, Goal), check_goal(Root, Goal) )).

%!  answer_rows(+Outputs, +Names:list, -Json) is det.
%
%   Json is the answer in Outputs. Names are those of the variables inside parameters.

answer_rows(Names-Values, Inner, Json) :-
    (   constants(Values, Plain)
    ->  Json = Plain
    ;   ground(Values)
    ->  answer_json(Values, [], Json)
    ;   maplist(binding, Bindings, Names, Values),
        append(Bindings, Inner, All),
        answer_json(Values, All, Json)
    ).

%!  answers(+Root, +Id, +Given, :Suspend, -Outcome) is det.
%
%   Enumerate a prepared goal, given Values-Names. Each batch but the last goes to
%   call(Suspend, [true, Rows], Request). Outcome is done([false, Rows]), or left(Request) if that
%   is not more(Eager).
%
%   Answers are computed ahead of need, in batches that double, only if nobody could tell: the goal
%   is finite, or has no side effects and Eager says that all its answers are wanted.

answers(Root, Id, Values-Inner, Suspend, Outcome) :-
    prepared_goal(Id, Values, Names-Outputs, Goal),
    unlinked(Goal, Written),
    copy_term(Written, Asked),
    Size = count(1),
    (   call_cleanup(findnsols(Size, Row, solution(Root, Goal, Names-Outputs, Inner, Row), Rows),
                     Last = true),
        (   ( Last == true ; Rows == [] )
        ->  Outcome = done([false, Rows])
        ;   call(Suspend, [true, Rows], Request),
            (   Request = more(Eager)
            ->  still_safe(Id),
                grow(Size, Root:Asked, Eager),
                fail
            ;   Outcome = left(Request)
            )
        )
    ->  true
    ;   Outcome = done([false, []])
    ).

% An error is the last row, so that the answers before it are not lost.
solution(Root, Goal, Outputs, Inner, Row) :-
    catch(( solution(Root, Goal), answer_rows(Outputs, Inner, Row) ),
          Error,
          error_json(Error, Row)).

grow(Size, Goal, Eager) :-
    arg(1, Size, Count),
    (   (   Count > 1
        ;   Eager == true, effect_free(Goal)
        ;   finite(Goal)
        )
    ->  Larger is min(4096, max(16, Count * 2)),
        nb_setarg(1, Size, Larger)
    ;   true
    ).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, goal_syntax(Text, What, Offset))) -->
    { atom_length(Text, Length), Column is min(Offset, Length) + 1 },
    prolog:translate_message(error(syntax_error(What), _)),
    { slip_advice(Text, Offset, What, Advice) },
    [ ', at column ~d of the goal: ~w'-[Column, Text] ],
    Advice.
prolog:error_message(zoglog(_, several_goals(Text))) -->
    [ 'Expected one goal, but there is more after its full stop: ~w'-[Text] ].
prolog:error_message(zoglog(_, no_variable(Text, Name))) -->
    [ 'The goal ~w has no variable ~w'-[Text, Name] ].
