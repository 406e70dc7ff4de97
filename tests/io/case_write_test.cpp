// A written case reads back exactly, and two cases differ only where their physics does.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "io/case/case_file.hpp"

namespace seston {
namespace {

/// Applies `action` to every real number of a case that `random_case` made, without the schema.
void for_each_real(Case& settings, auto action) {
  const auto all = [&](auto&... numbers) { (action(numbers), ...); };
  const auto vector = [&](Double3& v) { all(v.x, v.y, v.z); };
  all(settings.run.dt, settings.run.kT, settings.output.checkpoint_minutes);
  if (settings.box.origin) vector(*settings.box.origin);
  if (auto& fluid = settings.fluid) {
    all(fluid->density, fluid->kinematic_viscosity);
    if (fluid->spacing && fluid->bulk_viscosity) all(*fluid->spacing, *fluid->bulk_viscosity);
    vector(fluid->force_density);
    vector(fluid->initial_velocity);
  }
  for (ParticleType& type : settings.types) {
    if (type.mass && type.friction) all(*type.mass, *type.friction);
    vector(type.force);
  }
  auto& pair = std::get<LennardJonesSettings>(settings.pairs.at(0).potential);
  auto& harmonic = std::get<HarmonicSettings>(settings.bonds.at(0).potential);
  auto& fene = std::get<FeneSettings>(settings.bonds.at(1).potential);
  all(pair.epsilon, pair.sigma, pair.cutoff, harmonic.k, harmonic.length, fene.k, fene.r_max);
  auto& list = std::get<ListSource>(settings.particles.at(0).kind);
  for (Double3& position : list.positions) vector(position);
  for (Double3& velocity : list.velocities) vector(velocity);
}

std::vector<double> reals_of(Case settings) {
  std::vector<double> reals;
  for_each_real(settings, [&](double number) { reals.push_back(number); });
  return reals;
}

Case random_case(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto name = [&](int number) {
    const std::array<std::string, 10> pieces{"a", "Z", "1", ".", " ", "\"", "\\", "\n", "#]", "µ"};
    std::string text;
    for (int i = 0; i < 3; ++i) text += pieces.at(random() % pieces.size());
    return text + std::to_string(number);
  };
  Case settings;
  settings.run = {.steps = static_cast<std::int64_t>(random() / 2), .seed = random() / 2};
  if (random() % 2 == 0) settings.box.origin.emplace();
  if (random() % 2 == 0) settings.fluid = {.spacing = 1, .bulk_viscosity = 1};
  if (random() % 2 == 0) settings.fluid = {.cells = Int3{1, 2, 3}, .precision = Precision::full};
  for (int i = 0; i < 3; ++i) settings.types.push_back({name(i), 1, 1});
  const std::string type = settings.types[1].name;
  settings.pairs = {{name(0), {type, settings.types[0].name}}};
  settings.bonds = {{name(0), HarmonicSettings{}},
                    {name(1), FeneSettings{}},
                    {name(2), KremerGrestSettings{30, 1.5, 1, 1}}};
  const std::array<Double3, 2> region{{{-1, 0, 1}, {2, 3, 4}}};
  settings.particles = {
      {name(0), ListSource{type, std::vector<Double3>(2), std::vector<Double3>(random() % 2 * 2)}},
      {name(1), RandomSource{type, 5, region}},
      {name(2), ChainSource{type, settings.bonds[1].name, 2, 3}},
      {name(3), LammpsSource{"../" + name(0), "hybrid bond", {1, 2, 3}}}};
  for_each_real(settings, [&](double& number) {
    const int range = random() % 2 == 0 ? 1070 : 20;
    const auto exponent = static_cast<int>(random() % (2U * range)) - range;
    number = std::ldexp(static_cast<double>(random() >> 11 | 1), std::min(exponent, 900));
  });
  return settings;
}

TEST(CaseWrite, ReadsBackExactly) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Case original = random_case(seed);
    const std::string text = to_toml(original);
    SCOPED_TRACE(text);
    const Case copy = parse_case(text);
    ASSERT_EQ(reals_of(copy), reals_of(original));
    ASSERT_EQ(to_toml(copy), text);
    ASSERT_EQ(copy.run.seed, original.run.seed);
    ASSERT_EQ(copy.types[2].name, original.types[2].name);
    ASSERT_EQ(std::get<LammpsSource>(copy.particles[3].kind).file,
              std::get<LammpsSource>(original.particles[3].kind).file);
    ASSERT_FALSE(physics_difference(original, copy));
  }
}

TEST(CaseWrite, KeepsNegativeZero) {
  Case settings = random_case(0);
  settings.types[0].force.x = -0.0;
  EXPECT_TRUE(std::signbit(parse_case(to_toml(settings)).types[0].force.x));
}

TEST(PhysicsDifference, SeesTheLastBitOfEveryReal) {
  const Case stored = random_case(1);
  Case given = stored;
  for_each_real(given, [&](double& number) {
    const double before = std::exchange(number, std::nextafter(number, 0.0));
    const bool is_output = &number == &given.output.checkpoint_minutes;
    EXPECT_EQ(physics_difference(stored, given).has_value(), !is_output);
    number = before;
  });
}

std::string difference(const std::vector<std::string>& stored,
                       const std::vector<std::string>& given) {
  constexpr std::string_view text = R"(
    run = {dt = 0.01, steps = 10}
    box.size = [8, 8, 8]
    types.a.friction = 1
    particles.p = {kind = "list", type = "a", positions = [[1, 1, 1], [2, 2, 2]]})";
  const auto found =
      physics_difference(parse_case(text, "a/x", stored), parse_case(text, "b/y", given));
  return found ? found->key + ": " + found->stored + " | " + found->given : "";
}

TEST(PhysicsDifference, IgnoresStepsOutputPathsAndExplicitDefaults) {
  EXPECT_EQ(difference({}, {"run.steps=99", "output.log_every=1", "run.kT=0", "box.origin=[0,0,0]",
                            "types.a.mass=1", "types.a.force=[0,0,0]"}),
            "");
  EXPECT_EQ(difference({"particles.p={kind='lammps',file='x'}"},
                       {"particles.p={kind='lammps',file='y',atom_style='bond'}"}),
            "");
}

TEST(PhysicsDifference, NamesTheKeyAndBothValues) {
  EXPECT_EQ(difference({}, {"run.dt=0.02", "run.seed=1"}), "run.dt: 0.01 | 0.02");
  EXPECT_EQ(difference({}, {"types.b.friction=2"}), "types.b.mass: not given | 1.0");
  EXPECT_EQ(difference({}, {"particles.p.positions=[[1,1,1],[2,3,2]]"}),
            "particles.p.positions: [2.0, 2.0, 2.0] as entry 2 | [2.0, 3.0, 2.0] as entry 2");
  EXPECT_EQ(difference({}, {"particles.p.positions=[[1,1,1]]"}),
            "particles.p.positions: a list of 2 | a list of 1");
  EXPECT_EQ(difference({"types.b.friction=1", "types.c.friction=1"},
                       {"types.c.friction=1", "types.b.friction=1"}),
            "types: the order a b c | the order a c b");
  const std::string data_file = "particles.p={kind='lammps',file='x'}";
  EXPECT_EQ(difference({data_file, "types.a.mass=1"}, {data_file}),
            "types.a.mass: 1.0 | not given");
}

}  // namespace
}  // namespace seston
