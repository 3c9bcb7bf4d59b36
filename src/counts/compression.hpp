#pragma once

#include <span>

#include "base/input_error.hpp"
#include "counts/counts.hpp"

namespace velosplit {

Bytes compress(std::span<const std::uint8_t> raw);
/// The planes end to end, as one frame. It suits bytes that have few values but no repeats to find.
Bytes compress_planes(const std::vector<Bytes>& planes);

/// Refuses a frame that would unpack to more than `most_bytes`.
Bytes decompress(std::span<const std::uint8_t> frame, std::size_t most_bytes);

inline void require_intact(bool intact) {
  if (!intact)
    throw InputError("The packed counts are damaged. Copy the file again, or pack it again from its source.");
}

}  // namespace velosplit
