:- module(zoglog_proof_claims,
          [ new_check/4,                % +Module, +Proof, +Settings, -Check
            setting/2,                  % +Check, ?Setting
            claim/3,                    % +Check, +Id, -Claim
            plain_step/5,               % +Check, +Id, ?Kind, +Data, -Premises
            may_be/3,                   % +Check, +Id, @Goal
            bind_as_claimed/3,          % +Check, +Id, ?Goal
            is_settled/3,               % +Check, +Id, @Goal
            shows/3,                    % +Check, +Id, @Goal
            shows_in_the_end/3,         % +Check, +Id, @Goal
            cited/3,                    % +Check, +Id, +Source
            opened/3,                   % +Check, +Id, -Calls
            closed/3,                   % +Check, +Id, +Calls
            checked/3,                  % +Check, +Id, -Calls
            deferred/2,                 % +Check, :Goal
            put_off/3,                  % +Check, :Goal, -Later
            in_full/2,                  % +Check, :Goal
            note/2,                     % +Check, +Note
            notes/2,                    % +Check, -Notes
            entered/2,                  % +Check, +Id
            spend/2,                    % +Check, +Fuel
            blame/3,                    % +Check, +Id, +Reason
            give_up/1,                  % +Check
            reject/3                    % +Check, +Id, +Reason
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/6]).
:- use_module(library(lists), [member/2]).
:- use_module(library(terms), [mapsubterms/3]).
:- use_module('../program/internals', [variant/2]).
:- use_module('../program/missing', [missing/1]).
:- use_module('../program/notation', [read_goal/3]).
:- use_module(sentences, [is_wording/1]).
:- use_module(wording, [abridged/2, goal_text/3, left_out/1, shown_goal/3]).

/** <module> What the steps of a proof claim, and how far their check has come

A step is read as `claim(Kind, Shown, Pattern, Source, Data, Words, Premises)`. Pattern is the goal
Shown with a variable for each part that its text leaves out. Words are the entries of the step's
data that sentences.pl gives, and Data the rest.

A check is a search, in which a step that does not fit just fails. All that a check learns is undone
on backtracking, except for the blame: the fault that was found furthest into the proof. Honest
proofs need almost no search, so fuel in proportion to their size bounds it.
*/

:- meta_predicate deferred(+, 0), put_off(+, 0, -), in_full(+, 0).

% Check is check(Module, Claims, Marks, Settings, Deferred, Notes, Progress, Blame, Fuel).
field(deferred, 5).
field(notes, 6).
field(progress, 7).
field(blame, 8).
field(fuel, 9).

get(Field, Check, Value) :- field(Field, Position), arg(Position, Check, Value).
set(Field, Check, Value) :- field(Field, Position), setarg(Position, Check, Value).
keep(Field, Check, Value) :- field(Field, Position), nb_setarg(Position, Check, Value).

%!  new_check(+Module, +Proof:list, +Settings:list, -Check) is det.
%!  setting(+Check, ?Setting) is semidet.
%
%   Check is a check of Proof that has not begun.

new_check(Module, Proof, Settings,
          check(Module, Claims, Marks, Settings, [], [], 0, blame(-1, 0, premises), Fuel)) :-
    foldl(step_claim(Settings), Proof, List, Widths, 0, Count),
    Claims =.. [claims|List],
    functor(Marks, marks, Count),
    foldl(plus, Widths, 0, Edges),
    Fuel is 200 * (20_000 + 20 * Edges).

step_claim(Settings, step(_, Kind, Goal, Source, All, Premises),
           claim(Kind, Shown, Pattern, Source, Data, Words, Premises), Width, Id, Next) :-
    Next is Id + 1,
    length(Premises, Width),
    shown_goal(Id, Goal, Short),
    copy_term_nat(Short, Shown),
    known_parts(Shown, Known),
    (   memberchk(version_1, Settings)
    ->  mapsubterms(any_missing, Known, Pattern)
    ;   Pattern = Known
    ),
    sorted_entries(All, Words, Rest),
    ( Id == 0 -> exclude(about_the_whole, Rest, Data) ; Data = Rest ).

% A module's name is as the user wrote it, and a stream or its like is shown by its type.
known_parts(Term, Pattern) :-
    (   compound(Term)
    ->  (   Term = Module:Inner,
            atom(Module)
        ->  Pattern = _:Known,
            known_parts(Inner, Known)
        ;   compound_name_arguments(Term, Name, Arguments),
            all_known(Arguments, Parts),
            compound_name_arguments(Pattern, Name, Parts)
        )
    ;   (   atom(Term)
        ->  left_out(Term)
        ;   blob(Term, Type),
            Type \== reserved_symbol
        )
    ->  true
    ;   Pattern = Term
    ).

