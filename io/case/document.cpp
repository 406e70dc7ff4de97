// Turns TOML text and overrides into a document. No other reader sees toml++.
#include "io/case/document.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <sstream>
#include <utility>

#include "seston/error.hpp"

namespace seston::schema {
namespace {

constexpr std::string_view override_origin = "--set";
constexpr std::size_t longest_excerpt = 100;

/// Where some TOML text came from.
struct Source {
  std::string_view name;
  int priority = 0;
};

/// The end of the TOML string or comment that begins at `start`.
std::size_t end_of_text(std::string_view text, std::size_t start) {
  if (text[start] == '#') return std::min(text.find('\n', start), text.size());
  const char mark = text[start];
  const std::string triple(3, mark);
  const std::string_view closing(triple.data(), text.substr(start, 3) == triple ? 3 : 1);
  std::size_t at = start + closing.size();
  while (at < text.size() && !text.substr(at).starts_with(closing))
    at += mark == '"' && text[at] == '\\' ? 2 : 1;
  // One or two quotation marks may precede the three that close a multi-line string.
  return std::min(closing.size() == 3 ? text.find_first_not_of(mark, at) : at + 1, text.size());
}

constexpr int max_nesting = 32;
const std::string too_deep =
    fmt::format("keys, tables and arrays nest at most {} deep", max_nesting);

/// Where a dotted key has too many parts or too many brackets are open, if anywhere. toml++ builds
/// and frees its tables by recursion, so it must not see such text.
std::optional<std::size_t> find_deep_nesting(std::string_view text) {
  int key_parts = 1;
  int brackets = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto is_among = [&](std::string_view messages) {
      return messages.find(text[at]) != std::string_view::npos;
    };
    if (is_among("#\"'")) {
      at = end_of_text(text, at) - 1;
      continue;
    }
    if (is_among(".")) ++key_parts;
    if (is_among("=,/\n")) key_parts = 1;
    if (is_among("[{")) ++brackets;
    if (is_among("]}")) --brackets;
    if (std::max(key_parts, brackets) > max_nesting) return at;
  }
  return std::nullopt;
}

Node convert(const toml::node& node, const Source& source);

Table convert_table(const toml::table& table, const Source& source) {
  std::vector<std::pair<const toml::key*, const toml::node*>> sorted;
  for (const auto& [key, node] : table) sorted.emplace_back(&key, &node);
  std::ranges::sort(sorted, [](const auto& a, const auto& b) {
    return a.first->source().begin < b.first->source().begin;
  });
  Table entries;
  for (const auto& [key, node] : sorted) {
    std::string origin(source.name);
    if (source.priority == 0) origin += fmt::format(":{}", key->source().begin.line);
    entries.push_back({std::string(key->str()), origin, source.priority, convert(*node, source)});
  }
  return entries;
}

Node convert(const toml::node& node, const Source& source) {
  if (const auto* table = node.as_table()) return {convert_table(*table, source)};
  if (const auto* array = node.as_array()) {
    List items;
    items.reserve(array->size());
    for (const toml::node& item : *array) items.push_back(convert(item, source));
    return {std::move(items)};
  }
  if (const auto* flag = node.as_boolean()) return {flag->get()};
  if (const auto* integer = node.as_integer()) return {integer->get()};
  if (const auto* real = node.as_floating_point()) return {real->get()};
  if (const auto* text = node.as_string()) return {text->get()};
  std::ostringstream date;  // No key takes one, so it only ever appears in a message.
  date << toml::toml_formatter(node);
  return {date.str()};
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blank), text.size()));
  return text.substr(0, text.find_last_not_of(blank) + 1);
}

/// A TOML value, or else a number such as ".5", or else a bare word.
Node parse_value(std::string_view text, const Source& source) {
  try {
    const toml::table parsed = toml::parse(fmt::format("value = {}", text));
    if (parsed.size() == 1) return convert(*parsed.get("value"), source);
  } catch (const toml::parse_error&) {
    if (text.empty() || text.find_first_of("[{\"'") == 0) throw;
  }
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc{} && end == text.data() + text.size()) return {number};
  return {std::string(text)};
}

std::vector<std::string> parse_dotted_key(std::string_view text) {
  const toml::table parsed = toml::parse(fmt::format("{} = 0", text));
  std::vector<std::string> path;
  for (const toml::table* table = &parsed; table != nullptr && !table->empty();) {
    path.emplace_back(table->cbegin()->first.str());
    table = table->cbegin()->second.as_table();
  }
  return path;
}

