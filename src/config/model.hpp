// A resolved case in the engine's own units, as the plain data that kernels take.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "kernels/coupling/swimming.hpp"
#include "kernels/fluid/collision.hpp"
#include "kernels/fluid/node_store.hpp"
#include "kernels/forces/sphere_contacts.hpp"
#include "kernels/forces/traps.hpp"
#include "kernels/particles/motion.hpp"
#include "src/config/fluid_limits.hpp"
#include "src/config/resolve.hpp"

namespace seston {

struct FluidModel {
  Int3 cells;
  Viscosities viscosities;
  Double3 force;
  Double3 initial_velocity;
  int stencil;
  int substeps;
  Precision precision;
  LatticeFluid limits;
  bool starts_stabilized;
  bool has_uniform_flow;  ///< Whether the mean flow is uniform or at rest.

  NodeLayout layout() const { return {precision, viscosities.is_trt}; }
};

/// A table of particles, as far as it makes rigid bodies.
struct BodySource {
  BodyParams rule{};
  double own_factor = 1;  ///< The midpoint factor of a sphere's own motion.
};

/// A type that is fixed or trapped.
struct Anchor {
  std::string name;
  std::size_t type;
};

class Solids;

/// Nothing here depends on the ranks or on the device.
struct Model {
  Units units;
  Double3 case_origin;  ///< In the case's units, as are `case_box` and `case_dt`.
  Double3 case_box;
  double case_dt;
  double step = 1;  ///< The particles' time step.
  Double3 box;
  Vec3<bool> periodic;
  double kT = 0;
  std::uint64_t seed = 0;
  std::optional<double> shear_velocity{};  ///< Of the image above the box.
  double initial_shear_rate = 0;
  bool is_driven = false;  ///< Whether anything but thermal noise moves the fluid or the particles.
  std::optional<FluidModel> fluid{};
  std::shared_ptr<const Solids>
      solids{};  ///< Null without walls, and until an engine has read them.

  std::int64_t particle_count = 0;
  std::int64_t bond_count = 0;
  std::vector<TypeParams> types{};
  std::vector<PairParams> pairs{};
  std::vector<BondParams> bonds{};
  std::shared_ptr<std::vector<SplinePiece>> spline = std::make_shared<std::vector<SplinePiece>>();

  // Each of these is empty unless the case has a use for it.
  PerKind<std::vector<AngularParams>> angular{};  ///< The types of the kinds larger than a bond.
  std::vector<RepulsionParams> repulsions{};      ///< For each type, as are the next two.
  std::vector<TrapParams> drives{};
  std::vector<SwimParams> swimmers{};
  std::vector<BodySource> body_sources{};  ///< For each table of particles.
  std::vector<ContactParams> contacts{};   ///< As in Spheres.
  std::vector<Anchor> anchors{};
  bool has_rare_potentials = false;  ///< Whether any is left out of the plain kernels.

  double pair_range = 0;   ///< The longest cutoff.
  double bond_reach = 0;   ///< The longest that a bond is expected to get.
  double speed_limit = 0;  ///< The furthest that a particle may go in its step.
  bool clamps_speed = false;
  float force_scale = 1;

  Space space{};
  double window = 0;  ///< The period of compact positions, if the box is larger.

  /// The length over which particles interact, or a part of the box if they do not.
  double interaction_length() const;

  /// The longest bond that compact positions can measure.
  double longest_bond() const;

  bool is_coupled() const { return fluid && particle_count > 0; }

  /// The number of bonds that the longest bonded group spans.
  int group_span() const {
    int span = 1;
    for (const BondedKind& kind : bonded_kinds) span = angular[kind].empty() ? span : kind.size - 1;
    return span;
  }

  bool is_plain() const {
    return group_span() == 1 && body_sources.empty() && !has_rare_potentials;
  }
  bool has_directors() const { return !swimmers.empty() || !body_sources.empty(); }

  /// The optional per-particle arrays that the case needs.
  ColumnSet columns() const {
    return ColumnSet()
        .set(ParticleColumns::index<HeldVelocityColumn>, substeps() > 1)
        .set(ParticleColumns::index<DirectorColumn>, has_directors())
        .set(ParticleColumns::index<BodyColumn>, has_directors());
  }

  /// The contacts of one table's spheres: with each type, and then with each table's spheres.
  std::span<const ContactParams> contacts_of(std::size_t source) const {
    const std::size_t row = types.size() + body_sources.size();
    return std::span(contacts).subspan(source * row, row);
  }

  int substeps() const { return fluid ? fluid->substeps : 1; }

  /// Friction acts once in a step of the fluid: in the middle one of its particle steps, or the
  /// earlier of the middle two. This is 0 just after that step.
  int steps_since_friction(std::int64_t steps_taken) const {
    return int((steps_taken + substeps() / 2) % substeps());
  }

  /// The kick that takes stored velocities to the time midway between two frictions, at the end of
  /// the fluid's step. With an even number of substeps they are already there.
  double completing_kick() const { return substeps() % 2 == 0 ? 0 : step / 2; }

  /// The number of steps over which the forces on walls, anchors and rigid bodies are averaged.
  int force_average_steps() const { return fluid ? 2 * fluid->substeps : 2; }

  /// Whether particles that are held or pulled drift through the fluid.
  bool has_drifting_particles() const;

  /// How far from a swimmer it pushes the fluid, and how far it looks at the fluid and its walls.
  double longest_dipole() const;
  double probe_reach() const;

  /// Between the case's coordinates and the engine's lengths from the box's origin.
  Double3 from_case(const Double3& point) const { return (point - case_origin) / units.length; }
  Double3 to_case(const Double3& point) const { return case_origin + point * units.length; }

  /// Converts a position in the case's units to fixed point. Adds the boxes that it crosses to
  /// `image`.
  FixedPosition to_fixed_point(const Double3& position, Int3& image) const;
  Double3 position_of(const FixedPosition& at) const {
    const auto along = [](std::int64_t ticks) {
      return std::min(double(ticks) / box_ticks, 1 - 0x1p-52);
    };

    return case_origin + Double3{along(at.x), along(at.y), along(at.z)} * case_box;
  }
};

Model make_model(const ResolvedCase& resolved);

/// The factor of the random impulse that goes with a friction times the time step.
inline float noise_of(float friction, double kT) {
  return float(std::sqrt(2 * friction * kT / byte_sum_variance));
}

/// A particle in a fluid may cross this many cells in a step.
inline constexpr double coupled_speed_limit = 0.5;

}  // namespace seston
