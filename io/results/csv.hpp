// The syntax of CSV files (RFC 4180), with any kind of line end.
#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <vector>

namespace seston {

/// The names, quoted where need be, between commas.
std::string csv_header(const std::vector<std::string>& columns);

struct CsvRecord {
  std::vector<std::string> cells{};  ///< Without their quotes.
  std::int64_t line = 0;             ///< Where it begins, counted from 1.
  std::uint64_t end = 0;             ///< The offset of the byte after it.
  bool has_line_end = false;
  bool has_open_quote = false;  ///< The file ends within quotation marks.
};

class CsvReader {
 public:
  explicit CsvReader(std::istream& stream) : bytes_(*stream.rdbuf()) {}

  /// The next record that has any text in a cell. A byte order mark is skipped.
  std::optional<CsvRecord> next();

  /// The number of the line that has been reached.
  std::int64_t lines() const { return line_; }

 private:
  CsvRecord read_record();
  bool skip(char letter);

  std::streambuf& bytes_;
  std::int64_t line_ = 1;
  std::uint64_t offset_ = 0;
};

}  // namespace seston
