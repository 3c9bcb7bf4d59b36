#pragma once

#include <memory>
#include <span>

#include "counts/counts.hpp"

namespace velosplit {

/// A run of bytes that is used a part at a time, and so need not lie in the core's own memory.
class Shelf {
 public:
  virtual ~Shelf() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual Bytes part(std::size_t start, std::size_t length) const = 0;
  virtual void write(std::size_t start, std::span<const std::uint8_t> bytes) = 0;
};

using Shelved = std::shared_ptr<Shelf>;

/// For a host that has more memory than the core can address.
void make_shelves_with(Shelved (*maker)(std::size_t size));

Shelved blank_shelf(std::size_t size);
Shelved shelved(std::span<const std::uint8_t> bytes);

}  // namespace velosplit
