// Operations that a CPU and a GPU spell differently: atomics, bit casts and rounding.
//
// Each gives the same bits on both. So do +, -, *, /, sqrt and fma, which IEEE 754 defines.
#pragma once

#include <atomic>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <variant>

#include "kernels/core/assert.hpp"
#include "seston/math.hpp"
#include "seston/vec3.hpp"

namespace seston {

/// The index of a particle, node or list entry in one rank's arrays.
using Index = std::uint32_t;

using std::fma;
using namespace math;

/// Selects between variants of a loop that are tuned for the CPU and for the GPU.
#ifdef __CUDA_ARCH__
inline constexpr bool compiled_for_gpu = true;
#else
inline constexpr bool compiled_for_gpu = false;
#endif

template <class Real>
SESTON_HD Vec3<Real> fma(const Vec3<Real>& a, Real b, const Vec3<Real>& c) {
  return {fma(a.x, b, c.x), fma(a.y, b, c.y), fma(a.z, b, c.z)};
}

template <class Real>
SESTON_HD Real squared(const Vec3<Real>& a) {
  return fma(a.x, a.x, fma(a.y, a.y, a.z * a.z));
}

/// Adds atomically, and returns the value before.
SESTON_HD Index fetch_add(Index* word, Index amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(word, amount);
#else
  return std::atomic_ref(*word).fetch_add(amount, std::memory_order_relaxed);
#endif
}

SESTON_HD std::uint64_t fetch_add(std::uint64_t* word, std::uint64_t amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(reinterpret_cast<unsigned long long*>(word), amount);
#else
  return std::atomic_ref(*word).fetch_add(amount, std::memory_order_relaxed);
#endif
}

/// Adds 1 or -1 atomically, and returns the old value. On a GPU the addition is warp-aggregated,
/// which is faster where many threads share few counters.
SESTON_HD Index aggregated_fetch_add(Index* word, int step) {
#ifdef __CUDA_ARCH__
  const unsigned peers = __match_any_sync(__activemask(), reinterpret_cast<std::uintptr_t>(word));
  const unsigned below = __popc(peers & ((1U << threadIdx.x % 32) - 1));
  const Index first = below == 0 ? atomicAdd(word, step * __popc(peers)) : 0;
  return __shfl_sync(peers, first, __ffs(peers) - 1) + step * below;
#else
  return fetch_add(word, step);
#endif
}

/// The active threads of a warp. rejoin() makes them converge after a loop of uneven length.
struct WarpGroup {
#ifdef __CUDA_ARCH__
  unsigned threads = __activemask();
  __device__ void rejoin() const { __syncwarp(threads); }
#else
  SESTON_HD void rejoin() const {}
#endif
};

/// Stores `desired` if the word holds `expected`, atomically, and returns the value before.
SESTON_HD Index compare_and_swap(Index* word, Index expected, Index desired) {
#ifdef __CUDA_ARCH__
  return atomicCAS(word, expected, desired);
#else
  std::atomic_ref(*word).compare_exchange_strong(expected, desired, std::memory_order_relaxed);
  return expected;
#endif
}

/// Atomic maximum of non-negative floats. The word holds the float's bits.
SESTON_HD void atomic_max(Index* word, float value) {
  const auto bits = bit_cast<Index>(value);
  for (Index seen = *word; seen < bits;) seen = compare_and_swap(word, seen, bits);
}

/// std::visit without its exception, which a GPU cannot throw. The choice is among the first
/// `Most`.
template <std::size_t Most = std::variant_npos, std::size_t Alternative = 0, class Visitor,
          class... Types>
SESTON_HD auto dispatch(const std::variant<Types...>& choice, const Visitor& visit) {
  if constexpr (Alternative + 1 < std::min(Most, sizeof...(Types))) {
    if (choice.index() != Alternative) return dispatch<Most, Alternative + 1>(choice, visit);
  } else if (choice.index() != Alternative) {
    __builtin_unreachable();
  }
  return visit(*std::get_if<Alternative>(&choice));
}

}  // namespace seston
