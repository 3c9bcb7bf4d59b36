"""Writes a large .h5ad for the benchmark: 30,000 genes, with about 2,500 spliced non-zeros in a cell.

2,000 genes follow three branches and 40 programmes of falling strength, so that the principal components and the
neighbours are about as hard to find as in real data. The others are counting noise, drawn molecule by molecule.
With a sample's number after the path, it has other cells with the same genes, and about 1,350 non-zeros in both layers.
"""

import sys

import anndata as ad
import h5py
import numpy as np
import pandas as pd

GENES, VARIABLE, PROGRAMMES = 30_000, 2_000, 40
cells, path = int(sys.argv[1]), sys.argv[2]
sample = int(sys.argv[3]) if sys.argv[3:] else 0
sequenced = 0.3 if sample else 1
of_genes, rng = np.random.default_rng(0), np.random.default_rng([1, sample])
time, fate = rng.random(cells), rng.integers(3, size=cells)
depth = rng.lognormal(0, 0.3, cells)
activity = (rng.normal(size=(PROGRAMMES, cells)) / np.sqrt(1 + np.arange(PROGRAMMES))[:, None]).astype("float32")
by_depth = rng.choice(cells, 50 * cells, p=depth / depth.sum())


def variable_gene():
    switch = of_genes.random()
    takes_part = (fate == of_genes.integers(3)) | (switch < 0.5)
    loadings = of_genes.normal(size=PROGRAMMES).astype("float32")
    level = sequenced * of_genes.lognormal(-1, 1) * depth * np.exp(0.2 * loadings @ activity)
    rising = of_genes.random() < 0.5
    for lag, share in ((0.08, 1), (0, 0.35)):
        on = takes_part / (1 + np.exp(-15 * (time - switch - lag)))
        yield rng.poisson(share * level * (0.05 + (on if rising else 1 - on)))


def noise_gene():
    mean = sequenced * min(20, of_genes.lognormal(-4.0, 2))
    for share in (1, 0.3):
        yield np.bincount(by_depth[rng.integers(by_depth.size, size=rng.poisson(share * mean * cells))])


groups = np.where(time < 0.25, "Progenitor", np.where(time < 0.5, "Transition", np.char.add("Fate ", fate.astype(str))))
obs = pd.DataFrame({"clusters": pd.Categorical(groups)}, index=[f"cell-{sample}-{cell}" for cell in range(cells)])
data = ad.AnnData(obs=obs, var=pd.DataFrame(index=[f"gene-{gene}" for gene in range(GENES)]))
data.obsm["X_umap"] = np.c_[time, (fate - 1) * np.maximum(time - 0.5, 0)] + rng.normal(0, 0.03, (cells, 2))
data.write_h5ad(path)

columns = {"spliced": [], "unspliced": []}
for gene in range(GENES):
    for found, counts in zip(
        columns.values(), noise_gene() if gene % (GENES // VARIABLE) else variable_gene(), strict=True
    ):
        held = np.flatnonzero(counts)
        found.append((held.astype("int32"), counts[held].astype("float32")))
with h5py.File(path, "a") as file:
    for layer, found in columns.items():
        matrix = file.require_group("layers").create_group(layer)
        matrix.attrs.update({"encoding-type": "csc_matrix", "encoding-version": "0.1.0", "shape": (cells, GENES)})
        matrix["indptr"] = np.cumsum([0] + [held.size for held, _ in found])
        matrix["indices"], matrix["data"] = (np.concatenate(part) for part in zip(*found, strict=True))
    print([round(sum(held.size for held, _ in found) / cells) for found in columns.values()])
