// Fills a case from a document, as the schema directs.
#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>

#include "io/case/case_file.hpp"
#include "io/case/known_keys.hpp"
#include "io/case/values.hpp"
#include "io/case/walker.hpp"

namespace seston {
namespace schema {
namespace {

/// The visitor that reads one table.
class Reader {
 public:
  /// `path` is the table's dotted name, and `pattern` the same with NAME for the user's own name.
  Reader(Case& settings, const Table& table, std::string path, std::string_view pattern)
      : settings_(settings), table_(table), path_(std::move(path)) {
    // Unknown keys come first: a mistyped key is also a missing one, and this says more.
    for (const Entry& entry : table_) {
      settings_.origins[dotted(path_, entry.key)] = entry.origin;
      if (const auto problem = unknown_key_problem(pattern, entry.key)) fail(entry.key, *problem);
    }
  }

  void required(std::string_view key, auto& field, const Range& range = {}) {
    if (take(key) == nullptr) fail(key, "is missing");
    optional(key, field, range);
  }

  void optional(std::string_view key, auto& field, const Range& range = {}) {
    const Entry* entry = take(key);
    if (entry == nullptr) return;
    naming(key, [&] { convert(entry->node, field); });
    check_range(settings_, dotted(path_, key), field, range);
  }

  /// An override of either key replaces the other too.
  void either(std::string_view key, auto& field, std::string_view other_key, auto& other_field,
              const Range& range) {
    const auto priority = [](const Entry* entry) {
      return entry != nullptr ? entry->priority : -1;
    };
    const Entry* entry = take(key);
    const Entry* other = take(other_key);
    if (priority(entry) == priority(other)) {
      throw either_error(settings_, path_, key, other_key, entry != nullptr);
    }
    const bool is_first = priority(entry) > priority(other);
    is_first ? optional(key, field, range) : optional(other_key, other_field, range);
    // Later messages then name the key that is in force.
    settings_.origins.erase(dotted(path_, is_first ? other_key : key));
  }

  void at_most_one(std::string_view key, auto& field, std::string_view other_key, auto& other_field,
                   const Range& range) {
    if (take(key) == nullptr && take(other_key) == nullptr) return;
    either(key, field, other_key, other_field, range);
  }

  /// An override of the choice drops the keys that only the earlier option took.
  template <class... Settings>
  void choice(std::string_view key, auto& variant, Option<Settings>... options) {
    const std::vector<std::string> words{std::string(options.word)...};
    const Entry* entry = take(key);
    if (entry == nullptr)
      fail(key, fmt::format("is missing; give one of {}", fmt::join(words, ", ")));
    std::string word;
    naming(key, [&] { word = words[choose(entry->node, words)]; });
    const auto read_if_chosen = [&]<class Chosen>(Option<Chosen> option) {
      if (option.word != word) return;
      Chosen chosen;
      describe(*this, chosen);
      variant = std::move(chosen);
    };
    (read_if_chosen(options), ...);
    choice_ = fmt::format("{} = {}", key, quote(word));
    choice_priority_ = entry->priority;
  }

  void table(std::string_view key, auto& settings) {
    read_table(table_at(take(key), key), std::string(key), key, settings);
  }

  template <class T>
  void table(std::string_view key, std::optional<T>& settings) {
    if (take(key) != nullptr) table(key, settings.emplace());
  }

  void tables(std::string_view key, auto& list) {
    const std::string pattern = dotted(key, "NAME");
    for (const Entry& entry : table_at(take(key), pattern)) {
      const std::string path = dotted(key, entry.key);
      settings_.origins[path] = entry.origin;
      const auto* table = std::get_if<Table>(&entry.node.value);
      if (table == nullptr) {
        throw settings_.error(path, fmt::format("belongs in a named table, [{}]", pattern));
      }
      list.emplace_back().name = entry.key;
      read_table(*table, path, pattern, list.back());
    }
  }

 private:
  [[noreturn]] void fail(std::string_view key, std::string_view problem) const {
    throw settings_.error(dotted(path_, key), problem);
  }

  void naming(std::string_view key, auto conversion) const {
    try {
      conversion();
    } catch (const BadValue& problem) {
      fail(key, problem.what());
    }
  }

  const Entry* take(std::string_view key) {
    taken_.insert(key);
    const auto entry = std::ranges::find(table_, key, &Entry::key);
    return entry == table_.end() ? nullptr : &*entry;
  }

  /// A table that is absent reads as an empty one.
  const Table& table_at(const Entry* entry, std::string_view heading) const {
    static const Table empty;
    const auto* table = entry == nullptr ? &empty : std::get_if<Table>(&entry->node.value);
    if (table == nullptr) fail(entry->key, fmt::format("must be a table, written [{}]", heading));
    return *table;
  }

  void read_table(const Table& table, std::string path, std::string_view pattern, auto& settings) {
    Reader reader(settings_, table, std::move(path), pattern);
    describe(reader, settings);
    for (const Entry& entry : table) {
      if (!reader.taken_.contains(entry.key) && entry.priority >= reader.choice_priority_) {
        reader.fail(entry.key, fmt::format("does not go with {}; remove it", reader.choice_));
      }
    }
  }

  Case& settings_;
  const Table& table_;
  std::string path_;
  std::set<std::string_view> taken_;
  std::string choice_;
  int choice_priority_ = 0;
};

}  // namespace
}  // namespace schema

Case parse_case(std::string_view text, const std::filesystem::path& file,
                const std::vector<std::string>& overrides) {
  const schema::Table document = schema::parse_document(text, file.string(), overrides);
  Case settings;
  settings.origins[""] = file.string();
  schema::Reader reader(settings, document, "", "");
  schema::describe(reader, settings);
  schema::for_each_file(
      settings, [&](const std::string& /*key*/, auto& path) { path = file.parent_path() / path; });
  validate(settings);
  return settings;
}

Case read_case(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  constexpr std::size_t largest_bytes = std::size_t{64} << 20;
  std::ifstream stream(file, std::ios::binary);
  std::string text;
  std::array<char, 1 << 16> block{};
  while (text.size() <= largest_bytes && stream) {
    text.append(block.data(), stream.read(block.data(), block.size()).gcount());
  }
  if (text.size() > largest_bytes) {
    throw InputError(fmt::format("{}: a case file is at most {} MiB; put particles in a data file",
                                 file.string(), largest_bytes >> 20));
  }
  if (!stream.eof()) {
    throw InputError(
        fmt::format("{}: cannot read the case file: {}", file.string(), std::strerror(errno)));
  }
  return parse_case(text, file, overrides);
}

}  // namespace seston
