#include "src/config/lattice_radius.hpp"

#include <Eigen/LU>
#include <array>
#include <complex>
#include <numbers>

#include "kernels/coupling/swimming.hpp"
#include "kernels/fluid/stencil.hpp"
#include "kernels/fluid/streaming.hpp"
#include "src/config/fluid_limits.hpp"

namespace seston {
namespace {

/// The waves are those of a periodic box of so many cells.
constexpr int box = 32;

using Complex = std::complex<double>;
constexpr int moment_count = 4 + stress_mode_count + kinetic_mode_count;
constexpr int momentum_x = 1;
using Vector = Eigen::Vector<double, moment_count>;

/// So small that the terms in its square vanish beside it.
constexpr double probe = 0x1p-80;

Moments<double> to_moments(const Vector& v) {
  Moments<double> node{{v[0], {v[1], v[2], v[3]}}, {}, {}};
  std::copy_n(v.data() + 4, stress_mode_count, node.stress.begin());
  std::copy_n(v.data() + 4 + stress_mode_count, kinetic_mode_count, node.kinetic.begin());
  return node;
}

Vector to_vector(const Moments<double>& node) {
  const auto& [excess, j] = node.conserved;
  Vector v;
  v.head<4>() << excess, j.x, j.y, j.z;
  std::ranges::copy(node.kinetic, std::ranges::copy(node.stress, &v[4]).out);
  return v;
}

/// A step of the fluid near rest, found by probing the very formulas that the kernels use.
class LinearStep {
 public:
  explicit LinearStep(const Viscosities& viscosities) {
    const Collision<double> rule(viscosities, 0);
    for (int m = 0; m < moment_count; ++m) {
      const auto sent = collide<true>(to_moments(Vector::Unit(m) * probe), rule, NoNoise{});
      std::ranges::copy(sent, emitted_.col(m).data());
    }
    for (int v = 0; v < velocity_count; ++v) {
      const auto from = [v](int velocity) { return velocity == v ? probe : 0.0; };
      gathered_.col(v) = to_vector(complete(arrive(from), from));
    }
  }

  /// The steady velocity under a unit force along x with wave vector k.
  Double3 response(const Double3& k) const {
    // The state m before the collision obeys m = A (m + force).
    Step step = Step::Zero();
    for (int v = 0; v < velocity_count; ++v) {
      const Complex phase = std::polar(1 / (probe * probe), -dot(k, direction_of(v).as<double>()));
      step += phase * (gathered_.col(v) * emitted_.row(v));
    }
    const Vector m = (Step::Identity() - step).lu().solve(step.col(momentum_x)).real();
    // The midpoint rule sees the node halfway through the impulse.
    return {m[momentum_x] + 0.5, m[momentum_x + 1], m[momentum_x + 2]};
  }

 private:
  using Step = Eigen::Matrix<Complex, moment_count, moment_count>;
  Eigen::Matrix<double, velocity_count, moment_count> emitted_;
  Eigen::Matrix<double, moment_count, velocity_count> gathered_;
};

/// Means over a cell, along one axis, of products of two Fourier transforms: W of the stencil, and
/// D of the central difference from which a swimmer takes the vorticity.
struct StencilPowers {
  double value = 0;  ///< |W|^2
  double slope = 0;  ///< |D|^2
  double mixed = 0;  ///< The imaginary part of D W*. The real part averages to zero.
};

StencilPowers stencil_powers(int stencil, double k) {
  constexpr int samples = 256;
  const auto transform = [&](float place) {
    return with_width(stencil, [&](auto width) {
      const float first = std::floor(place);
      const auto weights = stencil_weights<width()>(place - first);
      Complex sum = 0;
      for (int n = 0; n < width(); ++n)
        sum += std::polar(1.0, k * (double{first} + n)) * double{weights[n]};
      return sum;
    });
  };
  StencilPowers means;
  for (int sample = 0; sample < samples; ++sample) {
    constexpr float span = SwimParams::span;
    const float place = (float(sample) + 0.5F) / samples;
    const Complex value = transform(place);
    const Complex slope = (transform(place + span) - transform(place - span)) / (2.0 * span);
    means.value += std::norm(value) / samples;
    means.slope += std::norm(slope) / samples;
    means.mixed += (slope * std::conj(value)).imag() / samples;
  }
  return means;
}

}  // namespace

LatticeRadius::LatticeRadius(const Viscosities& viscosities, int stencil)
    : viscosity_(viscosities.shear) {
  constexpr double step = 2 * std::numbers::pi / box;

  // One octant of wave vectors is enough. Those inside it stand for their mirror images too.
  std::array<StencilPowers, box / 2 + 1> powers{};
  for (int n = 0; n <= box / 2; ++n) powers[n] = stencil_powers(stencil, step * n);
  const auto share = [](int n) { return (n % (box / 2) == 0 ? 1.0 : 2.0) / box; };

  // The periodic images of a torque slow its turning by 1 / (6 viscosity volume).
  rotational_mobility_ = 1 / (6 * viscosity_ * box * box * box);

  const LinearStep fluid(viscosities);
  const Region octant{{}, {box / 2 + 1, box / 2 + 1, box / 2 + 1}};

  for (Index n = 1; n < octant.volume(); ++n) {
    const Int3 k = octant.node(n);
    if (k.y > k.z) continue;  // the force along x does not tell y from z
    const Double3 wave = k.as<double>() * step;
    const double weight = (k.y < k.z ? 2 : 1) * share(k.x) * share(k.y) * share(k.z);
    const Double3 flow = fluid.response(wave);
    const StencilPowers& x = powers[k.x];
    const StencilPowers& y = powers[k.y];
    const StencilPowers& z = powers[k.z];
    waves_.push_back({std::sqrt(dot(wave, wave)), weight * x.value * y.value * z.value * flow.x});

    // A swimmer turns about z at (dx uy - dy ux) / 2, and a torque pushes the fluid with the same
    // weights. By symmetry, the force along x gives half of the response. Likewise about y.
    const double about_z = z.value * (x.value * y.slope * flow.x - x.mixed * y.mixed * flow.y) / 2;
    const double about_y = y.value * (x.value * z.slope * flow.x - x.mixed * z.mixed * flow.z) / 2;
    rotational_mobility_ += weight * (about_z + about_y) / 2;
  }
}

double LatticeRadius::operator()(double shell) const {
  constexpr double pi = std::numbers::pi;
  constexpr double hasimoto = 2.837297;  // J. Fluid Mech. 5, 317 (1959): the periodic images' drag
  const double radius =
      std::min(shell, box / 4.0);  // beyond which the stencil's part stays the same
  double mobility = 0;
  for (const Wave& wave : waves_) {
    const double form = radius > 0 ? std::sin(wave.number * radius) / (wave.number * radius) : 1;
    mobility += wave.mobility * form * form;
  }
  const double images = hasimoto / box - 4 * pi / 3 * radius * radius / (box * box * box);
  return 1 / (6 * pi * viscosity_ * mobility + images) + (shell - radius);
}

double lattice_radius(const Case& settings) {
  SESTON_ASSERT(is_fluid_resolved(settings));
  return lattice_units(settings).length *
         LatticeRadius(LatticeFluid(settings).viscosities, settings.fluid->stencil)();
}

double hydrodynamic_radius(const FluidSettings& fluid, double friction, double limit) {
  return 1 /
         (6 * std::numbers::pi * fluid.density * fluid.kinematic_viscosity / friction + 1 / limit);
}

}  // namespace seston
