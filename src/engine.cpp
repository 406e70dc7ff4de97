#include "src/engine.hpp"

#include "io/collective.hpp"
#include "kernels/particles/jostle.hpp"
#include "kernels/particles/totals.hpp"
#include "src/engine/fluid_transfer.hpp"
#include "src/engine/parts.hpp"
#include "src/geometry/survey.hpp"
#include "src/setup/wall_defaults.hpp"

namespace seston {

namespace {

Model with_solids(const ResolvedCase& resolved, MPI_Comm ranks) {
  Model model = make_model(resolved);
  if (has_walls(resolved.settings))
    collectively(ranks,
                 [&] { model.solids = std::make_shared<Solids>(resolved.settings, model.units); });
  return model;
}

}  // namespace

Engine::Parts::Parts(Model given, const Placement& placement, MPI_Comm communicator)
    : model(std::move(given)),
      ranks(communicator),
      binding(bind_device(ranks, placement)),
      plan(make_plan(model, ranks.count(), placement, binding.device->is_gpu())),
      around{ranks, plan.grid, *binding.device, binding.is_staged},
      watch(model, plan, around),
      moved(binding.device->make_marker(false)) {
  collectively(ranks.communicator(), [&] { check_memory(model, plan, binding.memory_share); });
  if (model.solids) walls.emplace(model, around);
  if (model.fluid) fluid.emplace(model, plan, around, present());
  if (fluid && walls) walls->fit_to(*fluid->walls());
}

Engine::Engine(const ResolvedCase& resolved, const Placement& placement, MPI_Comm communicator)
    : Engine(with_solids(resolved, communicator), placement, communicator) {
  if (parts_->fluid && parts_->walls)
    check_tallies(resolved.settings, *model().solids,
                  sum_tallies(parts_->fluid->walls()->tallies(), communicator));
}

Engine::Engine(const Model& model, const Placement& placement, MPI_Comm communicator)
    : parts_(std::make_unique<Parts>(model, placement, communicator)) {}

Engine::~Engine() = default;

void Engine::draw_fluid() {
  if (parts_->fluid) parts_->fluid->draw();
}

void Engine::load_fluid(const FluidSlab& slab, const Units& stored) {
  // Thermal fluctuations and viscous stress both scale as the velocity does.
  load_slab(parts_->fluid->nodes(), slab, stored.velocity() / units().velocity());
}

void Engine::start(ParticleShare share, const Clock& clock) {
  Parts& parts = *parts_;
  parts.clock = clock;
  if (parts.fluid) parts.fluid->start();
  if (parts.walls && clock.wall_loads.empty()) {
    parts.clock.wall_loads.resize(2 * Load::term_count * model().solids->walls().size());
    if (parts.fluid) parts.fluid->calm(parts.present());
  }
  if (parts.model.particle_count == 0) return;

  if (parts.walls) require_outside_walls(share.particles, model(), parts.ranks);
  parts.particles.emplace(model(), parts.plan, parts.around, std::move(share));
  if (parts.walls)
    parts.particle_walls.emplace(model(), parts.plan, parts.around, *parts.particles);
  if (parts.fluid) {
    parts.coupling.emplace(model(), parts.plan, parts.around, *parts.fluid, *parts.particles,
                           parts.walls ? &*parts.particle_walls : nullptr);
  }
  observe();  // finds overlaps and broken bonds
  if (parts.coupling && clock.coupling_passes == 0)
    parts.clock.coupling_passes = parts.coupling->count_passes(parts.present());
}

void Engine::advance(std::int64_t steps) {
  Parts& parts = *parts_;
  for (std::int64_t left = steps; left > 0; --left) {
    const bool weighs = parts.walls && left <= 2;
    parts.take_step(weighs);
    if (!weighs) continue;
    parts.settle();
    std::vector<double>& loads = parts.clock.wall_loads;
    const auto last = loads.begin() + std::ssize(loads) / 2;
    std::copy(last, loads.end(), loads.begin());
    std::ranges::copy(parts.walls->loads(), last);
  }
  parts.settle();
}

const Engine::Clock& Engine::clock() const { return parts_->clock; }
const Model& Engine::model() const { return parts_->model; }
const Units& Engine::units() const { return parts_->model.units; }
std::string Engine::placement_report() const { return parts_->binding.report; }
Device& Engine::device() const { return parts_->around.device; }

Observables Engine::observe() {
  Parts& parts = *parts_;
  const Units& unit = units();
  Observables seen{.step = step(), .time = double(step()) * unit.time};
  if (parts.fluid) {
    const Fluid::Totals totals = parts.fluid->totals();
    seen.fluid_kT = totals.kT * unit.energy();
    seen.mass = totals.mass * unit.mass;
    seen.momentum = totals.momentum * unit.momentum();
    seen.flow = totals.velocity * unit.velocity();
  }
  if (parts.particles) {
    parts.keep_lists_valid();
    using Terms = ParticleTotals;
    const auto sums = parts.ranks.sum(sum_each(device(), parts.particles->store().own_count(),
                                               Terms{parts.particles->motion(parts.present())}));
    if (parts.particle_walls) {
      const auto [x, y, z, energy] = parts.particle_walls->totals(parts.present());
      seen.momentum += Double3{x, y, z} * unit.momentum();
      seen.wall_energy = energy * unit.energy();
    }
    parts.settle();
    seen.particle_kT =
        sums[Terms::twice_kinetic] * unit.energy() / (3 * double(model().particle_count));
    seen.pair_energy = sums[Terms::pair_energy] * unit.energy();
    seen.bond_energy = sums[Terms::bond_energy] * unit.energy();
    for (int a = 0; a < 3; ++a) seen.momentum[a] += sums[Terms::momentum + a] * unit.momentum();
  }
  // The mean of two steps leaves out the checkerboard of momentum that bounces between walls.
  const std::vector<double>& loads = parts.clock.wall_loads;
  for (std::size_t k = 0; k < loads.size() / 2; k += Load::term_count) {
    const auto mean = [&](std::size_t first) {
      const double* const before = &loads[first];
      const double* const last = before + loads.size() / 2;
      return Double3{before[0] + last[0], before[1] + last[1], before[2] + last[2]} / 2;
    };
    seen.walls.push_back({model().solids->walls()[k / Load::term_count].name,
                          mean(k) * unit.force(), mean(k + 3) * unit.energy()});
  }
  return seen;
}

double Engine::jostle(double limit) {
  Parts& parts = *parts_;
  parts.keep_lists_valid();
  const Buffer<Index> strongest(device(), std::vector<Index>{0});
  for_each(device(), parts.particles->store().own_count(),
           Jostle{parts.particles->motion(parts.present()), float(limit), strongest.data()});
  return parts.ranks.max(double{same_bits<float>(strongest.download_one())});
}

Region Engine::fluid_region() const {
  return parts_->fluid ? parts_->fluid->lattice().block : Region{};
}

FluidFrame Engine::fluid_frame(const Region& part) {
  return part.volume() == 0
             ? FluidFrame{part}
             : read_frame(parts_->fluid->nodes(), parts_->fluid->wall_words(), part, model());
}

void Engine::save_fluid(const Region& part, FluidSlab& slab) {
  save_slab(parts_->fluid->nodes(), part, slab);
}

Engine::Traffic Engine::traffic() const {
  return {parts_->fluid ? parts_->fluid->halo_bytes() : 0,
          parts_->particles ? parts_->particles->ghost_bytes() : 0, parts_->rebuilds};
}

}  // namespace seston
