#!/usr/bin/env bash
# From a quantifier's output to a supplement: examples/quantifier.sh Solo.out/Velocyto [cell-types.csv]
set -euo pipefail

# Look first at what would be read, and how many barcodes count as cells.
velosplit inspect "$1"

velosplit analyze "$1" ${2:+--metadata "$2"} --out results --title "Stability of the velocity analysis"
