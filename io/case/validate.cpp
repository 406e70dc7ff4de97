// Checks a case's values against the schema, and its tables against each other.
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "io/case/case_file.hpp"
#include "io/case/document.hpp"
#include "io/case/validate_types.hpp"
#include "io/case/validate_walls.hpp"
#include "io/case/walker.hpp"
#include "io/lammps/atom_style.hpp"
#include "io/suggest.hpp"
#include "seston/state.hpp"

namespace seston {
namespace {

using schema::dotted;
using schema::quote;

/// Listens to a walk over the case.
struct ValueChecker {
  const Case& settings;
  std::string path{};
  std::set<std::string> tables{};

  void table(std::string_view key, std::optional<std::string_view> name) {
    path = name ? dotted(key, *name) : key;
    if (name && name->empty()) throw settings.error(path, "a name cannot be empty");
    if (!tables.insert(path).second) throw settings.error(path, "this name is used twice");
  }
  void value(std::string_view key, const auto& field, const schema::Range& range) const {
    schema::check_range(settings, dotted(path, key), field, range);
  }
  void either(std::string_view key, bool is_given, std::string_view other_key,
              bool other_is_given) const {
    if (is_given != other_is_given) return;
    throw schema::either_error(settings, path, key, other_key, is_given);
  }
};

/// Throws unless `name`, the value of `key`, is one of the tables [group.NAME] in `list`.
void check_defined(const Case& settings, const std::string& key, const std::string& name,
                   std::string_view group, const auto& list) {
  if (std::ranges::any_of(list, [&](const auto& item) { return item.name == name; })) return;
  std::vector<std::string> names(list.size());
  std::ranges::transform(list, names.begin(), [](const auto& item) { return item.name; });
  std::string advice = did_you_mean(name, names);
  if (advice.empty() && !names.empty()) advice = fmt::format("; it has {}", fmt::join(names, ", "));
  throw settings.error(key, fmt::format("the case has no [{}.{}]{}", group, name, advice));
}

/// Lets the potential of the table [group.NAME] check its values against each other.
void check_potential(const Case& settings, std::string_view group, const auto& table) {
  const auto refuse = [&](std::string_view key, std::string_view format, const auto&... values) {
    throw settings.error(dotted(dotted(group, table.name), key),
                         fmt::format(fmt::runtime(format), values...));
  };
  std::visit(
      [&](const auto& potential) {
        if constexpr (requires { potential.check(refuse); }) potential.check(refuse);
      },
      table.potential);
}

void check_pairs(const Case& settings) {
  std::map<std::pair<std::string, std::string>, std::string> owners;
  for (const PairSettings& pair : settings.pairs) {
    check_potential(settings, "pairs", pair);
    const std::string key = dotted(dotted("pairs", pair.name), "types");
    for (const auto& type : pair.types) check_defined(settings, key, type, "types", settings.types);
    const auto [owner, is_new] =
        owners.emplace(std::minmax(pair.types[0], pair.types[1]), pair.name);
    if (!is_new) {
      throw settings.error(
          key, fmt::format("[pairs.{}] already acts between {} and {}; keep one", owner->second,
                           quote(pair.types[0]), quote(pair.types[1])));
    }
  }
}

void check_shear(const Case& settings) {
  if (!settings.shear) return;
  if (settings.box.periodic != Vec3<bool>{true, true, true}) {
    throw settings.error("shear",
                         "needs a box that is periodic along every axis; between walls, shear the "
                         "fluid with the velocity of [faces.NAME]");
  }
  if (!settings.solids.empty()) {
    throw settings.error("shear", fmt::format("does not go with solids; remove it, or [solids.{}]",
                                              settings.solids.front().name));
  }
}

/// Checks one source after another, and counts their particles.
class SourceChecker {
 public:
  explicit SourceChecker(const Case& settings) : settings_(settings) {
    for (const ParticleSource& source : settings.particles) {
      path_ = dotted("particles", source.name);
      std::visit([&](const auto& kind) { check(kind); }, source.kind);
    }
  }

  bool has_data_file() const { return has_data_file_; }
  bool has_particles() const { return has_data_file_ || count_ > 0; }

 private:
  [[noreturn]] void fail(std::string_view key, std::string_view problem) const {
    throw settings_.error(dotted(path_, key), problem);
  }

  void add(const std::string& type, std::int64_t count, std::int64_t length = 1) {
    check_defined(settings_, dotted(path_, "type"), type, "types", settings_.types);
    if (count > (max_particle_id - count_) / length) {
      fail("count", fmt::format("{} is too many: a case holds at most {} particles", count,
                                max_particle_id));
    }
    count_ += count * length;
  }

