#include "counts/compression.hpp"

#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include <memory>
#include <new>

namespace velosplit {

Bytes compress(std::span<const std::uint8_t> raw) {
  // The only one that the Wasm build holds.
  constexpr int level = 1;
  Bytes frame(ZSTD_compressBound(raw.size()));
  const std::size_t size = ZSTD_compress(frame.data(), frame.size(), raw.data(), raw.size(), level);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  frame.resize(size);
  return frame;
}

Bytes compress_planes(const std::vector<Bytes>& planes) {
  std::size_t size = 0;
  for (const Bytes& plane : planes) size += plane.size();
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  // Chance repeats save nothing and are slow to unpack, so only long ones are sought, and only now and then.
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_minMatch, 7);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_targetLength, 128);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_literalCompressionMode, ZSTD_ps_enable);
  ZSTD_CCtx_setPledgedSrcSize(context.get(), size);
  Bytes frame(ZSTD_compressBound(size) + planes.size() * ZSTD_compressBound(0));
  ZSTD_outBuffer written{frame.data(), frame.size(), 0};
  for (const Bytes& plane : planes) {
    ZSTD_inBuffer read{plane.data(), plane.size(), 0};
    // A flush gives the next plane a code of its own.
    if (ZSTD_compressStream2(context.get(), &written, &read, &plane == &planes.back() ? ZSTD_e_end : ZSTD_e_flush) != 0)
      throw std::bad_alloc();
  }
  frame.resize(written.pos);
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
