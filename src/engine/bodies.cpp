#include "src/engine/bodies.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/forces/bead_kicks.hpp"

namespace seston {
namespace {

std::vector<BodyParams> rules_of(const Model& model, const std::vector<BodyState>& states) {
  std::vector<BodyParams> rules;
  rules.reserve(states.size());
  for (const BodyState& body : states) rules.push_back(model.body_sources[body.source].rule);
  return rules;
}

/// The sums hold the momentum and the friction of the largest body, with room to spare.
float scale_of(const Model& model, const std::vector<BodyState>& states) {
  const double type_friction = std::ranges::max(model.types, {}, &TypeParams::friction).friction;
  double largest = 0;
  for (const BodyState& body : states) {
    const BodyParams& rule = model.body_sources[body.source].rule;
    largest =
        std::max(largest, body.mass + body.beads * (rule.is_shell ? rule.friction : type_friction));
  }
  return std::ldexp(1.0F, 57 - std::ilogb(largest * std::max(1.0, model.speed_limit / model.step)));
}

}  // namespace

Bodies::Bodies(const Model& model, const Domain& domain, const Particles& particles,
               ExternalForces& fields, const std::vector<BodyState>& states, double longest_arm)
    : model_(model),
      domain_(domain),
      particles_(particles),
      fields_(fields),
      longest_arm_(longest_arm > 0 ? longest_arm : 1),
      scale_(scale_of(model, states)),
      rules_(domain.device, rules_of(model, states)),
      states_(domain.device, states),
      completed_(domain.device, states.size()),
      poses_(domain.device, states.size()),
      sums_(domain.device, std::vector<BodySums>(states.size())),
      shares_(domain.device),
      beads_(domain.device),
      contacts_(model, domain, rules_, states_, sums_, scale_) {
  fields.set_spheres(contacts_.view());
  for (const BodyState& body : states) {
    bead_count_ += body.beads;
    has_molecules_ |= !model.body_sources[body.source].rule.is_shell;
  }
}

BodyArrays Bodies::arrays(const Step& step) const {
  return {.motion = particles_.motion(step),
          .rules = rules_.data(),
          .states = states_.data(),
          .poses = poses_.data(),
          .sums = sums_.data(),
          .shares = shares_.data(),
          .longest_arm = longest_arm_,
          .scale = scale_};
}

void Bodies::rebuild() {
  const Phase phase(domain_.device, "body lists");
  shares_.reserve(particle_count());
  beads_.sort(particle_count(), count() + 1,
              BodyKeys{particles_.store().arrays().column<BodyColumn>()}, 1);
}

template <int TermCount>
void Bodies::sum_bead_impulses(const Step& step) {
  using Sum = SumBeadImpulses<TermCount>;
  for_each(domain_.device, (particle_count() + Sum::run - 1) / Sum::run,
           Sum{arrays(step), beads_.view(), particle_count()});
  if (domain_.ranks.size() == 1) return;
  std::vector<BodySums> sums = sums_.download();
  domain_.ranks.reduce_in_place(std::span(sums.front().terms.data(), sums.size() * BodySums::count),
                                MPI_SUM);
  sums_.upload(sums);
}

void Bodies::add_virial(const Step& step) {
  if (step.sums_forces)
    add_each(virial_, sum_each(domain_.device, particle_count(), RigidVirial{arrays(step)}));
}

std::vector<double> Bodies::virial() const {
  std::vector<double> virial = domain_.ranks.sum(std::vector(virial_.begin(), virial_.end()));
  for (double& term : virial) term /= model_.step;
  return virial;
}

void Bodies::gather_kicks(const Step& step) {
  if (!std::exchange(has_poses_, true))
    for_each(domain_.device, count(), DriftBodies{arrays(step), 0});
  const ExternalForceTerms fields = fields_.with_recoil(step);
  if (model_.solids || has_molecules_) {
    for_each(domain_.device, particle_count(), GatherKicks<true>{arrays(step), fields});
  } else {
    for_each(domain_.device, particle_count(), GatherKicks<false>{arrays(step), fields});
  }
  const Index items = contacts_.items_per_sphere();
  if (fields.spheres.sphere_cutoff > 0 || fields.traps.is_on())
    for_each(domain_.device, std::size_t{fields.spheres.share.count} * items,
             KickSpheres{fields, items});
  sum_bead_impulses<BodySums::damping>(step);
}

void Bodies::begin_step(const Step& step) {
  const Phase phase(domain_.device, "bodies, kick");
  gather_kicks(step);
  virial_ = {};
  add_virial(step);
  for_each(domain_.device, count(), KickBodies{arrays(step), states_.data(), model_.step / 2});
  for_each(domain_.device, particle_count(), PlaceBeads{arrays(step), false});
}

template <class Real>
void Bodies::apply_friction(const FrictionIteration<Real>& iteration, const Step& step) {
  const Phase phase(domain_.device, "bodies, friction");
  for_each(domain_.device, particle_count(), ApplyBeadFriction<Real>{arrays(step), iteration});
  sum_bead_impulses<BodySums::count>(step);
  for_each(domain_.device, count(), ApplyBodyFriction{arrays(step)});
  add_virial(step);
  if (model_.fluid)
    for_each(domain_.device, particle_count(), RecordBeadImpulses<Real>{arrays(step), iteration});
}
template void Bodies::apply_friction(const FrictionIteration<float>&, const Step&);
template void Bodies::apply_friction(const FrictionIteration<double>&, const Step&);

void Bodies::end_step(const Step& step) {
  const Phase phase(domain_.device, "bodies, drift");
  for_each(domain_.device, count(), DriftBodies{arrays(step), model_.step / 2});
  for_each(domain_.device, particle_count(), PlaceBeads{arrays(step), true});
  contacts_.update();
  is_complete_ = false;
}

void Bodies::complete(const Step& present) {
  if (std::exchange(is_complete_, true)) return;
  if (contacts_.view().particle_cutoff > 0)
    for_each(domain_.device, particle_count(), RecoilSpheres{fields_.with_recoil(present)});
  gather_kicks(present);
  for_each(domain_.device, count(), KickBodies{arrays(present), completed_.data(), 0});
}

Double3 Bodies::momentum(const Step& present) const {
  return vector_at(values_of(sum_each(domain_.device, count(), BodyMomentum{arrays(present)})), 0);
}

std::vector<Bodies::Sums> Bodies::sum_over_beads(
    const Step& present, const std::function<void(const BodyArrays&)>& share) {
  for_each(domain_.device, count(), DriftBodies{arrays(present), 0});
  is_complete_ = false;  // the poses are those of the stored bodies again
  share(arrays(present));
  sum_bead_impulses<BodySums::count>(present);
  std::vector<BodySums> raw = sums_.download();
  sums_.fill_bytes(0, count());

  BodyArrays host = arrays(present);
  host.sums = raw.data();
  std::vector<Sums> sums;
  for (Index b = 0; b < count(); ++b) {
    sums.push_back({host.vector(b, BodySums::impulse),
                    host.vector(b, BodySums::moment) * longest_arm_,
                    dot(host.vector(b, BodySums::second_moment), Double3{1, 1, 1}) * longest_arm_ *
                        longest_arm_});
  }
  return sums;
}

}  // namespace seston
