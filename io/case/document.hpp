// A TOML document as a plain tree that keeps the order of its keys and where each was given.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace seston::schema {

struct Node;
struct Entry;
using List = std::vector<Node>;
using Table = std::vector<Entry>;

struct Node {
  std::variant<Table, List, bool, std::int64_t, double, std::string> value;
};

struct Entry {
  std::string key;
  std::string origin;  ///< Such as "melt.toml:12", or "--set".
  int priority = 0;    ///< Zero in the file, and higher with each override.
  Node node;
};

/// Parses `text`, which messages call `file`, and applies each KEY=VALUE of `overrides`. Throws
/// InputError.
Table parse_document(std::string_view text, const std::string& file,
                     const std::vector<std::string>& overrides);

/// A TOML string that holds `text`.
std::string quote(std::string_view text);

/// A TOML key for `name`, in quotes only if it needs them.
std::string key_text(std::string_view name);

/// A value, shortened to suit a message.
std::string excerpt(const Node& node);

}  // namespace seston::schema
