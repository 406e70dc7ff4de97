// The fluctuating D3Q19 collision, from a node's moments to its outgoing populations.
//
// Modes and noise: Dünweg, Schiller and Ladd, Phys. Rev. E 76, 036704 (2007), in lattice units.
// A mode m with eigenvalue g becomes  g m + sqrt((1 - g^2) norm density kT / c^2) xi.
// The nine kinetic modes have g = 0, so after the collision they are pure noise.
#pragma once

#include <array>
#include <cmath>

#include "kernels/fluid/moments.hpp"
#include "kernels/random.hpp"

namespace seston {

/// Two directions give the order ++, -+, +-, --; one gives +, -.
enum Velocity {
  xy_pp,
  xy_mp,
  xy_pm,
  xy_mm,
  yz_pp,
  yz_mp,
  yz_pm,
  yz_mm,
  zx_pp,
  zx_mp,
  zx_pm,
  zx_mm,
  x_p,
  x_m,
  y_p,
  y_m,
  z_p,
  z_m,
  at_rest,
  velocity_count,
  sideways_count = z_p  ///< The velocities before this one change x or y.
};

SESTON_HD constexpr Int3 direction_of(int velocity) {
  Int3 c{};
  const int sign = velocity % 2 == 0 ? 1 : -1;
  if (velocity < x_p) {
    c[velocity / 4] = sign;
    c[(velocity / 4 + 1) % 3] = velocity % 4 < 2 ? 1 : -1;
  } else if (velocity < at_rest) {
    c[(velocity - x_p) / 2] = sign;
  }
  return c;
}

/// Populations minus their weights.
template <class Real>
using Populations = std::array<Real, velocity_count>;

template <class Real>
struct Collision {
  /// The eigenvalues, over the factor by which the stress comes in too large.
  Real bulk_kept;
  Real shear_kept;

  /// Noise amplitudes for one centred byte at unit density. Those of the kinetic modes already
  /// carry the factor with which the mode enters the edge populations.
  std::array<Real, 4> stress_noise;  ///< The last serves xy, yz and zx.
  std::array<Real, 2> third_noise;
  std::array<Real, 3> fourth_noise;

  Collision(double viscosity, double bulk_viscosity, double kT, Real stress_scale = 1)
      : bulk_kept(Real(1 - 1 / (4.5 * bulk_viscosity + 0.5)) / stress_scale),
        shear_kept(Real(1 - 1 / (3 * viscosity + 0.5)) / stress_scale) {
    const auto noise = [kT](double variance, double factor = 1) {
      return Real(factor * std::sqrt(variance * kT / sound_speed_squared / byte_variance));
    };
    for (int mode = trace; mode <= xy; ++mode) {
      const double eigenvalue = (mode == trace ? bulk_kept : shear_kept) * stress_scale;
      stress_noise[mode] = noise(stress_norm(mode) * (1 - eigenvalue * eigenvalue));
    }
    third_noise = {noise(2.0 / 27, 1.0 / 8), noise(2.0 / 9, 1.0 / 8)};
    fourth_noise = {noise(2, 1.0 / 72), noise(4.0 / 3, 1.0 / 48), noise(4.0 / 9, 1.0 / 16)};
  }
};

/// The 15 variates of a node, each times an amplitude and added to something.
template <class Real>
struct NodeNoise {
  RandomBits bits;
  Real root_density;

