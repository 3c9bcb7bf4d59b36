"""An outside method: reads one file of `velosplit split`, and writes its fit. Copy it for any other program."""

import argparse

import anndata
import scanpy
import scvelo

NEIGHBOURS = 30
COMPONENTS = 30
VARIABLE_GENES = 2000


def fitted(data: anndata.AnnData, mode: str, jobs: int) -> anndata.AnnData:
    # Not filter_and_normalize, which also takes the log up to scVelo 0.3.3.
    scvelo.pp.filter_genes(data, min_shared_counts=20)
    scvelo.pp.normalize_per_cell(data)
    scanpy.pp.log1p(data)
    # The informative and control files have few genes, and keep them all.
    if data.n_vars > VARIABLE_GENES:
        scanpy.pp.highly_variable_genes(data, n_top_genes=VARIABLE_GENES, subset=True)
    scanpy.pp.pca(data, n_comps=min(COMPONENTS, data.n_vars - 1))
    scanpy.pp.neighbors(data, n_neighbors=NEIGHBOURS, use_rep="X_pca")
    scvelo.pp.moments(data, n_pcs=None, n_neighbors=None)
    if mode == "dynamical":
        scvelo.tl.recover_dynamics(data, n_jobs=jobs, show_progress_bar=False)
    scvelo.tl.velocity(data, mode=mode)
    return data


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts")
    parser.add_argument("fit")
    parser.add_argument("--mode", default="stochastic", choices=["deterministic", "stochastic", "dynamical"])
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    fitted(anndata.read_h5ad(arguments.counts), arguments.mode, arguments.jobs).write_h5ad(arguments.fit)
