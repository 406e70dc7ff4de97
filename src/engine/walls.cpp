#include "src/engine/walls.hpp"

namespace seston {
namespace {

std::vector<WallParams> rules_of(const Model& model) {
  std::vector<WallParams> rules;
  for (const Wall& wall : model.solids->walls()) {
    const double inflow =
        wall.face ? wall.motion.velocity[*wall.face / 2] * (*wall.face % 2 == 0 ? 1 : -1) : 0;
    rules.push_back(
        {.motion = wall.motion, .is_closed_face = wall.face && !wall.is_open(), .inflow = inflow});
  }
  return rules;
}

}  // namespace

Walls::Walls(const Model& model, const Domain& domain)
    : model_(model),
      ranks_(domain.ranks),
      rules_(domain.device, rules_of(model)),
      loads_(domain.device, rules_.size()) {}

void Walls::fit_to(const FluidWalls& lattice) {
  std::vector<WallParams> rules = rules_of(model_);
  const std::vector<double> mass_gains = lattice.mass_gains(ranks_);
  for (std::size_t wall = 0; wall < rules.size(); ++wall) {
    rules[wall].mass_gain = mass_gains[wall];
    if (const auto& face = model_.solids->walls()[wall].face)
      rules[wall].outlet = lattice.outlets()[*face];
  }
  rules_.upload(rules);
}

WallTable Walls::table() const { return {rules_.data(), nullptr, {model_.box, model_.periodic}}; }

ForceSum* Walls::reset_force_sums() {
  loads_.set_to_zero();
  return loads_.data();
}

std::vector<double> Walls::loads() const {
  std::vector<ExactSum> sums;
  for (const ForceSum& load : loads_.download())
    sums.insert(sums.end(), load.sums.begin(), load.sums.end());
  return ranks_.sum(std::move(sums));
}

}  // namespace seston
