// Reads the header lines that the manual of LAMMPS's read_data command lists.
#include "io/lammps/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <vector>

#include "io/suggest.hpp"
#include "seston/state.hpp"

namespace seston::lammps {
namespace {

const std::vector<std::string> bounds{"xlo xhi", "ylo yhi", "zlo zhi"};
const std::vector<std::string> edge_vectors{"avec", "bvec", "cvec"};

/// The keywords that only reserve room, and so change nothing.
const std::vector<std::string> ignored{"improper types",          "extra bond per atom",
                                       "extra angle per atom",    "extra dihedral per atom",
                                       "extra improper per atom", "extra special per atom"};

/// A line of numbers and then a keyword.
struct HeaderLine {
  const Lines& lines;
  std::size_t numbers = 0;
  std::string keyword;

  explicit HeaderLine(const Lines& source) : lines(source) {
    const auto is_number = [](std::string_view word) {
      const std::string lower = lower_case(word);
      return lower.find_first_of("0123456789+-.") == 0 || lower == "nan" || lower == "inf";
    };
    while (numbers < lines.size() && is_number(lines.word(numbers))) ++numbers;
    keyword = lower_case(lines.phrase(numbers));
  }

  void expect(std::size_t count) const {
    if (numbers == count) return;
    throw lines.error(fmt::format("\"{}\" follows {} number(s), not {}", keyword, count, numbers));
  }

  std::int64_t count(std::int64_t most = max_particle_id) const {
    expect(1);
    return lines.integer(0, "the number of " + keyword, 0, most);
  }

  Double3 vector(std::string_view name) const {
    expect(3);
    return lines.vector(0, name);
  }
};

void check_edge(const HeaderLine& line, double size) {
  if (size > 0 && std::isfinite(size)) return;
  throw line.lines.error(
      fmt::format("\"{}\" gives a box edge of {}; it must be above 0", line.lines.phrase(), size));
}

void read_bounds(const HeaderLine& line, double& origin, double& size) {
  line.expect(2);
  origin = line.lines.real(0, "a bound of the box");
  size = line.lines.real(1, "a bound of the box") - origin;
  check_edge(line, size);
}

/// An edge in the general triclinic form, which must lie along its axis but for rounding.
double read_edge(const HeaderLine& line, int axis) {
  const Double3 edge = line.vector("a component of a box edge");
  if (std::hypot(edge[(axis + 1) % 3], edge[(axis + 2) % 3]) > 1e-12 * std::abs(edge[axis])) {
    throw line.lines.error(
        fmt::format("\"{}\" does not lie along {}, and a tilted or rotated box is not supported; "
                    "write the system again in an orthogonal box with its edges along x, y and z",
                    line.lines.phrase(), "xyz"[axis]));
  }
  check_edge(line, edge[axis]);
  return edge[axis];
}

void check_no_tilt(const HeaderLine& line) {
  if (line.vector("a tilt factor") == Double3{}) return;
  throw line.lines.error(
      "a tilted box is not supported; straighten it in LAMMPS with \"change_box all xy final 0 "
      "xz final 0 yz final 0 remap\", relax it, and write it again");
}

/// False if the keyword is unknown.
bool read_line(const HeaderLine& line, Header& header) {
  constexpr std::int64_t max_types = std::numeric_limits<int>::max();
  const std::string& keyword = line.keyword;
  for (const BondedKind& kind : bonded_kinds) {
    if (keyword == kind.plural) {
      header.group_counts[kind] = line.count();
      return true;
    }
    if (keyword == fmt::format("{} types", kind.name)) {
      header.group_types[kind].count = line.count(max_types);
      return true;
    }
  }
  if (keyword == "atoms") {
    header.atom_count = line.count();
  } else if (keyword == "atom types") {
    header.atom_types.count = line.count(max_types);
  } else if (const auto bound = std::ranges::find(bounds, keyword); bound != bounds.end()) {
    const auto axis = static_cast<int>(bound - bounds.begin());
    read_bounds(line, header.origin[axis], header.size[axis]);
  } else if (keyword == "xy xz yz") {
    check_no_tilt(line);
  } else if (const auto edge = std::ranges::find(edge_vectors, keyword);
             edge != edge_vectors.end()) {
    const auto axis = static_cast<int>(edge - edge_vectors.begin());
    header.size[axis] = read_edge(line, axis);
  } else if (keyword == "abc origin") {
    header.origin = line.vector("a component of the origin");
  } else if (is_unsupported(keyword)) {
    if (line.count() > 0) throw line.lines.error(unsupported_problem(keyword));
  } else {
    return std::ranges::find(ignored, keyword) != ignored.end();
  }
  return true;
}

}  // namespace

std::optional<int> Types::find(std::string_view word) const {
  if (const auto number = to_integer(word); number && *number >= 1 && *number <= count) {
    return static_cast<int>(*number);
  }
  const auto label = labels.find(word);
  return label == labels.end() ? std::nullopt : std::optional(label->second);
}

int Types::read(const Lines& lines, std::size_t column) const {
  if (const auto type = find(lines.word(column))) return *type;
  throw lines.error(
      fmt::format("\"{0}\" is not among the header's \"{1} {2} types\", nor a label for one",
                  lines.word(column), count, name));
}

bool is_unsupported(std::string_view things) {
  constexpr std::array<std::string_view, 6> unsupported{"impropers", "crossterms", "ellipsoids",
                                                        "lines",     "triangles",  "bodies"};
  return std::ranges::find(unsupported, things) != unsupported.end();
}

std::string unsupported_problem(std::string_view things) {
  return fmt::format(
      "the file has {0}, which this version cannot simulate; to run without them, delete the "
      "header's \"{0}\" line and their section from a copy of the file",
      things);
}

Header read_header(Lines& lines) {
  Header header;
  std::vector<std::string> usual{"atoms", "atom types", "xlo xhi", "ylo yhi", "zlo zhi"};
  for (const BondedKind& kind : bonded_kinds) {
    header.group_types[kind].name = kind.name;
    usual.insert(usual.end(), {kind.plural, fmt::format("{} types", kind.name)});
  }
  std::set<std::string> seen;
  for (; !lines.at_end(); lines.advance()) {
    const HeaderLine line(lines);
    if (line.numbers == 0 && seen.empty()) continue;  // More of the title.
    if (line.numbers == 0) break;
    if (!read_line(line, header)) {
      throw lines.error(fmt::format("\"{}\" is not a header line of a LAMMPS data file{}",
                                    lines.phrase(), did_you_mean(line.keyword, usual)));
    }
    if (!seen.insert(line.keyword).second) {
      throw lines.error(fmt::format("the header gives \"{}\" twice", line.keyword));
    }
  }
  const auto is_seen = [&](const std::string& keyword) { return seen.contains(keyword); };
  const bool has_vectors = std::ranges::any_of(edge_vectors, is_seen) || is_seen("abc origin");
  if (has_vectors && std::ranges::any_of(bounds, is_seen)) {
    throw lines.error(
        "the header gives the box in two forms; keep either xlo xhi, ylo yhi and zlo zhi, or avec, "
        "bvec, cvec and abc origin");
  }
  const std::vector<std::string>& box = has_vectors ? edge_vectors : bounds;
  for (const std::string& keyword : {std::string("atoms"), box[0], box[1], box[2]}) {
    if (seen.contains(keyword)) continue;
    throw lines.error(
        fmt::format("the header ends here without its \"{}\" line (the file's first line is a "
                    "title, and is skipped)",
                    keyword));
  }
  return header;
}

}  // namespace seston::lammps