  SESTON_HD Real add(Real value, int variate, Real amplitude) const {
    return fma(Real(centred_byte(bits[variate / 4], variate % 4)), amplitude * root_density, value);
  }
};

struct NoNoise {
  template <class Real>
  SESTON_HD Real add(Real value, int /*variate*/, Real /*amplitude*/) const {
    return value;
  }
};

template <class Real, class Noise>
SESTON_HD Populations<Real> collide(const Moments<Real>& node, const Collision<Real>& rule,
                                    const Noise& noise) {
  constexpr Real half = 0.5;
  constexpr Real quarter = 0.25;
  constexpr Real third = Real(1) / 3;
  const auto& [excess, j] = node.conserved;
  const Vec3<Real> u = j * reciprocal(1 + excess);

  std::array<Real, stress_mode_count> stress;
  SESTON_UNROLL
  for (int mode = 0; mode < stress_mode_count; ++mode) {
    const Real kept = mode == trace ? rule.bulk_kept : rule.shear_kept;
    const Real amplitude = rule.stress_noise[mode < xy ? mode : xy];
    stress[mode] = noise.add(kept * node.stress[mode], mode, amplitude);
  }

  // The momentum flux, less the pressure: p[a] is its aa component, and shear[a] that of axis a
  // with the next.
  const Real across = fma(stress[xx_yy_zz], -half * third, stress[trace] * third);
  const Vec3<Real> p{fma(j.x, u.x, fma(stress[xx_yy_zz], half, across)),
                     fma(j.y, u.y, fma(stress[yy_zz], half, across)),
                     fma(j.z, u.z, fma(stress[yy_zz], -half, across))};
  const Vec3<Real> shear{fma(j.x, u.y, stress[xy]), fma(j.y, u.z, stress[yz]),
                         fma(j.z, u.x, stress[zx])};
  const Real p_trace = p.x + p.y + p.z;

  // A quarter of the third moments: axis a once, and the next or the previous axis twice.
  Vec3<Real> third_mean{};
  Vec3<Real> with_next{};
  Vec3<Real> with_previous{};
  SESTON_UNROLL
  for (int a = 0; a < 3; ++a) {
    third_mean[a] = noise.add(j[a] * (quarter * third), 6 + 2 * a, rule.third_noise[0]);
    with_next[a] = noise.add(third_mean[a], 7 + 2 * a, rule.third_noise[1]);
    with_previous[a] = noise.add(third_mean[a], 7 + 2 * a, -rule.third_noise[1]);
  }

  // A quarter of the fourth moments: axis a twice, and the next twice.
  const Real fourth_mean =
      noise.add(fma(excess, third, p_trace) * (quarter * third), 12, rule.fourth_noise[0]);
  const Real with_x = noise.add(fourth_mean, 13, rule.fourth_noise[1]);
  const Vec3<Real> fourth{
      fma(p.z, -half * quarter, noise.add(with_x, 14, rule.fourth_noise[2])),
      fma(p.x, -half * quarter, noise.add(fourth_mean, 13, -2 * rule.fourth_noise[1])),
      fma(p.y, -half * quarter, noise.add(with_x, 14, -rule.fourth_noise[2]))};

  // The edges follow from the mixed moments. The faces and the resting population take what is
  // left, so that the rounding of a constant cannot leak mass or momentum.
  Populations<Real> f;
  const Real half_pressure = excess * (half * third);
  SESTON_UNROLL
  for (int a = 0; a < 3; ++a) {
    const int next = (a + 1) % 3;
    const int previous = (a + 2) % 3;
    const Real alike = fma(shear[a], quarter, fourth[a]);
    const Real unlike = fma(shear[a], -quarter, fourth[a]);
    const Real sum = with_next[a] + with_previous[next];
    const Real difference = with_next[a] - with_previous[next];
    f[xy_pp + 4 * a] = alike + sum;
    f[xy_mm + 4 * a] = alike - sum;
    f[xy_pm + 4 * a] = unlike + difference;
    f[xy_mp + 4 * a] = unlike - difference;

    const Real even = fma(fourth[a] + fourth[previous], Real(-2), fma(p[a], half, half_pressure));
    const Real twice_odd = fma(third_mean[a], Real(-8), j[a]);
    f[x_p + 2 * a] = fma(twice_odd, half, even);
    f[x_m + 2 * a] = fma(twice_odd, -half, even);
  }
  f[at_rest] =
      fma(fourth.x + fourth.y + fourth.z, Real(4), fma(half_pressure, Real(-6), excess) - p_trace);
  return f;
}

}  // namespace seston
