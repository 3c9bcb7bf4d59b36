"""Writes blank.h5, from which the output of `velosplit fit` starts.

h5wasm cannot create the enum type that h5py reads as booleans, but it can fill a dataset that already has it.
As integers, `adata[:, adata.var.velocity_genes]` would silently pick genes 0 and 1.
"""

from pathlib import Path

import h5py

with h5py.File(Path(__file__).with_suffix(".h5"), "w") as file:
    file.create_dataset("var/velocity_genes", shape=(0,), maxshape=(None,), chunks=(4096,), dtype=bool)
