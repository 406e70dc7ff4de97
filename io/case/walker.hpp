// Visits the values that a case holds, table by table.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "io/case/schema.hpp"

namespace seston::schema {

/// A visitor for `describe` that reduces it to three calls on `Listener`:
/// `table(key, name)` before a table's values, where only [key.NAME] has a name;
/// `value(key, field, range)`; and `either(key, is_given, key, is_given)`.
template <class Listener>
class Walker {
 public:
  explicit Walker(Listener& listener) : listener_(listener) {}

  void required(std::string_view key, const auto& field, const Range& range = {}) {
    listener_.value(key, field, range);
  }

  void optional(std::string_view key, const auto& field, const Range& range = {}) {
    listener_.value(key, field, range);
  }

  template <class T>
  void optional(std::string_view key, const std::optional<T>& field, const Range& range = {}) {
    if (field) listener_.value(key, *field, range);
  }

  void either(std::string_view key, const auto& field, std::string_view other_key,
              const auto& other_field, const Range& range) {
    listener_.either(key, field.has_value(), other_key, other_field.has_value());
    optional(key, field, range);
    optional(other_key, other_field, range);
  }

  void at_most_one(std::string_view key, const auto& field, std::string_view other_key,
                   const auto& other_field, const Range& range) {
    if (field || other_field) either(key, field, other_key, other_field, range);
  }

  void choice(std::string_view key, auto& variant, auto... options) {
    const auto walk = [&](std::string_view word, auto& settings) {
      required(key, std::string(word));
      describe(*this, settings);
    };
    with_chosen(variant, walk, options...);
  }

  void table(std::string_view key, auto& settings) {
    listener_.table(key, std::nullopt);
    describe(*this, settings);
  }

  template <class T>
  void table(std::string_view key, std::optional<T>& settings) {
    if (settings) table(key, *settings);
  }

  void tables(std::string_view key, auto& list) {
    for (auto& settings : list) {
      listener_.table(key, settings.name);
      describe(*this, settings);
    }
  }

 private:
  Listener& listener_;
};

/// Takes a copy, because `describe` also serves reading and so wants fields that it may change.
template <class Listener>
void walk(Case settings, Listener& listener) {
  Walker walker(listener);
  describe(walker, settings);
}

/// Calls `action(key, path)` for each file that a case names.
void for_each_file(auto& settings, auto action) {
  const auto visit = [&](std::string_view group, const std::string& name, auto& variant) {
    std::visit(
        [&](auto& held) {
          if constexpr (requires { held.file; })
            action(dotted(dotted(group, name), "file"), held.file);
        },
        variant);
  };
  for (auto& source : settings.particles) visit("particles", source.name, source.kind);
  for (auto& solid : settings.solids) visit("solids", solid.name, solid.shape);
}

/// The problem with a table that gives both of two keys that exclude each other, or neither.
inline InputError either_error(const Case& settings, std::string_view table, std::string_view key,
                               std::string_view other_key, bool has_both) {
  if (!has_both) return settings.error(table, fmt::format("needs {} or {}", key, other_key));
  return settings.error(dotted(table, other_key),
                        fmt::format("give {} or {}, not both", key, other_key));
}

}  // namespace seston::schema
