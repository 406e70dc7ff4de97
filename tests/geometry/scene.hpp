// Builds solids from a few lines of a case file, in a fluid with a spacing of 1.
#pragma once

#include <gmock/gmock.h>

#include <random>

#include "../io/scratch_folder.hpp"
#include "meshes.hpp"
#include "src/geometry/survey.hpp"

namespace seston {

inline std::string toml(const Double3& v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }

class Scene : public testing::Test {
 protected:
  /// `closed` names the closed axes.
  Case case_of(const std::string& tables, std::string_view closed = "") const {
    const auto is_periodic = [&](char axis) { return closed.find(axis) == std::string_view::npos; };
    return parse_case(
        fmt::format(
            "run = {{dt = 1, steps = 0}}\nbox = {{size = {0}, periodic = [{1}, {2}, {3}]}}\n"
            "fluid = {{cells = {0}, density = 1, kinematic_viscosity = 0.1}}\n{4}",
            toml(cells.as<double>()), is_periodic('x'), is_periodic('y'), is_periodic('z'), tables),
        folder / "case.toml");
  }

  Solids solids_of(const std::string& tables, std::string_view closed = "") const {
    return {case_of(tables, closed), Units{}};
  }

  WallMap map_of(const std::string& tables, std::string_view closed = "") const {
    return build_wall_map(solids_of(tables, closed), {{}, cells});
  }

  /// The message with which `seston check` refuses the tables, if it does.
  std::string refusal(const std::string& tables, std::string_view closed = "") const {
    try {
      survey_geometry(case_of(tables, closed), solids_of(tables, closed), MPI_COMM_SELF);
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  std::string solid(const std::string& keys) {
    return fmt::format("solids.s{} = {{{}}}\n", ++count_, keys);
  }

  std::string sphere(const Double3& center, double radius, const std::string& more = "") {
    return solid(
        fmt::format("shape = 'sphere', center = {}, radius = {}{}", toml(center), radius, more));
  }
  std::string cylinder(const Double3& center, const Double3& axis, double radius,
                       const std::string& more = "") {
    return solid(fmt::format("shape = 'cylinder', center = {}, axis = {}, radius = {}{}",
                             toml(center), toml(axis), radius, more));
  }
  std::string plane(const Double3& point, const Double3& normal, const std::string& more = "") {
    return solid(
        fmt::format("shape = 'plane', point = {}, normal = {}{}", toml(point), toml(normal), more));
  }
  std::string box(const Block& block, const std::string& more = "") {
    return solid(fmt::format("shape = 'box', low = {}, high = {}{}", toml(block.low),
                             toml(block.high), more));
  }
  std::string file(const std::string& shape, const std::string& bytes,
                   const std::string& more = "") {
    const std::string name = fmt::format("{}.{}", count_, shape);
    put_contents(folder / name, bytes);
    return solid(fmt::format("shape = '{}', file = '{}'{}", shape, name, more));
  }
  std::string mesh(const Facets& facets, const std::string& more = "") {
    return file("stl", ascii_stl(facets), more);
  }

  std::string voxels(const Int3& size, const auto& is_solid, const std::string& more = "") {
    std::string bytes;
    for_each_node({{}, size}, [&](const Int3& voxel) { bytes += char(is_solid(voxel)); });
    return file("voxels", bytes, ", dimensions = " + toml(size.as<double>()) + more);
  }

  double draw(double low, double high) {
    return low + (high - low) * double(random() >> 11) * 0x1p-53;
  }
  Double3 draw_vector(double size) {
    return {draw(-size, size), draw(-size, size), draw(-size, size)};
  }
  Double3 draw_point() { return (draw_vector(0.5) + all_axes(0.5)) * cells.as<double>(); }

  /// One solid of some kind, of which there are `kinds`.
  static constexpr int kinds = 13;
  std::string draw_solid(int kind) {
    const Double3 at = draw_point();
    const Double3 size = cells.as<double>();
    const auto noise = [&](const Int3& /*voxel*/) { return draw(0, 1) < 0.1; };
    switch (kind) {
      case 0:
        return sphere(at, draw(0.4, 5));
      case 1:
        return sphere(at, draw(5, 8), ", invert = true");
      case 2:
        return cylinder(at, draw_vector(1), draw(0.2, 2), ", length = 15");
      case 3:
        return cylinder(at, {size.x, -size.y, 0}, draw(1, 3));
      case 4:
        return cylinder(at, {0, 0, -2}, draw(3, 5), ", invert = true");
      case 5:
        return box(around(at, {draw(0.1, 3), draw(0.1, 9), draw(0.1, 3)}));
      case 6:
        return plane(size / 4, draw_vector(0.5) + all_axes(1));
      case 7:
        return solid(
            fmt::format("shape = 'spheres', porosity = 0.7, radius = 1.5, seed = {}", count_));
      case 8:
        return mesh(globe({at, draw(2, 4)}, 6));
      case 9:
        return mesh(brick({2, -9, 2}, {{draw(4, 6), 0, 1}, {draw(1, 3), 30, 1}, {0, 0, 5}}),
                    ", invert = true");
      case 10:
        return voxels(cells, noise);
      case 11:
        return voxels({9, 30, 7}, noise, ", voxel_size = 0.7, origin = " + toml({at.x, -3, at.z}));
      default:
        return voxels(
            {5, 4, 3}, [](const Int3& v) { return v.x != 2; },
            ", invert = true, voxel_size = 2.3, origin = [-2, 1, 1]");
    }
  }

  Int3 cells{14, 12, 10};
  ScratchFolder folder;
  std::mt19937_64 random{2024};

 private:
  int count_ = 0;
};

}  // namespace seston
