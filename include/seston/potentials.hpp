// The potentials that a case may choose. seston/potentials/potential.hpp says how to write one.
#pragma once

#include <variant>

#include "seston/potentials/cosine_angle.hpp"
#include "seston/potentials/fene.hpp"
#include "seston/potentials/harmonic.hpp"
#include "seston/potentials/harmonic_angle.hpp"
#include "seston/potentials/lennard_jones.hpp"
#include "seston/potentials/morse.hpp"
#include "seston/potentials/periodic_dihedral.hpp"
#include "seston/potentials/table.hpp"
#include "seston/potentials/yukawa.hpp"

namespace seston {

using PairPotential =
    std::variant<LennardJonesSettings, YukawaSettings, TableSettings, MorseSettings>;
using BondPotential = std::variant<HarmonicSettings, FeneSettings, KremerGrestSettings>;
using AnglePotential = std::variant<HarmonicAngleSettings, CosineAngleSettings>;
using DihedralPotential = std::variant<PeriodicDihedralSettings>;

}  // namespace seston
