// Contacts with rigid spheres: a sphere's surface repels particles and other spheres as a wall
// does.
//
// The force is central and acts on the sphere as a whole, so it does not depend on where the
// shell's beads are. Every rank holds all spheres, and finds those near a point in a cell list.
#pragma once

#include "kernels/bodies/arrays.hpp"
#include "kernels/forces/wall_repulsion.hpp"

namespace seston {

/// A wall's repulsion, from a surface at the radius `surface`. All zeros mean no contact.
struct ContactParams {
  RepulsionParams repulsion{};
  double surface = 0;

  SESTON_HD double cutoff() const { return surface + repulsion.cutoff(); }
};

struct SphereGrid {
  PeriodicBox box;
  Int3 counts;

  /// A coordinate outside the box gives a cell outside the grid.
  SESTON_HD int cell(int axis, double coordinate) const {
    return static_cast<int>(std::floor(coordinate / box.size[axis] * counts[axis]));
  }
  SESTON_HD Index number(const Int3& cell) const {
    return cell.x + counts.x * (cell.y + Index(counts.y) * cell.z);
  }
};

/// Sorts the spheres by the cells of their centres, and leaves other bodies out.
struct SphereKeys {
  static constexpr bool are_shared = false;
  const BodyState* states;
  const BodyParams* params;
  SphereGrid grid;

  template <class Visit>
  SESTON_HD void operator()(Index b, const Visit& visit) const {
    if (!params[b].is_shell) return;
    const Double3 centre = grid.box.point(states[b].position);
    Int3 cell{};
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a) cell[a] = std::min(grid.cell(a, centre[a]), grid.counts[a] - 1);
    visit(grid.number(cell));
  }
};

/// The sum over contacts. It is exact, as a cell lists its spheres in no fixed order.
struct ContactSum {
  std::array<ExactSum, 4> terms{};

  SESTON_HD void add(const ForceAndEnergy& push) {
    add_each(terms, std::array{push.force.x, push.force.y, push.force.z, push.energy});
  }
  SESTON_HD ForceAndEnergy value() const {
    return {{terms[0].portable_value(), terms[1].portable_value(), terms[2].portable_value()},
            terms[3].portable_value()};
  }
};

/// Selects every `count`-th sphere of a cell, starting at `first`.
struct Stride {
  Index first = 0;
  Index count = 1;
};

/// The force term of the spheres. `params` is null if the case has none.
struct Spheres {
  static constexpr bool acts_on_shells = false;
  const BodyParams* params = nullptr;  ///< For each rigid body.
  const BodyState* states = nullptr;   ///< For each rigid body.
  Span share{};  ///< The bodies whose traps and mutual contacts this rank computes.

  /// A row for each table of particles: an entry for each type, and then one for each table.
  const ContactParams* contacts = nullptr;
  Index type_count = 0;
  Index row_length = 0;
  double particle_cutoff = 0;  ///< The longest, or zero if there is no such contact.
  double sphere_cutoff = 0;
  SphereGrid grid{};
  BucketsView cells{};

  BodySums* sums = nullptr;  ///< If not null, gets the opposite of the particles' kicks.
  float scale = 0;

  SESTON_HD bool is_on() const { return particle_cutoff > 0; }

  /// The parameters of the sphere that a particle is a bead of, or null.
  SESTON_HD const BodyParams* shell_of(const ParticleArrays& particles, Index i) const {
    if (params == nullptr || !particles.is_rigid(i)) return nullptr;
    const BodyParams* const body = params + (particles.body_of(i) - 1);
    return body->is_shell ? body : nullptr;
  }

  SESTON_HD void add_impulse(Index b, const Double3& impulse) const {
    SESTON_UNROLL
    for (int a = 0; a < 3; ++a) {
      const auto scaled = static_cast<std::int64_t>(impulse[a] * scale);
      fetch_add(&sums[b].terms[BodySums::impulse + a], static_cast<std::uint64_t>(scaled));
    }
  }

  /// Calls visit(sphere, vector from its centre, force on the particle) for each sphere that
  /// touches a particle, which is not a sphere's bead.
  template <class Visit>
  SESTON_HD void touch_particle(const Motion& motion, Index i, const Visit& visit) const {
    const ParticleArrays& particles = motion.forces.particles;
    const Index type = particles.compact_positions[i].type;
    for_each_near(motion, particles.position[i], particle_cutoff, {},
                  [&](Index b, const Double3& way) {
                    touch(motion, b, type, way, visit, [&](float distance_squared) {
                      motion.forces.flags.raise(FaultKind::inside_sphere, distance_squared,
                                                particles.identity[i].id, b + 1);
                    });
                  });
  }

