#include "src/engine/walls.hpp"

#include "kernels/fluid/moments.hpp"
#include "src/geometry/survey.hpp"

namespace seston {
namespace {

std::vector<WallRule> rules_of(const Model& model) {
  std::vector<WallRule> rules;
  for (const Wall& wall : model.solids->walls()) {
    rules.push_back({wall.center, wall.velocity, wall.angular_velocity,
                     wall.pressure.value_or(0) / sound_speed_squared,
                     wall.pressure ? *wall.face / 2 : -1, wall.face && !wall.is_open()});
  }
  return rules;
}

}  // namespace

Walls::Walls(const Model& model, const Neighbourhood& around)
    : model_(model),
      ranks_(around.ranks),
      rules_(around.device, rules_of(model)),
      loads_(around.device, rules_.capacity()) {}

void Walls::fit_to(const FluidWalls& lattice) {
  constexpr int links_through_a_face = 5;
  std::vector<WallRule> rules = rules_of(model_);
  const std::vector<double> surpluses = lattice.surpluses(ranks_);
  const std::vector<WallTally> tallies = sum_tallies(lattice.tallies(), ranks_.communicator());
  for (std::size_t wall = 0; wall < rules.size(); ++wall) {
    WallRule& rule = rules[wall];
    rule.surplus = surpluses[wall];
    const Int3& cells = model_.fluid->cells;
    rule.passes_shear = rule.outlet_axis >= 0 &&
                        tallies[wall].blocked_links <
                            links_through_a_face * product(cells) / cells[rule.outlet_axis];
  }
  rules_.upload(rules);
}

WallTable Walls::table(bool weighs) const {
  if (weighs) loads_.device().fill(loads_.data(), 0, loads_.capacity() * sizeof(Load));
  return {rules_.data(), weighs ? loads_.data() : nullptr, {model_.box, model_.periodic}};
}

std::vector<double> Walls::loads() const {
  std::vector<ExactSum> sums;
  for (const Load& load : loads_.download())
    sums.insert(sums.end(), load.sums.begin(), load.sums.end());
  return ranks_.sum(std::move(sums));
}

}  // namespace seston
