// Splits a data file into lines and words, through a buffer of fixed size.
#include "io/lammps/lines.hpp"

#include <fmt/ranges.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <utility>

namespace seston::lammps {
namespace {

constexpr std::size_t longest_line = 1 << 16;
constexpr std::size_t buffer_bytes = 1 << 20;

template <class T>
std::optional<T> to_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  T number{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return number;
}

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\f'; }
bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

}  // namespace

InputError error_at(const std::filesystem::path& file, std::int64_t line,
                    std::string_view problem) {
  return InputError{fmt::format("{}:{}: {}", file.string(), line, problem)};
}

std::optional<std::int64_t> to_integer(std::string_view word) {
  return to_number<std::int64_t>(word);
}

std::optional<double> to_real(std::string_view word) {
  const auto number = to_number<double>(word);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

Lines::Lines(std::filesystem::path file, std::int64_t offset, std::int64_t line_number)
    : file_(std::move(file)), stream_(nullptr, gzclose), offset_(offset), number_(line_number) {
  // Checked before opening, which would wait for ever on a pipe without a writer.
  if (std::error_code ignored; exists(file_, ignored) && !is_regular_file(file_, ignored)) {
    throw InputError(fmt::format("{}: a data file must be a regular file", file_.string()));
  }
  stream_.reset(gzopen(file_.c_str(), "rb"));  // zlib passes plain text through
  if (!stream_ || gzseek(stream_.get(), offset, SEEK_SET) < 0)
    throw unreadable(std::strerror(errno));
  if (offset == 0) {
    read_line();  // The title.
    number_ = line_number;
  }
  advance();
}

InputError Lines::unreadable(std::string_view cause) const {
  return InputError{fmt::format("{}: cannot read the data file: {}", file_.string(), cause)};
}

void Lines::refill() {
  buffer_.erase(0, next_);
  offset_ += static_cast<std::int64_t>(std::exchange(next_, 0));
  const std::size_t kept = buffer_.size();
  buffer_.resize(buffer_bytes);
  const int count = gzread(stream_.get(), &buffer_[kept], buffer_bytes - kept);
  int status = Z_OK;
  gzerror(stream_.get(), &status);
  if (status != Z_OK) {
    throw unreadable(status == Z_ERRNO ? std::strerror(errno)
                                       : "its gzip data are damaged or cut short; copy it again");
  }
  buffer_.resize(kept + count);
  if (buffer_.find('\0', kept) != std::string::npos) {
    throw InputError(fmt::format(
        "{}: is not plain text, nor gzipped text; unpack it, save it as UTF-8, or turn a restart "
        "file into a data file with LAMMPS's write_data",
        file_.string()));
  }
}

bool Lines::read_line() {
  if (buffer_.size() - next_ < longest_line + 2 && gzeof(stream_.get()) == 0) refill();
  words_.clear();
  const std::string_view rest = std::string_view(buffer_).substr(next_);
  if (rest.empty()) return false;
  ++number_;
  std::string_view line(rest.begin(), std::ranges::find_if(rest, is_line_end));
  if (line.size() > longest_line) {
    throw error(fmt::format("a line is at most {} characters long", longest_line));
  }
  const std::size_t ending = rest.substr(line.size()).starts_with("\r\n") ? 2 : 1;
  next_ += std::min(line.size() + ending, rest.size());

  const std::size_t hash = line.find('#');
  comment_ = hash == std::string_view::npos ? "" : line.substr(hash + 1);
  line = line.substr(0, hash);
  for (auto end = line.begin(); end != line.end();) {
    const auto start = std::find_if_not(end, line.end(), is_blank);
    end = std::find_if(start, line.end(), is_blank);
    if (start != end) words_.emplace_back(start, end);
  }
  return true;
}

void Lines::advance() {
  while (read_line() && words_.empty()) {
  }
}

bool Lines::at_row() const {
  // A row may start with a type label, but it always has a number too.
  return std::ranges::any_of(words_, [](std::string_view word) {
    return (word[0] >= '0' && word[0] <= '9') || word[0] == '-' || word[0] == '+' || word[0] == '.';
  });
}

std::string Lines::phrase(std::size_t column) const {
  return fmt::format(
      "{}", fmt::join(words_.begin() + static_cast<std::ptrdiff_t>(column), words_.end(), " "));
}

double Lines::real(std::size_t column, std::string_view name) const {
  if (const auto number = to_real(words_[column])) return *number;
  throw error(fmt::format("{} must be a finite number, not \"{}\"", name, words_[column]));
}

std::int64_t Lines::integer(std::size_t column, std::string_view name, std::int64_t low,
                            std::int64_t high) const {
  const auto number = to_integer(words_[column]);
  if (number && *number >= low && *number <= high) return *number;
  throw error(fmt::format("{} must be an integer from {} to {}, not \"{}\"", name, low, high,
                          words_[column]));
}

}  // namespace seston::lammps
