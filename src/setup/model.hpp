// A resolved case in the engine's own units, as the plain data that kernels take.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernels/fluid/collision.hpp"
#include "kernels/fluid/node_store.hpp"
#include "kernels/particles/motion.hpp"
#include "kernels/potentials/wall_repulsion.hpp"
#include "src/setup/resolve.hpp"

namespace seston {

struct FluidModel {
  Int3 cells;
  Viscosities viscosities;
  Double3 force;
  Double3 initial_velocity;
  int stencil;
  Precision precision;
  double most_speed;  ///< A node that passes these stops the run.
  double most_excess;
  bool has_outlet;

  NodeLayout layout() const { return {precision, viscosities.is_trt}; }
};

class Solids;

/// Nothing here depends on the ranks or on the device.
struct Model {
  Units units;
  Double3 case_origin;  ///< These two are in the case's units.
  Double3 case_box;
  Double3 box;
  Vec3<bool> periodic;
  double kT = 0;
  std::uint64_t seed = 0;
  std::optional<FluidModel> fluid;
  std::shared_ptr<const Solids> solids;  ///< Null without walls, and until an engine has read them.

  std::int64_t particle_count = 0;
  std::int64_t bond_count = 0;
  std::vector<TypeRule> types;
  std::vector<PairRule> pairs;
  std::vector<BondRule> bonds;
  std::vector<RepulsionRule> repulsions;  ///< For each type, if there are walls.

  double pair_range = 0;  ///< The longest cutoff.
  double bond_reach = 0;  ///< The longest that a bond is expected to get.
  double speed_limit = 0;
  bool clamps_speed = false;
  float force_scale = 1;

  Space space{};
  double window = 0;  ///< Sites tell distances apart up to half of this, or of the box.

  /// The length over which particles interact, or a part of the box if they do not.
  double interaction_length() const;

  /// The longest bond that sites can measure.
  double longest_bond() const;

  bool is_coupled() const { return fluid && particle_count > 0; }

  /// Between the case's coordinates and the engine's.
  void place(ParticleState& particle, const Double3& position) const;
  Double3 position_of(const ParticleState& particle) const {
    const auto along = [](std::int64_t ticks) {
      return std::min(double(ticks) / box_ticks, 1 - 0x1p-52);
    };
    const Ticks& at = particle.position;
    return case_origin + Double3{along(at.x), along(at.y), along(at.z)} * case_box;
  }
};

Model make_model(const ResolvedCase& resolved);

/// A particle in a fluid may cross this many cells in a step.
inline constexpr double coupled_speed_limit = 0.5;

}  // namespace seston
