// Appending to a CSV file, and finding where to take it up again.
#include "io/results/table_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <limits>

#include "io/ranks.hpp"
#include "seston/error.hpp"

namespace seston {
namespace {

/// The complete lines of a table, up to some step.
struct Prefix {
  std::string header;
  std::uint64_t size = 0;
  std::int64_t last_step = -1;
};

Prefix scan(const std::filesystem::path& path, std::int64_t until) {
  std::ifstream stream(path, std::ios::binary);
  Prefix prefix;
  std::uint64_t size = 0;
  for (std::string line; std::getline(stream, line) && !stream.eof();) {
    if (size == 0) {
      prefix.header = line.substr(line.starts_with("\xEF\xBB\xBF") ? 3 : 0);
      if (prefix.header.ends_with('\r')) prefix.header.pop_back();
      prefix.size = line.size() + 1;
    }
    size += line.size() + 1;
    std::int64_t step = 0;
    if (std::from_chars(line.data(), line.data() + line.size(), step).ec != std::errc{}) continue;
    if (step > until) break;
    prefix.size = size;
    prefix.last_step = step;
  }
  if (!stream.is_open() || stream.bad()) throw RunError("cannot read " + path.string());
  return prefix;
}

std::string as_field(const std::string& name) {
  if (name.find_first_of(",\"\r\n") == std::string::npos) return name;
  std::string text = "\"";
  for (const char letter : name) text.append(letter == '"' ? 2 : 1, letter);
  return text + '"';
}

}  // namespace

std::string csv_header(const std::vector<std::string>& columns) {
  std::vector<std::string> fields(columns.size());
  std::ranges::transform(columns, fields.begin(), as_field);
  return fmt::format("{}", fmt::join(fields, ","));
}

std::int64_t TableFile::cut_back(const std::filesystem::path& path, std::int64_t step,
                                 MPI_Comm ranks) {
  return on_first_rank(ranks, [&]() -> std::int64_t {
    if (!is_present(path)) return -1;
    const Prefix kept = scan(path, step);
    PlainFile(path, PlainFile::Mode::update).resize(kept.size);
    return kept.last_step;
  });
}

TableFile::TableFile(const std::filesystem::path& path, const std::vector<std::string>& columns,
                     MPI_Comm ranks)
    : ranks_(ranks) {
  const std::string header = "step," + csv_header(columns);
  last_step_ = on_first_rank(ranks, [&] {
    size_ = file_.emplace(path, PlainFile::Mode::update).size();
    if (size_ == 0) append_line(header);
    const Prefix prefix = scan(path, std::numeric_limits<std::int64_t>::max());
    if (prefix.header != header) {
      throw InputError(
          fmt::format("{} has the columns\n  {}\nand this run writes\n  {}\n"
                      "Move it away to go on in a new file.",
                      path.string(), prefix.header, header));
    }
    return prefix.last_step;
  });
}

void TableFile::append_line(const std::string& line) {
  const std::string text = line + '\n';
  try {
    file_->write(size_, std::as_bytes(std::span(text)));
  } catch (const RunError&) {
    file_->resize(size_);  // Half a number would pass for a whole one.
    throw;
  }
  size_ += text.size();
}

void TableFile::append(std::int64_t step, const std::vector<double>& values) {
  on_first_rank(ranks_, [&] { append_line(fmt::format("{},{}", step, fmt::join(values, ","))); });
  last_step_ = step;
}

void TableFile::commit() {
  on_first_rank(ranks_, [&] { file_->sync(); });
}

}  // namespace seston
