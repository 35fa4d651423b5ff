% Every module loads without a warning, calls nothing that is undefined, documents its exports, and
% keeps to the architecture. `-- FOLDER` checks another library than prolog/.

:- use_module(library(check)).
:- use_module(library(filesex)).
:- use_module(library(occurs)).
:- use_module(library(readutil)).
:- use_module(library(ugraphs)).

% A module may use those of its own folder, and of the lines below.
layers([ [front],
         [host],
         [consultation, induction, probabilistic, logic, review],
         [ebl],
         [sql],
         [forward],
         [explain],
         [models],
         [proof],
         [program]
       ]).

:- dynamic library_folder/1, has_term/2.    % has_term(Module, Term of its source)

main :-
    (   current_prolog_flag(argv, [Given])
    ->  absolute_file_name(Given, Library)
    ;   source_file(main, Here),
        absolute_file_name('../prolog', Library, [relative_to(Here), file_type(directory)])
    ),
    assertz(library_folder(Library)),
    findall(File, directory_member(Library, File, [recursive(true), extensions([pl])]), Files),
    forall(member(File, Files), use_module(File, [])),
    forall(member(File, Files), read_module(File)),
    forall(distinct(fault(Module, Format, Arguments)),
           ( format(string(Text), Format, Arguments),
             print_message(warning, format("~w ~w", [Module, Text]))
           )),
    list_undefined,
    list_trivial_fails,
    list_format_errors,
    length(Files, Count),
    format("~d Prolog modules checked.~n", [Count]).

read_module(File) :-
    module_property(Module, file(File)),
    read_file_to_terms(File, Terms, [module(Module), encoding(utf8)]),
    forall(member(Term, Terms), assertz(has_term(Module, Term))).

ours(Module) :-
    has_term(Module, (:- module(_, _))).

path(Module, Parts) :-
    library_folder(Library),
    module_property(Module, file(File)),
    atomic_list_concat([Library, /], Prefix),
    atom_concat(Prefix, Relative, File),
    file_name_extension(Base, pl, Relative),
    atomic_list_concat(Parts, /, Base).

layer(Module, Folder, Rank) :-
    ( path(Module, [zoglog, Name|_]) -> Folder = Name ; Folder = front ),
    layers(Layers),
    nth1(Rank, Layers, Layer),
    memberchk(Folder, Layer).

% Module imports Other, or names it in a goal or in a clause for one of its hooks.
uses(Module, Other) :-
    has_term(Module, (:- Directive)),
    Directive =.. [Name, File|_],
    memberchk(Name, [use_module, autoload, reexport]),
    File \= library(_),
    module_property(Module, file(From)),
    absolute_file_name(File, Path, [relative_to(From), extensions([pl]), access(read)]),
    module_property(Other, file(Path)).
uses(Module, Other) :-
    names(Module, Other:_).

names(Module, Other:Goal) :-
    has_term(Module, Term),
    sub_term(Part, Term),
    subsumes_term(_:_, Part),
    Part = Other:Goal,
    atom(Other),
    Other \== Module,
    ours(Other).

fault(Module, "should be called ~w, after its path", [Name]) :-
    ours(Module),
    path(Module, Parts),
    atomic_list_concat(Parts, '_', Name),
    Name \== Module.
fault(Module, "is in no layer", []) :-
    ours(Module),
    \+ layer(Module, _, _).
fault(Module, "uses ~w, which is not below it", [Other]) :-
    uses(Module, Other),
    layer(Module, Folder, Rank),
    layer(Other, OtherFolder, OtherRank),
    Folder \== OtherFolder,
    Rank >= OtherRank.
fault(Module, "is in a circle of imports", []) :-
    findall(From-To, uses(From, To), Edges),
    vertices_edges_to_ugraph([], Edges, Graph),
    transitive_closure(Graph, Closure),
    member(Module-Reached, Closure),
    memberchk(Module, Reached).
fault(Module, "reaches ~w:~w, which is private", [Other, Name]) :-
    names(Module, Other:Goal),
    callable(Goal),
    ( Goal = Name/_ -> true ; functor(Goal, Name, _) ),
    \+ ( current_predicate(Name, Other:Head),
         member(Property, [exported, multifile, (public)]),
         predicate_property(Other:Head, Property)
       ).
fault(Module, "calls ~q, which belongs in program/internals.pl", [Name/Arity]) :-
    has_term(Module, Term),
    Module \== zoglog_program_internals,
    sub_term(Goal, Term),
    callable(Goal),
    functor(Goal, Name, Arity, _),
    sub_atom(Name, 0, _, _, $),
    Name \== ($),
    current_predicate(system:Name/Arity).
fault(Module, "sets ~q, which program/internals.pl does not list", [Name]) :-
    has_term(Module, Term),
    sub_term(Goal, Term),
    member(Setting, [b_setval(Name, _), nb_setval(Name, _)]),
    subsumes_term(Setting, Goal),
    Setting = Goal,
    atom(Name),
    \+ has_term(zoglog_program_internals, global_variable(Name)).
fault(Module, "has a fact for ~q, which CHR would take once a user loads it", [Name/Arity]) :-
    member(Name/Arity, [option/2, handler/1, rules/1, constraints/1]),
    functor(Fact, Name, Arity),
    has_term(Module, Fact).
fault(Module, "exports ~q with no PlDoc mode", [Name/Arity]) :-
    ours(Module),
    module_property(Module, file(File)),
    read_file_to_string(File, Text, [encoding(utf8)]),
    module_property(Module, exports(Exports)),
    member(Name/Arity, Exports),
    functor(Head, Name, Arity),
    \+ predicate_property(Module:Head, imported_from(_)),
    format(string(Mode), "%!  ~q", [Name]),
    \+ sub_string(Text, _, _, _, Mode).
