// The one random number generator: Philox4x32-7, keyed on seed, purpose, step and subject.
//
// Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3", SC11 (2011).
#pragma once

#define R123_USE_SSE 0
#ifdef __CUDA_ARCH__
#define R123_USE_MULHILO32_MULHI_INTRIN 1
#define R123_MULHILO32_MULHI_INTRIN __umulhi
#endif
#include <Random123/philox.h>

#include <array>
#include <cstdint>
#include <optional>

#include "kernels/core/portable.hpp"

namespace seston {

/// Everything that random numbers are drawn for. The numbers are part of the checkpoint format.
enum class Purpose : std::uint8_t {
  fluid_noise = 0,
  friction_noise = 1,
  fluid_start = 2,
  start_velocity = 3,
  start_position = 4,
  chain_walk = 5,
  sphere_pack = 6,
  turning_noise = 7,
  start_heading = 8,
  sphere_start = 9,
  sphere_motion = 10,
  fluid_probes = 11,
  inlet_noise = 12,
};

using RandomBits = std::array<std::uint32_t, 4>;

/// The random numbers of one purpose at one step. The step must be below 2^56.
class RandomStream {
 public:
  static constexpr unsigned rounds = 7;

  SESTON_HD RandomStream(std::uint64_t seed, Purpose purpose, std::uint64_t step)
      : seed_(seed), stage_(step | std::uint64_t{static_cast<std::uint8_t>(purpose)} << 56) {
    SESTON_ASSERT(step >> 56 == 0);
  }

  /// The bits of one subject: a global node number or a particle id.
  SESTON_HD RandomBits operator()(std::uint64_t subject) const {
    const philox4x32_ctr_t counter{
        {low(subject), low(subject >> 32), low(stage_), low(stage_ >> 32)}};
    const auto bits = philox4x32_R(rounds, counter, {{low(seed_), low(seed_ >> 32)}});
    return {bits.v[0], bits.v[1], bits.v[2], bits.v[3]};
  }

  /// The last two words of the counter, and the key.
  std::array<std::array<std::uint32_t, 2>, 2> halves() const {
    return {{{low(stage_), low(stage_ >> 32)}, {low(seed_), low(seed_ >> 32)}}};
  }

 private:
  SESTON_HD static std::uint32_t low(std::uint64_t word) {
    return static_cast<std::uint32_t>(word);
  }

  std::uint64_t seed_;
  std::uint64_t stage_;
};

/// One of a word's four bytes less 127.5, so with a mean of exactly zero.
SESTON_HD float centred_byte(std::uint32_t word, int byte) {
#ifdef __CUDA_ARCH__
  // The byte goes straight into the digits of 2^15, which saves a conversion.
  return __uint_as_float(__byte_perm(word, 0x47000000, 0x7404 + 16 * byte)) - (0x1p15F + 127.5F);
#else
  return static_cast<float>(static_cast<int>(word >> 8 * byte & 255)) - 127.5F;
#endif
}
inline constexpr double byte_variance = (256.0 * 256.0 - 1) / 12;

/// The sum of a word's four centred bytes, which is close to Gaussian.
SESTON_HD float sum_of_bytes(std::uint32_t word) {
  const std::uint32_t pairs = (word & 0x00FF00FF) + (word >> 8 & 0x00FF00FF);
  return static_cast<float>(static_cast<int>((pairs & 0xFFFF) + (pairs >> 16)) - 510);
}
SESTON_HD Float3 byte_sum_vector(const RandomBits& bits) {
  return {sum_of_bytes(bits[0]), sum_of_bytes(bits[1]), sum_of_bytes(bits[2])};
}
inline constexpr double byte_sum_variance = 4 * byte_variance;

/// Uniform in the open interval (0, 1).
SESTON_HD double uniform(std::uint32_t word) { return (word + 0.5) * 0x1p-32; }
SESTON_HD Double3 uniform_vector(const RandomBits& bits) {
  return {uniform(bits[0]), uniform(bits[1]), uniform(bits[2])};
}

/// Zero mean and unit variance, as a sum of 12 uniform numbers. Unlike a formula with a logarithm,
/// this gives the same bits everywhere.
SESTON_HD double gaussian(const RandomBits& bits) {
  std::uint32_t sum = 0;
  SESTON_UNROLL
  for (const std::uint32_t word : bits) sum += (word & 1023) + (word >> 10 & 1023) + (word >> 22);
  return (sum - 6 * 1023.0) / sqrt(1024.0 * 1024.0 - 1);
}

/// A unit vector from the first three words, or none if they must be drawn again. For the host.
inline std::optional<Double3> try_direction(const RandomBits& bits) {
  const Double3 point = uniform_vector(bits) * 2 - Double3{1, 1, 1};
  if (dot(point, point) > 1) return std::nullopt;
  return point / std::sqrt(dot(point, point));
}

inline Double3 random_direction(std::uint64_t seed, Purpose purpose, std::uint64_t subject) {
  for (std::uint64_t attempt = 0;; ++attempt)
    if (const auto found = try_direction(RandomStream(seed, purpose, attempt)(subject)))
      return *found;
}

}  // namespace seston
