// Tabulated pairs: accurate where the points are smooth, and without ringing where they are not.
#include <gtest/gtest.h>

#include <random>

#include "src/config/potentials.hpp"

namespace seston::test {
namespace {

double lennard_jones(double r) { return 4 * (std::pow(r, -12) - std::pow(r, -6)); }
double lennard_jones_force(double r) { return 48 * std::pow(r, -13) - 24 * std::pow(r, -7); }

TableSettings lennard_jones_table(double first, int intervals) {
  TableSettings table;
  for (int k = 0; k <= intervals; ++k) {
    const double r = table.distances.emplace_back(std::lerp(first, 2.5, double(k) / intervals));
    table.energies.push_back(lennard_jones(r) - lennard_jones(2.5));
  }
  return table;
}

class Spline {
 public:
  explicit Spline(const TableSettings& table) : pieces_(table.fit_spline({})) {}

  double energy(double r) const { return at(r).energy; }
  double force(double r) const { return at(r).force_over_r * r; }

 private:
  Interaction<double> at(double r) const {
    return Tabulated{pieces_.data(), Index(pieces_.size())}(r * r);
  }

  std::vector<SplinePiece> pieces_;
};

TEST(Table, ASteepCoreDoesNotDisturbTheWell) {
  const Spline spline(lennard_jones_table(0.01, 100));
  EXPECT_NEAR(spline.energy(1.05), -0.7412, 2e-4);
  for (int k = 950; k < 2500; ++k)
    ASSERT_NEAR(spline.energy(k * 1e-3), lennard_jones(k * 1e-3) - lennard_jones(2.5), 5e-4) << k;
  for (int k = 40; k < 1100; ++k) ASSERT_GT(spline.force(k * 1e-3), 0) << k;
}

TEST(Table, ForcesConvergeAsTheCubeOfTheSpacingThroughTheMinimum) {
  const auto worst_error = [](int intervals) {
    const Spline spline(lennard_jones_table(0.8, intervals));
    double worst = 0;
    for (int k = 10'000; k < 25'000; ++k)
      worst = std::max(worst, std::abs(spline.force(k * 1e-4) - lennard_jones_force(k * 1e-4)));
    return worst;
  };
  for (const int intervals : {50, 100, 200})
    EXPECT_GT(worst_error(intervals) / worst_error(2 * intervals), 6) << intervals;
  EXPECT_LT(worst_error(400), 1e-3);
}

TEST(Table, MonotonePointsGiveAMonotoneEnergyAndAContinuousForce) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> uniform;
  for (int trial = 0; trial < 200; ++trial) {
    TableSettings table{{0.5}, {0}};
    for (int k = 0; k < 3 + trial % 9; ++k) {
      table.distances.push_back(table.distances.back() + 0.05 + uniform(random));
      const double drop = random() % 4 == 0 ? 0 : std::pow(100, uniform(random));
      table.energies.push_back(table.energies.back() - drop);
    }
    const Spline spline(table);
    for (std::size_t k = 1; k < table.distances.size(); ++k) {
      const double r = table.distances[k];
      ASSERT_NEAR(spline.energy(r), table.energies[k], 1e-3);
      ASSERT_NEAR(spline.force(r - 1e-6), spline.force(r + 1e-6), 0.5);
      for (int n = 1; n < 20; ++n)
        ASSERT_GE(spline.force(std::lerp(table.distances[k - 1], r, n / 20.0)), -1e-3) << trial;
    }
  }
}

TEST(Table, ASquareWellStaysFlat) {
  const Spline spline({{0.5, 0.9, 1, 1.2, 1.4, 1.5, 1.7, 2}, {900, 500, -1, -1, -1, 0, 0, 0}});
  for (const double r : {1.01, 1.1, 1.3, 1.39}) EXPECT_EQ(spline.energy(r), -1);
  for (const double r : {1.51, 1.6, 1.9}) EXPECT_EQ(spline.energy(r), 0);
}

}  // namespace
}  // namespace seston::test