  void check_region(const std::optional<std::array<Double3, 2>>& region) const {
    if (!region) return;
    const auto& [low, high] = *region;
    for (int axis = 0; axis < 3; ++axis) {
      const auto span =
          fmt::format("runs from {} to {} along {}", low[axis], high[axis], "xyz"[axis]);
      if (low[axis] >= high[axis]) fail("region", span + "; the second corner must be the higher");
      if (!settings_.box.size) continue;
      const double size = (*settings_.box.size)[axis];
      const double origin = settings_.box.origin.value_or(Double3{})[axis];
      const double rounding = 1e-12 * (size + std::abs(origin));
      if (low[axis] < origin - rounding || high[axis] > origin + size + rounding) {
        fail("region", fmt::format("{}, beyond the box's {} to {}", span, origin, origin + size));
      }
    }
  }

  void check(const ListSource& list) {
    add(list.type, std::ssize(list.positions));
    const auto check_length = [&](std::string_view key, std::size_t length) {
      if (length == 0 || length == list.positions.size()) return;
      fail(key, fmt::format("there are {} for {} positions; give one for each, or none", length,
                            list.positions.size()));
    };
    check_length("velocities", list.velocities.size());
    check_length("orientations", list.orientations.size());
    const auto zero = std::ranges::find(list.orientations, Double3{});
    if (zero != list.orientations.end()) {
      fail("orientations", fmt::format("entry {} cannot be zero; it is the particle's heading",
                                       zero - list.orientations.begin() + 1));
    }
  }

  void check(const RandomSource& random) {
    add(random.type, random.count);
    check_region(random.region);
  }

  void check(const ChainSource& chains) {
    add(chains.type, chains.count, chains.length);
    for_each_bonded_kind([&](const BondedKind& kind, auto tables) {
      if (const auto type = chains.type_of(kind))
        check_defined(settings_, dotted(path_, kind.name), *type, kind.plural, settings_.*tables);
    });
    check_region(chains.region);
  }

  void check(const SphereSource& spheres) {
    schema::check_range(settings_, dotted(path_, "count"), spheres.count, schema::non_negative);
    add(spheres.type,
        spheres.positions ? std::ssize(*spheres.positions) : spheres.count.value_or(0),
        spheres.beads.value_or(schema::min_beads));
    if (!settings_.fluid) fail("kind", "spheres need a [fluid], and there is none");
  }

  void check(const LammpsSource& source) {
    if (const auto problem = lammps::atom_style_problem(source.atom_style.value_or("atomic"))) {
      fail("atom_style", *problem);
    }
    if (std::exchange(has_data_file_, true)) {
      fail("file",
           "a case takes one data file, as its ids are kept; merge the two with LAMMPS's "
           "\"read_data FILE add append\" and \"write_data\"");
    }
  }

  const Case& settings_;
  std::string path_;
  std::int64_t count_ = 0;
  bool has_data_file_ = false;
};

}  // namespace

InputError Case::error(std::string_view key, std::string_view problem) const {
  std::string_view given = key;
  while (!given.empty() && !origins.contains(given)) {
    const std::size_t dot = given.rfind('.');
    given = given.substr(0, dot == std::string_view::npos ? 0 : dot);
  }
  std::string message;
  if (const auto origin = origins.find(given); origin != origins.end()) {
    message = origin->second + ": ";
  }
  if (!key.empty()) message.append(key).append(": ");
  return InputError{message.append(problem)};
}

void validate(const Case& settings) {
  ValueChecker values{settings};
  schema::walk(settings, values);
  if (constexpr auto largest = std::numeric_limits<std::int64_t>::max();
      std::cmp_greater(settings.run.seed, largest)) {
    throw settings.error("run.seed", fmt::format("must be at most {}", largest));
  }
  check_pairs(settings);
  for_each_bonded_kind([&](const BondedKind& kind, auto tables) {
    for (const auto& table : settings.*tables) check_potential(settings, kind.plural, table);
  });
  validate_walls(settings);
  check_shear(settings);
  if (settings.output.profile_every > 0 && !settings.output.profile_axis) {
    throw settings.error("output.profile_every", R"(needs output.profile_axis: "x", "y" or "z")");
  }
  const SourceChecker sources(settings);
  validate_types(settings);
  if (!settings.box.size && !sources.has_data_file()) {
    throw settings.error("box.size", "is missing, and there is no data file to take it from");
  }
  if (!settings.fluid && !sources.has_particles()) {
    throw settings.error("", "there is nothing to simulate; add a [fluid] or [particles.NAME]");
  }
}

}  // namespace seston
