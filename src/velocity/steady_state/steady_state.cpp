#include "velocity/steady_state/steady_state.hpp"

#include <numeric>
#include <utility>

#include "stats/summary.hpp"
#include "velocity/steady_state/upper_tail.hpp"

namespace velosplit {
namespace {

/// Regressions of 16 genes over the drawn cells. Its panels have one row per drawn cell.
class PanelRegression {
 public:
  PanelRegression(const Draw& draw, const Panel& ms, const Panel& mu)
      : draw_(draw),
        total_(std::accumulate(draw.times.begin(), draw.times.end(), 0.0F)),
        s_(per_drawn([&](Index row) { return ms[draw.cells[row]]; })),
        u_(per_drawn([&](Index row) { return mu[draw.cells[row]]; })) {
    const Lanes s_scale = 1 / max(highest(s_), splat(1e-3F));
    const Lanes u_scale = 1 / max(highest(u_), splat(1e-3F));
    height_ = per_drawn([&](Index row) { return s_[row] * s_scale + u_[row] * u_scale; });
    height_cut_ = upper_tail_cut(height_, draw.times);
    const auto [us, ss] = products([&](Index row) { return height_[row] >= height_cut_; });
    slope_ = ratio(us, ss);
    defined_ = ss > 0;
  }

  /// Through the origin, on the cells highest in both layers together.
  [[nodiscard]] Lanes slope() const { return slope_; }

  /// Whether any of those cells holds spliced counts.
  [[nodiscard]] IntLanes defined() const { return defined_; }

  /// Their mean unspliced level.
  [[nodiscard]] Lanes level() const {
    return sum([&](Index row) { return height_[row] >= height_cut_ ? u_[row] : Lanes{}; }) /
           sum([&](Index row) { return height_[row] >= height_cut_ ? splat(1) : Lanes{}; });
  }

  [[nodiscard]] Lanes r2() const {
    const Lanes spread = variance([&](Index row) { return u_[row]; });
    const Lanes error = sum([&](Index row) { return residual(row) * residual(row); }) / total_;
    return spread > 0 ? 1 - error / spread : Lanes{};
  }

  /// Pools the first-moment equation with the second-moment one, each weighted by its inverse residual variance.
  [[nodiscard]] Lanes second_order_slope(const Panel& spliced, const Panel& unspliced) const {
    const Panel x = second_moment(spliced, spliced, [&](Index row) { return -s_[row]; });
    const Panel y = second_moment(unspliced, spliced, [&](Index row) { return u_[row]; });
    const Lanes xy = sum([&](Index row) { return x[row] * y[row]; });
    const Lanes xx = sum([&](Index row) { return x[row] * x[row]; });
    const Lanes second_slope = ratio(xy, xx);
    const Lanes first_noise = variance([&](Index row) { return residual(row); });
    const Lanes second_noise = variance([&](Index row) { return y[row] - second_slope * x[row]; });

    const Lanes s_cut = upper_tail_cut(s_, draw_.times);
    const auto [us, ss] = products([&](Index row) { return max(height_[row] - height_cut_, s_[row] - s_cut) >= 0; });
    const Lanes first_weight = ratio(second_noise, first_noise + second_noise);
    const Lanes second_weight = ratio(first_noise, first_noise + second_noise);
    const Lanes denominator = ss * first_weight + xx * second_weight;
    return denominator > 0 ? (us * first_weight + xy * second_weight) / denominator : slope_;
  }

 private:
  template <typename Value>
  [[nodiscard]] VELOSPLIT_KERNEL Panel per_drawn(Value value) const {
    Panel panel(draw_.cells.size());
    for (Index row = 0; row < panel.size(); ++row) panel[row] = value(row);
    return panel;
  }

  template <typename Term>
  [[nodiscard]] Lanes sum(Term term) const {
    return sum_of(static_cast<Index>(draw_.times.size()), [&](Index row) { return draw_.times[row] * term(row); });
  }

  template <typename Term>
  [[nodiscard]] Lanes variance(Term term) const {
    const Lanes centre = sum(term) / total_;
    return sum([&](Index row) { return (term(row) - centre) * (term(row) - centre); }) / total_;
  }

  /// The sums of u s and of s s over the cells that `included` picks in each lane.
  template <typename Included>
  [[nodiscard]] std::pair<Lanes, Lanes> products(Included included) const {
    return {sum([&](Index row) { return included(row) ? u_[row] * s_[row] : Lanes{}; }),
            sum([&](Index row) { return included(row) ? s_[row] * s_[row] : Lanes{}; })};
  }

