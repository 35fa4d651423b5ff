:- module(zoglog_induction_background,
          [ background/5,               % +Module, +Target, +Options, -Predicates, -Unsafe
            described/4,                % +Module:Name/Arity, +Kind, +Options, -Predicate
            fits/4,                     % +Role, +Values, +Predicate, +Place
            place_goal/4                % +Predicate, +Place, ?Value, -Goal
          ]).
:- use_module(library(apply), [exclude/3, maplist/2, partition/4]).
:- use_module(library(lists), [append/3, member/2, nth1/3, subtract/3]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(library(ordsets), [ord_intersect/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../program/columns', [named_places/4, table_columns/3]).
:- use_module('../program/effects', [effect_free/1, reachable/2]).
:- use_module('../program/missing', [missing/1]).
:- use_module('../program/predicates', [predicate_kind/2, user_predicate/3]).
:- use_module(limits, [bounded/2]).

/** <module> The predicates that rules may use, and the types of their arguments

A predicate is predicate(Module:Name, Kind, Places). Kind is `facts`, `rules`, `checks` for rules
that need their arguments bound, or invented(Clauses). Each argument is a
place(Index, Role, Reach, Sample).

A variable may go in a place if they share a value. Small integers are shared by accident, so for
numbers their roles must agree too.

  | `key`             | has the integers that identify the examples |
  | `amount`          | has integers that are not those |
  | `either`          | has integers that may be those |
  | reference(Entity) | a named column that identifies something, such as `customer_id` |
  | `quantity`        | any other named column |
  | `plain`           | any other argument |
  | `ignored`         | not to be read |

Reach is `unique` if a value picks one fact, `narrow` if it picks a few, and otherwise `broad`.
*/

%!  background(+Module, +Target, +Options, -Predicates:list, -Unsafe:list) is det.
%
%   Predicates may be used in rules for Target, a Name/Arity. They neither call it nor have side
%   effects. Unsafe are the Name/Arity that may have some. Options are those of induce/4, and:
%
%     | names(Names)       | of the head's variables |
%     | label_column(Name) | a column that has the answer, in any table |
%     | hidden(Predicates) | those that hold the examples |
%     | admit(Check)       | call(Check, Head) holds of the predicates that may be run |

background(Module, Target, Options, Predicates, Unsafe) :-
    findall(Arity-Name, visible(Module, Name/Arity), Found),
    sort(Found, Sorted),
    findall(Name/Arity, member(Arity-Name, Sorted), All),
    option(predicates(Wanted), Options, All),
    option(ignore(Ignored), Options, []),
    maplist(known(All), Wanted),
    maplist(ignorable(Module, All), Ignored),
    findall(Each,
            ( member(Each, All),
              among(Wanted, Each),
              \+ among(Ignored, Each),
              \+ ( option(hidden(Hidden), Options), among(Hidden, Each) ),
              \+ calls(Module, Each, Target)
            ),
            Chosen),
    partition(safe(Module, Options), Chosen, Safe, Unsafe),
    findall(Predicate,
            ( member(Each, Safe),
              kind(Module:Each, Kind),
              described(Module:Each, Kind, Options, Predicate)
            ),
            Described),
    partition(is_facts, Described, Facts, Rules),
    append(Facts, Rules, Predicates).           % so that slow rules cannot take all of the time

is_facts(predicate(_, facts, _)).

visible(Module, Name/Arity) :-
    current_predicate(Name, Module:Head),
    functor(Head, Name, Arity),
    Arity > 0,
    \+ sub_atom(Name, 0, _, _, $),
    user_predicate(Module, Head, _),
    \+ ( Module == user, predicate_property(user:Head, multifile) ).    % SWI-Prolog's hooks

among(Listed, Name/Arity) :-
    ( memberchk(Name, Listed) -> true ; memberchk(Name/Arity, Listed) ).

known(All, Wanted) :-
    (   ( memberchk(Wanted, All) ; memberchk(Wanted/_, All) )
    ->  true
    ;   throw(error(zoglog(input, no_background(Wanted)), _))
    ).

ignorable(Module, All, Ignored) :-
    (   table_columns(Module, Table, _),
        column_index(Module, Table, Ignored, _)
    ->  true
    ;   known(All, Ignored)
    ).

column_index(Module, Table, Column, Index) :-
    Keys =.. [Table, Column],
    named_places(Module, Keys, _, [Index]).

calls(Module, Name/Arity, Target) :-
    (   Name/Arity == Target
    ->  true
    ;   functor(Head, Name, Arity),
        reachable(Module:Head, Reached),
        memberchk(_:Target, Reached)
    ).

safe(Module, Options, Name/Arity) :-
    functor(Head, Name, Arity),
    effect_free(Module:Head),
    forall(option(admit(Admit), Options), call(Admit, Head)).

kind(Module:Name/Arity, Kind) :-
    functor(Head, Name, Arity),
    user_predicate(Module, Head, Definer),
    (   predicate_kind(Definer:Head, facts),
        \+ ( limit(20, Module:Head), \+ ground(Head) )
    ->  Kind = facts
    ;   bounded(Module:Head, 20 000),
        ground(Head)
    ->  Kind = rules
    ;   Kind = checks
    ).

%!  described(+Indicator, +Kind, +Options, -Predicate) is det.

described(Module:Name/Arity, Kind, Options, predicate(Module:Name, Kind, Places)) :-
    functor(Head, Name, Arity),
    (   Kind == facts
    ->  findall(Head, limit(300, Module:Head), Facts)
    ;   Kind == rules,
        bounded(findall(Head, limit(300, Module:Head), Facts), 300 000),
        ground(Facts)
    ->  true
    ;   Facts = []
    ),
    findall(place(Index, Role, Reach, Sample),
            ( between(1, Arity, Index),
              findall(Value, ( member(Fact, Facts), arg(Index, Fact, Value) ), Values),
              sort(Values, Sample),
              role(Module:Head, Index, Options, Role),
              reach(Kind-Arity, Index-Role, Values, Sample, Reach)
            ),
            Places).

role(Module:Head, Index, Options, Role) :-
    functor(Head, Name, Arity),
    (   table_columns(Module, Name, Columns),
        length(Columns, Arity)
    ->  (   ( option(ignore(Ignored), Options), member(Hidden, Ignored)
            ; option(label_column(Hidden), Options)
            ),
            column_index(Module, Name, Hidden, Index)
        ->  Role = ignored
        ;   nth1(Index, Columns, Column),
            named_role(Module, Name, Index, Column, Options, Role)
        )
    ;   Role = plain
    ).

named_role(Module, Table, Index, Column, Options, Role) :-
    words(Column, Words),
    subtract(Words, ["id", "key", "no", "nr", "code", "ref"], Rest),
    (   Rest == []
    ->  Role = reference(Table)
    ;   Rest = [Word],
        table_columns(Module, Other, _),
        words(Other, [Name]),
        ( Name == Word ; string_concat(Word, "s", Name) )
    ->  Role = reference(Other)
    ;   (   Rest \== Words
        ;   Index =:= 1
        ;   option(names(Names), Options),
            member(Variable, Names),
            words(Variable, Words)
        )
    ->  Role = reference(_)
    ;   Role = quantity
    ).

words(Name, Words) :-
    string_lower(Name, Lower),
    split_string(Lower, "_ -.", "", Words).

reach(Kind-Arity, Index-Role, Values, Sample, Reach) :-
    length(Values, Seen),
    length(Sample, Distinct),
    (   Seen =:= 0
    ->  Reach = narrow
    ;   Kind == rules,                  % which would try every case to find the value
        Index > 1,
        Seen > 50
    ->  Reach = broad
    ;   Distinct =:= Seen
    ->  Reach = unique
    ;   (   Index =:= 1, Distinct > 1
        ;   Role = reference(_)
        ;   Arity =< 3, Seen < 300, Distinct * 8 >= Seen
        ;   Distinct * 4 >= Seen
        )
    ->  Reach = narrow
    ;   Reach = broad
    ).

%!  fits(+Role, +Values:list, +Predicate, +Place) is semidet.
%
%   A variable that has the ordered Values may go in Place. Role is that of the place that it came
%   from, or `head`.

fits(Role, All, Predicate, Place) :-
    Place = place(_, Wanted, Reach, Sample),
    Wanted \== ignored,
    ( \+ agree(Role, Wanted, Place) -> exclude(number, All, Values) ; Values = All ),
    Predicate = predicate(_, Kind, _),
    place_goal(Predicate, Place, Value, Goal),
    (   ord_intersect(Values, Sample)
    ->  true
    ;   Reach == broad
    ->  fail
    ;   Kind \== facts
    ->  \+ \+ ( limit(40, member(Value, Values)),
                \+ bounded(\+ catch(Goal, error(type_error(_, _), _), fail), 5000)
              )
    ;   \+ \+ ( member(Value, Values), \+ missing(Value), Goal )
    ).

agree(_, plain, _).
agree(_, either, _).
agree(Role, amount, _) :-
    Role \== key.
agree(Role, key, _) :-
    memberchk(Role, [key, either, head, reference(_)]).
agree(Role, reference(Entity), _) :-
    memberchk(Role, [key, either, head, plain, reference(Entity)]).
agree(quantity, reference(Entity), place(_, _, unique, _)) :-
    var(Entity).

%!  place_goal(+Predicate, +Place, ?Value, -Goal) is det.
%
%   Goal calls Predicate with Value in Place, and with nothing else bound.

place_goal(predicate(Module:Name, _, Places), place(Index, _, _, _), Value, Module:Goal) :-
    length(Places, Arity),
    functor(Goal, Name, Arity),
    arg(Index, Goal, Value).
