:- module(zoglog_forward_messages,
          [ complain/1,                 % +Message
            refuse/3,                   % +Store, +Clause, +Reason
            taken_faults/2,             % +Store, -Faults
            set_aside/2,                % +Store, :Goal
            refuse_faults/2,            % +Store, +Faults
            stop_if_refused/1,          % +Store
            fault_problem/2,            % +Fault, -Problem
            rule_error/3,               % +Error, +Ref, +Instance
            rule_bindings/3             % +Ref, +Instance, -Bindings
          ]).
:- use_module(library(apply), [include/3, maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/internals', [trie_put/3]).
:- use_module('../program/sources', [clause_source/2, clause_written/3, source_text/2]).
:- autoload('../program/lint', [nearest_predicate/3]).

/** <module> What forward chaining says when it refuses or stops
*/

%!  complain(+Message) is det.
%
%   Raise an error about the user's input.

complain(Message) :-
    throw(error(zoglog(input, Message), _)).

%!  refuse(+Store, +Clause, +Reason) is det.
%
%   Note that Clause cannot run forward. It is clause(Ref, Head:-Body), with `none` for a body that
%   is not needed. The note is a fault(Source, Cited, Reason). It is a refusal at once if no call of
%   the clause could mend it, and otherwise waits for taken_faults/2.

refuse(Store, Clause, Given) :-
    copy_term_nat(Clause-Given, clause(Ref, Instance)-Reason),
    (   blob(Ref, clause),
        Instance \== none
    ->  variable_names(Ref, Instance, Names),
        maplist(name_variable, Names)
    ;   true
    ),
    term_variables(Reason, Anonymous),
    maplist(=('$VAR'('_')), Anonymous),
    ( blob(Ref, clause) -> clause_source(Ref, Source) ; Source = none ),
    cited(Ref, Cited),
    functor(Reason, Kind, _),
    (   memberchk(Kind, [effect, late_goal, left_recursive, no_value, undefined, unstratified])
    ->  refuse_faults(Store, [fault(Source, Cited, Reason)])
    ;   ( trie_lookup(Store, faults, Earlier) -> true ; Earlier = [] ),
        sort([fault(Source, Cited, Reason)|Earlier], Faults),
        trie_put(Store, faults, Faults)
    ).

%!  taken_faults(+Store, -Faults:list) is det.
%!  set_aside(+Store, :Goal) is semidet.
%
%   Faults were noted since this was last called. Those of Goal are not, if it fails.

taken_faults(Store, Faults) :-
    ( trie_lookup(Store, faults, Faults) -> true ; Faults = [] ),
    trie_update(Store, faults, []).

:- meta_predicate set_aside(+, 0).

set_aside(Store, Goal) :-
    ( trie_lookup(Store, faults, Before) -> true ; Before = [] ),
    (   call(Goal)
    ->  true
    ;   trie_put(Store, faults, Before),
        fail
    ).

%!  refuse_faults(+Store, +Faults:list) is det.
%!  stop_if_refused(+Store) is det.
%
%   Faults are refusals. Raise the error that has all of those.
%
%   @error zoglog(input, not_forward(Faults))

refuse_faults(Store, Faults) :-
    forall(member(Fault, Faults), trie_update(Store, refused(Fault), true)).

stop_if_refused(Store) :-
    findall(Fault, trie_gen(Store, refused(Fault), _), Found),
    (   Found == []
    ->  true
    ;   sort(Found, Faults),
        complain(not_forward(Faults))
    ).

%!  fault_problem(+Fault, -Problem) is det.
%
%   Problem is Fault in the form of program_problems/2.

fault_problem(fault(Source, Cited, Reason), problem(Source, not_forward, Text)) :-
    ( Source == none -> Subject = Cited ; Subject = 'This' ),
    message_to_string(error(zoglog(input, not_forward([fault(none, Subject, Reason)])), _), Text).

name_variable(Name=Variable) :-
    ignore(Variable = '$VAR'(Name)).

cited(Ref, Text) :-
    (   blob(Ref, clause),
        clause_source(Ref, Source),
        source_text(Source, Found)
    ->  Text = Found
    ;   blob(Ref, clause),
        clause_property(Ref, predicate(_:Indicator))
    ->  format(string(Text), 'A clause of ~q', [Indicator])
    ;   Text = "The goal"
    ).

variable_names(Ref, (Head :- Body), Names) :-
    (   clause_written(Ref, Written, Names),
        (   subsumes_term(Written, (Head :- Body))
        ->  Written = (Head :- Body)
        ;   ( Written = (General :- _) -> true ; General = Written ),
            subsumes_term(General, Head),
            General = Head
        )
    ->  true
    ;   clause(_:General, GeneralBody, Ref),
        term_variables(General-GeneralBody, Variables),
        lettered(Variables, 0, Names),
        ignore(General-GeneralBody = Head-Body)
    ).

lettered([], _, []).
lettered([Variable|Variables], Number, [Name=Variable|Names]) :-
    format(atom(Name), '~W', ['$VAR'(Number), [numbervars(true)]]),
    Next is Number + 1,
    lettered(Variables, Next, Names).

%!  rule_bindings(+Ref, +Instance, -Bindings:list) is det.
%
%   Bindings has Name=Value for each variable of the clause Ref that its Instance binds.

rule_bindings(Ref, Instance, Bindings) :-
    variable_names(Ref, Instance, Names),
    include(ground, Names, Bindings).

%!  rule_error(+Error, +Ref, +Instance) is det.
%
%   Raise Error again, as having happened in Instance of the clause Ref.

rule_error(Error, Ref, Instance) :-
    (   ( Ref == asked ; Error \= error(_, _) ; Error = error(zoglog(limit, _), _) )
    ->  throw(Error)
    ;   cited(Ref, Source),
        clause_property(Ref, predicate(_:Indicator)),
        rule_bindings(Ref, Instance, Bindings),
        with_output_to(string(Place),
                       ( format('~w, in the rule for ~q', [Source, Indicator]),
                         write_bindings(Bindings, ' with')
                       )),
        throw(error(zoglog(prolog, at(Place, Error)), _))
    ).

write_bindings([], _).
write_bindings([Name=Value|Bindings], Before) :-
    format('~w ~w = ~W', [Before, Name, Value, [quoted(true), max_depth(10)]]),
    write_bindings(Bindings, ',').

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, at(Place, Error))) -->
    [ '~w: '-[Place] ],
    prolog:translate_message(Error).
