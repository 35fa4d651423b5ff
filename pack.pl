name(zoglog).
version('0.1.0').
title('Rules and learned models in one knowledge base, with a proof for every answer').
keywords([explanation, proof, datalog, 'expert system', 'explanation-based learning', resolution]).
requires(prolog >= '9.0.4').
