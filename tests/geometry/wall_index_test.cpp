// The particles' view of the walls, against the host's queries and between parts of the box.
#include "src/geometry/wall_index.hpp"

#include "scene.hpp"

namespace seston {
namespace {

class WallIndexTest : public Scene {
 protected:
  FixedPosition ticks_of(const Double3& point) const {
    return (Double3{point.x / cells.x, point.y / cells.y, point.z / cells.z} * double(box_ticks))
        .as<std::int64_t>();
  }

  static std::vector<std::pair<Index, Float3>> walls_near(const WallIndex& index,
                                                          const FixedPosition& position,
                                                          float range) {
    std::vector<std::pair<Index, Float3>> found;
    index.view().for_each_wall(position, range, [&](Index wall, const Float3& vector) {
      found.emplace_back(wall, vector);
    });
    return found;
  }

  std::unique_ptr<Device> device = make_cpu_device();
};

TEST_F(WallIndexTest, AgreesWithTheHostAndBetweenParts) {
  constexpr float reach = 1.25;
  for (int trial = 0; trial < 2 * kinds; ++trial) {
    const std::string tables = draw_solid(trial % kinds) + draw_solid(trial % 2 * 8);
    SCOPED_TRACE(tables);
    const Solids solids = solids_of(tables, trial < kinds ? "" : "z");
    const WallIndex whole(*device, solids, {}, cells.as<double>(), reach);
    int near_count = 0;
    for (int parts = 0; parts < 8; ++parts) {
      const Double3 center = draw_point();
      const WallIndex part(*device, solids, center - all_axes(3), center + all_axes(3),
                           1.5 * reach);
      for (int n = 0; n < 300; ++n) {
        const Double3 point = center + draw_vector(3);
        if (solids.clearance(point, reach) == 0) continue;
        const FixedPosition position = ticks_of(point);
        const auto found = walls_near(part, position, reach);
        ASSERT_EQ(found, walls_near(whole, inside_box(position), reach));
        ASSERT_TRUE(found.empty() || whole.view().is_near(position));
        double nearest = reach;
        for (const auto& [wall, vector] : found)
          nearest = std::min(nearest, norm(vector.as<double>()));
        ASSERT_NEAR(nearest, solids.clearance(point, reach), 1e-6);
        near_count += int(!found.empty());

        const Float3 offset = draw_vector(reach / std::sqrt(3)).as<float>();
        const bool crosses = solids.crosses(point, point + offset.as<double>());
        ASSERT_EQ(part.view().crosses(position, offset), crosses);
        ASSERT_EQ(whole.view().crosses(position, offset), crosses);
      }
    }
    EXPECT_GT(near_count, 0);
  }
}

TEST_F(WallIndexTest, IsAsSharpInALargeBoxAndHoldsOnlyItsPart) {
  cells = {2000, 2000, 2000};
  const Solids solids = solids_of(sphere({1000, 1000, 1000}, 990, ", invert = true") +
                                      mesh(globe({{1500, 1000, 1000}, 50}, 40)),
                                  "z");
  const WallIndex index(*device, solids, {1980, 990, 990}, {1995, 1010, 1010}, 2);
  EXPECT_LT(device->usage.bytes, 20000U);
  EXPECT_FALSE(index.view().is_near(ticks_of({1981, 1000, 1000})));
  const auto found = walls_near(index, ticks_of({1989.999, 1000, 1000}), 2);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].first, 0U);
  EXPECT_FLOAT_EQ(found[0].second.x, -0.001F);
}

}  // namespace
}  // namespace seston
