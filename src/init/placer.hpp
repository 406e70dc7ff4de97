// Random positions and random walks, outside the walls and the rigid spheres.
#pragma once

#include "src/init/sphere_places.hpp"

namespace seston {

/// For one table of particles. Positions are in the case's units, and keyed on the particle's id.
class Placer {
 public:
  using Corners = std::array<Double3, 2>;

  Placer(const Case& settings, const Model& model, const SpherePlacer& spheres, std::string key,
         std::size_t type, const std::optional<Corners>& region);

  /// A random position. Throws InputError if it finds none, as does the placing of a chain.
  Double3 anywhere(ParticleId id) const;

  /// The beads of a chain.
  struct Shape {
    Shape(const Case& settings, const Model& model, const ChainSource& chains);

    double bond_length;
    double min_cosine;          ///< Between one bond and the next.
    std::vector<double> bends;  ///< With an angle: its cumulative distribution.
    std::vector<double>
        torsions;  ///< With a dihedral: the cumulative distribution of half its angle.
  };
  std::vector<Double3> walk(ParticleId first, std::int64_t length, const Shape& shape) const;

 private:
  bool is_free(const Double3& position) const;
  bool may_step(const Double3& from, const Double3& to) const;

  const Case& settings_;
  const Model& model_;
  const SpherePlacer& spheres_;
  std::string key_;
  std::size_t type_;
  std::optional<Corners> region_;
};

}  // namespace seston
