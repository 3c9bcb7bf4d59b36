# The oracle for veloVI without its preprocessing.
channels: [conda-forge, nodefaults]
dependencies: [python=3.12, scvi-tools=1.4, pytorch-cpu]
