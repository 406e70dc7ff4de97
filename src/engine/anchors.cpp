#include "src/engine/anchors.hpp"

namespace seston {

Anchors::Anchors(const Model& model, const Domain& domain, const Particles& particles)
    : model_(model),
      domain_(domain),
      particles_(particles),
      sums_(domain.device, model.anchors.empty() ? 0 : 3 * model.types.size()) {}

void Anchors::add_kicks(const Step& step, const ExternalForceTerms& fields) const {
  if (!step.sums_forces || model_.anchors.empty()) return;
  domain_.device.fill(sums_.data(), 0, sums_.size() * sizeof(ExactSum));
  const Index count = particles_.store().own_count();
  for_each(domain_.device, count + fields.spheres.share.count,
           SumAnchorKicks{fields, count, {sums_.data()}});
}

void Anchors::add_friction(const Step& step) const {
  if (!step.sums_forces || model_.anchors.empty()) return;
  const Motion motion = particles_.motion(step);
  for_each(domain_.device, particles_.store().own_count(),
           SumAnchorFriction{motion.forces.particles, motion.types, {sums_.data()}});
}

std::vector<double> Anchors::loads() const {
  const std::vector<ExactSum> by_type = sums_.download();
  std::vector<ExactSum> sums;
  for (const Anchor& anchor : model_.anchors)
    for (int a = 0; a < 3; ++a) sums.push_back(by_type[3 * anchor.type + a]);
  return domain_.ranks.sum(std::move(sums));
}

}  // namespace seston
