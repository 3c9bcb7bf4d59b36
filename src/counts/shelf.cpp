#include "counts/shelf.hpp"

#include <algorithm>

namespace velosplit {
namespace {

class OwnShelf final : public Shelf {
 public:
  explicit OwnShelf(std::size_t size) : bytes_(size) {}

  [[nodiscard]] std::size_t size() const override { return bytes_.size(); }
  [[nodiscard]] Bytes part(std::size_t start, std::size_t length) const override {
    return {bytes_.data() + start, bytes_.data() + start + length};
  }
  void write(std::size_t start, std::span<const std::uint8_t> bytes) override {
    std::ranges::copy(bytes, bytes_.data() + start);
  }

 private:
  Bytes bytes_;
};

Shelved own_shelf(std::size_t size) { return std::make_shared<OwnShelf>(size); }

Shelved (*shelf_maker)(std::size_t) = own_shelf;

}  // namespace

void make_shelves_with(Shelved (*maker)(std::size_t)) { shelf_maker = maker; }

Shelved blank_shelf(std::size_t size) { return shelf_maker(size); }

Shelved shelved(std::span<const std::uint8_t> bytes) {
  Shelved shelf = blank_shelf(bytes.size());
  shelf->write(0, bytes);
  return shelf;
}

}  // namespace velosplit
