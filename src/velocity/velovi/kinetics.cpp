#include "velocity/velovi/kinetics.hpp"

#include "stats/summary.hpp"

namespace velosplit::velovi {
namespace {

constexpr float prior_concentration = 0.25F;
constexpr float least_concentration = 1e-6F;
/// The logarithm of the floor under a state's probability, float32's epsilon.
constexpr float least_log_probability = -15.942385F;
constexpr float highest_rate = 50;

/// The medians of u and s over the cells in the top hundredth of u.
std::pair<float, float> anchor_of(const Matrix& expression, Index gene) {
  const Index u_column = expression.columns() / 2 + gene;
  std::vector<Index> order = sequence(0, expression.rows());
  const auto top = order.begin() + static_cast<std::ptrdiff_t>(0.99 * expression.rows());
  std::ranges::nth_element(order, top, {}, [&](Index cell) { return std::pair(expression[cell][u_column], cell); });
  const auto median = [&](Index column) {
    std::vector<float> values;
    for (auto cell = top; cell != order.end(); ++cell) values.push_back(expression[*cell][column]);
    return quantile(values, 0.5);
  };
  return {median(u_column), median(gene)};
}

struct Mixture {
  Float4 loss;
  ByState responsibility;
  ByState by_mean;
  Float4 by_variance;
};

/// One layer's mixture of four normals. The last is at zero, and a tenth as wide.
[[gnu::always_inline]] inline Mixture mixture(Float4 seen, const ByState& mean, const ByState& log_weight,
                                              Float4 precision) {
  Mixture result{};
  ByState misfit;
  ByState logs;
  for (Index state = 0; state < states; ++state) {
    const bool is_narrow = state + 1 == states;
    result.by_mean[state] = (mean[state] - seen) * precision * (is_narrow ? 100.0F : 1.0F);
    misfit[state] = 0.5F * result.by_mean[state] * (mean[state] - seen);
    logs[state] = log_weight[state] - misfit[state] + (is_narrow ? std::numbers::ln10_v<float> : 0);
  }
  const Float4 top = max(max(logs[0], logs[1]), max(logs[2], logs[3]));
  Float4 sum{};
  for (Index state = 0; state < states; ++state) sum += result.responsibility[state] = floored_exp(logs[state] - top);
  const Float4 by_sum = 1 / sum;
  result.loss = -top - log(sum);
  result.by_variance = 0.5F * precision;
  for (Index state = 0; state < states; ++state) {
    result.responsibility[state] *= by_sum;
    result.by_mean[state] *= result.responsibility[state];
    result.by_variance -= result.responsibility[state] * misfit[state] * precision;
  }
  return result;
}

/// The divergence of a Dirichlet distribution from the prior. Writes its gradient.
[[gnu::always_inline]] inline Float4 divergence(const ByState& concentration, ByState& gradient) {
  constexpr float log_gamma_of_prior = 1.2880225F;
  const Float4 sum = concentration[0] + concentration[1] + concentration[2] + concentration[3];
  const LogGamma of_sum = log_gamma(sum);
  Float4 value = of_sum.value + states * log_gamma_of_prior;
  for (Index state = 0; state < states; ++state) {
    const LogGamma own = log_gamma(concentration[state]);
    const Float4 excess = concentration[state] - prior_concentration;
    value += excess * (own.digamma - of_sum.digamma) - own.value;
    gradient[state] = excess * own.trigamma - (sum - 1) * of_sum.trigamma;
  }
  return value;
}

Rates switched_off(Rates rates) { return {Float4{}, rates.beta, rates.gamma}; }

}  // namespace

Kinetics::Kinetics(const Matrix& expression, Index genes, Random& random)
    : raw_(rows, genes, -1), noise_(raw_.value.fours(), random), genes_(raw_.value.fours()) {
  for (Index gene = 0; gene < genes; ++gene) {
    const auto [u, s] = anchor_of(expression, gene);
    FourGenes& four = genes_[gene / 4];
    four.live[gene % 4] = 1;
    four.anchor.u[gene % 4] = u;
    four.anchor.s[gene % 4] = s;
    raw_.value[alpha][gene] = std::log(std::expm1(std::clamp(u, 1e-3F, 0.99F * highest_rate)));
    raw_.value[beta][gene] = 0.5F;
    raw_.value[switch_time][gene] = static_cast<float>(7 + 0.5 * random.normal());
  }
}

Softplus Kinetics::value(Row row, Index four) const {
  const Float4 ceiling = (row == switch_time ? total_time : highest_rate) - Float4{};
  const Softplus found = softplus(raw_.value.row(row)[four]);
  if (row > switch_time) return found;
  return {min(found.value, ceiling), found.value < ceiling ? found.slope : Float4{}};
}

std::vector<float> Kinetics::values(Row row) const {
  std::vector<float> result(raw_.value.columns());
  for (Index gene = 0; gene < result.size(); ++gene) result[gene] = value(row, gene / 4).value[gene % 4];
  return result;
}

void Kinetics::prepare() {
  for (Index four = 0; four < genes_.size(); ++four) {
    const auto of = [&](Row row) { return value(row, four).value; };
    const auto log_norm = [&](Row row) { return 0.5F * log(2 * std::numbers::pi_v<float> * of(row)); };
    const Rates rates{of(alpha), of(beta), of(gamma)};
    genes_[four] = {genes_[four].live,
                    genes_[four].anchor,
                    rates,
                    of(switch_time),
                    {1 / of(u_variance), 1 / of(s_variance)},
                    {log_norm(u_variance), log_norm(s_variance)},
                    Course(rates, {}, of(switch_time)).end(),
                    {rates.alpha / rates.beta, rates.alpha / rates.gamma}};
  }
}

VELOSPLIT_KERNEL float Kinetics::cell_loss(std::span<const Float4> expression, CellRows cell, Random& random,
                                           float scale) {
  const NoisePool::Runs noise = noise_.runs(random);
  const auto fours = static_cast<Index>(genes_.size());
  Float4 loss{};
  for (Index four = 0; four < fours; ++four) {
    FourGenes& gene = genes_[four];
    const Float4 on_share = sigmoid(cell.times[four]);
    const Float4 off_share = sigmoid(cell.times[fours + four]);
    const Course on(gene.rates, {}, on_share * gene.switch_at);
    const Course off(switched_off(gene.rates), gene.at_switch, off_share * (total_time - gene.switch_at));
    ByState concentration;
    ByState raw_slope;
    for (Index state = 0; state < states; ++state) {
      const Softplus found = softplus(cell.concentrations[state * fours + four]);
      concentration[state] = found.value + least_concentration;
      raw_slope[state] = found.slope;
    }
    const DirichletDraw draw = dirichlet_draw(concentration, noise, four);
    ByState log_weight;
    for (Index state = 0; state < states; ++state)
      log_weight[state] = max(draw.log_probability[state], least_log_probability - Float4{});
    const Mixture u = mixture(expression[fours + four], {on.end().u, gene.steady.u, off.end().u, Float4{}}, log_weight,
                              gene.precision.u);
    const Mixture s =
        mixture(expression[four], {on.end().s, gene.steady.s, off.end().s, Float4{}}, log_weight, gene.precision.s);
    ByState by_concentration;
    loss +=
        gene.live * (u.loss + s.loss + gene.log_norm.u + gene.log_norm.s + divergence(concentration, by_concentration));

    ByState claimed;
    for (Index state = 0; state < states; ++state) {
      claimed[state] =
          log_weight[state] > least_log_probability ? u.responsibility[state] + s.responsibility[state] : Float4{};
    }
    const Float4 all_claimed = claimed[0] + claimed[1] + claimed[2] + claimed[3];
    const Float4 live_scale = scale * gene.live;
    for (Index state = 0; state < states; ++state) {
      const Float4 by_log_variate = all_claimed * draw.probability[state] - claimed[state];
      // The floor under the probabilities is no part of their gradient, though a tiny concentration would magnify it.
      const Float4 by_draw = draw.log_probability[state] > -20 ? by_log_variate * draw.slope[state] : Float4{};
      cell.concentrations[state * fours + four] = live_scale * raw_slope[state] * (by_concentration[state] + by_draw);
    }
    Levels unused{};
    const Float4 by_on_time = on.backward({u.by_mean[0], s.by_mean[0]}, gene.by_rates, unused);
    const Float4 by_alpha = gene.by_rates.alpha;
    const Float4 by_off_time = off.backward({u.by_mean[2], s.by_mean[2]}, gene.by_rates, gene.by_switch_levels);
    gene.by_rates.alpha = by_alpha;
    gene.by_switch_at += by_on_time * on_share - by_off_time * off_share;
    gene.by_steady.u += u.by_mean[1];
    gene.by_steady.s += s.by_mean[1];
    gene.by_variance.u += u.by_variance;
    gene.by_variance.s += s.by_variance;
    cell.times[four] = live_scale * by_on_time * gene.switch_at * on_share * (1 - on_share);
    cell.times[fours + four] = live_scale * by_off_time * (total_time - gene.switch_at) * off_share * (1 - off_share);
  }
  return total(loss);
}

double Kinetics::finish(float scale, float penalty_weight) {
  double penalty = 0;
  for (Index four = 0; four < genes_.size(); ++four) {
    FourGenes& gene = genes_[four];
    const Levels gap{gene.at_switch.u - gene.anchor.u, gene.at_switch.s - gene.anchor.s};
    penalty += penalty_weight * total(gene.live * (gap.u * gap.u + gap.s * gap.s));
    const float pull = 2 * penalty_weight / scale;
    Levels unused{};
    gene.by_switch_at += Course(gene.rates, {}, gene.switch_at)
                             .backward({gene.by_switch_levels.u + pull * gap.u, gene.by_switch_levels.s + pull * gap.s},
                                       gene.by_rates, unused);
    const Levels through{gene.by_steady.u / gene.rates.beta, gene.by_steady.s / gene.rates.gamma};
    const std::array<Float4, rows> by_value{gene.by_rates.alpha + through.u + through.s,
                                            gene.by_rates.beta - through.u * gene.steady.u,
                                            gene.by_rates.gamma - through.s * gene.steady.s,
                                            gene.by_switch_at,
                                            gene.by_variance.u,
                                            gene.by_variance.s};
    for (const Row row : {alpha, beta, gamma, switch_time, u_variance, s_variance})
      raw_.gradient.row(row)[four] += scale * gene.live * value(row, four).slope * by_value[row];
  }
  return penalty;
}

VELOSPLIT_KERNEL void Kinetics::expect(CellRows cell, Random& random, Expectation into) const {
  const NoisePool::Runs noise = noise_.runs(random);
  const auto fours = static_cast<Index>(genes_.size());
  for (Index four = 0; four < fours; ++four) {
    const FourGenes& gene = genes_[four];
    const Float4 on_time = sigmoid(cell.times[four]) * gene.switch_at;
    const Float4 off_time = sigmoid(cell.times[fours + four]) * (total_time - gene.switch_at);
    const Float4 rising = gene.live * Course(gene.rates, {}, on_time).velocity();
    const Float4 falling = gene.live * Course(switched_off(gene.rates), gene.at_switch, off_time).velocity();
    ByState a;
    for (Index state = 0; state < states; ++state)
      a[state] = softplus(cell.concentrations[state * fours + four]).value + least_concentration;
    const Float4 by_sum = 1 / (a[0] + a[1] + a[2] + a[3]);
    into.velocity[four] += (a[0] * rising + a[2] * falling) * by_sum;
    into.time[four] += (a[0] * on_time + a[1] * gene.switch_at + a[2] * (gene.switch_at + off_time)) * by_sum;
    const ByState drawn = dirichlet_draw(a, noise, four).probability;
    into.drawn_velocity[four] = drawn[0] * rising + drawn[2] * falling;
  }
}

}  // namespace velosplit::velovi