  /// Calls visit(other sphere, vector from its centre, force on this one) for each that touches it.
  template <class Visit>
  SESTON_HD void touch_sphere(const Motion& motion, Index own, const Visit& visit,
                              const Stride& stride = {}) const {
    const Index column = type_count + states[own].source;
    for_each_near(
        motion, states[own].position, sphere_cutoff, stride, [&](Index b, const Double3& way) {
          if (b == own) return;
          touch(motion, b, column, way, visit, [&](float distance_squared) {
            motion.forces.flags.raise(FaultKind::spheres_overlap, distance_squared, own + 1, b + 1);
          });
        });
  }

  SESTON_HD_RARE ForceAndEnergy on(const Motion& motion, Index i) const {
    ContactSum sum;
    bool is_touched = false;
    touch_particle(motion, i, [&](Index b, const Double3& /*way*/, const ForceAndEnergy& push) {
      sum.add(push);
      is_touched = true;
      if (sums != nullptr) add_impulse(b, push.force * -motion.kick);
    });
    return is_touched ? sum.value() : ForceAndEnergy{};
  }

  SESTON_HD void add_virial(const Motion& motion, Index i, VirialSums& sums_of_virial) const {
    touch_particle(motion, i, [&](Index /*b*/, const Double3& way, const ForceAndEnergy& push) {
      add_each(sums_of_virial, outer(way, push.force));
    });
  }

  /// The force of the other spheres, with half of the energy.
  SESTON_HD ForceAndEnergy on_sphere(const Motion& motion, Index own) const {
    ContactSum sum;
    touch_sphere(motion, own, [&](Index /*b*/, const Double3& /*way*/, const ForceAndEnergy& push) {
      sum.add({push.force, push.energy / 2});
    });
    return sum.value();
  }

 private:
  template <class Visit, class Fault>
  SESTON_HD void touch(const Motion& motion, Index b, Index column, const Double3& way,
                       const Visit& visit, const Fault& fault) const {
    const ContactParams& contact = contacts[states[b].source * row_length + column];
    if (squared(way) >= contact.cutoff() * contact.cutoff()) return;
    const double distance = sqrt(squared(way));
    const double gap = distance - contact.surface;
    const double closest = contact.repulsion.closest();
    if (gap < closest && !motion.clamps_speed) return fault(float(squared(way)));
    visit(b, way, repel(contact.repulsion, way, distance, std::max(gap, closest)));
  }

  /// Calls visit(sphere, vector from its centre) for each periodic image that may be within range.
  template <class Visit>
  SESTON_HD void for_each_near(const Motion& motion, const FixedPosition& position, double range,
                               const Stride& stride, const Visit& visit) const {
    if (range == 0) return;
    const Double3& size = grid.box.size;
    const Double3 point = grid.box.point(position);
    const double slide = grid.box.point({motion.shear.start, 0, 0}).x;
    for_each_cell(1, point.y, range, [&](int y, int y_image) {
      for_each_cell(2, point.z, range, [&](int z, int z_image) {
        for_each_cell(0, point.x - y_image * slide, range, [&](int x, int x_image) {
          const Index cell = grid.number({x, y, z});
          const Double3 shift{x_image * size.x + y_image * slide, y_image * size.y,
                              z_image * size.z};
          for (Index k = cells.first[cell] + stride.first; k < cells.first[cell + 1];
               k += stride.count) {
            const Index b = cells.items[k];
            visit(b, point - grid.box.point(states[b].position) - shift);
          }
        });
      });
    });
  }

  /// Calls visit(cell, image of the box) along one axis.
  template <class Visit>
  SESTON_HD void for_each_cell(int axis, double middle, double range, const Visit& visit) const {
    constexpr double safety = 1.001;  // covers the rounding at the cells' boundaries
    const int count = grid.counts[axis];
    const int last = grid.cell(axis, middle + safety * range);
    for (int n = grid.cell(axis, middle - safety * range); n <= last; ++n) {
      const int image = (n < 0 ? n - count + 1 : n) / count;
      if (image == 0 || grid.box.periodic[axis]) visit(n - image * count, image);
    }
  }
};

}  // namespace seston
