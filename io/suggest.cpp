// Finds the nearest word by edit distance.
#include "io/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

namespace seston {
namespace {

/// Counts insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_word = 64;  // The distance takes quadratic time.
  const std::string typed = lower_case(word.substr(0, longest_word));
  std::string suggestion;
  std::size_t nearest = std::numeric_limits<std::size_t>::max();
  for (const std::string& candidate : candidates) {
    const std::string known = lower_case(candidate.substr(0, longest_word));
    const std::size_t distance = edit_distance(typed, known);
    const auto [shorter, longer] = std::minmax({typed.size(), known.size()});
    const bool is_part = shorter >= 3 && (typed.find(known) != std::string::npos ||
                                          known.find(typed) != std::string::npos);
    // A slip of the fingers beats a part of a word, and among parts the first candidate wins.
    const bool is_slip = distance <= longer / 3;
    const std::size_t rank = is_slip ? distance : longest_word;
    if ((is_slip || is_part) && rank < nearest) {
      nearest = rank;
      suggestion = fmt::format(" (did you mean \"{}\"?)", candidate);
    }
  }
  return suggestion;
}

}  // namespace seston
