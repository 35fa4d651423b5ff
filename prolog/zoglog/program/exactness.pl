:- module(zoglog_program_exactness,
          [ expand_declaration/3,       % +Directive, +Module, -Terms
            asks_for_exact/1            % +Text
          ]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(decimals, [exact_here/0, use_exact/1]).
:- use_module(held, [needs_rows/1]).
:- use_module(modules, [program_root/2]).
:- use_module(predicates, [program_predicate/2]).

/** <module> The directive `:- decimals(exact)`

It holds for the whole program, and from the start of the file that has it.
*/

%!  expand_declaration(+Directive, +Module, -Terms:list) is det.
%
%   @error zoglog(input, _) if the program has read a decimal as a float already.

expand_declaration(decimals(Kind), Module, ['$zoglog'(decimals(exact))]) :-
    must_be(oneof([exact]), Kind),
    (   \+ exact_here,
        ( program_root(Module, Root) -> needs_rows(Root) ; true ),
        program_predicate(Module, Head),
        predicate_property(Head, number_of_clauses(_)),
        \+ predicate_property(Head, multifile),
        clause(Head, Body),
        sub_term(Float, Head-Body),
        float(Float)
    ->  Head = _:Goal,
        functor(Goal, Name, Arity),
        throw(error(zoglog(input, inexact_already(Name/Arity, Float)), _))
    ;   use_exact(true)
    ).

%!  asks_for_exact(+Text) is semidet.
%
%   The Prolog text Text has the directive.

asks_for_exact(Text) :-
    setup_call_cleanup(open_string(Text, In), has_directive(In), close(In)).

has_directive(In) :-
    repeat,
    catch(read_term(In, Term, [quasi_quotations(_)]), error(syntax_error(_), _), fail),
    ( Term == end_of_file ; Term == (:- decimals(exact)) ),
    !,
    Term \== end_of_file.

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, inexact_already(Indicator, Float))) -->
    [ '`:- decimals(exact)` comes too late: ~q has ~w as a float already. '-[Indicator, Float],
      'Put the directive in the first file that is loaded.'
    ].
