// Streaming, from the populations that arrive at a node back to its moments.
//
// Both back ends march up the z axis and hold one plane of outgoing populations. A node takes its
// share of three planes in turn. `from(velocity, cx, cy)` is the population with that velocity in
// the current plane, at the column's own x and y minus (cx, cy).
#pragma once

#include "kernels/fluid/collision.hpp"

namespace seston {

/// The in-plane moments 1, x, y, xx and yy of the five populations with one value of c_z.
template <class Real>
struct Layer {
  Real m, x, y, xx, yy;
};

/// The moments of what has arrived from below and from the node's own plane.
template <class Real>
struct Arrived {
  Real m, x, y, xx, yy, xy;
  Real m_below, x_below, y_below;
};

template <class Real>
SESTON_HD Layer<Real> make_layer(Real straight, Real xp, Real xm, Real yp, Real ym) {
  return {straight + (xp + xm) + (yp + ym), xp - xm, yp - ym, xp + xm, yp + ym};
}

/// What the current plane sends to the node above.
template <class From>
SESTON_HD auto rising(const From& from) {
  return make_layer(from(z_p, 0, 0), from(zx_pp, 1, 0), from(zx_pm, -1, 0), from(yz_pp, 0, 1),
                    from(yz_mp, 0, -1));
}

/// Adds what the current plane sends to its own node.
template <class Real, class From>
SESTON_HD Arrived<Real> add_level(const Layer<Real>& below, const From& from) {
  const Layer<Real> level = make_layer(from(at_rest, 0, 0), from(x_p, 1, 0), from(x_m, -1, 0),
                                       from(y_p, 0, 1), from(y_m, 0, -1));
  const Real pp = from(xy_pp, 1, 1);
  const Real mp = from(xy_mp, -1, 1);
  const Real pm = from(xy_pm, 1, -1);
  const Real mm = from(xy_mm, -1, -1);
  const Real corners = (pp + mm) + (pm + mp);
  return {.m = below.m + level.m + corners,
          .x = below.x + level.x + ((pp - mm) + (pm - mp)),
          .y = below.y + level.y + ((pp - mm) - (pm - mp)),
          .xx = below.xx + level.xx + corners,
          .yy = below.yy + level.yy + corners,
          .xy = (pp + mm) - (pm + mp),
          .m_below = below.m,
          .x_below = below.x,
          .y_below = below.y};
}

/// Adds what the current plane sends to the node below, which completes that node.
template <class Real, class From>
SESTON_HD Moments<Real> complete(const Arrived<Real>& so_far, const From& from) {
  const Layer<Real> above = make_layer(from(z_m, 0, 0), from(zx_mp, 1, 0), from(zx_mm, -1, 0),
                                       from(yz_pm, 0, 1), from(yz_mm, 0, -1));
  const Real excess = so_far.m + above.m;
  const Vec3<Real> j{so_far.x + above.x, so_far.y + above.y, so_far.m_below - above.m};
  const Vec3<Real> u = j * reciprocal(1 + excess);
  const Real pxx = fma(-j.x, u.x, so_far.xx + above.xx);
  const Real pyy = fma(-j.y, u.y, so_far.yy + above.yy);
  const Real pzz = fma(-j.z, u.z, so_far.m_below + above.m);
  return {{excess, j},
          {pxx + (pyy + pzz) - excess, fma(Real(2), pxx, -(pyy + pzz)), pyy - pzz,
           fma(-j.x, u.y, so_far.xy), fma(-j.y, u.z, so_far.y_below - above.y),
           fma(-j.z, u.x, so_far.x_below - above.x)}};
}

}  // namespace seston
