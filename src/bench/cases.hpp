// The built-in benchmark cases.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "seston/case.hpp"

namespace seston::bench {

struct Benchmark {
  std::string_view name;
  std::string_view summary;
  std::string text;  ///< A case file.
  std::vector<std::string> overrides;
};

std::span<const Benchmark> benchmarks();

}  // namespace seston::bench
