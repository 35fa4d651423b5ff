:- module(zoglog_program_declarations,
          [ declaration/1,              % @Directive
            template_pieces/2           % +Format, -Pieces
          ]).
:- use_module(library(lists), [member/2, same_length/2]).
:- use_module(goals, [listed/2]).
:- use_module(internals, [reading_aside/1]).
:- use_module(library, [library_module/2]).
:- use_module(notation, [named_goals/3]).
:- autoload(library(error), [must_be/2]).
:- autoload(csv_facts, [csv_fact_clauses/5]).

/** <module> The directives that zoglog adds to Prolog

Each is expanded as its file loads, so none clashes with a predicate of the user's, and loading
the file again replaces it. What it declares becomes a clause of '$zoglog'/1 in the user's module,
for declared/2 to find:

  | `:- template(Goal, Format, Arguments)` | template(Goal, Format, Arguments) |
  | the same with a Lookup goal            | template(Goal, Format, Arguments, Lookup) |
  | `:- operational(Indicators)`           | operational(Name/Arity), for each |
  | `:- unfoldable(Indicators)`            | unfoldable(Name/Arity), for each |

Directives that need more than that have a module of their own, which is loaded on first use and
exports `expand_declaration(+Directive, +Module, -Terms)`.
*/

%!  declaration(@Directive) is semidet.
%
%   Directive is one of zoglog's.

declaration(Directive) :-
    nonvar(Directive),
    handler(Directive, _),
    !.

handler(template(_, _, _), here).
handler(template(_, _, _, _), here).
handler(operational(_), here).
handler(unfoldable(_), here).
handler(test_cases(_, _), here).
handler(facts(_, _), here).
handler(facts(_, _, _), here).
handler(decimals(_), 'program/exactness').
handler(askable(_), 'consultation/running').
handler(askable(_, _), 'consultation/running').
handler(learnable(_), 'ebl/declarations').
handler(changeable(_), 'ebl/changeable').
handler(changeable(_, _), 'ebl/changeable').
handler(determines(_, _), 'induction/determination').
handler(model(_, _), 'models/calls').
handler(syntax(Name), 'probabilistic/syntax') :- Name == problog.

expansion(here, Directive, Module, Terms) :-
    !,
    expand_declaration(Directive, Module, Terms).
expansion(Name, Directive, Module, Terms) :-
    library_module(Name, Handler),
    Handler:expand_declaration(Directive, Module, Terms).

expand_declaration(template(Written, Format, Arguments), Module,
                   ['$zoglog'(template(Goal, Text, Arguments))]) :-
    template(Module, Written, Format, Arguments, true, Goal, Text).
expand_declaration(template(Written, Format, Arguments, Given), Module,
                   ['$zoglog'(template(Goal, Text, Arguments, Lookup))]) :-
    named_goals(Module, Given, Lookup),
    must_be(callable, Lookup),
    template(Module, Written, Format, Arguments, Lookup, Goal, Text).
expand_declaration(operational(Given), _, Terms) :-
    each_predicate(operational, Given, Terms).
expand_declaration(unfoldable(Given), _, Terms) :-
    each_predicate(unfoldable, Given, Terms).
expand_declaration(test_cases(_, _), _, []).    % only the host runs them
expand_declaration(facts(Name, File), Module, Terms) :-
    expand_declaration(facts(Name, File, []), Module, Terms).
expand_declaration(facts(Name, File, Options), Module, Terms) :-
    csv_fact_clauses(Module, Name, File, Options, Terms).

template(Module, Written, Format, Arguments, Lookup, Goal, Text) :-
    named_goals(Module, Written, Goal),
    must_be(callable, Goal),
    must_be(list, Arguments),
    text_to_string(Format, Text),
    term_variables(Goal-Lookup, Known),
    (   \+ ( template_pieces(Text, Pieces),
             findall(Slot, member(slot(Slot), Pieces), Slots),
             same_length(Slots, Arguments)
           )
    ->  throw(error(zoglog(input, bad_template(Text)), _))
    ;   term_variables(Known-Arguments, All),
        All \== Known
    ->  throw(error(zoglog(input, unbound_in_template(Text)), _))
    ;   true
    ).

each_predicate(Property, Given, Terms) :-
    listed(Given, Indicators),
    findall('$zoglog'(Declaration),
            ( member(Indicator, Indicators),
              (   Indicator = Name/Arity, atom(Name), integer(Arity)
              ->  Declaration =.. [Property, Indicator]
              ;   throw(error(type_error(predicate_indicator, Indicator), _))
              )
            ),
            Terms).

%!  template_pieces(+Format:string, -Pieces:list) is semidet.
%
%   Pieces are the text(String) and slot(Directive) parts of a template. Fails on a format/2
%   directive other than `~w`, `~q`, `~a`, `~s`, `~d`, `~D`, `~e`, `~f`, `~g` and `~~`: some of
%   the others run goals.

template_pieces(Format, [text(Text)|Pieces]) :-
    (   sub_string(Format, Before, 1, After, "~")
    ->  sub_string(Format, 0, Before, _, Text),
        sub_string(Format, _, After, 0, Tail),
        between(0, 2, Digits),
        sub_atom(Tail, Digits, 1, Remaining, Letter),
        \+ char_type(Letter, digit),
        !,
        (   Letter == ~
        ->  Piece = text("~")
        ;   memberchk(Letter, [w, q, a, s, d, 'D', e, f, g]),
            Length is Digits + 2,
            sub_string(Format, Before, Length, _, Directive),
            Piece = slot(Directive)
        ),
        sub_string(Tail, _, Remaining, 0, Rest),
        Pieces = [Piece|Later],
        template_pieces(Rest, Later)
    ;   Text = Format,
        Pieces = []
    ).

:- multifile prolog:error_message//1, system:term_expansion/2.

prolog:error_message(zoglog(_, bad_template(Text))) -->
    [ 'The template ~q needs one ~~w (or ~~q, ~~d, ~~D, ~~2f) for each of its arguments'-[Text] ].
prolog:error_message(zoglog(_, unbound_in_template(Text))) -->
    [ 'The template ~q shows a variable that is not in its goal. '-[Text],
      'To look a value up, give the goal that finds it as a fourth argument'
    ].

system:term_expansion((:- Directive), [(:- multifile('$zoglog'/1))|Terms]) :-
    nonvar(Directive),
    handler(Directive, Handler),
    prolog_load_context(module, Module),
    module_property(Module, class(user)),
    reading_aside(expansion(Handler, Directive, Module, Terms)).
