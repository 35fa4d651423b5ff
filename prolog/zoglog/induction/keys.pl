:- module(zoglog_induction_keys,
          [ keyed/5                     % +Count, +Head0, +Predicates0, -Head, -Predicates
          ]).
:- use_module(library(apply), [include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(ordsets), [ord_intersection/3]).
:- use_module(background, [fits/4, place_goal/4]).
:- use_module(limits, [bounded/2]).

/** <module> Which integers name things, and which measure them

Shared atoms show that two arguments have one type, but shared integers do not: case 3 has nothing
to do with a score of 3. Where the examples are numbered, the facts that start with those numbers
are their anchors, and each other place is judged by whether its values are the anchors' too. Small
integers are everywhere, so it is the higher ones that count.
*/

%!  keyed(+Count, +Head0:list, +Predicates0:list, -Head:list, -Predicates:list) is det.
%
%   The columns of the head of Count examples, and the places of the predicates, now have the roles
%   that background.pl lists.

keyed(Count, Head0, Predicates0, Head, Predicates) :-
    Head0 = [First|_],
    get_dict(sample, First, Keys),
    (   maplist(integer, Keys),
        length(Keys, Length),
        Half is Length // 2,
        length(Lower, Half),
        append(Lower, High, Keys),
        include(is_anchor(High), Predicates0, Possible),
        Possible \== []
    ->  (   Length < 20,
            include(starts_with(Keys, 0.6), Possible, [_|_])
        ->  include(starts_with(Keys, 0.25), Possible, Anchors)
        ;   Anchors = Possible
        ),
        Known = keys(Keys, High, Anchors),
        maplist(sorted_out(Known), Predicates0, Predicates)
    ;   Known-Predicates = none-Predicates0
    ),
    maplist(typed(Known, Count, Predicates), Head0, Head).

is_anchor(High, Predicate) :-
    Predicate = predicate(_, _, [Place, _|_]),
    arg(4, Place, [_|_]),
    \+ arg(2, Place, ignored),
    \+ of_one_type(Predicate),
    has_high(High, Predicate, Place).

% A few low numbers are in any table, so those that have little else are preferred.
starts_with(Keys, Least, predicate(_, _, [place(_, _, _, Sample)|_])) :-
    likeness(Keys, Sample, Share),
    Share > Least.

% As in a table of successors, or a graph.
of_one_type(predicate(_, _, [place(_, plain, _, Sample)|Places])) :-
    forall(member(place(_, _, _, Other), Places), ( likeness(Sample, Other, Share), Share > 0.6 )).

likeness(One, Other, Share) :-
    ord_intersection(One, Other, Both),
    maplist(length, [One, Other, Both], [A, B, Shared]),
    Share is Shared / max(1, A + B - Shared).

has_high(High, Predicate, Place) :-
    include(has(Predicate, Place), High, Found),
    length(High, Count),
    length(Found, Hits),
    Hits >= min(2, Count).

has(Predicate, Place, Value) :-
    place_goal(Predicate, Place, Value, Goal),
    \+ \+ bounded(Goal, 20 000).

are_keys(keys(Keys, _, Anchors), Values) :-
    forall(member(Value, Values),
           (   memberchk(Value, Keys)
           ;   member(Anchor, Anchors),
               arg(3, Anchor, [Place|_]),
               has(Anchor, Place, Value)
           )).

sorted_out(Known, Predicate, predicate(Name, Kind, Places)) :-
    Predicate = predicate(Name, Kind, Before),
    (   Before = [place(_, _, _, [_|_]), _|_]
    ->  maplist(place_sorted_out(Known, Predicate), Before, Places)
    ;   Places = Before
    ).

place_sorted_out(Known, Predicate, Place, place(Index, Role, Reach, Sample)) :-
    Place = place(Index, Before, Reach, Sample),
    Known = keys(_, High, Anchors),
    (   Before \== plain
    ->  Role = Before
    ;   Index =:= 1,
        memberchk(Predicate, Anchors)
    ->  Role = key
    ;   of_one_type(Predicate)
    ->  arg(3, Predicate, Places),
        (   forall(member(place(_, _, _, Values), Places), are_keys(Known, Values)),
            has_high(High, Predicate, Place)
        ->  Role = key
        ;   Role = amount
        )
    ;   are_keys(Known, Sample),
        has_high(High, Predicate, Place)
    ->  Role = either
    ;   Role = amount
    ).

% An integer that names something has no size: ids are often given out class by class.
typed(Known, Count, Predicates, Column, Typed) :-
    column{name: head(Index), sample: Sample, groups: Groups} :< Column,
    (   maplist(integer, Sample),
        member(Predicate, Predicates),
        Predicate = predicate(_, Kind, Places),
        ( Kind == facts -> true ; Index =:= 1, length(Groups, Count) ),
        member(Place, Places),
        ( Index =:= 1 -> true ; names_things(Known, Predicates, Sample, Place) ),
        fits(head, Sample, Predicate, Place)
    ->  ( Index =:= 1 -> Role = key ; Role = head )
    ;   Role = plain
    ),
    put_dict(role, Column, Role, Typed).

names_things(_, _, _, place(_, reference(_), _, _)).
names_things(none, _, _, place(1, plain, _, _)).
names_things(Known, Predicates, Sample, place(_, key, _, Keys)) :-
    are_keys(Known, Sample),
    likeness(Sample, Keys, Share),
    \+ ( member(predicate(_, _, Places), Predicates),
         member(place(_, amount, _, Amounts), Places),
         likeness(Sample, Amounts, Closer),
         Closer > Share
       ).
