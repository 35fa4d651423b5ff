% How often does the mains fail, and how often does the generator then start? See nights.csv.

t(_)::mains_down.
t(_)::generator_runs :- mains_down.

dark :- mains_down, \+ generator_runs.
