% What a household thing is good for, from what its kind inherits: can one drink tea from it, and
% is it safe to stack another thing on it?
%
%   ?- cup(blue_mug).
%   ?- safe_to_stack(blue_mug, tray1).

:- learnable([cup(+), safe_to_stack(+, +)]).
:- unfoldable([is_a/2, property/3]).

cup(Thing) :- kind(Thing, Kind), serves_as_cup(Kind).

safe_to_stack(Top, Bottom) :-
    kind(Top, Upper), kind(Bottom, Lower),
    stable(Upper), stable(Lower), bears(Lower, Upper).

serves_as_cup(Kind) :- stable(Kind), liftable(Kind), open_vessel(Kind), safe_when_hot(Kind).

stable(Kind) :- has(Kind, bottom, flat), rigid(Kind).
rigid(Kind) :- material_has(Kind, stiffness, high).
liftable(Kind) :- light(Kind), graspable(Kind).
light(Kind) :- has(Kind, grams, Grams), Grams =< 600.
graspable(Kind) :- has(Kind, grip, handle).
graspable(Kind) :- has(Kind, width, narrow).
open_vessel(Kind) :- has(Kind, hollow, upward), watertight(Kind).
watertight(Kind) :- material_has(Kind, porous, no).
safe_when_hot(Kind) :- material_has(Kind, melts, no), cool_to_hold(Kind).
cool_to_hold(Kind) :- has(Kind, grip, handle).
cool_to_hold(Kind) :- material_has(Kind, conducts, poorly).

bears(Lower, _) :- material_has(Lower, fragile, no).
bears(Lower, Upper) :- has(Lower, grams, Below), has(Upper, grams, Above), Above < Below.

material_has(Kind, Attribute, Value) :-
    has(Kind, material, Material),
    has(Material, Attribute, Value).

% The nearest class that says anything about an attribute decides it.
has(Class, Attribute, Value) :-
    (   property(Class, Attribute, Own)
    ->  Value = Own
    ;   is_a(Class, Parent),
        has(Parent, Attribute, Value)
    ).

is_a(espresso_cup, teacup).   is_a(teacup, handled_cup).    is_a(mug, handled_cup).
is_a(camping_mug, mug).       is_a(tankard, mug).           is_a(handled_cup, drinkware).
is_a(tumbler, beaker).        is_a(paper_cup, beaker).      is_a(steel_beaker, beaker).
is_a(beaker, drinkware).      is_a(horn, drinkware).        is_a(drinkware, vessel).
is_a(bowl, vessel).           is_a(flowerpot, vessel).      is_a(vessel, tableware).
is_a(plate, tableware).       is_a(tray, tableware).        is_a(tableware, artefact).
is_a(porcelain, glazed).      is_a(stoneware, glazed).      is_a(glazed, ceramic).
is_a(terracotta, ceramic).    is_a(ceramic, mineral).       is_a(glass, mineral).
is_a(mineral, solid).         is_a(steel, metal).           is_a(pewter, metal).
is_a(metal, solid).           is_a(waxed_paper, organic).   is_a(wood, organic).
is_a(organic, solid).

property(artefact, bottom, flat).          property(artefact, grip, none).
property(artefact, width, wide).           property(artefact, hollow, no).
property(tableware, material, stoneware).  property(tableware, grams, 500).
property(vessel, hollow, upward).          property(drinkware, width, narrow).
property(drinkware, grams, 300).           property(handled_cup, grip, handle).
property(teacup, material, porcelain).     property(espresso_cup, grams, 90).
property(camping_mug, material, steel).    property(tankard, material, pewter).
property(tankard, grams, 800).             property(tumbler, material, glass).
property(paper_cup, material, waxed_paper). property(paper_cup, grams, 10).
property(steel_beaker, material, steel).   property(horn, bottom, pointed).
property(flowerpot, material, terracotta). property(tray, material, wood).
property(solid, stiffness, high).          property(solid, porous, no).
property(solid, melts, no).                property(solid, conducts, poorly).
property(solid, fragile, no).              property(mineral, fragile, yes).
property(terracotta, porous, yes).         property(metal, conducts, well).
property(waxed_paper, stiffness, low).     property(waxed_paper, melts, yes).

kind(blue_mug, mug).
kind(red_mug, mug).
kind(grans_cup, teacup).
kind(tin_cup, steel_beaker).
kind(tray1, tray).
kind(salad_bowl, bowl).
