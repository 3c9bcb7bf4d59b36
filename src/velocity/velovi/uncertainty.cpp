#include "velocity/velovi/uncertainty.hpp"

#include "stats/summary.hpp"
#include "velocity/arrows.hpp"
#include "velocity/velocity_graph.hpp"

namespace velosplit::velovi {

std::vector<float> directional_variance(const std::vector<Matrix>& samples) {
  const Index genes = samples[0].columns();
  std::vector<float> variance;
  std::vector<float> correlations(samples.size());
  for (Index cell = 0; cell < samples[0].rows(); ++cell) {
    std::vector<float> sum(genes);
    for (const Matrix& sample : samples)
      std::ranges::transform(sum, std::span(sample[cell], genes), sum.begin(), std::plus());
    std::ranges::transform(samples, correlations.begin(),
                           [&](const Matrix& sample) { return pearson({sample[cell], genes}, sum); });
    const float spread = deviation(correlations, 0);
    variance.push_back(spread * spread);
  }
  return variance;
}

Matrix expected_future(const Matrix& ms, const Matrix& velocity, const Neighbours& neighbours) {
  const Index cells = ms.rows();
  const Graph graph = velocity_graph(CellVectors(ms.column_major(), cells), CellVectors(velocity.column_major(), cells),
                                     neighbours, false);
  const std::vector<float> self = self_scores(graph);
  Matrix future(cells, ms.columns());
  for (Index cell = 0; cell < cells; ++cell) {
    float weights = 1e-9F;
    const auto add = [&](Index other, float correlation) {
      const float weight = signed_weight(correlation);
      const Float4* next = ms.row(other).data();
      for (Float4& sum : future.row(cell)) sum += weight * *next++;
      weights += std::abs(weight);
    };
    add(cell, self[cell]);
    graph.each(cell, add);
    for (Float4& sum : future.row(cell)) sum /= weights;
  }
  return future;
}

}  // namespace velosplit::velovi