all_known([], []).
all_known([Term|Terms], [Pattern|Patterns]) :-
    known_parts(Term, Pattern),
    all_known(Terms, Patterns).

% Version 1 shows every missing cell as @(none).
any_missing(Part, @(_)) :-
    Part == @(none).

as_none(Part, @(none)) :-
    missing(Part).

sorted_entries([], [], []).
sorted_entries([Key=Value|Entries], Words, Data) :-
    ( Value == true -> Entry = (Key= @(true)) ; Entry = (Key=Value) ),
    (   is_wording(Entry)
    ->  Words = [Entry|Said], Data = Rest
    ;   Entry == (cut= @(true))         % which claims nothing
    ->  Words = Said, Data = Rest
    ;   Words = Said, Data = [Entry|Rest]
    ),
    sorted_entries(Entries, Said, Rest).

about_the_whole(Key=_) :-
    memberchk(Key, [answers, derived, fingerprint, missing, query, remedies]).

setting(check(_, _, _, Settings, _, _, _, _, _), Setting) :-
    memberchk(Setting, Settings).

%!  claim(+Check, +Id, -Claim) is semidet.

claim(check(_, Claims, _, _, _, _, _, _, _), Id, Claim) :-
    succ(Id, Position),
    arg(Position, Claims, Claim).

%!  plain_step(+Check, +Id, ?Kind, +Data:list, -Premises:list) is semidet.
%
%   Step Id cites no source, and has no data but some of Data.

plain_step(Check, Id, Kind, Data, Premises) :-
    claim(Check, Id, claim(Kind, _, _, none, Claimed, _, Premises)),
    forall(member(Entry, Claimed), memberchk(Entry, Data)).

		 /*******************************
		 *            GOALS             *
		 *******************************/

%!  may_be(+Check, +Id, @Goal) is semidet.
%!  bind_as_claimed(+Check, +Id, ?Goal) is semidet.
%!  is_settled(+Check, +Id, @Goal) is semidet.
%
%   Goal may yet become what step Id shows; is made to; or is that already, and ground. None takes
%   more time for a larger Goal.

may_be(Check, Id, Goal) :-
    claim(Check, Id, claim(_, _, Pattern, _, _, _, _)),
    ( \+ Goal \= Pattern -> true ; known_in_part(Check, Goal, Pattern) ).

% Goal holds the result of a side effect, of which the proof shows only the start.
known_in_part(Check, Goal, Pattern) :-
    setting(Check, trusting),
    abridged(Goal, Short),
    known_parts(Short, Known),
    \+ variant(Short, Known),
    \+ Known \= Pattern.

bind_as_claimed(Check, Id, Goal) :-
    claim(Check, Id, claim(_, _, Pattern, _, _, _, _)),
    copy_term(Pattern, Goal).

is_settled(Check, Id, Goal) :-
    claim(Check, Id, claim(_, _, Pattern, _, _, _, _)),
    Goal == Pattern.

%!  shows(+Check, +Id, @Goal) is semidet.
%
%   Step Id shows Goal as it is now.

shows(Check, Id, Goal) :-
    (   plainly_shows(Check, Id, Goal)
    ->  true
    ;   claim(Check, Id, claim(_, _, Pattern, _, _, _, _)),
        known_in_part(Check, Goal, Pattern)
    ->  true
    ;   claim(Check, Id, claim(_, Shown, _, _, _, _, _)),
        ( setting(Check, version_1) -> mapsubterms(as_none, Goal, Then) ; Then = Goal ),
        shown_goal(Id, Then, Short),
        arg(1, Check, Module),
        read_back(Module, Short, Read),
        read_back(Module, Shown, Claimed),
        variant(Read, Claimed)
    ).

plainly_shows(Check, Id, Goal) :-
    claim(Check, Id, claim(_, Shown, Pattern, _, _, _, _)),
    (   Goal == Pattern
    ->  true
    ;   shown_goal(Id, Goal, Short),
        variant(Short, Shown)
    ).

read_back(Module, Goal, Read) :-
    goal_text(Module, Goal, Text),
    catch(read_goal(Module, Text, Read),
          error(syntax_error(_), _),
          Read = Text).

%!  shows_in_the_end(+Check, +Id, @Goal) is det.
%
%   Step Id must show Goal as it is now, or as later goals leave it.

shows_in_the_end(Check, Id, Goal) :-
    (   plainly_shows(Check, Id, Goal)
    ->  true
    ;   deferred(Check, ( shows(Check, Id, Goal) -> true ; blame(Check, Id, differs) ))
    ).

