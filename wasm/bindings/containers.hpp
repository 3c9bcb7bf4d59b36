// Lets containers cross as copies that JavaScript owns, with nothing to free: a vector of numbers as a typed array,
// any other vector as an array, and a method's parameters as an object. A shelf is JavaScript's array itself.
#pragma once

#include <emscripten/bind.h>

#include <cctype>
#include <type_traits>
#include <vector>

#include "host_shelf.hpp"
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

template <>
struct BindingType<velosplit::Shelved> {
  using WireType = BindingType<val>::WireType;

  static WireType toWireType(const velosplit::Shelved& shelf, rvp::default_tag tag) {
    return BindingType<val>::toWireType(val(dynamic_cast<const velosplit::HostShelf&>(*shelf).array), tag);
  }

  static velosplit::Shelved fromWireType(WireType wire) {
    return std::make_shared<velosplit::HostShelf>(BindingType<val>::fromWireType(wire));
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

inline std::string camel_case(std::string name) {
  for (auto at = name.find('_'); at != std::string::npos; at = name.find('_'))
    name.replace(at, 2, 1, static_cast<char>(std::toupper(name[at + 1])));
  return name;
}

/// Binds a struct with up to 16 fields, each under its name in camel case. The rescans unroll the list.
#define RECORD(Struct, ...) record<Struct>(#Struct) RESCAN(RESCAN(RESCAN(RESCAN(FIELDS(Struct, __VA_ARGS__)))))
#define FIELDS(Struct, name, ...) \
  .field(camel_case(#name).c_str(), &Struct::name) __VA_OPT__(MORE_FIELDS LATER(Struct, __VA_ARGS__))
#define MORE_FIELDS() FIELDS
#define LATER ()
#define RESCAN(...) ONE_SCAN(ONE_SCAN(ONE_SCAN(__VA_ARGS__)))
#define ONE_SCAN(...) __VA_ARGS__

template <typename Value>
void record_layers(const char* name) {
  record<PerLayer<Value>>(name)
      .field("spliced", &PerLayer<Value>::spliced)
      .field("unspliced", &PerLayer<Value>::unspliced);
}

/// A task that reads the counts is bound as their method, and a worker calls it on its own copy.
inline const emscripten::class_<PackedCounts>& on_counts() {
  // NOLINTNEXTLINE(bugprone-dynamic-static-initializers): bindings are made on one thread
  static const emscripten::class_<PackedCounts> bound("PackedCounts");
  return bound;
}

}  // namespace velosplit
