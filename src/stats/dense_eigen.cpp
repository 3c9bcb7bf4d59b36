// Eigen's decompositions are slow to compile, so they stay in this file.
#include "stats/dense_eigen.hpp"

#include <Eigen/Eigenvalues>

namespace velosplit {

DenseEigen dense_eigen(const std::vector<double>& matrix, Index size) {
  // Eigen orders its sums by address, so it must work on storage that it aligned itself for results to repeat.
  const auto side = static_cast<Eigen::Index>(size);
  const Eigen::MatrixXd aligned = Eigen::Map<const Eigen::MatrixXd>(matrix.data(), side, side);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(aligned);
  DenseEigen result{std::vector<double>(size), std::vector<double>(matrix.size())};
  Eigen::Map<Eigen::VectorXd>(result.values.data(), side) = solver.eigenvalues().reverse();
  Eigen::Map<Eigen::MatrixXd>(result.vectors.data(), side, side) = solver.eigenvectors().rowwise().reverse();
  return result;
}

}  // namespace velosplit
