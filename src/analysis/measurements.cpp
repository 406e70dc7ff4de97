#include "src/analysis/measurements.hpp"

#include <fmt/format.h>

#include "io/checksum.hpp"
#include "seston/trigger.hpp"
#include "src/engine/engine.hpp"

namespace seston {

bool correlations_go_on(const OutputSettings& before, const OutputSettings& now) {
  return before.correlations_every == now.correlations_every &&
         before.averages_from == now.averages_from;
}

bool profile_goes_on(const OutputSettings& before, const OutputSettings& now) {
  return before.profile_every == now.profile_every && before.profile_axis == now.profile_axis &&
         before.profile_bins == now.profile_bins && before.averages_from == now.averages_from;
}

Measurements::Measurements(Engine& started, Case resolved)
    : engine(started), settings(std::move(resolved)), rows_(engine) {
  const OutputSettings& output = settings.output;
  if (output.profile_every > 0) profile.emplace(engine, output);
  if (output.correlations_every > 0 && engine.particles) {
    const LocalSnapshot rows = engine.save_particles();
    if (engine.model.bond_count > 0) chains_.emplace(engine, rows_, rows);
    correlations.emplace(engine, settings, rows_, chains(), rows.particles);
    std::vector<ParticleId> identities;
    for (const ParticleState& bead : rows.particles)
      identities.insert(identities.end(), {bead.id, bead.type});
    topology_ = checksum(std::as_bytes(std::span(identities)), 0) +
                checksum(std::as_bytes(std::span(rows.groups[bond_kind])), 0);
  }
  if (!output.chain_sizes) return;
  chains();
  if (!chains_ || chains_->distribution().largest_set <= max_chain_beads) return;
  throw settings.error("output.chain_sizes",
                       fmt::format("bonds connect {} beads into one network, and a chain may have "
                                   "at most {}. Set it to false",
                                   chains_->distribution().largest_set, max_chain_beads));
}

Chains* Measurements::chains() {
  if (!chains_ && engine.model.bond_count > 0)
    chains_.emplace(engine, rows_, engine.save_particles());
  return chains_ && chains_->distribution().chain_count > 0 ? &*chains_ : nullptr;
}

void Measurements::start(bool keeps_correlations, bool keeps_profile) {
  if (correlations && !keeps_correlations) {
    correlations->require_room_for_run();
    if (is_due(settings.output.correlations_every)) correlations->sample();
  }
  if (profile && !keeps_profile && is_due(settings.output.profile_every)) profile->sample();
}

void Measurements::resume(const ArchiveReader& archive, const OutputSettings& before) {
  const bool keeps_correlations = correlations && correlations_go_on(before, settings.output);
  const bool keeps_profile = profile && profile_goes_on(before, settings.output);
  if (keeps_correlations) {
    correlations->read(archive);
    correlations->require_room_for_run();
  }
  if (keeps_profile) profile->read(archive);
  start(keeps_correlations, keeps_profile);
}

void Measurements::take_over(Measurements& earlier) {
  const Model& model = engine.model;
  const Model& before = earlier.engine.model;
  const bool goes_on =
      engine.clock.step == earlier.engine.clock.step && model.units == before.units &&
      model.shear_velocity == before.shear_velocity &&
      std::ranges::equal(model.types, before.types, {}, &TypeParams::mass, &TypeParams::mass);
  const bool has_same_topology = engine.ranks.min(int{topology_ == earlier.topology_}) == 1;
  const bool keeps_correlations = goes_on && correlations && has_same_topology &&
                                  correlations_go_on(earlier.settings.output, settings.output);
  const bool keeps_profile =
      goes_on && profile && profile_goes_on(earlier.settings.output, settings.output);
  start(keeps_correlations, keeps_profile);  // may throw, so `earlier` is changed only afterwards
  if (keeps_correlations) correlations->take_over(*earlier.correlations);
  if (keeps_profile) profile->take_over(*earlier.profile);
}

bool Measurements::is_due(std::int64_t period) const {
  return engine.clock.step >= settings.output.averages_from && engine.clock.step % period == 0;
}

std::int64_t Measurements::next_sample(std::int64_t step) const {
  const OutputSettings& output = settings.output;
  return std::min(every(correlations ? output.correlations_every : 0, output.averages_from)(step),
                  every(output.profile_every, output.averages_from)(step));
}

void Measurements::sample() {
  if (correlations && is_due(settings.output.correlations_every)) correlations->sample();
  if (profile && is_due(settings.output.profile_every)) profile->sample();
}

}  // namespace seston
