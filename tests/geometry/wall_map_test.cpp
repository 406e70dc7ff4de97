// Solid nodes and blocked links, against sampling, symmetry and flood fills.
#include <map>

#include "scene.hpp"
#include "src/geometry/lost_bodies.hpp"

namespace seston {
namespace {

using WallMapTest = Scene;
using testing::HasSubstr;

Int3 folded(Int3 node, const Int3& cells) {
  for (int a = 0; a < 3; ++a) node[a] = (node[a] % cells[a] + cells[a]) % cells[a];
  return node;
}

std::uint32_t word_at(const WallMap& map, const Int3& node) {
  return map.words[map.region.index(node)];
}

std::map<std::uint32_t, std::uint32_t> patches_at(const WallMap& map, const Int3& node) {
  std::map<std::uint32_t, std::uint32_t> links;
  const auto place = Index(map.region.index(node));
  auto patch = std::ranges::lower_bound(map.patches, place, {}, &WallPatch::node);
  for (; patch != map.patches.end() && patch->node == place; ++patch)
    links[patch->wall] = patch->links;
  return links;
}

/// The nodes of a whole box's map that open links lead to from one.
std::vector<Int3> flood(const WallMap& map, const Int3& source) {
  std::vector<bool> is_reached(map.words.size());
  std::vector<Int3> reached{source};
  for (std::size_t n = 0; n < reached.size(); ++n) {
    for (int v = 0; v < link_count; ++v) {
      const Int3 next = folded(reached[n] + direction_of(v), map.region.size);
      if ((word_at(map, reached[n]) >> v & 1) != 0 || is_reached[map.region.index(next)]) continue;
      is_reached[map.region.index(next)] = true;
      reached.push_back(next);
    }
  }
  return reached;
}

TEST_F(WallMapTest, AgreesWithSingleQueriesAndIsSymmetric) {
  for (int trial = 0; trial < 2 * kinds; ++trial) {
    const std::string tables =
        draw_solid(trial % kinds) + (trial < kinds ? "" : draw_solid(trial * 5 % kinds));
    SCOPED_TRACE(tables);
    const Solids solids = solids_of(tables, trial % 2 == 0 ? "" : "z");
    const WallMap map = build_wall_map(solids, {{}, cells});
    int blocked = 0;
    int disputed = 0;
    for_each_node(map.region, [&](const Int3& node) {
      const std::uint32_t word = word_at(map, node);
      ASSERT_EQ(word == solid_mask, solids.solid_at(position_of(node)).has_value());
      std::uint32_t patched = 0;
      for (const auto& [wall, links] : patches_at(map, node)) {
        ASSERT_EQ(patched & links, 0U);
        patched |= links;
      }
      ASSERT_EQ(patched, word & ~solid_mask);
      for (int v = 0; v < link_count && word != solid_mask; ++v) {
        const Int3 next = node + direction_of(v);
        const bool is_blocked = (word >> v & 1) != 0;
        blocked += int(is_blocked);
        if (solids.solid_at(position_of(next))) {
          ASSERT_TRUE(is_blocked);
          continue;
        }
        ASSERT_EQ(is_blocked, (word_at(map, folded(next, cells)) >> opposite(v) & 1) != 0);
        const auto meets = [&](const Double3& by) {
          return solids.crosses(position_of(node) + by, position_of(next) + by);
        };
        disputed += int(is_blocked != (meets(nudge) && meets(-nudge)));
      }
    });
    EXPECT_GT(blocked, 0);
    EXPECT_EQ(disputed, 0);
  }
}

TEST_F(WallMapTest, DoesNotDependOnTheRegion) {
  for (int trial = 0; trial < 2 * kinds; ++trial) {
    const std::string tables = draw_solid(trial % kinds) + draw_solid(trial * 3 % kinds);
    SCOPED_TRACE(tables);
    const bool is_closed = trial >= kinds;
    const Solids solids = solids_of(tables, is_closed ? "z" : "");
    const WallMap whole = build_wall_map(solids, {{}, cells});
    const Region region{draw_vector(6).as<int>() - Int3{0, 20, 0}, {trial + 1, 35, 18}};
    const WallMap part = build_wall_map(solids, region);
    ASSERT_TRUE(std::ranges::is_sorted(part.patches, {}, &WallPatch::node));
    for_each_node(region, [&](const Int3& node) {
      if (is_closed && (node.z < 0 || node.z >= cells.z)) {
        ASSERT_EQ(word_at(part, node), solid_mask);
        return;
      }
      ASSERT_EQ(word_at(part, node), word_at(whole, folded(node, cells)));
      ASSERT_EQ(patches_at(part, node), patches_at(whole, folded(node, cells)));
    });
  }
}

TEST_F(WallMapTest, ThinPlatesAreWatertight) {
  cells = {12, 12, 12};
  std::vector<Double3> normals{{0, 0, 1}, {0, 1, 1}, {1, 1, 1}, {1, 0, 2}};
  while (normals.size() < 10) normals.push_back(draw_vector(0.6) + Double3{0, 0, 1});
  for (const Double3& given : normals) {
    const Double3 normal = direction(given);
    const Double3 u = direction(cross(normal, {1, 0.5, 0})) * 60;
    const Double3 v = cross(normal, u);
    for (const double thickness : {0.5, 0.01}) {
      for (const Double3& center : {all_axes(6), all_axes(6.5), all_axes(6) + draw_vector(0.5)}) {
        const std::string disc =
            cylinder(center, normal, 30, fmt::format(", length = {}", thickness));
        const std::string plate =
            mesh(brick(center - (u + v + normal * thickness) / 2, {u, v, normal * thickness}));
        for (const std::string& tables : {disc, plate}) {
          const WallMap map = map_of(tables, "xyz");
          const auto is_below = [&](const Int3& node) {
            return dot(position_of(node) - center, normal) < 0;
          };
          const std::vector<Int3> reached = flood(map, {6, 6, 0});
          EXPECT_GT(reached.size(), 500U) << tables;
          EXPECT_TRUE(std::ranges::all_of(reached, is_below)) << tables;
        }
      }
    }
  }
}

TEST_F(WallMapTest, PartsThatOnlyTouchAreWatertightTogether) {
  const auto is_left = [](const Int3& node) { return node.x < node.y; };
  const auto steps = voxels(cells, [](const Int3& voxel) { return voxel.x == voxel.y; });
  EXPECT_TRUE(std::ranges::all_of(flood(map_of(steps, "xy"), {0, 5, 0}), is_left));

  const auto halves = box({{0, 0, 4.9}, {6.5, 12, 5.1}}) + box({{6.5, 0, 4.9}, {14, 12, 5.1}});
  EXPECT_EQ(flood(map_of(halves, "z"), {0, 0, 0}).size(), 14U * 12 * 5 + 1);
}

TEST_F(WallMapTest, ABoxIsTheSameAsAMeshAndAsVoxels) {
  // The first has links through its edges, and the second has nodes on its faces and corners.
  const Block between{{-2, 3, 4}, {3, 7, 6}};
  const Block through{{2.5, 2.5, 2.5}, {6.5, 6.5, 6.5}};
  for (const Block& block : {between, through}) {
    EXPECT_EQ(map_of(box(block)).words, map_of(mesh(brick(block))).words);
    EXPECT_EQ(map_of(box(block, ", invert = true")).words,
              map_of(mesh(brick(block), ", invert = true")).words);
  }
  EXPECT_EQ(map_of(box(through)).tallies[0].solid_nodes, 125);

  const WallMap map = map_of(box(between));
  for (const int fine : {1, 2, 3}) {
    const auto is_solid = [&](const Int3& voxel) {
      return word_at(map, voxel / fine) == solid_mask;
    };
    EXPECT_EQ(map_of(voxels(cells * fine, is_solid)).words, map.words) << fine;
  }
  EXPECT_EQ(word_at(map, {3, 6, 5}), 1U << x_m | 1U << xy_mm | 1U << zx_mm);
}

TEST_F(WallMapTest, PipesAreOpenAtPeriodicFacesAndInlets) {
  const std::string invert = ", invert = true";
  const std::string faces = "faces.x_low.velocity = [0.01, 0, 0]\nfaces.x_high.pressure = 0\n";
  const Block duct{{0, 2, 2}, {14, 9, 7}};
  const Block longer{{-3, 2, 2}, {20, 9, 7}};
  const auto around_duct = [](const Int3& v) { return v.y < 2 || v.y >= 9 || v.z < 2 || v.z >= 7; };
  for (const std::string& tables :
       {box(duct, invert), box(longer, invert), mesh(brick(duct), invert),
        mesh(brick(longer), invert), voxels(cells, around_duct)}) {
    SCOPED_TRACE(tables);
    const WallMap periodic = map_of(tables);
    EXPECT_EQ(word_at(periodic, {0, 5, 4}), 0U);
    EXPECT_EQ(periodic.tallies[0].solid_nodes, 14 * (120 - 35));
    const WallMap open = map_of(tables + faces, "x");
    // The diagonal links at the rim, which the inlet takes and the outlet leaves.
    constexpr int rim = 2 * (7 + 5);
    EXPECT_EQ(open.tallies[0].blocked_links, periodic.tallies[0].blocked_links - rim);
    EXPECT_EQ(open.tallies[1].blocked_links, 35 * 5);
    EXPECT_EQ(open.tallies[2].blocked_links, 35 * 5 - rim);
  }
  const Double3 center{7, 6, 5};
  const WallMap endless_pipe = map_of(cylinder(center, {1, 0, 0}, 4, invert));
  EXPECT_EQ(map_of(cylinder({0, 6, 5}, {-1, 0, 0}, 4, invert + ", length = 14")).words,
            endless_pipe.words);
  EXPECT_EQ(map_of(mesh(brick({{-7, 2, 2}, {7, 9, 7}}), invert)).words,
            map_of(box(duct, invert)).words);
}

TEST_F(WallMapTest, LinksBelongToTheRightWall) {
  const WallMap slit = map_of("", "z");
  for (const WallTally& tally : slit.tallies) EXPECT_EQ(tally.blocked_links, 5 * 14 * 12);
  EXPECT_EQ(slit.tallies[1].sixfold_area, (Vec3<std::int64_t>{0, 0, 6 * 14 * 12}));

  // Planes on the faces take their place, whether the axis is closed or not.
  const std::string planes = plane({}, {0, 0, 1}) + plane({0, 0, 10}, {0, 0, -1});
  for (const char* closed : {"", "z"}) {
    const WallMap map = map_of(planes, closed);
    EXPECT_EQ(map.words, slit.words);
    for (const int wall : {0, 1}) EXPECT_EQ(map.tallies[wall].blocked_links, 5 * 14 * 12);
  }

  const WallMap cavity = map_of("faces.z_high.velocity = [0.1, 0, 0]", "xz");
  EXPECT_EQ(cavity.tallies[3].blocked_links, 5 * 14 * 12);

  const WallMap screened =
      map_of(box({{0, 0, 2}, {14, 12, 3}}) + box({{0, 0, 3.2}, {14, 12, 3.3}}));
  EXPECT_THAT(patches_at(screened, {4, 4, 3}), testing::ElementsAre(testing::Key(1)));
}

TEST_F(WallMapTest, ABodyIsNamedJustWhenItChangesNoLink) {
  const Facets large = brick({{1, 1, 1}, {4, 4, 4}});
  const WallMap without = map_of(mesh(large));
  int lost = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const Ball speck{Double3{9, 8, 7} + draw_vector(1), draw(0.05, 0.5)};
    const std::string tables = mesh(large + globe(speck, 3));
    const bool is_lost = map_of(tables).words == without.words;
    const std::string warning = lost_body_warnings(case_of(tables), solids_of(tables));
    EXPECT_EQ(warning.find("does not notice 1 of") != std::string::npos, is_lost) << trial;
    lost += int(is_lost);
  }
  EXPECT_GT(lost, 10);
  EXPECT_LT(lost, 50);
}

TEST_F(WallMapTest, RefusesWhatTheFluidCannotUse) {
  EXPECT_THAT(refusal(sphere({3, 3, 3}, 0.3)), HasSubstr("solids.s1: the fluid would not notice"));
  EXPECT_THAT(refusal(mesh(brick({{0, 0, 20}, {1, 1, 30}})), "z"),
              HasSubstr("the mesh spans [0, 0, 20] to [1, 1, 30]"));
  EXPECT_THAT(refusal(plane({-9, -9, -9}, {1, 1, 1})),
              testing::EndsWith("The box spans [0, 0, 0] to [14, 12, 10]"));
  EXPECT_THAT(refusal(sphere({3, 3, 3}, 30)), HasSubstr("no node of the fluid is left"));
  const std::string through =
      "faces.x_low.velocity = [0.01, 0, 0]\nfaces.x_high.velocity = [0.01, 0, 0]\n";
  EXPECT_EQ(refusal(through + sphere({7, 6, 5}, 3), "x"), "");
  EXPECT_THAT(refusal(through + sphere({14, 6, 5}, 3), "x"), HasSubstr("more fluid would enter"));
  EXPECT_THAT(refusal(through + sphere({7, 6, 5}, 4, ", invert = true"), "x"),
              HasSubstr("solids cover all"));
}

}  // namespace
}  // namespace seston
