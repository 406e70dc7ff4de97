// Collision and streaming of a region of nodes. The loops are in kernels/cpu/ and kernels/cuda/.
#pragma once

#include <vector>

#include "kernels/core/device.hpp"
#include "kernels/core/device_flags.hpp"
#include "kernels/fluid/format.hpp"
#include "kernels/fluid/lattice.hpp"
#include "kernels/fluid/link_mask.hpp"
#include "kernels/fluid/stabilized_collision.hpp"

namespace seston {

/// Adds a small amount so that its rounding averages out. `dither` is uniform between -1/2 and 1/2.
SESTON_HD float add_dithered(float value, float amount, float dither) {
  const auto power = bit_cast<float>(bit_cast<std::uint32_t>(value) & 0x7F800000);
  return value + fma(dither * 0x1p-23F, power, amount);
}
SESTON_HD double add_dithered(double value, double amount, double /*dither*/) {
  return value + amount;
}

/// What an update handles besides the collision. Each includes those before it.
enum class Extras { none, force, walls };

template <class NodeFormat, bool Thermal, bool Kinetic, bool Stabilized = false>
struct FluidUpdate {
  using Format = NodeFormat;
  using Real = typename Format::Real;
  static constexpr bool is_thermal = Thermal;
  static constexpr bool is_kinetic = Kinetic;
  static constexpr bool is_stabilized = Stabilized;
  static_assert(!Stabilized || (Thermal && Kinetic));

  NodeArrays<Format> source;
  NodeArrays<Format> target;
  Lattice lattice;
  Collision<Real> collision;
  RandomStream random;
  Vec3<Real> force;
  std::uint32_t step;  ///< The low 32 bits of the step number.
  DeviceFlags flags;
  const std::uint32_t* link_masks;  ///< Null without walls. Solid nodes stay zero.
  Real kT = 0;
  Real max_excess = 0.5;
  Real max_speed_squared = mach_limit * mach_limit * sound_speed_squared;

  /// In 32 bits a flow stalls once its change in a step is rounded away, unless noise or a dither
  /// stirs the last bits. Thermal noise below this may be too weak for that.
  static constexpr bool may_stall = std::is_same_v<Format, SingleFormat>;
  static constexpr double min_stirring_kT = 1e-9;

  /// Calls `work` with the extras as a compile-time constant. Only the regularised collision is
  /// compiled for Extras::none. Away from walls, Extras::force and Extras::walls give the same
  /// bits.
  template <class Work>
  void with_extras(bool has_walls_here, const Work& work) const {
    if (has_walls_here) return work(std::integral_constant<Extras, Extras::walls>{});
    if constexpr (!Kinetic) {
      if (link_masks == nullptr && force == Vec3<Real>{} && (!may_stall || kT > min_stirring_kT))
        return work(std::integral_constant<Extras, Extras::none>{});
    }
    work(std::integral_constant<Extras, Extras::force>{});
  }

  /// A node's post-collision populations, given the low 32 bits of its number and its random bits.
  /// The body force is added to its momentum, which is exact-difference forcing (Kupershtokh,
  /// Medvedev and Karpov, Comput. Math. Appl. 58, 965, 2009).
  template <bool Forced, bool IsStabilized = Stabilized>
  SESTON_HD Populations<Real> emit(const typename NodeArrays<Format>::Words& words,
                                   std::uint32_t number, const RandomBits& bits) const {
    Moments<Real> node = source.unpack(words);
    if constexpr (Forced) {
      // Multiples of an irrational number fill the interval evenly, over the nodes and over time.
      const auto phase = static_cast<std::int32_t>(number * 0xC13FA9A9 + step * 0x9E3779B9);
      const Real dither = Real(phase >> 8 | 1) * Real(0x1p-24);
      Vec3<Real>& j = node.conserved.momentum;
      Vec3<Real> amount = force;
      if constexpr (may_stall) {
        // Populations are rounded at the size of the largest moment. This spans 32 of its last
        // bits.
        const Real largest = std::max(std::max(std::abs(node.conserved.excess), std::abs(j.x)),
                                      std::max(std::abs(j.y), std::abs(j.z)));
        const Real stir = largest * dither * (kT > min_stirring_kT ? 0 : 0x1p-18F);
        amount += Vec3<Real>{stir, stir, stir};
      }
      SESTON_UNROLL
      for (int a = 0; a < 3; ++a) j[a] = add_dithered(j[a], amount[a], dither);
    }
    if constexpr (IsStabilized) {
      return StabilizedCollision<Real>(collision, Format::scale, kT)(node, bits);
    } else if constexpr (Thermal) {
      const NodeNoise<Real> noise{bits, sqrt(1 + node.conserved.excess)};
      return collide<Kinetic>(node, collision, noise);
    } else {
      return collide<Kinetic>(node, collision, NoNoise{});
    }
  }

