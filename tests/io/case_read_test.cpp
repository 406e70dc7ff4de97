// Case files give the values that they state, or an error that names the cause.
#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>

#include "io/case/case_file.hpp"
#include "io/refusal.hpp"
#include "io/suggest.hpp"

namespace seston {
namespace {

using testing::ThrowsMessage;

constexpr std::string_view melt = R"([run]
dt = 0.01
steps = 1e6
kT = 1
[box]
size = [8, 16, 32.5]
periodic = [true, true, true]
[fluid]
spacing = 0.5
density = 2
dynamic_viscosity = 3
precision = "Double"
collision = "Regularized"
substeps = 1
[types.zeta]
friction = 20
[types.1]
radius = 0.4
mass = 2
[pairs.repulsion]
types = ["zeta", 1]
potential = "WCA"
epsilon = 1
sigma = 2
[bonds.backbone]
potential = "kremer-grest"
k = 30
r_max = 1.5
epsilon = 1.25
sigma = 0.75
[particles.polymer]
kind = "chains"
type = "zeta"
bond = "backbone"
count = 10
length = 100
[particles.probe]
kind = "list"
type = "1"
positions = [[1, 2, 3], [4, 5, 6]]
)";

Case parse(const std::vector<std::string>& overrides = {}) {
  return parse_case(melt, "melt.toml", overrides);
}

std::string replaced(std::string_view old_text, std::string_view new_text) {
  std::string text(melt);
  return text.replace(text.find(old_text), old_text.size(), new_text);
}

TEST(CaseRead, GivesTheStatedValuesAndDefaults) {
  const Case settings = parse();
  EXPECT_EQ(settings.run.dt, 0.01);
  EXPECT_EQ(settings.run.steps, 1'000'000);
  EXPECT_EQ(settings.run.kT, 1);
  EXPECT_EQ(settings.box.size, (Double3{8, 16, 32.5}));
  EXPECT_FALSE(settings.box.origin);
  const FluidSettings fluid = settings.fluid.value_or(FluidSettings{});
  EXPECT_EQ(fluid.kinematic_viscosity, 1.5);
  EXPECT_EQ(fluid.precision, Precision::full);
  EXPECT_EQ(fluid.stencil, 3);
  ASSERT_EQ(settings.types.size(), 2U);
  EXPECT_EQ(settings.types[0].name, "zeta");
  EXPECT_EQ(settings.types[1].radius, 0.4);
  EXPECT_EQ(settings.pairs.at(0).types[1], "1");
  EXPECT_DOUBLE_EQ(std::get<0>(settings.pairs[0].potential).cutoff, std::pow(2.0, 7.0 / 6));
  EXPECT_EQ(std::get<KremerGrestSettings>(settings.bonds.at(0).potential).epsilon, 1.25);
  EXPECT_EQ(std::get<ChainSource>(settings.particles.at(0).kind).length, 100);
  EXPECT_EQ(std::get<ListSource>(settings.particles.at(1).kind).positions[1], (Double3{4, 5, 6}));
  EXPECT_EQ(settings.output.log_every, 100);
}

TEST(CaseRead, AcceptsAFileSavedOnWindows) {
  std::string text = "\xEF\xBB\xBF";
  for (const char letter : melt) text += letter == '\n' ? "\t\r\n" : std::string{letter};
  EXPECT_EQ(to_toml(parse_case(text)), to_toml(parse()));
}

TEST(CaseRead, TakesPathsRelativeToTheCaseFile) {
  const auto file_of = [](const std::string& name) {
    const Case settings = parse_case(
        melt, "runs/a.toml", {"particles.probe.kind=lammps", "particles.probe.file=" + name});
    return std::get<LammpsSource>(settings.particles[1].kind).file;
  };
  EXPECT_EQ(file_of("../my melt.data"), "runs/../my melt.data");
  EXPECT_EQ(file_of("/data/melt"), "/data/melt");
}

TEST(CaseRead, OverridesReplaceCreateAndExclude) {
  const Case settings =
      parse({"run.steps=5", "run.steps = 7", "run.kT=.5", "fluid.cells=[4,8,16]",
             "fluid.kinematic_viscosity=9", "fluid.precision=auto", "types.zeta.radius=0.3",
             "types.\"a=b.c\".friction=0", "output.fields_every=10", "particles.polymer.type=1"});
  EXPECT_EQ(settings.run.steps, 7);
  EXPECT_EQ(settings.run.kT, 0.5);
  const FluidSettings fluid = settings.fluid.value_or(FluidSettings{});
  EXPECT_EQ(fluid.cells, (Int3{4, 8, 16}));
  EXPECT_FALSE(fluid.spacing);
  EXPECT_EQ(fluid.kinematic_viscosity, 9);
  EXPECT_FALSE(fluid.precision);
  EXPECT_EQ(settings.types[0].radius, 0.3);
  EXPECT_FALSE(settings.types[0].friction);
  EXPECT_EQ(settings.types.at(2).name, "a=b.c");
  EXPECT_EQ(settings.output.fields_every, 10);
  EXPECT_EQ(std::get<ChainSource>(settings.particles[0].kind).type, "1");
}

TEST(CaseRead, NamesTheLineKeyAndRemedyOfAMistake) {
  const std::vector<std::array<std::string, 3>> mistakes{
      {"density", "denisty",
       "melt.toml:10: fluid.denisty: unknown key (did you mean \"density\"?)"},
      {"kT", "kt", ":4: run.kt: unknown key (did you mean \"kT\"?)"},
      {"substeps", "kT", ":14: fluid.kT: unknown key in this place (did you mean \"run.kT\"?)"},
      {"kT", "warmth", "the keys here are dt, steps, kT, seed"},
      {"[fluid]", "[Fluid]", ":8: Fluid: unknown key (did you mean \"fluid\"?)"},
      {"[types.zeta]", "[types]", ":16: types.friction: belongs in a named table, [types.NAME]"},
      {"[box]", "[[box]]", "box: must be a table, written [box]"},
      {"dt = 0.01", "", ":1: run.dt: is missing"},
      {"0.01", "0,01", ":2: not valid TOML"},
      {"size = [8, 16, 32.5]", "", ":5: box.size: is missing, and there is no data file"},
      {"spacing = 0.5", "", ":8: fluid: needs spacing or cells"},
      {"substeps = 1", "cells = [1, 1, 1]", ":14: fluid.cells: give spacing or cells, not both"},
      {"substeps", "kinematic_viscosity", "give kinematic_viscosity or dynamic_viscosity, not"},
      {"friction = 20", "", ":15: types.zeta: needs friction or radius"},
      {"sigma = 2", "sigma = 2\ncutoff = 3", ":25: pairs.repulsion.cutoff: does not go with"},
      {"kind = \"list\"", "", "particles.probe.kind: is missing; give one of list, random"},
      {"[4, 5, 6]", "[4, 5]", ":40: particles.probe.positions: entry 2 must be three numbers"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { parse_case(replaced(mistake[0], mistake[1]), "melt.toml"); },
                is_refused_with(mistake[2]));
  }
}

TEST(CaseRead, RefusesBadValues) {
  const std::vector<std::array<std::string, 2>> mistakes{
      {"run.dt=0", "--set: run.dt: must be above 0, not 0"},
      {"run.dt=fast", "must be a number, not \"fast\""},
      {"run.kT=nan", "must be finite, not nan"},
      {"run.steps=1.5", "must be a whole number, not 1.5"},
      {"run.steps=1e30", "from 0 to 9223372036854775807"},
      {"run.seed=-1", "from 0 to"},
      {"run.steps", "there is no \"=\""},
      {"run.dt.x=1", "dt is a value, not a table"},
      {"box.size=[1,2", "write KEY=VALUE"},
      {"box.origin=[0,-inf,0]", "must be finite"},
      {"box.periodic=[true,0,true]", "must be true or false, not 0"},
      {"fluid.cells=[4,4,4294967300]", "from 0 to 2147483647"},
      {"fluid.dynamic_viscosity=-1", "fluid.dynamic_viscosity: must be above 0, not -1"},
      {"fluid.stencil=5", "must be 2, 3 or 4, not 5"},
      {"fluid.collision=bgk", "which has auto, regularized, trt"},
      {"fluid.precision=dubble", "(did you mean \"double\"?)"},
      {"types.1.radius=0", "must be above 0"},
      {"types.1.thrust=1", "needs a dipole_length"},
      {"pairs.repulsion.types=[\"zeta\",\"zet\"]", "no [types.zet] (did you mean \"zeta\"?)"},
      {"pairs.b={types=[1,'zeta'],potential='wca',epsilon=1,sigma=1}", "[pairs.repulsion] already"},
      {"bonds.backbone.r_max=0.7", "leaves no room"},
      {"particles.polymer.bond=link", "no [bonds.link]; it has backbone"},
      {"particles.polymer.kind=discs", "not supported in this version"},
      {"particles.polymer.count=1e17", "too many"},
      {"particles.polymer.region=[[0,0,0],[1,0,1]]", "along y; the second corner"},
      {"particles.polymer.region=[[0,0,0],[9,1,1]]", "beyond the box's 0 to 8"},
      {"solids.'=1+1'={shape='sphere',center=[1,1,1],radius=1}", "columns for formulas"},
      {R"(solids."a\nb"={shape='sphere',center=[1,1,1],radius=1})", "must be one line"},
      {"particles.probe.velocities=[[0,0,0]]", "there are 1 for 2 positions"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { parse({mistake[0]}); }, is_refused_with(mistake[1]));
  }
  EXPECT_THAT(
      [] {
        parse({"particles.a={kind='lammps',file='a'}", "particles.b={kind='lammps',file='b'}"});
      },
      is_refused_with("one data file"));
}

TEST(CaseRead, NamesAFileThatCannotBeRead) {
  EXPECT_THAT([] { read_case("absent.toml"); }, is_refused_with("absent.toml: cannot read"));
  EXPECT_THAT([] { read_case("."); }, is_refused_with("Is a directory"));
}

TEST(CaseRead, ReadsTheBenchmarkCases) {
  const std::filesystem::path folder = SESTON_SOURCE_DIR "/../shared/cases";
  if (!exists(folder)) GTEST_SKIP();
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    EXPECT_GT(read_case(file).run.dt, 0) << file;
  }
}

