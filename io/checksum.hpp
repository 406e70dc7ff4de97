// A checksum that can be taken over the parts of an array in any order, and added up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace seston {

/// The checksum of `bytes`, which lie `offset` bytes into an array. Both are whole 32-bit words.
/// Parts add up modulo 2^64 to the checksum of the array. docs/checkpoint.md has the formula.
std::uint64_t checksum(std::span<const std::byte> bytes, std::uint64_t offset);

/// The checksum of a text of any length, with its length.
std::uint64_t checksum(std::string_view text);

/// The checksum of a file's contents, with its length. Throws RunError if it cannot be read.
std::uint64_t checksum_of_file(const std::filesystem::path& path);

}  // namespace seston
