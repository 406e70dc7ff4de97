// A collision that keeps the temperature, and stays stable, however slowly its modes relax.
//
// Streaming conserves the entropy -sum of f ln(f / w). The plain collision treats it as quadratic
// in the populations f, and the cubic terms that it leaves out feed the slow modes. Let x = (f -
// f_eq) / w for each population, where f_eq has its terms of third order in u, and let s be the
// part of x that the stress carries. The entropy is quadratic up to fourth order in z = x - Q, with
//
//     Q = s^2 / 6                                  for the stress modes,
//     Q = x^2 / 6 + (x + s) (s / 6 + 3/2 c.u)      for the kinetic modes,
//
// so z relaxes in place of x. Each Q has its mean in thermal equilibrium taken off. The kinetic
// modes stay out of the stress's Q, where their fluctuations would add to the viscosity.
#pragma once

#include "kernels/fluid/streaming.hpp"

namespace seston {

/// Terms of fourth order heat the kinetic modes by these multiples of u^2 and of kT, so their noise
/// is that much weaker. tests/calibration/heating.py refits both.
inline constexpr double stabilized_heating_by_flow = 3.8;
inline constexpr double stabilized_heating_by_noise = 24;

template <class Real>
class StabilizedCollision {
 public:
  /// `scale` is the factor by which stored modes are too large.
  SESTON_HD StabilizedCollision(const Collision<Real>& rule, Real scale, Real kT)
      : rule_(rule), scale_(scale), kT_(kT) {}

  SESTON_HD Populations<Real> operator()(const Moments<Real>& node, const RandomBits& bits) const {
    const Real density = 1 + node.conserved.excess;
    const Vec3<Real> u = node.conserved.momentum * reciprocal(density);
    const Real heating =
        fma(Real(stabilized_heating_by_flow), squared(u), Real(stabilized_heating_by_noise) * kT_);
    const Real weakening = reciprocal(fma(heating, heating + 1, Real(1)));  // 1 - heating, but > 0

    Moments<Real> x{};
    x.stress = unscaled(node.stress);
    const Populations<Real> stress_before = populations_of(x);
    x.kinetic = unscaled(node.kinetic);
    add_third_order(x, -node.conserved.momentum, u);
    const KineticModes kinetic = relaxed(x.kinetic, kinetic_part(x, stress_before, u),
                                         stress_mode_count, {bits, sqrt(density * weakening)});
    const StressModes stress =
        relaxed(x.stress, stress_part(stress_before), 0, {bits, sqrt(density)});

    // Two iterations of x = z + Q invert the transformation. One would cool the fluid.
    x = {.conserved = {}, .stress = stress, .kinetic = {}};
    SESTON_UNROLL
    for (int iteration = 0; iteration < 2; ++iteration)
      x.stress = sum(stress, stress_part(populations_of(x)));
    const Populations<Real> stress_after = populations_of(x);
    x.kinetic = kinetic;
    SESTON_UNROLL
    for (int iteration = 0; iteration < 2; ++iteration)
      x.kinetic = sum(kinetic, kinetic_part(x, stress_after, u));
    add_third_order(x, node.conserved.momentum, u);
    x.conserved = node.conserved;
    return populations_of(x);
  }

 private:
  using StressModes = std::array<Real, stress_mode_count>;
  using KineticModes = std::array<Real, kinetic_mode_count>;

  template <std::size_t Count>
  SESTON_HD std::array<Real, Count> unscaled(std::array<Real, Count> modes) const {
    SESTON_UNROLL
    for (std::size_t k = 0; k < Count; ++k) modes[k] *= 1 / scale_;
    return modes;
  }

  /// z = x - q after the collision. `first` is the number of the first of these modes.
  template <std::size_t Count>
  SESTON_HD std::array<Real, Count> relaxed(std::array<Real, Count> x,
                                            const std::array<Real, Count>& q, int first,
                                            const NodeNoise<Real>& noise) const {
    SESTON_UNROLL
    for (int k = 0; k < int{Count}; ++k) {
      const int mode = first + k;
      x[k] = noise.add((x[k] - q[k]) * (scale_ * rule_.kept(mode)), mode, rule_.noise(mode));
    }
    return x;
  }

  template <std::size_t Count>
  SESTON_HD static std::array<Real, Count> sum(const std::array<Real, Count>& z,
                                               std::array<Real, Count> q) {
    SESTON_UNROLL
    for (std::size_t k = 0; k < Count; ++k) q[k] += z[k];
    return q;
  }

  SESTON_HD static Populations<Real> populations_of(const Moments<Real>& node) {
    return collide<true>(node, Collision<Real>{}, NoNoise{});
  }

  SESTON_HD static Moments<Real> modes_of(const Populations<Real>& f) {
    const auto from = [&](int v) { return f[v]; };
    return complete(arrive(from), from);
  }

  /// The modes of 9/2 w (c.j) ((c.u)^2 - u^2).
  SESTON_HD static void add_third_order(Moments<Real>& node, const Vec3<Real>& j,
                                        const Vec3<Real>& u) {
    const Vec3<Real> squares = u * u;
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a) {
      const Real next = squares[(a + 1) % 3];
      const Real previous = squares[(a + 2) % 3];
      node.kinetic[2 * a] = fma(j[a] * Real(1.0 / 16), next + previous, node.kinetic[2 * a]);
      node.kinetic[2 * a + 1] =
          fma(j[a] * Real(3.0 / 16), next - previous, node.kinetic[2 * a + 1]);
    }
  }

  /// The mean of s^2 in thermal equilibrium, over kT.
  SESTON_HD static constexpr double stress_variance(int v) {
    const double square = dot(direction_of(v), direction_of(v));
    return 13.5 * square * square - 9 * square + 4.5;
  }

  /// The stress modes of Q. `stress` holds w s.
  SESTON_HD StressModes stress_part(Populations<Real> stress) const {
    SESTON_UNROLL
    for (int v = 0; v < velocity_count; ++v) {
      const double w = weight_of(v);
      const Real mean = kT_ * Real(w * stress_variance(v) / 6);
      stress[v] = fma(stress[v] * Real(1 / (6 * w)), stress[v], -mean);
    }
    return modes_of(stress).stress;
  }

  /// The kinetic modes of Q.
  SESTON_HD KineticModes kinetic_part(const Moments<Real>& x, const Populations<Real>& stress,
                                      const Vec3<Real>& u) const {
    Populations<Real> f = populations_of(x);
    SESTON_UNROLL
    for (int v = 0; v < velocity_count; ++v) {
      const Int3 c = direction_of(v);
      const double w = weight_of(v);
      Real cu = 0;
      SESTON_UNROLL
      for (int a = 0; a < 3; ++a)
        if (c[a] != 0) cu += Real(c[a]) * u[a];
      const double variance = 3 * (1 / w - 1 - 3 * dot(c, c));  // of x, over kT
      const Real mean = kT_ * Real(w * (variance + 2 * stress_variance(v)) / 6);
      const Real factor = fma(stress[v], Real(1 / (6 * w)), Real(1.5) * cu);
      f[v] = fma(f[v] * Real(1 / (6 * w)), f[v], fma(f[v] + stress[v], factor, -mean));
    }
    return modes_of(f).kinetic;
  }

  const Collision<Real>& rule_;
  Real scale_;
  Real kT_;
};

}  // namespace seston