TEST(CaseValidate, ChecksACaseBuiltInCode) {
  Case settings = parse();
  settings.origins.clear();
  const auto check = [&] { validate(settings); };
  settings.types[0].force.y = std::nan("");
  EXPECT_THAT(check, ThrowsMessage<InputError>("types.zeta.force: must be finite, not nan"));
  settings.types[0] = {.name = "zeta"};
  EXPECT_THAT(check, is_refused_with("needs friction or radius"));
  settings.types[0] = settings.types[1];
  EXPECT_THAT(check, is_refused_with("used twice"));
  settings = parse();
  settings.fluid.reset();
  EXPECT_THAT(check, is_refused_with("radius needs a [fluid]"));
  settings = {.run = settings.run, .box = settings.box};
  EXPECT_THAT(check, is_refused_with("nothing to simulate"));
}

TEST(Suggest, OffersOnlyNearWords) {
  const std::vector<std::string> words{"1", "bead", "kinematic_viscosity", "bulk_viscosity"};
  EXPECT_EQ(did_you_mean("Baed", words), " (did you mean \"bead\"?)");
  EXPECT_EQ(did_you_mean("viscosity", words), " (did you mean \"kinematic_viscosity\"?)");
  EXPECT_EQ(did_you_mean("2", words), "");
  EXPECT_EQ(did_you_mean("colloid", words), "");
}

