# The oracle for the transition matrix. This CellRank does not import with anndata 0.13.
channels: [conda-forge, nodefaults]
dependencies: [python=3.12, cellrank=2.2.0, anndata<0.13]
