#include "src/bench/measure.hpp"

#include <algorithm>
#include <array>

#include "decomposition/communicator.hpp"
#include "kernels/core/buffer.hpp"
#include "kernels/core/timeline.hpp"
#include "kernels/fluid/node_store.hpp"
#include "src/config/model.hpp"
#include "src/init/start.hpp"

namespace seston::bench {
namespace {

/// The slowest rank's time for some work.
template <class Work>
double timed(const Communicator& ranks, const Work& work) {
  MPI_Barrier(ranks.handle());
  const double start = MPI_Wtime();
  work();
  return ranks.max(MPI_Wtime() - start);
}

template <class Measure>
double median_of_five(const Measure& measure) {
  std::array<double, 5> values{};
  std::ranges::generate(values, measure);
  std::ranges::sort(values);
  return values[2];
}

/// Counts the bytes read and those written.
double copy_rate(Device& device, const Communicator& ranks) {
  const std::size_t bytes = std::size_t{device.is_gpu() ? 1024U : 256U} << 20;
  Buffer<std::byte> memory(device, 2 * bytes);
  memory.fill_bytes(1, 2 * bytes);
  constexpr int copies = 4;
  const auto copy = [&] {
    for (int k = 0; k < copies; ++k)
      device.copy(memory.data() + bytes, memory.data(), bytes, Stream::compute);
    device.wait();
  };
  return 2.0 * copies * double(bytes) / median_of_five([&] { return timed(ranks, copy); });
}

void advance(Engine& engine, std::int64_t steps, std::int64_t log_every) {
  for (const std::int64_t end = engine.clock.step + steps; engine.clock.step < end;) {
    const std::int64_t left = end - engine.clock.step;
    engine.advance(log_every > 0 ? std::min(left, log_every - engine.clock.step % log_every)
                                 : left);
    if (log_every > 0 && engine.clock.step % log_every == 0) engine.observe();
  }
}

std::vector<PhaseSpan> record(Engine& engine, std::int64_t steps) {
  Timeline timeline(engine.domain.device);
  const auto origin = engine.domain.device.make_event(true);
  origin->record(Stream::compute);
  engine.advance(steps);
  std::vector<PhaseSpan> events;
  for (const auto& [phase, lane, begin, end] : timeline.entries) {
    end->wait();
    events.push_back({std::string(phase), lane == Stream::transfer, begin->seconds_since(*origin),
                      end->seconds_since(*origin)});
  }
  return events;
}

void profile(Engine& engine, std::int64_t steps, Result& result) {
  for (const PhaseSpan& event : record(engine, steps)) {
    auto& phases = result.phase_seconds;
    auto known =
        std::ranges::find(phases, event.phase, [](const auto& entry) { return entry.first; });
    if (known == phases.end()) known = phases.insert(known, {event.phase, 0});
    known->second += (event.end - event.begin) / double(steps);
  }
  // Two steps show a halo from its start in one to its end in the next.
  for (int attempt = 0; attempt < 10; ++attempt) {
    const std::int64_t rebuilds = engine.traffic().rebuilds;
    result.timeline = record(engine, 2);
    if (engine.traffic().rebuilds == rebuilds) break;
  }
}

}  // namespace

Result measure(const std::string& name, const Case& given, const Settings& settings,
               const Communicator& ranks) {
  Result result{.name = name, .ranks = ranks.size()};
  std::optional<Binding> binding;
  std::optional<Engine> built;
  result.set_up_seconds = timed(ranks, [&] {
    const ResolvedCase resolved = resolve(given, ranks);
    built.emplace(resolved, binding.emplace(bind_device(ranks, settings.placement)));
    result.fluid_memory = binding->device->usage.bytes;
    start_fresh(*built, resolved);
  });
  Engine& engine = *built;
  const Model& model = engine.model;
  result.placement = binding->report;
  result.nodes = model.fluid ? product(model.fluid->cells) : 0;
  result.particles = model.particle_count;

  // Doubling the steps until they fill a stretch also warms up the device and the particles.
  const auto run = [&](std::int64_t steps) {
    return timed(ranks, [&] { advance(engine, steps, settings.log_every); });
  };
  std::int64_t steps = std::max<std::int64_t>(settings.log_every, 1);
  while (run(steps) < settings.seconds / 7) steps *= 2;
  const std::int64_t rebuilds = engine.traffic().rebuilds;
  result.step_seconds = median_of_five([&] { return run(steps); }) / double(steps);
  if (const std::int64_t count = engine.traffic().rebuilds - rebuilds; count > 0)
    result.steps_per_rebuild = 5 * double(steps) / double(count);
  result.coupling_iterations = engine.clock.coupling_iterations;
  profile(engine, std::min<std::int64_t>(steps, 200), result);

  result.traffic = engine.traffic();
  result.particle_memory = engine.domain.device.usage.peak_bytes - result.fluid_memory;
  const double node_bytes = model.fluid ? double(model.fluid->layout().bytes()) : 0;
  result.min_bytes =
      2 * (double(engine.fluid_region().volume()) * node_bytes +
           double(result.particles) / ranks.size() * (sizeof(FixedPosition) + sizeof(Double3)));
  result.copy_bytes_per_second = copy_rate(engine.domain.device, ranks);
  return result;
}

}  // namespace seston::bench
