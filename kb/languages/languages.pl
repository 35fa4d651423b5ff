% A traveller hears one Brazilian speak Portuguese, and concludes that Brazilians do. She does not
% conclude that they are all called Fernando: nationality determines language, and not names.
%
%     zoglog why languages.pl "language(maria, L)"

:- determines(nationality/2, language/2).
:- determines([material/2, temperature/2], conductance/2).

nationality(fernando, brazil).
nationality(maria, brazil).
nationality(joao, brazil).
nationality(yuki, japan).
nationality(haruto, japan).
nationality(sigrid, norway).

language(fernando, portuguese).
language(yuki, japanese).

% Mass does not matter, so one measurement serves for every sample that is otherwise alike.
material(s1, copper).
material(s2, copper).
material(s3, copper).

temperature(s1, 26).
temperature(s2, 26).
temperature(s3, 100).

mass(s1, 12).
mass(s2, 24).
mass(s3, 12).

conductance(s1, 0.59).

:- template(nationality(Person, Country), "~w is a national of ~w", [Person, Country]).
:- template(language(Person, Language), "~w speaks ~w", [Person, Language]).
