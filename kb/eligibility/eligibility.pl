% A made-up rent allowance. Money is by the month, apart from savings.
%
%     zoglog why eligibility.pl "eligible(Id)" --each applicants.csv
%     zoglog ask eligibility.pl "decision(Id, Decision)"
%     zoglog derive eligibility.pl
%
% There are no cuts, so it runs backward and forward. A cell that is missing or unusable is never
% read as zero or as "no": it makes the application incomplete, unless the case does not need it.

:- facts(application, 'applicants.csv',
         [ columns([id, age, status, months_resident, adults, children, disabled, work, hours,
                    income, savings, tenure, rent, region, sanction]),
           text([disabled, sanction])
         ]).

% The decision

decision(A, approved) :- eligible(A).
decision(A, refused) :- complete(A), \+ eligible(A).
decision(A, incomplete) :- applicant(A), \+ complete(A).

eligible(A) :- complete(A), may_apply(A), meets_work_rule(A), low_means(A), worth_paying(A).

award(A, Amount) :- eligible(A), allowance(A, Amount).

urgent(A) :- eligible(A), once(urgent_ground(A)).

% The columns

applicant(A) :- application(A, _, _, _, _, _, _, _, _, _, _, _, _, _, _).

cell(A, age, V) :- application(A, V, _, _, _, _, _, _, _, _, _, _, _, _, _).
cell(A, status, V) :- application(A, _, V, _, _, _, _, _, _, _, _, _, _, _, _).
cell(A, months_resident, V) :- application(A, _, _, V, _, _, _, _, _, _, _, _, _, _, _).
cell(A, adults, V) :- application(A, _, _, _, V, _, _, _, _, _, _, _, _, _, _).
cell(A, children, V) :- application(A, _, _, _, _, V, _, _, _, _, _, _, _, _, _).
cell(A, disabled, V) :- application(A, _, _, _, _, _, V, _, _, _, _, _, _, _, _).
cell(A, work, V) :- application(A, _, _, _, _, _, _, V, _, _, _, _, _, _, _).
cell(A, hours, V) :- application(A, _, _, _, _, _, _, _, V, _, _, _, _, _, _).
cell(A, income, V) :- application(A, _, _, _, _, _, _, _, _, V, _, _, _, _, _).
cell(A, savings, V) :- application(A, _, _, _, _, _, _, _, _, _, V, _, _, _, _).
cell(A, tenure, V) :- application(A, _, _, _, _, _, _, _, _, _, _, V, _, _, _).
cell(A, rent, V) :- application(A, _, _, _, _, _, _, _, _, _, _, _, V, _, _).
cell(A, region, V) :- application(A, _, _, _, _, _, _, _, _, _, _, _, _, V, _).
cell(A, sanction, V) :- application(A, _, _, _, _, _, _, _, _, _, _, _, _, _, V).

% Rules read numbers through amount/3, so that no arithmetic meets a missing cell.
amount(A, Column, Value) :- cell(A, Column, Value), number(Value), Value >= 0.

choices(status, [citizen, permanent, refugee, work_visa, visitor]).
choices(disabled, [yes, no]).
choices(work, [employed, self_employed, seeking, carer, student, retired, none]).
choices(tenure, [private, social, family, owner]).
choices(region, [city, town, rural]).
choices(sanction, [none, warning, fraud]).

% Complete applications

complete(A) :- applicant(A), \+ entered_twice(A), \+ lacks(A, _).

entered_twice(A) :-
    applicant(A),
    aggregate_all(count, application(A, _, _, _, _, _, _, _, _, _, _, _, _, _, _), Rows),
    Rows > 1.

lacks(A, Column) :- needs_number(A, Column), \+ amount(A, Column, _).
lacks(A, Column) :- choices(Column, Choices), cell(A, Column, Value), \+ memberchk(Value, Choices).

needs_number(A, Column) :-
    applicant(A),
    member(Column, [age, months_resident, adults, children, income, savings]).
needs_number(A, hours) :- works(A).
needs_number(A, rent) :- applicant(A), \+ cell(A, tenure, owner).

% Who may apply

may_apply(A) :- applicant(A), \+ excluded(A, _), adult(A), resident(A).

excluded(A, fraud) :- cell(A, sanction, fraud).
excluded(A, visitor) :- cell(A, status, visitor).
excluded(A, owner) :- cell(A, tenure, owner).
excluded(A, family) :- cell(A, tenure, family).
excluded(A, student) :- cell(A, work, student), amount(A, children, 0), cell(A, disabled, no).

adult(A) :- amount(A, age, Age), Age >= 18.
pensioner(A) :- amount(A, age, Age), Age >= 66.
parent(A) :- amount(A, children, Children), Children >= 1.
lone_parent(A) :- parent(A), amount(A, adults, 1).
works(A) :- cell(A, work, Work), memberchk(Work, [employed, self_employed]).

resident(A) :-
    cell(A, status, Status),
    months_needed(Status, Needed),
    amount(A, months_resident, Months),
    Months >= Needed.

months_needed(citizen, 6).
months_needed(permanent, 12).
months_needed(work_visa, 60).
months_needed(refugee, 0).

% Work

meets_work_rule(A) :- applicant(A), once(excused(A)).
meets_work_rule(A) :- applicant(A), \+ excused(A), works_enough(A).

