// Triggers with actions, named observables, and several simulations in a process. Run this on 3
// ranks.
#include <gmock/gmock.h>

#include "io/scratch_folder.hpp"
#include "kernels/core/threads.hpp"
#include "seston/context.hpp"
#include "support/cases.hpp"
#include "support/rig.hpp"

namespace seston::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string text = fluid_text + chains_text;
const Overrides box{box_of({14, 15, 16})};

TEST(Actions, RunInOrderAtTheirStepsAndChangeNoBit) {
  const Rig plain(text, box);
  plain->advance(13);

  const Rig rig(text, box);
  std::vector<std::int64_t> calls;
  rig->add_action(every(4), [&](Simulation& self) { calls.push_back(self.step()); });
  rig->add_action(every(3, 7), [&](Simulation& self) { calls.push_back(-self.step()); });
  rig->add_action(every(0), [](Simulation&) { FAIL(); });
  const int once = rig->add_action(every(5), [&](Simulation& self) {
    self.remove_action(once);
    self.restore(self.snapshot());
    calls.push_back(100 + self.step());
  });
  rig->advance(8);
  rig->advance(5);
  EXPECT_THAT(calls, ElementsAre(4, 105, 8, -9, 12, -12));
  EXPECT_EQ(rig.digest(), plain.digest());
  EXPECT_THROW(rig->remove_action(once), InputError);
}

TEST(Actions, ALaterActionThatAdvancesKeepsAStop) {
  const Rig rig(text, box);
  rig->add_action(every(6), [](Simulation& self) { self.stop(); });
  rig->add_action(every(6), [](Simulation& self) { self.advance(1); });
  rig->advance(20);
  EXPECT_EQ(rig->step(), 7);
}

TEST(Actions, OneRankStopsAll) {
  const Rig rig(text, box);
  rig->add_action(every(6), [](Simulation& self) {
    if (Communicator::world().rank() == 1) self.stop();
  });
  rig->advance(1000);
  EXPECT_EQ(rig->step(), 6);
  rig->advance(2);
  EXPECT_EQ(rig->step(), 8);

  rig->add_action([](std::int64_t step) { return step; }, [](Simulation&) {});
  EXPECT_THAT(message_of<InputError>([&] { rig->advance(1); }), HasSubstr("not after step 8"));
}

TEST(Observables, HaveTheNamesOfTheTable) {
  const Observables seen = Rig(text, box)->observe();
  EXPECT_EQ(seen.columns["particle_kT"], seen.particle_kT);
  EXPECT_EQ(seen.columns["flow_y"], seen.flow.y);
  EXPECT_THAT(message_of<InputError>([&] { seen.columns["fluid_kt"]; }),
              HasSubstr("did you mean \"fluid_kT\""));
}

TEST(Context, TwoSimulationsTakeTurnsAndKeepTheirBitsAndThreads) {
  const Case hot = parse_case(text, "hot.toml", box);
  const Case cold = parse_case(text, "cold.toml", box + Overrides{"run.kT=0.4"});
  const auto alone = [](const Case& settings) {
    Simulation simulation(settings, test_placement());
    simulation.advance(12);
    return simulation.observe().columns.values;
  };
  Placement two_threads = test_placement();
  two_threads.threads = 2;
  const Context shared = Context::world(test_placement());
  Simulation first(hot, shared);
  Simulation second(cold, shared);
  Simulation third(cold, two_threads);
  const int threads_of_third = cpu::thread_count();
  first.add_action(every(3), [&](Simulation&) {
    second.advance(3);
    third.advance(3);
  });
  first.advance(12);
  EXPECT_EQ(threads_of_third, 2);
  EXPECT_EQ(third.observe().columns.values, alone(cold));
  EXPECT_EQ(second.observe().columns.values, alone(cold));
  EXPECT_EQ(first.observe().columns.values, alone(hot));
  third.advance(1);
  EXPECT_EQ(cpu::thread_count(), 2);
}

TEST(Context, SplitCommunicatorsRunCasesOfTheirOwn) {
  const ScratchFolder folder;
  const auto case_of = [](int group) {
    return parse_case(text, "case.toml",
                      box + Overrides{set("run.seed", group), set("run.steps", 5 + group)});
  };
  const auto output_of = [&](int group) { return folder / std::to_string(group); };
  const int own = Communicator::world().rank() % 2;
  const Context context(Communicator::world().split(own).handle(), test_placement());
  EXPECT_EQ(context.size(), 2 - own);
  EXPECT_TRUE(run(case_of(own), {.output = output_of(own), .log = nullptr}, context).finished);

  for (const int group : {0, 1}) {
    Simulation whole(case_of(group), test_placement());
    whole.advance(5 + group);
    EXPECT_EQ(Simulation::resume(output_of(group), test_placement()).observe().columns.values,
              whole.observe().columns.values);
  }
}

}  // namespace
}  // namespace seston::test
