#include "src/setup/sources.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "io/collective.hpp"
#include "io/lammps/data_file.hpp"
#include "src/geometry/solids.hpp"
#include "src/setup/potentials.hpp"

namespace seston {
namespace {

using Corners = std::array<Double3, 2>;

/// Makes one rank's part of each source in turn.
class Builder {
 public:
  Builder(const Case& settings, const Model& model, const Ranks& ranks)
      : settings_(settings), model_(model), ranks_(ranks) {
    // A data file keeps its ids, so it comes first.
    for (const bool data_files : {true, false}) {
      for (const ParticleSource& source : settings.particles) {
        if (std::holds_alternative<LammpsSource>(source.kind) != data_files) continue;
        key_ = "particles." + source.name;
        std::visit([this](const auto& kind) { add(kind); }, source.kind);
      }
    }
  }

  SourcedParticles result;
  std::vector<bool> is_drawn;  ///< Whether a particle's velocity is still to be drawn.

 private:
  /// This rank's run of `count` things.
  std::pair<std::int64_t, std::int64_t> part_of(std::int64_t count) const {
    const auto first = [&](std::int64_t rank) {
      return count / ranks_.count() * rank + std::min(rank, count % ranks_.count());
    };
    return {first(ranks_.rank()), first(ranks_.rank() + 1)};
  }

  void add_particle(ParticleId id, std::size_t type, const Double3& position,
                    const Double3* velocity, const Int3& image = {}) {
    constexpr double most_images = 1e9;
    for (int a = 0; a < 3; ++a) {
      if (std::abs((position[a] - model_.case_origin[a]) / model_.case_box[a] + image[a]) <
          most_images)
        continue;
      throw settings_.error(
          key_, fmt::format("particle {} lies more than {:g} box lengths away", id, most_images));
    }
    for (int a = 0; a < 3; ++a) {
      const double inside = position[a] - model_.case_origin[a];
      if (model_.periodic[a] || (inside > 0 && inside < model_.case_box[a])) continue;
      throw settings_.error(
          key_, fmt::format("particle {} lies beyond a closed face along {}", id, "xyz"[a]));
    }
    ParticleState particle{.id = id, .image = image, .type = static_cast<std::int32_t>(type)};
    model_.place(particle, position);
    if (velocity != nullptr) particle.velocity = *velocity / model_.units.velocity();
    result.share.particles.push_back(particle);
    is_drawn.push_back(velocity == nullptr);
  }

  void add(const LammpsSource& source) {
    const lammps::Summary file = lammps::summarize(source);
    const auto by_number = [](const std::vector<int>& numbers, const auto& list) {
      std::map<std::int64_t, std::size_t> places;
      for (const int number : numbers) places[number] = index_of(list, std::to_string(number));
      return places;
    };
    const auto types = by_number(file.atom_types, settings_.types);
    const auto bond_types = by_number(file.bond_types, settings_.bonds);

    const lammps::Share share = lammps::read_share(source, file, ranks_.rank(), ranks_.count());
    // In a box of another size, an image flag still means a whole edge of the file's box.
    const bool is_same_box = file.size == model_.case_box;
    for (const lammps::Atom& atom : share.atoms) {
      const Double3 position =
          is_same_box ? atom.position : atom.position + atom.image.as<double>() * file.size;
      add_particle(atom.id, types.at(atom.type), position,
                   file.has_velocities ? &atom.velocity : nullptr,
                   is_same_box ? atom.image : Int3{});
    }
    for (const BondEnd& end : share.bond_ends)
      result.share.bond_ends.push_back(
          {end.particle, end.partner, std::int64_t(bond_types.at(end.type))});
    next_id_ = file.largest_id + 1;
  }

  void add(const ListSource& list) {
    const std::size_t type = index_of(settings_.types, list.type);
    const auto [first, end] = part_of(std::ssize(list.positions));
    for (std::int64_t k = first; k < end; ++k)
      add_particle(next_id_ + k, type, list.positions[k],
                   list.velocities.empty() ? nullptr : &list.velocities[k]);
    next_id_ += std::ssize(list.positions);
  }

  void add(const RandomSource& random) {
    const std::size_t type = index_of(settings_.types, random.type);
    const auto [first, end] = part_of(random.count);
    for (ParticleId id = next_id_ + first; id < next_id_ + end; ++id)
      add_particle(id, type, random_position(id, type, random.region), nullptr);
    note_generated(random.count);
  }

  void add(const ChainSource& chains) {
    const std::size_t type = index_of(settings_.types, chains.type);
    const auto bond = static_cast<std::int64_t>(index_of(settings_.bonds, chains.bond));
    const double length = bond_length(settings_, model_, chains);
    // A bead does not fold back onto the one before the last, which gives a melt's stiffness.
    const double gap = 1.02 * contact_distance(settings_, model_, type, type) / length;
    const double least_cosine = std::min(gap * gap / 2 - 1, 0.5);

    const auto [first, end] = part_of(chains.count);
    for (std::int64_t chain = first; chain < end; ++chain) {
      ParticleId id = next_id_ + chain * chains.length;
      Walk walk{random_position(id, type, chains.region), {}};
      add_particle(id, type, walk.position, nullptr);
      for (std::int64_t bead = 1; bead < chains.length; ++bead) {
        walk = step(walk, ++id, type, length * model_.units.length, bead == 1 ? -1 : least_cosine,
                    chains.region);
        add_particle(id, type, walk.position, nullptr);
        result.share.bond_ends.push_back({id - 1, id, bond});
        result.share.bond_ends.push_back({id, id - 1, bond});
      }
    }
    note_generated(chains.count * chains.length);
  }

