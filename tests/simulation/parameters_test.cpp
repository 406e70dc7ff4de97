// Changing the parameters of a living simulation.
#include <gmock/gmock.h>

#include "io/scratch_folder.hpp"
#include "support/cases.hpp"
#include "support/features.hpp"
#include "support/rig.hpp"

namespace seston::test {
namespace {

using testing::HasSubstr;

const Overrides box{box_of({19, 20, 21})};

TEST(Set, AtStepZeroItEqualsACaseWithThoseValues) {
  const std::string text =
      fluid_text + bead_text + "particles.p = {kind = 'random', type = 'bead', count = 90}";
  const Overrides changes{"types.bead.friction=900", "types.bead.force=[1,0,2]",
                          "types.bead.trap_stiffness=2", "types.bead.trap_center=[1,2,3]"};
  const Rig given(text, box + changes);
  const Rig changed(text, box);
  changed->set(changes);
  EXPECT_EQ(changed.settings().types[0].friction, 900);
  given->advance(15);
  changed->advance(15);
  EXPECT_EQ(changed.digest(), given.digest());
}

TEST(Set, AChangeThatIsTakenBackChangesNoBit) {
  const std::string text = fluid_text + chains_text + stiff_text + spheres_text;
  const Overrides keys = box + Overrides{"box.periodic=[true,false,true]", "fluid.substeps=2"};
  const Rig plain(text, keys);
  const Rig changed(text, keys);
  plain->advance(14);
  changed->advance(7);
  changed->set({"types.ion.force=[0,0,9]", "faces.y_low.velocity=[1,0,0]", "output.pressure=true"});
  EXPECT_TRUE(changed->observe().pressure);
  changed->set({"types.ion.force=[3,-2,1]", "faces.y_low.velocity=[0,0,0]"});
  changed->advance(7);
  EXPECT_EQ(changed.digest(), plain.digest());
}

TEST(Set, KeepsTheVelocitiesWhenTheEnginesUnitsChange) {
  const Rig rig(clock_text + chains_text, box);
  rig->advance(20);
  const double before = rig->observe().particle_kT;
  const double unit = rig->snapshot().units.length;
  rig->set({"pairs.mixed.cutoff=2.5"});
  EXPECT_NE(rig->snapshot().units.length, unit);
  EXPECT_NEAR(rig->observe().particle_kT / before, 1, 1e-9);
}

TEST(Set, ANewTemperatureIsReached) {
  const Rig rig(
      clock_text + bead_text + "particles.p = {kind = 'random', type = 'bead', count = 3000}", box);
  rig->advance(5);
  rig->set({"run.kT=0.6"});
  rig->advance(80);
  EXPECT_NEAR(rig->observe().particle_kT, 0.6, 0.04);
}

TEST(Set, TheShearOffsetContinuesAtANewRateAndThroughACheckpoint) {
  const ScratchFolder folder;
  const Rig rig(clock_text + chains_text, box + Overrides{"shear.rate=1.5"});
  rig->advance(100);
  rig->set({"shear.rate=-0.5"});
  rig->save(folder / "changed.h5");
  rig->advance(40);
  const Observables seen = rig->observe();
  EXPECT_NEAR(seen.columns["shear_offset"], (1.5 * 100 - 0.5 * 40) * dt * 20 * spacing, 1e-6);

  Simulation resumed = Simulation::resume(folder / "changed.h5", test_placement());
  resumed.advance(40);
  EXPECT_EQ(resumed.observe().columns.values, seen.columns.values);
}

TEST(Set, RefusesLayoutKeysAndBadValuesAndChangesNothing) {
  const Rig rig(
      fluid_text + chains_text + "solids.ball = {shape = 'sphere', center = [5, 6, 6], radius = 1}",
      box);
  rig->advance(4);
  const std::uint64_t before = rig.digest();
  const auto refusal = [&](const std::string& assignment) {
    return message_of<InputError>([&] { rig->set({"types.ion.friction=5", assignment}); });
  };
  for (const std::string assignment :
       {"run.dt=0.002", "box.size=[14,14,14]", "box.periodic=[true,true,false]",
        "fluid.spacing=0.35", "fluid.substeps=2", "particles.free.count=61", "solids.ball.radius=2",
        "fluid.initial_velocity=[1,0,0]"}) {
    EXPECT_THAT(refusal(assignment),
                HasSubstr(assignment.substr(0, assignment.find('=')) + ": belongs to the layout"));
  }
  EXPECT_THAT(refusal("types.other.friction=1"), testing::ContainsRegex("types.other.*layout"));
  EXPECT_THAT(refusal("types.ion.fricton=1"), HasSubstr("did you mean \"friction\""));
  EXPECT_THAT(refusal("run.kT=-1"), HasSubstr("run.kT: must be 0 or more"));
  EXPECT_THAT(refusal("bonds.spring.k=1e8"), HasSubstr("run.dt"));
  EXPECT_THAT(refusal("output.observables=['nothing']"), HasSubstr("output.observables"));
  EXPECT_THAT(refusal("bonds.spring={potential='fene',k=1,r_max=0.4}"), HasSubstr("is broken"));
  EXPECT_EQ(rig.settings().types[1].friction, 12);
  EXPECT_EQ(rig.digest(), before);
}

}  // namespace
}  // namespace seston::test
