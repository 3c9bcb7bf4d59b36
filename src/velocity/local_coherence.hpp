#pragma once

#include "preprocess/neighbours.hpp"
#include "velocity/cell_vectors.hpp"

namespace velosplit {

/// Each cell's mean correlation, across genes, with its neighbours' velocities. It is not clipped at zero.
/// A cell whose velocity is the same in every gene is missing, and is left out of its neighbours' means.
std::vector<float> local_coherence(CellVectors velocity, const Neighbours& neighbours);

}  // namespace velosplit
