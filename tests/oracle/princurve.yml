# The oracle for principal curves.
channels: [conda-forge, nodefaults]
dependencies:
  - r-princurve=2.1.6
