#include "counts/compression.hpp"

#include <zstd.h>

#include <new>

namespace velosplit {

Bytes compress(std::span<const std::uint8_t> raw) {
  // Counts have few repeats to find, so higher levels cost time and save little.
  constexpr int level = 1;
  Bytes frame(ZSTD_compressBound(raw.size()));
  const std::size_t size = ZSTD_compress(frame.data(), frame.size(), raw.data(), raw.size(), level);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  frame.resize(size);
  frame.shrink_to_fit();
  return frame;
}

Bytes decompress(std::span<const std::uint8_t> frame, std::size_t most_bytes) {
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  require_intact(size <= most_bytes);
  Bytes raw(static_cast<std::size_t>(size));
  require_intact(ZSTD_decompress(raw.data(), raw.size(), frame.data(), frame.size()) == raw.size());
  return raw;
}

}  // namespace velosplit
