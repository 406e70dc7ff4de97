#include "src/engine/flow_monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/fluid/probes.hpp"
#include "kernels/launch.hpp"
#include "src/setup/fluid_checks.hpp"

namespace seston {
namespace {

constexpr std::int64_t period = 256;
constexpr std::int64_t most_probes = 1 << 14;

/// Sound is told from lasting compression by the mean of so many samples, and its standard error.
constexpr int window = 16;

}  // namespace

FlowMonitor::FlowMonitor(const Model& model, const Neighbourhood& around, Fluid& fluid)
    : model_(model),
      around_(around),
      fluid_(fluid),
      bin_sums_(around),
      fastest_(around.device, 1) {}

bool FlowMonitor::is_due(std::int64_t fluid_step) {
  const RandomStream random(0, Purpose::fluid_probes, fluid_step / period);
  return fluid_step % period == random(0)[3] % period;
}

void FlowMonitor::check(const Step& present, std::vector<double>& history) {
  using Term = ProbeTerms::Term;
  const NodeStore& nodes = fluid_.nodes();
  const std::int64_t probes = std::min(most_probes, product(model_.fluid->cells));
  fastest_.fill_bytes(0, 1);
  const std::vector<double> sums =
      bin_sums_(std::size_t{ProbeTerms::rows} * Term::count, [&](const Bins& bins) {
        with_real(nodes.precision(), [&]<class Real>(Real) {
          for_each(around_.device, probes,
                   ProbeFluid<Real>{{},
                                    nodes.conserved<Real>(),
                                    nodes.lattice(),
                                    fluid_.wall_words(),
                                    {model_.seed, Purpose::fluid_probes, present.noise_step},
                                    bins,
                                    fastest_.data()});
        });
      });

  double count = 0;
  double squares = 0;
  for (std::size_t row = 0; row < ProbeTerms::rows; ++row) {
    const double* const slab = &sums[row * Term::count];
    history.push_back(slab[Term::excess] / std::max(slab[Term::probes], 1.0));
    count += slab[Term::probes] / 3;
    squares += slab[Term::speed_squared] / 3;
  }
  if (history.size() > std::size_t{window} * ProbeTerms::rows)
    history.erase(history.begin(), history.begin() + ProbeTerms::rows);
  const double fastest =
      std::sqrt(around_.ranks.max(double{same_bits<float>(fastest_.download_one())}));

  // Thermal motion is taken off, with five standard deviations.
  const double thermal = 3 * model_.kT * (1 + 5 * std::sqrt(2 / std::max(count, 1.0)));
  check_speed(present, std::max(squares / std::max(count, 1.0) - thermal, 0.0),
              std::max(fastest - 7 * std::sqrt(model_.kT), 0.0));
  if (history.size() == std::size_t{window} * ProbeTerms::rows) check_compression(present, history);
}

void FlowMonitor::check_speed(const Step& present, double mean_square, double fastest) {
  const LatticeFluid& limits = model_.fluid->limits;
  // In a channel, the square of the highest speed is about twice the mean square.
  if (limits.viscosities.is_trt &&
      limits.needs_stabilizing(std::max(std::sqrt(2 * mean_square), fastest)))
    fluid_.stabilize(present);
  const double speed = std::sqrt(mean_square);
  if (limits.heating(speed) <= limits.tolerance) return;
  throw RunError(fmt::format("step {}: the flow has reached a mean speed of {:.4g}, {}",
                             present.alarm.step, speed * model_.units.velocity(),
                             heating_advice(limits, speed, model_.case_dt)));
}

void FlowMonitor::check_compression(const Step& present, const std::vector<double>& history) const {
  double worst = 0;
  int worst_row = 0;
  for (int row = 0; row < ProbeTerms::rows; ++row) {
    double mean = 0;
    double square = 0;
    for (int sample = 0; sample < window; ++sample) {
      const double excess = history[sample * ProbeTerms::rows + row];
      mean += excess / window;
      square += excess * excess / window;
    }
    const double error = std::sqrt(std::max(square - mean * mean, 0.0) / (window - 1));
    if (std::abs(mean) - 5 * error < model_.fluid->limits.most_compression() ||
        std::abs(mean) < worst)
      continue;
    worst = std::abs(mean);
    worst_row = row;
  }
  if (worst == 0) return;
  constexpr double still_building = 1.25;  // the pressure may not have reached its end
  const int axis = worst_row / ProbeTerms::slabs;
  const double place = model_.case_origin[axis] + model_.case_box[axis] *
                                                      (worst_row % ProbeTerms::slabs + 0.5) /
                                                      ProbeTerms::slabs;
  throw RunError(fmt::format(
      "step {}: around {} = {:.4g}, the pressure {}", present.alarm.step, "xyz"[axis], place,
      compression_advice(model_.fluid->limits, worst, model_.case_dt / still_building)));
}

}  // namespace seston
