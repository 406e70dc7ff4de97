// Sums the loads on fixed and trapped types, in the steps in which those on walls are summed.
#pragma once

#include <vector>

#include "kernels/forces/anchors.hpp"
#include "src/engine/particles.hpp"

namespace seston {

/// Does nothing in other steps, or if the case has no such type.
class Anchors {
 public:
  Anchors(const Model& model, const Domain& domain, const Particles& particles);

  /// Begins a step's sums. Call it before the particles move.
  void add_kicks(const Step& step, const ExternalForceTerms& fields) const;

  /// Call it after each pass of friction with a fluid.
  void add_friction(const Step& step) const;

  /// The step's impulse on each of the model's anchors, along x, y and z. Collective.
  std::vector<double> loads() const;

 private:
  const Model& model_;
  Domain domain_;
  const Particles& particles_;
  Buffer<ExactSum> sums_;
};

}  // namespace seston
