"""Measures velosplit's velocity pseudotime against scVelo's, and its rank measures against SciPy's."""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
import scvelo as scv
from compare_fit import reference_fit
from scipy.stats import rankdata, spearmanr


def measure_errors(reference, refit):
    rank = np.array(refit["rank"], dtype=float)
    shared = ~np.isnan(rank)
    before, after = (rankdata(values[shared]) for values in (reference, rank))
    orders = [np.sign(np.subtract.outer(ranks, ranks)) for ranks in (before, after)]
    cells = shared.sum()
    expected = {
        "shared": cells,
        "spearman": spearmanr(before, after)[0],
        "displacement": np.abs(before - after).mean() / (cells - 1),
        "pairwise": 1 - np.abs(orders[0] - orders[1]).sum() / 2 / (cells * (cells - 1)),
    }
    return max(abs(refit[name] - value) for name, value in expected.items())


def main(counts_path, ours_path):
    ours = json.loads(Path(ours_path).read_text())
    theirs, _ = reference_fit(counts_path, ours["settings"])
    scv.tl.velocity_graph(theirs, n_jobs=1, show_progress_bar=False)
    scv.tl.velocity_pseudotime(theirs, root_key=ours["root"], end_key=ours["end"])
    tree_time = np.array(ours["tree"]["time"])
    return {
        "velocity_spearman": spearmanr(ours["time"], theirs.obs["velocity_pseudotime"])[0],
        "tied_cells": int(len(tree_time) - len(np.unique(tree_time))),
        "measure_error": float(max(measure_errors(tree_time, refit) for refit in ours["tree"]["refits"])),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    scv.settings.verbosity = 0
    print(json.dumps(main(*sys.argv[1:])))
