#include "src/engine/walls.hpp"

namespace seston {
namespace {

std::vector<WallParams> rules_of(const Model& model) {
  std::vector<WallParams> rules;
  for (const Wall& wall : model.solids->walls()) {
    rules.push_back(
        {wall.center,
         wall.velocity,
         wall.angular_velocity,
         {},
         wall.face && !wall.is_open(),
         wall.face ? wall.velocity[*wall.face / 2] * (*wall.face % 2 == 0 ? 1 : -1) : 0});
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
  const std::vector<double> surpluses = lattice.surpluses(ranks_);
  for (std::size_t wall = 0; wall < rules.size(); ++wall) {
    rules[wall].surplus = surpluses[wall];
    if (const auto& face = model_.solids->walls()[wall].face)
      rules[wall].outlet = lattice.outlets()[*face];
  }
  rules_.upload(rules);
}

WallTable Walls::table(bool sums_forces) const {
  if (sums_forces) loads_.device().fill(loads_.data(), 0, loads_.size() * sizeof(ForceSum));
  return {rules_.data(), sums_forces ? loads_.data() : nullptr, {model_.box, model_.periodic}};
}

std::vector<double> Walls::loads() const {
  std::vector<ExactSum> sums;
  for (const ForceSum& load : loads_.download())
    sums.insert(sums.end(), load.sums.begin(), load.sums.end());
  return ranks_.sum(std::move(sums));
}

}  // namespace seston
