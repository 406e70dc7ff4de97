// Times checkpoints beside dd, and trajectory frames, on the disk that holds FOLDER.
//
//   mpirun -n RANKS output_benchmark FOLDER [CELLS_ALONG_AN_EDGE] [BEADS]
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "io/results/trajectory_file.hpp"
#include "io/sample_state.hpp"

namespace seston {
namespace {

constexpr int repeats = 5;

template <class Work>
double seconds_for(const Work& work) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  work();
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Wtime() - start;
}

void report(std::string_view what, std::vector<double> values, std::string_view unit) {
  std::ranges::sort(values);
  if (Communicator::world().rank() != 0) return;
  fmt::print("{}: median {:.4g} {} (from {:.4g} to {:.4g})\n", what, values[values.size() / 2],
             unit, values.front(), values.back());
}

double peak_mebibytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(Communicator::world().max(usage.ru_maxrss)) / 1024;
}

void time_checkpoints(const std::filesystem::path& path, int edge, int axis) {
  const Int3 cells{edge, edge, edge};
  const FluidLayout layout{cells, Precision::mixed, block_of(cells, axis, MPI_COMM_WORLD)};
  static const double memory_before = peak_mebibytes();
  const auto remove = [&] { Communicator::world().on_first_rank([&] { remove_file(path); }); };
  std::vector<double> ours;
  std::vector<double> dd;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const double seconds = seconds_for([&] {
      ArchiveWriter archive(path, MPI_COMM_WORLD);
      write_sample_fluid(archive, layout);
      archive.finish();
    });
    const double megabytes = 1e-6 * static_cast<double>(file_size(path));
    ours.push_back(megabytes / seconds);
    const std::string command = fmt::format(
        "dd if=/dev/zero of=\"$SESTON_DD_FILE\" bs=16M count={} iflag=count_bytes conv=fsync "
        "status=none",
        file_size(path));
    setenv("SESTON_DD_FILE", path.c_str(), 1);
    MPI_Barrier(MPI_COMM_WORLD);
    remove();
    dd.push_back(megabytes / seconds_for([&] {
                   if (Communicator::world().rank() == 0 && std::system(command.c_str()) != 0)
                     abort();
                 }));
    remove();
  }
  report(fmt::format("checkpoint of {}^3 nodes, ranks along {}", edge, "xyz"[axis]), ours, "MB/s");
  report("dd conv=fsync", dd, "MB/s");
  report("extra memory of a rank", {peak_mebibytes() - memory_before}, "MiB");
}

void time_frames(const std::filesystem::path& path, int beads) {
  const Region rows = block_of({beads, 1, 1}, 0, MPI_COMM_WORLD);
  const auto particles = [&] { return sample_particles(rows.first.x, rows.end().x, beads); };
  TrajectoryFile file(path,
                      {"", {Double3{1, 1, 1}, Double3{}}, {"a", "b"}, {1, 1}, {"x", "y", "z"}},
                      particles, MPI_COMM_WORLD);
  std::vector<double> times;
  for (int step = 0; step < 2 * repeats + 1; ++step) {
    ParticleFrame frame{.first_row = rows.first.x};
    frame.position.resize(rows.size.x, {1, 2, 3});
    frame.velocity.resize(rows.size.x, {1, 2, 3});
    frame.image.resize(rows.size.x, {1, 2, 3});
    times.push_back(1e3 * seconds_for([&] { file.append(step, step, std::move(frame)); }));
    std::this_thread::sleep_for(std::chrono::milliseconds(800));  // the steps between two frames
  }
  const double closing = 1e3 * seconds_for([&] { file.close(); });
  Communicator::world().on_first_rank([&] { remove_file(path); });
  report(fmt::format("the run waits for a frame of {} beads", beads), times, "ms");
  report("and for all of them to be on the disk", {closing}, "ms");
}

}  // namespace
}  // namespace seston

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const std::filesystem::path folder = argc > 1 ? argv[1] : ".";
  const int edge = argc > 2 ? std::stoi(argv[2]) : 384;
  for (const int axis : {2, 1, 0})
    seston::time_checkpoints(folder / "output_benchmark.h5", edge, axis);
  seston::time_frames(folder / "output_benchmark.h5md", argc > 3 ? std::stoi(argv[3]) : 1'600'000);
  MPI_Finalize();
}
