:- module(zoglog_host_sandbox_rules,
          [ pure_library/1,             % +Goal
            reserved_head/1             % +Head
          ]).
:- use_module(library(lists), [member/2, same_length/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(prolog_format), [format_types/2]).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module(library(sandbox), []).
:- use_module('../program/internals', [message_translation/3]).
:- use_module('../program/library', [own_module/1]).
:- use_module('../program/modules', [module_alias/3]).

/** <module> Where zoglog is stricter than library(sandbox)

That library trusts the files in the working folder, lets any library that is autoloaded declare
itself safe, and misses the goals that hide in data: in a message, a write option, an attribute or
a global variable. Each goal that it holds safe must get past forbidden/1 too.
*/

%!  pure_library(+Goal) is semidet.
%
%   Goal loads a library that reaches nothing outside, and imports nothing as a hook.

pure_library(Goal) :-
    ground(Goal),
    arg(1, Goal, library(Library)),
    memberchk(Library, [ aggregate, apply, assoc, clpfd, clpb, dcg/basics, dcg/high_order, dif,
                         error, heaps, lists, occurs, ordsets, pairs, rbtrees, solution_sequences,
                         strings, tabling, terms, ugraphs, when, yall, zoglog
                       ]),
    \+ ( sub_term(Part, Goal), ( Part = _:_ ; Part = (_ as Name), reserved_head(Name) ) ).

%!  reserved_head(+Head) is semidet.
%
%   A fact like Head would be a hook, a rule, another module's or a note of the system's.

reserved_head(Head) :-
    callable(Head),
    functor(Head, Name, _, _),
    (   memberchk(Name, [ :, '[|]', :-, ?-, =>, ?=>, ==>, :=, '.', term_expansion, goal_expansion,
                          portray, attr_unify_hook, attr_portray_hook, attribute_goals,
                          project_attributes
                        ])
    ->  true
    ;   atom(Name),
        sub_atom(Name, 0, _, _, $)
    ).

:- public judge/1, judge_format/2, judge_lines/2.

judge(Qualified) :-
    strip_module(system:Qualified, Module, Goal),
    (   ( \+ trusted(Module, Goal) ; forbidden(Goal) )
    ->  throw(error(permission_error(call, sandboxed, Goal), _))
    ;   true
    ).

% Whose word it is that Goal is safe.
trusted(Module, Goal) :-
    (   predicate_property(Module:Goal, implementation_module(Owner))
    ->  true
    ;   Owner = Module
    ),
    (   module_property(Owner, class(system))
    ;   own_module(Owner)
    ;   module_alias(_, _, Owner)
    ;   memberchk(Owner, [ aggregate, clpb, clpfd, dcg_high_order, error, gensym, when, wfs, yall,
                           prolog_debug, prolog_statistics, time, intercept, lazy_lists, record,
                           uri, md5, crypto_hash, isub, porter_stem, snowball, double_metaphone,
                           nf_q, nf_r, bv_q, bv_r, bb_q, bb_r
                         ])
    ),
    !.

forbidden(use_module(File)) :-
    \+ pure_library(use_module(File)).
forbidden(use_module(File, Imports)) :-
    \+ pure_library(use_module(File, Imports)).
forbidden(set_prolog_flag(Flag, _)) :-
    Flag \== double_quotes.
forbidden(term_string(_, _, Options)) :-
    calling_options(Options).
forbidden(Goal) :-
    functor(Goal, Name, _),
    (   memberchk(Name, [ load_files, set_prolog_stack, get_attrs, '$wrap_tabled',
                          '$moded_wrap_tabled', flag, get_flag, set_flag, current_flag, recorda,
                          recordz, recorded, current_key, reset_gensym, set_gensym
                        ])
    ;   memberchk(Name, [assert, asserta, assertz, retract, retractall]),
        arg(1, Goal, Fact),
        reserved_head(Fact)
    ;   memberchk(Name, [get_attr, put_attr]),
        known(2, Goal, Module),
        \+ memberchk(Module, [dif, clpb])       % the attributes of others may hold goals
    ;   memberchk(Name, [b_getval, nb_getval, nb_current]),
        known(1, Goal, Variable),
        sub_atom(Variable, 0, _, _, $),
        \+ sub_atom(Variable, 0, _, _, '$clp')
    ).

% The error has library(sandbox) try again with the arguments that the caller gives.
known(Position, Goal, Argument) :-
    arg(Position, Goal, Argument),
    (   var(Argument)
    ->  throw(error(instantiation_error, _))
    ;   atom(Argument)
    ).

calling_options(Options) :-
    (   is_list(Options),
        forall(member(Option, Options), ( compound(Option), Option \= (_ = _) ))
    ->  memberchk(portray_goal(_), Options)
    ;   true
    ).

judge_format(Format, Arguments) :-
    (   calling_format(Format, Arguments, [list])
    ->  throw(error(permission_error(call, sandboxed, format(Format, Arguments)), _))
    ;   true
    ).

% `~W` takes a `list` of options, and `~@` a `callable`.
calling_format(Format, Arguments, Kinds) :-
    format_types(Format, Types),
    ( is_list(Arguments) -> Given = Arguments ; Given = [Arguments] ),
    calling_argument(Types, Given, Kinds).

calling_argument([Type|Types], Given, Kinds) :-
    ( Given = [Argument|Rest] -> true ; Rest = [] ),
    (   memberchk(Type, Kinds),
        ( Type == callable -> true ; calling_options(Argument) )
    ->  true
    ;   calling_argument(Types, Rest, Kinds)
    ).

% Any ball or message may be a format with its arguments, which nobody has judged.
% The lines may be joined into one format, so each must use up exactly its own arguments.
judge_lines(Lines, End) :-
    (   ( var(Lines) ; Lines == End ; Lines == [] )
    ->  true
    ;   Lines = [Line|Rest],
        (   nonvar(Line),
            \+ ( line_format(Line, Format, Arguments),
                 \+ catch(plain_format(Format, Arguments), error(_, _), fail)
               )
        ->  true
        ;   setarg(1, Lines, '~q'-[Line])
        ),
        judge_lines(Rest, End)
    ).

plain_format(Format, Arguments) :-
    format_types(Format, Types),
    ( is_list(Arguments) -> same_length(Types, Arguments) ; Types = [_] ),
    \+ calling_format(Format, Arguments, [list, callable]).

line_format(Line, Format, Arguments) :-
    (   ( atom(Line) ; string(Line) )
    ->  Format-Arguments = Line-[]
    ;   sub_format(Line, Format, Arguments)
    ).

sub_format(Format-Arguments, Format, Arguments).
sub_format(ansi(_, Format, Arguments), Format, Arguments).
sub_format(ansi(_, Format, Arguments, _), Format, Arguments).
sub_format(prefix(Line), Format, Arguments) :-
    nonvar(Line),
    line_format(Line, Format, Arguments).
sub_format(url(_, Line), Format, Arguments) :-
    nonvar(Line),
    line_format(Line, Format, Arguments).

:- initialization(
       ( Self = zoglog_host_sandbox_rules,
         format_types("~w ~2f", _),     % what it autoloads cannot be loaded inside a message
         % Before, too: it looks for a file, and so would tell whether there is one.
         wrap_predicate(sandbox:safe_primitive(Goal), zoglog, Safe,
                        (   subsumes_term(system:use_module(_), Goal)
                        ->  Self:judge(Goal), Safe
                        ;   Safe, Self:judge(Goal)
                        )),
         wrap_predicate(sandbox:safe_meta(Meta, _), zoglog, Calls, ( Calls, Self:judge(Meta) )),
         wrap_predicate(sandbox:format_calls(Format, Arguments, _), zoglog, Formats,
                        ( Formats, Self:judge_format(Format, Arguments) )),
         message_translation(Translation, Start, End),
         wrap_predicate(Translation, zoglog, Translate,
                        ( Translate, Self:judge_lines(Start, End) ))
       )).
