#include "support/rig.hpp"

#include <chrono>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <string_view>
#include <thread>

#include "kernels/fluid/moments.hpp"
#include "src/simulation/impl.hpp"

namespace seston::test {
namespace {

bool environment_is(const char* name, std::string_view value) {
  const char* const given = std::getenv(name);
  return given != nullptr && given == value;
}

std::uint64_t hash(const void* bytes, std::size_t count, std::uint64_t place) {
  const std::hash<std::string_view> of_bytes;
  return of_bytes({static_cast<const char*>(bytes), count}) * (2 * place + 1);
}

}  // namespace

Placement test_placement() {
  Placement placement;
  placement.device =
      environment_is("SESTON_TEST_DEVICE", "gpu") ? DeviceChoice::gpu : DeviceChoice::cpu;
  if (environment_is("SESTON_TEST_TRANSPORT", "staged"))
    placement.transport = TransportChoice::staged;
  if (environment_is("SESTON_TEST_TRANSPORT", "cuda-aware"))
    placement.transport = TransportChoice::cuda_aware;
  return placement;
}

Overrides operator+(Overrides first, const Overrides& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Rig::Rig(const std::string& text, const Overrides& overrides, const Placement& placement,
         const Communicator& ranks)
    : ranks_(ranks),
      simulation_(parse_case(text, "case.toml", overrides), Context(ranks.handle(), placement)) {}

Engine& Rig::engine() const { return *simulation_.impl().engine; }

std::uint64_t Rig::digest() const {
  std::uint64_t sum = 0;
  const Snapshot state = simulation_.snapshot();
  for (const ParticleState& particle : state.particles) sum += hash(&particle, sizeof(particle), 0);
  for (const auto& members : state.groups)
    for (const GroupMember& member : members) sum += hash(&member, sizeof(member), 0);
  if (settings().fluid) {
    const FluidSlab& slab = state.fluid;
    const Region box{{}, *settings().fluid->cells};
    for (const auto* bytes : {&slab.conserved, &slab.stress, &slab.kinetic}) {
      const std::size_t each = bytes->size() / slab.region.volume();
      for (Index n = 0; n < slab.region.volume(); ++n)
        sum += hash(bytes->data() + n * each, each, box.index(slab.region.node(n)));
    }
  }
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, ranks_.handle());
  // The energies are left out: they take a logarithm, which a CPU and a GPU round differently.
  const Observables seen = simulation_.observe();
  for (const BodyState& body : state.bodies) sum += hash(&body, sizeof(body), 3);
  for (const double& term : state.clock.rigid_virial) sum += hash(&term, sizeof(term), 4);
  const std::array totals{seen.particle_kT, seen.fluid_kT, seen.mass, seen.momentum.x, seen.flow.z};
  for (const WallLoad& wall : seen.walls)
    sum += hash(&wall.force, sizeof(wall.force), 1) + hash(&wall.torque, sizeof(wall.torque), 2);
  for (const AnchorLoad& anchor : seen.anchors) sum += hash(&anchor.force, sizeof(anchor.force), 5);
  return sum + hash(totals.data(), sizeof(totals), 0);
}

ParticleFrame Rig::particles() const {
  ParticleFrame frame = simulation_.particles();
  for (std::size_t i = 0; i < frame.id.size(); ++i)
    frame.position[i] += frame.image[i].as<double>() * *settings().box.size;
  return frame;
}

void Rig::set_flow(const std::function<Double3(const Double3&)>& velocity) const {
  Snapshot state = simulation_.snapshot();
  const Region all = state.fluid.region;
  const Units units = state.units;
  FluidSlab slab{Precision::full, all,
                 std::vector<std::byte>(all.volume() * sizeof(Conserved<double>)),
                 std::vector<std::byte>(all.volume() * stress_mode_count * sizeof(double))};
  for (Index n = 0; n < all.volume(); ++n) {
    const Double3 position = (all.node(n).as<double>() + Double3{0.5, 0.5, 0.5}) * units.length;
    reinterpret_cast<Conserved<double>*>(slab.conserved.data())[n] = {
        0, velocity(position) / units.velocity()};
  }
  state.fluid = std::move(slab);
  simulation_.restore(std::move(state));
}

std::uint64_t on_ranks(int count, const std::function<std::uint64_t(const Communicator&)>& work) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const Communicator some = Communicator::world().split(rank < count ? 0 : 1);
  std::uint64_t result = rank < count ? work(some) : 0;

  // The idle ranks sleep, as there may be far fewer cores than ranks.
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibcast(&result, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD, &request);
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;)
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  return result;
}

Estimate estimate(const std::vector<double>& series) {
  constexpr std::size_t blocks = 16;
  const std::size_t length = series.size() / blocks;
  double sum = 0;
  double squares = 0;
  for (std::size_t block = 0; block < blocks; ++block) {
    const double* const first = series.data() + block * length;
    const double mean = std::accumulate(first, first + length, 0.0) / double(length);
    sum += mean;
    squares += mean * mean;
  }
  const double mean = sum / blocks;
  return {mean, std::sqrt(std::max(squares / blocks - mean * mean, 0.0) / (blocks - 1))};
}

}  // namespace seston::test
