% What is wrong with a petrol car that has a 12-volt battery. It is an example, and not a mechanic.
%
%     zoglog interview diagnosis.pl "diagnosis(Fault, Advice)"
%
% Faults are tried in the order written: the dangerous and the easily checked come first. A rule
% that needs a definite "no" asks with menu([yes, no]), since `\+` of an unknown is undefined.

% Questions

:- askable(complaint/1, [menu([will_not_start, runs_badly, overheats, brakes, steering]),
                         question("What is the trouble?")]).
:- askable(starter/1, [menu([silent, clicks, turns_slowly, whirs, turns_briskly]),
                       question("What does the starter do when you turn the key?")]).
:- askable(headlights/1, [menu([bright, dim, dead]), question("How are the headlights?")]).
:- askable(battery_volts/1, [number(0, 20),
                             question("How many volts has the battery, with the engine off?")]).
:- askable(charging_volts/1, [number(0, 20),
                              question("How many volts has the battery, with the engine running?")]).
:- askable(battery_age/1, [number(0, 30), question("How many years old is the battery?")]).
:- askable(corroded_terminals/0, question("Are the battery's terminals crusted or loose?")).
:- askable(left_on/0, question("Was a light or the radio left on?")).
:- askable(in_gear/0, question("Is the car in gear, or out of Park?")).
:- askable(key_light/0, question("Is a key symbol flashing on the dashboard?")).
:- askable(fuel_gauge/1, [menu([empty, low, enough]), question("What does the fuel gauge show?")]).
:- askable(pump_hums/1, [menu([yes, no]),
                         question("Does the fuel pump hum when the ignition comes on?")]).
:- askable(petrol_smell/0, question("Is there a smell of petrol?")).
:- askable(damp_weather/0, question("Is it worse in damp weather?")).
:- askable(sudden_stop/0, question("Did the engine stop dead while you were driving?")).
:- askable(plug_distance/1, [number(0, inf),
                             question("How many km since the spark plugs were changed?")]).
:- askable(oil_light/0, question("Does the oil light stay on while the engine runs?")).
:- askable(oil/1, [menu([normal, low, milky]), question("How is the oil on the dipstick?")]).
:- askable(smoke/1, [menu([none, black, blue, white]),
                     question("What smoke comes from the exhaust, once it is warm?")]).
:- askable(running/1, [menu([misfires, stalls_at_idle, lacks_power, revs_without_speed]),
                       question("How does it run?")]).
:- askable(hissing/0, question("Is there a hiss under the bonnet?")).
:- askable(coolant/1, [menu([normal, low]), question("How is the coolant, with the engine cold?")]).
:- askable(puddle/0, question("Is there a coloured puddle under the engine?")).
:- askable(overheats_when/1, [menu([in_traffic, at_speed, always]),
                              question("When does it overheat?")]).
:- askable(fan_runs/1, [menu([yes, no]), question("Does the radiator fan run when it is hot?")]).
:- askable(top_hose/1, [menu([hot, cool]), question("How is the top radiator hose after a drive?")]).
:- askable(squeal/0, question("Does something squeal under the bonnet?")).
:- askable(pedal/1, [menu([firm, sinks, spongy, pulses, very_hard]),
                     question("How does the brake pedal feel?")]).
:- askable(brake_fluid/1, [menu([normal, low]), question("How is the level of the brake fluid?")]).
:- askable(pad_thickness/1, [number(0, 20), question("How many mm is the thinnest brake pad?")]).
:- askable(grinding/0, question("Do the brakes grind or screech?")).
:- askable(hot_wheel/0, question("Is one wheel much hotter than the others after a drive?")).
:- askable(steering/1, [menu([pulls, shakes, heavy, hums]), question("What does the steering do?")]).
:- askable(tyre_shortfall/1, [number(0, 5),
                              question("By how many bar is the softest tyre below its pressure?")]).

% The top

diagnosis(Fault, Advice) :- fault(Fault), advice(Fault, Advice).

unsafe_to_drive(Fault) :- dangerous(Fault), fault(Fault).

% What the findings mean

does_not_crank :- complaint(will_not_start), starter(How), weak_start(How).
cranks :- complaint(will_not_start), starter(turns_briskly).