  /// Whether the node's speed and density are valid. False for a NaN.
  SESTON_HD bool is_within_limits(const Conserved<Real>& node) const {
    const Real density = 1 + node.excess;
    const bool is_slow = squared(node.momentum) < max_speed_squared * density * density;
    const bool is_near_rest_density = std::abs(node.excess) < max_excess;
    return is_slow && is_near_rest_density;
  }

  SESTON_HD void report(const Conserved<Real>& node, const Int3& local) const {
    const Real density = 1 + node.excess;
    const auto speed_squared = float(squared(node.momentum * reciprocal(density)));
    const bool is_slow = speed_squared < max_speed_squared;
    flags.raise(is_slow ? FaultKind::fluid_compressed : FaultKind::fluid_too_fast,
                is_slow ? float(density) : speed_squared, lattice.number(local));
  }
};

/// A region cut into columns of x by y nodes and z planes, for one block of threads or CPU thread
/// each. A column also collides the nodes around it, so wide ones waste less.
struct Columns {
  Region region;
  Int3 size;
  bool has_walls = false;

  SESTON_HD Int3 counts() const {
    return {(region.size.x - 1) / size.x + 1, (region.size.y - 1) / size.y + 1,
            (region.size.z - 1) / size.z + 1};
  }

  SESTON_HD Region column(const Int3& which) const {
    const Int3 first = region.first + which * size;
    const Int3 left = region.end() - first;
    return {first, {std::min(size.x, left.x), std::min(size.y, left.y), std::min(size.z, left.z)}};
  }
};

namespace cpu {
Columns fluid_columns(const Region& region, bool has_walls);
template <class Update>
void update_fluid(const Columns& columns, const Update& update);
}  // namespace cpu

namespace cuda {
/// Candidates for the column shape on the current GPU, the most promising first.
template <class Update>
std::vector<Columns> fluid_columns(const Region& region, bool has_walls);
template <class Update>
void update_fluid(Device& device, const Columns& columns, const Update& update);
}  // namespace cuda

/// The column shapes that the autotuner tries. All give the same bits.
template <class Update>
std::vector<Columns> fluid_columns(const Device& device, const Region& region, bool has_walls) {
  if constexpr (has_cuda) {
    if (device.is_gpu()) return cuda::fluid_columns<Update>(region, has_walls);
  }
  return {cpu::fluid_columns(region, has_walls)};
}

template <class Update>
void update_fluid(Device& device, const Columns& columns, const Update& update) {
  if constexpr (has_cuda) {
    if (device.is_gpu()) return cuda::update_fluid(device, columns, update);
  }
  cpu::update_fluid(columns, update);
}

}  // namespace seston

/// Applies a macro to each kind of update.
#define SESTON_EACH_FLUID_UPDATE_OF(APPLY, KINETIC) \
  APPLY(FluidUpdate<MixedFormat, true, KINETIC>);   \
  APPLY(FluidUpdate<MixedFormat, false, KINETIC>);  \
  APPLY(FluidUpdate<SingleFormat, true, KINETIC>);  \
  APPLY(FluidUpdate<SingleFormat, false, KINETIC>); \
  APPLY(FluidUpdate<DoubleFormat, true, KINETIC>);  \
  APPLY(FluidUpdate<DoubleFormat, false, KINETIC>)
#define SESTON_EACH_FLUID_UPDATE(APPLY)               \
  APPLY(FluidUpdate<MixedFormat, true, true, true>);  \
  APPLY(FluidUpdate<SingleFormat, true, true, true>); \
  APPLY(FluidUpdate<DoubleFormat, true, true, true>); \
  SESTON_EACH_FLUID_UPDATE_OF(APPLY, false);          \
  SESTON_EACH_FLUID_UPDATE_OF(APPLY, true)
