:- module(zoglog_proof_english,
          [ negated/2,                  % +Parts, -Negated
            without_blanks/2,           % +Parts0, -Parts
            mid_sentence/2,             % +Parts0, -Parts
            joined_clauses/2,           % +Clauses, -Parts
            name_sentence/4,            % +Name, +Slots, +Holds, -Parts
            name_words/2,               % +Name, -Text
            copula/2,                   % +Noun, -Verb
            currency_sign/2             % +Text, -Sign
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3]).
:- use_module(library(lists), [append/2, append/3, last/2, member/2]).

/** <module> The little English that zoglog knows

A sentence is a list of parts, as in templates.pl. Here it is read as a list of words, each of which
is the list of the parts between two spaces. A blank is a slot whose value is unbound.

A sentence is negated at its verb only if it plainly has one verb, and nothing that a negation would
turn awry. Any other is prefixed with "it is not so that", which is clumsy but never wrong. An
unknown number is never turned into "not any", which a reader would take for zero.
*/

%!  negated(+Parts:list, -Negated:list) is det.
%
%   Negated says that Parts is not so, whatever fills its blanks.

negated(Parts, Negated) :-
    parts_words(Parts, Words),
    (   append(_, [Before, Word|Rest], Words),
        blank(Word),
        (   Before = [Verb], memberchk(Verb, ["is", "are", "was", "were", "as"])
        ;   Before \== ["of"], without_period(Rest, Rest), noun_follows(Rest)
        )
    ->  append([["no value fits \""], Parts, ["\""]], Negated)
    ;   negated_words(Words, Others)
    ->  words_parts(Others, Denial),
        without_blanks(Denial, Negated)
    ;   mid_sentence(Parts, Clause),
        without_blanks(["it is not so that "|Clause], Negated)
    ).

negated_words(Words, Negated) :-
    \+ ( member(Word, Words), member(Text, Word), string(Text), compound_sentence(Text) ),
    (   Words = [[Person], [Verb]|Rest], listed(Person, "i they we you"), known_verb(Verb)
    ->  Subject = [[Person]]
    ;   first_verb(Words, Subject, Verb, Rest)
    ),
    \+ first_verb(Rest, _, _, _),
    \+ ( member(Word, Subject), blank(Word) ),
    (   Subject = [[First]|Others],
        listed(First, "all both every everybody everyone everything")
    ->  string_lower(First, Lower),
        append([[["not"], [Lower]], Others, [[Verb]], Rest], Negated)
    ;   Subject \== [],
        \+ ( member([Text], Subject), quantifier(Text) ),
        \+ ( Rest = [[Next]|_], listed(Next, "no only") ),
        denied_verb(Verb, Rest, Denied),
        append(Subject, [[Denied]|Rest], Negated)
    ).

compound_sentence(Text) :-
    (   listed(Text, "already also because but if never not still unless when")
    ->  true
    ;   sub_string(Text, _, 1, 0, Mark),
        memberchk(Mark, [",", ";", ":"])
    ).

