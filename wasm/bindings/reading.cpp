// From a file's values to packed counts.
#include "containers.hpp"
#include "reading/barcode_ranks.hpp"
#include "reading/matrix_market.hpp"
#include "reading/same_cells.hpp"
#include "reading/zstd_stream.hpp"

namespace velosplit {
namespace {

using emscripten::class_;

Role role_at(Index role) { return static_cast<Role>(role); }

EMSCRIPTEN_BINDINGS(reading) {
  emscripten::constant("mostBarcodes", most_barcodes);
  emscripten::constant("mostCells", most_cells);
  emscripten::constant("mostGenes", most_genes);
  emscripten::constant("mostEntries", most_entries);
  RECORD(Survey, depth, total, entries, fractional, checksum, normalised);
  class_<Staging>("Staging")
      .constructor()
      .function(
          "addLists", +[](Staging& staging, Index role, const Sparse<double>& lists, Index first,
                          bool are_cells) { staging.add_lists(role_at(role), lists, first, are_cells); })
      .function("flush", &Staging::flush)
      .function(
          "survey",
          +[](const Staging& staging, Index role, Index barcodes) { return staging.survey(role_at(role), barcodes); });
  class_<Stacker>("Stacker")
      .constructor<Index, Index>()
      .function(
          "add",
          +[](Stacker& stacker, Staging& staging, const std::vector<Index>& cells, std::vector<Index> gene_of,
              Index ambiguous_to,
              Index number) { stacker.add(staging, {std::move(gene_of), role_at(ambiguous_to), number}, cells); })
      .function("finish", &Stacker::finish);

  RECORD(MatrixShape, rows, columns, entries, values);
  RECORD(Placement, rows_are_cells, roles, cell_of, gene_of);
  function("matrixShape", +[](const Bytes& head) { return MatrixMarketReader::shape_of(head); });
  class_<MatrixMarketReader>("MatrixMarketReader")
      .constructor<Placement>()
      .function(
          "read",
          +[](MatrixMarketReader& reader, const Bytes& piece, Staging& staging) { reader.read(piece, staging); })
      .function("finish", &MatrixMarketReader::finish);

  class_<ZstdStream>("ZstdStream")
      .constructor()
      .function("push", &ZstdStream::push)
      .function("pull", &ZstdStream::pull)
      .function("finish", &ZstdStream::finish);
  RECORD(BarcodeRanks, rank, molecules, cut);
  RECORD(Barcodes, cells, gene_of);
  RECORD(SameCells, identical, recognised);
  function("sameCells", &same_cells);
  function("rankBarcodes", &rank_barcodes);
}

}  // namespace
}  // namespace velosplit
