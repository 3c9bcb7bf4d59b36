#pragma once

#include "counts/sample.hpp"

namespace velosplit {

/// The typical count of a gene that most cells lack, in the cells that have it; missing if few genes are that rare.
/// Such a cell usually holds one molecule, so this is 1 for counts of molecules, and the reads per molecule otherwise.
float rare_gene_count(const Sample& sample);

}  // namespace velosplit
