% What a package needs, directly or not. Give it a table of depends(Package, Dependency):
%
%     zoglog why packages.pl "needs(webshop, libtls)" --facts depends=depends.csv

:- table needs/2.                       % so that cycles do no harm

needs(Package, Dependency) :- depends(Package, Dependency).
needs(Package, Dependency) :- needs(Package, Middle), depends(Middle, Dependency).

circular(Package) :- needs(Package, Package).

:- template(needs(Package, Dependency), "~w needs ~w", [Package, Dependency]).
:- template(depends(Package, Dependency), "~w depends on ~w", [Package, Dependency]).
:- template(circular(Package), "~w is part of a cycle", [Package]).
