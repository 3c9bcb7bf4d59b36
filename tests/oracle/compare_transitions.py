"""CellRank's velocity kernel on a fit of ours, against our transitions. Prints JSON."""

import json
import sys

import anndata
import cellrank
import numpy as np
import scipy.sparse

fit = anndata.read_h5ad(sys.argv[1])
with open(sys.argv[2]) as file:
    lists = json.load(file)
ours = scipy.sparse.csr_matrix((lists["value"], lists["index"], lists["start"]))
theirs = cellrank.kernels.VelocityKernel(fit).compute_transition_matrix(show_progress_bar=False).transition_matrix
edges = (ours + theirs).nonzero()
a, b = (np.asarray(matrix[edges]).ravel() for matrix in (ours, theirs))
print(json.dumps({"correlation": np.corrcoef(a, b)[0, 1], "largest_error": np.abs(a - b).max()}))
