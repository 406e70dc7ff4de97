// Places a case's rigid spheres. Every rank finds the same positions.
#pragma once

#include <vector>

#include "src/config/model.hpp"

namespace seston {

/// All is in the engine's units, from the box's origin.
class SpherePlacer {
 public:
  /// Random spheres are pushed apart until none touches another, a wall or a listed particle.
  /// Throws InputError.
  SpherePlacer(const Case& settings, const Model& model);

  struct Sphere {
    Double3 centre{};
    double radius;  ///< The radius of the volume that it excludes.
    double shell{};
    double wall_gap{};  ///< From its centre to a wall that does not repel it yet.
    double min_wall_gap{};
    std::size_t source{};
    bool is_random{};
  };

  /// In the order of the case.
  const std::vector<Sphere>& spheres() const { return spheres_; }

  /// Whether a particle of this type would reach into a sphere.
  bool is_inside_one(const Double3& point, std::size_t type) const;

 private:
  void add_listed_particles(const Case& settings);
  void check_listed(const Case& settings, const Sphere& sphere) const;
  void sort_into_cells();
  Int3 cell_of(const Double3& point) const;
  template <class Visit>
  void for_each_near(const Double3& point, const Visit& visit) const;
  bool is_clear_of_walls(const Sphere& sphere, const Double3& centre) const;
  void move_along(int axis, double distance, Sphere& sphere) const;
  double push_apart();
  bool separate();

  const Model& model_;
  PeriodicBox box_;
  std::vector<Sphere> spheres_;
  Int3 cell_counts_{1, 1, 1};
  std::vector<std::vector<Index>> cells_;
};

}  // namespace seston
