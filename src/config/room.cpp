#include "src/config/room.hpp"

#include <fmt/format.h>

#include <numbers>

#include "src/config/potentials.hpp"
#include "src/config/spheres.hpp"
#include "src/geometry/solids.hpp"

namespace seston {
namespace {

/// Equal spheres that are pushed apart from random places jam just below 0.64 of the volume.
constexpr double jamming_fraction = 0.63;
/// Fewer may crystallise, or fit a small box by chance. Trying them is quick.
constexpr double min_count = 200;

double sphere_volume(double diameter) { return std::numbers::pi / 6 * std::pow(diameter, 3); }

/// An upper estimate of the part of the box that solids leave. It is twice what a sample of points
/// finds, since particles may reach a little into a wall.
double open_fraction(const Case& settings, const Model& model) {
  constexpr int points = 4096;
  if (!model.solids || settings.solids.empty()) return 1;
  const RandomStream random(0, Purpose::start_position, 0);
  int open = 8;  // for pores that the sample misses
  for (int k = 0; k < points; ++k)
    open += model.solids->solid_at(model.box * uniform_vector(random(k))) ? 0 : 1;
  return std::min(2.0 * open / points, 1.0);
}

class RoomChecker {
 public:
  RoomChecker(const Case& settings, const Model& model)
      : settings_(settings), model_(model), open_(open_fraction(settings, model)) {}

  void check_spheres(const ParticleSource& source, const SphereSource& spheres) const {
    const double diameter = 2 * spheres.radius / model_.units.length;
    const double limit = jamming_fraction * open_ * volume_of(model_.box) / sphere_volume(diameter);
    if (double(spheres.count.value_or(0)) <= std::max(limit, min_count)) return;
    throw settings_.error(
        "particles." + source.name + ".count",
        fmt::format("there is no room for {} spheres: at most {:.0f} fit at random places. Use "
                    "fewer or smaller ones, or a larger box, or give their positions",
                    *spheres.count, limit));
  }

  /// All beads of these types keep at least their smallest contact distance from each other.
  void check_beads(const std::vector<std::size_t>& types) const {
    double contact = INFINITY;
    for (const std::size_t one : types)
      for (const std::size_t other : types)
        contact = std::min(contact, contact_distance(settings_, model_, one, other));
    if (contact == 0) return;
    const double diameter = (1 - max_start_overlap) * contact;

    double count = 0;
    for (const ParticleSource& source : settings_.particles)
      for (const std::size_t type : types) count += separate_beads(source, type, diameter);
    Double3 box = model_.box;
    for (int a = 0; a < 3; ++a) box[a] += model_.periodic[a] ? 0 : diameter;
    const double limit = jamming_fraction * open_ * volume_of(box) / sphere_volume(diameter);
    if (count <= std::max(limit, min_count)) return;
    throw settings_.error(
        "particles",
        fmt::format("there is no room for the generated particles: {:.0f} with a sigma of {:.4g} "
                    "are over {:.3g} times as many as can be pushed apart. Use fewer, or a larger "
                    "box",
                    count, contact * model_.units.length, count / limit));
  }

  /// The beads of a type that a source generates. Those that a short bond lets overlap count less.
  double separate_beads(const ParticleSource& source, std::size_t type, double diameter) const {
    const std::string& name = settings_.types[type].name;
    if (const auto* random = std::get_if<RandomSource>(&source.kind))
      return random->type == name ? double(random->count) : 0;
    const auto* chains = std::get_if<ChainSource>(&source.kind);
    if (chains == nullptr || chains->type != name) return 0;
    const double length = bond_length(settings_, model_, *chains);
    return double(chains->count * chains->length) * (length < diameter ? length / diameter : 1);
  }

 private:
  const Case& settings_;
  const Model& model_;
  double open_;
};

}  // namespace

void check_room(const Case& settings, const Model& model) {
  if (model.particle_count == 0) return;
  const RoomChecker checker(settings, model);
  for (const ParticleSource& source : settings.particles)
    if (const auto* spheres = std::get_if<SphereSource>(&source.kind))
      checker.check_spheres(source, *spheres);

  std::vector<std::size_t> generated;
  for (std::size_t type = 0; type < settings.types.size(); ++type) {
    const auto generates = [&](const ParticleSource& source) {
      return checker.separate_beads(source, type, 0) > 0;
    };
    if (std::ranges::none_of(settings.particles, generates)) continue;
    checker.check_beads({type});
    generated.push_back(type);
  }
  if (generated.size() > 1) checker.check_beads(generated);
}

}  // namespace seston
