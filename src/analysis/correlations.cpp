#include "src/analysis/correlations.hpp"

#include <fmt/format.h>

#include "kernels/core/launch.hpp"
#include "src/engine/engine.hpp"

namespace seston {
namespace {

std::vector<int> types_of(const std::vector<ParticleState>& beads) {
  std::vector<int> types(beads.size());
  std::ranges::transform(beads, types.begin(), &ParticleState::type);
  return types;
}

constexpr const char* first_x_name = "correlation_first_x_sample";

bool is_flowing(const Case& settings) { return settings.shear && settings.shear->rate != 0; }

/// The shear's linear profile. Its rate is the strain during `time`.
AffineFlow affine_flow(const Model& model, double time = 1) {
  return {model.shear_velocity.value_or(0) / model.box.y * time, model.box.y / 2};
}

AffineFlow carried_between_samples(const Model& model, const Case& settings) {
  return affine_flow(model, double(settings.output.correlations_every) * model.step);
}

}  // namespace

bool has_flow_in_correlations(const ArchiveReader& archive, const Case& settings) {
  return is_flowing(settings) && archive.has("correlation_samples") && !archive.has(first_x_name);
}

Correlations::Correlations(Engine& engine, const Case& settings, BeadRows& rows, Chains* chains,
                           const std::vector<ParticleState>& beads)
    : engine_(engine),
      settings_(settings),
      rows_(rows),
      chains_(chains),
      row_count_(beads.size()),
      flow_(affine_flow(engine_.model)),
      of_beads_(engine.domain.device, engine_.ranks, types_of(beads), settings.types.size(),
                carried_between_samples(engine_.model, settings)) {
  if (chains != nullptr)
    of_chains_.emplace(engine.domain.device, engine_.ranks, std::vector<int>(chains->own_count()),
                       1, carried_between_samples(engine_.model, settings));
}

void Correlations::require_room(std::int64_t samples) {
  room_for_ = samples;
  const double needed =
      of_beads_.bytes_to_reach(samples) + (of_chains_ ? of_chains_->bytes_to_reach(samples) : 0);
  const double free =
      double(engine_.binding.memory_share) - double(engine_.domain.device.usage.peak_bytes);
  const double lacking = engine_.ranks.max(needed > 0 ? needed - free : 0);
  if (lacking <= 0) return;
  throw settings_.error(
      "output.correlations_every",
      fmt::format("correlating {} samples takes a further {:.3g} GB a rank, which is {:.3g} GB "
                  "more than is free. Use more ranks or a longer interval, or set it to 0",
                  samples, engine_.ranks.max(needed) / 1e9, lacking / 1e9));
}

void Correlations::require_room_for_run() {
  const OutputSettings& output = settings_.output;
  const std::int64_t steps =
      settings_.run.steps - std::max(engine_.clock.step, output.averages_from);
  if (steps >= 0) require_room(of_beads_.sample_count() + steps / output.correlations_every + 1);
}

void Correlations::sample() {
  const std::int64_t count = of_beads_.sample_count();
  // A program that uses the library may advance beyond run.steps.
  if (count >= room_for_) require_room(count + count / 8 + 1);
  rows_.update();
  of_beads_.sample([&](PhasePoint* points) {
    for_each(engine_.domain.device, row_count_,
             BeadPoints{.states = rows_.on_device(),
                        .bodies = engine_.bodies ? engine_.bodies->completed().data() : nullptr,
                        .unwrap = engine_.lees_edwards.unwrapping(engine_.clock.step),
                        .flow = flow_,
                        .points = points});
  });
  if (of_chains_)
    of_chains_->sample([&](PhasePoint* points) { chains_->find_centres(flow_, points); });
}

std::vector<CorrelationsAtLag> Correlations::means() const {
  const Units& unit = engine_.model.units;
  const auto converted = [&](const Correlation& mean) {
    return Correlation{mean.squared_displacement * (unit.length * unit.length),
                       mean.velocity_product * (unit.velocity() * unit.velocity())};
  };
  std::vector<CorrelationsAtLag> table;
  for (const Correlator::Lag& lag : of_beads_.lags()) {
    const std::size_t index = table.size();
    CorrelationsAtLag& row = table.emplace_back();
    row.steps = lag.samples * settings_.output.correlations_every;
    row.time = double(row.steps) * settings_.run.dt;
    row.origins = of_beads_.origins(lag);
    for (std::size_t type = 0; type < settings_.types.size(); ++type)
      row.types.push_back(converted(of_beads_.mean(index, type)));
    if (of_chains_) row.chains = converted(of_chains_->mean(index, 0));
  }
  return table;
}

void Correlations::write(ArchiveWriter& archive) const {
  archive.add_integer("correlation_samples", of_beads_.sample_count());
  if (is_flowing(settings_)) archive.add_integer(first_x_name, first_x_sample_);
  of_beads_.write(archive, "correlations/beads");
  if (of_chains_) of_chains_->write(archive, "correlations/chains");
}

void Correlations::read(const ArchiveReader& archive) {
  const std::int64_t samples = archive.integer("correlation_samples");
  require_room(samples);
  of_beads_.read(archive, "correlations/beads", samples);
  if (of_chains_) of_chains_->read(archive, "correlations/chains", samples);
  if (!is_flowing(settings_)) return;
  const bool drops_x = has_flow_in_correlations(archive, settings_);
  first_x_sample_ = drops_x ? samples : archive.integer(first_x_name);
  of_beads_.begin_x_at(first_x_sample_, drops_x);
  if (of_chains_) of_chains_->begin_x_at(first_x_sample_, drops_x);
}

void Correlations::take_over(Correlations& earlier) {
  of_beads_ = std::move(earlier.of_beads_);
  of_chains_ = std::move(earlier.of_chains_);
  first_x_sample_ = earlier.first_x_sample_;
}

}  // namespace seston
