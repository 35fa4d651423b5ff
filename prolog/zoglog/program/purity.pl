:- module(zoglog_program_purity,
          [ pure_call/1                 % +Module:Goal
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(goals, [performed/3, repeatable/1]).

/** <module> Which of SWI-Prolog's predicates have no side effect

A predicate that is written in Prolog is pure if all that its clauses call is, which is worked out
on first use. That ends at primitives, where the source is library(sandbox): what it allows without
conditions, less the effects that are harmless to a server. What a meta-predicate is given to call
is judged apart, by effects.pl.

Reading errs on the side of "impure": a dynamic predicate is state, and so is any term or global
variable that is changed in place.
*/

:- dynamic
    verdict/4,                          % Name, Arity, Library, true or false
    allowed/2.                          % Name, Arity

%!  pure_call(+Goal) is semidet.
%
%   Goal, a Module:Goal that is not the user's, does nothing of its own but bind variables, and
%   depends on no clock, file or random number.

pure_call(Goal) :-
    standing(Goal, Standing),
    (   Standing = written(Library:Name/Arity)
    ->  (   verdict(Name, Arity, Library, Verdict)
        ->  true
        ;   trie_new(Seen),
            ( written_pure(Library:Name/Arity, none, Seen) -> Verdict = true ; Verdict = false ),
            assertz(verdict(Name, Arity, Library, Verdict))
        ),
        Verdict == true
    ;   true
    ).

% Standing is `pure`, or written(Predicate) if that depends on its clauses. Fails on an effect.
standing(Module:Goal, Standing) :-
    functor(Goal, Name, Arity, _),
    predicate_property(Module:Goal, implementation_module(Library)),
    (   keeps_to_itself(Library, Name)
    ->  Standing = pure
    ;   module_property(Library, class(Class)),
        memberchk(Class, [system, library]),
        (   Class == system,
            given_pure(Goal, Condition)
        ->  call(Condition),
            Standing = pure
        ;   Class == system,
            primitive(Name, Arity, Pure)
        ->  Pure == true,
            Standing = pure
        ;   predicate_property(Module:Goal, foreign)
        ->  declared_safe(Library:Goal),
            Standing = pure
        ;   predicate_property(Module:Goal, number_of_clauses(_)),
            \+ predicate_property(Module:Goal, dynamic),
            Standing = written(Library:Name/Arity)
        )
    ).

% Within is the module of the meta-predicate that is being read, whose helpers call its closures.
written_pure(Library:Name/Arity, Outer, Seen) :-
    functor(Head, Name, Arity),
    (   ( Outer == Library ; takes_goal(Library:Head) )
    ->  Within = Library
    ;   Within = none
    ),
    (   trie_insert(Seen, Library:Name/Arity-Within)
    ->  forall(( catch(clause(Library:Head, Body), error(permission_error(_, _, _), _), true),
                 performed(Library, Body, Goals),
                 member(Goal, Goals)
               ),
               called_pure(Goal, Within, Seen))
    ;   true
    ).

called_pure(Module:Goal, Within, Seen) :-
    (   var(Goal)
    ->  Within \== none
    ;   standing(Module:Goal, Standing),
        ( Standing = written(Predicate) -> written_pure(Predicate, Within, Seen) ; true )
    ).

takes_goal(Head) :-
    predicate_property(Head, meta_predicate(Modes)),
    arg(_, Modes, Mode),
    ( integer(Mode) ; Mode == ^ ; Mode == // ),
    !.

% These libraries change counters, queues and caches that no caller can see.
keeps_to_itself(Library, Name) :-
    memberchk(Library,
              [ aggregate, clpb, clpfd, clpq, clpr, dcg_high_order, dif, error, nf_q, nf_r, occurs,
                pcre, solution_sequences, strings, terms, unicode, when, yall
              ]),
    \+ sub_atom(Name, 0, _, _, random).
keeps_to_itself(prolog_debug, assertion).
keeps_to_itself(crypto, crypto_data_hash).

		 /*******************************
		 *          PRIMITIVES          *
		 *******************************/

% Goal is pure if Condition holds of its arguments.
given_pure(_ is Expression, repeatable(Expression)).
given_pure(Goal, repeatable(Goal)) :-
    functor(Goal, Name, 2),
    memberchk(Name, [<, >, =<, >=, =:=, =\=]).
given_pure(format(Sink, Format, _), ( term_sink(Sink), runs_no_goal(Format) )).
given_pure(format_time(Sink, _, _), term_sink(Sink)).
given_pure(format_time(Sink, _, _, _), term_sink(Sink)).
given_pure(normalize_space(Sink, _), term_sink(Sink)).
given_pure(with_output_to(Sink, _), term_sink(Sink)).

term_sink(Sink) :-
    compound(Sink).

runs_no_goal(Format) :-
    catch(text_to_string(Format, Text), error(_, _), fail),
    \+ sub_string(Text, _, _, _, "~@").

primitive(Name, Arity, Pure) :-
    (   harmless_effect(Name)
    ->  Pure = false
    ;   ( overlooked(Name) ; sandbox_allows(Name, Arity) )
    ->  Pure = true
    ).

% What the sandbox allows, although it changes something or looks at a clock.
harmless_effect(Name) :-
    memberchk(Name,
              [ abolish_all_tables, abort, b_set_dict, get_time, nb_link_dict, nb_linkarg,
                nb_set_dict, nb_setarg, print_message, setarg, sleep, statistics, thread_self, undo,
                writeln
              ]).

% What the sandbox leaves out, or allows only in the caller's module, although it is pure.
overlooked(Name) :-
    memberchk(Name,
              [ $, '.', \=@=, apply, bounded_number, catch_with_backtrace, clause, collation_key,
                copy_term_nat, current_arithmetic_function, current_predicate, divmod, float_parts,
                freeze, frozen, get_string_code, is_most_general_term, not_exists,
                predicate_property, put_attr, put_attrs, read_term_from_atom, same_term,
                string_bytes, term_singletons, text_concat, text_to_string, undefined, var_number,
                wildcard_match, write_length
              ]).

% A library's own word on its C predicates. Those of crypto draw random numbers or update a context.
declared_safe(Library:Goal) :-
    Library \== crypto,
    \+ \+ clause(sandbox:safe_primitive(Library:Goal), true).

:- multifile sandbox:safe_primitive/1.

% Reading the sandbox's facts takes a tenth of the time that loading it does.
sandbox_allows(Name, Arity) :-
    (   allowed(true, 0)
    ->  true
    ;   absolute_file_name(library(sandbox), File, [extensions([pl]), access(read)]),
        setup_call_cleanup(open(File, read, In),
                           findall(Fact, allowed_in(In, Fact), Facts),
                           close(In)),
        forall(( member(Fact, Facts), Fact \== allowed(true, 0) ), assertz(Fact)),
        assertz(allowed(true, 0))       % last, as it tells other threads that the rest is there
    ),
    allowed(Name, Arity).

allowed_in(In, allowed(Name, Arity)) :-
    repeat,
    read_term(In, Term, [module(system)]),
    (   Term == end_of_file
    ->  !,
        fail
    ;   ( Term = safe_primitive(Qualified) ; Term = safe_meta(Qualified) ),
        ( Qualified = _:Head -> true ; Head = Qualified ),
        functor(Head, Name, Arity)
    ).
