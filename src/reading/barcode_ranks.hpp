#pragma once

#include <vector>

#include "base/sparse.hpp"

namespace velosplit {

struct BarcodeRanks {
  /// Points of the curve of molecules against rank, evenly spaced in log rank. Empty barcodes are not on it.
  std::vector<Index> rank;
  std::vector<float> molecules;
  /// The fewest molecules of a cell: a tenth of the cells' 99th percentile. It is 0 unless most barcodes are empty
  /// droplets, as in unfiltered output.
  float cut = 0;
};

BarcodeRanks rank_barcodes(std::vector<float> depth);

}  // namespace velosplit