weak_start(silent).
weak_start(clicks).
weak_start(turns_slowly).

% A measurement counts for more than the look of the lights.
battery_flat :- battery_volts(Volts), Volts < 12.2.
battery_flat :- \+ battery_volts(_), ( headlights(dim) ; headlights(dead) ).
battery_charged :- battery_volts(Volts), Volts >= 12.2.
battery_charged :- \+ battery_volts(_), headlights(bright).
battery_old :- battery_age(Years), Years >= 5.
not_charging :- charging_volts(Volts), Volts < 13.5.

has_fuel :- fuel_gauge(Level), Level \== empty.
fuel_arrives :- has_fuel, pump_hums(yes).
plugs_overdue :- plug_distance(Kilometres), Kilometres > 50000.

engine_trouble :- complaint(runs_badly).
engine_trouble :- complaint(overheats).
losing_coolant :- complaint(overheats), coolant(low).
hot_with_coolant :- complaint(overheats), coolant(normal).
coolant_in_engine :- oil(milky).
coolant_in_engine :- smoke(white), coolant(low).

pads_worn :- pad_thickness(Millimetres), Millimetres < 3.
pads_worn :- \+ pad_thickness(_), grinding.
tyre_soft :- tyre_shortfall(Bar), Bar >= 0.3.
tyres_right :- tyre_shortfall(Bar), Bar < 0.3.

% Starting

fault(gear_interlock) :- complaint(will_not_start), starter(silent), in_gear.
fault(bad_terminals) :- does_not_crank, corroded_terminals.
fault(drained_battery) :- does_not_crank, battery_flat, left_on.
fault(alternator) :- does_not_crank, battery_flat, not_charging.
fault(worn_battery) :- does_not_crank, battery_flat, battery_old.
fault(flat_battery) :- does_not_crank, battery_flat.
fault(immobiliser) :- complaint(will_not_start), key_light.
fault(ignition_switch) :- does_not_crank, battery_charged, starter(silent).
fault(starter_motor) :- does_not_crank, battery_charged, \+ starter(silent).
fault(starter_pinion) :- complaint(will_not_start), starter(whirs).
fault(no_fuel) :- cranks, fuel_gauge(empty).
fault(fuel_pump) :- cranks, has_fuel, pump_hums(no).
fault(timing_belt) :- cranks, fuel_arrives, sudden_stop.
fault(damp_ignition) :- cranks, fuel_arrives, damp_weather.
fault(flooded_engine) :- cranks, fuel_arrives, petrol_smell.
fault(spark_plugs) :- cranks, fuel_arrives, plugs_overdue.

% Running

fault(low_oil) :- engine_trouble, oil_light, oil(low).
fault(oil_pressure) :- engine_trouble, oil_light, \+ oil(low).
fault(head_gasket) :- engine_trouble, coolant_in_engine.
fault(burning_oil) :- complaint(runs_badly), smoke(blue).
fault(rich_mixture) :- complaint(runs_badly), smoke(black).
fault(spark_plugs) :- complaint(runs_badly), running(misfires), plugs_overdue.
fault(damp_ignition) :- complaint(runs_badly), running(misfires), damp_weather.
fault(ignition_coil) :- complaint(runs_badly), running(misfires).
fault(vacuum_leak) :- complaint(runs_badly), running(stalls_at_idle), hissing.
fault(dirty_throttle) :- complaint(runs_badly), running(stalls_at_idle), \+ hissing.
fault(blocked_filter) :- complaint(runs_badly), running(lacks_power).
fault(slipping_clutch) :- complaint(runs_badly), running(revs_without_speed).

% Cooling

fault(coolant_leak) :- losing_coolant, puddle.
fault(low_coolant) :- losing_coolant, \+ puddle.
fault(drive_belt) :- hot_with_coolant, squeal.
fault(radiator_fan) :- hot_with_coolant, overheats_when(in_traffic), fan_runs(no).
fault(thermostat) :- hot_with_coolant, top_hose(cool).
fault(blocked_radiator) :- hot_with_coolant, top_hose(hot), overheats_when(at_speed).
fault(water_pump) :- hot_with_coolant, top_hose(hot), overheats_when(always).

