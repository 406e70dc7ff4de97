#include "src/analysis/profile.hpp"

#include <limits>

#include "kernels/analysis/profile.hpp"
#include "kernels/core/launch.hpp"
#include "src/analysis/stored_sums.hpp"
#include "src/engine/thermal_motion.hpp"

namespace seston {
namespace {

using FluidTerm = FluidLayerTerms::Term;
using BeadTerm = BeadLayerTerms::Term;

constexpr int bins_without_fluid = 50;
constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

void accumulate(std::vector<double>& sums, const std::vector<double>& terms) {
  std::ranges::transform(sums, terms, sums.begin(), std::plus{});
}

}  // namespace

Profile::Profile(Engine& engine, const OutputSettings& settings)
    : engine_(engine),
      axis_(static_cast<int>(*settings.profile_axis)),
      layer_count_(engine_.fluid ? engine_.model.fluid->cells[axis_] : 0),
      bin_count_(settings.profile_bins.value_or(engine_.fluid ? layer_count_ : bins_without_fluid)),
      fluid_sums_(std::size_t(layer_count_) * FluidTerm::count),
      bead_sums_(bin_count_ * engine_.model.types.size() * BeadTerm::count),
      bin_sums_(engine_.domain),
      states_(engine.domain.device) {}

void Profile::sample() {
  if (engine_.fluid)
    accumulate(fluid_sums_, engine_.fluid_sums->layers(axis_, engine_.coming_fluid_step()));
  if (engine_.particles) sample_beads();
  ++samples_;
}

void Profile::sample_beads() {
  engine_.prepare_export();
  const Index count = engine_.particles->store().own_count();
  states_.reserve(count);
  engine_.export_states(true, nullptr, count, states_.data());
  with_peculiar_velocity(engine_, [&]<class Real>(const PeculiarVelocity<Real>& peculiar) {
    const auto launch = [&](const Bins& bins) {
      for_each(engine_.domain.device, count,
               BeadLayers<Real>{
                   {}, peculiar, states_.data(), axis_, static_cast<Index>(bin_count_), bins});
    };
    accumulate(bead_sums_, bin_sums_(bead_sums_.size(), launch));
  });
}

LayerMeans Profile::fluid_means(int bin) const {
  // In these units a bin is `layer_count_` wide, and a layer `bin_count_`.
  const std::int64_t low = std::int64_t{bin} * layer_count_;
  const std::int64_t high = low + layer_count_;
  std::array<double, FluidTerm::count> layer{};
  for (std::int64_t k = low / bin_count_; k * bin_count_ < high; ++k) {
    const auto overlap = std::min(high, (k + 1) * bin_count_) - std::max(low, k * bin_count_);
    const double weight = double(overlap) / layer_count_ / double(samples_);
    for (std::size_t term = 0; term < layer.size(); ++term)
      layer[term] += weight * fluid_sums_[k * FluidTerm::count + term];
  }
  const Units& unit = engine_.model.units;
  const double nodes = layer[FluidTerm::fluid_nodes];
  if (nodes == 0) return {0, {undefined, undefined, undefined}, undefined};
  const double mass = nodes + layer[FluidTerm::excess];
  return {mass / nodes * unit.mass / (unit.length * unit.length * unit.length),
          vector_at(layer, FluidTerm::momentum) * (unit.velocity() / mass),
          layer[FluidTerm::twice_kinetic] * unit.energy() / (3 * std::max(nodes - 1, 1.0))};
}

LayerMeans Profile::bead_means(int bin, std::size_t type) const {
  const Model& model = engine_.model;
  const double* const sums = &bead_sums_[(bin * model.types.size() + type) * BeadTerm::count];
  const double beads = sums[BeadTerm::beads];
  if (beads == 0) return {0, {undefined, undefined, undefined}, undefined};
  const double volume = volume_of(model.case_box) / bin_count_;
  const double scatter = std::max(
      sums[BeadTerm::peculiar_squared] - squared(vector_at(sums, BeadTerm::peculiar)) / beads, 0.0);
  const double twice_heat = model.types[type].mass * scatter * model.units.energy();
  return {beads / double(samples_) / volume,
          vector_at(sums, BeadTerm::velocity) * (model.units.velocity() / beads),
          beads > 1 ? twice_heat / (3 * (beads - 1)) : undefined};
}

std::vector<ProfileBin> Profile::means() const {
  const Model& model = engine_.model;
  std::vector<ProfileBin> bins;
  for (int k = 0; k < bin_count_ && samples_ > 0; ++k) {
    ProfileBin& bin = bins.emplace_back();
    bin.position = model.case_origin[axis_] + (k + 0.5) * model.case_box[axis_] / bin_count_;
    bin.samples = samples_;
    if (engine_.fluid) bin.fluid = fluid_means(k);
    for (std::size_t type = 0; type < model.types.size(); ++type)
      bin.types.push_back(bead_means(k, type));
  }
  return bins;
}

void Profile::write(ArchiveWriter& archive) const {
  archive.add_integer("profile_samples", samples_);
  write_sums(archive, "profile/fluid", fluid_sums_);
  write_sums(archive, "profile/beads", bead_sums_);
}

void Profile::read(const ArchiveReader& archive) {
  samples_ = archive.integer("profile_samples");
  read_sums(archive, "profile/fluid", fluid_sums_);
  read_sums(archive, "profile/beads", bead_sums_);
  if (archive.has("physics_version") || !engine_.model.is_driven) return;

  // Seston 0.1.0 summed full velocities. Subtracting their mean makes them peculiar velocities.
  for (std::size_t first = 0; first < bead_sums_.size(); first += BeadTerm::count) {
    double* const sums = &bead_sums_[first];
    sums[BeadTerm::peculiar_squared] -=
        squared(vector_at(sums, BeadTerm::peculiar)) / std::max(sums[BeadTerm::beads], 1.0);
    std::fill_n(sums + BeadTerm::peculiar, 3, 0);
  }
}

void Profile::take_over(const Profile& earlier) {
  samples_ = earlier.samples_;
  fluid_sums_ = earlier.fluid_sums_;
  bead_sums_ = earlier.bead_sums_;
}

}  // namespace seston
