:- module(zoglog_program_sources,
          [ clause_source/2,            % +Ref, -Source
            clause_written/3,           % +Ref, -Clause, -Names
            fact_source/2,              % +Module:Fact, -Source
            source_text/2,              % +Source, -Text
            source_json/2,              % +Source, -Json
            note_origin/4,              % +Ref, +Unit, +Source, +Written
            clause_origin/3,            % ?Ref, ?Unit, ?Source
            clause_origin/4,            % +Ref, -Unit, -Source, -Written
            forget_origin/1,            % +Ref
            note_rows/4,                % +Module:Name/Arity, +Unit, +Label, +Rows
            noted_rows/4,               % ?Module:Name/Arity, ?Unit, ?Label, -Rows
            has_rows/2,                 % ?Module:Name/Arity, ?Unit
            forget_rows/2               % ?Module:Name/Arity, ?Unit
          ]).

/** <module> Where a clause came from

A source is `File:Line`, `row(Table, Row)` or `none`. Files and tables go by their base names, so
a proof reads the same on every machine.

SWI-Prolog knows the sources of the clauses that it consults. The host's loader and `:- facts`
record theirs here. A table's rows are kept as one record, and indexed when first cited, so that
loading pays nothing for each row.
*/

:- dynamic
    clause_origin/3,                    % ClauseRef, Unit, File:Line
    written/3,                          % ClauseRef, Clause, VariableNames
    table_rows/6,                       % Name, Arity, Module, Unit, Label, Record of Numbers-Rows
    table_index/2.                      % Record, Trie

%!  note_origin(+Ref, +Unit, +Source, +Written) is det.
%!  clause_origin(?Ref, ?Unit, ?Source) is nondet.
%!  clause_origin(+Ref, -Unit, -Source, -Written) is semidet.
%!  forget_origin(+Ref) is det.
%
%   The clause Ref came from Source, in the file or text that the loader calls Unit. Written is
%   Clause-Names as the user wrote it, or `none`.

note_origin(Ref, Unit, Source, Written) :-
    assertz(clause_origin(Ref, Unit, Source)),
    forall(Written = Clause-Names, assertz(written(Ref, Clause, Names))).

clause_origin(Ref, Unit, Source, Written) :-
    clause_origin(Ref, Unit, Source),
    ( written(Ref, Clause, Names) -> Written = Clause-Names ; Written = none ).

forget_origin(Ref) :-
    retractall(clause_origin(Ref, _, _)),
    retractall(written(Ref, _, _)).

%!  note_rows(+Predicate, +Unit, +Label, +Rows) is det.
%!  noted_rows(?Predicate, ?Unit, ?Label, -Rows) is nondet.
%!  has_rows(?Predicate, ?Unit) is nondet.
%!  forget_rows(?Predicate, ?Unit) is det.
%
%   Unit gave Predicate, a Module:Name/Arity, facts from the table Label. Rows is Numbers-Lists: the
%   rows are cited by the list Numbers, or counting from the integer Numbers.

note_rows(Module:Name/Arity, Unit, Label, Rows) :-
    recordz(zoglog_rows, Rows, Record),
    assertz(table_rows(Name, Arity, Module, Unit, Label, Record)).

noted_rows(Module:Name/Arity, Unit, Label, Rows) :-
    table_rows(Name, Arity, Module, Unit, Label, Record),
    instance(Record, Rows).

has_rows(Module:Name/Arity, Unit) :-
    table_rows(Name, Arity, Module, Unit, _, _).

forget_rows(Module:Name/Arity, Unit) :-
    forall(retract(table_rows(Name, Arity, Module, Unit, _, Record)),
           ( forall(retract(table_index(Record, Trie)), trie_destroy(Trie)), erase(Record) )).

%!  clause_source(+Ref, -Source) is det.
%
%   Source is where the clause Ref was written.

clause_source(Ref, Source) :-
    (   clause_origin(Ref, _, Found)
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
    length(Cells, Arity),
    table_rows(Name, Arity, Module, _, Label, Record),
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

%!  source_json(+Source, -Json) is det.
%
%   Json is the text of Source, or `@(none)`.

source_json(Source, Json) :-
    ( source_text(Source, Text) -> Json = Text ; Json = @(none) ).
