#pragma once

#include <memory>

#include "counts/counts.hpp"

struct ZSTD_DCtx_s;

namespace velosplit {

/// Unpacks a zstd file in pieces of a bounded size.
class ZstdStream {
 public:
  ZstdStream();

  void push(Bytes piece);
  /// Empty once the last piece is used up.
  Bytes pull();
  /// Refuses a file that ends inside a frame.
  void finish() const;

 private:
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
  Bytes piece_;
  std::size_t used_ = 0;
  bool in_frame_ = true;
};

}  // namespace velosplit
