#include "io/results/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace seston {
namespace {

std::string trimmed(const std::string& cell) {
  const std::size_t first = cell.find_first_not_of(" \t");
  if (first == std::string::npos) return "";
  return cell.substr(first, cell.find_last_not_of(" \t") + 1 - first);
}

/// The start of a cell, fit for a message.
std::string excerpt(std::string cell) {
  constexpr std::size_t longest = 40;
  if (cell.size() > longest) cell.replace(longest, std::string::npos, "...");
  std::ranges::replace_if(
      cell, [](unsigned char letter) { return letter != '\t' && std::isprint(letter) == 0; }, '?');
  return '"' + cell + '"';
}

std::optional<double> number_in(const std::string& cell) {
  double value = 0;
  const char* const end = cell.data() + cell.size();
  const auto result = std::from_chars(cell.data() + (cell.starts_with('+') ? 1 : 0), end, value);
  return result.ptr == end && result.ec == std::errc{} ? std::optional(value) : std::nullopt;
}

bool has_zero_bytes(const CsvRecord& record) {
  return std::ranges::any_of(
      record.cells, [](const std::string& cell) { return cell.find('\0') != std::string::npos; });
}

}  // namespace

TableReader::TableReader(std::istream& stream, std::string name)
    : csv_(stream), name_(std::move(name)) {
  const std::optional<CsvRecord> first = csv_.next();
  if (!first) return;
  const bool has_one_line = !first->has_line_end && csv_.lines() == 1;
  if (has_one_line && std::string_view("step").starts_with(first->cells[0])) return;
  if (first->has_open_quote) throw error(first->line, "a quotation mark is not closed");
  header_ = *first;
  const std::optional<std::size_t> step_column = find({"step"}).front();
  if (!step_column) {
    throw error(header_.line,
                fmt::format("{} is not the header, which has the column \"step\". The file must "
                            "begin with the header, be in UTF-8 and have commas between its cells",
                            excerpt(csv_header(header_.cells))));
  }
  step_column_ = *step_column;
}

InputError TableReader::error(std::int64_t line, const std::string& problem) const {
  return InputError{fmt::format("{}:{}: {}. Mend the file, or move it away to go on in a new one.",
                                name_, line, problem)};
}

std::vector<std::optional<std::size_t>> TableReader::find(
    const std::vector<std::string>& columns) const {
  std::vector<std::optional<std::size_t>> found;
  for (const std::string& column : columns) {
    std::optional<std::size_t> place;
    for (std::size_t i = 0; i < header_.cells.size() && !place; ++i) {
      if (trimmed(header_.cells[i]) == trimmed(column) && std::ranges::count(found, i) == 0)
        place = i;
    }
    found.push_back(place);
  }
  return found;
}

std::optional<TableRow> TableReader::next() {
  while (std::optional<CsvRecord> record = csv_.next()) {
    if (record->has_open_quote) throw error(record->line, "a quotation mark is not closed");
    const bool is_cut_off = !record->has_line_end && (record->cells.size() < header_.cells.size() ||
                                                      !number_in(trimmed(record->cells.back())));
    if (!is_cut_off && !has_zero_bytes(*record)) return parse(std::move(*record));
  }
  return std::nullopt;
}

TableRow TableReader::parse(CsvRecord record) {
  TableRow row{std::move(record)};
  if (row.cells.size() != header_.cells.size()) {
    throw error(row.line,
                fmt::format("the header has {} cells, but the row that begins with {} has {}",
                            header_.cells.size(), excerpt(row.cells[0]), row.cells.size()));
  }
  for (std::string& cell : row.cells) {
    cell = trimmed(cell);
    if (cell.empty() || cell == "NA") cell = "nan";  // as pandas and R write it
    const std::optional<double> value = number_in(cell);
    if (!value) {
      throw error(row.line, fmt::format("{} in the column {} is not a number such as -1234.5",
                                        excerpt(cell), excerpt(header_.cells[row.values.size()])));
    }
    row.values.push_back(*value);
  }
  const double step = row.values[step_column_];
  if (!(step >= 0 && step < 0x1p62) || step != std::floor(step)) {
    throw error(row.line, fmt::format("{} is not a step", excerpt(row.cells[step_column_])));
  }
  row.step = static_cast<std::int64_t>(step);
  if (row.step <= last_step_) {
    throw error(row.line, fmt::format("step {} follows step {}, but the steps must ascend",
                                      row.step, last_step_));
  }
  row.cells[step_column_] = std::to_string(last_step_ = row.step);
  return row;
}

}  // namespace seston
