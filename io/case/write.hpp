// A case as text, table by table.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "seston/case.hpp"

namespace seston::schema {

struct Section {
  std::string heading;
  /// Each key, with its value as text.
  std::vector<std::pair<std::string_view, std::string>> values;
};

std::vector<Section> sections_of(const Case& settings);

}  // namespace seston::schema
