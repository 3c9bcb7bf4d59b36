#include "reading/zstd_stream.hpp"

#include <zstd.h>

#include <utility>

#include "base/input_error.hpp"

namespace velosplit {

ZstdStream::ZstdStream() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!context_) throw std::bad_alloc();
}

void ZstdStream::push(Bytes piece) {
  piece_ = std::move(piece);
  used_ = 0;
}

Bytes ZstdStream::pull() {
  Bytes unpacked(1U << 20U);
  ZSTD_inBuffer in{piece_.data(), piece_.size(), used_};
  ZSTD_outBuffer out{unpacked.data(), unpacked.size(), 0};
  for (bool moved = true; moved && out.pos < out.size && (in_frame_ || in.pos < in.size);) {
    const std::size_t before = in.pos + out.pos;
    const std::size_t left = ZSTD_decompressStream(context_.get(), &out, &in);
    if (ZSTD_isError(left) != 0)
      throw InputError(std::string("The zstd data is damaged (") + ZSTD_getErrorName(left) + "). Copy it again.");
    in_frame_ = left != 0;
    moved = in.pos + out.pos > before;
  }
  used_ = in.pos;
  unpacked.resize(out.pos);
  return unpacked;
}

void ZstdStream::finish() const {
  if (in_frame_) throw InputError("The zstd data is truncated. Copy or download it again.");
}

}  // namespace velosplit
