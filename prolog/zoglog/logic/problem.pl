:- module(zoglog_logic_problem,
          [ read_formulas/2,            % +Sources, -Formulas
            read_problem/3,             % +Premises, +Conjecture, -Inputs
            read_terms/2,               % +Sources, -Terms
            assumptions/2,              % +Inputs, -Assumptions
            unequal_values/2            % +Symbols, -Equations
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, include/3, maplist/3, partition/4]).
:- use_module(library(lists), [append/2, append/3, member/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(formula).
:- use_module(limits, [refuse/2]).
:- use_module(parser,
              [ capitalised/1, formula//2, parse_text/4, term//1, term_operator/2, variable_letter/1
              ]).
:- use_module(terms, [checked_term/1, name_variables/1, term_formula/2]).
:- autoload(tptp, [tptp_file_inputs/2, tptp_text_inputs/3]).

/** <module> From what the user gives to the formulas of a problem

A source is one of:

  - a string, which is a typed formula;
  - file(Path) or tptp(Text, Path), which are TPTP;
  - a list of sources;
  - term(Term) or any other term, which is a formula as in terms.pl.

An input is input(Name, Role, Formula, Source), where Source is `none` or File:Line.
*/

%!  read_formulas(+Sources, -Formulas) is det.
%
%   Each formula is the closed conjunction of what one source states. A file's own conjecture
%   is not something that it states.

read_formulas(Sources, Formulas) :-
    read_groups(Sources, Groups),
    (   member(Group, Groups), memberchk(input(Name, conjecture, _, _), Group)
    ->  refuse(input, own_conjecture(Name))
    ;   maplist(inputs_formula, Groups, Formulas)
    ).

% A list of inputs for each source. Free variables stay free.
read_groups(Sources0, Groups) :-
    frozen(Sources0, Sources),
    maplist(source_inputs, Sources, Raw),
    findall(Part,
            ( member(Group, Raw), member(typed(F), Group), telling(F, Part), compound(Part) ),
            Typed),
    style(Typed, Style),
    foldl(foldl(resolved(Style)), Raw, Groups, 1, _).

% The atoms and the quantified variables.
telling(atom(Atom), Part) :- !, Part = Atom.
telling(Formula, Part) :-
    (   Formula =.. [_, Part, _], Part = '$VAR'(_)
    ;   formula_parts(Formula, Parts, _, _), member(Inner, Parts), telling(Inner, Part)
    ).

frozen(Sources0, Sources) :-
    ( acyclic_term(Sources0) -> true ; refuse(input, cyclic) ),
    copy_term_nat(Sources0, Sources),
    name_variables(Sources).

source_inputs(Source, Inputs) :- source(Source, Inputs, []).

source(Text) --> { string(Text) }, !, { parse_text(typed, formula(typed, F), Text, none) },
    [typed(F)].
source(List) --> { is_list(List) }, !, foldl(source, List).
source(file(Path)) --> { atomic(Path) }, !, { tptp_file_inputs(Path, Inputs) }, all(Inputs).
source(tptp(Text, Path)) --> { string(Text) }, !, { tptp_text_inputs(Text, Path, Inputs) },
    all(Inputs).
source(Source) --> { unwrapped(Source, Term), term_formula(Term, Formula) }, [term(Formula)].

unwrapped(Source, Term) :- ( Source = term(Inner) -> Term = Inner ; Term = Source ).

all(Items, List, Tail) :- append(Items, Tail, List).

resolved(Style, Raw, Input, Number, Next) :-
    Next is Number + 1,
    (   Raw = typed(Open)
    ->  map_atoms(resolved_atom(Style, count(0)), Open, Formula),
        Input = input(Number, axiom, Formula, none)
    ;   Raw = term(Formula)
    ->  Input = input(Number, axiom, Formula, none)
    ;   Input = Raw
    ).

% Prolog writes likes(Who, ann), and textbooks write Likes(x, Ann). The text is taken as
% Prolog's if it has a free capitalised name and nothing that only a textbook would write.
style(Parsed, Style) :-
    (   once(( sub_term('$VAR'(free(Name)), Parsed), capitalised(Name) )),
        \+ ( sub_term(Term, Parsed), compound(Term), textbook(Term) )
    ->  Style = prolog
    ;   Style = textbook
    ).

textbook('$VAR'(Name)) :- atom(Name), \+ capitalised(Name).
textbook(Term) :- compound_name_arity(Term, Name, _), capitalised(Name).

% The parser lets "a + b" pass as an atom, since in brackets it may be the start of a term.
resolved_atom(Style, Count, Open, Atom) :-
    (   atom(Open)
    ->  Atom = Open
    ;   map_variables(resolved_name(Style, Count), Open, Atom),
        (   compound_name_arity(Atom, Name, 2), term_operator(Name, _)
        ->  refuse(input, not_a_connective(Name))
        ;   true
        )
    ).

resolved_name(_, Count, free('_'), '$VAR'(Name)) :-
    !,
    arg(1, Count, Last),
    Next is Last + 1,
    setarg(1, Count, Next),
    atom_concat('__', Next, Name).
resolved_name(Style, _, free(Name), Term) :-
    !,
    (   (   Style == prolog
        ->  capitalised(Name)
        ;   ( variable_letter(Name) ; sub_atom(Name, 0, 1, _, '_') )
        )
    ->  Term = '$VAR'(Name)
    ;   Term = Name
    ).
resolved_name(_, _, Name, '$VAR'(Name)).

%!  read_terms(+Sources, -Terms) is det.
%
%   Each source is a string or a term. Terms have '$VAR'(Name) for their variables.

read_terms(Sources0, Terms) :-
    frozen(Sources0, Sources),
    maplist(parsed_term, Sources, Parsed),
    style(Parsed, Style),
    map_variables(resolved_name(Style, count(0)), Parsed, Terms).

parsed_term(Source, Term) :-
    (   string(Source)
    ->  parse_text(typed, term(Term), Source, none)
    ;   unwrapped(Source, Term), checked_term(Term)
    ).

%!  read_problem(+Premises, +Conjecture, -Inputs) is det.
%
%   Inputs are closed. Conjecture is a source, and `[]` for none. A conjecture that looks like
%   a Prolog query asks for its variables; all other free variables are universal.

read_problem(Premises, Conjecture, Inputs) :-
    read_groups([Premises, Conjecture], [Given, Goals]),
    (   Goals \== [], memberchk(input(Name, conjecture, _, _), Given)
    ->  refuse(input, own_conjecture(Name))
    ;   true
    ),
    maplist(closed_input, Given, Axioms),
    maplist(conjecture_input, Goals, Conjectures),
    append(Axioms, Conjectures, Inputs),
    ( Inputs == [] -> refuse(input, no_formulas) ; true ),
    no_stray_name(Given, Goals).

closed_input(input(Name, Role, Open, Source), input(Name, Role, Formula, Source)) :-
    closure(Open, Formula).

conjecture_input(input(Name, _, Open, Source), input(Name, conjecture, Formula, Source)) :-
    free_variables_of(Open, Variables),
    (   query(Open), forall(member('$VAR'(Variable), Variables), capitalised(Variable))
    ->  quantified(some, Variables, Open, Formula)
    ;   quantified(all, Variables, Open, Formula)
    ).

query(atom(Atom)) :- Atom \= (_ = _).
query(and(Parts)) :- forall(member(Part, Parts), query(Part)).

% Beside "forall x. ...", the Who of "kills(Who, tuna)" would silently be a constant.
no_stray_name(Given, Goals) :-
    (   member(input(_, _, Goal, none), Goals),
        query(Goal),
        input_symbols([input(_, _, Goal, _)], Symbols),
        member(function(Name, 0), Symbols), capitalised(Name),
        input_symbols(Given, Known),
        Known \== [],
        \+ ( member(Symbol, Known), arg(1, Symbol, Other), capitalised(Other) )
    ->  refuse(input, stray_name(Name))
    ;   true
    ).

input_symbols(Inputs, Symbols) :-
    maplist(arg(3), Inputs, Formulas),
    formula_symbols(and(Formulas), Symbols).

inputs_formula(Inputs, Formula) :-
    maplist(arg(3), Inputs, Open),
    maplist(closure, Open, Closed),
    junction(and, Closed, Formula).

%!  assumptions(+Inputs, -Assumptions) is det.
%
%   Assumptions are the inputs to refute. The conjectures are joined and negated, with the role
%   `denial`. Different numbers, and different strings, are stated to be unequal.

assumptions(Inputs, Assumptions) :-
    partition(has_role(conjecture), Inputs, Conjectures, Axioms),
    (   Conjectures = [input(Name, _, _, Source)|_]
    ->  inputs_formula(Conjectures, Goal),
        Denial = [input(Name, denial, not(Goal), Source)]
    ;   Denial = []
    ),
    distinctions(Inputs, Distinctions),
    append([Axioms, Distinctions, Denial], Assumptions).

has_role(Role, input(_, Role, _, _)).

distinctions(Inputs, Distinctions) :-
    input_symbols(Inputs, Symbols),
    unequal_values(Symbols, Equations),
    findall(input(distinct, distinct, not(atom(E)), none), member(E, Equations), Distinctions),
    include(inexact, Symbols, Inexact),
    ( Inexact = [function(Float, _)|_] -> refuse(input, whole_float(Float)) ; true ).

% 1.0 and 1 would be two constants with one value.
inexact(function(Value, 0)) :- float(Value), float_fractional_part(Value) =:= 0.

%!  unequal_values(+Symbols, -Equations) is det.
%
%   Equations are the false ones between the numbers and strings of Symbols, if it has equality.

unequal_values(Symbols, Equations) :-
    (   memberchk(predicate(=, 2), Symbols)
    ->  findall(V, ( member(function(V, 0), Symbols), ( number(V) ; string(V) ) ), Values),
        length(Values, Count),
        ( Count =< 500 -> true ; refuse(limit, values(500)) ),
        findall(A = B, ( append(_, [A|Later], Values), member(B, Later) ), Equations)
    ;   Equations = []
    ).
