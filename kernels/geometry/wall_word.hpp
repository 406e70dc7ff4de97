// What the fluid knows of the walls: one word for each node, and the links of each wall.
#pragma once

#include <cstdint>

#include "kernels/fluid/collision.hpp"

namespace seston {

/// In a fluid node's word, bit v is set if the link along direction_of(v) is blocked.
inline constexpr int link_count = at_rest;
inline constexpr std::uint32_t all_links = (1U << link_count) - 1;

/// The whole word of a solid node.
inline constexpr std::uint32_t solid_word = 1U << 31;

/// `words` is null without walls.
SESTON_HD bool is_solid(const std::uint32_t* words, Index place) {
  return words != nullptr && words[place] == solid_word;
}

/// The links of one fluid node that one wall blocks.
struct WallPatch {
  Index node;
  std::uint32_t links;
  std::uint32_t wall;
};

}  // namespace seston
