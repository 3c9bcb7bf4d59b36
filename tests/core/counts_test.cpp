#include "base/input_error.hpp"
#include "support.hpp"

namespace velosplit::test {
namespace {

Bytes bytes_of(const Shelved& file) { return file->part(0, file->size()); }

Bytes stacked_bytes(Staging& staging, Index cells, Index genes) {
  return bytes_of(stacked_file(staging, cells, genes));
}

}  // namespace

TEST_CASE("Counts come back as packed, in either orientation and across tile edges") {
  Random random = random_for(GENERATE(range(0U, 8U)));
  const Index cells = std::array{1U, 37U, band_cells, band_cells + 1}[random.below(4)];
  const Index genes = std::array{1U, 9U, block_genes, block_genes + 3}[random.below(4)];
  const auto count = [&](Index, Index) {
    return random.uniform() < 0.9 ? 0 : std::floor(std::pow(largest_count, random.uniform()));
  };
  const PerLayer<Rows> counts{make_rows(genes, cells, count), make_rows(genes, cells, count)};

  const Shelved file = packed_bytes(counts);
  for (const bool by_cell : {false, true}) {
    Staging staging;
    for (const Layer layer : layers) {
      const Sparse<double> by_gene = sparse_from(counts[layer]);
      staging.add_lists(static_cast<Role>(layer), by_cell ? transpose(by_gene) : by_gene, 0, by_cell);
    }
    CHECK(stacked_bytes(staging, cells, genes) == bytes_of(file));
  }
  const PackedCounts packed(file);
  CHECK(packed.annotations() == "{}");
  for (const Layer layer : layers) CHECK(rows_from(packed.read(layer, sequence(0, genes))) == counts[layer]);
}

TEST_CASE("Unsorted, repeated and zero entries pack like clean ones") {
  Staging messy;
  messy.add_lists(Role::spliced, {3, {0, 4}, {2, 0, 1, 2}, {1, 5, 0, 3}}, 0, false);
  messy.add_lists(Role::unspliced, {3, {0, 1}, {1}, {largest_count}}, 0, false);
  CHECK(stacked_bytes(messy, 3, 1) == bytes_of(packed_bytes({{{5, 0, 4}}, {{0, largest_count, 0}}})));
}

TEST_CASE("The checksum tells apart counts that differ in value, place or layer") {
  const auto checksum = [](const PerLayer<Rows>& counts) {
    return PackedCounts(packed_bytes(counts)).header().checksum();
  };
  const std::string original = checksum({{{1, 2}}, {{3, 0}}});
  CHECK(original != checksum({{{1, 3}}, {{3, 0}}}));
  CHECK(original != checksum({{{2, 1}}, {{3, 0}}}));
  CHECK(original != checksum({{{3, 0}}, {{1, 2}}}));
}

TEST_CASE("Values that are not counts, and indices that do not fit, are refused") {
  Staging staging;
  const auto add = [&](const Sparse<double>& lists) { staging.add_lists(Role::spliced, lists, 0, false); };
  for (const double value : {-1.0, std::nan(""), HUGE_VAL})
    CHECK_THROWS_WITH(add({2, {0, 1}, {1}, {value}}), ContainsSubstring("(cell 2, gene 1), which is not a count"));
  CHECK_THROWS_WITH(add({2, {0, 1}, {0}, {largest_count + 1.0}}), ContainsSubstring("above the largest"));
  CHECK_THROWS_WITH(add({2, {0, 1}, {2}, {1}}), ContainsSubstring("damaged"));
  add({2, {0, 2}, {0, 0}, {largest_count, 1}});
  CHECK_THROWS_WITH(stacked_file(staging, 2, 1), ContainsSubstring("above the largest"));
  CHECK_THROWS_WITH(Packer(most_cells + 1, 1), ContainsSubstring("the limits are"));
}

TEST_CASE("A packed file that is cut or changed anywhere is refused") {
  const Bytes bytes = bytes_of(packed_bytes({{{1, 2, 0}, {0, 7, 300}}, {{0, 1, 1}, {4, 0, 0}}}));
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    CHECK_THROWS_WITH(PackedCounts::require_whole(*shelved(std::span(bytes).first(at))),
                      ContainsSubstring("truncated"));
    Bytes changed = bytes;
    changed[at] ^= 1U;
    CHECK_THROWS_AS(PackedCounts::require_whole(*shelved(changed)), InputError);
  }
}

}  // namespace velosplit::test
