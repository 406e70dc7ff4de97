// The checksum adds up over parts, and notices the usual kinds of damage.
#include "io/checksum.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <vector>

#include "scratch_folder.hpp"

namespace seston {
namespace {

std::uint64_t sum_of(std::span<const std::uint32_t> words, std::size_t first = 0) {
  return checksum(std::as_bytes(words), 4 * first);
}

std::vector<std::uint32_t> random_words(std::size_t count) {
  std::vector<std::uint32_t> words(count);
  std::ranges::generate(words, std::mt19937(7));
  return words;
}

TEST(Checksum, PartsAddUpWhereverTheArrayIsCut) {
  const auto words = random_words(100);
  const std::span all(words);
  for (std::size_t cut = 0; cut <= words.size(); ++cut) {
    EXPECT_EQ(sum_of(all.first(cut)) + sum_of(all.subspan(cut), cut), sum_of(all));
  }
}

TEST(Checksum, EveryFlippedBitAndEverySwapGivesAnotherSum) {
  auto words = random_words(64);
  std::set<std::uint64_t> sums{sum_of(words)};
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (int bit = 0; bit < 32; ++bit) {
      words[i] ^= 1U << bit;
      EXPECT_TRUE(sums.insert(sum_of(words)).second);
      words[i] ^= 1U << bit;
    }
    for (std::size_t j = 0; j < i; ++j) {
      std::swap(words[i], words[j]);
      EXPECT_TRUE(sums.insert(sum_of(words)).second);
      std::swap(words[i], words[j]);
    }
  }
}

TEST(Checksum, NoticesDataThatMovedByFourGibibytes) {
  const auto words = random_words(16);
  EXPECT_NE(sum_of(words), sum_of(words, std::size_t{1} << 30));
}

TEST(Checksum, OfATextCoversItsLength) {
  EXPECT_NE(checksum(std::string_view("ab")), checksum(std::string_view("ab\0", 3)));
}

TEST(Checksum, OfAFileIsThatOfItsText) {
  const ScratchFolder folder;
  const auto words = random_words(600'000);
  const std::string text(reinterpret_cast<const char*>(words.data()), 4 * words.size() - 1);
  put_contents(folder / "file", text);
  EXPECT_EQ(checksum_of_file(folder / "file"), checksum(text));
}

}  // namespace
}  // namespace seston
