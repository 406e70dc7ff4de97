// An array of structs, stored as one array for each eight bytes of the struct.
//
// Neighbouring threads then touch neighbouring words, and a kernel loads only the words it uses.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/core/portable.hpp"

namespace seston {

template <class T>
struct Striped {
  static constexpr std::size_t stripes = sizeof(T) / sizeof(std::uint64_t);
  using Words = std::array<std::uint64_t, stripes>;

  std::uint64_t* words;
  std::size_t stride;

  SESTON_HD T operator[](Index i) const {
    SESTON_ASSERT(i < stride);
    Words value;
    SESTON_UNROLL
    for (std::size_t k = 0; k < stripes; ++k) value[k] = words[k * stride + i];
    return bit_cast<T>(value);
  }

  SESTON_HD void set(Index i, const T& to) const {
    SESTON_ASSERT(i < stride);
    const auto value = bit_cast<Words>(to);
    SESTON_UNROLL
    for (std::size_t k = 0; k < stripes; ++k) words[k * stride + i] = value[k];
  }
};

}  // namespace seston
