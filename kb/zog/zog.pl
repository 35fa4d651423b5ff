% Zog spears his game with a pointed stick. His friends watch once, and learn how to hunt.

dies(Animal) :- bleeds(Animal).
bleeds(Animal) :- breaks_skin(_Weapon, Animal), alive(Animal).
breaks_skin(Weapon, Animal) :- strikes(Weapon, Animal), pierces(Weapon), soft_skinned(Animal).
pierces(Weapon) :- pointed(Weapon).

strikes(stick, game).
strikes(spear, deer).
strikes(spear, tortoise).

pointed(stick).
pointed(spear).

soft_skinned(game).
soft_skinned(deer).

alive(game).
alive(deer).
alive(tortoise).
