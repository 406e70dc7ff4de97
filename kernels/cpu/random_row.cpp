// Compilers do not find the x86 instruction for Philox's 32 x 32 -> 64 bit product, so here each
// word has a 64-bit lane, and that instruction is named. What a lane's upper half holds does not
// matter.
#include "kernels/cpu/random_row.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace seston::cpu {
namespace {

#ifdef __x86_64__
using Wide = std::uint64_t __attribute__((vector_size(64)));
using Narrow = std::uint64_t __attribute__((vector_size(32)));

[[gnu::target("avx512f")]] inline void multiply(Wide& lanes, std::uint32_t factor) {
  lanes = Wide(_mm512_maskz_mul_epu32(0xFF, __m512i(lanes), _mm512_set1_epi64(factor)));
}
[[gnu::target("avx2")]] inline void multiply(Narrow& lanes, std::uint32_t factor) {
  lanes = Narrow(_mm256_mul_epu32(__m256i(lanes), _mm256_set1_epi64x(factor)));
}

template <class SimdWords>
void draw_simd(const RandomStream& random, std::uint64_t first, int count, RandomRow& row) {
  constexpr int lanes = sizeof(SimdWords) / sizeof(std::uint64_t);
  const auto [stage, key] = random.halves();
  SimdWords even{};
  SimdWords third{};
  SimdWords fourth{};
  for (int lane = 0; lane < lanes; ++lane) {
    even[lane] = first + 2 * std::uint64_t(lane);
    third[lane] = stage[0];
    fourth[lane] = stage[1];
  }

  for (int x = 0; x < count; x += 2 * lanes, even += 2 * lanes) {
    std::array<std::array<SimdWords, 4>, 2> words;  // of the even nodes and the odd ones
    SESTON_UNROLL
    for (int odd = 0; odd < 2; ++odd) {
      auto& w = words[odd] = {even + odd, (even + odd) >> 32, third, fourth};
      SESTON_UNROLL
      for (std::uint32_t round = 0; round < RandomStream::rounds; ++round) {
        multiply(w[0], PHILOX_M4x32_0);
        multiply(w[2], PHILOX_M4x32_1);
        w = {w[2] >> 32 ^ w[1] ^ std::uint64_t{key[0] + round * PHILOX_W32_0}, w[2],
             w[0] >> 32 ^ w[3] ^ std::uint64_t{key[1] + round * PHILOX_W32_1}, w[0]};
      }
    }
    SESTON_UNROLL
    for (int k = 0; k < 4; ++k) {
      const SimdWords both = (words[0][k] & 0xFFFFFFFF) | words[1][k] << 32;
      std::memcpy(&row.words[k][x], &both, sizeof(both));
    }
  }
}

[[gnu::target("avx512f"), gnu::flatten]] void draw_wide(const RandomStream& random,
                                                        std::uint64_t first, int count,
                                                        RandomRow& row) {
  draw_simd<Wide>(random, first, count, row);
}
[[gnu::target("avx2"), gnu::flatten]] void draw_narrow(const RandomStream& random,
                                                       std::uint64_t first, int count,
                                                       RandomRow& row) {
  draw_simd<Narrow>(random, first, count, row);
}
#endif

}  // namespace

void draw_row(const RandomStream& random, std::uint64_t first, int count, RandomRow& row) {
#ifdef __x86_64__
  if (count > 8 && __builtin_cpu_supports("avx512f")) return draw_wide(random, first, count, row);
  if (count > 1 && __builtin_cpu_supports("avx2")) return draw_narrow(random, first, count, row);
#endif
  for (int x = 0; x < count; ++x) {
    const RandomBits bits = random(first + x);
    for (int k = 0; k < 4; ++k) row.words[k][x] = bits[k];
  }
}

}  // namespace seston::cpu
