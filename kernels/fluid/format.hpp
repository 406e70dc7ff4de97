// How a node's moments are stored, in each precision.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/fluid/half.hpp"
#include "kernels/fluid/moments.hpp"
#include "seston/case.hpp"

namespace seston {

/// Conserved moments in 32 bits, stress in 16.
struct MixedFormat {
  using Real = float;
  using Pair = std::uint32_t;

  /// Puts lattice stresses, which are below one, into the middle of a half's range.
  static constexpr float scale = 0x1p15F;

  SESTON_HD static Pair pack(float a, float b) { return to_halves(a, b); }
  SESTON_HD static void unpack(Pair pair, float& a, float& b) { from_halves(pair, a, b); }
};

template <class Number>
struct PlainFormat {
  using Real = Number;
  struct alignas(2 * sizeof(Real)) Pair {
    Real a, b;
  };
  static constexpr Real scale = 1;

  SESTON_HD static Pair pack(Real a, Real b) { return {a, b}; }
  SESTON_HD static void unpack(const Pair& pair, Real& a, Real& b) {
    a = pair.a;
    b = pair.b;
  }
};

using SingleFormat = PlainFormat<float>;
using DoubleFormat = PlainFormat<double>;

/// Calls `work` with a value of the precision's format.
template <class Work>
decltype(auto) with_format(Precision precision, const Work& work) {
  if (precision == Precision::mixed) return work(MixedFormat{});
  if (precision == Precision::single) return work(SingleFormat{});
  return work(DoubleFormat{});
}

/// All nodes, as three arrays of the widest words that a GPU loads at once.
template <class Format>
struct NodeArrays {
  using Real = typename Format::Real;
  using Pair = typename Format::Pair;
  struct alignas(std::min<std::size_t>(16, 2 * sizeof(Pair))) TwoPairs {
    Pair first, second;
  };

  /// One node, not yet decoded.
  struct Words {
    Conserved<Real> conserved;
    TwoPairs leading;
    Pair trailing;
  };
  static constexpr std::size_t node_bytes = sizeof(Conserved<Real>) + 3 * sizeof(Pair);

  Conserved<Real>* conserved;
  TwoPairs* leading;
  Pair* trailing;

  /// `count` must be even, which keeps the arrays aligned.
  static NodeArrays within(std::byte* memory, std::size_t count) {
    auto* const first = reinterpret_cast<Conserved<Real>*>(memory);
    auto* const second = reinterpret_cast<TwoPairs*>(first + count);
    return {first, second, reinterpret_cast<Pair*>(second + count)};
  }

  SESTON_HD Words fetch(std::size_t i) const {
#if defined(__CUDA_ARCH__) && defined(LDNC)
    if constexpr (sizeof(Pair) == 4) {
      float4 a;
      uint2 b;
      unsigned c;
      asm volatile("ld.global.nc.L1::no_allocate" LDNC ".v4.f32 {%0,%1,%2,%3}, [%4];"
                   : "=f"(a.x), "=f"(a.y), "=f"(a.z), "=f"(a.w)
                   : "l"(conserved + i));
      asm volatile("ld.global.nc.L1::no_allocate" LDNC ".v2.u32 {%0,%1}, [%2];"
                   : "=r"(b.x), "=r"(b.y)
                   : "l"(leading + i));
      asm volatile("ld.global.nc.L1::no_allocate" LDNC ".u32 %0, [%1];"
                   : "=r"(c)
                   : "l"(trailing + i));
      return {{a.x, {a.y, a.z, a.w}}, {b.x, b.y}, c};
    }
#endif
    return {conserved[i], leading[i], trailing[i]};
  }

  /// Leaves the stress multiplied by the format's scale.
  SESTON_HD static Moments<Real> unpack(const Words& words) {
    Moments<Real> node{words.conserved, {}};
    Format::unpack(words.leading.first, node.stress[0], node.stress[1]);
    Format::unpack(words.leading.second, node.stress[2], node.stress[3]);
    Format::unpack(words.trailing, node.stress[4], node.stress[5]);
    return node;
  }

  SESTON_HD void store(std::size_t i, const Moments<Real>& node) const {
    const auto pair = [&](int mode) {
      return Format::pack(node.stress[mode] * Format::scale, node.stress[mode + 1] * Format::scale);
    };
    const auto& [excess, j] = node.conserved;
#if defined(__CUDA_ARCH__) && defined(STCS)
    if constexpr (sizeof(Pair) == 4) {
      __stcs((float4*)(conserved + i), float4{excess, j.x, j.y, j.z});
      __stcs((uint2*)(leading + i), uint2{pair(0), pair(2)});
      __stcs(trailing + i, pair(4));
      return;
    }
#endif
    conserved[i] = {excess, {j.x, j.y, j.z}};
    leading[i] = {pair(0), pair(2)};
    trailing[i] = pair(4);
  }
};

}  // namespace seston
