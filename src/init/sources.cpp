#include "src/init/sources.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "decomposition/communicator.hpp"
#include "src/config/spheres.hpp"
#include "src/engine/validation.hpp"
#include "src/init/file_molecules.hpp"
#include "src/init/placer.hpp"
#include "src/init/rigid_molecules.hpp"

namespace seston {
namespace {

/// Makes one rank's part of each source in turn.
class Builder {
 public:
  Builder(const Case& settings, const Model& model, const Communicator& ranks, FileMolecules file)
      : settings_(settings),
        model_(model),
        ranks_(ranks),
        file_(std::move(file)),
        spheres_(settings, model) {
    // A data file keeps its ids, so it comes first.
    for (const bool data_files : {true, false}) {
      for (source_ = 0; source_ < settings.particles.size(); ++source_) {
        const ParticleSource& source = settings.particles[source_];
        if (std::holds_alternative<LammpsSource>(source.kind) != data_files) continue;
        key_ = "particles." + source.name;
        std::visit([this](const auto& kind) { add(kind); }, source.kind);
      }
    }
  }

  SourcedParticles result;
  std::vector<bool> is_drawn;           ///< Whether a particle's velocity is still to be drawn.
  std::vector<std::int64_t> molecules;  ///< Of a data file's particles, if they are rigid.
  std::optional<std::size_t> rigid_file;

 private:
  ParticleState& add_particle(ParticleId id, std::size_t type, const Double3& position,
                              const Double3* velocity, const Int3& image = {}) {
    constexpr double max_images = 1e9;
    for (int a = 0; a < 3; ++a) {
      if (std::abs((position[a] - model_.case_origin[a]) / model_.case_box[a] + image[a]) <
          max_images)
        continue;
      throw settings_.error(
          key_, fmt::format("particle {} lies more than {:g} box lengths away", id, max_images));
    }
    ParticleState particle{.id = id, .image = image, .type = static_cast<std::int32_t>(type)};
    particle.position = model_.to_fixed_point(position, particle.image);
    for (int a = 0; a < 3; ++a)
      if (!model_.periodic[a]) keep_between_faces(particle, a, position[a] - model_.case_origin[a]);
    if (velocity != nullptr) particle.velocity = *velocity / model_.units.velocity();
    is_drawn.push_back(velocity == nullptr);
    return result.share.particles.emplace_back(particle);
  }

  /// A fixed particle may lie on a closed face, or a rounding error beyond it.
  void keep_between_faces(ParticleState& particle, int axis, double height) const {
    const double edge = model_.case_box[axis];
    const double tolerance = anchor_tolerance(model_, particle.type) * model_.units.length;
    if (height < -tolerance || height > edge + tolerance) {
      throw settings_.error(key_, fmt::format("particle {} lies beyond a closed face along {}",
                                              particle.id, "xyz"[axis]));
    }
    if (particle.image[axis] != 0) particle.position[axis] = height < edge / 2 ? 0 : box_ticks - 1;
    particle.image[axis] = 0;
  }

  void add(const LammpsSource& source) {
    const lammps::Summary& file = file_.summary;
    lammps::Share share = std::move(file_.share);
    const auto types = tables_by_number(file.atom_types, settings_.types);
    for (const lammps::Atom& atom : share.atoms) {
      // In a box of another size, an image flag still means a whole edge of the file's box.
      Double3 position = atom.unwrapped(file.size);
      Int3 image{};
      for (int a = 0; a < 3; ++a) {
        if (!model_.periodic[a] || file.size[a] != model_.case_box[a]) continue;
        position[a] = atom.position[a];
        image[a] = atom.image[a];
      }
      add_particle(atom.id, types.at(atom.type), position,
                   file.has_velocities ? &atom.velocity : nullptr, image);
      if (source.rigid) molecules.push_back(atom.molecule);
    }
    result.share.groups = std::move(share.groups);
    if (file.group_counts[bond_kind] > 0) result.bonded_file_box = file.tile_size;
    if (source.rigid) rigid_file = source_;
    next_id_ = file.largest_id + 1;
  }

