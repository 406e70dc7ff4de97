// Functions that give the same bits on a CPU and a GPU, for the formulas of potentials and kernels.
//
// The elementary functions use only +, *, /, sqrt and fma, which IEEE 754 defines exactly.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <numbers>

#ifdef __CUDACC__
#define SESTON_HD __host__ __device__ __forceinline__
#if __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 2 && __CUDA_ARCH__ >= 900
#define SESTON_HD_RARE SESTON_HD  // ptxas 12.0 and 12.1 crash on calls to these
#else
#define SESTON_HD_RARE __host__ __device__ __noinline__
#endif
#else
#define SESTON_HD [[gnu::always_inline]] inline
#define SESTON_HD_RARE [[gnu::noinline]]
#endif

#ifdef __CUDA_ARCH__
#define SESTON_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define SESTON_UNROLL
#else
#define SESTON_UNROLL _Pragma("GCC unroll 20")
#endif

namespace seston::math {

template <class To, class From>
SESTON_HD To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
#ifdef __CUDA_ARCH__
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
#else
  return __builtin_bit_cast(To, from);
#endif
}

/// 1/x, correctly rounded, for x well inside the normal range. A GPU skips the range checks.
SESTON_HD float reciprocal(float x) {
#ifdef __CUDA_ARCH__
  float guess;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
  return std::fma(guess, std::fma(-x, guess, 1.0F), guess);
#else
  return 1 / x;
#endif
}
SESTON_HD double reciprocal(double x) { return 1 / x; }

/// The square root, correctly rounded, for x well inside the normal range.
SESTON_HD float sqrt(float x) {
#ifdef __CUDA_ARCH__
  float inverse;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(x));
  const float guess = x * inverse;
  return std::fma(std::fma(-guess, guess, x), 0.5F * inverse, guess);
#else
  return std::sqrt(x);
#endif
}
SESTON_HD double sqrt(double x) { return std::sqrt(x); }

/// Rounds to the nearest integer, ties to even.
SESTON_HD std::int32_t nearest_int(float x) {
#ifdef __CUDA_ARCH__
  return __float2int_rn(x);
#else
  return static_cast<std::int32_t>(std::lrint(x));
#endif
}

/// Binary search for the last index below `count` at which `holds` is true. It must be true up to
/// that index, and false after it.
template <class Test>
SESTON_HD std::uint32_t last_where(std::uint32_t count, const Test& holds) {
  std::uint32_t low = 0;
  for (std::uint32_t high = count; high - low > 1;) {
    const std::uint32_t middle = (low + high) / 2;
    (holds(middle) ? low : high) = middle;
  }
  return low;
}

/// exp(-x) for x from -80 to 80, to about 1e-7.
template <class Real>
SESTON_HD Real exp_of_negative(Real x) {
  const std::int32_t halvings = nearest_int(float(x) * std::numbers::log2e_v<float>);
  const Real rest = std::fma(Real(halvings), std::numbers::ln2_v<Real>, -x);
  Real sum = 1;
  SESTON_UNROLL
  for (int n = 7; n > 0; --n) sum = std::fma(sum * rest, Real(1) / Real(n), Real(1));
  return sum * bit_cast<float>((127 - halvings) << 23);
}

/// sin(2 pi turns), to about 1e-13, and as well in proportion near 0.
SESTON_HD double sine_of_turns(double turns) {
  const double half_turns = std::floor(2 * turns + 0.5);
  const double x = std::numbers::pi * (2 * turns - half_turns);
  double sum = 1;
  SESTON_UNROLL
  for (int n = 17; n > 1; n -= 2) sum = std::fma(sum * x * x, -1.0 / (n * (n - 1)), 1.0);
  return half_turns == 2 * std::floor(half_turns / 2) ? x * sum : -x * sum;
}

SESTON_HD double cosine_of_turns(double turns) { return sine_of_turns(turns + 0.25); }

/// The angle from 0 to pi with this sine and cosine, to about 1e-10.
SESTON_HD double angle_of(double sine, double cosine) {
  double t = sine / (1 + std::abs(cosine));  // the tangent of half the acute angle
  for (int halving = 0; halving < 2; ++halving) t /= 1 + sqrt(std::fma(t, t, 1.0));
  double sum = 0;
  SESTON_UNROLL
  for (int n = 13; n > 0; n -= 2) sum = std::fma(sum, -t * t, 1.0 / n);
  return cosine >= 0 ? 8 * t * sum : std::numbers::pi - 8 * t * sum;
}

}  // namespace seston::math
