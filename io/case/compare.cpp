// Compares the physics of two cases by what would be written of them.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/case/case_file.hpp"
#include "io/case/document.hpp"
#include "io/case/walker.hpp"
#include "io/case/write.hpp"

namespace seston {
namespace schema {
namespace {

LammpsSource* data_file_of(Case& settings) {
  for (ParticleSource& source : settings.particles) {
    if (auto* lammps = std::get_if<LammpsSource>(&source.kind)) return lammps;
  }
  return nullptr;
}

/// Blanks what is not physics, and states the defaults that the case alone decides.
void normalize(Case& settings) {
  settings.run.steps = 0;
  settings.run.tolerance = 0;
  settings.output = {};
  if (settings.box.size && !settings.box.origin) settings.box.origin = Double3{};
  for (PairSettings& pair : settings.pairs) std::ranges::sort(pair.types);
  for_each_file(settings, [](const std::string& /*key*/, auto& path) { path.clear(); });
  if (data_file_of(settings) == nullptr) {
    for (ParticleType& type : settings.types) type.mass = type.mass.value_or(1);
  }
}

/// The dotted keys with their values, in the order of a case file.
using Values = std::vector<std::pair<std::string, std::string>>;

Values physics_of(const Case& settings) {
  Values values;
  for (const auto& [heading, section] : sections_of(settings)) {
    for (const auto& [key, text] : section) values.emplace_back(dotted(heading, key), text);
  }
  const auto add_order = [&](std::string key, const auto& list) {
    std::string order = "the order";
    for (const auto& item : list) order += ' ' + key_text(item.name);
    values.emplace_back(std::move(key), std::move(order));
  };
  add_order("types", settings.types);
  for_each_bonded_kind(
      [&](const BondedKind& kind, auto tables) { add_order(kind.plural, settings.*tables); });
  add_order("particles", settings.particles);
  add_order("solids", settings.solids);
  return values;
}

/// A list may be long, so its length or the entry at offset `at` stands for it.
std::string shorten(const std::string& text, bool has_same_length, std::size_t at) {
  const auto lines = std::ranges::count(text, '\n');
  if (lines == 0) return text;
  if (!has_same_length) return fmt::format("a list of {}", lines - 1);
  const std::size_t start = text.find_first_not_of("\n ", text.rfind('\n', at));
  return fmt::format("{} as entry {}", text.substr(start, text.find(",\n", start) - start),
                     std::ranges::count(text.substr(0, start), '\n'));
}

Difference difference(const std::string& key, const std::string& stored, const std::string& given) {
  const bool has_same_length = std::ranges::count(stored, '\n') == std::ranges::count(given, '\n');
  const auto at = std::ranges::mismatch(stored, given).in1 - stored.begin();
  return {key, shorten(stored, has_same_length, at), shorten(given, has_same_length, at)};
}

std::optional<Difference> first_difference(const Values& stored, const Values& given) {
  const std::string absent = "not given";
  std::map<std::string, std::string> unmatched(given.begin(), given.end());
  std::optional<Difference> first;
  for (const auto& [key, text] : stored) {
    const auto match = unmatched.extract(key);
    const std::string& other = match.empty() ? absent : match.mapped();
    if (other != text && !first) first = difference(key, text, other);
  }
  // A table that was added says more than the order of tables, which it changes too.
  if (first && first->key.find('.') != std::string::npos) return first;
  for (const auto& [key, text] : given) {
    if (unmatched.contains(key)) return difference(key, absent, text);
  }
  return first;
}

}  // namespace
}  // namespace schema

std::optional<Difference> physics_difference(const Case& stored, const Case& given) {
  Case before = stored;
  Case after = given;
  schema::normalize(before);
  schema::normalize(after);
  // A file that is read without a style allows only one reading, so naming it changes nothing.
  LammpsSource* file_before = schema::data_file_of(before);
  LammpsSource* file_after = schema::data_file_of(after);
  if (file_before != nullptr && file_after != nullptr &&
      !(file_before->atom_style && file_after->atom_style)) {
    file_after->atom_style = file_before->atom_style;
  }
  return schema::first_difference(schema::physics_of(before), schema::physics_of(after));
}

}  // namespace seston
