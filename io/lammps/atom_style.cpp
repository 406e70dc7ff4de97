// Narrows the atom styles down to one, and never guesses.
#include "io/lammps/atom_style.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <vector>

#include "io/suggest.hpp"

namespace seston::lammps {
namespace {

constexpr auto none = std::nullopt;

/// The styles bond and angle have the columns of molecular.
constexpr std::array<Layout, 8> layouts{{
    {"atomic", "id type x y z", 5, 1, 2, none, none},
    {"molecular", "id molecule type x y z", 6, 2, 3, 1, none},
    {"charge", "id type q x y z", 6, 1, 3, none, 2},
    {"full", "id molecule type q x y z", 7, 2, 4, 1, 3},
    {"hybrid molecular", "id type x y z molecule", 6, 1, 2, 5, none},
    {"hybrid charge", "id type x y z q", 6, 1, 2, none, 5},
    {"hybrid molecular charge", "id type x y z molecule q", 7, 1, 2, 5, 6},
    {"hybrid charge molecular", "id type x y z q molecule", 7, 1, 2, 6, 5},
}};

const std::vector<std::string> supported{"atomic", "bond", "angle", "molecular",
                                         "charge", "full", "hybrid"};

/// LAMMPS's other styles, which tell a hint from a mere comment.
const std::vector<std::string> unsupported{
    "amoeba",    "body",   "bpm",  "dielectric", "dipole",   "dpd",  "edpd",      "electron",
    "ellipsoid", "line",   "mdpd", "meso",       "oxdna",    "peri", "rheo",      "smd",
    "sph",       "sphere", "spin", "tdpd",       "template", "tri",  "wavepacket"};

using Candidates = std::vector<const Layout*>;

bool contains(const auto& list, const auto& item) {
  return std::ranges::find(list, item) != list.end();
}

/// In lower case, and without suffixes such as "/kk".
std::vector<std::string> words_of(std::string_view style) {
  std::istringstream stream(lower_case(style));
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word.substr(0, word.find('/')));
  return words;
}

Candidates layouts_where(auto condition) {
  Candidates candidates;
  for (const Layout& layout : layouts) {
    if (condition(layout.style)) candidates.push_back(&layout);
  }
  return candidates;
}

/// Empty for a style that cannot be read. Plain "hybrid" leaves the sub-styles open.
Candidates layouts_of(std::string_view style) {
  std::vector<std::string> words = words_of(style);
  for (std::string& word : words) {
    if (word == "bond" || word == "angle") word = "molecular";
  }
  if (words.empty() || (words.size() > 1 && words[0] != "hybrid")) return {};
  if (words.size() == 1) {
    return layouts_where(
        [&](std::string_view name) { return name.substr(0, name.find(' ')) == words[0]; });
  }
  // Each sub-style appends those of its columns that are not there yet.
  std::vector<std::string> parts;
  for (const std::string& word : words) {
    for (const std::string& part :
         word == "full" ? words_of("molecular charge") : std::vector{word}) {
      if (part != "atomic" && !contains(parts, part)) parts.push_back(part);
    }
  }
  const std::string whole = parts.size() == 1 ? "atomic" : fmt::format("{}", fmt::join(parts, " "));
  return layouts_where([&](std::string_view name) { return name == whole; });
}

bool is_hint(std::string_view comment) {
  const std::vector<std::string> words = words_of(comment);
  return !words.empty() && std::ranges::all_of(words, [](const std::string& word) {
    return contains(supported, word) || contains(unsupported, word);
  });
}

/// Whether LAMMPS would accept the current row in this style.
bool fits(const Layout& layout, const Lines& row, const Header& header) {
  const auto is_flag = [&](std::size_t axis) { return to_integer(row.word(layout.count + axis)); };
  const bool has_flags = row.size() == layout.count + 3 && is_flag(0) && is_flag(1) && is_flag(2);
  return (row.size() == layout.count || has_flags) &&
         header.atom_types.find(row.word(layout.type)) &&
         (!layout.molecule || to_integer(row.word(*layout.molecule))) &&
         !(layout.charge && !layout.molecule && std::ranges::max(header.group_counts) > 0);
}

std::string list_of(const Candidates& candidates) {
  std::string text;
  for (const Layout* layout : candidates) {
    text += fmt::format("\n    atom_style = \"{}\"  # {}", layout->style, layout->columns);
  }
  return text;
}

/// Drops the candidates that a row contradicts, until one is left or the section ends.
const Layout& infer(const Lines& heading, const Header& header, Candidates candidates) {
  Candidates charged;
  for (Lines row = heading.look_ahead(); candidates.size() > 1 && row.at_row(); row.advance()) {
    const auto misfits = [&](const Layout* layout) { return !fits(*layout, row, header); };
    if (std::ranges::all_of(candidates, misfits)) {
      throw row.error(fmt::format(
          "\"{}\" fits no atom style that this version reads, given its {} columns, the header's "
          "{} atom types and {} bonds, and the rows above. Convert the file to one of these, whose "
          "columns 3 integer image flags may follow:{}",
          row.phrase(), row.size(), header.atom_types.count, header.group_counts[bond_kind],
          list_of(candidates)));
    }
    std::erase_if(candidates, misfits);
    for (const Layout* layout : candidates) {
      const bool has_charge = layout->charge && to_real(row.word(*layout->charge)) != 0.0;
      if (has_charge && !contains(charged, layout)) charged.push_back(layout);
    }
  }
  // Styles that differ only in unused columns are one reading.
  const Layout& first = *candidates.front();
  const auto agrees = [&](const Layout* layout) {
    return layout->type == first.type && layout->position == first.position &&
           !contains(charged, layout);
  };
  if (candidates.size() == 1 || std::ranges::all_of(candidates, agrees)) return first;
  throw heading.error(
      fmt::format("the columns of Atoms can be read in {} ways; "
                  "beside this file's name in the case, add one of{}",
                  candidates.size(), list_of(candidates)));
}

}  // namespace

std::optional<std::string> atom_style_problem(std::string_view style) {
  if (!layouts_of(style).empty()) return std::nullopt;
  std::string advice;
  for (const std::string& word : words_of(style)) {
    if (!contains(supported, word)) advice = did_you_mean(word, supported);
  }
  return fmt::format(
      "atom style \"{}\" is not supported in this version, which reads {} of those{}",
      fmt::join(words_of(style), " "), fmt::join(supported, ", "), advice);
}

Layout choose_layout(const Lines& lines, const Header& header,
                     const std::optional<std::string>& style) {
  Candidates candidates = layouts_where([](std::string_view /*name*/) { return true; });
  const auto narrow = [&](std::string_view name) {
    if (const auto problem = atom_style_problem(name)) throw lines.error(*problem);
    const Candidates named = layouts_of(name);
    std::erase_if(candidates, [&](const Layout* layout) { return !contains(named, layout); });
  };
  if (style) narrow(*style);
  if (is_hint(lines.comment())) narrow(lines.comment());
  if (candidates.empty()) {
    throw lines.error(fmt::format(
        "the file says \"Atoms #{}\", but the case says atom_style = \"{}\"; remove the wrong one",
        lines.comment(), style.value_or("")));
  }
  // A section without rows reads the same in any style.
  if (candidates.size() == 1 || !lines.look_ahead().at_row()) return *candidates.front();
  return infer(lines, header, candidates);
}

}  // namespace seston::lammps
