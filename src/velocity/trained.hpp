// What the trained models share.
#pragma once

#include "velocity/method.hpp"

namespace velosplit {

/// Ms, Mu and the steady-state slopes, from which a trained model starts.
BlockFit steady_state_start(const FitInput& input, float min_r2);

/// Replaces the start's choice of genes, and clears its slopes. Returns those genes: none if they are too few.
std::vector<Index> use_genes(BlockFit& fit, GeneFlags used);

/// These fill in the used genes; the others are missing. A matrix runs gene after gene.
void set_parameter(BlockFit& fit, const std::string& name, std::span<const float> values);
void set_used(const BlockFit& fit, Panels& panels, std::span<const float> values);

/// For a model whose expression is not Ms: makes it the fit's, and records the factor that takes velocities back.
void set_own_units(BlockFit& fit, std::span<const float> expression);

Random training_stream(const FitInput& input, const TrainingOptions& options);

/// From 0 to 1; all 0 if they are equal.
std::vector<float> stretched(std::vector<float> values);

}  // namespace velosplit
