% Can a claim for water damage be paid at once, with no loss adjuster? All data here is made up.
%
%     zoglog why claims.pl "pay_at_once(c102)" -o letter.html

:- facts(claim, 'claims.csv').
:- facts(policy, 'policies.csv').
:- facts(event, 'events.csv').

:- model(cause, bayes_net('cause.bif')).
:- model(repairs, case_base('repairs.csv', cost)).
:- model(procedure, k_testable('handled.csv')).

pay_at_once(Claim) :-
    covered(Claim),
    sudden_damage(Claim),
    fair_amount(Claim),
    properly_handled(Claim).

covered(Claim) :-
    claim{claim: Claim, policy: Policy, days_to_report: Days, amount: Amount},
    policy{policy: Policy, status: active, limit: Limit},
    in_time(Days),
    within_limit(Amount, Limit).

in_time(Days) :- Days =< 30.

within_limit(Amount, Limit) :- Amount =< Limit.

% The policy covers a burst pipe, but not a leak that went on for months.
sudden_damage(Claim) :-
    claim{claim: Claim, mould: Mould, meter_spike: Spike, frost: Frost},
    probability(cause, leak=sudden, [mould=Mould, meter_spike=Spike, frost=Frost], Sudden),
    Sudden >= 0.7.

fair_amount(Claim) :-
    claim{claim: Claim, room: Room, area: Area, flooring: Flooring, amount: Amount},
    predicts(repairs, [room=Room, area=Area, flooring=Flooring], Usual),
    near_usual(Amount, Usual).

near_usual(Amount, Usual) :- Amount =< 1.25 * Usual.

properly_handled(Claim) :-
    findall(Step, event(Claim, Step), Steps),
    accepts(procedure, Steps).

:- template(pay_at_once(C), "Claim ~w can be paid at once", [C]).
:- template(covered(C), "The policy covers claim ~w", [C]).
:- template(sudden_damage(_), "The damage was very likely sudden", []).
:- template(fair_amount(_), "The amount is in line with similar repairs", []).
:- template(properly_handled(_), "The claim went through the usual steps", []).
:- template(\+ sudden_damage(_), "We cannot be sure enough that the damage was sudden", []).
:- template(\+ properly_handled(_), "The claim did not go through the usual steps", []).
:- template(\+ in_time(Days), "A report after ~w days is too late", [Days]).
:- template(\+ within_limit(A, Limit), "€~D is over the limit of €~D", [A, Limit]).
:- template(\+ near_usual(A, Usual), "€~D is more than a quarter above the usual €~D", [A, Usual]).
:- template(in_time(Days), "A report after ~w days is in time", [Days]).
:- template(within_limit(A, Limit), "€~D is within the limit of €~D", [A, Limit]).
:- template(near_usual(A, Usual), "€~D is at most a quarter above the usual €~D", [A, Usual]).
:- template(claim{claim: C, policy: Policy, amount: A},
            "Claim ~w asks for €~D under policy ~w", [C, A, Policy]).
:- template(policy{policy: P, status: Status}, "The policy ~w is ~w", [P, Status]).
:- template(claim{room: Room, area: Area, flooring: Floor, amount: A},
            "€~D is claimed for ~w m² of ~w in the ~w", [A, Area, Floor, Room]).
:- template(claim{mould: Mould, meter_spike: Spike, frost: Frost},
            "The plumber noted mould: ~w, a spike on the water meter: ~w, frost: ~w",
            [Mould, Spike, Frost]).
:- template(event(_, Step), "The file records: ~w", [Step]).
:- template(findall(_, event(C, _), _), "These are the steps in the file of claim ~w", [C]).
