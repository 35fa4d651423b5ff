:- module(zoglog_program_none,
          [ check_spelling/2,           % +Module, @Term
            refuse_none/2               % +Root, -Nothing
          ]).
:- use_module(columns, [table_columns/3]).
:- use_module(predicates, [declared/2, program_clause/3, program_predicate/2]).
:- use_module(sources, [clause_source/2, source_text/2]).

/** <module> Rules that take `@(none)` for a missing cell

`Email \== @(none)` holds of a missing cell, which is not what its writer means. So a program may
have missing cells, or spell `@(none)`, but not both. Tables and other long lists of facts may.
*/

%!  check_spelling(+Module, @Term) is det.
%
%   @error zoglog(input, _) if the clause Term spells `@(none)` and Module has missing cells, unless
%   it is a fact for a table. A query is given as `?- Goal`.

check_spelling(Module, Term) :-
    (   spells_none(Term),
        declared(Module, missing_cells(_, _, _)),
        \+ ( functor(Term, Name, _, _), table_columns(Module, Name, _) )
    ->  throw(error(zoglog(input, spelled_none('This')), _))
    ;   true
    ).

% A model's unobserved finding, in a list of Name=Value, does not count.
spells_none(Term) :-
    compound(Term),
    (   Term == @(none)
    ->  true
    ;   Term = [Finding|Rest],
        subsumes_term(_ = @(none), Finding)
    ->  spells_none(Rest)
    ;   arg(_, Term, Argument),
        spells_none(Argument)
    ->  true
    ).

%!  refuse_none(+Root, -Nothing) is det.
%
%   Root is about to meet a missing cell.
%
%   @error zoglog(input, _) if one of its clauses spells `@(none)`, other than a table's.

refuse_none(Root, @(none)) :-
    forall(( program_predicate(Root, Module:Head),
             \+ holds_data(Module:Head),
             program_clause(Module:Head, Body, Ref),
             spells_none(Head-Body),
             clause_source(Ref, Source),
             source_text(Source, Place)
           ),
           throw(error(zoglog(input, spelled_none(Place)), _))).

holds_data(Module:Head) :-
    \+ ( predicate_property(Module:Head, number_of_rules(Rules)), Rules > 0 ),
    functor(Head, Name, _, _),
    (   table_columns(Module, Name, _)
    ;   \+ ( predicate_property(Module:Head, number_of_clauses(Count)), Count =< 1000 )
    ).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, spelled_none(Place))) -->
    [ '~w spells @(none), but a table has missing cells, and those do not match it. '-[Place],
      'Write missing(X) for X == @(none), and \\+ missing(X) for X \\== @(none).'
    ].
