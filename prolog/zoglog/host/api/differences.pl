:- module(zoglog_host_api_differences,
          [ digests/2,                  % +Root, -Text
            listings/3,                 % +Root, +Digests, -Text
            row_causes/6                % +Root, +Listings, +Text, +Parameters, +Rows, -Result
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../review/causes', [edit_causes/5, with_edits/5]).
:- use_module('../../review/edit_words', [edit_words/4]).
:- use_module('../../review/listings', [predicate_digests/2, predicate_listing/4]).
:- use_module('../bases', [requalified/3]).
:- use_module('../queries', [answer_rows/3, text_query/6]).

/** <module> Comparing two knowledge bases, as Python asks for it

Each base is read in its own engine, which alone sees the `with` block that it may be in. The new
one gives its digests, the old one lists the predicates that differ, and the new one finds causes.
*/

%!  digests(+Root, -Text:string) is det.
%!  listings(+Root, +Digests, -Text:string) is det.
%
%   Text has the digests of Root's predicates, or the listings of those that are not in Digests.

digests(Root, Text) :-
    predicate_digests(Root, Pairs),
    format(string(Text), '~k', [Pairs]).

listings(Root, Digests, Text) :-
    term_string(Theirs, Digests, [module(system)]),
    predicate_digests(Root, Ours),
    findall(Listing,
            ( member(Key-Blocks, Ours),
              ( memberchk(Key-Known, Theirs) -> Known \== Blocks ; Known = [] ),
              predicate_listing(Root, Key, Known, Listing)
            ),
            Listings),
    format(string(Text), '~k', [Listings]).

%!  row_causes(+Root, +Listings, +Text, +Parameters:list, +Rows:list, -Result:list) is det.
%
%   Result is [Found, Edits]. Found has [Old, New, Causes] for each row, as edit_causes/5 gives
%   them, where an outcome is an answer, `null`, or `false` for an error. Edits is edit_words/4 of
%   those in a cause.

row_causes(Root, Listed, Text, Parameters, Rows, [encoded(Found), Described]) :-
    term_string(Listings, Listed, [module(system)]),
    text_query(Root, Text, Parameters, Values, Names-Outputs, Goal),
    with_edits(Root, requalified(Root), Listings, Edits,
               findall([Old, New, Causes],
                       ( member(Values, Rows),
                         edit_causes(Root, Goal, Outputs, Before-After, Causes),
                         maplist(outcome_json(Names), [Before, After], [Old, New])
                       ),
                       Found)),
    findall(Id, ( member([_, _, Causes], Found), member(Cause, Causes), member(Id, Cause) ), All),
    sort(All, Ids),
    edit_words(Root, Edits, Ids, Described).

outcome_json(Names, Outcome, Json) :-
    (   Outcome = held(Values)
    ->  answer_rows(Names-Values, [], Json)
    ;   ( Outcome == failed -> Json = null ; Json = false )
    ).
