// Volumes, distances and motions of solids, and their keys in a case file.
#include "io/case/case_file.hpp"
#include "scene.hpp"

namespace seston {
namespace {

using std::numbers::pi;
using testing::HasSubstr;

class SolidsTest : public Scene {
 protected:
  double volume(const std::string& tables, std::string_view closed = "") const {
    const Case settings = case_of(tables, closed);
    return volume_fractions(settings, {settings, Units{}}, 1e6, MPI_COMM_SELF)[0] *
           double(product(cells));
  }
};

TEST_F(SolidsTest, VolumesAreRightWhereverShapesWrap) {
  const double whole = 14 * 12 * 10;
  for (const Double3& at : {Double3{}, draw_point(), draw_point() * 30}) {
    EXPECT_NEAR(volume(sphere(at, 4)), 4 * pi / 3 * 64, 1);
    EXPECT_NEAR(volume(sphere(at, 4, ", invert = true")), whole - 4 * pi / 3 * 64, 1);
    EXPECT_NEAR(volume(cylinder(at, {1, 2, 3}, 2, ", length = 9")), pi * 4 * 9, 0.5);
    EXPECT_NEAR(volume(cylinder(at, {14, 12, 0}, 2)), pi * 4 * std::hypot(14, 12), 1);
    EXPECT_NEAR(volume(cylinder(at, {1, 0.3, 1}, 2), "z"), pi * 4 * 10 * std::sqrt(2.09), 1);
    EXPECT_NEAR(volume(box(around(at, {1, 2, 3}))), 48, 0.1);
    EXPECT_NEAR(volume(mesh(brick(at, {{3, 1, 0}, {-1, 4, 0}, {0.7, 0.2, 5}}))), 65, 0.5);
  }
  EXPECT_NEAR(volume(sphere({}, 4), "xyz"), pi / 6 * 64, 0.2);
  for (const char* closed : {"", "xyz"}) {
    EXPECT_NEAR(volume(plane({7, 6, 5}, {1, 2.1, 3.2}), closed), whole / 2, 0.5);
    EXPECT_NEAR(volume(plane({0, 0, 2}, {0, 0, 3}, ", invert = true"), closed), 0.8 * whole, 1e-9);
    EXPECT_NEAR(volume(solid("shape = 'spheres', porosity = 0.4, radius = 1.5"), closed),
                0.6 * whole, 0.01 * whole);
  }
}

TEST_F(SolidsTest, ShellsOfAMeshAreUnitedOrAreCavities) {
  const Facets outer = brick({{1, 1, 1}, {9, 9, 9}});
  const Facets overlapping = outer + brick({{7, 2, 2}, {11, 4, 4}});
  EXPECT_DOUBLE_EQ(
      volume(mesh(outer + brick({{2, 2, 2}, {8, 8, 8}}) + brick({{4, 4, 4}, {5, 5, 5}}))),
      512 - 216 + 1);
  EXPECT_DOUBLE_EQ(volume(mesh(overlapping)), 512 + 8);
  EXPECT_DOUBLE_EQ(volume(mesh(outer + outer)), 512);
  EXPECT_DOUBLE_EQ(volume(mesh(outer + brick({{9, 1, 1}, {10, 9, 9}}))), 512 + 64);
  EXPECT_THAT(refusal(mesh(overlapping, ", invert = true")), HasSubstr("bodies that overlap"));
}

TEST_F(SolidsTest, RaysThroughEdgesAndCornersCountOnce) {
  const Double3 center{6.5, 5.5, 4.5};
  const Solids solids = solids_of(mesh(globe({center, 4}, 2)));
  for_each_node({{}, cells * 2}, [&](const Int3& n) {
    const Double3 arm = n.as<double>() / 2 - center;
    const bool is_inside = std::abs(arm.x) + std::abs(arm.y) + std::abs(arm.z) <= 4;
    ASSERT_EQ(solids.solid_at(center + arm).has_value(), is_inside) << toml(arm);
  });
}

/// Whatever the shape, the surfaces must be just where `solid_at` changes.
TEST_F(SolidsTest, SurfacesEncloseTheInside) {
  for (int trial = 0; trial < 2 * kinds; ++trial) {
    const std::string tables = draw_solid(trial % kinds);
    SCOPED_TRACE(tables);
    const Solids solids = solids_of(tables, trial < kinds ? "" : "z");
    int crossings = 0;
    for (int n = 0; n < 4000; ++n) {
      const Double3 from = draw_point();
      const Double3 offset = draw_vector(1.5);
      const double clearance = solids.clearance(from, 3);
      if (solids.solid_at(from)) {
        ASSERT_EQ(clearance, 0);
      } else if (solids.crosses(from, from + offset)) {
        ASSERT_LE(clearance, norm(offset));
        ++crossings;
        // Just behind the first surface that is met, there is a solid.
        double free = 0;
        for (double step = 0.5; step > 1e-7; step /= 2) {
          if (!solids.crosses(from, from + offset * (free + step))) free += step;
        }
        const Double3 behind = from + offset * (free + 1e-6);
        ASSERT_TRUE(solids.solid_at(behind) || solids.solid_at(behind - nudge));
        ASSERT_EQ(solids.clearance(behind, 1), 0);
      } else if (solids.solid_at(from + offset)) {
        const Double3 to = from + offset;
        const auto copies = solids.copies_in(around(to, all_axes(2 * touching)));
        bool is_touching = false;
        solids.list(copies).for_each_gap(to, 2 * touching,
                                         [&](Index, const Gap&) { is_touching = true; });
        ASSERT_TRUE(is_touching) << "a solid was entered through no surface";
      }
    }
    EXPECT_GT(crossings, 0);
  }
}

TEST_F(SolidsTest, ClearanceIsTheDistanceToTheNearestImage) {
  std::vector<Double3> centers;
  std::string listed;
  while (centers.size() < 30) listed += toml(centers.emplace_back(draw_point())) + ',';
  const Solids balls =
      solids_of(solid("shape = 'spheres', radius = 1, centers = [" + listed + "]"));
  const Block block{{-2, 3, 8}, {3, 7, 12}};
  const Solids as_box = solids_of(box(block));
  const Solids as_mesh = solids_of(mesh(brick(block)));
  const Solids as_voxels = solids_of(voxels(cells, [&](const Int3& v) {
    return as_box.solid_at(v.as<double>() + all_axes(0.5)).has_value();
  }));
  for (int n = 0; n < 1000; ++n) {
    const Double3 point = draw_point();
    double to_balls = 2.5;
    double to_block = 2.5;
    for_each_node({{-1, -1, -1}, {3, 3, 3}}, [&](const Int3& turns) {
      const Double3 image = point + (turns * cells).as<double>();
      for (const Double3& center : centers)
        to_balls = std::clamp(norm(image - center) - 1, 0.0, to_balls);
      Double3 nearest{};
      for (int a = 0; a < 3; ++a) nearest[a] = std::clamp(image[a], block.low[a], block.high[a]);
      to_block = std::min(to_block, norm(image - nearest));
    });
    ASSERT_NEAR(balls.clearance(point, 2.5), to_balls, touching);
    for (const Solids* solids : {&as_box, &as_mesh, &as_voxels}) {
      ASSERT_NEAR(solids->clearance(point + Double3{28, 0, -10}, 2.5), to_block, touching);
    }
  }
}

TEST_F(SolidsTest, WallsAreInTheEnginesUnitsWithOrWithoutAFluid) {
  const std::string common = R"(
    run = {dt = 0.5, steps = 0}
    box = {size = [8, 8, 8], origin = [-4, 0, 0], periodic = [true, false, true]}
    solids.ball = {shape = "sphere", center = [0, 4, 4], radius = 2}
    types.a = {friction = 1, wall_distance = 1, wall_epsilon = 2}
    particles.a = {kind = "random", type = "a", count = 1}
  )";
  const Units units{2, 0.5, 3};
  const Solids dry(parse_case(common), units);
  EXPECT_DOUBLE_EQ(dry.clearance({2, 2, 3.5}, 9), 0.5);
  EXPECT_EQ(dry.solid_at({2, 4.5, 2}), 2);
  EXPECT_EQ(dry.walls()[0].motion.arm({7, 5, -1}, {dry.domain().box, dry.domain().periodic}),
            (Double3{1, 3, 1}));

