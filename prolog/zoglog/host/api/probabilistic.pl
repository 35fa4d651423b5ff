:- module(zoglog_host_api_probabilistic,
          [ ground_question/5,          % +Root, +Goals, +Evidence, +Detail, -Result
            ground_examples/3,          % +Root, +Examples, -Result
            keep_weights/3              % +Root, +Learned, -Nothing
          ]).
:- use_module(library(apply), [maplist/2, maplist/3, maplist/4]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [pairs_keys_values/3, pairs_values/2]).
:- use_module('../../probabilistic/questions', [evidence_literal/2, question/5]).
:- use_module('../../probabilistic/syntax', [problog_clauses/2, uncertain_body/4]).
:- use_module('../../program/sources', [clause_source/2, clause_written/3, source_json/2]).
:- use_module('../queries', [text_term/4]).
:- use_module('../store', [add_clause/5, begin_unit/3, end_unit/1]).
:- autoload(library(varnumbers), [varnumbers/2]).
:- autoload('../../program/notation', [notation_text/4]).
:- autoload('../../program/predicates', [program_clause/3]).

/** <module> Questions about uncertain facts, as Python asks them

Prolog grounds a question, and sends it as probabilistic/questions.pl describes.
*/

%!  ground_question(+Root, +Goals, +Evidence, +Detail, -Result) is det.
%
%   Goals is a list of texts, and Evidence one of [Text, Boolean]. Either may be `own`. Result is
%   [Sent, Asked, Findings, Choices]. Asked has, for each goal, whether it is ground and the numbers
%   of its instances. If Detail is `choices`, each of those is [Source, Texts].

ground_question(Root, Texts, Evidence, Detail, [encoded(Sent), Asked, Findings, Described]) :-
    ( Texts == own -> Goals = own ; maplist(text_goal(Root), Texts, Goals) ),
    ( Evidence == own -> Case = own ; maplist(text_finding(Root), Evidence, Case) ),
    question(Root, Goals, [Case], asking, question(Sent, Instances, [Findings], _, Choices, _)),
    ( Goals == own -> true ; maplist(is_ground, Goals, Grounds) ),
    maplist(asked, Instances, Grounds, Asked),
    ( Detail == choices -> maplist(described(Root), Choices, Described) ; Described = [] ).

text_goal(Root, Text, Root:Goal) :-
    text_term(Root, Text, Goal, _),
    must_be(callable, Goal).

text_finding(Root, [Text, Holds], Root:Literal) :-
    text_term(Root, Text, Goal, _),
    ( ground(Goal) -> true ; throw(error(zoglog(input, unbound_text(Text)), _)) ),
    evidence_literal(evidence(Goal, Holds), Literal).

is_ground(Goal, Ground) :-
    ( ground(Goal) -> Ground = @(true) ; Ground = @(false) ).

asked(Instances, Ground, [Ground, Numbers]) :-
    ignore(Ground = @(false)),
    pairs_values(Instances, Numbers).

described(Root, choice(Heads, Ref), [Source, Texts]) :-
    ( Ref == none -> Place = none ; clause_source(Ref, Place) ),
    source_json(Place, Source),
    pairs_values(Heads, Atoms),
    maplist(written(Root, []), Atoms, Texts).

written(Root, Options, Term, Text) :-
    notation_text(Root, Term, [quoted(true), numbervars(true), module(Root)|Options], Text).

		 /*******************************
		 *           LEARNING           *
		 *******************************/

%!  ground_examples(+Root, +Examples:list, -Result) is det.
%
%   An example is as Evidence for ground_question/5, or is text(File, Line, Text) of
%   evidence/1,2 facts. Result is [Sent, Findings, Kinds]. A kind is [Marks, Key, Source, Heads,
%   Body, Probabilities], with its clause as text.

ground_examples(Root, Examples, [encoded(Sent), Findings, Described]) :-
    maplist(example_case(Root), Examples, Cases),
    question(Root, [], Cases, learning, question(Sent, _, Findings, _, _, Kinds)),
    maplist(described_kind(Root), Kinds, Described).

example_case(Root, Example, Case) :-
    (   Example = text(File, Line, Text)
    ->  setup_call_cleanup(open_string(Text, In),
                           statements(In, Root, File, Line, Case),
                           close(In))
    ;   maplist(text_finding(Root), Example, Case)
    ).

statements(In, Root, File, First, Case) :-
    catch(( read_term(In, Statement, [module(Root)]),
            (   Statement == end_of_file
            ->  Case = []
            ;   evidence_literal(Statement, Literal)
            ->  Case = [Root:Literal|Rest]
            ;   Case = Rest
            )
          ),
          error(Formal, _),
          ( line_count(In, Count),
            Line is First + Count - 1,
            throw(error(zoglog(_, at(File:Line, error(Formal, _))), _))
          )),
    ( Statement == end_of_file -> true ; statements(In, Root, File, First, Rest) ).

described_kind(Root, kind(Key, Marks, Ref), [Marks, KeyText, Source, Texts, Body, Before]) :-
    (   maplist(==(fixed), Marks)
    ->  [KeyText, Source, Texts, Body, Before] = ["", "", [], "", []]
    ;   format(string(KeyText), '~k', [Key]),
        clause_source(Ref, Place),
        source_json(Place, Source),
        clause_property(Ref, predicate(Module:Name/Arity)),
        functor(Head, Name, Arity),
        once(program_clause(Module:Head, Stored, Ref)),
        uncertain_body(Stored, _, Heads, Conditions),
        pairs_keys_values(Heads, Written, Atoms),
        Key = _-Frozen,
        varnumbers(Frozen, Written),
        name_variables(Ref, Atoms-Conditions),
        numbervars(Written, 0, _, [singletons(true)]),
        maplist(written(Root, [priority(949)]), Atoms, Texts),
        maplist(written(Root, [priority(949)]), Written, Before),
        written(Root, [spacing(next_argument), priority(1199)], Conditions, Body)
    ).

% A head's variables keep their names, where the text of the clause is known.
name_variables(Ref, Atoms-Conditions) :-
    (   clause_written(Ref, Clause, Names),
        problog_clauses(Clause, [(_ :- Stored)|_]),
        uncertain_body(Stored, _, Heads, Conditions),
        pairs_values(Heads, Atoms)
    ->  maplist(name_variable, Names)
    ;   true
    ),
    numbervars(Atoms-Conditions, 0, _, [singletons(true)]).

name_variable(Name=Variable) :-
    ignore(Variable = '$VAR'(Name)).

%!  keep_weights(+Root, +Learned:list, -Nothing) is det.
%
%   Learned has a [Key, Weights] for each kind, in place of all that was learned before.

keep_weights(Root, Learned, @(none)) :-
    begin_unit(Root, learned_weights, Unit),
    forall(member([Text, Weights], Learned),
           ( term_string(Key, Text),
             add_clause(Unit, Root:'$zoglog'(learned_weights(Key, Weights)), none, none, dynamic)
           )),
    end_unit(Unit).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, unbound_text(Text))) -->
    [ 'The evidence ~w has a variable, which is any name that starts with a capital or _'-[Text] ].
