#pragma once

#include "base/vector_math.hpp"

namespace velosplit {

/// One gene's rates. The equations describe x = u / scaling, since the two layers are not captured equally well.
struct Rates {
  double alpha = 0;
  double beta = 0;
  double gamma = 0;
  double switch_time = 0;
  double scaling = 0;

  /// The ratio u / s at steady state.
  [[nodiscard]] double slope() const { return scaling * gamma / beta; }
  bool operator==(const Rates&) const = default;
};

/// Four places in the phase plane.
struct Place {
  Float4 x;
  Float4 s;
};

/// The solution from one starting point at one transcription rate.
class Branch {
 public:
  Branch(const Rates& rates, double alpha, double start_x, double start_s);

  [[nodiscard]] Place at(Float4 time) const { return after(exp(-beta_ * time), exp(-gamma_ * time)); }

  /// Each lane is on this branch or the other, which must have the same rates of splicing and decay.
  [[nodiscard]] Place either_at(Float4 time, Int4 is_own, const Branch& other) const {
    const Float4 by_splicing = exp(-beta_ * time);
    const Float4 by_decay = exp(-gamma_ * time);
    const Place own = after(by_splicing, by_decay);
    const Place theirs = other.after(by_splicing, by_decay);
    return {is_own ? own.x : theirs.x, is_own ? own.s : theirs.s};
  }

  /// The time that a place would have if it lay on the branch, read from whichever mode decays more slowly.
  [[nodiscard]] Float4 time_of(Place place) const {
    const Float4 left =
        gamma_ >= beta_ ? (place.x - end_x_) / gap_x_ : (place.s - end_s_ - mixing_ * (place.x - end_x_)) / gap_s_;
    return -log(clamp(left, 1e-6F, 1 - 1e-6F)) / std::min(beta_, gamma_);
  }

 private:
  /// Given how much of each mode is left.
  [[nodiscard]] Place after(Float4 by_splicing, Float4 by_decay) const {
    return {end_x_ + gap_x_ * by_splicing, end_s_ + gap_s_ * by_decay + mixing_ * gap_x_ * by_splicing};
  }

  float beta_;
  float gamma_;
  float mixing_;
  float end_x_;
  float end_s_;
  float gap_x_;
  float gap_s_;
};

/// Induction from the origin until the switch time, then repression.
struct Curve {
  Branch on;
  Place at_switch;
  Branch off;
  float switch_time;

  explicit Curve(const Rates& rates)
      : on(rates, rates.alpha, 0, 0),
        at_switch(on.at(static_cast<float>(rates.switch_time) - Float4{})),
        off(rates, 0, at_switch.x[0], at_switch.s[0]),
        switch_time(static_cast<float>(rates.switch_time)) {}

  [[nodiscard]] Place at(Float4 time) const {
    return on.either_at(time < switch_time ? time : time - switch_time, time < switch_time, off);
  }
};

/// Points for drawing the whole curve, in the data's own units.
struct Outline {
  std::vector<float> unspliced;
  std::vector<float> spliced;
};

Outline outline(const Rates& rates);

}  // namespace velosplit