prolog:error_message(zoglog(_, not_forward(Faults))) -->
    faults(Faults).
prolog:error_message(zoglog(_, left_unbound)) -->
    [ 'A goal left a variable unbound, and forward chaining needs a value for each' ].
prolog:error_message(zoglog(_, no_predicate(Root, Name/Arity))) -->
    [ 'There is no predicate ~q'-[Name] ],
    ( { var(Arity) } -> [] ; [ '/~w'-[Arity] ] ),
    [ ' to derive.' ],
    { ignore(Arity = 0) },
    ( nearest(Root, Name/Arity) -> [] ; [] ).
prolog:error_message(zoglog(_, not_derived(Indicator))) -->
    [ '~q is not in the closure. Derive it first.'-[Indicator] ].
prolog:error_message(zoglog(_, derived_in_part(Indicator))) -->
    [ 'The closure has ~q only for another goal. Derive this one, or all of it.'-[Indicator] ].
prolog:error_message(zoglog(_, not_a_call(Goal))) -->
    [ 'derive takes a call of one predicate of yours, such as needs(git, D); not ~p.'-[Goal] ].
prolog:error_message(zoglog(_, no_closure)) -->
    [ 'There is no closure yet. Call derive/1 first.' ].
prolog:error_message(zoglog(_, long_trace(Most))) -->
    [ 'The trace would have more than ~D firings. '-[Most],
      'Give a goal, to trace only the facts that match it.' ].
