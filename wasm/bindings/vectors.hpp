// Lets a std::vector cross as a copy that JavaScript owns: a typed array for numbers, else an array. Nothing to free.
#pragma once

#include <emscripten/bind.h>

#include <type_traits>
#include <vector>

namespace emscripten::internal {

template <typename T>
struct TypeID<std::vector<T>> : TypeID<val> {};
template <typename T>
struct TypeID<const std::vector<T>> : TypeID<val> {};
template <typename T>
struct TypeID<std::vector<T>&> : TypeID<val> {};
template <typename T>
struct TypeID<const std::vector<T>&> : TypeID<val> {};

template <typename T>
struct BindingType<std::vector<T>> {
  using WireType = BindingType<val>::WireType;

  static WireType toWireType(const std::vector<T>& values, rvp::default_tag tag) {
    if constexpr (std::is_arithmetic_v<T>) {
      const val view(typed_memory_view(values.size(), values.data()));
      return BindingType<val>::toWireType(view.call<val>("slice"), tag);
    } else {
      return BindingType<val>::toWireType(val::array(values), tag);
    }
  }

  static std::vector<T> fromWireType(WireType wire) {
    const val values = BindingType<val>::fromWireType(wire);
    if constexpr (std::is_arithmetic_v<T>) {
      return convertJSArrayToNumberVector<T>(values);
    } else {
      return vecFromJSArray<T>(values);
    }
  }
};

}  // namespace emscripten::internal
