// Where a simulation runs. None of this changes a bit of its results.
#pragma once

#include <array>
#include <optional>

#include "seston/vec3.hpp"

namespace seston {

enum class DeviceChoice { automatic, cpu, gpu };

/// How messages leave a GPU. `automatic` gives MPI device pointers only if it says it takes them.
enum class TransportChoice { automatic, staged, cuda_aware };

struct Placement {
  DeviceChoice device = DeviceChoice::automatic;
  TransportChoice transport = TransportChoice::automatic;
  std::optional<Int3> grid{};  ///< Ranks along each axis. Default: the grid with the least surface.

  /// How far neighbour lists reach beyond the cutoff, if the blocks allow. Default: by density.
  std::optional<double> skin{};

  /// Axes along which a rank sends its periodic faces to itself through MPI, where it could wrap
  /// around in place. This measures the cost of communication on a single GPU.
  std::array<bool, 3> self_exchange{};

  /// This rank's GPU, among those that it can see. Default: its rank on the host, modulo their
  /// number.
  std::optional<int> gpu{};
  /// This rank's CPU threads. Default: OMP_NUM_THREADS, or else its share of the host's cores.
  std::optional<int> threads{};
};

}  // namespace seston