prolog:error_message(zoglog(_, outdated)) -->
    [ 'The knowledge base has changed since this closure was derived. Derive it again.' ].
prolog:error_message(zoglog(_, not_repeatable(Fact))) -->
    [ '~q was derived, but a goal that it rests on now answers otherwise. Derive again.'-[Fact] ].
prolog:error_message(zoglog(_, endless(Indicator, Limit))) -->
    [ '~q keeps growing: '-[Indicator] ],
    limit(Limit).

faults([fault(_, Cited, Reason)|Faults]) -->
    [ '~w cannot run forward: '-[Cited] ],
    reason(Reason),
    ( { Faults == [] } -> [] ; [nl], faults(Faults) ).

nearest(Module, Indicator) -->
    { nearest_predicate(Module, Indicator, Nearest) },
    [ ' Did you mean ~q?'-[Nearest] ].

limit(max_rounds(Most)) -->
    [ 'it still gets new values after ~D rounds. '-[Most],
      'Bound its recursion, or raise max_rounds.' ].
limit(max_firings(Most)) -->
    [ 'its recursive rules have made ~D values. '-[Most],
      'Bound its recursion, or raise max_firings.' ].
limit(size(Most, Unit)) -->
    [ 'one of its values has more than ~D ~w. Bound its recursion.'-[Most, Unit] ].

reason(cut) -->
    [ 'it has a cut inside a negation, a condition or an aggregate. Use once/1.' ].
reason(unbound_head(Variable)) -->
    [ 'nothing in its body gives the head variable ~p a value. '-[Variable] ],
    give_value.
reason(needs_value(Variable, Goal)) -->
    [ '~p has no value yet in ~p. '-[Variable, Goal] ],
    give_value.
reason(no_value(Variable, Goal)) -->
    [ '~p has no value yet in ~p. Put a goal that binds it first.'-[Variable, Goal] ].
reason(left_recursive(Indicator)) -->
    [ '~q must run backward here, as a helper or for one, '-[Indicator],
      'and then calls itself without end. Add `:- table ~q.`'-[Indicator] ].
reason(unstratified(Head, Read)) -->
    [ 'negation or aggregation through recursion. ~q needs all of ~q first, '-[Head, Read],
      'which depends on ~q. Split one of them in two, '-[Head],
      'or for a least or greatest value use a table, as in `:- table dist(_, _, min).`' ].
reason(repeats(Indicator)) -->
    [ 'it counts or sums ~q, and a closure holds each fact once, '-[Indicator],
      'however many routes lead to it. If each fact should count once, add `:- table ~q.` '-
      [Indicator],
      'If each route should count, as in a bill of materials, that alone would merge equal ',
      'amounts: also give the recursion an argument that lists the steps of the route.' ].
reason(order(Goal, Indicator)) -->
    [ '~p depends on the order of the answers of ~q, and derived facts have none. '-
      [Goal, Indicator],
      'Use setof/3, or aggregate_all/3 with count, sum, min, max or set; ',
      'give distinct/2 every variable that is used outside it.' ].
reason(effect(Indicator)) -->
    [ '~q may have a side effect, or answer otherwise another time. '-[Indicator],
      'Call it outside the rules that you derive.' ].
reason(undefined(Module:Indicator)) -->
    [ 'it calls the unknown predicate ~q.'-[Indicator] ],
    (   nearest(Module, Indicator)
    ->  []
    ;   [ ' Define it, or write `:- dynamic ~q.` if it may have no facts.'-[Indicator] ]
    ).
reason(late_goal) -->
    [ 'it calls a goal that is known only at run time. Write a clause for each such goal.' ].
reason(alternatives(Most)) -->
    [ 'its disjunctions make more than ~D rules. Give some of them a name.'-[Most] ].

give_value -->
    [ 'Put a goal that binds it first, or derive a goal that gives it one.' ].
