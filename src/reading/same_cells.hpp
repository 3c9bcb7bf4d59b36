#pragma once

#include "reading/staging.hpp"

namespace velosplit {

/// Some barcodes of one sample, and the place of each of its genes among those that another sample has too.
struct Barcodes {
  std::vector<Index> cells;
  std::vector<Index> gene_of;  ///< Past `most_genes` for a gene that is not shared.
};

/// Of the pairs of cells that have one barcode in two samples.
struct SameCells {
  Index identical = 0;   ///< With the same counts.
  Index recognised = 0;  ///< More alike in expression than the first is to any other cell of the second sample.
};

SameCells same_cells(const Staging& first, const Barcodes& of_first, const Staging& second, const Barcodes& of_second);

}  // namespace velosplit
