#include "src/analysis/measurements.hpp"

#include <fmt/format.h>

#include <limits>

#include "src/analysis/pressure.hpp"
#include "src/config/model.hpp"

namespace seston {

std::int64_t next_multiple(std::int64_t step, std::int64_t every) {
  constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();
  return every == 0 ? never : step - step % every + std::min(every, never - step);
}

bool correlations_go_on(const OutputSettings& before, const OutputSettings& now) {
  return before.correlations_every == now.correlations_every &&
         before.averages_from == now.averages_from;
}

bool profile_goes_on(const OutputSettings& before, const OutputSettings& now) {
  return before.profile_every == now.profile_every && before.profile_axis == now.profile_axis &&
         before.profile_bins == now.profile_bins && before.averages_from == now.averages_from;
}

Measurements::Measurements(Engine& engine, const Case& settings,
                           const std::optional<Earlier>& earlier)
    : engine_(engine), output_(settings.output), rows_(engine) {
  follow_particles(settings);
  if (correlations_) {
    const bool goes_on = earlier && correlations_go_on(earlier->output, output_);
    if (goes_on) correlations_->read(earlier->archive);
    correlations_->require_room_for_run();
    if (!goes_on && is_due(output_.correlations_every)) correlations_->sample();
  }
  if (output_.profile_every > 0) {
    profile_.emplace(engine, output_);
    const bool goes_on = earlier && profile_goes_on(earlier->output, output_);
    if (goes_on) profile_->read(earlier->archive);
    if (!goes_on && is_due(output_.profile_every)) profile_->sample();
  }
}

void Measurements::follow_particles(const Case& settings) {
  const bool correlates = output_.correlations_every > 0 && engine_.model().particle_count > 0;
  const bool needs_chains = (correlates || output_.chain_sizes) && engine_.model().bond_count > 0;
  if (!correlates && !needs_chains) return;
  const LocalSnapshot share = engine_.save_particles();
  if (needs_chains) {
    const ChainDistribution& deal = chains_.emplace(engine_, rows_, share).deal();
    if (output_.chain_sizes && deal.largest_set > max_chain_beads) {
      throw settings.error("output.chain_sizes",
                           fmt::format("bonds connect {} beads into one network, and a chain may "
                                       "have at most {}. Set it to false",
                                       deal.largest_set, max_chain_beads));
    }
    if (deal.chain_count == 0) chains_.reset();
  }
  if (correlates)
    correlations_.emplace(engine_, settings, rows_, chains_ ? &*chains_ : nullptr, share.particles);
}

bool Measurements::is_due(std::int64_t every) const {
  return engine_.step() >= output_.averages_from && engine_.step() % every == 0;
}

std::int64_t Measurements::next_due(std::int64_t every) const {
  return next_multiple(std::max(engine_.step(), output_.averages_from - 1), every);
}

void Measurements::advance(std::int64_t steps) {
  while (steps > 0) {
    const std::int64_t next = std::min(next_due(correlations_ ? output_.correlations_every : 0),
                                       next_due(output_.profile_every));
    const std::int64_t stretch = std::min(steps, next - engine_.step());
    engine_.advance(stretch);
    steps -= stretch;
    if (correlations_ && is_due(output_.correlations_every)) correlations_->sample();
    if (profile_ && is_due(output_.profile_every)) profile_->sample();
  }
}

Observables Measurements::observe() {
  Observables seen = engine_.observe();
  const Model& model = engine_.model();
  if (output_.pressure || model.shear_velocity) {
    if (model.particle_count > 0) seen.pressure = particle_pressure(engine_.parts());
    if (model.fluid) seen.fluid_pressure = fluid_pressure(engine_.parts());
  }
  if (model.shear_velocity) seen.shear = shear_response(engine_.parts(), seen);
  if (!output_.pressure) seen.pressure = seen.fluid_pressure = std::nullopt;
  if (output_.chain_sizes && chains_) seen.chain_sizes = chains_->sizes();
  return seen;
}

std::vector<CorrelationsAtLag> Measurements::correlations() const {
  return correlations_ ? correlations_->means() : std::vector<CorrelationsAtLag>{};
}

std::vector<ProfileBin> Measurements::profile() const {
  return profile_ ? profile_->means() : std::vector<ProfileBin>{};
}

void Measurements::write(ArchiveWriter& archive) const {
  if (correlations_) correlations_->write(archive);
  if (profile_) profile_->write(archive);
}

}  // namespace seston
