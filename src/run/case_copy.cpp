#include "src/run/case_copy.hpp"

#include <fmt/format.h>

#include <fstream>
#include <iterator>

#include "io/case/case_file.hpp"
#include "io/checksum.hpp"
#include "io/plain_file.hpp"
#include "seston/version.hpp"

namespace seston {
namespace {

constexpr std::string_view title = "# The case of this run, as written by Seston ";
constexpr std::string_view checksum_label = ", with the checksum ";
constexpr std::string_view inputs_label = "# Checksum of the input files and the earlier stage: ";

/// Tells apart runs of one case that began with other files.
std::string inputs_line(const RunRecord& record) {
  std::uint64_t sum = record.parent;
  for (const auto& [key, file_sum] : record.file_checksums) sum += file_sum;
  return sum == 0 ? "" : fmt::format("\n{}{:016x}\n", inputs_label, sum);
}

/// The names that a folder's copy may have, in the order in which they are tried.
FilePath copy_path(const FilePath& folder, int number) {
  return folder / (number == 0   ? "case.toml"
                   : number == 1 ? "case.seston.toml"
                                 : fmt::format("case.seston-{}.toml", number));
}

std::string contents_of(const FilePath& path) {
  std::ifstream stream(path.actual(), std::ios::binary);
  return is_regular_file(path.actual()) ? std::string(std::istreambuf_iterator(stream), {}) : "";
}

std::string checksum_text(std::string_view body) {
  return fmt::format("{}{:016x}", checksum_label, checksum(body));
}

/// Whether Seston wrote a text, and no one has edited it. Seston 0.1 wrote no checksum.
bool is_unedited_copy(std::string_view text) {
  const std::string_view first_line = text.substr(0, text.find('\n'));
  return first_line.starts_with(title) &&
         (first_line.find(checksum_label) == std::string::npos ||
          first_line.ends_with(checksum_text(text.substr(first_line.size()))));
}

bool was_read_from(const Case& settings, const FilePath& path) {
  const auto file = settings.origins.find("");
  std::error_code absent;
  return file != settings.origins.end() && equivalent(file->second, path.actual(), absent);
}

}  // namespace

std::string case_text(const RunRecord& record) {
  return to_toml(record.given) + inputs_line(record);
}

std::optional<std::string> difference_from_run(const std::string& text, const RunRecord& record) {
  try {
    if (const auto difference = physics_difference(parse_case(text, "its case"), record.given)) {
      return fmt::format("{} is {} there, and {} in the checkpoint", difference->key,
                         difference->stored, difference->given);
    }
  } catch (const InputError& error) {
    return error.what();
  }
  const std::size_t line = text.rfind(fmt::format("\n{}", inputs_label));
  if (line == std::string::npos || text.substr(line) == inputs_line(record)) return std::nullopt;
  return "it began with other input files, or after another stage";
}

void write_case_copy(const FilePath& folder, const RunRecord& record) {
  const std::string body = "\n\n" + to_portable_toml(record.given) + inputs_line(record);
  const std::string text = fmt::format("{}{}{}{}", title, version(), checksum_text(body), body);
  for (int number = 0;; ++number) {
    const FilePath path = copy_path(folder, number);
    if (is_present(path)) {
      const std::string present = contents_of(path);
      if (present == text) return;
      if (!is_unedited_copy(present) || was_read_from(record.given, path)) continue;
    }
    return replace_text(path, text);
  }
}

std::optional<std::string> folder_difference(const FilePath& folder, const RunRecord& record) {
  std::optional<std::string> found;
  for (int number = 0; number < 2 || is_present(copy_path(folder, number)); ++number) {
    const FilePath path = copy_path(folder, number);
    const std::string text = contents_of(path);
    if (!is_unedited_copy(text)) continue;
    const auto difference = difference_from_run(text, record);
    if (!difference) return std::nullopt;
    found = fmt::format("see {}: {}", path.name(), *difference);
  }
  return found;
}

}  // namespace seston