std::string repeated(std::string_view text, int count) {
  std::string result;
  for (int k = 0; k < count; ++k) result += text;
  return result;
}

TEST(CaseRead, RefusesDeepNestingOfAnyKind) {
  constexpr int depth = 50'000;
  const std::string key = repeated("a.", depth) + "a";
  const std::string tables = repeated("{a=", depth) + "1" + repeated("}", depth);
  for (const std::string& line :
       {key + "=1", repeated(R"('a#' . "\"" . )", depth) + "a=1", "a={" + key + "=1}",
        "a=" + repeated("[", depth) + repeated("]", depth), "a=" + tables,
        "a=['''b'''', " + tables + "]"}) {
    EXPECT_THAT([&] { parse_case("# it's deep\n" + line); },
                is_refused_with("case.toml:2: keys, tables and arrays nest at most 32 deep"));
    EXPECT_THAT([&] { parse_case(melt, "case.toml", {line}); }, is_refused_with("nest at most"));
  }
  for (const std::string& heading : {"[" + key + "]", "[[" + key + "]]"})
    EXPECT_THAT([&] { parse_case(heading); }, is_refused_with("nest at most"));
}

TEST(CaseRead, DotsAndBracketsInValuesAndCommentsAreNoNesting) {
  const std::string name = repeated("[{.", 100);
  const std::string path = repeated("../", 100) + "a.data";
  const Case settings =
      parse_case("# " + name + "\nrun = {dt = 1, steps = 0}\ntypes.'" + name +
                     "'.friction = 1\nparticles.p = {kind = 'list', type = '''\n" + name +
                     "''', positions = [" + repeated("[0.5, 0.5, 0.5],", 100) + "]}",
                 "case.toml", {"particles.q.kind=lammps", "particles.q.file=" + path});
  EXPECT_EQ(settings.types.at(0).name, name);
  EXPECT_EQ(std::get<LammpsSource>(settings.particles.at(1).kind).file, path);
}

}  // namespace
}  // namespace seston
