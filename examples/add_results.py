"""Adds the results of `velosplit analyze` to an AnnData: `data = with_velosplit(data, "results")`."""

import json
from pathlib import Path

import anndata
import pandas


def _by_name(table: pandas.DataFrame, names: pandas.Index, keys: list[str]) -> pandas.DataFrame:
    """The table's rows in the order of `names`, through whichever of its columns has most of them."""
    # velosplit numbers repeated names as anndata does, and guards those that a spreadsheet would run.
    wanted = anndata.utils.make_index_unique(names.astype(str))
    spellings = [table[key].str.replace(r"^'(?=[-+=@])", "", regex=True) for key in keys if key in table]
    own = max(spellings, key=lambda spelling: spelling.isin(wanted).sum())
    if not own.isin(wanted).any():
        raise ValueError(f"No {keys[0]} of the results, such as {own.iloc[0]}, is named like {wanted[0]}.")
    rows = table.drop(columns=keys[0]).set_index(own)[~own.duplicated().to_numpy()].reindex(wanted)
    texts = {name: "category" for name in rows.select_dtypes(exclude="number")}
    return rows.astype(texts).set_axis(names).add_prefix("velosplit_")


def with_velosplit(data: anndata.AnnData, folder: str | Path) -> anndata.AnnData:
    """A copy with `velosplit_*` columns in obs and var, empty for cells and genes that were not analysed."""
    data, folder = data.copy(), Path(folder)
    for frame, file, keys in [
        (data.obs, "cells.csv", ["cell", "metadata_cell"]),
        (data.var, "genes.csv", ["gene", "symbol"]),
    ]:
        texts = dict.fromkeys([*keys, "group"], str)
        table = pandas.read_csv(folder / file, dtype=texts, keep_default_na=False, na_values=[""])
        for name, column in _by_name(table, frame.index, keys).items():
            frame[name] = column.array
    data.uns["velosplit_summary"] = json.dumps(json.loads((folder / "summary.json").read_text(encoding="utf-8")))
    return data
