:- module(zoglog_logic_parser,
          [ parse_text/4,               % +Dialect, :Grammar, +Text, +Origin
            formula//2,                 % +Dialect, -Formula
            term//1,                    % -Term
            expect//1,                  % +Token
            unexpected//1,              % +Wanted
            bracket/2,                  % +Token, -Step
            capitalised/1,              % +Name
            variable_letter/1,          % +Name
            keyword/2,                  % ?Name, ?Token
            relation/1,                 % ?Name
            term_operator/2             % ?Name, ?Priority
          ]).
:- encoding(utf8).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [last/2, member/2]).
:- use_module(formula, [junction/3, quantified/4]).
:- use_module(limits, [max_nesting/1, refuse/2]).
:- use_module(tokens, [syntax_error_at/2, tokens/3]).

/** <module> The grammar of formulas

One precedence parser reads three dialects: `typed`, and TPTP's `fof` and `cnf`. In `typed`,
a name that no quantifier binds comes out as '$VAR'(free(Name)): whether it is a variable or a
constant depends on the style of the whole problem, which problem.pl decides.

The context is in(Dialect, BoundVariables, Depth).
*/

:- meta_predicate parse_text(+, //, +, +).

%!  parse_text(+Dialect, :Grammar, +Text, +Origin) is det.
%
%   Run Grammar over the tokens of Text. Origin is a file's name, or `none`.
%
%   @error zoglog(input, _) with the line and column of a syntax error.

parse_text(Dialect, Grammar, Text, Origin) :-
    catch(parse(Dialect, Grammar, Text),
          zoglog_syntax(Problem, Left),
          report(Problem, Left, Text, Origin)).

parse(Dialect, Grammar, Text) :-
    string_codes(Text, Codes),
    tokens(Dialect, Codes, Tokens),
    call(Grammar, Tokens, Rest),
    !,
    ( Rest = ['.'-_, end-_] -> true ; expect(end, Rest, _) ).

report(Problem, Left, Text, Origin) :-
    sub_string(Text, Offset, Left, 0, After),
    sub_string(Text, 0, Offset, _, Before),
    split_string(Before, "\n", "", Lines),
    length(Lines, Line),
    last(Lines, Start),
    split_string(After, "\n\r", "", [End|_]),
    ( Problem = nesting(_) -> Kind = limit ; Kind = input ),
    refuse(Kind, syntax(Problem, Origin, Line, Start, End)).

%!  expect(+Token)// is det.
%!  unexpected(+Wanted)// is det.

expect(Token) --> ( [Token-_] -> [] ; unexpected(token(Token)) ).

unexpected(Wanted) --> next(Found), wrong(expected(Wanted, Found)).

wrong(Problem) --> [_-Rest], { syntax_error_at(Problem, Rest) }.

next(Token, Tokens, Tokens) :- Tokens = [Token-_|_].

down(in(Dialect, Bound, Depth0), in(Dialect, Bound, Depth)) -->
    { Depth is Depth0 + 1, max_nesting(Max) },
    ( { Depth =< Max } -> [] ; wrong(nesting(Max)) ).

%!  formula(+Dialect, -Formula)// is det.

formula(Dialect, Formula) --> formula(in(Dialect, [], 0), 4, Formula).

formula(In, Max, Formula) --> unit(In, Left), connectives(In, Max, Left, Formula).

connectives(In, Max, Left, Formula) -->
    (   operator(In, Token), { connective(Token, Priority), Priority =< Max }
    ->  right_side(Token, Priority, In, Left, Joined),
        connectives(In, Max, Joined, Formula)
    ;   { In = in(typed, _, _) }, next(<=)
    ->  wrong(ambiguous_arrow)
    ;   { Formula = Left }
    ).

right_side(Token, Priority, In, Left, Formula) -->
    (   { chain(Token, Connective) }
    ->  { Tighter is Priority - 1 },
        operands(Token, Tighter, In, Rights),
        { junction(Connective, [Left|Rights], Formula) }
    ;   down(In, Inner),
        formula(Inner, Priority, Right),
        { binary(Token, Left, Right, Formula) }
    ).

operands(Token, Max, In, [Formula|More]) -->
    formula(In, Max, Formula),
    ( operator(In, Token) -> operands(Token, Max, In, More) ; { More = [] } ).

operator(in(Dialect, _, _), Token) -->
    [Raw-_],
    { Dialect == typed -> typed_operator(Raw, Token) ; Token = Raw }.

typed_operator(name(Name), Token) :- !, keyword(Name, Token).
typed_operator(<-, Token) :- !, Token = (<=).
typed_operator(Token, Token) :- Token \== (<=).

%!  keyword(?Name, ?Token) is nondet.

keyword(not, ~).           keyword('NOT', ~).
keyword(and, &).           keyword('AND', &).
keyword(or, '|').          keyword('OR', '|').
keyword(implies, =>).      keyword(iff, <=>).
keyword(xor, <~>).         keyword('XOR', <~>).
keyword(forall, ∀).        keyword(all, ∀).
keyword(exists, ∃).        keyword(some, ∃).
keyword(true, dollar(true)).       keyword('True', dollar(true)).
keyword(false, dollar(false)).     keyword('False', dollar(false)).

connective(&, 1).
connective('|', 2).
connective(=>, 3).
connective(<=, 3).
connective(~&, 3).
connective('~|', 3).
connective(<=>, 4).
connective(<~>, 4).

chain(&, and).
chain('|', or).

binary(=>, A, B, imp(A, B)).
binary(<=, A, B, imp(B, A)).
binary(<=>, A, B, iff(A, B)).
binary(<~>, A, B, not(iff(A, B))).
binary(~&, A, B, not(F)) :- junction(and, [A, B], F).
binary('~|', A, B, not(F)) :- junction(or, [A, B], F).

unit(In, Formula) -->
    (   operator(In, Token), prefixed(Token, In, Formula)
    ->  []
    ;   relational(In, Formula)
    ).

prefixed(~, In, not(F)) --> down(In, Inner), unit(Inner, F).
prefixed(-, In, F) --> { In = in(typed, _, _) }, \+ next(number(_)), prefixed(~, In, F).
prefixed(!, In, F) -->
    ( next('[') -> bracketed(all, In, F) ; { In = in(typed, _, _) }, prefixed(~, In, F) ).
prefixed(?, In, F) --> bracketed(some, In, F).
prefixed(∀, In, F) --> worded(all, In, F).
prefixed(∃, In, F) --> worded(some, In, F).
prefixed('(', In, F) --> group(')', In, F).
prefixed('[', In, F) --> { In = in(typed, _, _) }, group(']', In, F).
prefixed(dollar(true), In, and([])) --> \+ continues_term(In).
prefixed(dollar(false), In, or([])) --> \+ continues_term(In).

continues_term(In) --> [Token-_], { Token == '(' ; infix(In, Token) }.

infix(_, =).
infix(_, '!=').
infix(in(typed, _, _), Token) :- ( relation(Token) ; term_operator(Token, _) ).

% What was read as a formula in brackets may turn out to start a term: (x * y) * z = w.
group(Close, In, Formula) -->
    down(In, Inner),
    formula(Inner, 4, Inside),
    expect(Close),
    (   { Inside = atom(Left), compound(Left), compound_name_arity(Left, Name, 2),
          term_operator(Name, _) },
        next(Token), { infix(In, Token) }
    ->  term_operators(In, 2, Left, Term),
        related(In, Term, Formula)
    ;   { Formula = Inside }
    ).

bracketed(Quantifier, In, Formula) -->
    expect('['), variables(In, Variables, Inner), expect(']'), expect(:),
    unit(Inner, Body),
    { quantified(Quantifier, Variables, Body, Formula) }.

% After a dot or a colon, the scope runs to the far right. Without one, books differ, so it
% does so only if the variable is used there.
worded(Quantifier, In, Formula) -->
    (   \+ \+ ['('-_, name(_)-_, ','-_]
    ->  expect('('), variable(In, X, Inner), expect(','),
        formula(Inner, 4, Body), expect(')'),
        { Variables = [X] }
    ;   next(name(_)),
        variables(In, Variables, Inner),
        (   [Mark-_], { memberchk(Mark, ['.', :, ',']) }
        ->  formula(Inner, 4, Body)
        ;   unit(Inner, First),
            (   used_later(Variables)
            ->  connectives(Inner, 4, First, Body)
            ;   { Body = First }
            )
        )
    ),
    { quantified(Quantifier, Variables, Body, Formula) }.

variables(In0, [X|Xs], In) -->
    variable(In0, X, In1),
    (   more_variables(In1)
    ->  variables(In1, Xs, In)
    ;   { Xs = [], In = In1 }
    ).

more_variables(in(typed, _, _)) -->
    !,
    (   [','-_]
    ->  \+ \+ ( [name(Name)-_], { \+ keyword(Name, _) }, \+ body_after(Name) )
    ;   \+ \+ names_then_mark
    ).
more_variables(_) --> [','-_].

% In "forall x, p(x)" the comma ends the variables, and in "forall x, y (p(x, y))" it does not.
body_after(Name, ['('-_|_], _) :-
    \+ variable_letter(Name).
body_after(_, [Token-_|_], _) :-
    ( connective(Token, _) ; infix(in(typed, _, _), Token) ; Token == end ).

names_then_mark -->
    [name(Name)-_], { \+ keyword(Name, _) },
    ( [Mark-_], { memberchk(Mark, ['.', :]) } -> \+ next(end) ; names_then_mark ).

variable(In0, '$VAR'(Name), in(Dialect, ['$VAR'(Name)|Bound], Depth)) -->
    down(In0, in(Dialect, Bound, Depth)),
    (   { Dialect == cnf }
    ->  wrong(quantifier_in_cnf)
    ;   [name(Name)-_], { Dialect == typed -> true ; capitalised(Name) }
    ->  []
    ;   unexpected(variable)
    ).

used_later(Variables, Tokens, Tokens) :-
    member('$VAR'(Name), Variables),
    occurs_free(Tokens, Name, 0),
    !.

occurs_free([Token-_|Tokens], Name, Depth) :-
    (   Token == name(Name)
    ->  true
    ;   typed_operator(Token, Quantifier), memberchk(Quantifier, [∀, ∃]),
        variables(in(typed, [], 0), Variables, _, Tokens, _),
        memberchk('$VAR'(Name), Variables)
    ->  Depth > 0,
        after_group(Tokens, 0, Rest),
        occurs_free(Rest, Name, Depth)
    ;   bracket(Token, Step),
        Next is Depth + Step,
        Next >= 0,
        occurs_free(Tokens, Name, Next)
    ).

after_group([Token-At|Tokens], Depth, Rest) :-
    bracket(Token, Step),
    Next is Depth + Step,
    ( Next < 0 -> Rest = [Token-At|Tokens] ; after_group(Tokens, Next, Rest) ).

%!  bracket(+Token, -Step) is det.
%
%   Step is what Token adds to the depth of brackets.

bracket(Token, Step) :-
    ( memberchk(Token, ['(', '[']) -> Step = 1 ; memberchk(Token, [')', ']']) -> Step = -1
    ; Step = 0 ).

relational(In, Formula, Tokens, Rest) :-
    (   Tokens = [name(Name)-_, Next-_|_], Next \== '(', \+ infix(In, Next),
        In = in(Dialect, Bound, _),
        (   Dialect == typed
        ->  \+ memberchk('$VAR'(Name), Bound), \+ ( keyword(Name, T), connective(T, _) )
        ;   \+ capitalised(Name)
        )
    ->  Formula = atom(Name),
        Tokens = [_|Rest]
    ;   Tokens = [First-_|_], starts_term(First)
    ->  term(In, 2, Left, Tokens, Tokens1),
        related(In, Left, Formula, Tokens1, Rest),
        (   Formula = atom(Atom), ( Atom = '$VAR'(_) ; \+ callable(Atom) )
        ->  unexpected(formula, Tokens, _)
        ;   true
        )
    ;   unexpected(formula, Tokens, _)
    ).

starts_term(Token) :- ( compound(Token) -> true ; memberchk(Token, [-, +]) ).

related(In, Left, Formula) -->
    (   [Token-_], { infix(In, Token) }
    ->  term(In, 2, Right),
        {   Token == '!='
        ->  Formula = not(atom(Left = Right))
        ;   Atom =.. [Token, Left, Right], Formula = atom(Atom)
        }
    ;   { Formula = atom(Left) }
    ).

%!  relation(?Name) is nondet.
%!  term_operator(?Name, ?Priority) is nondet.
%
%   The symbols that typed formulas write between their arguments. They have no fixed meaning.

relation(<).  relation(>).  relation(≤).  relation(≥).  relation(∈).  relation(⊆).

term_operator(*, 1).  term_operator(/, 1).  term_operator(+, 2).  term_operator(-, 2).

%!  term(-Term)// is det.
%
%   A term of the `typed` dialect.

term(Term) --> term(in(typed, [], 0), 2, Term).

term(In, Max, Term) --> primary(In, Left), term_operators(In, Max, Left, Term).

term_operators(In, Max, Left, Term) -->
    (   { In = in(typed, _, _) },
        [Name-_], { term_operator(Name, Priority), Priority =< Max }
    ->  down(In, Inner),
        { Tighter is Priority - 1 },
        term(Inner, Tighter, Right),
        { Joined =.. [Name, Left, Right] },
        term_operators(Inner, Max, Joined, Term)
    ;   { Term = Left }
    ).

primary(In, Term) -->
    (   [Token-At], primary(Token, At, In, Term)
    ->  []
    ;   unexpected(term)
    ).

primary(name(Name), At, In, Term) -->
    { In = in(Dialect, Bound, _) },
    (   next('(')
    ->  { Dialect == typed -> \+ memberchk('$VAR'(Name), Bound) ; \+ capitalised(Name) },
        application(Name, In, Term)
    ;   { memberchk('$VAR'(Name), Bound) }
    ->  { Term = '$VAR'(Name) }
    ;   { unbound_name(Dialect, Name, At, Term) }
    ).
primary(quoted(Name), At, In, Term) -->
    (   { memberchk(Name, ['$VAR', '$answer', =]) }
    ->  { syntax_error_at(reserved(Name), At) }
    ;   next('(')
    ->  application(Name, In, Term)
    ;   { Term = Name }
    ).
primary(number(N), At, in(Dialect, _, _), N) -->
    (   { Dialect \== typed }, ( { float(N) } ; next(/) )
    ->  { syntax_error_at(unsupported('Rational and real numbers'), At) }
    ;   []
    ).
primary(string(String), _, _, String) --> [].
primary(dollar(Name), At, _, _) --> { syntax_error_at(defined_symbol(Name), At) }.
primary(-, _, In, Term) -->
    (   [number(N)-At]
    ->  primary(number(N), At, In, _), { Term is -N }
    ;   { In = in(typed, _, _) }, down(In, Inner), primary(Inner, Arg), { Term = -(Arg) }
    ).
primary(+, _, In, N) --> { In \= in(typed, _, _) }, [number(N)-At], primary(number(N), At, In, _).
primary('(', _, In, Term) --> down(In, Inner), term(Inner, 2, Term), expect(')').
primary('[', _, In, List) -->
    { In = in(typed, _, _) },
    ( [']'-_] -> { List = [] } ; elements(In, List) ).

unbound_name(typed, Name, _, '$VAR'(free(Name))) :-
    !,
    \+ ( keyword(Name, Token), connective(Token, _) ).
unbound_name(Dialect, Name, At, Term) :-
    (   \+ capitalised(Name)
    ->  Term = Name
    ;   Dialect == cnf
    ->  Term = '$VAR'(Name)
    ;   syntax_error_at(unquantified(Name), At)
    ).

application(Name, In, Term) -->
    expect('('), down(In, Inner), arguments(Inner, Args),
    { compound_name_arguments(Term, Name, Args) }.

arguments(In, [Arg|Args]) -->
    term(In, 2, Arg),
    (   [','-_] -> arguments(In, Args)
    ;   [')'-_] -> { Args = [] }
    ;   unexpected(either(',', ')'))
    ).

elements(In, [Head|Tail]) -->
    down(In, Inner), term(Inner, 2, Head),
    (   [','-_] -> elements(Inner, Tail)
    ;   ['|'-_] -> term(Inner, 2, Tail), expect(']')
    ;   expect(']'), { Tail = [] }
    ).

%!  capitalised(+Name) is semidet.
%
%   Name starts with a capital or an underscore.

capitalised(Name) :-
    atom(Name),
    string_code(1, Name, Code),
    code_type(Code, prolog_var_start).

%!  variable_letter(+Name) is semidet.
%
%   Name is one of the letters from u to z, in either case, with any digits after it.

variable_letter(Name) :-
    atom(Name),
    atom_codes(Name, [Letter|Digits]),
    memberchk(Letter, `uvwxyzUVWXYZ`),
    maplist(between(0'0, 0'9), Digits).
