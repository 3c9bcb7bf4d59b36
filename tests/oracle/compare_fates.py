"""CellRank's fate probabilities for our transitions and terminal cells, against ours. Prints JSON."""

import json
import sys
import time

import anndata
import cellrank
import numpy as np
import pandas as pd
import scipy.sparse

with open(sys.argv[1]) as file:
    given = json.load(file)
steps = scipy.sparse.csr_matrix((given["value"], given["index"], given["start"]))
steps = scipy.sparse.diags(1 / np.asarray(steps.sum(axis=1)).ravel()) @ steps
cells = anndata.AnnData(
    np.zeros((steps.shape[0], 1)), obs=pd.DataFrame(index=[str(cell) for cell in range(steps.shape[0])])
)
estimator = cellrank.estimators.GPCCA(cellrank.kernels.PrecomputedKernel(steps, adata=cells))
estimator.set_terminal_states({name: [str(cell) for cell in members] for name, members in given["terminal"].items()})


def seconds_to_solve():
    started = time.perf_counter()
    # This CellRank calls a function that petsc4py no longer has, so it solves with SciPy, as it does from PyPI.
    estimator.compute_fate_probabilities(use_petsc=False, show_progress_bar=False)
    return time.perf_counter() - started


seconds = min(seconds_to_solve() for _ in range(3))
theirs = np.concatenate([np.asarray(estimator.fate_probabilities[name]).ravel() for name in given["terminal"]])
ours = np.concatenate(given["chances"])
found = {"correlation": np.corrcoef(ours, theirs)[0, 1], "largest_error": np.abs(ours - theirs).max()}
print(json.dumps({**found, "seconds": seconds}))
