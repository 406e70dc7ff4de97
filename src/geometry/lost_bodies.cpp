#include "src/geometry/lost_bodies.hpp"

#include <fmt/format.h>

#include "kernels/fluid/link_mask.hpp"

namespace seston {
namespace {

/// Whether a link meets the triangle. One that spans very many nodes is taken to, unsearched.
bool meets_a_link(const Triangle& triangle) {
  constexpr double max_nodes = 4096;
  const Block bounds = bounds_of(triangle);
  Region nodes;
  double count = 1;
  for (int a = 0; a < 3; ++a) {
    const double first = std::floor(bounds.low[a] - 0.5);
    const double size = std::floor(bounds.high[a] - 0.5) + 2 - first;
    if ((count *= size) > max_nodes) return true;
    nodes.first[a] = int(first);
    nodes.size[a] = int(size);
  }
  bool is_met = false;
  for_each_node(nodes, [&](const Int3& node) {
    for (int v = 0; v < link_count && !is_met; ++v) {
      const Int3 step = direction_of(v);
      if (v > opposite(v) || !nodes.contains(node + step)) continue;
      is_met = chord(triangle, position_of(node), step.as<double>()).exists();
    }
  });
  return is_met;
}

/// A point of each shell that lies wholly in the mesh's window and between the links.
std::vector<Double3> lost_shells(const Mesh& mesh) {
  const auto is_cut_off = [&window = mesh.window()](const Double3& point) {
    const Block wider = enclosing(window, point);
    return wider.low != window.low || wider.high != window.high;
  };
  std::vector<bool> is_lost(mesh.shell_count(), true);
  for (Index n = 0; n < mesh.triangle_count(); ++n) {
    if (!is_lost[mesh.shell_of(n)]) continue;
    const Triangle triangle = mesh.triangle(n);
    is_lost[mesh.shell_of(n)] = !is_cut_off(triangle.a) && !meets_a_link(triangle);
  }
  std::vector<Double3> points;
  for (Index n = 0; n < mesh.triangle_count(); ++n) {
    if (is_lost[mesh.shell_of(n)]) points.push_back(mesh.triangle(n).a);
    is_lost[mesh.shell_of(n)] = false;
  }
  return points;
}

}  // namespace

std::string lost_body_warnings(const Case& resolved, const Solids& solids) {
  std::string text;
  for (int solid = 0; resolved.fluid && solid < std::ssize(resolved.solids); ++solid) {
    const Mesh* mesh = solids.mesh_of(solid);
    if (mesh == nullptr || mesh->shell_count() == 1) continue;
    const std::vector<Double3> lost = lost_shells(*mesh);
    if (lost.empty()) continue;
    const auto [x, y, z] = solids.domain().to_case(lost.front());
    text += fmt::format(
        "Warning: solids.{}: the fluid does not notice {} of its bodies, such as the one at "
        "[{:.6g}, {:.6g}, {:.6g}], which lies between the nodes. A finer lattice would.\n",
        resolved.solids[solid].name, lost.size(), x, y, z);
  }
  return text;
}

}  // namespace seston
