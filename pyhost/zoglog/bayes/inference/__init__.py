"""Answers queries, exactly or by sampling. Import each module by name: most load numba."""
