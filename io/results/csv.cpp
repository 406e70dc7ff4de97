#include "io/results/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>

namespace seston {
namespace {

std::string as_field(const std::string& name) {
  if (name.find_first_of(",\"\r\n") == std::string::npos) return name;
  std::string text = "\"";
  for (const char letter : name) text.append(letter == '"' ? 2 : 1, letter);
  return text + '"';
}

bool is_blank(const std::string& cell) {
  return cell.find_first_not_of(" \t") == std::string::npos;
}

}  // namespace

std::string csv_header(const std::vector<std::string>& columns) {
  std::vector<std::string> fields(columns.size());
  std::ranges::transform(columns, fields.begin(), as_field);
  return fmt::format("{}", fmt::join(fields, ","));
}

bool CsvReader::skip(char letter) {
  if (bytes_.sgetc() != static_cast<unsigned char>(letter)) return false;
  bytes_.sbumpc();
  ++offset_;
  return true;
}

CsvRecord CsvReader::read_record() {
  CsvRecord record{.cells = {""}, .line = line_};
  bool& is_quoted = record.has_open_quote;
  for (int letter = 0; !record.has_line_end && (letter = bytes_.sbumpc()) != EOF;) {
    ++offset_;
    if (letter == '"' && !(is_quoted && skip('"'))) {
      is_quoted = !is_quoted;
    } else if (letter == ',' && !is_quoted) {
      record.cells.emplace_back();
    } else if ((letter == '\n' || letter == '\r') && !is_quoted) {
      if (letter == '\r') skip('\n');
      record.has_line_end = true;
      ++line_;
    } else {
      record.cells.back() += static_cast<char>(letter);
      if (letter == '\n') ++line_;
      if (offset_ == 3 && record.cells.back() == "\xEF\xBB\xBF") record.cells.back().clear();
    }
  }
  record.end = offset_;
  return record;
}

std::optional<CsvRecord> CsvReader::next() {
  while (bytes_.sgetc() != EOF) {
    CsvRecord record = read_record();
    if (!std::ranges::all_of(record.cells, is_blank)) return record;
  }
  return std::nullopt;
}

}  // namespace seston