  void add(const ListSource& list) {
    const std::size_t type = index_of(settings_.types, list.type);
    const ItemRange own = ranks_.own_range(std::ssize(list.positions));
    for (std::int64_t k = own.first; k < own.end(); ++k) {
      ParticleState& particle =
          add_particle(next_id_ + k, type, list.positions[k],
                       list.velocities.empty() ? nullptr : &list.velocities[k]);
      if (list.orientations.empty()) continue;
      const Double3& way = list.orientations[k];
      particle.director = (way / std::hypot(way.x, way.y, way.z)).as<float>();
    }
    next_id_ += std::ssize(list.positions);
  }

  void add(const RandomSource& random) {
    const std::size_t type = index_of(settings_.types, random.type);
    const Placer placer(settings_, model_, spheres_, key_, type, random.region);
    const ItemRange own = ranks_.own_range(random.count);
    for (ParticleId id = next_id_ + own.first; id < next_id_ + own.end(); ++id)
      add_particle(id, type, placer.anywhere(id), nullptr);
    note_generated(random.count);
  }

  void add(const ChainSource& chains) {
    const std::size_t type = index_of(settings_.types, chains.type);
    const Placer placer(settings_, model_, spheres_, key_, type, chains.region);
    const ItemRange own = ranks_.own_range(chains.count);
    if (own.size == 0) return note_generated(chains.count * chains.length);
    const Placer::Shape shape(settings_, model_, chains);
    for (std::int64_t chain = own.first; chain < own.end(); ++chain) {
      const ParticleId head = next_id_ + chain * chains.length;
      ParticleId id = head;
      for (const Double3& position : placer.walk(head, chains.length, shape))
        add_particle(id++, type, position, nullptr);
      add_groups(chains, head);
    }
    note_generated(chains.count * chains.length);
  }

  /// Adds a group of each of the chain's kinds for every run of consecutive beads.
  void add_groups(const ChainSource& chains, ParticleId head) {
    for_each_bonded_kind([&](const BondedKind& kind, auto tables) {
      if (!chains.type_of(kind)) return;
      BondedGroup group{.type = std::int32_t(index_of(settings_.*tables, *chains.type_of(kind)))};
      for (ParticleId first = head; first + kind.size <= head + chains.length; ++first) {
        std::iota(group.particles.begin(), group.particles.end(), first);
        add_group(result.share.groups, kind, group);
      }
    });
  }

  /// Every rank adds all bodies, at rest, and some of the beads.
  void add(const SphereSource& spheres) {
    const std::size_t type = index_of(settings_.types, spheres.type);
    const double length = model_.units.length;
    const std::vector<Double3> arms = shell_points(*spheres.beads, *spheres.shell_radius / length);
    const double mass = *spheres.mass / model_.units.mass;
    const double inertia = 0.4 * mass * std::pow(spheres.radius / length, 2);
    std::vector<BodyState>& bodies = result.share.bodies;
    const ItemRange own = ranks_.own_range(sphere_count(spheres) * *spheres.beads);
    for (std::int64_t k = 0; k < sphere_count(spheres); ++k) {
      const Double3 centre = model_.to_case(spheres_.spheres()[bodies.size()].centre);
      BodyState& body = bodies.emplace_back(BodyState{.orientation = {1},
                                                      .mass = mass,
                                                      .inertia = {inertia, inertia, inertia},
                                                      .source = std::int32_t(source_),
                                                      .beads = std::int32_t(arms.size()),
                                                      .freedoms = 6});
      body.position = model_.to_fixed_point(centre, body.image);
      for (std::int64_t n = std::max(own.first, k * body.beads);
           n < std::min(own.end(), (k + 1) * body.beads); ++n) {
        const Double3& arm = arms[n - k * body.beads];
        const Double3 at_rest{};
        ParticleState& bead = add_particle(next_id_ + n, type, centre + arm * length, &at_rest);
        bead.director = arm.as<float>();
        bead.body = static_cast<std::int32_t>(bodies.size());
      }
    }
    next_id_ += sphere_count(spheres) * *spheres.beads;
  }

