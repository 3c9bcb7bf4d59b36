"""Reads the results' .h5ad, and has scVelo draw its arrows again."""

import json
import sys

import numpy as np
import scanpy as sc
import scvelo as scv

data = sc.read_h5ad(sys.argv[1])
ours = data.obsm["velocity_umap"].copy()
scv.tl.velocity_graph(data, show_progress_bar=False)
scv.tl.velocity_embedding(data, basis="umap")
theirs = data.obsm["velocity_umap"]
cosines = (ours * theirs).sum(1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)
coherence = data.obs["velosplit_coherence_stochastic"].median()
print(json.dumps({"coherence": float(coherence), "arrows": float(np.median(cosines))}))
