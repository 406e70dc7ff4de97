// A collision that keeps the temperature, and stays stable, however slowly its modes relax.
//
// Streaming conserves the entropy -sum of f ln(f / w). The plain collision treats it as quadratic
// in the populations f, and the cubic terms that it leaves out feed the slow modes. With x = (f -
// f_eq) / w for each population, the entropy is quadratic up to fourth order in the variables
//
//     z = x - Q(x),     Q(x) = 3/2 (c.u) x + (x^2 - <x^2>) / 6,
//
// so these are relaxed in place of x. Here f_eq has its terms of third order in u. The mean <x^2>
// is that of thermal equilibrium, and taking it off leaves the mean pressure as it is.
#pragma once

#include "kernels/fluid/streaming.hpp"

namespace seston {

/// Terms of fourth order heat the fluid by these multiples of u^2 and of kT, at any viscosity, so
/// the noise is that much weaker. tests/calibration/heating.py measures what is left.
inline constexpr double stabilized_heating_by_flow = 3;
inline constexpr double stabilized_heating_by_noise = 14;

template <class Real>
class StabilizedCollision {
 public:
  /// `scale` is the factor by which stored modes are too large.
  SESTON_HD StabilizedCollision(const Collision<Real>& rule, Real scale, Real kT)
      : rule_(rule), scale_(scale), kT_(kT) {}

  SESTON_HD Populations<Real> operator()(Moments<Real> node, const RandomBits& bits) const {
    const Real density = 1 + node.conserved.excess;
    const Vec3<Real> u = node.conserved.momentum * reciprocal(density);
    const Real heating = fma(Real(stabilized_heating_by_flow), squared(u),
                             fma(Real(stabilized_heating_by_noise), kT_, Real(1)));
    const NodeNoise<Real> noise{bits, sqrt(density * reciprocal(heating))};

    Moments<Real> x{};
    for_each_mode([&](int, Real& to, Real from) { to = from * (1 / scale_); }, x, node);
    add_third_order(x, -node.conserved.momentum, u);
    Moments<Real> z = nonlinear_part(x, u);
    for_each_mode(
        [&](int mode, Real& value, Real plain) {
          value = noise.add((plain - value) * (scale_ * rule_.kept(mode)), mode, rule_.noise(mode));
        },
        z, x);

    // Two iterations of x = z + Q(x) invert the transformation. One would cool the fluid.
    x = z;
    SESTON_UNROLL
    for (int iteration = 0; iteration < 2; ++iteration) {
      x = nonlinear_part(x, u);
      for_each_mode([](int, Real& value, Real linear) { value += linear; }, x, z);
    }
    add_third_order(x, node.conserved.momentum, u);
    x.conserved = node.conserved;
    return populations_of(x);
  }

 private:
  /// Calls visit(number, mode of `to`, mode of `from`) for the 15 modes that relax.
  template <class Visit>
  SESTON_HD static void for_each_mode(const Visit& visit, Moments<Real>& to,
                                      const Moments<Real>& from) {
    SESTON_UNROLL
    for (int k = 0; k < stress_mode_count; ++k) visit(k, to.stress[k], from.stress[k]);
    SESTON_UNROLL
    for (int k = 0; k < kinetic_mode_count; ++k)
      visit(stress_mode_count + k, to.kinetic[k], from.kinetic[k]);
  }

  SESTON_HD static Populations<Real> populations_of(const Moments<Real>& node) {
    return collide<true>(node, Collision<Real>{}, NoNoise{});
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

  /// The modes of Q(x), without its mass and momentum.
  SESTON_HD Moments<Real> nonlinear_part(const Moments<Real>& x, const Vec3<Real>& u) const {
    Populations<Real> f = populations_of(x);
    SESTON_UNROLL
    for (int v = 0; v < velocity_count; ++v) {
      const Int3 c = direction_of(v);
      const double w = weight_of(v);
      Real cu = 0;
      SESTON_UNROLL
      for (int a = 0; a < 3; ++a)
        if (c[a] != 0) cu += Real(c[a]) * u[a];
      const Real mean = kT_ * Real((1 - w * (1 + 3 * dot(c, c))) / 2);
      f[v] = fma(fma(f[v], Real(1 / (6 * w)), Real(1.5) * cu), f[v], -mean);
    }
    const auto from = [&](int v) { return f[v]; };
    Moments<Real> modes = complete(arrive(from), from);
    modes.conserved = {};
    return modes;
  }

  const Collision<Real>& rule_;
  Real scale_;
  Real kT_;
};

}  // namespace seston
