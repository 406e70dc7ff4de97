#include "src/engine/flow_monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/core/launch.hpp"
#include "kernels/fluid/probes.hpp"
#include "src/config/fluid_checks.hpp"

namespace seston {
namespace {

constexpr std::int64_t period = 256;
constexpr std::int64_t max_probes = 1 << 14;

/// Sound is told from lasting compression by the mean of so many samples, and its standard error.
constexpr int window = 16;

/// Until there are that many, the newest few must do. They have to agree far more closely, and
/// to span a period of the longest sound wave.
constexpr std::array first_windows{4, 8};

double standard_errors(int samples) { return 5 * std::pow(double{window} / samples, 2); }

}  // namespace

FlowMonitor::FlowMonitor(const Model& model, const Domain& domain, Fluid& fluid)
    : model_(model),
      domain_(domain),
      fluid_(fluid),
      bin_sums_(domain),
      fastest_(domain.device, 1) {}

bool FlowMonitor::is_due(std::int64_t fluid_step) {
  const RandomStream random(0, Purpose::fluid_probes, fluid_step / period);
  return fluid_step % period == random(0)[3] % period;
}

FlowMonitor::Sample FlowMonitor::probe(const Step& present) {
  using Term = ProbeTerms::Term;
  const NodeStore& nodes = fluid_.nodes();
  const std::int64_t probes = std::min(max_probes, product(model_.fluid->cells));
  fastest_.fill_bytes(0, 1);
  const std::vector<double> sums =
      bin_sums_(std::size_t{ProbeTerms::rows} * Term::count, [&](const Bins& bins) {
        with_real(nodes.precision(), [&]<class Real>(Real) {
          for_each(
              domain_.device, probes,
              ProbeFluid<Real>{.nodes = nodes.conserved<Real>(),
                               .lattice = nodes.lattice(),
                               .link_masks = fluid_.link_masks(),
                               .random = {model_.seed, Purpose::fluid_probes, present.noise_step},
                               .bins = bins,
                               .fastest = fastest_.data()});
        });
      });

  Sample sample;
  double count = 0;
  double squares = 0;
  for (std::size_t row = 0; row < ProbeTerms::rows; ++row) {
    const double* const slab = &sums[row * Term::count];
    sample.excesses.push_back(slab[Term::excess] / std::max(slab[Term::probes], 1.0));
    count += slab[Term::probes] / 3;
    squares += slab[Term::speed_squared] / 3;
  }
  const double fastest =
      std::sqrt(domain_.ranks.max(double{bit_cast<float>(fastest_.download_one())}));

  // Thermal motion is taken off, with five standard deviations.
  const double thermal = 3 * model_.kT * (1 + 5 * std::sqrt(2 / std::max(count, 1.0)));
  sample.mean_square = std::max(squares / std::max(count, 1.0) - thermal, 0.0);
  sample.fastest = std::max(fastest - 7 * std::sqrt(model_.kT), 0.0);
  return sample;
}

void FlowMonitor::adopt_flow(const Step& present) { stabilize_for(probe(present), present); }

void FlowMonitor::check(const Step& present, std::vector<double>& history) {
  const Sample sample = probe(present);
  stabilize_for(sample, present);
  check_heating(present, std::sqrt(sample.mean_square));

  history.insert(history.end(), sample.excesses.begin(), sample.excesses.end());
  if (history.size() > std::size_t{window} * ProbeTerms::rows)
    history.erase(history.begin(), history.begin() + ProbeTerms::rows);
  const auto taken = static_cast<int>(history.size() / ProbeTerms::rows);
  if (taken == window) return check_compression(present, history);
  const Double3& box = model_.box;
  const double sound_period = 4 * std::max({box.x, box.y, box.z}) / std::sqrt(sound_speed_squared);
  for (const int samples : first_windows)
    if (samples <= taken && double(samples - 2) * period >= sound_period)
      check_compression(present, std::span(history).last(std::size_t{ProbeTerms::rows} * samples));
}

void FlowMonitor::stabilize_for(const Sample& sample, const Step& present) {
  const LatticeFluid& limits = model_.fluid->limits;
  // In a channel, the square of the highest speed is about twice the mean square.
  if (limits.viscosities.is_trt &&
      limits.needs_stabilizing(std::max(std::sqrt(2 * sample.mean_square), sample.fastest)))
    fluid_.stabilize(present);
}

void FlowMonitor::check_heating(const Step& present, double speed) const {
  const LatticeFluid& limits = model_.fluid->limits;
  if (limits.heating(speed) <= limits.tolerance) return;
  throw RunError(fmt::format("step {}: the flow has reached a mean speed of {:.4g}, {}",
                             present.flags.step, speed * model_.units.velocity(),
                             heating_advice(limits, speed, model_.case_dt)));
}

void FlowMonitor::check_compression(const Step& present, std::span<const double> history) const {
  const auto samples = static_cast<int>(history.size() / ProbeTerms::rows);
  bool is_compressed = false;
  double worst = 0;
  int worst_row = 0;
  for (int row = 0; row < ProbeTerms::rows; ++row) {
    double mean = 0;
    double square = 0;
    for (int sample = 0; sample < samples; ++sample) {
      const double excess = history[sample * ProbeTerms::rows + row];
      mean += excess / samples;
      square += excess * excess / samples;
    }
    const double error = std::sqrt(std::max(square - mean * mean, 0.0) / (samples - 1));
    is_compressed |=
        std::abs(mean) - standard_errors(samples) * error >= model_.fluid->limits.max_compression();
    if (std::abs(mean) < worst) continue;
    worst = std::abs(mean);
    worst_row = row;
  }
  if (!is_compressed) return;
  constexpr double still_building = 1.25;  // the pressure may not have reached its end
  const int axis = worst_row / ProbeTerms::slabs;
  const double place = model_.case_origin[axis] + model_.case_box[axis] *
                                                      (worst_row % ProbeTerms::slabs + 0.5) /
                                                      ProbeTerms::slabs;
  throw RunError(fmt::format(
      "step {}: around {} = {:.4g}, the pressure {}", present.flags.step, "xyz"[axis], place,
      compression_advice(model_.fluid->limits, worst, model_.case_dt / still_building)));
}

}  // namespace seston
