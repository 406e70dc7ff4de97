// Lists the keys of the schema, for every option of every choice.
#include "io/case/known_keys.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "io/case/document.hpp"
#include "io/case/schema.hpp"
#include "io/suggest.hpp"

namespace seston::schema {
namespace {

struct KnownKey {
  std::string table;
  std::string key;

  bool operator==(const KnownKey&) const = default;
};

struct KeyLister {
  std::vector<KnownKey>& known;
  std::string path;

  void add(std::string_view key) {
    const KnownKey entry{path, std::string(key)};
    if (std::ranges::find(known, entry) == known.end()) known.push_back(entry);
  }

  template <class Settings>
  void add_keys_of(std::string table) {
    KeyLister lister{known, std::move(table)};
    Settings settings;
    describe(lister, settings);
  }

  void required(std::string_view key, auto& /*field*/, const Range& /*range*/ = {}) { add(key); }
  void optional(std::string_view key, auto& /*field*/, const Range& /*range*/ = {}) { add(key); }

  void either(std::string_view key, auto& /*field*/, std::string_view other_key, auto& /*other*/,
              const Range& /*range*/) {
    add(key);
    add(other_key);
  }

  void at_most_one(std::string_view key, auto& field, std::string_view other_key, auto& other,
                   const Range& range) {
    either(key, field, other_key, other, range);
  }

  template <class... Settings>
  void choice(std::string_view key, auto& /*variant*/, Option<Settings>... /*options*/) {
    add(key);
    (add_keys_of<Settings>(path), ...);
  }

  template <class Settings>
  void table(std::string_view key, Settings& /*settings*/) {
    add(key);
    add_keys_of<Settings>(std::string(key));
  }

  template <class Settings>
  void table(std::string_view key, std::optional<Settings>& settings) {
    table(key, settings.emplace());
  }

  template <class Settings>
  void tables(std::string_view key, std::vector<Settings>& /*list*/) {
    add(key);
    add_keys_of<Settings>(dotted(key, "NAME"));
  }
};

std::vector<KnownKey> list_keys() {
  std::vector<KnownKey> known;
  KeyLister{known, ""}.add_keys_of<Case>("");
  return known;
}

}  // namespace

std::optional<std::string> unknown_key_problem(std::string_view table, std::string_view key) {
  static const std::vector<KnownKey> known_keys = list_keys();
  std::vector<std::string> here;
  std::vector<std::string> elsewhere;
  bool differs_in_case = false;
  for (const KnownKey& known : known_keys) {
    const bool matches = lower_case(known.key) == lower_case(key);
    if (known.table == table) {
      if (known.key == key) return std::nullopt;
      here.push_back(known.key);
      differs_in_case = differs_in_case || matches;
    } else if (matches) {
      elsewhere.push_back(quote(dotted(known.table, known.key)));
    }
  }
  if (!elsewhere.empty() && !differs_in_case) {
    return fmt::format("unknown key in this place (did you mean {}?)",
                       fmt::join(elsewhere, " or "));
  }
  const std::string suggestion = did_you_mean(key, here);
  if (!suggestion.empty()) return "unknown key" + suggestion;
  return fmt::format("unknown key; the keys here are {}", fmt::join(here, ", "));
}

}  // namespace seston::schema
