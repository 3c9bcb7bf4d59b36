#include "fates/ends.hpp"

#include "velocity/root.hpp"

namespace velosplit {

std::vector<Index> ends_of_walks(const Graph& transitions, const Nodes& nodes) {
  const std::vector<float> occupancy = damped_occupancy(transpose(transitions));
  // The cells of no node are one more, which takes part and is never an end.
  const Index places = nodes.count + 1;
  const auto place = [&](Index cell) { return std::min(nodes.of_cell[cell], nodes.count); };
  std::vector<double> started(places);
  std::vector<double> held(places);
  std::vector<double> flux(std::size_t{places} * places);
  for (Index cell = 0; cell < transitions.lists(); ++cell) {
    started[place(cell)] += 1.0 / transitions.lists();
    held[place(cell)] += occupancy[cell];
    transitions.each(
        cell, [&](Index to, float chance) { flux[place(cell) * places + place(to)] += occupancy[cell] * chance; });
  }
  std::vector<Index> ends;
  for (Index node = 0; node < nodes.count; ++node) {
    double gained = 0;
    double passed = 0;
    for (Index other = 0; other < places; ++other) {
      const double net = flux[other * places + node] - flux[node * places + other];
      (net > 0 ? gained : passed) += std::abs(net);
    }
    if (held[node] > 1.25 * started[node] && passed < gained / 2) ends.push_back(node);
  }
  return ends;
}

}  // namespace velosplit