  const Solids wet(parse_case(common, "case.toml",
                              {"fluid={cells=[4,4,4], density=1, kinematic_viscosity=1}",
                               "solids.ball.angular_velocity=[0,0,2]",
                               "faces.y_low.velocity=[0,2,0]", "faces.y_high.pressure=3"}),
                   units);
  ASSERT_EQ(wet.walls().size(), 3U);
  EXPECT_EQ(wet.walls()[0].motion.center, all_axes(2));
  EXPECT_EQ(wet.walls()[0].motion.angular_velocity, (Double3{0, 0, 1}));
  EXPECT_EQ(wet.walls()[1].name, "y_low");
  EXPECT_EQ(wet.walls()[1].motion.velocity, (Double3{0, 0.5, 0}));
  EXPECT_EQ(wet.walls()[2].pressure, 0.5);
}

TEST_F(SolidsTest, OnlyMotionsInPlaceAreAccepted) {
  const Double3 at{7, 6, 5};
  const std::string slide = ", velocity = [0.1, 0, 0]";
  const std::string spin = ", angular_velocity = [0.01, 0, 0]";
  for (const std::string& tables :
       {plane(at, {0, 0, 1}, slide), plane(at, {1, 0, 0}, spin), sphere(at, 3, spin),
        cylinder(at, {1, 0, 0}, 3, slide + spin), box({{0, 1, 1}, {14, 3, 3}}, slide),
        mesh(globe({at, 3}, 8), spin)}) {
    EXPECT_NO_THROW(solids_of(tables)) << tables;
  }
  for (const std::string& tables :
       {plane(at, {1, 0, 0}, slide), plane(at, {0, 0, 1}, spin), sphere(at, 3, slide),
        sphere(at, 3, spin + ", pivot = [0, 0, 0]"),
        cylinder(at, {1, 0, 0}, 3, slide + ", length = 5"), cylinder(at, {0, 1, 0}, 3, spin),
        box({{1, 1, 1}, {3, 3, 3}}, slide), mesh(globe({at, 3}, 8), slide),
        mesh(brick(around(at, all_axes(2))), spin)}) {
    EXPECT_THAT(refusal(tables), HasSubstr("solids stay in place")) << tables;
  }
}

TEST_F(SolidsTest, BadKeysAreNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {plane({}, {}), "normal: cannot be zero"},
      {box({{1, 1, 1}, {2, 1, 2}}), "high: is 1 along y"},
      {cylinder({}, {1, 0.377, 0}, 1), "axis: an endless cylinder"},
      {sphere({1e9, 0, 5}, 1), "thousands of boxes away"},
      {solid("shape = 'spheres', radius = 1"), "needs centers or porosity"},
      {solid("shape = 'spheres', radius = 1, porosity = 40"), "porosity: must be from"},
      {solid("shape = 'spheres', radius = 0.2, porosity = 0.5"), "would vanish"},
      {solid("shape = 'stl', file = 'absent.stl'"), "file: cannot read"},
      {sphere({}, 1, ", length = 2"), "does not go with shape = \"sphere\""},
      {"solids.z_low = {shape = 'sphere', center = [0, 0, 0], radius = 1}", "the name of a face"},
      {"faces.x_low.pressure = 0", "periodic along x"},
      {"faces.z_hihg.pressure = 0", "did you mean \"z_high\""},
      {"faces.z_low = {pressure = 0, velocity = [0, 0, 1]}", "not both"},
      {"faces.z_high.velocity = [0, 0, 0.1]", "faces.z_high.velocity: more fluid would leave"}};
  for (const auto& [tables, message] : cases) EXPECT_THAT(refusal(tables, "z"), HasSubstr(message));
}

TEST_F(SolidsTest, CasesAreWrittenAndComparedWithoutTheirPaths) {
  std::string tables = "faces.z_low.velocity = [0.1, 0, 0]\nfaces.z_high.pressure = 2\n";
  for (int kind = 0; kind < kinds; ++kind) tables += draw_solid(kind);
  Case given = case_of(tables, "z");
  given.fluid->collision = CollisionKind::trt;
  Case stored = parse_case(to_toml(given));
  EXPECT_EQ(to_toml(stored), to_toml(given));
  EXPECT_EQ(stored.fluid->collision, CollisionKind::trt);
  ASSERT_EQ(input_files(given).size(), 5U);
  EXPECT_EQ(input_files(given)[0].key, "solids.s9.file");

  std::get<StlShape>(stored.solids[8].shape).file = "moved.stl";
  EXPECT_FALSE(physics_difference(stored, given));
  std::swap(stored.solids[0], stored.solids[1]);
  EXPECT_EQ(physics_difference(stored, given).value().key, "solids");
}

}  // namespace
}  // namespace seston
