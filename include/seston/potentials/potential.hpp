// What the files of the potentials share. A potential is one struct of parameters in the case's
// units, listed in seston/potentials.hpp. It has:
//
//   name             its word in a case file
//   describe(keys)   its keys and their ranges, as in io/case/schema.hpp
//   check(refuse)    optional: calls refuse(key, format, values...) if its values do not fit
//   together extent(...)      for a pair or a bond: its reach, and its scales of length and energy
//   convert(units)   its Evaluator, which is plain data in the engine's units and runs on any
//   device
//
// A pair's or a bond's Evaluator takes the squared distance: a float for forces, and a double for
// energies. The compiler drops the result that is not used. An angle's takes its sine and cosine.
#pragma once

#include <algorithm>
#include <limits>
#include <string_view>

#include "seston/math.hpp"
#include "seston/state.hpp"

namespace seston {

template <class Real>
struct Interaction {
  Real force_over_r = 0;  ///< Positive when the particles repel.
  Real energy = 0;

  SESTON_HD Interaction operator+(const Interaction& other) const {
    return {force_over_r + other.force_over_r, energy + other.energy};
  }
};

struct AngularInteraction {
  double slope;  ///< For an angle dU / d(cos theta), and for a dihedral dU / d(phi).
  double energy;
};

/// The scales of a pair potential, in the case's units.
struct PairExtent {
  double contact;  ///< The distance at which two particles touch.
  double cutoff;
  double energy;              ///< The strength of the contact.
  double steepest = contact;  ///< The distance at which the force is as large as it usually gets.
  double stiffest = std::min(1.1 * contact, cutoff);  ///< The distance whose curvature limits dt.
};

/// The scales of a bond potential, in the case's units.
struct BondExtent {
  double reach;  ///< The greatest length at the given kT.
  double spring_constant;
  bool is_bounded = false;     ///< Whether the bond breaks at its reach.
  bool replaces_pair = false;  ///< Whether its two particles feel no pair potential.
};

/// A squared length and a spring constant in the engine's units.
inline float squared_length(double length, const Units& units) {
  return float((length / units.length) * (length / units.length));
}
inline float spring_constant(double k, const Units& units) {
  return float(k * units.length / units.force());
}

namespace schema {

/// The values that a key may take, with both ends included. The default is every finite number.
struct Range {
  std::string_view wording = "finite";
  double low = std::numeric_limits<double>::lowest();
  double high = std::numeric_limits<double>::max();
};

inline constexpr Range positive{"above 0", std::numeric_limits<double>::denorm_min()};
inline constexpr Range non_negative{"0 or more", 0};

}  // namespace schema
}  // namespace seston
