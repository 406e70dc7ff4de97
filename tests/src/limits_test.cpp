// Cases at the edge of what is accepted give right results, on any number of ranks.
#include <gmock/gmock.h>

#include "support/cases.hpp"
#include "support/figures.hpp"

namespace seston::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

std::string refusal(const std::string& text, const Overrides& overrides) {
  return message_of<InputError>([&] { Rig(text, overrides); });
}

std::string listed(const std::string& type, const Double3& at) {
  return fmt::format("particles.{0}={{kind='list', type='{0}', positions=[[{1},{2},{3}]]}}", type,
                     at.x, at.y, at.z);
}

TEST(ThinBox, BeadsAndFluidKeepTheirTemperatureAtTheLeastThickness) {
  for (const auto& [stencil, cells, periodic] :
       {std::tuple(2, 2, true), {3, 3, true}, {4, 4, true}, {4, 2, false}}) {
    const std::string text = fluid_text + bead_text;
    const Overrides thin{fmt::format("fluid.stencil={}", stencil),
                         fmt::format("box.periodic=[true,true,{}]", periodic),
                         "particles.p={kind='random', type='bead', count=60}"};
    const Rig rig(text, thin + Overrides{box_of({20, 18, cells})});
    std::vector<double> beads;
    std::vector<double> fluid;
    for (int sample = 0; sample < 1600; ++sample) {
      rig->advance(8);
      const Observables seen = rig->observe();
      beads.push_back(seen.particle_kT / kT);
      fluid.push_back(seen.fluid_kT / kT);
    }
    expect_one("beads", beads, 0.012);
    expect_one("fluid", fluid, 0.006);
    EXPECT_THAT(refusal(text, thin + Overrides{box_of({20, 18, cells - 1})}),
                HasSubstr(fmt::format("at least {} cells along z", cells)));
  }
}

TEST(ThinBox, ABeadMovesAsARowOfItsImagesInAThickBox) {
  for (const int stencil : {2, 3}) {
    const auto displacement = [&](int copies) {
      std::string positions;
      for (int k = 0; k < copies; ++k)
        positions += fmt::format("[1.1, 2.3, {}],", 0.2 + k * stencil * spacing);
      const Rig rig(
          fluid_text + "types.bead = {mass = 0.9, friction = 3, force = [20, 0, 90]}",
          {"run.kT=0", fmt::format("fluid.stencil={}", stencil), box_of({8, 8, stencil * copies}),
           "particles.p={kind='list', type='bead', positions=[" + positions + "]}"});
      rig->advance(200);
      return rig.particles().position[0] - Double3{1.1, 2.3, 0.2};
    };
    ASSERT_GT(displacement(1).z, 3 * stencil * spacing);
    EXPECT_LT(squared(displacement(1) - displacement(4)), 1e-8);
  }
}

const std::string anchored = fluid_text + R"(
types.anchor = {friction = 900, fixed = true}
box = {size = [5.6, 5.6, 5.6], periodic = [true, false, false]}
solids.post = {shape = "sphere", center = [2.8, 2.8, 2.8], radius = 1.3}
)";

TEST(Anchor, OnAWallHoldsTheFluidAsItDoesAHairAboveIt) {
  const Double3 slant{0.36, 0.48, 0.8};
  for (const auto& [on_wall, normal] : {std::pair<Double3, Double3>({2, 3, 0}, {0, 0, 1}),
                                        {{2, 3, 5.6}, {0, 0, -1}},
                                        {{2, 3, -1e-5}, {0, 0, 1}},
                                        {{2, 5.6, 0}, {0, -1, 1}},
                                        {Double3{2.8, 2.8, 2.8} + slant * 1.2999, slant}}) {
    const auto flow_with_anchor_at = [&](const Double3& at, const char* friction) {
      const Rig rig(anchored, {listed("anchor", at), "run.kT=0", friction,
                               set("fluid.force_density", Double3{force_density_of(1e-5), 0, 0})});
      rig->advance(60);
      EXPECT_LT(squared(rig.particles().position[0] - at), 1e-3 * 1e-3);
      return rig->observe().flow.x;
    };
    const double free = flow_with_anchor_at(on_wall, "types.anchor.friction=0");
    const double on = flow_with_anchor_at(on_wall, "types.anchor.friction=900");
    const double above = flow_with_anchor_at(on_wall + normal * 1e-3, "types.anchor.friction=900");
    expect_one("drag", (free - on) / (free - above), 0.01);
  }
}

TEST(Anchor, DeepInAWallIsRefusedAndSoIsAFreeBeadOnIt) {
  EXPECT_THAT(refusal(anchored, {listed("anchor", {2.8, 2.8, 4})}), HasSubstr("inside the wall"));
  EXPECT_THAT(refusal(anchored, {listed("anchor", {2, 3, -0.1})}), HasSubstr("beyond a closed"));
  EXPECT_THAT(refusal(anchored + bead_text, {listed("bead", {2, 3, 5.6})}),
              HasSubstr("only a fixed particle may lie on a wall"));
}

TEST(Overlap, TheMessageNamesWhatHelps) {
  const std::string text = clock_text + bead_text + R"(
box.size = [9, 9, 9]
particles.p = {kind = "list", type = "bead", positions = [[1, 1, 1], [1.23, 1, 1]]}
pairs.p = {types = ["bead", "bead"], potential = "wca", epsilon = 1, sigma = 1}
)";
  EXPECT_THAT(refusal(text, {}), ContainsRegex("1 and 2 overlap.*Start them further apart$"));
  EXPECT_THAT(refusal(text, {"pairs.p.potential=table", "pairs.p.distances=[0.5,1,1.5,2]",
                             "pairs.p.energies=[3,2,1,0]"}),
              HasSubstr("closer than the first distance of their table"));
  EXPECT_THAT(message_of<RunError>([&] { Rig(text, {"pairs.p.sigma=0.48"})->advance(5); }),
              HasSubstr("If it starts overlapping another particle"));
}

}  // namespace
}  // namespace seston::test
