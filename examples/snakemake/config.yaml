counts: counts.h5ad
out: results
seeds: 5

# Given to both split and analyze. With --markers or --informative, the subsets are fitted too.
options: --markers 25
# Given to analyze alone. It fits its own --methods, stochastic by default, so leave those out of built_in.
report_options: --only coherence

built_in: [steady-state, dynamical]
scvelo: [stochastic]

velosplit: velosplit
python: python
