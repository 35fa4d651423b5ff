:- module(zoglog_induction_determination,
          [ expand_declaration/3,       % +Directive, +Module, -Terms
            determined/3                % +Module:Fact, +Conditions, -Known
          ]).
:- use_module(library(apply), [maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../program/changes', [cached/4]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/goals', [conjunction/2, listed/2]).
:- use_module('../program/missing', [missing/1]).
:- use_module('../program/predicates', [declared/2]).
:- use_module('../program/sources', [clause_source/2, fact_source/2, source_text/2]).
:- use_module('../proof/wording', [goal_text/3]).

/** <module> Determinations: one example yields a general rule

`:- determines(nationality/2, language/2)` says that those who share a nationality share a language.
The last argument of each predicate is a value, and those before it name the subject. It becomes

    language(X, L) :-
        nationality(X, N),
        by_determination(language(X, L), [nationality(X, N)], [nationality(Y, N)]),
        once(nationality(Y, N)).

by_determination/3 finds an example Y among the stated facts of language/2. The last goal only puts
what is known of Y into the proof.
*/

%!  expand_declaration(+Directive, +Module, -Terms:list) is det.
%
%   Terms are what Directive stands for in Module.

expand_declaration(determines(Given, Target), Module, Terms) :-
    listed(Given, Attributes),
    (   Attributes \== [],
        maplist(indicator(Arity), [Target|Attributes])
    ->  true
    ;   throw(error(zoglog(input, bad_determination(Given, Target)), _))
    ),
    (   member(Attribute, Attributes),
        leads_to(Module, Target, Attribute)
    ->  throw(error(zoglog(input, circular_determination(Attribute, Target)), _))
    ;   true
    ),
    instance(Attributes, Target, Fact, Conditions, Values),
    instance(Attributes, Target, _, Known, Values),
    Step = by_determination(Fact, Conditions, Known),
    conjunction(Known, Example),
    append(Conditions, [Step, once(Example)], Goals),
    conjunction(Goals, Body),
    Target = _/Arity,
    Terms = [ (:- dynamic([Target, by_determination/3])),
              (:- multifile([Target, by_determination/3])),
              '$zoglog'(determines(Attributes, Target)),
              (Step :- zoglog_induction_determination:determined(Module:Fact, Conditions, Known)),
              (Fact :- Body)
            ].

indicator(Arity, Indicator) :-
    ground(Indicator),
    Indicator = Name/Arity,
    atom(Name),
    integer(Arity),
    Arity >= 2.

leads_to(_, Attribute, Attribute).
leads_to(Module, From, To) :-
    declared(Module, determines(Attributes, Next)),
    memberchk(From, Attributes),
    leads_to(Module, Next, To).

% Conditions say that the subject of Fact has Values for Attributes.
instance(Attributes, Target, Fact, Conditions, Values) :-
    attribute_goal(Subject, Target, _, Fact),
    maplist(attribute_goal(Subject), Attributes, Values, Conditions).

attribute_goal(Subject, Name/Arity, Value, Goal) :-
    succ(Count, Arity),
    length(Subject, Count),
    append(Subject, [Value], Arguments),
    Goal =.. [Name|Arguments].

parts(Goal, Name/Arity, Subject, Value) :-
    functor(Goal, Name, Arity),
    attribute_goal(Subject, Name/Arity, Value, Goal).

%!  determined(+Fact, +Conditions:list, -Known:list) is semidet.
%
%   Fact, a Module:Goal with no stated value, follows from its Conditions and an example of which
%   the same is Known. Of several ways to that value, only the first succeeds.
%
%   @error zoglog(input, contradiction(...)) if examples give the subject two values.

determined(Module:Fact, Conditions, Known) :-
    verdict(Module, Fact, follows(Value, way(Conditions, Known, _))),
    parts(Fact, _, _, Value).

% Verdict is stated(Fact), `no_example` or follows(Value, way(Conditions, Known, Example)).
verdict(Module, Fact, Verdict) :-
    parts(Fact, Target, Subject, _),
    attribute_goal(Subject, Target, Value, Open),
    (   stated(Module:Open)
    ->  Verdict = stated(Open)
    ;   findall(Value-Way, way(Module, Target, Open, Way), Ways),
        (   Ways = [First-Way|Others]
        ->  forall(( member(Other-Rival, Others), Other \== First ),
                   contradiction(Module, Open, Way, Rival)),
            Verdict = follows(First, Way)
        ;   Verdict = no_example
        )
    ).

stated(Module:Fact) :-
    clause(Module:Fact, true),
    ground(Fact),
    \+ ( parts(Fact, _, _, Value), missing(Value) ).

way(Module, Target, Fact, way(Conditions, Known, Example)) :-
    declared(Module, determines(Attributes, Target)),
    instance(Attributes, Target, Fact, Conditions, Values),
    conjunction(Conditions, Body),
    call(Module:Body),
    (   effect_free(Module:Body)
    ->  cached(Module, examples(Attributes, Target), Index,
               examples(Module, Attributes, Target, Index))
    ;   examples(Module, Attributes, Target, Index)
    ),
    trie_lookup(Index, Values, Examples),
    member(Example-Known, Examples),
    parts(Example, _, _, Value),
    parts(Fact, _, _, Value).

% Index maps values of the attributes to the first example that has them, and the first to disagree.
examples(Module, Attributes, Target, Index) :-
    instance(Attributes, Target, Example, Known, Values),
    conjunction(Known, Body),
    findall(Values-(Example-Known),
            ( stated(Module:Example),
              call(Module:Body),
              ground(Values),
              \+ ( member(Value, Values), missing(Value) )
            ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    trie_new(Index),
    forall(member(Key-[First|Others], Groups),
           (   member(Other, Others),
               disagree(First, Other)
           ->  trie_insert(Index, Key, [First, Other])
           ;   trie_insert(Index, Key, [First])
           )).

disagree(First-_, Second-_) :-
    parts(First, _, _, Value),
    \+ parts(Second, _, _, Value).

contradiction(Module, Fact, Way, Rival) :-
    goal_text(Module, Fact, Goal),
    maplist(way_text(Module), [Way, Rival], [First, Second]),
    throw(error(zoglog(input, contradiction(Goal, First, Second)), _)).

way_text(Module, way(Conditions, Known, Example), Text) :-
    determination_tree(Module, Example, Conditions, node(_, _, Declared, [text=Claim], _)),
    fact_source(Module:Example, Source),
    conjunction(Known, Body),
    maplist(goal_text(Module), [Body, Example], [Given, Stated]),
    maplist(cited, [Source, Declared], [Where, There]),
    format(string(Text), '~w~w with ~w, where ~w~w', [Stated, Where, Given, Claim, There]).

cited(Source, Text) :-
    (   source_text(Source, Cited)
    ->  format(string(Text), ' [~w]', [Cited])
    ;   Text = ""
    ).

		 /*******************************
		 *            PROOFS            *
		 *******************************/

:- multifile
    zoglog_program_hooks:primitive/1,
    zoglog_program_hooks:pure/1,
    zoglog_proof_hooks:goal_tree/2,
    zoglog_proof_hooks:goal_failure/3,
    sandbox:safe_meta/2,
    prolog:error_message//1.

ours(Module:Goal) :-
    subsumes_term(by_determination(_, _, _), Goal),
    \+ \+ declared(Module, determines(_, _)).

zoglog_program_hooks:primitive(Goal) :-
    ours(Goal).

% Any side effect of the conditions is seen in the rule, which calls them too.
zoglog_program_hooks:pure(Goal) :-
    ours(Goal).

zoglog_proof_hooks:goal_tree(Module:Goal,
                             node(inference, Goal, none, [text=Text], [Claim, Stated])) :-
    ours(Module:Goal),
    Goal = by_determination(Fact, Conditions, Known),
    Known = [Condition|_],
    parts(Condition, _, Subject, _),
    parts(Fact, Target, _, Value),
    attribute_goal(Subject, Target, Value, Example),
    determination_tree(Module, Fact, Conditions, Claim),
    fact_source(Module:Example, Source),
    Stated = node(fact, Example, Source, [], []),
    rule_text(Module, Fact, Conditions, Rule),
    string_concat("one example gives the rule ", Rule, Text).

determination_tree(Module, Fact, Conditions, node(fact, Goal, Source, [text=Text], [])) :-
    parts(Fact, Target, _, _),
    findall(Attribute, ( member(Each, Conditions), parts(Each, Attribute, _, _) ), Attributes),
    once(clause(Module:'$zoglog'(determines(Attributes, Target)), true, Ref)),
    clause_source(Ref, Source),
    findall(Name, member(Name/_, Attributes), Names),
    atomic_list_concat(Names, ' and ', Listed),
    Target = Determined/_,
    (   Attributes = [Only]
    ->  Goal = determines(Only, Target),
        Verb = determines
    ;   Goal = determines(Attributes, Target),
        Verb = determine
    ),
    format(string(Text), '~w ~w ~w', [Listed, Verb, Determined]).

rule_text(Module, Fact, Conditions, Text) :-
    maplist(of_subject(Subject), [Fact|Conditions], [Head|Goals]),
    numbervars(Subject, 23, _),
    conjunction(Goals, Body),
    maplist(goal_text(Module), [Head, Body], [HeadText, BodyText]),
    atomics_to_string([HeadText, " :- ", BodyText], Text).

of_subject(Subject, Goal, Other) :-
    parts(Goal, Attribute, _, Value),
    attribute_goal(Subject, Attribute, Value, Other).

zoglog_proof_hooks:goal_failure(Module:Goal, _, Tree) :-
    ours(Module:Goal),
    Goal = by_determination(Fact, Conditions, _),
    callable(Fact),
    is_list(Conditions),
    verdict(Module, Fact, Verdict),
    failure_text(Verdict, Module, Fact, Conditions, Text),
    Tree = node(failed, Goal, none, [text=Text, worded= @(true)], []).

failure_text(stated(Stated), Module, _, _, Text) :-
    goal_text(Module, Stated, Goal),
    format(string(Text), '~w is stated, so no example is needed', [Goal]).
failure_text(follows(_, Way), Module, _, _, Text) :-
    way_text(Module, Way, Example),
    string_concat("the example is ", Example, Text).
failure_text(no_example, Module, Fact, Conditions, Text) :-
    maplist(of_subject(Subject), Conditions, Goals),
    numbervars(Subject, 23, _),
    conjunction(Goals, Body),
    goal_text(Module, Body, Shared),
    functor(Fact, Name, _),
    format(string(Text), 'no example of ~w is stated with ~w', [Name, Shared]).

% It calls only the predicates of Module's determinations.
sandbox:safe_meta(zoglog_induction_determination:determined(Module:_, _, _), Called) :-
    atom(Module),
    findall(Module:Goal,
            ( declared(Module, determines(Attributes, Target)),
              member(Name/Arity, [Target|Attributes]),
              functor(Goal, Name, Arity)
            ),
            Called).

prolog:error_message(zoglog(_, bad_determination(Given, Target))) -->
    [ 'determines takes predicates that have one arity, of 2 or more, with the value last, ',
      'as in determines(nationality/2, language/2); not ~p and ~p'-[Given, Target]
    ].
prolog:error_message(zoglog(_, circular_determination(Attribute, Target))) -->
    [ '~q cannot determine ~q, as it depends on it. Keep one direction.'-[Attribute, Target] ].
prolog:error_message(zoglog(_, contradiction(Goal, First, Second))) -->
    [ 'Cannot conclude ~w, as two examples contradict each other: '-[Goal],
      '~w; but ~w. '-[First, Second],
      'Correct one of them, or the determination.'
    ].
