// Writes benchmark results for people and for programs.
#pragma once

#include <string>
#include <vector>

#include "src/bench/measure.hpp"

namespace seston::bench {

std::string as_text(const Result& result);

/// A bar for each phase of two steps.
std::string timeline_as_text(const Result& result);

std::string as_json(const std::vector<Result>& results);

}  // namespace seston::bench
