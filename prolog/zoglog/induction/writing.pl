:- module(zoglog_induction_writing,
          [ plain_clause/2,             % +Rule, -Clause
            rule_text/4,                % +Module, +Names, +Rule, -Text
            example_texts/3,            % +Module, +Goals, -Texts
            theory_text/5               % +Module, +Goals, +Names, +Report, -Text
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [sub_var/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../ebl/conditions', [clause_text/3]).
:- use_module('../program/columns', [dict_goal/2, named_row/3, table_columns/3]).
:- use_module('../program/decimals', [exact_here/0]).
:- use_module('../program/notation', [notation_text/4]).
:- use_module(messages, [note_text/2]).

/** <module> Learned rules as the user would write them

A rule is as from scored/5, and a report as from induction/4. A table's columns are written by
name, and a variable is named after its column.
*/

%!  plain_clause(+Rule, -Clause) is det.
%
%   Clause is that of Rule, with variables of its own and no modules.

plain_clause(Rule, Clause) :-
    arg(1, Rule, Shared),
    copy_term(Shared, Own),
    goals_mapped(plain_goal, Own, Mapped),
    ( Mapped = (Fact :- true) -> Clause = Fact ; Clause = Mapped ).

plain_goal(Found, Goal) :-
    (   Found = _:Plain
    ->  Goal = Plain
    ;   member(Found-Turned, [(N >= Value)-(Value =< N), (N < Value)-(Value > N)]),
        number(N)
    ->  Goal = Turned
    ;   Goal = Found
    ).

goals_mapped(Map, Term, Mapped) :-
    (   Term = (Head :- Body)
    ->  Mapped = (Head :- New),
        goals_mapped(Map, Body, New)
    ;   ( Term = (_, _) ; Term = (\+ _) )
    ->  Term =.. [Name|Goals],
        maplist(goals_mapped(Map), Goals, News),
        Mapped =.. [Name|News]
    ;   call(Map, Term, Mapped)
    ).

%!  rule_text(+Module, +Names:list, +Rule, -Text:string) is det.
%
%   Names are for the variables of a head that has that many.

rule_text(Module, _, helper((:- table(Indicator))), Text) :-
    !,
    format(string(Text), ':- table ~W.', [Indicator, [quoted(true), module(Module)]]).
rule_text(Module, Names, Rule, Text) :-
    plain_clause(Rule, Plain),
    ( Plain = (_ :- _) -> Positional = Plain ; Positional = (Plain :- true) ),
    term_singletons(Positional, Unused),
    goals_mapped(by_name(Module, Unused), Positional, Clause),
    Clause = (Head :- _),
    term_variables(Head, Inputs),
    ( pairs_keys_values(Own, Names, Inputs) -> true ; Own = [] ),
    phrase(cells(Clause), Cells),
    maplist(=('$VAR'('_')), Unused),
    foldl(named, Own, [], Early),
    foldl(named, Cells, Early, Taken),
    term_variables(Clause, Others),
    foldl(lettered, Others, Taken, _),
    clause_text(Module, Clause, Text).

by_name(Module, Unused, Row, Goal) :-
    (   Row =.. [Table|Cells],
        table_columns(Module, Table, Columns),
        pairs_keys_values(Pairs, Columns, Cells),
        exclude(is_unused(Unused), Pairs, Used),
        Used \== [],
        catch(dict_create(Dict, Table, Used), error(duplicate_key(_), _), fail),
        dict_goal(Dict, Goal),
        named_row(Module, Goal, Again),
        Again =@= Row
    ->  true
    ;   Goal = Row
    ).

is_unused(Unused, _-Cell) :-
    var(Cell),
    sub_var(Cell, Unused).

cells(Term) -->
    (   { Term = 'by name'(Keys, Values) }
    ->  { Keys =.. [_|Columns], Values =.. [_|Cells], pairs_keys_values(Pairs, Columns, Cells) },
        Pairs
    ;   { ( Term = (_ :- _) ; Term = (_, _) ; Term = (\+ _) ) }
    ->  { Term =.. [_|Parts] },
        foldl(cells, Parts)
    ;   []
    ).

named(Column-Cell, Taken, Names) :-
    (   var(Cell),
        split_string(Column, "_ -.", "", Words),
        maplist(capitalised, Words, Capitals),
        atomic_list_concat(Capitals, Stem),
        atom_chars(Stem, [First|Rest]),
        char_type(First, upper),
        forall(member(Char, [First|Rest]), ( char_type(Char, csym), char_type(Char, ascii) ))
    ->  once(( between(1, inf, Number), fresh(Stem, Number, Taken, Name) )),
        Cell = '$VAR'(Name),
        Names = [Name|Taken]
    ;   Names = Taken
    ).

capitalised(Word, Capital) :-
    (   sub_string(Word, 0, 1, _, First)
    ->  sub_string(Word, 1, _, 0, Rest),
        string_upper(First, Upper),
        string_concat(Upper, Rest, Capital)
    ;   Capital = Word
    ).

lettered('$VAR'(Name), Taken, [Name|Taken]) :-
    between(1, inf, Number),
    sub_atom('ABCDEFGHIJKLMNOPQRSTUVWXYZ', _, 1, _, Letter),
    fresh(Letter, Number, Taken, Name),
    !.

fresh(Stem, Number, Taken, Name) :-
    ( Number =:= 1 -> Name = Stem ; atom_concat(Stem, Number, Name) ),
    \+ memberchk(Name, Taken).

%!  example_texts(+Module, +Goals:list, -Texts:list(string)) is det.
%
%   Unless decimals are exact, all of them are written at once, which is ten times as fast.

example_texts(Module, Goals, Texts) :-
    Options = [quoted(true), spacing(next_argument), module(Module)],
    (   exact_here
    ->  findall(Text, ( member(Goal, Goals), notation_text(Module, Goal, Options, Text) ), Texts)
    ;   with_output_to(string(Lines),
                       forall(member(Goal, Goals), ( nl, write_term(Goal, Options) ))),
        split_string(Lines, "\n", "", [_|Texts])
    ).

%!  theory_text(+Module, +Goals:list, +Names:list, +Report, -Text:string) is det.
%
%   Text is a program, with comments on how it does on the examples Goals.

theory_text(Module, Goals, Names, report(Rules, Wrong, HeldOut, Notes), Text) :-
    Examples =.. [examples|Goals],
    length(Goals, Count),
    Right is Count - popcount(Wrong),
    with_output_to(string(Text),
                   ( forall(member(Rule, Rules), print_rule(Module, Examples, Names, Rule)),
                     format('% Right on ~D of ~D examples.~@~n',
                            [Right, Count, print_some(Module, Examples, Wrong)]),
                     forall(( member(Note, [held_out(HeldOut)|Notes]), note_text(Note, Line) ),
                            format('% ~s~n', [Line]))
                   )).

print_rule(Module, Examples, Names, Rule) :-
    (   Rule = rule(_, Covered, Mistaken)
    ->  Count is popcount(Covered),
        format('% Covers ~D.~@~n', [Count, print_some(Module, Examples, Mistaken)])
    ;   true
    ),
    rule_text(Module, Names, Rule, Text),
    format('~s~n', [Text]).

print_some(Module, Examples, Wrong) :-
    (   Wrong =:= 0
    ->  true
    ;   Count is popcount(Wrong),
        Place is lsb(Wrong) + 1,
        arg(Place, Examples, Goal),
        example_texts(Module, [Goal], [Text]),
        (   Count =:= 1
        ->  format(' Wrong on ~s.', [Text])
        ;   format(' Wrong on ~D, such as ~s.', [Count, Text])
        )
    ).
