// How a node's moments are stored, in each precision.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/fluid/half.hpp"
#include "kernels/fluid/moments.hpp"
#include "seston/state.hpp"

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

/// Calls `work` with a float or a double: the type of the precision's conserved moments.
template <class Work>
decltype(auto) with_real(Precision precision, const Work& work) {
  if (precision == Precision::full) return work(double{});
  return work(float{});
}

/// All nodes, as arrays of the widest words that a GPU loads at once.
template <class Format>
struct NodeArrays {
  using Real = typename Format::Real;
  using Pair = typename Format::Pair;
  template <std::size_t Count>
  struct alignas(std::min<std::size_t>(16, Count * sizeof(Pair))) Pairs {
    std::array<Pair, Count> pairs;
  };

  /// One node, not yet decoded.
  struct Words {
    Conserved<Real> conserved;
    Pairs<2> leading;
    Pair trailing;
    Pairs<4> kinetic;
    Pair last_kinetic;  ///< Its second half is zero.
  };

  Conserved<Real>* conserved;
  Pairs<2>* leading{};
  Pair* trailing{};
  Pairs<4>* kinetic{};  ///< Null, as is `last_kinetic`, unless the kinetic modes are stored.
  Pair* last_kinetic{};

  /// `count` must be a multiple of four, which keeps the arrays aligned.
  static NodeArrays within(std::byte* memory, std::size_t count, bool has_kinetic) {
    SESTON_ASSERT(count % 4 == 0);
    NodeArrays arrays{reinterpret_cast<Conserved<Real>*>(memory)};
    arrays.leading = reinterpret_cast<Pairs<2>*>(arrays.conserved + count);
    arrays.trailing = reinterpret_cast<Pair*>(arrays.leading + count);
    if (!has_kinetic) return arrays;
    arrays.kinetic = reinterpret_cast<Pairs<4>*>(arrays.trailing + count);
    arrays.last_kinetic = reinterpret_cast<Pair*>(arrays.kinetic + count);
    return arrays;
  }

  SESTON_HD bool has_kinetic() const { return kinetic != nullptr; }

  SESTON_HD Words fetch(std::size_t i, bool with_kinetic = false) const {
    SESTON_ASSERT(!with_kinetic || has_kinetic());
    Words words{conserved[i], leading[i], trailing[i], {}, {}};
    if (with_kinetic) {
      words.kinetic = kinetic[i];
      words.last_kinetic = last_kinetic[i];
    }
    return words;
  }

  /// Leaves all but the conserved moments multiplied by the format's scale.
  SESTON_HD static Moments<Real> unpack(const Words& words) {
    Moments<Real> node{words.conserved, {}, {}};
    Format::unpack(words.leading.pairs[0], node.stress[0], node.stress[1]);
    Format::unpack(words.leading.pairs[1], node.stress[2], node.stress[3]);
    Format::unpack(words.trailing, node.stress[4], node.stress[5]);
    SESTON_UNROLL
    for (int k = 0; k < 4; ++k)
      Format::unpack(words.kinetic.pairs[k], node.kinetic[2 * k], node.kinetic[2 * k + 1]);
    Real unused = 0;
    Format::unpack(words.last_kinetic, node.kinetic[8], unused);
    return node;
  }

  SESTON_HD void store(std::size_t i, const Moments<Real>& node, bool with_kinetic) const {
    conserved[i] = node.conserved;
    store_relaxing(i, node, with_kinetic);
  }

  /// Stores the stress and the kinetic modes.
  SESTON_HD void store_relaxing(std::size_t i, const Moments<Real>& node, bool with_kinetic) const {
    const auto pair = [](Real a, Real b) {
      return Format::pack(a * Format::scale, b * Format::scale);
    };

    const auto& s = node.stress;
    const auto& k = node.kinetic;
    leading[i] = {{pair(s[0], s[1]), pair(s[2], s[3])}};
    trailing[i] = pair(s[4], s[5]);
    if (!with_kinetic) return;
    kinetic[i] = {{pair(k[0], k[1]), pair(k[2], k[3]), pair(k[4], k[5]), pair(k[6], k[7])}};
    last_kinetic[i] = pair(k[8], 0);
  }
};

}  // namespace seston
