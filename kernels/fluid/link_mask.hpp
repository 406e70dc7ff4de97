// The walls as the fluid sees them: a mask of blocked links for each node, and each wall's links.
#pragma once

#include <cstdint>

#include "kernels/fluid/velocities.hpp"

namespace seston {

/// In a fluid node's link mask, bit v is set if the link along direction_of(v) is blocked.
inline constexpr int link_count = at_rest;
inline constexpr std::uint32_t all_links = (1U << link_count) - 1;

/// The link mask of a solid node.
inline constexpr std::uint32_t solid_mask = 1U << 31;

/// `words` is null without walls.
SESTON_HD bool is_solid(const std::uint32_t* words, Index index) {
  return words != nullptr && words[index] == solid_mask;
}

/// What a moving wall adds to the population that it sends back along a link: Ladd, J. Fluid Mech.
/// 271, 285 (1994).
SESTON_HD double from_moving_wall(int link, const Double3& velocity) {
  return -6 * weight_of(link) * dot(direction_of(link).as<double>(), velocity);
}

/// The links of one fluid node that one wall blocks.
struct WallPatch {
  Index node;
  std::uint32_t links;
  std::uint32_t wall;
};

}  // namespace seston
