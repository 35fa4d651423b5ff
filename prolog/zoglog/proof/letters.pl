:- module(zoglog_proof_letters,
          [ proof_letter/4              % +Module, +Proof, -Reason, -Rows
          ]).
:- use_module(library(apply), [convlist/3, exclude/3, foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../program/sources', [source_json/2]).
:- use_module(causes, [requirements/4]).
:- use_module(grounds,
              [ condition_lines//3, decisive//3, grounds//3, is_exception/2, is_lookup/1,
                is_spelt/1, negated_failure/3
              ]).
:- use_module(phrases, [as_read_back/2, said/4, tidied/2, unsaid/4]).
:- use_module(quantities, [sources/2]).
:- use_module(readings).
:- use_module(reasons).
:- use_module(templates, [parts_text/3]).
:- use_module(wording, [step_goal_text/4]).

/** <module> The brief of a proof: only what decided

Under the conclusion come the requirements that were not met, or the grounds that held. Then, while
the letter has under 12 lines, each line gets the tests and exceptions that decided it, and after
those the figures that it was worked out from.

An entry is `entry(Kind, Shown, Source, Text, Below, Children)`. Below says where its Children can
be found, and they stay unbound until its turn comes.
*/

%!  proof_letter(+Module, +Proof:list, -Reason:string, -Rows:list) is det.
%
%   Rows are the brief of Proof, in the form of proof_rows/3. Both depend only on what its steps
%   show, and on the rules, so a proof that has been checked has a letter that is true.

proof_letter(Module, Proof, Reason, Rows) :-
    proof_view(Module, Proof, View),
    view_step(View, 0, step(Kind, Goal, Source, Data, _)),
    conclusion(View, Voice, Conclusion, Told),
    ( memberchk(query=_, Data) -> Shown = Told ; as_read_back(Goal, Shown) ),
    Context = View-Voice,
    (   Kind == failed
    ->  bare_condition(0, Root),
        requirements(View, Root, 50, [First|Others]),
        refusal_reason(View, First, _, Parts),
        maplist(requirement_entry(View, ""), [First|Others], Found),
        (   Voice == worded
        ->  Heading = Conclusion
        ;   append(Conclusion, [" does not hold"], Heading)
        )
    ;   main_lines(View, Voice, Lines),
        approval_reason(View, Lines, _, Parts),
        entries(Lines, Context, all, All),
        ( length(Found, 11), append(Found, _, All) -> true ; Found = All ),
        Heading = Conclusion
    ),
    parts_text(Module, Parts, Reason),
    text(View, Heading, Text),
    include(says_more(Text), Found, Main),
    length(Main, Count),
    ( Kind == failed -> suggestions(Data, Taken) ; Taken = 0 ),
    Room is 11 - Count - Taken,
    findall(Said, member(entry(_, _, _, Said, _, _), Main), Seen),
    maplist(queued(decisive), Main, Queue),
    filled(Queue, Context, [Text|Seen], Room),
    phrase(rows([entry(Kind, Shown, Source, Text, none, Main)], Module, _, 0, _), Rows).

says_more(Heading, entry(_, _, _, Text, _, _)) :-
    Text \== Heading,
    Text \== "".

suggestions(Data, Lines) :-
    (   memberchk(remedies=Texts, Data)
    ->  length(Texts, Lines)
    ;   Lines = 1                       % also for a table's rows, which suggest nothing
    ).

text(View, Parts, Text) :-
    view_module(View, Module),
    tidied(Parts, Tidy),
    parts_text(Module, Tidy, Text).

		 /*******************************
		 *           ENTRIES            *
		 *******************************/

requirement_entry(View, Lead, Requirement, entry(failed, Shown, Source, Text, unmet(Grounds), _)) :-
    Requirement = requirement(_, _, Shown, Source, Grounds),
    requirement_parts(Requirement, Parts),
    text(View, [Lead|Parts], Text).

entries(Lines, Context, Asides, Entries) :-
    convlist(entry(Context, Asides), Lines, Entries).

entry(View-_, _, line(Kind, Shown, Source, Parts, Below),
      entry(Kind, Shown, Source, Text, Own, _)) :-
    text(View, Parts, Text),
    ( Below == none -> Own = none ; Own = held(Below) ).
entry(View-_, Asides, aside(Lead, Failure),
      entry(failed, Shown, Source, Text, unmet(Grounds), _)) :-
    requirements(View, Failure, 1, [Requirement]),
    Requirement = requirement(_, _, Cause, Source, All),
    (   is_exception(View, All)
    ->  memberchk(obstacle(Obstacle), All),
        memberchk(told(Told), All),
        Grounds = [obstacle(Obstacle), told(Told)]
    ;   Asides-Lead == all-"left out: ",
        Grounds = []
    ),
    requirement_parts(Requirement, Why),
    condition_id(Failure, Id),
    (   unsaid(View, Id, Denial, Shown),
        \+ Requirement = requirement([_|_], _, _, _, _)
    ->  append([Lead|Denial], [", as "|Why], Parts)
    ;   Shown = Cause,
        ( Lead == "" -> Parts = ["an exception applies: "|Why] ; Parts = [Lead|Why] )
    ),
    text(View, Parts, Text).

queued(Pass, Entry, Pass-Entry).

% filled(+Queue, +Context, +Seen, +Room): the decisive lines of all entries come before any details.
filled([], _, _, _).
filled([Pass-Entry|Queue], Context, Seen, Room) :-
    Entry = entry(_, _, _, _, Below, Children),
    (   ( Room =< 0 ; Below == none )
    ->  Children = [],
        filled(Queue, Context, Seen, Room)
    ;   below(Pass, Below, Context, Found),
        foldl(unseen, Found, Seen-New, Known-[]),
        length(New, Count),
        (   Pass == decisive, Count =:= 0
        ->  append(Queue, [details-Entry], Later),
            filled(Later, Context, Seen, Room)
        ;   Count =< Room
        ->  Children = New,
            Left is Room - Count,
            include(opens(Context), New, Open),
            maplist(queued(decisive), Open, More),
            append(Queue, More, Later),
            filled(Later, Context, Known, Left)
        ;   ( Pass == decisive -> Shown = Room ; Shown = 0 ),
            length(Children, Shown),
            append(Children, _, New),
            Left is Room - Shown,
            filled(Queue, Context, Seen, Left)
        )
    ).

unseen(Entry, Seen-New, Known-Rest) :-
    arg(4, Entry, Text),
    ( memberchk(Text, Seen) -> Known = Seen, New = Rest ; Known = [Text|Seen], New = [Entry|Rest] ).

% A worded letter goes three levels down only for an exception.
opens(_-Voice, entry(Kind, _, _, _, _, _)) :-
    ( Voice == plain -> true ; Kind == failed ).

below(decisive, held(Condition), View-Voice, Entries) :-
    condition_id(Condition, Id),
    (   negated_failure(View, Condition, Failure)
    ->  requirements(View, Failure, 5, Requirements),
        include(tells(View, Id), Requirements, Telling),
        maplist(requirement_entry(View, ""), Telling, Entries)
    ;   ( Voice == worded ; said(View, Id, _, _) )
    ->  phrase(decisive(View, worded, Condition), Lines),
        entries(Lines, View-Voice, exceptions, Entries)
    ;   Entries = []
    ).
below(details, held(Condition), View-Outer, Entries) :-
    condition_id(Condition, Id),
    ( said(View, Id, _, _) -> Voice = worded ; Voice = Outer ),
    (   \+ view_step(View, Id, step(absent, _, _, _, _)),
        ( Voice == plain ; is_lookup(Condition) )
    ->  phrase(grounds(View, Voice, Condition), Lines),
        ( Voice == plain -> Asides = all ; Asides = exceptions ),
        include(voiced(Voice), Lines, Kept),
        entries(Kept, View-Voice, Asides, Entries)
    ;   Entries = []
    ).
below(decisive, unmet(Grounds), Context, Entries) :-
    foldl(support(Context), Grounds, Found, []),
    exclude(is_told(Grounds), Found, Entries).
below(details, unmet(_), _, []).

is_told(Grounds, entry(_, Shown, _, _, _, _)) :-
    memberchk(told(Goals), Grounds),
    member(Goal, Goals),
    Goal =@= Shown.

voiced(Voice, Line) :-
    \+ ( Voice == worded, is_spelt(Line) ).

% Under a negation, an exception always tells, and a plain failure does if nothing else is said.
tells(View, Id, requirement(_, _, _, _, Grounds)) :-
    (   is_exception(View, Grounds)
    ->  true
    ;   memberchk(origin(_), Grounds),
        view_step(View, 0, step(_, _, _, _, Premises)),
        Premises = [_, _],
        memberchk(Id, Premises)
    ).

support(Context, Ground, Entries, Rest) :-
    Context = View-Voice,
    (   Ground = other(Way)
    ->  findall(Entry, other_way(View, Way, Entry), Found)
    ;   phrase(supporting(Ground, View, Voice), Lines)
    ->  include(voiced(Voice), Lines, Kept),
        entries(Kept, Context, exceptions, Found)
    ;   Found = []
    ),
    append(Found, Rest, Entries).

supporting(instead(Near), View, _) -->
    { condition_id(Near, Id),
      said(View, Id, Parts, Shown),
      view_step(View, Id, step(_, _, Source, _, _))
    },
    [line(fact, Shown, Source, Parts, none)].
supporting(asker(Asker), View, Voice) -->
    { sources(Asker, Conditions) },
    foldl(condition_lines(View, Voice), Conditions).
supporting(obstacle(Obstacle), View, Voice) -->
    { condition_id(Obstacle, Id),
      view_step(View, Id, step(_, _, _, Data, _)),
      \+ memberchk(text=_, Data)
    },
    (   { Voice == worded }
    ->  grounds(View, Voice, Obstacle),
        decisive(View, Voice, Obstacle)
    ;   { phrase(decisive(View, Voice, Obstacle), [Line|Lines]) }
    ->  foldl(item, [Line|Lines])
    ;   grounds(View, Voice, Obstacle)
    ).
supporting(origin(Origin), View, Voice) -->
    { condition_id(Origin, Id),
      view_step(View, Id, step(Kind, _, _, _, _))
    },
    (   { memberchk(Kind, [rule, aggregate]),
          phrase(grounds(View, Voice, Origin), Lines),
          memberchk(line(_, _, _, _, _), Lines)
        }
    ->  foldl(item, Lines)
    ;   { Kind \== fact, Kind \== model }
    ->  { sources(Origin, Conditions) },
        foldl(condition_lines(View, Voice), Conditions)
    ;   []
    ).

item(Item) --> [Item].

other_way(View, Way, entry(failed, Shown, Source, Text, none, _)) :-
    requirements(View, Way, 1, [Requirement]),
    Requirement = requirement(Lead, _, Shown, Source, _),
    ( Lead == [] -> requirement_parts(Requirement, Parts) ; Parts = Lead ),
    text(View, ["also, "|Parts], Text).

		 /*******************************
		 *             ROWS             *
		 *******************************/

rows([], _, [], Id, Id) --> [].
rows([entry(Kind, Shown, Source, Text, _, Children)|Entries], Module, [Id|Ids], Id, Last) -->
    { ( var(Children) -> Children = [] ; true ),
      ( var(Shown) -> Goal = "_" ; step_goal_text(Module, Id, Shown, Goal) ),
      source_json(Source, Cited),
      ( Kind == failed -> Data = [worded= @(true)] ; Data = [] ),
      Next is Id + 1
    },
    [[Kind, Goal, Cited, Text, json(Data), Premises]],
    rows(Children, Module, Premises, Next, Later),
    rows(Entries, Module, Ids, Later, Last).
