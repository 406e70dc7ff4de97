// Streaming, from the populations that arrive at a node back to its moments.
//
// Both back ends sweep along z, so a node's populations arrive in two batches. `from(velocity)` is
// the population that arrives with that velocity.
#pragma once

#include "kernels/fluid/collision.hpp"

namespace seston {

/// The velocities with c_z = 1.
SESTON_HD constexpr int rising(int k) {
  return k == 0 ? z_p : k == 1 ? zx_pp : k == 2 ? zx_pm : k == 3 ? yz_pp : yz_mp;
}
inline constexpr int rising_count = 5;

/// The partial moments of the populations with c_z = 1 and 0. The entries from `kinetic` on are
/// needed only for the kinetic modes.
struct Arrived {
  enum Moment {
    m,
    x,
    y,
    xx,
    yy,
    flux_xy,
    m_below,
    x_below,
    y_below,
    kinetic,
    xx_below = kinetic,
    yy_below,
    m_corners,
    x_corners,
    y_corners,
    count
  };
  template <class Real>
  using Sums = std::array<Real, count>;
};

/// The in-plane moments 1, x, y, xx and yy of the five populations with one value of c_z.
template <class Real>
struct Layer {
  Real m, x, y, xx, yy;
};

template <class Real>
SESTON_HD Layer<Real> make_layer(Real straight, Real xp, Real xm, Real yp, Real ym) {
  return {straight + (xp + xm) + (yp + ym), xp - xm, yp - ym, xp + xm, yp + ym};
}

/// Takes the populations with c_z = 1 and 0.
template <class From>
SESTON_HD auto arrive(const From& from) {
  using Real = decltype(from(0));
  const Layer<Real> below =
      make_layer(from(z_p), from(zx_pp), from(zx_pm), from(yz_pp), from(yz_mp));
  const Layer<Real> level = make_layer(from(at_rest), from(x_p), from(x_m), from(y_p), from(y_m));
  const Real pp = from(xy_pp);
  const Real mp = from(xy_mp);
  const Real pm = from(xy_pm);
  const Real mm = from(xy_mm);
  const Real corners = (pp + mm) + (pm + mp);
  const Real x_corners = (pp - mm) + (pm - mp);
  const Real y_corners = (pp - mm) - (pm - mp);
  return Arrived::Sums<Real>{below.m + level.m + corners,
                             below.x + level.x + x_corners,
                             below.y + level.y + y_corners,
                             below.xx + level.xx + corners,
                             below.yy + level.yy + corners,
                             (pp + mm) - (pm + mp),
                             below.m,
                             below.x,
                             below.y,
                             below.xx,
                             below.yy,
                             corners,
                             x_corners,
                             y_corners};
}

/// The stress modes of a momentum flux (xx, yy, zz, xy, yz, zx), minus the convective flux j u.
template <class Real>
SESTON_HD auto stress_modes(const Conserved<Real>& flow, const std::array<Real, 6>& flux) {
  const Vec3<Real>& j = flow.momentum;
  const Vec3<Real> u = j * reciprocal(1 + flow.excess);
  const Real pxx = fma(-j.x, u.x, flux[0]);
  const Real pyy = fma(-j.y, u.y, flux[1]);
  const Real pzz = fma(-j.z, u.z, flux[2]);
  return std::array<Real, stress_mode_count>{
      pxx + (pyy + pzz) - flow.excess, fma(Real(2), pxx, -(pyy + pzz)), pyy - pzz,
      fma(-j.x, u.y, flux[3]),         fma(-j.y, u.z, flux[4]),         fma(-j.z, u.x, flux[5])};
}

/// Adds the populations with c_z = -1, which completes the node.
template <class Real, class From>
SESTON_HD Moments<Real> complete(const Arrived::Sums<Real>& sum, const From& from) {
  using A = Arrived;
  const Layer<Real> above =
      make_layer(from(z_m), from(zx_mp), from(zx_mm), from(yz_pm), from(yz_mm));
  const Real excess = sum[A::m] + above.m;
  const Vec3<Real> j{sum[A::x] + above.x, sum[A::y] + above.y, sum[A::m_below] - above.m};
  const Vec3<Real> normal{sum[A::xx] + above.xx, sum[A::yy] + above.yy, sum[A::m_below] + above.m};
  Moments<Real> node{{excess, j}, {}, {}};
  node.stress =
      stress_modes(node.conserved, {normal.x, normal.y, normal.z, sum[A::flux_xy],
                                    sum[A::y_below] - above.y, sum[A::x_below] - above.x});

  // The rest undoes the last steps of collide(). The compiler drops it where it is not stored.
  constexpr Real eighth = 0.125;
  const Vec3<Real> with_next{sum[A::x_corners], sum[A::y_below] + above.y,
                             sum[A::xx_below] - above.xx};
  const Vec3<Real> with_previous{sum[A::x_below] + above.x, sum[A::y_corners],
                                 sum[A::yy_below] - above.yy};
  SESTON_UNROLL
  for (int a = 0; a < 3; ++a) {
    node.kinetic[2 * a] = fma(with_next[a] + with_previous[a], eighth, j[a] * Real(-1.0 / 12));
    node.kinetic[2 * a + 1] = (with_next[a] - with_previous[a]) * eighth;
  }
  const Vec3<Real> fourth =
      fma(Vec3<Real>{sum[A::m_corners], sum[A::yy_below] + above.yy, sum[A::xx_below] + above.xx},
          Real(2), Vec3<Real>{normal.z, normal.x, normal.y});
  node.kinetic[fourth_order] = fma(normal.x + normal.y + normal.z, Real(-2),
                                   fourth.x + fourth.y + fourth.z + Real(1.0 / 3) * excess) *
                               Real(1.0 / 24);
  node.kinetic[fourth_order + 1] = fma(fourth.y, Real(-2), fourth.x + fourth.z) * Real(1.0 / 48);
  node.kinetic[fourth_order + 2] = (fourth.x - fourth.z) * Real(1.0 / 16);
  return node;
}

/// Whether the population that arrives with this velocity comes from halfway bounce-back, and not
/// from the neighbour. `word` is the node's link mask.
SESTON_HD constexpr bool is_bounced(std::uint32_t word, int velocity) {
  return velocity != at_rest && (word >> opposite(velocity) & 1) != 0;
}

}  // namespace seston
