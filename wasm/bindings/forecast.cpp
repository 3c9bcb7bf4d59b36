// What more molecules or more cells would give.
#include "containers.hpp"
#include "forecast/extrapolation.hpp"

namespace velosplit {

EMSCRIPTEN_BINDINGS(forecast) {
  RECORD(Band, value, low, high);
  function("measured", &measured);
  function("doubledCoherence", &doubled_coherence);
  function("doubledSignal", &doubled_signal);
}

}  // namespace velosplit
