:- module(zoglog_logic_commutative,
          [ note_law/1,                 % +Frozen
            rearranges/1,               % +Frozen
            clear_laws/0
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(varnumbers), [varnumbers/2]).

/** <module> Associative and commutative symbols

The two laws breed an equation for every order and bracketing of any number of variables. Those
of three variables rewrite all the others, so the others are dropped.
*/

:- thread_local
    law/2,                              % Name, `associative` or `commutative`
    both_laws/1.                        % Name

%!  clear_laws is det.

clear_laws :- maplist(retractall, [law(_, _), both_laws(_)]).

%!  note_law(+Frozen) is det.
%
%   Remember it, if the active clause Frozen is one of the two laws.

note_law(Frozen) :-
    (   Frozen = [pos(A = B)], compound(A), compound_name_arity(A, Name, 2),
        varnumbers(A = B, S = T),
        law(Law, Name, Left, Right),
        ( (S = T) =@= (Left = Right) ; (T = S) =@= (Left = Right) ),
        \+ law(Name, Law)
    ->  ( law(Name, _) -> assertz(both_laws(Name)) ; true ),
        assertz(law(Name, Law))
    ;   true
    ).

law(commutative, F, Left, Right) :- Left =.. [F, X, Y], Right =.. [F, Y, X].
law(associative, F, Left, Right) :-
    XY =.. [F, X, Y], Left =.. [F, XY, Z],
    YZ =.. [F, Y, Z], Right =.. [F, X, YZ].

%!  rearranges(+Frozen) is semidet.
%
%   The clause follows from the laws, and is not one of the equations of three variables.

rearranges(Frozen) :-
    \+ \+ both_laws(_),
    member(pos(S = T), Frozen),
    compound(S), compound(T),
    compound_name_arity(S, Name, Arity),
    compound_name_arity(T, Name, Arity),
    sorted(S, Sorted),
    sorted(T, Other),
    Sorted == Other,
    \+ ( Frozen = [_], few_variables(Sorted) ),
    !.

few_variables(_-['$VAR'(_), '$VAR'(_)]).
few_variables(_-['$VAR'(_), '$VAR'(_), '$VAR'(_)]).

sorted(Term, Sorted) :-
    (   ( atomic(Term) ; Term = '$VAR'(_) )
    ->  Sorted = Term
    ;   compound_name_arguments(Term, Name, Args),
        (   Args = [_, _], both_laws(Name)
        ->  operands(Name, Term, Operands, []), msort(Operands, Parts)
        ;   maplist(sorted, Args, Parts)
        ),
        Sorted = Name-Parts
    ).

operands(Name, Term) -->
    (   { compound(Term), compound_name_arguments(Term, Name, [A, B]) }
    ->  operands(Name, A), operands(Name, B)
    ;   { sorted(Term, Sorted) }, [Sorted]
    ).
