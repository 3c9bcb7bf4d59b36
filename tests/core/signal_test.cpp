#include "direction/correctness.hpp"
#include "direction/flow.hpp"
#include "direction/gene_excess.hpp"
#include "preprocess/graph.hpp"
#include "support.hpp"

namespace velosplit::test {
namespace {

using Vector = std::vector<double>;

double dot(const Vector& a, const Vector& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

Vector unit(Vector values) {
  const double length = std::sqrt(dot(values, values));
  for (double& value : values) value /= length;
  return values;
}

/// Cells evenly along a line in gene space, which move at full `speed` in its middle. The first half is group 0.
/// `bias` is a velocity along the line that the twins have too.
struct Stream {
  static constexpr Index cells = 120;
  Index genes;
  Excess excess;
  Neighbours neighbours;
  std::vector<Index> group;

  Stream(std::uint32_t seed, double speed, double bias = 0, Index count = 60)
      : genes(count), excess{.genes = sequence(0, count)} {
    Random random = random_for(seed);
    Points points{genes, std::vector<float>(std::size_t{cells} * genes)};
    for (Index gene = 0; gene < genes; ++gene) {
      const double slope = random.normal();
      for (Index cell = 0; cell < cells; ++cell) {
        const double in_middle = cell >= 40 && cell < 80 ? slope : 0;
        excess.ms.push_back(static_cast<float>(slope * cell / 10 + 0.3 * random.normal()));
        excess.resting.push_back(static_cast<float>(bias * in_middle + 0.5 * random.normal()));
        excess.velocity.push_back(static_cast<float>((speed + bias) * in_middle + 0.5 * random.normal()));
        points.coordinates[cell * genes + gene] = excess.ms.back();
      }
    }
    neighbours = nearest_neighbours(points, 15);
    for (Index cell = 0; cell < cells; ++cell) group.push_back(cell < cells / 2 ? 0 : 1);
  }

  [[nodiscard]] Boundary flow(double signal_p = 0) const {
    return boundary_flows(excess, neighbours, group, 2, {0, signal_p}).at(0);
  }

  [[nodiscard]] Signal signal() const { return directed_signal(excess, neighbours, group, 2, 0); }

  /// The manual's formulas, written out: a step's change, and the excess midway along it.
  [[nodiscard]] std::array<Vector, 2> step(Index from, Index to) const {
    const auto rooted = [&](auto value) {
      return draws(genes, [&](Index gene) { return std::copysign(std::sqrt(std::abs(value(gene))), value(gene)); });
    };
    const auto over = [&](Index gene, Index cell) {
      return double{excess.velocity[gene * cells + cell]} - excess.resting[gene * cells + cell];
    };
    const Vector centre =
        draws(genes, [&](Index gene) { return average(draws(cells, [&](Index cell) { return over(gene, cell); })); });
    const Vector change =
        rooted([&](Index gene) { return double{excess.ms[gene * cells + to]} - excess.ms[gene * cells + from]; });
    const Vector drift = unit(rooted([&](Index gene) { return over(gene, to) - over(gene, from); }));
    const double along = dot(change, drift);
    return {unit(draws(genes, [&](Index gene) { return change[gene] - along * drift[gene]; })),
            unit(rooted([&](Index gene) { return over(gene, to) + over(gene, from) - 2 * centre[gene]; }))};
  }

  [[nodiscard]] Vector votes() const {
    Vector sums(genes);
    const Graph graph = neighbourhoods(neighbours);
    for (Index cell = 0; cell < cells / 2; ++cell) {
      graph.each(cell, [&](Index other, float) {
        if (group[other] == 0) return;
        const auto [change, moving] = step(cell, other);
        for (Index gene = 0; gene < genes; ++gene) sums[gene] += change[gene] * moving[gene];
      });
    }
    return sums;
  }

  /// Each gene's own part of the cell's step, whose squares add up to the mean under random signs.
  [[nodiscard]] double ratio_at(Index cell) const {
    Rows changes;
    Rows moving;
    neighbours.each(cell, [&](Index other, float) {
      const auto [change, velocity] = step(cell, other);
      changes.push_back(change);
      moving.push_back(velocity);
    });
    const auto count = static_cast<Index>(changes.size());
    for (Index gene = 0; gene < genes; ++gene) {
      const double centre = average(draws(count, [&](Index at) { return changes[at][gene]; }));
      for (Vector& change : changes) change[gene] -= centre;
    }
    Vector whole(genes);
    double expected = 0;
    for (Index gene = 0; gene < genes; ++gene) {
      for (Index axis = 0; axis < genes; ++axis) {
        double part = 0;
        for (Index at = 0; at < count; ++at) part += moving[at][gene] * changes[at][gene] * changes[at][axis];
        whole[axis] += part;
        expected += part * part;
      }
    }
    return dot(whole, whole) / expected;
  }
};

}  // namespace

TEST_CASE("Net flow is the genes' vote, and its p-value is that of all possible sign flips") {
  const Stream stream(GENERATE(1U, 2U, 3U), 0.1, 0, 11);
  const Vector votes = stream.votes();
  const double sum = std::accumulate(votes.begin(), votes.end(), 0.0);
  double sizes = 0;
  for (const double vote : votes) sizes += std::abs(vote);
  const double reaching = average(draws(1U << 11U, [&](Index signs) {
    const Vector sign = draws(11, [&](Index gene) { return ((signs >> gene) & 1U) == 0 ? 1 : -1; });
    return std::abs(dot(sign, votes)) >= std::abs(sum) - 1e-9 ? 1 : 0;
  }));
  CHECK_THAT(stream.flow().net, WithinAbs(sum / sizes, 1e-3));
  CHECK_THAT(stream.flow().p, WithinAbs(reaching, 0.015));
}

TEST_CASE("A flow is called only on its excess, with a signal, and never against the method's own") {
  const auto seed = GENERATE(1U, 2U);
  const Boundary forward = Stream(seed, 1).flow();
  CHECK(forward.adjusted_p < 0.001);
  CHECK(forward.net > forward.null);
  const Boundary backward = Stream(seed, -1).flow();
  CHECK(-backward.net > backward.null);

  const Boundary biased = Stream(seed, 0, 3).flow();
  CHECK(biased.raw > 0.9F);
  CHECK(std::abs(biased.net) < biased.null);
  for (const Boundary& held : {Stream(seed, 1).flow(0.2), Stream(seed, 1, -3).flow()}) {
    CHECK(held.p < 0.001);
    CHECK(held.adjusted_p > 0.05);
    CHECK(held.net <= held.null);
  }
}

TEST_CASE("Net flow reverses exactly with the velocities, and keeps its null") {
  Stream stream(GENERATE(1U, 2U), 1);
  const Boundary forward = stream.flow();
  for (float& value : stream.excess.velocity) value = -value;
  for (float& value : stream.excess.resting) value = -value;
  CHECK_THAT(stream.flow().net, WithinAbs(-forward.net, 1e-4));
  CHECK_THAT(stream.flow().null, WithinAbs(forward.null, 1e-4));
}

TEST_CASE("With no direction a flow's p-value is uniform, and the null says the same as the adjusted one") {
  Index passed = 0;
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    const Boundary found = Stream(seed, 0, 0, 24).flow();
    passed += found.p <= 0.2 ? 1 : 0;
    CHECK((std::abs(found.net) > found.null) == (found.adjusted_p <= 0.05));
  }
  CHECK(passed >= 9);
  CHECK(passed <= 32);
}

TEST_CASE("Groups that are not neighbours have no boundary, and no genes give no call") {
  Stream stream(1, 1);
  CHECK(boundary_flows({}, stream.neighbours, stream.group, 2, {}).at(0).adjusted_p == 1);
  CHECK(directed_signal({}, stream.neighbours, stream.group, 2, 0).p == 1);
  std::fill(stream.group.begin() + 20, stream.group.end() - 20, 2);
  CHECK(boundary_flows(stream.excess, stream.neighbours, stream.group, 2, {}).empty());
}

TEST_CASE("The directed signal is the manual's ratio, and a bias that the twins share gives none") {
  Stream stream(GENERATE(1U, 2U), 1, 0, 30);
  const Vector ratios = draws(Stream::cells, [&](Index cell) { return stream.ratio_at(cell); });
  CHECK_THAT(stream.signal().ratio, WithinRel(average(ratios), 1e-3));
  CHECK_THAT(stream.signal().groups[0].ratio, WithinRel(average({ratios.begin(), ratios.begin() + 60}), 1e-3));
  CHECK(stream.signal().p <= 0.01);

  const Signal resting = Stream(3, 0, 3).signal();
  CHECK_THAT(resting.ratio, WithinAbs(1, 0.3));
  CHECK(resting.p > 0.5);
}

TEST_CASE("Another method's arrows get the signal and the call only as far as they point along the excess") {
  Stream stream(1, 1);
  std::vector<Index> is_resting(Stream::cells, 1);
  std::fill(is_resting.begin() + 40, is_resting.begin() + 80, 0);
  const auto in_middle = [&] { return directed_signal(stream.excess, stream.neighbours, is_resting, 2, 0).groups[0]; };
  const float own = in_middle().ratio;
  stream.excess.judged = {stream.excess.ms, Stream(1, 100).excess.velocity};
  CHECK(in_middle().ratio > 0.7F * own);
  CHECK(in_middle().ratio <= own);
  CHECK(stream.flow().adjusted_p < 0.001);

  stream.excess.judged.velocity = Stream(1, -100).excess.velocity;
  CHECK(in_middle().p > 0.5);
  CHECK(stream.flow().adjusted_p == 1);
}

TEST_CASE("The excess leaves out genes that no twin uses, and its top genes are the largest") {
  const auto constant = [](const std::vector<Index>& genes, float scale) {
    Velocities velocities{.genes = genes};
    for (const Index gene : genes)
      velocities.values.insert(velocities.values.end(), 2, scale * static_cast<float>(gene));
    velocities.ms = velocities.values;
    return velocities;
  };
  const auto method = make_method({"steady-state"});
  const Excess excess =
      excess_over(constant({1, 2, 3, 4, 5}, 10), {constant({1, 2, 4}, 1), constant({2, 5}, 3)}, *method);
  CHECK(excess.genes == std::vector<Index>{1, 2, 4, 5});
  CHECK(excess.values() == std::vector<float>{9, 9, 16, 16, 36, 36, 35, 35});
  CHECK(top_genes(excess) == std::vector<Index>{4});
  CHECK(without_genes(excess, {4}).values() == std::vector<float>{9, 9, 16, 16, 35, 35});
  CHECK(without_genes(excess, {4, 5}).genes.empty());
}

TEST_CASE("A gene is flagged in its strongest group with a signal, corrected over groups and genes") {
  const Signal signal{.groups = {{5, 0.004, 0.004}, {5, 0.004, 0.01}, {1, 0.5, 0.9}}};
  const GeneEvidence found =
      gene_evidence({{{1, 1}, {-8, 2}, {9, 1}}, {{2, 1}, {0, 1}, {9, 1}}, {{}, {}, {}}}, {0, 1, 2}, signal);
  CHECK(found.group[0] == 1);
  CHECK_THAT(found.high[0], WithinAbs(-8 + 1.96 * 2, 1e-3));
  // The two-sided normal tails beyond 4 and 2, times two groups.
  CHECK_THAT(found.p[0], WithinRel(2 * 6.334e-5, 1e-3));
  CHECK_THAT(found.adjusted_p[0], WithinRel(0.01, 1e-3));
  CHECK_THAT(found.adjusted_p[1], WithinRel(2 * 0.0455, 1e-3));
  CHECK(std::isnan(found.adjusted_p[2]));
  CHECK(gene_evidence({{{9, 1}, {9, 1}, {9, 1}}}, {2}, signal).adjusted_p[0] == 0.9F);
}

TEST_CASE("Direction correctness averages over a cell's next neighbours, and then over cells") {
  // Cell 0 points at cell 2 and at right angles to cell 3. Cell 1 points away from cell 2. Cell 4 has no time.
  const Points map{2, {0, 0, 2, 0, 1, 0, 0, 1, 5, 5}};
  const Points arrows{2, {3, 0, 1, 0, 1, 1, 1, 1, 1, 1}};
  const Neighbours neighbours{5, {0, 3, 4, 5, 6, 7}, {2, 3, 4, 2, 4, 0, 0}, std::vector<float>(7)};
  const std::vector<float> found = direction_correctness(arrows, map, neighbours, {0, 0, 1, 1, 3}, 3);
  CHECK_THAT(found.at(0), WithinAbs((0.5 - 1) / 2, 1e-6));
  CHECK(std::isnan(found.at(1)));
}

TEST_CASE("A tally counts the refits that have a boundary, keep its sign and call it") {
  const auto flow = [](float net) { return Flow{.net = net, .null = 0.5F}; };
  const SignTally tally = sign_tally(flow(-0.9F), {flow(-0.8F), flow(-0.2F), flow(0.7F), flow(missing)});
  CHECK(std::vector{tally.of, tally.kept, tally.clear} == std::vector<Index>{3, 2, 1});
}

}  // namespace velosplit::test
