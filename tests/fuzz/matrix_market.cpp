// From a MatrixMarket file, in two pieces, all the way to packed counts.
#include "reading/matrix_market.hpp"

#include "base/input_error.hpp"

using namespace velosplit;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::span text(data, size);
  try {
    const MatrixShape shape = MatrixMarketReader::shape_of(text);
    // Larger shapes are valid, and only slow.
    if (shape.rows > 5000 || shape.columns > 5000) return 0;
    const bool is_blocked = shape.values == 3 || shape.columns % 3 == 0;
    MatrixMarketReader reader({true, is_blocked ? std::vector<Index>{0, 1, 2} : std::vector<Index>{0}});
    Staging staging;
    reader.read(text.first(size * 2 / 3), staging);
    reader.read(text.subspan(size * 2 / 3), staging);
    reader.finish(staging);
    const Index cells = std::min(shape.rows, band_cells);
    Stacker stacker(cells, shape.columns);
    stacker.add(staging, {sequence(0, shape.columns), Role::spliced}, sequence(0, cells));
    return PackedCounts(stacker.finish("{}")).header().cells == cells ? 0 : -1;
  } catch (const InputError&) {
    return 0;
  }
}
