#pragma once

#include <emscripten/val.h>

#include <utility>

#include "counts/shelf.hpp"

namespace velosplit {

/// Bytes in a Uint8Array, outside the 4 GB that Wasm can address.
struct HostShelf final : Shelf {
  emscripten::val array;

  explicit HostShelf(emscripten::val bytes) : array(std::move(bytes)) {}

  static Shelved blank(std::size_t size) {
    return std::make_shared<HostShelf>(emscripten::val::global("Uint8Array").new_(static_cast<double>(size)));
  }

  [[nodiscard]] std::size_t size() const override { return static_cast<std::size_t>(array["length"].as<double>()); }

  [[nodiscard]] Bytes part(std::size_t start, std::size_t length) const override {
    Bytes bytes(length);
    const auto own =
        array.call<emscripten::val>("subarray", static_cast<double>(start), static_cast<double>(start + length));
    emscripten::val(emscripten::typed_memory_view(length, bytes.data())).call<void>("set", own);
    return bytes;
  }

  void write(std::size_t start, std::span<const std::uint8_t> bytes) override {
    array.call<void>("set", emscripten::typed_memory_view(bytes.size(), bytes.data()), static_cast<double>(start));
  }
};

}  // namespace velosplit
