:- module(zoglog_program_sources,
          [ clause_source/2,            % +Ref, -Source
            clause_written/3,           % +Ref, -Clause, -Names
            fact_source/2,              % +Module:Fact, -Source
            source_text/2               % +Source, -Text
          ]).

/** <module> Where a clause came from

A source is `File:Line`, `row(Table, Row)` or `none`. Files and tables go by their base names, so
a proof reads the same on every machine.

SWI-Prolog knows the sources of the clauses that it consults. The host's loader and `:- facts`
record theirs here. A table's rows are kept as one record, and indexed when first cited, so that
loading pays nothing for each row.
*/

:- dynamic
    origin/3,                           % ClauseRef, Unit, File:Line
    written/3,                          % ClauseRef, Clause, VariableNames
    table_rows/5,                       % Name, Module, Unit, Label, Record of Numbers-Rows
    table_index/2.                      % Record, Trie

%!  clause_source(+Ref, -Source) is det.
%
%   Source is where the clause Ref was written.

clause_source(Ref, Source) :-
    (   origin(Ref, _, Found)
    ->  Source = Found
    ;   clause_property(Ref, fact),
        clause(Module:Fact, true, Ref),
        row_source(Module, Fact, Found)
    ->  Source = Found
    ;   clause_property(Ref, file(Path)),
        clause_property(Ref, line_count(Line))
    ->  file_base_name(Path, File),
        Source = File:Line
    ;   Source = none
    ).

%!  fact_source(+Fact, -Source) is det.
%
%   Source is where the first clause that states Fact, a Module:Head, was written.

fact_source(Fact, Source) :-
    copy_term_nat(Fact, Plain),
    copy_term(Plain, Copy),
    (   clause(Copy, true, Ref),
        Copy =@= Plain
    ->  clause_source(Ref, Source)
    ;   Source = none
    ).

row_source(Module, Fact, row(Label, Number)) :-
    Fact =.. [Name|Cells],
    table_rows(Name, Module, _, Label, Record),
    (   table_index(Record, Trie)
    ->  true
    ;   with_mutex(zoglog_program_sources, index_rows(Record, Trie))
    ),
    Key =.. [row|Cells],
    trie_lookup(Trie, Key, Number).

index_rows(Record, Trie) :-
    table_index(Record, Trie),
    !.
index_rows(Record, Trie) :-
    instance(Record, Numbers-Rows),
    trie_new(Trie),
    index_rows(Rows, Numbers, Trie),
    assertz(table_index(Record, Trie)).

% Numbers is a list, or the first of consecutive numbers.
index_rows([], _, _).
index_rows([Cells|Rows], Numbers, Trie) :-
    (   Numbers = [Number|Later]
    ->  true
    ;   Number = Numbers,
        Later is Number + 1
    ),
    Key =.. [row|Cells],
    (   trie_lookup(Trie, Key, _)
    ->  true
    ;   trie_insert(Trie, Key, Number)
    ),
    index_rows(Rows, Later, Trie).

%!  clause_written(+Ref, -Clause, -Names:list) is semidet.
%
%   Clause is the rule Ref as the user wrote it, and Names its variables as `Name=Var`.

clause_written(Ref, Clause, Names) :-
    (   written(Ref, Found, Named)
    ->  true
    ;   clause_property(Ref, file(Path)),
        clause_property(Ref, line_count(Line)),
        clause_property(Ref, module(Module)),
        catch(setup_call_cleanup(open(Path, read, In),
                                 term_at_line(In, Module, Line, Found, Named),
                                 close(In)),
              error(_, _),
              fail)
    ),
    Clause = Found,
    Names = Named.

term_at_line(In, Module, Line, Term, Names) :-
    forall(between(2, Line, _), skip(In, 0'\n)),
    read_term(In, Term, [module(Module), variable_names(Names)]).

%!  source_text(+Source, -Text:string) is semidet.
%
%   Text is how Source is cited. Fails for `none`.

source_text(File:Line, Text) :-
    atomics_to_string([File, :, Line], Text).
source_text(row(Table, Row), Text) :-
    atomics_to_string([Table, ' row ', Row], Text).
