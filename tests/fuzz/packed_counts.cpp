// A .velosplit file as it is, and any bytes as a tile of a file whose hash is right.
#include "counts/packed_counts.hpp"

#include "counts/compression.hpp"
#include "preprocess/cell_filter.hpp"

using namespace velosplit;

namespace {

void read_all(const Shelved& bytes) {
  try {
    PackedCounts::require_whole(*bytes);
    const PackedCounts counts(bytes);
    cell_depths(counts);
    static_cast<void>(counts.annotations());
  } catch (const InputError&) {
    return;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::span bytes(data, size);
  read_all(shelved(bytes));
  if (size < 3) return 0;
  const CountsHeader header{Index{bytes[0]} * 9, Index{bytes[1]} % 8, {}};
  const auto rest = bytes.subspan(3);
  const Bytes tile = bytes[2] % 4 == 0 ? Bytes(rest.begin(), rest.end()) : compress(rest);
  read_all(PackedCounts::assemble(header, std::vector(header.tiles(), shelved(tile)), "{}"));
  return 0;
}
