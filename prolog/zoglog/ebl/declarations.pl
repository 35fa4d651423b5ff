:- module(zoglog_ebl_declarations,
          [ expand_declaration/3        % +Directive, +Module, -Terms
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../program/goals', [listed/2]).
:- use_module('../program/predicates', [user_predicate/3]).
:- use_module(entries, [wrap_learnable/1]).
:- use_module(registry, []).

/** <module> The directive that says what may be learned

    :- learnable(simplify(+, -)).       % a call is once/1, and learned rules may answer it
*/

%!  expand_declaration(+Directive, +Module, -Terms:list) is det.
%
%   Terms are what Directive stands for in Module.

expand_declaration(learnable(Given), Module, Terms) :-
    listed(Given, Heads),
    findall(Term,
            ( member(Modes, Heads),
              (   callable(Modes),
                  Modes =.. [Name|Each],
                  \+ sub_atom(Name, 0, _, _, $),
                  Name \== (:),
                  forall(member(Mode, Each), ( Mode == (+) ; Mode == (-) )),
                  \+ predicate_property(system:Modes, iso)
              ->  Term = '$zoglog'(learnable(Modes))
              ;   throw(error(zoglog(input, bad_modes(Modes)), _))
              )
            ),
            Terms),
    forall(member('$zoglog'(learnable(Modes)), Terms), wrap(Module, Modes)).

% The registry takes over once the file is loaded, but its directives may call the predicate.
wrap(Module, Modes) :-
    functor(Modes, Name, Arity),
    functor(Head, Name, Arity),
    ( user_predicate(Module, Head, Definer) -> true ; Definer = Module ),
    wrap_learnable(Definer:Head).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, bad_modes(Modes))) -->
    [ 'learnable takes a head of your own with + for each input and - for each output, ',
      'such as simplify(+, -), and not ~p'-[Modes]
    ].
