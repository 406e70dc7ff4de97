// Reads a table of numbers by step, as Seston wrote it or as another program saved it again.
#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "io/results/csv.hpp"
#include "seston/error.hpp"

namespace seston {

struct TableRow : CsvRecord {
  std::int64_t step = 0;
  std::vector<double> values{};  ///< The cells as numbers. A missing value's cell is "nan".
};

/// Throws InputError, with the line, for anything that is not such a table.
class TableReader {
 public:
  /// Reads the header. Messages call the table `name`.
  TableReader(std::istream& stream, std::string name);

  /// Has no cells if the file is empty, or ends within the header.
  const CsvRecord& header() const { return header_; }

  /// The steps ascend. Skips what a crash leaves: zero bytes, or a last row that lacks cells.
  std::optional<TableRow> next();

  /// Where each of `columns` is in the header, if it is.
  std::vector<std::optional<std::size_t>> find(const std::vector<std::string>& columns) const;

  InputError error(std::int64_t line, const std::string& problem) const;

 private:
  TableRow parse(CsvRecord record);

  CsvReader csv_;
  std::string name_;
  CsvRecord header_;
  std::size_t step_column_ = 0;
  std::int64_t last_step_ = -1;
};

}  // namespace seston