% Brakes and steering

fault(brake_leak) :- complaint(brakes), ( pedal(sinks) ; pedal(spongy) ), brake_fluid(low).
fault(master_cylinder) :- complaint(brakes), pedal(sinks).
fault(air_in_brakes) :- complaint(brakes), pedal(spongy).
fault(brake_servo) :- complaint(brakes), pedal(very_hard).
fault(worn_pads) :- complaint(brakes), pads_worn.
fault(uneven_discs) :- complaint(brakes), pedal(pulses).
fault(stuck_caliper) :- ( complaint(brakes) ; complaint(steering), steering(pulls) ), hot_wheel.
fault(soft_tyre) :- complaint(steering), ( steering(pulls) ; steering(heavy) ), tyre_soft.
fault(alignment) :- complaint(steering), steering(pulls), tyres_right.
fault(power_steering) :- complaint(steering), steering(heavy), tyres_right.
fault(wheel_balance) :- complaint(steering), steering(shakes).
fault(wheel_bearing) :- complaint(steering), steering(hums).

dangerous(low_oil).
dangerous(oil_pressure).
dangerous(head_gasket).
dangerous(brake_leak).
dangerous(master_cylinder).
dangerous(air_in_brakes).
dangerous(brake_servo).
dangerous(stuck_caliper).

advice(gear_interlock, 'Select Park or neutral, press the pedal, and try again.').
advice(bad_terminals, 'Clean and tighten the terminals.').
advice(drained_battery, 'Jump-start it, and then charge the battery.').
advice(alternator, 'Have the alternator and its belt tested.').
advice(worn_battery, 'Replace the battery.').
advice(flat_battery, 'Charge the battery. If it goes flat again, have it tested.').
advice(immobiliser, 'Try the spare key.').
advice(ignition_switch, 'Check the starter fuse and relay, and then the switch.').
advice(starter_motor, 'Have the starter motor tested.').
advice(starter_pinion, 'Have the starter repaired, as it does not engage.').
advice(no_fuel, 'Add petrol.').
advice(fuel_pump, 'Check the fuse and relay of the pump, and then the pump.').
advice(timing_belt, 'Do not crank it again until the timing belt has been inspected.').
advice(damp_ignition, 'Dry the leads and coils, and replace any that are cracked.').
advice(flooded_engine, 'Make sure that no petrol is leaking. Wait 20 minutes, and try again.').
advice(spark_plugs, 'Replace the spark plugs.').
advice(low_oil, 'Stop the engine, and top up the oil.').
advice(oil_pressure, 'Stop the engine, and have the car towed.').
advice(head_gasket, 'Do not drive. Have the head gasket tested.').
advice(burning_oil, 'Watch the oil level, and have the compression tested.').
advice(rich_mixture, 'Check the air filter, and then the oxygen sensor and injectors.').
advice(ignition_coil, 'Have the fault codes read, to find the cylinder and its coil.').
advice(vacuum_leak, 'Look for a split hose on the intake.').
advice(dirty_throttle, 'Clean the throttle body.').
advice(blocked_filter, 'Replace the air and fuel filters.').
advice(slipping_clutch, 'Have the clutch inspected.').
advice(coolant_leak, 'Let it cool, and have the leak repaired.').
advice(low_coolant, 'Let it cool, top up the coolant, and watch the level.').
advice(drive_belt, 'Tighten or replace the drive belt.').
advice(radiator_fan, 'Check the fuse, switch and motor of the fan.').
advice(thermostat, 'Replace the thermostat.').
advice(blocked_radiator, 'Clear the fins, and have the radiator flushed.').
advice(water_pump, 'Have the water pump inspected.').
advice(brake_leak, 'Do not drive. Have the car towed.').
advice(master_cylinder, 'Do not drive. Have the master cylinder inspected.').
advice(air_in_brakes, 'Do not drive until the brakes have been bled.').
advice(brake_servo, 'Do not drive. Have the servo and its hose inspected.').
advice(worn_pads, 'Replace the brake pads now.').
advice(uneven_discs, 'Have the discs measured.').
advice(stuck_caliper, 'Do not drive until that brake has been freed.').
advice(soft_tyre, 'Inflate the tyre, and look for a puncture.').
advice(alignment, 'Have the wheels aligned.').
advice(power_steering, 'Check the fluid or the fuse of the power steering.').
advice(wheel_balance, 'Check the wheel nuts, and have the wheels balanced.').
advice(wheel_bearing, 'Have the wheel bearings inspected soon.').

