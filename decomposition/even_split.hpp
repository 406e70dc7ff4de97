// Splits a range of items into parts whose sizes differ by one at most.
#pragma once

#include <algorithm>

#include "kernels/core/assert.hpp"

namespace seston {

template <class Count>
struct ItemRange {
  Count first;
  Count size;

  Count end() const { return first + size; }
};

/// Part number `part` of `parts`. The larger parts come first. Part number `parts` begins at
/// `total`.
template <class Count>
ItemRange<Count> even_split(Count total, int parts, int part) {
  SESTON_ASSERT(0 <= part && part <= parts);
  const Count size = total / parts;
  const Count rest = total % parts;
  return {size * part + std::min<Count>(part, rest), size + (Count(part) < rest ? 1 : 0)};
}

}  // namespace seston
