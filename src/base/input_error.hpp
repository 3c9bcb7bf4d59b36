#pragma once

#include <stdexcept>

namespace velosplit {

/// A fault in the user's data or options. Its message is shown as it stands.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace velosplit
