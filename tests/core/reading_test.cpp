#include "counts/compression.hpp"
#include "reading/barcode_ranks.hpp"
#include "reading/matrix_market.hpp"
#include "reading/same_cells.hpp"
#include "reading/zstd_stream.hpp"
#include "support.hpp"

namespace velosplit::test {
namespace {

std::string matrix_file(const std::string& body) {
  return "%%MatrixMarket matrix coordinate real general\n% note\n" + body;
}

/// One row for each gene.
PerLayer<Rows> stacked(Staging& staging, Index cells, Index genes) {
  const PackedCounts counts(stacked_file(staging, cells, genes));
  return {rows_from(counts.read(Layer::spliced, sequence(0, genes))),
          rows_from(counts.read(Layer::unspliced, sequence(0, genes)))};
}

Rows parsed(const std::string& text, std::size_t piece = 1000) {
  const Bytes bytes(text.begin(), text.end());
  const MatrixShape shape = MatrixMarketReader::shape_of(bytes);
  MatrixMarketReader reader({false, {0}});
  Staging staging;
  for (std::size_t first = 0; first < bytes.size(); first += piece)
    reader.read(std::span(bytes).subspan(first, std::min(piece, bytes.size() - first)), staging);
  reader.finish(staging);
  return stacked(staging, shape.columns, shape.rows).spliced;
}

}  // namespace

TEST_CASE("MatrixMarket entries may be padded, repeated and in any order, in pieces that end anywhere") {
  const std::size_t piece = GENERATE(1, 2, 7, 1000);
  CHECK(parsed(matrix_file("2 3 5   \r\n2 3 1.2e1\r\n\r\n 1\t1  4\n1 2 0\n2 3 1.\n1 3 +7"), piece) ==
        Rows{{4, 0, 7}, {0, 0, 13}});
  CHECK(parsed("%%matrixmarket MATRIX array integer general\n2 2\n1\n2\n0\n4\n", piece) == Rows{{1, 0}, {2, 4}});
}

TEST_CASE("A MatrixMarket file that breaks a rule is refused with its line") {
  const auto [body, message] = GENERATE(table<std::string, std::string>({
      {"2 2 2\n1 1 1\n", "1 of its 2 entries"},
      {"2 2 1\n1 1 1\n2 2 1\n", "Line 5 is past"},
      {"2 2 1\n0 1 1\n", "Line 4 lies outside"},
      {"2 2 1\n1 3 1\n", "Line 4 lies outside"},
      {"2 2 2\n1 1 1\n1 2\n", "Line 5 has 2 fields"},
      {"2 2 1\n1 1 0x10\n", "Line 4 is not a line"},
      {"2 2 1\n1 1 -1\n", "not a count"},
      {"2 2 1\n1 1 1e999\n", "not a count"},
      {"2 2\n", "rows, columns and entries"},
      {std::string(2'000'000, '\n'), "megabyte"},
  }));
  CHECK_THROWS_WITH(parsed(matrix_file(body)), ContainsSubstring(message));
  CHECK_THROWS_WITH(parsed("%%MatrixMarket matrix coordinate real symmetric\n1 1 0\n"), ContainsSubstring("general"));
}

TEST_CASE("Entries staged in any order and across flushes come out as they went in") {
  Random random = random_for(GENERATE(range(0, 4)));
  constexpr Index cells = 2 * band_cells + 5;
  constexpr Index genes = 300;
  PerLayer<Rows> expected{Rows(genes, std::vector<double>(cells)), Rows(genes, std::vector<double>(cells))};
  Staging staging;
  for (Index entry = 0; entry < 6000; ++entry) {
    const Index cell = random.below(cells);
    const Index gene = random.below(genes);
    const double value = random.below(70'000);
    const Layer layer = layers[entry % 2];
    staging.add(static_cast<Role>(layer), cell, gene, value);
    expected[layer][gene][cell] += value;
    if (entry % 2500 == 0) staging.flush();
  }
  const PerLayer<Rows> found = stacked(staging, cells, genes);
  CHECK(found.spliced == expected.spliced);
  CHECK(found.unspliced == expected.unspliced);
}

TEST_CASE("Samples stack across band edges with their own cells and genes, whatever their fractions and repeats") {
  Random random = random_for(GENERATE(range(0, 4)));
  constexpr Index barcodes = band_cells + 700;
  const std::vector<std::vector<Index>> gene_of{{0, 1, nowhere, 2}, {2, nowhere, 0, 1}};
  std::array<Staging, 2> stagings;
  std::array<std::vector<Index>, 2> kept;
  Rows expected(3);
  for (Index sample = 0; sample < 2; ++sample) {
    for (Index barcode = 0; barcode < barcodes; ++barcode) {
      const bool is_cell = random.uniform() < 0.8;
      if (is_cell) kept[sample].push_back(barcode);
      for (Index gene = 0; gene < 4; ++gene) {
        const double count = random.below(20);
        stagings[sample].add(Role::spliced, barcode, gene, count / 4);
        stagings[sample].add(Role::ambiguous, barcode, gene, 3 * count / 4);
        if (is_cell && gene_of[sample][gene] != nowhere) expected[gene_of[sample][gene]].push_back(count);
      }
    }
  }
  Stacker stacker(static_cast<Index>(expected[0].size()), 3);
  for (Index sample = 0; sample < 2; ++sample) {
    const auto edge = std::ranges::lower_bound(kept[sample], band_cells);
    stacker.add(stagings[sample], {gene_of[sample], Role::spliced, sample}, {kept[sample].begin(), edge});
    stacker.add(stagings[sample], {gene_of[sample], Role::spliced, sample}, {edge, kept[sample].end()});
  }
  CHECK(rows_from(PackedCounts(stacker.finish("{}")).read(Layer::spliced, sequence(0, 3))) == expected);
}

TEST_CASE("Barcodes are cut only where most are empty droplets") {
  Random random = random_for(GENERATE(range(0, 5)));
  const Index cells = GENERATE(100, 8000);
  std::vector<float> depth(cells);
  std::ranges::generate(depth, [&] { return static_cast<float>(4000 * std::exp(0.4 * random.normal())); });
  std::vector<float> varied = depth;
  for (float& molecules : varied) molecules *= static_cast<float>(std::exp(random.normal()));
  CHECK(rank_barcodes(varied).cut == 0);

  // The droplets together hold more molecules than the cells do.
  for (Index droplet = 0; droplet < 60 * cells; ++droplet) depth.push_back(static_cast<float>(random.poisson(80)));
  depth.resize(200 * cells);
  const float cut = rank_barcodes(depth).cut;
  CHECK_THAT(static_cast<double>(std::ranges::count_if(depth, [&](float molecules) { return molecules >= cut; })),
             WithinRel(cells, 0.02));
}

TEST_CASE("A zstd stream gives its frames back in bounded pieces, and notices a cut") {
  const Bytes raw(3'000'000, 7);
  Bytes file = compress(raw);
  std::ranges::copy(compress(raw), std::back_inserter(file));
  const bool is_cut = GENERATE(false, true);
  if (is_cut) file.pop_back();
  ZstdStream stream;
  stream.push(file);
  std::size_t length = 0;
  for (Bytes piece = stream.pull(); !piece.empty(); piece = stream.pull()) {
    CHECK(piece.size() < raw.size());
    length += std::ranges::count(piece, 7);
  }
  if (is_cut) {
    CHECK_THROWS_WITH(stream.finish(), ContainsSubstring("truncated"));
  } else {
    CHECK_NOTHROW(stream.finish());
    CHECK(length == 2 * raw.size());
  }
}

TEST_CASE("cells are known again by their expression, whatever their depth and the order of the genes") {
  constexpr Index cells = 30;
  const auto staged = [](double depth, Index shift, bool reversed) {
    Staging staging;
    for (Index cell = 0; cell < cells; ++cell) {
      for (Index gene = 0; gene < cells; ++gene)
        staging.add(Role::spliced, cell, reversed ? cells - 1 - gene : gene,
                    depth * (gene == (cell + shift) % cells ? 40 : 2));
    }
    staging.flush();
    return staging;
  };
  const Barcodes forward{sequence(0, cells), sequence(0, cells)};
  Barcodes backward = forward;
  std::ranges::reverse(backward.gene_of);
  const auto compared = [&](const Staging& other) {
    const SameCells found = same_cells(staged(1, 0, false), forward, other, backward);
    return std::pair(found.identical, found.recognised);
  };
  CHECK(compared(staged(1, 0, true)).first == cells);
  CHECK(compared(staged(3, 0, true)) == std::pair<Index, Index>(0, cells));
  CHECK(compared(staged(1, 1, true)) == std::pair<Index, Index>(0, 0));
}

}  // namespace velosplit::test