% Wording

:- template(diagnosis(Fault, _), "the diagnosis is ~w", [Fault]).
:- template(fault(Fault), "the fault is ~w", [Fault]).
:- template(advice(_, Advice), "the advice is: ~w", [Advice]).
:- template(unsafe_to_drive(Fault), "~w makes the car unsafe to drive", [Fault]).
:- template(dangerous(Fault), "~w is dangerous", [Fault]).
:- template(complaint(Trouble), "the trouble is ~w", [Trouble]).
:- template(starter(How), "the starter: ~w", [How]).
:- template(weak_start(How), "~w is a sign of too little current", [How]).
:- template(headlights(How), "the headlights are ~w", [How]).
:- template(battery_volts(Volts), "the battery reads ~w V at rest", [Volts]).
:- template(charging_volts(Volts), "the battery reads ~w V with the engine running", [Volts]).
:- template(battery_age(Years), "the battery is ~w years old", [Years]).
:- template(corroded_terminals, "the terminals are crusted or loose", []).
:- template(left_on, "something was left on", []).
:- template(in_gear, "the car is in gear", []).
:- template(key_light, "the key symbol flashes", []).
:- template(fuel_gauge(Level), "the fuel gauge shows ~w", [Level]).
:- template(pump_hums(yes), "the fuel pump hums", []).
:- template(pump_hums(no), "the fuel pump is silent", []).
:- template(petrol_smell, "there is a smell of petrol", []).
:- template(damp_weather, "it is worse in damp weather", []).
:- template(sudden_stop, "the engine stopped dead", []).
:- template(plug_distance(Distance), "the spark plugs have done ~w km", [Distance]).
:- template(oil_light, "the oil light stays on", []).
:- template(oil(State), "the oil is ~w", [State]).
:- template(smoke(Colour), "the smoke is ~w", [Colour]).
:- template(running(How), "the engine ~w", [How]).
:- template(hissing, "something hisses", []).
:- template(coolant(Level), "the coolant is ~w", [Level]).
:- template(puddle, "there is a puddle", []).
:- template(overheats_when(When), "it overheats ~w", [When]).
:- template(fan_runs(no), "the fan stays off", []).
:- template(top_hose(Feel), "the top hose is ~w", [Feel]).
:- template(squeal, "something squeals", []).
:- template(pedal(Feel), "the brake pedal: ~w", [Feel]).
:- template(brake_fluid(Level), "the brake fluid is ~w", [Level]).
:- template(pad_thickness(Thickness), "the thinnest pad is ~w mm", [Thickness]).
:- template(grinding, "the brakes grind", []).
:- template(hot_wheel, "one wheel runs hot", []).
:- template(steering(How), "the steering: ~w", [How]).
:- template(tyre_shortfall(Bar), "the softest tyre is ~w bar short", [Bar]).
:- template(does_not_crank, "the engine does not turn over properly", []).
:- template(cranks, "the engine turns over but does not fire", []).
:- template(battery_flat, "the battery is flat", []).
:- template(battery_charged, "the battery is charged", []).
:- template(battery_old, "the battery is old", []).
:- template(not_charging, "the battery is not being charged", []).
:- template(has_fuel, "there is fuel", []).
:- template(fuel_arrives, "fuel reaches the engine", []).
:- template(plugs_overdue, "the spark plugs are overdue", []).
:- template(engine_trouble, "the engine is in trouble", []).
:- template(losing_coolant, "the engine is losing coolant", []).
:- template(hot_with_coolant, "it overheats with enough coolant", []).
:- template(coolant_in_engine, "coolant gets into the engine", []).
:- template(pads_worn, "the pads are worn", []).
:- template(tyre_soft, "a tyre is soft", []).
:- template(tyres_right, "the tyre pressures are right", []).
