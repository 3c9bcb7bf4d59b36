"""Fits the counts with scVelo, and measures how far a file from `velosplit fit` is from the result."""

import json
import sys
import warnings

import anndata
import numpy as np
import pandas as pd
import scanpy as sc
import scvelo as scv
from scipy.stats import spearmanr


def reference_fit(path, settings):
    counts = anndata.read_h5ad(path)
    counts.var_names_make_unique()
    layers = {name: counts.layers[name].astype("float32").tocsr() for name in ("spliced", "unspliced")}
    data = anndata.AnnData(layers["spliced"].copy(), counts.obs, counts.var[[]], layers=layers)
    data.obsm["X_umap"] = counts.obsm["X_umap"]
    scv.pp.filter_and_normalize(data, min_shared_counts=settings["minSharedCounts"])
    filtered = data.n_vars
    sc.pp.log1p(data)
    if filtered > settings["topGenes"]:
        sc.pp.highly_variable_genes(data, n_top_genes=settings["topGenes"], flavor="seurat", subset=True)
    sc.pp.pca(data, n_comps=settings["components"])
    sc.pp.neighbors(data, n_neighbors=settings["neighbours"])
    scv.pp.moments(data, n_pcs=None, n_neighbors=None)
    mode = "deterministic" if settings["method"] == "steady-state" else settings["method"]
    if mode == "dynamical":
        scv.tl.recover_dynamics(data, n_jobs=2, show_progress_bar=False)
    scv.tl.velocity(data, mode=mode, min_r2=settings["minR2"])
    return data, filtered


def median_cosine(a, b):
    lengths = np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1)
    return float(np.median(np.einsum("ij,ij->i", a, b) / lengths))


def used_velocity(data):
    """Zero outside the velocity genes, so that a gene used by one side only counts against the match."""
    return np.nan_to_num(data.layers["velocity"]) * data.var["velocity_genes"].to_numpy()


def project(data):
    scv.tl.velocity_graph(data, n_jobs=1, show_progress_bar=False)
    scv.tl.velocity_embedding(data, basis="umap")
    scv.tl.velocity_confidence(data)


def pseudotime(data, group):
    members = np.flatnonzero(data.obs["clusters"] == group)
    scores = data.obsm["X_pca"][members]
    data.uns["iroot"] = members[np.linalg.norm(scores - scores.mean(axis=0), axis=1).argmin()]
    sc.tl.diffmap(data)
    sc.tl.dpt(data)
    return data.obs["dpt_pseudotime"]


def compare_dynamics(ours, theirs):
    fitted = [data.var["fit_alpha"].notna() for data in (ours, theirs)]
    both = fitted[0] & fitted[1]
    ratios = [(data.var["fit_gamma"] / data.var["fit_beta"])[both] for data in (ours, theirs)]
    theirs.obs["root"] = (theirs.obs["clusters"] == "Ductal").astype(float)
    scv.tl.latent_time(theirs, root_key="root")
    return {
        "fitted_jaccard": float(both.sum() / (fitted[0] | fitted[1]).sum()),
        "slopes_within_5_percent": float((abs(ratios[0] / ratios[1] - 1) <= 0.05).mean()),
        "fitted_cosine": median_cosine(*(np.nan_to_num(data.layers["velocity"]) for data in (ours, theirs))),
        "latent_time_spearman": spearmanr(ours.obs["latent_time"], theirs.obs["latent_time"])[0],
    }


def main(counts_path, fit_path, cells_path, settings_json):
    settings = json.loads(settings_json)
    theirs, filtered = reference_fit(counts_path, settings)
    ours = anndata.read_h5ad(fit_path)
    if list(ours.var_names) != list(theirs.var_names):
        return {"filtered": filtered, "same_genes": False}
    used = [set(data.var_names[data.var["velocity_genes"]]) for data in (ours, theirs)]
    arrows, local = ours.obsm["velocity_umap"].copy(), ours.obs["local_coherence"].to_numpy()
    project(theirs)
    # scVelo on our own velocities: it must be able to carry on from the file, and then agree to rounding.
    project(ours)
    return {
        "filtered": filtered,
        "same_genes": True,
        **(compare_dynamics(ours, theirs) if settings["method"] == "dynamical" else {}),
        "jaccard": len(used[0] & used[1]) / len(used[0] | used[1]),
        "velocity_cosine": median_cosine(used_velocity(ours), used_velocity(theirs)),
        "arrow_cosine": median_cosine(arrows, theirs.obsm["velocity_umap"]),
        "local_error": float(np.abs(np.clip(local, 0, None) - ours.obs["velocity_confidence"]).max()),
        "local_median_error": float(np.abs(np.clip(local, 0, None) - theirs.obs["velocity_confidence"]).median()),
        "pseudotime_spearman": spearmanr(pd.read_csv(cells_path)["pseudotime"], pseudotime(theirs, "Ductal"))[0],
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    scv.settings.verbosity = 0
    print(json.dumps(main(*sys.argv[1:])))
