:- module(zoglog_logic_messages, []).

/** <module> The wording of the errors of the logic modules
*/

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, logic(Message))) --> message(Message).

message(syntax(Problem, Origin, Line, Start, End)) -->
    { string_length(Start, Before),
      Column is Before + 1,
      Skip is max(0, Before - 60),
      sub_string(Start, Skip, Shown, 0, Left),
      ( sub_string(End, 0, 30, _, Right) -> true ; Right = End ),
      split_string(Left, "\t", "", Pieces),
      atomic_list_concat(Pieces, ' ', Lead)
    },
    (   { Origin \== none } -> [ '~w, line ~d, column ~d: '-[Origin, Line, Column] ]
    ;   { Line > 1 } -> [ 'Line ~d, column ~d: '-[Line, Column] ]
    ;   [ 'Column ~d: '-[Column] ]
    ),
    syntax(Problem),
    [ '.', nl, '    ~w~w'-[Lead, Right], nl, '    ~*c^'-[Shown, 0'\s] ].
message(at(Origin:Line, Message)) -->
    ( { Origin == none } -> [ 'Line ~d: '-[Line] ] ; [ '~w, line ~d: '-[Origin, Line] ] ),
    message(Message).
message(no_file(File)) --> [ 'Cannot read ~w: there is no such file.'-[File] ].
message(no_include(Path)) -->
    [ 'cannot find the included file ~w. Put it beside this one, '-[Path],
      'or set TPTP to the folder that its path starts from.' ].
message(circular_include(Path)) --> [ '~w includes itself.'-[Path] ].
message(no_formula(Name, File)) --> [ 'there is no formula named ~w in ~w.'-[Name, File] ].
message(own_conjecture(Name)) -->
    [ 'The premises have a conjecture of their own, ~w. Prove that, or leave it out.'-[Name] ].
message(no_formulas) --> [ 'There are no formulas to work on.' ].
message(nesting(Max)) --> [ 'A formula or term nests more than ~D deep.'-[Max] ].
message(large_file(File, Max)) --> [ '~w holds more than ~D bytes. Split it.'-[File, Max] ].
message(cyclic) --> [ 'A formula or term contains itself.' ].
message(not_variables(Term)) --> [ 'A quantifier needs variables, but got ' ], term(Term), [ '.' ].
message(not_a_formula(Term)) --> [ 'Expected a formula, but got ' ], term(Term), [ '.' ].
message(not_a_term(Term)) --> [ 'Expected a first-order term, but got ' ], term(Term), [ '.' ].
message(not_a_connective(Sign)) -->
    [ '"~w" joins terms, not formulas. Write "&" for "and", and "|" for "or".'-[Sign] ].
message(stray_name(Name)) -->
    [ '~w could be a constant or a variable. To ask for it, write "exists ~w. ...". '-[Name, Name],
      'For a constant, spell it as the premises do.' ].
message(values(Max)) -->
    [ 'A problem with equality may have at most ~D different numbers and strings.'-[Max] ].
message(whole_float(Float)) -->
    { Integer is truncate(Float) },
    [ 'Write ~w as ~d: numbers are compared by how they are written.'-[Float, Integer] ].
message(clauses(Max)) -->
    [ 'Distribution would give more than ~D clauses. Use the definitional form.'-[Max] ].
message(not_propositional(What)) -->
    [ '~w needs a propositional formula: one without variables or equations.'-[What] ].
message(table_atoms(Count, Max)) -->
    [ 'A truth table may have at most ~d atoms, and this one has ~D.'-[Max, Count] ].
message(undecided(Status)) -->
    [ 'The prover found neither a proof nor a counter-model (~w).'-[Status] ].
message(large_unifier(Max)) -->
    [ 'The unifier has more than ~D symbols, or nests too deep.'-[Max] ].
message(time(Seconds)) --> [ 'There was no answer within ~w seconds.'-[Seconds] ].
message(false_model) --> [ 'A model failed its check. This is a fault in zoglog.' ].
message(no_contradiction) --> [ 'This is not a refutation: its last step is not "false".' ].
message(circular_step(Id)) --> [ 'Step ~d rests on itself.'-[Id] ].
message(bad_step(Id, Kind, Rule, Goal)) -->
    [ 'Step ~d, '-[Id] ], term(Goal),
    (   { Kind == fact }
    ->  [ ', is not among the formulas of the problem.' ]
    ;   [ ', does not follow from its premises by the rule ~w.'-[Rule] ]
    ).

term(Term) -->
    { copy_term(Term, Shown), numbervars(Shown, 0, _) },
    [ '~W'-[Shown, [quoted(true), numbervars(true), max_depth(12), spacing(next_argument)]] ].

syntax(character(Code)) -->
    (   { Code == 0'; }
    ->  [ 'write "|" for "or", and give several formulas as a list' ]
    ;   [ 'the character "~c" has no meaning here'-[Code] ]
    ).
syntax(unclosed(What)) --> [ 'this ~w is never closed'-[What] ].
syntax(expected(Wanted, Found)) -->
    [ 'expected ' ], wanted(Wanted), [ ', but found ' ], token(Found).
syntax(nesting(Max)) --> [ 'this nests more than ~D deep'-[Max] ].
syntax(ambiguous_arrow) --> [ 'write "<-" for a reversed implication, or "=<" for "at most"' ].
syntax(quantifier_in_cnf) --> [ 'a cnf formula has no quantifiers. Use fof' ].
syntax(reserved(Name)) --> [ 'the name ~w is reserved'-[Name] ].
syntax(unsupported(What)) --> [ '~w are not supported'-[What] ].
syntax(defined_symbol(Name)) -->
    [ '$~w is not supported here. Only the formulas $true and $false are'-[Name] ].
syntax(unquantified(Name)) --> [ 'the variable ~w has no quantifier'-[Name] ].
syntax(language(Name)) --> [ '~w is not supported. Only fof and cnf are'-[Name] ].
syntax(role(Word)) -->
    [ 'the role ~w is not supported. Use axiom, conjecture or negated_conjecture'-[Word] ].

wanted(token(end)) --> !, [ 'a connective or the end' ].
wanted(token(Token)) --> token(Token).
wanted(either(A, B)) --> token(A), [ ' or ' ], token(B).
wanted(formula) --> [ 'a formula' ].
wanted(term) --> [ 'a term' ].
wanted(variable) --> [ 'a variable' ].
wanted(role) --> [ 'a role, such as axiom' ].
wanted(statement) --> [ 'fof, cnf or include' ].
wanted(file_name) --> [ 'a file name in single quotes' ].
wanted(formula_name) --> [ 'the name of a formula' ].

token(end) --> !, [ 'the end' ].
token(=>) --> !, [ 'an implication' ].
token(<=>) --> !, [ 'an equivalence' ].
token(dollar(Name)) --> !, [ '"$~w"'-[Name] ].
token(Token) --> { compound(Token) -> arg(1, Token, Text) ; Text = Token }, [ '"~w"'-[Text] ].
