// All that a simulation reports about its present state, and the registry of further observables.
#pragma once

#include "seston/case.hpp"
#include "seston/observables.hpp"

// The observables that output.observables may name. The file observables/NAME.cpp defines
// observe_NAME, which adds its columns in the case's units. That function is collective.
// clang-format off
#define SESTON_EACH_OBSERVABLE(REGISTER) \
  REGISTER(gyration_tensor) \
  /* one REGISTER(NAME) per line, above this one */
// clang-format on

namespace seston {

class Measurements;

#define SESTON_DECLARE(NAME) void observe_##NAME(Measurements& measured, NamedValues& columns);
SESTON_EACH_OBSERVABLE(SESTON_DECLARE)
#undef SESTON_DECLARE

/// Throws InputError if output.observables has an unknown name. Local.
void check_observable_names(const Case& settings);

/// The columns for the fields of `observed`. No two have the same name, and none begins as a
/// spreadsheet's formula would.
NamedValues columns_of(const Observables& observed);

/// Collective.
Observables observe(Measurements& measured);

}  // namespace seston
