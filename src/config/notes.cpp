#include "src/config/notes.hpp"

#include <fmt/ranges.h>

#include "src/config/bonded_pairs.hpp"
#include "src/config/fluid_limits.hpp"
#include "src/config/potentials.hpp"
#include "src/config/spheres.hpp"

namespace seston {
namespace {

using Notes = std::vector<std::string>;

void note_missing_pairs(const ResolvedCase& resolved, Notes& notes) {
  constexpr std::size_t max_listed = 6;
  const Case& settings = resolved.settings;
  std::vector<const ParticleType*> beads;
  for (const ParticleType& type : settings.types)
    if (resolved.usage.has(type) && spheres_of(settings, type) == nullptr) beads.push_back(&type);

  Notes missing;
  for (auto one = beads.begin(); one != beads.end() && missing.size() <= max_listed; ++one) {
    for (auto other = one + 1; other != beads.end(); ++other) {
      if ((*one)->fixed && (*other)->fixed) continue;
      if (pair_between(settings, (*one)->name, (*other)->name) == nullptr)
        missing.push_back(fmt::format("{} and {}", (*one)->name, (*other)->name));
    }
  }
  if (missing.empty()) return;
  if (missing.size() > max_listed) {
    missing.resize(max_listed);
    missing.emplace_back("and more");
  }
  notes.push_back(fmt::format("these types have no pair, so they pass through each other: {}",
                              fmt::join(missing, "; ")));
}

void note_replaced_pairs(const ResolvedCase& resolved, Notes& notes) {
  const Case& settings = resolved.settings;
  for (const BondSettings& bond : settings.bonds) {
    const auto* given = std::get_if<KremerGrestSettings>(&bond.potential);
    if (given == nullptr || given->keep_pair) continue;
    for (const PairSettings* pair : pairs_under(bond, resolved)) {
      // A WCA cutoff is often rounded up, to 1.13 sigma.
      if (pair == nullptr || extent_of(*pair, 0).cutoff < 1.01 * wca(0, given->sigma).cutoff)
        continue;
      notes.push_back(fmt::format(
          "[bonds.{0}] switches [pairs.{1}] off between the two beads that it joins, as LAMMPS's "
          "special_bonds fene does; bonds.{0}.keep_pair = true keeps that pair",
          bond.name, pair->name));
    }
  }
}

void note_small_solids(const Case& settings, Notes& notes) {
  constexpr double min_cells = 3;
  for (const SolidSettings& solid : settings.solids) {
    const double radius = std::visit(
        [](const auto& shape) -> double {
          if constexpr (requires { shape.radius; }) return shape.radius;
          return INFINITY;
        },
        solid.shape);
    const double cells = radius / lattice_units(settings).length;
    if (cells > min_cells * (1 - 1e-9)) continue;
    notes.push_back(fmt::format(
        "[solids.{}] has a radius of only {:.3g} cells. Below {}, {} can be wrong by tens of "
        "percent; use a spacing of at most {:.4g}",
        solid.name, cells, min_cells, solid.invert ? "the flow through it" : "its drag",
        radius / min_cells));
  }
}

void note_thermal_viscosity(const Case& settings, Notes& notes) {
  const double ratio = LatticeFluid(settings).thermal_viscosity_ratio();
  if (ratio < 0.02) return;
  notes.push_back(fmt::format(
      "thermal motion adds up to {:.0f}% to the viscosity of large flows, as in any fluid of a low "
      "Schmidt number; that part falls as kT / (density spacing kinematic_viscosity^2)",
      100 * ratio));
}

}  // namespace

std::vector<std::string> case_notes(const ResolvedCase& resolved) {
  Notes notes;
  note_missing_pairs(resolved, notes);
  note_replaced_pairs(resolved, notes);
  if (!resolved.settings.fluid) return notes;
  note_small_solids(resolved.settings, notes);
  note_thermal_viscosity(resolved.settings, notes);
  return notes;
}

}  // namespace seston
