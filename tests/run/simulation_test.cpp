// The public API.
#include "seston/simulation.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "io/scratch_folder.hpp"

namespace seston {
namespace {

Case beads(const std::vector<std::string>& overrides = {}) {
  return parse_case(R"(
    run = { dt = 0.01, steps = 20, kT = 0.9 }
    box.size = [19.2, 8.4, 7.2]
    fluid = { spacing = 1.2, density = 0.85, kinematic_viscosity = 3.0 }
    types.bead.friction = 8.0
    particles.beads = { kind = "random", type = "bead", count = 40 }
  )",
                    "beads.toml", overrides);
}

void expect_same_state(Simulation& a, Simulation& b) {
  EXPECT_EQ(a.step(), b.step());
  EXPECT_EQ(a.particles().position, b.particles().position);
  EXPECT_EQ(a.particles().velocity, b.particles().velocity);
  EXPECT_EQ(a.fluid().velocity, b.fluid().velocity);
  EXPECT_EQ(a.observe().momentum, b.observe().momentum);
}

TEST(Simulation, ResumesFromWhatItSaved) {
  const ScratchFolder folder;
  Simulation whole(beads());
  EXPECT_EQ(whole.settings().fluid->cells, (Int3{16, 7, 6}));
  EXPECT_EQ(Communicator::world().sum(whole.particles().id.size()), 40U);
  EXPECT_EQ(Communicator::world().sum(whole.fluid().density.size()), 16U * 7 * 6);
  whole.advance(7);
  whole.save(folder / "state.h5");
  whole.advance(30);

  Simulation resumed = Simulation::resume(folder / "state.h5");
  EXPECT_EQ(resumed.step(), 7);
  resumed.advance(30);
  expect_same_state(resumed, whole);
}

TEST(Simulation, ANewStageKeepsTheParticlesAndTheMomentum) {
  const ScratchFolder folder;
  Simulation first(beads({"fluid.initial_velocity=[0.5,0,0]"}));
  first.advance(7);
  first.save(folder / "state.h5");
  Simulation second = Simulation::new_stage(beads({"run.dt=0.004"}), folder / "state.h5");
  EXPECT_EQ(second.step(), 0);
  EXPECT_EQ(second.particles().position, first.particles().position);
  EXPECT_NEAR(second.observe().momentum.x / first.observe().momentum.x, 1, 1e-5);
}

TEST(Simulation, RunDoesWhatSteppingDoes) {
  const ScratchFolder folder;
  std::ostringstream log;
  const RunResult result = run(beads(), {.output = folder / "out", .log = &log});
  EXPECT_TRUE(result.finished);
  EXPECT_EQ(result.step, 20);
  EXPECT_EQ(log.str().find("Finished") != std::string::npos, MpiSession().rank() == 0);

  Simulation stepped(beads());
  stepped.advance(20);
  Simulation resumed = Simulation::resume(folder / "out");
  expect_same_state(resumed, stepped);
}

TEST(Simulation, DoesNotResumeWithAChangedGeometryFile) {
  const ScratchFolder folder;
  std::string voxels(16 * 7 * 6, '\0');
  voxels[100] = 1;
  put_contents(folder / "rock.raw", voxels);
  Simulation(parse_case(R"(
    run = { dt = 0.01, steps = 20 }
    box.size = [19.2, 8.4, 7.2]
    fluid = { spacing = 1.2, density = 0.85, kinematic_viscosity = 3.0 }
    solids.rock = { shape = "voxels", file = "rock.raw", dimensions = [16, 7, 6] }
  )",
                        folder / "rock.toml"))
      .save(folder / "at 12:30.h5");
  EXPECT_EQ(Simulation::resume(folder / "at 12:30.h5").step(), 0);

  voxels[101] = 1;
  put_contents(folder / "rock.raw", voxels);
  EXPECT_THAT([&] { Simulation::resume(folder / "at 12:30.h5"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("solids.rock.file")));
}

/// A log that asks the run to stop, as `seston stop` does, whenever it gets a line.
struct StoppingLog : std::stringbuf {
  std::filesystem::path folder;
  int sync() override { return std::ofstream(folder / ".seston-stop") ? 0 : -1; }
};

TEST(Simulation, AStopDuringTheSetUpCancelsOverwrite) {
  const ScratchFolder folder;
  run(beads(), {.output = folder / "out", .log = nullptr});
  const std::string table = contents_of(folder / "out/observables.csv");
  Simulation(beads()).save(folder / "start.h5");

  StoppingLog buffer;
  buffer.folder = folder / "out";
  std::ostream log(&buffer);
  const RunOptions options{
      .output = folder / "out", .from = folder / "start.h5", .overwrite = true, .log = &log};
  EXPECT_THAT([&] { run(beads(), options); },
              testing::ThrowsMessage<RunError>(testing::HasSubstr("--overwrite was cancelled")));
  EXPECT_EQ(contents_of(folder / "out/observables.csv"), table);
}

TEST(Simulation, ChecksACaseThatWasBuiltInCode) {
  Case settings = beads();
  settings.run.dt = -1;
  EXPECT_THAT([&] { Simulation{settings}; },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("run.dt")));
}

}  // namespace
}  // namespace seston
