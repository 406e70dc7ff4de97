// The spline and the extent of a tabulated pair potential.
#include <algorithm>
#include <cmath>
#include <utility>

#include "seston/potentials/table.hpp"

namespace seston {

namespace {

/// The slope at point k of the polynomial through `count` points from `first` on, which include k.
double polynomial_slope(const TableSettings& table, std::size_t k, std::size_t first,
                        std::size_t count) {
  const auto& [r, energies] = table;
  double slope = 0;
  for (std::size_t j = first; j < first + count; ++j) {
    if (j == k) continue;
    double term = (energies[j] - energies[k]) / (r[j] - r[k]);
    for (std::size_t m = first; m < first + count; ++m)
      if (m != j && m != k) term *= (r[k] - r[m]) / (r[j] - r[m]);
    slope += term;
  }
  return slope;
}

/// The slope at point k, from the five nearest points. It is limited so that the cubics on either
/// side are monotone where the points are, after the filter of Dougherty, Edelman and Hyman, Math.
/// Comp. 52, 471 (1989), which leaves a smooth minimum or maximum alone.
double limited_slope(const TableSettings& table, std::size_t k) {
  const std::size_t size = table.distances.size();
  const std::size_t count = std::min<std::size_t>(size, 5);
  const double slope =
      polynomial_slope(table, k, std::clamp<std::size_t>(k, 2, size - count + 2) - 2, count);
  const auto secant = [&](std::size_t from) { return polynomial_slope(table, from, from, 2); };
  const auto limited = [&](double direction, double low, double high) {
    const double sign = std::copysign(1.0, direction);
    return sign * std::clamp(sign * slope, low, high);
  };
  if (k == 0 || k + 1 == size) {
    const double end = secant(k == 0 ? 0 : k - 1);
    return limited(end, 0, 3 * std::abs(end));
  }

  const double before = secant(k - 1);
  const double after = secant(k);
  const double central = polynomial_slope(table, k, k - 1, 3);
  const double gentler = std::min(std::abs(before), std::abs(after));
  double high = 3 * gentler;
  const auto allow_extremum = [&](double side, std::size_t first) {
    const double sided = polynomial_slope(table, k, first, 3);
    const double bend = secant(first + 1) - secant(first);
    if (central * sided > 0 && side * central * bend > 0 && bend * (after - before) > 0)
      high = std::max(high, 1.5 * std::min(std::abs(central), std::abs(sided)));
  };
  if (k >= 2) allow_extremum(1, k - 2);
  if (k + 2 < size) allow_extremum(-1, k);

  if (before * after < 0) return std::clamp(slope, -high, high);
  // In a steep core the five points mislead. The floor keeps the force from vanishing there.
  return limited(central, gentler / 2, high);
}

}  // namespace

std::vector<SplinePiece> TableSettings::fit_spline(const Units& units) const {
  const std::vector<double>& r = distances;
  std::vector<SplinePiece> pieces;
  double end = limited_slope(*this, 0) / units.force();
  for (std::size_t k = 0; k + 1 < r.size(); ++k) {
    const double start = std::exchange(end, limited_slope(*this, k + 1) / units.force());
    const double width = (r[k + 1] - r[k]) / units.length;
    const double secant = (energies[k + 1] - energies[k]) / units.energy() / width;
    pieces.push_back({.start = float(r[k] / units.length),
                      .a = float(energies[k] / units.energy()),
                      .b = float(start),
                      .c = float((3 * secant - 2 * start - end) / width),
                      .d = float((start + end - 2 * secant) / (width * width))});
  }
  return pieces;
}

PairExtent TableSettings::extent(double kT, double spacing) const {
  const std::vector<double>& r = distances;
  std::size_t k = std::ranges::min_element(energies) - energies.begin();
  const double lowest = energies[k];
  while (k > 0 && energies[k] <= energies.back()) --k;
  const double level = std::max({lowest + kT, energies[k], energies.back()});
  const double farthest = std::min(r[k], 0.95 * spacing);
  while (k > 0 && (energies[k] < level || r[k] > farthest)) --k;

  // Between two points the curve counts as straight, so that neither value jumps with kT.
  double contact = r[k];
  double energy = std::max(energies[k], level);
  if (k + 1 < r.size() && energies[k] > std::max(level, energies[k + 1])) {
    const double fall = (energies[k] - energies[k + 1]) / (r[k + 1] - r[k]);
    contact = std::max(r[k], std::min(r[k] + (energies[k] - level) / fall, farthest));
    energy -= fall * (contact - r[k]);
  }

  std::size_t steepest = 0;
  const auto slope = [&](std::size_t n) {
    return std::abs(energies[n + 1] - energies[n]) / (r[n + 1] - r[n]);
  };
  for (std::size_t n = 1; n + 1 < r.size(); ++n)
    if (r[steepest] < r[k] / 2 || slope(n) > slope(steepest)) steepest = n;

  // New particles may still overlap by a fifth, and must not be closer than the first point.
  const double least = std::clamp(1.25 * r.front(), r[1] / 2, r.back());
  return {.contact = std::max(contact, least),
          .cutoff = r.back(),
          .energy = energy - lowest,
          .steepest = (r[steepest] + r[steepest + 1]) / 2};
}

}  // namespace seston
