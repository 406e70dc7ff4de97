// IEEE half precision, two numbers to a word. The CPU's version has no branch, so it vectorises.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/core/portable.hpp"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

namespace seston {

namespace software {

/// Rounds to nearest, ties to even. Numbers beyond the range become the largest one.
SESTON_HD std::uint32_t to_half(float number) {
  const auto bits = bit_cast<std::uint32_t>(number);
  const auto size = std::min<std::int32_t>(bits & 0x7FFFFFFF, 0x477FE000);
  // Adding 2^13 times the number's own power of two rounds away all but its 11 leading bits. Below
  // 2^-14 a half is subnormal, and the spacing stays what it is there.
  const auto power = std::max<std::int32_t>(size & 0x7F800000, (127 - 14) << 23);
  const std::int32_t rounder = power + (13 << 23);
  const auto sum = bit_cast<std::int32_t>(bit_cast<float>(size) + bit_cast<float>(rounder));
  return (bits >> 16 & 0x8000) | (sum - rounder + ((power - ((127 - 14) << 23)) >> 13));
}

/// Takes the low 16 bits. Moved into a float's places, they give a number 2^112 times too small.
SESTON_HD float from_half(std::uint32_t half) {
  return bit_cast<float>(Index(static_cast<std::int32_t>(half << 16) >> 3) & 0x8FFFE000) * 0x1p112F;
}

}  // namespace software

SESTON_HD std::uint32_t to_halves(float low, float high) {
#ifdef __CUDA_ARCH__
  return bit_cast<std::uint32_t>(__floats2half2_rn(low, high));
#else
  return software::to_half(low) | software::to_half(high) << 16;
#endif
}

SESTON_HD void from_halves(std::uint32_t word, float& low, float& high) {
#ifdef __CUDA_ARCH__
  const float2 both = __half22float2(bit_cast<__half2>(word));
  low = both.x;
  high = both.y;
#else
  low = software::from_half(word);
  high = software::from_half(word >> 16);
#endif
}

}  // namespace seston
