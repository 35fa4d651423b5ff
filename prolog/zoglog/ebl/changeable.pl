:- module(zoglog_ebl_changeable,
          [ expand_declaration/3        % +Directive, +Module, -Terms
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/effects', [effect_free/1]).
:- use_module('../program/goals', [listed/2]).
:- use_module('../program/predicates', [declared/2]).
:- use_module('../proof/hooks', []).
:- use_module(allowances, [changeable/3]).
:- autoload(remedies, [goal_remedies/4]).
:- autoload(remedy_words, [remedy_text/3]).

/** <module> The directive that says what a remedy may change

    :- changeable(person, [savings, hours = between(0, 60), region = [city, town]]).
    :- changeable(tuple(_, member, _)).

In a program that has one, the explanation of a failure shows its three smallest remedies.
*/

%!  expand_declaration(+Directive, +Module, -Terms:list) is det.
%
%   Terms are what Directive stands for.

expand_declaration(changeable(Given), _, Terms) :-
    listed(Given, Each),
    findall('$zoglog'(Declaration),
            ( member(Facts, Each), changeable(Facts, [], Declaration) ),
            Terms).
expand_declaration(changeable(Facts, Columns), _, ['$zoglog'(Declaration)]) :-
    changeable(Facts, Columns, Declaration).

:- multifile zoglog_proof_hooks:remedies/2.

zoglog_proof_hooks:remedies(Module:Query, Texts) :-
    \+ \+ declared(Module, changeable(_, _)),
    (   effect_free(Module:Query)
    ->  goal_remedies(Module:Query, [], 3, Remedies),
        maplist(remedy_text(Module:Query), Remedies, Texts)
    ;   Texts = []
    ).
