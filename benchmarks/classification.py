"""The UCI tables on which the classifiers are measured."""

import numpy as np
import pandas as pd

from benchmarks.harness import data

CLASS_COLUMNS = {"hepatitis": 0, "nursery": 8, "mushroom": 0, "letter": 16, "adult": 14}


def load(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """Return a table's features and classes."""
    path = next((data() / "determinations").glob(f"{name}.csv*"))
    table = pd.read_csv(path, header=None, skipinitialspace=True, na_values="?").add_prefix("c")
    return table, table.pop(f"c{CLASS_COLUMNS[name]}").astype(str)


def splits(size: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Hold out a fifth of the rows. In a small table, hold out each fifth of four shuffles."""
    found = []
    for seed in range(4):
        order = np.random.default_rng(seed).permutation(size)
        found += [(order[~np.isin(order, test)], test) for test in np.array_split(order, 5)]
    return found if size < 1000 else found[:1]
