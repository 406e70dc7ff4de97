// Checks the numbers of a case against their ranges.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string_view>
#include <type_traits>
#include <vector>

#include "seston/case.hpp"

namespace seston::schema {

/// Throws unless every number in `value` is in `range`.
template <class T>
void check_range(const Case& settings, std::string_view key, const T& value, const Range& range) {
  if constexpr (std::is_arithmetic_v<T>) {
    const auto number = static_cast<double>(value);
    if (number >= range.low && number <= range.high) return;
    const auto wording = std::isfinite(number) ? range.wording : "finite";
    throw settings.error(key, fmt::format("must be {}, not {}", wording, value));
  } else if constexpr (requires { value.has_value(); }) {
    if (value) check_range(settings, key, *value, range);
  } else if constexpr (requires { value.z; }) {
    for (int axis = 0; axis < 3; ++axis) check_range(settings, key, value[axis], range);
  } else if constexpr (requires { value[0].z; } || std::is_same_v<T, std::vector<double>>) {
    for (const auto& item : value) check_range(settings, key, item, range);
  }
}

}  // namespace seston::schema
