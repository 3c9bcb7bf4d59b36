#include "split/local_means.hpp"

namespace velosplit {

LocalMeans::LocalMeans(const Neighbours& neighbours, const std::vector<float>& depth) : depth_(depth) {
  const Graph with_self = neighbourhoods(neighbours);
  for (Index cell = 0; cell < with_self.lists(); ++cell) {
    double around = 0;
    with_self.each(cell, [&](Index other, float) {
      if (other == cell) return;
      others_.push(other, 1);
      around += depth[other];
    });
    others_.end_list();
    depth_around_.push_back(static_cast<float>(around));
  }
}

}  // namespace velosplit
