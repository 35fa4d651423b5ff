:- module(zoglog_program_nesting,
          [ shallow/1,                  % @Term
            must_be_shallow/1           % @Term
          ]).

/** <module> Terms that are safe to write and to assert

Both recurse on the C stack, which SWI-Prolog does not guard when it is embedded.
*/

%!  shallow(@Term) is semidet.
%
%   Term is not cyclic, and nests at most 5,000 deep. The tail of a list does not count.

shallow(Term) :-
    (   size_abstract_term(5000, Term, Cut),
        Cut == Term
    ->  true
    ;   acyclic_term(Term),
        nests_within(5000, Term)
    ).

nests_within(Depth, Term) :-
    (   \+ compound(Term)
    ->  true
    ;   succ(Deeper, Depth),
        (   Term = [Head|Tail]
        ->  nests_within(Deeper, Head),
            nests_within(Depth, Tail)
        ;   \+ ( arg(_, Term, Argument), \+ nests_within(Deeper, Argument) )
        )
    ).

%!  must_be_shallow(@Term) is det.
%
%   @error zoglog(limit, too_deep) unless shallow(Term).

must_be_shallow(Term) :-
    (   shallow(Term)
    ->  true
    ;   throw(error(zoglog(limit, too_deep), _))
    ).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, too_deep)) -->
    [ 'The term nests more than 5000 deep, counting its operators' ].
