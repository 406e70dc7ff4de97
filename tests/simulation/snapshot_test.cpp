// Snapshots out of a simulation and into one. Run this on 3 ranks.
#include <gmock/gmock.h>

#include <cstring>
#include <random>

#include "support/cases.hpp"
#include "support/features.hpp"
#include "support/rig.hpp"

namespace seston::test {
namespace {

using testing::HasSubstr;

TEST(Snapshot, RestoredOnOtherRanksItChangesNoBit) {
  const std::vector<Overrides> boundaries{
      {"shear.rate=1.1"}, {"box.periodic=[true,false,true]", "fluid.collision=trt"}, {}};
  for (int seed = 0; seed < 8; ++seed) {
    std::mt19937 random(seed);
    const auto pick = [&](int count) { return int(random() % count); };
    const bool has_fluid = seed % 4 != 3;
    std::string text = (has_fluid ? fluid_text : clock_text) + chains_text;
    if (pick(3) > 0) text += stiff_text;
    if (pick(3) > 0) text += swimmers_text;
    if (pick(3) == 0) text += twisted_text;
    if (pick(3) > 0 && has_fluid) text += spheres_text;
    Overrides keys{box_of({27, 19, 18}), set("run.seed", seed)};
    if (has_fluid) {
      keys = keys + boundaries[seed % 3] +
             Overrides{set("fluid.substeps", 1 + pick(3)),
                       set("fluid.kinematic_viscosity", viscosity_of(0.08)),
                       pick(2) == 0 ? "fluid.precision=single" : "fluid.precision=double"};
    } else if (seed == 3) {
      keys.emplace_back("shear.rate=-1.3");
    }
    const int steps = seed == 0 ? 0 : 1 + pick(20);

    // The snapshot of two ranks is gathered on the second. The third passes an empty one.
    Snapshot state;
    const std::uint64_t expected = on_ranks(2, [&](const Communicator& two) {
      const Rig rig(text, keys, test_placement(), two);
      rig->advance(steps);
      state = rig->snapshot(1);
      EXPECT_EQ(state.particles.empty(), two.rank() == 0);
      rig->advance(21);
      return rig.digest();
    });
    const Rig rig(text, keys);
    rig->advance(2);
    rig->restore(state);
    EXPECT_EQ(rig->step(), steps);
    rig->advance(10);
    rig->restore(rig->snapshot());
    rig->advance(11);
    EXPECT_EQ(rig.digest(), expected) << "seed " << seed;
  }
}

const Overrides box{box_of({19, 20, 21})};

TEST(Snapshot, ABadOneIsRefusedOnAllRanksAndChangesNothing) {
  const Rig rig(fluid_text + chains_text + stiff_text + spheres_text + "types.idle.friction = 1",
                box);
  rig->advance(3);
  const std::uint64_t before = rig.digest();
  const Snapshot good = rig->snapshot(2);
  const int idle = int(rig.settings().types.size()) - 1;
  const auto expect_refusal = [&](const std::function<void(Snapshot&)>& spoil, const char* cause,
                                  int rank = 2) {
    Snapshot state = good;
    if (Communicator::world().rank() == rank || rank < 0) spoil(state);
    EXPECT_THAT(message_of<InputError>([&] { rig->restore(state); }), HasSubstr(cause));
  };
  expect_refusal([](Snapshot& s) { s = {}; }, "empty on every rank", -1);
  const Snapshot spread = rig->snapshot();
  expect_refusal(
      [&](Snapshot& s) {
        s = spread;
        s.clock.step += Communicator::world().rank() / 2 * 6;
      },
      "rank 2 step 9", -1);
  expect_refusal([](Snapshot& s) { s.clock.held_bodies = {1}; }, "clock does not fit");
  expect_refusal([](Snapshot& s) { s.units.length = 0; }, "units");
  expect_refusal([](Snapshot& s) { s.particles.pop_back(); }, "particles, but the simulation has");
  expect_refusal([](Snapshot& s) { s.particles[7].id = 2; }, "two particles have the id 2");
  expect_refusal([](Snapshot& s) { s.particles[4].velocity.y = NAN; }, "5 has a velocity");
  expect_refusal([](Snapshot& s) { s.particles[4].type = -1; }, "particle 5 has type -1");
  expect_refusal([&](Snapshot& s) { s.particles[4].type = idle; }, "no particle of the case has");
  expect_refusal([](Snapshot& s) { s.particles[4].body = 10; }, "is in body 10 of 9");
  expect_refusal([](Snapshot& s) { s.particles[4].body = 1; }, "particles are in body 1");
  expect_refusal(
      [&](Snapshot& s) {
        s.particles[4].position = rig->to_fixed_point({NAN, 0, 0}, s.particles[4].image);
      },
      "5 has no valid position");
  expect_refusal([](Snapshot& s) { s.particles[4].position.x ^= box_ticks / 2; }, "bond");
  expect_refusal([](Snapshot& s) { s.groups[bond_kind][0].others[0] = 9; }, "bonds are not stored");
  expect_refusal([](Snapshot& s) { s.groups[angle_kind].pop_back(); }, "angles are not stored");
  expect_refusal([](Snapshot& s) { s.groups[bond_kind][0].particle = 99'999; }, "does not exist");
  expect_refusal([](Snapshot& s) { s.bodies[3].orientation = {}; }, "body 4 is no unit");
  expect_refusal([](Snapshot& s) { s.bodies[3].inertia.x = -1; }, "no valid mass and inertia");
  expect_refusal([](Snapshot& s) { s.fluid.stress.pop_back(); }, "fluid.stress has");
  expect_refusal([](Snapshot& s) { s.fluid = {}; }, "no rank has some of the fluid");
  expect_refusal([](Snapshot& s) { s.fluid.region.first.x = 1; }, "outside the lattice");
  expect_refusal([](Snapshot& s) { std::memset(s.fluid.stress.data(), 0xFF, 8); },
                 "node (0, 0, 0)");

  const Snapshot other = Rig(fluid_text, {box_of({6, 6, 6})})->snapshot();
  expect_refusal([&](Snapshot& s) { s = other; }, "snapshot: box.size is", -1);
  EXPECT_EQ(rig.digest(), before);
}

TEST(Snapshot, MovesAParticleAndABodyWithItsBeads) {
  const Rig rig(fluid_text + bead_text + R"(
types.shell = {}
particles.one = {kind = "list", type = "bead", positions = [[1, 1, 1]]}
particles.ball = {kind = "spheres", type = "shell", radius = 1.5, positions = [[6, 6, 6]]}
)",
                box);
  const Snapshot before = rig->snapshot(1);
  Snapshot state = before;
  if (!state.particles.empty()) {
    ParticleState& one = state.particles[0];
    one.position = rig->to_fixed_point({-1, 2, 3}, one.image);
    state.bodies[0].position = rig->to_fixed_point({6, 8, 6}, state.bodies[0].image);
  }
  rig->restore(state);
  const Snapshot after = rig->snapshot(1);
  for (std::size_t i = 0; i < after.particles.size(); ++i) {
    const Double3 moved = rig->position_of(after.particles[i].position) -
                          rig->position_of(before.particles[i].position);
    const Double3 expected = i == 0 ? Double3{19 * spacing - 2, 1, 2} : Double3{0, 2, 0};
    EXPECT_LT(squared(moved - expected), 1e-10) << i;
    EXPECT_EQ(after.particles[i].image.x, i == 0 ? -1 : 0);
  }
}

TEST(Snapshot, TheFlowOfADrivenSimulationIsNoHeatInAnUndrivenOne) {
  const Overrides slit = box + Overrides{"box.periodic=[true,false,true]"};
  const Rig driven(fluid_text, slit + Overrides{"faces.y_low.velocity=[9,0,0]"});
  driven->advance(60);
  const Rig still(fluid_text, slit);
  still->restore(driven->snapshot());
  driven->set({"faces.y_low.velocity=[0,0,0]"});
  EXPECT_EQ(still->observe().fluid_kT, driven->observe().fluid_kT);
}

TEST(Snapshot, RevivesASimulationThatBlewUp) {
  const Rig rig(fluid_text + chains_text, box);
  const Snapshot good = rig->snapshot();
  rig->advance(9);
  const std::uint64_t expected = rig.digest();

  Snapshot wild = good;
  wild.particles.front().velocity.x = 50;
  rig->restore(wild);
  EXPECT_THROW(rig->advance(9), RunError);
  rig->restore(good);
  rig->advance(9);
  EXPECT_EQ(rig.digest(), expected);
}

TEST(Snapshot, AveragesContinueAtTheSameStepAndBeginAnewAtAnother) {
  const Overrides keys =
      box + Overrides{"output={correlations_every=2,profile_every=3,profile_axis='x'}"};
  const Rig whole(clock_text + chains_text, keys);
  const Rig broken(clock_text + chains_text, keys);
  whole->advance(30);
  broken->advance(12);
  const Snapshot earlier = broken->snapshot();
  broken->restore(earlier);
  broken->advance(18);
  const CorrelationsAtLag lag = broken->correlations().back();
  EXPECT_EQ(lag.steps, 28);
  EXPECT_EQ(lag.chains->squared_displacement,
            whole->correlations().back().chains->squared_displacement);
  EXPECT_EQ(broken->profile()[7].samples, 11);
  EXPECT_EQ(broken->profile()[7].types[0].density, whole->profile()[7].types[0].density);

  broken->restore(earlier);
  EXPECT_EQ(broken->correlations().size(), 1);
  EXPECT_EQ(broken->profile()[7].samples, 1);
}

}  // namespace
}  // namespace seston::test
