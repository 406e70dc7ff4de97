#include "src/setup/soft_pairs.hpp"

#include <algorithm>
#include <cmath>

namespace seston {

std::vector<SplinePiece> fit_spline(const TableSettings& table, const Units& units) {
  const std::size_t count = table.distances.size() - 1;
  const auto width = [&](std::size_t k) {
    return (table.distances[k + 1] - table.distances[k]) / units.length;
  };
  const auto slope = [&](std::size_t k) {
    return (table.energies[k + 1] - table.energies[k]) / units.energy() / width(k);
  };

  // Half the second derivatives solve a tridiagonal system, and are zero at both ends.
  std::vector<double> c(count + 1);
  std::vector<double> upper(count);
  for (std::size_t k = 1; k < count; ++k) {
    const double pivot = 2 * (width(k - 1) + width(k)) - width(k - 1) * upper[k - 1];
    upper[k] = width(k) / pivot;
    c[k] = (3 * (slope(k) - slope(k - 1)) - width(k - 1) * c[k - 1]) / pivot;
  }
  std::vector<SplinePiece> pieces(count);
  for (std::size_t k = count; k-- > 0;) {
    c[k] -= upper[k] * c[k + 1];
    pieces[k] = {float(table.distances[k] / units.length),
                 float(table.energies[k] / units.energy()),
                 float(slope(k) - width(k) * (c[k + 1] + 2 * c[k]) / 3), float(c[k]),
                 float((c[k + 1] - c[k]) / (3 * width(k)))};
  }
  return pieces;
}

PairExtent extent_of_curve(const TableSettings& points, double kT, double spacing) {
  const auto& [r, energies] = points;
  std::size_t k = std::ranges::min_element(energies) - energies.begin();
  const double lowest = energies[k];
  const double rise = std::max(kT, energies.back() - lowest);
  while (k > 0 && (energies[k] <= lowest + rise || r[k] > 0.95 * spacing)) --k;

  std::size_t steepest = 0;
  const auto slope = [&](std::size_t n) {
    return std::abs(points.energies[n + 1] - points.energies[n]) /
           (points.distances[n + 1] - points.distances[n]);
  };
  for (std::size_t n = 1; n + 1 < r.size(); ++n)
    if (r[steepest] < r[k] / 2 || slope(n) > slope(steepest)) steepest = n;

  // New particles may still overlap by a fifth, and must not be closer than the first point.
  const double least = std::clamp(1.25 * r.front(), r[1] / 2, r.back());
  return {std::max(r[k], least), r.back(), std::max(rise, energies[k] - lowest),
          (r[steepest] + r[steepest + 1]) / 2};
}

}  // namespace seston
