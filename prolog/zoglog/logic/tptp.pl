:- module(zoglog_logic_tptp,
          [ tptp_file_inputs/2,         % +File, -Inputs
            tptp_text_inputs/3          % +Text, +File, -Inputs
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, include/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module(formula, [closure/2]).
:- use_module(limits, [max_file_bytes/1, on_time/0, refuse/2]).
:- use_module(parser, [bracket/2, expect//1, formula//2, parse_text/4, unexpected//1]).
:- use_module(tokens, [syntax_error_at/2]).
:- autoload(library(filesex), [directory_file_path/3]).

/** <module> TPTP problem files

The `fof` and `cnf` languages, with `include`. Whatever has a meaning that the prover does not
implement (types, arithmetic, other roles) is refused, since ignoring it could change the status.
*/

%!  tptp_file_inputs(+File, -Inputs) is det.
%!  tptp_text_inputs(+Text, +File, -Inputs) is det.
%
%   Inputs are input(Name, Role, Formula, Source). Role is `axiom`, `conjecture` or
%   `negated_conjecture`. File is where Text came from, or `none`.

tptp_file_inputs(File, Inputs) :-
    ( exists_file(File) -> true ; refuse(input, no_file(File)) ),
    file_inputs(File, [], read([]), Inputs, []).

tptp_text_inputs(Text, File, Inputs) :-
    text_inputs(Text, File, [], read([]), Inputs, []).

% Within lists the files that are being read. Read holds those already included whole.
file_inputs(File, Within, Read) -->
    { size_file(File, Bytes),
      max_file_bytes(Max),
      ( Bytes =< Max -> true ; refuse(limit, large_file(File, Max)) ),
      read_file_to_string(File, Text, [encoding(utf8), bom(true)])
    },
    text_inputs(Text, File, Within, Read).

text_inputs(Text, File, Within, Read) -->
    { ( File == none -> Origin = none ; file_base_name(File, Origin) ),
      parse_text(tptp, statements(Statements), Text, Origin),
      with_lines(Statements, Text, Numbered)
    },
    foldl(statement_inputs(Origin, [File|Within], Read), Numbered).

% The place of each statement is a tail of the first one's.
with_lines([], _, []).
with_lines([First-At|Statements], Text, Numbered) :-
    length(At, Left),
    sub_string(Text, 0, _, Left, Header),
    split_string(Header, "\n", "", Lines),
    length(Lines, Line),
    foldl(line_number, [First-At|Statements], Numbered, At-Line, _).

line_number(Statement-At, Statement-Line, Codes-Line0, At-Line) :-
    lines_until(Codes, At, Line0, Line).

lines_until(Codes, At, Line0, Line) :-
    (   same_term(Codes, At)
    ->  Line = Line0
    ;   Codes = [Code|Rest],
        ( Code == 0'\n -> succ(Line0, Line1) ; Line1 = Line0 ),
        lines_until(Rest, At, Line1, Line)
    ).

statement_inputs(Origin, _, _, formula(Name, Role, Formula)-Line) -->
    { Origin == none -> Source = none ; Source = Origin:Line },
    [input(Name, Role, Formula, Source)].
statement_inputs(Origin, Within, Read, include(Path, Selection)-Line) -->
    { Within = [From|_],
      (   included_file(Path, From, File)
      ->  true
      ;   refuse(input, at(Origin:Line, no_include(Path)))
      ),
      (   member(Open, Within), same_file(Open, File)
      ->  refuse(input, at(Origin:Line, circular_include(Path)))
      ;   true
      )
    },
    included(Selection, File, Origin:Line, Within, Read).

included(all, File, _, Within, Read) -->
    { arg(1, Read, Files) },
    (   { memberchk(File, Files) }
    ->  []
    ;   { setarg(1, Read, [File|Files]) },
        file_inputs(File, Within, Read)
    ).
included(only(Names), File, Place, Within, _, Inputs, Tail) :-
    file_inputs(File, Within, read([]), All, []),
    forall(( member(Name, Names), \+ memberchk(input(Name, _, _, _), All) ),
           refuse(input, at(Place, no_formula(Name, File)))),
    include(named(Names), All, Selected),
    append(Selected, Tail, Inputs).

named(Names, input(Name, _, _, _)) :- memberchk(Name, Names).

% The TPTP library keeps its problems in Problems/DOMAIN and its axioms in Axioms.
included_file(Path, From, File) :-
    file_directory_name(From, Here),
    (   Root = Here
    ;   getenv('TPTP', Root)
    ;   directory_file_path(Here, '../..', Root)
    ),
    absolute_file_name(Path, File, [relative_to(Root), expand(false)]),
    exists_file(File).

statements(Statements, Tokens, Rest) :-
    (   Tokens = [end-_]
    ->  Statements = [], Rest = Tokens
    ;   Tokens = [_-At|_],
        on_time,
        statement(Statement, Tokens, Tokens1),
        expect(')', Tokens1, Tokens2),
        expect('.', Tokens2, Tokens3),
        Statements = [Statement-At|More],
        statements(More, Tokens3, Rest)
    ).

statement(include(Path, Selection)) -->
    [name(include)-_], !,
    expect('('),
    ( [quoted(Path)-_] -> [] ; unexpected(file_name) ),
    (   [','-_]
    ->  selection(Selection)
    ;   { Selection = all }
    ).
statement(formula(Name, Role, Formula)) -->
    [name(Language)-_], { memberchk(Language, [fof, cnf]) }, !,
    expect('('), formula_name(Name), expect(','), role(Role), expect(','),
    formula(Language, Open),
    { Language == cnf -> closure(Open, Formula) ; Formula = Open },
    ( [','-_] -> passed_over(')', 0) ; [] ).
statement(_) -->
    [name(Language)-At], { memberchk(Language, [tff, thf, tcf, tpi]) }, !,
    { syntax_error_at(language(Language), At) }.
statement(_) --> unexpected(statement).

selection(all) --> [(*)-_], !.
selection(only(Names)) --> expect('['), names(Names), expect(']').

names([Name|Names]) --> formula_name(Name), ( [','-_] -> names(Names) ; { Names = [] } ).

formula_name(Name) -->
    (   [Token-_], { memberchk(Token, [name(Name), quoted(Name), number(Name)]) }
    ->  []
    ;   unexpected(formula_name)
    ).

role(Role) -->
    (   [name(Word)-At]
    ->  { word_role(Word, Role) -> true ; syntax_error_at(role(Word), At) },
        ( [(-)-_] -> passed_over(',', 0) ; [] )      % a subrole, as in axiom-local
    ;   unexpected(role)
    ).

word_role(conjecture, conjecture).
word_role(question, conjecture).
word_role(negated_conjecture, negated_conjecture).
word_role(Word, axiom) :-
    memberchk(Word, [axiom, hypothesis, definition, assumption, lemma, theorem, corollary, plain]).

% Pass over what has no bearing on the status, up to the token Stop outside any brackets.
passed_over(Stop, Depth) -->
    (   { Depth =:= 0 }, \+ \+ [Stop-_]
    ->  []
    ;   [Token-_], { Token \== end, Token \== '.', bracket(Token, Step), Next is Depth + Step }
    ->  passed_over(Stop, Next)
    ;   unexpected(token(Stop))
    ).
