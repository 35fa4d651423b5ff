% Rules that zoglog learned. Load them with kb.learned.load, and do not edit them.

zoglog_learned(1).

learned(size(+, -), '48d5dcdc2fcf5618f7d9965750c9897cb67c62ee', entry,
        [p011]).
size(box(A, B), C) :- C is A*B.
