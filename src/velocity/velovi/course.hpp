// The splicing equations of four genes side by side, with their gradient.
#pragma once

#include "network/functions.hpp"

namespace velosplit::velovi {

struct Rates {
  Float4 alpha;
  Float4 beta;
  Float4 gamma;
};

struct Levels {
  Float4 u;
  Float4 s;
};

/// Where a gene is some time after it was at `start`.
class Course {
 public:
  [[gnu::always_inline]] Course(const Rates& rates, Levels start, Float4 time)
      : rates_(rates),
        start_(start),
        time_(time),
        u_left_(floored_exp(-rates.beta * time)),
        s_left_(floored_exp(-rates.gamma * time)),
        u_gained_((1 - u_left_) / rates.beta),
        s_gained_((1 - s_left_) / rates.gamma) {
    // Where the two rates nearly agree, a series takes the place of a difference over a difference.
    const Float4 x = (rates.gamma - rates.beta) * time;
    const Int4 is_close = x * x < 0.01F;
    const Float4 by_gap = 1 / (is_close ? 1 + Float4{} : rates.gamma - rates.beta);
    passing_ = is_close ? time * u_left_ * (1 - x * (0.5F - x * (1.0F / 6 - x / 24))) : (u_left_ - s_left_) * by_gap;
    passing_by_gamma_ =
        is_close ? -time * time * u_left_ * (0.5F - x * (1.0F / 3 - x * 0.125F)) : (time * s_left_ - passing_) * by_gap;
    end_ = {start.u * u_left_ + rates.alpha * u_gained_,
            start.s * s_left_ + rates.alpha * s_gained_ + (rates.beta * start.u - rates.alpha) * passing_};
  }

  [[nodiscard]] Levels end() const { return end_; }
  [[nodiscard]] Float4 velocity() const { return rates_.beta * end_.u - rates_.gamma * end_.s; }

  /// Given the gradient of the end: adds to those of the rates and the start, and returns that of the time.
  [[gnu::always_inline]] Float4 backward(Levels by_end, Rates& by_rates, Levels& by_start) const {
    const auto [alpha, beta, gamma] = rates_;
    const Float4 surplus = beta * start_.u - alpha;
    by_rates.alpha += by_end.u * u_gained_ + by_end.s * (s_gained_ - passing_);
    by_rates.beta += by_end.u * (alpha * (time_ * u_left_ - u_gained_) / beta - time_ * start_.u * u_left_) +
                     by_end.s * (start_.u * passing_ - surplus * (time_ * passing_ + passing_by_gamma_));
    by_rates.gamma += by_end.s * (alpha * (time_ * s_left_ - s_gained_) / gamma - time_ * start_.s * s_left_ +
                                  surplus * passing_by_gamma_);
    by_start.u += by_end.u * u_left_ + by_end.s * beta * passing_;
    by_start.s += by_end.s * s_left_;
    return by_end.u * (alpha - beta * end_.u) + by_end.s * velocity();
  }

 private:
  Rates rates_;
  Levels start_;
  Float4 time_;
  Float4 u_left_, s_left_;      ///< The shares of the starting molecules that remain.
  Float4 u_gained_, s_gained_;  ///< (1 - left) / rate.
  Float4 passing_{};            ///< (u left - s left) / (gamma - beta).
  Float4 passing_by_gamma_{};
  Levels end_{};
};

}  // namespace velosplit::velovi
