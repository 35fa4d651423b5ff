% A made-up rent allowance. Money is by the month, apart from savings.
%
%     zoglog why eligibility.pl "eligible(Id)" --each applicants.csv
%     zoglog ask eligibility.pl "decision(Id, Decision)"
%     zoglog derive eligibility.pl
%
% There are no cuts, so it runs backward and forward. A cell that is missing or unusable is never
% read as zero or as "no": it makes the application incomplete, unless the case does not need it.

:- facts(application, 'applicants.csv', [text([disabled, sanction])]).

% The decision

decision(A, approved) :- eligible(A).
decision(A, refused) :- complete(A), \+ eligible(A).
decision(A, incomplete) :- applicant(A), \+ complete(A).

eligible(A) :- complete(A), may_apply(A), meets_work_rule(A), low_means(A), worth_paying(A).

award(A, Amount) :- eligible(A), allowance(A, Amount).

urgent(A) :- eligible(A), once(urgent_ground(A)).

% Complete applications

applicant(A) :- application{id: A}.

choices(status, [citizen, permanent, refugee, work_visa, visitor]).
choices(disabled, [yes, no]).
choices(work, [employed, self_employed, seeking, carer, student, retired, none]).
choices(tenure, [private, social, family, owner]).
choices(region, [city, town, rural]).
choices(sanction, [none, warning, fraud]).

complete(A) :- applicant(A), \+ entered_twice(A), \+ lacks(A, _).

entered_twice(A) :- applicant(A), aggregate_all(count, application{id: A}, Rows), Rows > 1.

lacks(A, Column) :- needs_number(A, Column, Value), \+ ( number(Value), Value >= 0 ).
lacks(A, Column) :-
    needs_choice(A, Column, Value),
    choices(Column, Choices),
    \+ memberchk(Value, Choices).

needs_number(A, Column, Value) :-
    application{id: A, age: Age, months_resident: Months, adults: Adults, children: Children,
                income: Income, savings: Savings},
    member(Column-Value, [ age-Age, months_resident-Months, adults-Adults, children-Children,
                           income-Income, savings-Savings
                         ]).
needs_number(A, hours, Hours) :- works(A), application{id: A, hours: Hours}.
needs_number(A, rent, Rent) :- application{id: A, rent: Rent}, \+ application{id: A, tenure: owner}.

needs_choice(A, Column, Value) :-
    application{id: A, status: Status, disabled: Disabled, work: Work, tenure: Tenure,
                region: Region, sanction: Sanction},
    member(Column-Value, [ status-Status, disabled-Disabled, work-Work, tenure-Tenure,
                           region-Region, sanction-Sanction
                         ]).

% Who may apply

may_apply(A) :- applicant(A), \+ excluded(A, _), adult(A), resident(A).

excluded(A, fraud) :- application{id: A, sanction: fraud}.
excluded(A, visitor) :- application{id: A, status: visitor}.
excluded(A, owner) :- application{id: A, tenure: owner}.
excluded(A, family) :- application{id: A, tenure: family}.
excluded(A, student) :- application{id: A, work: student, children: 0, disabled: no}.

adult(A) :- application{id: A, age: Age}, number(Age), Age >= 18.
pensioner(A) :- application{id: A, age: Age}, number(Age), Age >= 66.
parent(A) :- application{id: A, children: Children}, number(Children), Children >= 1.
lone_parent(A) :- parent(A), application{id: A, adults: 1}.
disabled(A) :- application{id: A, disabled: yes}.
works(A) :- application{id: A, work: Work}, memberchk(Work, [employed, self_employed]).

resident(A) :-
    application{id: A, status: Status, months_resident: Months},
    months_needed(Status, Needed),
    number(Months),
    Months >= Needed.

months_needed(citizen, 6).
months_needed(permanent, 12).
months_needed(work_visa, 60).
months_needed(refugee, 0).

% Work

meets_work_rule(A) :- applicant(A), once(excused(A)).
meets_work_rule(A) :- applicant(A), \+ excused(A), works_enough(A).

works_enough(A) :- weekly_hours(A, Hours), Hours >= 16.

weekly_hours(A, Hours) :- works(A), application{id: A, hours: Hours}, number(Hours).
weekly_hours(A, 0) :- applicant(A), \+ works(A).

excused(A) :- pensioner(A).
excused(A) :- lone_parent(A).
excused(A) :- disabled(A).
excused(A) :- application{id: A, work: Work}, memberchk(Work, [seeking, carer, student]).

% Means

low_means(A) :- low_savings(A), low_income(A).

low_savings(A) :-
    application{id: A, savings: Savings},
    number(Savings),
    savings_limit(A, Limit),
    Savings =< Limit.

savings_limit(A, 20000) :- pensioner(A).
savings_limit(A, 10000) :- applicant(A), \+ pensioner(A).

low_income(A) :- counted_income(A, Income), income_limit(A, Limit), Income =< Limit.

counted_income(A, Counted) :-
    application{id: A, income: Income},
    number(Income),
    disregard(A, Disregard),
    Counted is max(0, Income - Disregard).

disregard(A, 300) :- disabled(A).
disregard(A, 200) :- application{id: A, disabled: no}, lone_parent(A).
disregard(A, 100) :- application{id: A, disabled: no}, \+ lone_parent(A), works(A).
disregard(A, 0) :- application{id: A, disabled: no}, \+ lone_parent(A), \+ works(A).

