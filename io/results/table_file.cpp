// Appending to a CSV file, and taking it up again.
#include "io/results/table_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#include "decomposition/communicator.hpp"
#include "io/results/table_reader.hpp"

namespace seston {
namespace {

/// A table that is open for reading.
struct StoredTable {
  explicit StoredTable(const FilePath& path)
      : file(path, PlainFile::Mode::read),
        stream(file.link(), std::ios::binary),
        reader(stream, path.string()) {}

  PlainFile file;
  std::ifstream stream;
  TableReader reader;
};

std::vector<std::string> with_step(std::vector<std::string> columns) {
  columns.insert(columns.begin(), "step");
  return columns;
}

/// Where each of `columns` is in a table, which must have no others.
std::vector<std::optional<std::size_t>> match_columns(const TableReader& table,
                                                      const std::vector<std::string>& columns) {
  const CsvRecord& header = table.header();
  auto places = table.find(columns);
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    if (std::ranges::count(places, i) > 0) continue;
    throw table.error(header.line,
                      fmt::format("column {}, \"{}\", is not one of this run's columns, {}", i + 1,
                                  header.cells[i], csv_header(columns)));
  }
  return places;
}

void require_all_columns(const TableReader& table, const std::vector<std::string>& columns) {
  const auto places = table.find(columns);
  const auto missing = std::ranges::find(places, std::optional<std::size_t>{});
  if (table.header().cells.empty() || missing == places.end()) return;
  throw table.error(table.header().line,
                    fmt::format("it lacks \"{}\" among this run's columns, {}",
                                columns[missing - places.begin()], csv_header(columns)));
}

/// A row as TableFile::last_row() gave it, or none.
class KnownRow {
 public:
  explicit KnownRow(const std::string& text) {
    std::istringstream stream(text);
    TableReader table(stream, "the checkpoint's row");
    columns_ = table.header().cells;
    row_ = table.next();
  }

  /// Without a line break after it, a row's last number may have been cut off.
  bool shows_whole(const TableRow& row) const {
    return row.has_line_end ||
           (row_ && row_->step == row.step && row_->values.back() == row.values.back());
  }

  /// A spreadsheet may have rounded the values to three digits. Another run's differ by far more.
  void require_agreement(const TableReader& table, const TableRow& row) const {
    if (!row_ || row_->step != row.step) return;
    const auto places = table.find(columns_);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const double known = row_->values[i];
      if (places[i] && std::abs(row.values[*places[i]] - known) > 0.01 * std::abs(known)) {
        throw table.error(
            row.line,
            fmt::format("{} is {} at step {}, where the checkpoint's run wrote {}. This is "
                        "another run's table, or it has lost digits",
                        columns_[i], row.cells[*places[i]], row.step, row_->cells[i]));
      }
    }
  }

 private:
  std::vector<std::string> columns_;
  std::optional<TableRow> row_;
};

std::span<const std::byte> bytes_of(const std::string& text) {
  return std::as_bytes(std::span(text));
}

}  // namespace

void TableFile::check(const FilePath& path, const TableExpectation& expected,
                      const Communicator& ranks) {
  ranks.on_first_rank([&] {
    StoredTable stored(path);
    TableReader& table = stored.reader;
    if (!expected.columns.empty()) match_columns(table, with_step(expected.columns));
    if (!expected.may_lack_columns) require_all_columns(table, with_step(expected.columns));

    const KnownRow known(expected.known_row);
    while (const std::optional<TableRow> row = table.next()) {
      if (known.shows_whole(*row)) {
        known.require_agreement(table, *row);
      } else if (row->step < expected.first_new_step) {
        throw table.error(row->line,
                          "the last number may be incomplete, as no line break follows it");
      }
    }
  });
}

std::int64_t TableFile::truncate(const FilePath& path, std::int64_t step,
                                 const std::string& known_row, const Communicator& ranks) {
  return ranks.on_first_rank([&] {
    StoredTable stored(path);
    const KnownRow known(known_row);
    TableRow last{{.end = stored.reader.header().end}, -1};
    while (std::optional<TableRow> row = stored.reader.next()) {
      if (row->step <= step && known.shows_whole(*row)) last = std::move(*row);
    }
    PlainFile(path, PlainFile::Mode::update).resize(last.end);
    return last.step;
  });
}

TableFile::TableFile(FilePath path, const std::vector<std::string>& columns,
                     const Communicator& ranks)
    : path_(std::move(path)), ranks_(ranks), header_(csv_header(with_step(columns)) + '\n') {
  ranks.on_first_rank([&] { open(with_step(columns)); });
  last_step_ = ranks.on_first_rank([&] { return last_step_; });
}

void TableFile::open(const std::vector<std::string>& columns) {
  const FilePath copy_path = draft_of(path_);
  copy_.emplace(copy_path, PlainFile::Mode::update);
  remove_file(copy_path);
  copy_->write(0, bytes_of(header_));
  size_ = header_.size();
  if (is_present(path_)) copy_rows(columns);

  file_.emplace(path_, PlainFile::Mode::update);
  if (file_->size() == size_ && file_->starts_with(*copy_)) return;
  replace_with_copy(path_, *copy_);
  file_.emplace(path_, PlainFile::Mode::update);
}

void TableFile::copy_rows(const std::vector<std::string>& columns) {
  StoredTable stored(path_);
  const auto places = match_columns(stored.reader, columns);
  while (const std::optional<TableRow> row = stored.reader.next()) {
    last_line_.clear();
    for (const auto& place : places) last_line_.append(place ? row->cells[*place] : "nan") += ',';
    last_line_.back() = '\n';
    last_step_ = row->step;
    copy_->write(size_, bytes_of(last_line_));
    size_ += last_line_.size();
  }
}

void TableFile::restore_if_changed() {
  if (file_->is_at(path_) && file_->size() == size_) return;
  warn(restore_file(path_, *copy_));
  file_.emplace(path_, PlainFile::Mode::update);
}

void TableFile::append(std::int64_t step, const std::vector<double>& values) {
  ranks_.on_first_rank([&] {
    restore_if_changed();
    const std::string line = fmt::format("{},{}\n", step, fmt::join(values, ","));
    try {
      for (auto* file : {&copy_, &file_}) (*file)->write(size_, bytes_of(line));
    } catch (const RunError&) {
      // Half a number would pass for a whole one.
      for (auto* file : {&copy_, &file_}) (*file)->resize(size_);
      throw;
    }
    size_ += line.size();
    last_line_ = line;
  });
  last_step_ = step;
}

std::string TableFile::last_row() const {
  return ranks_.on_first_rank([&] { return last_line_.empty() ? "" : header_ + last_line_; });
}

void TableFile::publish() {
  ranks_.on_first_rank([&] {
    refresh_names(path_.folder().actual());
    restore_if_changed();
  });
}

void TableFile::commit() {
  publish();
  ranks_.on_first_rank([&] { file_->sync(); });
}

}  // namespace seston
