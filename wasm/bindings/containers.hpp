// Lets containers cross as copies that JavaScript owns, with nothing to free: a vector of numbers as a typed array,
// any other vector as an array, and a method's parameters as an object.
#pragma once

#include <emscripten/bind.h>

#include <type_traits>
#include <vector>

#include "velocity/method.hpp"

namespace emscripten::internal {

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

namespace velosplit {

using emscripten::function;

/// Binds a struct, and names it and its lists for the generated TypeScript.
template <typename Struct>
emscripten::value_object<Struct> record(const char* name) {
  emscripten::register_type<std::vector<Struct>>((std::string(name) + "[]").c_str());
  return emscripten::value_object<Struct>(name);
}

template <typename Value>
void record_layers(const char* name) {
  record<PerLayer<Value>>(name)
      .field("spliced", &PerLayer<Value>::spliced)
      .field("unspliced", &PerLayer<Value>::unspliced);
}

/// A task that reads the counts is bound as their method, and a worker calls it on its own copy.
inline const emscripten::class_<PackedCounts>& on_counts() {
  static const emscripten::class_<PackedCounts> bound("PackedCounts");
  return bound;
}

}  // namespace velosplit
