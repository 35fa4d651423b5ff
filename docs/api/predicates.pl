% Prints the PlDoc comment of each predicate that library(zoglog) exports, as Markdown.

:- use_module(library(pldoc)).
:- use_module(library(pldoc/doc_process)).

:- doc_collect(true).
:- use_module('../../prolog/zoglog', []).

main :-
    set_stream(user_output, encoding(utf8)),
    module_property(zoglog, exports(Exports)),
    findall(Name-Comment, ( member(Name/Arity, Exports), comment(Name/Arity, Comment) ), Pairs),
    sort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    pairs_values(Groups, Comments),
    list_to_set(Comments, Distinct),
    append(Distinct, All),
    list_to_set(All, Once),
    maplist(print_comment, Once).

% A name with a space is only for the code that zoglog generates.
comment(Name/Arity, Comment) :-
    \+ sub_atom(Name, _, _, _, ' '),
    functor(Head, Name, Arity),
    predicate_property(zoglog:Head, implementation_module(Module)),
    (   doc_comment(Module:Name/Arity, _, _, Text)
    ->  Comment = Text
    ;   existence_error(pldoc_comment, Module:Name/Arity)
    ).

print_comment(Comment) :-
    split_string(Comment, "\n", "", Lines),
    partition([Line]>>string_concat("%!", _, Line), Lines, Marked, Rest),
    maplist(without_margin, Marked, Modes),
    maplist(without_margin, Rest, Body),
    findall(Name, ( member(Mode, Modes), split_string(Mode, "( ", "", [Name|_]) ), Names),
    list_to_set(Names, Title),
    maplist(joined, [', ', '\n', '\n'], [Title, Modes, Body], Parts),
    format("~n## ~w~n~n```text~n~w~n```~n~w~n", Parts).

joined(Separator, Items, Text) :-
    atomic_list_concat(Items, Separator, Text).

without_margin(Line, Text) :-
    (   sub_string(Line, 4, _, 0, Text)
    ->  true
    ;   Text = ""
    ).
