# The oracle for R's files.
channels: [conda-forge, nodefaults]
dependencies:
  - r-seuratobject=5
  - r-jsonlite
