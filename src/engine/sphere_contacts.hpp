// The table of contacts with rigid spheres, and the cell list that finds them.
#pragma once

#include "decomposition/exchange.hpp"
#include "kernels/forces/sphere_contacts.hpp"
#include "src/config/model.hpp"

namespace seston {

class SphereContacts {
 public:
  /// The buffers hold all rigid bodies, and must outlive this.
  SphereContacts(const Model& model, const Domain& domain, const Buffer<BodyParams>& rules,
                 const Buffer<BodyState>& states, const Buffer<BodySums>& sums, float scale);

  /// Call it whenever the spheres have moved.
  void update();

  /// It stays valid as the spheres move.
  const Spheres& view() const { return view_; }

  /// For kernels over the pairs of spheres.
  Index items_per_sphere() const { return items_per_sphere_; }

 private:
  void sort();

  Index body_count_;
  Index items_per_sphere_ = 1;
  Buffer<ContactParams> contacts_;
  Buckets cells_;
  Spheres view_;
};

}  // namespace seston