  void note_generated(std::int64_t count) {
    result.generated.push_back({next_id_, next_id_ + count});
    next_id_ += count;
  }

  const Case& settings_;
  const Model& model_;
  const Communicator& ranks_;
  FileMolecules file_;
  SpherePlacer spheres_;
  std::size_t source_ = 0;
  std::string key_;
  ParticleId next_id_ = 1;
};

/// The velocity of the fluid or the medium at the start.
Double3 first_flow(const Model& model, const FixedPosition& position) {
  const Double3 uniform = model.fluid ? model.fluid->initial_velocity : Double3{};
  return uniform + ShearStep{.velocity = model.initial_shear_rate * model.box.y}.flow_at(position);
}

/// Spheres start at kT too, with no momentum in total.
void draw_motion(std::vector<BodyState>& spheres, const Model& model) {
  Double3 momentum{};
  double mass = 0;
  for (std::size_t k = 0; k < spheres.size(); ++k) {
    BodyState& body = spheres[k];
    const auto draw = [&](int number) {
      return gaussian(RandomStream(model.seed, Purpose::sphere_motion, number)(k));
    };
    body.velocity = Double3{draw(0), draw(1), draw(2)} * std::sqrt(model.kT / body.mass);
    body.angular_momentum =
        Double3{draw(3), draw(4), draw(5)} * std::sqrt(model.kT * body.inertia.x);
    body.angular_momentum.z -= body.inertia.x * model.initial_shear_rate / 2;
    momentum += body.velocity * body.mass;
    mass += body.mass;
  }
  for (BodyState& body : spheres)
    body.velocity += first_flow(model, body.position) - momentum / mass;
}

void draw_velocities(std::vector<ParticleState>& particles, std::vector<bool> is_drawn,
                     const Model& model, const Communicator& ranks) {
  if (model.particle_count == 0) return;
  const double mass_unit =
      std::max(1.0, 1e-4 * std::ranges::max(model.types, {}, &TypeParams::mass).mass);
  std::array<ExactSum, 5> sums{};
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (model.types[particles[i].type].inverse_mass == 0) is_drawn[i] = false;
    if (!is_drawn[i]) continue;
    const double mass = model.types[particles[i].type].mass;
    Double3& v = particles[i].velocity;
    for (int a = 0; a < 3; ++a)
      v[a] = std::sqrt(model.kT / mass) *
             gaussian(RandomStream(model.seed, Purpose::start_velocity, a)(particles[i].id));
    const double weight = mass / mass_unit;
    add_each(sums, std::array{weight * v.x, weight * v.y, weight * v.z, weight, 1.0});
  }
  const auto [x, y, z, mass, count] = ranks.sum(sums);
  // Taking off the mean takes off one particle's energy, which the factor gives back.
  const double factor = count > 1 ? std::sqrt(count / (count - 1)) : 0;

  for (std::size_t i = 0; i < particles.size(); ++i)
    if (is_drawn[i])
      particles[i].velocity = (particles[i].velocity - Double3{x, y, z} / mass) * factor +
                              first_flow(model, particles[i].position);
}

}  // namespace

SourcedParticles gather_sources(const Case& settings, const Model& model,
                                const Communicator& ranks) {
  std::optional<Builder> builder;
  FileMolecules file;
  for (const ParticleSource& source : settings.particles)
    if (std::holds_alternative<LammpsSource>(source.kind))
      file = read_molecules(source, settings, model, ranks);
  ranks.collectively([&] { builder.emplace(settings, model, ranks, std::move(file)); });
  LocalSnapshot& share = builder->result.share;
  draw_velocities(share.particles, std::move(builder->is_drawn), model, ranks);
  draw_motion(share.bodies, model);
  if (builder->rigid_file)
    add_rigid_molecules(share, builder->molecules, *builder->rigid_file, model, ranks);
  return std::move(builder->result);
}

}  // namespace seston