quantifier(Text) :-
    listed(Text, "all and any anyone each every few many most no nobody none nothing one only \c
                  or some somebody someone something").

first_verb(Words, Subject, Verb, Rest) :-
    append(Subject, [[Verb]|Rest], Words),
    string(Verb),
    ( auxiliary(Verb) ; base_form(Verb, _) ),
    \+ ( last(Subject, [Before]), listed(Before, "a an her his its my of our the their your") ),
    !.

auxiliary(Verb) :-
    listed(Verb, "am are can could had has have is may must should was were will would").

denied_verb(Verb, Rest, Denied) :-
    (   base_form(Verb, Base)
    ->  string_concat("does not ", Base, Denied)
    ;   known_verb(Verb)
    ->  string_concat("do not ", Verb, Denied)
    ;   Verb == "can"
    ->  Denied = "cannot"
    ;   memberchk(Verb-Have, ["has"-"does not have", "have"-"do not have", "had"-"did not have"]),
        \+ ( Rest = [[Next]|_], participle(Next) )
    ->  Denied = Have
    ;   \+ listed(Verb, "must should"),
        string_concat(Verb, " not", Denied)
    ).

participle(Word) :-
    string(Word),
    (   sub_string(Word, _, _, 0, "ed")
    ->  true
    ;   listed(Word, "been done given gone held left lost made met paid run seen sent taken won")
    ).

base_form(Verb, Base) :-
    member(Ending-Stem, ["s"-"", "es"-"", "ies"-"y"]),
    string_concat(Start, Ending, Verb),
    string_concat(Start, Stem, Base),
    known_verb(Base),
    !.

known_verb(Base) :-
    listed(Base, "accept agree allow apply belong call come comply contain cost count cover \c
                  depend earn equal exceed exist fail fall fit follow get give go hold import \c
                  include inherit know lead like live make manage match meet need offer owe own \c
                  pass pay permit qualify reach read receive rent require run satisfy score show \c
                  speak take teach use want work").

listed(Word, List) :-
    string(Word),
    string_lower(Word, Lower),
    split_string(List, " ", "", Words),
    memberchk(Lower, Words).

%!  without_blanks(+Denial0:list, -Denial:list) is det.
%
%   Denial has words for the blanks of a negative sentence. An amount that only describes a noun is
%   left out: "does not get a grant of $_ a month" becomes "does not get a grant".

without_blanks(Parts0, Parts) :-
    (   blank(Parts0)
    ->  parts_words(Parts0, Words0),
        blanks_worded(Words0, Words),
        words_parts(Words, Parts)
    ;   Parts = Parts0
    ).

blanks_worded([], []).
blanks_worded([Word|Words], Worded) :-
    (   Word == ["of"],
        Words = [Next|Later],
        blank(Next),
        amount(Next),
        without_period(Later, Rest),
        \+ noun_follows(Rest)
    ->  blanks_worded(Rest, Worded)
    ;   blank(Word)
    ->  without_period(Words, Rest),
        (   noun_follows(Rest)
        ->  Any = "any"
        ;   amount(Word)
        ->  Any = "any amount"
        ;   Any = "anything"
        ),
        (   last(Word, End), string(End), sub_string(End, _, 1, 0, Mark), char_type(Mark, punct),
            Mark \== "%"
        ->  Worded = [[Any, Mark]|Others]
        ;   Worded = [[Any]|Others]
        ),
        blanks_worded(Rest, Others)
    ;   Worded = [Word|Others],
        blanks_worded(Words, Others)
    ).

blank(Parts) :-
    member(slot(_, Value, _), Parts),
    var(Value),
    !.

amount(Word) :-
    (   Word = [Text|_], currency_sign(Text, _)
    ->  true
    ;   member(slot(Style, _, _), Word),
        \+ memberchk(Style, ["~w", "~q", "~a", "~s", date])
    ->  true
    ).

without_period(Words, Rest) :-
    (   Words = [[Each], [Period]|Later],
        listed(Each, "a an each per"),
        listed(Period, "day hour month week year")
    ->  Rest = Later
    ;   Rest = Words
    ).

noun_follows([[Next|_]|Words]) :-
    string(Next),
    \+ first_verb([[Next]|Words], [], _, _),
    \+ listed(Next, "a after an and as at before by for from in of on or the to under with").

%!  currency_sign(+Text, -Sign:string) is semidet.
%
%   Text ends with the Sign of a currency.

currency_sign(Text, Sign) :-
    string(Text),
    sub_string(Text, _, 1, 0, Sign),
    string_code(1, Sign, Code),
    ( Code == 0'$ ; between(0xA3, 0xA5, Code) ; between(0x20A0, 0x20BF, Code) ),
    !.

%!  mid_sentence(+Parts0:list, -Parts:list) is det.
%
%   Parts can follow "because": it has no capital that is not a name's, and no full stop.

mid_sentence(Parts0, Parts) :-
    (   Parts0 = [Start|Rest],
        string(Start),
        once(sub_string(Start, Length, _, _, " ")),
        sub_string(Start, 0, Length, After, First),
        memberchk(First, ["A", "All", "An", "Every", "Everyone", "It", "No", "The", "There",
                          "These", "This", "We", "You", "Your"])
    ->  string_lower(First, Lower),
        sub_string(Start, Length, After, 0, Others),
        string_concat(Lower, Others, Lowered),
        Parts1 = [Lowered|Rest]
    ;   Parts1 = Parts0
    ),
    (   last(Parts1, End),
        string(End),
        string_concat(Open, ".", End)
    ->  once(append(Front, [_], Parts1)),
        append(Front, [Open], Parts)
    ;   Parts = Parts1
    ).

%!  joined_clauses(+Clauses:list(list), -Parts:list) is semidet.
%
%   Parts are "A, B and C". Fails if there are no Clauses.

joined_clauses([First|Others], Parts) :-
    (   Others == []
    ->  Parts = First
    ;   ( Others = [_] -> Link = " and " ; Link = ", " ),
        joined_clauses(Others, Rest),
        append(First, [Link|Rest], Parts)
    ).

%!  name_sentence(+Name, +Slots:list, +Holds:boolean, -Parts:list) is semidet.
%
%   A goal's Name plainly says something of its first argument, as `barred`, `has_licence` and
%   `owns` do. Parts say that it Holds of the arguments in Slots, or that it does not.

name_sentence(Name, [Subject|Objects], Holds, [Subject, Phrase|Rest]) :-
    name_words(Name, Text),
    split_string(Text, " ", "", [First|Others]),
    (   ( auxiliary(First) ; base_form(First, _) )
    ->  Verb-Words = First-Others
    ;   Objects == [],
        member(Ending, ["ed", "able", "ible"]),
        sub_string(First, Stem, _, 0, Ending),
        Stem > 3,
        ( Others == [] ; Others = [Next|_], listed(Next, "as at by for from in on to") )
    ->  Verb-Words = "is"-[First|Others]
    ),
    (   Objects = [Object]
    ->  ( Words == [] ; last(Words, Last), listed(Last, "at by for from in of on to with") ),
        Rest = [" ", Object]
    ;   Objects-Rest = []-[]
    ),
    findall([Word], member(Word, Words), Following),
    ( Holds == true -> Said = Verb ; denied_verb(Verb, Following, Said) ),
    atomic_list_concat(["", Said|Words], ' ', Joined),
    atom_string(Joined, Phrase),
    !.

%!  name_words(+Name, -Text:string) is det.
%
%   Text is the Name of a column, variable or predicate in words: `PerChild` is "per child".

name_words(Name, Text) :-
    atom_chars(Name, Characters),
    spaced(Characters, Spaced),
    string_chars(Split, Spaced),
    split_string(Split, " _", "?:", Pieces),
    exclude(wordless, Pieces, Given),
    maplist(uncapitalised, Given, Words),
    atomic_list_concat(Words, ' ', Joined),
    atom_string(Joined, Text).

% A header may give its currency, which its values show too.
wordless(Piece) :-
    memberchk(Piece, ["", "($)", "(\u00A3)", "(\u20AC)"]).

spaced([], []).
spaced([Character|Characters], [Character|Spaced]) :-
    (   Characters = [Next|_], char_type(Character, lower), char_type(Next, upper)
    ->  Spaced = [' '|Rest]
    ;   Spaced = Rest
    ),
    spaced(Characters, Rest).

uncapitalised(Word, Plain) :-
    ( string_upper(Word, Word) -> Plain = Word ; string_lower(Word, Plain) ).

%!  copula(+Noun:string, -Verb:string) is det.
%
%   Verb is " is " or " are ", as Noun needs.

copula(Noun, Verb) :-
    (   sub_string(Noun, Length, _, _, " of ")
    ->  sub_string(Noun, 0, Length, _, Head),
        copula(Head, Verb)
    ;   sub_string(Noun, _, 2, 0, End),
        sub_string(End, 1, 1, 0, "s"),
        \+ memberchk(End, ["ss", "us", "is", "as"])
    ->  Verb = " are "
    ;   split_string(Noun, " ", "", [First|Others]),
        (   Others == []
        ->  listed(First, "children people")
        ;   listed(First, "days hours months weeks years")
        )
    ->  Verb = " are "
    ;   Verb = " is "
    ).

parts_words(Parts, Words) :-
    foldl(part_items, Parts, Items, []),
    items_words(Items, Words).

part_items(Part, Items, Rest) :-
    (   string(Part)
    ->  split_string(Part, " ", "", [First|Others]),
        Items = [First|Later],
        foldl(after_space, Others, Later, Rest)
    ;   Items = [Part|Rest]
    ).

after_space(Text, [space, Text|Rest], Rest).

items_words(Items, [Word|Words]) :-
    (   append(Front, [space|Rest], Items)
    ->  items_words(Rest, Words)
    ;   Front-Words = Items-[]
    ),
    exclude(==(""), Front, Word).

words_parts([Word|Words], Parts) :-
    foldl(spaced_word, Words, Rest, []),
    append(Word, Rest, Apart),
    joined(Apart, Parts).

spaced_word(Word, [" "|Parts], Rest) :-
    append(Word, Rest, Parts).

joined([], []).
joined([Part|Parts], Joined) :-
    (   string(Part), Parts = [Next|Rest], string(Next)
    ->  string_concat(Part, Next, Both),
        joined([Both|Rest], Joined)
    ;   Joined = [Part|Rest],
        joined(Parts, Rest)
    ).
