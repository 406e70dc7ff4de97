// Streams a data file, plain or gzipped, as lines of words, without blank lines and comments.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "seston/error.hpp"
#include "seston/vec3.hpp"

struct gzFile_s;

namespace seston::lammps {

/// An error that reads "melt.data:12: PROBLEM".
InputError error_at(const std::filesystem::path& file, std::int64_t line, std::string_view problem);

std::optional<std::int64_t> to_integer(std::string_view word);
std::optional<double> to_real(std::string_view word);  ///< Empty unless finite.

class Lines {
 public:
  /// Starts at the first line with a word after the title. Throws InputError, as all members may.
  explicit Lines(std::filesystem::path file) : Lines(std::move(file), 0, 1) {}

  /// A second reader that starts at the next line.
  Lines look_ahead() const { return {file_, offset_ + static_cast<std::int64_t>(next_), number_}; }

  void advance();

  bool at_end() const { return words_.empty(); }

  /// Whether this line belongs to a section or the header, rather than starting a section.
  bool at_row() const;

  std::int64_t number() const { return number_; }
  std::size_t size() const { return words_.size(); }
  std::string_view word(std::size_t column) const { return words_[column]; }
  std::string_view comment() const { return comment_; }

  /// The words from `column` on, with single spaces between them.
  std::string phrase(std::size_t column = 0) const;

  /// The number in `column`. Messages call it `name`.
  double real(std::size_t column, std::string_view name) const;
  std::int64_t integer(std::size_t column, std::string_view name, std::int64_t low,
                       std::int64_t high) const;

  /// The three numbers from `column` on.
  Double3 vector(std::size_t column, std::string_view name) const {
    return {real(column, name), real(column + 1, name), real(column + 2, name)};
  }

  InputError error(std::string_view problem) const { return error_at(file_, number_, problem); }

 private:
  Lines(std::filesystem::path file, std::int64_t offset, std::int64_t line_number);

  InputError unreadable(std::string_view cause) const;
  void refill();
  bool read_line();

  std::filesystem::path file_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> stream_;
  std::string buffer_;
  std::int64_t offset_;   ///< The buffer's position in the uncompressed text.
  std::size_t next_ = 0;  ///< The next line's position in the buffer.
  std::int64_t number_;
  std::vector<std::string_view> words_;
  std::string_view comment_;
};

}  // namespace seston::lammps
