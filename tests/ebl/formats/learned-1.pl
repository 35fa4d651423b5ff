% Rules that zoglog learned. Load them with kb.learned.load, and do not edit them.

zoglog_learned(1).

learned(size(+, -), '81d81a6a12a201ff079721e3e526f3a9b4bc4ac8', entry,
        [p101,
         p11]).
size(A, heavy) :- once(weight(A, B)), B > 10.
size(A, light) :- once(weight(A, B)), \+ B > 10, B > 0.
