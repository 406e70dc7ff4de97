// A sum of real numbers that does not depend on their order.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/core/portable.hpp"

namespace seston {

/// Fixed point in 128 bits. Each term, which must be below 2^46, is cut off at 2^-72.
class ExactSum {
 public:
  SESTON_HD void add(double term) {
    const double scaled = term * 0x1p16;
    const auto whole = static_cast<std::int64_t>(scaled);
    const auto rest = static_cast<std::int64_t>((scaled - static_cast<double>(whole)) * 0x1p56);
    value_ += Wide{whole} * (Wide{1} << 56) + rest;
  }

  SESTON_HD void add(const ExactSum& other) { value_ += other.value_; }

  /// Many threads may add to one sum at once.
  SESTON_HD void add_to_shared(ExactSum& shared) const {
    auto* const words = reinterpret_cast<std::uint64_t*>(&shared.value_);  // the low one first
    const auto low = static_cast<std::uint64_t>(value_);
    const std::uint64_t carry = fetch_add(words, low) + low < low ? 1 : 0;
    fetch_add(words + 1, static_cast<std::uint64_t>(value_ >> 64) + carry);
  }

  double value() const { return static_cast<double>(value_) * 0x1p-72; }

  /// value() to within 2^-68, for kernels. A GPU may round a 128-bit integer differently from a
  /// CPU.
  SESTON_HD double portable_value() const {
    const auto whole = static_cast<std::int64_t>(value_ >> 56);
    const auto rest = static_cast<std::int64_t>(value_ - Wide{whole} * (Wide{1} << 56));
    return static_cast<double>(whole) * 0x1p-16 + static_cast<double>(rest) * 0x1p-72;
  }

 private:
  using Wide = __int128_t;
  Wide value_ = 0;
};

/// One sum for each of the numbers that a kernel returns for an item.
template <class Kernel>
using SumsOf = std::array<ExactSum, Kernel::term_count>;

template <std::size_t Count, class Term>
SESTON_HD void add_each(std::array<ExactSum, Count>& sums, const std::array<Term, Count>& terms) {
  SESTON_UNROLL
  for (std::size_t k = 0; k < Count; ++k) sums[k].add(terms[k]);
}

template <std::size_t Count>
std::array<double, Count> values_of(const std::array<ExactSum, Count>& sums) {
  std::array<double, Count> values{};
  for (std::size_t k = 0; k < Count; ++k) values[k] = sums[k].value();
  return values;
}

template <class Values>
Double3 vector_at(const Values& values, std::size_t first) {
  return {values[first], values[first + 1], values[first + 2]};
}

}  // namespace seston
