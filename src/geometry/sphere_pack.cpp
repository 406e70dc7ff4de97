#include "src/geometry/sphere_pack.hpp"

#include <fmt/format.h>

#include <numbers>

#include "kernels/core/random.hpp"
#include "seston/error.hpp"

namespace seston {
namespace {

constexpr double max_spheres = 1e7;

/// The porosity is measured on a grid of so many points along each axis.
constexpr int probes = 128;

/// Marks the probes in a sphere, and returns how many were not marked before.
int cover(std::vector<bool>& covered, const UnitCell& domain, const Ball& ball) {
  const Double3 spacing = domain.box / probes;
  Region near;
  for (int a = 0; a < 3; ++a) {
    const double half = domain.periodic[a] ? std::min(ball.radius, domain.box[a] / 2) : ball.radius;
    double first = std::ceil((ball.center[a] - half) / spacing[a] - 0.5);
    double end = std::ceil((ball.center[a] + half) / spacing[a] - 0.5);
    if (!domain.periodic[a]) {
      first = std::clamp<double>(first, 0, probes);
      end = std::clamp<double>(end, 0, probes);
    }
    near.first[a] = int(first);
    near.size[a] = int(end - first);
  }
  int added = 0;
  for_each_node(near, [&](const Int3& probe) {
    const Double3 arm = (probe.as<double>() + all_axes(0.5)) * spacing - ball.center;
    if (dot(arm, arm) > ball.radius * ball.radius) return;
    const auto fold = [&](int a) { return (probe[a] + probes) % probes; };
    auto mark = covered[(fold(2) * probes + fold(1)) * probes + fold(0)];
    added += int(!mark);
    mark = true;
  });
  return added;
}

}  // namespace

std::vector<Double3> random_centers(const UnitCell& domain, double radius, double porosity,
                                    std::uint64_t seed) {
  Double3 margin{};
  for (int a = 0; a < 3; ++a) margin[a] = domain.periodic[a] ? 0 : radius;
  const Double3 room = domain.box + margin * 2;
  const double expected = -std::log(porosity) * room.x * room.y * room.z /
                          (4 * std::numbers::pi / 3 * std::pow(radius, 3));
  if (!(expected <= max_spheres)) {
    throw InputError(
        fmt::format("this takes about {:.2g} spheres, and the most is {:.0e}; raise the radius",
                    expected, max_spheres));
  }
  if (2 * radius > std::max({domain.box.x, domain.box.y, domain.box.z})) {
    throw InputError("the spheres of a random pack cannot be wider than the box; lower the radius");
  }

  const RandomStream stream(seed, Purpose::sphere_pack, 0);
  std::vector<bool> covered(probes * probes * probes);
  std::vector<Double3> centers;
  for (double left = (1 - porosity) * double(covered.size()); left > 0;) {
    centers.push_back(uniform_vector(stream(centers.size())) * room - margin);
    left -= cover(covered, domain, {centers.back(), radius});
  }
  return centers;
}

}  // namespace seston
