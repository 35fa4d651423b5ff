:- module(zoglog_host_test_blocks,
          [ test_block/6,               % @Directive, +Module, +Source, +Path, +Offset, -Block
            test_directive/5            % @Directive, +Names, +Module, +Path, -Declarations
          ]).
:- use_module('../program/modules', [module_alias/3]).
:- use_module(bases, [sandboxed/1]).
:- autoload('../proof/wording', [goal_text/3]).
:- autoload(library(apply), [maplist/2]).
:- autoload(library(error), [must_be/2]).

/** <module> A file's tests, as the loader meets them

They are no part of its rules. The loader only notes them, as declarations, and unit_tests.pl loads
and runs them when it is asked to.

  | tests(Unit, Options, Parent, Path, Line, Text) | a plunit block in the module called Parent |
  | test_cases(Goal, Path)                         | a goal's text, and a table of its results |
*/

%!  test_block(@Directive, +Module, +Source, +Path, +Offset:integer, -Declaration) is semidet.
%
%   Directive, just read from Source, begins a block. Source is a Stream-Text, and is read to the
%   block's end. The lines of Text are Offset further on in Path.

test_block(Directive, Module, In-Text, Path, Offset, Declaration) :-
    Declaration = tests(Unit, Options, Parent, Path, Line, Block),
    nonvar(Directive),
    ( Directive = begin_tests(Unit) -> Options = [] ; Directive = begin_tests(Unit, Options) ),
    once(module_alias(_, Parent, Module)),
    line_count(In, Count),
    Line is Count + Offset,
    character_count(In, Start),
    block_end(In, Module, Unit, End),
    Length is End - Start,
    sub_string(Text, Start, Length, _, Block).

% A term may need operators that the block itself declares.
block_end(In, Module, Unit, End) :-
    repeat,
    read_term(In, Term, [module(Module), term_position(Position), syntax_errors(quiet)]),
    (   Term == end_of_file
    ->  throw(error(zoglog(input, no_end_tests(Unit)), _))
    ;   subsumes_term((:- end_tests(_)), Term)
    ),
    !,
    stream_position_data(char_count, Position, End).

%!  test_directive(@Directive, +Names:list, +Module, +Path, -Declarations:list) is semidet.
%
%   Directive, whose variables are called Names, belongs to the tests of the file Path. Loading a
%   file never runs its tests, and library(plunit) would hide our run_tests/0 behind one that sees
%   none of them.

test_directive(Directive, Names, Module, Path, Declarations) :-
    nonvar(Directive),
    (   Directive = test_cases(Goal, File)
    ->  module_alias(Root, _, Module),
        ( sandboxed(Root) -> throw(error(zoglog(prolog, unsafe(test_cases/2)), _)) ; true ),
        must_be(callable, Goal),
        copy_term(Goal-Names, Named-Copies),
        maplist(named, Copies),
        goal_text(Module, Named, Text),
        ( is_absolute_file_name(Path) -> file_directory_name(Path, Folder) ; Folder = '.' ),
        absolute_file_name(File, Table, [relative_to(Folder)]),
        Declarations = [test_cases(Text, Table)]
    ;   passed_over(Known),
        subsumes_term(Known, Directive),
        \+ ( Known == run_tests, predicate_property(Module:Known, implementation_module(Module)) )
    ->  Declarations = []
    ).

named(Name='$VAR'(Name)).

passed_over(run_tests).
passed_over(run_tests(_)).
passed_over(initialization(run_tests)).
passed_over(use_module(library(plunit))).
passed_over(use_module(library(plunit), _)).
passed_over(ensure_loaded(library(plunit))).

:- multifile prolog:error_message//1.

prolog:error_message(zoglog(_, no_end_tests(Unit))) -->
    [ 'This block has no `:- end_tests(~q).`'-[Unit] ].
