// Tells known keys from unknown ones, and says what an unknown one may have meant.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace seston::schema {

/// What is wrong with `key` in `table`, if no table of that sort takes it. Tables are called "run"
/// or "types.NAME", and the top of the file "".
std::optional<std::string> unknown_key_problem(std::string_view table, std::string_view key);

}  // namespace seston::schema