  /// Twice the smoothed product of a and b, plus a first-moment term.
  template <typename Term>
  [[nodiscard]] Panel second_moment(const Panel& a, const Panel& b, Term first_moment) const {
    Panel product(a.size());
    for (const Index cell : draw_.cells) product[cell] = a[cell] * b[cell];
    const Panel means = draw_.smooth(product, true);
    return per_drawn([&](Index row) { return 2 * means[draw_.cells[row]] + first_moment(row); });
  }

  [[nodiscard]] Lanes residual(Index row) const { return u_[row] - slope_ * s_[row]; }

  static Lanes highest(const Panel& panel) {
    Lanes top{};
    for (const Lanes& row : panel) top = max(top, row);
    return top;
  }

  const Draw& draw_;
  float total_;
  Panel s_;
  Panel u_;
  Panel height_;
  Lanes height_cut_{};
  Lanes slope_{};
  IntLanes defined_{};
};

/// Refits the slopes of the used genes. They are a minority, so they are first gathered into panels of their own.
void refine_slopes(const GeneBlock& block, const Draw& draw, BlockFit& fit) {
  const std::vector<Index> used = flagged(fit.slopes.used);
  for (Index first = 0; first < used.size(); first += lane_count) {
    const auto genes = std::span(used).subspan(first, std::min<std::size_t>(lane_count, used.size() - first));
    const PanelRegression regression(draw, gathered(fit.moments.spliced, genes),
                                     gathered(fit.moments.unspliced, genes));
    const Lanes gamma = regression.second_order_slope(gathered(block.expression.spliced, genes),
                                                      gathered(block.expression.unspliced, genes));
    for (Index lane = 0; lane < genes.size(); ++lane) fit.slopes.gamma[genes[lane]] = gamma[lane];
  }
}

}  // namespace

Line all_cell_line(const std::vector<float>& u, const std::vector<float>& s) {
  const auto dot = [](const std::vector<float>& a, const std::vector<float>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  const double spread = static_cast<double>(u.size()) * std::pow(deviation(u, 0), 2);
  const double ss = dot(s, s);
  const double us = dot(u, s);
  if (spread <= 0 || ss <= 0) return {};
  return {static_cast<float>(us / ss), static_cast<float>(1 - (dot(u, u) - us * us / ss) / spread)};
}

std::vector<Line> steady_state_lines(const PerLayer<Panels>& moments) {
  const Draw all(Graph{.start = std::vector<Index>(moments.spliced[0].size() + 1)});
  std::vector<Line> lines;
  for (std::size_t panel = 0; panel < moments.spliced.size(); ++panel) {
    const PanelRegression regression(all, moments.spliced[panel], moments.unspliced[panel]);
    const Lanes r2 = regression.r2();
    for (Index lane = 0; lane < lane_count; ++lane) lines.push_back({regression.slope()[lane], r2[lane]});
  }
  return lines;
}

BlockFit SteadyState::fit(const GeneBlock& block, const Draw& draw, const GeneFlags* refit_genes) const {
  const bool refit = refit_genes != nullptr;
  // A bootstrap of velocity genes needs no gathering, and can refine with the regression at hand.
  const bool refine_at_once = order_ == Order::second && refit && flagged(*refit_genes).size() == block.genes;
  BlockFit fit;
  Slopes& slopes = fit.slopes;
  std::vector<Index> undefined;
  for (Index first = 0; first < block.genes; first += lane_count) {
    const Panel& spliced = block.expression.spliced[first / lane_count];
    const Panel& unspliced = block.expression.unspliced[first / lane_count];
    const PanelRegression regression(draw, fit.moments.spliced.emplace_back(draw.smooth(spliced)),
                                     fit.moments.unspliced.emplace_back(draw.smooth(unspliced)));
    const Lanes r2 = refit ? splat(missing) : regression.r2();
    const Lanes alpha = regression.level();
    const Lanes gamma = refine_at_once ? regression.second_order_slope(spliced, unspliced) : regression.slope();
    for (Index lane = 0; lane < std::min(lane_count, block.genes - first); ++lane) {
      slopes.used.push_back(refit ? (*refit_genes)[first + lane]
                                  : static_cast<std::uint8_t>(r2[lane] > min_r2_ && gamma[lane] > min_gamma));
      slopes.r2.push_back(r2[lane]);
      slopes.alpha.push_back(alpha[lane]);
      slopes.gamma.push_back(gamma[lane]);
      if (refit && regression.defined()[lane] == 0) undefined.push_back(first + lane);
    }
  }
  if (order_ == Order::second && !refine_at_once) refine_slopes(block, draw, fit);
  for (const Index gene : undefined) slopes.gamma[gene] = missing;
  if (!refit) fit.velocity = residuals(fit.moments, slopes.gamma);
  return fit;
}

}  // namespace velosplit