  void note_generated(std::int64_t count) {
    result.generated.push_back({next_id_, next_id_ + count});
    next_id_ += count;
  }

  Double3 from_origin(const Double3& position) const {
    return (position - model_.case_origin) / model_.units.length;
  }

  bool is_clear_of_walls(const Double3& position, std::size_t type) const {
    if (!model_.solids) return true;
    const double distance = model_.repulsions[type].distance;
    return model_.solids->clearance(from_origin(position), distance) >= distance;
  }

  Double3 random_position(ParticleId id, std::size_t type,
                          const std::optional<Corners>& region) const {
    constexpr int attempts = 100'000;
    const auto [low, high] =
        region.value_or(Corners{model_.case_origin, model_.case_origin + model_.case_box});
    for (int attempt = 0; attempt < attempts; ++attempt) {
      const RandomBits bits = RandomStream(model_.seed, Purpose::start_position, attempt)(id);
      const Double3 position =
          low + (high - low) * Double3{uniform(bits[0]), uniform(bits[1]), uniform(bits[2])};
      if (is_clear_of_walls(position, type)) return position;
    }
    throw settings_.error(key_,
                          "finds no place outside the walls; give it a region that holds fluid, or "
                          "a smaller wall_distance");
  }

  struct Walk {
    Double3 position;
    Double3 heading;
  };

  Walk step(const Walk& from, ParticleId id, std::size_t type, double length, double least_cosine,
            const std::optional<Corners>& region) const {
    constexpr int attempts = 1000;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      const RandomBits bits = RandomStream(model_.seed, Purpose::chain_walk, attempt)(id);
      const Double3 point =
          Double3{uniform(bits[0]), uniform(bits[1]), uniform(bits[2])} * 2 - Double3{1, 1, 1};
      if (dot(point, point) > 1) continue;
      const Double3 heading = point / std::sqrt(dot(point, point));
      const Double3 to = from.position + heading * length;
      bool is_allowed = dot(heading, from.heading) >= least_cosine || attempt > attempts / 2;
      for (int a = 0; region && a < 3; ++a)
        is_allowed &= to[a] >= (*region)[0][a] && to[a] <= (*region)[1][a];
      if (!is_allowed || !is_clear_of_walls(to, type)) continue;
      if (!model_.solids || !model_.solids->crosses(from_origin(from.position), from_origin(to)))
        return {to, heading};
    }
    throw settings_.error(
        key_,
        fmt::format(
            "its region, or a pore between the walls, is too small for bonds of length {:.4g}",
            length));
  }

  const Case& settings_;
  const Model& model_;
  const Ranks& ranks_;
  std::string key_;
  ParticleId next_id_ = 1;
};

void draw_velocities(std::vector<ParticleState>& particles, const std::vector<bool>& is_drawn,
                     const Model& model, const Ranks& ranks) {
  if (model.particle_count == 0) return;
  const double mass_unit =
      std::max(1.0, 1e-4 * std::ranges::max(model.types, {}, &TypeRule::mass).mass);
  std::array<ExactSum, 5> sums{};
  for (std::size_t i = 0; i < particles.size(); ++i) {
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
  const Double3 flow = model.fluid ? model.fluid->initial_velocity : Double3{};
  for (std::size_t i = 0; i < particles.size(); ++i)
    if (is_drawn[i])
      particles[i].velocity = (particles[i].velocity - Double3{x, y, z} / mass) * factor + flow;
}

}  // namespace

double bond_length(const Case& settings, const Model& model, const ChainSource& chains) {
  const std::size_t type = index_of(settings.types, chains.type);
  return likeliest_length(model.bonds[index_of(settings.bonds, chains.bond)],
                          model.pairs[type * model.types.size() + type], model.kT,
                          model.interaction_length());
}

double contact_distance(const Case& settings, const Model& model, std::size_t type,
                        std::size_t other) {
  for (const PairSettings& pair : settings.pairs) {
    if (std::minmax(pair.types[0], pair.types[1]) ==
        std::minmax(settings.types[type].name, settings.types[other].name)) {
      // Particles that repel each other far less than kT come closer than they touch.
      const PairExtent extent = extent_of(pair);
      const double softness = extent.energy < settings.run.kT / 20
                                  ? 20 * extent.energy / settings.run.kT
                              : extent.energy > 0 ? 1
                                                  : 0;
      return extent.contact * std::pow(softness, 1.0 / 12) / model.units.length;
    }
  }
  return 0;
}

SourcedParticles gather_sources(const Case& settings, const Model& model, const Ranks& ranks) {
  std::optional<Builder> builder;
  collectively(ranks.communicator(), [&] { builder.emplace(settings, model, ranks); });
  draw_velocities(builder->result.share.particles, builder->is_drawn, model, ranks);
  return std::move(builder->result);
}

}  // namespace seston