/// The first equals sign that is not inside a quoted name.
std::size_t find_equals(std::string_view text) {
  std::size_t at = text.find_first_of("=\"'");
  while (at < text.size() && text[at] != '=') {
    at = text.find(text[at], at + 1);
    if (at < text.size()) at = text.find_first_of("=\"'", at + 1);
  }
  return at;
}

void apply_override(Table& document, std::string_view assignment, int priority) {
  const auto refusal = [&](std::string_view problem) {
    return InputError(fmt::format("{} {}: {}; write KEY=VALUE, as in 'box.size=[64,64,64]'",
                                  override_origin, assignment.substr(0, longest_excerpt), problem));
  };
  const std::size_t equals = find_equals(assignment);
  if (equals == std::string_view::npos) throw refusal("there is no \"=\"");
  const std::string_view key_part = assignment.substr(0, equals);
  const std::string_view value_part = trim(assignment.substr(equals + 1));
  if (find_deep_nesting(key_part) || find_deep_nesting(value_part)) throw refusal(too_deep);
  std::vector<std::string> path;
  Node value;
  try {
    path = parse_dotted_key(key_part);
    value = parse_value(value_part, {override_origin, priority});
  } catch (const toml::parse_error& error) {
    throw refusal(error.description());
  }
  if (path.empty()) throw refusal("there is no key");

  Table* table = &document;
  for (const std::string& key : path) {
    const Entry fresh{key, std::string(override_origin), priority, {}};
    auto entry = std::ranges::find(*table, key, &Entry::key);
    if (entry == table->end()) entry = table->insert(entry, fresh);
    if (&key == &path.back()) {
      *entry = {key, fresh.origin, priority, std::move(value)};
      return;
    }
    table = std::get_if<Table>(&entry->node.value);
    if (table == nullptr) throw refusal(fmt::format("{} is a value, not a table", key));
  }
}

/// The start of a line of `text`, counted from 1.
std::string_view line_of(std::string_view text, std::size_t line) {
  for (; line > 1; --line) text.remove_prefix(text.find('\n') + 1);
  return trim(text.substr(0, std::min(text.find_first_of("\r\n"), longest_excerpt)));
}

}  // namespace

Table parse_document(std::string_view text, const std::string& file,
                     const std::vector<std::string>& overrides) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(fmt::format("{}: is binary or UTF-16; a case file is UTF-8 text", file));
  }
  if (const auto at = find_deep_nesting(text)) {
    const std::size_t line = 1 + std::ranges::count(text.substr(0, *at), '\n');
    throw InputError(fmt::format("{}:{}: {}\n    {}", file, line, too_deep, line_of(text, line)));
  }
  Table document;
  try {
    document = convert_table(toml::parse(text), {file});
  } catch (const toml::parse_error& error) {
    const auto line = error.source().begin.line;
    throw InputError(fmt::format("{}:{}: not valid TOML: {}\n    {}", file, line,
                                 error.description(), line_of(text, line)));
  }
  int priority = 0;
  for (const std::string& assignment : overrides) apply_override(document, assignment, ++priority);
  return document;
}

std::string quote(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') result += '\\';
    const auto code = static_cast<unsigned char>(letter);
    result += code < 0x20 || code == 0x7f ? fmt::format("\\u{:04X}", code) : std::string{letter};
  }
  return result + '"';
}

std::string key_text(std::string_view name) {
  constexpr std::string_view bare =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  const bool is_bare = !name.empty() && name.find_first_not_of(bare) == std::string_view::npos;
  return is_bare ? std::string(name) : quote(name);
}

std::string excerpt(const Node& node) {
  constexpr std::size_t max_items = 4;
  return std::visit(
      []<class T>(const T& value) -> std::string {
        if constexpr (std::is_same_v<T, Table>) {
          return "a table";
        } else if constexpr (std::is_same_v<T, List>) {
          std::vector<std::string> items;
          for (const Node& item : value) {
            items.push_back(items.size() < max_items ? excerpt(item) : "...");
            if (items.size() > max_items) break;
          }
          return fmt::format("[{}]", fmt::join(items, ", "));
        } else if constexpr (std::is_same_v<T, std::string>) {
          return quote(value);
        } else {
          return fmt::to_string(value);
        }
      },
      node.value);
}

}  // namespace seston::schema
