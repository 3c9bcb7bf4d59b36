"""Fits the counts with scVelo, as a user would have for a paper, and saves the fit."""

import json
import sys
import warnings

import scvelo as scv
from compare_fit import reference_fit

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    scv.settings.verbosity = 0
    counts_path, fit_path, settings = sys.argv[1:]
    data, _ = reference_fit(counts_path, json.loads(settings))
    data.write_h5ad(fit_path)
    print(json.dumps({"genes": data.n_vars}))
