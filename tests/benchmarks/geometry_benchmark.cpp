// Times the set-up of geometries, and queries about them: geometry_benchmark [EDGE [NAME]]
#include <ctime>
#include <fstream>
#include <random>

#include "geometry/meshes.hpp"
#include "src/geometry/wall_index.hpp"
#include "src/geometry/wall_map.hpp"

namespace seston {
namespace {

/// Processor time, summed over the threads.
double seconds_for(const auto& work) {
  const std::clock_t start = std::clock();
  work();
  return double(std::clock() - start) / CLOCKS_PER_SEC;
}

Case case_with(int edge, const std::string& tables) {
  return parse_case(fmt::format(
      "run = {{dt = 1, steps = 0}}\nbox.size = [{0}, {0}, {0}]\n"
      "fluid = {{cells = [{0}, {0}, {0}], density = 1, kinematic_viscosity = 0.1}}\n{1}",
      edge, tables));
}

void measure(const std::string& name, int edge, const std::string& tables) {
  constexpr double reach = 1.5;
  constexpr int queries = 100'000;
  std::optional<Solids> solids;
  const double reading = seconds_for([&] { solids.emplace(case_with(edge, tables), Units{}); });
  const double mapping = seconds_for([&] {
    for (const Region& slab : slabs_of({{}, {edge, edge, edge}})) build_wall_map(*solids, slab);
  });
  const auto device = make_cpu_device();
  const double binning =
      seconds_for([&] { WallIndex(*device, *solids, {}, all_axes(edge), reach); });
  std::mt19937 random;
  std::uniform_real_distribution<double> along(0, edge);
  const double asking = seconds_for([&] {
    for (int n = 0; n < queries; ++n)
      solids->clearance({along(random), along(random), along(random)}, reach);
  });
  fmt::print(
      "{:<14}{:>9} pieces  read {:6.2f} s  map {:6.2f} s  bins {:6.2f} s, {:4.0f} MB  "
      "clearance {:5.2f} us\n",
      name, solids->pieces().size(), reading, mapping, binning,
      double(device->usage.peak_bytes) / 1e6, asking / queries * 1e6);
}

/// About so many spheres leave 40% of the box.
std::string pack(int edge, double count) {
  return fmt::format("solids.pack = {{shape = 'spheres', porosity = 0.4, radius = {}}}",
                     edge * std::min(0.5, 0.6025 / std::cbrt(count)));
}

std::string voxels_of_pack(int edge) {
  const Solids solids(case_with(edge, pack(edge, 1e4)), Units{});
  std::string bytes;
  std::vector<WallNumber> row(edge);
  for_each_node({{}, {1, edge, edge}}, [&](const Int3& start) {
    solids.fill_row(start.as<double>() + all_axes(0.5), 1, row);
    for (const WallNumber wall : row) bytes += char(wall == 0);
  });
  return bytes;
}

void measure_all(int edge, const std::string& only) {
  const auto file = std::filesystem::temp_directory_path() / "seston-geometry-benchmark";
  const auto from_file = [&](const std::string& bytes, const std::string& keys) {
    std::ofstream(file, std::ios::binary) << bytes;
    return fmt::format("solids.read = {{file = '{}', {}}}", file.string(), keys);
  };
  const auto run = [&](const std::string& name, const auto& tables) {
    if (name.starts_with(only)) measure(name, edge, tables());
  };
  run("slit", [] { return "box.periodic = [true, true, false]"; });
  for (const int count : {1, 100, 10'000, 100'000}) {
    run(fmt::format("pack-{}", count), [&] { return pack(edge, count); });
  }
  run("mesh", [&] {
    return from_file(binary_stl(globe({all_axes(edge / 2.0), 0.45 * edge}, 500)), "shape = 'stl'");
  });
  run("mesh-grains", [&] {
    Facets grains;
    for_each_node({{}, {20, 20, 20}}, [&](const Int3& n) {
      const Facets grain =
          globe({(n.as<double>() + all_axes(0.5)) * (edge / 20.0), edge / 45.0}, 6);
      grains.insert(grains.end(), grain.begin(), grain.end());
    });
    return from_file(binary_stl(grains), "shape = 'stl'");
  });
  run("voxels", [&] {
    return from_file(voxels_of_pack(edge),
                     fmt::format("shape = 'voxels', dimensions = [{0}, {0}, {0}]", edge));
  });
  std::filesystem::remove(file);
}

}  // namespace
}  // namespace seston

int main(int count, char** words) {
  seston::measure_all(count > 1 ? std::stoi(words[1]) : 512, count > 2 ? words[2] : "");
}
