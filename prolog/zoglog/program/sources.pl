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
            clause_unit/3,              % +Ref, -Unit, -Source
            rows_file/3                 % ?Unit, ?Label, ?File
          ]).

/** <module> Where a clause came from

A source is `File:Line`, `row(Table, Row)` or `none`. Files and tables go by their base names, so
a proof reads the same on every machine.

SWI-Prolog knows the sources of the clauses that it consults. The host's loader and `:- facts`
record theirs here. A table's row is a clause whose file stands for the table and whose line is the
row's number. So it needs no record, and its source goes when it does.
*/

:- dynamic
    clause_origin/3,                    % ClauseRef, Unit, File:Line
    written/3.                          % ClauseRef, Clause, VariableNames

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

%!  rows_file(+Unit:integer, +Label, -File:atom) is det.
%!  rows_file(-Unit:integer, -Label, +File:atom) is semidet.
%
%   File stands for the table Label, as Unit loaded it.

rows_file(Unit, Label, File) :-
    (   var(File)
    ->  atomic_list_concat([rows, Unit, Label], '\t', File)
    ;   atomic_list_concat([rows, Digits|Parts], '\t', File),
        atom_number(Digits, Unit),
        atomic_list_concat(Parts, '\t', Label)
    ).

%!  clause_unit(+Ref, -Unit, -Source) is semidet.
%
%   The clause or row Ref came from Source, in Unit. Fails for one that a goal asserted.

clause_unit(Ref, Unit, Source) :-
    (   clause_origin(Ref, Found, Place)
    ->  Source = Place
    ;   clause_property(Ref, file(File)),
        rows_file(Found, Label, File),
        clause_property(Ref, line_count(Number)),
        Source = row(Label, Number)
    ),
    Unit = Found.

%!  clause_source(+Ref, -Source) is det.
%
%   Source is where the clause Ref was written.

clause_source(Ref, Source) :-
    (   clause_unit(Ref, _, Found)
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