income_limit(A, Limit) :-
    household(A, Adults, Children),
    Limit is 900 + 500 * Adults + 350 * Children.

household(A, Adults, Children) :-
    application{id: A, adults: Adults, children: Children},
    number(Adults),
    number(Children).

% The amount

worth_paying(A) :- allowance(A, Amount), Amount >= 20.

% The household pays 30% of its counted income towards the rent.
allowance(A, Amount) :-
    counted_rent(A, Rent),
    counted_income(A, Income),
    Amount is max(0, round(Rent - Income * 3 / 10)).

counted_rent(A, Rent) :- application{id: A, tenure: social, rent: Rent}, number(Rent).
counted_rent(A, Counted) :-
    application{id: A, tenure: private, rent: Rent},
    number(Rent),
    rent_cap(A, Cap),
    Counted is min(Rent, Cap).

rent_cap(A, Cap) :-
    application{id: A, region: Region},
    base_rent(Region, Base),
    bedrooms(A, Bedrooms),
    Cap is Base + 200 * (Bedrooms - 1).

bedrooms(A, Bedrooms) :-
    household(A, Adults, Children),
    Bedrooms is min(4, ceiling(Adults / 2) + ceiling(Children / 2)).

base_rent(city, 750).
base_rent(town, 550).
base_rent(rural, 450).

urgent_ground(A) :- disabled(A).
urgent_ground(A) :-
    parent(A),
    application{id: A, savings: Savings, rent: Rent},
    number(Savings),
    number(Rent),
    Savings < Rent.

% Wording

:- template(decision(A, Decision), "the application of ~w is ~w", [A, Decision]).
:- template(eligible(A), "~w is eligible", [A]).
:- template(award(A, Amount), "~w is awarded ~w a month", [A, Amount]).
:- template(urgent(A), "the case of ~w is urgent", [A]).
:- template(\+ lacks(A, Column), "~w gave every value that is needed", [A], var(Column)).
:- template(\+ lacks(A, Column), "the value of ~w for ~w is in order", [A, Column]).
:- template(applicant(A), "~w has applied", [A]).
:- template(complete(A), "the application of ~w is complete", [A]).
:- template(may_apply(A), "~w may apply", [A]).
:- template(low_means(A), "~w passes the means test", [A]).
:- template(entered_twice(A), "~w is in the table more than once", [A]).
:- template(lacks(A, Column), "~w gave no usable value for ~w", [A, Column]).
:- template(needs_number(A, Column, Value), "~w must give a number for ~w, and gave ~w",
            [A, Column, Value]).
:- template(needs_choice(A, Column, Value), "~w must choose a ~w, and chose ~w",
            [A, Column, Value]).
:- template(household(A, Adults, Children), "adults and children in the home of ~w: ~w and ~w",
            [A, Adults, Children]).
:- template(disabled(A), "~w has a disability", [A]).
:- template(excluded(A, fraud), "~w is under a sanction for fraud", [A]).
:- template(excluded(A, visitor), "~w is a visitor, and not a resident", [A]).
:- template(excluded(A, owner), "~w owns the home, and pays no rent", [A]).
:- template(excluded(A, family), "~w rents from a member of the family", [A]).
:- template(excluded(A, student), "~w is a student with no child and no disability", [A]).
:- template(excluded(A, _), "~w is excluded", [A]).
:- template(adult(A), "~w is 18 or over", [A]).
:- template(pensioner(A), "~w is of pension age", [A]).
:- template(parent(A), "~w has children", [A]).
:- template(lone_parent(A), "~w is a lone parent", [A]).
:- template(works(A), "~w is in work", [A]).
:- template(resident(A), "~w has lived here for enough months", [A]).
:- template(months_needed(Status, Months), "the status ~w needs ~w months", [Status, Months]).
:- template(\+ months_needed(Status, _), "no time here is enough with the status ~w", [Status]).
:- template(meets_work_rule(A), "~w meets the work rule", [A]).
:- template(works_enough(A), "~w works enough hours a week", [A]).
:- template(weekly_hours(A, Hours), "~w works ~w hours a week", [A, Hours]).
:- template(excused(A), "~w is excused from the work rule", [A]).
:- template(low_savings(A), "the savings of ~w are within the limit", [A]).
:- template(\+ low_savings(A), "the savings of ~w are too high", [A]).
:- template(savings_limit(A, Limit), "the savings limit for ~w is ~w", [A, Limit]).
:- template(low_income(A), "the income of ~w is within the limit", [A]).
:- template(\+ low_income(A), "the income of ~w is too high", [A]).
:- template(counted_income(A, Income), "~w has a counted income of ~w", [A, Income]).
:- template(disregard(A, Amount), "~w of the income of ~w is not counted", [Amount, A]).
:- template(income_limit(A, Limit), "the income limit for ~w is ~w", [A, Limit]).
:- template(worth_paying(A), "the allowance of ~w is large enough to pay", [A]).
:- template(allowance(A, Amount), "the allowance of ~w comes to ~w", [A, Amount]).
:- template(counted_rent(A, Rent), "the rent of ~w counts as ~w", [A, Rent]).
:- template(rent_cap(A, Cap), "the rent of ~w counts up to ~w", [A, Cap]).
:- template(bedrooms(A, Count), "the bedrooms that ~w needs: ~w", [A, Count]).
:- template(base_rent(Region, Rent), "the ~w rent for one bedroom is ~w", [Region, Rent]).
:- template(urgent_ground(A), "~w has a ground for urgency", [A]).
