// Any bytes as a zstd file; and the same bytes, once compressed, must come back.
#include "reading/zstd_stream.hpp"

#include <algorithm>
#include <cstdlib>

#include "counts/compression.hpp"

using namespace velosplit;

namespace {

Bytes unpacked(std::span<const std::uint8_t> file) {
  ZstdStream stream;
  Bytes whole;
  for (const auto piece : {file.first(file.size() / 2), file.subspan(file.size() / 2)}) {
    stream.push({piece.begin(), piece.end()});
    for (Bytes part = stream.pull(); !part.empty() && whole.size() < 10'000'000; part = stream.pull())
      whole.insert(whole.end(), part.begin(), part.end());
  }
  stream.finish();
  return whole;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::span bytes(data, size);
  if (!std::ranges::equal(unpacked(compress(bytes)), bytes)) std::abort();
  try {
    unpacked(bytes);
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
