:- module(zoglog_ebl_saving,
          [ learned_text/2,             % +Root, -Text
            load_learned/5              % +Root, +File, +Text, -Count, -Stale
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(learned, [rule_text/3]).
:- use_module(registry).
:- use_module(rules, [tree_rules/4]).
:- use_module(tree, [runs_tree/2]).

/** <module> Learned rules as a file

    zoglog_learned(1).
    learned(Modes, Fingerprint, Reach, Names).
    Rule.
    ...

The file is read as data. Each learned/4 is a record of registry.pl, and the rules are found again
from it. The clauses after it are for people, and must be those very rules.
*/

%!  learned_text(+Root, -Text:string) is det.
%
%   Text is the file of the rules that Root has in use.

learned_text(Root, Text) :-
    mend(Root),
    with_output_to(string(Text),
                   ( format("% Rules that zoglog learned. Load them with kb.learned.load, "),
                     format("and do not edit them.~n~nzoglog_learned(1).~n"),
                     forall(learned_record(Root, Record), write_record(Root, Record))
                   )).

write_record(Root, learned(Modes, Fingerprint, Reach, Names)) :-
    format("~nlearned(~W, ~q, ~q,~n        [",
           [Modes, [quoted(true), ignore_ops(true), spacing(next_argument)], Fingerprint, Reach]),
    atomic_list_concat(Names, ',\n         ', Listed),
    format("~w]).~n", [Listed]),
    learned_tree(Root, Modes, Module, Outline, Tree),
    tree_rules(Module:Modes, Outline, Tree, Rules),
    forall(member(_-Clause, Rules),
           ( rule_text(Root, Clause, Text), format("~s~n", [Text]) )).

%!  load_learned(+Root, +File, +Text, -Count:integer, -Stale:list) is det.
%
%   Add the Count rules in Text, the content of File, to those in use. Stale has the Name/Arity of
%   each predicate whose rules are left out, as they were learned from other clauses.
%
%   @error zoglog(input, _) if Text is not as learned_text/2 wrote it. Nothing is added then.

load_learned(Root, File, Text, Count, Stale) :-
    mend(Root),
    setup_call_cleanup(open_string(Text, In), read_terms(In, Root, File, Terms), close(In)),
    (   Terms = [_-Header|Rest],
        subsumes_term(zoglog_learned(_), Header)
    ->  ( Header == zoglog_learned(1) -> true ; refuse(File, 1, version(Header)) )
    ;   refuse(File, 1, other_file)
    ),
    sections(Rest, File, Sections),
    maplist(checked(Root, File), Sections, Checked),
    findall(Indicator, member(stale(Indicator), Checked), Stale),
    findall(Rule, ( member(valid(_, _, _, Rules), Checked), member(Rule, Rules) ), Loaded),
    length(Loaded, Count),
    forall(member(valid(Modes, Reach, New, _), Checked),
           ( learned_runs(Root, Modes, Old),
             append(Old, New, All),
             sort(All, Runs),
             ( Old == [] -> keep_runs(Root, Modes, Reach, Runs) ; keep_runs(Root, Modes, _, Runs) )
           )).

% Quasi quotations are returned and not parsed, since parsing one runs code.
read_terms(In, Root, File, Terms) :-
    catch(read_term(In, Term, [module(Root), term_position(Position), quasi_quotations(_)]),
          error(syntax_error(What), Where),
          ( ( Where = stream(_, At, _, _) -> true ; At = 1 ), refuse(File, At, syntax(What)) )),
    (   Term == end_of_file
    ->  Terms = []
    ;   stream_position_data(line_count, Position, Line),
        Terms = [Line-Term|Rest],
        read_terms(In, Root, File, Rest)
    ).

sections([], _, []).
sections([Line-Record|Terms], File, [section(Line, Record, Clauses)|Sections]) :-
    (   record(Record)
    ->  once(( append(Clauses, Rest, Terms), ( Rest = [_-Next|_], record(Next) ; Rest == [] ) )),
        sections(Rest, File, Sections)
    ;   refuse(File, Line, edited)
    ).

record(Term) :-
    ground(Term),
    Term = learned(Modes, Fingerprint, Reach, Names),
    callable(Modes),
    atom(Fingerprint),
    memberchk(Reach, [entry, deep]),
    is_list(Names).

checked(Root, File, section(Line, Record, Written), Checked) :-
    Record = learned(Modes, _, Reach, _),
    record_runs(Root, Record, Outline, Outcome),
    (   Outcome == stale
    ->  functor(Modes, Name, Arity, _),
        Checked = stale(Name/Arity)
    ;   Outcome = runs(Found)
    ->  sort(Found, Runs),
        runs_tree(Runs, Tree),
        modes_module(Root, Modes, Module),
        tree_rules(Module:Modes, Outline, Tree, Rules),
        same_rules(Rules, Written, Root, File, Line),
        Checked = valid(Modes, Reach, Runs, Rules)
    ;   refuse(File, Line, edited)
    ).

same_rules(Rules, Written, Root, File, Before) :-
    (   Rules-Written == []-[]
    ->  true
    ;   Written = [Line-Term|Terms]
    ->  (   Rules = [_-Clause|Later],
            rule_text(Root, Clause, Text),
            term_string(Expected, Text, [module(Root)]),
            maplist(unqualified, [Expected, Term], [Ours, Theirs]),
            Ours =@= Theirs
        ->  same_rules(Later, Terms, Root, File, Line)
        ;   refuse(File, Line, edited)
        )
    ;   refuse(File, Before, edited)
    ).

% Each knowledge base has its own names for its modules.
unqualified(Term, Plain) :-
    (   \+ compound(Term)
    ->  Plain = Term
    ;   Term = Module:Inner,
        atom(Module),
        sub_atom(Module, 0, _, _, kb_)
    ->  unqualified(Inner, Plain)
    ;   compound_name_arguments(Term, Name, Arguments),
        maplist(unqualified, Arguments, Plains),
        compound_name_arguments(Plain, Name, Plains)
    ).

refuse(File, Line, Reason) :-
    throw(error(zoglog(input, bad_learned(File, Line, Reason)), _)).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, bad_learned(File, Line, Reason))) -->
    [ '~w:~d: '-[File, Line] ],
    reason(Reason).

reason(other_file) -->
    [ 'this is not a file of learned rules, which starts with zoglog_learned(1)' ].
reason(version(Header)) -->
    [ '~q is a format that this zoglog cannot read. Upgrade it, or learn again'-[Header] ].
reason(syntax(What)) -->
    prolog:translate_message(error(syntax_error(What), _)).
reason(edited) -->
    [ 'these are not the rules that were learned. The file was edited or cut short; learn again' ].
