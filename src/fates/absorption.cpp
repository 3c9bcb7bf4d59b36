#include "fates/absorption.hpp"

#include <Eigen/IterativeLinearSolvers>
#include <algorithm>
#include <optional>

namespace velosplit {
namespace {

using Equations = Eigen::SparseMatrix<double, Eigen::RowMajor>;

constexpr int most_iterations = 2000;
/// A small residual can hide a large error, but a cell's chances are solved for apart and must add up to 1.
constexpr double allowed_error = 1e-3;

/// The cells outside the terminal states that can reach one, nearest first.
std::vector<Index> transient_cells(const Graph& transitions, const Nodes& terminals) {
  const Graph arrivals = transpose(transitions);
  std::vector<Index> found = sequence(0, transitions.lists());
  std::erase_if(found, [&](Index cell) { return terminals.of_cell[cell] >= terminals.count; });
  const auto absorbing = static_cast<std::ptrdiff_t>(found.size());
  std::vector<bool> seen(transitions.lists());
  for (const Index cell : found) seen[cell] = true;
  for (std::size_t at = 0; at < found.size(); ++at) {
    arrivals.each(found[at], [&](Index from, float chance) {
      if (seen[from] || !(chance > 0)) return;
      seen[from] = true;
      found.push_back(from);
    });
  }
  found.erase(found.begin(), found.begin() + absorbing);
  return found;
}

/// I - Q among the transient cells, and each one's chance of a step into each terminal state.
std::pair<Equations, Eigen::MatrixXd> equations_of(const Graph& transitions, const Nodes& terminals,
                                                   const std::vector<Index>& cells) {
  const auto size = static_cast<int>(cells.size());
  std::vector<int> position(transitions.lists(), -1);
  for (int row = 0; row < size; ++row) position[cells[row]] = row;
  Eigen::MatrixXd entering = Eigen::MatrixXd::Zero(size, static_cast<int>(terminals.count));
  std::vector<Eigen::Triplet<double>> entries;
  for (int row = 0; row < size; ++row) {
    // A row of floats does not add up to exactly 1, and over a long walk that leak would show.
    double leaving = 0;
    transitions.each(cells[row], [&](Index to, float chance) {
      if (position[to] >= 0) {
        entries.emplace_back(row, position[to], -chance);
      } else if (terminals.of_cell[to] < terminals.count) {
        entering(row, static_cast<int>(terminals.of_cell[to])) += chance;
      } else {
        return;
      }
      leaving += chance;
    });
    entries.emplace_back(row, row, leaving);
  }
  Equations equations(size, size);
  equations.setFromTriplets(entries.begin(), entries.end());
  return {equations, entering};
}

std::optional<Eigen::MatrixXd> solved(const Equations& equations, const Eigen::MatrixXd& entering) {
  Eigen::MatrixXd chances = Eigen::MatrixXd::Zero(entering.rows(), entering.cols());
  if (entering.rows() == 0) return chances;
  Eigen::BiCGSTAB<Equations, Eigen::IdentityPreconditioner> solver(equations);
  solver.setMaxIterations(most_iterations);
  for (const double tolerance : {1e-6, 1e-13}) {
    solver.setTolerance(tolerance);
    chances = solver.solveWithGuess(entering, chances).eval();
    if (((chances.rowwise().sum().array() - 1).abs() < allowed_error).all()) return chances;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::vector<float>> absorption_chances(const Graph& transitions, const Nodes& terminals) {
  const std::vector<Index> cells = transient_cells(transitions, terminals);
  const auto [equations, entering] = equations_of(transitions, terminals, cells);
  // With one state there is nothing to solve, however long a walk takes.
  const std::optional<Eigen::MatrixXd> chances =
      terminals.count == 1 ? Eigen::MatrixXd::Ones(entering.rows(), 1) : solved(equations, entering);
  if (!chances) return {};
  std::vector<std::vector<float>> result(terminals.count);
  for (Index state = 0; state < terminals.count; ++state) {
    for (const Index own : terminals.of_cell)
      result[state].push_back(own < terminals.count ? static_cast<float>(own == state) : missing);
    for (Index row = 0; row < cells.size(); ++row)
      result[state][cells[row]] =
          std::clamp(static_cast<float>((*chances)(static_cast<int>(row), static_cast<int>(state))), 0.0F, 1.0F);
  }
  return result;
}

}  // namespace velosplit
