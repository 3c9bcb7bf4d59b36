// Lets containers cross as copies that JavaScript owns, with nothing to free: a vector of numbers as a typed array,
// any other vector as an array, and a method's parameters as an object.
#pragma once

#include <emscripten/bind.h>

#include <type_traits>
#include <vector>

#include "velocity/method.hpp"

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

template <>
struct TypeID<velosplit::Parameters> : TypeID<val> {};
template <>
struct TypeID<const velosplit::Parameters&> : TypeID<val> {};

template <>
struct BindingType<velosplit::Parameters> {
  using WireType = BindingType<val>::WireType;

  static WireType toWireType(const velosplit::Parameters& parameters, rvp::default_tag tag) {
    val object = val::object();
    for (const auto& [name, values] : parameters) object.set(name, values);
    return BindingType<val>::toWireType(std::move(object), tag);
  }

  static velosplit::Parameters fromWireType(WireType wire) {
    const val object = BindingType<val>::fromWireType(wire);
    velosplit::Parameters parameters;
    for (const auto& name : vecFromJSArray<std::string>(val::global("Object").call<val>("keys", object))) {
      parameters[name] = convertJSArrayToNumberVector<float>(object[name]);
    }
    return parameters;
  }
};

}  // namespace emscripten::internal
