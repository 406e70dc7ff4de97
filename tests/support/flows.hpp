// Flows that both the quick tests and the long validations run.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "support/cases.hpp"
#include "support/rig.hpp"

namespace seston::test {

inline Double3 total_force(const Observables& seen) {
  Double3 sum{};
  for (const WallLoad& wall : seen.walls) sum += wall.force;
  for (const AnchorLoad& anchor : seen.anchors) sum += anchor.force;
  return sum;
}

/// Without the half kick that observe() adds. For one rank.
inline Double3 stored_momentum(const Rig& rig) {
  const FluidFrame frame = rig.fluid();
  Double3 sum{};
  for (Index n = 0; n < frame.density.size(); ++n)
    sum += frame.velocity[n] * (frame.density[n] * std::pow(spacing, 3));
  const Snapshot state = rig->snapshot();
  for (const ParticleState& bead : state.particles)
    sum += bead.velocity * (*rig.settings().types[bead.type].mass * state.units.velocity());
  for (const BodyState& body : state.bodies)
    sum += body.velocity * (body.mass * state.units.momentum());
  return sum;
}

/// The drag on a sphere of a simple cubic array over Stokes's, at the mean speed over the whole
/// cell. The radius is near `cells_in_radius`. It also checks that the sphere bears the drive.
inline double sphere_array_drag(double solid_fraction, double cells_in_radius,
                                double lattice_viscosity) {
  const double radius_over_edge = std::cbrt(3 * solid_fraction / (4 * std::numbers::pi));
  const int cells = int(std::lround(cells_in_radius / radius_over_edge));
  const double edge = cells * spacing;
  const double force = force_density_of(1e-6 * lattice_viscosity);
  const double viscosity = viscosity_of(lattice_viscosity);
  const Rig rig(fluid_text + "solids.ball = {shape = 'sphere', center = [0.1, 0.2, 0.3]}\n",
                {box_of({cells, cells, cells}), "run.kT=0",
                 set("solids.ball.radius", radius_over_edge * edge),
                 set("fluid.kinematic_viscosity", viscosity),
                 set("fluid.force_density", Double3{force, 0, 0})});
  Observables seen = rig->observe();
  for (double before = -1;
       std::abs(seen.flow.x - before) > 1e-5 * seen.flow.x && rig->step() < 200'000;) {
    before = seen.flow.x;
    rig->advance(200);
    seen = rig->observe();
  }
  EXPECT_NEAR(total_force(seen).x / (force * seen.mass / density), 1, 0.001);
  return force * edge * edge * edge /
         (6 * std::numbers::pi * density * viscosity * radius_over_edge * edge * seen.flow.x);
}

}  // namespace seston::test
