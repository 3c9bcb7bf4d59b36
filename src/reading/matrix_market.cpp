#include "reading/matrix_market.hpp"

#include <cctype>
#include <cstdlib>

#include "base/input_error.hpp"

namespace velosplit {
namespace {

/// No real file has this much comment or blank in a row, so a file that does is not read to its end.
constexpr std::size_t most_idle_bytes = 1'000'000;

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

bool is_index(double value, double most) { return value >= 1 && value <= most && value == std::floor(value); }

std::string_view text_of(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::optional<double> number_of(std::string_view field) {
  double whole = 0;
  const auto add_digit = [&](char letter) {
    whole = 10 * whole + (letter - '0');
    return letter >= '0' && letter <= '9';
  };
  if (field.size() < 16 && std::ranges::all_of(field, add_digit)) return whole;
  if (field.find_first_not_of("0123456789.eE+-") != std::string_view::npos) return std::nullopt;
  const std::string text(field);
  char* end = nullptr;  // NOLINT(misc-const-correctness): strtod needs it so
  const double value = std::strtod(text.c_str(), &end);
  return *end == 0 ? std::optional(value) : std::nullopt;
}

std::string whole_text(double value) { return std::to_string(static_cast<std::uint64_t>(std::min(value, 1e18))); }

}  // namespace

void MatrixMarketReader::refuse(const std::string& cause) const {
  throw InputError("Line " + std::to_string(line_) + " " + cause);
}

void MatrixMarketReader::parse_banner(std::string_view line) {
  std::string banner(line);
  for (char& letter : banner) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  const auto has = [&](const char* word) { return banner.find(word) != std::string::npos; };
  if (!has("%matrixmarket")) refuse("is not a MatrixMarket banner.");
  is_dense_ = has("array");
  if (!has("general") || !(is_dense_ || has("coordinate")) || !(has("integer") || has("real") || has("double")))
    refuse("does not describe a general matrix of integer or real values, which counts need.");
  has_banner_ = true;
}

void MatrixMarketReader::split(std::string_view line) {
  field_count_ = 0;
  for (std::size_t first = 0, end = 0; first < line.size(); first = end + 1) {
    for (end = first; end < line.size() && !is_blank(line[end]);) ++end;
    if (end == first) continue;
    const std::optional<double> value = number_of(line.substr(first, end - first));
    if (!value || field_count_ == fields_.size()) refuse("is not a line of MatrixMarket numbers: the file is damaged.");
    fields_[field_count_++] = *value;
  }
}

void MatrixMarketReader::parse_size() {
  const double entries = is_dense_ ? fields_[0] * fields_[1] : fields_[2];
  if (field_count_ != (is_dense_ ? 2U : 3U) || !is_index(fields_[0], 1e18) || !is_index(fields_[1], 1e18) ||
      !is_index(entries + 1, 1e36))
    refuse("should give the numbers of rows, columns and entries, with at least one row and one column.");
  if (std::max(fields_[0], fields_[1]) > most_barcodes || entries > most_entries) {
    refuse("gives " + whole_text(fields_[0]) + " rows, " + whole_text(fields_[1]) + " columns and " +
           whole_text(entries) + " entries; the limits are " + std::to_string(most_barcodes) +
           " barcodes and a billion entries.");
  }
  shape_ = {static_cast<Index>(fields_[0]), static_cast<Index>(fields_[1]), entries};
}

bool MatrixMarketReader::parse(std::string_view line) {
  ++line_;
  idle_bytes_ += line.size() + 1;
  if (idle_bytes_ > most_idle_bytes) refuse("follows a megabyte with no entry: the file is damaged.");
  const auto* const first = std::ranges::find_if_not(line.data(), line.data() + line.size(), is_blank);
  if (first == line.data() + line.size()) return false;
  if (!has_banner_) {
    parse_banner(line);
    return false;
  }
  if (*first == '%') return false;
  idle_bytes_ = 0;
  split(line);
  if (!shape_) {
    parse_size();
    return false;
  }
  if (entries_ == 0 && field_count_ == 5 && !is_dense_) shape_->values = 3;
  if (field_count_ != (is_dense_ ? 1 : 2 + shape_->values))
    refuse("has " + std::to_string(field_count_) + " fields: the file is damaged or truncated.");
  if (is_dense_) {
    const std::uint64_t column = entries_ / shape_->rows;
    fields_ = {static_cast<double>(entries_ % shape_->rows + 1), static_cast<double>(column + 1), fields_[0]};
  }
  if (static_cast<double>(++entries_) > shape_->entries)
    refuse("is past the " + whole_text(shape_->entries) + " entries that the header gives.");
  if (!is_index(fields_[0], shape_->rows) || !is_index(fields_[1], shape_->columns))
    refuse("lies outside the matrix, whose rows and columns count from 1.");
  return true;
}

void MatrixMarketReader::place(Staging& staging) {
  const MatrixShape shape = shape_.value_or(MatrixShape());
  const auto& [rows_are_cells, roles, cell_of, gene_of] = placement_;
  Index cell = static_cast<Index>(fields_[rows_are_cells ? 0 : 1]) - 1;
  Index gene = static_cast<Index>(fields_[rows_are_cells ? 1 : 0]) - 1;
  Index block = 0;
  if (shape.values == 1 && roles.size() > 1) {
    const Index genes = divide_up(rows_are_cells ? shape.columns : shape.rows, static_cast<Index>(roles.size()));
    block = gene / genes;
    gene %= genes;
  }
  if (cell_of) cell = cell_of->at(cell);
  if (gene_of) gene = gene_of->at(gene);
  if (cell == nowhere || gene == nowhere) return;
  for (Index value = 0; value < shape.values; ++value) {
    const Index role = roles.at(block + value);
    if (role < role_count) staging.add(static_cast<Role>(role), cell, gene, fields_[2 + value]);
  }
}

MatrixShape MatrixMarketReader::shape_of(std::span<const std::uint8_t> head) {
  MatrixMarketReader reader({});
  for (std::string_view text = text_of(head); !text.empty();) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    if (reader.parse(text.substr(0, end))) break;
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  if (!reader.shape_) throw InputError("The file is truncated: it ends inside its header.");
  return *reader.shape_;
}

VELOSPLIT_KERNEL void MatrixMarketReader::read(std::span<const std::uint8_t> piece, Staging& staging) {
  std::string_view text = text_of(piece);
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    const std::string_view line = text.substr(0, end);
    if (parse(unfinished_.empty() ? line : unfinished_.append(line))) place(staging);
    unfinished_.clear();
    text.remove_prefix(end + 1);
  }
  unfinished_.append(text);
  if (unfinished_.size() > most_idle_bytes) refuse("is followed by a megabyte with no line end: the file is damaged.");
}

void MatrixMarketReader::finish(Staging& staging) {
  if (parse(unfinished_)) place(staging);
  if (!shape_) throw InputError("The file is truncated: it ends inside its header.");
  if (static_cast<double>(entries_) < shape_->entries) {
    throw InputError("The file is truncated: it has " + std::to_string(entries_) + " of its " +
                     whole_text(shape_->entries) + " entries. Copy or download it again.");
  }
}

}  // namespace velosplit
