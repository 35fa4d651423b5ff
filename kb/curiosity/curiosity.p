% Who killed the cat? The puzzle is from Russell and Norvig's textbook.
%
%     zoglog prove curiosity.p

include('village.ax').

fof(who_killed_the_cat, conjecture, ? [Who] : kills(Who, tuna)).
