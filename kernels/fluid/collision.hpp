// The fluctuating D3Q19 collision, from a node's moments to its outgoing populations.
//
// Modes and noise: Dünweg, Schiller and Ladd, Phys. Rev. E 76, 036704 (2007), in lattice units.
// A mode m with eigenvalue g becomes  g m + sqrt((1 - g^2) norm density kT / c^2) xi.
// In the regularised collision the nine kinetic modes have g = 0, and leave as pure noise. With two
// relaxation times (Ginzburg, Verhaeghe and d'Humieres, Commun. Comput. Phys. 3, 427, 2008) the
// even ones relax as the shear stress does, and the odd ones so that walls lie halfway along links.
#pragma once

#include <array>
#include <cmath>

#include "kernels/core/random.hpp"
#include "kernels/fluid/moments.hpp"
#include "kernels/fluid/velocities.hpp"

namespace seston {

/// The lambda with which walls lie exactly halfway along links.
inline constexpr double exact_lambda = 3.0 / 16;

/// In lattice units.
struct Viscosities {
  double shear;
  double bulk;
  bool is_trt;
  double lambda =
      exact_lambda;  ///< With TRT, the product of the two relaxation times, each less 1/2.

  /// With a lower lambda the even kinetic modes relax in one step, as in the regularised collision.
  bool keeps_even() const { return is_trt && lambda >= exact_lambda; }

  /// The relaxation time of the odd kinetic modes, minus 1/2.
  double odd_time() const { return is_trt ? lambda / (3 * shear) : 0.5; }
};

template <class Real>
struct Collision {
  /// The eigenvalues, divided by the scale of the storage format.
  Real bulk_kept = 1;
  Real shear_kept = 1;
  Real third_kept = 1;
  Real fourth_kept = 1;

  /// Noise amplitudes for one centred byte at unit density.
  std::array<Real, 4> stress_noise{};  ///< The last entry is for xy, yz and zx.
  std::array<Real, 2> third_noise{};
  std::array<Real, 3> fourth_noise{};

  /// `time` is the mode's relaxation time minus 1/2.
  static Real eigenvalue(double time) { return Real(1 - 1 / (time + 0.5)); }

  /// Leaves every mode as it is.
  Collision() = default;

  Collision(const Viscosities& fluid, double kT, Real scale = 1)
      : bulk_kept(eigenvalue(4.5 * fluid.bulk) / scale),
        shear_kept(eigenvalue(3 * fluid.shear) / scale),
        third_kept(eigenvalue(fluid.odd_time()) / scale),
        fourth_kept(fluid.keeps_even() ? shear_kept : 0) {
    const auto amplitude = [&](double norm, double kept) {
      const double lost = 1 - kept * scale * kept * scale;
      return Real(std::sqrt(lost * norm * kT / sound_speed_squared / byte_variance));
    };
    for (int k = trace; k <= xy; ++k)
      stress_noise[k] = amplitude(stress_norm(k), k == trace ? bulk_kept : shear_kept);
    for (int k = 0; k < 2; ++k)
      third_noise[k] = amplitude(kinetic_norm(third_order + k), third_kept);
    for (int k = 0; k < 3; ++k)
      fourth_noise[k] = amplitude(kinetic_norm(fourth_order + k), fourth_kept);
  }

  // In kept() and noise(), `mode` counts the stress modes first and then the kinetic ones.
  SESTON_HD Real kept(int mode) const {
    const int kinetic = mode - stress_mode_count;
    if (kinetic < 0) return mode == trace ? bulk_kept : shear_kept;
    return kinetic < fourth_order ? third_kept : fourth_kept;
  }
  SESTON_HD Real noise(int mode) const {
    const int kinetic = mode - stress_mode_count;
    if (kinetic < 0) return stress_noise[mode < xy ? mode : xy];
    return kinetic < fourth_order ? third_noise[kinetic % 2] : fourth_noise[kinetic % 3];
  }
};

/// A node's 15 random variates, one for each mode that relaxes.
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

template <bool Kinetic, class Real, class Noise>
SESTON_HD Populations<Real> collide(const Moments<Real>& node, const Collision<Real>& rule,
                                    const Noise& noise) {
  constexpr Real half = 0.5;
  constexpr Real quarter = 0.25;
  constexpr Real third = Real(1) / 3;
  const Real excess = node.conserved.excess;
  const Vec3<Real>& j = node.conserved.momentum;
  const Vec3<Real> u = j * reciprocal(1 + excess);

  std::array<Real, stress_mode_count> stress;
  SESTON_UNROLL
  for (int mode = 0; mode < stress_mode_count; ++mode)
    stress[mode] = noise.add(rule.kept(mode) * node.stress[mode], mode, rule.noise(mode));

  // The momentum flux, less the pressure: p[a] is its aa component, and shear[a] that of axis a
  // with the next.
  const Real across = fma(stress[xx_yy_zz], -half * third, stress[trace] * third);
  const Vec3<Real> p{fma(j.x, u.x, fma(stress[xx_yy_zz], half, across)),
                     fma(j.y, u.y, fma(stress[yy_zz], half, across)),
                     fma(j.z, u.z, fma(stress[yy_zz], -half, across))};
  const Vec3<Real> shear{fma(j.x, u.y, stress[xy]), fma(j.y, u.z, stress[yz]),
                         fma(j.z, u.x, stress[zx])};
  const Real p_trace = p.x + p.y + p.z;

  // Adds a multiple of what a kinetic mode has become.
  const auto with_mode = [&](Real value, int mode, Real times = 1) {
    const int number = stress_mode_count + mode;
    if constexpr (Kinetic) value = fma(node.kinetic[mode], times * rule.kept(number), value);
    return noise.add(value, number, times * rule.noise(number));
  };

  // A quarter of the third moments: axis a once, and the next or the previous axis twice.
  Vec3<Real> third_mean{};
  Vec3<Real> with_next{};
  Vec3<Real> with_previous{};
  SESTON_UNROLL
  for (int a = 0; a < 3; ++a) {
    third_mean[a] = with_mode(j[a] * (quarter * third), 2 * a);
    with_next[a] = with_mode(third_mean[a], 2 * a + 1);
    with_previous[a] = with_mode(third_mean[a], 2 * a + 1, -1);
  }

  // A quarter of the fourth moments: axis a twice, and the next twice.
  const Real fourth_mean = with_mode(fma(excess, third, p_trace) * (quarter * third), fourth_order);
  const Real with_x = with_mode(fourth_mean, fourth_order + 1);
  const Vec3<Real> fourth{fma(p.z, -half * quarter, with_mode(with_x, fourth_order + 2)),
                          fma(p.x, -half * quarter, with_mode(fourth_mean, fourth_order + 1, -2)),
                          fma(p.y, -half * quarter, with_mode(with_x, fourth_order + 2, -1))};

  // The edges follow from the mixed moments. The faces and the resting population take what is
  // left, so that the rounding of a constant cannot leak mass or momentum.
  Populations<Real> f;
  // A sixth is taken in two parts. With one, what is left would have the sign of the excess, and
  // its own rounding would add mass.
  constexpr Real sixth = half * third;
  const Real half_pressure = fma(excess, sixth, excess * Real(1.0 / 6 - sixth));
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
