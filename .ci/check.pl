% Every module loads without a warning, calls nothing that is undefined, and documents its exports.

:- use_module(library(check)).
:- use_module(library(filesex)).
:- use_module(library(readutil)).

main :-
    source_file(main, Here),
    absolute_file_name('../prolog', Library, [relative_to(Here), file_type(directory)]),
    findall(File, directory_member(Library, File, [recursive(true), extensions([pl])]), Files),
    forall(member(File, Files), use_module(File, [])),
    forall(member(File, Files), documented(File)),
    list_undefined,
    list_trivial_fails,
    list_format_errors,
    length(Files, Count),
    format("~d Prolog modules checked.~n", [Count]).

documented(File) :-
    read_file_to_string(File, Text, [encoding(utf8)]),
    module_property(Module, file(File)),
    module_property(Module, exports(Exports)),
    forall(( member(Name/Arity, Exports),
             functor(Head, Name, Arity),
             \+ predicate_property(Module:Head, imported_from(_)),
             format(string(Mode), "%!  ~q", [Name]),
             \+ sub_string(Text, _, _, _, Mode)
           ),
           print_message(warning, format("~w: ~q has no PlDoc mode", [File, Name/Arity]))).
