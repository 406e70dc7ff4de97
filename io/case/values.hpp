// Converts a document's values to the types of a case's fields.
#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "io/case/document.hpp"
#include "io/case/schema.hpp"
#include "io/suggest.hpp"

namespace seston::schema {

/// What `convert` throws. The reader adds the file, line and key.
class BadValue : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  BadValue(std::string_view expected, const Node& node)
      : std::runtime_error(fmt::format("must be {}, not {}", expected, excerpt(node))) {}
};

inline void convert(const Node& node, double& number) {
  if (const auto* integer = std::get_if<std::int64_t>(&node.value)) {
    number = static_cast<double>(*integer);
  } else if (const auto* real = std::get_if<double>(&node.value)) {
    number = *real;
  } else {
    throw BadValue("a number", node);
  }
}

inline void convert(const Node& node, bool& flag) {
  if (!std::holds_alternative<bool>(node.value)) throw BadValue("true or false", node);
  flag = std::get<bool>(node.value);
}

template <std::integral Integer>
void convert(const Node& node, Integer& number) {
  const auto* integer = std::get_if<std::int64_t>(&node.value);
  const auto* real = std::get_if<double>(&node.value);
  if (integer == nullptr && (real == nullptr || *real != std::trunc(*real))) {
    throw BadValue("a whole number", node);
  }
  if (integer != nullptr || std::abs(*real) < 0x1p63) {
    const auto whole = integer != nullptr ? *integer : static_cast<std::int64_t>(*real);
    number = static_cast<Integer>(whole);
    if (std::in_range<Integer>(whole)) return;
  }
  constexpr auto largest = std::min<std::uint64_t>(std::numeric_limits<Integer>::max(),
                                                   std::numeric_limits<std::int64_t>::max());
  throw BadValue(fmt::format("a whole number from 0 to {}", largest), node);
}

/// A whole number serves as text too, since a data file's types are named "1", "2", ...
inline void convert(const Node& node, std::string& text) {
  if (const auto* string = std::get_if<std::string>(&node.value)) {
    text = *string;
  } else if (std::holds_alternative<std::int64_t>(node.value)) {
    text = excerpt(node);
  } else {
    throw BadValue("text in quotes", node);
  }
}

inline void convert(const Node& node, std::filesystem::path& path) {
  std::string text;
  convert(node, text);
  if (text.empty()) throw BadValue("a file's name", node);
  path = text;
}

/// Which of `words` the node holds, in any letter case.
inline std::size_t choose(const Node& node, const std::vector<std::string>& words) {
  std::string word;
  convert(node, word);
  const auto found = std::ranges::find(words, lower_case(word));
  if (found != words.end()) return found - words.begin();
  throw BadValue(fmt::format("{} is not supported in this version, which has {}{}", quote(word),
                             fmt::join(words, ", "), did_you_mean(word, words)));
}

template <Worded Enumeration>
void convert(const Node& node, std::optional<Enumeration>& value) {
  std::vector<std::string> words = words_for(Enumeration{});
  words.insert(words.begin(), "auto");
  const std::size_t chosen = choose(node, words);
  value = chosen == 0 ? std::nullopt : std::optional(static_cast<Enumeration>(chosen - 1));
}

template <class T>
void convert(const Node& node, Vec3<T>& vector) {
  const auto* list = std::get_if<List>(&node.value);
  if (list == nullptr || list->size() != 3) {
    constexpr bool is_flags = std::is_same_v<T, bool>;
    throw BadValue(is_flags ? "true or false for each axis, [x, y, z]" : "three numbers, [x, y, z]",
                   node);
  }
  for (int axis = 0; axis < 3; ++axis) convert((*list)[axis], vector[axis]);
}

template <class T>
void convert(const Node& node, std::array<T, 2>& pair) {
  const auto* list = std::get_if<List>(&node.value);
  if (list == nullptr || list->size() != 2) {
    constexpr bool is_region = std::is_same_v<T, Double3>;
    throw BadValue(is_region ? "two corners, [[x, y, z], [x, y, z]]" : "a list of two names", node);
  }
  convert(list->front(), pair[0]);
  convert(list->back(), pair[1]);
}

inline void convert(const Node& node, ByAxis& vector) {
  if (std::holds_alternative<List>(node.value)) return convert<double>(node, vector);
  convert(node, vector.x);
  vector.y = vector.z = vector.x;
}

/// A list of numbers, names or vectors.
template <class T>
void convert(const Node& node, std::vector<T>& items) {
  constexpr bool is_vectors = std::is_same_v<T, Double3>;
  const auto* list = std::get_if<List>(&node.value);
  if (list == nullptr ||
      (!list->empty() && std::holds_alternative<List>(list->front().value) != is_vectors)) {
    const char* const scalars =
        std::is_same_v<T, std::string> ? "a list of names" : "a list of numbers";
    throw BadValue(is_vectors ? "a list of vectors, [[x, y, z], ...]" : scalars, node);
  }
  for (const Node& item : *list) {
    try {
      convert(item, items.emplace_back());
    } catch (const BadValue& problem) {
      throw BadValue(fmt::format("entry {} {}", items.size(), problem.what()));
    }
  }
}

template <class T>
void convert(const Node& node, std::optional<T>& value) {
  convert(node, value.emplace());
}

}  // namespace seston::schema
