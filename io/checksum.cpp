// The checksum: each 32-bit word times an odd key that depends on its place.
#include "io/checksum.hpp"

#include <bit>
#include <cstring>
#include <string>

#include "io/plain_file.hpp"

namespace seston {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::size_t word_bytes = 4;

std::uint64_t padded_checksum(std::string text, std::uint64_t offset) {
  const std::size_t length = text.size();
  text.resize((length + word_bytes - 1) / word_bytes * word_bytes);
  return checksum(std::as_bytes(std::span(text)), offset) + length;
}

}  // namespace

std::uint64_t checksum(std::span<const std::byte> bytes, std::uint64_t offset) {
  constexpr std::uint32_t golden_ratio = 0x9E3779B9;
  std::uint32_t place = static_cast<std::uint32_t>(offset / word_bytes) * golden_ratio;
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < bytes.size() / word_bytes; ++i) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data() + i * word_bytes, word_bytes);
    place += golden_ratio;
    const std::uint32_t key = (place ^ (place >> 15)) | 1;
    sum += std::uint64_t{word ^ place} * key;
  }
  return sum;
}

std::uint64_t checksum(std::string_view text) { return padded_checksum(std::string(text), 0); }

std::uint64_t checksum_of_file(const std::filesystem::path& path) {
  const PlainFile file(path, PlainFile::Mode::read);
  std::string block(1 << 20, '\0');
  std::uint64_t sum = 0;
  for (std::uint64_t offset = 0;; offset += block.size()) {
    const auto filled = file.read(offset, std::as_writable_bytes(std::span(block)));
    if (filled.empty()) return sum;
    sum += padded_checksum(block.substr(0, filled.size()), offset);
  }
}

}  // namespace seston
