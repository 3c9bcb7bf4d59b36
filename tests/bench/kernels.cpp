// Each hot kernel's rate in WebAssembly, against that of a matrix product.
#include <chrono>
#include <functional>
#include <iomanip>
#include <iostream>

#include "counts/split.hpp"
#include "preprocess/smoother.hpp"
#include "stats/lanczos.hpp"
#include "stats/matrix.hpp"
#include "velocity/dynamical/phase_plane.hpp"
#include "velocity/steady_state/upper_tail.hpp"

namespace velosplit {
namespace {

constexpr Index cells = 4000;
constexpr Index dimensions = 30;

/// Per second, in the best of several rounds, by when the engine has optimised the code.
double rate(double operations, const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  double best = 0;
  for (int round = 0; round < 8; ++round) {
    const Clock::time_point start = Clock::now();
    double done = 0;
    for (; Clock::now() - start < std::chrono::milliseconds(60); done += operations) work();
    best = std::max(best, done / std::chrono::duration<double>(Clock::now() - start).count());
  }
  return best;
}

void report() {
  Random random(0, Purpose::simulated_counts);
  Points points{dimensions, std::vector<float>(std::size_t{cells} * dimensions)};
  std::ranges::generate(points.coordinates, [&] { return static_cast<float>(random.normal()); });
  const Graph graph = neighbourhoods(nearest_neighbours(points, 29));
  const auto edges = static_cast<double>(graph.index.size());
  const Smoother smoother(graph);
  Panel panel(cells);
  GeneCounts counts{.width = cells};
  std::vector<float> levels;
  for (Index cell = 0; cell < cells; ++cell) {
    for (Index lane = 0; lane < lane_count; ++lane) panel[cell][lane] = static_cast<float>(random.gamma(2));
    counts.push(cell, 1 + random.negative_binomial(1.5, 1));
    levels.push_back(panel[cell][0]);
  }
  counts.end_list();
  const Matrix left(256, 2000);
  const Matrix right(2000, 256);
  Matrix sum(256, 256);
  const double product = rate(2.0 * 256 * 2000 * 256, [&] { add_product(sum, left, right); });
  const auto show = [&](const std::string& name, double operations, const std::function<void()>& work) {
    const double found = rate(operations, work);
    std::cout << "  " << name << ": " << found / 1e9 << " G/s, " << found / product << " of the product's rate\n";
  };
  std::cout << std::setprecision(3) << "  matrix product: " << product / 1e9 << " GFLOP/s\n";
  show("splitting, counts", cells, [&] { first_parts(counts, sequence(0, 1), Layer::spliced, {.size = {{5}, {5}}}); });
  Quad quad(cells, 1 + Float4{});
  Quad image(cells);
  show("sparse product, flops", 8 * edges, [&] {
    for (Index cell = 0; cell < cells; ++cell) image[cell] = list_product(graph, cell, quad);
  });
  show("exact neighbours, flops of all pairs", 3.0 * cells * cells * dimensions,
       [&] { nearest_neighbours(points, 29); });
  show("smoothing, additions", lane_count * edges, [&] { panel = smoother(panel); });
  for (Index cell = 0; cell < cells; ++cell) panel[cell] += levels[cell];
  show("percentiles, values", cells * lane_count, [&] { upper_tail_cut(panel, std::vector<float>(cells, 1)); });
  const PhasePlane plane{CellValues(levels), CellValues(levels), nullptr, {}, 1, 1};
  const BranchTimes times{CellValues(levels), CellValues(levels)};
  // Four exponentials of 22 flops, and four distances of 8.
  show("dynamical distances, flops", 120.0 * cells, [&] { state_distances(plane, {2, 1, 0.5, 3, 1}, times); });
}

}  // namespace
}  // namespace velosplit

int main() try { velosplit::report(); } catch (...) {
  return 1;
}