works_enough(A) :- weekly_hours(A, Hours), Hours >= 16.

weekly_hours(A, Hours) :- works(A), amount(A, hours, Hours).
weekly_hours(A, 0) :- applicant(A), \+ works(A).

excused(A) :- pensioner(A).
excused(A) :- lone_parent(A).
excused(A) :- cell(A, disabled, yes).
excused(A) :- cell(A, work, Work), memberchk(Work, [seeking, carer, student]).

% Means

low_means(A) :- low_savings(A), low_income(A).

low_savings(A) :- amount(A, savings, Savings), savings_limit(A, Limit), Savings =< Limit.

savings_limit(A, 20000) :- pensioner(A).
savings_limit(A, 10000) :- applicant(A), \+ pensioner(A).

low_income(A) :- counted_income(A, Income), income_limit(A, Limit), Income =< Limit.

counted_income(A, Counted) :-
    amount(A, income, Income),
    disregard(A, Disregard),
    Counted is max(0, Income - Disregard).

disregard(A, 300) :- cell(A, disabled, yes).
disregard(A, 200) :- cell(A, disabled, no), lone_parent(A).
disregard(A, 100) :- cell(A, disabled, no), \+ lone_parent(A), works(A).
disregard(A, 0) :- cell(A, disabled, no), \+ lone_parent(A), \+ works(A).

income_limit(A, Limit) :-
    amount(A, adults, Adults),
    amount(A, children, Children),
    Limit is 900 + 500 * Adults + 350 * Children.

% The amount

worth_paying(A) :- allowance(A, Amount), Amount >= 20.

% The household pays 30% of its counted income towards the rent.
allowance(A, Amount) :-
    counted_rent(A, Rent),
    counted_income(A, Income),
    Amount is max(0, round(Rent - Income * 3 / 10)).

counted_rent(A, Rent) :- cell(A, tenure, social), amount(A, rent, Rent).
counted_rent(A, Counted) :-
    cell(A, tenure, private),
    amount(A, rent, Rent),
    rent_cap(A, Cap),
    Counted is min(Rent, Cap).

rent_cap(A, Cap) :-
    cell(A, region, Region),
    base_rent(Region, Base),
    bedrooms(A, Bedrooms),
    Cap is Base + 200 * (Bedrooms - 1).

bedrooms(A, Bedrooms) :-
    amount(A, adults, Adults),
    amount(A, children, Children),
    Bedrooms is min(4, ceiling(Adults / 2) + ceiling(Children / 2)).

base_rent(city, 750).
base_rent(town, 550).
base_rent(rural, 450).

urgent_ground(A) :- cell(A, disabled, yes).
urgent_ground(A) :- parent(A), amount(A, savings, Savings), amount(A, rent, Rent), Savings < Rent.

% Wording

:- template(decision(A, Decision), "the application of ~w is ~w", [A, Decision]).
:- template(eligible(A), "~w is eligible", [A]).
:- template(award(A, Amount), "~w is awarded ~w a month", [A, Amount]).
:- template(urgent(A), "the case of ~w is urgent", [A]).
:- template(applicant(A), "~w has applied", [A]).
:- template(application(A, _, _, _, _, _, _, _, _, _, _, _, _, _, _), "the row of ~w", [A]).
:- template(cell(A, Column, Value), "~w has ~w ~w", [A, Column, Value]).
:- template(amount(A, Column, Value), "~w has ~w ~w", [A, Column, Value]).
:- template(complete(A), "the application of ~w is complete", [A]).
:- template(may_apply(A), "~w may apply", [A]).
:- template(low_means(A), "~w passes the means test", [A]).
:- template(entered_twice(A), "~w is in the table more than once", [A]).
:- template(lacks(A, Column), "~w gave no usable value for ~w", [A, Column]).
:- template(needs_number(A, Column), "~w must give a number for ~w", [A, Column]).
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
:- template(meets_work_rule(A), "~w meets the work rule", [A]).
:- template(works_enough(A), "~w works enough hours a week", [A]).
:- template(weekly_hours(A, Hours), "~w works ~w hours a week", [A, Hours]).
:- template(excused(A), "~w is excused from the work rule", [A]).
:- template(low_savings(A), "the savings of ~w are within the limit", [A]).
:- template(savings_limit(A, Limit), "~w may have savings of ~w", [A, Limit]).
:- template(low_income(A), "the income of ~w is within the limit", [A]).
:- template(counted_income(A, Income), "the income of ~w counts as ~w", [A, Income]).
:- template(disregard(A, Amount), "~w of the income of ~w is not counted", [Amount, A]).
:- template(income_limit(A, Limit), "~w may have an income of ~w", [A, Limit]).
:- template(worth_paying(A), "the allowance of ~w is large enough to pay", [A]).
:- template(allowance(A, Amount), "the allowance of ~w comes to ~w", [A, Amount]).
:- template(counted_rent(A, Rent), "the rent of ~w counts as ~w", [A, Rent]).
:- template(rent_cap(A, Cap), "the rent of ~w counts up to ~w", [A, Cap]).
:- template(bedrooms(A, Count), "the bedrooms that ~w needs: ~w", [A, Count]).
:- template(base_rent(Region, Rent), "the ~w rent for one bedroom is ~w", [Region, Rent]).
:- template(urgent_ground(A), "~w has a ground for urgency", [A]).
