#include "src/init/sphere_places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/particles/cells.hpp"
#include "src/config/potentials.hpp"
#include "src/config/spheres.hpp"
#include "src/geometry/solids.hpp"

namespace seston {
namespace {

constexpr int max_attempts = 100'000;
constexpr int max_rounds = 5000;

/// The widest contact between this type's beads and those of any sphere.
double widest_contact(const Case& settings, const Model& model, std::size_t type) {
  double widest = 0;
  for (const ParticleSource& source : settings.particles) {
    if (const auto* other = std::get_if<SphereSource>(&source.kind))
      widest = std::max(
          widest, contact_distance(settings, model, type, index_of(settings.types, other->type)));
  }
  return widest;
}

}  // namespace

SpherePlacer::SpherePlacer(const Case& settings, const Model& model)
    : model_(model), box_{model.box, model.periodic} {
  const auto no_room = [&](std::size_t source) {
    return settings.error(
        "particles." + settings.particles[source].name,
        "there is no room for these spheres; use fewer or smaller ones, or a larger box");
  };
  for (std::size_t source = 0; source < settings.particles.size(); ++source) {
    const auto* given = std::get_if<SphereSource>(&settings.particles[source].kind);
    if (given == nullptr) continue;
    const std::size_t type = index_of(settings.types, given->type);
    const double shell = *given->shell_radius / model.units.length;
    const double rim = shell - model.body_sources[source].rule.wall_inset;
    Sphere sphere{.radius = std::max(given->radius / model.units.length,
                                     shell + 0.45 * widest_contact(settings, model, type)),
                  .shell = shell,
                  .wall_gap = model.solids ? rim + model.repulsions[type].cutoff() : 0,
                  .min_wall_gap = model.solids ? rim + model.repulsions[type].closest() : 0,
                  .source = source,
                  .is_random = !given->positions};
    for (std::int64_t k = 0; k < sphere_count(*given); ++k) {
      if (given->positions) sphere.centre = model.from_case((*given->positions)[k]);
      for (int attempt = 0; sphere.is_random; ++attempt) {
        if (attempt == max_attempts) throw no_room(source);
        const RandomBits bits =
            RandomStream(model.seed, Purpose::sphere_start, attempt)(spheres_.size());
        sphere.centre = model.box * uniform_vector(bits);
        if (is_clear_of_walls(sphere, sphere.centre)) break;
      }
      spheres_.push_back(sphere);
    }
  }
  if (spheres_.empty()) return;

  if (std::ranges::any_of(spheres_, &Sphere::is_random)) add_listed_particles(settings);

  const double widest =
      std::max(2.02 * std::ranges::max(spheres_, {}, &Sphere::radius).radius,
               std::ranges::max(model.contacts, {}, &ContactParams::cutoff).cutoff());
  const double roomy = mean_spacing(model.box, std::ssize(spheres_));
  for (int a = 0; a < 3; ++a)
    cell_counts_[a] = std::max(int(model.box[a] / std::max(widest, roomy)), 1);
  if (!separate()) throw no_room(std::ranges::find_if(spheres_, &Sphere::is_random)->source);
  std::erase_if(spheres_, [](const Sphere& sphere) { return sphere.shell == 0; });
  sort_into_cells();
  for (const Sphere& sphere : spheres_)
    if (!sphere.is_random) check_listed(settings, sphere);
}

/// They stand in the random spheres' way as spheres without a shell.
void SpherePlacer::add_listed_particles(const Case& settings) {
  for (const ParticleSource& source : settings.particles) {
    const auto* list = std::get_if<ListSource>(&source.kind);
    if (list == nullptr) continue;
    float radius = 0;
    for (std::size_t k = 0; k < settings.particles.size(); ++k) {
      const ContactParams& contact = model_.contacts_of(k)[index_of(settings.types, list->type)];
      radius = std::max(radius, contact.repulsion.distance);
    }
    if (radius == 0) continue;
    for (const Double3& position : list->positions)
      spheres_.push_back({.centre = model_.from_case(position), .radius = radius});
  }
}

void SpherePlacer::check_listed(const Case& settings, const Sphere& sphere) const {
  const auto where = [&](const Sphere& which) { return to_text(model_.to_case(which.centre)); };
  const auto refuse = [&](const std::string& problem) {
    throw settings.error("particles." + settings.particles[sphere.source].name + ".positions",
                         fmt::format("the sphere at {} {}; move it", where(sphere), problem));
  };
  if (const double gap = sphere.min_wall_gap;
      model_.solids && model_.solids->clearance(sphere.centre, gap) < gap)
    refuse("reaches into a wall");
  for_each_near(sphere.centre, [&](const Sphere& other, const Double3& way) {
    // Spheres with a contact may overlap by a tenth of its sigma, as generated particles do.
    const auto& [repulsion, surface] =
        model_.contacts_of(sphere.source)[model_.types.size() + other.source];
    const double least =
        surface > 0 ? surface + 0.8 * repulsion.distance : sphere.shell + other.shell;
    if (&other != &sphere && std::sqrt(squared(way)) < least)
      refuse("overlaps that at " + where(other));
  });
}

bool SpherePlacer::is_clear_of_walls(const Sphere& sphere, const Double3& centre) const {
  return !model_.solids || model_.solids->clearance(centre, sphere.wall_gap) >= sphere.wall_gap;
}

Int3 SpherePlacer::cell_of(const Double3& point) const {
  Int3 cell{};
  for (int a = 0; a < 3; ++a) {
    const double boxes = point[a] / box_.size[a];
    cell[a] = std::min(int((boxes - std::floor(boxes)) * cell_counts_[a]), cell_counts_[a] - 1);
  }
  return cell;
}

void SpherePlacer::sort_into_cells() {
  cells_.resize(product(cell_counts_));
  for (auto& cell : cells_) cell.clear();
  const CellGrid grid{.counts = cell_counts_};
  for (Index k = 0; k < spheres_.size(); ++k)
    cells_[grid.number(cell_of(spheres_[k].centre))].push_back(k);
}

/// Calls visit(sphere, the way from it to the point).
template <class Visit>
void SpherePlacer::for_each_near(const Double3& point, const Visit& visit) const {
  const CellGrid grid{.counts = cell_counts_, .wraps = {true, true, true}};
  grid.for_each_run_around(cell_of(point), [&](Index first, Index end) {
    for (Index cell = first; cell < end; ++cell)
      for (const Index k : cells_[cell])
        visit(spheres_[k], box_.nearest(point - spheres_[k].centre));
  });
}

bool SpherePlacer::is_inside_one(const Double3& point, std::size_t type) const {
  bool is_inside = false;
  if (!spheres_.empty())
    for_each_near(point, [&](const Sphere& sphere, const Double3& way) {
      const auto& [repulsion, surface] = model_.contacts_of(sphere.source)[type];
      is_inside |= std::sqrt(squared(way)) < std::max(sphere.radius, surface + repulsion.distance);
    });
  return is_inside;
}

/// As far as the walls allow.
void SpherePlacer::move_along(int axis, double distance, Sphere& sphere) const {
  for (int halvings = 0; halvings < 6; ++halvings) {
    Double3 moved = sphere.centre;
    moved[axis] += std::ldexp(distance, -halvings);
    if (box_.periodic[axis])
      moved[axis] -= std::floor(moved[axis] / box_.size[axis]) * box_.size[axis];
    if (!is_clear_of_walls(sphere, moved)) continue;
    sphere.centre = moved;
    return;
  }
}

/// Returns false if the spheres have jammed, so that their overlaps no longer shrink.
bool SpherePlacer::separate() {
  constexpr int rounds_without_progress = 200;
  double least = INFINITY;
  for (int round = 0, progress = 0;
       round <= std::min(max_rounds, progress + rounds_without_progress); ++round) {
    sort_into_cells();
    const double overlaps = push_apart();
    if (overlaps == 0) return true;
    if (overlaps > 0.9 * least) continue;
    least = overlaps;
    progress = round;
  }
  return false;
}

/// Moves each random sphere away from those within 1% of contact. Returns the sum of the overlaps.
double SpherePlacer::push_apart() {
  double overlaps = 0;
  for (Sphere& sphere : spheres_) {
    if (!sphere.is_random) continue;
    Double3 push{};

    for_each_near(sphere.centre, [&](const Sphere& other, const Double3& way) {
      const double distance = std::sqrt(squared(way));
      const double contact = sphere.radius + other.radius;
      if (&other == &sphere || distance >= 1.01 * contact) return;
      overlaps += std::max(contact - distance, 0.0);
      push += way * (0.7 * (1.01 * contact - distance) / distance);
    });

    // One axis at a time, so that it can slide along a wall.
    for (int a = 0; a < 3; ++a)
      if (push[a] != 0)
        move_along(a, std::clamp(push[a], -sphere.radius / 2, sphere.radius / 2), sphere);
  }
  return overlaps;
}

}  // namespace seston
