// Matches a mistyped word to the words that would have been right.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace seston {

/// Lowers the ASCII letters, whatever the locale.
std::string lower_case(std::string_view text);

/// ` (did you mean "x"?)` for the candidate nearest to `word`, or "" if none is near.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace seston
