"""Adds results to a shuffled part of their AnnData, and has scVelo rank the genes of a dynamical fit."""

import json
import runpy
import sys

import anndata
import pandas
import scvelo

example, counts, folder = sys.argv[1:]
given = anndata.read_h5ad(counts)[::-2, ::-1].copy()
runpy.run_path(example)["with_velosplit"](given, folder).write_h5ad(f"{folder}/back.h5ad")
back = anndata.read_h5ad(f"{folder}/back.h5ad")
pandas.testing.assert_frame_equal(back.obs[given.obs.columns], given.obs)
assert set(back.layers) == set(given.layers) and (back.layers["spliced"] != given.layers["spliced"]).nnz == 0

exported = anndata.read_h5ad(f"{folder}/results.h5ad")
compared = 0
for own, other in [(back.obs, exported.obs), (back.var, exported.var)]:
    names = own.index.intersection(other.index)
    for column in own.filter(like="velosplit_"):
        ours, theirs = own.loc[names, column], other.loc[names, column]
        if pandas.api.types.is_numeric_dtype(theirs):
            pandas.testing.assert_series_equal(ours, theirs, check_dtype=False, rtol=1e-5)
        compared += 1

scvelo.tl.rank_dynamical_genes(exported, groupby="clusters")
ranked = scvelo.get_df(exported, "rank_dynamical_genes/names")
print(json.dumps({"columns": compared, "ranked": list(ranked.shape)}))
