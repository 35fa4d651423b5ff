:- module(zoglog_program_header_names,
          [ header_names/4,             % +Root, +Table, +File, -Names
            has_header_name/2           % +Cells, +Names
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(columns, [dict_goal/2, folded/2]).
:- use_module(predicates, [program_predicate/2]).
:- use_module(sources, [clause_written/3]).

/** <module> What the rules call a table's columns

A file of words may not show whether its first row is the header. The rules do, if they write
`boss{report: R}` or `boss(Manager, Report)` with the words of that row.
*/

%!  header_names(+Root, +Table:atom, +File, -Names:list) is det.
%
%   Names has each column of Table that the rules name, and for each of its other goals the list of
%   that goal's variables. The rules are those of Root, and those of File, which is being loaded.

header_names(Root, Table, File, Names) :-
    findall(Name,
            ( rule(Root, File, Rule, Variables),
              sub_term(Goal, Rule),
              compound(Goal),
              goal_name(Goal, Table, Variables, Name)
            ),
            Found),
    sort(Found, Names).

rule(Root, _, Rule, Variables) :-
    program_predicate(Root, Head),
    predicate_property(Head, number_of_rules(Count)),
    Count > 0,
    nth_clause(Head, _, Ref),
    clause_written(Ref, Rule, Variables).
rule(Root, File, Rule, Variables) :-
    is_absolute_file_name(File),
    exists_file(File),
    setup_call_cleanup(open(File, read, In, [encoding(utf8)]),
                       stream_term(In, Root, Rule, Variables),
                       close(In)).

stream_term(In, Module, Term, Variables) :-
    repeat,
    read_term(In, Term, [module(Module), variable_names(Variables), syntax_errors(quiet)]),
    ( Term == end_of_file -> !, fail ; true ).

goal_name(Goal, Table, Variables, Name) :-
    (   ( dict_goal(Goal, 'by name'(Keys, _)) ; Goal = 'by name'(Keys, _) )
    ->  compound(Keys),
        compound_name_arguments(Keys, Table, Given),
        member(Name, Given),
        atom(Name)
    ;   compound_name_arguments(Goal, Table, Arguments),
        maplist(variable_name(Variables), Arguments, Name)
    ).

% A letter or two may as well be a cell of data.
variable_name(Variables, Argument, Name) :-
    (   member(Found=Variable, Variables),
        Variable == Argument,
        atom_length(Found, Length),
        Length > 2
    ->  Name = Found
    ;   Name = ''
    ).

%!  has_header_name(+Cells:list, +Names:list) is semidet.
%
%   Cells has one of Names, as header_names/4 gives them, or two variables in their places.

has_header_name(Cells, Names) :-
    maplist(folded, Cells, Folded),
    member(Name, Names),
    (   is_list(Name)
    ->  findall(Place, ( nth1(Place, Name, Each), Each \== '', names_cell(Each, Folded, Place) ),
                [_, _|_])
    ;   names_cell(Name, Folded, _)
    ),
    !.

names_cell(Name, Cells, Place) :-
    folded(Name, Folded),
    nth1(Place, Cells, Folded).