%!  cited(+Check, +Id, +Source) is det.
%
%   What step Id cites is at Source now.

cited(Check, Id, Source) :-
    claim(Check, Id, claim(_, _, _, Cited, _, _, _)),
    ( ( Cited == Source ; Cited == none ) -> true ; note(Check, moved(Id, Source)) ).

		 /*******************************
		 *           PROGRESS           *
		 *******************************/

%!  opened(+Check, +Id, -Calls:list) is det.
%!  closed(+Check, +Id, +Calls:list) is det.
%!  checked(+Check, +Id, -Calls:list) is semidet.
%
%   The check of step Id's premises begins, ends, or has ended before. Calls are the goals, as they
%   were called, of which the step is known to be a solution.

opened(Check, Id, Calls) :-
    mark(Check, Id, Marks, Position, Mark),
    (   Mark == open
    ->  reject(Check, Id, circular)
    ;   ( var(Mark) -> Calls = [] ; Calls = Mark ),
        setarg(Position, Marks, open)
    ).

closed(Check, Id, Calls) :-
    mark(Check, Id, Marks, Position, _),
    setarg(Position, Marks, Calls).

checked(Check, Id, Calls) :-
    mark(Check, Id, _, _, Mark),
    is_list(Mark),
    Calls = Mark.

mark(Check, Id, Marks, Position, Mark) :-
    arg(3, Check, Marks),
    succ(Id, Position),
    arg(Position, Marks, Mark).

%!  deferred(+Check, :Goal) is det.
%!  put_off(+Check, :Goal, -Later) is nondet.
%!  in_full(+Check, :Goal) is nondet.
%
%   deferred/2 puts Goal off until the variables have their final values. put_off/3 calls Goal, and
%   Later is all that it put off. in_full/2 calls both.

deferred(Check, Goal) :-
    get(deferred, Check, Goals),
    set(deferred, Check, [Goal|Goals]).

put_off(Check, Goal, Later) :-
    get(deferred, Check, Outer),
    set(deferred, Check, []),
    call(Goal),
    get(deferred, Check, Inner),
    set(deferred, Check, Outer),
    ( Inner == [] -> Later = true ; Later = zoglog_proof_claims:all_hold(Inner) ).

in_full(Check, Goal) :-
    put_off(Check, Goal, Later),
    call(Later).

:- public all_hold/1.

all_hold([]).
all_hold([Goal|Goals]) :-
    once(Goal),
    all_hold(Goals).

%!  note(+Check, +Note) is det.
%!  notes(+Check, -Notes:list) is det.
%
%   Note is moved(Id, Source); trusted(Id), for a step that was taken as claimed; or worded(Id), for
%   one whose words have been checked. The latest is first.

note(Check, Note) :-
    get(notes, Check, Notes),
    set(notes, Check, [Note|Notes]).

notes(Check, Notes) :-
    get(notes, Check, Notes).

%!  entered(+Check, +Id) is semidet.
%!  spend(+Check, +Fuel:integer) is det.
%
%   The check has come to step Id, or has passed over a solution. Either may use the last fuel.

entered(Check, Id) :-
    claim(Check, Id, _),
    get(progress, Check, Before),
    Progress is Before + 1,
    set(progress, Check, Progress),
    spend(Check, 200).

spend(Check, Spent) :-
    get(fuel, Check, Before),
    Fuel is Before - Spent,
    ( Fuel > 0 -> keep(fuel, Check, Fuel) ; give_up(Check) ).

%!  blame(+Check, +Id, +Reason) is failure.
%!  give_up(+Check) is det.
%!  reject(+Check, +Id, +Reason) is det.
%
%   Step Id does not fit on this path. give_up/1 rejects the step that was blamed furthest in.
%
%   @error zoglog(verification, bad_step(Id, Goal, Source, Reason))

blame(Check, Id, Reason) :-
    get(progress, Check, Progress),
    get(blame, Check, blame(Furthest, _, _)),
    Progress > Furthest,
    keep(blame, Check, blame(Progress, Id, Reason)),
    fail.

give_up(Check) :-
    get(blame, Check, blame(_, Id, Reason)),
    reject(Check, Id, Reason).

reject(Check, Id, Reason) :-
    claim(Check, Id, claim(_, Shown, _, Source, _, _, _)),
    arg(1, Check, Module),
    abridged(Shown, Short),
    goal_text(Module, Short, Text),
    throw(error(zoglog(verification, bad_step(Id, Text, Source, Reason)), _)).
