// One rank's part of a running simulation. Calls are collective unless they say that they are
// local.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "decomposition/communicator.hpp"
#include "seston/observables.hpp"
#include "seston/placement.hpp"
#include "src/config/resolve.hpp"

namespace seston {

class Device;
struct Model;

class Engine {
 public:
  /// Binds a device, splits the box and allocates the fluid, at rest. Throws InputError.
  Engine(const ResolvedCase& resolved, const Placement& placement,
         const Communicator& communicator);
  Engine(const Model& model, const Placement& placement, const Communicator& communicator);
  Engine(const Engine&) = delete;
  ~Engine();

  /// The part of the state that is neither fluid nor particles.
  struct Clock {
    std::int64_t step = 0;
    std::int64_t noise_offset = 0;   ///< The steps of earlier stages, so that no noise repeats.
    int coupling_iterations = 0;     ///< Zero if it is still to be measured.
    bool is_stabilized = false;      ///< Whether the flow has called for the stabilized collision.
    LeesEdwardsOffset first_offset;  ///< Of a shear, at step 0.

    // For each step of the fluid's last two.
    std::vector<double> wall_loads;  ///< The impulse and its moment on each wall.
    std::vector<double> rigid_virial;
    std::vector<double> anchor_loads;  ///< The impulse on each fixed or trapped type.

    std::vector<double> friction_impulse;    ///< The last on the fluid, if particles drift in it.
    std::vector<double> staggered_momentum;  ///< At the start of a fluid step that removes it.
    std::vector<double> compression;         ///< What FlowMonitor has seen.

    // With substeps, between two of the fluid's steps.
    bool holds_velocities = false;
    std::vector<double> held_bodies;  ///< The velocity and the spin of each.
  };

  // To begin, draw the fluid or load all of it, and then call start() once.

  /// The fluid gets the opposite of the momentum that these particles have, over all ranks.
  void draw_fluid(const LocalSnapshot& present = {});
  /// Local. Converts the slab if its precision or units are not the engine's.
  void load_fluid(const FluidSlab& slab, const Units& stored);
  /// Any rank may pass any particles, each with its ends, and each passes all bodies. Throws
  /// RunError if they overlap.
  void start(LocalSnapshot share, const Clock& clock);

  /// Throws RunError if the run blows up, after which the engine is of no further use.
  void advance(std::int64_t steps);

  const Clock& clock() const;
  std::int64_t step() const { return clock().step; }
  LeesEdwardsOffset slide() const;
  const Model& model() const;
  const Units& units() const;
  std::string placement_report() const;

  Observables observe();
  /// Each rank gets the same rows at every call. It reuses the memory of an earlier frame.
  ParticleFrame particle_frame(ParticleFrame earlier = {});
  /// Local.
  std::vector<BodyState> bodies() const;

  /// The first rank gets all rigid bodies, numbered from 1.
  ParticleFrame body_frame();

  /// Local. This rank's block, in global nodes.
  Region fluid_region() const;
  /// Local.
  FluidFrame fluid_frame(const Region& part);

  /// Local.
  void save_fluid(const Region& part, FluidSlab& slab);
  /// In the rows of particle_frame(). Throws RunError if the next step could not be taken.
  std::vector<ParticleState> particle_states();
  /// The same with their ends, sorted by particle, and with all bodies.
  LocalSnapshot save_particles();
  /// The same for one run of ids after another, in which no rank has more than `most` particles.
  void save_particles(std::size_t most, const std::function<void(LocalSnapshot)>& take);
  ParticleCounts count_particles();

  /// Returns the largest force of a pair or a bond, and sends each particle that feels one above
  /// `limit` off in a random direction. In the engine's units, for pushing new particles apart.
  double kick_overlapping(double limit);

  /// Local, for benchmarks.
  struct Traffic {
    std::size_t halo_bytes = 0;  ///< Sent in one step.
    std::size_t ghost_bytes = 0;
    std::int64_t rebuilds = 0;
  };
  Traffic traffic() const;
  Device& device() const;

  /// For measurements that run kernels of their own: see engine/parts.hpp.
  struct Parts;
  Parts& parts() const { return *parts_; }

 private:
  std::unique_ptr<Parts> parts_;
};

}  // namespace seston
