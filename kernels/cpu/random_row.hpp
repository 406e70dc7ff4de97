// The random bits of a row of nodes, several at a time.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/core/random.hpp"

namespace seston::cpu {

inline constexpr int longest_row = 256;

struct alignas(64) RandomRow {
  std::array<std::array<std::uint32_t, longest_row>, 4> words;

  SESTON_HD RandomBits operator[](int x) const {
    return {words[0][x], words[1][x], words[2][x], words[3][x]};
  }
};

/// Sets row[x] to random(first + x), for x below `count`.
void draw_row(const RandomStream& random, std::uint64_t first, int count, RandomRow& row);

}  // namespace seston::cpu
